//! Sums and products in normal form, over the integers and modulo 2^w.

use dashu_int::ops::BitTest;
use smallvec::SmallVec;

use super::term::{Args, mask};
use super::{Int, Op, Sort, Term, Terms};
use crate::ir::limits::PROOF_NUMBER_BITS;

/// A sum of more monomials stays whole inside other sums, so that a long chain costs linear time.
const LONGEST_SUM: usize = 48;
/// A product is multiplied out only if that gives at most this many monomials.
const LARGEST_EXPANSION: usize = 16;
const HIGHEST_DEGREE: usize = 6;

/// The coefficients of one kind of polynomial.
pub trait Ring: Clone + PartialEq + From<u8> {
    fn read(terms: &Terms, term: Term) -> Option<Self>;
    fn term(self, terms: &mut Terms, sort: Sort) -> Term;
    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn negated(&self) -> Self;
    fn reduced(self, sort: Sort) -> Self;
    fn is_negative(&self, sort: Sort) -> bool;
}

impl Ring for u128 {
    fn read(terms: &Terms, term: Term) -> Option<u128> {
        terms.as_bits(term)
    }

    fn term(self, terms: &mut Terms, sort: Sort) -> Term {
        terms.bits(width_of(sort), self)
    }

    fn plus(&self, other: &u128) -> u128 {
        self.wrapping_add(*other)
    }

    fn times(&self, other: &u128) -> u128 {
        self.wrapping_mul(*other)
    }

    fn negated(&self) -> u128 {
        self.wrapping_neg()
    }

    fn reduced(self, sort: Sort) -> u128 {
        self & mask(width_of(sort))
    }

    fn is_negative(&self, sort: Sort) -> bool {
        self.reduced(sort) > 1 << (width_of(sort) - 1)
    }
}

fn width_of(sort: Sort) -> u32 {
    let Sort::Bits(width) = sort else { unreachable!("{sort:?} is not a bit-vector") };
    width.into()
}

impl Ring for Int {
    fn read(terms: &Terms, term: Term) -> Option<Int> {
        terms.as_int(term).cloned()
    }

    fn term(self, terms: &mut Terms, _: Sort) -> Term {
        terms.int(self)
    }

    fn plus(&self, other: &Int) -> Int {
        self + other
    }

    fn times(&self, other: &Int) -> Int {
        self * other
    }

    fn negated(&self) -> Int {
        -self
    }

    fn reduced(self, _: Sort) -> Int {
        self
    }

    fn is_negative(&self, _: Sort) -> bool {
        *self < Int::ZERO
    }
}

/// `constant + Σ coefficient × monomial`; `u128` for bit-vectors and [`Int`] for integers.
#[derive(Clone, Debug, PartialEq)]
pub struct LinearSum<R = u128> {
    pub constant: R,
    pub monomials: SmallVec<[(Term, R); 4]>,
}

impl<R: Ring> LinearSum<R> {
    pub fn constant(constant: R) -> Self {
        LinearSum { constant, monomials: SmallVec::new() }
    }

    /// Adds `factor × term`, keeping a long sum whole.
    pub fn add(&mut self, terms: &Terms, factor: &R, term: Term) {
        if terms.args(term).len() > 2 * LONGEST_SUM {
            self.monomials.push((term, factor.clone()));
        } else {
            self.add_all(terms, factor, term);
        }
    }

    fn add_all(&mut self, terms: &Terms, factor: &R, term: Term) {
        let scaled = |constant: Term| R::read(terms, constant).expect("a constant").times(factor);
        match terms.op(term) {
            Op::Const(_) => self.constant = self.constant.plus(&scaled(term)),
            Op::Sum => {
                let args = terms.args(term);
                self.constant = self.constant.plus(&scaled(args[0]));
                self.monomials.extend(args[1..].chunks(2).map(|pair| (pair[1], scaled(pair[0]))));
            }
            _ => self.monomials.push((term, factor.clone())),
        }
    }

    /// Orders the monomials, merges equal ones, and drops those that cancel.
    fn tidy(&mut self, sort: Sort) {
        self.monomials.sort_unstable_by_key(|&(monomial, _)| monomial);
        self.monomials.dedup_by(|later, kept| {
            let same = later.0 == kept.0;
            if same {
                kept.1 = kept.1.plus(&later.1);
            }
            same
        });
        self.monomials.retain(|(_, coefficient)| {
            *coefficient = coefficient.clone().reduced(sort);
            *coefficient != R::from(0)
        });
        self.constant = self.constant.clone().reduced(sort);
    }

    pub(super) fn negate(&mut self, sort: Sort) {
        self.constant = self.constant.negated().reduced(sort);
        for (_, coefficient) in &mut self.monomials {
            *coefficient = coefficient.negated().reduced(sort);
        }
    }

    pub(super) fn leads_negative(&self, sort: Sort) -> bool {
        self.monomials.first().is_some_and(|(_, coefficient)| coefficient.is_negative(sort))
    }
}

impl Terms {
    /// A term as a sum of monomials, in order.
    pub fn linear<R: Ring>(&self, term: Term) -> LinearSum<R> {
        let mut sum = LinearSum::constant(R::from(0));
        sum.add_all(self, &R::from(1), term);
        sum
    }

    pub(super) fn difference<R: Ring>(&self, a: Term, b: Term) -> LinearSum<R> {
        let mut sum = self.linear(a);
        sum.add_all(self, &R::from(1).negated(), b);
        sum.tidy(self.sort(a));
        sum
    }

    pub fn sum<R: Ring>(&mut self, sort: Sort, mut sum: LinearSum<R>) -> Term {
        sum.tidy(sort);
        match &sum.monomials[..] {
            [] => sum.constant.term(self, sort),
            [(only, coefficient)] if *coefficient == R::from(1) && sum.constant == R::from(0) => *only,
            _ => {
                let mut args = SmallVec::<[Term; 16]>::new();
                args.push(sum.constant.term(self, sort));
                for (monomial, coefficient) in sum.monomials {
                    args.extend([coefficient.term(self, sort), monomial]);
                }
                self.intern(Op::Sum, sort, &args)
            }
        }
    }

    /// Two sums without negative coefficients whose difference is `sum`, the constant on the right.
    pub(super) fn sides<R: Ring>(&mut self, sort: Sort, sum: LinearSum<R>) -> [Term; 2] {
        let (right, left) = sum.monomials.into_iter().partition(|(_, factor)| factor.is_negative(sort));
        let mut right = LinearSum { constant: sum.constant, monomials: right };
        right.negate(sort);
        [self.sum(sort, LinearSum { constant: R::from(0), monomials: left }), self.sum(sort, right)]
    }

    fn combine<R: Ring>(&mut self, a: Term, factor: R, b: Term) -> Term {
        debug_assert_eq!(self.sort(a), self.sort(b));
        let mut sum = LinearSum::constant(R::from(0));
        sum.add(self, &R::from(1), a);
        sum.add(self, &factor, b);
        self.sum(self.sort(a), sum)
    }

    /// On two integers, or two bit-vectors of one width; so are `sub` and `mul`.
    pub fn add(&mut self, a: Term, b: Term) -> Term {
        match self.sort(a) {
            Sort::Int => self.combine(a, Int::ONE, b),
            _ => self.combine(a, 1u128, b),
        }
    }

    pub fn sub(&mut self, a: Term, b: Term) -> Term {
        match self.sort(a) {
            Sort::Int => self.combine(a, Int::NEG_ONE, b),
            _ => self.combine(a, u128::MAX, b),
        }
    }

    pub fn neg(&mut self, a: Term) -> Term {
        let zero = self.zero(self.sort(a));
        self.sub(zero, a)
    }

    /// `a + amount`.
    pub fn offset(&mut self, a: Term, amount: i64) -> Term {
        let amount = match self.sort(a) {
            _ if amount == 0 => return a,
            Sort::Int => self.int(amount),
            _ => self.bits(self.width(a), amount as u128),
        };
        self.add(a, amount)
    }

    pub fn mul(&mut self, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.sort(a), self.sort(b));
        match self.sort(a) {
            Sort::Int if self.coefficient_bits(a) + self.coefficient_bits(b) > PROOF_NUMBER_BITS => {
                self.overgrown = true;
                self.intern(Op::Product, Sort::Int, &[a.min(b), a.max(b)])
            }
            Sort::Int => self.multiply::<Int>(a, b),
            _ => self.multiply::<u128>(a, b),
        }
    }

    fn coefficient_bits(&self, term: Term) -> usize {
        let parts = if self.op(term) == Op::Sum { self.args(term) } else { std::slice::from_ref(&term) };
        parts.iter().filter_map(|&part| self.as_int(part)).map(BitTest::bit_len).max().unwrap_or(0)
    }

    fn multiply<R: Ring>(&mut self, a: Term, b: Term) -> Term {
        let (sort, zero) = (self.sort(a), R::from(0));
        let mut product = LinearSum::constant(zero.clone());
        let scaling = R::read(self, a).map(|factor| (factor, b));
        if let Some((factor, term)) = scaling.or_else(|| Some((R::read(self, b)?, a))) {
            product.add(self, &factor, term);
            return self.sum(sort, product);
        }
        let (left, right) = (self.linear::<R>(a), self.linear::<R>(b));
        if left.monomials.len() * right.monomials.len() > LARGEST_EXPANSION {
            return self.intern(Op::Product, sort, &[a.min(b), a.max(b)]);
        }
        product.add_all(self, &left.constant, b);
        for (x, c) in &left.monomials {
            product.monomials.push((*x, c.times(&right.constant)));
            for (y, d) in &right.monomials {
                product.monomials.push((self.monomial(*x, *y), c.times(d)));
            }
        }
        self.sum(sort, product)
    }

    fn monomial(&mut self, x: Term, y: Term) -> Term {
        let mut factors = Args::new();
        for term in [x, y] {
            match self.op(term) {
                Op::Product if self.args(term).len() < HIGHEST_DEGREE => {
                    factors.extend_from_slice(self.args(term))
                }
                _ => factors.push(term),
            }
        }
        factors.sort_unstable();
        self.intern(Op::Product, self.sort(x), &factors)
    }

    /// Splits a bit-vector into a term without a constant part, and that part.
    pub fn split_constant(&mut self, term: Term) -> (Term, u128) {
        let constant = match self.op(term) {
            Op::Const(_) => term,
            Op::Sum => self.arg(term, 0),
            _ => return (term, 0),
        };
        match self.possible_ones(constant) {
            0 => (term, 0),
            value => {
                let rest = LinearSum { constant: 0u128, ..self.linear(term) };
                (self.sum(self.sort(term), rest), value)
            }
        }
    }
}
