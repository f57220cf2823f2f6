//! Contracts: what a call must prove and then knows, and what a return must prove.
//!
//! Claim: after a call, all that is assumed is true. The caller proves the `requires`; the callee's own
//! proof, or for an extern our trust, then gives the `ensures`; and what the callee may write is forgotten
//! first.

use super::failure::{Claim, Reason, Suspect};
use super::frames::frame_of;
use super::index::{Contract, decreases, measures};
use super::places::Location;
use super::specs::Scope;
use super::state::{Assumed, Prover};
use super::value::Value;
use sysi_ir::abi::platform::requires_code;
use sysi_ir::tree::checked::*;
use sysi_ir::{Code, Mode, Span, Type};
use sysi_smt::Term;

pub fn requires<'a>(clauses: &'a [Clause<'a>]) -> impl Iterator<Item = &'a Requires<'a>> {
    clauses.iter().filter_map(|clause| if let Clause::Requires(found) = clause { Some(*found) } else { None })
}

pub fn ensures<'a>(clauses: &'a [Clause<'a>]) -> impl Iterator<Item = &'a Ensures<'a>> {
    clauses.iter().filter_map(|clause| if let Clause::Ensures(found) = clause { Some(*found) } else { None })
}

pub fn invariants<'a>(clauses: &[Clause<'a>]) -> impl Iterator<Item = &'a Invariant<'a>> {
    clauses
        .iter()
        .filter_map(|clause| if let Clause::Invariant(found) = clause { Some(*found) } else { None })
}

impl<'a> Prover<'a, '_> {
    pub fn run_call(&mut self, call: &Call<'a>) -> Option<Value> {
        let callee = self.index.contract(call.callee);
        let mut operands = Vec::new();
        for &arg in call.args {
            operands.push(match arg {
                Arg::Value(arg) => (self.run(arg.value)?, None),
                Arg::Lend(arg) => (Value::Unit, Some((arg, self.place_operands(arg.place)?))),
            });
        }
        let (mut before, mut lent) = (Vec::new(), Vec::new());
        for (at, ((value, place), param)) in operands.into_iter().zip(callee.params).enumerate() {
            let found = place.as_ref().map(|(_, location)| self.find(location));
            before.push(found.unwrap_or(value).passed_as(self.terms, param.ty));
            let stays_shared = |arg: &ArgLend, location: &Location| {
                arg.mode == Mode::Shared && self.is_shared(arg.place) && self.is_closed(location)
            };
            let changes_hands = place.filter(|(arg, location)| !stays_shared(arg, location));
            lent.extend(changes_hands.map(|(arg, location)| (at, arg, location)));
        }
        self.keep_apart(call.span, &lent);
        for (at, arg, _) in &lent {
            if arg.mode == Mode::Shared {
                self.meet_shared_invariant(before[*at].clone(), arg.ty, arg.span);
            }
        }
        self.meet_requires(callee, &before, call.span);

        let (origin, mut after) = (Suspect::Call(call.span, callee.name), before.clone());
        for (at, arg, location) in &lent {
            match (arg.mode, arg.ty) {
                (Mode::Shared, owner) => self.forget_shared(location, owner, origin),
                // Writing back what was there would change the term, and so seem to break a frame.
                (Mode::Mut, _) if frame_of(callee, callee.params[*at]).is_empty() => {}
                (Mode::Mut, _) => {
                    let param = callee.params[*at];
                    after[*at] = self.forget(&before[*at], param.ty, &frame_of(callee, param), origin);
                    let whole = if let Type::Buf(_) = param.ty {
                        self.read(location).with_elements(after[*at].elements().clone())
                    } else {
                        after[*at].clone()
                    };
                    self.write(location, whole);
                }
                _ => {}
            }
        }
        let seen = self.seen_result(callee.name, &before, call.span);
        let (result, called) =
            (seen.unwrap_or_else(|| self.fresh(callee.result, 0, origin)), self.state.path);
        self.assume_ensures(callee, &before, &after, result.clone());
        if matches!(self.index.decl(callee.name), Decl::Extern(_)) && callee.result != Type::Never {
            self.note_assumption(Assumed::Call(callee.name), call.span, called);
        }
        (callee.result != Type::Never).then_some(result)
    }

    /// Whether a place is a global or a `shared` parameter.
    fn is_shared(&self, place: Place) -> bool {
        let params = self.own.map_or(&[][..], |own| own.params);
        match place {
            Place::Global(_) => true,
            Place::Var(variable) => {
                params.iter().any(|param| param.name == variable.name && param.mode == Mode::Shared)
            }
            Place::Text(_)
            | Place::Field(_)
            | Place::Element(_)
            | Place::Slice(_)
            | Place::Temp(_)
            | Place::Data(_) => false,
        }
    }

    /// Proves a callee's `requires`, and that a recursive call makes progress.
    pub fn meet_requires(&mut self, callee: Contract<'a>, args: &[Value], call: Span) {
        let mut scope = Scope::of_call(callee.params, args, args, Value::Unit);
        for clause in requires(callee.clauses) {
            self.oblige_spec(
                clause.claim,
                &mut scope,
                Claim::new(requires_code(callee.name), call, Reason::Requires(callee.name), &[]),
            );
        }
        if let Some((goal, claim)) = self.progress(callee, args, call) {
            self.oblige(goal, || claim);
        }
    }

    /// If this call is part of a cycle with measures: that its measure is below the caller's.
    pub fn progress(&mut self, callee: Contract<'a>, args: &[Value], call: Span) -> Option<(Term, Claim)> {
        let own = self.own.filter(|own| self.index.recurs(own.name, callee.name))?;
        let (clause, _) = decreases(own.clauses).zip(decreases(callee.clauses))?;
        let entry = self.entry_values();
        let old = self.measured(own.clauses, &mut Scope::of_call(own.params, &entry, &entry, Value::Unit));
        let new = self.measured(callee.clauses, &mut Scope::of_call(callee.params, args, args, Value::Unit));
        Some(self.falls(clause, &old, &new, call))
    }

    /// The value of each part of a measure.
    pub fn measured(&mut self, clauses: &[Clause<'a>], scope: &mut Scope) -> Vec<Term> {
        let parts: Vec<_> = measures(clauses).map(|part| self.scalar(part, scope)).collect();
        parts.into_iter().map(|part| self.number(part)).collect()
    }

    /// That some part of a measure was at least 0 and is now less, and that those before it are unchanged.
    pub fn falls(&mut self, clause: &Decreases, old: &[Term], new: &[Term], site: Span) -> (Term, Claim) {
        let (zero, terms) = (self.terms.int(0), &mut *self.terms);
        let goal = old.iter().zip(new).rfold(Term::FALSE, |later, (&old, &new)| {
            let (bounded, less, same) = (terms.le(zero, old), terms.lt(new, old), terms.eq(old, new));
            let cases = [terms.and(bounded, less), terms.and(same, later)];
            terms.any(cases)
        });
        let reason =
            if let (&[old], &[new]) = (old, new) { Reason::Falls(old, new) } else { Reason::FallsInOrder };
        (goal, Claim { site, ..Claim::new(Code::Decreases, clause.span, reason, &[]) })
    }

    pub fn assume_ensures(&mut self, callee: Contract<'a>, before: &[Value], after: &[Value], result: Value) {
        let mut scope = Scope::of_call(callee.params, before, after, result);
        for clause in ensures(callee.clauses) {
            let fact = self.spec(clause.claim, &mut scope).term();
            self.assume(fact);
        }
    }

    pub fn entry_values(&self) -> Vec<Value> {
        (0..).map_while(|slot| self.entry.get(slot).cloned()).collect()
    }

    /// Proves what must hold when the declaration returns.
    pub fn finish(&mut self, result: Value, site: Span) {
        if let Some(returns) = &mut self.returns {
            return returns.push((self.state.clone(), result));
        }
        self.close_atomics(0, site);
        let Some(own) = self.own else { return };
        let before = self.entry_values();
        for (slot, &param) in own.params.iter().enumerate().filter(|(_, param)| param.mode == Mode::Mut) {
            self.check_frame(slot, &before[slot], &frame_of(own, param), self.index.decl(own.name).span());
        }
        let now = |(slot, param): (usize, &Param)| {
            if param.mode == Mode::Mut { self.load(slot) } else { before[slot].clone() }
        };
        let after: Vec<_> = own.params.iter().enumerate().map(now).collect();
        let mut scope = Scope::of_call(own.params, &before, &after, result);
        for clause in ensures(own.clauses) {
            self.oblige_spec(
                clause.claim,
                &mut scope,
                Claim { site, ..Claim::new(Code::Ensures, clause.span, Reason::Ensures, &[]) },
            );
        }
    }
}
