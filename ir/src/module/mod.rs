//! A module and the objects that it owns.

mod constants;
mod id;
mod interner;
mod items;
mod metadata;
mod sizes;
mod symbols;
mod target;
mod types;

use std::ops::Deref;

use id_arena::Arena;
use smallvec::SmallVec;

pub use constants::*;
#[doc(hidden)]
pub use interner::{Interner, ShortHash};
pub use items::*;
pub use metadata::*;
pub use sizes::DataLayout;
pub use symbols::*;
pub use target::*;
pub use types::*;

use crate::{Body, Cursor, Diagnostic, Result, SourcePos};

/// How far a module is from DXIL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Today's LLVM IR, as a front end makes it and the passes rewrite it.
    #[default]
    Llvm,
    /// Finished DXIL: LLVM 3.7 with the triple `dxil-ms-dx`, described by `!dx.entryPoints`.
    Dxil,
}

/// A shader or a library of shaders.
#[derive(Clone, Debug)]
pub struct Module {
    /// Its names and strings.
    pub symbols: Symbols,
    /// Its types.
    pub types: Types,
    /// Its constants.
    pub constants: Constants,
    /// Its global variables, removed ones included: see [`live_globals`](Self::live_globals).
    pub globals: Arena<Global, GlobalId>,
    /// Its functions, removed ones included: see [`live_functions`](Self::live_functions).
    pub functions: Arena<Function, FuncId>,
    /// Its metadata.
    pub metadata: Metadata,
    /// What it is compiled for: from the triple, from `!dx.shaderModel`, or from the caller.
    pub target: Option<Target>,
    /// How far it is from DXIL.
    pub form: Form,
    /// Whether pointers have pointee types, as in LLVM 3.7. Always set in [`Form::Dxil`].
    pub typed_pointers: bool,
}

impl Default for Module {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl Module {
    /// An empty module with room for this many functions.
    pub fn with_capacity(functions: usize) -> Self {
        Self {
            symbols: Symbols::with_room_for(functions),
            types: Types::default(),
            constants: Constants::default(),
            globals: Arena::with_capacity(8),
            functions: Arena::with_capacity(functions),
            metadata: Metadata::default(),
            target: None,
            form: Form::default(),
            typed_pointers: false,
        }
    }

    /// The newest validator whose rules are known, and the one to write for unless the module names another.
    pub const NEWEST_VALIDATOR: (u32, u32) = (1, 8);

    /// The target, or the error that asks for one.
    pub fn require_target(&self) -> Result<Target> {
        self.target.ok_or_else(|| {
            Diagnostic::new(SourcePos::NONE, "the module has no target triple")
                .with_help("name a target, as in `-T cs_6_6`")
        })
    }

    /// The global variables that have not been removed.
    pub fn live_globals(&self) -> impl Iterator<Item = (GlobalId, &Global)> {
        self.globals.iter().filter(|(_, global)| !global.removed)
    }

    /// The functions that have not been removed.
    pub fn live_functions(&self) -> impl Iterator<Item = (FuncId, &Function)> {
        self.functions.iter().filter(|(_, function)| !function.removed)
    }

    /// The body of each function that has one.
    pub fn bodies(&self) -> impl Iterator<Item = (FuncId, &Body)> {
        self.live_functions().filter_map(|(id, function)| Some((id, function.body.as_deref()?)))
    }

    /// The functions that have a body, in a list that can be held while editing.
    pub fn definitions(&self) -> impl Deref<Target = [FuncId]> + IntoIterator<Item = FuncId> + use<> {
        let mut list = SmallVec::<[FuncId; 4]>::new();
        self.bodies().for_each(|(function, _)| list.push(function));
        list
    }

    /// The value of a function's `"key"="value"` attribute.
    pub fn property(&self, function: FuncId, key: &str) -> Option<&str> {
        let found =
            self.functions[function].properties.iter().find(|(name, _)| self.symbols.spells(*name, key));
        found.map(|&(_, value)| &self.symbols[value])
    }

    /// The stage of an entry point in [`Form::Llvm`], which its `"hlsl.shader"` attribute names.
    pub fn entry_stage(&self, function: FuncId) -> Option<Stage> {
        Stage::from_keyword(self.property(function, "hlsl.shader")?)
    }

    /// The integer in `!llvm.module.flags` under `key`.
    pub fn flag(&self, key: &str) -> Option<u64> {
        self.named_metadata("llvm.module.flags").iter().find_map(|&flag| {
            match *self.metadata.operands(flag) {
                [_, name, value] if self.md_as_str(name) == Some(key) => self.md_as_bits(value),
                _ => None,
            }
        })
    }

    /// Whether `half` and `i16` are true 16-bit types. Otherwise they ask for at least 16 bits of precision.
    pub fn has_native_16_bit(&self) -> bool {
        match self.form {
            Form::Llvm => self.flag("dx.nativelowprec").is_some_and(|value| value != 0),
            Form::Dxil => self.types.data_layout() != DataLayout::MinPrecision,
        }
    }

    /// The validator version that `!dx.valver` asks for, or 1.8.
    pub fn validator_version(&self) -> (u32, u32) {
        let stated =
            self.named_metadata("dx.valver").first().and_then(|&node| match *self.metadata.operands(node) {
                [major, minor] => Some((self.md_as_bits(major)? as u32, self.md_as_bits(minor)? as u32)),
                _ => None,
            });
        stated.unwrap_or(Self::NEWEST_VALIDATOR)
    }

    /// The target that `!dx.shaderModel` states.
    pub fn stated_target(&self) -> Option<Target> {
        let &[prefix, major, minor] = self.metadata.operands(*self.named_metadata("dx.shaderModel").first()?)
        else {
            return None;
        };
        let stage = Stage::from_profile_prefix(self.md_as_str(prefix)?)?;
        let model = ShaderModel(self.md_as_bits(minor)?.try_into().ok()?);
        (self.md_as_bits(major)? == 6).then_some(Target { stage, model })
    }

    /// Edits the body of `function`, if it has one, and then applies the replacements that the edit made.
    /// The body is out of the module meanwhile, so the cursor can change both.
    pub fn edit<T>(&mut self, function: FuncId, edit: impl FnOnce(&mut Cursor<'_>) -> T) -> Option<T> {
        let mut body = self.functions[function].body.take()?;
        let result = edit(&mut Cursor::new(self, &mut body));
        body.apply_replacements();
        self.functions[function].body = Some(body);
        Some(result)
    }

    /// [Edits](Self::edit) every body, up to the first error.
    pub fn edit_bodies(&mut self, mut edit: impl FnMut(&mut Cursor<'_>) -> Result<()>) -> Result<()> {
        self.edit_each_body(&mut edit)
    }

    // One copy of this serves all passes.
    #[inline(never)]
    fn edit_each_body(&mut self, edit: &mut dyn FnMut(&mut Cursor<'_>) -> Result<()>) -> Result<()> {
        for function in (0..self.functions.len() as u32).map(FuncId) {
            if self.functions[function].body.is_some() {
                self.edit(function, &mut *edit).transpose()?;
            }
        }
        Ok(())
    }

    /// Deletes a function.
    pub fn remove_function(&mut self, function: FuncId) {
        let function = &mut self.functions[function];
        (function.removed, function.body) = (true, None);
    }
}
