//! How the elements of a signature may share its registers.

use std::ops::Range;

use dxil_container::{Interpolation, SignatureElement};

use super::signatures::Role;

pub const REGISTERS: u32 = 32;

/// The elements that have been placed. They cannot overlap, so there are at most 128 in a stream.
pub struct Registers<'a> {
    placed: Vec<(&'a SignatureElement, Role)>,
    min_precision: bool,
}

impl<'a> Registers<'a> {
    pub fn new(min_precision: bool) -> Self {
        Self { placed: Vec::new(), min_precision }
    }

    pub fn place(&mut self, element: &'a SignatureElement, role: Role) -> Result<(), &'static str> {
        if matches!(role, Role::Target | Role::Unpacked) {
            return Ok(());
        }
        if rows(element).end > REGISTERS || element.mask() == 0 || element.rows() == 0 {
            return Err("does not lie inside the 32 registers");
        }
        let shares_a_row = |other: &SignatureElement| {
            other.stream == element.stream
                && rows(other).start < rows(element).end
                && rows(element).start < rows(other).end
        };
        let mut neighbours = self.placed.iter().filter(|(other, _)| shares_a_row(other));
        if let Some(conflict) = neighbours.find_map(|&earlier| self.conflict(earlier, (element, role))) {
            return Err(conflict);
        }
        self.placed.push((element, role));
        Ok(())
    }

    fn conflict(
        &self,
        earlier: (&SignatureElement, Role),
        later: (&SignatureElement, Role),
    ) -> Option<&'static str> {
        let (a, b) = (earlier.0, later.0);
        let width = |element: &SignatureElement| {
            element.component.bits().max(if self.min_precision { 32 } else { 16 })
        };
        let (left, right) =
            if a.first_column < b.first_column { (earlier.1, later.1) } else { (later.1, earlier.1) };
        Some(match () {
            () if a.mask() & b.mask() != 0 => "overlaps another element",
            () if !allows_rows(earlier, b) || !allows_rows(later, a) => {
                "cannot share a register with an array"
            }
            () if a.interpolation != Interpolation::Undefined && a.interpolation != b.interpolation => {
                "shares a register with an element that is interpolated otherwise"
            }
            () if width(a) != width(b) => "shares a register with an element of another width",
            () if rank(left) > rank(right) => "is out of order: system values come last in their register",
            () => return None,
        })
    }
}

fn rows(element: &SignatureElement) -> Range<u32> {
    let first = element.register.unwrap_or(0);
    first..first.saturating_add(element.rows())
}

/// Whether an element lets its neighbour be indexed over the rows that it has.
fn allows_rows((element, role): (&SignatureElement, Role), neighbour: &SignatureElement) -> bool {
    match role {
        Role::System | Role::Generated => neighbour.rows() == 1,
        Role::TessFactor => {
            rows(element).start <= rows(neighbour).start && rows(neighbour).end <= rows(element).end
        }
        _ => true,
    }
}

fn rank(role: Role) -> u8 {
    match role {
        Role::Arbitrary => 0,
        Role::Generated => 2,
        _ => 1,
    }
}
