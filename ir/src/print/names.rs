//! Unique names, and their quoting.

use std::fmt::{self, Display, Write, from_fn};

use hashbrown::HashMap;

use crate::{Body, FuncId, GlobalId, Module, Type, Value};

/// A name without its sigil, as it is printed.
#[derive(Clone)]
pub(super) enum Name {
    Number(usize),
    Text(String),
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => identifier(text).fmt(f),
        }
    }
}

/// Hands out names that are unique in one scope.
#[derive(Default)]
struct Scope {
    /// Each name that is taken, with the last suffix tried on it.
    taken: HashMap<String, usize>,
    unnamed: usize,
}

impl Scope {
    fn claim(&mut self, wanted: &str) -> Name {
        if wanted.is_empty() {
            self.unnamed += 1;
            return Name::Number(self.unnamed - 1);
        }
        let mut name = wanted.to_owned();
        while self.taken.contains_key(&name) {
            let suffix = self.taken.entry_ref(wanted).or_default();
            *suffix += 1;
            name = format!("{wanted}.{suffix}");
        }
        self.taken.insert(name.clone(), 0);
        Name::Text(name)
    }
}

/// The names of a module's globals and functions.
pub(super) struct ItemNames {
    pub(super) globals: HashMap<GlobalId, Name>,
    pub(super) functions: HashMap<FuncId, Name>,
}

impl ItemNames {
    pub(super) fn new(module: &Module) -> Self {
        let mut scope = Scope::default();
        let mut claim = |name| scope.claim(&module.symbols[name]);
        Self {
            globals: module.live_globals().map(|(id, global)| (id, claim(global.name))).collect(),
            functions: module.live_functions().map(|(id, function)| (id, claim(function.name))).collect(),
        }
    }
}

/// The names of a function's parameters, blocks and results, which are numbered in that order.
pub(super) fn local_names(module: &Module, body: &Body) -> HashMap<Value, Name> {
    let params = (0..body.params.len() as u32).map(Value::param);
    let code = body.layout.blocks().flat_map(|block| {
        let results = body.layout.block_insts(block).filter(|&inst| body[inst].ty != Type::VOID);
        [block.into()].into_iter().chain(results.map(Value::from))
    });
    let mut scope = Scope::default();
    let wanted = |value| &module.symbols[body.names.get(&value).copied().unwrap_or_default()];
    params.chain(code).map(|value| (value, scope.claim(wanted(value)))).collect()
}

/// Whether `byte` can stand in a name without quotes.
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._$".contains(&byte)
}

/// `name`, in quotes if it needs them.
pub(super) fn identifier(name: &str) -> impl Display {
    let plain = name.bytes().all(is_plain) && name.starts_with(|first: char| !first.is_ascii_digit());
    from_fn(move |f| if plain { f.write_str(name) } else { quoted(name.as_bytes()).fmt(f) })
}

/// `name`, which cannot be quoted. A first digit is escaped too, or it would read as a node's number.
pub(super) fn metadata_name(name: &str) -> impl Display {
    let digit = usize::from(name.starts_with(|first: char| first.is_ascii_digit()));
    let (first, rest) = name.as_bytes().split_at(digit);
    from_fn(move |f| write!(f, "{}{}", escaped(first, |_| false), escaped(rest, is_plain)))
}

/// `"bytes"`, with all but printable ASCII escaped.
pub(super) fn quoted(bytes: &[u8]) -> impl Display {
    let is_printable = |byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
    from_fn(move |f| write!(f, "\"{}\"", escaped(bytes, is_printable)))
}

/// `bytes`, with `\XX` for each that `keep` turns down.
fn escaped(bytes: &[u8], keep: impl Fn(u8) -> bool) -> impl Display {
    from_fn(move |f| {
        let mut write =
            |byte| if keep(byte) { f.write_char(byte as char) } else { write!(f, "\\{byte:02X}") };
        bytes.iter().try_for_each(|&byte| write(byte))
    })
}
