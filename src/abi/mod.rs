//! Layout, the calling convention and symbols: the one definition that the lowering, the back ends
//! and the checks share. It is tested against GCC, which shares nothing with it.

mod convention;
mod interface;
mod layout;
pub mod platform;
mod symbol;

pub use convention::{ARGUMENT_REGISTERS, Convention, Lent, Location, Part, Passing, Word, points_at_region};
pub use interface::{Interface, Interfaces};
pub use layout::{FieldLayout, Layouts, Leaf, StructLayout};
pub use symbol::{C_KEYWORDS, MEMORY_FUNCTIONS, function_symbol, symbol, text_symbol};
