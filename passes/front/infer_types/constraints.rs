//! The `where` of a type and the `invariant` of a struct. Each becomes a `spec`, and the type then loses it.
//!
//!     (type Percent u8 (where (<= self 100)))  =>  (spec Percent#1 ((self int)) bool (<= self 100))

use sysi_ir::form::Build;
use sysi_ir::syntax::{ClauseKind, RoutineKind, resolved as from};
use sysi_ir::tree::typed::Decl;
use sysi_ir::tree::typed::rewrite::{self, Rewrite};
use sysi_ir::{Mode, Name, Span, Type};

use super::tables::Tables;

#[derive(Clone, Copy)]
pub struct Predicate {
    pub name: Name,
    pub clause: Span,
    pub claim: Span,
}

impl<'a> Tables<'_, 'a> {
    /// Declares what a type that has just been laid out says of its values.
    pub fn constrain(&mut self, owner: Name, clauses: &[from::Clause<'a>]) {
        let (cx, ty, mut own) = (self.cx, self.plain(Type::Struct(owner)).in_spec(), Vec::new());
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
            own.push(Predicate { name, clause: span, claim: claim.span() });
        }
        if !own.is_empty() || self.layouts.fields(owner).iter().any(|field| self.is_constrained(field.ty)) {
            self.predicates.insert(owner, cx.list(own));
        }
    }

    /// Whether anything is said of a type's values, or of their parts.
    pub fn is_constrained(&self, ty: Type) -> bool {
        if let Type::Struct(name) = ty {
            self.predicates.contains_key(&name)
        } else {
            ty.element().is_some_and(|it| self.is_constrained(it))
        }
    }

    pub fn own_predicates(&self, ty: Type) -> &'a [Predicate] {
        if let Type::Struct(name) = ty {
            self.predicates.get(&name).copied().unwrap_or_default()
        } else {
            &[]
        }
    }

    /// Of a type with a `where`.
    pub fn base(&self, ty: Type) -> Option<Type> {
        if let Type::Struct(name) = ty { self.bases.get(&name).copied() } else { None }
    }

    /// The type that a value of this one has in an expression.
    pub fn strip(&self, ty: Type) -> Type {
        self.base(ty).map_or(ty, |base| self.strip(base))
    }

    /// With no `where`, even on its elements.
    pub fn plain(&self, ty: Type) -> Type {
        match self.strip(ty) {
            _ if self.bases.is_empty() => ty,
            Type::Array(&element, length) => Type::Array(self.plain(element).interned(), length),
            Type::Buf(&element) => Type::Buf(self.plain(element).interned()),
            Type::Cells(&element) => Type::Cells(self.plain(element).interned()),
            Type::Seq(&element) => Type::Seq(self.plain(element).interned()),
            ty @ (Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Device(_)
            | Type::Address
            | Type::Struct(_)) => ty,
        }
    }

    pub fn erased(&mut self, decl: Decl<'a>) -> Decl<'a> {
        if self.bases.is_empty() { decl } else { rewrite::decl(self, decl) }
    }
}

impl<'a> Rewrite<'a> for Tables<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn ty(&mut self, ty: Type) -> Type {
        self.plain(ty)
    }
}
