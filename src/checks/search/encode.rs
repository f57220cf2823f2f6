//! Chooses the encodings in which a query is tried, and the axioms that go with each.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use sysi_terms::{Axiom, Encoding, Op, Sort, Term, Terms, Words};

use crate::index::key;
use crate::instances::{Trigger, counted_in, family, triggers};
use crate::sums::{Sums, needs_axioms};

const INSTANCE_ROUNDS: usize = 3;
const MOST_INSTANCES: usize = 400;
const MOST_COUNTED: usize = 4;

/// One way to ask the solver.
#[derive(Clone, Copy, Debug)]
pub struct Attempt {
    pub encoding: Encoding,
    /// The part of the whole budget that it may use, in hundredths.
    pub share: u64,
    /// Nothing is abstracted, so a model is a true counterexample.
    pub faithful: bool,
    /// Sums are compared with each other, which most goals do not need.
    pub thorough: bool,
    /// A later attempt states more, so a model of this one shows little.
    pub preliminary: bool,
}

/// What a query holds that is hard for a solver.
#[derive(Clone, Copy, Default)]
struct Shape {
    conversions: bool,
    quantifiers: bool,
    slices: bool,
    sums: bool,
    word_order: bool,
    word_division: bool,
    floats: bool,
}

fn shape(terms: &Terms, assertions: &[Term]) -> Shape {
    let mut shape = Shape::default();
    for term in terms.reachable(assertions) {
        match (terms.op(term), terms.sort(term)) {
            (Op::ToSigned | Op::ToUnsigned | Op::FromInt, _) => shape.conversions = true,
            (Op::Apply(_), _) => shape.sums |= needs_axioms(terms, term),
            (Op::Forall, _) => shape.quantifiers = true,
            (Op::Float(_), _) => shape.floats = true,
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

/// The last assertion denies the goal. A first try leaves out what is slow when that is false.
pub fn attempts(terms: &Terms, assertions: &[Term], is_first_try: bool) -> Vec<Attempt> {
    let is_about_sums = shape(terms, &assertions[assertions.len().saturating_sub(1)..]).sums;
    let shape = shape(terms, assertions);
    let ground: &[(Words, u64)] = match shape {
        Shape { conversions: true, .. } => &[(Words::Integers, 20), (Words::Linked, 50), (Words::Exact, 50)],
        Shape { word_division: true, .. } => &[(Words::Exact, 1), (Words::Integers, 50), (Words::Exact, 100)],
        Shape { word_order: true, .. } => &[(Words::Exact, 5), (Words::Integers, 20), (Words::Exact, 100)],
        _ => &[(Words::Exact, 100)],
    };
    let attempt = |words, quantifiers, share| {
        let faithful = words == Words::Exact && (quantifiers || !shape.quantifiers) && !shape.floats;
        Attempt {
            encoding: Encoding { words, quantifiers, floats: false },
            share,
            faithful,
            thorough: false,
            preliminary: false,
        }
    };
    let divisor = if shape.quantifiers { 2 } else { 1 };
    let mut attempts: Vec<_> =
        ground.iter().map(|&(words, share)| attempt(words, false, share.div_ceil(divisor))).collect();
    if shape.sums {
        let thorough: Vec<_> = attempts.iter().map(|&it| Attempt { thorough: true, ..it }).collect();
        attempts.iter_mut().for_each(|it| (it.preliminary, it.share) = (true, it.share.div_ceil(2)));
        attempts.extend(thorough.into_iter().filter(|_| is_about_sums || !is_first_try));
    }
    if shape.quantifiers && !is_first_try {
        attempts.extend(shape.conversions.then(|| attempt(Words::Linked, true, 50)));
        attempts.push(attempt(Words::Exact, true, if shape.conversions { 25 } else { 100 }));
    }
    // The theory of floats is slow, so it comes last.
    if shape.floats && !is_first_try {
        let words = [Words::Linked, Words::Exact].into_iter().skip(usize::from(!shape.conversions));
        attempts.extend(words.map(|words| Attempt {
            encoding: Encoding { words, quantifiers: false, floats: true },
            share: 400,
            faithful: words == Words::Exact && !shape.quantifiers,
            thorough: false,
            preliminary: false,
        }));
    }
    attempts
}

/// The axioms that make up for what the encoding hides.
pub fn axioms(
    terms: &mut Terms,
    Attempt { encoding, thorough, .. }: Attempt,
    assertions: &[Term],
    observed: &[Term],
) -> Vec<Axiom> {
    let shape = shape(terms, assertions);
    let mut closure = Closure {
        terms,
        encoding,
        unfold_reads: shape.quantifiers || shape.slices || shape.sums,
        stated: Vec::new(),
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
        instances: FxHashSet::default(),
        sums: Sums::default(),
        derived: Vec::new(),
        seeks_instances: true,
    };
    closure.sums.is_thorough = thorough;
    for round in 0..INSTANCE_ROUNDS + usize::from(thorough) {
        closure.saturate();
        if thorough && round < 2 {
            closure.count_elements();
            closure.compare_sums();
        }
        for (quantifier, trigger) in closure.quantifiers.clone() {
            closure.instantiate(quantifier, &trigger);
        }
    }
    closure.saturate();
    closure.stated
}

struct Closure<'a> {
    terms: &'a mut Terms,
    encoding: Encoding,
    unfold_reads: bool,
    stated: Vec<Axiom>,
    /// Terms to look at, each with whether it stands where being true helps the assertions.
    work: Vec<(Term, bool)>,
    visited: FxHashSet<(Term, bool)>,
    met: FxHashSet<Term>,
    quantifiers: Vec<(Term, Trigger)>,
    reads: FxHashMap<Term, Vec<Term>>,
    instances: FxHashSet<(Term, Term)>,
    sums: Sums,
    /// The sums and powers of the axiom at hand.
    derived: Vec<Term>,
    /// Whether the reads that are met now ask for instances.
    seeks_instances: bool,
}

impl Closure<'_> {
    fn state(&mut self, axiom: Axiom) {
        if let Some(formula) = self.terms.axiom(axiom).filter(|&formula| formula != Term::TRUE) {
            self.stated.push(axiom);
            self.work.push((formula, true));
        }
    }

    fn instance(&mut self, quantifier: Term, value: Term) {
        if self.instances.len() >= MOST_INSTANCES || !self.instances.insert((quantifier, value)) {
            return;
        }
        let Some(body) = self.terms.instance(quantifier, value) else { return };
        // Only the instance is looked at, and not its quantifier again.
        self.stated.push(Axiom::Instance(quantifier, value));
        self.work.push((body, true));
        // A `permutation` of structs has a variable for each field.
        if self.terms.op(body) == Op::Forall {
            triggers(self.terms, body).iter().for_each(|trigger| self.instantiate(body, trigger));
        }
    }

    fn instantiate(&mut self, quantifier: Term, trigger: &Trigger) {
        for read in self.reads.get(&trigger.family).cloned().unwrap_or_default() {
            trigger.solve(self.terms, read).into_iter().for_each(|value| self.instance(quantifier, value));
        }
    }

    fn reads_of(terms: &mut Terms, reads: &FxHashMap<Term, Vec<Term>>, array: Term) -> Vec<Term> {
        let variable = terms.bound(0, Sort::Int);
        let any = terms.select(array, variable);
        family(terms, any).and_then(|family| reads.get(&family).cloned()).unwrap_or_default()
    }

    /// Takes what is said of all counts for the elements that the query reads.
    fn count_elements(&mut self) {
        for quantifier in self.quantifiers.iter().map(|it| it.0).collect::<IndexSet<_>>() {
            for array in counted_in(self.terms, quantifier) {
                let reads = Closure::reads_of(self.terms, &self.reads, array);
                reads.into_iter().take(MOST_COUNTED).for_each(|element| self.instance(quantifier, element));
            }
        }
        self.saturate();
    }

    fn compare_sums(&mut self) {
        let reads = &self.reads;
        self.sums.compare(self.terms, |terms, array| {
            Closure::reads_of(terms, reads, array).into_iter().map(|read| terms.arg(read, 1)).collect()
        });
        self.saturate();
    }

    fn saturate(&mut self) {
        self.walk();
        while let chosen @ [_, ..] = &self.sums.take()[..] {
            for &(axiom, seeks_instances) in chosen {
                let Some([each, conclusion]) = self.terms.sum_axiom(axiom) else { continue };
                self.stated.push(Axiom::Sums(axiom));
                // The sums in it have been described already, so only its summands are looked at.
                let parts = self.terms.reachable(&[conclusion]).into_iter();
                let is_own =
                    |&part: &Term| self.terms.ends(part).is_some() || self.terms.as_power(part).is_some();
                self.derived = parts.filter(is_own).collect();
                self.work.push((conclusion, true));
                self.walk();
                self.derived.clear();
                self.seeks_instances = seeks_instances;
                self.work.push((each, false));
                self.walk();
                self.seeks_instances = true;
            }
        }
    }

    fn walk(&mut self) {
        while let Some((term, positive)) = self.work.pop() {
            if self.derived.contains(&term) || !self.visited.insert((term, positive)) {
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
                        .extend(triggers(self.terms, term).into_iter().map(|trigger| (term, trigger)));
                }
                Op::Forall if closed => {
                    self.stated.push(Axiom::Witness(term));
                    self.work.extend(self.terms.witness(term).map(|body| (body, false)));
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
        if !self.terms.is_const(term) && (abstracted || !converts) {
            self.state(Axiom::Range(term));
        }
        let subject = key(self.terms, term);
        self.sums.meet(self.terms, term);
        if let Some(family) = family(self.terms, subject).filter(|_| self.seeks_instances) {
            self.reads.entry(family).or_default().push(subject);
        }
        let is_digit = op == Op::Mod && self.terms.op(self.terms.arg(term, 0)) == Op::Div;
        let is_digit = is_digit && self.terms.as_int(self.terms.arg(term, 1)).is_some();
        if converts && abstracted || op == Op::Select && self.unfold_reads || is_digit {
            self.state(Axiom::Lemma(term));
        }
        if !abstracted {
            return;
        }
        if converts {
            let other = self.terms.integer(subject, op == Op::ToUnsigned);
            if other != term && self.met.contains(&other) {
                self.state(Axiom::Readings(subject));
            }
        }
        self.state(Axiom::OnIntegers(term));
        if self.encoding.words == Words::Linked {
            self.state(Axiom::OnWords(term));
        }
        if matches!(op, Op::Shl | Op::Lshr) {
            self.tabulate(self.terms.arg(term, 1));
        }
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
        let terms = &mut *self.terms;
        let axioms = match terms.op(term) {
            Op::Select if terms.sort(term) == Sort::Int => {
                let is_array =
                    |&part: &Term| matches!(terms.op(part), Op::Symbol(_)) && !terms.sort(part).is_scalar();
                terms
                    .reachable(&[terms.arg(term, 0)])
                    .into_iter()
                    .filter(is_array)
                    .map(Axiom::RangeOfElements)
                    .collect()
            }
            Op::ToUnsigned if self.encoding.words != Words::Exact => {
                vec![Axiom::RangeOfWords(terms.arg(term, 0))]
            }
            _ => Vec::new(),
        };
        let is_new = |&axiom: &Axiom| terms.axiom(axiom).is_some_and(|formula| self.met.insert(formula));
        self.stated.extend(axioms.into_iter().filter(is_new));
    }
}
