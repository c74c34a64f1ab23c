//! The attributes of functions. A group holds those of one slot, and a list holds the groups of a function.

use smallvec::SmallVec;

use super::*;
use codes::attribute;

impl Writer<'_> {
    /// Returns the id of the list of each function and declaration, where 0 stands for none.
    pub(super) fn attributes(&mut self) -> SmallVec<[u32; 16]> {
        let mut list_ids = SmallVec::new();
        // Each list is the groups after those of the list before, up to this id.
        let mut list_ends = SmallVec::<[u64; 8]>::new();
        let mut groups = 0;

        let block = self.stream.enter(block::ATTRIBUTE_GROUPS);
        for (_, function) in self.module.live_functions() {
            let before = groups;
            self.group(&mut groups, attribute::FUNCTION_SLOT, function.attributes, &function.properties);
            for (slot, param) in (1..).zip(&function.params) {
                self.group(&mut groups, slot, param.attributes, &[]);
            }
            list_ends.extend((groups != before).then_some(groups));
            list_ids.push(if groups == before { 0 } else { list_ends.len() as u32 });
        }
        let (first_shared, mut shared) = (list_ends.len() + 1, SmallVec::<[Attributes; 8]>::new());
        for declaration in &self.ids.declarations {
            let attributes = match declaration.op {
                Op::Dx(op) => op.info().attributes | Attributes::NOUNWIND,
                _ => Attributes::NOUNWIND,
            };
            let index = shared.iter().position(|&known| known == attributes).unwrap_or_else(|| {
                self.group(&mut groups, attribute::FUNCTION_SLOT, attributes, &[]);
                list_ends.push(groups);
                shared.push(attributes);
                shared.len() - 1
            });
            list_ids.push((first_shared + index) as u32);
        }
        self.stream.leave(block);

        let block = self.stream.enter(block::ATTRIBUTE_LISTS);
        let mut first = 1;
        for end in list_ends {
            self.operands.extend(first..end + 1);
            self.finish_record(attribute::LIST);
            first = end + 1;
        }
        self.stream.leave(block);
        list_ids
    }

    /// Writes a group and counts it, unless it would be empty.
    fn group(&mut self, count: &mut u64, slot: u64, attributes: Attributes, properties: &[(Symbol, Symbol)]) {
        if (attributes - Attributes::HIDDEN).is_empty() && properties.is_empty() {
            return;
        }
        *count += 1;
        self.operands.extend([*count, slot]);
        for (keyword, code) in codes::ATTRIBUTES {
            if attributes.contains(keyword) {
                self.operands.extend([attribute::KEYWORD, code]);
            }
        }
        for &(key, value) in properties {
            let (kind, texts) = match value {
                Symbol::EMPTY => (attribute::KEY, &[key][..]),
                _ => (attribute::KEY_AND_VALUE, &[key, value][..]),
            };
            self.operands.push(kind);
            for &text in texts {
                // A zero ends the text, so one inside it would start another attribute.
                let bytes = self.module.symbols[text].bytes().filter(|&byte| byte != 0);
                self.operands.extend(bytes.chain([0]).map(u64::from));
            }
        }
        self.finish_record(attribute::GROUP);
    }
}
