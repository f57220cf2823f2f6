//! Types `free`. What an enum or the elements of a row own is taken out and freed part by part.
//!
//!     (free slots)  =>  (let #by1 slots) (for (#by2 0 8) (free (replace (get #by1 #by2) (zero ...)))) (dissolve #by1)

use sysi_ir::form::Build;
use sysi_ir::syntax::{Builtin, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::{Scalar, Span, Type};

use super::Checked;
use super::code::Body;

impl<'a> Body<'_, '_, 'a> {
    pub fn free(&mut self, span: Span, op: Builtin, value: from::Expr<'a>) -> Checked<Expr<'a>> {
        let (value, ty) = self.value(value);
        let Some(ty) = ty.definite().map(|ty| self.tables.plain(ty)) else { return Ok(value) };
        match (op, ty) {
            (Builtin::CellsFree, Type::Cells(_)) => {}
            (Builtin::CellsFree, _) => {
                return Err(self.error(span, format!("`cells-free` takes cells, not `{ty}`")));
            }
            (_, Type::Cells(_)) => return Err(self.error(span, "cells are freed by `cells-free`")),
            _ if !ty.has_value() || !self.tables.layouts.is_owning(ty) => {
                return Err(self.error(
                    span,
                    format!("`free` takes a buffer, or a value that owns one, not `{}`", self.shown(ty)),
                ));
            }
            _ => {}
        }
        if self.tables.layouts.frees_by_fields(ty) {
            return Ok(self.cx.node(Free { span, ty, value }));
        }
        let mut steps = Vec::new();
        let name = self.bind(&mut steps, value, ty).name;
        steps.extend(
            [self.emptied(self.cx.node(PlaceVar { span, name }), ty)]
                .into_iter()
                .chain(self.dissolve(span, name, ty)),
        );
        Ok(self.cx.node(Do { span, body: self.cx.list(steps) }))
    }

    /// Frees all that an owning place holds.
    fn emptied(&mut self, place: Place<'a>, ty: Type) -> Expr<'a> {
        let (cx, span, ty, mut steps) = (self.cx, place.span(), self.tables.plain(ty), Vec::new());
        let is_flat = self.tables.layouts.frees_by_fields(ty);
        if let (false, Some(element)) = (is_flat, ty.element()) {
            let (index, lo, hi) =
                (self.fresh.name(), self.int(Scalar::I64, 0), cx.node(Len { span, container: ty, place }));
            let body = self.emptied(
                cx.node(PlaceElement {
                    span,
                    container: ty,
                    base: place,
                    index: cx.node(Var { span, name: index }),
                }),
                element,
            );
            steps.push(cx.node(For {
                span,
                index,
                ty: Scalar::I64,
                visited: None,
                lo,
                hi,
                clauses: &[],
                body,
            }));
        } else if let (false, Type::Struct(owner)) = (is_flat, ty) {
            for (variant, mut fields) in self.tables.groups(owner) {
                fields.retain(|&(_, ty)| self.tables.layouts.is_owning(ty));
                let each: Vec<_> = fields
                    .iter()
                    .map(|&(name, ty)| self.emptied(self.member(place, owner, name), ty))
                    .collect();
                let (body, test) = (
                    cx.node(Do { span, body: cx.list(each) }),
                    self.as_enum(ty).zip(variant).map(|(it, variant)| self.has_variant(it, place, variant)),
                );
                steps.extend(
                    (!fields.is_empty())
                        .then(|| test.map_or(body, |test| cx.node(When { span, test, body }))),
                );
            }
        }
        steps.extend(
            (is_flat || ty.is_pair())
                .then(|| cx.node::<Expr, _>(Free { span, ty, value: self.take(place, ty) })),
        );
        cx.node(Do { span, body: cx.list(steps) })
    }
}
