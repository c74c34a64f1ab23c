//! The module's named metadata: its versions, and the flags that it states.

use dxil_ir::*;
use dxil_passes::shader::{self, ShaderFlags};

use super::{Validator, refuse};

const NEWEST_VALIDATOR: (u64, u64) = (1, 8);

// The tags of an entry point's wave size, before shader model 6.8 and from it on.
const WAVE_SIZE: u64 = 11;
const WAVE_SIZE_RANGE: u64 = 23;

impl Validator<'_> {
    pub(super) fn metadata(&self) -> Result<()> {
        let (module, Target { stage, model }) = (self.module, self.target);
        let mut version = (1, 0);
        for named in &module.metadata.named {
            let pos = || named.nodes.first().map_or(SourcePos::NONE, |&node| module.metadata.pos(node));
            match &module.symbols[named.name] {
                "dx.version" => version = self.version(named).map_err(|error| error.or_at(pos()))?,
                "dx.valver" => match self.version(named).map_err(|error| error.or_at(pos()))? {
                    (1, minor) if minor <= NEWEST_VALIDATOR.1 => {}
                    (major, minor) => {
                        let newest = NEWEST_VALIDATOR.1;
                        bail!(
                            pos(),
                            "the module is for validator {major}.{minor}, not for one of 1.0 to 1.{newest}"
                        )
                    }
                },
                "dx.entryPoints" => named.nodes.iter().try_for_each(|&entry| self.wave_size_tags(entry))?,
                "dx.shaderModel"
                | "dx.resources"
                | "dx.typeAnnotations"
                | "dx.viewIdState"
                | "dx.dxrPayloadAnnotations"
                | "llvm.ident"
                | "llvm.module.flags" => {}
                // Text has these, and they become parts of the container.
                shader::ROOT_SIGNATURE | shader::SUBOBJECTS if self.is_strict => {}
                unknown => bail!(pos(), "DXIL has no `!{unknown}`"),
            }
        }
        if model > ShaderModel::LATEST {
            refuse!("shader model {model} is newer than {}, the newest that is known", ShaderModel::LATEST);
        }
        match stage {
            Stage::Mesh | Stage::Amplification => self.needs_model(&format!("a {stage} shader"), 5)?,
            Stage::Library => self.needs_model("a library", 3)?,
            _ => {}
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

    fn wave_size_tags(&self, entry: Md) -> Result<()> {
        let metadata = &self.module.metadata;
        let properties = metadata.operands(entry).last().map_or(&[][..], |&last| metadata.operands(last));
        for &tag in properties.iter().step_by(2) {
            let checked = match self.module.md_as_bits(tag) {
                Some(WAVE_SIZE) if self.target.model >= ShaderModel(8) => {
                    refuse!("from shader model 6.8 on, a wave size must be stated as a range")
                }
                Some(WAVE_SIZE) => self.needs_model("a wave size", 6),
                Some(WAVE_SIZE_RANGE) => self.needs_model("a range of wave sizes", 8),
                _ => Ok(()),
            };
            checked.map_err(|error| error.or_at(metadata.pos(entry)))?;
        }
        Ok(())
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
