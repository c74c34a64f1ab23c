//! The variables in a cbuffer.

use std::fmt;

use crate::ComponentType;

plain_data! {
    /// A variable of a cbuffer, or a field of a struct in one.
    #[derive(Default)]
    pub struct Member {
        /// Its name.
        pub name: String,
        /// Where it starts, in bytes from the start of the cbuffer. In an array, that is in the first element.
        pub offset: u32,
        /// Its bytes, up to the end of its last element.
        pub size: u32,
        /// Its scalar, unless it is a struct.
        pub component: ComponentType,
        /// The rows of a matrix, and else 1.
        pub rows: u32,
        /// The columns of a matrix, or the lanes of a vector.
        pub columns: u32,
        /// How a matrix is stored.
        pub matrix: Option<MatrixOrder>,
        /// The lengths of an array, outermost first.
        pub dimensions: Vec<u32>,
        /// The name of a struct.
        pub struct_name: Option<String>,
        /// The fields of a struct.
        pub members: Vec<Member>,
    }
}

codes! {
    /// Which vectors of a matrix are contiguous.
    pub enum MatrixOrder {
        ColumnMajor = 2 "column_major",
        RowMajor = 1 "row_major",
    }
}

/// Its declaration in HLSL, such as `float3 lights[8]`.
impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, component, rows, columns, .. } = self;
        match (&self.struct_name, self.matrix) {
            (Some(struct_name), _) => write!(f, "struct {struct_name} {name}")?,
            (_, Some(order)) => write!(f, "{order} {component}{rows}x{columns} {name}")?,
            _ if *columns > 1 => write!(f, "{component}{columns} {name}")?,
            _ => write!(f, "{component} {name}")?,
        }
        self.dimensions.iter().try_for_each(|len| write!(f, "[{len}]"))
    }
}
