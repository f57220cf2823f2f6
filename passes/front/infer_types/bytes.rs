//! Types the loads and stores of an integer in a row of bytes, as one access for each byte.
//!
//!     (load-be u16 xs at)  =>  (wrap u16 (| (<< (as w16 (get xs at)) 8) (as w16 (get xs (+ at 1)))))

use sysi_ir::form::Build;
use sysi_ir::syntax::{Builtin, SpecialOp, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Conversion, Op};
use sysi_ir::{Code, Scalar, Span, Type};

use super::build::Bound;
use super::code::Body;
use super::{Checked, Failed};

/// A row whose operands have run, and where in it the integer lies.
struct Bytes<'a> {
    base: Place<'a>,
    container: Type,
    byte: Scalar,
    ends: Option<[Bound<'a>; 2]>,
    at: Bound<'a>,
}

/// The word of an integer's width, and for each of its bytes in the row, the bit at which that starts.
fn shifts(op: SpecialOp, ty: Scalar) -> (Scalar, Vec<u32>) {
    let word = ty.word();
    let upward = (0..ty.bits()).step_by(8);
    (
        word,
        if matches!(op, SpecialOp::LoadLe | SpecialOp::StoreLe) {
            upward.collect()
        } else {
            upward.rev().collect()
        },
    )
}

impl<'a> Body<'_, '_, 'a> {
    fn byte_of(&mut self, span: Span, container: Type) -> Checked<Scalar> {
        let byte = container
            .element()
            .and_then(|it| self.tables.concealed(it).unwrap_or(it).scalar())
            .filter(|ty| [Scalar::U8, Scalar::W8].contains(ty));
        byte.ok_or_else(|| self.error(span, format!("expected a row of `u8` or `w8`, found `{container}`")))
    }

    fn number_type(&mut self, span: Span, ty: Type) -> Checked<Scalar> {
        ty.scalar().ok_or_else(|| self.error(span, format!("bytes hold an integer or a word, not `{ty}`")))
    }

    fn bytes(
        &mut self,
        steps: &mut Vec<Expr<'a>>,
        row: from::Expr<'a>,
        at: from::Expr<'a>,
    ) -> Checked<Bytes<'a>> {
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
        let (base, container) = self.place(whole)?;
        let (base, container) = (self.pinned(steps, base), container.written());
        let ends = ends.map(|ends| {
            ends.map(|end| {
                let end = self.slice_end(end);
                self.bind(steps, end, Type::I64)
            })
        });
        let (at, ty) = self.typed_integer(at);
        Ok(Bytes {
            base,
            container,
            byte: self.byte_of(row.span(), container)?,
            ends,
            at: self.bind(steps, at, ty),
        })
    }

    /// Proves that `count` bytes lie within the row, and gives their places.
    fn places(
        &mut self,
        steps: &mut Vec<Expr<'a>>,
        span: Span,
        row: &Bytes<'a>,
        count: usize,
    ) -> Vec<Place<'a>> {
        let (cx, &Bytes { base, container, at, .. }, zero) = (self.cx, row, self.spec_int(0));
        let length =
            self.bind(steps, cx.node(Len { span: base.span(), container, place: base }), Type::I64).number;
        let (mut room, mut first) =
            (length, self.converted(span, Conversion::As, Scalar::I64, at.ty, at.value));
        let less = |lhs, rhs| cx.node(SpecBinary { span: Span::NONE, op: Op::Sub, lhs, rhs });
        if let Some([lo, hi]) = row.ends {
            steps.push(self.ordered(span, Code::Bounds, &[zero, lo.number, hi.number, length]));
            (room, first) =
                (less(hi.number, lo.number), self.binary(span, Op::Add, Scalar::I64, lo.value, first));
        }
        steps.push(self.ordered(
            span,
            Code::Bounds,
            &[zero, at.number, less(room, self.spec_int(count as u32))],
        ));
        let first = self.bind(steps, first, Type::I64).value;
        let index = |step: u32| self.binary(span, Op::Add, Scalar::I64, first, self.int(Scalar::I64, step));
        (0..count as u32)
            .map(|step| cx.node(PlaceElement { span, container, base, index: index(step) }))
            .collect()
    }

    pub fn load(
        &mut self,
        node: &from::Special,
        ty: Type,
        row: from::Expr<'a>,
        at: from::Expr<'a>,
    ) -> Checked<Expr<'a>> {
        let (span, mut steps) = (node.span, Vec::new());
        let (ty, row) = (self.number_type(span, ty)?, self.bytes(&mut steps, row, at)?);
        let (word, shifts) = shifts(node.op, ty);
        let parts = self.places(&mut steps, span, &row, shifts.len()).into_iter().zip(shifts).map(
            |(place, shift)| {
                let byte = self.cx.node(Read { span, ty: row.byte.into(), place });
                self.shifted(
                    span,
                    Op::Shl,
                    word,
                    self.converted(span, Conversion::Wrap, word, row.byte.into(), byte),
                    shift,
                )
            },
        );
        let joined = parts.reduce(|lhs, rhs| self.binary(span, Op::Or, word, lhs, rhs)).ok_or(Failed)?;
        Ok(self.block(span, steps, self.converted(span, Conversion::Wrap, ty, word.into(), joined)))
    }

    pub fn store(
        &mut self,
        node: &from::Special,
        row: from::Expr<'a>,
        at: from::Expr<'a>,
        value: from::Expr<'a>,
    ) -> Checked<Expr<'a>> {
        let (span, mut steps) = (node.span, Vec::new());
        let (row, (value, ty)) = (self.bytes(&mut steps, row, at)?, self.typed_integer(value));
        let (word, shifts) = shifts(node.op, ty.scalar().ok_or(Failed)?);
        let value =
            self.bind(&mut steps, self.converted(span, Conversion::Wrap, word, ty, value), word.into()).value;
        for (place, shift) in self.places(&mut steps, span, &row, shifts.len()).into_iter().zip(shifts) {
            let value = self.converted(
                span,
                Conversion::Wrap,
                row.byte,
                word.into(),
                self.shifted(span, Op::Shr, word, value, shift),
            );
            steps.push(self.cx.node(Set { span, ty: row.byte.into(), place, value }));
        }
        let claims = self.enclosing_claims(self.cx.node(PlaceElement {
            span,
            container: row.container,
            base: row.base,
            index: value,
        }));
        steps.extend(
            (!claims.is_empty())
                .then(|| self.cx.node::<Expr, _>(Prove { span, proof: self.proof_of(span, claims) })),
        );
        Ok(self.cx.node(Do { span, body: self.cx.list(steps) }))
    }

    pub fn spec_load(
        &mut self,
        node: &from::Special<'a>,
        ty: Type,
        row: from::Expr<'a>,
        at: from::Expr<'a>,
    ) -> Checked<(Spec<'a>, Type)> {
        let (cx, span) = (self.cx, node.span);
        let pair = |op, lhs, rhs| -> Spec { cx.node(SpecBinary { span, op, lhs, rhs }) };
        let (ty, (base, container), (at, at_type)) =
            (self.number_type(span, ty)?, self.spec(row, None)?, self.spec(at, None)?);
        self.byte_of(row.span(), container)?;
        self.number_type(at.span(), if at_type == Type::Int { Type::I64 } else { at_type })?;
        let at = if at_type == Type::Int { at } else { cx.node(SpecNumber { span, operand: at }) };
        let (word, shifts) = shifts(node.op, ty);
        let parts = (0u32..).zip(shifts).map(|(step, shift)| {
            let operand = cx.node(SpecGet { span, base, index: pair(Op::Add, at, self.spec_int(step)) });
            pair(Op::Shl, cx.node(SpecWrap { span, to: word, operand }), self.spec_int(shift))
        });
        let operand = parts.reduce(|lhs, rhs| pair(Op::Or, lhs, rhs)).ok_or(Failed)?;
        Ok((cx.node(SpecWrap { span, to: ty, operand }), ty.into()))
    }
}
