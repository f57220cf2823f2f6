//! The tree family: typed expressions, from `typed` to `struct-packed`.

mod validate;

pub use self::validate::validate;
pub use super::operator::{Connective, Conversion, Op, Quantifier, UnaryOp};
use super::{BinOp, Bytes, Code, Mode, Name, Privilege, Region, Scalar, Target, Type, Width};

include!(concat!(env!("OUT_DIR"), "/tree.rs"));

/// The declarations of any dialect.
pub trait Declaration<'a> {
    fn as_struct(&self) -> Option<(Name, &'a [forms::Member])>;
}

macro_rules! declarations {
    ($($dialect:ident)*) => {$(
        impl<'a> Declaration<'a> for $dialect::Decl<'a> {
            fn as_struct(&self) -> Option<(Name, &'a [forms::Member])> {
                if let Self::Struct(node) = self { Some((node.name, node.members)) } else { None }
            }
        }
    )*};
}

declarations!(any typed desugared_for checked atomic_expanded platform_explicit slotted laid_out words_explicit struct_packed);
