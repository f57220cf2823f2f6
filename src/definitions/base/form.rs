//! What the generated dialects build on.
//!
//! Claim: a node holds just the form that it was made from, and a form that a dialect lacks is an error when a dump is
//! read.

use bumpalo::Bump;

use super::{Code, Diagnostic, Span};

/// A nonterminal that has the form `F`.
pub trait Holds<'a, F> {
    fn hold(form: &'a F) -> Self;
}

/// Makes tree nodes.
pub trait Build<'a> {
    fn bump(&self) -> &'a Bump;

    /// A node of whichever nonterminal is wanted that has this form.
    fn node<N: Holds<'a, F>, F: 'a>(&self, form: F) -> N {
        N::hold(self.bump().alloc(form))
    }

    fn list<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> &'a [T] {
        let items: smallvec::SmallVec<[T; 8]> = items.into_iter().collect();
        self.bump().alloc_slice_copy(&items)
    }
}

impl<'a> Build<'a> for &'a Bump {
    fn bump(&self) -> &'a Bump {
        self
    }
}

/// A form of the family that the dialect lacks.
#[derive(Debug)]
pub struct Foreign {
    span: Span,
    keyword: &'static str,
    dialect: &'static str,
}

pub type Narrowed<T> = Result<T, Foreign>;

impl Foreign {
    pub fn new(span: Span, keyword: &'static str, dialect: &'static str) -> Foreign {
        Foreign { span, keyword, dialect }
    }
}

impl From<Foreign> for Diagnostic {
    fn from(Foreign { span, keyword, dialect }: Foreign) -> Diagnostic {
        Diagnostic::error(Code::Ir, span, format!("the dialect `{dialect}` has no form `{keyword}`"))
    }
}

pub fn narrow_all<'a, A, B>(
    arena: &'a Bump,
    items: &[A],
    narrow: fn(&'a Bump, &A) -> Narrowed<B>,
) -> Narrowed<Vec<B>> {
    items.iter().map(|item| narrow(arena, item)).collect()
}
