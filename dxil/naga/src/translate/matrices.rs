//! Matrices, as arrays of their columns.

use dxil_ir::Intrinsic;
use dxil_ir::builder::Val;
use naga::TypeInner;
use smallvec::SmallVec;

use super::Translator;

type Columns = SmallVec<[Val; 4]>;

/// The columns and rows of a matrix.
pub(super) fn size(inner: &TypeInner) -> Option<(u32, u32)> {
    match *inner {
        TypeInner::Matrix { columns, rows, .. } => Some((columns as u32, rows as u32)),
        _ => None,
    }
}

impl Translator<'_> {
    pub(super) fn matrix(&self, count: u32, column: impl FnMut(u32) -> Val) -> Val {
        let columns: Columns = (0..count).map(column).collect();
        self.b.compose(self.b.array_type(self.b.type_of(columns[0]), count), columns)
    }

    /// What `each` makes of every column of a matrix, or of a scalar or vector as a whole.
    pub(super) fn by_column(&self, value: Val, inner: &TypeInner, each: impl Fn(Val, u32) -> Val) -> Val {
        match size(inner) {
            Some((columns, _)) => self.matrix(columns, |index| each(self.b.extract(value, index), index)),
            None => each(value, 0),
        }
    }

    /// `x * y`, for any mix of scalars, vectors and matrices.
    pub(super) fn product(&self, (x, left): (Val, &TypeInner), (y, right): (Val, &TypeInner)) -> Val {
        let b = self.b;
        match (left, right) {
            (&TypeInner::Matrix { columns, .. }, TypeInner::Matrix { .. } | TypeInner::Vector { .. }) => self
                .by_column(y, right, |weights, _| {
                    (1..columns as u32).fold(b.mul(b.extract(x, 0), b.extract(weights, 0)), |sum, index| {
                        b.intrinsic(Intrinsic::FMulAdd, [b.extract(x, index), b.extract(weights, index), sum])
                    })
                }),
            (TypeInner::Vector { .. }, &TypeInner::Matrix { columns, .. }) => {
                b.vector((0..columns as u32).map(|index| self.dot(x, b.extract(y, index))))
            }
            (_, TypeInner::Matrix { .. }) => self.by_column(y, right, |column, _| b.mul(x, column)),
            _ => self.by_column(x, left, |column, _| b.mul(column, y)),
        }
    }

    pub(super) fn transpose(&self, matrix: Val, (columns, rows): (u32, u32)) -> Val {
        self.matrix(rows, |row| self.b.vector((0..columns).map(|column| self.entry(matrix, column, row))))
    }

    pub(super) fn determinant(&self, matrix: Val, order: u32) -> Val {
        self.minor(matrix, (1 << order) - 1, (1 << order) - 1)
    }

    pub(super) fn inverse(&self, matrix: Val, order: u32) -> Val {
        let (b, all, determinant) = (self.b, (1 << order) - 1, self.determinant(matrix, order));
        self.matrix(order, |column| {
            let cofactors = (0..order).map(|row| {
                let minor = self.minor(matrix, all ^ 1 << row, all ^ 1 << column);
                if (row + column) % 2 == 0 { minor } else { b.neg(minor) }
            });
            b.div(b.vector(cofactors), determinant)
        })
    }

    /// The determinant of the columns and rows whose bits are set, expanded along the first of those columns.
    fn minor(&self, matrix: Val, columns: u32, rows: u32) -> Val {
        let (b, column) = (self.b, columns.trailing_zeros());
        if columns.is_power_of_two() {
            return self.entry(matrix, column, rows.trailing_zeros());
        }
        let terms = (0..4).filter(|row| rows >> row & 1 != 0).map(|row| {
            b.mul(self.entry(matrix, column, row), self.minor(matrix, columns ^ 1 << column, rows ^ 1 << row))
        });
        // a - (b - (c - d)) alternates the signs.
        terms.rev().reduce(|rest, term| b.sub(term, rest)).unwrap_or_default()
    }

    fn entry(&self, matrix: Val, column: u32, row: u32) -> Val {
        self.b.extract(self.b.extract(matrix, column), row)
    }
}
