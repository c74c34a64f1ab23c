//! Subobjects: the pieces of a ray tracing pipeline that a library can define.

use super::tables::{NONE, Section, Tables, find_section};
use crate::bytes::Budget;
use crate::{Part, Result};

plain_data! {
    /// A piece of a ray tracing pipeline.
    pub struct Subobject {
        /// Its name.
        pub name: String,
        /// What it defines.
        pub content: SubobjectContent,
    }

    /// What a subobject defines. Flags are Direct3D 12's.
    pub enum SubobjectContent {
        /// The flags of the state object.
        StateObjectConfig(u32),
        /// A global [`RootSignature`](crate::RootSignature), in bytes.
        GlobalRootSignature(Vec<u8>),
        /// A local root signature, in bytes.
        LocalRootSignature(Vec<u8>),
        /// Applies a subobject to functions.
        Association {
            /// The subobject's name.
            subobject: String,
            /// The functions' names.
            exports: Vec<String>,
        },
        /// The sizes that the shaders share.
        ShaderConfig {
            /// The most bytes in a payload.
            max_payload_size: u32,
            /// The most bytes in a hit's attributes.
            max_attribute_size: u32,
        },
        /// The limits of the pipeline.
        PipelineConfig {
            /// How deep rays can nest.
            max_recursion_depth: u32,
            /// The flags of a `RaytracingPipelineConfig1`.
            flags: Option<u32>,
        },
        /// The shaders for one kind of geometry. An empty name means none.
        HitGroup {
            /// Whether the geometry is procedural instead of triangles.
            is_procedural: bool,
            /// The any-hit shader.
            any_hit: String,
            /// The closest-hit shader.
            closest_hit: String,
            /// The intersection shader.
            intersection: String,
        },
    }
}

impl SubobjectContent {
    /// Its `D3D12_STATE_SUBOBJECT_TYPE`.
    pub fn code(&self) -> u32 {
        match self {
            Self::StateObjectConfig(_) => 0,
            Self::GlobalRootSignature(_) => 1,
            Self::LocalRootSignature(_) => 2,
            Self::Association { .. } => 8,
            Self::ShaderConfig { .. } => 9,
            Self::PipelineConfig { flags: None, .. } => 10,
            Self::HitGroup { .. } => 11,
            Self::PipelineConfig { .. } => 12,
        }
    }
}

impl Subobject {
    /// The subobjects in an `RDAT` part. All else in it can be derived from the module.
    pub fn parse_all(part: Part<'_>) -> Result<Vec<Self>> {
        use SubobjectContent::*;
        let whole = part.reader("the runtime data");
        let mut table = find_section(whole, Section::Subobjects)?;
        if table.rest().is_empty() {
            return Ok(Vec::new());
        }
        let (strings, arrays) =
            (find_section(whole, Section::Strings)?, find_section(whole, Section::Arrays)?);
        let (bytes, mut budget) = (find_section(whole, Section::Bytes)?, Budget::for_part(&whole));
        let [count, stride] = table.words()?;
        table.records(count, stride, |record| {
            let (start, [code, name, a, b, c, d]) = (*record, record.words()?);
            let content = match code {
                0 => StateObjectConfig(a),
                1 | 2 => {
                    budget.spend(&start, b as usize)?;
                    let bytes = bytes.at(a)?.take(b as usize)?.rest().to_vec();
                    if code == 1 { GlobalRootSignature(bytes) } else { LocalRootSignature(bytes) }
                }
                8 if b == NONE => Association { subobject: budget.string(strings, a)?, exports: Vec::new() },
                8 => {
                    let mut array = arrays.at(b.saturating_mul(4))?;
                    let count = array.u32()?;
                    let exports = array.records(count, 4, |name| budget.string(strings, name.u32()?))?;
                    Association { subobject: budget.string(strings, a)?, exports }
                }
                9 => ShaderConfig { max_payload_size: a, max_attribute_size: b },
                10 | 12 => PipelineConfig { max_recursion_depth: a, flags: (code == 12).then_some(b) },
                11 => HitGroup {
                    is_procedural: a != 0,
                    any_hit: budget.string(strings, b)?,
                    closest_hit: budget.string(strings, c)?,
                    intersection: budget.string(strings, d)?,
                },
                _ => return Err(start.error(format_args!("has the unknown subobject type {code}"))),
            };
            Ok(Self { name: budget.string(strings, name)?, content })
        })
    }

    pub(super) fn add_to(&self, tables: &mut Tables) {
        use SubobjectContent::*;
        let name = tables.string(&self.name);
        let [a, b, c, d] = match &self.content {
            StateObjectConfig(flags) => [*flags, 0, 0, 0],
            GlobalRootSignature(bytes) | LocalRootSignature(bytes) => {
                [tables.bytes(bytes), bytes.len() as u32, 0, 0]
            }
            Association { subobject, exports } => {
                let subobject = tables.string(subobject);
                let exports: Vec<u32> = exports.iter().map(|name| tables.string(name)).collect();
                [subobject, tables.array(&exports), 0, 0]
            }
            ShaderConfig { max_payload_size, max_attribute_size } => {
                [*max_payload_size, *max_attribute_size, 0, 0]
            }
            PipelineConfig { max_recursion_depth, flags } => [*max_recursion_depth, flags.unwrap_or(0), 0, 0],
            HitGroup { is_procedural, any_hit, closest_hit, intersection } => {
                let [b, c, d] = [any_hit, closest_hit, intersection].map(|name| tables.string(name));
                [u32::from(*is_procedural), b, c, d]
            }
        };
        tables.record(Section::Subobjects, &[self.content.code(), name, a, b, c, d]);
    }
}
