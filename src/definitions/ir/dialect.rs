//! A program in any dialect, and its text.
//!
//! Claim: a dump that parses has its dialect's grammar, and one that also validates has its scopes and types.

use bumpalo::Bump;

use super::keyword::keywords;
use super::printer::Printer;
use super::reader::{self, Flavour};
use super::sexp::Sexp;
use super::text::{self, Print};
use super::{Code, Diagnostic, SourceFile, Span, Target};

include!(concat!(env!("OUT_DIR"), "/dialects.rs"));

pub struct Info {
    pub family: &'static str,
    pub parent: Option<Dialect>,
    pub doc: &'static str,
    /// The text of its difference spec.
    pub spec: &'static str,
    pub grammar: &'static str,
}

/// The type of a whole program in one dialect.
pub trait Root<'a>: Sized {
    const DIALECT: Dialect;

    fn into_unit(self) -> Unit<'a>;
    fn from_unit(unit: Unit<'a>) -> Option<Self>;
}

impl Superset<'_> {
    /// `None` before types are known, when nothing depends on it yet.
    pub fn target(&self) -> Option<Target> {
        match self {
            Superset::Syntax(_) => None,
            Superset::Tree(program) => Some(program.target),
            Superset::Graph(module) => Some(module.target),
            Superset::Machine(module) => Some(module.target),
        }
    }
}

impl<'a> Unit<'a> {
    /// Checks scope, types, dominance and the shapes of operands.
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "a few cases are special, and the default holds for any other"
    )]
    pub fn validate(&self, arena: &'a Bump) -> Result<(), Vec<Diagnostic>> {
        let errors = match self.widen(arena) {
            Superset::Syntax(program) => super::syntax::validate(&program, self.dialect()),
            Superset::Tree(program) => super::tree::validate(&program, self.dialect()),
            Superset::Graph(module) => super::graph::validate(&module, self.dialect()),
            Superset::Machine(module) => super::machine::validate(&module, self.dialect()),
        };
        let errors = match self {
            Unit::Sysi(module) if errors.is_empty() => super::graph::typing::check(module),
            _ => errors,
        };
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    /// Makes each block's label its position, as passes expect and hand-written text need not have it.
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "a few cases are special, and the default holds for any other"
    )]
    pub fn number_blocks(&mut self) {
        match self {
            Unit::Blocks(module) => module.functions.iter_mut().for_each(|function| function.number_blocks()),
            Unit::SsaBlocks(module) => {
                module.functions.iter_mut().for_each(|function| function.number_blocks())
            }
            Unit::Sysi(module) => module.functions.iter_mut().for_each(|function| function.number_blocks()),
            other => super::machine::number_blocks(other),
        }
    }

    /// Brings a valid module of an earlier format up to the present one. Version 1 lacks only the types
    /// of values, and each of its values is already spelt as an `i64`.
    pub fn upgrade(&mut self) {
        if let Unit::Sysi(module) = self {
            module.version = super::graph::FORMAT_VERSION;
        }
    }

    /// Whether the text starts as a dump does. No declaration of sysp is called `dialect`.
    pub fn is_dump(file: &SourceFile) -> bool {
        reader::first_head(file) == Some("dialect")
    }

    /// Parses a dump. It has the right grammar, but has not been validated.
    pub fn parse(arena: &'a Bump, file: &SourceFile) -> Result<Unit<'a>, Diagnostic> {
        let mut items = reader::read(file, Flavour::Dump).map_err(|mut errors| errors.remove(0))?;
        let header =
            items.first().filter(|first| first.head() == Some("dialect") && first.items().len() == 2);
        let Some(name) = header.map(|header| &header.items()[1]) else {
            return Err(Diagnostic::error(Code::Ir, file.span(0, 0), "a dump starts with `(dialect NAME)`"));
        };
        let Some(dialect) = name.word().and_then(Dialect::parse) else {
            let known = Dialect::ALL.iter().map(|dialect| dialect.as_str());
            return Err(Diagnostic::error(Code::Ir, name.span, format!("unknown dialect `{name}`"))
                .suggest(&name.to_string(), known));
        };
        let span = items.remove(0).span;
        Unit::from_items(arena, dialect, span, items).map_err(|mut error| {
            error.span = if error.span == Span::NONE { span } else { error.span };
            error
        })
    }

    /// The top-level forms of its dump.
    pub fn forms(&self, arena: &'a Bump) -> Vec<Sexp> {
        let super::sexp::Kind::List { mut items, .. } = self.widen(arena).print().kind else {
            unreachable!("a root is a record")
        };
        items[0] = Sexp::list(vec![Sexp::symbol("dialect"), self.dialect().print()]);
        items
    }

    pub fn dump(&self, arena: &'a Bump) -> String {
        let mut printer = Printer::default();
        let mut previous_was_long = false;
        for form in self.forms(arena) {
            let start = printer.text.len();
            printer.top_level(&form);
            let is_long = printer.text[start..].trim_end().contains('\n');
            if is_long || previous_was_long {
                printer.text.insert(start, '\n');
            }
            previous_was_long = is_long;
        }
        printer.text
    }
}

/// What a pass's `run` returns: the program, or a `Result` if one error ends the pass.
pub trait Outcome<'a> {
    fn into_result(self) -> Result<Unit<'a>, Diagnostic>;
}

impl<'a, R: Root<'a>> Outcome<'a> for R {
    fn into_result(self) -> Result<Unit<'a>, Diagnostic> {
        Ok(self.into_unit())
    }
}

impl<'a, R: Root<'a>> Outcome<'a> for Result<R, Diagnostic> {
    fn into_result(self) -> Result<Unit<'a>, Diagnostic> {
        self.map(Root::into_unit)
    }
}
