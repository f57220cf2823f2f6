//! The tree family: typed expressions, from `typed` to `struct-packed`.

pub use super::operator::{Connective, Conversion, Op, Quantifier, UnaryOp};
use super::{BinOp, Bytes, Code, Mode, Name, Privilege, Region, Scalar, Target, Type, Width};

include!(concat!(env!("OUT_DIR"), "/tree.rs"));
