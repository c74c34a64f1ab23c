//! Which outputs depend on the view, and on each input.
//!
//! `!dx.viewIdState` counts the scalars of the inputs. Then, for each table, it has a count of scalars, the mask of
//! the view, and a mask for each scalar that the table starts from. In `PSV0` all the masks of the view come first,
//! and a table has a mask for every column of every register.

use super::PipelineSource;
use crate::{ShaderKind, registers_used};

/// How one signature depends on another.
struct Table {
    /// The registers that it starts from, and those that it leads to.
    from: u32,
    to: u32,
    /// Whether it starts from patch constants. Its count is then of those, and it has no mask of the view.
    is_from_patch: bool,
}

impl Table {
    /// The words in a mask.
    fn width(&self) -> usize {
        self.to.div_ceil(8) as usize
    }
}

impl PipelineSource<'_> {
    /// Whether the view state is empty, or has the counts and the length that the signatures call for.
    pub fn has_fitting_view_id_state(&self) -> bool {
        let Some((&inputs, mut rest)) = self.view_id_state.split_first() else { return true };
        let fits = |table: Table| {
            let Some(&scalars) = rest.split_off_first() else { return false };
            let (registers, masks) = match table.is_from_patch {
                true => (table.from, scalars),
                false => (table.to, inputs.saturating_add(self.uses_view_id.into())),
            };
            scalars.div_ceil(4) == registers
                && rest.split_off(..table.width().saturating_mul(masks as usize)).is_some()
        };
        inputs.div_ceil(4) == registers_used(&self.entry.inputs, 0)
            && self.tables().all(fits)
            && rest.is_empty()
    }

    /// The view state as `PSV0` has it. What it lacks is zero.
    pub(super) fn dependencies(&self) -> Vec<u32> {
        let (mut masks, mut tables) = (Vec::new(), Vec::new());
        let mut words = self.view_id_state.iter().copied();
        let inputs = words.next().unwrap_or(0);
        for table in self.tables() {
            // The part counts registers in a byte.
            let table = Table { from: table.from & 0xff, to: table.to & 0xff, ..table };
            let scalars = words.next().unwrap_or(0);
            let mut append = |to: &mut Vec<u32>, stated: u32, rows: u32| {
                let end = to.len() + rows as usize * table.width();
                to.extend(words.by_ref().take(table.width().saturating_mul(stated as usize)));
                to.resize(end, 0);
            };
            if self.uses_view_id && !table.is_from_patch {
                append(&mut masks, 1, 1);
            }
            append(&mut tables, if table.is_from_patch { scalars } else { inputs }, table.from * 4);
        }
        masks.append(&mut tables);
        masks
    }

    fn tables(&self) -> impl Iterator<Item = Table> {
        let entry = self.entry;
        let [inputs, outputs, patch] = entry.signatures().map(|elements| registers_used(elements, 0));
        let from_inputs = move |to| Table { from: inputs, to, is_from_patch: false };
        let streams = if entry.stage == ShaderKind::Geometry { 4 } else { 1 };
        let last = match entry.stage {
            ShaderKind::Hull | ShaderKind::Mesh => Some(from_inputs(patch)),
            ShaderKind::Domain => Some(Table { from: patch, to: outputs, is_from_patch: true }),
            _ => None,
        };
        (0..streams).map(move |stream| from_inputs(registers_used(&entry.outputs, stream))).chain(last)
    }
}
