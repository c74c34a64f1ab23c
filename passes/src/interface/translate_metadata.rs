//! `dxil-translate-metadata`: says what the shader is in DXIL's metadata, and drops all other metadata.
//!
//! Requires final code, since the flags and signature masks describe it. Guarantees [`Form::Dxil`], with
//! DXC's data layout and only the attributes that DXIL knows.
//!
//! ```text
//! define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,8,1"
//!   =>
//! !dx.shaderModel = !{!{!"cs", i32 6, i32 6}}
//! !dx.entryPoints = !{!{ptr @main, !"main", null, null, !{i32 4, !{i32 8, i32 8, i32 1}}}}
//! ```

use dxil_container::WaveSize;
use dxil_ir::{
    Attributes, DataLayout, Diagnostic, Form, FuncId, Module, Result, ShaderModel, SourcePos, Stage, Target,
    Type, bail,
};

use super::signatures::SIGNATURES;
use super::{denormals, dependencies};
use crate::Context;
use crate::shader::fields::{Fields, node};
use crate::shader::signatures::read_signatures;
use crate::shader::{self, Entry, ShaderFlags, read_resources, write_entries, write_root_signature};

const KEPT_METADATA: [&str; 3] = ["dx.resources", shader::SUBOBJECTS, shader::LAYOUTS];
const KEPT_PROPERTIES: [&str; 2] = ["waveops-include-helper-lanes", denormals::MODE];

pub fn run(module: &mut Module, _: &Context) -> Result<()> {
    if module.form == Form::Dxil {
        return Ok(());
    }
    let target = module.require_target()?;
    let validator = validator_version(module, target)?;
    let mut entries = find_entries(module, target)?;
    attach_root_signatures(module, &mut entries)?;
    attach_signatures(module, &mut entries)?;
    let flags =
        ShaderFlags::of_module(module, target, &read_resources(module)?, &entries, chosen_flags(module));

    let layout = if module.has_native_16_bit() { DataLayout::Dxil } else { DataLayout::MinPrecision };
    module.types.lay_out(layout)?;
    module.form = Form::Dxil;
    entries.iter().for_each(|entry| denormals::translate(module, entry.function, target.model));
    strip(module, &entries);
    let minor = u32::from(target.model.0);
    for (name, node) in [
        ("dx.version", node!(module; 1u32, minor)),
        ("dx.valver", node!(module; validator.0, validator.1)),
        ("dx.shaderModel", node!(module; target.stage.profile_prefix(), 6u32, minor)),
    ] {
        module.set_named_metadata(name, vec![node]);
    }
    if target.stage != Stage::Library
        && let Some(bytes) = entries[0].root_signature.take()
    {
        write_root_signature(module, &bytes);
    }
    if matches!(target.stage, Stage::Vertex | Stage::Pixel) && validator >= (1, 1) {
        write_view_id_state(module, &entries[0], flags);
    }
    write_entries(module, target, flags, &entries);
    Ok(())
}

fn validator_version(module: &Module, target: Target) -> Result<(u32, u32)> {
    let ((major, minor), least) = (shader::validator(module), u32::from(target.model.0));
    let fault = match (major, minor) {
        version if version < (1, least) => format!("is too old for shader model {}", target.model),
        version if version > Module::NEWEST_VALIDATOR => {
            format!("is newer than 1.{}, the newest that is known", Module::NEWEST_VALIDATOR.1)
        }
        version => return Ok(version),
    };
    let pos =
        module.named_metadata("dx.valver").first().map_or(SourcePos::NONE, |&md| module.metadata.pos(md));
    Err(Diagnostic::new(pos, format!("validator {major}.{minor} {fault}"))
        .with_help("compile with `--validator-version 1.8`"))
}

fn find_entries(module: &Module, target: Target) -> Result<Vec<Entry>> {
    let marked = module.bodies().filter(|&(function, _)| module.property(function, "hlsl.shader").is_some());
    let mut entries =
        marked.map(|(function, _)| read_entry(module, function, target)).collect::<Result<Vec<_>>>()?;
    match (target.stage, &entries[..]) {
        (Stage::Library, _) => {
            target.require(ShaderModel(3), &"a library")?;
            entries.sort_by(|a, b| a.interface.name.cmp(&b.interface.name));
        }
        (_, [_]) => {}
        (stage, []) => {
            let help = format!("give one function the attribute `\"hlsl.shader\"=\"{stage}\"`");
            return Err(Diagnostic::new(SourcePos::NONE, "the module has no entry point").with_help(help));
        }
        (_, [first, second, ..]) => {
            let (a, b) = (&first.interface.name, &second.interface.name);
            let message = format!("`{a}` and `{b}` are both entry points, but `{target}` has one");
            let error = Diagnostic::new(module.functions[second.function].pos, message);
            return Err(error.with_help(format!("choose one, as in `-E {a}`")));
        }
    }
    Ok(entries)
}

fn read_entry(module: &Module, id: FuncId, target: Target) -> Result<Entry> {
    let function = &module.functions[id];
    let (name, pos) = (&module.symbols[function.name], function.pos);
    let stage = match module.entry_stage(id) {
        None | Some(Stage::Library) => bail!(pos, "the `hlsl.shader` attribute of `{name}` names no stage"),
        Some(stage) if stage != target.stage && target.stage != Stage::Library => {
            let error =
                Diagnostic::new(pos, format!("`{name}` is a {stage} shader, but the target is `{target}`"));
            return Err(error.with_help(format!("compile with `-T {}`", Target { stage, ..target })));
        }
        Some(stage @ (Stage::Compute | Stage::Vertex | Stage::Pixel | Stage::RayGeneration)) => stage,
        Some(stage) => bail!(pos, "`{name}` is a {stage} shader, whose properties LLVM IR cannot state yet"),
    };
    if !function.params.is_empty() || function.result != Type::VOID {
        bail!(pos, "the entry point `{name}` must take no parameters and return `void`");
    }
    let mut entry = Entry::new(id, name, stage);
    let triple = |key| module.property(id, key).map(|text| parse_triple(key, text, pos)).transpose();
    if stage == Stage::Compute {
        let Some(threads) = triple("hlsl.numthreads")? else {
            let error = Diagnostic::new(pos, format!("the compute shader `{name}` has no thread group size"));
            return Err(
                error.with_help("add `[numthreads(8, 8, 1)]`, which is `\"hlsl.numthreads\"=\"8,8,1\"`")
            );
        };
        entry.interface.threads = Some(threads);
        entry.interface.wave_size =
            triple("hlsl.wavesize")?.map(|lanes| wave_size(lanes, target, pos)).transpose()?;
    }
    let tests_early = stage == Stage::Pixel && module.property(id, "hlsl.earlydepthstencil").is_some();
    entry.flags = ShaderFlags::EARLY_DEPTH_STENCIL.when(tests_early);
    Ok(entry)
}

fn parse_triple(key: &str, text: &str, pos: SourcePos) -> Result<[u32; 3]> {
    let mut numbers = text.split(',').map(|number| number.trim().parse().ok());
    match std::array::from_fn(|_| numbers.next()) {
        [Some(Some(a)), Some(Some(b)), Some(Some(c)), None] => Ok([a, b, c]),
        _ => bail!(pos, "`{key}` must be three numbers with commas between, not `{text}`"),
    }
}

fn wave_size([min, max, preferred]: [u32; 3], target: Target, pos: SourcePos) -> Result<WaveSize> {
    let size =
        if max == min { WaveSize { min, ..WaveSize::default() } } else { WaveSize { min, max, preferred } };
    let (what, model) = if size.max == 0 { ("a wave size", 6) } else { ("a range of wave sizes", 8) };
    target.require(ShaderModel(model), &what).map(|()| size).map_err(|error| error.or_at(pos))
}

fn attach_root_signatures(module: &Module, entries: &mut [Entry]) -> Result<()> {
    for &node in module.named_metadata(shader::ROOT_SIGNATURE) {
        let mut fields = Fields::new(module, node, "a root signature");
        let (bytes, owner) = (fields.bytes()?, fields.function()?);
        if let Some(entry) = entry_of(module, entries, owner) {
            entry.root_signature = Some(bytes);
        }
    }
    Ok(())
}

fn attach_signatures(module: &Module, entries: &mut [Entry]) -> Result<()> {
    for &node in module.named_metadata(SIGNATURES) {
        let mut fields = Fields::new(module, node, "a signature");
        let owner = fields.function()?;
        if let (Some(entry), Some(body)) = (entry_of(module, entries, owner), &module.functions[owner].body) {
            read_signatures(fields.node()?, &mut entry.interface)?;
            dependencies::mark_usage(module, body, &mut entry.interface);
        }
    }
    Ok(())
}

/// The entry that `function` is, among `entries` in order of their names.
fn entry_of<'a>(module: &Module, entries: &'a mut [Entry], function: FuncId) -> Option<&'a mut Entry> {
    let name = &module.symbols[module.functions[function].name];
    let index = entries.binary_search_by_key(&name, |entry| &entry.interface.name).ok()?;
    Some(&mut entries[index])
}

fn chosen_flags(module: &Module) -> ShaderFlags {
    let is_set = |key| module.flag(key).is_some_and(|value| value != 0);
    ShaderFlags::NATIVE_LOW_PRECISION.when(module.has_native_16_bit())
        | ShaderFlags::DISABLE_OPTIMIZATIONS.when(is_set("dx.disable_optimizations"))
        | ShaderFlags::ALL_RESOURCES_BOUND.when(is_set("dx.allresourcesbound"))
        | ShaderFlags::RESOURCES_DO_NOT_ALIAS.when(!is_set("dx.resmayalias"))
}

fn write_view_id_state(module: &mut Module, entry: &Entry, flags: ShaderFlags) {
    let body = module.functions[entry.function].body.as_ref().expect("an entry point has a body");
    let words =
        dependencies::view_id_state(module, body, &entry.interface, flags.contains(ShaderFlags::VIEW_ID));
    if words.iter().any(|&word| word != 0) {
        let ty = module.types.array(Type::I32, words.len() as u32);
        let words: Vec<_> = words.into_iter().map(|word| module.i32(word)).collect();
        let node = node!(module; module.aggregate(ty, words));
        module.set_named_metadata(shader::VIEW_ID_STATE, vec![node]);
    }
}

fn strip(module: &mut Module, entries: &[Entry]) {
    let symbols = &module.symbols;
    module.metadata.named.retain(|named| KEPT_METADATA.contains(&&symbols[named.name]));
    for (_, function) in &mut module.functions {
        function.properties.retain(|(key, _)| KEPT_PROPERTIES.contains(&&symbols[*key]));
        function.attributes -= Attributes::HIDDEN | Attributes::ARGMEMONLY;
    }
    for entry in entries {
        module.functions[entry.function].attributes = Attributes::empty();
    }
}
