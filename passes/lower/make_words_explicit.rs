//! `laid-out` -> `words-explicit`: typed arithmetic becomes arithmetic on 64-bit words.
//!
//!     (+ w8 a b)       => (and (add a b) 255)            a word wraps, and stays zero-extended
//!     (+ i32 a b)      => (within -2^31 2^31-1 (add a b))  proved to fit, so there is no mask
//!     (wrap i8 i64 a)  => (sext i8 a)

use sysi_framework::Context;
use sysi_ir::form::Build;
use sysi_ir::tree::words_explicit::*;
use sysi_ir::tree::{Conversion, Op, UnaryOp, laid_out as from};
use sysi_ir::{BinOp, Scalar, Span, Type};

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    MakeWordsExplicit { cx }.fold_program(program)
}

struct MakeWordsExplicit<'c, 'a> {
    cx: &'c Context<'a>,
}

/// The instruction for an operator on signed numbers, and on all others.
fn instructions(op: Op) -> (BinOp, BinOp) {
    match op {
        Op::Add => (BinOp::Add, BinOp::Add),
        Op::Sub => (BinOp::Sub, BinOp::Sub),
        Op::Mul => (BinOp::Mul, BinOp::Mul),
        Op::Div => (BinOp::Div, BinOp::Divu),
        Op::Rem => (BinOp::Rem, BinOp::Remu),
        Op::Min => (BinOp::Min, BinOp::Minu),
        Op::Max => (BinOp::Max, BinOp::Maxu),
        Op::And => (BinOp::And, BinOp::And),
        Op::Or => (BinOp::Or, BinOp::Or),
        Op::Xor => (BinOp::Xor, BinOp::Xor),
        Op::Shl => (BinOp::Shl, BinOp::Shl),
        Op::Shr => (BinOp::Sar, BinOp::Shr),
        Op::Lt | Op::Gt => (BinOp::Lt, BinOp::Ltu),
        Op::Le | Op::Ge => (BinOp::Le, BinOp::Leu),
        Op::Eq => (BinOp::Eq, BinOp::Eq),
        Op::Ne => (BinOp::Ne, BinOp::Ne),
    }
}

impl<'a> MakeWordsExplicit<'_, 'a> {
    fn word(&self, span: Span, value: i64) -> Expr<'a> {
        self.cx.node(Word { span, value })
    }

    fn compute(&self, span: Span, op: BinOp, lhs: Expr<'a>, rhs: Expr<'a>) -> Expr<'a> {
        self.cx.node(Compute { span, op, lhs, rhs })
    }

    fn wrapped(&self, span: Span, ty: Scalar, operand: Expr<'a>) -> Expr<'a> {
        match ty.width() {
            _ if ty.bits() == 64 => operand,
            width if ty.is_signed() => self.cx.node(Sext { span, width, operand }),
            width => self.compute(span, BinOp::And, operand, self.word(span, width.mask())),
        }
    }

    fn fitting(&self, span: Span, ty: Scalar, value: Expr<'a>) -> Expr<'a> {
        let (lo, hi) = ty.width().range();
        if ty.bits() == 64 { value } else { self.within(span, lo, hi, value) }
    }

    /// A fact stands on an operation. `spread-facts` has a use for one on a copy of a variable.
    fn within(&self, span: Span, lo: i64, hi: i64, value: Expr<'a>) -> Expr<'a> {
        let copies = self.cx.options.spreads_facts() && matches!(value, Expr::Var(_));
        let value = if copies { self.compute(span, BinOp::Add, value, self.word(span, 0)) } else { value };
        self.cx.node(Within { span, lo, hi, value })
    }

    /// The result of an operation that could leave the range of `ty`.
    fn kept_in(&self, span: Span, ty: Type, value: Expr<'a>) -> Expr<'a> {
        ty.scalar().map_or(value, |ty| {
            if ty.is_word() { self.wrapped(span, ty, value) } else { self.fitting(span, ty, value) }
        })
    }
}

impl<'a> FromLaidOut<'a> for MakeWordsExplicit<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_int(&mut self, node: &'a from::Int) -> Expr<'a> {
        self.word(node.span, node.value as i64)
    }

    fn fold_bool(&mut self, node: &'a from::Bool) -> Expr<'a> {
        self.word(node.span, node.value.into())
    }

    fn fold_within(&mut self, node: &'a from::Within<'a>) -> Expr<'a> {
        let (&from::Within { span, lo, hi, .. }, value) = (node, self.fold_expr(node.value));
        let is_operation = matches!(value, Expr::Load(_) | Expr::Compute(_) | Expr::Word(_));
        let value =
            if is_operation { value } else { self.compute(span, BinOp::Add, value, self.word(span, 0)) };
        self.cx.node(Within { span, lo, hi, value })
    }

    fn fold_null(&mut self, node: &'a from::Null) -> Expr<'a> {
        self.word(node.span, 0)
    }

    fn fold_binary(&mut self, &from::Binary { span, op, ty, lhs, rhs }: &'a from::Binary<'a>) -> Expr<'a> {
        let ((signed, unsigned), lhs, rhs) = (instructions(op), self.fold_expr(lhs), self.fold_expr(rhs));
        let instruction = if ty.scalar().is_some_and(Scalar::is_signed) { signed } else { unsigned };
        let is_short = matches!(op, Op::Shl | Op::Shr) && ty.scalar().is_some_and(|ty| ty.bits() < 64);
        let is_stated = is_short && !matches!(rhs, Expr::Word(_)) && self.cx.options.spreads_facts();
        let rhs = if is_stated { self.within(span, 0, 31, rhs) } else { rhs };
        match op {
            Op::Gt | Op::Ge => self.compute(span, instruction, rhs, lhs),
            Op::Add | Op::Sub | Op::Mul | Op::Shl => {
                self.kept_in(span, ty, self.compute(span, instruction, lhs, rhs))
            }
            Op::Div if instruction == BinOp::Div => {
                self.kept_in(span, ty, self.compute(span, instruction, lhs, rhs))
            }
            _ => self.compute(span, instruction, lhs, rhs),
        }
    }

    fn fold_unary(&mut self, &from::Unary { span, op, ty, operand }: &'a from::Unary<'a>) -> Expr<'a> {
        let (operand, ones) = (self.fold_expr(operand), ty.scalar().map_or(1, |ty| ty.width().mask()));
        match op {
            UnaryOp::Negate => {
                self.kept_in(span, ty, self.compute(span, BinOp::Sub, self.word(span, 0), operand))
            }
            UnaryOp::Complement | UnaryOp::Not => {
                self.compute(span, BinOp::Xor, operand, self.word(span, ones))
            }
        }
    }

    fn fold_convert(
        &mut self,
        &from::Convert { span, how, to, from, operand }: &'a from::Convert<'a>,
    ) -> Expr<'a> {
        let operand = self.fold_expr(operand);
        match how {
            _ if from.scalar().is_none_or(|from| to.holds(from.least()) && to.holds(from.greatest())) => {
                operand
            }
            Conversion::As => self.fitting(span, to, operand),
            Conversion::Wrap => self.wrapped(span, to, operand),
        }
    }

    fn fold_float(&mut self, &from::Float { span, op, operands }: &'a from::Float<'a>) -> Expr<'a> {
        let operands = self.fold_expr_list(operands);
        let word = match (op.keeps_bits(), op.result().float(), operands[0]) {
            (false, ..) => self.cx.node(ComputeFloat { span, op, operands }),
            (true, Some(format), Expr::Word(bits)) => self.word(span, format.width().extend(bits.value)),
            (true, Some(sysi_ir::Float::F32), bits) => self.wrapped(span, Scalar::I32, bits),
            (true, _, same) => same,
        };
        op.result().scalar().map_or(word, |ty| self.wrapped(span, ty, word))
    }

    fn fold_advance(
        &mut self,
        &from::Advance { span, address, index, stride }: &'a from::Advance<'a>,
    ) -> Expr<'a> {
        let (address, index) = (self.fold_expr(address), self.fold_expr(index));
        let bytes = match stride {
            1 => index,
            _ if stride.is_power_of_two() => {
                self.compute(span, BinOp::Shl, index, self.word(span, stride.ilog2().into()))
            }
            _ => self.compute(span, BinOp::Mul, index, self.word(span, stride.into())),
        };
        self.compute(span, BinOp::Add, address, bytes)
    }
}
