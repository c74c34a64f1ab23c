//! The lists of tags and values that end the records of entry points, signature elements and resources.

use dxil_ir::*;

use super::{Validator, refuse};

const WAVE_SIZE: u64 = 11;
const WAVE_SIZE_RANGE: u64 = 23;
const AUTOMATIC_SPACE: u64 = 5;

/// The number of tags of an SRV, a UAV and a cbuffer. Nothing reads those of a sampler.
const RESOURCE_TAGS: [u64; 3] = [2, 4, 1];
const ELEMENT_TAGS: u64 = 4;

impl Validator<'_> {
    pub(super) fn entry_tags(&self, records: &[Md]) -> Result<()> {
        let metadata = &self.module.metadata;
        // A library's first record is for the library itself.
        let own = self.is_library().then_some(Stage::Library);
        let stages = own.into_iter().chain(self.entries.iter().map(|entry| entry.stage()));
        for (&record, stage) in records.iter().zip(stages) {
            for (tag, value) in self.tags(record) {
                self.entry_tag(stage, tag, value).map_err(|error| error.or_at(metadata.pos(record)))?;
            }
            let lists = metadata.operands(record).get(2).filter(|_| stage != Stage::Library);
            let signatures = lists.map_or(&[][..], |&lists| metadata.operands(lists));
            signatures.iter().try_for_each(|&elements| self.tags_below(elements, ELEMENT_TAGS))?;
        }
        Ok(())
    }

    fn entry_tag(&self, stage: Stage, tag: u64, value: Md) -> Result<()> {
        let is_number = self.module.md_as_bits(value).is_some();
        let is_node = !self.module.metadata.operands(value).is_empty();
        match (tag, stage) {
            (WAVE_SIZE, _) if self.target.model >= ShaderModel(8) => {
                refuse!("from shader model 6.8 on, a wave size must be stated as a range")
            }
            (WAVE_SIZE, _) => self.needs_model("a wave size", 6),
            (WAVE_SIZE_RANGE, _) if self.module.metadata.operands(value).len() != 3 => {
                refuse!("a range of wave sizes must be three numbers")
            }
            (WAVE_SIZE_RANGE, _) => self.needs_model("a range of wave sizes", 8),
            (AUTOMATIC_SPACE, _) if is_node => Ok(()),
            // Sizes of a ray's data, and the kind of shader.
            (6..=8, _) if is_number => Ok(()),
            // Flags, and a root signature.
            (0 | 12, _) => Ok(()),
            // The state of each stage.
            (1, Stage::Geometry)
            | (2, Stage::Domain)
            | (3, Stage::Hull)
            | (4, Stage::Compute | Stage::Node)
            | (9, Stage::Mesh)
            | (10, Stage::Amplification)
            | (13..=22, Stage::Node) => Ok(()),
            // Microsoft's validator reads these in any stage, and then has no use for them.
            (13..=22, _) | (4, Stage::Library) if !self.is_strict && self.is_node_property(tag, value) => {
                Ok(())
            }
            _ => refuse!("a {stage} shader cannot have this property, whose tag is {tag}"),
        }
    }

    /// Whether `value` has the shape that a node shader's property with this `tag` has.
    fn is_node_property(&self, tag: u64, value: Md) -> bool {
        let module = self.module;
        let is_number = |md: &Md| module.md_as_bits(*md).is_some();
        match (tag, module.metadata.operands(value)) {
            (13 | 14 | 16 | 19, _) => is_number(&value),
            (4 | 18 | 22, sizes @ [_, _, _, ..]) => sizes.iter().all(is_number),
            (15 | 17, [name, index, ..]) => module.md_as_str(*name).is_some() && is_number(index),
            (20 | 21, ports @ [_, ..]) => {
                ports.iter().all(|&port| !module.metadata.operands(port).is_empty())
            }
            _ => false,
        }
    }

    pub(super) fn resource_tags(&self, lists: Md) -> Result<()> {
        let lists = self.module.metadata.operands(lists);
        lists.iter().zip(RESOURCE_TAGS).try_for_each(|(&resources, count)| self.tags_below(resources, count))
    }

    fn tags_below(&self, records: Md, count: u64) -> Result<()> {
        let metadata = &self.module.metadata;
        for &record in metadata.operands(records) {
            if let Some((tag, _)) = self.tags(record).find(|&(tag, _)| tag >= count) {
                bail!(metadata.pos(record), "this record cannot have a property with the tag {tag}");
            }
        }
        Ok(())
    }

    fn tags(&self, record: Md) -> impl Iterator<Item = (u64, Md)> {
        let metadata = &self.module.metadata;
        let list = metadata.operands(record).last().map_or(&[][..], |&last| metadata.operands(last));
        list.chunks_exact(2).filter_map(|pair| Some((self.module.md_as_bits(pair[0])?, pair[1])))
    }
}
