//! Enums whose variants each have one spelling in IR text.

/// Declares an enum with its spellings. Variants are numbered from zero, in order.
macro_rules! keywords {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$mark:meta])* $variant:ident = $spelling:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $spelling, "`")] $(#[$mark])* $variant,)*
        }

        impl $name {
            /// Every variant, indexed by its number.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// How IR text spells it.
            pub fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $spelling,)*
                }
            }

            /// The variant with this spelling.
            pub fn from_keyword(keyword: &str) -> Option<Self> {
                match keyword {
                    $($spelling => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.keyword())
            }
        }
    };
}
