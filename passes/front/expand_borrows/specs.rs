//! Puts a named place into specifications.
//!
//! Claim: a specification says of the place what it said of the name. Variables have distinct names, so none is
//! captured.

use sysi_ir::form::Build;
use sysi_ir::tree::unborrowed::rewrite::{self, Rewrite};
use sysi_ir::tree::unborrowed::*;

use super::ExpandBorrows;
use super::places::spec_of_place;

impl<'a> ExpandBorrows<'_, 'a> {
    pub(super) fn proof(&mut self, proof: Proof<'a>) -> Proof<'a> {
        if self.named.is_empty() { proof } else { rewrite::proof(self, proof) }
    }

    pub(super) fn clauses(&mut self, clauses: &'a [Clause<'a>]) -> &'a [Clause<'a>] {
        if self.named.is_empty() {
            clauses
        } else {
            self.cx.list(clauses.iter().map(|&it| rewrite::clause(self, it)))
        }
    }
}

impl<'a> Rewrite<'a> for ExpandBorrows<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn replace_spec(&mut self, spec: Spec<'a>) -> Option<Spec<'a>> {
        let Spec::Var(var) = spec else { return None };
        self.named.get(&var.name).map(|&(_, place)| spec_of_place(self.cx, Some(var.span), place))
    }
}
