//! Guesses range invariants, and keeps those that are inductive.
//!
//! Each round assumes every guess at its loop's head, and loosens or drops each that it cannot
//! prove on entry and after a turn. A round that changes nothing has proved all that are left.

mod candidates;
mod text;

use super::index::writes;
use super::places::frame_path;
use super::state::{Prover, Root};
use super::value::Value;
use crate::ir::tree::checked::visit::{self, Visit};
use crate::ir::tree::checked::*;
use crate::ir::types::MAX_LEN;
use crate::ir::{Name, Span, Type};
use crate::smt::{self, Effort, Interval, Model, Op, Sort, Term, Verdict};

const MOST_SUBJECTS: usize = 16;
const MOST_OTHERS: usize = 12;
const MOST_THRESHOLDS: usize = 48;
/// Inference gives up on a declaration after this many tests, and stops asking the solver sooner.
const MOST_TESTS: usize = 40_000;
const MOST_QUERIES: usize = 400;

/// The invariants that were inferred for one loop, written as specifications.
#[derive(Clone, Debug)]
pub struct Inferred {
    pub span: Span,
    pub invariants: Vec<String>,
}

/// An integer or word in a variable, or the length of a sequence there.
#[derive(Clone, Debug, PartialEq)]
struct Quantity {
    slot: usize,
    fields: Vec<Name>,
}

#[derive(Clone, Debug)]
enum Bound {
    Constant,
    /// The subject's own value before the loop.
    Entry,
    Other(Quantity),
    /// Its value before the loop, and this much for each turn that the counter has made.
    PerTurn(Quantity, i128),
}

#[derive(Clone, Debug)]
struct Guess {
    subject: Quantity,
    is_upper: bool,
    bound: Bound,
    /// What may be added to the bound, the loosest first. The last is the one in force.
    offsets: Vec<i128>,
    /// What the subject has been seen to change by in one turn.
    step: Option<Interval>,
}

#[derive(Default)]
struct LoopGuesses {
    guesses: Vec<Guess>,
    counter: Option<Quantity>,
    shown: Option<Inferred>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Off,
    Ranges,
    Rates,
    Settled,
}

#[derive(Default)]
pub struct Guesses {
    phase: Phase,
    loops: Vec<LoopGuesses>,
    changed: bool,
    tests: usize,
    queries_left: usize,
}

/// The values of a loop's variables before it and at its head.
#[derive(Clone)]
pub struct Head {
    number: usize,
    span: Span,
    entry: smt::Variables<Value>,
    head: smt::Variables<Value>,
}

impl Guesses {
    pub fn none() -> Guesses {
        Guesses::default()
    }

    pub fn new(with_solver: bool) -> Guesses {
        Guesses {
            phase: Phase::Ranges,
            queries_left: if with_solver { MOST_QUERIES } else { 0 },
            ..Guesses::default()
        }
    }

    pub fn are_being_tested(&self) -> bool {
        matches!(self.phase, Phase::Ranges | Phase::Rates)
    }

    pub fn end_round(&mut self) {
        if self.tests > MOST_TESTS {
            *self = Guesses::none();
        } else if !std::mem::take(&mut self.changed) {
            let grew = self.phase == Phase::Ranges
                && self.loops.iter_mut().map(LoopGuesses::add_rates).sum::<usize>() > 0;
            self.phase = if grew { Phase::Rates } else { Phase::Settled };
        }
    }

    pub fn inferred(self) -> Vec<Inferred> {
        self.loops
            .into_iter()
            .filter_map(|found| found.shown)
            .filter(|shown| !shown.invariants.is_empty())
            .collect()
    }
}

impl LoopGuesses {
    /// Guesses that what changes by a bounded step in each turn is bounded by the turns so far.
    fn add_rates(&mut self) -> usize {
        let rate = |guess: &Guess| {
            let step = guess.step.filter(|step| Interval::of_width(40, true).contains(*step))?;
            let bound =
                Bound::PerTurn(self.counter.clone()?, if guess.is_upper { step.high } else { step.low });
            Some(Guess { bound, offsets: vec![0], ..guess.clone() }).filter(|_| guess.offsets.is_empty())
        };
        let rates: Vec<_> = self.guesses.iter().filter_map(rate).collect();
        self.guesses.extend_from_slice(&rates);
        rates.len()
    }
}

impl<'a> Prover<'a, '_> {
    fn part<'v>(&self, variables: &'v smt::Variables<Value>, quantity: &Quantity) -> Option<&'v Value> {
        quantity.fields.iter().try_fold(variables.get(quantity.slot)?, |value, &field| match value {
            Value::Struct(owner, fields) => fields.get(self.index.field(*owner, field)),
            _ => None,
        })
    }

    fn measure(&mut self, variables: &smt::Variables<Value>, quantity: &Quantity) -> Option<Term> {
        match self.part(variables, quantity)? {
            Value::Leaf(term) if self.terms.sort(*term) != Sort::Bool => Some(self.number(*term)),
            Value::Buffer(length, _) => Some(*length),
            _ => None,
        }
    }

    /// What a guess says of the present state.
    fn guess_term(&mut self, head: &Head, guess: &Guess) -> Option<Term> {
        let (now, offset) = (self.state.variables.clone(), self.terms.int(*guess.offsets.last()?));
        let base = match &guess.bound {
            Bound::Constant => self.terms.int(0),
            Bound::Entry => self.measure(&head.entry, &guess.subject)?,
            Bound::Other(other) => self.measure(&now, other)?,
            Bound::PerTurn(counter, rate) => {
                let (first, present, rate) = (
                    self.measure(&head.entry, counter)?,
                    self.measure(&now, counter)?,
                    self.terms.int(*rate),
                );
                let (turns, start) =
                    (self.terms.sub(present, first), self.measure(&head.entry, &guess.subject)?);
                let change = self.terms.mul(turns, rate);
                self.terms.add(start, change)
            }
        };
        let (subject, bound) = (self.measure(&now, &guess.subject)?, self.terms.add(base, offset));
        Some(if guess.is_upper { self.terms.le(subject, bound) } else { self.terms.le(bound, subject) })
    }

    pub fn enter_guesses(&mut self, node: &'a Loop<'a>) -> Head {
        let entry = self.state.variables.clone();
        let head = Head { number: self.trace.loops - 1, span: node.span, head: entry.clone(), entry };
        if self.guesses.are_being_tested() && self.guesses.loops.len() == head.number {
            let guesses = self.first_guesses(node);
            self.guesses.loops.push(guesses);
        }
        self.loosen(&head);
        head
    }

    pub fn assume_guesses(&mut self, head: &mut Head) {
        head.head = self.state.variables.clone();
        let mut invariants = Vec::new();
        for guess in
            self.guesses.loops.get(head.number).map(|found| found.guesses.clone()).unwrap_or_default()
        {
            let Some(claim) = self.guess_term(head, &guess) else { continue };
            // Facts that add nothing would crowd out those that do.
            if !self.facts.entails(self.terms, self.state.path, claim) {
                self.assume(claim);
                invariants
                    .extend((self.guesses.phase == Phase::Settled).then(|| self.guess_text(head, &guess)));
            }
        }
        if let Some(found) = self.guesses.loops.get_mut(head.number) {
            found.shown = Some(Inferred { span: head.span, invariants });
        }
    }

    /// Tests the guesses at the end of a turn, and measures the steps that were made.
    pub fn test_guesses(&mut self, head: &Head) {
        self.loosen(head);
        if self.guesses.phase != Phase::Ranges {
            return;
        }
        let (mut guesses, now) =
            (std::mem::take(&mut self.guesses.loops[head.number].guesses), self.state.variables.clone());
        for guess in guesses.iter_mut().filter(|guess| matches!(guess.bound, Bound::Entry)) {
            if let Some((new, old)) =
                self.measure(&now, &guess.subject).zip(self.measure(&head.head, &guess.subject))
            {
                let change = self.terms.sub(new, old);
                let step = self.range_by_cases(change, 8);
                guess.step = Some(guess.step.map_or(step, |earlier| earlier.hull(step)));
            }
        }
        self.guesses.loops[head.number].guesses = guesses;
    }

    /// The range of a sum in which the arms of a choice cancel with the other summands.
    fn range_by_cases(&mut self, sum: Term, depth: u32) -> Interval {
        let monomials = self.terms.linear::<smt::Int>(sum).monomials;
        let choice = monomials
            .iter()
            .rev()
            .find_map(|&(term, _)| Some((term, self.terms.matches::<3>(term, Op::Ite)?)));
        let Some((choice, [_, yes, no])) = choice.filter(|_| depth > 0) else {
            return self.facts.range(self.terms, self.state.path, sum);
        };
        let [yes, no] = [yes, no].map(|arm| {
            let case = smt::Substitution::new([(choice, arm)]).apply(self.terms, sum);
            self.range_by_cases(case, depth - 1)
        });
        yes.hull(no)
    }

    /// Loosens each guess until it holds in the present state, or is gone.
    fn loosen(&mut self, head: &Head) {
        if !self.guesses.are_being_tested() {
            return;
        }
        self.assume(Term::TRUE);
        let (mut guesses, mut models) =
            (std::mem::take(&mut self.guesses.loops[head.number].guesses), Vec::new());
        for guess in guesses.iter_mut().filter(|guess| !guess.offsets.is_empty()) {
            let mut holds = |kept: usize| {
                let claim =
                    self.guess_term(head, &Guess { offsets: vec![guess.offsets[kept]], ..guess.clone() });
                claim.is_some_and(|claim| self.guess_holds(claim, &mut models))
            };
            let tightest = guess.offsets.len() - 1;
            if holds(tightest) {
                continue;
            }
            // Whatever offset holds, every looser one does too.
            let mut kept = if tightest > 0 && holds(0) { 1..tightest } else { 0..0 };
            while !kept.is_empty() {
                let middle = kept.start.midpoint(kept.end);
                kept = if holds(middle) { middle + 1..kept.end } else { kept.start..middle };
            }
            guess.offsets.truncate(kept.start);
            self.guesses.changed = true;
        }
        self.guesses.loops[head.number].guesses = guesses;
    }

    fn guess_holds(&mut self, claim: Term, models: &mut Vec<Model>) -> bool {
        self.guesses.tests += 1;
        if self.guesses.tests > MOST_TESTS
            || models.iter_mut().any(|model| model.truth(self.terms, claim) == Some(false))
        {
            return false;
        }
        let path = self.state.path;
        let verdict = if self.facts.entails(self.terms, path, claim) {
            self.session.recheck(self.terms, self.facts, path, claim).map(|()| Verdict::Proved)
        } else if self.guesses.queries_left > 0 {
            self.guesses.queries_left -= 1;
            self.session.solve(
                self.terms,
                &self.facts.since(smt::Path::START, path),
                claim,
                &[],
                Effort::Brief,
            )
        } else {
            return false;
        };
        match verdict {
            Ok(Verdict::Proved) => return true,
            Ok(Verdict::Refuted(model) | Verdict::Undecided(Some(model))) => models.push(model),
            Ok(Verdict::Undecided(None)) => {}
            Err(error) => {
                self.guesses.queries_left = 0;
                self.trace.errors.push(error);
            }
        }
        false
    }
}
