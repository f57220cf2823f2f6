//! What a type says of a value, and the contracts and assertions that say so.
//!
//! Claim: the claims of a type are every `where` and `invariant` in it: of each element under a `forall`, and of an
//! enum's field under its variant. They follow the type's parts, and no type contains itself.

use sysi_ir::form::Build;
use sysi_ir::tree::guarded::*;
use sysi_ir::tree::{Connective, Quantifier};
use sysi_ir::{Code, Mode, Name, Span, Type};

use super::AttachInvariants;

/// Each with the place of its clause.
pub type Claims<'a> = Vec<(Span, Spec<'a>)>;

/// A place that a variable's name, or a global's, stands for.
#[derive(Clone, Copy)]
pub struct Root<'a> {
    pub name: Name,
    pub ty: Type,
    pub value: Spec<'a>,
}

impl<'a> AttachInvariants<'_, '_, 'a> {
    pub fn own_claims(&self, ty: Type, value: Spec<'a>) -> Claims<'a> {
        let claim = |&callee: &Name| {
            let [clause, span] = self.written[&callee];
            (clause, self.cx.node(SpecApply { span, callee, args: self.cx.list([value]) }))
        };
        self.predicates.own(ty).iter().map(claim).collect()
    }

    /// The `where` of a type, and of those that it is another name for.
    pub fn where_claims(&self, ty: Type, value: Spec<'a>) -> Claims<'a> {
        self.layouts
            .base(ty)
            .map_or(Vec::new(), |base| [self.where_claims(base, value), self.own_claims(ty, value)].concat())
    }

    /// All that a type says of a value and of its parts.
    pub fn claims(&mut self, ty: Type, value: Spec<'a>) -> Claims<'a> {
        let (cx, span, stripped, mut claims) = (self.cx, value.span(), self.layouts.strip(ty), Vec::new());
        if !self.predicates.constrain(ty) {
            return claims;
        } else if let Some(element) = stripped.element() {
            let (index, lo, hi) =
                (self.fresh.name(), self.spec_int(0), cx.node(SpecLen { span, base: value }));
            let each = cx.node(SpecGet { span, base: value, index: cx.node(SpecVar { span, name: index }) });
            let all = |claim: Spec<'a>| {
                cx.node(SpecQuantified {
                    span: claim.span(),
                    quantifier: Quantifier::Forall,
                    index,
                    lo,
                    hi,
                    claim,
                })
            };
            claims.extend(self.claims(element, each).into_iter().map(|(clause, claim)| (clause, all(claim))));
        } else if let Type::Struct(owner) = stripped {
            for (variant, (name, ty)) in self
                .layouts
                .groups(owner)
                .into_iter()
                .flat_map(|(it, own)| own.into_iter().map(move |field| (it, field)))
            {
                for (clause, claim) in self.claims(ty, cx.node(SpecField { span, base: value, name })) {
                    let guarded = |it| {
                        self.logic(claim.span(), Connective::Implies, [self.spec_is(span, value, it), claim])
                    };
                    claims.push((clause, variant.map_or(claim, guarded)));
                }
            }
        }
        [claims, self.own_claims(stripped, value), self.where_claims(ty, value)].concat()
    }

    pub fn root(&self, span: Span, name: Name, ty: Type) -> Root<'a> {
        Root { name, ty, value: self.cx.node(SpecVar { span, name }) }
    }

    pub fn kept(&mut self, Root { name: root, ty, value }: Root<'a>) -> Vec<Spec<'a>> {
        self.claims(ty, value)
            .into_iter()
            .map(|(span, claim)| self.cx.node(SpecKept { span, root, claim }))
            .collect()
    }

    /// What a function's types ask of its callers, and promise them.
    pub fn contract(&mut self, span: Span, params: &[Param], result: Type) -> Vec<Clause<'a>> {
        let (cx, mut clauses) = (self.cx, Vec::new());
        for param in params.iter().filter(|param| param.mode != Mode::Shared) {
            for claim in self.kept(self.root(param.span, param.name, param.ty)) {
                clauses.push(cx.node(Requires { span: claim.span(), claim }));
                clauses.extend(
                    (param.mode == Mode::Mut)
                        .then(|| cx.node::<Clause, _>(Ensures { span: claim.span(), claim })),
                );
            }
        }
        let promised =
            self.kept(Root { name: "result".into(), ty: result, value: cx.node(SpecResult { span }) });
        clauses.extend(
            promised.into_iter().map(|claim| cx.node::<Clause, _>(Ensures { span: claim.span(), claim })),
        );
        clauses
    }

    pub fn invariants(&mut self, roots: &[Root<'a>]) -> Vec<Clause<'a>> {
        let claims: Vec<_> = roots.iter().flat_map(|&root| self.kept(root)).collect();
        claims.into_iter().map(|claim| self.cx.node(Invariant { span: claim.span(), claim })).collect()
    }

    pub fn proof_of(&self, site: Span, claims: Claims<'a>) -> Proof<'a> {
        let cx = self.cx;
        let step = |(span, claim)| {
            cx.node(ProofAssert {
                span: site,
                code: Code::Invariant,
                claim: cx.node(SpecKept { span, root: "self".into(), claim }),
            })
        };
        cx.node(ProofDo { span: site, steps: cx.list(claims.into_iter().map(step)) })
    }

    /// The value, which has the type `ty`, once `claims` are proved of it.
    pub fn such_that(
        &mut self,
        value: Expr<'a>,
        ty: Type,
        claims: impl FnOnce(&mut Self, Spec<'a>) -> Claims<'a>,
    ) -> Expr<'a> {
        let (span, name) = (value.span(), self.fresh.name());
        match claims(self, self.cx.node(SpecVar { span, name })) {
            claims if claims.is_empty() || ty == Type::Never => value,
            claims => self.cx.node(SuchThat { span, name, ty, value, proof: self.proof_of(span, claims) }),
        }
    }

    /// A struct that is made, or taken from a whole variable.
    pub fn whole(&mut self, value: Expr<'a>, ty: Type) -> Expr<'a> {
        if self.is_data || self.predicates.own(ty).is_empty() {
            value
        } else {
            self.such_that(value, ty, |this, it| this.own_claims(ty, it))
        }
    }

    /// A value whose parts were all made from nothing.
    pub fn blank(&mut self, value: Expr<'a>, ty: Type) -> Expr<'a> {
        if !self.is_data && self.predicates.constrain(ty) {
            self.such_that(value, self.layouts.strip(ty), |this, it| this.claims(ty, it))
        } else {
            value
        }
    }

    /// A body of type `ty`, and the proof of `claims` at each way out of it.
    pub fn proving_after(&self, span: Span, claims: Claims<'a>, ty: Type, body: Expr<'a>) -> Expr<'a> {
        if claims.is_empty() {
            return body;
        }
        let steps = self.cx.list([self.cx.node(Prove { span, proof: self.proof_of(span, claims) })]);
        self.cx.node(Defer { span, ty, action: self.cx.node(Do { span, body: steps }), body })
    }
}
