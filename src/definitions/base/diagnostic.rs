//! Errors and warnings, as data. `cli` renders them.
//!
//! Claim: an error stays an error, with its code and its place, since the methods here add only words.

use super::keyword::keywords;
use super::span::Span;

keywords! {
    /// What kind of rule was broken. Scripts depend on these spellings.
    pub enum Code {
        Syntax = "syntax",
        Name = "name",
        Type = "type",
        Limit = "limit",
        ReadOnly = "read-only",
        Alias = "alias",
        Moved = "moved",
        Leak = "leak",
        Shared = "shared",
        Overflow = "overflow",
        DivZero = "div-zero",
        Shift = "shift",
        Conversion = "conversion",
        Bounds = "bounds",
        Range = "range",
        /// A value that no arm of a `match` fits.
        Match = "match",
        /// A field of another variant than the value's.
        Variant = "variant",
        Requires = "requires",
        Ensures = "ensures",
        Invariant = "invariant",
        Decreases = "decreases",
        Assert = "assert",
        /// An `expect` of a test that is false.
        Expect = "expect",
        /// A secret that could show in the program's timing.
        Secret = "secret",
        /// A contract or assumption that cannot hold.
        Vacuous = "vacuous",
        /// An assumption under `--deny-assume`.
        Assume = "assume",
        /// Stack use above `--max-stack`, or without a bound.
        Stack = "stack",
        /// A dump or module that is not well formed.
        Ir = "ir",
        /// Assembly text that cannot be assembled.
        Asm = "asm",
        Link = "link",
        Refine = "refine",
        Validate = "validate",
        /// A check that was switched off.
        Unproved = "unproved",
        /// A program that stopped abnormally on the interpreter or the simulator.
        Trap = "trap",
        /// Wrong usage, or a file that cannot be read or written.
        Usage = "usage",
        /// A solver that is missing or misbehaves.
        Solver = "solver",
        /// A fault of the compiler.
        Internal = "internal",
    }
}

keywords! {
    pub enum Severity {
        Error = "error",
        Warning = "warning",
        Note = "note",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub span: Span,
    /// One line, in lower case and without a full stop.
    pub message: String,
    /// Other places that explain the problem.
    pub labels: Vec<(Span, String)>,
    pub notes: Vec<String>,
}

impl Diagnostic {
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        let message = message.into();
        Diagnostic { severity: Severity::Error, code, span, message, labels: Vec::new(), notes: Vec::new() }
    }

    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(code, span, message) }
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.labels.push((span, text.into()));
        self
    }

    pub fn note(mut self, text: impl Into<String>) -> Diagnostic {
        self.notes.push(text.into());
        self
    }

    /// Adds "did you mean" to the message if one of `candidates` is close to `wrong`.
    pub fn suggest<'c>(mut self, wrong: &str, candidates: impl IntoIterator<Item = &'c str>) -> Diagnostic {
        if let Some(near) = super::name::nearest(wrong, candidates) {
            self.message += &format!("; did you mean `{near}`?");
        }
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
