//! What is known along the paths of a symbolic execution.
//!
//! Paths form a tree, so a branch copies nothing. One path at a time is indexed, and moving to a
//! nearby one costs only the difference; so a goal is as cheap in a long function as in a short one.

use rustc_hash::FxHashMap;

use super::linear::Row;
use super::{Interval, Op, Ranges, Sort, Term, Terms};

/// A fact is indexed by at most this many of its parts.
const MOST_KEYS: usize = 96;

/// A point of an execution, with all that was assumed on the way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(u32);

impl Path {
    pub const START: Path = Path(0);
}

#[derive(Clone, Copy)]
struct Step {
    parent: Path,
    depth: usize,
    fact: Term,
    /// The fact tells this path from its siblings, rather than just holding on it.
    chosen: bool,
    /// A range that follows from the earlier facts.
    note: Option<(Term, Interval)>,
}

enum Undo {
    Literal(Term),
    Range(Term, Interval),
    Mention(Term),
}

pub struct Facts {
    steps: Vec<Step>,
    /// The indexed path, each step with the length of `undo` before it.
    current: Vec<(Path, usize)>,
    undo: Vec<Undo>,
    pub(super) literals: FxHashMap<Term, bool>,
    pub(super) mentions: FxHashMap<Term, Vec<Term>>,
    pub(super) ranges: Ranges,
}

impl Default for Facts {
    fn default() -> Facts {
        Facts {
            steps: vec![Step { parent: Path::START, depth: 0, fact: Term::TRUE, chosen: false, note: None }],
            current: vec![(Path::START, 0)],
            undo: Vec::new(),
            literals: FxHashMap::default(),
            mentions: FxHashMap::default(),
            ranges: Ranges::default(),
        }
    }
}

impl Facts {
    fn step(&self, path: Path) -> Step {
        self.steps[path.0 as usize]
    }

    fn extend(&mut self, parent: Path, fact: Term, chosen: bool) -> Path {
        if fact == Term::TRUE {
            return parent;
        }
        self.steps.push(Step { parent, depth: self.step(parent).depth + 1, fact, chosen, note: None });
        Path(self.steps.len() as u32 - 1)
    }

    /// The path on which `fact` holds too.
    pub fn assume(&mut self, path: Path, fact: Term) -> Path {
        self.extend(path, fact, false)
    }

    /// The path that takes a branch. Paths that are later joined must differ by such conditions.
    pub fn branch(&mut self, path: Path, condition: Term) -> Path {
        self.extend(path, condition, true)
    }

    /// Keeps a range that already follows on `path`, so that it need not be worked out again. The
    /// solver is not told.
    pub fn note(&mut self, parent: Path, term: Term, range: Interval) -> Path {
        let depth = self.step(parent).depth + 1;
        self.steps.push(Step { parent, depth, fact: Term::TRUE, chosen: false, note: Some((term, range)) });
        Path(self.steps.len() as u32 - 1)
    }

    /// The last point that two paths share.
    pub fn fork(&self, mut a: Path, mut b: Path) -> Path {
        while a != b {
            if self.step(a).depth > self.step(b).depth {
                a = self.step(a).parent
            } else {
                b = self.step(b).parent
            }
        }
        a
    }

    /// A measure of how late a point is, among those of one path.
    pub fn depth(&self, path: Path) -> usize {
        self.step(path).depth
    }

    fn steps_since(&self, ancestor: Path, path: Path) -> Vec<Step> {
        let back = std::iter::successors(Some(path), |&path| Some(self.step(path).parent));
        let mut steps: Vec<_> =
            back.take_while(|&path| path != ancestor).map(|path| self.step(path)).collect();
        steps.reverse();
        steps
    }

    /// All that holds on `path` and not yet on its `ancestor`, oldest first.
    pub fn since(&self, ancestor: Path, path: Path) -> Vec<Term> {
        self.steps_since(ancestor, path)
            .iter()
            .map(|step| step.fact)
            .filter(|&fact| fact != Term::TRUE)
            .collect()
    }

    /// The conditions of the branches between `ancestor` and `path`.
    pub fn condition(&self, terms: &mut Terms, ancestor: Path, path: Path) -> Term {
        terms.all(self.steps_since(ancestor, path).iter().filter(|step| step.chosen).map(|step| step.fact))
    }

    /// The path that came by either of two, and a condition that holds there just if it came by `a`.
    pub fn join(&mut self, terms: &mut Terms, a: Path, b: Path) -> (Path, Term) {
        let fork = self.fork(a, b);
        let conditions = [a, b].map(|path| self.condition(terms, fork, path));
        let either = terms.any(conditions);
        let mut joined = self.branch(fork, either);
        // Two paths usually part at one branch, whose condition is then the simplest test.
        let first = [a, b]
            .map(|path| self.steps_since(fork, path).iter().find(|step| step.chosen).map(|step| step.fact));
        let by_a = match first {
            [Some(x), Some(y)] if terms.not(x) == y => x,
            _ => conditions[0],
        };
        for (path, guard) in [(a, by_a), (b, terms.not(by_a))] {
            let held = terms
                .all(self.steps_since(fork, path).iter().filter(|step| !step.chosen).map(|step| step.fact));
            let guarded = terms.implies(guard, held);
            joined = self.assume(joined, guarded);
        }
        (joined, by_a)
    }

    /// The range of an integer term on a path.
    pub fn range(&mut self, terms: &mut Terms, path: Path, term: Term) -> Interval {
        self.visit(terms, path);
        self.ranges.of(terms, term)
    }

    /// The latest facts of a path.
    pub(super) fn latest(&self, count: usize) -> Vec<Term> {
        self.current.iter().rev().take(count).map(|&(path, _)| self.step(path).fact).collect()
    }

    /// Makes `path` the indexed one.
    pub(super) fn visit(&mut self, terms: &mut Terms, mut path: Path) {
        let mut missing = Vec::new();
        while self.current.get(self.step(path).depth).is_none_or(|&(indexed, _)| indexed != path) {
            missing.push(path);
            path = self.step(path).parent;
        }
        let kept = self.step(path).depth + 1;
        if let Some(&(_, mark)) = self.current.get(kept) {
            for undo in self.undo.drain(mark..).rev() {
                match undo {
                    Undo::Literal(term) => _ = self.literals.remove(&term),
                    Undo::Range(term, range) => self.ranges.restore(term, range),
                    Undo::Mention(key) => _ = self.mentions.get_mut(&key).and_then(Vec::pop),
                }
            }
            self.current.truncate(kept);
        }
        for path in missing.into_iter().rev() {
            self.current.push((path, self.undo.len()));
            match self.step(path).note {
                Some((term, range)) => self.undo.push(Undo::Range(term, self.ranges.narrow(term, range))),
                None => self.index(terms, self.step(path).fact, true),
            }
        }
        self.ranges.forget();
    }

    fn index(&mut self, terms: &mut Terms, fact: Term, truth: bool) {
        let fact = terms.on_integers(fact);
        let (op, args) = (terms.op(fact), terms.owned_args(fact));
        match op {
            Op::Not => return self.index(terms, args[0], !truth),
            Op::Const(_) if (fact == Term::TRUE) == truth => return,
            // `false` holds: the path cannot be taken.
            Op::Const(_) => return self.record(Term::FALSE, true),
            _ if self.literals.get(&fact) == Some(&truth) => return,
            _ if self.literals.contains_key(&fact) => return self.record(Term::FALSE, true),
            _ => self.record(fact, truth),
        }
        if op == Op::And && truth {
            return args.iter().for_each(|&conjunct| self.index(terms, conjunct, true));
        }
        if (op == Op::Le || op == Op::Eq && truth && terms.sort(args[0]) == Sort::Int)
            && let Some(row) = Row::comparing(terms, args[0], args[1], op == Op::Eq, 0)
        {
            let is_bound = row.atoms.len() == 1;
            self.bound_atoms(terms, &if truth { row } else { row.denied() });
            // A bound on one atom reaches the search as a range, except across a change of reading.
            if is_bound && !matches!(terms.op(args[0]), Op::ToSigned | Op::ToUnsigned) {
                return;
            }
        }
        let stated = if truth { fact } else { terms.not(fact) };
        for key in keys(terms, fact) {
            self.mentions.entry(key).or_default().push(stated);
            self.undo.push(Undo::Mention(key));
        }
    }

    fn record(&mut self, literal: Term, truth: bool) {
        if self.literals.insert(literal, truth).is_none() {
            self.undo.push(Undo::Literal(literal));
        }
    }

    /// Narrows each atom of a short row by the ranges of the others.
    fn bound_atoms(&mut self, terms: &mut Terms, row: &Row) {
        for &(atom, coefficient) in row.atoms.iter().filter(|_| row.atoms.len() <= 3) {
            let others = row.atoms.iter().filter(|(other, _)| *other != atom);
            let rest = others.fold(Interval::point(row.constant), |rest, &(other, factor)| {
                rest.plus(self.ranges.of(terms, other).times(Interval::point(factor)))
            });
            let scaled =
                Interval { low: if row.exact { rest.negated().low } else { i128::MIN }, ..rest.negated() };
            let range = if coefficient > 0 { scaled } else { scaled.negated() }.over(coefficient.abs());
            if !range.contains(terms.evident_range(atom)) {
                let before = self.ranges.narrow(atom, range);
                self.undo.push(Undo::Range(atom, before));
            }
        }
    }
}

/// What a fact about `atom` is filed under: both readings of a bit-vector share a key.
pub(super) fn key(terms: &Terms, atom: Term) -> Term {
    if matches!(terms.op(atom), Op::ToSigned | Op::ToUnsigned) { terms.arg(atom, 0) } else { atom }
}

/// The atoms that a fact compares or tests, and the arrays that its quantifiers read.
fn keys(terms: &mut Terms, fact: Term) -> Vec<Term> {
    let (mut parts, mut found, mut next) = (vec![fact], Vec::new(), 0);
    while let Some(&part) = parts.get(next).filter(|_| next < MOST_KEYS) {
        next += 1;
        let part = terms.on_integers(part);
        match terms.op(part) {
            Op::Const(_) => {}
            Op::Ite if terms.sort(part) != Sort::Bool => found.push(part),
            Op::Not | Op::And | Op::Ite | Op::Eq | Op::Le | Op::Sum
                if terms.sort(terms.arg(part, 0)).is_scalar() =>
            {
                parts.extend(terms.args(part).iter().filter(|&&arg| !terms.is_const(arg)).take(MOST_KEYS));
            }
            Op::Forall => {
                found.push(part);
                found.extend(terms.triggers(part).iter().map(|trigger| trigger.family));
            }
            _ => found.push(key(terms, part)),
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}
