//! The operators, in the forms that instructions give them, so that both sides build the same terms.
//!
//! On RV32 a word is a low and a high half, and a 64-bit operator is defined by 32-bit ones. The
//! tests prove these definitions against the plain ones, and try those that the solver cannot.

use rustc_hash::FxHashMap;

use super::bounds::Bound;
use crate::ir::BinOp::{self, *};
use crate::smt::{Term, Terms};
use crate::symbolic;

/// The low half, then the high.
pub type Pair = [Term; 2];

#[derive(Clone, Copy)]
pub struct Operand {
    pub halves: Pair,
    pub bound: Bound,
    /// Its value, if the module writes it as a constant.
    pub constant: Option<i64>,
}

/// What was shifted up by a count to give a term.
pub type Shifted = FxHashMap<(Term, u32), Term>;

pub struct Operators<'t> {
    pub terms: &'t mut Terms,
    pub shifted: &'t mut Shifted,
}

fn unsigned(op: BinOp) -> BinOp {
    let pairs = [(Min, Minu), (Max, Maxu), (Div, Divu), (Rem, Remu), (Lt, Ltu), (Le, Leu)];
    pairs.iter().find(|pair| pair.0 == op).map_or(op, |pair| pair.1)
}

impl Operators<'_> {
    /// An operator at the width of its operands. A shift up and back down is given the form of the
    /// mask or extension that it stands for, and an equality that of a difference.
    pub fn apply(&mut self, op: BinOp, a: Term, b: Term) -> Term {
        let (width, terms) = (self.terms.width(a), &mut *self.terms);
        let count = terms.as_bits(b).map_or(0, |count| count as u32 % width);
        match (op, self.shifted.get(&(a, count))) {
            (Shr | Shrw, Some(&whole)) => {
                let mask = terms.bits(width, (1 << (width - count)) - 1);
                terms.and(whole, mask)
            }
            (Sar | Sarw, Some(&whole)) => {
                let low = terms.extract(whole, 0, width - count);
                terms.sign_extend(low, width)
            }
            (Eq | Ne, _) => {
                let (difference, zero) = (terms.xor(a, b), terms.bits(width, 0));
                symbolic::at_width(terms, op, difference, zero)
            }
            _ => {
                let result = symbolic::at_width(terms, op, a, b);
                if matches!(op, Shl | Shlw) && count > 0 {
                    self.shifted.insert((result, count), a);
                }
                result
            }
        }
    }

    fn with(&mut self, op: BinOp, a: Term, number: i64) -> Term {
        let number = self.terms.bits(32, number as u128);
        self.apply(op, a, number)
    }

    fn zero(&mut self) -> Term {
        self.terms.bits(32, 0)
    }

    /// The halves of a word within this bound: a narrow one's high half follows from its low.
    pub fn within(&mut self, bound: Bound, [low, high]: Pair) -> Pair {
        match bound {
            _ if bound.is_unsigned() => [low, self.zero()],
            _ if bound.is_signed() => [low, self.with(Sar, low, 31)],
            _ => [low, high],
        }
    }

    /// The result is known to lie within `result`, and a divisor not to be zero.
    pub fn on_pairs(&mut self, op: BinOp, x: Operand, y: Operand, result: Bound) -> Pair {
        let (a, b) = (x.halves, y.halves);
        let (is_signed, is_unsigned) =
            (x.bound.is_signed() && y.bound.is_signed(), x.bound.is_unsigned() && y.bound.is_unsigned());
        let (low, extends_sign) = match op {
            _ if op.is_narrow() => (self.apply(op, a[0], b[0]), true),
            _ if op.is_comparison() && is_signed => (self.apply(op, a[0], b[0]), false),
            Min | Max | Minu | Maxu if is_signed => (self.apply(op, a[0], b[0]), true),
            Div | Rem if is_signed && result.is_signed() && !is_unsigned => {
                (self.apply(op, a[0], b[0]), true)
            }
            _ if is_unsigned
                && (op.is_comparison() || op.is_division() || matches!(op, Min | Max | Minu | Maxu)) =>
            {
                (self.apply(unsigned(op), a[0], b[0]), false)
            }
            Eq | Ne => {
                let [low, high] = self.wide(Xor, a, b);
                let any = self.apply(Or, low, high);
                (self.with(op, any, 0), false)
            }
            Lt | Ltu => (self.less(op == Lt, x, y, true), false),
            Le | Leu => {
                let greater = self.less(op == Le, y, x, true);
                (self.with(Xor, greater, 1), false)
            }
            Min | Max | Minu | Maxu => {
                let (zero, is_less) = (self.zero(), self.less(matches!(op, Min | Max), x, y, false));
                let (mask, (chosen, other)) =
                    (self.apply(Sub, zero, is_less), if matches!(op, Min | Minu) { (a, b) } else { (b, a) });
                return [0, 1].map(|half| self.choose(mask, chosen[half], other[half]));
            }
            Mul if is_signed && !is_unsigned => {
                return [self.apply(Mul, a[0], b[0]), self.apply(Mulh, a[0], b[0])];
            }
            Shl | Shr | Sar => {
                return self.shift(if op == Sar && x.bound.is_unsigned() { Shr } else { op }, x, y);
            }
            _ => return self.wide(op, a, b),
        };
        [low, if extends_sign { self.with(Sar, low, 31) } else { self.zero() }]
    }

    pub fn wide(&mut self, op: BinOp, a: Pair, b: Pair) -> Pair {
        let zero = self.zero();
        match op {
            And | Or | Xor => [0, 1].map(|half| self.apply(op, a[half], b[half])),
            Add | Sub => {
                let [low, high] = [0, 1].map(|half| self.apply(op, a[half], b[half]));
                let carry = self.apply(Ltu, if op == Add { low } else { a[0] }, b[0]);
                [low, self.apply(op, high, carry)]
            }
            Mul => {
                let parts =
                    [self.apply(Mulhu, a[0], b[0]), self.apply(Mul, a[0], b[1]), self.apply(Mul, a[1], b[0])];
                let crossed = self.apply(Add, parts[1], parts[2]);
                [self.apply(Mul, a[0], b[0]), self.apply(Add, parts[0], crossed)]
            }
            Mulhu => {
                let [lowest, first, second, highest] =
                    [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(i, j)| self.wide(Mul, [a[i], zero], [b[j], zero]));
                let first = self.wide(Add, first, [lowest[1], zero]);
                let second = self.wide(Add, second, [first[0], zero]);
                let sum = self.wide(Add, highest, [first[1], zero]);
                self.wide(Add, sum, [second[1], zero])
            }
            Mulh => [(a, b), (b, a)].into_iter().fold(self.wide(Mulhu, a, b), |product, (this, other)| {
                let sign = self.with(Sar, this[1], 31);
                let excess = self.wide(And, other, [sign, sign]);
                self.wide(Sub, product, excess)
            }),
            _ => {
                let [a, b] = [a, b].map(|[low, high]| self.terms.concat(&[high, low]));
                let word = symbolic::binary(self.terms, op, a, b);
                [0, 32].map(|low| self.terms.extract(word, low, 32))
            }
        }
    }

    fn choose(&mut self, mask: Term, chosen: Term, other: Term) -> Term {
        let difference = self.apply(Xor, chosen, other);
        let change = self.apply(And, difference, mask);
        self.apply(Xor, other, change)
    }

    /// 1 if `x < y`. A narrow operand's high half can take the borrow without overflowing.
    fn less(&mut self, is_signed: bool, x: Operand, y: Operand, uses_narrow: bool) -> Term {
        let (op, a, b) = (if is_signed { Lt } else { Ltu }, x.halves, y.halves);
        let (borrow, has_room) =
            (self.apply(Ltu, a[0], b[0]), |it: Operand| is_signed && uses_narrow && it.bound.is_narrow());
        if y.constant.is_some_and(|constant| constant as i32 == 0) || y.bound.is_unsigned() || has_room(y) {
            let limit = self.apply(Add, b[1], borrow);
            self.apply(op, a[1], limit)
        } else if has_room(x) {
            let high = self.apply(Sub, a[1], borrow);
            self.apply(op, high, b[1])
        } else {
            let (above, below) = (self.apply(op, b[1], a[1]), self.apply(op, a[1], b[1]));
            let either = self.apply(Or, below, borrow);
            self.apply(Ltu, above, either)
        }
    }

    fn shift(&mut self, op: BinOp, x: Operand, y: Operand) -> Pair {
        let (a, count, constant) = (x.halves, y.halves[0], y.constant.map(|count| count & 63));
        // Bits move from the `source` half into the other.
        let (source, inwards, back) = if op == Shl { (0, Shl, Shr) } else { (1, Shr, Shl) };
        let arrange = |from_source: Term, other: Term| {
            if op == Shl { [from_source, other] } else { [other, from_source] }
        };
        let fill = if op == Sar { self.with(Sar, a[1], 31) } else { self.zero() };
        let crossing = match constant {
            Some(0) => return a,
            Some(count @ 32..) => return arrange(fill, self.with(op, a[source], count - 32)),
            Some(count) => self.with(back, a[source], 32 - count),
            None => {
                let (halved, rest) = (self.with(back, a[source], 1), self.with(Xor, count, -1));
                self.apply(back, halved, rest)
            }
        };
        let (near, staying) = (self.apply(op, a[source], count), self.apply(inwards, a[1 - source], count));
        let far = if op == Sar && x.bound.is_signed() {
            self.apply(Sar, a[0], count)
        } else {
            self.apply(Or, staying, crossing)
        };
        if constant.is_some() || y.bound.is_within(Bound(0, 31)) {
            return arrange(near, far);
        }
        let top_bit = self.with(Shl, count, 26);
        let is_large = self.with(Sar, top_bit, 31);
        arrange(self.choose(is_large, fill, near), self.choose(is_large, near, far))
    }
}
