//! Each function: its role, its declaration, and the walk over its code.

use cranelift_entity::EntityRef;
use dxil_container::Side;
use dxil_ir::*;
use smallvec::{SmallVec, smallvec};

use super::calls::Usage;
use super::entries::MOST_MESH_PAYLOAD_BYTES;
use super::stage_operations::all_written;
use super::{Validator, refuse};

/// What a function is to the pipeline.
#[derive(Clone, Copy, Default)]
pub struct Role {
    /// The entry point that it is, or whose patch constants it computes.
    pub entry: Option<usize>,
    pub is_patch_function: bool,
}

impl Role {
    /// The signature whose system values the function must write.
    pub fn outputs(self) -> Side {
        if self.is_patch_function { Side::Patch } else { Side::Output }
    }
}

pub struct FunctionValidator<'v, 'a> {
    pub shader: &'v mut Validator<'a>,
    pub module: &'a Module,
    pub function: FuncId,
    pub body: &'a Body,
    pub role: Role,
    /// The stage whose operations it may use. A library's plain function has [`Stage::Library`].
    pub stage: Stage,
    /// The position of the current instruction.
    pub pos: SourcePos,
    pub usage: Usage,
    /// The operations that must come in a certain order.
    pub ordered: Vec<Inst>,
    /// Which of the two kinds of coverage it reads.
    pub coverage: Option<DxOp>,
}

impl<'a> Validator<'a> {
    pub(super) fn functions(&mut self) -> Result<()> {
        let module = self.module;
        let mut roles: SmallVec<[Role; 8]> = smallvec![Role::default(); module.functions.len()];
        for (index, entry) in self.entries.iter().enumerate() {
            let at_entry = |error: Diagnostic| error.or_at(module.functions[entry.function].pos);
            self.entry(entry.function, entry.stage(), &entry.interface).map_err(at_entry)?;
            roles[entry.function.index()] = Role { entry: Some(index), is_patch_function: false };
            if let Some(patch) = entry.patch_constant_function {
                self.parameters(&module.functions[patch], Stage::Hull, &entry.interface).map_err(at_entry)?;
                roles[patch.index()] = Role { entry: Some(index), is_patch_function: true };
            }
        }

        let mut usages = SmallVec::<[Usage; 4]>::new();
        for ((id, function), &role) in module.functions.iter().zip(&roles) {
            let usage = if function.removed { Ok(Usage::NONE) } else { self.function(id, role) };
            usages.push(usage.map_err(|error| error.or_at(function.pos))?);
        }
        if usages.len() > 1 || usages.iter().any(|usage| !usage.calls.is_empty()) {
            self.follow_calls(&mut usages)?;
        }
        for entry in self.entries {
            let pos = module.functions[entry.function].pos;
            self.meets_needs(entry, entry.function, &usages).map_err(|error| error.or_at(pos))?;
            let (writer, outputs) = match entry.patch_constant_function {
                Some(patch) => {
                    self.meets_needs(entry, patch, &usages)?;
                    (patch, &entry.interface.patch_constants)
                }
                None => (entry.function, &entry.interface.outputs),
            };
            all_written(outputs, &usages[writer.index()].written).map_err(|error| error.or_at(pos))?;
        }
        Ok(())
    }

    fn function(&mut self, id: FuncId, role: Role) -> Result<Usage> {
        let (module, function) = (self.module, &self.module.functions[id]);
        for ty in function
            .params
            .iter()
            .map(|param| param.ty)
            .chain([function.result])
            .filter(|&ty| ty != Type::VOID)
        {
            self.passed_type(ty)?;
        }
        if !self.is_library() {
            self.outside_library(function)?;
        }
        let Some(body) = function.body.as_deref() else {
            if role.entry.is_some() {
                refuse!("the entry point `@{}` has no body", &module.symbols[function.name]);
            }
            return Ok(Usage::NONE);
        };
        let stage = role.entry.map_or(self.target.stage, |index| self.entries[index].stage());
        let (pos, usage, ordered) = (function.pos, Usage::NONE, Vec::new());
        FunctionValidator {
            shader: self,
            module,
            function: id,
            body,
            role,
            stage,
            pos,
            usage,
            ordered,
            coverage: None,
        }
        .run()
    }

    fn outside_library(&self, function: &Function) -> Result<()> {
        let (symbols, types) = (&self.module.symbols, &self.module.types);
        if function.body.is_none() {
            refuse!(
                "`@{}` has no body, and only a library can leave one to be linked",
                &symbols[function.name]
            );
        }
        let contents = |param: &Param| self.element_of(types.pointee(param.ty).unwrap_or(param.ty));
        if function.params.iter().any(|param| self.struct_name(contents(param)).is_some()) {
            refuse!("outside a library, a function cannot take a struct");
        }
        for &(key, value) in &function.properties {
            match (&symbols[key], &symbols[value]) {
                ("fp32-denorm-mode", "any" | "ftz" | "preserve") | ("waveops-include-helper-lanes", _) => {}
                (key, value) => refuse!("DXIL has no function attribute \"{key}\"=\"{value}\""),
            }
        }
        Ok(())
    }
}

impl FunctionValidator<'_, '_> {
    fn run(mut self) -> Result<Usage> {
        let body = self.body;
        for block in body.layout.blocks() {
            for inst in body.layout.block_insts(block) {
                self.pos = body[inst].pos;
                self.instruction(inst).map_err(|error| error.or_at(self.pos))?;
            }
        }
        self.control_flow()?;
        if let (Stage::Mesh | Stage::Amplification, Some(entry)) = (self.stage, self.role.entry) {
            self.payload(self.shader.entries[entry].interface.payload_size)?;
        }
        Ok(self.usage)
    }

    fn payload(&self, declared: u32) -> Result<()> {
        let pointer = self.ordered.iter().find_map(|&inst| match self.body[inst].op {
            Op::Dx(DxOp::GetMeshPayload) => Some(inst.into()),
            Op::Dx(DxOp::DispatchMesh) => Some(self.body.arg(inst, 3)),
            _ => None,
        });
        let types = &self.module.types;
        let size = match pointer.map(|pointer| self.type_of(pointer)) {
            Some(pointer) => types.size(types.pointee(pointer).unwrap_or(pointer)),
            None if self.stage == Stage::Mesh => return Ok(()),
            None => refuse!("an amplification shader must call `DispatchMesh`"),
        };
        if size.max(declared.into()) > MOST_MESH_PAYLOAD_BYTES.into() {
            refuse!("a payload can have at most {MOST_MESH_PAYLOAD_BYTES} bytes");
        }
        // For an amplification shader, Microsoft's validator takes the size of the pointer.
        let least = if self.stage == Stage::Mesh || self.shader.is_strict { size } else { 4 };
        if least > declared.into() {
            refuse!("the payload has {size} bytes, but {declared} are declared");
        }
        Ok(())
    }

    /// What kind of code this is, for an error.
    pub(super) fn description(&self) -> String {
        match self.stage {
            Stage::Library => "a function that is not an entry point".into(),
            stage => format!("a {stage} shader"),
        }
    }

    #[inline]
    pub(super) fn type_of(&self, value: Value) -> Type {
        self.body.type_of(self.module, value)
    }

    /// The bits of `value`, if it is a constant scalar.
    #[inline]
    pub(super) fn bits(&self, value: Value) -> Option<u64> {
        self.module.constants.bits(value.as_const()?).map(|bits| bits as u64)
    }

    pub(super) fn float(&self, value: Value) -> Option<f64> {
        Some(float_value(self.type_of(value), self.bits(value)?.into()))
    }
}
