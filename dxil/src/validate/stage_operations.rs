//! The operations whose meaning depends on the entry point: those on its signatures, streams and threads.

use dxil_container::{
    EntryPoint, Interpolation, NodeLaunch, SemanticKind, Side, SignatureElement, StageState,
    TessellatorDomain,
};
use dxil_ir::*;

use super::entries::primitive_vertices;
use super::signatures::is_interpolated;
use super::{FunctionValidator, refuse};

impl<'a> FunctionValidator<'_, 'a> {
    pub(super) fn signature_access(&mut self, inst: Inst, op: DxOp) -> Result<()> {
        use DxOp::*;
        let name = op.info().name;
        let Some(index) = self.role.entry else { refuse!("`{name}` can only be used in an entry point") };
        let entry: &'a EntryPoint = &self.shader.entries[index].interface;
        match op {
            LoadInput => {
                self.element(inst, index, Side::Input)?;
                self.vertex(inst, entry)?;
            }
            StoreOutput | StoreVertexOutput => _ = self.element(inst, index, Side::Output)?,
            StorePrimitiveOutput => _ = self.element(inst, index, Side::Patch)?,
            StorePatchConstant | LoadOutputControlPoint if !self.role.is_patch_function => {
                refuse!("`{name}` can only be used in a patch constant function")
            }
            StorePatchConstant => _ = self.element(inst, index, Side::Patch)?,
            LoadOutputControlPoint => _ = self.element(inst, index, Side::Output)?,
            OutputControlPointID if self.role.is_patch_function => {
                refuse!("`{name}` cannot be used in a patch constant function")
            }
            EvalCentroid | EvalSampleIndex | EvalSnapped => {
                let input = self.element(inst, index, Side::Input)?;
                if !is_interpolated(input.interpolation) || input.kind == SemanticKind::Position {
                    refuse!("`{name}` cannot interpolate `{}`", input.name);
                }
            }
            AttributeAtVertex => {
                let input = self.element(inst, index, Side::Input)?;
                if input.interpolation != Interpolation::Constant {
                    refuse!("`{name}` needs `{}` to be `nointerpolation`", input.name);
                }
            }
            DomainLocation => {
                let components = if entry.domain() == TessellatorDomain::Quad { 2 } else { 3 };
                self.below(inst, 0, self.constant(inst, 0)?, components)?;
            }
            EmitStream | CutStream | EmitThenCutStream => {
                let stream = self.constant(inst, 0)?;
                if !matches!(entry.state, Some(StageState::Geometry { stream_mask, .. }) if stream < 4 && stream_mask >> stream & 1 != 0)
                {
                    refuse!("`{name}` names stream {stream}, which the shader does not declare");
                }
            }
            Coverage | InnerCoverage if *self.coverage.get_or_insert(op) != op => {
                refuse!("a shader cannot read both `SV_Coverage` and `SV_InnerCoverage`")
            }
            _ => {}
        }
        Ok(())
    }

    /// The element that the first three arguments name, with a row and a column of it.
    fn element(&mut self, inst: Inst, entry: usize, side: Side) -> Result<&'a SignatureElement> {
        let elements = self.shader.entries[entry].interface.signatures()[side as usize];
        let (id, column) = (self.constant(inst, 0)?, self.constant(inst, 2)?);
        self.below(inst, 0, id, elements.len() as u64)?;
        let element = &elements[id as usize];
        if let Some(row) = self.bits(self.body.arg(inst, 1)) {
            self.below(inst, 1, row, element.rows().into())?;
        }
        // Microsoft's validator lets one column too many pass.
        self.below(inst, 2, column, u64::from(element.columns) + u64::from(!self.shader.is_strict))?;
        if side == self.role.outputs() && element.kind != SemanticKind::Arbitrary {
            self.usage.written.resize(elements.len(), 0);
            self.usage.written[id as usize] |= 1 << column.min(7);
        }
        Ok(element)
    }

    fn vertex(&self, load: Inst, entry: &EntryPoint) -> Result<()> {
        let vertex = self.body.arg(load, 3);
        let count = match entry.state {
            Some(StageState::Geometry { input_primitive, .. }) => {
                primitive_vertices(input_primitive).unwrap_or(u32::MAX)
            }
            Some(
                StageState::Hull { input_control_points, .. }
                | StageState::Domain { input_control_points, .. },
            ) => input_control_points,
            _ if vertex.as_const().is_some_and(|vertex| self.module.constants.is_undefined(vertex)) => {
                return Ok(());
            }
            _ => return Err(self.bad_argument(load, 3, "must be `undef` in this stage")),
        };
        self.bits(vertex).map_or(Ok(()), |vertex| self.below(load, 3, vertex, count.into()))
    }

    fn below(&self, inst: Inst, index: usize, value: u64, bound: u64) -> Result<()> {
        if value < bound {
            return Ok(());
        }
        Err(self.bad_argument(inst, index, &format!("is {value}, but must be below {bound}")))
    }

    pub(super) fn thread_id(&self, op: DxOp) -> Result<()> {
        let Some(StageState::Node(node)) =
            self.role.entry.and_then(|index| self.shader.entries[index].interface.state.as_ref())
        else {
            return Ok(());
        };
        match (node.launch, op) {
            (NodeLaunch::Broadcasting, _) => Ok(()),
            (NodeLaunch::Coalescing, DxOp::ThreadIdInGroup | DxOp::FlattenedThreadIdInGroup) => Ok(()),
            (launch, _) => refuse!("a node with the {} launch has no `{}`", launch.name(), op.info().name),
        }
    }
}

/// Checks that each system value among `outputs` has a bit in `written` for every column.
pub fn all_written(outputs: &[SignatureElement], written: &[u8]) -> Result<()> {
    for (id, element) in outputs.iter().enumerate() {
        let is_optional = matches!(element.kind, SemanticKind::Arbitrary | SemanticKind::Target);
        if !is_optional && written.get(id) != Some(&((1 << element.columns.min(4)) - 1)) {
            refuse!("not all of the output `{}` is written", element.name);
        }
    }
    Ok(())
}
