//! Each 64-bit operator in terms of operators on 32-bit halves.
//!
//! Claim: for operands and a result within the given bounds, and a divisor that is not zero, the operation that
//! [`in_halves`] gives has the value of the original. `split-words` emits these definitions, and `validate` accepts an
//! instance of one. The tests prove them with the solver.
//!
//! A half is a value of type `i32`. The low half of `x` is `(addw x 0)`, and its high half `(sar x 32)`.

use super::BinOp::{self, *};
use super::{Bounds, Class};

/// Makes words: as instructions for the pass, and as terms for the check.
pub trait Words {
    type Word: Copy;

    fn constant(&mut self, number: i64) -> Self::Word;
    fn binary(&mut self, op: BinOp, lhs: Self::Word, rhs: Self::Word) -> Self::Word;
}

#[derive(Clone, Copy)]
pub struct Operand<W> {
    pub word: W,
    pub bounds: Bounds,
}

/// An operation that has yet to be made.
pub type Operation<W> = (BinOp, W, W);

/// The last operation of `a op b`, after making those that it needs. Only a division whose operands
/// do not fit 32 bits still works on whole words.
pub fn in_halves<C: Words>(
    code: &mut C,
    op: BinOp,
    [a, b]: [Operand<C::Word>; 2],
    result: Bounds,
) -> Operation<C::Word> {
    let zero = Half { word: code.constant(0), constant: Some(0) };
    Halves { code, zero }.operation(op, a, b, result)
}

#[derive(Clone, Copy)]
struct Half<W> {
    word: W,
    constant: Option<i32>,
}

/// The low half, then the high.
type Pair<W> = [Half<W>; 2];

struct Halves<'c, C: Words> {
    code: &'c mut C,
    zero: Half<C::Word>,
}

fn unsigned(op: BinOp) -> BinOp {
    let pairs = [(Min, Minu), (Max, Maxu), (Div, Divu), (Rem, Remu), (Lt, Ltu), (Le, Leu)];
    pairs.iter().find(|pair| pair.0 == op).map_or(op, |pair| pair.1)
}

impl<W: Copy, C: Words<Word = W>> Halves<'_, C> {
    fn operation(&mut self, op: BinOp, x: Operand<W>, y: Operand<W>, result: Bounds) -> Operation<W> {
        let are_signed = x.bounds.is_i32() && y.bounds.is_i32();
        let are_unsigned = x.bounds.is_u32() && y.bounds.is_u32();
        let [low, high] = match op.class() {
            Class::Pack => return (op, x.word, y.word),
            _ if op.is_narrow() => return (op, x.word, y.word),
            Class::Comparison | Class::Choice if are_signed => {
                return (op, self.low(x).word, self.low(y).word);
            }
            Class::Comparison if are_unsigned => return (unsigned(op), self.low(x).word, self.low(y).word),
            Class::Comparison => return self.comparison(op, x, y),
            Class::Choice | Class::Division if are_unsigned => [self.on_lows(unsigned(op), x, y), self.zero],
            // Only the least number over -1 leaves the range.
            Class::Division if matches!(op, Div | Rem) && are_signed && result.is_i32() => {
                return (op.on_halves(), x.word, y.word);
            }
            Class::Division => return (op, self.whole(x), self.whole(y)),
            Class::Ring if op == Mul && are_signed && !are_unsigned => {
                [self.on_lows(Mul, x, y), self.on_lows(Mulh, x, y)]
            }
            Class::Shift => self.shift(op, x, y),
            Class::Ring | Class::Bitwise | Class::HighProduct | Class::Choice => {
                let (a, b) = (self.pair(x), self.pair(y));
                self.on_pairs(op, a, b)
            }
        };
        if result.is_i32() { (Addw, low.word, self.zero.word) } else { (Pack, low.word, high.word) }
    }

    fn number(&mut self, number: i32) -> Half<W> {
        Half { word: self.code.constant(number.into()), constant: Some(number) }
    }

    fn low(&mut self, x: Operand<W>) -> Half<W> {
        let constant = x.bounds.as_point().map(|word| word as i32);
        Half { word: self.code.binary(Addw, x.word, self.zero.word), constant }
    }

    fn pair(&mut self, x: Operand<W>) -> Pair<W> {
        let low = self.low(x);
        let high = match x.bounds {
            bounds if bounds.is_u32() => self.zero,
            bounds if bounds.is_i32() && bounds.hi < 0 => self.number(-1),
            bounds if bounds.is_i32() => self.with(Sar, low, 31),
            bounds => {
                let count = self.code.constant(32);
                let constant = bounds.as_point().map(|word| (word >> 32) as i32);
                Half { word: self.code.binary(Sar, x.word, count), constant }
            }
        };
        [low, high]
    }

    /// The word, with its upper half made from its lower if its bounds settle that.
    fn whole(&mut self, x: Operand<W>) -> W {
        if !x.bounds.fits_32_bits() {
            return x.word;
        }
        let [low, high] = self.pair(x);
        self.code.binary(Pack, low.word, high.word)
    }

    /// One operator on 32 bits. A constant that makes it needless drops out.
    fn half(&mut self, op: BinOp, a: Half<W>, b: Half<W>) -> Half<W> {
        match (op, a.constant, b.constant) {
            (Add | Sub | Or | Xor | Shl | Shr | Sar, _, Some(0)) | (And, _, Some(-1)) | (Mul, _, Some(1)) => {
                a
            }
            (Add | Or | Xor, Some(0), _) | (And, Some(-1), _) | (Mul, Some(1), _) => b,
            (And | Mul | Mulhu | Ltu, _, Some(0)) | (And | Mul | Mulhu | Shl | Shr | Sar, Some(0), _) => {
                self.zero
            }
            (op, ..) => Half { word: self.code.binary(op.on_halves(), a.word, b.word), constant: None },
        }
    }

    fn with(&mut self, op: BinOp, a: Half<W>, number: i32) -> Half<W> {
        let number = self.number(number);
        self.half(op, a, number)
    }

    fn on_lows(&mut self, op: BinOp, x: Operand<W>, y: Operand<W>) -> Half<W> {
        let (a, b) = (self.low(x), self.low(y));
        self.half(op, a, b)
    }

    fn on_pairs(&mut self, op: BinOp, a: Pair<W>, b: Pair<W>) -> Pair<W> {
        let zero = self.zero;
        match op {
            And | Or | Xor => [0, 1].map(|at| self.half(op, a[at], b[at])),
            Add => {
                let low = self.half(Add, a[0], b[0]);
                let carry = if a[0].constant == Some(0) { zero } else { self.half(Ltu, low, b[0]) };
                let high = self.half(Add, a[1], b[1]);
                [low, self.half(Add, high, carry)]
            }
            Sub => {
                let (borrow, high) = (self.half(Ltu, a[0], b[0]), self.half(Sub, a[1], b[1]));
                [self.half(Sub, a[0], b[0]), self.half(Sub, high, borrow)]
            }
            Mul => {
                let carried = self.half(Mulhu, a[0], b[0]);
                let (first, second) = (self.half(Mul, a[0], b[1]), self.half(Mul, a[1], b[0]));
                let crossed = self.half(Add, first, second);
                [self.half(Mul, a[0], b[0]), self.half(Add, carried, crossed)]
            }
            Mulhu => {
                let [lowest, first, second, highest] = [(0, 0), (0, 1), (1, 0), (1, 1)]
                    .map(|(i, j)| self.on_pairs(Mul, [a[i], zero], [b[j], zero]));
                let first = self.on_pairs(Add, first, [lowest[1], zero]);
                let second = self.on_pairs(Add, second, [first[0], zero]);
                let sum = self.on_pairs(Add, highest, [first[1], zero]);
                self.on_pairs(Add, sum, [second[1], zero])
            }
            // The unsigned product counts the other operand once too often for each that is negative.
            Mulh => {
                [(a, b), (b, a)].into_iter().fold(self.on_pairs(Mulhu, a, b), |product, (this, other)| {
                    let sign = self.with(Sar, this[1], 31);
                    let excess = self.on_pairs(And, other, [sign, sign]);
                    self.on_pairs(Sub, product, excess)
                })
            }
            Min | Max | Minu | Maxu => {
                let (less, left, right) = self.less(matches!(op, Min | Max), a, b, [false; 2]);
                let is_less = self.half(less, left, right);
                let mask = self.half(Sub, zero, is_less);
                let (chosen, other) = if matches!(op, Min | Minu) { (a, b) } else { (b, a) };
                [0, 1].map(|at| self.choose(mask, chosen[at], other[at]))
            }
            Div | Divu | Rem | Remu | Shl | Shr | Sar | Eq | Ne | Lt | Le | Ltu | Leu | Addw | Subw
            | Mulw | Shlw | Shrw | Sarw | Divw | Divuw | Remw | Remuw | Mulhw | Mulhuw | Pack => {
                unreachable!("`{op}` has its own rule")
            }
        }
    }

    /// `chosen` where `mask` is all ones, and `other` where it is zero.
    fn choose(&mut self, mask: Half<W>, chosen: Half<W>, other: Half<W>) -> Half<W> {
        let difference = self.half(Xor, chosen, other);
        let change = self.half(And, difference, mask);
        self.half(Xor, other, change)
    }

    fn shift(&mut self, op: BinOp, x: Operand<W>, y: Operand<W>) -> Pair<W> {
        let (op, a, count) =
            (if op == Sar && x.bounds.is_u32() { Shr } else { op }, self.pair(x), self.low(y));
        // Bits move from the `source` half into the other.
        let (source, inwards, back) = match op {
            Shl => (0, Shl, Shr),
            Shr | Sar => (1, Shr, Shl),
            Add | Sub | Mul | Mulh | Mulhu | Div | Divu | Rem | Remu | And | Or | Xor | Min | Max | Minu
            | Maxu | Eq | Ne | Lt | Le | Ltu | Leu | Addw | Subw | Mulw | Shlw | Shrw | Sarw | Divw
            | Divuw | Remw | Remuw | Mulhw | Mulhuw | Pack => {
                unreachable!("`{op}` is no shift of a whole word")
            }
        };
        let arrange =
            |from_source, other| if op == Shl { [from_source, other] } else { [other, from_source] };
        let is_sign_only = op == Sar && x.bounds.is_i32();
        let fill = if is_sign_only {
            a[1]
        } else if op == Sar {
            self.with(Sar, a[1], 31)
        } else {
            self.zero
        };
        let constant = count.constant.map(|count| count & 63);
        let crossing = match constant {
            Some(0) => return a,
            Some(32..) if is_sign_only => return [fill; 2],
            Some(count @ 32..) => return arrange(fill, self.with(op, a[source], count - 32)),
            Some(count) => self.with(back, a[source], 32 - count),
            None => {
                let (halved, rest) = (self.with(back, a[source], 1), self.with(Xor, count, -1));
                self.half(back, halved, rest)
            }
        };
        let (near, staying) = (self.half(op, a[source], count), self.half(inwards, a[1 - source], count));
        let far = match is_sign_only {
            true => self.half(Sar, a[0], count),
            false => self.half(Or, staying, crossing),
        };
        if constant.is_some() || Bounds::from((0, 31)).contains(y.bounds) {
            return arrange(near, far);
        }
        let top_bit = self.with(Shl, count, 26);
        let is_large = self.with(Sar, top_bit, 31);
        arrange(self.choose(is_large, fill, near), self.choose(is_large, near, far))
    }

    fn comparison(&mut self, op: BinOp, x: Operand<W>, y: Operand<W>) -> Operation<W> {
        let (a, b, [p, q]) = (self.pair(x), self.pair(y), [x, y].map(|it| it.bounds.fits_32_bits()));
        let (op, left, right) = if matches!(op, Eq | Ne) {
            let [low, high] = self.on_pairs(Xor, a, b);
            (op, self.half(Or, low, high), self.zero)
        } else if matches!(op, Lt | Ltu) {
            self.less(op == Lt, a, b, [p, q])
        } else {
            let (less, left, right) = self.less(op == Le, b, a, [q, p]);
            (if less == Lt { Le } else { Leu }, right, left)
        };
        (op, left.word, right.word)
    }

    /// `a < b`. The upper half of an operand that fits 32 bits can take the borrow without overflowing.
    fn less(&mut self, is_signed: bool, a: Pair<W>, b: Pair<W>, fits: [bool; 2]) -> Operation<Half<W>> {
        let (op, borrow) = (if is_signed { Lt } else { Ltu }, self.half(Ltu, a[0], b[0]));
        if borrow.constant == Some(0) || b[1].constant == Some(0) || (is_signed && fits[1]) {
            (op, a[1], self.half(Add, b[1], borrow))
        } else if is_signed && fits[0] {
            (op, self.half(Sub, a[1], borrow), b[1])
        } else {
            let (above, below) = (self.half(op, b[1], a[1]), self.half(op, a[1], b[1]));
            (Ltu, above, self.half(Or, below, borrow))
        }
    }
}
