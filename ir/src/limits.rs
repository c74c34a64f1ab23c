//! The sizes past which input is refused. Each is far above what a real shader needs.

/// Bytes of input text.
pub const INPUT_BYTES: usize = 256 << 20;
/// Levels of nesting in a type, a constant or a metadata node.
pub const NESTING: u32 = 128;
/// Bits in an integer type.
pub const INTEGER_BITS: u32 = 128;
/// Lanes in a vector.
pub const VECTOR_LANES: u32 = 1024;
/// Bytes in a local or global variable.
pub const VARIABLE_BYTES: u64 = 16 << 20;
/// Scalars in an array or struct that is used as one value.
pub const VALUE_SCALARS: u64 = 1 << 16;
/// `"key"="value"` attributes that attribute groups give one function.
pub const STRING_ATTRIBUTES: usize = 128;
/// `getelementptr`s in a chain, each of which starts from the one before.
pub const ADDRESS_STEPS: u32 = 1024;
/// Instructions in one function, as inlining and scalarising make it grow.
pub const FUNCTION_INSTRUCTIONS: usize = 4 << 20;
/// Instructions that unrolling may add to one function. Past it, loops stay rolled.
pub const UNROLLED_INSTRUCTIONS: usize = 1 << 18;
