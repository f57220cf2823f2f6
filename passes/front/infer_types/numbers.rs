//! Types `abs`, `saturate`, the rotations and the forms that count or move bits.
//!
//!     (clz a)  =>  (sysi:clz:w32:32 a)
//!
//! Claim: in a specification each has the value that it has in code. A call is of a function of `std/built-in.sysp`,
//! which is proved to give what the matching `spec` says.

use sysi_ir::float::Operation;
use sysi_ir::form::Build;
use sysi_ir::syntax::{SpecialOp, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Op, UnaryOp};
use sysi_ir::{Name, Scalar, Span, Type};

use super::code::{Body, Typed};
use super::instances::Argument;
use super::literals::Ty;
use super::specs::TypedSpec;
use super::{Checked, Failed};

/// The shift in the direction of a rotation, and the other.
fn shifts(op: SpecialOp) -> [Op; 2] {
    if op == SpecialOp::Rotl { [Op::Shl, Op::Shr] } else { [Op::Shr, Op::Shl] }
}

impl<'a> Body<'_, '_, 'a> {
    fn word_for(&mut self, node: &from::Special, ty: Type) -> Checked<Scalar> {
        ty.scalar().filter(|ty| ty.is_word()).ok_or_else(|| {
            self.error(node.span, format!("`{}` takes words, such as `w32`, not `{ty}`", node.op))
        })
    }

    fn bit_routine(&mut self, span: Span, name: &str, ty: Scalar) -> Checked<Name> {
        self.tables.built_in(span, name, &[Argument::Type(ty.into()), Argument::Number(ty.bits().into())])
    }

    /// `abs`, a rotation, or a form whose operands and result are words of one type.
    pub fn on_number(&mut self, node: &'a from::Special<'a>) -> Checked<Typed<'a>> {
        let (cx, span) = (self.cx, node.span);
        let (&first, rest) = node.operands.split_first().ok_or(Failed)?;
        let (value, found) = self.value(first);
        let found = if found == Ty::NEVER { self.literals.of(node) } else { found };
        let second = rest.first().map(|&it| {
            if node.op == SpecialOp::MulHigh {
                (self.check(it, found), found.written())
            } else {
                self.typed_integer(it)
            }
        });
        let Ty::Known(ty) = found else { return Ok((value, found)) };
        if let (SpecialOp::Abs, Type::Float(format)) = (node.op, ty) {
            return Ok((self.float(span, Operation::Abs.on(format), &[value]), found));
        }
        let expr = match (node.op, second) {
            (SpecialOp::Abs, _) => {
                let ty = ty
                    .scalar()
                    .filter(|ty| !ty.is_word())
                    .ok_or_else(|| self.error(span, format!("`abs` takes a checked integer, not `{ty}`")))?;
                cx.node(Abs { span, ty, operand: value })
            }
            (SpecialOp::Rotl | SpecialOp::Rotr, Some(count)) => {
                let (ty, left) = (self.word_for(node, ty)?, node.op == SpecialOp::Rotl);
                cx.node(Rotate { span, ty, word: value, count: self.index(count), left })
            }
            (op, second) => {
                let (word, operands) = (self.word_for(node, ty)?, [value, second.map_or(value, |it| it.0)]);
                let callee = match self.any_secret(&operands) {
                    true => {
                        let arguments = [
                            Argument::Type(self.tables.secret(span, ty)?),
                            Argument::Number(word.bits().into()),
                        ];
                        self.tables.built_in(span, op.as_str(), &arguments)?
                    }
                    false => self.bit_routine(span, op.as_str(), word)?,
                };
                cx.node(Call {
                    span,
                    callee,
                    args: cx.list([value].into_iter().chain(second.map(|it| it.0)).map(|it| self.given(it))),
                })
            }
        };
        Ok((expr, found))
    }

    fn saturated_type(&mut self, span: Span, ty: Type) -> Checked<Scalar> {
        self.tables
            .layouts
            .strip(ty)
            .scalar()
            .ok_or_else(|| self.error(span, format!("`saturate` gives an integer or a word, not `{ty}`")))
    }

    pub fn saturate(&mut self, span: Span, wanted: Type, operand: from::Expr<'a>) -> Checked<Typed<'a>> {
        let (to, (value, from)) = (self.saturated_type(span, wanted)?, self.value(operand));
        let (found, from) = (
            Ty::Known(to.into()),
            self.literals.by_default(Some(from).filter(|it| *it != Ty::NEVER).unwrap_or(Ty::I64)),
        );
        let value = match from.float() {
            Some(format) => self.saturated_float(span, to, format, value),
            None => {
                let from = from.scalar().ok_or_else(|| {
                    self.error(operand.span(), format!("expected an integer or a word, found `{from}`"))
                })?;
                self.cx.node(Saturate { span, to, from, operand: value })
            }
        };
        Ok((self.coerce(span, (value, found), wanted), found))
    }

    pub fn spec_saturate(&mut self, span: Span, wanted: Type, operand: from::Expr<'a>) -> TypedSpec<'a> {
        let to = self.saturated_type(span, wanted)?;
        let number = match self.spec(operand, None)? {
            (float, Type::Float(format)) => self.spec_saturated_float(span, to, format, float),
            (operand, Type::Scalar(_)) => self.cx.node(SpecNumber { span, operand }),
            typed => self.spec_as(operand.span(), typed, Type::Int)?,
        };
        let operand = self.pair(
            span,
            Op::Max,
            self.pair(span, Op::Min, number, self.spec_int(to.greatest())),
            self.spec_int(to.least()),
        );
        Ok((if to.is_word() { self.cx.node(SpecWrap { span, to, operand }) } else { operand }, to.into()))
    }

    /// As code computes them, so that the same terms come out.
    pub fn spec_on_number(&mut self, node: &from::Special<'a>, wanted: Option<Type>) -> TypedSpec<'a> {
        let (cx, span, needed) =
            (self.cx, node.span, wanted.filter(|ty| ty.is_word()).or(Some(Scalar::W64.into())));
        match (node.op, node.operands) {
            (SpecialOp::Abs, &[operand]) => {
                let typed =
                    self.repeated(span, |this| this.spec(operand, wanted.filter(|ty| ty.float().is_some())))?;
                if let (operand, ty @ Type::Float(format)) = typed {
                    return Ok((self.spec_float(span, Operation::Abs.on(format), &[operand]), ty));
                }
                let operand = self.spec_as(operand.span(), typed, Type::Int)?;
                Ok((
                    self.pair(
                        span,
                        Op::Max,
                        operand,
                        cx.node(SpecUnary { span, op: UnaryOp::Negate, operand }),
                    ),
                    Type::Int,
                ))
            }
            (SpecialOp::Rotl | SpecialOp::Rotr, &[word, count]) => {
                let ((word, ty), count) =
                    self.repeated(span, |this| Ok((this.spec(word, needed)?, this.spec_number(count)?)))?;
                let (ty, [forth, back]) = (self.word_for(node, ty)?, shifts(node.op));
                let literal = |value| cx.node(SpecWord { span, ty, value });
                let negated =
                    self.pair(span, Op::Sub, literal(0), cx.node(SpecWrap { span, to: ty, operand: count }));
                let rest = self.pair(span, Op::And, negated, literal((ty.bits() - 1).into()));
                Ok((
                    self.pair(
                        span,
                        Op::Or,
                        self.pair(span, forth, word, count),
                        self.pair(span, back, word, rest),
                    ),
                    ty.into(),
                ))
            }
            (op, operands) => {
                let typed = self.alike(operands, needed)?;
                let ty = self.word_for(node, typed.first().ok_or(Failed)?.1)?;
                let args = typed
                    .into_iter()
                    .map(|it| self.spec_as(span, it, ty.into()))
                    .collect::<Checked<Vec<_>>>()?;
                Ok((
                    cx.node(SpecApply {
                        span,
                        callee: self.bit_routine(span, &format!("{op}-of"), ty)?,
                        args: cx.list(args),
                    }),
                    ty.into(),
                ))
            }
        }
    }
}
