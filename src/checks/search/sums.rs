//! Chooses the axioms about the sums, counts and powers of a query.
//!
//! A sum over a written array is tied to one over what lies under the write, down to a *base* that is
//! only unfolded. That settles most goals. A thorough attempt also compares unrelated sums, term by term.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};
use sysi_terms::{Interval, Op, Sort, SumAxiom, Term, Terms};

use crate::instances::offset_of_reads;

/// How far a sum or a power is unfolded from its end, and to reach another with an end nearby.
const STEPS: i64 = 2;
const MOST_STEPS: i128 = 64;
const MOST_AXIOMS: usize = 1500;
/// How many sums, ends of one sum, or reads of one array are compared with each other.
const MOST_COMPARED: usize = 8;

/// An axiom, and whether its condition on all indices may need the program's own quantifiers.
pub type Chosen = (SumAxiom, bool);

#[derive(Default)]
pub struct Sums {
    pub is_thorough: bool,
    chosen: IndexMap<SumAxiom, bool, FxBuildHasher>,
    taken: usize,
    described: FxHashSet<Term>,
    /// Those that the query or an instance mentions.
    written: Vec<Term>,
    /// By the sum from 0 to 0.
    bases: IndexMap<Term, IndexSet<Term, FxBuildHasher>, FxBuildHasher>,
    powers: Vec<Term>,
    /// The calls that take a sequence, by function and position.
    sequences: IndexMap<(Op, usize), Vec<Term>, FxBuildHasher>,
}

pub fn needs_axioms(terms: &Terms, term: Term) -> bool {
    terms.ends(term).is_some() || terms.as_power(term).is_some() || padded(terms, term).next().is_some()
}

/// The arguments of a call that are zero outside a sequence, and so are equal if the sequences are.
fn padded(terms: &Terms, term: Term) -> impl Iterator<Item = (usize, Term)> {
    let args = if matches!(terms.op(term), Op::Apply(_)) { terms.args(term) } else { &[] };
    let is_padded = |arg: Term| {
        terms.op(arg) == Op::Filled
            || terms.matches(arg, Op::Spliced).is_some_and(|[under]| terms.op(under) == Op::Filled)
    };
    args.iter().copied().enumerate().filter(move |&(_, arg)| is_padded(arg))
}

fn range(terms: &mut Terms, term: Term, depth: u32) -> Interval {
    let inside = if depth == 0 {
        Interval::ALL
    } else {
        terms.range_from_parts(term, &mut |terms, part| range(terms, part, depth - 1))
    };
    inside.meet(terms.evident_range(term))
}

/// The sum with each argument that `change` accepts replaced.
fn changed(terms: &mut Terms, sum: Term, change: impl Fn(&Terms, Term) -> Option<Term>) -> Term {
    let args: Vec<_> = terms.args(sum).iter().map(|&arg| change(terms, arg).unwrap_or(arg)).collect();
    terms.rebuild(sum, &args)
}

impl Sums {
    fn choose(&mut self, axiom: SumAxiom) {
        self.chosen.entry(axiom).or_insert(false);
    }

    fn try_out(&mut self, axiom: SumAxiom) {
        self.chosen.entry(axiom).or_insert(true);
    }

    /// The axioms that were chosen since this was last asked.
    pub fn take(&mut self) -> Vec<Chosen> {
        let new = self.chosen.iter().take(MOST_AXIOMS).skip(self.taken).map(|(&axiom, &flag)| (axiom, flag));
        let new: Vec<_> = new.collect();
        self.taken += new.len();
        new
    }

    /// Notes a closed term of the query.
    pub fn meet(&mut self, terms: &mut Terms, term: Term) {
        if terms.ends(term).is_some() {
            self.written.push(term);
            self.describe(terms, term);
        } else if terms.as_power(term).is_some() {
            self.power(terms, term);
        } else {
            for (position, array) in padded(terms, term).collect::<Vec<_>>() {
                let known = self.sequences.entry((terms.op(term), position)).or_default();
                let others: Vec<_> =
                    known.iter().copied().filter(|&other| other != array).take(MOST_COMPARED).collect();
                known.push(array);
                others
                    .into_iter()
                    .filter(|_| self.is_thorough)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .for_each(|other| self.try_out(SumAxiom::Arrays(other, array)));
            }
        }
    }

    fn power(&mut self, terms: &mut Terms, power: Term) {
        let [base, exponent] = terms.as_power(power).expect("a power");
        self.choose(SumAxiom::Start(power));
        self.choose(SumAxiom::Powers(power, power));
        for back in 0..STEPS {
            let exponent = terms.offset(exponent, -back);
            self.choose(SumAxiom::Step(terms.power(base, exponent)));
        }
        if self.is_thorough {
            for other in self.powers.clone().into_iter().take(MOST_COMPARED) {
                self.choose(SumAxiom::Powers(power, other));
                self.choose(SumAxiom::Powers(other, power));
            }
            // Every power of a constant that fits a word.
            for exponent in (1..=MOST_STEPS).filter(|_| terms.is_const(base)).collect::<Vec<_>>() {
                let exponent = terms.int(exponent);
                let known = terms.power(base, exponent);
                [SumAxiom::Step(known), SumAxiom::Powers(power, known), SumAxiom::Powers(known, power)]
                    .into_iter()
                    .for_each(|it| self.choose(it));
            }
        }
        self.powers.push(power);
    }

    fn split(&mut self, terms: &mut Terms, sum: Term) {
        let zero = terms.int(0);
        self.choose(SumAxiom::Start(terms.with_ends(sum, [zero, zero])));
        if terms.arg(sum, 0) != zero {
            self.choose(SumAxiom::Start(sum));
        }
    }

    /// Says that `sum` between these ends is `other` between ends that are `shift` further on.
    fn equate(&mut self, terms: &mut Terms, sum: Term, ends: [Term; 2], other: Term, shift: Term) {
        let moved = ends.map(|end| terms.add(end, shift));
        let (sum, other) = (terms.with_ends(sum, ends), terms.with_ends(other, moved));
        self.split(terms, sum);
        self.choose(SumAxiom::Equal(sum, other));
        self.describe(terms, other);
    }

    fn describe(&mut self, terms: &mut Terms, sum: Term) {
        let Some(ends @ [lo, hi]) = terms.ends(sum).filter(|_| self.chosen.len() < MOST_AXIOMS) else {
            return;
        };
        let (zero, index) = (terms.int(0), terms.bound(0, Sort::Int));
        let Some(summand) = terms.summand(sum, index).filter(|_| self.described.insert(sum)) else { return };
        self.split(terms, sum);
        if terms.is_closed(summand) {
            return self.choose(SumAxiom::Equal(sum, summand));
        }
        let arrays: Vec<_> =
            terms.args(sum).iter().copied().filter(|&arg| !terms.sort(arg).is_scalar()).collect();
        let built = arrays
            .iter()
            .copied()
            .find(|&array| matches!(terms.op(array), Op::Store | Op::Spliced | Op::Shifted | Op::Ite));
        let Some(array) = built else {
            let through = arrays.into_iter().find_map(|array| Some((array, terms.definition(array)?)));
            if let Some((array, same)) = through {
                let other = changed(terms, sum, |_, arg| (arg == array).then_some(same));
                return self.equate(terms, sum, ends, other, zero);
            }
            return self.realigned(terms, sum, summand).unwrap_or_else(|| self.base(terms, sum, summand));
        };
        let (op, args) = (terms.op(array), terms.owned_args(array));
        // The arrays of a struct's fields are written alike, and must be taken apart together.
        let places: &[usize] = match op {
            Op::Ite => &[0],
            Op::Spliced => &[1, 2],
            _ => &[1],
        };
        let part = |terms: &mut Terms, at: usize| {
            let is_alike = |terms: &Terms, arg: Term| {
                terms.op(arg) == op
                    && !terms.sort(arg).is_scalar()
                    && places.iter().all(|&place| terms.arg(arg, place) == args[place])
            };
            changed(terms, sum, |terms, arg| is_alike(terms, arg).then(|| terms.arg(arg, at)))
        };
        match op {
            Op::Shifted => {
                let under = part(terms, 0);
                self.equate(terms, sum, ends, under, args[1]);
            }
            _ if self.realigned(terms, sum, summand).is_some() => {}
            Op::Ite => [1, 2].into_iter().for_each(|arm| {
                let arm = part(terms, arm);
                self.equate(terms, sum, ends, arm, zero);
            }),
            Op::Store => {
                let under = part(terms, 0);
                self.choose(SumAxiom::Differ(sum, under, args[1]));
                self.describe(terms, under);
            }
            _ => {
                let (under, source, [start, end]) = (part(terms, 0), part(terms, 3), [args[1], args[2]]);
                let back = terms.neg(start);
                let mut pieces =
                    vec![([lo, start], under, zero), ([start, end], source, back), ([end, hi], under, zero)];
                // The sum may also start or stop inside the part that was replaced, or lie beside it.
                if hi != end || lo != zero {
                    pieces.extend([
                        (ends, under, zero),
                        (ends, source, back),
                        ([start, hi], source, back),
                        ([lo, end], source, back),
                    ]);
                }
                for (piece, other, shift) in pieces.into_iter().filter(|([from, to], ..)| from != to) {
                    self.equate(terms, sum, piece, other, shift);
                }
            }
        }
    }

    /// Ties a sum that reads its arrays at some distance from its index to one that reads them at it.
    fn realigned(&mut self, terms: &mut Terms, sum: Term, summand: Term) -> Option<()> {
        let (index, ends) = (terms.bound(0, Sort::Int), terms.ends(sum)?);
        let shift = offset_of_reads(terms, index, summand)?;
        let earlier = terms.sub(index, shift);
        let summand = terms.summand(sum, earlier)?;
        let other = Some(terms.total(index, summand, ends)).filter(|&other| terms.ends(other).is_some())?;
        self.equate(terms, sum, ends, other, shift);
        Some(())
    }

    fn bound(&mut self, terms: &mut Terms, sum: Term, limits: Interval) {
        self.split(terms, sum);
        if limits.lo != i128::MIN {
            self.choose(SumAxiom::AtMost(terms.int(limits.lo), sum));
        }
        if limits.hi != i128::MAX {
            self.choose(SumAxiom::AtMost(sum, terms.int(limits.hi)));
        }
    }

    fn steps(&mut self, terms: &mut Terms, sum: Term, end: Term, count: i64) {
        for back in 0..count {
            let ends = [terms.int(0), terms.offset(end, -back)];
            self.choose(SumAxiom::Step(terms.with_ends(sum, ends)));
        }
    }

    fn base(&mut self, terms: &mut Terms, sum: Term, summand: Term) {
        let (zero, limits) = (terms.int(0), range(terms, summand, 6));
        self.bound(terms, sum, limits);
        let family = terms.with_ends(sum, [zero, zero]);
        let known = self.bases.entry(family).or_default();
        known.insert(sum);
        let others: IndexSet<_> =
            [zero].into_iter().chain(known.iter().flat_map(|&it| terms.args(it)[..2].to_vec())).collect();
        for end in terms.ends(sum).into_iter().flatten() {
            if !terms.is_const(end) {
                self.steps(terms, sum, end, STEPS);
            }
            for &other in others.iter().filter(|&&other| other != end).take(MOST_COMPARED) {
                let gap = terms.sub(end, other);
                match terms.as_small_int(gap).filter(|gap| gap.abs() <= MOST_STEPS) {
                    Some(gap) => self.steps(terms, sum, if gap > 0 { end } else { other }, gap.abs() as i64),
                    None if self.is_thorough => [[end, other], [other, end]].into_iter().for_each(|ends| {
                        let between = terms.with_ends(sum, ends);
                        self.bound(terms, between, limits)
                    }),
                    None => {}
                }
            }
        }
    }

    /// Compares the sums with zero and with each other, and each with its summands where the query reads those.
    pub fn compare(&mut self, terms: &mut Terms, indices_read: impl Fn(&mut Terms, Term) -> Vec<Term>) {
        let (zero, index) = (terms.int(0), terms.bound(0, Sort::Int));
        let bases: Vec<Term> = self.bases.values().flatten().copied().collect();
        for &sum in bases.iter().take(3 * MOST_COMPARED) {
            let ([lo, hi], arrays) = (terms.ends(sum).expect("a sum"), terms.owned_args(sum));
            let is_never_negative =
                terms.summand(sum, index).is_some_and(|summand| range(terms, summand, 6).lo >= 0);
            self.try_out(SumAxiom::AtMost(sum, zero));
            if !is_never_negative {
                self.try_out(SumAxiom::AtMost(zero, sum));
            }
            let array = arrays.iter().find(|&&arg| !terms.sort(arg).is_scalar());
            for at in
                array.map_or(Vec::new(), |&array| indices_read(terms, array)).into_iter().take(MOST_COMPARED)
            {
                let next = terms.offset(at, 1);
                self.steps(terms, sum, next, 1);
                for ends in [[lo, at], [next, hi]] {
                    let part = terms.with_ends(sum, ends);
                    self.split(terms, part);
                    self.chosen.entry(SumAxiom::AtMost(zero, part)).or_insert(!is_never_negative);
                }
            }
        }
        let sums: IndexSet<Term> = self.written.iter().chain(&bases).copied().collect();
        let sums: Vec<_> = sums.into_iter().take(2 * MOST_COMPARED).collect();
        let scalars = |terms: &Terms, sum: Term| -> Vec<Term> {
            terms.args(sum)[2..].iter().copied().filter(|&arg| terms.sort(arg).is_scalar()).collect()
        };
        for (&a, &b) in sums.iter().flat_map(|a| sums.iter().map(move |b| (a, b))) {
            let beside = terms.with_ends(a, terms.ends(b).expect("a sum"));
            // Counts of different values have little to do with each other.
            if beside == b
                || terms.op(a) == terms.op(b) && scalars(terms, a) != scalars(terms, b) && sums.len() > 4
            {
                continue;
            }
            for a in [a, beside].into_iter().filter(|&it| it < b || it != a) {
                self.split(terms, a);
                self.try_out(SumAxiom::Equal(a, b));
            }
            if sums.len() <= 4 {
                self.try_out(SumAxiom::AtMost(a, b));
            }
        }
    }
}
