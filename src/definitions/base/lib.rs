//! Spans, names, diagnostics, types and operators, and the reader and printer of every dialect.
//!
//! Claim: an operator's table gives its meaning, its bounds hold all that it can give, and its halves compute it.
//! Passes and checks share these, so the tests compare the bounds and the halves with direct evaluation.

#![deny(clippy::wildcard_enum_match_arm)]

mod attributes;
mod binop;
mod bounds;
pub mod decode;
pub mod diagnostic;
pub mod float;
pub mod form;
pub mod halves;
mod interval;
pub mod keyword;
pub mod limits;
pub mod name;
pub mod operator;
pub mod pool;
pub mod printer;
pub mod reader;
pub mod sexp;
pub mod span;
pub mod target;
pub mod text;
pub mod types;
pub mod word;

pub use attributes::{Attributes, Inline, Variant};
pub use binop::{BinOp, Class, Upper};
pub use bounds::Bounds;
pub use diagnostic::{Code, Diagnostic, Severity};
pub use float::{Float, FloatOp};
pub use interval::Interval;
pub use name::{Bytes, Name};
pub use span::{SourceFile, Sources, Span};
pub use target::*;
pub use types::{Mode, Scalar, Storage, Type};
pub use word::{Region, ValueType, Width};
