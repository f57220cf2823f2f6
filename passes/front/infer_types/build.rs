//! Pieces of typed code, for the forms that stand for several.

use sysi_ir::form::Build;
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Connective, Conversion, Op};
use sysi_ir::{Code, Name, Scalar, Span, Type};

use super::code::Body;

/// An operand that has been given a variable, so that it runs once.
#[derive(Clone, Copy)]
pub struct Bound<'a> {
    pub name: Name,
    pub ty: Type,
    pub value: Expr<'a>,
    /// For an integer or a word, its number.
    pub number: Spec<'a>,
}

impl<'a> Body<'_, '_, 'a> {
    pub fn bind(&mut self, steps: &mut Vec<Expr<'a>>, value: Expr<'a>, ty: Type) -> Bound<'a> {
        let (cx, span, name) = (self.cx, value.span(), self.fresh.name());
        steps.push(cx.node(Let { span, name, ty, value }));
        let operand = cx.node(SpecVar { span, name });
        let number = if ty.is_word() { cx.node(SpecNumber { span, operand }) } else { operand };
        Bound { name, ty, value: cx.node(Var { span, name }), number }
    }

    pub fn block(&self, span: Span, steps: Vec<Expr<'a>>, last: Expr<'a>) -> Expr<'a> {
        if steps.is_empty() {
            last
        } else {
            self.cx.node(Do { span, body: self.cx.list(steps.into_iter().chain([last])) })
        }
    }

    pub fn int(&self, ty: Scalar, value: impl Into<i128>) -> Expr<'a> {
        self.cx.node(Int { span: Span::NONE, ty, value: value.into() })
    }

    pub fn spec_int(&self, value: impl Into<i128>) -> Spec<'a> {
        self.cx.node(SpecInt { span: Span::NONE, value: value.into() })
    }

    pub fn binary(&self, span: Span, op: Op, ty: Scalar, lhs: Expr<'a>, rhs: Expr<'a>) -> Expr<'a> {
        self.cx.node(Binary { span, op, ty: ty.into(), lhs, rhs })
    }

    pub fn shifted(&self, span: Span, op: Op, ty: Scalar, word: Expr<'a>, count: u32) -> Expr<'a> {
        if count == 0 { word } else { self.binary(span, op, ty, word, self.int(Scalar::I64, count)) }
    }

    pub fn converted(
        &self,
        span: Span,
        how: Conversion,
        to: Scalar,
        from: Type,
        operand: Expr<'a>,
    ) -> Expr<'a> {
        if from == to.into() { operand } else { self.cx.node(Convert { span, how, to, from, operand }) }
    }

    /// The obligation that no number is above the next.
    pub fn ordered(&self, span: Span, code: Code, numbers: &[Spec<'a>]) -> Expr<'a> {
        let each = numbers.windows(2).map(|both| self.pair(span, Op::Le, both[0], both[1]));
        self.obligation(
            span,
            code,
            self.cx.node(SpecLogic { span, op: Connective::And, operands: self.cx.list(each) }),
        )
    }

    pub fn obligation(&self, span: Span, code: Code, claim: Spec<'a>) -> Expr<'a> {
        self.cx.node(Prove { span, proof: self.cx.node(ProofAssert { span, code, claim }) })
    }

    pub fn pair(&self, span: Span, op: Op, lhs: Spec<'a>, rhs: Spec<'a>) -> Spec<'a> {
        self.cx.node(SpecBinary { span, op, lhs, rhs })
    }

    /// Of any number of operands.
    pub fn logic(
        &self,
        span: Span,
        op: Connective,
        operands: impl IntoIterator<Item = Spec<'a>>,
    ) -> Spec<'a> {
        match *self.cx.list(operands.into_iter().collect::<Vec<_>>()) {
            [] => self.cx.node(SpecBool { span, value: op == Connective::And }),
            [only] => only,
            ref operands => self.cx.node(SpecLogic { span, op, operands }),
        }
    }

    pub fn given(&self, value: Expr<'a>) -> Arg<'a> {
        self.cx.node(ArgValue { span: value.span(), value })
    }

    /// Marks a form that the proof takes on trust, for `sysi report` and `--deny-assume`.
    pub fn assumed(&self, span: Span, form: Expr<'a>) -> Expr<'a> {
        let claim = self.cx.node(SpecBool { span, value: true });
        self.block(
            span,
            vec![self.cx.node(Prove { span, proof: self.cx.node(ProofAssume { span, claim }) })],
            form,
        )
    }
}
