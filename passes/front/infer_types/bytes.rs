//! Types the loads and stores of an integer in a row of bytes.
//!
//! Claim: the row's elements are bytes and the value is an integer or a word. `expand-bytes` adds the obligations.

use sysi_ir::form::Build;
use sysi_ir::syntax::{Builtin, SpecialOp, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::{Scalar, Span, Type};

use super::code::Body;
use super::specs::TypedSpec;
use super::{Checked, Failed};

fn is_big(node: &from::Special) -> bool {
    matches!(node.op, SpecialOp::LoadBe | SpecialOp::StoreBe)
}

impl<'a> Body<'_, '_, 'a> {
    fn check_bytes(&mut self, span: Span, container: Type) -> Checked<()> {
        let byte =
            container.element().and_then(|it| self.tables.layouts.concealed(it).unwrap_or(it).scalar());
        match byte {
            Some(Scalar::U8 | Scalar::W8) => Ok(()),
            _ => Err(self.error(span, format!("expected a row of `u8` or `w8`, found `{container}`"))),
        }
    }

    fn number_type(&mut self, span: Span, ty: Type) -> Checked<Scalar> {
        ty.scalar().ok_or_else(|| self.error(span, format!("bytes hold an integer or a word, not `{ty}`")))
    }

    /// The type of the row, its place, and the index in it. The bounds of a slice are those of the form, at `span`.
    fn bytes(
        &mut self,
        span: Span,
        row: from::Expr<'a>,
        at: from::Expr<'a>,
    ) -> Checked<(Type, Place<'a>, Expr<'a>)> {
        let (whole, ends) = if let from::Expr::Operation(&from::Operation {
            op: Builtin::Slice,
            operands: &[base, lo, hi],
            ..
        }) = row
        {
            (base, Some([lo, hi]))
        } else {
            (row, None)
        };
        let (base, container) = self.place(whole).map(|(base, ty)| (base, ty.written()))?;
        let (ends, at) = (ends.map(|ends| ends.map(|end| self.slice_end(end))), self.any_index(at));
        self.check_bytes(row.span(), container)?;
        let Some([lo, hi]) = ends else { return Ok((container, base, at)) };
        Ok((self.slice_of(span, container)?, self.cx.node(PlaceSlice { span, container, base, lo, hi }), at))
    }

    pub fn load(
        &mut self,
        node: &from::Special,
        ty: Type,
        row: from::Expr<'a>,
        at: from::Expr<'a>,
    ) -> Checked<Expr<'a>> {
        let (span, big) = (node.span, is_big(node));
        let (ty, (container, row, at)) = (self.number_type(span, ty)?, self.bytes(span, row, at)?);
        Ok(self.cx.node(LoadBytes { span, ty, container, row, at, big }))
    }

    pub fn store(
        &mut self,
        node: &from::Special,
        row: from::Expr<'a>,
        at: from::Expr<'a>,
        value: from::Expr<'a>,
    ) -> Checked<Expr<'a>> {
        let (span, big) = (node.span, is_big(node));
        let ((container, row, at), (value, ty)) = (self.bytes(span, row, at)?, self.typed_integer(value));
        Ok(self.cx.node(StoreBytes { span, ty: ty.scalar().ok_or(Failed)?, container, row, at, value, big }))
    }

    pub fn spec_load(
        &mut self,
        node: &from::Special<'a>,
        ty: Type,
        bytes: from::Expr<'a>,
        at: from::Expr<'a>,
    ) -> TypedSpec<'a> {
        let (cx, span) = (self.cx, node.span);
        let (ty, (row, container), (at, at_type)) =
            (self.number_type(span, ty)?, self.spec(bytes, None)?, self.spec(at, None)?);
        self.check_bytes(bytes.span(), container)?;
        self.number_type(at.span(), if at_type == Type::Int { Type::I64 } else { at_type })?;
        let at = if at_type == Type::Int { at } else { cx.node(SpecNumber { span, operand: at }) };
        Ok((cx.node(SpecLoadBytes { span, ty, row, at, big: is_big(node) }), ty.into()))
    }
}
