//! Entry points: their built-in values, inputs and outputs.
//!
//! Between a vertex and a fragment shader, the position is always in row 0 and `@location(n)` in row `n + 1`.
//! So a vertex shader links with any fragment shader that reads a subset of its outputs.

use std::cell::Cell;

use dxil_ir::builder::{Interpolation, Output, Scalar, Semantic, Val, Varying};
use dxil_ir::{BinOp, Diagnostic, Flags, IntPredicate, Intrinsic, SourcePos};
use naga::valid::FunctionInfo;
use naga::{
    Binding, BuiltIn, ConservativeDepth, EarlyDepthTest, EntryPoint, Handle, Sampling, ShaderStage, TypeInner,
};

use super::Translator;
use super::types::scalar;

/// The semantic of a `@location`, which is what wgpu names in its input layouts.
const LOCATION: &str = "LOC";
/// A signature has 32 rows, and the position takes one.
const LAST_LOCATION: u32 = 30;

/// A parameter or result, or a member of one, that has a binding.
#[derive(Clone, Copy)]
struct Port<'a> {
    binding: &'a Binding,
    ty: Handle<naga::Type>,
    /// Which parameter it is in.
    argument: usize,
    /// Which member of that it is, if that is a struct.
    member: Option<u32>,
}

/// One signature of an entry point, while it is declared.
struct Signature<'a> {
    translator: &'a Translator<'a>,
    entry: &'a EntryPoint,
    /// The first row after those in use, if this signature is between two stages.
    free_row: Option<Cell<u32>>,
}

impl<'a> Translator<'a> {
    pub(super) fn entry_point(&self, entry: &EntryPoint, facts: &FunctionInfo) {
        let (b, function) = (self.b, &entry.function);
        let results = self.ports(function.result.iter().map(|result| (result.ty, &result.binding)));
        if results.iter().any(|port| *port.binding == Binding::BuiltIn(BuiltIn::Position { invariant: true }))
        {
            b.set_math(Flags::PRECISE);
        }
        self.define_callees(function);
        let start = function.body.span_iter().map(|(_, &span)| span).find(naga::Span::is_defined);
        let at_start = || self.at(start.unwrap_or_default());
        let body = || {
            if entry.early_depth_test == Some(EarlyDepthTest::Force) {
                b.early_depth_stencil();
            }
            let args = self.arguments(entry);
            at_start();
            let signature = Signature::new(self, entry, entry.stage == ShaderStage::Vertex);
            let outputs: Vec<_> = results.iter().map(|&port| (port, signature.outputs(port))).collect();
            if entry.stage == ShaderStage::Compute && self.options.zero_workgroup_memory {
                self.zero_workgroup_memory(facts, threads(entry));
            }
            self.body(function, facts, &args, &|result| {
                for (port, outputs) in &outputs {
                    self.write_port(*port, outputs, result.unwrap_or_default());
                }
                b.ret(None);
            });
        };
        at_start();
        match entry.stage {
            ShaderStage::Compute => b.compute(&entry.name, entry.workgroup_size, body),
            ShaderStage::Vertex => b.vertex(&entry.name, body),
            ShaderStage::Fragment => b.pixel(&entry.name, body),
            other => _ = self.unsupported(format_args!("the `{other:?}` stage")),
        }
    }

    /// The ports of some parameters, with locations first and in order, as naga's HLSL declares them.
    fn ports(&self, items: impl Iterator<Item = (Handle<naga::Type>, &'a Option<Binding>)>) -> Vec<Port<'a>> {
        let mut ports = Vec::new();
        for (argument, (ty, binding)) in items.enumerate() {
            match (binding, self.inner(ty)) {
                (Some(binding), _) => ports.push(Port { binding, ty, argument, member: None }),
                (None, TypeInner::Struct { members, .. }) => {
                    ports.extend(members.iter().zip(0..).filter_map(|(member, index)| {
                        Some(Port {
                            binding: member.binding.as_ref()?,
                            ty: member.ty,
                            argument,
                            member: Some(index),
                        })
                    }));
                }
                (None, _) => {}
            }
        }
        ports.sort_by_key(|port| match *port.binding {
            Binding::Location { location, blend_src, .. } => (None, location, blend_src),
            Binding::BuiltIn(builtin) => (Some(builtin), 0, None),
        });
        ports
    }

    fn arguments(&self, entry: &'a EntryPoint) -> Vec<Val> {
        let arguments = &entry.function.arguments;
        let signature = Signature::new(self, entry, entry.stage == ShaderStage::Fragment);
        let ports = self.ports(arguments.iter().map(|argument| (argument.ty, &argument.binding)));
        let mut inputs: Vec<_> = ports.into_iter().map(|port| (port, signature.input(port))).collect();
        inputs.sort_by_key(|(port, _)| (port.argument, port.member));
        let whole = |(index, argument): (usize, &naga::FunctionArgument)| {
            let mut parts = inputs.iter().filter(|(port, _)| port.argument == index).map(|&(_, value)| value);
            match argument.binding {
                Some(_) => parts.next().unwrap_or_default(),
                None => self.b.compose(self.ty(argument.ty), parts),
            }
        };
        arguments.iter().enumerate().map(whole).collect()
    }

    fn write_port(&self, port: Port<'_>, outputs: &[Output], result: Val) {
        let b = self.b;
        let value = port.member.map_or(result, |member| b.extract(result, member));
        for (&output, first) in outputs.iter().zip((0..).step_by(4)) {
            let distances = self.distances(port).map(|len| b.swizzle(value, first..len.min(first + 4)));
            b.write_output(output, distances.unwrap_or(value));
        }
    }

    /// The length of a port that is an array, as clip and cull distances are.
    fn distances(&self, port: Port<'_>) -> Option<u32> {
        if let TypeInner::Array { size, .. } = *self.inner(port.ty) { self.fixed_len(size) } else { None }
    }
}

fn threads(entry: &EntryPoint) -> u32 {
    entry.workgroup_size.into_iter().fold(1, u32::saturating_mul)
}

impl<'a> Signature<'a> {
    fn new(translator: &'a Translator<'a>, entry: &'a EntryPoint, is_between_stages: bool) -> Self {
        Self { translator, entry, free_row: is_between_stages.then(|| Cell::new(1)) }
    }

    fn input(&self, port: Port<'_>) -> Val {
        let (t, b) = (self.translator, self.translator.b);
        let Binding::BuiltIn(builtin) = *port.binding else { return b.input(self.location(port, false)) };
        let word = |semantic| b.input(Varying::new(semantic, Scalar::U32, 1));
        let generated =
            |semantic| b.input(Varying { row: self.row(None), ..Varying::new(semantic, Scalar::U32, 1) });
        let first = |word| t.special_constant(word).unwrap_or(b.constant(Scalar::U32.ty(), 0));
        let wave_size = || b.intrinsic(Intrinsic::WaveLaneCount, []);
        match builtin {
            BuiltIn::GlobalInvocationId => b.thread_id(),
            BuiltIn::LocalInvocationId => b.thread_id_in_group(),
            BuiltIn::LocalInvocationIndex => b.thread_index(),
            BuiltIn::WorkGroupId => b.group_id(),
            BuiltIn::WorkGroupSize => b.vector(self.entry.workgroup_size),
            BuiltIn::NumWorkGroups => b.vector((0..3).map(|word| {
                t.special_constant(word)
                    .unwrap_or_else(|| t.unsupported("`num_workgroups` without special constants"))
            })),
            BuiltIn::SubgroupSize => wave_size(),
            BuiltIn::SubgroupInvocationId => b.intrinsic(Intrinsic::WaveLaneIndex, []),
            BuiltIn::SubgroupId => b.binary(BinOp::UDiv, b.thread_index(), wave_size()),
            BuiltIn::NumSubgroups => b.add(b.binary(BinOp::UDiv, threads(self.entry) - 1, wave_size()), 1),
            BuiltIn::VertexIndex => b.add(word(Semantic::VertexId), first(0)),
            BuiltIn::InstanceIndex => b.add(word(Semantic::InstanceId), first(1)),
            BuiltIn::BaseVertex => first(0),
            BuiltIn::BaseInstance => first(1),
            BuiltIn::ViewIndex => word(Semantic::ViewId),
            BuiltIn::SampleMask => word(Semantic::Coverage),
            BuiltIn::SampleIndex => word(Semantic::SampleIndex),
            BuiltIn::PrimitiveIndex => generated(Semantic::PrimitiveId),
            BuiltIn::FrontFacing => b.icmp(IntPredicate::Ne, generated(Semantic::IsFrontFace), 0),
            BuiltIn::Position { .. } => {
                let interpolation = match self.depth() {
                    Semantic::Depth => Interpolation::Screen,
                    _ => Interpolation::ScreenCentroid,
                };
                let position = b.input(Varying { interpolation, ..position() });
                // Direct3D gives the clip-space w, and WGSL its reciprocal.
                b.vector([b.swizzle(position, 0..3), b.div(1, b.extract(position, 3))])
            }
            BuiltIn::Barycentric { perspective } => {
                let interpolation =
                    if perspective { Interpolation::Perspective } else { Interpolation::Screen };
                let semantic = Semantic::Barycentrics(u32::from(!perspective));
                b.input(Varying { interpolation, ..Varying::new(semantic, Scalar::F32, 3) })
            }
            other => t.unsupported(format_args!("the built-in `{other:?}`")),
        }
    }

    /// The outputs that a port is written to.
    fn outputs(&self, port: Port<'_>) -> Vec<Output> {
        let (t, b) = (self.translator, self.translator.b);
        let Binding::BuiltIn(builtin) = *port.binding else {
            return vec![b.output(self.location(port, self.entry.stage == ShaderStage::Fragment))];
        };
        let distances = |semantic: fn(u32) -> Semantic<'static>| {
            let len = t.distances(port).unwrap_or(1);
            let varying = |index| Varying::new(semantic(index), Scalar::F32, (len - 4 * index).min(4));
            (0..len.div_ceil(4))
                .map(|index| b.output(Varying { row: self.row(None), ..varying(index) }))
                .collect()
        };
        match builtin {
            BuiltIn::Position { .. } => vec![b.output(position())],
            BuiltIn::FragDepth => vec![b.output(Varying::new(self.depth(), Scalar::F32, 1))],
            BuiltIn::SampleMask => vec![b.output(Varying::new(Semantic::Coverage, Scalar::U32, 1))],
            BuiltIn::ClipDistances => distances(Semantic::ClipDistance),
            BuiltIn::CullDistance => distances(Semantic::CullDistance),
            // A point is always one pixel.
            BuiltIn::PointSize => Vec::new(),
            other => {
                t.unsupported(format_args!("the built-in `{other:?}`"));
                Vec::new()
            }
        }
    }

    fn location(&self, port: Port<'_>, is_target: bool) -> Varying<'static> {
        let t = self.translator;
        let (Binding::Location { location, interpolation, sampling, blend_src, .. }, Some((size, element))) =
            (port.binding, t.inner(port.ty).vector_size_and_scalar())
        else {
            t.unsupported("a `@location` that is not a scalar or a vector");
            return position();
        };
        let semantic = match is_target {
            true => Semantic::Target(blend_src.unwrap_or(*location)),
            false => Semantic::User(LOCATION, *location),
        };
        if self.free_row.is_some() && *location > LAST_LOCATION {
            t.b.fail(Diagnostic::new(
                SourcePos::NONE,
                format!("`@location({location})` is past {LAST_LOCATION}, the last between two stages"),
            ));
        }
        let row = self.row(Some(location.saturating_add(1)));
        let interpolation =
            row.map_or(Interpolation::Automatic, |_| interpolation_mode(*interpolation, *sampling));
        Varying { semantic, scalar: scalar(element), lanes: size.map_or(1, u32::from), interpolation, row }
    }

    /// Takes the `wanted` row, or else the next free one, in a signature whose rows we choose.
    fn row(&self, wanted: Option<u32>) -> Option<u32> {
        let free = self.free_row.as_ref()?;
        let row = wanted.unwrap_or(free.get());
        free.set(free.get().max(row.saturating_add(1)));
        Some(row)
    }

    fn depth(&self) -> Semantic<'static> {
        match self.entry.early_depth_test.filter(|_| !self.translator.options.multisampled) {
            Some(EarlyDepthTest::Allow { conservative: ConservativeDepth::LessEqual }) => {
                Semantic::DepthLessEqual
            }
            Some(EarlyDepthTest::Allow { conservative: ConservativeDepth::GreaterEqual }) => {
                Semantic::DepthGreaterEqual
            }
            _ => Semantic::Depth,
        }
    }
}

fn position() -> Varying<'static> {
    Varying { row: Some(0), ..Varying::new(Semantic::Position, Scalar::F32, 4) }
}

fn interpolation_mode(kind: Option<naga::Interpolation>, sampling: Option<Sampling>) -> Interpolation {
    use Interpolation::*;
    let [center, centroid, sample] = match kind {
        None => [Automatic; 3],
        Some(naga::Interpolation::Perspective) => [Perspective, PerspectiveCentroid, PerspectiveSample],
        Some(naga::Interpolation::Linear) => [Screen, ScreenCentroid, ScreenSample],
        Some(naga::Interpolation::Flat | naga::Interpolation::PerVertex) => [Flat; 3],
    };
    match sampling {
        Some(Sampling::Centroid) => centroid,
        Some(Sampling::Sample) => sample,
        _ => center,
    }
}
