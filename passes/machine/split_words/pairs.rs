//! Each operator on pairs of registers, in straight code. A half that is known to be zero drops out.

use super::SplitWords;
use super::narrow::Narrow;
use crate::ir::BinOp::{self, *};
use crate::ir::Bounds;
use crate::ir::graph::Value;
use crate::ir::machine::selected::Invoke;
use crate::passes::machine::builder::ZERO;
use crate::passes::machine::select::operators::Term;

/// The low half, then the high.
type Pair = [Term; 2];

fn zero() -> Term {
    ZERO.into()
}

/// The operator that does on 32-bit registers what `op` does on the low halves of words.
fn on_halves(op: BinOp) -> BinOp {
    BinOp::parse(op.as_str().trim_end_matches('w')).expect("every `w` form has a plain one")
}

fn unsigned(op: BinOp) -> BinOp {
    BinOp::parse(&format!("{op}u")).filter(|_| op != Mulh).unwrap_or(op)
}

impl SplitWords<'_> {
    /// One operator on 32 bits.
    pub(super) fn op(&mut self, op: BinOp, a: Term, b: Term) -> Term {
        match (op, a.constant, b.constant) {
            (Add | Sub | Or | Xor | Shl | Shr | Sar, _, Some(0)) | (And, _, Some(-1)) | (Mul, _, Some(1)) => {
                a
            }
            (Add | Or | Xor, Some(0), _) | (And, Some(-1), _) | (Mul, Some(1), _) => b,
            (And | Mul | Mulhu | Ltu, _, Some(0)) | (And | Mul | Mulhu | Shl | Shr | Sar, Some(0), _) => {
                zero()
            }
            _ => self.code.compute(op, a, b).into(),
        }
    }

    fn constant(&mut self, number: i64) -> Term {
        Term { register: self.code.number(number), constant: Some(number), is_costly: true }
    }

    fn op_with(&mut self, op: BinOp, a: Term, number: i64) -> Term {
        let number = self.constant(number);
        self.op(op, a, number)
    }

    /// `result` is the bound of the value being defined.
    pub(super) fn binary(&mut self, op: BinOp, lhs: Value, rhs: Value, result: Bounds) -> Pair {
        let (x, y) = (self.bounds[lhs.index()], self.bounds[rhs.index()]);
        let (is_signed, is_unsigned) = (x.is_signed() && y.is_signed(), x.is_unsigned() && y.is_unsigned());
        let (a, b) = (self.pair(lhs), self.pair(rhs));
        let low = match op {
            _ if op.is_narrow() => self.op(on_halves(op), a[0], b[0]),
            _ if op.is_comparison() => {
                let (op, a, b) = self.comparison(op, lhs, rhs);
                self.op(op, a, b)
            }
            Min | Max | Minu | Maxu if is_signed => self.op(op, a[0], b[0]),
            Div | Rem if is_signed && result.is_signed() && !is_unsigned => self.op(op, a[0], b[0]),
            Min | Max | Minu | Maxu | Div | Divu | Rem | Remu if is_unsigned => {
                self.op(unsigned(op), a[0], b[0])
            }
            Mul if is_signed && !is_unsigned => return [self.op(Mul, a[0], b[0]), self.op(Mulh, a[0], b[0])],
            Shl | Shr | Sar => return self.shift(op, a, b[0], y, x),
            _ => return self.wide(op, a, b),
        };
        [low, zero()]
    }

    fn wide(&mut self, op: BinOp, a: Pair, b: Pair) -> Pair {
        match op {
            And | Or | Xor => [self.op(op, a[0], b[0]), self.op(op, a[1], b[1])],
            Add => {
                let low = self.op(Add, a[0], b[0]);
                let carry = if a[0] == zero() { zero() } else { self.op(Ltu, low, b[0]) };
                let high = self.op(Add, a[1], b[1]);
                [low, self.op(Add, high, carry)]
            }
            Sub => {
                let (borrow, high) = (self.op(Ltu, a[0], b[0]), self.op(Sub, a[1], b[1]));
                [self.op(Sub, a[0], b[0]), self.op(Sub, high, borrow)]
            }
            Mul => {
                let (carried, first, second) =
                    (self.op(Mulhu, a[0], b[0]), self.op(Mul, a[0], b[1]), self.op(Mul, a[1], b[0]));
                let crossed = self.op(Add, first, second);
                [self.op(Mul, a[0], b[0]), self.op(Add, carried, crossed)]
            }
            Mulhu => {
                let mut product = |x: Term, y: Term| self.wide(Mul, [x, zero()], [y, zero()]);
                let (lowest, first, second, highest) =
                    (product(a[0], b[0]), product(a[0], b[1]), product(a[1], b[0]), product(a[1], b[1]));
                let first = self.wide(Add, first, [lowest[1], zero()]);
                let second = self.wide(Add, second, [first[0], zero()]);
                let sum = self.wide(Add, highest, [first[1], zero()]);
                self.wide(Add, sum, [second[1], zero()])
            }
            // The unsigned product counts the other operand once too often for each that is negative.
            Mulh => [(a, b), (b, a)].into_iter().fold(self.wide(Mulhu, a, b), |product, (this, other)| {
                let sign = self.op_with(Sar, this[1], 31);
                let excess = self.wide(And, other, [sign, sign]);
                self.wide(Sub, product, excess)
            }),
            Min | Max | Minu | Maxu => {
                let (less, left, right) = self.less(matches!(op, Min | Max), a, b, [false; 2]);
                let is_less = self.op(less, left, right);
                let mask = self.op(Sub, zero(), is_less);
                let (chosen, other) = if matches!(op, Min | Minu) { (a, b) } else { (b, a) };
                [0, 1].map(|half| self.choose(mask, chosen[half], other[half]))
            }
            _ => {
                let callee = crate::riscv::Routine::Division(op).symbol();
                let (args, results) = (
                    a.iter().chain(&b).map(|half| half.register).collect(),
                    [self.code.fresh(), self.code.fresh()],
                );
                self.code.emit(Invoke { span: self.code.span, callee, args, results: results.to_vec() });
                results.map(Term::from)
            }
        }
    }

    /// `chosen` where `mask` is all ones, and `other` where it is zero.
    fn choose(&mut self, mask: Term, chosen: Term, other: Term) -> Term {
        let difference = self.op(Xor, chosen, other);
        let change = self.op(And, difference, mask);
        self.op(Xor, other, change)
    }

    fn shift(&mut self, op: BinOp, a: Pair, count: Term, counts: Bounds, operand: Bounds) -> Pair {
        let op = if op == Sar && operand.is_unsigned() { Shr } else { op };
        // Bits move from the `source` half into the other.
        let (source, inwards, back) = if op == Shl { (0, Shl, Shr) } else { (1, Shr, Shl) };
        let arrange = |from_source: Term, other: Term| {
            if op == Shl { [from_source, other] } else { [other, from_source] }
        };
        let fill = if op == Sar { self.op_with(Sar, a[1], 31) } else { zero() };
        let constant = count.constant.map(|count| count & 63);
        if let Some(count @ 32..) = constant {
            return arrange(fill, self.op_with(op, a[source], count - 32));
        } else if constant == Some(0) {
            return a;
        }
        let near = self.op(op, a[source], count);
        let crossing = match constant {
            Some(count) => self.op_with(back, a[source], 32 - count),
            None => {
                let (halved, rest) = (self.op_with(back, a[source], 1), self.op_with(Xor, count, -1));
                self.op(back, halved, rest)
            }
        };
        let staying = self.op(inwards, a[1 - source], count);
        let far = if op == Sar && operand.is_signed() {
            self.op(Sar, a[0], count)
        } else {
            self.op(Or, staying, crossing)
        };
        if constant.is_some() || Bounds::from((0, 31)).contains(counts) {
            return arrange(near, far);
        }
        let top_bit = self.op_with(Shl, count, 26);
        let is_large = self.op_with(Sar, top_bit, 31);
        arrange(self.choose(is_large, fill, near), self.choose(is_large, near, far))
    }

    /// A comparison of registers that holds just when this one of words does.
    pub(super) fn comparison(&mut self, op: BinOp, lhs: Value, rhs: Value) -> (BinOp, Term, Term) {
        let (x, y) = (self.bounds[lhs.index()], self.bounds[rhs.index()]);
        let (a, b) = (self.pair(lhs), self.pair(rhs));
        match op {
            _ if x.is_signed() && y.is_signed() => (op, a[0], b[0]),
            _ if x.is_unsigned() && y.is_unsigned() => (unsigned(op), a[0], b[0]),
            Eq | Ne => {
                let [low, high] = self.wide(Xor, a, b);
                (op, self.op(Or, low, high), zero())
            }
            Lt | Ltu => self.less(op == Lt, a, b, [x.is_narrow(), y.is_narrow()]),
            _ => {
                let (less, left, right) = self.less(op == Le, b, a, [y.is_narrow(), x.is_narrow()]);
                (if less == Lt { Le } else { Leu }, right, left)
            }
        }
    }

    /// `a < b`. The upper half of a narrow operand can take the borrow without overflowing.
    fn less(&mut self, is_signed: bool, a: Pair, b: Pair, is_narrow: [bool; 2]) -> (BinOp, Term, Term) {
        let (op, borrow) = (if is_signed { Lt } else { Ltu }, self.op(Ltu, a[0], b[0]));
        if borrow == zero() || b[1] == zero() || (is_signed && is_narrow[1]) {
            (op, a[1], self.op(Add, b[1], borrow))
        } else if is_signed && is_narrow[0] {
            (op, self.op(Sub, a[1], borrow), b[1])
        } else {
            let (above, below) = (self.op(op, b[1], a[1]), self.op(op, a[1], b[1]));
            (Ltu, above, self.op(Or, below, borrow))
        }
    }
}
