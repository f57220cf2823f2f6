//! Layout, the calling convention and symbols: the one definition that the lowering, the back ends
//! and the checks share. It is tested against GCC, which shares nothing with it.
//!
//! Claim: these are the psABI's rules. No check can show that, since a pass and its check would agree on a
//! wrong one.

#![deny(clippy::wildcard_enum_match_arm)]

mod aliases;
mod convention;
mod enums;
pub mod hardware;
mod layout;
pub mod platform;
pub mod secrets;
mod symbol;

pub use convention::{Convention, Lent, Location, Part, Passing, Word, points_at_region};
pub use enums::{Enum, Fields};
pub use layout::{DeclaresStructs, FieldLayout, Layouts, Leaf, StructLayout};
pub use symbol::{C_KEYWORDS, MEMORY_FUNCTIONS, function_symbol, symbol, text_symbol};

pub use self::convention::Signed;
