//! Shared state. A global or a `shared` parameter has a value only while it is open.
//!
//! Claim: nothing that was learnt of it outlives its `atomic`. Opening it gives it an unknown value that meets its
//! invariant, and every way out proves the invariant and takes the value away.

use super::calls::invariants;
use super::failure::{Claim, Reason, Suspect};
use super::places::Location;
use super::specs::Scope;
use super::state::Prover;
use super::value::Value;
use sysi_ir::tree::checked::Atomic;
use sysi_ir::{Code, Diagnostic, Span, Type};

/// A place that `atomic` has open.
#[derive(Clone, Copy)]
pub struct Opened {
    slot: usize,
    owner: Type,
    /// How many loops lie around it.
    loops: usize,
}

impl<'a> Prover<'a, '_> {
    pub fn run_atomic(&mut self, atomic: &Atomic<'a>) -> Option<Value> {
        let location = self.place_operands(atomic.place)?;
        let Some(slot) = location.whole() else {
            let message = "`atomic` opens a whole global or `shared` parameter";
            self.trace.errors.push(Diagnostic::error(Code::Shared, atomic.span, message));
            return None;
        };
        self.forget_shared(&location, atomic.owner, Suspect::Atomic(atomic.span));
        let opened = Opened { slot, owner: atomic.owner, loops: self.loops.len() };
        self.atomics.push(opened);
        let value = self.run(atomic.body);
        self.atomics.pop();
        value.inspect(|_| self.close(opened, atomic.span))
    }

    fn close(&mut self, opened: Opened, site: Span) {
        let value = self.load(opened.slot);
        self.meet_shared_invariant(value, opened.owner, site);
        self.state.variables.set(opened.slot, None);
    }

    /// Closes each place that was opened inside the innermost `depth` loops.
    pub fn close_atomics(&mut self, depth: usize, exit: Span) {
        let inner: Vec<_> =
            self.atomics.iter().rev().take_while(|open| open.loops >= depth).copied().collect();
        inner.into_iter().for_each(|opened| self.close(opened, exit));
    }

    /// Whether this is a shared place that is not open, and so has its invariant and no value.
    pub fn is_closed(&self, location: &Location) -> bool {
        location.whole().is_some_and(|slot| self.state.variables.get(slot).is_none())
    }

    /// Gives a place contents about which only its type, and a struct's invariant, is known.
    pub fn forget_shared(&mut self, location: &Location, owner: Type, origin: Suspect) {
        let value = self.fresh(owner, 0, origin);
        self.write(location, value.clone());
        let Type::Struct(owner) = owner else { return };
        for clause in invariants(self.index.structure(owner).clauses) {
            let fact = self.spec(clause.claim, &mut Scope::of_struct(value.clone())).term();
            self.assume(fact);
        }
    }

    pub fn meet_shared_invariant(&mut self, value: Value, owner: Type, site: Span) {
        let Type::Struct(owner) = owner else { return };
        for clause in invariants(self.index.structure(owner).clauses) {
            let claim =
                Claim { site, ..Claim::new(Code::Invariant, clause.span, Reason::Shared(owner), &[]) };
            self.oblige_spec(clause.claim, &mut Scope::of_struct(value.clone()), claim);
        }
    }
}
