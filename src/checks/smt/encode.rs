//! Chooses the encodings in which a query is tried, and adds the lemmas and instances of each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::instances::Trigger;
use super::script::{Encoding, Words};
use super::term::mask;
use super::{Interval, Op, Sort, Substitution, Term, Terms};

const INSTANCE_ROUNDS: usize = 3;
const MOST_INSTANCES: usize = 400;
/// A solver multiplies higher powers out without counting the work.
const HIGHEST_DEGREE: u64 = 12;

/// One way to ask the solver.
#[derive(Clone, Copy, Debug)]
pub(super) struct Attempt {
    pub encoding: Encoding,
    /// The part of the whole budget that it may use, in hundredths.
    pub share: u64,
    /// Nothing is abstracted, so a model is a true counterexample.
    pub faithful: bool,
}

/// What a query holds that is hard for a solver.
#[derive(Clone, Copy, Default)]
struct Shape {
    conversions: bool,
    quantifiers: bool,
    slices: bool,
    word_order: bool,
    word_division: bool,
}

fn shape(terms: &Terms, assertions: &[Term]) -> Shape {
    let mut shape = Shape::default();
    for term in terms.reachable(assertions) {
        match (terms.op(term), terms.sort(term)) {
            (Op::ToSigned | Op::ToUnsigned | Op::FromInt, _) => shape.conversions = true,
            (Op::Forall, _) => shape.quantifiers = true,
            (Op::Shifted | Op::Spliced, _) => shape.slices = true,
            (Op::Ult | Op::Slt, _) | (Op::Sum | Op::Product, Sort::Bits(_)) => shape.word_order = true,
            (Op::Div | Op::Mod | Op::Sdiv | Op::Srem, Sort::Bits(_)) | (_, Sort::Bits(65..)) => {
                shape.word_division = true
            }
            _ => {}
        }
    }
    shape
}

/// The assertions with an unknown in place of each very high power of integers, if there is one.
pub(super) fn without_high_powers(terms: &mut Terms, assertions: &[Term]) -> Option<Vec<Term>> {
    let (mut degrees, mut high) = (FxHashMap::<Term, u64>::default(), Vec::new());
    for term in terms.reachable(assertions) {
        let parts = terms.args(term).iter().map(|part| degrees[part]);
        let degree = match (terms.op(term), terms.sort(term)) {
            (Op::Product, Sort::Int) => parts.fold(0, u64::saturating_add),
            (Op::Sum | Op::Ite, Sort::Int) => parts.max().unwrap_or(1),
            _ => 1,
        };
        if degree > HIGHEST_DEGREE && terms.op(term) == Op::Product && terms.is_closed(term) {
            high.push((term, terms.fresh(Sort::Int)));
        }
        degrees.insert(term, degree);
    }
    let mut hide = (!high.is_empty()).then(|| Substitution::new(high))?;
    Some(assertions.iter().map(|&assertion| hide.apply(terms, assertion)).collect())
}

pub(super) fn attempts(terms: &Terms, assertions: &[Term]) -> Vec<Attempt> {
    let shape = shape(terms, assertions);
    let ground: &[(Words, u64)] = match shape {
        Shape { conversions: true, .. } => &[(Words::Integers, 20), (Words::Linked, 50), (Words::Exact, 50)],
        Shape { word_division: true, .. } => &[(Words::Exact, 1), (Words::Integers, 50), (Words::Exact, 100)],
        Shape { word_order: true, .. } => &[(Words::Exact, 5), (Words::Integers, 20), (Words::Exact, 100)],
        _ => &[(Words::Exact, 100)],
    };
    let attempt = |words, quantifiers, share| {
        let faithful = words == Words::Exact && (quantifiers || !shape.quantifiers);
        Attempt { encoding: Encoding { words, quantifiers }, share, faithful }
    };
    let divisor = if shape.quantifiers { 2 } else { 1 };
    let mut attempts: Vec<_> =
        ground.iter().map(|&(words, share)| attempt(words, false, share.div_ceil(divisor))).collect();
    if shape.quantifiers {
        attempts.extend(shape.conversions.then(|| attempt(Words::Linked, true, 50)));
        attempts.push(attempt(Words::Exact, true, if shape.conversions { 25 } else { 100 }));
    }
    attempts
}

/// The assertions, and true statements that make up for what the encoding hides.
pub(super) fn with_lemmas(
    terms: &mut Terms,
    encoding: Encoding,
    assertions: &[Term],
    observed: &[Term],
) -> Vec<Term> {
    let shape = shape(terms, assertions);
    let mut closure = Closure {
        terms,
        encoding,
        unfold_reads: shape.quantifiers || shape.slices,
        stated: assertions.to_vec(),
        work: assertions
            .iter()
            .rev()
            .map(|&term| (term, true))
            .chain(observed.iter().map(|&term| (term, true)))
            .collect(),
        visited: FxHashSet::default(),
        met: FxHashSet::default(),
        quantifiers: Vec::new(),
        reads: FxHashMap::default(),
    };
    let mut instances = FxHashSet::default();
    for _ in 0..INSTANCE_ROUNDS {
        closure.saturate();
        for (quantifier, trigger) in closure.quantifiers.clone() {
            for read in closure.reads.get(&trigger.family).cloned().unwrap_or_default() {
                let value = closure.terms.solve(&trigger, read).filter(|_| instances.len() < MOST_INSTANCES);
                if let Some(value) = value.filter(|&value| instances.insert((quantifier, value))) {
                    let instance = closure.terms.instance(quantifier, value);
                    closure.state_if(quantifier, instance);
                }
            }
        }
    }
    closure.saturate();
    closure.stated
}

struct Closure<'a> {
    terms: &'a mut Terms,
    encoding: Encoding,
    unfold_reads: bool,
    stated: Vec<Term>,
    /// Terms to look at, each with whether it stands where being true helps the assertions.
    work: Vec<(Term, bool)>,
    visited: FxHashSet<(Term, bool)>,
    met: FxHashSet<Term>,
    quantifiers: Vec<(Term, Trigger)>,
    reads: FxHashMap<Term, Vec<Term>>,
}

impl Closure<'_> {
    fn state(&mut self, lemma: Term) {
        if lemma != Term::TRUE {
            self.stated.push(lemma);
            self.work.push((lemma, true));
        }
    }

    /// States an implication without looking at its condition again.
    fn state_if(&mut self, condition: Term, consequence: Term) {
        self.stated.push(self.terms.implies(condition, consequence));
        self.work.push((consequence, true));
    }

    fn saturate(&mut self) {
        while let Some((term, positive)) = self.work.pop() {
            if !self.visited.insert((term, positive)) {
                continue;
            }
            let (op, closed) = (self.terms.op(term), self.terms.is_closed(term));
            if !self.encoding.hides(self.terms, term) {
                for (at, arg) in self.terms.owned_args(term).into_iter().enumerate().rev() {
                    match op {
                        Op::Not => self.work.push((arg, !positive)),
                        Op::And | Op::Forall => self.work.push((arg, positive)),
                        Op::Ite if at > 0 => self.work.push((arg, positive)),
                        _ if self.terms.sort(arg) == Sort::Bool => {
                            self.work.extend([(arg, false), (arg, true)])
                        }
                        _ => self.work.push((arg, true)),
                    }
                }
            }
            match op {
                Op::Forall if closed && positive => {
                    self.quantifiers
                        .extend(self.terms.triggers(term).into_iter().map(|trigger| (term, trigger)));
                }
                Op::Forall if closed => {
                    let witness = self.terms.witness(term);
                    let (denied, counterexample) = (self.terms.not(term), self.terms.not(witness));
                    self.state_if(denied, counterexample);
                }
                _ if !self.met.insert(term) => {}
                _ if closed => self.describe(term),
                _ => self.describe_all(term),
            }
        }
    }

    /// States the lemmas about a closed term.
    fn describe(&mut self, term: Term) {
        let (op, abstracted) = (self.terms.op(term), self.encoding.words != Words::Exact);
        let converts = matches!(op, Op::ToSigned | Op::ToUnsigned);
        if self.terms.sort(term) == Sort::Int && (abstracted || !converts) {
            let range = self.terms.lies_in(term, self.terms.evident_range(term));
            self.state(range);
        }
        let subject = super::facts::key(self.terms, term);
        if let Some(family) = self.terms.family(subject) {
            self.reads.entry(family).or_default().push(subject);
        }
        let is_digit = op == Op::Mod && self.terms.op(self.terms.arg(term, 0)) == Op::Div;
        let is_digit = is_digit && self.terms.as_int(self.terms.arg(term, 1)).is_some();
        if converts && abstracted || op == Op::Select && self.unfold_reads || is_digit {
            let lemma = self.terms.lemma(term);
            self.state(lemma);
        }
        if !abstracted {
            return;
        }
        if converts {
            let other = self.terms.integer(subject, op == Op::ToUnsigned);
            if other != term && self.met.contains(&other) {
                let link = self.terms.readings_lemma(subject);
                self.state(link);
            }
        }
        let translated = match self.terms.on_integers(term) {
            same if same == term && self.encoding.words == Words::Linked => {
                self.on_words(term).unwrap_or(term)
            }
            translated => translated,
        };
        let same = self.terms.eq(term, translated);
        self.state(same);
        if matches!(op, Op::Shl | Op::Lshr) {
            self.tabulate(self.terms.arg(term, 1));
        }
    }

    /// A comparison of a word's integer value with a constant or another's, as one of words.
    fn on_words(&mut self, comparison: Term) -> Option<Term> {
        let (op, terms) = (self.terms.op(comparison), &mut *self.terms);
        let [a, b] = terms.matches(comparison, Op::Le).or(terms.matches(comparison, Op::Eq))?;
        let [a] = terms.matches(a, Op::ToUnsigned)?;
        let width = terms.width(a);
        let b = match terms.matches(b, Op::ToUnsigned) {
            Some([b]) => b,
            None => terms.bits(
                width,
                u128::try_from(terms.as_small_int(b)?).ok().filter(|&value| value <= mask(width))?,
            ),
        };
        let width = width.max(terms.width(b));
        let (a, b) = (terms.zero_extend(a, width), terms.zero_extend(b, width));
        Some(if op == Op::Le { terms.ule(a, b) } else { terms.eq(a, b) })
    }

    /// Ties a shift count to its integer value, one value at a time.
    fn tabulate(&mut self, count: Term) {
        let width = self.terms.width(count);
        let from_integer =
            self.terms.reachable(&[count]).iter().any(|&part| self.terms.op(part) == Op::FromInt);
        for value in (0..width).filter(|_| from_integer) {
            let value = self.terms.bits(width, value.into());
            let case = self.terms.eq(count, value);
            self.work.push((case, true));
        }
    }

    /// States, for all arguments, the range of a read or a conversion that lies under a quantifier.
    fn describe_all(&mut self, term: Term) {
        let (op, terms) = (self.terms.op(term), &mut *self.terms);
        let (general, variables) = match op {
            Op::Select if terms.sort(term) == Sort::Int => {
                let array = terms.arg(term, 0);
                let within = terms
                    .reachable(&[array])
                    .into_iter()
                    .filter(|&part| matches!(terms.op(part), Op::Symbol(_)));
                let arrays: Vec<_> = within.filter(|&part| !terms.sort(part).is_scalar()).collect();
                return arrays.into_iter().for_each(|array| self.bound_elements(array));
            }
            Op::ToUnsigned if self.encoding.words != Words::Exact => {
                let word = terms.bound(0, terms.sort(terms.arg(term, 0)));
                (terms.unsigned(word), vec![word])
            }
            _ => return,
        };
        self.bound_all(general, &variables);
    }

    fn bound_elements(&mut self, array: Term) {
        let (mut element, mut variables) = (array, Vec::new());
        while !self.terms.sort(element).is_scalar() && variables.len() < Terms::LEVELS {
            variables.push(self.terms.bound(variables.len(), Sort::Int));
            element = self.terms.select(element, variables[variables.len() - 1]);
        }
        if self.terms.sort(element) == Sort::Int {
            self.bound_all(element, &variables);
        }
    }

    fn bound_all(&mut self, term: Term, variables: &[Term]) {
        let range = self.terms.evident_range(term);
        if range == Interval::ALL {
            return;
        }
        let mut axiom = self.terms.lies_in(term, range);
        for (at, &variable) in variables.iter().enumerate().rev() {
            axiom = self.terms.forall(
                variable,
                axiom,
                if at + 1 == variables.len() { std::slice::from_ref(&term) } else { &[] },
            );
        }
        if self.met.insert(axiom) {
            self.stated.push(axiom);
        }
    }
}
