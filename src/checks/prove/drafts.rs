//! Clauses that inference drafts for loops.
//!
//! Claim: a draft cannot make a wrong proof pass. It is validated and proved as a clause of its loop, just
//! as if it had been written there.

use bumpalo::Bump;
use sysi_ir::form::Build;
use sysi_ir::tree::checked::rewrite::{self, Rewrite};
use sysi_ir::tree::checked::*;
use sysi_ir::{Name, Unit};

use super::index::{Index, is_transparent, name_of};

const BEFORE: &str = "#entry";

/// An `invariant` or a `decreases` that a loop might have had. Its span is no place in the source, and
/// tells it from every other clause.
#[derive(Clone)]
pub struct Draft<'a> {
    pub within: &'a Loop<'a>,
    pub clause: Clause<'a>,
    pub text: String,
}

impl Draft<'_> {
    /// What a drafted invariant calls the value that a variable had before its loop.
    pub fn before(variable: Name) -> Name {
        Name::new(&format!("{variable}{BEFORE}"))
    }

    /// The variable that such a name stands for.
    pub fn variable(name: Name) -> Option<Name> {
        name.as_str().strip_suffix(BEFORE).map(Name::new)
    }
}

/// What tells a loop from every other, even a copy of it.
pub fn identity(node: &Loop) -> usize {
    std::ptr::from_ref(node).addr()
}

struct Insertion<'d, 'a> {
    arena: &'a Bump,
    drafts: &'d [&'d Draft<'a>],
}

impl<'a> Rewrite<'a> for Insertion<'_, 'a> {
    fn arena(&self) -> &'a Bump {
        self.arena
    }

    fn name(&mut self, name: Name) -> Name {
        Draft::variable(name).unwrap_or(name)
    }

    fn replace_expr(&mut self, expr: Expr<'a>) -> Option<Expr<'a>> {
        let (Expr::Loop(node), arena) = (expr, self.arena) else { return None };
        let own = self.drafts.iter().filter(|it| identity(it.within) == identity(node)).map(|it| it.clause);
        let clauses: Vec<_> = node.clauses.iter().copied().chain(own).collect();
        let clauses = arena.list(clauses.into_iter().map(|clause| rewrite::clause(self, clause)));
        Some(arena.node(Loop {
            clauses,
            body: rewrite::expr(self, node.body),
            test: rewrite::expr(self, node.test),
            ..*node
        }))
    }
}

/// Whether a declaration would still have its types and scopes with these clauses.
pub fn are_valid(index: &Index, decl: Decl, drafts: &[&Draft]) -> bool {
    let arena = &Bump::new();
    let each = index.decls.iter().map(|&other| match other {
        _ if name_of(other) == name_of(decl) => rewrite::decl(&mut Insertion { arena, drafts }, decl),
        Decl::Fn(&Fn { span, name, library, params, result, .. }) if !is_transparent(other) => {
            arena.node(Extern { span, name, library, params, result, clauses: &[] })
        }
        Decl::Struct(_)
        | Decl::Fn(_)
        | Decl::Extern(_)
        | Decl::SpecFn(_)
        | Decl::Lemma(_)
        | Decl::Data(_) => other,
    });
    let decls = arena.list(each.collect::<Vec<_>>());
    Unit::Checked(Program { target: index.target, decls }).validate(arena).is_ok()
}
