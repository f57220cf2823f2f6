//! `tagged` -> `arithmetic`: `abs`, the rotations and `saturate` become operators.
//!
//!     (abs a)  =>  (if (< a 0) (- a) a)      (rotl a n)  =>  (| (<< a n) (>> a (& (- n) 31)))
//!     (saturate u8 a)  =>  (as u8 (max (min a 255) 0))
//!
//! Claim: each has just the obligations of the form: the negation overflows when `abs` does, and the first shift has the
//! rotation's count.

#[path = "pieces.rs"]
mod pieces;

use sysi_framework::{Context, Fresh};
use sysi_ir::form::Build;
use sysi_ir::tree::arithmetic::{self as to, *};
use sysi_ir::tree::tagged as from;
use sysi_ir::tree::{Conversion, Op, UnaryOp};

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    ExpandNumbers { cx, fresh: Fresh::new("number") }.fold_program(program)
}

type Builder<'t, 'c, 'a> = ExpandNumbers<'c, 'a>;

struct ExpandNumbers<'c, 'a> {
    cx: &'c Context<'a>,
    fresh: Fresh,
}

impl<'a> FromTagged<'a> for ExpandNumbers<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_decl(&mut self, decl: from::Decl<'a>) -> Decl<'a> {
        self.fresh.restart();
        walk_decl(self, decl)
    }

    fn fold_abs(&mut self, &from::Abs { span, ty, operand }: &'a from::Abs<'a>) -> Expr<'a> {
        let (cx, operand, mut steps) = (self.cx, self.fold_expr(operand), Vec::new());
        let operand = self.bind(&mut steps, operand, ty.into()).value;
        let test = self.binary(span, Op::Lt, ty, operand, self.int(ty, 0));
        let then = cx.node(Unary { span, op: UnaryOp::Negate, ty: ty.into(), operand });
        self.block(span, steps, cx.node(If { span, ty: ty.into(), test, then, otherwise: operand }))
    }

    fn fold_rotate(
        &mut self,
        &from::Rotate { span, ty, word, count, left }: &'a from::Rotate<'a>,
    ) -> Expr<'a> {
        let (word, count, mut steps) = (self.fold_expr(word), self.fold_expr(count), Vec::new());
        let (word, count) =
            (self.bind(&mut steps, word, ty.into()).value, self.bind_index(&mut steps, count));
        let (binary, [forth, back]) = (
            |op, lhs, rhs| self.binary(span, op, ty, lhs, rhs),
            if left { [Op::Shl, Op::Shr] } else { [Op::Shr, Op::Shl] },
        );
        let negated = binary(
            Op::Sub,
            self.int(ty, 0),
            self.converted(span, Conversion::Wrap, ty, count.ty, count.value),
        );
        let rest = binary(Op::And, negated, self.int(ty, ty.bits() - 1));
        self.block(span, steps, binary(Op::Or, binary(forth, word, count.value), binary(back, word, rest)))
    }

    fn fold_saturate(
        &mut self,
        &from::Saturate { span, to, from, operand }: &'a from::Saturate<'a>,
    ) -> Expr<'a> {
        let mut value = self.fold_expr(operand);
        for (op, end) in [(Op::Min, to.greatest()), (Op::Max, to.least())] {
            if from.least() < end && end < from.greatest() {
                value = self.binary(span, op, from, value, self.int(from, end));
            }
        }
        self.converted(span, Conversion::As, to, from.into(), value)
    }
}
