//! Writes each form on floats as operators of the one table, in code and in specifications alike.
//!
//!     (> a b)     =>  (float flt.s b a)            1.5  =>  (float fmv.w.x (w32 0x3FC00000))
//!     (as i8 x)   =>  (assert (< -129.0 x 128.0)) (wrap i8 (wrap i32 (float fcvt.w.s x)))
//!
//! Claim: each form has its value and its obligation. Only `as` to an integer has one, and operands that are swapped or
//! repeated are first given variables, so each runs once and in order.

use sysi_framework::Context;
use sysi_ir::float::{Operation, Whole};
use sysi_ir::form::Build;
use sysi_ir::syntax::{SpecialOp, resolved as from};
use sysi_ir::tree::typed::{self, *};
use sysi_ir::tree::{Connective, Conversion, Op, UnaryOp};
use sysi_ir::{Code, Float as Format, FloatOp, Scalar, Span, Type};

use super::code::{Body, Typed};
use super::literals::Ty;
use super::specs::TypedSpec;
use super::tables::Tables;
use super::{Checked, Failed};

pub fn of_bits<'a>(cx: &Context<'a>, span: Span, format: Format, bits: u64) -> Expr<'a> {
    let operands = cx.list([cx.node(Int { span, ty: format.word(), value: bits.into() })]);
    cx.node(typed::Float { span, op: Operation::FromBits.on(format), operands })
}

pub fn is_on_float(op: SpecialOp) -> bool {
    use SpecialOp::*;
    matches!(op, Sqrt | Fma | IsNan | ToBits | FromBits)
}

/// Whether the form has whatever width its place wants, as `(sqrt 2.0)` has.
pub fn is_of_decimals(node: &from::Special) -> bool {
    matches!(node.op, SpecialOp::Sqrt | SpecialOp::Fma | SpecialOp::Abs)
        && node.operands.iter().all(|it| matches!(it, from::Expr::Decimal(_)))
}

/// The operation of an operator that takes floats. `>` and `>=` swap their operands, and `!=` is negated.
fn operation(op: Op) -> Operation {
    match op {
        Op::Add => Operation::Add,
        Op::Sub => Operation::Sub,
        Op::Mul => Operation::Mul,
        Op::Div => Operation::Div,
        Op::Min => Operation::Min,
        Op::Max => Operation::Max,
        Op::Lt | Op::Gt => Operation::Lt,
        Op::Le | Op::Ge => Operation::Le,
        Op::Eq | Op::Ne => Operation::Eq,
        Op::Rem | Op::And | Op::Or | Op::Xor | Op::Shl | Op::Shr => unreachable!("`{op}` takes no floats"),
    }
}

fn in_order<T>(op: Op, [a, b]: [T; 2]) -> [T; 2] {
    if matches!(op, Op::Gt | Op::Ge) { [b, a] } else { [a, b] }
}

impl Tables<'_, '_> {
    pub fn holds_float(&self, ty: Type) -> bool {
        match ty.element() {
            Some(element) => self.holds_float(element),
            None => ty.float().is_some() || self.layouts.parts(ty).any(|(_, part)| self.holds_float(part)),
        }
    }
}

impl<'a> Body<'_, '_, 'a> {
    pub fn float(&self, span: Span, op: FloatOp, operands: &[Expr<'a>]) -> Expr<'a> {
        self.cx.node(typed::Float { span, op, operands: self.cx.list(operands.iter().copied()) })
    }

    pub fn spec_float(&self, span: Span, op: FloatOp, operands: &[Spec<'a>]) -> Spec<'a> {
        self.cx.node(SpecFloat { span, op, operands: self.cx.list(operands.iter().copied()) })
    }

    fn spec_of_bits(&self, span: Span, format: Format, bits: u64) -> Spec<'a> {
        let word = self.cx.node(SpecWord { span, ty: format.word(), value: bits.into() });
        self.spec_float(span, Operation::FromBits.on(format), &[word])
    }

    fn rounded(&mut self, &from::Decimal { span, digits }: &from::Decimal, format: Format) -> Checked<u64> {
        format.nearest(digits.0.as_str()).filter(|&bits| format.is_finite(bits)).ok_or_else(|| {
            let greatest = format.source(format.infinity() - 1);
            self.error(
                span,
                format!("{} does not fit `{format}`, whose greatest number is {greatest}", digits.0),
            )
        })
    }

    pub fn decimal(&mut self, node: &'a from::Decimal) -> Checked<Typed<'a>> {
        let found = self.literals.of_decimal(node);
        let format = found.written().float().unwrap_or(Format::F64);
        Ok((of_bits(self.cx, node.span, format, self.rounded(node, format)?), found))
    }

    pub fn spec_decimal(&mut self, node: &from::Decimal, needed: Option<Type>) -> TypedSpec<'a> {
        let format = needed.and_then(Type::float).unwrap_or(Format::F64);
        self.rounded(node, format)
            .map(|bits| (self.spec_of_bits(node.span, format, bits), Type::Float(format)))
    }

    /// An operator on two or more floats. Each runs once, in order.
    pub fn on_floats(&mut self, span: Span, op: Op, format: Format, operands: &[Expr<'a>]) -> Expr<'a> {
        let (cx, table, mut steps) = (self.cx, operation(op).on(format), Vec::new());
        if !op.is_comparison() {
            return operands[1..]
                .iter()
                .fold(operands[0], |so_far, &next| self.float(span, table, &[so_far, next]));
        }
        let are_named = operands.len() > 2 || matches!(op, Op::Gt | Op::Ge);
        let name = |&value| match are_named && !super::pieces::is_plain(value) {
            true => self.bind(&mut steps, value, Type::Float(format)).value,
            false => value,
        };
        let operands: Vec<Expr> = operands.iter().map(name).collect();
        let tests = operands.windows(2).map(|both| {
            let operand = self.float(span, table, &in_order(op, [both[0], both[1]]));
            if op == Op::Ne {
                cx.node(Unary { span, op: UnaryOp::Not, ty: Type::Bool, operand })
            } else {
                operand
            }
        });
        let all = match *cx.list(tests) {
            [only] => only,
            ref operands => cx.node(Logic { span, op: Connective::And, operands }),
        };
        self.block(span, steps, all)
    }

    /// An operator of a specification, on two operands of any one type.
    pub fn pair_of(&self, span: Span, op: Op, ty: Type, operands: [Spec<'a>; 2]) -> Spec<'a> {
        let Type::Float(format) = ty else { return self.pair(span, op, operands[0], operands[1]) };
        let operand = self.spec_float(span, operation(op).on(format), &in_order(op, operands));
        if op == Op::Ne { self.cx.node(SpecUnary { span, op: UnaryOp::Not, operand }) } else { operand }
    }

    fn format_for(&mut self, node: &from::Special, ty: Type) -> Checked<Format> {
        let wanted = if node.op == SpecialOp::FromBits { "gives" } else { "takes" };
        ty.float().ok_or_else(|| {
            self.error(node.span, format!("`{}` {wanted} an `f32` or an `f64`, not `{ty}`", node.op))
        })
    }

    /// One of the forms of [`is_on_float`].
    pub fn on_float(&mut self, node: &'a from::Special<'a>, named: Option<Type>) -> Checked<Typed<'a>> {
        let (span, mut found, mut operands) = (node.span, Ty::NEVER, Vec::new());
        if let Some(wanted) = named {
            let op = Operation::FromBits.on(self.format_for(node, self.tables.layouts.strip(wanted))?);
            let (word, found) =
                (self.check(node.operands[0], Ty::Known(op.operand())), Ty::Known(op.result()));
            return Ok((self.coerce(span, (self.float(span, op, &[word]), found), wanted), found));
        }
        for &operand in node.operands {
            let (value, ty) = self.value(operand);
            let mixed = || {
                format!("`{}` takes one type, but has `{}` and `{}`", node.op, found.written(), ty.written())
            };
            found = self.literals.join(found, ty).ok_or_else(|| self.error(span, mixed()))?;
            operands.push(value);
        }
        let found = if found == Ty::NEVER { self.literals.of_decimal(node) } else { found };
        let ty = if found == Ty::Error { return Err(Failed) } else { self.literals.by_default(found) };
        let (format, mut steps) = (self.format_for(node, ty)?, Vec::new());
        Ok(if node.op == SpecialOp::IsNan {
            let value = self.bind(&mut steps, operands[0], ty).value;
            let differs = self.on_floats(span, Op::Ne, format, &[value, value]);
            (self.block(span, steps, differs), Ty::BOOL)
        } else if node.op == SpecialOp::ToBits {
            // Until the operand's width is known, so is the word's.
            let is_open = matches!(self.literals.settled(found), Ty::Literal(_))
                && self.literals.walk == super::literals::Walk::First;
            self.literals.has_put_off |= is_open;
            let word = if is_open { Ty::Error } else { Ty::Known(format.word().into()) };
            (self.float(span, Operation::ToBits.on(format), &operands), word)
        } else {
            let operation = if node.op == SpecialOp::Sqrt { Operation::Sqrt } else { Operation::Fma };
            (self.float(span, operation.on(format), &operands), found)
        })
    }

    pub fn spec_on_float(
        &mut self,
        node: &from::Special<'a>,
        named: Option<Type>,
        needed: Option<Type>,
    ) -> TypedSpec<'a> {
        let span = node.span;
        if let Some(named) = named {
            let op = Operation::FromBits.on(self.format_for(node, self.tables.layouts.strip(named))?);
            let word = self.spec_of_type(node.operands[0], op.operand())?;
            return Ok((self.spec_float(span, op, &[word]), op.result()));
        }
        let typed =
            self.repeated(span, |this| this.alike(node.operands, needed.filter(|ty| ty.float().is_some())))?;
        let (ty, format) = (typed[0].1, self.format_for(node, typed[0].1)?);
        let operands = typed.into_iter().map(|it| self.spec_as(span, it, ty)).collect::<Checked<Vec<_>>>()?;
        if node.op == SpecialOp::IsNan {
            return Ok((self.pair_of(span, Op::Ne, ty, [operands[0]; 2]), Type::Bool));
        }
        let others = if node.op == SpecialOp::Sqrt { Operation::Sqrt } else { Operation::Fma };
        let op = if node.op == SpecialOp::ToBits { Operation::ToBits } else { others }.on(format);
        Ok((self.spec_float(span, op, &operands), op.result()))
    }

    pub fn same_bits(&mut self, span: Span, operands: &[from::Expr<'a>]) -> TypedSpec<'a> {
        let [(lhs, ty), (rhs, other)] = self.alike(operands, None)?[..] else { return Err(Failed) };
        if ty != other && !super::equality::has_like_parts(ty, other) {
            return Err(self.error(span, format!("`same-bits` takes one type, but has `{ty}` and `{other}`")));
        }
        if !super::equality::has_like_parts(ty, ty)
            && !ty.in_spec().is_word()
            && ![Type::Int, Type::Bool].contains(&ty)
            && ty.float().is_none()
        {
            return Err(self.error(span, format!("`same-bits` cannot compare `{ty}`")));
        }
        Ok((self.cx.node(SpecEqual { span, ty, lhs, rhs, by_bits: true }), Type::Bool))
    }

    fn unconvertible(&mut self, span: Span, format: Format, from: Type) -> Failed {
        self.error(span, format!("`as` makes an `{format}` from an integer, a word or a float, not `{from}`"))
    }

    pub fn as_float(&mut self, span: Span, format: Format, written: from::Expr<'a>) -> Checked<Expr<'a>> {
        if let from::Expr::Decimal(_) = written {
            return Ok(self.check(written, Ty::Known(Type::Float(format))));
        }
        let (operand, from) = self.value(written);
        let from = from.definite().unwrap_or(Type::Float(format));
        match (from.float(), from.scalar()) {
            (Some(own), _) if own == format => Ok(operand),
            (Some(_), _) => Ok(self.float(span, Operation::Resize.on(format), &[operand])),
            (_, Some(ty)) => {
                let whole = Whole::holding(ty);
                let word = self.converted(span, Conversion::Wrap, whole.scalar().word(), from, operand);
                Ok(self.float(span, Operation::FromInt(whole).on(format), &[word]))
            }
            (None, None) => Err(self.unconvertible(span, format, from)),
        }
    }

    /// An `int` beyond 64 bits is first saturated.
    pub fn spec_as_float(&mut self, span: Span, format: Format, written: from::Expr<'a>) -> TypedSpec<'a> {
        let needed = matches!(written, from::Expr::Decimal(_)).then_some(Type::Float(format));
        let (operand, from) = self.repeated(span, |this| this.spec(written, needed))?;
        let convert = |whole: Whole, operand| {
            let word = self.cx.node(SpecWrap { span, to: whole.scalar().word(), operand });
            self.spec_float(span, Operation::FromInt(whole).on(format), &[word])
        };
        let float = match (from.float(), from.scalar()) {
            (Some(own), _) if own == format => operand,
            (Some(_), _) => self.spec_float(span, Operation::Resize.on(format), &[operand]),
            (_, Some(ty)) => convert(Whole::holding(ty), operand),
            _ if from == Type::Int => {
                let with = |op, number: i128| self.pair(span, op, operand, self.spec_int(number));
                let then = convert(Whole::I64, with(Op::Max, i64::MIN.into()));
                let otherwise = convert(Whole::U64, with(Op::Min, u64::MAX.into()));
                self.cx.node(SpecIf { span, test: with(Op::Le, i64::MAX.into()), then, otherwise })
            }
            (None, None) => return Err(self.unconvertible(span, format, from)),
        };
        Ok((float, Type::Float(format)))
    }

    /// Toward zero, as the narrowest integer that an instruction gives and that holds `to`.
    fn toward_zero(&self, span: Span, to: Scalar, format: Format, float: Expr<'a>) -> (Expr<'a>, Scalar) {
        let (whole, op) = (Whole::holding(to).scalar(), Operation::ToInt(Whole::holding(to)).on(format));
        (self.converted(span, Conversion::Wrap, whole, op.result(), self.float(span, op, &[float])), whole)
    }

    pub fn spec_truncated(&self, span: Span, to: Scalar, format: Format, float: Spec<'a>) -> Spec<'a> {
        let operand = self.spec_float(span, Operation::ToInt(Whole::holding(to)).on(format), &[float]);
        self.cx.node(SpecWrap { span, to: Whole::holding(to).scalar(), operand })
    }

    /// It fits if it lies strictly between the integers just outside the type. The upper one is a power of two.
    /// Where the lower one is no float, no float lies between it and the type's least.
    pub fn truncated(&mut self, span: Span, to: Scalar, format: Format, operand: Expr<'a>) -> Expr<'a> {
        let (ty, mut steps) = (Type::Float(format), Vec::new());
        let float = self.bind(&mut steps, operand, ty);
        let ends = [to.least() - 1, to.least(), to.greatest() + 1];
        let [below, least, above] = ends.map(|end| format.nearest(&end.to_string()).expect("an integer"));
        let [low, high] = [below, above].map(|bits| self.spec_of_bits(span, format, bits));
        let from_below =
            self.pair_of(span, if below == least { Op::Le } else { Op::Lt }, ty, [low, float.number]);
        let from_above = self.pair_of(span, Op::Lt, ty, [float.number, high]);
        steps.push(self.obligation(
            span,
            Code::Conversion,
            self.logic(span, Connective::And, [from_below, from_above]),
        ));
        let (number, whole) = self.toward_zero(span, to, format, float.value);
        self.block(span, steps, self.converted(span, Conversion::Wrap, to, whole.into(), number))
    }

    pub fn saturated_float(&mut self, span: Span, to: Scalar, format: Format, operand: Expr<'a>) -> Expr<'a> {
        let mut steps = Vec::new();
        let float = self.bind(&mut steps, operand, Type::Float(format)).value;
        let (number, whole) = self.toward_zero(span, to, format, float);
        let (test, then) = (
            self.on_floats(span, Op::Eq, format, &[float, float]),
            self.cx.node(Saturate { span, to, from: whole, operand: number }),
        );
        self.block(
            span,
            steps,
            self.cx.node(If { span, ty: to.into(), test, then, otherwise: self.int(to, 0) }),
        )
    }

    /// An `int` that is yet to be brought within `to`.
    pub fn spec_saturated_float(&self, span: Span, to: Scalar, format: Format, float: Spec<'a>) -> Spec<'a> {
        let (test, then) = (
            self.pair_of(span, Op::Eq, Type::Float(format), [float; 2]),
            self.spec_truncated(span, to, format, float),
        );
        self.cx.node(SpecIf { span, test, then, otherwise: self.spec_int(0) })
    }
}
