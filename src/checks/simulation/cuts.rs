//! The rules for where ways come together: merges, and cuts with their relations.
//!
//! Claim: the way that sets out from a cut stands for every state of every way that arrives there, so it is
//! sound to close those. An arrival proves all that the cut assumes: the position, the path, the bounds, each
//! term that is kept, and each claim. What is not kept is a new unknown, which can be whatever the arrival
//! holds. Where a way comes back to the cut that it left, this is induction over the rounds.
//!
//! Neither side can go on for ever while the other stands still. A way on which one has not moved must
//! arrive at a cut of higher rank than it left, and so each cycle of cuts moves both.

use sysi_ir::relation::{Claim, Expr, Place, Side};
use sysi_smt::{Sort, Term, Terms};

use crate::{Judge, Judged, Need, Run, Sides, Simulation, Stop, Way, words};

pub(crate) struct Cut<State> {
    kept: Run<State>,
    relation: Vec<Claim>,
    rank: usize,
}

#[derive(Clone, Copy)]
pub struct CutId(usize);

impl<'e, S: Sides<'e>> Simulation<'_, 'e, S> {
    /// Makes a cut, and the way that sets out from it. It keeps the position, path, bounds and terms of
    /// `kept`, but for the `unknown` places, and assumes the relation.
    pub fn cut(
        &mut self,
        kept: &Run<S::State>,
        unknown: &[Place],
        relation: Vec<Claim>,
        rank: usize,
    ) -> Judged<(CutId, Way<S::State>)> {
        let mut kept = essentials(kept);
        unknown.iter().for_each(|&place| kept.set(place, None));
        let mut run = kept.clone();
        self.sides.set_out(&mut run)?;
        for &place in unknown {
            let term = self.sides.unknown(&mut run, place);
            run.set(place, term);
        }
        relation.iter().try_for_each(|claim| assume(self.sides, &mut run, claim))?;
        self.cuts.push(Cut { kept, relation, rank });
        Ok((CutId(self.cuts.len() - 1), self.opened(run, [Some(rank); 2])))
    }

    /// Closes a way at a cut. `name` words a place for an error.
    pub fn arrive(
        &mut self,
        way: &mut Way<S::State>,
        CutId(id): CutId,
        name: &dyn Fn(Place) -> String,
    ) -> Judged {
        self.come_to_rest(way)?;
        let (cuts, idle) = (std::mem::take(&mut self.cuts), way.idle);
        let Cut { kept, relation, rank } = &cuts[id];
        let proved = self.apply(way, |sides, run| {
            let judge = sides.judge();
            if run.at != kept.at || !judge.facts.leads_to(kept.path, run.path) || !run.is_within(kept) {
                return Err(
                    judge.failure("a way arrives at a cut that is not where it is, or assumes too much")
                );
            }
            if idle.iter().flatten().any(|left| left >= rank) {
                return Err(judge.failure("one side goes round a loop while the other stands still"));
            }
            relation.iter().try_for_each(|claim| prove(sides, run, claim, name))?;
            for (place, term, _) in kept.changes(run) {
                let found = sides.read(run, place)?;
                sides.judge().same_unless_identical(run.path, [term, found], || name(place))?;
            }
            Ok(())
        });
        self.cuts = cuts;
        proved.map(|_| self.close(way))
    }

    fn come_to_rest(&mut self, way: &mut Way<S::State>) -> Judged {
        self.pay(way)?;
        self.apply(way, |sides, run| {
            match run.stops.iter().any(|stop| matches!(stop, Some(Stop::Event(_)))) {
                true => Err(sides.judge().failure("a way ends in the middle of an event")),
                false => sides.arrive(run),
            }
        })
        .map(drop)
    }

    /// One way in place of two that are at the same position. Each place holds a choice of the two terms.
    pub fn merge(&mut self, mut a: Way<S::State>, mut b: Way<S::State>) -> Judged<Way<S::State>> {
        self.come_to_rest(&mut a)?;
        self.come_to_rest(&mut b)?;
        if a.is_over || b.is_over {
            return Ok(if a.is_over { b } else { a });
        }
        let (mut run, judge) = (Run { bounds: Default::default(), ..essentials(&a) }, self.judge());
        if a.at != b.at {
            return Err(judge.failure("two ways merge that are not at one position"));
        }
        run.path = judge.facts.fork(a.path, b.path);
        let [on_a, on_b] = [&a, &b].map(|way| judge.facts.since(run.path, way.path));
        let by_a = selector(judge, on_a.first().copied(), on_b.first().copied());
        for (guard, facts) in [(by_a, on_a), (judge.terms.not(by_a), on_b)] {
            let held = judge.terms.all(facts.into_iter().filter(|&fact| fact != guard));
            let guarded = judge.terms.implies(guard, held);
            run.path = judge.assume(run.path, guarded);
        }
        for (place, yes, no) in a.changes(&b) {
            let no = no.filter(|&no| judge.terms.sort(no) == judge.terms.sort(yes));
            run.set(place, no.map(|no| judge.terms.ite(by_a, yes, no)));
        }
        self.sides.set_out(&mut run)?;
        self.close(&mut a);
        self.close(&mut b);
        Ok(self.opened(run, [0, 1].map(|side| a.idle[side].max(b.idle[side]))))
    }
}

fn essentials<State: Default>(run: &Run<State>) -> Run<State> {
    let (values, memory, bounds) = (run.values.clone(), run.memory.clone(), run.bounds.clone());
    Run { path: run.path, at: run.at, values, memory, bounds, ..Run::default() }
}

/// A condition that is true on one path and false on another, given the first facts in which they differ.
/// A new unknown always is one.
fn selector(judge: &mut Judge, on_a: Option<Term>, on_b: Option<Term>) -> Term {
    match (on_a, on_b) {
        _ if on_a == Some(Term::FALSE) => Term::FALSE,
        _ if on_b == Some(Term::FALSE) => Term::TRUE,
        (Some(a), Some(b)) if judge.terms.not(a) == b => a,
        _ => judge.terms.fresh(Sort::Bool),
    }
}

pub(crate) fn evaluate<'e, S: Sides<'e>>(
    sides: &mut S,
    run: &mut Run<S::State>,
    expr: &Expr,
) -> Judged<Term> {
    evaluate_by(sides, run, expr, &mut S::read)
}

/// Bounds and lemmas speak only of 64 bits.
pub fn whole_word<'e, S: Sides<'e>>(sides: &mut S, run: &mut Run<S::State>, expr: &Expr) -> Judged<Term> {
    let (term, judge) = (evaluate(sides, run, expr)?, sides.judge());
    if judge.terms.sort(term) == Sort::WORD {
        Ok(term)
    } else {
        Err(judge.failure("a hint names half a word"))
    }
}

pub(crate) type Reader<'r, S, State> = &'r mut dyn FnMut(&mut S, &mut Run<State>, Place) -> Judged<Term>;

/// The word, or on RV32 the half, that an expression comes to if `read` gives what its places hold.
pub(crate) fn evaluate_by<'e, S: Sides<'e>>(
    sides: &mut S,
    run: &mut Run<S::State>,
    expr: &Expr,
    read: Reader<S, S::State>,
) -> Judged<Term> {
    let mut operand = |expr| evaluate_by(sides, run, expr, read);
    let term = match expr {
        Expr::At(place) => read(sides, run, *place)?,
        Expr::Const(number) => sides.judge().terms.word(*number as u64),
        Expr::Binary(op, operands) => {
            let (a, b, judge) = (operand(&operands[0])?, operand(&operands[1])?, sides.judge());
            match judge.terms.sort(a) {
                Sort::WORD => judge.binary(*op, a, b),
                Sort::Bits(_) | Sort::Bool | Sort::Int | Sort::Memory | Sort::Array(..) => {
                    words::at_width(&mut judge.terms, *op, a, b)
                }
            }
        }
        Expr::Extend(width, word) => {
            let word = operand(word)?;
            words::extend(&mut sides.judge().terms, *width, word)
        }
        Expr::Load(width, region, address) => {
            let address = operand(address)?;
            sides.load(run, *width, *region, address)?
        }
    };
    match sides.judge().terms.sort(term) {
        Sort::Bits(_) => Ok(term),
        Sort::Bool | Sort::Int | Sort::Memory | Sort::Array(..) => {
            Err(sides.judge().failure("a hint names no word"))
        }
    }
}

/// The memory at `place`, with what `filling` gives in each hole.
fn filled<'e, S: Sides<'e>>(
    sides: &mut S,
    run: &mut Run<S::State>,
    place: Place,
    holes: &[(Expr, u8)],
    filling: fn(&mut Terms, Sort) -> Term,
) -> Judged<Term> {
    holes.iter().try_fold(sides.read(run, place)?, |memory, (address, size)| {
        let (address, terms) = (whole_word(sides, run, address)?, &mut sides.judge().terms);
        let bytes = filling(terms, Sort::Bits(8 * size.clamp(&1, &8)));
        Ok(terms.store(memory, address, bytes))
    })
}

fn prove<'e, S: Sides<'e>>(
    sides: &mut S,
    run: &mut Run<S::State>,
    claim: &Claim,
    name: &dyn Fn(Place) -> String,
) -> Judged {
    let (place, expected) = match *claim {
        Claim::Is(place, ref expr) => (place, evaluate(sides, run, expr)?),
        Claim::SameMemory(index) => {
            (Place::Memory(Side::After, index), sides.read(run, Place::Memory(Side::Before, index))?)
        }
        Claim::SameMemoryBut(index, ref holes) => {
            let [old, new] = [Side::Before, Side::After].map(|side| Place::Memory(side, index));
            let pair =
                [filled(sides, run, old, holes, Terms::zero)?, filled(sides, run, new, holes, Terms::zero)?];
            let pair = pair.map(|memory| sides.judge().terms.without_overwritten(memory));
            return sides.judge().same(run.path, pair, || name(new));
        }
        Claim::Fits(place, bits) => {
            let word = whole_word(sides, run, &Expr::At(place))?;
            (place, sides.judge().terms.extend_low(word, bits.clamp(1, 64), false))
        }
        Claim::Within(place, bounds) => {
            let word = whole_word(sides, run, &Expr::At(place))?;
            return crate::require(sides, run, &Need::Range(word, bounds));
        }
        Claim::Holds(ref expr) => {
            if let Expr::Binary(op, operands) = expr {
                let (a, b) = (evaluate(sides, run, &operands[0])?, evaluate(sides, run, &operands[1])?);
                let terms = &sides.judge().terms;
                let are_words = [a, b].iter().all(|&it| terms.sort(it) == Sort::WORD);
                if are_words
                    && op.is_comparison()
                    && run.bounds_of(terms, a).apply(*op, run.bounds_of(terms, b)).as_point() == Some(1)
                {
                    return Ok(());
                }
            }
            let word = evaluate(sides, run, expr)?;
            let goal = sides.judge().terms.is_non_zero(word);
            return sides.judge().require(run.path, goal, || "a hinted fact is false".into());
        }
    };
    let found = sides.read(run, place)?;
    let pair =
        if matches!(place, Place::Value(Side::Before, _)) { [found, expected] } else { [expected, found] };
    sides.judge().same(run.path, pair, || name(place))
}

/// Where a claim says what a place holds, that becomes its term, and so both sides build the same terms.
fn assume<'e, S: Sides<'e>>(sides: &mut S, run: &mut Run<S::State>, claim: &Claim) -> Judged {
    let (place, term) = match *claim {
        Claim::Is(place, ref expr) => (place, evaluate(sides, run, expr)?),
        Claim::SameMemory(index) => {
            (Place::Memory(Side::After, index), sides.read(run, Place::Memory(Side::Before, index))?)
        }
        Claim::SameMemoryBut(index, ref holes) => (
            Place::Memory(Side::After, index),
            filled(sides, run, Place::Memory(Side::Before, index), holes, Terms::fresh)?,
        ),
        // The new unknown loses whatever else was known of the place, so this claim is best made first.
        Claim::Fits(place, bits) => {
            let low = sides.judge().unknown(place, Sort::Bits(bits.clamp(1, 64) as u8));
            (place, sides.judge().terms.resize(low, 64, false))
        }
        Claim::Within(place, bounds) => {
            let word = whole_word(sides, run, &Expr::At(place))?;
            run.narrow(&sides.judge().terms, word, bounds);
            run.need(sides.judge(), Side::Before, Need::Range(word, bounds));
            return Ok(());
        }
        Claim::Holds(ref expr) => {
            let word = evaluate(sides, run, expr)?;
            let fact = sides.judge().terms.is_non_zero(word);
            run.need(sides.judge(), Side::Before, Need::Fact(fact));
            return Ok(());
        }
    };
    sides.write(run, place, term);
    Ok(())
}
