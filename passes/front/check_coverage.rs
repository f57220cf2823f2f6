//! `switched` -> `covered`: a `switch` gets the obligation that one of its cases fits.
//!
//!     (switch n (red a) (blue b))  =>  (assert match (not (= n green)))  (switch n (red a) (blue b))
//!
//! There is one for each variant that has no case, so that an error can name it. Cases that fit everything need none.
//!
//! Claim: once these are proved, a value that fits none of the other cases fits the last.

#[path = "pieces.rs"]
mod pieces;

use crate::fits::{self, covers, covers_all, merged};
use rustc_hash::FxHashMap;
use sysi_framework::{Context, Fresh};
use sysi_ir::abi::Layouts;
use sysi_ir::form::Build;
use sysi_ir::tree::covered::{self as to, *};
use sysi_ir::tree::switched as from;
use sysi_ir::tree::{Connective, Op, UnaryOp};
use sysi_ir::{Code, Name, Span, Type};

use self::CheckCoverage as Builder;

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let mut written = FxHashMap::default();
    for decl in program.decls {
        let from::Decl::Struct(node) = decl else { continue };
        for clause in node.clauses {
            if let from::Clause::Declares(it) = clause {
                written.insert((node.name, it.variant), it.span);
            }
        }
    }
    CheckCoverage { cx, layouts: &Layouts::of_module(&program), fresh: Fresh::new("covered"), written }
        .fold_program(program)
}

struct CheckCoverage<'t, 'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'t Layouts,
    fresh: Fresh,
    /// Where each variant of each enum is declared.
    written: FxHashMap<(Name, Name), Span>,
}

impl<'a> CheckCoverage<'_, '_, 'a> {
    fn claims(
        &self,
        &from::Switch { span, owner, key, name, cases, .. }: &from::Switch<'a>,
    ) -> Vec<Spec<'a>> {
        let (cx, number) = (self.cx, self.bound(span, name, key.into()).number);
        let (covered, all) =
            (merged(cases.iter().flat_map(|case| case.fits).copied()), fits::all(self.layouts, key.into()));
        let Some(owner) = owner else {
            // With an alternative, the claim is not split and blamed in parts.
            let whole =
                || [self.spec_within(span, number, &covered, all), cx.node(SpecBool { span, value: false })];
            return Vec::from_iter(
                (!covers_all(&covered, all)).then(|| self.logic(span, Connective::Or, whole())),
            );
        };
        let missing =
            self.layouts.variants(Type::Struct(owner)).iter().filter(|it| !covers(&covered, it.code));
        let is_not = missing.map(|variant| {
            let operand = self.pair(span, Op::Eq, number, self.spec_int(variant.code));
            let span = self.written.get(&(owner, variant.name)).copied().unwrap_or(span);
            cx.node(SpecUnary { span, op: UnaryOp::Not, operand })
        });
        is_not.collect()
    }
}

impl<'a> FromSwitched<'a> for CheckCoverage<'_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_switch(&mut self, node: &'a from::Switch<'a>) -> Expr<'a> {
        let claims =
            self.claims(node).into_iter().map(|claim| self.obligation(node.span, Code::Match, claim));
        let (steps, switch) = (claims.collect(), walk_switch(self, node));
        self.block(node.span, steps, switch)
    }
}
