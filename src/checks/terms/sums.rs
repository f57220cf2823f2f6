//! Sums and powers. Each is a call of a function of which the solver knows only the axioms that it is given.
//!
//! Claim: every axiom here is true if a sum from `lo` to `hi` is `P(hi) - P(lo)`, where `P(0) = 0` and
//! `P(n + 1) = P(n) + summand(n)` for every integer, and if a power has its usual value for an exponent of
//! at least 0. `Start` and `Step` say just that, and a test proves the others from them by induction.
//!
//! A sum binds no variable. Its function stands for the shape of its summand, and its arguments are its
//! ends and the parts of the summand that do not vary, so it is rebuilt like any other call.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Op, Sort, Substitution, Term, Terms};

const POWER: u32 = 1 << 30;
const FIRST_SUM: u32 = POWER + 1;

/// The summands of a store, over unknowns that stand for the index and for the arguments.
#[derive(Default)]
pub struct Shapes {
    summands: IndexSet<Term, FxBuildHasher>,
    placeholders: IndexMap<(usize, Sort), Term, FxBuildHasher>,
}

/// Where one speaks of two sums, either may be a term that is no sum: a summand that never varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SumAxiom {
    /// A sum is the difference of two from 0. A power of 0 is 1.
    Start(Term),
    /// A sum or a power is the one before it, and one more term or factor.
    Step(Term),
    /// Sums of one length are equal if their summands are, or in order if those are.
    Equal(Term, Term),
    AtMost(Term, Term),
    /// Sums with the same ends, whose summands differ at one index only, differ by as much.
    Differ(Term, Term, Term),
    /// The sign of the first power, and its order with another of that base.
    Powers(Term, Term),
    /// Arrays are equal if all their elements are.
    Arrays(Term, Term),
}

impl Terms {
    fn placeholder(&mut self, position: usize, sort: Sort) -> Term {
        let known = self.shapes.placeholders.get(&(position, sort)).copied();
        let term = known.unwrap_or_else(|| self.fresh(sort));
        self.shapes.placeholders.insert((position, sort), term);
        term
    }

    pub fn power(&mut self, base: Term, exponent: Term) -> Term {
        self.apply(POWER, &[base, exponent], Sort::Int)
    }

    /// The base and the exponent of a power.
    pub fn as_power(&self, term: Term) -> Option<[Term; 2]> {
        self.matches(term, Op::Apply(POWER))
    }

    /// The sum of `summand` for `variable` from `lo` up to `hi`; if that is lower, the opposite of the
    /// sum from `hi` up to `lo`. No variable of a deeper level may be free in the summand.
    pub fn total(&mut self, variable: Term, summand: Term, [lo, hi]: [Term; 2]) -> Term {
        if !self.depends_on(summand, variable) {
            let length = self.sub(hi, lo);
            return self.mul(summand, length);
        }
        let varying = !(self.free_levels(variable) - 1);
        let (mut args, mut seen, mut stack) = (vec![lo, hi], FxHashSet::default(), vec![summand]);
        while let Some(part) = stack.pop() {
            match seen.insert(part) && !self.is_const(part) {
                true if self.free_levels(part) & varying == 0 => args.push(part),
                true => stack.extend(self.args(part).iter().rev()),
                false => {}
            }
        }
        let parts = [variable].into_iter().chain(args[2..].iter().copied()).enumerate();
        let pairs: Vec<_> = parts.map(|(at, part)| (part, self.placeholder(at, self.sort(part)))).collect();
        let shape = Substitution::new(pairs).apply(self, summand);
        assert!(self.is_closed(shape), "a summand has a free variable of a deeper level");
        let (number, _) = self.shapes.summands.insert_full(shape);
        self.apply(FIRST_SUM + number as u32, &args, Sort::Int)
    }

    fn shape(&self, term: Term) -> Option<Term> {
        let Op::Apply(function) = self.op(term) else { return None };
        self.shapes.summands.get_index(function.checked_sub(FIRST_SUM)? as usize).copied()
    }

    /// The ends of a sum.
    pub fn ends(&self, term: Term) -> Option<[Term; 2]> {
        self.shape(term).and(self.args(term).first_chunk().copied())
    }

    pub fn with_ends(&mut self, sum: Term, ends: [Term; 2]) -> Term {
        self.rebuild(sum, &[&ends, &self.args(sum)[2..]].concat())
    }

    /// What a closed sum adds at an index, in which only the variable of level 0 may be free.
    /// A term that is no sum is its own summand.
    pub fn summand(&mut self, sum: Term, index: Term) -> Option<Term> {
        let Some(shape) = self.shape(sum) else { return Some(sum) };
        let outermost = self.bound(0, Sort::Int);
        let captures = self.free_levels(index) > 1 || self.reachable(&[shape]).contains(&outermost);
        if captures || !self.is_closed(sum) || self.sort(index) != Sort::Int {
            return None;
        }
        let values = [&[index], &self.args(sum)[2..]].concat().into_iter().enumerate();
        let pairs: Vec<_> =
            values.map(|(at, value)| (self.placeholder(at, self.sort(value)), value)).collect();
        Some(Substitution::new(pairs).apply(self, shape))
    }

    /// What an axiom says of all indices, if anything, and what then follows.
    pub fn sum_axiom(&mut self, axiom: SumAxiom) -> Option<[Term; 2]> {
        let (zero, index) = (self.int(0), self.bound(0, Sort::Int));
        let (each, conclusion) = match axiom {
            SumAxiom::Start(term) => (Term::TRUE, self.start(term)?),
            SumAxiom::Step(term) => (Term::TRUE, self.step(term)?),
            SumAxiom::Equal(a, b) => self.compared([a, b], Terms::eq)?,
            SumAxiom::AtMost(a, b) => self.compared([a, b], Terms::le)?,
            SumAxiom::Differ(a, b, at) => {
                let [lo, hi] =
                    self.ends(a).filter(|&ends| self.ends(b) == Some(ends) && self.is_closed(at))?;
                let (here, there) = (self.summand(a, index)?, self.summand(b, index)?);
                let (mine, other) = (self.summand(a, at)?, self.summand(b, at)?);
                let cases = [self.eq(index, at), self.eq(here, there)];
                let change = self.sub(mine, other);
                let [to_hi, to_lo] = [hi, lo].map(|end| {
                    let is_passed = self.lt(at, end);
                    self.ite(is_passed, change, zero)
                });
                let (found, expected) = (self.sub(a, b), self.sub(to_hi, to_lo));
                (self.any(cases), self.eq(found, expected))
            }
            SumAxiom::Powers(a, b) => (Term::TRUE, self.powers(a, b)?),
            SumAxiom::Arrays(a, b) => {
                let are_arrays = matches!(self.sort(a), Sort::Array(..)) && self.sort(a) == self.sort(b);
                let [x, y] = (are_arrays && self.is_closed(a) && self.is_closed(b))
                    .then(|| [a, b].map(|it| self.select(it, index)))?;
                (self.eq(x, y), self.eq(a, b))
            }
        };
        Some([self.forall(index, each, &[]), conclusion]).filter(|_| self.is_closed(conclusion))
    }

    fn start(&mut self, term: Term) -> Option<Term> {
        let (zero, one) = (self.int(0), self.int(1));
        if let Some([base, _]) = self.as_power(term) {
            let first = self.power(base, zero);
            return Some(self.eq(first, one));
        }
        let [to_lo, to_hi] = self.ends(term)?.map(|end| self.with_ends(term, [zero, end]));
        let difference = self.sub(to_hi, to_lo);
        Some(self.eq(term, difference))
    }

    fn step(&mut self, term: Term) -> Option<Term> {
        if let Some([base, exponent]) = self.as_power(term) {
            let (zero, lower) = (self.int(0), self.offset(exponent, -1));
            let (is_defined, before) = (self.le(zero, lower), self.power(base, lower));
            let product = self.mul(base, before);
            let follows = self.eq(term, product);
            return Some(self.implies(is_defined, follows));
        }
        let [lo, hi] = self.ends(term)?;
        let last = self.offset(hi, -1);
        let (before, summand) = (self.with_ends(term, [lo, last]), self.summand(term, last)?);
        let both = self.add(before, summand);
        Some(self.eq(term, both))
    }

    /// The index runs over the first of the two that is a sum.
    fn compared(
        &mut self,
        both: [Term; 2],
        compare: fn(&mut Terms, Term, Term) -> Term,
    ) -> Option<(Term, Term)> {
        let (index, [lo, hi]) = (self.bound(0, Sort::Int), self.ends(both[0]).or(self.ends(both[1]))?);
        let (length, passed, mut conditions) = (self.sub(hi, lo), self.sub(index, lo), vec![self.le(lo, hi)]);
        let mut side = |term: Term| {
            (self.sort(term) == Sort::Int && self.is_closed(term)).then_some(())?;
            let Some([start, end]) = self.ends(term) else { return Some([term, self.mul(term, length)]) };
            let (own, at) = (self.sub(end, start), self.add(start, passed));
            conditions.push(self.eq(own, length));
            Some([self.summand(term, at)?, term])
        };
        let ([each_a, all_a], [each_b, all_b]) = (side(both[0])?, side(both[1])?);
        let ends = [self.le(lo, index), self.lt(index, hi)];
        let (inside, each) = (self.all(ends), compare(self, each_a, each_b));
        let (applies, all) = (self.all(conditions), compare(self, all_a, all_b));
        Some((self.implies(inside, each), self.implies(applies, all)))
    }

    fn powers(&mut self, power: Term, other: Term) -> Option<Term> {
        let ([base, exponent], [its_base, lower]) = (self.as_power(power)?, self.as_power(other)?);
        let (zero, one, next) = (self.int(0), self.int(1), self.mul(base, other));
        let cases = [
            (vec![self.le(zero, base), self.le(zero, exponent)], self.le(zero, power)),
            (vec![self.le(one, base), self.le(zero, exponent)], self.le(one, power)),
            (
                vec![
                    self.le(one, base),
                    self.eq(base, its_base),
                    self.le(zero, lower),
                    self.lt(lower, exponent),
                ],
                self.le(next, power),
            ),
        ];
        let facts = cases.map(|(conditions, fact)| {
            let applies = self.all(conditions);
            self.implies(applies, fact)
        });
        Some(self.all(facts))
    }
}
