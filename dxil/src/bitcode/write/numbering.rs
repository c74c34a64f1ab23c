//! The writer's first walk: finds what the module uses, and numbers it in the order of first use.

use cranelift_entity::EntityRef;
use dxil_ir::*;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::codes::Attachment;
use super::spelling::{as_written, attachment_node, is_plain_data};

/// The ids that bitcode gives to the objects of one arena.
pub struct Ids<T> {
    /// The objects that get a record, in order.
    pub listed: Vec<T>,
    ids: Vec<u32>,
}

const UNSEEN: u32 = u32::MAX;
/// What the object is made of is being numbered. Meeting it again closes a cycle.
const OPEN: u32 = u32::MAX - 1;
/// Metadata that is `null`, and so has no record.
const NULL: u32 = u32::MAX - 2;

impl<T: EntityRef> Ids<T> {
    fn new(count: usize) -> Self {
        // Numbering makes a few more objects.
        Self { listed: Vec::with_capacity(count + 16), ids: vec![UNSEEN; count + 16] }
    }

    #[inline]
    pub fn id(&self, object: T) -> u64 {
        self.ids[object.index()].into()
    }

    /// The id of each object, by its index.
    pub fn all(&self) -> &[u32] {
        &self.ids
    }

    /// The id, unless the object is `null`.
    #[inline]
    pub fn optional_id(&self, object: T) -> Option<u64> {
        Some(self.id(object)).filter(|&id| id != NULL.into())
    }

    #[inline]
    fn state(&self, object: T) -> u32 {
        self.ids.get(object.index()).copied().unwrap_or(UNSEEN)
    }

    #[inline]
    fn set(&mut self, object: T, id: u32) {
        if object.index() >= self.ids.len() {
            self.ids.resize(object.index() * 2, UNSEEN);
        }
        self.ids[object.index()] = id;
    }

    #[inline]
    fn list(&mut self, object: T) {
        self.set(object, self.listed.len() as u32);
        self.listed.push(object);
    }
}

/// A function that the writer declares because an instruction calls it.
#[derive(Clone, Copy)]
pub struct Declaration {
    /// One of the operations that share it.
    pub op: Op,
    pub overload: Type,
    pub signature: Type,
}

/// What a call of a [`Declaration`] needs besides its own operands.
#[derive(Clone, Copy)]
pub struct Call {
    pub declaration: u32,
    pub opcode: Option<Const>,
}

/// Values are numbered in this order: globals, functions, declarations, constants.
pub struct Numbering {
    pub types: Ids<Type>,
    /// Also holds the addresses of globals and functions, which are not listed.
    pub constants: Ids<Const>,
    pub metadata: Ids<Md>,
    /// The address of each function, removed ones aside.
    pub addresses: SmallVec<[Option<Const>; 8]>,
    pub declarations: SmallVec<[Declaration; 16]>,
    pub first_declaration: u32,
    /// The calls of declarations, in the order of all bodies.
    pub calls: Vec<Call>,
    /// What is attached to which instruction, in the order of all bodies.
    pub attachments: Vec<(FuncId, u64, Attachment, Md)>,
    /// `i32 1`, the length of an `alloca`.
    pub one: Option<Const>,
    /// Constants that are written as another one.
    aliases: Vec<(Const, Const)>,
    spelt: HashMap<Const, Const>,
    declared: HashMap<(&'static str, Type), u32>,
    /// The latest call of each operation, since the next is likely to have the same overload.
    recent: [Option<((DxOp, Type), Call)>; 32],
}

impl Numbering {
    pub fn new(module: &mut Module) -> Result<Self> {
        let mut numbering = Self {
            types: Ids::new(module.types.iter().len()),
            constants: Ids::new(module.constants.iter().len()),
            metadata: Ids::new(module.metadata.id_count()),
            addresses: SmallVec::new(),
            declarations: SmallVec::new(),
            first_declaration: 0,
            calls: Vec::new(),
            attachments: Vec::new(),
            one: None,
            aliases: Vec::new(),
            spelt: HashMap::new(),
            declared: HashMap::with_capacity(14),
            recent: [None; 32],
        };
        numbering.add_items(module)?;
        for list in 0..module.metadata.named.len() {
            for index in 0..module.metadata.named[list].nodes.len() {
                numbering.add_metadata(module, module.metadata.named[list].nodes[index], 0)?;
            }
        }
        for function in (0..module.functions.len()).map(FuncId::new) {
            let Some(body) = module.functions[function].body.take() else { continue };
            let added = numbering.add_body(module, function, &body);
            module.functions[function].body = Some(body);
            added?;
        }
        numbering.place_constants();
        Ok(numbering)
    }

    /// The number of values that every function can name.
    pub fn value_count(&self) -> u32 {
        self.first_declaration + (self.declarations.len() + self.constants.listed.len()) as u32
    }

    fn add_items(&mut self, module: &mut Module) -> Result<()> {
        for global in (0..module.globals.len()).map(GlobalId::new) {
            if !module.globals[global].removed {
                let address = module.address_of(global);
                self.add_item(module, address).map_err(|error| error.or_at(module.globals[global].pos))?;
            }
        }
        for function in (0..module.functions.len()).map(FuncId::new) {
            let Function { removed, pos, .. } = module.functions[function];
            let address = (!removed).then(|| module.address_of_function(function));
            self.addresses.push(address);
            address
                .map_or(Ok(()), |address| self.add_item(module, address))
                .map_err(|error| error.or_at(pos))?;
        }
        for global in (0..module.globals.len()).map(GlobalId::new) {
            if let Global { removed: false, init: Some(init), pos, .. } = module.globals[global] {
                self.add_constant(module, init).map_err(|error| error.or_at(pos))?;
            }
        }
        Ok(())
    }

    fn add_item(&mut self, module: &Module, address: Const) -> Result<()> {
        self.constants.set(address, self.first_declaration);
        self.first_declaration += 1;
        self.add_type(&module.types, module.constants[address].ty)
    }

    fn add_body(&mut self, module: &mut Module, function: FuncId, body: &Body) -> Result<()> {
        self.calls.reserve(body.layout.inst_count() / 2);
        let mut index = 0;
        for block in body.layout.blocks() {
            for inst in body.layout.block_insts(block) {
                let data = &body[inst];
                self.add_inst(module, body, inst).map_err(|error| error.or_at(data.pos))?;
                if data.hints != Hints::NONE || data.flags.intersects(Flags::PRECISE | Flags::NON_UNIFORM) {
                    for kind in Attachment::ALL {
                        let Some(node) = attachment_node(module, data, kind) else { continue };
                        self.add_metadata(module, node, 0)?;
                        self.attachments.push((function, index, kind, node));
                    }
                }
                index += 1;
            }
        }
        Ok(())
    }

    fn add_inst(&mut self, module: &mut Module, body: &Body, inst: Inst) -> Result<()> {
        let mut args = body.stored_args(inst);
        self.add_type(&module.types, body[inst].ty)?;
        match body[inst].op {
            // The indices are plain numbers in the record.
            Op::ExtractValue => args = &args[..1],
            Op::InsertValue => args = &args[..2],
            Op::Gep(ty) => self.add_type(&module.types, ty)?,
            Op::Alloca(local) => {
                let one = *self.one.insert(module.i32(1));
                self.add_type(&module.types, local.ty())?;
                self.add_constant(module, one)?;
            }
            Op::Dx(op) => {
                let overload = op.overload(module, body[inst].ty, |index| body.type_of(module, args[index]));
                let slot = op as usize % self.recent.len();
                let call = match self.recent[slot] {
                    Some((known, call)) if known == (op, overload) => call,
                    _ => {
                        let opcode = module.i32(op as u32);
                        self.add_constant(module, opcode)?;
                        self.declare(module, body, inst, (op.info().class, overload), Some(opcode))?
                    }
                };
                self.recent[slot] = Some(((op, overload), call));
                self.calls.push(call);
            }
            Op::Intrinsic(marker @ (Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
                if args.len() == 2 =>
            {
                let call = self.declare(module, body, inst, (marker.info().name, Type::VOID), None)?;
                self.calls.push(call);
            }
            Op::Intrinsic(other) => bail!(SourcePos::NONE, "DXIL has no `llvm.{}`", other.info().name),
            Op::FNeg => bail!(SourcePos::NONE, "DXIL has no `fneg`"),
            Op::Freeze => bail!(SourcePos::NONE, "DXIL has no `freeze`"),
            _ => {}
        }
        for arg in args.iter().filter_map(|arg| arg.as_const()) {
            self.add_constant(module, arg)?;
        }
        Ok(())
    }

    fn declare(
        &mut self,
        module: &mut Module,
        body: &Body,
        call: Inst,
        callee: (&'static str, Type),
        opcode: Option<Const>,
    ) -> Result<Call> {
        let next = self.declarations.len() as u32;
        let declaration = *self.declared.entry(callee).or_insert(next);
        if declaration != next {
            return Ok(Call { declaration, opcode });
        }
        let mut params = TypeList::with_capacity(body.stored_args(call).len() + 1);
        let args = opcode.map(Value::from).into_iter().chain(body.operands(call));
        args.for_each(|arg| params.push(body.type_of(module, arg)));
        let signature = module.types.intern(TypeData::Function(body[call].ty, params));
        self.declarations.push(Declaration { op: body[call].op, overload: callee.1, signature });
        // No record names the type of its address, but readers that cannot make types look it up.
        let address = module.types.pointer(Some(signature), AddressSpace::PRIVATE);
        self.add_type(&module.types, address).map(|()| Call { declaration, opcode })
    }

    #[inline(always)]
    fn add_metadata(&mut self, module: &mut Module, md: Md, depth: u32) -> Result<()> {
        if self.metadata.state(md) == UNSEEN { self.add_new_metadata(module, md, depth) } else { Ok(()) }
    }

    #[inline(never)]
    fn add_new_metadata(&mut self, module: &mut Module, md: Md, depth: u32) -> Result<()> {
        match module.metadata.get(md) {
            MdData::Null => {
                self.metadata.set(md, NULL);
                return Ok(());
            }
            MdData::String(_) => {}
            MdData::Value(constant) => self.add_constant(module, constant)?,
            MdData::Node(_) if depth >= limits::NESTING => {
                bail!(module.metadata.pos(md), "metadata is nested more than {} deep", limits::NESTING)
            }
            MdData::Node(operands) => {
                self.metadata.set(md, OPEN);
                for index in 0..operands.len() {
                    self.add_metadata(module, module.metadata.operands(md)[index], depth + 1)?;
                }
            }
        }
        self.metadata.list(md);
        Ok(())
    }

    #[inline(always)]
    fn add_constant(&mut self, module: &mut Module, constant: Const) -> Result<()> {
        if self.constants.state(constant) == UNSEEN {
            self.add_new_constant(module, constant)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn add_new_constant(&mut self, module: &mut Module, constant: Const) -> Result<()> {
        self.add_type(&module.types, module.constants[constant].ty)?;
        let written = match module.constants[constant].kind {
            ConstKind::Bits(_) | ConstKind::Undef | ConstKind::Zero | ConstKind::Bytes(_) => constant,
            _ => as_written(module, constant, &mut self.spelt)?,
        };
        if written != constant {
            self.constants.set(constant, OPEN);
            self.aliases.push((constant, written));
            return self.add_constant(module, written);
        }
        if !module.constants.operands(constant).is_empty() && !is_plain_data(module, constant) {
            for index in 0..module.constants.operands(constant).len() {
                self.add_constant(module, module.constants.operands(constant)[index])?;
            }
        }
        self.constants.list(constant);
        Ok(())
    }

    /// Moves the constants behind the declarations, now that those have been counted.
    fn place_constants(&mut self) {
        let first = self.first_declaration + self.declarations.len() as u32;
        let Ids { listed, ids } = &mut self.constants;
        listed.iter().for_each(|constant| ids[constant.index()] += first);
        self.aliases.iter().for_each(|(alias, written)| ids[alias.index()] = ids[written.index()]);
    }

    #[inline]
    fn add_type(&mut self, types: &Types, ty: Type) -> Result<()> {
        if self.types.state(ty) == UNSEEN { self.add_new_type(types, ty, 0) } else { Ok(()) }
    }

    fn add_new_type(&mut self, types: &Types, ty: Type, depth: u32) -> Result<()> {
        let (first, rest): (Option<Type>, &[Type]) = match &types[ty] {
            _ if depth > 2 * limits::NESTING => {
                bail!(SourcePos::NONE, "a type is nested more than {} deep", limits::NESTING)
            }
            TypeData::Token => bail!(SourcePos::NONE, "DXIL has no tokens"),
            TypeData::Target(family, ..) => bail!(SourcePos::NONE, "DXIL has no `target(\"{family}\")` type"),
            TypeData::Pointer { pointee: None, .. } => bail!(SourcePos::NONE, "DXIL has no opaque pointers"),

            TypeData::Pointer { pointee, .. } => (*pointee, &[]),
            TypeData::Vector(element, _) | TypeData::Array(element, _) => (Some(*element), &[]),
            TypeData::Function(result, params) => (Some(*result), params),
            TypeData::Struct(definition) => {
                // Only a named struct may be mentioned before its record.
                if definition.name != Symbol::EMPTY {
                    self.types.set(ty, OPEN);
                }
                (None, &definition.fields)
            }
            _ => (None, &[]),
        };
        for &part in first.iter().chain(rest) {
            if self.types.state(part) == UNSEEN {
                self.add_new_type(types, part, depth + 1)?;
            }
        }
        // A pointer on a cycle has been listed on the way round.
        if self.types.state(ty) >= OPEN {
            self.types.list(ty);
        }
        Ok(())
    }
}
