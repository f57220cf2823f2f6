//! Spans, names, diagnostics, the reader and printer, the dialects and their validators.

pub mod diagnostic;
pub(crate) mod keyword;
pub mod name;
pub mod span;
pub mod target;

pub use diagnostic::{Code, Diagnostic, Severity};
pub use name::Name;
pub use span::{SourceFile, Sources, Span};
pub use target::{Platform, Target};
