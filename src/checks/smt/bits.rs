//! Bitwise operators, shifts, division and comparison of bit-vectors.

use super::logic::WIDEST;
use super::term::{Args, mask, signed_value};
use super::{Op, Sort, Term, Terms};

/// Every bit up to the highest of `value`.
fn smear(value: u128) -> u128 {
    mask(128 - value.leading_zeros())
}

impl Terms {
    /// The bits that may be 1 in a new term.
    pub(super) fn ones_of(&self, op: Op, width: u32, args: &[Term]) -> u128 {
        let ones = |index: usize| self.possible_ones(args[index]);
        let each = args.iter().map(|&arg| self.possible_ones(arg));
        let bounded = |most: Option<u128>| most.map_or(u128::MAX, smear);
        let found = match op {
            Op::And => each.fold(u128::MAX, |a, b| a & b),
            Op::Or | Op::Xor => each.fold(0, |a, b| a | b),
            Op::Ite => ones(1) | ones(2),
            Op::Concat => {
                args.iter().fold(0, |high, &part| high << self.width(part) | self.possible_ones(part))
            }
            Op::Extract(low) => ones(0) >> low,
            Op::SignExtend => ones(0) | !mask(self.width(args[0])),
            Op::Lshr => smear(ones(0)),
            Op::Div => self
                .as_bits(args[1])
                .and_then(|divisor| ones(0).checked_div(divisor))
                .map_or(u128::MAX, smear),
            Op::Mod => {
                smear(ones(0).min(self.as_bits(args[1]).map_or(u128::MAX, |divisor| divisor.wrapping_sub(1))))
            }
            Op::Product => bounded(self.greatest_product(args)),
            Op::Sum => {
                let pairs = args[1..].chunks(2);
                let zeros =
                    pairs.map(|pair| pair.iter().map(|&arg| self.possible_ones(arg).trailing_zeros()).sum());
                let zeros = zeros.fold(128, u32::min);
                bounded(self.greatest_sum(args)) & !mask(zeros.min(ones(0).trailing_zeros()))
            }
            _ => u128::MAX,
        };
        found & mask(width)
    }

    /// The most that the arguments of a `Sum` add up to before wrapping.
    pub(super) fn greatest_sum(&self, args: &[Term]) -> Option<u128> {
        let mut pairs = args[1..].chunks(2);
        pairs.try_fold(self.possible_ones(args[0]), |sum, pair| sum.checked_add(self.greatest_product(pair)?))
    }

    pub(super) fn greatest_product(&self, args: &[Term]) -> Option<u128> {
        args.iter().try_fold(1u128, |product, &arg| product.checked_mul(self.possible_ones(arg)))
    }

    pub(super) fn is_non_negative(&self, a: Term) -> bool {
        self.possible_ones(a) >> (self.width(a) - 1) == 0
    }

    pub(super) fn bitwise(&mut self, op: Op, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.sort(a), self.sort(b));
        let (a, b) = if self.is_const(a) { (b, a) } else { (a, b) };
        let width = self.width(a);
        let (x, y) = (self.possible_ones(a), self.possible_ones(b));
        let fold = |x: u128, y: u128| match op {
            Op::And => x & y,
            Op::Or => x | y,
            _ => x ^ y,
        };
        if self.is_const(a) {
            return self.bits(width, fold(x, y));
        }
        if let Some(folded) = self.through_choice(a, b, |terms, a, b| terms.bitwise(op, a, b)) {
            return folded;
        }
        match op {
            Op::And if x & y == 0 => return self.bits(width, 0),
            Op::And if self.is_const(b) => return self.masked(a, y),
            Op::Or | Op::Xor if y == 0 => return a,
            Op::Or if x & y == 0 => return self.interleave(a, b),
            Op::Or if self.is_const(b) && x & !y == 0 => return b,
            _ => {}
        }
        if let (Some(p), Some(q)) = (self.as_flag(a), self.as_flag(b)) {
            let condition = match op {
                Op::And => self.and(p, q),
                Op::Or => self.or(p, q),
                _ => self.ne(p, q),
            };
            return self.flag(condition, width);
        }
        if let Some(narrower) = self.at_narrower_width(a, b, |terms, a, b| terms.bitwise(op, a, b)) {
            return narrower;
        }
        let neutral = if op == Op::And { mask(width) } else { 0 };
        let (mut constant, mut operands) = (neutral, Args::new());
        for term in [a, b] {
            let nested = self.op(term) == op && self.args(term).len() < WIDEST;
            for &operand in if nested { self.args(term) } else { std::slice::from_ref(&term) } {
                match (self.as_bits(operand), operands.binary_search(&operand)) {
                    (Some(value), _) => constant = fold(constant, value),
                    (_, Err(at)) => operands.insert(at, operand),
                    (_, Ok(at)) if op == Op::Xor => _ = operands.remove(at),
                    _ => {}
                }
            }
        }
        if constant != neutral || operands.is_empty() {
            operands.push(self.bits(width, constant));
        }
        if let [only] = operands[..] { only } else { self.intern(op, self.sort(a), &operands) }
    }

    /// 1 if the condition holds, else 0.
    pub fn flag(&mut self, condition: Term, width: u32) -> Term {
        let (one, zero) = (self.bits(width, 1), self.bits(width, 0));
        self.ite(condition, one, zero)
    }

    fn as_flag(&mut self, term: Term) -> Option<Term> {
        let [condition, yes, _] = self.constant_choice(term).filter(|_| self.possible_ones(term) == 1)?;
        Some(if self.possible_ones(yes) == 1 { condition } else { self.not(condition) })
    }

    pub fn is_non_zero(&mut self, a: Term) -> Term {
        let zero = self.zero(self.sort(a));
        self.ne(a, zero)
    }

    /// A count of the width or more gives 0. The count has the width of `a`.
    pub fn shl(&mut self, a: Term, count: Term) -> Term {
        match self.as_bits(count) {
            Some(count) => self.shl_by(a, count.min(128) as u32),
            None if self.possible_ones(a) == 0 => a,
            None => self.intern(Op::Shl, self.sort(a), &[a, count]),
        }
    }

    pub fn shl_by(&mut self, a: Term, count: u32) -> Term {
        // Packing two halves into a word sees only the low half, however that was extended.
        let a = if (count, self.width(a)) == (32, 64) { self.extend_low(a, 32, false) } else { a };
        let factor = self.bits(self.width(a), 1u128.checked_shl(count).unwrap_or(0));
        self.mul(a, factor)
    }

    pub fn lshr(&mut self, a: Term, count: Term) -> Term {
        if let Some(count) = self.as_bits(count) {
            return self.lshr_by(a, count.min(128) as u32);
        }
        match self.unsigned_width(self.possible_ones(a) | self.possible_ones(count)) {
            _ if self.possible_ones(a) == 0 => a,
            narrow if narrow < self.width(a) => self.through_width(narrow, false, a, count, Terms::lshr),
            _ => self.intern(Op::Lshr, self.sort(a), &[a, count]),
        }
    }

    pub fn lshr_by(&mut self, a: Term, count: u32) -> Term {
        let width = self.width(a);
        if count >= width {
            return self.bits(width, 0);
        }
        if count == 0 {
            return a;
        }
        // Known zeros stay a factor, so that `(x << 32) >> 30` is 4 times the low half of `x`.
        let low = self.possible_ones(a).trailing_zeros().clamp(count, width - 1);
        let kept = self.extract(a, low, width - low);
        let wide = self.zero_extend(kept, width);
        if low == count { wide } else { self.shl_by(wide, low - count) }
    }

    pub fn ashr(&mut self, a: Term, count: Term) -> Term {
        if let Some(count) = self.as_bits(count) {
            return self.ashr_by(a, count.min(128) as u32);
        }
        match self.signed_width(a).max(self.unsigned_width(self.possible_ones(count))) {
            _ if self.is_non_negative(a) => self.lshr(a, count),
            narrow if narrow < self.width(a) => self.through_width(narrow, true, a, count, Terms::ashr),
            _ => self.intern(Op::Ashr, self.sort(a), &[a, count]),
        }
    }

    pub fn ashr_by(&mut self, a: Term, count: u32) -> Term {
        if count == 0 || self.is_non_negative(a) {
            return self.lshr_by(a, count);
        }
        let width = self.width(a);
        let count = count.min(width - 1);
        let low = self.possible_ones(a).trailing_zeros().clamp(count, width - 1);
        let kept = self.extract(a, low, width - low);
        let wide = self.sign_extend(kept, width);
        if low == count { wide } else { self.shl_by(wide, low - count) }
    }

    /// The four divisions are RISC-V's: by zero, a quotient is all ones and a remainder is `a`.
    pub fn udiv(&mut self, a: Term, b: Term) -> Term {
        self.divide(Op::Div, a, b)
    }

    pub fn urem(&mut self, a: Term, b: Term) -> Term {
        self.divide(Op::Mod, a, b)
    }

    pub fn sdiv(&mut self, a: Term, b: Term) -> Term {
        self.divide(Op::Sdiv, a, b)
    }

    pub fn srem(&mut self, a: Term, b: Term) -> Term {
        self.divide(Op::Srem, a, b)
    }

    pub(super) fn divide(&mut self, op: Op, a: Term, b: Term) -> Term {
        let (width, signed) = (self.width(a), matches!(op, Op::Sdiv | Op::Srem));
        let quotient = matches!(op, Op::Div | Op::Sdiv);
        match (self.as_bits(a), self.as_bits(b)) {
            (_, Some(0)) => return if quotient { self.bits(width, u128::MAX) } else { a },
            (_, Some(1)) if width > 1 => return if quotient { a } else { self.bits(width, 0) },
            (Some(x), Some(y)) => {
                let (p, q) = (signed_value(x, width), signed_value(y, width));
                let value = match op {
                    Op::Div => x / y,
                    Op::Mod => x % y,
                    Op::Sdiv => p.wrapping_div(q) as u128,
                    _ => p.wrapping_rem(q) as u128,
                };
                return self.bits(width, value);
            }
            (_, Some(y)) if !signed && y.is_power_of_two() => {
                return if quotient { self.lshr_by(a, y.trailing_zeros()) } else { self.masked(a, y - 1) };
            }
            _ => {}
        }
        if signed && self.is_non_negative(a) && self.is_non_negative(b) {
            return self.divide(if quotient { Op::Div } else { Op::Mod }, a, b);
        }
        if width >= 64 {
            return self.intern(op, self.sort(a), &[a, b]);
        }
        // A narrow division is the low bits of a wide one, so that both are one node.
        let (a, b) = (self.resize(a, 64, signed), self.resize(b, 64, signed));
        let wide = self.divide(op, a, b);
        self.extract(wide, 0, width)
    }

    /// The high half of a product, each operand read as signed or not.
    pub fn mul_high(&mut self, a: Term, a_signed: bool, b: Term, b_signed: bool) -> Term {
        let width = self.width(a);
        let (a, b) = (self.resize(a, 2 * width, a_signed), self.resize(b, 2 * width, b_signed));
        let product = self.mul(a, b);
        self.extract(product, width, width)
    }

    pub(super) fn eq_bits(&mut self, a: Term, b: Term) -> Term {
        if let Some(simpler) = self.simpler_equality(a, b) {
            return simpler;
        }
        let sort = self.sort(a);
        let mut sum = self.difference::<u128>(a, b);
        if sum.monomials.is_empty() {
            return (sum.constant == 0).into();
        }
        if sum.leads_negative(sort) {
            sum.negate(sort);
        }
        let [left, right] = self.sides(sort, sum);
        self.simpler_equality(left, right).unwrap_or_else(|| self.intern(Op::Eq, Sort::Bool, &[left, right]))
    }

    fn simpler_equality(&mut self, a: Term, b: Term) -> Option<Term> {
        let (a, b) = if self.is_const(a) { (b, a) } else { (a, b) };
        if let Some(value) = self.as_bits(b) {
            if self.is_const(a) || value & !self.possible_ones(a) != 0 {
                return Some((a == b).into());
            }
            if let (Op::Xor, &[x, y]) = (self.op(a), self.args(a))
                && (value == 0 || self.is_const(y))
            {
                let other = self.xor(y, b);
                return Some(self.eq(x, other));
            }
            // A flag is always compared with 0.
            if value == 1 && self.possible_ones(a) == 1 {
                return Some(self.is_non_zero(a));
            }
        }
        if let Some(folded) = self.through_choice(a, b, Terms::eq) {
            return Some(folded);
        }
        if let (Some(p), Some(q)) = (self.as_flag(a), self.as_flag(b)) {
            return Some(self.eq(p, q));
        }
        let (a, b, _) = self.narrowed_pair(a, b)?;
        Some(self.eq(a, b))
    }

    pub fn ult(&mut self, a: Term, b: Term) -> Term {
        self.less(Op::Ult, a, b)
    }

    pub fn slt(&mut self, a: Term, b: Term) -> Term {
        self.less(Op::Slt, a, b)
    }

    pub fn ule(&mut self, a: Term, b: Term) -> Term {
        let opposite = self.ult(b, a);
        self.not(opposite)
    }

    pub fn sle(&mut self, a: Term, b: Term) -> Term {
        let opposite = self.slt(b, a);
        self.not(opposite)
    }

    /// Holds if `a < b`, and not if `b < a`.
    fn in_order(&mut self, a: Term, b: Term, signed: bool) -> Term {
        let op = if signed { Op::Slt } else { Op::Ult };
        if self.less(op, b, a) == Term::FALSE { Term::TRUE } else { self.less(op, a, b) }
    }

    /// The lesser of two bit-vectors, whichever comes first.
    pub fn min(&mut self, a: Term, b: Term, signed: bool) -> Term {
        let (a, b) = (a.min(b), a.max(b));
        let less = self.in_order(a, b, signed);
        self.ite(less, a, b)
    }

    pub fn max(&mut self, a: Term, b: Term, signed: bool) -> Term {
        let (a, b) = (a.min(b), a.max(b));
        let less = self.in_order(a, b, signed);
        self.ite(less, b, a)
    }

    pub(super) fn less(&mut self, op: Op, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.sort(a), self.sort(b));
        let width = self.width(a);
        if op == Op::Slt && self.is_non_negative(a) && self.is_non_negative(b) {
            return self.ult(a, b);
        }
        // Flipping the sign bit turns the signed order into the unsigned one.
        let bias = if op == Op::Slt { 1 << (width - 1) } else { 0 };
        match (self.as_bits(a), self.as_bits(b)) {
            _ if a == b => return Term::FALSE,
            (Some(x), Some(y)) => return (x ^ bias < y ^ bias).into(),
            (Some(x), _) if x ^ bias == mask(width) => return Term::FALSE,
            (Some(_), _) => {
                let next = self.offset(a, 1);
                let opposite = self.less(op, b, next);
                return self.not(opposite);
            }
            (_, Some(y)) if y == bias => return Term::FALSE,
            (_, Some(y)) if op == Op::Ult && y > self.possible_ones(a) => return Term::TRUE,
            (_, Some(1)) if op == Op::Ult => {
                let zero = self.bits(width, 0);
                return self.eq(a, zero);
            }
            _ if op == Op::Slt && self.is_const(b) && self.is_non_negative(a) => return Term::FALSE,
            _ => {}
        }
        if let Some(folded) = self.through_choice(a, b, |terms, a, b| terms.less(op, a, b)) {
            return folded;
        }
        match self.narrowed_pair(a, b) {
            Some((a, b, signed)) => self.less(if signed { op } else { Op::Ult }, a, b),
            None => self.intern(op, Sort::Bool, &[a, b]),
        }
    }
}
