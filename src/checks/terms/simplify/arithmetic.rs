//! The normal form of equations and inequalities.
//!
//! Claim: the solutions do not change. Each compares the difference of its sides with zero, and that is only negated,
//! or over the integers divided by the common factor of its coefficients.

use dashu_int::ops::{DivEuclid, Gcd, UnsignedAbs};

use crate::form::{Form, NO_INDICES};
use crate::{Int, LinearSum, Op, Sort, Term, Terms};

/// Divides the coefficients by their greatest common divisor, and gives it.
fn divide_by_content(sum: &mut LinearSum<Int>) -> Int {
    let magnitudes = sum.monomials.iter().map(|(_, coefficient)| coefficient.unsigned_abs());
    let content = Int::from(magnitudes.reduce(|a, b| a.gcd(b)).expect("a sum that is not constant"));
    if content != Int::ONE {
        sum.monomials.iter_mut().for_each(|(_, coefficient)| *coefficient /= &content);
    }
    content
}

impl Terms {
    /// `a <= b` on integers.
    pub(super) fn inequality(&mut self, a: Term, b: Term) -> Term {
        let mut sum = self.difference::<Int>(a, b);
        if sum.monomials.is_empty() {
            return (sum.constant <= Int::ZERO).into();
        }
        // `s <= 0` is `not (1 - s <= 0)`, so a comparison and its opposite share a node.
        let flipped = sum.leads_negative(Sort::Int);
        if flipped {
            sum.negate(Sort::Int);
            sum.constant += 1;
        }
        let content = divide_by_content(&mut sum);
        sum.constant = -(-&sum.constant).div_euclid(content);
        let sides = self.sides(Sort::Int, sum);
        let atom = self.intern(Op::Le, Sort::Bool, &sides);
        if flipped { self.not(atom) } else { atom }
    }

    pub(super) fn equation_of_integers(&mut self, a: Term, b: Term) -> Term {
        let mut sum = self.difference::<Int>(a, b);
        if sum.monomials.is_empty() {
            return (sum.constant == Int::ZERO).into();
        }
        if sum.leads_negative(Sort::Int) {
            sum.negate(Sort::Int);
        }
        let content = divide_by_content(&mut sum);
        if &sum.constant % &content != Int::ZERO {
            return Term::FALSE;
        }
        sum.constant /= content;
        let sides = self.sides(Sort::Int, sum);
        self.equation(sides)
    }

    pub(super) fn equation_of_bits(&mut self, a: Term, b: Term) -> Term {
        let (sort, mut sum) = (self.sort(a), self.difference::<u128>(a, b));
        if sum.monomials.is_empty() {
            return (sum.constant == 0).into();
        }
        if sum.leads_negative(sort) {
            sum.negate(sort);
        }
        let sides = self.sides(sort, sum);
        self.equation(sides)
    }

    /// Moving summands across may have uncovered a rule's pattern.
    fn equation(&mut self, sides: [Term; 2]) -> Term {
        self.rewritten(Form::Eq, NO_INDICES, &sides)
            .unwrap_or_else(|| self.intern(Op::Eq, Sort::Bool, &sides))
    }
}
