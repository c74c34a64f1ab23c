//! Names for new globals.

use dxil_ir::{Module, Symbol, Symbols};
use hashbrown::HashSet;

/// Hands out names that no global or function has.
pub(crate) struct GlobalNames {
    taken: HashSet<Symbol>,
    next_suffix: u32,
}

impl GlobalNames {
    pub(crate) fn new(module: &Module) -> Self {
        let globals = module.live_globals().map(|(_, global)| global.name);
        let taken = globals.chain(module.live_functions().map(|(_, function)| function.name)).collect();
        Self { taken, next_suffix: 0 }
    }

    /// `wanted` if it is free and not reserved, or else `wanted` with a number.
    pub(crate) fn fresh(&mut self, module: &mut Module, wanted: Symbol) -> Symbol {
        let mut name = wanted;
        while name == Symbol::EMPTY || Symbols::is_reserved(&module.symbols[name]) || !self.taken.insert(name)
        {
            name = module
                .symbols
                .intern_unreserved(&format!("{}.{}", &module.symbols[wanted], self.next_suffix));
            self.next_suffix += 1;
        }
        name
    }
}
