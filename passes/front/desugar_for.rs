//! `core` -> `desugared-for`: a counted loop becomes the one general loop.
//!
//!     (for i lo hi body)
//!  => (let i#start lo) (let i#end hi) (assert range (<= i#start i#end)) (let i i#start)
//!     (loop (< i i#end) (invariant (<= i#start i i#end)) body (set i (+ i 1)))
//!
//! The step stands apart from the body so that `continue` still runs it.

use crate::ir::form::Build;
use crate::ir::tree::desugared_for::*;
use crate::ir::tree::{Connective, Op, core};
use crate::ir::{Code, Scalar, Type};
use crate::passes::Context;

pub fn run<'a>(cx: &Context<'a>, program: core::Program<'a>) -> Program<'a> {
    DesugarFor { cx }.fold_program(program)
}

struct DesugarFor<'c, 'a> {
    cx: &'c Context<'a>,
}

impl<'a> FromCore<'a> for DesugarFor<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_while(&mut self, &core::While { span, test, clauses, body }: &'a core::While<'a>) -> Expr<'a> {
        let (test, clauses, body) =
            (self.fold_expr(test), self.fold_clause_list(clauses), self.fold_expr(body));
        self.cx.node(Loop { span, test, clauses, body, step: self.cx.node(Do { span, body: &[] }) })
    }

    fn fold_for(&mut self, &core::For { span, index, lo, hi, clauses, body }: &'a core::For<'a>) -> Expr<'a> {
        let (cx, ty, start, end) = (self.cx, Type::I64, index.with_suffix("start"), index.with_suffix("end"));
        let var = |name| cx.node(Var { span, name });
        let bind = |name, value| cx.node(Let { span, name, ty, value });
        let at_most = |a, b| {
            let (lhs, rhs) = (cx.node(SpecVar { span, name: a }), cx.node(SpecVar { span, name: b }));
            cx.node(SpecBinary { span, op: Op::Le, lhs, rhs })
        };

        let in_range = cx.node(SpecLogic {
            span,
            op: Connective::And,
            operands: cx.list([at_most(start, index), at_most(index, end)]),
        });
        let own_clauses = [cx.node(Counted { span, index }), cx.node(Invariant { span, claim: in_range })];
        let next = cx.node(Binary {
            span,
            op: Op::Add,
            ty,
            lhs: var(index),
            rhs: cx.node(Int { span, ty: Scalar::I64, value: 1 }),
        });
        let forms = [
            bind(start, self.fold_expr(lo)),
            bind(end, self.fold_expr(hi)),
            cx.node(Prove {
                span,
                proof: cx.node(ProofAssert { span, code: Code::Range, claim: at_most(start, end) }),
            }),
            bind(index, var(start)),
            cx.node(Loop {
                span,
                test: cx.node(Binary { span, op: Op::Lt, ty, lhs: var(index), rhs: var(end) }),
                clauses: cx
                    .list(own_clauses.into_iter().chain(self.fold_clause_list(clauses).iter().copied())),
                body: self.fold_expr(body),
                step: cx.node(Set { span, ty, place: cx.node(PlaceVar { span, name: index }), value: next }),
            }),
        ];
        cx.node(Do { span, body: cx.list(forms) })
    }
}
