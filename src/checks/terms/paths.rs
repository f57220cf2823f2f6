//! What is known along the paths of a symbolic execution.
//!
//! Claim: what holds at a point holds at every later one. Paths form a tree, and each stands for the runs that meet
//! every fact on the way to it. A join states only what holds whichever way was taken.

use super::{Interval, Term, Terms};

/// A point of an execution, with all that was assumed on the way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(u32);

impl Path {
    pub const START: Path = Path(0);
}

#[derive(Clone, Copy)]
struct Step {
    parent: Path,
    /// An ancestor, spaced so that any other is reached in a logarithmic number of hops.
    far: Path,
    depth: usize,
    fact: Term,
    /// The fact tells this path from its siblings, rather than just holding on it.
    chosen: bool,
    /// A range that follows from the earlier facts.
    note: Option<(Term, Interval)>,
}

pub struct Paths {
    steps: Vec<Step>,
}

impl Default for Paths {
    fn default() -> Paths {
        let start = Path::START;
        Paths {
            steps: vec![Step {
                parent: start,
                far: start,
                depth: 0,
                fact: Term::TRUE,
                chosen: false,
                note: None,
            }],
        }
    }
}

impl Paths {
    fn step(&self, path: Path) -> &Step {
        &self.steps[path.0 as usize]
    }

    fn extend(&mut self, parent: Path, fact: Term, chosen: bool, note: Option<(Term, Interval)>) -> Path {
        if fact == Term::TRUE && note.is_none() {
            return parent;
        }
        let (depth, hop) = (self.depth(parent), self.step(parent).far);
        let next = self.step(hop).far;
        let far = if depth - self.depth(hop) == self.depth(hop) - self.depth(next) { next } else { parent };
        self.steps.push(Step { parent, far, depth: depth + 1, fact, chosen, note });
        Path(self.steps.len() as u32 - 1)
    }

    /// The path on which `fact` holds too.
    pub fn assume(&mut self, path: Path, fact: Term) -> Path {
        self.extend(path, fact, false, None)
    }

    /// The path that takes a branch. Paths that are later joined must differ by such conditions.
    pub fn branch(&mut self, path: Path, condition: Term) -> Path {
        self.extend(path, condition, true, None)
    }

    /// Keeps a range that already follows on `path`, so that it need not be worked out again. The
    /// solver is not told.
    pub fn note(&mut self, parent: Path, term: Term, range: Interval) -> Path {
        self.extend(parent, Term::TRUE, false, Some((term, range)))
    }

    pub fn parent(&self, path: Path) -> Path {
        self.step(path).parent
    }

    pub fn fact_at(&self, path: Path) -> Term {
        self.step(path).fact
    }

    pub fn note_at(&self, path: Path) -> Option<(Term, Interval)> {
        self.step(path).note
    }

    /// Whether `path` passes through `point`.
    pub fn leads_to(&self, point: Path, mut path: Path) -> bool {
        while point != Path::START && self.depth(path) > self.depth(point) {
            let &Step { parent, far, .. } = self.step(path);
            path = if self.depth(far) >= self.depth(point) { far } else { parent };
        }
        point == Path::START || path == point
    }

    /// The later of two points, unless they lie on different paths.
    pub(crate) fn later(&self, a: Path, b: Path) -> Option<Path> {
        let (early, late) = if self.depth(a) <= self.depth(b) { (a, b) } else { (b, a) };
        self.leads_to(early, late).then_some(late)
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
            back.take_while(|&path| path != ancestor).map(|path| *self.step(path)).collect();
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
}
