//! Builds shaders without text, mangled names, metadata or phis.
//!
//! A [`Builder`] makes the same IR that clang makes of HLSL, so one pipeline compiles both.
//!
//! ```
//! use dxil_ir::Type;
//! use dxil_ir::builder::{Access, Builder, Register, ResourceKind};
//!
//! let b = Builder::new();
//! let kind = ResourceKind::Structured(Type::F32, Access::READ_WRITE);
//! let numbers = b.resource("numbers", kind, Register::new(0, 0));
//! b.compute("main", [64, 1, 1], || {
//!     let number = b.element(b.handle(numbers), b.extract(b.thread_id(), 0));
//!     b.store(number, b.add(b.mul(b.load(number), 2.0), 1.0));
//! });
//! let module = b.finish()?;
//! assert_eq!(module.target.unwrap().to_string(), "cs_6_0");
//! # Ok::<(), dxil_ir::Diagnostic>(())
//! ```
//!
//! Calls nest, because they take `&self`, and none returns a `Result`. The first misuse is kept, later calls
//! do nothing, and [`finish`](Builder::finish) returns it:
//!
//! ```
//! # use dxil_ir::{Type, builder::Builder};
//! let b = Builder::new();
//! b.compute("main", [1, 1, 1], || b.store(b.variable(Type::F32), b.thread_index()));
//! assert_eq!(b.finish().unwrap_err().message(), "expected `float`, found `i32`");
//! ```

/// Leaves a builder call with an error. [`Builder::attempt`] gives it the current position.
macro_rules! misuse {
    ($($message:tt)+) => {
        $crate::bail!($crate::SourcePos::NONE, $($message)+)
    };
}

mod aggregates;
mod arithmetic;
mod control;
mod functions;
mod memory;
mod operations;
mod resources;
mod root_signature;
mod signatures;
mod target;
#[cfg(test)]
mod tests;
mod textures;
mod types;
mod values;

use std::cell::RefCell;

use cranelift_entity::EntitySet;

pub use control::{Label, Loop};
pub use functions::Callee;
pub use memory::Place;
pub use resources::{Access, Register, Resource, ResourceKind, Shape, Texel, Uniformity};
pub use root_signature::{Descriptor, DescriptorRange, RootElement, SamplerState, Visibility};
pub use signatures::{Interpolation, Output, Semantic, Varying};
pub use textures::{Level, Sampling};
pub use types::Scalar;
pub use values::Val;

use crate::{Cursor, Diagnostic, Flags, FuncId, Module, Result, ShaderModel, SourcePos};
use functions::Code;

/// Builds one module. See the [module's documentation](self).
#[derive(Debug, Default)]
pub struct Builder(RefCell<State>);

#[derive(Debug)]
struct State {
    module: Module,
    /// The function being built. Outside one it is a stand-in, in which only constants may be computed.
    code: Code,
    functions_begun: u32,
    interface: functions::Interface,
    tables: memory::Tables,
    /// The functions that hold a convergent operation.
    convergent: EntitySet<FuncId>,
    least_model: ShaderModel,
    pos: SourcePos,
    math: Flags,
    error: Option<Diagnostic>,
}

impl Default for State {
    fn default() -> Self {
        Self {
            module: Module::default(),
            code: Code::outside(),
            functions_begun: 0,
            interface: functions::Interface::default(),
            tables: memory::Tables::default(),
            convergent: EntitySet::new(),
            least_model: ShaderModel(0),
            pos: SourcePos::NONE,
            math: Flags::FAST,
            error: None,
        }
    }
}

impl Builder {
    /// A builder of an empty module.
    pub fn new() -> Self {
        Self::default()
    }

    /// The finished module, or the first error.
    ///
    /// Its target is the stage of its one entry point, or else a library, with the lowest shader model that
    /// has everything it uses.
    pub fn finish(self) -> Result<Module> {
        self.attempt(|state| {
            let stray = state.code.body.layout.insts().next();
            match stray {
                Some(inst) => crate::bail!(
                    state.code.body[inst].pos,
                    "only constants can be computed outside a function"
                ),
                None => Ok(()),
            }
        });
        let State { mut module, interface, least_model, error, .. } = self.0.into_inner();
        error.map_or(Ok(()), Err)?;
        interface.write(&mut module);
        target::choose(&mut module, least_model);
        crate::verify(&mut module)?;
        Ok(module)
    }

    /// Sets the place in your own source that later instructions and errors point at.
    pub fn set_pos(&self, pos: SourcePos) {
        self.0.borrow_mut().pos = pos;
    }

    /// Sets the flags of later float operations: [`Flags::FAST`] at first, as in HLSL, or [`Flags::PRECISE`].
    pub fn set_math(&self, flags: Flags) {
        self.0.borrow_mut().math = flags & (Flags::FAST | Flags::PRECISE);
    }

    /// Makes the module's shader model at least `model`.
    pub fn require_model(&self, model: ShaderModel) {
        self.attempt(|state| {
            if model > ShaderModel::LATEST {
                misuse!("shader model {model} is past {}, the latest supported", ShaderModel::LATEST);
            }
            state.least_model = state.least_model.max(model);
            Ok(())
        });
    }

    /// Records an error of your own, unless there is one already. Returns a value to carry on with.
    pub fn fail(&self, error: Diagnostic) -> Val {
        self.attempt(|_| Err(error))
    }

    /// Whether an error has been recorded.
    pub fn has_failed(&self) -> bool {
        self.0.borrow().error.is_some()
    }

    /// Runs one call, unless an earlier one failed. It must not run the user's code, which calls back in.
    fn attempt<T: Default>(&self, call: impl FnOnce(&mut State) -> Result<T>) -> T {
        let state = &mut *self.0.borrow_mut();
        if state.error.is_some() {
            return T::default();
        }
        call(state).unwrap_or_else(|error| {
            state.error = Some(error.or_at(state.pos));
            T::default()
        })
    }

    /// [Attempts](Self::attempt) a call that gives a value of the current function.
    fn compute_value(&self, call: impl FnOnce(&mut State) -> Result<crate::Value>) -> Val {
        self.attempt(|state| call(state).map(|value| state.wrap(value)))
    }
}

impl State {
    fn cursor(&mut self) -> Cursor<'_> {
        let mut cursor = Cursor::new(&mut self.module, &mut self.code.body);
        (cursor.pos, cursor.math) = (self.pos, self.math);
        cursor.at_end(self.code.block);
        cursor
    }
}
