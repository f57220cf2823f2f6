//! The facts of a path, filed by what they speak of.
//!
//! One path at a time is indexed, and moving to a nearby one costs only the difference; so a goal is
//! as cheap in a long function as in a short one.

use rustc_hash::FxHashMap;
use smallvec::smallvec;
use sysi_terms::{Interval, Literal, Op, Path, Paths, Premises, Proof, Row, Sort, Step, Term, Terms};

use crate::instances::triggers;
use crate::ranges::Ranges;

/// A fact is indexed by at most this many of its parts.
const MOST_KEYS: usize = 96;

enum Undo {
    Literal(Term),
    Range(Term, Option<(Interval, Proof)>),
    Mention(Term),
    Contradiction,
}

#[derive(Default)]
pub struct Index {
    /// The indexed path after its start, each step with the length of `undo` before it.
    current: Vec<(Path, usize)>,
    undo: Vec<Undo>,
    pub(crate) literals: FxHashMap<Term, (bool, Proof)>,
    pub(crate) mentions: FxHashMap<Term, Vec<(Literal, Proof)>>,
    pub(crate) ranges: Ranges,
    /// The path cannot be taken.
    pub(crate) contradiction: Option<Proof>,
}

/// That the premises cannot all hold.
pub(crate) fn contradiction(premises: Premises) -> Proof {
    Step::Infer((Term::TRUE, false), premises).into()
}

impl Index {
    /// A proof of the range of an integer term on a path, unless that is only its evident one.
    pub fn range(&mut self, terms: &mut Terms, paths: &Paths, path: Path, term: Term) -> Option<Proof> {
        self.visit(terms, paths, path);
        self.ranges.of(terms, term).proof
    }

    /// The latest points of the indexed path.
    pub(crate) fn latest(&self, count: usize) -> Vec<Path> {
        self.current.iter().rev().take(count).map(|&(path, _)| path).collect()
    }

    /// Makes `path` the indexed one.
    pub(crate) fn visit(&mut self, terms: &mut Terms, paths: &Paths, mut path: Path) {
        let mut missing = Vec::new();
        while path != Path::START && self.current.get(paths.depth(path) - 1).is_none_or(|it| it.0 != path) {
            missing.push(path);
            path = paths.parent(path);
        }
        let kept = paths.depth(path);
        if let Some(&(_, mark)) = self.current.get(kept) {
            for undo in self.undo.drain(mark..).rev() {
                match undo {
                    Undo::Literal(term) => _ = self.literals.remove(&term),
                    Undo::Range(term, range) => self.ranges.restore(term, range),
                    Undo::Mention(key) => _ = self.mentions.get_mut(&key).and_then(Vec::pop),
                    Undo::Contradiction => self.contradiction = None,
                }
            }
            self.current.truncate(kept);
        }
        for path in missing.into_iter().rev() {
            self.current.push((path, self.undo.len()));
            let proof = Step::Fact(path).into();
            match paths.note_at(path) {
                Some((term, range)) => {
                    self.undo.push(Undo::Range(term, self.ranges.narrow(term, range, proof)))
                }
                None => {
                    let literal = terms.literal(paths.fact_at(path));
                    self.file(terms, literal, proof)
                }
            }
        }
        self.ranges.forget();
    }

    fn file(&mut self, terms: &mut Terms, literal @ (fact, truth): Literal, proof: Proof) {
        match self.literals.get(&fact) {
            _ if fact == Term::TRUE && truth => return,
            _ if fact == Term::TRUE => return self.contradict(proof),
            Some((known, _)) if *known == truth => return,
            Some((_, other)) => return self.contradict(contradiction(smallvec![other.clone(), proof])),
            None => {}
        }
        self.literals.insert(fact, (truth, proof.clone()));
        self.undo.push(Undo::Literal(fact));
        if terms.op(fact) == Op::And && truth {
            for conjunct in terms.owned_args(fact) {
                let conjunct = terms.literal(conjunct);
                self.file(terms, conjunct, Step::Infer(conjunct, smallvec![proof.clone()]).into());
            }
            return;
        }
        if let Some(row) = Row::of(terms, literal) {
            self.bound_atoms(terms, &row, &proof);
            // A bound on one atom reaches the search as a range, except across a change of reading.
            if row.atoms.len() == 1 && !matches!(terms.op(terms.arg(fact, 0)), Op::ToSigned | Op::ToUnsigned)
            {
                return;
            }
        }
        for key in keys(terms, fact) {
            self.mentions.entry(key).or_default().push((literal, proof.clone()));
            self.undo.push(Undo::Mention(key));
        }
    }

    fn contradict(&mut self, proof: Proof) {
        if self.contradiction.is_none() {
            self.contradiction = Some(proof);
            self.undo.push(Undo::Contradiction);
        }
    }

    /// Narrows each atom of a short row by the ranges of the others.
    fn bound_atoms(&mut self, terms: &mut Terms, row: &Row, proof: &Proof) {
        for &(atom, _) in row.atoms.iter().filter(|_| row.atoms.len() <= 3) {
            let mut premises = Premises::new();
            let range = row.range_of(atom, |other| {
                let range = self.ranges.of(terms, other);
                premises.extend(range.proof);
                range.interval
            });
            if !range.contains(terms.evident_range(atom)) {
                let before =
                    self.ranges.narrow(atom, range, Step::Isolate(atom, proof.clone(), premises).into());
                self.undo.push(Undo::Range(atom, before));
            }
        }
    }
}

/// What a fact about `atom` is filed under: both readings of a bit-vector share a key.
pub(crate) fn key(terms: &Terms, atom: Term) -> Term {
    if matches!(terms.op(atom), Op::ToSigned | Op::ToUnsigned) { terms.arg(atom, 0) } else { atom }
}

/// The atoms that a fact compares or tests, and the arrays that its quantifiers read.
fn keys(terms: &mut Terms, fact: Term) -> Vec<Term> {
    let (mut parts, mut found, mut next) = (vec![fact], Vec::new(), 0);
    while let Some(&part) = parts.get(next).filter(|_| next < MOST_KEYS) {
        next += 1;
        let part = if terms.sort(part) == Sort::Bool { terms.literal(part).0 } else { part };
        match terms.op(part) {
            Op::Const(_) => {}
            Op::Ite if terms.sort(part) != Sort::Bool => found.push(part),
            Op::And | Op::Ite | Op::Eq | Op::Le | Op::Sum if terms.sort(terms.arg(part, 0)).is_scalar() => {
                parts.extend(terms.args(part).iter().filter(|&&arg| !terms.is_const(arg)).take(MOST_KEYS));
            }
            Op::Forall => {
                found.push(part);
                found.extend(triggers(terms, part).iter().map(|trigger| trigger.family));
            }
            _ => found.push(key(terms, part)),
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}
