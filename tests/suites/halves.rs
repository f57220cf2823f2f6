//! The definitions of RV32's 64-bit operators by 32-bit ones agree with the operators' plain meaning.

mod products;

use sysi::ir::halves::{Operand, Words, in_halves};
use sysi::ir::{BinOp, Bounds, Class};
use sysi::simulation::words;
use sysi::smt::{Engine, Settings, Sort, Term, Terms};

use crate::support::{SOLVER, Suite, cases};

const BOUNDS: [(i64, i64); 6] = [
    (i64::MIN, i64::MAX),
    (i32::MIN as i64, i32::MAX as i64),
    (0, u32::MAX as i64),
    (i32::MIN as i64, -1),
    (0, i32::MAX as i64),
    (0, 31),
];

pub fn register(suite: &mut Suite) {
    suite.test("halves::on_numbers", &[], on_numbers);
    suite.test("halves::proved", &[SOLVER], proved);
    for &op in BinOp::ALL.iter().filter(|op| !op.is_narrow() && is_product_or_quotient(**op)) {
        suite.test(format!("halves::products::{op}"), &[SOLVER], move || products::proved(op));
    }
}

fn is_product_or_quotient(op: BinOp) -> bool {
    matches!(op.class(), Class::Division | Class::HighProduct) || op == BinOp::Mul
}

struct Numbers;

impl Words for Numbers {
    type Word = i64;

    fn constant(&mut self, number: i64) -> i64 {
        number
    }

    fn binary(&mut self, op: BinOp, lhs: i64, rhs: i64) -> i64 {
        op.apply(lhs, rhs).unwrap()
    }
}

struct Symbols<'t>(&'t mut Terms);

impl Words for Symbols<'_> {
    type Word = Term;

    fn constant(&mut self, number: i64) -> Term {
        self.0.word(number as u64)
    }

    fn binary(&mut self, op: BinOp, lhs: Term, rhs: Term) -> Term {
        words::binary(self.0, op, lhs, rhs)
    }
}

fn split<C: Words>(code: &mut C, op: BinOp, operands: [Operand<C::Word>; 2], result: Bounds) -> C::Word {
    let (op, lhs, rhs) = in_halves(code, op, operands, result);
    code.binary(op, lhs, rhs)
}

/// Also holds the terms of the checks, and the bounds of results, to the table of operators.
fn on_numbers() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..cases("HALVES_CASES", 3000) {
        let mut terms = Terms::new();
        for &op in BinOp::ALL {
            let [x, y] = [(); 2].map(|()| {
                let (lo, hi) = *random.choice(&BOUNDS).unwrap();
                let edge = *random.choice(&[lo, hi, 0, 1 << 31, 1 << 32, -1 << 32]).unwrap();
                let near =
                    if random.bool() { edge.saturating_add(random.i64(-2..=2)) } else { random.i64(lo..=hi) };
                let word = near.clamp(lo, hi);
                Operand { word, bounds: if random.u32(0..4) == 0 { (word, word) } else { (lo, hi) }.into() }
            });
            let Some(expected) = op.apply(x.word, y.word) else { continue };
            let case = format!("{op} {} {:?} {} {:?}", x.word, x.bounds, y.word, y.bounds);
            let (exact, bounds) = (Bounds::from((expected, expected)), x.bounds.apply(op, y.bounds));
            assert!(bounds.contains(exact), "{case}");
            assert_eq!(
                split(&mut Numbers, op, [x, y], if random.bool() { exact } else { bounds }),
                expected,
                "{case}"
            );
            let [a, b] = [x, y].map(|it| terms.word(it.word as u64));
            let term = words::binary(&mut terms, op, a, b);
            assert_eq!(terms.as_signed_bits(term), Some(expected.into()), "{case}");
        }
    }
}

/// All but products and quotients, for every kind of operand and every constant count.
fn proved() {
    let engine = Engine::new(Settings::default());
    let mut session = engine.session("test", "halves");
    for &op in BinOp::ALL.iter().filter(|op| !op.is_narrow() && !is_product_or_quotient(**op)) {
        let counts = (0..64).filter(|_| op.class() == Class::Shift).map(|count| (count, count));
        for (x, y) in BOUNDS.into_iter().chain(counts).flat_map(|y| BOUNDS[..4].iter().map(move |&x| (x, y)))
        {
            let mut terms = Terms::new();
            let operands = [x, y].map(|(lo, hi)| {
                let word = match (hi.wrapping_sub(lo) as u64).count_ones() {
                    0 => terms.word(0),
                    bits => terms.fresh(Sort::Bits(bits as u8)),
                };
                let word = terms.resize(word, 64, false);
                Operand { word: terms.offset(word, lo), bounds: (lo, hi).into() }
            });
            let result = operands[0].bounds.apply(op, operands[1].bounds);
            let halves = split(&mut Symbols(&mut terms), op, operands, result);
            let plain = words::binary(&mut terms, op, operands[0].word, operands[1].word);
            let goal = terms.eq(halves, plain);
            assert!(session.decide(&mut terms, &[], goal).unwrap().is_proved(), "{op} {x:?} {y:?}");
        }
    }
}
