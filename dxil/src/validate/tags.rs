//! The lists of tags and values that end the records of entry points, signature elements and resources,
//! and that annotate parameters.

use dxil_ir::*;

use super::{Validator, refuse};

const WAVE_SIZE: u64 = 11;
const WAVE_SIZE_RANGE: u64 = 23;
const AUTOMATIC_SPACE: u64 = 5;

/// The number of tags of an SRV, a UAV, a cbuffer and a sampler.
const RESOURCE_TAGS: [u64; 4] = [2, 4, 1, u64::MAX];
const ELEMENT_TAGS: u64 = 4;

const STRUCT_ANNOTATIONS: u64 = 0;
const FUNCTION_ANNOTATIONS: u64 = 1;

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
            // Sizes of a ray's data, and the kind of shader.
            (6..=8, _) if self.module.md_as_bits(value).is_some() => Ok(()),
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
            _ => refuse!("a {stage} shader cannot have this property, whose tag is {tag}"),
        }
    }

    pub(super) fn resource_tags(&self, lists: Md) -> Result<()> {
        let lists = self.module.metadata.operands(lists);
        lists.iter().zip(RESOURCE_TAGS).try_for_each(|(&resources, count)| self.tags_below(resources, count))
    }

    /// A list of `!dx.typeAnnotations`: a tag, and then pairs of a struct or a function and its annotation.
    pub(super) fn annotations(&self, list: Md) -> Result<()> {
        let (module, metadata) = (self.module, &self.module.metadata);
        let is_node = |md| matches!(metadata.get(md), MdData::Node(_));
        let is_property = |pair: &[Md]| match (module.md_as_bits(pair[0]), pair.get(1)) {
            (Some(4 | 6), Some(&text)) => module.md_as_str(text).is_some(),
            (Some(2 | 11), Some(&node)) => is_node(node),
            (Some(3 | 5 | 7..=10 | 12 | 13), Some(&value)) => module.md_as_const(value).is_some(),
            _ => false,
        };
        let is_parameter = |&record: &Md| match *metadata.operands(record) {
            [qualifier, properties, indices] => {
                is_node(indices)
                    && metadata
                        .operands(indices)
                        .iter()
                        .chain([&qualifier])
                        .all(|&md| module.md_as_bits(md).is_some())
                    && metadata.operands(properties).chunks(2).all(is_property)
            }
            _ => false,
        };
        let is_well_formed = match metadata.operands(list) {
            [tag, pairs @ ..] if !pairs.is_empty() && pairs.len() % 2 == 0 => {
                pairs.chunks_exact(2).all(|pair| match module.md_as_bits(*tag) {
                    Some(STRUCT_ANNOTATIONS) => is_node(pair[1]),
                    Some(FUNCTION_ANNOTATIONS) => {
                        let parameters = metadata.operands(pair[1]);
                        module.md_as_function(pair[0]).is_some()
                            && !parameters.is_empty()
                            && parameters.iter().all(is_parameter)
                    }
                    _ => false,
                })
            }
            _ => false,
        };
        if !is_well_formed {
            bail!(metadata.pos(list), "this list of `!dx.typeAnnotations` is malformed");
        }
        Ok(())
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
