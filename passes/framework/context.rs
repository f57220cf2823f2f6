//! What every pass is given: an arena, the options, and somewhere to report.

use std::cell::RefCell;

use bumpalo::Bump;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use crate::ir::form::Build;
use crate::ir::graph::hints::Hints;
use crate::ir::{Code, Diagnostic, Name, SourceFile, Sources, Span};

/// Owns what a compilation's nodes and spans borrow.
#[derive(Default)]
pub struct Storage {
    nodes: Bump,
    files: typed_arena::Arena<SourceFile>,
}

/// One number for `--stats`.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The function that it is about, if one.
    pub function: Option<Name>,
    pub name: &'static str,
    pub value: u64,
}

pub struct Context<'a> {
    pub arena: &'a Bump,
    pub sources: Sources<'a>,
    pub options: Options,
    pub figures: RefCell<Vec<Figure>>,
    /// Declarations with an error. The front end goes on without them, to report what else it can.
    pub rejected: RefCell<IndexSet<Name>>,
    /// What the latest optimisation said about each function.
    pub hints: RefCell<FxHashMap<Name, Hints>>,
    /// In a whole program, the only symbols that something outside the module names.
    pub roots: RefCell<Option<FxHashSet<Name>>>,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

impl<'a> Context<'a> {
    pub fn new(storage: &'a Storage, options: Options) -> Context<'a> {
        Context {
            arena: &storage.nodes,
            sources: Sources::new(&storage.files),
            options,
            figures: RefCell::default(),
            rejected: RefCell::default(),
            hints: RefCell::default(),
            roots: RefCell::default(),
            diagnostics: RefCell::default(),
        }
    }

    pub fn report(&self, diagnostic: Diagnostic) {
        self.diagnostics.borrow_mut().push(diagnostic);
    }

    pub fn error(&self, code: Code, span: Span, message: impl Into<String>) {
        self.report(Diagnostic::error(code, span, message));
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.borrow().iter().any(Diagnostic::is_error)
    }

    /// Runs `work` on the declaration `name`, which is rejected if that reports anything.
    pub fn about<T>(&self, name: Name, work: impl FnOnce() -> T) -> T {
        let before = self.diagnostics.borrow().len();
        let result = work();
        if self.diagnostics.borrow().len() > before {
            self.reject(name);
        }
        result
    }

    pub fn reject(&self, name: Name) {
        self.rejected.borrow_mut().insert(name);
    }

    pub fn is_rejected(&self, name: Name) -> bool {
        self.rejected.borrow().contains(&name)
    }

    /// Everything reported so far, in the order of the source, and each once.
    pub fn take_diagnostics(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics.take();
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
        diagnostics.dedup();
        diagnostics
    }

    pub fn figure(&self, function: Option<Name>, name: &'static str, value: u64) {
        self.figures.borrow_mut().push(Figure { function, name, value });
    }
}

impl<'a> Build<'a> for Context<'a> {
    fn bump(&self) -> &'a Bump {
        self.arena
    }
}
