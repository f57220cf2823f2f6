//! `undeferred` -> `unborrowed`: a place stands wherever its other name did.
//!
//!     (borrow mut c (element xs #by1) (set c 0))  =>  (do (discard (read (element xs #by1))) (set (element xs #by1) 0))
//!
//! Claim: the name means the same place throughout, since its operands never change. The later checks see every use
//! as one of the place itself, so safety does not rest on `conflicts`, which keeps the promise that nothing else changes
//! what has been named.

mod conflicts;
#[path = "pieces/places.rs"]
mod places;
mod specs;

use rustc_hash::FxHashMap;

use sysi_framework::Context;
use sysi_ir::abi::Layouts;
use sysi_ir::form::Build;
use sysi_ir::tree::unborrowed::{self as to, Place::Data as ConstantPlace, SpecData as ConstantSpec, *};
use sysi_ir::tree::undeferred as from;
use sysi_ir::{Name, Span, Type};

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    ExpandBorrows { cx, layouts: Layouts::of_module(&program), named: FxHashMap::default() }
        .fold_program(program)
}

struct ExpandBorrows<'c, 'a> {
    cx: &'c Context<'a>,
    layouts: Layouts,
    named: FxHashMap<Name, (Type, Place<'a>)>,
}

impl<'a> ExpandBorrows<'_, 'a> {
    /// Looks at as little of a place as will prove its bounds and its variants.
    fn found(&self, span: Span, place: Place<'a>, ty: Type) -> Expr<'a> {
        let cx = self.cx;
        if let Type::Struct(owner) = ty
            && let Some(first) = self.layouts.fields(owner).first()
        {
            return self.found(
                span,
                cx.node(PlaceField { span, base: place, owner, name: first.name }),
                first.ty,
            );
        }
        match ty.element() {
            Some(_) => {
                cx.node(Discard { span, ty: Type::I64, value: cx.node(Len { span, container: ty, place }) })
            }
            None => cx.node(Discard { span, ty, value: cx.node(Read { span, ty, place }) }),
        }
    }

    /// So that an error points at the use.
    fn at(&self, span: Span, place: Place<'a>) -> Place<'a> {
        let cx = self.cx;
        match place {
            Place::Var(node) => cx.node(PlaceVar { span, ..*node }),
            Place::Global(node) => cx.node(PlaceGlobal { span, ..*node }),
            Place::Field(node) => cx.node(PlaceField { span, ..*node }),
            Place::Element(node) => cx.node(PlaceElement { span, ..*node }),
            Place::Slice(node) => cx.node(PlaceSlice { span, ..*node }),
            Place::Text(_) | Place::Temp(_) | Place::Data(_) => place,
        }
    }
}

impl<'a> FromUndeferred<'a> for ExpandBorrows<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_fn(&mut self, function: &'a from::Fn<'a>) -> Decl<'a> {
        self.cx.about(function.name, || conflicts::check(self.cx, &self.layouts, function));
        if self.cx.is_rejected(function.name) {
            let from::Fn { span, name, library, params, result, clauses, .. } = *function;
            return self.cx.node(Extern { span, name, library, params, result, clauses });
        }
        self.named.clear();
        walk_fn(self, function)
    }

    fn fold_borrow(
        &mut self,
        &from::Borrow { span, name, ty, place, body, .. }: &'a from::Borrow<'a>,
    ) -> Expr<'a> {
        let (cx, place) = (self.cx, self.fold_place(place));
        self.named.insert(name, (ty, place));
        cx.node(Do { span, body: cx.list([self.found(span, place, ty), self.fold_expr(body)]) })
    }

    fn fold_var(&mut self, node: &'a Var) -> Expr<'a> {
        let read =
            |&(ty, place)| self.cx.node(Read { span: node.span, ty, place: self.at(node.span, place) });
        self.named.get(&node.name).map_or(Expr::Var(node), read)
    }

    fn fold_place_var(&mut self, node: &'a PlaceVar) -> Place<'a> {
        self.named.get(&node.name).map_or(Place::Var(node), |&(_, place)| self.at(node.span, place))
    }

    fn fold_prove(&mut self, node: &'a Prove<'a>) -> Expr<'a> {
        self.cx.node(Prove { proof: self.proof(node.proof), ..*node })
    }

    fn fold_such_that(
        &mut self,
        &from::SuchThat { span, name, ty, value, proof }: &'a from::SuchThat<'a>,
    ) -> Expr<'a> {
        self.cx.node(SuchThat { span, name, ty, value: self.fold_expr(value), proof: self.proof(proof) })
    }

    fn fold_while(&mut self, &from::While { span, test, clauses, body }: &'a from::While<'a>) -> Expr<'a> {
        self.cx.node(While {
            span,
            test: self.fold_expr(test),
            clauses: self.clauses(clauses),
            body: self.fold_expr(body),
        })
    }

    fn fold_for(
        &mut self,
        &from::For { span, index, ty, visited, lo, hi, clauses, body }: &'a from::For<'a>,
    ) -> Expr<'a> {
        let (lo, hi, clauses) = (self.fold_expr(lo), self.fold_expr(hi), self.clauses(clauses));
        self.cx.node(For { span, index, ty, visited, lo, hi, clauses, body: self.fold_expr(body) })
    }
}
