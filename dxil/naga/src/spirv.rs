//! Reading SPIR-V with naga, and making up for what its reader leaves out.

use std::panic::catch_unwind;

use dxil_ir::{Diagnostic, Result, SourcePos, bail};
use naga::compact::{KeepUnused, compact};
use naga::front::spv;
use naga::{
    Expression, FastHashMap, FastHashSet, MathFunction, Module, PredeclaredType, Scalar, Span, Type,
    TypeInner,
};

use crate::source::causes;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;
const TYPE_ARRAY: u32 = 28;
const TYPE_RUNTIME_ARRAY: u32 = 29;
const TYPE_STRUCT: u32 = 30;
const TYPE_POINTER: u32 = 32;
const VARIABLE: u32 = 59;
const DECORATE: u32 = 71;
const MEMBER_DECORATE: u32 = 72;
const NON_WRITABLE: u32 = 24;

pub(crate) fn read(bytes: &[u8]) -> Result<Module> {
    let (words, rest) = bytes.as_chunks();
    let mut words: Vec<u32> = words.iter().copied().map(u32::from_le_bytes).collect();
    if words.first() != Some(&MAGIC) || !rest.is_empty() {
        bail!(SourcePos::NONE, "this is not little-endian SPIR-V");
    }
    mark_read_only_buffers(&mut words);
    // What a capability brings is refused where it is used, if it is.
    let options =
        spv::Options { adjust_coordinate_space: false, strict_capabilities: false, ..Default::default() };
    // The reader trusts its input, and panics on some that is malformed.
    let parsed = catch_unwind(|| {
        let mut module = spv::Frontend::new(words.into_iter(), &options).parse()?;
        restore_buffer_arrays(&mut module);
        declare_result_types(&mut module);
        Ok::<_, spv::Error>(module)
    });
    let Ok(parsed) = parsed else { bail!(SourcePos::NONE, "naga cannot read this SPIR-V") };
    parsed.map_err(|error| Diagnostic::new(SourcePos::NONE, causes(&error)))
}

/// glslang marks the members of a `readonly buffer`, and for Vulkan 1.1 naga looks only at the variable. Without
/// this, one GLSL buffer would be an SRV or a UAV according to the version that it was compiled for.
fn mark_read_only_buffers(words: &mut Vec<u32>) {
    let mut marked = FastHashMap::<u32, FastHashSet<u32>>::default();
    let (mut read_only, mut decorations) = (FastHashSet::default(), Vec::new());
    let (mut at, mut among_decorations) = (HEADER_WORDS, 0);
    while let Some(&[head, ref operands @ ..]) =
        words.get(at).and_then(|&head| words.get(at..at + (head >> 16) as usize))
    {
        match (head & 0xffff, operands) {
            (MEMBER_DECORATE, &[ty, member, NON_WRITABLE]) => {
                marked.entry(ty).or_default().insert(member);
                among_decorations = at;
            }
            (TYPE_STRUCT, [ty, members @ ..])
                if marked.get(ty).is_some_and(|set| set.len() == members.len()) =>
            {
                read_only.insert(*ty);
            }
            (TYPE_POINTER, [ty, _, inner]) | (TYPE_ARRAY | TYPE_RUNTIME_ARRAY, [ty, inner, ..])
                if read_only.contains(inner) =>
            {
                read_only.insert(*ty);
            }
            (VARIABLE, [ty, variable, ..]) if read_only.contains(ty) => {
                decorations.extend([3 << 16 | DECORATE, *variable, NON_WRITABLE]);
            }
            _ => {}
        }
        at += 1 + operands.len();
    }
    words.splice(among_decorations..among_decorations, decorations);
}

/// In SPIR-V a buffer is always a struct, so an array is one of buffers. The reader makes it one buffer.
fn restore_buffer_arrays(module: &mut Module) {
    let mut any = false;
    for (_, global) in module.global_variables.iter_mut().filter(|(_, global)| global.binding.is_some()) {
        if let TypeInner::Array { base, size, .. } = module.types[global.ty].inner {
            let inner = TypeInner::BindingArray { base, size };
            (global.ty, any) = (module.types.insert(Type { name: None, inner }, Span::UNDEFINED), true);
        }
    }
    if any {
        // The old types may be invalid: a buffer can end in a runtime-sized array, and an element cannot.
        compact(module, KeepUnused::No);
    }
}

/// Validation needs the structs that `modf` and `frexp` return, which the reader does not declare.
fn declare_result_types(module: &mut Module) {
    let splits = |it: &Expression| {
        matches!(it, Expression::Math { fun: MathFunction::Modf | MathFunction::Frexp, .. })
    };
    if module.functions.iter().all(|(_, function)| function.expressions.fetch_if(splits).is_none()) {
        return;
    }
    for scalar in [Scalar::F16, Scalar::F32, Scalar::F64] {
        for size in naga::proc::vector_sizes().map(Some).chain([None]) {
            module.generate_predeclared_type(PredeclaredType::ModfResult { size, scalar });
            module.generate_predeclared_type(PredeclaredType::FrexpResult { size, scalar });
        }
    }
}
