//! Writes the contracts that a programmer would, had types no `where` and structs no `invariant`. They are
//! proved like any other, so a mistake here loses an error or a fact, and no safety.
//!
//!     (fn f ((mut p Percent)) ...)  =>  (requires (kept p (Percent#1 p))) (ensures (kept p (Percent#1 p)))

use sysi_ir::form::Build;
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Connective, Quantifier};
use sysi_ir::{Code, Mode, Name, Span, Type};

use super::code::{Body, Typed};
use super::literals::Ty;

/// Each with the place of its clause.
pub type Claims<'a> = Vec<(Span, Spec<'a>)>;

/// A place that a variable's name, or a global's, stands for.
#[derive(Clone, Copy)]
pub struct Root<'a> {
    pub name: Name,
    pub ty: Type,
    pub value: Spec<'a>,
}

impl<'a> Body<'_, '_, 'a> {
    pub fn own_claims(&self, ty: Type, value: Spec<'a>) -> Claims<'a> {
        let apply = |span, callee| self.cx.node(SpecApply { span, callee, args: self.cx.list([value]) });
        self.tables.own_predicates(ty).iter().map(|it| (it.clause, apply(it.claim, it.name))).collect()
    }

    /// The `where` of a type, and of those that it is another name for.
    pub fn where_claims(&self, ty: Type, value: Spec<'a>) -> Claims<'a> {
        self.tables
            .base(ty)
            .map_or(Vec::new(), |base| [self.where_claims(base, value), self.own_claims(ty, value)].concat())
    }

    /// All that a type says of a value and of its parts.
    pub fn claims(&mut self, ty: Type, value: Spec<'a>) -> Claims<'a> {
        let (cx, span, stripped, mut claims) = (self.cx, value.span(), self.tables.strip(ty), Vec::new());
        if !self.tables.is_constrained(ty) {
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
                .tables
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
    fn such_that(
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

    /// A value that is stored, passed or returned as `wanted`.
    pub fn coerce(&mut self, span: Span, (value, found): Typed<'a>, wanted: Type) -> Expr<'a> {
        let ty = self.tables.strip(wanted);
        self.expect(span, found, Ty::Known(ty));
        if ty == wanted { value } else { self.such_that(value, ty, |this, it| this.where_claims(wanted, it)) }
    }

    /// A struct that is made, or taken from a whole variable.
    pub fn whole(&mut self, value: Expr<'a>, ty: Type) -> Expr<'a> {
        if self.tables.own_predicates(ty).is_empty() {
            value
        } else {
            self.such_that(value, ty, |this, it| this.own_claims(ty, it))
        }
    }

    /// A value whose parts were all made from nothing.
    pub fn blank(&mut self, value: Expr<'a>, ty: Type) -> Expr<'a> {
        if self.tables.is_constrained(ty) {
            self.such_that(value, self.tables.strip(ty), |this, it| this.claims(ty, it))
        } else {
            value
        }
    }

    /// Whether a write to the place can break what the type of something around it says.
    fn is_enclosed(&mut self, place: Place<'a>) -> bool {
        std::iter::successors(super::places::base_of(place), |&it| super::places::base_of(it))
            .collect::<Vec<_>>()
            .into_iter()
            .any(|it| {
                let ty = self.declared_type(it);
                !self.tables.own_predicates(ty).is_empty()
            })
    }

    /// What must hold again once a place, whose operands are variables, has been written.
    pub fn enclosing_claims(&mut self, place: Place<'a>) -> Claims<'a> {
        let (Some(base), true) = (super::places::base_of(place), self.is_enclosed(place)) else {
            return Vec::new();
        };
        let (ty, value) = (self.declared_type(base), self.spec_of_place(base));
        let is_whole_variable = matches!(base, Place::Var(_) | Place::Global(_));
        let own = if is_whole_variable { Vec::new() } else { self.own_claims(self.tables.strip(ty), value) };
        [own, self.where_claims(ty, value), self.enclosing_claims(base)].concat()
    }

    /// A form of type `ty` that writes `places`, and then proves what they may have broken.
    pub fn writing(
        &mut self,
        ty: Type,
        mut places: Vec<Place<'a>>,
        form: impl FnOnce(Vec<Place<'a>>) -> Expr<'a>,
    ) -> Expr<'a> {
        let (mut steps, mut claims) = (Vec::new(), Vec::new());
        for place in &mut places {
            if !self.literals.is_learning() && self.is_enclosed(*place) {
                let (remembering, again) = self.remembered(&mut steps, *place);
                claims.extend(self.enclosing_claims(again));
                *place = remembering;
            }
        }
        let written = form(places);
        let proved = if claims.is_empty() { written } else { self.such_that(written, ty, |_, _| claims) };
        self.block(written.span(), steps, proved)
    }

    pub fn called(&mut self, span: Span, callee: Name, mut args: Vec<Arg<'a>>, result: Type) -> Expr<'a> {
        let cx = self.cx;
        let written = |arg: &Arg<'a>| {
            if let Arg::Lend(lent) = *arg { Some(lent).filter(|it| it.mode != Mode::Ref) } else { None }
        };
        self.writing(result, args.iter().filter_map(written).map(|lent| lent.place).collect(), |places| {
            for ((lent, arg), place) in
                args.iter_mut().filter_map(|arg| Some((written(arg)?, arg))).zip(places)
            {
                *arg = cx.node(ArgLend { place, ..*lent });
            }
            cx.node(Call { span, callee, args: cx.list(args) })
        })
    }
}
