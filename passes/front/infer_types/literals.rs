//! The types of literals, found by unification.
//!
//! A body is walked twice by the same code. The first walk only learns which types are forced on
//! which literals. In the last every type is known, so it builds the tree and reports errors. If the
//! first had to put off a generic's call for want of a literal's type, a third walk comes between them.
//!
//! Claim: a literal has the one type that its uses demand, or else its default. Two demands that differ do not unify,
//! and the last walk then reports them.

use ena::unify::{InPlaceUnificationTable, UnifyKey, UnifyValue};
use rustc_hash::FxHashMap;

use sysi_ir::{Float, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unknown(u32);

impl UnifyKey for Unknown {
    type Value = Demanded;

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

/// The type that some use demands of a literal, or else the one that it has by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Demanded {
    ty: Type,
    is_firm: bool,
}

impl UnifyValue for Demanded {
    type Error = ();

    fn unify_values(a: &Demanded, b: &Demanded) -> Result<Demanded, ()> {
        let is_alike = a.ty.float().is_some() == b.ty.float().is_some();
        (is_alike && (a.ty == b.ty || !a.is_firm || !b.is_firm))
            .then_some(if a.is_firm { *a } else { *b })
            .ok_or(())
    }
}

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
        let demanded = self.table.probe_value(unknown);
        if demanded.is_firm { Ty::Known(demanded.ty) } else { ty }
    }

    /// The type that a form has if nothing more is demanded of it.
    pub fn by_default(&mut self, ty: Ty) -> Type {
        if let Ty::Literal(unknown) = ty { self.table.probe_value(unknown).ty } else { ty.written() }
    }

    /// The type of the integer literal at `node`: `i64` if nothing forces another.
    pub fn of<T>(&mut self, node: &T) -> Ty {
        self.with_default(node, Type::I64)
    }

    pub fn of_decimal<T>(&mut self, node: &T) -> Ty {
        self.with_default(node, Type::Float(Float::F64))
    }

    fn with_default<T>(&mut self, node: &T, ty: Type) -> Ty {
        let new = || self.table.new_key(Demanded { ty, is_firm: false });
        let unknown = *self.by_node.entry(std::ptr::from_ref(node).addr()).or_insert_with(new);
        if self.is_learning() { Ty::Literal(unknown) } else { Ty::Known(self.table.probe_value(unknown).ty) }
    }

    /// The one type of two forms, if they can have one.
    pub fn join(&mut self, a: Ty, b: Ty) -> Option<Ty> {
        match (a, b) {
            (Ty::NEVER, other) | (other, Ty::NEVER) => Some(other),
            (Ty::Error, _) | (_, Ty::Error) => Some(Ty::Error),
            (Ty::Literal(x), Ty::Literal(y)) => self.table.unify_var_var(x, y).ok().map(|()| a),
            (Ty::Literal(unknown), Ty::Known(ty)) | (Ty::Known(ty), Ty::Literal(unknown)) => ty
                .bits()
                .and_then(|_| self.table.unify_var_value(unknown, Demanded { ty, is_firm: true }).ok())
                .map(|()| Ty::Known(ty)),
            _ => (a == b).then_some(a),
        }
    }
}
