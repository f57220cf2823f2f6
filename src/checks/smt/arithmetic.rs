//! Integer comparison and division, and conversions between integers and bit-vectors.

use dashu_int::ops::{DivEuclid, Gcd, RemEuclid, UnsignedAbs};

use super::term::signed_value;
use super::{Int, Interval, LinearSum, Op, Sort, Term, Terms};

pub(super) fn power_of_two(exponent: u32) -> Int {
    Int::ONE << exponent as usize
}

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
    pub fn le(&mut self, a: Term, b: Term) -> Term {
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

    pub fn lt(&mut self, a: Term, b: Term) -> Term {
        let opposite = self.le(b, a);
        self.not(opposite)
    }

    /// `low <= a <= high` on integers.
    pub fn between(&mut self, low: impl Into<Int>, a: Term, high: impl Into<Int>) -> Term {
        let (low, high) = (self.int(low), self.int(high));
        let (above, below) = (self.le(low, a), self.le(a, high));
        self.and(above, below)
    }

    pub(super) fn eq_integers(&mut self, a: Term, b: Term) -> Term {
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
        let [left, right] = self.sides(Sort::Int, sum);
        self.through_choice(left, right, Terms::eq)
            .unwrap_or_else(|| self.intern(Op::Eq, Sort::Bool, &[left, right]))
    }

    /// Euclidean division of integers. Division by zero gives an unknown value.
    pub fn div(&mut self, a: Term, b: Term) -> Term {
        match (self.as_int(a), self.as_int(b)) {
            (_, Some(y)) if *y == Int::ONE => a,
            (Some(x), Some(y)) if *y != Int::ZERO => self.int(x.div_euclid(y)),
            // Each byte of a number is then a difference of its quotients, and their sum telescopes.
            _ if self.op(a) == Op::Div && self.is_positive(b) && self.is_positive(self.arg(a, 1)) => {
                let both = self.mul(self.arg(a, 1), b);
                self.intern(Op::Div, Sort::Int, &[self.arg(a, 0), both])
            }
            _ => self.intern(Op::Div, Sort::Int, &[a, b]),
        }
    }

    fn is_positive(&self, term: Term) -> bool {
        self.as_int(term).is_some_and(|constant| *constant > Int::ZERO)
    }

    /// The remainder of `div`, which is never negative.
    pub fn modulo(&mut self, a: Term, b: Term) -> Term {
        match (self.as_int(a), self.as_int(b)) {
            (_, Some(y)) if *y == Int::ONE => self.int(0),
            (Some(x), Some(y)) if *y != Int::ZERO => self.int(x.rem_euclid(y)),
            _ => self.intern(Op::Mod, Sort::Int, &[a, b]),
        }
    }

    /// The number of `width` bits that equals the integer `a` modulo 2^width.
    pub fn wrap(&mut self, a: Term, width: u32, signed: bool) -> Term {
        let half = self.int(if signed { power_of_two(width - 1) } else { Int::ZERO });
        let (shifted, modulus) = (self.add(a, half), self.int(power_of_two(width)));
        let remainder = self.modulo(shifted, modulus);
        self.sub(remainder, half)
    }

    /// The integer that a bit-vector stands for, read as unsigned.
    pub fn unsigned(&mut self, a: Term) -> Term {
        if let Some(value) = self.as_bits(a) {
            return self.int(value);
        }
        if let Some(inner) = self.zero_extended(a) {
            return self.unsigned(inner);
        }
        match self.matches(a, Op::FromInt) {
            Some([number])
                if Interval::of_width(self.width(a), false).contains(self.evident_range(number)) =>
            {
                number
            }
            _ => self.intern(Op::ToUnsigned, Sort::Int, &[a]),
        }
    }

    /// The integer that a bit-vector stands for, read in two's complement.
    pub fn signed(&mut self, a: Term) -> Term {
        if let Some(value) = self.as_bits(a) {
            return self.int(signed_value(value, self.width(a)));
        }
        match self.op(a) {
            _ if self.is_non_negative(a) => self.unsigned(a),
            Op::SignExtend => self.signed(self.arg(a, 0)),
            _ => self.intern(Op::ToSigned, Sort::Int, &[a]),
        }
    }

    pub fn integer(&mut self, a: Term, signed: bool) -> Term {
        if signed { self.signed(a) } else { self.unsigned(a) }
    }

    /// The low `width` bits of an integer.
    pub fn low_bits(&mut self, a: Term, width: u32) -> Term {
        if let Some(value) = self.as_int(a) {
            let low = value.rem_euclid(power_of_two(width));
            return self.bits(width, low.try_into().expect("at most 128 bits"));
        }
        let args = self.owned_args(a);
        match self.op(a) {
            Op::ToUnsigned => self.resize(args[0], width, false),
            Op::ToSigned => self.resize(args[0], width, true),
            Op::Sum => {
                let mut sum = self.low_bits(args[0], width);
                for pair in args[1..].chunks(2) {
                    let (coefficient, monomial) =
                        (self.low_bits(pair[0], width), self.low_bits(pair[1], width));
                    let scaled = self.mul(coefficient, monomial);
                    sum = self.add(sum, scaled);
                }
                sum
            }
            Op::Mod if self.is_multiple(args[1], width) => self.low_bits(args[0], width),
            Op::Ite if self.is_const(args[1]) && self.is_const(args[2]) => {
                let (yes, no) = (self.low_bits(args[1], width), self.low_bits(args[2], width));
                self.ite(args[0], yes, no)
            }
            // A small unsigned number leaves the upper bits plainly zero.
            _ => {
                let fits = |&narrow: &u32| {
                    narrow < width && Interval::of_width(narrow, false).contains(self.evident_range(a))
                };
                let narrow = [8, 16, 32].into_iter().find(fits).unwrap_or(width);
                let bits = self.intern(Op::FromInt, Sort::Bits(narrow as u8), &[a]);
                self.zero_extend(bits, width)
            }
        }
    }

    fn is_multiple(&self, modulus: Term, width: u32) -> bool {
        self.as_int(modulus).and_then(Int::trailing_zeros).is_some_and(|zeros| zeros >= width as usize)
    }
}
