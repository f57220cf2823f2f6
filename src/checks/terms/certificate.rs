//! Checks the proofs that the search offers. If `proves` accepts one, the goal holds on the path.
//!
//! Claim: every [`Theorem`] is true: its claim holds on its path wherever its suppositions do. That is by induction
//! over the steps of a proof. It names no result that is taken on trust, and the checker works out what each step shows
//! from what its premises show.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Axiom, Interval, Literal, Op, Path, Paths, Row, Sort, Term, Terms};

pub type Premises = SmallVec<[Proof; 2]>;

#[derive(Clone)]
pub enum Step {
    /// What was assumed or noted at this point of a path.
    Fact(Path),
    Axiom(Axiom),
    Suppose(Literal),
    /// The opposite of a supposition that has led to a contradiction.
    Refute(Literal, Proof),
    /// A literal whose opposite clashes with the premises, by the table of one connective or comparison.
    Infer(Literal, Premises),
    /// The body of a true quantifier, at a value.
    Instance(Proof, Term),
    /// That the body of a false quantifier is false of its witness.
    Witness(Proof),
    /// The range of a term that the premises state.
    Meet(Term, Premises),
    /// The same, narrowed by the premises' ranges of its parts.
    Parts(Term, Premises),
    /// The range that a row leaves for an atom, given the premises' ranges of the others.
    Isolate(Term, Proof, Premises),
    /// The upper end of a range as a row, or else the lower.
    End(bool, Proof),
    /// A sum of multiples of two rows or comparisons.
    Combine([(i128, Proof); 2]),
}

/// It belongs to one store of terms and one tree of paths.
#[derive(Clone)]
pub struct Proof(Rc<(Step, OnceCell<Option<Rc<Theorem>>>)>);

#[derive(Clone, Debug)]
pub enum Claim {
    Literal(Literal),
    Row(Row),
    Within(Term, Interval),
}

#[derive(Clone, Debug)]
pub struct Theorem {
    pub claim: Claim,
    pub path: Path,
    pub suppositions: SmallVec<[Literal; 2]>,
}

const ABSURD: Claim = Claim::Literal((Term::TRUE, false));

impl From<Step> for Proof {
    fn from(step: Step) -> Proof {
        Proof(Rc::new((step, OnceCell::new())))
    }
}

impl Proof {
    pub fn step(&self) -> &Step {
        &self.0.0
    }
}

impl Step {
    pub fn premises(&self) -> SmallVec<[&Proof; 4]> {
        match self {
            Step::Fact(_) | Step::Axiom(_) | Step::Suppose(_) => SmallVec::new(),
            Step::Refute(_, only) | Step::Instance(only, _) | Step::Witness(only) | Step::End(_, only) => {
                [only].into_iter().collect()
            }
            Step::Infer(_, all) | Step::Meet(_, all) | Step::Parts(_, all) => all.iter().collect(),
            Step::Isolate(_, row, others) => [row].into_iter().chain(others).collect(),
            Step::Combine([(_, a), (_, b)]) => [a, b].into_iter().collect(),
        }
    }
}

impl Claim {
    fn is_absurd(&self) -> bool {
        match self {
            Claim::Literal(literal) => *literal == (Term::TRUE, false),
            Claim::Row(row) => row.is_absurd(),
            Claim::Within(..) => false,
        }
    }

    fn row(&self, terms: &Terms) -> Option<Row> {
        match self {
            Claim::Literal(literal) => Row::of(terms, *literal),
            Claim::Row(row) => Some(row.clone()),
            Claim::Within(..) => None,
        }
    }

    fn quantifier(&self, terms: &Terms, truth: bool) -> Option<Term> {
        let &Claim::Literal((formula, stated)) = self else { return None };
        (terms.op(formula) == Op::Forall && stated == truth).then_some(formula)
    }
}

impl Paths {
    pub fn proves(&self, terms: &mut Terms, proof: &Proof, path: Path, goal: Term) -> bool {
        let goal = terms.literal(goal);
        self.theorem_on(terms, proof, path).is_some_and(|theorem| {
            theorem.claim.is_absurd() || matches!(theorem.claim, Claim::Literal(literal) if literal == goal)
        })
    }

    /// The range that a proof shows an integer term to have on a path.
    pub fn proved_range(&self, terms: &mut Terms, proof: &Proof, path: Path, term: Term) -> Option<Interval> {
        let theorem = self.theorem_on(terms, proof, path)?;
        Some(Known::of(&[theorem]).range(terms, term))
    }

    fn theorem_on(&self, terms: &mut Terms, proof: &Proof, path: Path) -> Option<Rc<Theorem>> {
        self.theorem(terms, proof)
            .filter(|theorem| theorem.suppositions.is_empty() && self.leads_to(theorem.path, path))
    }

    /// What a proof shows, unless one of its steps does not follow.
    pub fn theorem(&self, terms: &mut Terms, proof: &Proof) -> Option<Rc<Theorem>> {
        let (step, checked) = &*proof.0;
        checked.get_or_init(|| self.check(terms, step).map(Rc::new)).clone()
    }

    fn check(&self, terms: &mut Terms, step: &Step) -> Option<Theorem> {
        let premises = step.premises().into_iter().map(|premise| self.theorem(terms, premise));
        let premises: SmallVec<[_; 4]> = premises.collect::<Option<_>>()?;
        let mut theorem = Theorem { claim: ABSURD, path: Path::START, suppositions: SmallVec::new() };
        for premise in &premises {
            theorem.path = self.later(theorem.path, premise.path)?;
            theorem.suppositions.extend_from_slice(&premise.suppositions);
        }
        theorem.suppositions.sort_unstable();
        theorem.suppositions.dedup();
        let first = premises.first().map(|premise| &premise.claim);
        let is_absurd = premises.iter().any(|premise| premise.claim.is_absurd());
        theorem.claim = match *step {
            Step::Fact(path) => {
                theorem.path = path;
                match self.note_at(path) {
                    Some((term, range)) => Claim::Within(term, range),
                    None => Claim::Literal(terms.literal(self.fact_at(path))),
                }
            }
            Step::Axiom(axiom) => Claim::Literal(terms.axiom(axiom).map(|formula| terms.literal(formula))?),
            Step::Suppose(literal) => {
                theorem.suppositions.push(literal);
                Claim::Literal(is_formula(terms, literal)?)
            }
            Step::Refute(literal, _) => {
                theorem.suppositions.retain(|other| *other != literal);
                Claim::Literal(is_formula(terms, (literal.0, !literal.1)).filter(|_| is_absurd)?)
            }
            _ if is_absurd => ABSURD,
            Step::Infer(literal, _) => Claim::Literal(
                is_formula(terms, literal).filter(|_| Known::of(&premises).forces(terms, literal))?,
            ),
            Step::Instance(_, value) => {
                let instance = terms.instance(first?.quantifier(terms, true)?, value)?;
                Claim::Literal(terms.literal(instance))
            }
            Step::Witness(_) => {
                let instance = terms.witness(first?.quantifier(terms, false)?)?;
                let (formula, truth) = terms.literal(instance);
                Claim::Literal((formula, !truth))
            }
            Step::Meet(term, _) | Step::Parts(term, _) | Step::Isolate(term, ..)
                if terms.sort(term) != Sort::Int =>
            {
                return None;
            }
            Step::Meet(term, _) => Claim::Within(term, Known::of(&premises).range(terms, term)),
            Step::Parts(term, _) => {
                let known = Known::of(&premises);
                let inside = terms.range_from_parts(term, &mut |terms, part| known.range(terms, part));
                Claim::Within(term, inside.meet(known.range(terms, term)))
            }
            Step::Isolate(atom, ..) => {
                let known = Known::of(&premises);
                Claim::Within(atom, first?.row(terms)?.range_of(atom, |other| known.range(terms, other)))
            }
            Step::End(is_upper, _) => {
                let &Claim::Within(term, range) = first? else { return None };
                Claim::Row(Row::bound(term, range, is_upper)?)
            }
            Step::Combine([(m, _), (n, _)]) => {
                Claim::Row(Row::combined([(m, &first?.row(terms)?), (n, &premises[1].claim.row(terms)?)])?)
            }
        };
        Some(theorem)
    }
}

fn is_formula(terms: &Terms, literal: Literal) -> Option<Literal> {
    (terms.sort(literal.0) == Sort::Bool).then_some(literal)
}

/// What the premises of one step say.
#[derive(Default)]
struct Known {
    truths: FxHashMap<Term, bool>,
    ranges: FxHashMap<Term, Interval>,
    /// Two of them are opposites.
    clashes: bool,
}

impl Known {
    fn of(premises: &[Rc<Theorem>]) -> Known {
        let mut known = Known::default();
        for premise in premises {
            match premise.claim {
                Claim::Literal(literal) => known.add(literal),
                Claim::Within(term, range) => {
                    let both = known.ranges.entry(term).or_insert(range);
                    *both = both.meet(range);
                }
                Claim::Row(_) => {}
            }
        }
        known
    }

    fn add(&mut self, (formula, truth): Literal) {
        self.clashes |= self.truths.insert(formula, truth) == Some(!truth);
    }

    fn range(&self, terms: &Terms, term: Term) -> Interval {
        self.ranges.get(&term).unwrap_or(&Interval::ALL).meet(terms.evident_range(term))
    }

    /// Whether denying the literal makes some formula differ from what its operands make it.
    fn forces(mut self, terms: &mut Terms, (formula, truth): Literal) -> bool {
        self.add((formula, !truth));
        self.clashes
            || self.truths.iter().any(|(&formula, &truth)| self.evaluate(terms, formula) == Some(!truth))
    }

    fn truth(&self, terms: &mut Terms, formula: Term) -> Option<bool> {
        let (formula, sense) = terms.literal(formula);
        (if formula == Term::TRUE { Some(true) } else { self.truths.get(&formula).copied() })
            .map(|truth| truth == sense)
    }

    fn all(&self, terms: &mut Terms, conjuncts: &[Term]) -> Option<bool> {
        let truths: SmallVec<[_; 8]> =
            conjuncts.iter().map(|&conjunct| self.truth(terms, conjunct)).collect();
        if truths.contains(&Some(false)) { Some(false) } else { (!truths.contains(&None)).then_some(true) }
    }

    fn evaluate(&self, terms: &mut Terms, formula: Term) -> Option<bool> {
        let args = terms.owned_args(formula);
        let by_ranges = terms.truth_from_ranges(formula, &mut |terms, side| self.range(terms, side));
        by_ranges.or_else(|| match (terms.op(formula), terms.sort(*args.first()?)) {
            (Op::And, _) => self.all(terms, &args),
            (Op::Ite, _) => {
                self.truth(terms, args[0]).and_then(|test| self.truth(terms, args[if test { 1 } else { 2 }]))
            }
            (Op::Eq, Sort::Bool) => Some(self.truth(terms, args[0])? == self.truth(terms, args[1])?),
            (Op::Eq, Sort::Int) => {
                let both_ways = [terms.le(args[0], args[1]), terms.le(args[1], args[0])];
                self.all(terms, &both_ways)
            }
            _ => None,
        })
    }
}
