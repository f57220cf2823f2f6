//! The rules that follow both sides from one cut to the next.
//!
//! Claim: every real run is, at each point, within some way that is open or has been closed by a rule. That
//! holds of the first way. A silent step keeps it, by the semantics; a split opens a way for every edge; and an
//! edge is taken alone only if the path shows that it is taken. No side passes an event without the other, and
//! a way is closed only at a return, at a [cut](crate::cuts), or where `Before` is undefined or no run goes.
//! So once no way is open, every run has been compared to its end.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashSet;
use sysi_explain::Story;
use sysi_ir::relation::{Expr, Lemma, Place, Side};
use sysi_smt::{Op, Sort, Substitution, Term, Terms};

use crate::cuts::Cut;
use crate::needs::{is_evident, require};
use crate::{Accesses, Fork, Judge, Judged, Run, Sides, Stop};

/// A run that has yet to be compared. A strategy can look at it, but only the rules change it.
pub struct Way<State> {
    /// Differs from that of any other way, in any simulation.
    id: u64,
    pub(crate) run: Run<State>,
    /// Unless both sides have moved since the last cut: the rank of that cut.
    pub(crate) idle: [Option<usize>; 2],
    /// Another way goes on from here, and this one has only to pay its debts.
    only_pays: bool,
}

impl<State> Deref for Way<State> {
    type Target = Run<State>;

    fn deref(&self) -> &Run<State> {
        &self.run
    }
}

/// How to show that a side takes an edge.
#[derive(Clone, Copy, PartialEq)]
pub enum Showing {
    /// Its condition is on the path.
    Assumed,
    /// The branch's other edge gives an equation, with which this fact of the path is false.
    Excluded(Term),
    InProcess,
    WithSolver,
}

pub struct Simulation<'s, 'e, S: Sides<'e>> {
    pub(crate) sides: &'s mut S,
    open: FxHashSet<u64>,
    pub(crate) cuts: Vec<Cut<S::State>>,
    /// No proof has begun, or a rule failed half way.
    is_void: bool,
}

/// Succeeds only if the strategy starts a proof and closes every way of it.
pub fn prove<'e, S: Sides<'e>>(
    sides: &mut S,
    strategy: impl FnOnce(&mut Simulation<'_, 'e, S>) -> Judged,
) -> Judged {
    let mut simulation = Simulation { sides, open: FxHashSet::default(), cuts: Vec::new(), is_void: true };
    strategy(&mut simulation)?;
    if simulation.is_void || !simulation.open.is_empty() {
        return Err(sides.judge().failure("some way through the function has not been compared"));
    }
    Ok(sides.judge().recheck_identities()?)
}

impl<'e, S: Sides<'e>> Simulation<'_, 'e, S> {
    pub fn sides(&self) -> &S {
        self.sides
    }

    pub(crate) fn judge(&mut self) -> &mut Judge<'e> {
        self.sides.judge()
    }

    /// For the wording of errors.
    pub fn story(&mut self) -> &mut Story {
        self.judge()
    }

    pub fn terms(&mut self) -> &mut Terms {
        &mut self.judge().terms
    }

    pub fn paths(&mut self) -> &sysi_smt::Paths {
        &self.judge().facts
    }

    /// Whether ranges suffice to show a goal. This is quick.
    pub fn is_evident(&mut self, way: &Way<S::State>, goal: Term) -> bool {
        let judge = self.judge();
        judge.facts.evident(&mut judge.terms, way.path, goal)
    }

    pub fn shows(&mut self, way: &Way<S::State>, goal: Term) -> Judged<bool> {
        self.judge().shows(way.path, goal)
    }

    /// Fails unless the two are equal. Nothing comes of it but a better error.
    pub fn same(&mut self, way: &Way<S::State>, pair: [Term; 2], what: impl FnOnce() -> String) -> Judged {
        self.judge().same(way.path, pair, what)
    }

    /// Drops whatever has been done, and gives the way from the entry.
    pub fn start(&mut self) -> Judged<Way<S::State>> {
        let run = self.sides.start()?;
        (self.open, self.cuts, self.is_void) = Default::default();
        Ok(self.opened(run, [None; 2]))
    }

    pub(crate) fn opened(&mut self, run: Run<S::State>, idle: [Option<usize>; 2]) -> Way<S::State> {
        static WAYS: AtomicU64 = AtomicU64::new(0);
        let id = WAYS.fetch_add(1, Ordering::Relaxed);
        self.open.extend((!run.is_over).then_some(id));
        Way { id, run, idle, only_pays: false }
    }

    pub(crate) fn close(&mut self, way: &mut Way<S::State>) {
        way.run.is_over = true;
        self.open.remove(&way.id);
    }

    /// Lets the semantics work on a way that is not over. If they fail, no run may come by it.
    pub(crate) fn apply<T>(
        &mut self,
        way: &mut Way<S::State>,
        work: impl FnOnce(&mut S, &mut Run<S::State>) -> Judged<T>,
    ) -> Judged<Option<T>> {
        let mut result = None;
        if !way.is_over {
            match work(self.sides, &mut way.run) {
                Ok(done) => result = Some(done).filter(|_| !way.is_over),
                Err(error) => {
                    self.judge().if_reached(error, way.path).inspect_err(|_| self.is_void = true)?
                }
            }
        }
        if result.is_none() {
            self.close(way);
        }
        Ok(result)
    }

    /// Moves a side on, unless it is waiting. A way that is over counts as undefined.
    pub fn step(&mut self, way: &mut Way<S::State>, side: Side) -> Judged<Stop> {
        let waiting = way.stops[side as usize];
        let stop = self.apply(way, |sides, run| waiting.map_or_else(|| sides.step(run, side), Ok))?;
        match stop {
            Some(Stop::Moved) => way.idle[side as usize] = None,
            Some(Stop::Undefined) if side == Side::Before => self.close(way),
            Some(Stop::Fork(_) | Stop::Event(_) | Stop::Undefined) => way.run.stops[side as usize] = stop,
            Some(Stop::Blocked) | None => {}
        }
        Ok(stop.unwrap_or(Stop::Undefined))
    }

    fn fork(&mut self, way: &Way<S::State>, side: Side) -> Judged<Fork> {
        let Some(Stop::Fork(fork)) = way.stops[side as usize] else {
            return Err(self.judge().failure("there is no fork to take"));
        };
        Ok(fork)
    }

    fn follow(&mut self, way: &mut Way<S::State>, side: Side, edge: usize) -> Judged {
        (way.run.stops[side as usize], way.idle[side as usize]) = (None, None);
        self.apply(way, |sides, run| sides.take(run, side, edge)).map(drop)
    }

    /// Takes one edge of a side's fork, if it can be shown that no run takes another.
    pub fn take(
        &mut self,
        way: &mut Way<S::State>,
        side: Side,
        edge: usize,
        showing: Showing,
    ) -> Judged<bool> {
        let (fork, judge) = (self.fork(way, side)?, self.judge());
        let condition = fork.condition(&mut judge.terms, edge);
        let is_shown = judge.is_assumed(way.path, condition)
            || match showing {
                Showing::Assumed => false,
                Showing::Excluded(fact) => {
                    judge.is_assumed(way.path, fact) && excludes(&mut judge.terms, fact, condition)
                }
                Showing::InProcess => judge.shows_at_once(way.path, condition)?,
                Showing::WithSolver => judge.shows(way.path, condition)?,
            };
        let is_taken = is_shown && edge < fork.edge_count();
        if is_taken {
            self.follow(way, side, edge)?;
        }
        Ok(is_taken)
    }

    /// A way for each edge of a side's fork, with its condition: `false` if the path plainly denies it.
    pub fn split(&mut self, mut way: Way<S::State>, side: Side) -> Judged<Vec<(Term, Way<S::State>)>> {
        let fork = self.fork(&way, side)?;
        if let (Fork::Switch(index, count), Side::After) = (fork, side) {
            let count = self.terms().word(count as u64);
            let is_inside = self.terms().ult(index, count);
            self.judge().require(way.path, is_inside, || "a `switch` has no edge for its index".into())?;
        }
        let mut ways = Vec::new();
        for edge in 0..fork.edge_count() {
            let (mut run, judge) = (way.run.clone(), self.judge());
            let holds = fork.condition(&mut judge.terms, edge);
            let fails = judge.terms.not(holds);
            let condition = if judge.is_assumed(run.path, fails) { Term::FALSE } else { holds };
            run.path = judge.extend(run.path, condition);
            let mut next = self.opened(run, way.idle);
            self.follow(&mut next, side, edge)?;
            ways.push((condition, next));
        }
        self.close(&mut way);
        Ok(ways)
    }

    /// Closes a way that no run takes. `otherwise` says what is wrong if one does.
    pub fn refute(&mut self, way: &mut Way<S::State>, otherwise: impl FnOnce() -> String) -> Judged {
        if !way.is_over && !self.judge().is_assumed(way.path, Term::FALSE) {
            self.judge().require(way.path, Term::FALSE, otherwise)?;
        }
        self.close(way);
        Ok(())
    }

    /// Takes both sides through the event that both are waiting at.
    pub fn meet(&mut self, way: &mut Way<S::State>) -> Judged {
        if !matches!(way.stops, [Some(Stop::Event(before)), Some(Stop::Event(after))] if before == after) {
            return self.refute(way, || "the two sides are not at the same event".into());
        }
        self.pay(way)?;
        let returns = self.apply(way, S::meet)?;
        // The event may itself need something, such as memory for its result.
        self.pay(way)?;
        (way.run.stops, way.run.accesses, way.idle) = Default::default();
        if returns != Some(true) {
            self.close(way);
        }
        Ok(())
    }

    /// Drops the debts that are evidently met, and says whether any is left.
    pub fn owes(&mut self, way: &mut Way<S::State>) -> bool {
        let mut debts = std::mem::take(&mut way.run.debts);
        debts.retain(|(_, need)| !is_evident(self.sides, way, need));
        way.run.debts = debts;
        !way.debts.is_empty()
    }

    /// Moves the debts to a way of their own, on which `Before` may be run ahead to meet them.
    pub fn defer(&mut self, way: &mut Way<S::State>) -> Way<S::State> {
        let payer = self.opened(way.run.clone(), way.idle);
        way.run.debts.clear();
        Way { only_pays: true, ..payer }
    }

    pub fn pay(&mut self, way: &mut Way<S::State>) -> Judged {
        let outer = self.judge().span;
        for (span, need) in way.debts.iter().filter(|_| !way.is_over) {
            self.judge().span = *span;
            require(self.sides, way, need)?;
        }
        self.judge().span = outer;
        way.run.debts.clear();
        if way.only_pays {
            self.close(way);
        }
        Ok(())
    }

    /// Makes a way cheaper to split.
    pub fn forget_accesses(&mut self, way: &mut Way<S::State>) {
        way.run.accesses = Accesses::default();
    }

    /// Proves that a place holds the value of an expression, and gives it that very term. So the next goal
    /// is only as large as the next difference between the two sides.
    pub fn equate(
        &mut self,
        way: &mut Way<S::State>,
        (place, expr): (Place, &Expr),
        lemma: Option<&Lemma>,
        what: &dyn Fn() -> String,
    ) -> Judged {
        self.apply(way, |sides, run| {
            let (expected, found) = (crate::cuts::evaluate(sides, run, expr)?, sides.read(run, place)?);
            let equation = lemma.map(|lemma| crate::lemmas::equation(sides, run, lemma)).transpose()?;
            let [left, right] = equation.flatten().unwrap_or([expected; 2]);
            let judge = sides.judge();
            judge.same_unless_identical(run.path, [expected, left], what)?;
            judge.same_unless_identical(run.path, [right, found], what)?;
            run.narrow(&judge.terms, found, run.bounds_of(&judge.terms, expected));
            sides.write(run, place, expected);
            Ok(())
        })
        .map(drop)
    }
}

/// Whether `fact` implies `condition`, since the denial of that is an equation under which `fact` is false.
/// Where `a - b` is 0, so are its low bits, and any term is equal to itself plus or minus those.
fn excludes(terms: &mut Terms, fact: Term, condition: Term) -> bool {
    let denial = terms.not(condition);
    let is_of_words = |&[a, _]: &[Term; 2]| matches!(terms.sort(a), Sort::Bits(_));
    let Some([a, b]) = terms.matches(denial, Op::Eq).filter(is_of_words) else { return false };
    let (whole, width) = (terms.sub(a, b), terms.width(a));
    [width].into_iter().chain((width > 32).then_some(32)).any(|width| {
        let zero = terms.extract(whole, 0, width);
        let is_unit = |&(_, factor): &(Term, u128)| factor == 1 || factor == u128::MAX >> (128 - width);
        terms.linear::<u128>(zero).monomials.into_iter().filter(is_unit).take(4).any(|(x, factor)| {
            let solved = if factor == 1 { terms.sub(x, zero) } else { terms.add(x, zero) };
            Substitution::new([(x, solved)]).apply(terms, fact) == Term::FALSE
        })
    })
}
