//! Transparent functions, whose bodies their callers see.
//!
//! Claim: a call gives what executing the callee's body on the arguments gives. The body has no loop, no
//! recursion and no effect, so that execution makes no unknown. It may assume each obligation, since the
//! callee's own proof shows them wherever its `requires` holds, and nothing that it assumes is kept.

use std::mem::{replace, take};

use sysi_ir::abi::platform::BUILT_IN_PREFIX;
use sysi_ir::tree::checked::visit::{self, Visit};
use sysi_ir::tree::checked::*;
use sysi_ir::{Code, Diagnostic, Mode, Name, Span};
use sysi_smt::Term;

use super::calls::requires;
use super::index::{Contract, Index, is_transparent};
use super::specs::Scope;
use super::state::{Prover, Root};
use super::value::Value;

/// The first form of a body that a transparent function cannot have, and what it is.
struct Obstacle<'r, 'a>(&'r Index<'a>, Option<(Span, String)>);

/// A function that a built-in form stands for needs no mark.
fn is_built_in(decl: Decl) -> bool {
    matches!(decl, Decl::Fn(function) if function.library && function.name.as_str().starts_with(BUILT_IN_PREFIX))
}

impl<'a> Visit<'a> for Obstacle<'_, 'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        let found = match expr {
            Expr::Call(call) => match self.0.decl(call.callee) {
                callee if is_transparent(callee) => None,
                callee if is_built_in(callee) => obstacle(self.0, callee).map(|(_, what)| what),
                _ => Some(format!("a call of `{}`, which is not transparent", call.callee)),
            },
            Expr::Loop(_) => Some("a loop".into()),
            Expr::Allocate(_)
            | Expr::Free(_)
            | Expr::Displace(_)
            | Expr::DmaAddress(_)
            | Expr::MmioRead(_)
            | Expr::MmioWrite(_)
            | Expr::Atomic(_) => Some("an effect".into()),
            Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Var(_)
            | Expr::Move(_)
            | Expr::Read(_)
            | Expr::Len(_)
            | Expr::Let(_)
            | Expr::Set(_)
            | Expr::Replace(_)
            | Expr::Do(_)
            | Expr::Discard(_)
            | Expr::If(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)
            | Expr::Binary(_)
            | Expr::Unary(_)
            | Expr::Logic(_)
            | Expr::Convert(_)
            | Expr::Float(_)
            | Expr::New(_)
            | Expr::Zero(_)
            | Expr::SuchThat(_)
            | Expr::Prove(_) => None,
        };
        self.1 = self.1.take().or(found.map(|what| (expr.span(), what)));
        visit::walk_expr(self, expr);
    }

    fn visit_place(&mut self, place: Place<'a>) {
        self.1 = self.1.take().or(matches!(place, Place::Global(_))
            .then(|| (place.span(), "a variable that is not its own".into())));
        visit::walk_place(self, place);
    }
}

fn obstacle<'a>(index: &Index<'a>, decl: Decl<'a>) -> Option<(Span, String)> {
    let Decl::Fn(function) = decl else { return None };
    if let Some(param) = function.params.iter().find(|param| matches!(param.mode, Mode::Mut | Mode::Shared)) {
        return Some((param.span, format!("a `{}` parameter", param.mode)));
    } else if index.is_recursive(function.name) {
        return Some((function.span, "recursion, even by way of a specification".into()));
    }
    let mut found = Obstacle(index, None);
    found.visit_expr(function.body);
    found.1
}

/// Each function that is marked as transparent, and cannot be.
pub fn errors(index: &Index) -> impl Iterator<Item = Diagnostic> {
    let obstacles =
        index.decls.iter().filter(|&&decl| is_transparent(decl)).filter_map(|&decl| obstacle(index, decl));
    obstacles.map(|(span, what)| {
        Diagnostic::error(Code::Type, span, format!("a transparent function cannot have {what}"))
    })
}

impl<'a> Prover<'a, '_> {
    /// The result of a call whose `requires` holds here, if the caller sees the body.
    pub fn seen_result(&mut self, callee: Name, args: &[Value], call: Span) -> Option<Value> {
        let decl @ Decl::Fn(function) = self.index.decl(callee) else { return None };
        let is_seen = is_transparent(decl) || self.returns.is_some() && is_built_in(decl);
        if !is_seen || obstacle(self.index, decl).is_some() || !self.may_expand(call) {
            return None;
        }
        let (state, obligations, assumptions) =
            (self.state.clone(), self.trace.obligations, self.trace.assumptions.len());
        let (roots, returns) = (take(&mut self.roots), self.returns.replace(Vec::new()));
        let (own, was_rehearsal) = (self.own.take(), replace(&mut self.is_rehearsal, true));
        self.state.variables = Default::default();
        function
            .params
            .iter()
            .zip(args)
            .for_each(|(param, arg)| self.declare(Root::Variable(param.name), param.ty, arg.clone()));
        let entry = replace(&mut self.entry, self.state.variables.clone());
        let last = self.apart(self.unfolder.binders.clone(), |prover| prover.run(function.body));
        let mut ends = replace(&mut self.returns, returns).unwrap_or_default();
        ends.extend(last.map(|value| (self.state.clone(), value)));
        let result = ends.pop().map(|(last, value)| {
            self.state = last;
            ends.into_iter()
                .rfold(value, |later, (state, value)| self.join(state, function.result, [value, later]))
        });
        (self.state, self.roots, self.entry, self.own, self.is_rehearsal) =
            (state, roots, entry, own, was_rehearsal);
        self.trace.obligations = obligations;
        self.trace.assumptions.truncate(assumptions);
        result
    }

    /// A call in a specification, whose value is unknown outside the callee's types and `requires`.
    pub fn transparent_call(&mut self, callee: Contract<'a>, args: &[Value], call: Span) -> Value {
        let (unknown, mut integers) = (self.uninterpreted(callee, args), Vec::new());
        if self.index.is_recursive(callee.name) {
            return unknown;
        }
        let numbers = args.iter().zip(callee.params).filter(|(_, param)| param.ty.scalar().is_some());
        numbers.for_each(|(arg, param)| arg.integers(self.index, param.ty, &mut integers));
        let mut conditions: Vec<Term> =
            integers.into_iter().map(|(term, range)| self.terms.lies_in(term, range)).collect();
        let mut scope = Scope::of_call(callee.params, args, args, Value::Unit);
        let outer_guards = replace(&mut self.unfolder.outer_guards, self.unfolder.guards.len());
        conditions.extend(requires(callee.clauses).map(|clause| self.scalar(clause.claim, &mut scope)));
        self.unfolder.outer_guards = outer_guards;
        let (defined, path) = (self.terms.all(conditions), self.state.path);
        self.note_hazard(call, super::partial::Undefined::Call, defined);
        self.assume(defined);
        let value = self.seen_result(callee.name, args, call);
        self.state.path = path;
        match value {
            Some(value) if self.holds_where_evaluated(defined) => value,
            Some(value) => value.zip(&unknown, &mut |known, unknown| self.terms.ite(defined, known, unknown)),
            None => unknown,
        }
    }
}
