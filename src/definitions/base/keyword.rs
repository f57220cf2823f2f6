//! Enums whose variants are spelt as words.
//!
//! Claim: `parse` undoes `as_str`, since both come from one list.

/// Declares an enum with `ALL`, `as_str`, `parse` and `Display`, which a spec may use as a terminal.
/// A suffix after `#` tells variants apart in dumps, and is not displayed.
#[macro_export]
macro_rules! keywords {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident = $text:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$doc])* $variant),* }

        impl $name {
            pub const ALL: &'static [$name] = &[$($name::$variant),*];

            pub fn as_str(self) -> &'static str {
                match self { $($name::$variant => $text),* }
            }

            pub fn parse(text: &str) -> Option<$name> {
                match text {
                    $($text => Some($name::$variant),)*
                    _ => None,
                }
            }
        }

        impl $crate::text::Terminal for $name {
            const EXPECTED: &'static str = concat!("one of", $(" `", $text, "`"),*);

            fn write(&self) -> $crate::sexp::Sexp {
                $crate::sexp::Sexp::symbol(self.as_str())
            }

            fn read(node: &$crate::sexp::Sexp) -> Option<$name> {
                $name::parse(node.word()?)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str().split('#').next().unwrap_or_default())
            }
        }
    };
}

pub use keywords;
