//! The attributes of functions. A group holds those of one slot, and a list holds the groups of a function.

use super::*;
use codes::attribute;

/// Every function that names a list gets a copy of it, so its size needs a bound.
const MOST_PER_LIST: usize = 4096;

#[derive(Default)]
struct Group {
    slot: u64,
    keywords: Attributes,
    properties: Vec<(Symbol, Symbol)>,
}

#[derive(Default)]
pub struct Tables {
    /// By id. Writers count from 1.
    groups: Vec<Group>,
    lists: Vec<Vec<u64>>,
}

impl Tables {
    /// Gives `function` the attributes of a list. The id 0 stands for none.
    pub fn apply(&self, list: u64, function: &mut Function, record: &Record<'_>) -> Result<()> {
        let Some(index) = list.checked_sub(1) else { return Ok(()) };
        let list = usize::try_from(index).ok().and_then(|index| self.lists.get(index));
        for group in list.into_iter().flatten().filter_map(|&id| self.groups.get(usize::try_from(id).ok()?)) {
            if group.slot == attribute::FUNCTION_SLOT {
                function.attributes |= group.keywords;
                function.properties.extend_from_slice(&group.properties);
            } else if let Some(param) =
                group.slot.checked_sub(1).and_then(|at| function.params.get_mut(at as usize))
            {
                param.attributes |= group.keywords;
            }
            if function.properties.len() > MOST_PER_LIST {
                bail!(record.pos, "a function has more than {MOST_PER_LIST} attributes");
            }
        }
        if function.attributes.contains(Attributes::READNONE | Attributes::READONLY) {
            bail!(record.pos, "a function cannot be both `readnone` and `readonly`");
        }
        Ok(())
    }
}

impl Reader {
    pub(super) fn attribute_groups(&mut self, records: &Records) -> Result<()> {
        for mut record in records.iter().filter(|record| record.code == attribute::GROUP) {
            let (id, slot) = (record.take_u32()? as usize, record.take()?);
            if id > records.heads.len() + MOST_PER_LIST {
                return Err(record.error("has an id far past the number of attribute groups"));
            }
            let mut group = Group { slot, ..Group::default() };
            while let Some(kind) = record.optional() {
                match kind {
                    attribute::KEYWORD => group.keywords |= keyword(&mut record)?,
                    attribute::KEYWORD_AND_NUMBER => _ = (keyword(&mut record)?, record.take()?),
                    attribute::KEY => group.properties.push((self.zero_ended(&mut record), Symbol::EMPTY)),
                    attribute::KEY_AND_VALUE => {
                        group.properties.push((self.zero_ended(&mut record), self.zero_ended(&mut record)));
                    }
                    _ => return Err(record.error("has a kind of attribute that LLVM 3.7 lacks")),
                }
            }
            let groups = &mut self.attributes.groups;
            groups.resize_with(groups.len().max(id + 1), Group::default);
            groups[id] = group;
        }
        Ok(())
    }

    pub(super) fn attribute_lists(&mut self, records: &Records) -> Result<()> {
        for record in records.iter().filter(|record| record.code == attribute::LIST) {
            if record.operands.len() > MOST_PER_LIST {
                bail!(record.pos, "a function has more than {MOST_PER_LIST} attributes");
            }
            self.attributes.lists.push(record.operands.to_vec());
        }
        Ok(())
    }

    fn zero_ended(&mut self, record: &mut Record<'_>) -> Symbol {
        let mut pieces = record.operands.splitn(2, |&byte| byte == 0);
        let text = self.symbol(pieces.next().unwrap_or_default());
        record.operands = pieces.next().unwrap_or_default();
        text
    }
}

fn keyword(record: &mut Record<'_>) -> Result<Attributes> {
    let code = record.take()?;
    if !(1..=attribute::LAST_KEYWORD).contains(&code) {
        return Err(record.error(&format!("has attribute {code}, which LLVM 3.7 lacks")));
    }
    Ok(codes::ATTRIBUTES.iter().find(|known| known.1 == code).map_or(Attributes::empty(), |known| known.0))
}
