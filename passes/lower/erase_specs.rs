//! `checked` -> `erased`: specifications go, and each loop is left a cut.
//!
//!     (loop test (invariant (<= 0 s)) (writes s) body)
//!  => (loop test (cut 0 (line 7) (column 3) (invariants "(<= 0 s)") (ssa s s)) body)
//!
//! The cut's variables are expressions, which later passes rewrite like any others. So no pass has
//! to think about hints.

use sysi_framework::Context;
use sysi_ir::form::Build;
use sysi_ir::tree::checked;
use sysi_ir::tree::erased::*;
use sysi_ir::{Bytes, Name};

pub fn run<'a>(cx: &Context<'a>, program: checked::Program<'a>) -> Program<'a> {
    EraseSpecs { cx, scope: Vec::new(), loops: 0 }.fold_program(program)
}

struct EraseSpecs<'c, 'a> {
    cx: &'c Context<'a>,
    scope: Vec<Name>,
    loops: u32,
}

impl<'a> EraseSpecs<'_, 'a> {
    fn cut(&self, &checked::Loop { span, clauses, .. }: &checked::Loop<'a>) -> Clause<'a> {
        let cx = self.cx;
        // The invariant that a `for` adds has the span of the whole loop, and no text of its own.
        let written = |clause: &checked::Clause| match clause {
            checked::Clause::Invariant(invariant) if invariant.span != span => Some(Bytes::new(
                cx.sources.text(invariant.claim.span()).split_whitespace().collect::<Vec<_>>().join(" "),
            )),
            _ => None,
        };
        let (line, column) = cx.sources.locate(span).map_or((0, 0), |at| (at.line as u32, at.column as u32));
        let vars = cx.list(
            self.scope
                .iter()
                .map(|&name| cx.node(HomeSsa { name, words: cx.list([cx.node(Var { span, name })]) })),
        );
        cx.node(Cut {
            span,
            ordinal: self.loops,
            line,
            column,
            invariants: cx.list(clauses.iter().filter_map(written)),
            vars,
        })
    }
}

impl<'a> FromChecked<'a> for EraseSpecs<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(&mut self, function: &'a checked::Fn<'a>) -> Decl<'a> {
        (self.scope, self.loops) = (function.params.iter().map(|param| param.name).collect(), 0);
        walk_fn(self, function)
    }

    fn fold_do(&mut self, node: &'a checked::Do<'a>) -> Expr<'a> {
        let (cx, outer) = (self.cx, self.scope.len());
        let code = node.body.iter().filter(|form| !matches!(form, checked::Expr::Prove(_)));
        let body = cx.list(code.map(|&form| self.fold_expr(form)));
        self.scope.truncate(outer);
        cx.node(Do { span: node.span, body })
    }

    fn fold_prove(&mut self, node: &'a checked::Prove<'a>) -> Expr<'a> {
        self.cx.node(Do { span: node.span, body: &[] })
    }

    fn fold_such_that(&mut self, node: &'a checked::SuchThat<'a>) -> Expr<'a> {
        self.fold_expr(node.value)
    }

    fn fold_let(&mut self, node: &'a checked::Let<'a>) -> Expr<'a> {
        let folded = walk_let(self, node);
        self.scope.push(node.name);
        folded
    }

    fn fold_loop(&mut self, node: &'a checked::Loop<'a>) -> Expr<'a> {
        let clauses = self.cx.list([self.cut(node)]);
        self.loops += 1;
        let (test, body, step) =
            (self.fold_expr(node.test), self.fold_expr(node.body), self.fold_expr(node.step));
        self.cx.node(Loop { span: node.span, test, clauses, body, step })
    }
}
