//! Linkage, attributes and attribute groups.

use dxil_ir::{AddressSpace, Attributes, Form, FuncId, Linkage, Result, Symbol, Type, bail, limits};
use memchr::memchr;
use smallvec::SmallVec;

use super::Reader;
use super::scope::Scope;
use crate::lexer::{Qualifier, Span, attribute_named};

/// All that can be said of a global, a function or a parameter.
#[derive(Default)]
pub(crate) struct Qualifiers {
    pub(super) linkage: Linkage,
    pub(super) space: AddressSpace,
    pub(super) unnamed_addr: bool,
    pub(super) attributes: Attributes,
    pub(super) pointee: Option<Type>,
    groups: SmallVec<[u32; 4]>,
    properties: Vec<(Span, Span)>,
    denormals: Option<Span>,
}

impl Qualifiers {
    pub fn add(&mut self, qualifier: Qualifier) {
        match qualifier {
            Qualifier::Linkage(linkage) => self.linkage = linkage,
            Qualifier::Attribute(attribute) => self.attributes |= attribute,
            Qualifier::Group(group) => self.groups.push(group),
            Qualifier::Space(space) => self.space = space,
            Qualifier::UnnamedAddr => self.unnamed_addr = true,
            Qualifier::Denormals(modes) => self.denormals = Some(modes),
        }
    }

    pub fn add_typed(&mut self, attribute: Attributes, pointee: Type) {
        self.attributes |= attribute;
        self.pointee = Some(pointee);
    }

    pub fn add_property(&mut self, key: Span, value: Option<Span>) {
        self.properties.push((key, value.unwrap_or_default()));
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }
}

pub(super) struct Groups<'a> {
    /// What the braces of each group hold. Only the groups of functions are ever looked into.
    texts: Scope<'a, Span>,
    users: SmallVec<[(u32, FuncId); 32]>,
}

impl<'a> Groups<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { texts: Scope::new(text), users: SmallVec::new() }
    }
}

type Properties = SmallVec<[(Symbol, Symbol); 2]>;

impl Reader<'_> {
    pub fn define_attribute_group(&mut self, (number, text): (u32, Span)) {
        *self.groups.texts.numbered(number) = text;
    }

    /// Gives `function` the qualifiers that follow its parameters.
    pub(super) fn qualify_function(&mut self, function: FuncId) {
        let Qualifiers { attributes, groups, properties: spans, denormals, .. } =
            std::mem::take(&mut self.qualifiers);
        groups.iter().for_each(|&group| self.groups.users.push((group, function)));
        let mut properties = Properties::new();
        for (key, value) in spans {
            properties.extend(self.property(key, value));
        }
        denormals.inspect(|&modes| self.add_denormal_modes(modes, &mut properties));
        let function = &mut self.module.functions[function];
        function.attributes |= attributes;
        function.properties.extend_from_slice(&properties);
    }

    pub(super) fn finish_attributes(&mut self) -> Result<()> {
        let mut users = std::mem::take(&mut self.groups.users);
        dxil_ir::sort_by_pair(&mut users, |&(group, _)| (group.into(), 0));
        for users in users.chunk_by(|a, b| a.0 == b.0) {
            let text = *self.groups.texts.numbered(users[0].0);
            let (attributes, properties) = self.read_group(text);
            for &(_, function) in users {
                let function = &mut self.module.functions[function];
                function.attributes |= attributes;
                function.properties.extend_from_slice(&properties);
                if function.properties.len() > limits::STRING_ATTRIBUTES {
                    bail!(
                        function.pos,
                        "a function has more than {} string attributes",
                        limits::STRING_ATTRIBUTES
                    );
                }
            }
        }
        Ok(())
    }

    fn read_group(&mut self, group: Span) -> (Attributes, Properties) {
        let text = &self.text.as_bytes()[..group.end as usize];
        let string_at = |quote: usize| {
            Span::from(quote + 1..memchr(b'"', &text[quote + 1..]).map_or(text.len(), |len| quote + 1 + len))
        };
        let (mut attributes, mut properties, mut at) =
            (Attributes::empty(), Properties::new(), group.start as usize);
        while let Some(rest @ [first, ..]) = text.get(at..) {
            if *first == b'"' {
                let key = string_at(at);
                let has_value = text[key.end as usize..].starts_with(b"\"=\"");
                let value = if has_value { string_at(key.end as usize + 2) } else { Span::default() };
                self.property(key, value).inspect(|&property| properties.push(property));
                at = key.end.max(value.end) as usize + 1;
            } else if let Some(modes) = rest.strip_prefix(b"denormal_fpenv(") {
                let start = text.len() - modes.len();
                at = start + memchr(b')', modes).unwrap_or(modes.len());
                self.add_denormal_modes(Span::from(start..at), &mut properties);
            } else {
                let len = rest.iter().position(|&byte| byte <= b'"').unwrap_or(rest.len());
                attributes |= attribute_named(&rest[..len]).unwrap_or_default();
                at += len.max(1);
            }
        }
        (attributes, properties)
    }

    /// Adds `denormal_fpenv(modes)` as the string attributes that said the same before LLVM 23.
    #[cold]
    fn add_denormal_modes(&mut self, modes: Span, properties: &mut Properties) {
        for mode in self.slice(modes).split(',') {
            let (key, mode) = match mode.split_once(':') {
                Some((_float, mode)) => ("denormal-fp-math-f32", mode),
                None => ("denormal-fp-math", mode),
            };
            let mode = mode.trim().replace('|', ",").replace("sign", "-sign").replace("zero", "-zero");
            properties.push((self.module.symbols.intern(key), self.module.symbols.intern(&mode)));
        }
    }

    /// `"key"="value"`, unless it means nothing to a shader.
    fn property(&mut self, key: Span, value: Span) -> Option<(Symbol, Symbol)> {
        const KEPT: [&str; 5] =
            ["hlsl.", "dx.", "waveops-include-helper-lanes", "fp32-denorm-mode", "denormal-fp-math"];
        let name = self.slice(key);
        let is_kept = self.module.form == Form::Dxil || KEPT.iter().any(|kept| name.starts_with(kept));
        is_kept.then(|| (self.symbol(key), self.symbol(value)))
    }
}
