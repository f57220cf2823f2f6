//! Types the operators that only specifications have, and their ways to make a value.
//!
//! Claim: every value that a specification makes has its type. A number is wrapped into a field or an
//! element, and a sequence is cut to the length of a buffer, so a lemma may rely on its parameters' types.

use sysi_ir::form::Build;
use sysi_ir::syntax::{TypeOp, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Op, SpecOp};
use sysi_ir::types::MAX_LEN;
use sysi_ir::{Span, Type};

use super::code::Body;
use super::specs::TypedSpec;
use super::{Checked, Failed};

impl<'a> Body<'_, '_, 'a> {
    fn built(
        &self,
        span: Span,
        op: SpecOp,
        ty: Type,
        operands: impl IntoIterator<Item = Spec<'a>>,
    ) -> Spec<'a> {
        self.cx.node(SpecBuilt { span, op, ty, operands: self.cx.list(operands) })
    }

    /// A row of any kind, as a sequence.
    pub fn as_sequence(&self, row: Spec<'a>, element: &'static Type) -> Spec<'a> {
        self.built(row.span(), SpecOp::Concat, Type::Seq(element), [row])
    }

    pub fn as_buffer(&self, base: Spec<'a>) -> Spec<'a> {
        let span = base.span();
        let hi = self.pair(span, Op::Min, self.cx.node(SpecLen { span, base }), self.spec_int(MAX_LEN));
        self.cx.node(SpecSlice { span, base, lo: self.spec_int(0), hi })
    }

    /// A value as a field or an element of type `ty` keeps it.
    pub fn fitted(&self, operand: Spec<'a>, ty: Type) -> Spec<'a> {
        let checked = self.tables.layouts.plain(ty).scalar().filter(|ty| !ty.is_word());
        checked.map_or(operand, |to| self.cx.node(SpecWrap { span: operand.span(), to, operand }))
    }

    pub fn spec_stored(&mut self, expr: from::Expr<'a>, ty: Type) -> Checked<Spec<'a>> {
        let ty = self.tables.layouts.plain(ty);
        if let (from::Expr::Int(literal), Some(scalar)) = (expr, ty.scalar()) {
            self.check_fits(literal, scalar)?;
        }
        self.spec_of_type(expr, ty.in_spec()).map(|value| self.fitted(value, ty))
    }

    fn all_stored(
        &mut self,
        exprs: &[from::Expr<'a>],
        types: impl Iterator<Item = Type>,
    ) -> Checked<Vec<Spec<'a>>> {
        let each: Vec<_> = exprs.iter().zip(types).map(|(&expr, ty)| self.spec_stored(expr, ty)).collect();
        each.into_iter().collect()
    }

    pub fn spec_new(&mut self, node: &from::AtType<'a>) -> TypedSpec<'a> {
        let (span, ty) =
            (node.span, self.tables.value_type(node.ty).map(|ty| self.tables.layouts.plain(ty))?);
        if node.op == TypeOp::Zero {
            return self
                .tables
                .check_has_zero(ty, span)
                .map(|()| (self.built(span, SpecOp::Zero, ty, []), ty));
        }
        let (real, _) = self.parted_from_ghosts(span, ty, node.operands)?;
        let mut types = self.part_types(span, ty, real.len())?;
        types.extend(self.tables.ghosts_of(ty).iter().map(|it| it.1));
        let parts = self.all_stored(node.operands, types.into_iter())?;
        Ok((self.built(span, SpecOp::New, ty, parts), ty))
    }

    pub fn spec_built(&mut self, op: SpecOp, node: &from::Special<'a>) -> TypedSpec<'a> {
        let span = node.span;
        if let (SpecOp::SeqOf, Some(element)) = (op, node.ty) {
            let ty = self.tables.sequence_of(element)?;
            let parts = self.all_stored(node.operands, ty.element().into_iter().cycle())?;
            return Ok((self.built(span, op, ty, parts), ty));
        } else if let (SpecOp::Pow, &[base, exponent]) = (op, node.operands) {
            let (base, exponent) =
                (self.spec_of_type(base, Type::Int), self.spec_of_type(exponent, Type::Int));
            return Ok((self.built(span, op, Type::Int, [base?, exponent?]), Type::Int));
        }
        let (&written, rest) = node.operands.split_first().ok_or(Failed)?;
        let (first, found) = self.spec(written, None)?;
        let element = found.row().ok_or_else(|| {
            self.error(
                written.span(),
                format!("`{op}` takes a sequence, a buffer or an array, not `{}`", self.shown(found)),
            )
        })?;
        let ty = Type::Seq(element);
        let (rest, result) = match (op, rest) {
            (SpecOp::Concat, _) => (self.all_stored(rest, std::iter::repeat(ty))?, ty),
            (SpecOp::Permutation, &[other]) => (vec![self.spec_of_type(other, ty)?], Type::Bool),
            (SpecOp::Update, &[index, value]) => {
                (vec![self.spec_as_int(index)?, self.spec_stored(value, *element)?], ty)
            }
            (SpecOp::Count, &[value]) => (vec![self.spec_of_type(value, element.in_spec())?], Type::Int),
            _ => return Err(self.error(span, format!("expected `{}`", node.op.shape().0))),
        };
        Ok((self.built(span, op, ty, [first].into_iter().chain(rest)), result))
    }
}
