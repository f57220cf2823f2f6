//! `validate` defines RV32's 64-bit operators by 32-bit ones, and bounds their results. Both agree
//! with the operators' plain meaning.

use sysi::ir::BinOp;
use sysi::smt::{Engine, Settings, Sort, Term, Terms};
use sysi::symbolic;
use sysi::validate::machine::Bound;
use sysi::validate::machine::operators::{Operand, Operators, Shifted};

use crate::support::{SOLVER, Suite, cases};

const BOUNDS: [Bound; 5] = [
    Bound::ANY,
    Bound(i32::MIN as i64, i32::MAX as i64),
    Bound(0, u32::MAX as i64),
    Bound(0, i32::MAX as i64),
    Bound(0, 31),
];

pub fn register(suite: &mut Suite) {
    suite.test("halves::on_numbers", &[], on_numbers);
    suite.test("halves::proved", &[SOLVER], proved);
}

fn on_pairs(terms: &mut Terms, op: BinOp, operands: [(Term, Bound, Option<i64>); 2], result: Bound) -> Term {
    let operands = operands.map(|(word, bound, constant)| Operand {
        halves: [0, 32].map(|low| terms.extract(word, low, 32)),
        bound,
        constant,
    });
    let mut operators = Operators { terms, shifted: &mut Shifted::default() };
    let [x, y] = operands.map(|it| Operand { halves: operators.within(it.bound, it.halves), ..it });
    let [low, high] = operators.on_pairs(op, x, y, result);
    terms.concat(&[high, low])
}

fn on_numbers() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..cases("HALVES_CASES", 3000) {
        let mut terms = Terms::new();
        for &op in BinOp::ALL {
            let [x, y] = [(); 2].map(|()| {
                let bound = *random.choice(&BOUNDS).unwrap();
                let edge = *random.choice(&[bound.0, bound.1, 0, 1 << 31, 1 << 32, -1 << 32]).unwrap();
                let number = if random.bool() {
                    edge.saturating_add(random.i64(-2..=2))
                } else {
                    random.i64(bound.0..=bound.1)
                };
                let number = number.clamp(bound.0, bound.1);
                if random.u32(0..4) == 0 {
                    (number, Bound(number, number), Some(number))
                } else {
                    (number, bound, None)
                }
            });
            let Some(expected) = op.apply(x.0, y.0) else { continue };
            let (exact, bound) = (Bound(expected, expected), Bound::after(op, x.1, y.1));
            assert!(exact.is_within(bound), "{op} {x:?} {y:?}");
            let operands =
                [x, y].map(|(number, bound, constant)| (terms.word(number as u64), bound, constant));
            let word = on_pairs(&mut terms, op, operands, if random.bool() { exact } else { bound });
            assert_eq!(terms.as_signed_bits(word), Some(expected.into()), "{op} {x:?} {y:?}");
        }
    }
}

/// All but products and quotients, for every kind of operand and every constant count.
fn proved() {
    let engine = Engine::new(Settings::default());
    let mut session = engine.session("test", "halves");
    let is_easy = |op: &&BinOp| {
        !op.is_division() && !matches!(op, BinOp::Mul | BinOp::Mulh | BinOp::Mulhu) && !op.is_narrow()
    };
    for &op in BinOp::ALL.iter().filter(is_easy) {
        let counts = (0..64)
            .filter(|_| matches!(op, BinOp::Shl | BinOp::Shr | BinOp::Sar))
            .map(|count| Bound(count, count));
        for (x, y) in BOUNDS.into_iter().chain(counts).flat_map(|y| BOUNDS[..3].iter().map(move |&x| (x, y)))
        {
            let mut terms = Terms::new();
            let [a, b] = [x, y].map(|bound| {
                let bits = if bound == Bound::ANY {
                    64
                } else {
                    64 - bound.1.leading_zeros() + u32::from(bound.0 < 0)
                };
                let constant = (bound.0 == bound.1).then_some(bound.0);
                let word = constant
                    .map(|number| terms.word(number as u64))
                    .unwrap_or_else(|| terms.fresh(Sort::Bits(bits as u8)));
                (terms.resize(word, 64, bound.0 < 0), bound, constant)
            });
            let (split, plain) =
                (on_pairs(&mut terms, op, [a, b], Bound::ANY), symbolic::binary(&mut terms, op, a.0, b.0));
            let goal = terms.eq(split, plain);
            assert!(session.decide(&mut terms, &[], goal).unwrap().is_proved(), "{op} {x:?} {y:?}");
        }
    }
}
