//! From a container back to a module, and to text.

use std::fmt::Write;

use dxil_container::{Container, PartName, Program, Subobject};
use dxil_ir::Module;
use dxil_passes::shader::{write_root_signature, write_subobjects};

use crate::reflect::Reflection;
use crate::{Error, bitcode};

/// The parts that are written from a module. Text carries no others.
const CARRIED: [&str; 9] = ["DXIL", "SFI0", "HASH", "ISG1", "OSG1", "PSG1", "PSV0", "RTS0", "RDAT"];

/// The module in a container, with its root signature and subobjects as metadata. After a change,
/// [`Compiler::compile_module`](crate::Compiler::compile_module) validates it and signs it again.
///
/// # Errors
/// The container is corrupt, or is not DXIL. The error gives the byte offset.
pub fn read(container: &[u8]) -> Result<Module, Error> {
    read_module(&Container::parse(container)?)
}

/// The text of the module in a container, under a comment that describes its interface.
/// [`Compiler::compile`](crate::Compiler::compile) takes that text back.
///
/// ```
/// # let text = r#"target triple = "dxil-pc-shadermodel6.0-compute"
/// #     define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1" { ret void }"#;
/// let mut compiler = dxil::Compiler::new(Default::default());
/// let shader = compiler.compile(text)?;
/// let listing = dxil::disassemble(shader.as_ref())?;
/// assert_eq!(compiler.compile(&listing)?.as_ref(), shader.as_ref());
/// # Ok::<(), dxil::Error>(())
/// ```
///
/// # Errors
/// The container is corrupt, or is not DXIL. The error gives the byte offset.
pub fn disassemble(container: &[u8]) -> Result<String, Error> {
    let container = Container::parse(container)?;
    let module = read_module(&container)?;
    Ok(listing(&Reflection::read(&container, &module)?, &module))
}

pub(crate) fn listing(reflection: &Reflection, module: &Module) -> String {
    let mut header = reflection.to_string();
    let names = reflection.parts.iter().map(|part| part.name.as_str());
    let lost: Vec<&str> = names.filter(|name| !CARRIED.contains(name)).collect();
    if !lost.is_empty() {
        header.extend(["Not carried by this text: ", &lost.join(" ")]);
    }
    let mut text = String::new();
    for line in header.lines() {
        text.extend([if line.is_empty() { ";" } else { "; " }, line, "\n"]);
    }
    write!(text, "\n{module}").expect("a string takes all that is written to it");
    text
}

pub(crate) fn read_module(container: &Container<'_>) -> Result<Module, Error> {
    let mut module = read_program(container.program()?)?;
    if let Some(part) = container.part(PartName::ROOT_SIGNATURE) {
        write_root_signature(&mut module, part.data);
    }
    let subobjects = container.part(PartName::RUNTIME_DATA).map(Subobject::parse_all).transpose()?;
    if let Some(subobjects) = subobjects.filter(|subobjects| !subobjects.is_empty()) {
        write_subobjects(&mut module, &subobjects);
    }
    Ok(module)
}

pub(crate) fn read_program(program: Program<'_>) -> Result<Module, Error> {
    Ok(bitcode::read_at(program.bitcode, program.bitcode_offset)?)
}
