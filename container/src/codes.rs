//! Shorthands for declaring the data types.

/// Declares enums whose variants each have a number in the binary formats and a name for people.
/// The first variant is its default.
macro_rules! codes {
    ($($(#[$doc:meta])* pub enum $name:ident {
        $first:ident = $first_code:literal $first_text:literal,
        $($variant:ident = $code:literal $text:literal,)*
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        pub enum $name {
            #[doc = concat!("`", $first_text, "`")]
            #[default]
            $first = $first_code,
            $(#[doc = concat!("`", $text, "`")] $variant = $code,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$variant),*];

            /// The variant with this number.
            pub fn from_code(code: u32) -> Option<Self> {
                match code {
                    $first_code => Some(Self::$first),
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// What people call it.
            pub fn name(self) -> &'static str {
                match self {
                    Self::$first => $first_text,
                    $(Self::$variant => $text,)*
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    )*};
}

/// Declares public data types that can be compared, copied and, with the `serde` feature, serialised.
macro_rules! plain_data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        $item
    )*};
}
