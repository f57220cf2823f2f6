//! `core` -> `desugared-for`: a counted loop becomes the one general loop.
//!
//!     (for i lo hi body)
//!  => (let i#start lo) (let i#end hi) (assert range (<= i#start i#end)) (let i i#start)
//!     (loop (< i i#end) (invariant (<= i#start i i#end)) body (set i (+ i 1)))
//!
//! Claim: the same indices are visited, since only the step may write the index and the ends are read once.
//! The step stands apart from the body so that `continue` still runs it. One that counts down keeps the
//! lowest index that it has visited, and its body starts by naming the one below.

use sysi_framework::Context;
use sysi_ir::Code;
use sysi_ir::form::Build;
use sysi_ir::tree::desugared_for::*;
use sysi_ir::tree::{Connective, Op, core};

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

    fn fold_for(
        &mut self,
        &core::For { span, index, ty: scalar, visited, lo, hi, clauses, body }: &'a core::For<'a>,
    ) -> Expr<'a> {
        let (cx, ty, start, end) =
            (self.cx, scalar.into(), index.with_suffix("start"), index.with_suffix("end"));
        let var = |name| cx.node(Var { span, name });
        let bind = |name, value| cx.node(Let { span, name, ty, value });
        let binary = |op, name, rhs| cx.node(Binary { span, op, ty, lhs: var(name), rhs });
        let at_most = |a, b| {
            let (lhs, rhs) = (cx.node(SpecVar { span, name: a }), cx.node(SpecVar { span, name: b }));
            cx.node(SpecBinary { span, op: Op::Le, lhs, rhs })
        };
        let (counter, one) = (visited.unwrap_or(index), cx.node(Int { span, ty: scalar, value: 1 }));
        let (lo, hi, body) = (self.fold_expr(lo), self.fold_expr(hi), self.fold_expr(body));
        let (first, test, body, next) = match visited {
            None => (start, binary(Op::Lt, index, var(end)), body, binary(Op::Add, index, one)),
            Some(_) => {
                let next = binary(Op::Sub, counter, one);
                (
                    end,
                    binary(Op::Gt, counter, var(start)),
                    cx.node(Do { span, body: cx.list([bind(index, next), body]) }),
                    next,
                )
            }
        };
        let operands = cx.list([at_most(start, counter), at_most(counter, end)]);
        let claim = cx.node(SpecLogic { span, op: Connective::And, operands });
        let own_clauses = [cx.node(Counted { span, index }), cx.node(Invariant { span, claim })];
        let forms = [
            bind(start, lo),
            bind(end, hi),
            cx.node(Prove {
                span,
                proof: cx.node(ProofAssert { span, code: Code::Range, claim: at_most(start, end) }),
            }),
            bind(counter, var(first)),
            cx.node(Loop {
                span,
                test,
                clauses: cx
                    .list(own_clauses.into_iter().chain(self.fold_clause_list(clauses).iter().copied())),
                body,
                step: cx.node(Set {
                    span,
                    ty,
                    place: cx.node(PlaceVar { span, name: counter }),
                    value: next,
                }),
            }),
        ];
        cx.node(Do { span, body: cx.list(forms) })
    }
}
