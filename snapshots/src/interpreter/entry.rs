//! The compute entry point of a module, from its attributes or from DXIL's metadata.

use anyhow::{Context, Result};
use dxil::ir::{FuncId, Md, Module, Stage};

pub struct Entry {
    pub function: FuncId,
    pub threads: [u32; 3],
    /// The least wave size that it asks for.
    pub wave_size: Option<u32>,
}

const THREADS_TAG: u64 = 4;
const WAVE_SIZE_TAGS: [u64; 2] = [11, 23];

impl Entry {
    pub fn find(module: &Module) -> Result<Self> {
        let entry = Self::from_metadata(module).or_else(|| Self::from_attributes(module));
        let fits =
            |entry: &Self| entry.threads.iter().map(|&count| u128::from(count)).product::<u128>() <= 1024;
        entry.filter(fits).context("there is no compute entry point")
    }

    fn from_attributes(module: &Module) -> Option<Self> {
        let (function, _) =
            module.bodies().find(|&(id, _)| module.entry_stage(id) == Some(Stage::Compute))?;
        let numbers = |key| -> Option<Vec<u32>> {
            module.property(function, key)?.split(',').map(|number| number.parse().ok()).collect()
        };
        let wave_size = numbers("hlsl.wavesize").map(|sizes| sizes[0]);
        Some(Self { function, threads: numbers("hlsl.numthreads")?.try_into().ok()?, wave_size })
    }

    fn from_metadata(module: &Module) -> Option<Self> {
        module.named_metadata("dx.entryPoints").iter().find_map(|&node| {
            let &[function, .., properties] = module.metadata.operands(node) else { return None };
            let numbers = |tag| -> Option<Vec<u32>> {
                let list = module.metadata.operands(tagged(module, properties, tag)?);
                list.iter().map(|&md| Some(module.md_as_bits(md)? as u32)).collect()
            };
            Some(Self {
                function: module.md_as_function(function)?,
                threads: numbers(THREADS_TAG)?.try_into().ok()?,
                wave_size: WAVE_SIZE_TAGS.into_iter().find_map(|tag| numbers(tag)?.first().copied()),
            })
        })
    }
}

/// The value after `tag` in a node of tags and values.
pub fn tagged(module: &Module, list: Md, tag: u64) -> Option<Md> {
    let mut pairs = module.metadata.operands(list).chunks_exact(2);
    pairs.find(|pair| module.md_as_bits(pair[0]) == Some(tag)).map(|pair| pair[1])
}
