//! The tree family: typed expressions, from `typed` to `struct-packed`.
//!
//! Claim: a form means the same in each dialect that has it, since all are generated from the specs as parts of one
//! superset.

mod aliases;
pub mod stated;
mod validate;

pub use self::aliases::without_aliases;
pub use self::validate::validate;
pub use super::operator::{Connective, Conversion, Op, Quantifier, SpecOp, UnaryOp, operator_failure};
use super::{
    Attributes, BinOp, Bytes, Code, FloatOp, Mode, Name, Privilege, Region, Scalar, Storage, Target, Type,
    Width,
};

include!(concat!(env!("OUT_DIR"), "/tree.rs"));

/// The parameters and the result type of each `fn` and `extern`.
pub type Signatures<'a> = rustc_hash::FxHashMap<Name, (&'a [forms::Param], Type)>;

impl forms::Fit {
    pub fn holds(self, number: i128) -> bool {
        (self.lo..=self.hi).contains(&number)
    }
}

/// The declarations of any dialect.
pub trait Declaration<'a> {
    fn as_struct(&self) -> Option<(Name, Attributes, &'a [forms::Member])>;
    fn as_function(&self) -> Option<(Name, (&'a [forms::Param], Type))>;
}

impl<'a, D: Declaration<'a>> forms::Program<'a, D> {
    pub fn signatures(&self) -> Signatures<'a> {
        self.decls.iter().filter_map(Declaration::as_function).collect()
    }
}

impl<'a, D: Declaration<'a>> crate::abi::DeclaresStructs for forms::Program<'a, D> {
    fn target(&self) -> Target {
        self.target
    }

    fn structs(&self) -> impl Iterator<Item = (Name, Attributes, impl Iterator<Item = (Name, Type)>)> {
        let structs = self.decls.iter().filter_map(Declaration::as_struct);
        structs.map(|(name, attributes, members)| {
            (name, attributes, members.iter().map(|member| (member.name, member.ty)))
        })
    }
}

macro_rules! declarations {
    ($($dialect:ident)*) => {$(
        impl<'a> Declaration<'a> for $dialect::Decl<'a> {
            fn as_struct(&self) -> Option<(Name, Attributes, &'a [forms::Member])> {
                if let Self::Struct(node) = self { Some((node.name, node.attributes, node.members)) } else { None }
            }

            fn as_function(&self) -> Option<(Name, (&'a [forms::Param], Type))> {
                match *self {
                    Self::Fn(&forms::Fn { name, params, result, .. })
                    | Self::Extern(&forms::Extern { name, params, result, .. }) => Some((name, (params, result))),
                    _ => None,
                }
            }
        }
    )*};
}

declarations!(any typed guarded untried switched unswitched tagged arithmetic partwise emptied bytewise declassified undeferred desugared_for checked branching atomic_expanded platform_explicit slotted words_explicit struct_packed);
