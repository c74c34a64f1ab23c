//! A described shader, in HLSL.

use dxil::container::Interpolation;

use super::description::{Element, Recipe, Shader};

pub fn write(shader: &Shader<'_>) -> String {
    let inputs = shader.inputs.iter().enumerate().map(|(id, input)| parameter("in", id, input));
    let outputs = shader.outputs.iter().enumerate().map(|(id, (output, _))| parameter("out", id, output));
    let mut text =
        format!("void main({}) {{\n  float v;\n", inputs.chain(outputs).collect::<Vec<_>>().join(",\n  "));
    let read = |id: usize, row: &dyn ToString, column: u32| {
        format!("(float){}", scalar("in", id, &shader.inputs[id], &row.to_string(), column))
    };
    if let Some(id) = shader.discard {
        text += &format!("  clip({});\n", read(id, &0, 0));
    }
    for (id, (output, recipe)) in shader.outputs.iter().enumerate() {
        for (row, column) in output.places() {
            let here = |id: usize| read(id, &(row % shader.inputs[id].rows), column);
            let first = |id| read(id, &0, 0);
            let statement = match *recipe {
                Recipe::One => "v = 1;".into(),
                Recipe::Copy(a) => format!("v = {};", here(a)),
                Recipe::Product(a, b) => format!("v = {} * {};", here(a), here(b)),
                Recipe::Derivative(a) => format!("v = ddx_fine({});", here(a)),
                Recipe::Branch(a, b) => {
                    format!("v = 1; [branch] if ({} > 0) v = sin({});", first(a), here(b))
                }
                Recipe::Loop(a, b) => format!(
                    "v = {}; {{ [loop] for (float n = {}; n > 0; n -= 1) v = sin(v); }}",
                    here(b),
                    first(a)
                ),
                Recipe::Index(a, b) => format!("v = {};", read(b, &format!("(uint){}", first(a)), column)),
            };
            text +=
                &format!("  {statement}\n  {} = v;\n", scalar("out", id, output, &row.to_string(), column));
        }
    }
    text + "}\n"
}

fn parameter(side: &str, id: usize, element: &Element<'_>) -> String {
    let Element { semantic, index, interpolation, scalar, columns, rows, .. } = *element;
    let mode = if interpolation == Interpolation::Undefined { "" } else { interpolation.name() };
    let lanes = if columns > 1 { columns.to_string() } else { String::new() };
    let array = if rows > 1 { format!("[{rows}]") } else { String::new() };
    format!("{side} {mode} {scalar}{lanes} {side}{id}{array} : {semantic}{index}")
}

fn scalar(side: &str, id: usize, element: &Element<'_>, row: &str, column: u32) -> String {
    let row = if element.rows > 1 { format!("[{row}]") } else { String::new() };
    format!("{side}{id}{row}.{}", ['x', 'y', 'z', 'w'][(column % element.columns) as usize])
}
