//! Groups of values that flow into each other through phis, selects and memory.

use dxil_ir::Value;
use hashbrown::HashMap;

/// A partition of values. Each web is named by one of its members.
#[derive(Default)]
pub(crate) struct Webs {
    parents: HashMap<Value, Value>,
}

impl Webs {
    /// The member that names the web of `value`.
    pub(crate) fn find(&mut self, mut value: Value) -> Value {
        while let Some(&parent) = self.parents.get(&value) {
            let Some(&grandparent) = self.parents.get(&parent) else { return parent };
            self.parents.insert(value, grandparent);
            value = grandparent;
        }
        value
    }

    /// Makes one web of two.
    pub(crate) fn join(&mut self, a: Value, b: Value) {
        let (a, b) = (self.find(a), self.find(b));
        if a != b {
            self.parents.insert(a, b);
        }
    }
}
