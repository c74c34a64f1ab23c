//! The compiler as an embedder uses it.

use dxil::container::{Container, Signing};
use dxil::ir::builder::{Access, Builder, Register, ResourceKind, RootElement, Visibility};
use dxil::ir::{Module, Op, Type};
use dxil::passes::{OptLevel, Pass, Pipeline};
use dxil::{Compiler, Error, Options, Shader};

const SCALE: &str = include_str!("data/scale.ll");

fn compile(options: Options, text: &str) -> Vec<u8> {
    Compiler::new(options).compile(text).unwrap_or_else(|error| panic!("{error}")).into_bytes()
}

fn with_first_pass(
    name: &'static str,
    run: fn(&mut Module, &dxil::passes::Context) -> dxil::ir::Result<()>,
) -> Options {
    let mut pipeline = Pipeline::new(OptLevel::Full);
    pipeline.passes.insert(0, Pass { name, summary: "", run });
    Options { pipeline: Some(pipeline), ..Options::default() }
}

#[test]
fn the_container_is_signed_and_follows_the_options() {
    let options =
        Options { target: "cs_6_6".parse().ok(), validator_version: Some((1, 7)), ..Options::default() };
    let bytes = compile(options, SCALE);
    let container = Container::parse(&bytes).unwrap();
    assert_eq!(container.signing(), Signing::Signed);
    let module = dxil::bitcode::read(container.program().unwrap().bitcode).unwrap();
    assert_eq!((module.target.unwrap().to_string(), module.validator_version()), ("cs_6_6".into(), (1, 7)));
}

#[test]
fn a_validator_older_than_the_shader_model_is_refused() {
    let options =
        Options { target: "cs_6_6".parse().ok(), validator_version: Some((1, 5)), ..Options::default() };
    let error = Compiler::new(options).compile(SCALE).unwrap_err();
    assert!(error.to_string().contains("from 1.6"), "{error}");
}

#[test]
fn the_bytes_do_not_depend_on_what_a_compiler_did_before() {
    let fresh = compile(Options::default(), SCALE);
    let mut compiler = Compiler::new(Options::default());
    for earlier in
        [SCALE.replace("2.0", "3.0"), SCALE.replace("fmul", "mul"), SCALE.replace("64,1,1", "0,0,0")]
    {
        assert_ne!(compiler.compile(&earlier).ok().map(|shader| shader.into_bytes()).as_ref(), Some(&fresh));
        assert_eq!(compiler.compile(SCALE).unwrap().as_ref(), fresh);
    }
}

#[test]
fn eight_threads_at_once_give_the_same_bytes() {
    let fresh = compile(Options::default(), SCALE);
    let start = std::sync::Barrier::new(8);
    std::thread::scope(|scope| {
        for mut compiler in vec![Compiler::new(Options::default()); 8] {
            let (start, fresh) = (&start, &fresh);
            scope.spawn(move || {
                start.wait();
                (0..20).for_each(|_| assert_eq!(compiler.compile(SCALE).unwrap().as_ref(), fresh));
            });
        }
    });
}

#[test]
fn names_do_not_reach_the_container() {
    assert_eq!(
        compile(Options { keep_names: true, ..Options::default() }, SCALE),
        compile(Options::default(), SCALE)
    );
}

#[test]
fn the_ir_at_every_step_compiles_to_the_same_container() {
    for opt_level in [OptLevel::None, OptLevel::Full] {
        let mut compiler = Compiler::new(Options { opt_level, keep_names: true, ..Options::default() });
        let mut module = compiler.parse(SCALE).unwrap();
        let mut texts = Vec::new();
        compiler.lower(&mut module, |step| texts.push(step.to_string())).unwrap();
        let shader = compiler.assemble(module).unwrap();
        texts.push(shader.module().to_string());
        assert_eq!(texts.len(), Pipeline::new(opt_level).passes.len() + 2);
        // After a pass the text knows its level, so the default options do.
        for text in &texts[1..] {
            assert_eq!(compile(Options::default(), text), shader.as_ref(), "{text}");
        }
    }
}

#[test]
fn ir_from_another_pipeline_is_refused() {
    let compiler = Compiler::new(with_first_pass("mine", |_, _| Ok(())));
    let mut texts = Vec::new();
    compiler.lower(&mut compiler.parse(SCALE).unwrap(), |step| texts.push(step.to_string())).unwrap();
    let error = Compiler::new(Options::default()).compile(&texts[1]).unwrap_err();
    assert!(error.to_string().contains("a different pipeline"), "{error}");
}

#[test]
fn a_pass_that_breaks_the_module_is_named() {
    let options = with_first_pass("drop-allocas", |module, _| {
        module.edit_bodies(|cursor| {
            let body = &mut *cursor.body;
            let allocas: Vec<_> =
                body.layout.insts().filter(|&inst| matches!(body[inst].op, Op::Alloca(..))).collect();
            allocas.into_iter().for_each(|alloca| body.layout.remove_inst(alloca));
            Ok(())
        })
    });
    let error = Compiler::new(options).compile(SCALE).unwrap_err();
    let first = &error.diagnostics()[0];
    assert!(first.message.starts_with("the pass `drop-allocas` left ill-formed IR"), "{error}");
    assert_eq!(first.location.as_ref().map(|location| location.line), Some(9));
}

#[test]
fn named_metadata_that_starts_with_a_digit_is_printed_as_a_name() {
    let text = "!\\30a0 = !{}\n";
    assert_eq!(Compiler::new(Options::default()).parse(text).unwrap().to_string(), text);
}

fn built(body: impl FnOnce(&Builder)) -> Result<Shader, Error> {
    let b = Builder::new();
    body(&b);
    Compiler::new(Options { verify_each: true, ..Options::default() }).compile_module(b.finish()?)
}

#[test]
fn a_librarys_resource_can_have_a_reserved_name() {
    for name in ["llvm.used", "dx.op.rawBufferStore.i32"] {
        let library = built(|b| {
            let resource = b.resource(name, ResourceKind::Bytes(Access::READ_WRITE), Register::new(0, 0));
            b.export("f", &[], Type::VOID, |_| b.store(b.bytes(b.handle(resource), 0, Type::I32), 1));
        });
        let library = library.unwrap();
        assert_eq!(library.reflection().unwrap().bindings[0].name, name);
        assert!(library.module().to_string().contains(&format!("@_{name}.0 = ")));
    }
}

#[test]
fn an_empty_descriptor_table_is_not_signed() {
    let shader = built(|b| {
        b.compute("main", [1; 3], || b.root_signature(&[RootElement::Table(Visibility::All, &[])]))
    });
    assert!(shader.unwrap_err().to_string().contains("a descriptor table with no ranges"));
}
