//! Four-byte ids for `id-arena`, whose own ids take sixteen.

/// Declares an id that indexes an `id_arena::Arena<_, Id>` and keys cranelift's side tables.
macro_rules! arena_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl cranelift_entity::EntityRef for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl id_arena::ArenaBehavior for $name {
            type Id = Self;

            #[inline]
            fn new_id(_: u32, index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            fn index(id: Self) -> usize {
                id.0 as usize
            }

            #[inline]
            fn arena_id(_: Self) -> u32 {
                0
            }

            #[inline]
            fn new_arena_id() -> u32 {
                0
            }
        }
    };
}

pub(super) use arena_id;
