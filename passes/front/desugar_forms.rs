//! `unborrowed` -> `core`: `when` and `cond` become `if`, chains become pairs, and `the` goes.
//!
//!     (when c body)            => (if c body (do))
//!     (cond (c a) (else b))    => (if c a b)
//!     (+ a b c)                => (+ (+ a b) c)
//!     (< a b c)                => (let x a) (let y b) (let z c) (and (< x y) (< y z))
//!
//! Claim: the same operands run in the same order. A chain of comparisons evaluates them all, so they get names first.

use sysi_framework::Context;
use sysi_framework::Fresh;
use sysi_ir::Type;
use sysi_ir::form::Build;
use sysi_ir::tree::core::*;
use sysi_ir::tree::{Connective, unborrowed};

pub fn run<'a>(cx: &Context<'a>, program: unborrowed::Program<'a>) -> Program<'a> {
    DesugarForms { cx, fresh: Fresh::new("term") }.fold_program(program)
}

struct DesugarForms<'c, 'a> {
    cx: &'c Context<'a>,
    fresh: Fresh,
}

impl<'a> FromUnborrowed<'a> for DesugarForms<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(&mut self, node: &'a unborrowed::Fn<'a>) -> Decl<'a> {
        self.fresh.restart();
        walk_fn(self, node)
    }

    fn fold_the(&mut self, node: &'a unborrowed::The<'a>) -> Expr<'a> {
        self.fold_expr(node.value)
    }

    fn fold_when(&mut self, &unborrowed::When { span, test, body }: &'a unborrowed::When<'a>) -> Expr<'a> {
        let otherwise = self.cx.node(Do { span, body: &[] });
        self.cx.node(If {
            span,
            ty: Type::Unit,
            test: self.fold_expr(test),
            then: self.fold_expr(body),
            otherwise,
        })
    }

    fn fold_cond(&mut self, cond: &'a unborrowed::Cond<'a>) -> Expr<'a> {
        let arms: Vec<_> =
            cond.arms.iter().map(|arm| (self.fold_expr(arm.test), self.fold_expr(arm.body))).collect();
        arms.into_iter().rfold(self.fold_expr(cond.otherwise), |otherwise, (test, then)| {
            self.cx.node(If { span: cond.span, ty: cond.ty, test, then, otherwise })
        })
    }

    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "a few cases are special, and the default holds for any other"
    )]
    fn fold_chain(
        &mut self,
        &unborrowed::Chain { span, op, ty, operands }: &'a unborrowed::Chain<'a>,
    ) -> Expr<'a> {
        let (cx, operands) = (self.cx, self.fold_expr_list(operands));
        let pair = |lhs, rhs| -> Expr { cx.node(Binary { span, op, ty, lhs, rhs }) };
        if !op.is_comparison() {
            return operands.iter().copied().reduce(pair).expect("a chain has operands");
        }
        let mut body = Vec::new();
        let name = |&value: &Expr<'a>| match value {
            Expr::Int(_) | Expr::Bool(_) => value,
            _ => {
                let (span, name) = (value.span(), self.fresh.name());
                body.push(cx.node(Let { span, name, ty, value }));
                cx.node(Var { span, name })
            }
        };
        let named: Vec<Expr> = operands.iter().map(name).collect();
        let operands = cx.list(named.windows(2).map(|both| pair(both[0], both[1])));
        body.push(cx.node(Logic { span, op: Connective::And, operands }));
        cx.node(Do { span, body: cx.list(body) })
    }
}
