//! The `where` of a type and the `invariant` of a struct. Each becomes a `spec`, which the type names.
//!
//!     (type Percent u8 (where (<= self 100)))  =>  (spec Percent#1 ((self int)) bool (<= self 100))
//!
//! Claim: a value that becomes one of a type with a `where` is marked by `narrow`, since whatever stores, passes or
//! returns one calls `coerce`.

use sysi_ir::form::Build;
use sysi_ir::syntax::{ClauseKind, RoutineKind, resolved as from};
use sysi_ir::tree::typed::{Expr, Narrow};
use sysi_ir::{Mode, Name, Span, Type};

use super::code::{Body, Typed};
use super::literals::Ty;
use super::tables::Tables;

impl<'a> Tables<'_, 'a> {
    /// Declares what a type that has just been laid out says of its values.
    pub fn constrain(&mut self, owner: Name, clauses: &[from::Clause<'a>]) {
        let (cx, ty, mut own) = (self.cx, self.layouts.plain(Type::Struct(owner)).in_spec(), Vec::new());
        for &from::Clause { span, claim, .. } in clauses.iter().filter(|it| it.kind == ClauseKind::Invariant)
        {
            let (name, known) =
                (owner.with_suffix(own.len() + 1), |ty| cx.node(from::TypeExprKnown { span, ty }));
            let params =
                cx.list([from::Param { span, mode: Mode::Value, name: "self".into(), ty: known(ty) }]);
            let (kind, result, body) = (RoutineKind::Spec, known(Type::Bool), cx.list([claim]));
            self.declare(cx.node(from::Routine {
                span,
                kind,
                name,
                library: false,
                params,
                result,
                attributes: &[],
                clauses: &[],
                body,
            }));
            self.predicate_of.insert(name, owner);
            own.push(name);
        }
        self.predicates.add(&self.layouts, owner, own);
    }

    fn has_where(&self, ty: Type) -> bool {
        self.layouts.base(ty).is_some_and(|base| !self.predicates.own(ty).is_empty() || self.has_where(base))
    }
}

impl<'a> Body<'_, '_, 'a> {
    /// A value that is stored, passed or returned as `ty`.
    pub fn coerce(&mut self, span: Span, (value, found): Typed<'a>, ty: Type) -> Expr<'a> {
        self.expect(span, found, Ty::Known(self.tables.layouts.strip(ty)));
        if self.tables.has_where(ty) { self.cx.node(Narrow { span: value.span(), ty, value }) } else { value }
    }
}
