//! Spans, names, diagnostics, the reader and printer, the dialects and their validators.

mod bounds;
pub mod decode;
pub mod diagnostic;
pub mod dialect;
pub mod form;
pub mod graph;
pub(crate) mod keyword;
pub mod limits;
pub mod machine;
pub mod name;
pub mod operator;
pub mod printer;
pub mod reader;
pub mod sexp;
pub mod span;
pub mod syntax;
pub mod target;
pub mod text;
pub mod tree;
pub mod types;
pub mod word;

pub use bounds::Bounds;
pub use diagnostic::{Code, Diagnostic, Severity};
pub use dialect::{Dialect, Superset, Unit};
pub use name::{Bytes, Name};
pub use span::{SourceFile, Sources, Span};
pub use target::{Platform, Privilege, Target};
pub use types::{Mode, Scalar, Type};
pub use word::{BinOp, Region, Width};
