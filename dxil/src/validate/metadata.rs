//! The module's named metadata: its versions, and the flags that it states.

use dxil_ir::*;
use dxil_passes::shader::{self, ShaderFlags};

use super::{Validator, refuse};

impl Validator<'_> {
    pub(super) fn metadata(&self) -> Result<()> {
        let (module, Target { stage, model }) = (self.module, self.target);
        let mut version = (1, 0);
        for named in &module.metadata.named {
            let pos = || named.nodes.first().map_or(SourcePos::NONE, |&node| module.metadata.pos(node));
            match &module.symbols[named.name] {
                "dx.version" => version = self.version(named).map_err(|error| error.or_at(pos()))?,
                "dx.valver" => match self.version(named).map_err(|error| error.or_at(pos()))? {
                    (1, minor) if minor <= Module::NEWEST_VALIDATOR.1.into() => {}
                    (major, minor) => {
                        let newest = Module::NEWEST_VALIDATOR.1;
                        bail!(
                            pos(),
                            "the module is for validator {major}.{minor}, not for one of 1.0 to 1.{newest}"
                        )
                    }
                },
                "dx.typeAnnotations" => {
                    named.nodes.iter().try_for_each(|&list| super::annotations::check(module, list))?
                }
                "llvm.ident" => {
                    let is_name = |&node: &Md| matches!(*module.metadata.operands(node), [name] if module.md_as_str(name).is_some());
                    if !named.nodes.iter().all(is_name) {
                        bail!(pos(), "each node of `!llvm.ident` must be one string");
                    }
                }
                "dx.entryPoints" => self.entry_tags(&named.nodes)?,
                "dx.resources"
                | "dx.shaderModel"
                | "dx.viewIdState"
                | "dx.dxrPayloadAnnotations"
                | "llvm.module.flags" => {}
                // Text has these, and they become parts of the container.
                shader::ROOT_SIGNATURE | shader::SUBOBJECTS | shader::LAYOUTS if self.is_strict => {}
                unknown => bail!(pos(), "DXIL has no `!{unknown}`"),
            }
        }
        let resources = shader::resource_lists(module);
        self.resource_tags(resources)?;
        if self.is_strict && module.named_metadata("dx.resources").first().unwrap_or(&Md::NULL) != &resources
        {
            let pos = module.metadata.pos(module.named_metadata("dx.entryPoints")[0]);
            bail!(pos, "the first entry point must repeat the node of `!dx.resources`");
        }
        if model > ShaderModel::LATEST {
            refuse!("shader model {model} is newer than {}, the newest that is known", ShaderModel::LATEST);
        }
        if stage == Stage::Library {
            self.needs_model("a library", 1)?;
        }
        if version != (1, model.0.into()) {
            refuse!("shader model {model} goes with DXIL 1.{}, not {}.{}", model.0, version.0, version.1);
        }
        Ok(())
    }

    fn version(&self, named: &NamedMetadata) -> Result<(u64, u64)> {
        let module = self.module;
        if let [node] = named.nodes[..]
            && let [major, minor] = *module.metadata.operands(node)
            && let Some(version) = module.md_as_bits(major).zip(module.md_as_bits(minor))
        {
            return Ok(version);
        }
        refuse!("`!{}` must be one pair of integers", &module.symbols[named.name])
    }

    /// Some features need a shader model though none of their operations does.
    pub(super) fn flag_model(&self, flags: ShaderFlags, validator: (u32, u32)) -> Result<()> {
        let needed = flags.first_model(validator);
        // A library's flags also speak for functions that no entry point calls.
        if needed <= self.target.model.0 || self.is_library() {
            return Ok(());
        }
        match flags.iter_names().find(|(_, flag)| flag.first_model(validator) == needed) {
            Some((name, _)) => self.needs_model(format_args!("the flag {name}"), needed),
            None => self
                .needs_model("a native 16-bit type", needed)
                .map_err(|error| error.or_at(self.first_16_bit())),
        }
    }

    fn first_16_bit(&self) -> SourcePos {
        let module = self.module;
        let found = module.bodies().find_map(|(_, body)| {
            let is_16_bit = |value| matches!(body.type_of(module, value), Type::F16 | Type::I16);
            let has_any = |&inst: &Inst| body.operands(inst).chain([inst.into()]).any(is_16_bit);
            body.layout.insts().filter(has_any).map(|inst| body[inst].pos).find(|pos| pos.offset().is_some())
        });
        found.unwrap_or_default()
    }

    pub(super) fn flags(&self, stated: ShaderFlags) -> Result<()> {
        let unchecked = ShaderFlags::RASTERIZER_ORDERED_VIEWS | ShaderFlags::LEVEL_9_COMPARISON_FILTERING;
        let used = ShaderFlags::of_module(self.module, self.target, self.resources, self.entries, stated);
        match ((stated ^ used) - unchecked).iter_names().next() {
            Some((name, flag)) if used.contains(flag) => {
                refuse!("the shader needs the flag {name}, but does not state it")
            }
            Some((name, _)) => refuse!("the shader states the flag {name}, but does not need it"),
            None => Ok(()),
        }
    }
}
