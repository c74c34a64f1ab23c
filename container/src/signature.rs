//! Signatures: the values that pass between stages, and their parts `ISG1`, `OSG1` and `PSG1`.

use crate::bytes::{Budget, Put};
use crate::{ComponentType, Interpolation, Part, Result, SemanticKind, TessellatorDomain, ValidatorVersion};

plain_data! {
    /// An input or output of an entry point: a rectangle of registers.
    #[derive(Default)]
    pub struct SignatureElement {
        /// Its semantic, without the index.
        pub name: String,
        /// The semantic's index for each row.
        pub indices: Vec<u32>,
        /// Its rows, if they are not one for each index. No compiler writes that, but it passes as valid.
        #[cfg_attr(feature = "serde", serde(skip))]
        pub odd_rows: Option<u32>,
        /// What it means to the pipeline.
        pub kind: SemanticKind,
        /// Its scalar.
        pub component: ComponentType,
        /// How it is interpolated.
        pub interpolation: Interpolation,
        /// The scalars in a row, from 1 to 4.
        pub columns: u8,
        /// Its first register. Some system values have none.
        pub register: Option<u32>,
        /// Its first column in that register.
        pub first_column: u8,
        /// A bit for each of its own columns that the shader reads or writes.
        pub usage_mask: u8,
        /// A bit for each of its own columns whose row is chosen at run time.
        pub dynamic_mask: u8,
        /// The stream of a geometry shader's output.
        pub stream: u32,
    }

    /// One register of an element, as a signature part has it.
    #[derive(Default)]
    pub struct Parameter {
        /// The stream of a geometry shader's output.
        pub stream: u32,
        /// Its semantic, as an index in [`SignaturePart::names`].
        pub name: usize,
        /// The semantic's index.
        pub index: u32,
        /// Its `D3D_NAME`.
        pub system_value: u32,
        /// Its `D3D_REGISTER_COMPONENT_TYPE`.
        pub component: u32,
        /// Its register, or `u32::MAX`.
        pub register: u32,
        /// A bit for each column of the register that it takes.
        pub mask: u8,
        /// The columns that an input reads, or that an output never writes.
        pub access_mask: u8,
        /// Its `D3D_MIN_PRECISION`.
        pub min_precision: u32,
    }

    /// An `ISG1`, `OSG1` or `PSG1` part.
    #[derive(Default)]
    pub struct SignaturePart {
        /// The semantics.
        pub names: Vec<String>,
        /// The parameters, by stream and register.
        pub parameters: Vec<Parameter>,
    }
}

/// What a signature part depends on besides its elements.
#[derive(Clone, Copy, Debug)]
pub struct SignatureContext {
    /// Whether the shader reads the elements.
    pub is_input: bool,
    /// The patch that tessellation factors are for.
    pub domain: TessellatorDomain,
    /// Whether 16-bit types only ask for a minimum precision.
    pub min_precision: bool,
    /// The validator that the part is for.
    pub validator: ValidatorVersion,
}

impl SignatureElement {
    /// The registers that it takes.
    pub fn rows(&self) -> u32 {
        self.odd_rows.unwrap_or(self.indices.len() as u32)
    }

    /// Whether it has a row and a column, and a semantic index for each row.
    pub fn is_regular(&self) -> bool {
        self.odd_rows.is_none() && self.rows() > 0 && self.columns > 0
    }

    /// A mask of its own columns, as a mask of its register's.
    pub fn in_register(&self, mask: u8) -> u8 {
        mask << (self.first_column & 3) & 15
    }

    /// A bit for each column of its register that it takes.
    pub fn mask(&self) -> u8 {
        self.in_register((1 << self.columns.min(4)) - 1)
    }

    /// The `D3D_REGISTER_COMPONENT_TYPE` of its scalar.
    pub(crate) fn register_component(&self, validator: ValidatorVersion) -> u8 {
        use ComponentType::*;
        let component = if self.component == I1 && validator >= (1, 5) { U32 } else { self.component };
        let known = [U32, I32, F32, U16, I16, F16, U64, I64, F64];
        known.iter().position(|&known| known == component).map_or(0, |index| index as u8 + 1)
    }

    /// The `D3D_NAME` of one of its rows.
    fn system_value(&self, row: u32, domain: TessellatorDomain) -> u32 {
        use {SemanticKind::*, TessellatorDomain::*};
        match (self.kind, domain) {
            (Position, _) => 1,
            (ClipDistance, _) => 2,
            (CullDistance, _) => 3,
            (RenderTargetArrayIndex, _) => 4,
            (ViewportArrayIndex, _) => 5,
            (VertexId, _) => 6,
            (PrimitiveId, _) => 7,
            (InstanceId, _) => 8,
            (IsFrontFace, _) => 9,
            (SampleIndex, _) => 10,
            (TessFactor, Quad) => 11,
            (InsideTessFactor, Quad) => 12,
            (TessFactor, Triangle) => 13,
            (InsideTessFactor, Triangle) => 14,
            (TessFactor, IsoLine) if row > 0 => 15,
            (TessFactor, IsoLine) => 16,
            (Barycentrics, _) => 23,
            (ShadingRate, _) => 24,
            (CullPrimitive, _) => 25,
            (Target, _) => 64,
            (Depth, _) => 65,
            (Coverage, _) => 66,
            (DepthGreaterEqual, _) => 67,
            (DepthLessEqual, _) => 68,
            (StencilRef, _) => 69,
            (InnerCoverage, _) => 70,
            _ => 0,
        }
    }

    fn parameters(&self, name: usize, context: SignatureContext) -> impl Iterator<Item = Parameter> {
        // DXC takes no columns for the rest of the register.
        let mask = if self.columns == 0 { self.in_register(15) } else { self.mask() };
        let access_mask = match (context.is_input, context.validator < (1, 5)) {
            (true, true) => 0,
            (true, false) => self.usage_mask << (self.first_column & 3),
            (false, true) => !mask,
            (false, false) => !self.in_register(self.usage_mask) & 15,
        };
        let min_precision = match self.component {
            ComponentType::F16 if context.min_precision => 1,
            ComponentType::I16 if context.min_precision => 4,
            ComponentType::U16 if context.min_precision => 5,
            _ => 0,
        };
        let step = self.rows() / self.indices.len().max(1) as u32;
        self.indices.iter().zip(0..).map(move |(&index, row)| Parameter {
            stream: self.stream,
            name,
            index,
            system_value: self.system_value(row, context.domain),
            component: self.register_component(context.validator).into(),
            register: self.register.map_or(u32::MAX, |first| first.wrapping_add(row * step)),
            mask,
            access_mask,
            min_precision,
        })
    }
}

/// The registers that the elements of a stream reach up to.
pub(crate) fn registers_used(elements: &[SignatureElement], stream: u32) -> u32 {
    let of_stream = elements.iter().filter(|element| element.stream == stream);
    of_stream.filter_map(|element| Some(element.register?.saturating_add(element.rows()))).max().unwrap_or(0)
}

impl Parameter {
    fn key(&self) -> (u32, u32, usize) {
        (self.stream, self.register, self.name)
    }
}

/// Parameters that share a name and a register have equal keys. DXC sorts them unstably, and its validator
/// compares bytes, so they must be shuffled as its quicksort does on Linux before a stable sort ends the job.
fn partition_like_dxc(all: &mut [Parameter]) {
    const LONGEST_UNPARTITIONED: usize = 16;
    let mut pending = Vec::from_iter((all.len() > LONGEST_UNPARTITIONED).then_some(all));
    while let Some(run) = pending.pop() {
        if run.len() <= LONGEST_UNPARTITIONED {
            continue;
        }
        let [a, b, c] = [1, run.len() / 2, run.len() - 1];
        let less = |x: usize, y: usize| run[x].key() < run[y].key();
        let median = match (less(a, b), less(b, c), less(a, c)) {
            (true, true, _) | (false, false, false) => b,
            (true, false, true) | (false, true, false) => c,
            _ => a,
        };
        run.swap(0, median);
        let (pivot, mut low, mut high) = (run[0].key(), 1, run.len());
        loop {
            low += run[low..].iter().take_while(|parameter| parameter.key() < pivot).count();
            high -= 1 + run[..high].iter().rev().take_while(|parameter| pivot < parameter.key()).count();
            if low >= high {
                break;
            }
            run.swap(low, high);
            low += 1;
        }
        pending.extend(<[_; 2]>::from(run.split_at_mut(low)));
    }
}

const HEADER_BYTES: u32 = 8;
const PARAMETER_BYTES: u32 = 32;

impl SignaturePart {
    /// The part that lists `elements`.
    pub fn new(elements: &[SignatureElement], context: SignatureContext) -> Self {
        let mut part = Self::default();
        for element in elements {
            let is_system_value = element.kind != SemanticKind::Arbitrary;
            let text = if is_system_value { element.kind.name() } else { &element.name };
            let is_shared = is_system_value || context.validator >= (1, 7);
            let name = part.names.iter().position(|known| is_shared && known == text).unwrap_or_else(|| {
                part.names.push(text.to_owned());
                part.names.len() - 1
            });
            part.parameters.extend(element.parameters(name, context));
        }
        partition_like_dxc(&mut part.parameters);
        // A signature is short and mostly in order, so insertion sorts it quickly and in little code.
        for parameter in std::mem::take(&mut part.parameters) {
            let place = part.parameters.partition_point(|earlier| earlier.key() <= parameter.key());
            part.parameters.insert(place, parameter);
        }
        part
    }

    /// Reads the part. Each parameter gets a name of its own.
    pub fn parse(part: Part<'_>) -> Result<Self> {
        let whole = part.reader("the signature");
        let (mut names, mut budget) = (Vec::new(), Budget::for_part(&whole));
        let [count, offset] = { whole }.words()?;
        let parameters = whole.at(offset)?.records(count, PARAMETER_BYTES, |record| {
            let [stream, name, index, system_value, component, register, masks, min_precision] =
                record.words()?;
            names.push(budget.string(whole, name)?);
            let (name, [mask, access_mask, ..]) = (names.len() - 1, masks.to_le_bytes());
            Ok(Parameter {
                stream,
                name,
                index,
                system_value,
                component,
                register,
                mask,
                access_mask,
                min_precision,
            })
        })?;
        Ok(Self { names, parameters })
    }

    /// Whether `other` has the same parameters. Builds of DXC differ in the order of those in one register.
    pub fn is_equivalent(&self, other: &Self) -> bool {
        let covers = |part: &Self, rest: &Self| {
            part.parameters.iter().zip(&rest.parameters).all(|(ours, theirs)| {
                let is_same = |other: &Parameter| {
                    part.names[ours.name] == rest.names[other.name]
                        && *ours == Parameter { name: ours.name, ..*other }
                };
                (ours.stream, ours.register) == (theirs.stream, theirs.register)
                    && rest.parameters.iter().any(is_same)
            })
        };
        self.parameters.len() == other.parameters.len() && covers(self, other) && covers(other, self)
    }

    /// Appends the part.
    ///
    /// # Panics
    /// A parameter's name is not in [`names`](Self::names).
    pub fn write(&self, validator: ValidatorVersion, out: &mut Vec<u8>) {
        let count = self.parameters.len() as u32;
        let mut text = Vec::new();
        let offsets: Vec<u32> = self.names.iter().map(|name| text.string(name)).collect();
        if validator >= (1, 7) {
            text.pad_to_word();
        }
        out.words(&[count, HEADER_BYTES]);
        for parameter in &self.parameters {
            let Parameter { stream, index, system_value, component, register, min_precision, .. } =
                *parameter;
            let name = HEADER_BYTES + count * PARAMETER_BYTES + offsets[parameter.name];
            let masks = u32::from_le_bytes([parameter.mask, parameter.access_mask, 0, 0]);
            out.words(&[stream, name, index, system_value, component, register, masks, min_precision]);
        }
        out.extend_from_slice(&text);
    }
}
