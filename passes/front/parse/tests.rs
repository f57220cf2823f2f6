//! Parses a `test` as a function with no parameters, if the command asks for tests.
//!
//! Claim: any other command drops each `test` whole, so none is part of a program that is built.

use sysi_framework::Context;
use sysi_framework::options::Tests;
use sysi_ir::form::Build;
use sysi_ir::sexp::Sexp;
use sysi_ir::syntax::RoutineKind;
use sysi_ir::syntax::surface::*;
use sysi_ir::{Name, Span};

use super::Parser;

pub fn is_kept(cx: &Context, form: &Sexp, library: bool) -> bool {
    let name = form.items().get(1).and_then(Sexp::word);
    match (&cx.options.tests, form.head()) {
        (_, Some("test")) if library => false,
        // One with no name is kept, to be reported.
        (Tests::Dropped, Some("test")) => name.is_none(),
        (Tests::Compiled(wanted), Some("test")) => name == Some(wanted),
        (Tests::Compiled(_), Some("fn")) => name != Some("main"),
        _ => true,
    }
}

pub fn function_name(cx: &Context, test: Name) -> Name {
    match cx.options.tests {
        Tests::Compiled(_) => Name::new("main"),
        Tests::Dropped | Tests::Interpreted => Name::new(&format!("test:{test}")),
    }
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn test(&mut self, span: Span, name: Name, forms: &[Sexp]) -> Decl<'a> {
        self.cx.tests.borrow_mut().insert(span, name);
        self.cx.node(Routine {
            span,
            kind: RoutineKind::Fn,
            name: function_name(self.cx, name),
            library: false,
            params: &[],
            result: self.cx.node(TypeExprNamed { span, name: Name::new("unit") }),
            attributes: &[],
            clauses: &[],
            body: self.body(forms),
        })
    }
}
