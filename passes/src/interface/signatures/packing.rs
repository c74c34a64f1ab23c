//! Registers for the elements that have none. Each takes the first place that fits, and never moves, so two
//! signatures that start alike are packed alike.

use dxil_container::{Registers, Role, SIGNATURE_REGISTERS, SignatureElement};
use dxil_ir::{Diagnostic, Result, bail};

use super::elements::Declared;

/// The registers that clip and cull distances may take between them.
const DISTANCE_REGISTERS: u32 = 2;

/// With `is_stacked`, as for the input assembler, each element starts a register.
pub(super) fn pack(all: &mut [Declared], is_stacked: bool, min_precision: bool) -> Result<()> {
    let mut packer = Packer {
        registers: Registers::new(min_precision),
        distances: Registers::new(min_precision),
        distance_rows: Vec::new(),
    };
    let (placed, unplaced): (Vec<_>, Vec<_>) =
        all.iter_mut().partition(|declared| declared.element.register.is_some());
    for Declared { element, role, pos, .. } in placed {
        if let Some(Err(fault)) = role.map(|role| packer.registers.place(element, role)) {
            bail!(*pos, "`{}` {fault}", element.name);
        }
    }
    for Declared { element, role, pos, .. } in unplaced {
        let fits = match *role {
            None | Some(Role::Unpacked) => true,
            Some(Role::Target) => {
                element.register = Some(element.indices[0]);
                element.indices[0] < 8 && element.rows() == 1
            }
            Some(Role::Distance) => packer.pack_distance(element).is_some(),
            Some(role) if is_stacked => packer
                .reserve(element, role, 0..SIGNATURE_REGISTERS)
                .map(|row| element.register = Some(row))
                .is_some(),
            Some(role) => packer.registers.pack(element, role, 0..SIGNATURE_REGISTERS),
        };
        if !fits {
            let help = match role {
                Some(Role::Target) => "there are 8 render targets, and each is an element of its own",
                Some(Role::Distance) => "clip and cull distances share 2 registers of 4 scalars",
                _ => "a signature has 32 registers of 4 scalars",
            };
            let message =
                format!("there is no room for `{}{}` in the signature", element.name, element.indices[0]);
            return Err(Diagnostic::new(*pos, message).with_help(help));
        }
    }
    Ok(())
}

struct Packer {
    registers: Registers,
    /// Distances are packed among themselves, and each of their rows then takes a whole register.
    distances: Registers,
    distance_rows: Vec<u32>,
}

impl Packer {
    /// Takes whole registers for the rows of `element`, and gives the first.
    fn reserve(
        &mut self,
        element: &SignatureElement,
        role: Role,
        among: std::ops::Range<u32>,
    ) -> Option<u32> {
        let mut whole = SignatureElement { columns: 4, ..element.clone() };
        self.registers.pack(&mut whole, role, among).then_some(whole.register?)
    }

    fn pack_distance(&mut self, element: &mut SignatureElement) -> Option<()> {
        let starts = 0..(DISTANCE_REGISTERS + 1).checked_sub(element.rows())?;
        let row =
            self.distances.pack(element, Role::Distance, starts).then_some(element.register? as usize)?;
        let one_row = SignatureElement { indices: vec![0], ..element.clone() };
        match (row + element.indices.len(), &self.distance_rows[..]) {
            (2, []) => {
                let first = self.reserve(element, Role::Distance, 0..SIGNATURE_REGISTERS)?;
                self.distance_rows.extend([first, first + 1]);
            }
            (end, taken) if end > taken.len() => {
                let among =
                    if element.rows() == 2 { taken[0] + 1..taken[0] + 2 } else { 0..SIGNATURE_REGISTERS };
                let next = self.reserve(&one_row, Role::Distance, among)?;
                self.distance_rows.push(next);
            }
            _ => {}
        }
        element.register = Some(self.distance_rows[row]);
        (element.rows() == 1 || self.distance_rows[0] + 1 == self.distance_rows[1]).then_some(())
    }
}
