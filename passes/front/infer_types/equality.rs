//! In a specification, two structs, arrays or buffers are equal if their parts are.

use sysi_ir::form::Build;
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Connective, Op, Quantifier};
use sysi_ir::{Span, Type};

use super::code::Body;

/// Whether `=` compares these part by part. An array is also a buffer.
pub fn has_like_parts(a: Type, b: Type) -> bool {
    let is_row = |ty| matches!(ty, Type::Array(..) | Type::Buf(_));
    a == b && (a.is_aggregate() || a.is_pair()) || is_row(a) && is_row(b) && a.element() == b.element()
}

impl<'a> Body<'_, '_, 'a> {
    pub fn equal(&mut self, span: Span, ty: Type, [lhs, rhs]: [Spec<'a>; 2]) -> Spec<'a> {
        let cx = self.cx;
        let parts: Vec<Spec> = if let Some(element) = ty.element() {
            let (index, [hi, other]) =
                (self.fresh.name(), [lhs, rhs].map(|base| cx.node(SpecLen { span, base })));
            let at = cx.node(SpecVar { span, name: index });
            let claim =
                self.equal(span, element, [lhs, rhs].map(|base| cx.node(SpecGet { span, base, index: at })));
            let each = SpecQuantified {
                span,
                quantifier: Quantifier::Forall,
                index,
                lo: self.spec_int(0),
                hi,
                claim,
            };
            vec![self.equal(span, Type::Int, [hi, other]), cx.node(each)]
        } else if let Type::Struct(owner) = ty {
            let fields = self.tables.layouts.fields(owner).to_vec();
            let part = |field: sysi_ir::abi::FieldLayout| {
                self.equal(
                    span,
                    field.ty,
                    [lhs, rhs].map(|base| cx.node(SpecField { span, base, name: field.name })),
                )
            };
            fields.into_iter().map(part).collect()
        } else {
            return cx.node(SpecBinary { span, op: Op::Eq, lhs, rhs });
        };
        if parts.is_empty() {
            return cx.node(SpecBool { span, value: true });
        }
        cx.node(SpecLogic { span, op: Connective::And, operands: cx.list(parts) })
    }
}
