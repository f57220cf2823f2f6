//! What a bit-vector's shape alone says of its bits. The guards of the rules rest on this.
//!
//! Claim: a bit that is clear in `possible_ones` is 0 for all values of the unknowns. That holds of a leaf, and each
//! operator below keeps it, given that it holds of the operands.

use super::term::mask;
use super::{Op, Term, Terms};

/// Every bit up to the highest of `value`.
fn smear(value: u128) -> u128 {
    mask(128 - value.leading_zeros())
}

/// The narrowest of 8, 16, 32, 64 and 128 bits that holds these.
pub fn chunk_holding(ones: u128) -> u32 {
    (128 - ones.leading_zeros()).next_power_of_two().max(8)
}

impl Terms {
    /// The bits that may be 1 in a new term.
    pub(crate) fn ones_of(&self, op: Op, args: &[Term]) -> u128 {
        use Op::*;
        let ones = |index: usize| self.possible_ones(args[index]);
        let each = args.iter().map(|&arg| self.possible_ones(arg));
        let bounded = |most: Option<u128>| most.map_or(u128::MAX, smear);
        match op {
            And => each.fold(u128::MAX, |a, b| a & b),
            Or | Xor => each.fold(0, |a, b| a | b),
            Ite => ones(1) | ones(2),
            Concat => args.iter().fold(0, |high, &part| high << self.width(part) | self.possible_ones(part)),
            Extract(low) => ones(0) >> low,
            SignExtend => ones(0) | !mask(self.width(args[0])),
            Lshr => smear(ones(0)),
            Div => bounded(self.as_bits(args[1]).and_then(|divisor| ones(0).checked_div(divisor))),
            // A remainder is at most the dividend, even if the divisor is zero.
            Mod => {
                smear(ones(0).min(self.as_bits(args[1]).map_or(u128::MAX, |divisor| divisor.wrapping_sub(1))))
            }
            Product => bounded(self.greatest_product(args)),
            Sum => {
                let zeros_of =
                    |pair: &[Term]| pair.iter().map(|&arg| self.possible_ones(arg).trailing_zeros()).sum();
                let zeros = args[1..].chunks(2).map(zeros_of).fold(ones(0).trailing_zeros(), u32::min);
                bounded(self.greatest_sum(args)) & !mask(zeros)
            }
            Const(_) | Symbol(_) | Bound(_) | Apply(_) | Float(_) | Sdiv | Srem | Shl | Ashr | FromInt
            | Select | Load => u128::MAX,
            Forall | Not | Eq | Le | Ult | Slt | ToUnsigned | ToSigned | Store | Filled | Shifted
            | Spliced | Patch | Piece | Copy => unreachable!("{op:?} gives no bit-vector"),
        }
    }

    /// The most that the arguments of a `Sum` add up to before wrapping.
    pub(crate) fn greatest_sum(&self, args: &[Term]) -> Option<u128> {
        let mut pairs = args[1..].chunks(2);
        pairs.try_fold(self.possible_ones(args[0]), |sum, pair| sum.checked_add(self.greatest_product(pair)?))
    }

    pub(crate) fn greatest_product(&self, args: &[Term]) -> Option<u128> {
        args.iter().try_fold(1u128, |product, &arg| product.checked_mul(self.possible_ones(arg)))
    }

    /// The condition and arms of a choice between two constants.
    pub(crate) fn constant_choice(&self, term: Term) -> Option<[Term; 3]> {
        self.matches(term, Op::Ite).filter(|&[_, yes, no]| self.is_const(yes) && self.is_const(no))
    }

    /// A number of low bits of which `a` is surely the sign extension, if it has that many.
    pub(crate) fn signed_bits(&self, a: Term) -> u32 {
        if let Some(value) = self.as_signed_bits(a) {
            return 129 - (if value < 0 { !value } else { value }).leading_zeros();
        }
        if let Some([inner]) = self.matches(a, Op::SignExtend) {
            return self.width(inner);
        }
        match self.constant_choice(a) {
            Some([_, yes, no]) => self.signed_bits(yes).max(self.signed_bits(no)),
            None => 129 - self.possible_ones(a).leading_zeros(),
        }
    }
}
