//! The normal form of sums and products, over the integers and modulo 2^w.
//!
//! Claim: the value is kept. Both are commutative rings, and nothing is done here but what the laws of one allow:
//! multiplying out, sorting, and adding up the coefficients of equal monomials.

use dashu_int::ops::BitTest;
use smallvec::SmallVec;

use sysi_base::limits::PROOF_NUMBER_BITS;

use crate::term::{Args, mask};
use crate::{Int, Op, Sort, Term, Terms};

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
        match (terms.op(term), terms.args(term)) {
            (Op::Const(_), _) => self.constant = self.constant.plus(&scaled(term)),
            (Op::Sum, [constant, pairs @ ..]) => {
                self.constant = self.constant.plus(&scaled(*constant));
                self.monomials.extend(pairs.chunks(2).map(|pair| (pair[1], scaled(pair[0]))));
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

    pub(crate) fn difference<R: Ring>(&self, a: Term, b: Term) -> LinearSum<R> {
        let mut sum = self.linear(a);
        sum.add_all(self, &R::from(1).negated(), b);
        sum.tidy(self.sort(a));
        sum
    }

    pub fn sum<R: Ring>(&mut self, sort: Sort, mut sum: LinearSum<R>) -> Term {
        assert!(sum.monomials.iter().all(|&(monomial, _)| self.sort(monomial) == sort));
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

    /// `a + b`, or `a - b`.
    pub(super) fn combine(&mut self, a: Term, subtracts: bool, b: Term) -> Term {
        match self.sort(a) == Sort::Int {
            true => self.sum_of(&[(Int::ONE, a), (if subtracts { Int::NEG_ONE } else { Int::ONE }, b)]),
            false => self.sum_of(&[(1, a), (if subtracts { u128::MAX } else { 1 }, b)]),
        }
    }

    /// From the arguments of a `Sum`.
    pub(super) fn weighted_sum(&mut self, args: &[Term]) -> Term {
        match self.sort(args[0]) == Sort::Int {
            true => self.sum_of(&self.summands::<Int>(args)),
            false => self.sum_of(&self.summands::<u128>(args)),
        }
    }

    fn summands<R: Ring>(&self, args: &[Term]) -> SmallVec<[(R, Term); 4]> {
        let pairs = args[1..].chunks(2).map(|pair| (R::read(self, pair[0]).expect("a coefficient"), pair[1]));
        pairs.chain([(R::from(1), args[0])]).collect()
    }

    fn sum_of<R: Ring>(&mut self, summands: &[(R, Term)]) -> Term {
        let mut sum = LinearSum::constant(R::from(0));
        summands.iter().for_each(|(factor, term)| sum.add(self, factor, *term));
        self.sum(self.sort(summands[0].1), sum)
    }

    /// Taking the low bits of an integer keeps sums and products.
    pub(super) fn low_bits_of_sum(&mut self, a: Term, width: u32) -> Option<Term> {
        let args = (self.op(a) == Op::Sum).then(|| self.owned_args(a))?;
        let args: Args = args.iter().map(|&arg| self.low_bits(arg, width)).collect();
        Some(self.weighted_sum(&args))
    }

    pub(super) fn product(&mut self, a: Term, b: Term) -> Term {
        if self.sort(a) != Sort::Int {
            return self.multiply::<u128>(a, b);
        }
        if self.coefficient_bits(a) + self.coefficient_bits(b) > PROOF_NUMBER_BITS {
            self.overgrown = true;
            return self.intern(Op::Product, Sort::Int, &[a.min(b), a.max(b)]);
        }
        self.multiply::<Int>(a, b)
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
            match self.op(term) == Op::Product && self.args(term).len() < HIGHEST_DEGREE {
                true => factors.extend_from_slice(self.args(term)),
                false => factors.push(term),
            }
        }
        factors.sort_unstable();
        self.intern(Op::Product, self.sort(x), &factors)
    }
}
