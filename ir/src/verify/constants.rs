//! Constants against their types.

use cranelift_entity::EntityRef;

use super::instruction::Operation;
use super::{Verifier, is_list, refuse};
use crate::{Const, ConstKind, Op, Result, Type, TypeData, TypeList, Values, limits, low_bits};

impl Verifier<'_> {
    /// Checks `constant`, and returns its type.
    #[inline]
    pub(super) fn constant(&mut self, constant: Const) -> Result<Type> {
        self.nested_constant(constant, 0)?;
        Ok(self.module.constants[constant].ty)
    }

    /// Checks a constant that is `level` deep in another. Returns its own levels of nesting.
    #[inline]
    fn nested_constant(&mut self, constant: Const, level: u32) -> Result<u8> {
        match self.constant_depths.get(constant.index()) {
            Some(&depth) if depth != 0 => Ok(depth),
            _ => self.new_constant(constant, level),
        }
    }

    #[inline(never)]
    fn new_constant(&mut self, constant: Const, level: u32) -> Result<u8> {
        let module = self.module;
        self.addresses_exist(constant)?;
        let mut depth = 1;
        if level <= limits::NESTING {
            for &operand in module.constants.operands(constant) {
                depth = depth.max(self.nested_constant(operand, level + 1)? + 1);
            }
        }
        if level.max(depth.into()) > limits::NESTING {
            refuse!("a constant is nested more than {} deep", limits::NESTING);
        }
        let ty = module.constants[constant].ty;
        self.sized_type(ty)?;
        if !self.fits_its_type(constant)? {
            refuse!("this constant is not a value of its type, `{}`", module.display_type(ty));
        }
        self.constant_depths[constant.index()] = depth;
        Ok(depth)
    }

    /// Checks that `constant` is the module's own, and so is the global or function whose address it is.
    pub(super) fn addresses_exist(&self, constant: Const) -> Result<()> {
        let module = self.module;
        if constant.index() >= self.constant_depths.len() {
            refuse!("a constant is from another module");
        }
        let item = match module.constants[constant].kind {
            ConstKind::Global(id) => module.globals.get(id).map(|global| (global.name, global.removed)),
            ConstKind::Function(id) => module.functions.get(id).map(|callee| (callee.name, callee.removed)),
            _ => return Ok(()),
        };
        match item {
            Some((name, true)) => refuse!("`@{}` was deleted, but is still used", &module.symbols[name]),
            Some(_) => Ok(()),
            None => refuse!("a global or function is from another module"),
        }
    }

    fn fits_its_type(&mut self, constant: Const) -> Result<bool> {
        let (types, constants) = (&self.module.types, &self.module.constants);
        let ty = constants[constant].ty;
        Ok(match constants[constant].kind {
            ConstKind::Undef | ConstKind::Poison => true,
            ConstKind::Zero => types.bits(ty).is_none(),
            ConstKind::Bits(bits) => types.bits(ty).is_some_and(|width| bits <= low_bits(width)),
            ConstKind::Bytes(ref bytes) => types[ty] == TypeData::Array(Type::I8, bytes.len() as u32),
            ConstKind::Aggregate(ref members) => {
                types.member_count(ty) == Some(members.len() as u32)
                    && members
                        .iter()
                        .zip(0..)
                        .all(|(&m, index)| types.member(ty, index) == Some(constants[m].ty))
            }
            ConstKind::Global(id) => {
                let global = &self.module.globals[id];
                if is_list(self.module, global) {
                    refuse!("a shader cannot use a global whose name starts with `llvm.`");
                }
                types.address_space(ty) == Some(global.space) && self.points_at(ty, global.ty)
            }
            ConstKind::Function(_) if self.allows_functions => types.is_pointer(ty),
            ConstKind::Function(_) => refuse!("a shader cannot take the address of a function"),
            ConstKind::Expr(op @ (Op::Gep(_) | Op::Cast(_)), _, ref operands) => {
                let args: Values = operands.iter().map(|&operand| operand.into()).collect();
                let arg_types: TypeList = operands.iter().map(|&operand| constants[operand].ty).collect();
                self.operation(&Operation { op, result: ty, args: &args, arg_types: &arg_types })?;
                true
            }
            ConstKind::Expr(..) => refuse!("a constant expression must be a `getelementptr` or a cast"),
        })
    }
}
