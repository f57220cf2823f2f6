//! The terms and paths of one comparison, and the deciding of its goals.
//!
//! Claim: `require` and `same` succeed, and `shows` is true, only for a goal that holds on the path. Each
//! asks the session, and takes nothing but its `Proved` for a proof.

use std::hash::{BuildHasher, Hash};
use std::ops::{Deref, DerefMut};

use rustc_hash::{FxBuildHasher, FxHashMap};
use sysi_explain::Story;
use sysi_ir::{BinOp, Bounds, Code, Diagnostic, Name};
use sysi_smt::{Engine, Facts, Op, Path, Session, Sort, Substitution, Term, Terms, Verdict};

use crate::{Accesses, words};

const MOST_KEPT_TERMS: usize = 100_000;

pub type Judged<T = ()> = Result<T, Box<Diagnostic>>;

pub struct Judge<'e> {
    pub terms: Terms,
    pub facts: Facts,
    session: Session<'e>,
    story: Story,
    /// For each space, the objects that are there throughout the function.
    pub lasting: FxHashMap<usize, Accesses>,
    /// Where each fact was last put on a path.
    assumed: FxHashMap<Term, (Term, Path)>,
    /// Under `--recheck`, the terms that were taken to be one since they simplify alike.
    identities: Vec<[Term; 2]>,
    /// Both sides mostly do the same, and a lookup is cheaper than normalising twice.
    results: FxHashMap<(BinOp, Term, Term), Term>,
    ranges: FxHashMap<(Term, Bounds), Term>,
    /// By the hash of a role: how many this comparison has used, and all that there are.
    unknowns: FxHashMap<(u64, Sort), (usize, Vec<Term>)>,
    /// Some goal was neither proved nor refuted.
    pub gave_up: bool,
    /// Whether `same` is to look for loads that the latest writes cannot reach.
    pub reads_past_writes: bool,
    /// Whether to give up where the solver would be asked.
    pub is_hasty: bool,
}

impl Deref for Judge<'_> {
    type Target = Story;

    fn deref(&self) -> &Story {
        &self.story
    }
}

impl DerefMut for Judge<'_> {
    fn deref_mut(&mut self) -> &mut Story {
        &mut self.story
    }
}

impl<'e> Judge<'e> {
    pub fn new(
        engine: &'e Engine,
        check: &'static str,
        code: Code,
        function: Name,
        sides: [&'static str; 2],
    ) -> Self {
        let (session, story) = (engine.session(check, function.as_str()), Story::new(code, function, sides));
        let (facts, lasting, assumed, identities, results, ranges, unknowns) = Default::default();
        let terms = engine.terms();
        Judge {
            terms,
            facts,
            session,
            story,
            lasting,
            assumed,
            identities,
            results,
            ranges,
            unknowns,
            gave_up: false,
            reads_past_writes: false,
            is_hasty: false,
        }
    }

    /// Forgets every fact, for another comparison of the same function. The terms say nothing, so they stay.
    pub fn start_again(&mut self) {
        self.story = Story::new(self.code, self.function, self.sides);
        (self.facts, self.lasting, self.assumed, self.gave_up) = Default::default();
        self.unknowns.values_mut().for_each(|(used, _)| *used = 0);
        if self.session.engine().settings.recheck || self.terms.count() > MOST_KEPT_TERMS {
            self.terms = self.session.engine().terms();
            (self.results, self.ranges, self.unknowns) = Default::default();
        }
    }

    /// An unknown that this comparison has not used. The last one had it in the same role, if it could, and
    /// so has already simplified most of what is built from it.
    pub fn unknown(&mut self, role: impl Hash, sort: Sort) -> Term {
        let (used, unknowns) = self.unknowns.entry((FxBuildHasher.hash_one(role), sort)).or_default();
        if *used == unknowns.len() {
            unknowns.push(self.terms.fresh(sort));
        }
        *used += 1;
        unknowns[*used - 1]
    }

    pub fn binary(&mut self, op: BinOp, a: Term, b: Term) -> Term {
        if self.session.engine().settings.recheck {
            return words::binary(&mut self.terms, op, a, b);
        }
        *self.results.entry((op, a, b)).or_insert_with(|| words::binary(&mut self.terms, op, a, b))
    }

    pub fn in_range(&mut self, word: Term, bounds: Bounds) -> Term {
        if self.session.engine().settings.recheck {
            return words::in_range(&mut self.terms, word, bounds);
        }
        *self.ranges.entry((word, bounds)).or_insert_with(|| words::in_range(&mut self.terms, word, bounds))
    }

    /// Whether two terms are one.
    pub fn are_identical(&mut self, a: Term, b: Term) -> bool {
        if a == b && !a.is_spelt_like(b) {
            self.identities.push([a, b]);
        }
        a == b
    }

    /// Has the solver confirm the identities so far.
    pub(crate) fn recheck_identities(&mut self) -> Result<(), Diagnostic> {
        self.session.span = self.span;
        self.identities.drain(..).try_for_each(|[a, b]| {
            let equation = self.terms.eq(a, b);
            self.session.recheck(&mut self.terms, &[], equation)
        })
    }

    pub fn is_assumed(&mut self, path: Path, fact: Term) -> bool {
        let found = self.assumed.get(&fact).filter(|&&(_, point)| self.facts.leads_to(point, path));
        let known = found.map_or(Term::TRUE, |&(known, _)| known);
        self.are_identical(known, fact)
    }

    pub fn assume(&mut self, path: Path, fact: Term) -> Path {
        if self.is_assumed(path, fact) { path } else { self.extend(path, fact) }
    }

    /// The path whose next step is this fact.
    pub(crate) fn extend(&mut self, path: Path, fact: Term) -> Path {
        let longer = self.facts.assume(path, fact);
        self.assumed.insert(fact, (fact, longer));
        longer
    }

    fn verdict(&mut self, path: Path, goal: Term) -> Result<Verdict, Diagnostic> {
        self.recheck_identities()?;
        if self.is_hasty {
            let is_closed = self.session.closes(&mut self.terms, &mut self.facts, path, goal)?;
            return Ok(if is_closed { Verdict::Proved } else { Verdict::Undecided(None) });
        }
        self.session.decide_on(&mut self.terms, &mut self.facts, path, goal)
    }

    /// Whether `goal` can be shown, for a caller that has something else to try.
    pub fn shows(&mut self, path: Path, goal: Term) -> Judged<bool> {
        let verdict = self.verdict(path, goal)?;
        self.gave_up |= matches!(verdict, Verdict::Undecided(_));
        Ok(verdict.is_proved())
    }

    /// Whether `goal` can be shown without the solver.
    pub fn shows_at_once(&mut self, path: Path, goal: Term) -> Judged<bool> {
        self.recheck_identities()?;
        Ok(self.session.closes(&mut self.terms, &mut self.facts, path, goal)?)
    }

    /// `otherwise` says what is wrong if the goal is false.
    pub fn require(&mut self, path: Path, goal: Term, otherwise: impl FnOnce() -> String) -> Judged {
        self.decide(path, goal, None, otherwise)
    }

    /// Proves that `what` is the same on both sides.
    pub fn same(
        &mut self,
        path: Path,
        [mut left, right]: [Term; 2],
        what: impl FnOnce() -> String,
    ) -> Judged {
        if self.terms.sort(left) != self.terms.sort(right) {
            return Err(self.failure(format!("{} differs in its size", what())));
        }
        while self.reads_past_writes
            && left != right
            && let Some(earlier) = self.before_latest_writes(path, left)?
        {
            left = earlier;
        }
        let goal = if left.is_spelt_like(right) { Term::TRUE } else { self.terms.eq(left, right) };
        self.decide(path, goal, Some([left, right]), || format!("{} differs", what()))
    }

    /// Whether two ranges, each a start and a length, can be shown without the solver to start outside each other.
    pub fn are_apart(&mut self, path: Path, a: (Term, u64), b: (Term, u64)) -> Judged<bool> {
        for ((from, size), (to, _)) in [(a, b), (b, a)] {
            let (distance, size) = (self.terms.sub(to, from), self.terms.word(size));
            let is_past = self.terms.ule(size, distance);
            if !self.shows_at_once(path, is_past)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A term that is equal to a load, or to its extension, and reads the memory as it was before its latest writes.
    fn before_latest_writes(&mut self, path: Path, word: Term) -> Judged<Option<Term>> {
        let inward = |&term: &Term| self.terms.args(term).last().copied();
        let mut parts = std::iter::successors(Some(word), inward).take(3);
        let Some(load) = parts.find(|&part| self.terms.op(part) == Op::Load) else { return Ok(None) };
        let (address, bytes) = (self.terms.arg(load, 1), self.terms.width(load) / 8);
        let Some((under, writes)) = self.terms.latest_writes(self.terms.arg(load, 0)) else {
            return Ok(None);
        };
        for (start, length) in writes {
            if !self.are_apart(path, (start, length as u64), (address, bytes.into()))? {
                return Ok(None);
            }
        }
        let earlier = self.terms.load(under, address, bytes);
        Ok(Some(Substitution::new([(load, earlier)]).apply(&mut self.terms, word)))
    }

    /// `same`, for the many pairs that are one term and are not counted as goals.
    pub fn same_unless_identical(
        &mut self,
        path: Path,
        [left, right]: [Term; 2],
        what: impl FnOnce() -> String,
    ) -> Judged {
        if self.are_identical(left, right) { Ok(()) } else { self.same(path, [left, right], what) }
    }

    fn decide(
        &mut self,
        path: Path,
        goal: Term,
        pair: Option<[Term; 2]>,
        otherwise: impl FnOnce() -> String,
    ) -> Judged {
        match self.verdict(path, goal)? {
            Verdict::Proved => Ok(()),
            Verdict::Refuted(model) => {
                let formulas = [self.facts.since(Path::START, path), vec![goal]].concat();
                let notes = self.story.counterexample(&mut self.terms, model, pair, &formulas);
                Err(Box::new(Diagnostic { notes, ..*self.failure(otherwise()) }))
            }
            Verdict::Undecided(_) => {
                self.gave_up = true;
                Err(self.failure(format!("the solver could not decide whether {}", otherwise())))
            }
        }
    }

    /// An error that shows no values gets some that lead along `path`, or is none if nothing does.
    pub(crate) fn if_reached(&mut self, mut error: Box<Diagnostic>, path: Path) -> Judged {
        if error.notes.is_empty() && error.code == self.code {
            match self.verdict(path, Term::FALSE) {
                Ok(Verdict::Proved) => return Ok(()),
                Ok(Verdict::Refuted(model)) => {
                    let formulas = self.facts.since(Path::START, path);
                    error.notes = self.story.counterexample(&mut self.terms, model, None, &formulas);
                }
                Ok(Verdict::Undecided(_)) | Err(_) => {}
            }
        }
        Err(error)
    }
}
