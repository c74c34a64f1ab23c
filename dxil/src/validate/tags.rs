//! The lists of tags and values that end the records of entry points, signature elements and resources.

use dxil_ir::*;

use super::{Validator, refuse};

const WAVE_SIZE: u64 = 11;
const WAVE_SIZE_RANGE: u64 = 23;
const AUTOMATIC_SPACE: u64 = 5;

/// The number of tags of an SRV, a UAV, a cbuffer and a sampler.
const RESOURCE_TAGS: [u64; 4] = [2, 4, 1, u64::MAX];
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
            let signatures =
                metadata.operands(record).get(2).map_or(&[][..], |&lists| metadata.operands(lists));
            signatures.iter().try_for_each(|&elements| self.tags_below(elements, ELEMENT_TAGS))?;
        }
        Ok(())
    }

    fn entry_tag(&self, stage: Stage, tag: u64, value: Md) -> Result<()> {
        match (tag, stage) {
            (WAVE_SIZE, _) if self.target.model >= ShaderModel(8) => {
                refuse!("from shader model 6.8 on, a wave size must be stated as a range")
            }
            (WAVE_SIZE, _) => self.needs_model("a wave size", 6),
            (WAVE_SIZE_RANGE, _) => self.needs_model("a range of wave sizes", 8),
            (AUTOMATIC_SPACE, _) if !self.module.metadata.operands(value).is_empty() => Ok(()),
            // Sizes of a ray's data.
            (6 | 7, _) if self.module.md_as_bits(value).is_some() => Ok(()),
            // Flags, the kind of shader, and a root signature.
            (0 | 8 | 12, _) => Ok(()),
            // The state of each stage.
            (1, Stage::Geometry)
            | (2, Stage::Domain)
            | (3, Stage::Hull)
            | (4, Stage::Compute | Stage::Node)
            | (9, Stage::Mesh)
            | (10, Stage::Amplification)
            | (13..=22, Stage::Node) => Ok(()),
            _ => refuse!("a {stage} shader cannot have this property, whose tag is {tag}"),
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
