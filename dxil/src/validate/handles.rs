//! Where handles come from, and which resource each stands for.

use dxil_ir::*;
use dxil_passes::shader::{Resource, ResourceClass, ResourceKind};

use super::{FunctionValidator, refuse};

impl FunctionValidator<'_, '_> {
    pub(super) fn new_handle(&mut self, inst: Inst, op: DxOp) -> Result<()> {
        let (target, args) = (self.shader.target, self.body.stored_args(inst));
        match op {
            DxOp::CreateHandleForLib if !self.shader.is_library() => {
                refuse!("`CreateHandleForLib` can only be used in a library")
            }
            DxOp::CreateHandle if self.shader.is_library() || target.model > ShaderModel(5) => {
                refuse!("`CreateHandle` cannot be used in a library, or after shader model 6.5")
            }
            DxOp::CreateHandle => {
                let resource = self.declared(inst)?;
                self.shader.has_model_for(resource)?;
                match self.bits(args[2]) {
                    None if !self.shader.is_array(resource) => {
                        Err(self.bad_argument(inst, 2, "must be a constant for a single resource"))
                    }
                    Some(index)
                        if !(resource.lower_bound..=resource.upper_bound()).contains(&(index as u32)) =>
                    {
                        let letter = resource.class.register_letter();
                        refuse!("the register {letter}{index} is outside {}", self.shader.describe(resource))
                    }
                    _ => Ok(()),
                }
            }
            DxOp::AnnotateHandle => self.shader.has_model_for(&self.annotation(inst)?),
            _ => Ok(()),
        }
    }

    /// The entry of `!dx.resources` that a `CreateHandle` names.
    pub(super) fn declared(&self, create: Inst) -> Result<&Resource> {
        let key = (self.constant(create, 0)?, self.constant(create, 1)?);
        let resources = self.shader.resources;
        match resources.binary_search_by_key(&key, |resource| (resource.class as u64, resource.id.into())) {
            Ok(index) => Ok(&resources[index]),
            Err(_) => {
                refuse!("`CreateHandle` names resource {} of class {}, which is not declared", key.1, key.0)
            }
        }
    }

    fn annotation(&self, annotate: Inst) -> Result<Resource> {
        let constants = &self.module.constants;
        let words = match self.body.stored_args(annotate)[1].as_const().map(|words| constants.operands(words))
        {
            Some(&[basic, detail]) => constants.bits(basic).zip(constants.bits(detail)),
            _ => None,
        };
        let resource =
            words.and_then(|(basic, detail)| Resource::from_properties([basic as u32, detail as u32]));
        resource
            .filter(|resource| resource.kind != ResourceKind::Invalid)
            .ok_or_else(|| self.bad_argument(annotate, 1, "must be a constant that describes a resource"))
    }

    pub(super) fn handle_argument(&self, op: DxOp, handle: Value) -> Result<()> {
        if matches!(op, DxOp::AnnotateHandle | DxOp::AnnotateNodeHandle | DxOp::AnnotateNodeRecordHandle) {
            return Ok(());
        }
        match handle.as_inst().map(|source| self.body[source].op) {
            Some(Op::Dx(DxOp::CreateHandle | DxOp::AnnotateHandle)) => Ok(()),
            _ if handle.as_const().is_some() => {
                refuse!("`{}` uses a handle that is not initialised", op.info().name)
            }
            _ if self.module.is_dx_handle(self.type_of(handle)) => self.resource(handle).map(drop),
            _ => Ok(()),
        }
    }

    /// What is known about the resource behind `handle`.
    pub(super) fn resource(&self, handle: Value) -> Result<Resource> {
        let found = match handle.as_inst().map(|source| (source, self.body[source].op)) {
            Some((source, Op::Dx(DxOp::CreateHandle))) => Some(*self.declared(source)?),
            Some((source, Op::Dx(DxOp::AnnotateHandle))) => Some(self.annotation(source)?),
            Some((source, Op::Dx(DxOp::CreateHandleForLib))) => {
                let load = self
                    .body
                    .arg(source, 0)
                    .as_inst()
                    .filter(|&load| matches!(self.body[load].op, Op::Load(_)));
                let global = load.and_then(|load| self.global_behind(self.body.arg(load, 0)));
                global.and_then(|global| self.shader.resource_of[global].copied())
            }
            _ => None,
        };
        found.ok_or_else(|| {
            Diagnostic::new(SourcePos::NONE, "this handle does not lead back to one resource").with_help(
                "a handle must come straight from `CreateHandle`, `CreateHandleForLib` or `AnnotateHandle`",
            )
        })
    }

    /// The resource behind the first argument of `inst`, which must be of one of `classes`.
    pub(super) fn accessed(&self, inst: Inst, classes: &[ResourceClass]) -> Result<Resource> {
        let resource = self.resource(self.body.stored_args(inst)[0])?;
        if classes.contains(&resource.class) {
            Ok(resource)
        } else {
            Err(self.wrong_resource(inst, &resource))
        }
    }

    #[cold]
    pub(super) fn wrong_resource(&self, inst: Inst, resource: &Resource) -> Diagnostic {
        let mut complaint = String::from("cannot be a `");
        resource.write_type_name(&mut complaint);
        self.bad_argument(inst, 0, &(complaint + "`"))
    }
}
