//! The declarations that typed code names.
//!
//! Claim: no declaration that is needed to check or run the code is missed. Each form that names one is listed, and any
//! other has its types from its operands.

use sysi_ir::tree::typed::visit::{self, Visit};
use sysi_ir::tree::typed::*;
use sysi_ir::{Name, Type};

pub fn of_decl(decl: Decl) -> Vec<Name> {
    let mut found = Mentions(Vec::new());
    found.visit_decl(decl);
    found.0
}

struct Mentions(Vec<Name>);

impl Mentions {
    fn ty(&mut self, ty: Type) {
        match (ty, ty.element()) {
            (Type::Struct(name), _) => self.0.push(name),
            (_, Some(element)) => self.ty(element),
            _ => {}
        }
    }
}

impl<'a> Visit<'a> for Mentions {
    fn visit_decl(&mut self, decl: Decl<'a>) {
        if let Decl::Const(&Const { ty, .. })
        | Decl::Global(&Global { ty, .. })
        | Decl::Fn(&Fn { result: ty, .. })
        | Decl::Extern(&Extern { result: ty, .. })
        | Decl::SpecFn(&SpecFn { result: ty, .. }) = decl
        {
            self.ty(ty);
        }
        visit::walk_decl(self, decl);
    }

    fn visit_member(&mut self, member: Member) {
        self.ty(member.ty);
    }

    fn visit_clause(&mut self, clause: Clause<'a>) {
        if let Clause::GhostField(field) = clause {
            self.ty(field.ty);
        } else if let Clause::Predicate(predicate) = clause {
            self.0.push(predicate.name);
        }
        visit::walk_clause(self, clause);
    }

    fn visit_param(&mut self, param: Param) {
        self.ty(param.ty);
    }

    fn visit_expr(&mut self, expr: Expr<'a>) {
        match expr {
            Expr::Call(&Call { callee: name, .. })
            | Expr::DmaAddress(&DmaAddress { name, .. })
            | Expr::Make(&Make { owner: name, .. })
            | Expr::OfCode(&OfCode { owner: name, .. }) => self.0.push(name),
            Expr::Equal(node) => self.0.extend(node.rows),
            Expr::Let(&Let { ty, .. })
            | Expr::New(&New { ty, .. })
            | Expr::Zero(&Zero { ty, .. })
            | Expr::Narrow(&Narrow { ty, .. })
            | Expr::Allocate(&Allocate { ty, .. }) => self.ty(ty),
            Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Var(_)
            | Expr::Read(_)
            | Expr::Len(_)
            | Expr::Set(_)
            | Expr::Replace(_)
            | Expr::Do(_)
            | Expr::Discard(_)
            | Expr::If(_)
            | Expr::When(_)
            | Expr::Cond(_)
            | Expr::While(_)
            | Expr::For(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)
            | Expr::Binary(_)
            | Expr::Chain(_)
            | Expr::Unary(_)
            | Expr::Logic(_)
            | Expr::Convert(_)
            | Expr::Float(_)
            | Expr::Free(_)
            | Expr::Displace(_)
            | Expr::MmioRead(_)
            | Expr::MmioWrite(_)
            | Expr::Atomic(_)
            | Expr::Defer(_)
            | Expr::Borrow(_)
            | Expr::SuchThat(_)
            | Expr::Dissolve(_)
            | Expr::The(_)
            | Expr::Relabel(_)
            | Expr::Is(_)
            | Expr::CodeOf(_)
            | Expr::Try(_)
            | Expr::Match(_)
            | Expr::Abs(_)
            | Expr::Rotate(_)
            | Expr::Saturate(_)
            | Expr::FreeAll(_)
            | Expr::LoadBytes(_)
            | Expr::StoreBytes(_)
            | Expr::Prove(_) => {}
        }
        visit::walk_expr(self, expr);
    }

    fn visit_place(&mut self, place: Place<'a>) {
        if let Place::Const(&PlaceConst { name, .. }) | Place::Global(&PlaceGlobal { name, .. }) = place {
            self.0.push(name);
        }
        visit::walk_place(self, place);
    }

    fn visit_spec(&mut self, spec: Spec<'a>) {
        if let Spec::Const(&SpecConst { name, .. })
        | Spec::Global(&SpecGlobal { name, .. })
        | Spec::Variant(&SpecVariant { owner: name, .. })
        | Spec::Apply(&SpecApply { callee: name, .. }) = spec
        {
            self.0.push(name);
        } else if let Spec::Built(node) = spec {
            self.ty(node.ty);
        }
        visit::walk_spec(self, spec);
    }

    fn visit_proof(&mut self, proof: Proof<'a>) {
        if let Proof::Use(used) = proof {
            self.0.push(used.lemma);
        }
        visit::walk_proof(self, proof);
    }
}
