//! Writes each texture operation as IR and as HLSL, and compares our call with DXC's, operand by operand.

use std::fs;
use std::ops::Range;

use anyhow::{Error, Result, ensure};
use dxil::{Compiler, Options};
use xshell::{Shell, cmd};

use crate::judges::Judges;

/// Each kind's name, DXIL's code for it, and the components of its coordinates and of its offsets.
const KINDS: [(&str, char, i32, i32); 14] = [
    ("Texture1D", '1', 1, 1),
    ("Texture2D", '2', 2, 2),
    ("Texture2DMS", '3', 2, 2),
    ("Texture3D", '4', 3, 3),
    ("TextureCube", '5', 3, 3),
    ("Texture1DArray", '6', 2, 1),
    ("Texture2DArray", '7', 3, 2),
    ("Texture2DMSArray", '8', 3, 2),
    ("TextureCubeArray", '9', 4, 3),
    ("RWTexture1D", '1', 1, 1),
    ("RWTexture2D", '2', 2, 2),
    ("RWTexture3D", '4', 3, 3),
    ("RWTexture1DArray", '6', 2, 1),
    ("RWTexture2DArray", '7', 3, 2),
];

const OPERATIONS: &str = include_str!("operations.txt");
const OUT: &str = r#"target("dx.RawBuffer", <4 x float>, 1, 0)"#;

pub fn run(judges: &Judges) -> Result<()> {
    let (sh, msdxc, folder) = (Shell::new()?, judges.tool("msdxc"), crate::work_folder("textures")?);
    let mut compared = 0;
    for kind in KINDS {
        let [source, theirs, input, ours] =
            ["hlsl", "dxc.dxil", "ll", "dxil"].map(|extension| folder.join(kind.0).with_extension(extension));
        let [hlsl, ir] = shader(kind);
        fs::write(&source, hlsl)?;
        fs::write(input, &ir)?;
        cmd!(sh, "{msdxc} compile {source} {theirs} -T cs_6_6").quiet().ignore_stderr().run()?;
        fs::write(&ours, Compiler::new(Options::default()).compile(&ir)?)?;
        judges.validate(&[&ours])?.remove(0).map_err(Error::msg)?;
        let (ours, theirs) = (calls(&fs::read(ours)?)?, calls(&fs::read(theirs)?)?);
        ensure!(!ours.is_empty() && ours.len() == theirs.len(), "{}: the numbers of calls differ", kind.0);
        for (ours, theirs) in ours.iter().zip(&theirs) {
            ensure!(ours == theirs, "{}: we call\n  {ours}\nbut DXC calls\n  {theirs}", kind.0);
        }
        compared += ours.len();
    }
    println!("{compared} calls on {} kinds of texture are valid, and equal to DXC's", KINDS.len());
    Ok(())
}

/// The texture operations in a container, without the names of their handles.
fn calls(container: &[u8]) -> Result<Vec<String>> {
    let text = dxil::disassemble(container)?;
    let calls =
        text.lines().filter(|line| line.contains("call ")).filter_map(|line| line.split_once("@dx.op."));
    let is_wanted =
        |call: &&str| ["sample", "texture", "calculate", "getDim"].iter().any(|name| call.starts_with(name));
    let unnamed =
        |call: &str| call.split(' ').filter(|word| !word.starts_with('%')).collect::<Vec<_>>().join(" ");
    Ok(calls.map(|(_, call)| call).filter(is_wanted).map(unnamed).collect())
}

/// Every operation that a kind has, in HLSL and in IR.
fn shader((name, code, coordinates, axes): (&str, char, i32, i32)) -> [String; 2] {
    let (is_uav, is_cube) = (name.starts_with("RW"), name.contains("Cube"));
    let family = if name.contains("MS") { "MSTexture" } else { "Texture" };
    let texture = format!(r#"target("dx.{family}", <4 x float>, {}, 0, 0, {code})"#, u8::from(is_uav));
    let sampler = r#"target("dx.Sampler", 0)"#;
    let mut hlsl = format!(
        "{name}<float4> t; SamplerState s; SamplerComparisonState c; RWStructuredBuffer<float4> o : register(u1);\n\
         [numthreads(4, 4, 1)] void main() {{\nuint w, h, n;\n"
    );
    let mut ir = String::from(
        "target triple = \"dxil-pc-shadermodel6.6-compute\"\n\
         define void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"4,4,1\" {\n",
    );
    for (handle, ty, register) in [("t", &*texture, 0), ("s", sampler, 0), ("c", sampler, 1), ("o", OUT, 1)] {
        let binding = format!("i32 0, i32 {register}, i32 1, i32 0, ptr null");
        ir += &format!("%{handle} = call {ty} @llvm.dx.resource.handlefrombinding({binding})\n");
    }
    let rows = OPERATIONS.lines().map(|line| line.split(" | ").collect::<Vec<_>>());
    let rows =
        rows.filter(|row| row.len() == 3 && row[0].starts_with('u') == is_uav && row[0].contains(code));
    // Without an offset, HLSL has no way to give a clamp.
    let cases = rows.flat_map(|row| [false, true].map(|has_offset| (row[1], row[2], has_offset)));
    let cases = cases.filter(|&(call, _, has_offset)| match has_offset {
        true => call.contains("{offset}") && !is_cube,
        false => !call.contains("{offset}, ") || is_cube,
    });
    for (index, (call, instructions, has_offset)) in cases.enumerate() {
        let [offset, shifts] = vector("int", 0..axes, |axis| if has_offset { axis - 4 } else { 0 });
        let operands = [
            ("{at}", vector("float", 0..coordinates, |axis| axis + 1)),
            ("{dx}", vector("float", 0..axes, |axis| axis + 5)),
            ("{dy}", vector("float", 0..axes, |axis| axis + 8)),
            ("{texel}", vector("int", 0..coordinates, |axis| axis + 10 * index as i32)),
            ("{offset}", [if has_offset { format!(", {offset}") } else { String::new() }, shifts]),
            ("{n}", [coordinates + 1, 0].map(|count| count.to_string())),
            ("{t}", [String::new(), format!("{texture} %t")]),
            ("{s}", [String::new(), format!("{sampler} %s")]),
            ("{c}", [String::new(), format!("{sampler} %c")]),
            ("{out}", [format!("o[{index}]"), format!("{OUT} %o, i32 {index}, i32 0")]),
            ("%r", [String::new(), format!("%r{index}")]),
            ("@", [String::new(), "@llvm.dx.resource.".into()]),
        ];
        for (language, (text, line)) in [(&mut hlsl, call), (&mut ir, instructions)].into_iter().enumerate() {
            *text += &operands
                .iter()
                .fold(line.to_owned(), |line, (hole, forms)| line.replace(hole, &forms[language]));
            text.push('\n');
        }
    }
    [hlsl + "}\n", ir + "ret void\n}\n"]
}

/// A constant, in HLSL and in IR.
fn vector(scalar: &str, axes: Range<i32>, value: impl Fn(i32) -> i32) -> [String; 2] {
    let (ty, fraction, count) =
        if scalar == "int" { ("i32", "", axes.len()) } else { (scalar, ".0", axes.len()) };
    let list = |ty| {
        axes.clone().map(|axis| format!("{ty} {}{fraction}", value(axis))).collect::<Vec<_>>().join(", ")
    };
    let ir = if count == 1 { list(ty) } else { format!("<{count} x {ty}> <{}>", list(ty)) };
    [format!("{scalar}{count}({})", list("")), ir]
}
