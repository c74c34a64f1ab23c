//! A described shader, in LLVM IR.

use dxil::container::ComponentType::{self, F16, F32, I1, I32, U16};

use super::description::{Element, Recipe, Shader};

pub fn write(shader: &Shader<'_>) -> String {
    let mut code = Code { shader, text: String::new(), names: 0 };
    if let Some(id) = shader.discard {
        let value = code.read(id, "0", 0);
        let is_negative = code.value(&format!("fcmp olt float {value}, 0.0"));
        code.line(&format!("call void @llvm.dx.discard(i1 {is_negative})"));
    }
    for (id, (output, recipe)) in shader.outputs.iter().enumerate() {
        let (scalar, vector) = types(output);
        let mut whole = "poison".to_owned();
        for (row, column) in output.places() {
            let value = code.compute(*recipe, row, column);
            let value = code.convert_to(output.component, &value);
            whole = code.value(&format!("insertelement {vector} {whole}, {scalar} {value}, i32 {column}"));
            if column + 1 == output.columns {
                code.line(&format!(
                    "call void @llvm.dx.store.output(i32 {id}, i32 {row}, i8 0, {vector} {whole})"
                ));
            }
        }
    }
    let (stage, model) = (shader.target.stage, shader.target.model);
    let inputs = signature(shader.inputs.iter());
    let outputs = signature(shader.outputs.iter().map(|(element, _)| element));
    format!(
        "target triple = \"dxil-pc-shadermodel{model}-{stage}\"\n\
         define void @main() \"hlsl.shader\"=\"{stage}\" {{\n  %v = alloca float\n  %n = alloca float\n{}  ret void\n}}\n\
         !dx.semantic.signatures = !{{!0}}\n!llvm.module.flags = !{{!1}}\n\
         !0 = !{{ptr @main, {inputs}, {outputs}}}\n!1 = !{{i32 1, !\"dx.nativelowprec\", i32 {}}}\n",
        code.text,
        u32::from(shader.has_native_16_bit()),
    )
}

fn signature<'a>(elements: impl Iterator<Item = &'a Element<'a>>) -> String {
    let nodes = elements.enumerate().map(|(id, &Element { semantic, index, interpolation, component, columns, rows, .. })| {
        let indices = (index..index + rows).map(|index| format!("i32 {index}")).collect::<Vec<_>>().join(", ");
        let (component, mode) = (component as u32, interpolation as u32);
        format!(
            "\n  !{{i32 {id}, !\"{semantic}\", i32 {component}, i32 0, !{{{indices}}}, i32 {mode}, i32 {rows}, \
             i8 {columns}, i32 -1, i8 -1, i8 0, i8 0, i32 0}}"
        )
    });
    format!("!{{{}}}", nodes.collect::<Vec<_>>().join(","))
}

/// The types of a scalar and of a row.
fn types(element: &Element<'_>) -> (&'static str, String) {
    let scalar = match element.component {
        F16 => "half",
        F32 => "float",
        U16 => "i16",
        I1 => "i1",
        _ => "i32",
    };
    (scalar, format!("<{} x {scalar}>", element.columns))
}

struct Code<'a> {
    shader: &'a Shader<'a>,
    text: String,
    names: u32,
}

impl Code<'_> {
    fn line(&mut self, line: &str) {
        self.text.extend(["  ", line, "\n"]);
    }

    fn value(&mut self, operation: &str) -> String {
        self.names += 1;
        let name = format!("%t{}", self.names);
        self.line(&format!("{name} = {operation}"));
        name
    }

    /// A scalar of an input, as a float.
    fn read(&mut self, id: usize, row: &str, column: u32) -> String {
        let input = &self.shader.inputs[id];
        let (scalar, vector) = types(input);
        let whole =
            self.value(&format!("call {vector} @llvm.dx.load.input(i32 {id}, i32 {row}, i8 0, i32 poison)"));
        let value = self.value(&format!("extractelement {vector} {whole}, i32 {}", column % input.columns));
        let cast = match input.component {
            F32 => return value,
            F16 => "fpext",
            I32 => "sitofp",
            _ => "uitofp",
        };
        self.value(&format!("{cast} {scalar} {value} to float"))
    }

    fn convert_to(&mut self, component: ComponentType, value: &str) -> String {
        self.value(&match component {
            F32 => return value.to_owned(),
            F16 => format!("fptrunc float {value} to half"),
            I1 => format!("fcmp une float {value}, 0.0"),
            U16 => format!("fptoui float {value} to i16"),
            I32 => format!("fptosi float {value} to i32"),
            _ => format!("fptoui float {value} to i32"),
        })
    }

    fn compute(&mut self, recipe: Recipe, row: u32, column: u32) -> String {
        let here = |code: &mut Self, id: usize| {
            code.read(id, &(row % code.shader.inputs[id].rows).to_string(), column)
        };
        let operation = match recipe {
            Recipe::One => return "1.0".into(),
            Recipe::Copy(a) => return here(self, a),
            Recipe::Product(a, b) => format!("fmul float {}, {}", here(self, a), here(self, b)),
            Recipe::Derivative(a) => format!("call float @llvm.dx.ddx.fine(float {})", here(self, a)),
            Recipe::Index(a, b) => {
                let row = self.read(a, "0", 0);
                let row = self.convert_to(ComponentType::U32, &row);
                return self.read(b, &row, column);
            }
            Recipe::Branch(a, b) | Recipe::Loop(a, b) => {
                let (count, start) = (self.read(a, "0", 0), here(self, b));
                self.take_sines(&count, &start, matches!(recipe, Recipe::Loop(..)));
                "load float, ptr %v".into()
            }
        };
        self.value(&operation)
    }

    /// Leaves the result of a loop or a branch in `%v`.
    fn take_sines(&mut self, count: &str, start: &str, repeats: bool) {
        let id = self.names;
        let (first, argument, next) =
            if repeats { (start, "%old", "test") } else { ("1.0", "%start", "end") };
        self.line(&format!(
            "%start{id} = freeze float {start}\n  store float {first}, ptr %v\n  store float {count}, ptr %n\n  br label %test{id}\n\
             test{id}:\n  %left{id} = load float, ptr %n\n  %more{id} = fcmp ogt float %left{id}, 0.0\n  \
             br i1 %more{id}, label %body{id}, label %end{id}\n\
             body{id}:\n  %old{id} = load float, ptr %v\n  %new{id} = call float @llvm.sin(float {argument}{id})\n  \
             store float %new{id}, ptr %v\n  %fewer{id} = fsub float %left{id}, 1.0\n  store float %fewer{id}, ptr %n\n  \
             br label %{next}{id}\nend{id}:"
        ));
    }
}
