//! Invariants that inference proposes.
//!
//! Claim: each is proved like one that the user wrote, on entry and after every turn, so a wrong one cannot make a
//! proof pass.

use super::state::{Prover, Root, State};
use super::value::Value;
use sysi_ir::Name;
use sysi_smt::{Path, Reach, Sort, Term, Variables};

/// An integer or word in a variable, or the length of a sequence there.
#[derive(Clone, Debug, PartialEq)]
pub struct Quantity {
    pub root: Root,
    pub fields: Vec<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    BeforeTheLoop,
    Now,
}

/// `constant + Σ factor × quantity <= 0`.
#[derive(Clone, Debug)]
pub struct Proposal {
    pub constant: i128,
    pub summands: Vec<(i128, Quantity, Moment)>,
}

impl Prover<'_, '_> {
    pub fn part<'v>(&self, variables: &'v Variables<Value>, quantity: &Quantity) -> Option<&'v Value> {
        let whole = variables.get(self.roots.get_index_of(&quantity.root)?)?;
        quantity.fields.iter().try_fold(whole, |value, &field| {
            let Value::Struct(owner, fields) = value else { return None };
            Some(fields.get(self.index.field(*owner, field)))
        })
    }

    pub fn measure(&mut self, variables: &Variables<Value>, quantity: &Quantity) -> Option<Term> {
        match self.part(variables, quantity)? {
            Value::Leaf(term) => (self.terms.sort(*term) != Sort::Bool).then(|| self.number(*term)),
            Value::Buffer(length, _) => Some(*length),
            Value::Unit | Value::Struct(..) | Value::Array(..) => None,
        }
    }

    /// What a proposal says of the variables `now`, unless it names one that has no value.
    pub fn proposed(&mut self, proposal: &Proposal, [entry, now]: [&Variables<Value>; 2]) -> Option<Term> {
        let mut sum = self.terms.int(proposal.constant);
        for (factor, quantity, moment) in &proposal.summands {
            let value = self.measure(if *moment == Moment::Now { now } else { entry }, quantity)?;
            let factor = self.terms.int(*factor);
            let summand = self.terms.mul(factor, value);
            sum = self.terms.add(sum, summand);
        }
        let zero = self.terms.int(0);
        Some(self.terms.le(sum, zero))
    }

    /// At a loop's head: assumes a proposal, and says so, unless it would add nothing.
    pub fn assume_proposal(&mut self, proposal: &Proposal, entry: &State) -> bool {
        let head = self.state.variables.clone();
        let Some(claim) = self.proposed(proposal, [&entry.variables, &head]) else { return false };
        // Facts that add nothing would crowd out those that do.
        let reach = self.guesser.as_ref().map_or(Reach::FULL, |guesser| guesser.reach());
        let is_new = !self.facts.entails_within(reach, self.terms, self.state.path, claim);
        if is_new {
            self.assume(claim);
        }
        is_new
    }

    /// Proves that each proposal holds in `state`, or leaves that for the solver.
    pub fn meet_proposals(&mut self, proposals: &[Proposal], entry: &State, state: &State) {
        for proposal in if self.is_rehearsal { &[] } else { proposals } {
            let goal = self.proposed(proposal, [&entry.variables, &state.variables]).unwrap_or(Term::FALSE);
            self.confirm(state.path, goal);
        }
    }

    fn confirm(&mut self, path: Path, goal: Term) {
        match self.session.closes(self.terms, self.facts, path, goal) {
            Ok(true) => {}
            Ok(false) => self.trace.unconfirmed.push((path, goal)),
            Err(error) => self.trace.errors.push(error),
        }
    }
}
