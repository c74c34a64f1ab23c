//! Reads bitcode into a module.

mod attributes;
mod constants;
mod function;
mod instruction;
mod metadata;
#[cfg(test)]
mod tests;
mod types;

use std::ops::Range;

use dxil_ir::*;

use super::codes::{self, Attachment, block};
use super::stream::{Entry, Record, Scope, StreamReader};

/// The verified module in `bitcode`, in [`Form::Dxil`].
///
/// Debug information, local names, calling conventions and attachments that only guide an optimiser are
/// dropped. Every position, in the module or in an error, is a byte offset in `bitcode`.
///
/// # Errors
/// The bitcode is corrupt, is not DXIL, or is past one of the [`limits`].
pub fn read(bitcode: &[u8]) -> Result<Module> {
    read_at(bitcode, 0)
}

/// As [`read`], for bitcode that starts `origin` bytes into a file, which positions then count from.
pub(crate) fn read_at(bitcode: &[u8], origin: usize) -> Result<Module> {
    let reader = read_all(bitcode, origin)?;
    reader.loss.map_or(Ok(reader.module), Err)
}

/// As [`read_at`], but the module may only resemble the bitcode. Also gives the first thing that was dropped
/// though a valid shader cannot have it.
pub(crate) fn read_to_validate(bitcode: &[u8], origin: usize) -> Result<(Module, Option<Diagnostic>)> {
    read_all(bitcode, origin).map(|reader| (reader.module, reader.objection))
}

fn read_all(bitcode: &[u8], origin: usize) -> Result<Reader> {
    let start = SourcePos::new(origin);
    if bitcode.len() > limits::INPUT_BYTES {
        bail!(start, "the bitcode is larger than {} MiB", limits::INPUT_BYTES >> 20);
    }
    let (stream, scope) = StreamReader::new(bitcode, origin)?;
    if scope.id != block::MODULE {
        bail!(scope.pos, "the bitcode does not start with a module, as that of LLVM 3.7 does");
    }
    let mut reader = Reader {
        stream,
        module: Module { form: Form::Dxil, typed_pointers: true, ..Module::default() },
        types: Vec::new(),
        values: Vec::with_capacity(256),
        metadata: Vec::new(),
        attachment_ids: Default::default(),
        attributes: attributes::Tables::default(),
        extents: constants::Extents::default(),
        prototypes: Vec::new(),
        initialisers: Vec::new(),
        layout: DataLayout::Native,
        has_triple: false,
        has_version: false,
        objection: None,
        loss: None,
        records: Records { heads: Vec::with_capacity(128), operands: Vec::with_capacity(1024) },
        text: Vec::with_capacity(128),
    };
    reader.module(scope).and_then(|()| verify(&mut reader.module)).map_err(|error| error.or_at(start))?;
    Ok(reader)
}

struct Reader {
    stream: StreamReader,
    module: Module,
    // What the ids in records stand for. A function adds to the last two while it is read.
    types: Vec<Type>,
    values: Vec<Value>,
    metadata: Vec<Md>,
    attachment_ids: metadata::AttachmentIds,
    attributes: attributes::Tables,
    extents: constants::Extents,
    /// The functions whose bodies follow, in order.
    prototypes: Vec<FuncId>,
    /// Globals and the ids of their first values, which are defined later.
    initialisers: Vec<(GlobalId, u64)>,
    layout: DataLayout,
    has_triple: bool,
    has_version: bool,
    /// The first thing that was dropped, and that makes the shader invalid.
    objection: Option<Diagnostic>,
    /// The first thing that a valid shader can have, but that the IR cannot hold exactly.
    loss: Option<Diagnostic>,
    // Buffers that are used again and again.
    records: Records,
    text: Vec<u8>,
}

/// All the records of a block, for tables whose entries may name later ones.
#[derive(Default)]
struct Records {
    heads: Vec<(u32, SourcePos, Range<usize>)>,
    operands: Vec<u64>,
}

impl Records {
    fn iter(&self) -> impl Iterator<Item = Record<'_>> {
        self.heads.iter().map(|&(code, pos, ref range)| Record {
            code,
            pos,
            operands: &self.operands[range.clone()],
        })
    }
}

/// How large a type or constant is when it is spelt out. Sharing lets a few records describe a vast one.
#[derive(Clone, Copy, Default)]
struct Extent {
    depth: u32,
    size: u32,
}

impl Extent {
    /// The extent of something made of `parts`.
    fn around(parts: impl IntoIterator<Item = Self>, most: u64, record: &Record<'_>) -> Result<Self> {
        let whole = parts.into_iter().fold(Self { depth: 1, size: 1 }, |whole, part| Self {
            depth: whole.depth.max(part.depth + 1),
            size: whole.size.saturating_add(part.size.max(1)),
        });
        if whole.depth > limits::NESTING {
            bail!(record.pos, "a type or constant is nested more than {} deep", limits::NESTING);
        }
        if u64::from(whole.size) > most {
            bail!(record.pos, "a type or constant has more than {most} parts");
        }
        Ok(whole)
    }
}

impl Reader {
    fn module(&mut self, mut scope: Scope<'_>) -> Result<()> {
        let (mut buffer, mut bodies) = (Vec::with_capacity(128), Vec::new());
        while let Some(entry) = self.stream.next(&mut scope, &mut buffer)? {
            match entry {
                Entry::Record(record) => self.module_record(record)?,
                // A body is read last, when the names tell which functions are DXIL's operations.
                Entry::Block(nested) if nested.id == block::FUNCTION => bodies.push(nested),
                Entry::Block(nested) => self.table(nested)?,
            }
            buffer.clear();
        }
        if !self.has_triple || !self.has_version {
            bail!(scope.pos, "the module does not state its target triple and its bitcode version");
        }
        if bodies.len() != self.prototypes.len() {
            bail!(
                scope.pos,
                "the module defines {} functions, but has {} bodies",
                self.prototypes.len(),
                bodies.len()
            );
        }
        self.module.types.lay_out(self.layout.in_dxil())?;
        self.module.target = self.module.stated_target();
        for (global, id) in std::mem::take(&mut self.initialisers) {
            let global = &mut self.module.globals[global];
            let record = Record { code: codes::module::GLOBAL, pos: global.pos, operands: &[] };
            global.init = record.look_up(&self.values, id, "constant")?.as_const();
        }
        self.bodies(bodies)
    }

    fn table(&mut self, scope: Scope<'_>) -> Result<()> {
        let read = match scope.id {
            block::ATTRIBUTE_GROUPS => Self::attribute_groups,
            block::ATTRIBUTE_LISTS => Self::attribute_lists,
            block::TYPES => Self::types,
            block::CONSTANTS => Self::constants,
            block::METADATA => Self::metadata,
            block::SYMBOLS => Self::symbols,
            _ => return Ok(()),
        };
        self.with_records(scope, read)
    }

    fn with_records(
        &mut self,
        mut scope: Scope<'_>,
        read: impl FnOnce(&mut Self, &Records) -> Result<()>,
    ) -> Result<()> {
        let mut records = std::mem::take(&mut self.records);
        records.heads.clear();
        records.operands.clear();
        while let Some(entry) = self.stream.next(&mut scope, &mut records.operands)? {
            if let Entry::Record(Record { code, pos, operands }) = entry {
                let (len, end) = (operands.len(), records.operands.len());
                records.heads.push((code, pos, end - len..end));
            }
        }
        read(self, &records)?;
        self.records = records;
        Ok(())
    }

    fn module_record(&mut self, mut record: Record<'_>) -> Result<()> {
        match record.code {
            codes::module::VERSION => match record.take()? {
                codes::module::RELATIVE_IDS => self.has_version = true,
                other => bail!(record.pos, "the bitcode has version {other}, but that of DXIL has version 1"),
            },
            codes::module::TRIPLE => match &*spell(&mut self.text, record.operands) {
                codes::TRIPLE => self.has_triple = true,
                other => bail!(record.pos, "the target triple is `{other}`, not `{}`", codes::TRIPLE),
            },
            codes::module::DATA_LAYOUT => {
                self.layout = DataLayout::from_text(&spell(&mut self.text, record.operands))
            }
            codes::module::GLOBAL => self.global(record)?,
            codes::module::FUNCTION => self.prototype(record)?,
            code if codes::module::ALIASES.contains(&code) => bail!(record.pos, "DXIL has no aliases"),
            _ => {}
        }
        Ok(())
    }

    fn global(&mut self, mut record: Record<'_>) -> Result<()> {
        let (stated, kind) = (self.ty(&mut record)?, record.take_u32()?);
        let (ty, space) = match self.module.types[stated] {
            _ if u64::from(kind) & codes::module::EXPLICIT_TYPE != 0 => (stated, AddressSpace(kind >> 2)),
            TypeData::Pointer { pointee: Some(pointee), space } => (pointee, space),
            _ => return Err(record.error("gives a global no pointer type")),
        };
        let init = record.take()?.checked_sub(1);
        let global = self.module.globals.alloc(Global {
            space,
            is_constant: kind & 1 != 0,
            linkage: linkage(record.take()?),
            align: align(record.take()?, &record)?,
            unnamed_addr: record.operands.get(3).is_some_and(|&flag| flag != 0),
            pos: record.pos,
            ..Global::new(Symbol::EMPTY, ty)
        });
        self.initialisers.extend(init.map(|init| (global, init)));
        self.values.push(self.module.address_of(global).into());
        Ok(())
    }

    fn prototype(&mut self, mut record: Record<'_>) -> Result<()> {
        let stated = self.ty(&mut record)?;
        let types = &self.module.types;
        let TypeData::Function(result, params) = &types[types.pointee(stated).unwrap_or(stated)] else {
            return Err(record.error("gives a function no function type"));
        };
        let &[_convention, lacks_body, linkage_code, attributes, _align, _section, visibility, ..] =
            record.operands
        else {
            return Err(record.error("has too few operands"));
        };
        let mut function = Function::new(Symbol::EMPTY, *result, params.iter().map(|&ty| ty.into()));
        (function.linkage, function.pos) = (linkage(linkage_code), record.pos);
        function.attributes.set(Attributes::HIDDEN, visibility == 1);
        self.attributes.apply(attributes, &mut function, &record)?;
        let function = self.module.functions.alloc(function);
        self.prototypes.extend((lacks_body == 0).then_some(function));
        self.values.push(self.module.address_of_function(function).into());
        Ok(())
    }

    fn symbols(&mut self, records: &Records) -> Result<()> {
        for mut record in records.iter().filter(|record| record.code == codes::symbol::VALUE) {
            let named = self.constant(record.take()?, &record)?;
            let name = self.symbol(record.operands);
            match self.module.constants[named].kind {
                ConstKind::Global(global) => self.module.globals[global].name = name,
                ConstKind::Function(function) => self.module.functions[function].name = name,
                _ => return Err(record.error("names a constant")),
            }
        }
        Ok(())
    }

    #[cold]
    fn object(&mut self, pos: SourcePos, message: &str) {
        self.objection.get_or_insert_with(|| Diagnostic::new(pos, message));
    }

    #[cold]
    fn lose(&mut self, pos: SourcePos, what: &str) {
        let message = format!("{what} is not supported: no compiler of shaders writes one");
        self.loss.get_or_insert(Diagnostic::new(pos, message));
    }

    fn ty(&self, record: &mut Record<'_>) -> Result<Type> {
        record.pick(&self.types, "type")
    }

    fn constant(&self, id: u64, record: &Record<'_>) -> Result<Const> {
        let value = record.look_up(&self.values, id, "value")?;
        value.as_const().ok_or_else(|| record.error("needs a constant"))
    }

    fn symbol(&mut self, bytes: &[u64]) -> Symbol {
        self.module.symbols.intern(&spell(&mut self.text, bytes))
    }
}

fn spell<'a>(buffer: &'a mut Vec<u8>, bytes: &[u64]) -> std::borrow::Cow<'a, str> {
    buffer.clear();
    buffer.extend(bytes.iter().map(|&byte| byte as u8));
    std::str::from_utf8(buffer).map_or_else(|_| String::from_utf8_lossy(buffer), Into::into)
}

/// LLVM takes a code that it does not know as `external`.
fn linkage(code: u64) -> Linkage {
    Linkage::ALL.iter().copied().find(|&linkage| codes::linkage(linkage) == code).unwrap_or_default()
}

fn align(encoded: u64, record: &Record<'_>) -> Result<Align> {
    match encoded {
        0 => Ok(Align::NONE),
        1..=30 => Ok(Align::new(1 << (encoded - 1))),
        _ => Err(record.error("has an impossible alignment")),
    }
}
