//! Proves the definitions of multiplication and division, which no solver decides bit by bit.
//!
//! Here a half is an integer. Multiplied out, both sides are sums of the same products of halves, and
//! with an unknown for each of those, what is left is linear.

use sysi::ir::halves::{Operand, Words};
use sysi::ir::{BinOp, Bounds, Class};
use sysi::smt::{Engine, Facts, Int, Interval, Op, Path, Settings, Sort, Substitution, Term, Terms};

use super::{BOUNDS, split};

const HALF: i128 = 1 << 32;
const CONSTANTS: [i64; 5] = [1, -1, 10, 1 << 32, 0x1_FFFF_FFFF];

/// The unsigned values of the low half and the high.
type Word = [Term; 2];

#[derive(Default)]
struct Integers {
    terms: Terms,
    facts: Facts,
    known: Vec<Term>,
    /// A remainder is written as a difference, so that the halves of a product add up again.
    subtracts: bool,
}

impl Integers {
    /// Any word from `lo` to `hi`, which have one sign.
    fn any(&mut self, lo: i64, hi: i64) -> Word {
        let [lows, highs] = [0, 32].map(|shift| [lo, hi].map(|end| i128::from((end >> shift) as u32)));
        [if highs[0] == highs[1] { lows } else { [0, HALF - 1] }, highs].map(|[low, high]| {
            match low == high {
                true => self.terms.int(low),
                false => self.terms.fresh_within(Sort::Int, Interval::new(low, high)),
            }
        })
    }

    /// `amount` if `a < b`, and otherwise 0. What ranges settle leaves no choice in a product.
    fn if_less(&mut self, a: Term, b: Term, amount: i128) -> Term {
        let is_less = self.terms.lt(a, b);
        let (is_not, amount, zero) = (self.terms.not(is_less), self.terms.int(amount), self.terms.int(0));
        match [is_less, is_not].map(|claim| self.facts.evident(&mut self.terms, Path::START, claim)) {
            [true, _] => amount,
            [_, true] => zero,
            _ => self.terms.ite(is_less, amount, zero),
        }
    }

    fn if_negative(&mut self, half: Term, amount: i128) -> Term {
        let greatest = self.terms.int(HALF / 2 - 1);
        self.if_less(greatest, half, amount)
    }

    fn extended(&mut self, half: Term) -> Word {
        [half, self.if_negative(half, HALF - 1)]
    }

    fn value(&mut self, [low, high]: Word, is_signed: bool) -> Term {
        let (scale, excess) =
            (self.terms.int(HALF), self.if_negative(high, if is_signed { HALF * HALF } else { 0 }));
        let scaled = self.terms.mul(high, scale);
        let sum = self.terms.add(scaled, low);
        self.terms.sub(sum, excess)
    }

    fn halves(&mut self, number: Term) -> Word {
        let scale = self.terms.int(HALF);
        let high = self.terms.div(number, scale);
        [number, high].map(|part| {
            if !self.subtracts {
                return self.terms.modulo(part, scale);
            }
            let quotient = self.terms.div(part, scale);
            let multiple = self.terms.mul(quotient, scale);
            self.terms.sub(part, multiple)
        })
    }

    /// The whole product, quotient or remainder of two words, as an integer.
    fn exact(&mut self, op: BinOp, a: Word, b: Word) -> Term {
        use BinOp::*;
        let is_signed = matches!(op, Mulh | Div | Rem | Mulhw | Divw | Remw);
        let [a, b] = [a, b].map(|word| {
            let word = match (op.is_narrow(), is_signed) {
                (false, _) => word,
                (true, true) => self.extended(word[0]),
                (true, false) => [word[0], self.terms.int(0)],
            };
            self.value(word, is_signed)
        });
        match op {
            Div | Divu | Divw | Divuw => self.terms.quotient(a, b),
            Rem | Remu | Remw | Remuw => self.terms.remainder(a, b),
            _ => self.terms.mul(a, b),
        }
    }
}

impl Words for Integers {
    type Word = Word;

    fn constant(&mut self, number: i64) -> Word {
        self.any(number, number)
    }

    fn binary(&mut self, op: BinOp, a: Word, b: Word) -> Word {
        use BinOp::*;
        let (zero, greatest) = (self.terms.int(0), self.terms.int(HALF - 1));
        let half = match (op, self.terms.as_small_int(b[0])) {
            (Pack, _) => return [a[0], b[0]],
            (Sar, Some(32)) => a[1],
            (Sarw, Some(31)) => self.extended(a[0])[1],
            (Addw, _) => {
                let sum = self.terms.add(a[0], b[0]);
                let carry = self.if_less(greatest, sum, HALF);
                self.terms.sub(sum, carry)
            }
            (Subw, _) => {
                let (difference, borrow) = (self.terms.sub(a[0], b[0]), self.if_less(a[0], b[0], HALF));
                self.terms.add(difference, borrow)
            }
            (Ltu, _) => {
                let (a, b) = (self.value(a, false), self.value(b, false));
                self.if_less(a, b, 1)
            }
            // Only a mask is used, and of any other operand nothing is known.
            (And, _) => {
                return [0, 1].map(|at| {
                    let unknown = self.terms.fresh_within(Sort::Int, Interval::new(0, HALF - 1));
                    let (is_clear, is_full) = (self.terms.eq(b[at], zero), self.terms.eq(b[at], greatest));
                    let kept = self.terms.ite(is_full, a[at], unknown);
                    self.terms.ite(is_clear, zero, kept)
                });
            }
            (Mulw | Mulhw | Mulhuw | Divw | Divuw | Remw | Remuw, _) => {
                let exact = self.exact(op, a, b);
                self.halves(exact)[usize::from(matches!(op, Mulhw | Mulhuw))]
            }
            (Div | Divu | Rem | Remu, _) => {
                let exact = self.exact(op, a, b);
                return self.halves(exact);
            }
            _ => panic!("no product or quotient needs `{op}`"),
        };
        self.extended(half)
    }
}

/// That the definition is right for operands within `bounds` whose values are within `values`.
fn goal(
    code: &mut Integers,
    op: BinOp,
    bounds: [Bounds; 2],
    values: [(i64, i64); 2],
    result: Bounds,
) -> Term {
    let [a, b] = values.map(|(lo, hi)| code.any(lo, hi));
    let operands = [Operand { word: a, bounds: bounds[0] }, Operand { word: b, bounds: bounds[1] }];
    let (found, exact) = (split(code, op, operands, result), code.exact(op, a, b));
    if op.class() == Class::HighProduct {
        // The unknowns that stand for products of halves do not say that their sum is within bounds.
        let [x, y] = [a, b].map(|word| {
            let value = code.value(word, op == BinOp::Mulh);
            code.facts.range(&mut code.terms, Path::START, value)
        });
        code.known.push(code.terms.lies_in(exact, x.times(y)));
        let (found, scale) = (code.value(found, op == BinOp::Mulh), code.terms.int(Int::ONE << 64));
        let expected = code.terms.div(exact, scale);
        return code.terms.eq(found, expected);
    }
    if op == BinOp::Mul {
        // Whatever gave its halves, `found` is a word, so it is enough that the two agree modulo 2^64.
        let (found, zero) = (code.value(found, false), code.terms.int(0));
        let error = code.terms.sub(found, exact);
        let wrapped = code.terms.wrap(error, 64, false);
        return code.terms.eq(wrapped, zero);
    }
    let expected = code.halves(exact);
    if result.is_i32() {
        let extension = code.extended(expected[0])[1];
        code.known.push(code.terms.eq(expected[1], extension));
    }
    let halves = [0, 1].map(|at| code.terms.eq(found[at], expected[at]));
    code.terms.all(halves)
}

/// The formulas with an unknown in the range of each product and of each division by an unknown.
fn linear(Integers { terms, facts, .. }: &mut Integers, formulas: &[Term]) -> Vec<Term> {
    let mut pairs = Vec::new();
    for term in terms.reachable(formulas) {
        if terms.op(term) == Op::Product
            || matches!(terms.op(term), Op::Div | Op::Mod) && !terms.is_const(terms.arg(term, 1))
        {
            let range = facts.range(terms, Path::START, term);
            pairs.push((term, terms.fresh_within(Sort::Int, range)));
        }
    }
    let mut hide = Substitution::new(pairs);
    formulas.iter().map(|&formula| hide.apply(terms, formula)).collect()
}

pub fn proved(op: BinOp) {
    let engine = Engine::new(Settings::default());
    let mut session = engine.session("test", "halves");
    let signs =
        |(lo, hi): (i64, i64)| [(lo, hi.min(-1)), (lo.max(0), hi)].into_iter().filter(|(lo, hi)| lo <= hi);
    let kinds = BOUNDS[..5].iter().copied().chain(CONSTANTS.map(|number| (number, number)));
    let operands: Vec<_> =
        kinds.flat_map(|bounds| signs(bounds).map(move |values| (bounds.into(), values))).collect();
    for (x, y) in operands.iter().flat_map(|x| operands.iter().map(move |y| (x, y))) {
        // A narrow result only drops a product's upper half, but changes how a division is done.
        let narrow = (op.class() == Class::Division).then(|| BOUNDS[1].into());
        for result in [Bounds::ANY].into_iter().chain(narrow) {
            let mut code = Integers { subtracts: op == BinOp::Mul, ..Integers::default() };
            // Nothing is claimed of a division by zero.
            let (lo, hi) = y.1;
            let divisor = if op.class() == Class::Division && lo == 0 { (1, hi) } else { (lo, hi) };
            let goal = goal(&mut code, op, [x.0, y.0], [x.1, divisor], result);
            let formulas = [&[goal], &code.known[..]].concat();
            let formulas = linear(&mut code, &formulas);
            let verdict = session.decide(&mut code.terms, &formulas[1..], formulas[0]).unwrap();
            assert!(verdict.is_proved(), "{op} {x:?} {y:?} {result:?}");
        }
    }
}
