//! Guesses range invariants, and keeps those that are inductive.
//!
//! Each round assumes every guess at its loop's head, and loosens or drops each that it cannot
//! prove on entry and after a turn. When a round changes nothing, those that are left are proposed.
//! Nothing here is trusted: `proposals` proves each again.

mod candidates;
mod text;

use super::frames::frame_path;
use super::index::writes;
use super::loops::Head;
use super::proposals::{Moment, Proposal, Quantity};
use super::state::{Prover, Root};
use super::value::Value;
use crate::ir::tree::checked::visit::{self, Visit};
use crate::ir::tree::checked::*;
use crate::ir::types::MAX_LEN;
use crate::ir::{Name, Span, Type};
use crate::smt::{self, Effort, Interval, Model, Op, Reach, Sort, Term, Verdict};

const MOST_SUBJECTS: usize = 16;
const MOST_OTHERS: usize = 12;
const MOST_THRESHOLDS: usize = 48;
/// Inference gives up on a declaration after this many tests and some more for each loop, and stops
/// asking the solver sooner.
const MOST_TESTS: usize = 40_000;
const TESTS_A_LOOP: usize = 1_000;
const MOST_QUERIES: usize = 400;
/// After this many queries that the solver does not settle, it is told only the simple facts.
const MOST_UNDECIDED: usize = 6;

/// The invariants that were inferred for one loop, written as specifications.
#[derive(Clone, Debug)]
pub struct Inferred {
    pub span: Span,
    pub invariants: Vec<String>,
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
    strength: Strength,
    queries_left: usize,
    undecided: usize,
}

/// How hard each guess is tested. A weaker test is tried first, since it is much quicker.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Strength {
    #[default]
    NearFacts,
    InProcess,
    WithSolver,
}

impl Guess {
    /// The guess with `offset` added to its bound.
    fn proposal(&self, offset: i128) -> Proposal {
        let (sign, subject) = (if self.is_upper { 1 } else { -1 }, || self.subject.clone());
        let mut summands = vec![(sign, subject(), Moment::Now)];
        match &self.bound {
            Bound::Constant => {}
            Bound::Entry => summands.push((-sign, subject(), Moment::BeforeTheLoop)),
            Bound::Other(other) => summands.push((-sign, other.clone(), Moment::Now)),
            Bound::PerTurn(counter, rate) => summands.extend([
                (-sign, subject(), Moment::BeforeTheLoop),
                (-sign * rate, counter.clone(), Moment::Now),
                (sign * rate, counter.clone(), Moment::BeforeTheLoop),
            ]),
        }
        Proposal { constant: -sign * offset, summands }
    }
}

impl Guesses {
    pub fn none() -> Guesses {
        Guesses::default()
    }

    pub fn new(strength: Strength) -> Guesses {
        Guesses {
            phase: Phase::Ranges,
            strength,
            queries_left: if strength == Strength::WithSolver { MOST_QUERIES } else { 0 },
            ..Guesses::default()
        }
    }

    pub fn reach(&self) -> Reach {
        if self.strength == Strength::NearFacts { Reach::NEAR } else { Reach::FULL }
    }

    pub fn are_being_tested(&self) -> bool {
        matches!(self.phase, Phase::Ranges | Phase::Rates)
    }

    fn is_spent(&self) -> bool {
        self.tests > MOST_TESTS + TESTS_A_LOOP * self.loops.len()
    }

    pub fn end_round(&mut self) {
        if self.is_spent() {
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
            let bound = Bound::PerTurn(self.counter.clone()?, if guess.is_upper { step.hi } else { step.lo });
            Some(Guess { bound, offsets: vec![0], ..guess.clone() }).filter(|_| guess.offsets.is_empty())
        };
        let rates: Vec<_> = self.guesses.iter().filter_map(rate).collect();
        self.guesses.extend_from_slice(&rates);
        rates.len()
    }
}

impl<'a> Prover<'a, '_> {
    /// Before a loop: the guesses in force, each with its position.
    pub fn propose(&mut self, node: &'a Loop<'a>, number: usize) -> Vec<(usize, Proposal)> {
        if self.guesses.are_being_tested() && self.guesses.loops.len() == number {
            let guesses = self.first_guesses(node);
            self.guesses.loops.push(guesses);
        }
        self.loosen(number, &self.state.variables.clone());
        let guesses = self.guesses.loops.get(number).map_or(&[][..], |found| &found.guesses);
        let in_force = |(at, guess): (usize, &Guess)| Some((at, guess.proposal(*guess.offsets.last()?)));
        guesses.iter().enumerate().filter_map(in_force).collect()
    }

    /// Words the proposals that were taken, for `--show-inferred`.
    pub fn describe_inferred(&mut self, head: &Head, taken: &[usize]) {
        if self.guesses.phase == Phase::Settled {
            let guesses = self.guesses.loops[head.number].guesses.clone();
            let invariants = taken.iter().map(|&at| self.guess_text(head, &guesses[at])).collect();
            self.guesses.loops[head.number].shown = Some(Inferred { span: head.node.span, invariants });
        }
    }

    /// Tests the guesses at the end of a turn, and measures the steps that were made.
    pub fn test_guesses(&mut self, head: &Head) {
        self.loosen(head.number, &head.entry.variables);
        if self.guesses.phase != Phase::Ranges {
            return;
        }
        let (mut guesses, now) =
            (std::mem::take(&mut self.guesses.loops[head.number].guesses), self.state.variables.clone());
        for guess in guesses.iter_mut().filter(|guess| matches!(guess.bound, Bound::Entry)) {
            if let Some((new, old)) =
                self.measure(&now, &guess.subject).zip(self.measure(&head.variables, &guess.subject))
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
    fn loosen(&mut self, number: usize, entry: &smt::Variables<Value>) {
        if !self.guesses.are_being_tested() {
            return;
        }
        let (mut guesses, mut models) = (std::mem::take(&mut self.guesses.loops[number].guesses), Vec::new());
        let now = self.state.variables.clone();
        for guess in guesses.iter_mut().filter(|guess| !guess.offsets.is_empty()) {
            let mut holds = |kept: usize| {
                let claim = self.proposed(&guess.proposal(guess.offsets[kept]), [entry, &now]);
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
        self.guesses.loops[number].guesses = guesses;
    }

    fn guess_holds(&mut self, claim: Term, models: &mut Vec<Model>) -> bool {
        self.guesses.tests += 1;
        if self.guesses.is_spent()
            || models.iter_mut().any(|model| model.truth(self.terms, claim) == Some(false))
        {
            return false;
        }
        let path = self.state.path;
        let verdict = if self.facts.entails_within(self.guesses.reach(), self.terms, path, claim) {
            return true;
        } else if self.guesses.queries_left > 0 {
            self.guesses.queries_left -= 1;
            let mut known = self.facts.since(smt::Path::START, path);
            if self.guesses.undecided >= MOST_UNDECIDED {
                let is_hard = |&part: &Term| matches!(self.terms.op(part), Op::Forall | Op::Product);
                known.retain(|&fact| !self.terms.reachable(&[fact]).iter().any(is_hard));
            }
            self.session.solve(self.terms, &known, claim, &[], Effort::Brief)
        } else {
            return false;
        };
        self.guesses.undecided += usize::from(matches!(verdict, Ok(Verdict::Undecided(_))));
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
