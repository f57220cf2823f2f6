//! `checked` -> `erased`: specifications go, and each loop is left a cut.
//!
//!     (loop test (invariant (<= 0 s)) (writes s) body)
//!  => (loop test (cut 0 (line 7) (column 3) (invariants "(<= 0 s)") (ssa s s)) body)
//!
//! The cut's variables are expressions, which later passes rewrite like any others. So no pass has
//! to think about hints. For the optimiser, the bounds that a contract puts on a number stay as a fact:
//!
//!     (requires (< 0 n 100)) => (discard i64 (within 1 99 n))

use sysi_framework::Context;
use sysi_ir::form::Build;
use sysi_ir::tree::checked;
use sysi_ir::tree::erased::*;
use sysi_ir::tree::stated::{Contracts, Fact, Stated};
use sysi_ir::{Bounds, Bytes, Name, Span, Type};

pub fn run<'a>(cx: &Context<'a>, program: checked::Program<'a>) -> Program<'a> {
    let (contracts, (stated, scope)) =
        (cx.options.states_facts().then(|| Contracts::of(&program)), Default::default());
    EraseSpecs { cx, contracts, stated, function: None, scope, loops: 0 }.fold_program(program)
}

struct EraseSpecs<'c, 'a> {
    cx: &'c Context<'a>,
    contracts: Option<Contracts<'a>>,
    stated: Stated,
    function: Option<Name>,
    scope: Vec<Name>,
    loops: u32,
}

impl<'a> EraseSpecs<'_, 'a> {
    fn stating(&self, span: Span, facts: &[Fact], then: Expr<'a>) -> Expr<'a> {
        let cx = self.cx;
        let state = |&(ref subject, Bounds { lo, hi }): &Fact| {
            let (name, ty) = (subject.root, subject.ty);
            let field = |base, &(owner, name): &(Name, Name)| cx.node(PlaceField { span, base, owner, name });
            let place = subject.fields.iter().fold(cx.node(PlaceVar { span, name }), field);
            let (ty, value) = match ty {
                Type::Buf(_) => (Type::I64, cx.node(Len { span, container: ty, place })),
                _ if subject.fields.is_empty() => (ty, cx.node(Var { span, name })),
                _ => (ty, cx.node(Read { span, ty, place })),
            };
            cx.node(Discard { span, ty, value: cx.node(Within { span, lo, hi, value }) })
        };
        if facts.is_empty() {
            then
        } else {
            cx.node(Do { span, body: cx.list(facts.iter().map(state).chain([then])) })
        }
    }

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
        self.stated = self.contracts.as_ref().map(|it| it.within(function)).unwrap_or_default();
        self.function = Some(function.name);
        let Decl::Fn(erased) = walk_fn(self, function) else { unreachable!("a function stays one") };
        self.cx.node(Fn { body: self.stating(function.span, &self.stated.on_entry, erased.body), ..*erased })
    }

    /// A fact after a call of the function itself would keep that from becoming a jump.
    fn fold_call(&mut self, call: &'a checked::Call<'a>) -> Expr<'a> {
        let (value, contracts) = (walk_call(self, call), self.contracts.as_ref());
        match contracts
            .and_then(|it| it.result_of(call.callee))
            .filter(|_| self.function != Some(call.callee))
        {
            Some(Bounds { lo, hi }) => self.cx.node(Within { span: call.span, lo, hi, value }),
            None => value,
        }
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
        // A loop without a test is known by its form.
        let state = |then| self.stating(node.span, self.stated.at_head(node), then);
        let is_plain = matches!(test, Expr::Bool(_) | Expr::Logic(Logic { operands: [_], .. }));
        let (test, body) = if is_plain { (test, state(body)) } else { (state(test), body) };
        self.cx.node(Loop { span: node.span, test, clauses, body, step })
    }
}
