//! The graph family: functions of basic blocks, from `blocks` to `sysi`.
//!
//! Claim: the forms are those of the specs in `ir-specs`, from which they are generated.

mod bounds;
mod cfg;
mod data;
mod function;
mod handles;
pub mod hints;
mod interface;
mod loops;
mod operands;
mod reorder;
mod shape;
mod slots;
pub mod typing;
mod validate;

pub use cfg::Cfg;
pub use handles::{Label, Value};
pub use interface::{Interface, Interfaces};
pub use loops::{Loop, Loops};
pub use operands::Operands;
pub use shape::Shape;
pub use slots::Clashes;
pub use validate::validate;

use super::{Attributes, BinOp, Bytes, FloatOp, Mode, Name, Privilege, Region, Target, Type, Width};

include!(concat!(env!("OUT_DIR"), "/graph.rs"));

/// The version of the module format. Every later release reads every earlier version.
pub const FORMAT_VERSION: u32 = 2;
