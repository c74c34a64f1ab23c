//! Each file in `inputs` is read, and its snapshot is the module as it prints.

use dxil_parser::{ParseOptions, parse};

const NAMES: ParseOptions = ParseOptions { keep_names: true };

macro_rules! inputs {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("inputs/", $name, ".ll")))),*] };
}

const INPUTS: [(&str, &str); 7] = inputs![
    "clang",
    "spellings-2024",
    "dxc",
    "dxil-opaque",
    "debug-information",
    "constants",
    "instructions"
];

fn printed(text: &str) -> String {
    let mut module = parse(text, &NAMES).unwrap_or_else(|error| panic!("{error:?} in\n{text}"));
    dxil_ir::verify(&mut module).unwrap_or_else(|error| panic!("{error:?} in\n{text}"));
    module.to_string()
}

#[test]
fn inputs_match_their_snapshots() {
    let settings = &mut insta::Settings::new();
    settings.set_snapshot_path("inputs");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    for (name, text) in INPUTS {
        settings.bind(|| insta::assert_snapshot!(name, printed(text)));
    }
}

#[test]
fn printed_text_reads_back_the_same() {
    for (_, text) in INPUTS {
        assert_eq!(printed(&printed(text)), printed(text));
    }
}

/// The lexer fuses tokens only in LLVM's own spacing, so this also holds it to the plain grammar.
#[test]
fn spacing_and_line_ends_do_not_matter() {
    let outside_strings = |text: &str, from: &str, to: &str| {
        let pieces = text.split('"').enumerate();
        pieces
            .map(|(n, piece)| if n % 2 == 0 { piece.replace(from, to) } else { piece.into() })
            .collect::<Vec<_>>()
            .join("\"")
    };
    for (_, text) in INPUTS {
        let text = &text.replace('\r', "");
        let spacings = [
            (" ", "\t"),
            (" ", "  "),
            (", ", ","),
            (",", " ,"),
            ("\n", "\r\n"),
            ("\n", "\r"),
            ("\n", " ; note\n"),
        ];
        let respaced = spacings.map(|(from, to)| outside_strings(text, from, to));
        for variant in respaced.into_iter().chain([format!("\u{feff}{text}"), text.trim_end().into()]) {
            assert_eq!(printed(&variant), printed(text));
        }
    }
}

#[test]
fn damaged_text_is_refused_or_printable() {
    for (_, text) in INPUTS {
        let breaks = text.match_indices([' ', ',', '(', ')', '\n']).map(|(at, _)| at).collect::<Vec<_>>();
        for word in breaks.windows(2) {
            let (before, after) = (&text[..word[0]], &text[word[1]..]);
            for damaged in [before.to_owned(), format!("{before}{after}")] {
                match parse(&damaged, &NAMES) {
                    Ok(module) => assert!(parse(&module.to_string(), &NAMES).is_ok(), "{damaged}"),
                    Err(error) => {
                        assert!(error.pos().offset().is_some_and(|at| at <= damaged.len()), "{error}")
                    }
                }
            }
        }
    }
}

#[test]
fn names_are_kept_only_on_request() {
    let module = parse("define i32 @f(i32 %x) {\nentry:\n  ret i32 %x\n}", &ParseOptions::default()).unwrap();
    assert_eq!(module.to_string(), "define i32 @f(i32 %0) {\n  ret i32 %0\n}\n");
}

#[test]
fn equal_names_are_printed_apart() {
    let text = "define i32 @f(i32 %a, i32 %a.1) {\n  %b = add i32 %a, %a.1\n  ret i32 %b\n}";
    let mut module = parse(text, &NAMES).unwrap();
    let name = module.symbols.intern("a");
    let (id, _) = module.bodies().next().unwrap();
    let body = module.functions[id].body.as_mut().unwrap();
    let first = body.layout.insts().next().unwrap();
    body.names.insert(first.into(), name);
    assert!(module.to_string().contains("%a.2 = add i32 %a, %a.1\n  ret i32 %a.2"));
}

#[test]
fn broken_ir_prints() {
    let mut module =
        parse("define i32 @f(i32 %x) {\n  %y = add i32 %x, 1\n  %z = add i32 %y, 1\n  ret i32 %y\n}", &NAMES)
            .unwrap();
    let (id, _) = module.bodies().next().unwrap();
    let body = module.functions[id].body.as_mut().unwrap();
    let [first, second, _] = body.layout.insts().collect::<Vec<_>>()[..] else { unreachable!() };
    body.layout.remove_inst(first);
    body.set_args(second, &[dxil_ir::Value::param(7)]);
    let text = module.to_string();
    assert!(text.contains("add void <undefined Param(7)>") && text.contains("ret i32 <undefined"), "{text}");
}

#[test]
fn everything_knows_where_it_came_from() {
    let text =
        "@g = global i32 0\ndefine void @f() {\n  %x = load i32, ptr @g\n  ret void\n}\n!n = !{!0}\n!0 = !{}";
    let module = parse(text, &NAMES).unwrap();
    let (id, body) = module.bodies().next().unwrap();
    let global = module.live_globals().next().unwrap().1;
    let node = module.metadata.pos(module.named_metadata("n")[0]);
    let found = [global.pos, module.functions[id].pos, body[body.layout.insts().next().unwrap()].pos, node];
    assert_eq!(found.map(|pos| pos.offset()), ["@g", "@f", "load", "!0 ="].map(|start| text.find(start)));
}

#[test]
fn a_bundle_s_operands_stay_apart_from_the_arguments() {
    let text = printed(
        r#"declare token @llvm.experimental.convergence.entry()
        declare void @f(i32)
        define void @main(i32 %x) {
          %entry = call token @llvm.experimental.convergence.entry()
          call void @f(i32 %x) [ "convergencectrl"(token %entry) ]
          call void @f(i32 1) [ "other"(i32 2) ]
          ret void
        }"#,
    );
    assert!(text.contains(r#"@f(i32 %x) [ "convergencectrl"(token %entry) ]"#), "{text}");
    assert!(text.contains("@f(i32 1)\n"), "{text}");
}

#[test]
fn types_whose_spellings_start_alike_stay_apart() {
    let types = ["%s", "%s.1", "[2 x [3 x i32]]", "{ { i32 }, i32 }", "{ { i32 }, float }", "{ i32 }"];
    let allocas: String = types.iter().chain(&types).map(|ty| format!("  alloca {ty}, align 4\n")).collect();
    let text = printed(&format!(
        "%s = type {{ i32 }}\n%s.1 = type {{ float }}\ndefine void @f() {{\n{allocas}  ret void\n}}"
    ));
    let read = text.lines().filter_map(|line| line.split_once("alloca ")?.1.strip_suffix(", align 4"));
    assert_eq!(read.collect::<Vec<_>>(), [types, types].concat());
}
