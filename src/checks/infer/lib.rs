//! Guesses range invariants, and keeps those that are inductive.
//!
//! Each round assumes every guess at its loop's head, and loosens or drops each that it cannot
//! prove on entry and after a turn. When a round changes nothing, those that are left are proposed.
//! This crate is not trusted: `prove` shows it only a [`View`], and proves each proposal again.

mod candidates;
mod drafts;
mod goals;
pub mod repairs;
mod specs;
mod text;

use sysi_ir::Span;
use sysi_ir::tree::checked::Loop;
use sysi_prove::{Guesser, Inference, Inferred, Moment, Proposal, Quantity, Strength, View};
use sysi_smt::{self as smt, Interval, Model, Op, Reach, Term, Verdict};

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

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Off,
    Ranges,
    Rates,
    Settled,
}

struct Guesses {
    phase: Phase,
    loops: Vec<LoopGuesses>,
    changed: bool,
    tests: usize,
    strength: Strength,
    queries_left: usize,
    undecided: usize,
}

pub const INFERENCE: Inference = Inference { guesser: &guesser, drafts: &drafts::drafts };

pub fn guesser(strength: Strength) -> Box<dyn Guesser> {
    let queries_left = if strength == Strength::WithSolver { MOST_QUERIES } else { 0 };
    let (loops, changed, tests, undecided) = Default::default();
    Box::new(Guesses { phase: Phase::Ranges, loops, changed, tests, strength, queries_left, undecided })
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

impl Guesser for Guesses {
    fn wants_rehearsal(&self) -> bool {
        matches!(self.phase, Phase::Ranges | Phase::Rates)
    }

    fn end_rehearsal(&mut self) {
        if self.is_spent() {
            (self.phase, self.loops) = (Phase::Off, Vec::new());
        } else if !std::mem::take(&mut self.changed) {
            let grew = self.phase == Phase::Ranges
                && self.loops.iter_mut().map(LoopGuesses::add_rates).sum::<usize>() > 0;
            self.phase = if grew { Phase::Rates } else { Phase::Settled };
        }
    }

    fn reach(&self) -> Reach {
        if self.strength == Strength::NearFacts { Reach::NEAR } else { Reach::FULL }
    }

    fn propose<'a>(
        &mut self,
        view: &mut View<'a, '_, '_>,
        node: &'a Loop<'a>,
        number: usize,
    ) -> Vec<Proposal> {
        if self.wants_rehearsal() && self.loops.len() == number {
            self.loops.push(candidates::first_guesses(view, node));
        }
        self.loosen(view, number);
        let guesses = self.loops.get(number).into_iter().flat_map(|found| &found.guesses);
        guesses.filter_map(|guess| Some(guess.proposal(*guess.offsets.last()?))).collect()
    }

    /// Words the proposals that were taken, for `--show-inferred`.
    fn at_head(&mut self, view: &mut View, span: Span, number: usize, taken: &[usize]) {
        if self.phase == Phase::Settled {
            let in_force: Vec<_> =
                self.loops[number].guesses.iter().filter(|it| !it.offsets.is_empty()).collect();
            let invariants = taken.iter().map(|&at| text::guess_text(view, in_force[at])).collect();
            self.loops[number].shown = Some(Inferred { span, invariants });
        }
    }

    /// Tests the guesses, and measures the steps that were made.
    fn after_turn(&mut self, view: &mut View, number: usize) {
        self.loosen(view, number);
        if self.phase != Phase::Ranges {
            return;
        }
        for guess in self.loops[number].guesses.iter_mut().filter(|guess| matches!(guess.bound, Bound::Entry))
        {
            if let Some((new, old)) =
                view.measure(&guess.subject, Moment::Now).zip(view.measure_at_head(&guess.subject))
            {
                let change = view.terms().sub(new, old);
                let step = range_by_cases(view, change, 8);
                guess.step = Some(guess.step.map_or(step, |earlier| earlier.hull(step)));
            }
        }
    }

    fn inferred(&mut self) -> Vec<Inferred> {
        let shown = self.loops.iter_mut().filter_map(|found| found.shown.take());
        shown.filter(|shown| !shown.invariants.is_empty()).collect()
    }
}

/// The range of a sum in which the arms of a choice cancel with the other summands.
fn range_by_cases(view: &mut View, sum: Term, depth: u32) -> Interval {
    let monomials = view.terms().linear::<smt::Int>(sum).monomials;
    let choice =
        monomials.iter().rev().find_map(|&(term, _)| Some((term, view.terms().matches::<3>(term, Op::Ite)?)));
    let Some((choice, [_, yes, no])) = choice.filter(|_| depth > 0) else { return view.range(sum) };
    let [yes, no] = [yes, no].map(|arm| {
        let case = smt::Substitution::new([(choice, arm)]).apply(view.terms(), sum);
        range_by_cases(view, case, depth - 1)
    });
    yes.hull(no)
}

impl Guesses {
    fn is_spent(&self) -> bool {
        self.tests > MOST_TESTS + TESTS_A_LOOP * self.loops.len()
    }

    /// Loosens each guess until it holds in the present state, or is gone.
    fn loosen(&mut self, view: &mut View, number: usize) {
        if !self.wants_rehearsal() {
            return;
        }
        let (mut guesses, mut models) = (std::mem::take(&mut self.loops[number].guesses), Vec::new());
        for guess in guesses.iter_mut().filter(|guess| !guess.offsets.is_empty()) {
            let mut holds = |kept: usize| {
                let claim = view.claim(&guess.proposal(guess.offsets[kept]));
                claim.is_some_and(|claim| self.guess_holds(view, claim, &mut models))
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
            self.changed = true;
        }
        self.loops[number].guesses = guesses;
    }

    fn guess_holds(&mut self, view: &mut View, claim: Term, models: &mut Vec<Model>) -> bool {
        self.tests += 1;
        if self.is_spent() || models.iter_mut().any(|model| model.truth(view.terms(), claim) == Some(false)) {
            return false;
        }
        let verdict = if view.entails(self.reach(), claim) {
            return true;
        } else if self.queries_left > 0 {
            self.queries_left -= 1;
            let mut known = view.known();
            if self.undecided >= MOST_UNDECIDED {
                let terms = &*view.terms();
                let is_hard = |&part: &Term| matches!(terms.op(part), Op::Forall | Op::Product);
                known.retain(|&fact| !terms.reachable(&[fact]).iter().any(is_hard));
            }
            view.solve(&known, claim)
        } else {
            return false;
        };
        self.undecided += usize::from(matches!(verdict, Some(Verdict::Undecided(_))));
        match verdict {
            Some(Verdict::Proved) => return true,
            Some(Verdict::Refuted(model) | Verdict::Undecided(Some(model))) => models.push(model),
            Some(Verdict::Undecided(None)) => {}
            None => self.queries_left = 0,
        }
        false
    }
}
