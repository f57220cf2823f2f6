//! The types of integer literals, found by unification.
//!
//! A body is walked twice by the same code. The first walk only learns which types are forced on
//! which literals. In the last every type is known, so it builds the tree and reports errors. If the
//! first had to put off a generic's call for want of a literal's type, a third walk comes between them.

use ena::unify::{EqUnifyValue, InPlaceUnificationTable, UnifyKey};
use rustc_hash::FxHashMap;

use sysi_ir::{Scalar, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unknown(u32);

impl UnifyKey for Unknown {
    type Value = Option<Demanded>;

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Unknown {
        Unknown(index)
    }

    fn tag() -> &'static str {
        "literal"
    }
}

/// The type that some use demands of a literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Demanded(Scalar);

impl EqUnifyValue for Demanded {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ty {
    Known(Type),
    /// Only in the first walk.
    Literal(Unknown),
    /// Of a form with an error. It fits everywhere, so that one mistake is reported once.
    Error,
}

impl Ty {
    pub const UNIT: Ty = Ty::Known(Type::Unit);
    pub const NEVER: Ty = Ty::Known(Type::Never);
    pub const BOOL: Ty = Ty::Known(Type::Bool);
    pub const I64: Ty = Ty::Known(Type::I64);

    /// The type to write in the tree, which is thrown away unless the type is known.
    pub fn written(self) -> Type {
        if let Ty::Known(ty) = self { ty } else { Type::I64 }
    }

    /// The type, if it is one that a rule can object to.
    pub fn definite(self) -> Option<Type> {
        if let Ty::Known(ty) = self { Some(ty).filter(|&ty| ty != Type::Never) } else { None }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Walk {
    First,
    Again,
    #[default]
    Last,
}

#[derive(Default)]
pub struct Literals {
    table: InPlaceUnificationTable<Unknown>,
    by_node: FxHashMap<usize, Unknown>,
    pub walk: Walk,
    pub has_put_off: bool,
}

impl Literals {
    pub fn is_learning(&self) -> bool {
        self.walk != Walk::Last
    }

    /// A literal's type, if something has demanded one by now.
    pub fn settled(&mut self, ty: Ty) -> Ty {
        let Ty::Literal(unknown) = ty else { return ty };
        self.table.probe_value(unknown).map_or(ty, |demanded| Ty::Known(demanded.0.into()))
    }

    /// The type of the literal at `node`: `i64` if nothing forces another.
    pub fn of<T>(&mut self, node: &T) -> Ty {
        let unknown =
            *self.by_node.entry(std::ptr::from_ref(node).addr()).or_insert_with(|| self.table.new_key(None));
        match self.is_learning() {
            true => Ty::Literal(unknown),
            false => {
                Ty::Known(self.table.probe_value(unknown).map_or(Type::I64, |demanded| demanded.0.into()))
            }
        }
    }

    /// The one type of two forms, if they can have one.
    pub fn join(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        match (a, b) {
            (Ty::NEVER, other) | (other, Ty::NEVER) => Some(other),
            (Ty::Error, _) | (_, Ty::Error) => Some(Ty::Error),
            (Ty::Literal(x), Ty::Literal(y)) => self.table.unify_var_var(x, y).ok().map(|()| a),
            (Ty::Literal(unknown), Ty::Known(ty)) | (Ty::Known(ty), Ty::Literal(unknown)) => {
                self.table.unify_var_value(unknown, Some(Demanded(ty.scalar()?))).ok().map(|()| Ty::Known(ty))
            }
            _ => (a == b).then_some(a),
        }
    }
}
