//! What every pass is given: an arena, the options, and somewhere to report.
//!
//! Claim: an error that has been reported stays one, unless the text is parsed again. Advice can add only words to it.

use std::cell::RefCell;

use bumpalo::Bump;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use super::advice::{self, Advice, Question};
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
    pub instances: RefCell<rustc_hash::FxHashMap<Name, Asked>>,
    /// The source files on the command line.
    pub parsed: RefCell<Vec<&'a crate::ir::SourceFile>>,
    /// The forms with a syntax of their own whose words the program declares, so that they are calls.
    pub hidden_forms: RefCell<Vec<&'static str>>,
    /// Each `test` that is kept.
    pub tests: RefCell<indexmap::IndexMap<Span, Name>>,
    /// The `expect`s of a compiled test. The exit status says which one failed.
    pub expectations: RefCell<IndexSet<Span>>,
    pub secrets: RefCell<sysi_ir::abi::secrets::Secrets>,
    /// The path of an imported file, and the text to take in its stead.
    pub overlay: Option<(String, String)>,
    pub adviser: fn(Question) -> Advice,
    diagnostics: RefCell<Vec<Diagnostic>>,
}

/// Where an instance of a generic was first asked for.
pub struct Asked {
    pub generic: Name,
    /// As source would write it: `(push u8 4)`.
    pub written: String,
    pub span: Span,
    pub asker: Name,
}

impl<'a> Context<'a> {
    pub fn new(storage: &'a Storage, options: Options) -> Context<'a> {
        Context {
            arena: &storage.nodes,
            sources: Sources::new(&storage.files),
            options,
            figures: RefCell::default(),
            rejected: RefCell::default(),
            instances: RefCell::default(),
            parsed: RefCell::default(),
            hidden_forms: RefCell::default(),
            hints: RefCell::default(),
            roots: RefCell::default(),
            tests: RefCell::default(),
            expectations: RefCell::default(),
            secrets: RefCell::default(),
            overlay: None,
            adviser: advice::advise,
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
        let result = self.in_instance(name, work);
        if self.diagnostics.borrow().len() > before {
            self.reject(name);
        }
        result
    }

    /// Runs `work`. If `name` is an instance of a generic, what that reports says who asked for it.
    pub fn in_instance<T>(&self, name: Name, work: impl FnOnce() -> T) -> T {
        let before = self.diagnostics.borrow().len();
        let result = work();
        let reported = self.diagnostics.borrow_mut().split_off(before);
        reported.into_iter().for_each(|error| self.report(self.with_askers(name, error)));
        result
    }

    pub fn with_askers(&self, name: Name, error: Diagnostic) -> Diagnostic {
        let (instances, labels) = (&self.instances.borrow(), &error.labels.clone());
        self.advised(error, Question::Askers { name, instances, labels })
    }

    /// The same error, with more words.
    pub fn advised(&self, mut error: Diagnostic, question: Question) -> Diagnostic {
        let Advice { ending, labels, note } = (self.adviser)(question);
        error.message += &ending;
        error.labels.extend(labels);
        error.notes.extend(note);
        error
    }

    /// Takes back the errors of parsing, which is about to be done again.
    pub fn forget_errors(&self) {
        self.diagnostics.borrow_mut().retain(|diagnostic| !diagnostic.is_error());
        self.rejected.take();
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
