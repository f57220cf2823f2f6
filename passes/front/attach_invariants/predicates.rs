//! Which types say something of their values.
//!
//! Claim: a type that is not constrained has no predicate at any depth, since a struct is added after all that it
//! holds.

use rustc_hash::FxHashMap;
use sysi_ir::abi::Layouts;
use sysi_ir::{Name, Type};

/// The `spec`s that each struct or alias has itself, if it or one of its parts has any.
#[derive(Default)]
pub struct Predicates(FxHashMap<Name, Vec<Name>>);

impl Predicates {
    /// For each struct, after those that it holds.
    pub fn add(&mut self, layouts: &Layouts, owner: Name, own: Vec<Name>) {
        if !own.is_empty() || layouts.fields(owner).iter().any(|field| self.constrain(field.ty)) {
            self.0.insert(owner, own);
        }
    }

    pub fn are_none(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether anything is said of a type's values, or of their parts.
    pub fn constrain(&self, ty: Type) -> bool {
        if let Type::Struct(name) = ty {
            self.0.contains_key(&name)
        } else {
            ty.element().is_some_and(|it| self.constrain(it))
        }
    }

    pub fn own(&self, ty: Type) -> &[Name] {
        if let Type::Struct(name) = ty { self.0.get(&name).map_or(&[], Vec::as_slice) } else { &[] }
    }

    /// Whether a shared place's type says more than the clauses of a struct do, which the prover keeps itself.
    pub fn need_guard(&self, layouts: &Layouts, ty: Type) -> bool {
        self.constrain(ty) && (layouts.base(ty).is_some() || !matches!(ty, Type::Struct(_)))
    }
}
