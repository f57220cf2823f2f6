//! What follows from a path without a solver.
//!
//! Claim: each answer is true on the path. The search proposes a proof, and the answer is only what the checker finds
//! that proof to show.

use std::ops::{Deref, DerefMut};

use sysi_search::{Index, Reach};
use sysi_terms::{FloatBounds, Interval, Path, Paths, Proof, Term, Terms};

#[derive(Default)]
pub struct Facts {
    paths: Paths,
    search: Index,
}

impl Deref for Facts {
    type Target = Paths;

    fn deref(&self) -> &Paths {
        &self.paths
    }
}

impl DerefMut for Facts {
    fn deref_mut(&mut self) -> &mut Paths {
        &mut self.paths
    }
}

impl Facts {
    /// Whether ranges and the path's own facts show `goal`. This is quick.
    pub fn evident(&mut self, terms: &mut Terms, path: Path, goal: Term) -> bool {
        let proof = self.search.evident(terms, &self.paths, path, goal);
        self.accepts(terms, proof, path, goal)
    }

    pub fn entails(&mut self, terms: &mut Terms, path: Path, goal: Term) -> bool {
        self.entails_within(Reach::FULL, terms, path, goal)
            || terms.has_floats() && self.with_floats(terms, path, |bounds| bounds.proves(goal))
    }

    fn with_floats<T>(
        &mut self,
        terms: &mut Terms,
        path: Path,
        ask: impl FnOnce(&mut FloatBounds) -> T,
    ) -> T {
        let facts = self.since(Path::START, path);
        ask(&mut FloatBounds::new(terms, &facts, &mut |terms, term| self.range(terms, path, term)))
    }

    /// The range on a path of the integer that a conversion from a float gives.
    pub fn range_of_conversion(&mut self, terms: &mut Terms, path: Path, term: Term) -> Interval {
        self.with_floats(terms, path, |bounds| bounds.converted(term))
    }

    pub fn entails_within(&mut self, reach: Reach, terms: &mut Terms, path: Path, goal: Term) -> bool {
        goal == Term::TRUE || {
            let proof = self.search.prove(reach, terms, &self.paths, path, goal);
            self.accepts(terms, proof, path, goal)
        }
    }

    /// The range of an integer term on a path.
    pub fn range(&mut self, terms: &mut Terms, path: Path, term: Term) -> Interval {
        let proof = self.search.range(terms, &self.paths, path, term);
        let proved = proof.and_then(|proof| self.paths.proved_range(terms, &proof, path, term));
        proved.unwrap_or_else(|| terms.evident_range(term))
    }

    fn accepts(&self, terms: &mut Terms, proof: Option<Proof>, path: Path, goal: Term) -> bool {
        proof.is_some_and(|proof| self.paths.proves(terms, &proof, path, goal))
    }
}
