//! `dxil-resource-access`: turns every access to a resource into DXIL operations.
//!
//! Requires that each pointer has one root. Loads, stores and atomics through `getpointer` go, and so do the
//! buffer and texture intrinsics. DXIL has no pointers into resources. Handles keep their `target` types, which
//! tell the optimiser what cannot change.
//!
//! ```llvm
//! %p = call ptr @llvm.dx.resource.getpointer(%h, i32 %i)
//! %y = getelementptr i8, ptr %p, i32 4
//! %v = load float, ptr %y       %r = call … @dx.op.rawBufferLoad.f32(i32 139, %h, i32 %i, i32 4, i8 1, i32 4)
//!                               %v = extractvalue %dx.types.ResRet.f32 %r, 0
//! ```

mod atomics;
mod cbuffer;
mod raw;
mod texels;
mod textures;

use dxil_container::ResourceClass;
use dxil_ir::{Cursor, DxOp, Inst, Intrinsic, Module, Op, Result, ShaderModel, Type, Value, Values, bail};

use crate::Context;
use crate::analysis::{Address, Offset, ResourceType, Shape, accessed, resource_pointer};
use crate::rewrite::{assemble, supersede, visit_insts};

pub(crate) fn run(module: &mut Module, _: &Context) -> Result<()> {
    let device = Device::of(module)?;
    module.edit_bodies(|cursor| {
        visit_insts(cursor, |cursor, inst| {
            lower(cursor.before(inst), device, inst)?
                .into_iter()
                .for_each(|value| supersede(cursor, inst, value));
            Ok(())
        })
    })
}

/// What replaces `inst`, if it is an access to a resource.
#[inline]
pub(crate) fn lower(cursor: &mut Cursor<'_>, device: Device, inst: Inst) -> Result<Option<Value>> {
    match (cursor.body[inst].op, accessed(cursor, inst)) {
        (_, Some((pointer, ty))) => lower_access(cursor, device, inst, pointer, ty),
        (Op::Intrinsic(Intrinsic::GetPointer), _) => Ok(None),
        (Op::Intrinsic(intrinsic), _) => lower_intrinsic(cursor, device, inst, intrinsic),
        _ => Ok(None),
    }
}

/// What decides which operations a shader can use.
#[derive(Clone, Copy)]
pub(crate) struct Device {
    model: ShaderModel,
    has_16_bit: bool,
}

impl Device {
    pub(crate) fn of(module: &Module) -> Result<Self> {
        Ok(Self { model: module.require_target()?.model, has_16_bit: module.has_native_16_bit() })
    }
}

/// An element of a resource.
struct Element {
    device: Device,
    handle: Value,
    resource: ResourceType,
    /// Its index, or a texture's coordinates.
    position: Values,
    /// The last operation that read it, which holds the status.
    last_read: Option<Value>,
}

impl Element {
    fn new(cursor: &mut Cursor<'_>, device: Device, handle: Value, position: Option<Value>) -> Result<Self> {
        let resource = ResourceType::of_handle(cursor, handle)?;
        let position = position.unwrap_or_else(|| cursor.i32(0));
        let position = cursor.lanes(position);
        if resource.shape == Shape::Opaque
            || position.len() > if resource.shape == Shape::Texels { 3 } else { 1 }
        {
            bail!(
                cursor.pos,
                "`{}` cannot be addressed this way",
                cursor.module.display_type(cursor.ty(handle))
            );
        }
        Ok(Self { device, handle, resource, position, last_read: None })
    }

    fn load(&mut self, cursor: &mut Cursor<'_>, offset: &Offset, ty: Type) -> Result<Value> {
        refuse_objects(cursor, ty)?;
        Ok(match self.resource.shape {
            Shape::Texels => texels::load(cursor, self, offset, ty),
            Shape::CBuffer => cbuffer::load(cursor, self, offset, ty),
            _ => raw::load(cursor, self, offset, ty),
        })
    }

    fn store(&mut self, cursor: &mut Cursor<'_>, offset: &Offset, value: Value) -> Result<Value> {
        self.require_writable(cursor)?;
        refuse_objects(cursor, cursor.ty(value))?;
        match self.resource.shape {
            Shape::Texels => texels::store(cursor, self, offset, value),
            _ => raw::store(cursor, self, offset, value),
        }
        Ok(value)
    }

    fn require_writable(&self, cursor: &Cursor<'_>) -> Result<()> {
        if self.resource.class != ResourceClass::Uav {
            bail!(cursor.pos, "this writes to a resource that is read-only");
        }
        Ok(())
    }

    /// The struct `ty` of a loaded value and whether its memory was mapped.
    fn load_with_status(&mut self, cursor: &mut Cursor<'_>, offset: &Offset, ty: Type) -> Result<Value> {
        let value = self.load(cursor, offset, cursor.module.types.member(ty, 0).unwrap_or(ty))?;
        let is_mapped = self.last_read.map_or(Value::TRUE, |read| {
            let status = cursor.extract(read, 4);
            cursor.dx(DxOp::CheckAccessFullyMapped, Type::I32, &[status])
        });
        Ok(cursor.compose(ty, &[value, is_mapped]))
    }
}

fn refuse_objects(cursor: &Cursor<'_>, ty: Type) -> Result<()> {
    let (types, mut all_numbers) = (&cursor.module.types, true);
    if types.bits(types.scalar(ty)).is_some() {
        return Ok(());
    }
    crate::rewrite::each_scalar(types, ty, 0, &mut |_, scalar| all_numbers &= types.bits(scalar).is_some());
    if !all_numbers {
        bail!(cursor.pos, "a resource cannot hold pointers or handles");
    }
    Ok(())
}

fn lower_access(
    cursor: &mut Cursor<'_>,
    device: Device,
    inst: Inst,
    pointer: Value,
    ty: Type,
) -> Result<Option<Value>> {
    let Address { root, offset } = Address::of(cursor, pointer);
    let Some(source) = resource_pointer(cursor, root) else { return Ok(None) };
    let args = cursor.body.call_args(source);
    let mut element = Element::new(cursor, device, args[0], args.get(1).copied())?;
    Ok(Some(match cursor.body[inst].op {
        Op::Load(_) => element.load(cursor, &offset, ty)?,
        Op::Store(_) => element.store(cursor, &offset, cursor.body.arg(inst, 0))?,
        _ => atomics::lower(cursor, &element, &offset, inst)?,
    }))
}

fn lower_intrinsic(
    cursor: &mut Cursor<'_>,
    device: Device,
    inst: Inst,
    intrinsic: Intrinsic,
) -> Result<Option<Value>> {
    use Intrinsic::*;
    if intrinsic.info().params.first() != Some(&dxil_ir::Slot::Handle) || intrinsic.info().direct.is_some() {
        return Ok(None);
    }
    let (args, ty) = (cursor.body.call_args(inst), cursor.body[inst].ty);
    let at = |cursor: &mut Cursor<'_>| Element::new(cursor, device, args[0], Some(args[1]));
    let mut offset = Offset::default();
    if matches!(intrinsic, LoadRaw | StoreRaw) {
        offset.add(cursor, args[2], 1);
    }
    Ok(Some(match intrinsic {
        GetPointer | GetBasePointer => return Ok(None),
        CastHandle => match cursor.def(args[0]) {
            Some((inner, Op::Intrinsic(CastHandle))) if cursor.ty(cursor.body.arg(inner, 0)) == ty => {
                cursor.body.arg(inner, 0)
            }
            _ => return Ok(None),
        },
        LoadTyped | LoadRaw => at(cursor)?.load_with_status(cursor, &offset, ty)?,
        LoadTypedValue => at(cursor)?.load(cursor, &offset, ty)?,
        StoreTyped | StoreTypedValue | StoreTexture | StoreRaw => {
            at(cursor)?.store(cursor, &offset, args[args.len() - 1])?
        }
        LoadRow2 | LoadRow4 | LoadRow8 => {
            let mut cbuffer = Element::new(cursor, device, args[0], None)?;
            cbuffer::load_row(cursor, &mut cbuffer, args[1], ty)
        }
        AtomicCompareExchange => {
            let unused = cursor.undef(Type::I32);
            cursor.dx(DxOp::AtomicCompareExchange, ty, &[args[0], args[1], args[2], unused, args[3], args[4]])
        }
        DimensionsX | DimensionsXy | DimensionsLevelsXy => {
            let sizes = textures::dimensions(cursor, args[0], args.get(1).copied())?;
            let fields = if intrinsic == DimensionsLevelsXy { [0, 1, 3] } else { [0, 1, 2] };
            assemble(cursor, ty, 0, &mut |cursor, at, _| {
                cursor.extract(sizes, fields[(at as usize / 4).min(2)])
            })
        }
        _ => textures::lower(cursor, inst, intrinsic, &args)?,
    }))
}
