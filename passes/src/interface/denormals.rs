//! What an entry point does with 32-bit denormals, from LLVM's attributes to DXIL's.

use dxil_ir::{FuncId, Module, ShaderModel};

pub(super) const MODE: &str = "fp32-denorm-mode";

/// Gives `entry` the mode that it asks for. Before shader model 6.2, DXIL cannot state one.
pub(super) fn translate(module: &mut Module, entry: FuncId, model: ShaderModel) {
    if model >= ShaderModel(2)
        && let Some(mode) = stated_mode(module, entry)
        && module.property(entry, MODE).is_none()
    {
        let property = (module.symbols.intern(MODE), module.symbols.intern(mode));
        module.functions[entry].properties.push(property);
    }
}

/// LLVM has one mode for results and one for operands. It allows results to be flushed, but never demands it.
fn stated_mode(module: &Module, entry: FuncId) -> Option<&'static str> {
    let property = |key| module.property(entry, key);
    let modes = property("denormal-fp-math-f32").or_else(|| property("denormal-fp-math"))?;
    let flushes = |mode| matches!(mode, "preserve-sign" | "positive-zero");
    match modes.split_once(',').unwrap_or((modes, modes)) {
        (results, operands) if flushes(results) && flushes(operands) => Some("ftz"),
        (results, "ieee") if results != "dynamic" => Some("preserve"),
        _ => None,
    }
}
