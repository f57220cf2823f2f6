//! What is trusted about floats in proofs: the intervals, and each operator's definition for the solver.

use fastrand::Rng;
use sysi::ir::float::Operation;
use sysi::ir::{Float, FloatOp};
use sysi::smt::{Facts, Path, Script, Solver, Sort, Term, Terms};

use super::interesting_float;
use crate::machine::interesting;
use crate::report::on;
use crate::support::{Run, SOLVER, Suite, cases};

pub fn register(suite: &mut Suite) {
    suite.test("floats::proofs::intervals_are_sound", &[], intervals_are_sound);
    suite.test("floats::proofs::definitions", &[SOLVER], definitions);
    suite.test("floats::proofs::counterexamples_read_back", &[SOLVER], counterexamples_read_back);
    suite.test("floats::proofs::clamp_needs_no_solver", &[], || {
        let source = "(fn f ((x f32) (n u8)) i16 (as i16 (* (min (max x -1.0) 1.0) (+ (as f32 n) 100.0))))";
        on(source, &["check", "--no-cache", "--solver", "/bin/false"]).expect_status(0);
    });
}

/// A term, and its value in one run.
type Known = (Term, u64);

struct Builder {
    terms: Terms,
    random: Rng,
    made: Vec<(Float, Known)>,
}

impl Builder {
    fn applied(&mut self, op: FloatOp, operands: &[Known]) -> Known {
        let (terms, values): (Vec<_>, Vec<_>) = operands.iter().copied().unzip();
        (self.terms.float(op, &terms), op.apply(&values))
    }

    fn float(&mut self, format: Float, depth: u32) -> Known {
        use Operation::*;
        let old = self
            .random
            .choice(self.made.iter().filter(|it| it.0 == format).collect::<Vec<_>>())
            .map(|it| it.1);
        let made = match (self.random.u32(..10), old) {
            (0..6, Some(old)) => return old,
            (6, _) if depth > 0 => {
                let (test, [yes, no]) =
                    (self.test(depth - 1), [(); 2].map(|()| self.float(format, depth - 1)));
                (self.terms.ite(test.0, yes.0, no.0), if test.1 == 1 { yes.1 } else { no.1 })
            }
            _ if depth > 0 => {
                let op = self
                    .random
                    .choice([Add, Sub, Mul, Div, Sqrt, Fma, Min, Max, Neg, Abs, Resize])
                    .unwrap()
                    .on(format);
                let operands: Vec<_> =
                    (0..op.arity()).map(|_| self.float(op.operand().float().unwrap(), depth - 1)).collect();
                self.applied(op, &operands)
            }
            _ => (
                self.terms.fresh(Sort::Bits(format.bits() as u8)),
                interesting_float(&mut self.random, format),
            ),
        };
        self.made.push((format, made));
        made
    }

    /// A comparison, often with a constant at or beside the value.
    fn test(&mut self, depth: u32) -> Known {
        let format = *self.random.choice(Float::ALL).unwrap();
        let first = self.float(format, depth);
        let near =
            [first.1, first.1 ^ 1, first.1 ^ format.sign(), 0, interesting_float(&mut self.random, format)]
                [self.random.usize(..5)];
        let second = if self.random.u32(..4) == 0 {
            self.float(format, depth)
        } else {
            (self.terms.bits(format.bits(), near.into()), near)
        };
        let operands = if self.random.bool() { [first, second] } else { [second, first] };
        let operation = [Operation::Lt, Operation::Le, Operation::Eq][self.random.usize(..3)];
        self.applied(operation.on(format), &operands)
    }

    /// A formula that has this truth in the run.
    fn formula(&mut self, truth: bool, depth: u32) -> Term {
        let (mut term, mut value) = self.test(depth);
        if self.random.u32(..4) == 0 {
            let other = self.test(depth);
            (term, value) = (self.terms.or(term, other.0), value | other.1);
        }
        if (value == 1) == truth { term } else { self.terms.not(term) }
    }
}

/// From facts that hold in a run, nothing follows that fails in it.
fn intervals_are_sound() {
    let (count, mut proved) = (cases("FLOAT_INTERVALS", 3000), 0);
    for seed in 0..count {
        let mut builder = Builder { terms: Terms::new(), random: Rng::with_seed(seed), made: Vec::new() };
        let (mut facts, mut path) = (Facts::default(), Path::START);
        for at in 0..12 {
            path = facts.assume(path, builder.formula(true, at / 8));
        }
        for depth in [1, 1, 2, 3] {
            let goal = builder.formula(false, depth);
            assert!(!facts.entails(&mut builder.terms, path, goal), "seed {seed}");
            let opposite = builder.terms.not(goal);
            proved += u64::from(facts.entails(&mut builder.terms, path, opposite));
        }
        let (whole, float) = (sysi::ir::float::Whole::ALL[seed as usize % 4], builder.float(Float::F32, 2));
        let (term, value) = builder.applied(Operation::ToInt(whole).on(Float::F32), &[float]);
        let range = facts.range_of_conversion(&mut builder.terms, path, term);
        assert!((range.lo..=range.hi).contains(&whole.scalar().wrap(value.into())), "seed {seed}");
    }
    assert!(proved > count / 2, "only {proved} true goals were proved");
}

/// Each definition allows the operator's result, and no other.
fn definitions() {
    let (mut random, mut script, mut asked) = (Rng::with_seed(1), String::new(), Vec::new());
    for op in FloatOp::all()
        .filter(|op| !op.keeps_bits())
        .flat_map(|op| (0..cases("FLOAT_DEFINITIONS", 10)).map(move |_| op))
    {
        let mut terms = Terms::new();
        let symbols: Vec<_> =
            (0..op.arity()).map(|_| terms.fresh(Sort::Bits(op.operand_bits() as u8))).collect();
        let (result, mask) = (terms.float(op, &symbols), u64::MAX >> (64 - op.operand_bits()));
        let mut any = || match op.operand().float() {
            Some(format) if random.u32(..5) == 0 => random.u64(..) & format.sign(),
            Some(format) => interesting_float(&mut random, format),
            None => interesting(&mut random) as u64 & mask,
        };
        let values: Vec<_> = symbols.iter().map(|_| any()).collect();
        let query = Script::exact(&mut terms, &[], &[&symbols[..], &[result]].concat());
        let given = symbols.iter().zip(&values).map(|(&it, value)| {
            format!("(assert (= {} (_ bv{value} {})))", query.name(it), op.operand_bits())
        });
        let (given, value) = (given.collect::<String>(), op.apply(&values));
        let value = op.result_bits().map_or((value == 1).to_string(), |bits| format!("(_ bv{value} {bits})"));
        for (relation, answer) in [("=", "sat"), ("distinct", "unsat")] {
            let check = "(check-sat-using (then simplify solve-eqs simplify smt))";
            script += &format!(
                "(push){}{given}(assert ({relation} {} {value})){check}(pop)\n",
                query.text,
                query.name(result)
            );
            asked.push((op, values.clone(), answer));
        }
    }
    let answers = std::process::Command::new(Solver::find(None).unwrap().path)
        .arg("-in")
        .feed(script.as_bytes())
        .text();
    assert_eq!(answers.lines().count(), asked.len(), "{answers}");
    answers
        .lines()
        .zip(asked)
        .for_each(|(found, (op, values, wanted))| assert_eq!(found, wanted, "{op} of {values:x?}"));
}

fn counterexamples_read_back() {
    for claim in ["(= x x)", "(!= (* x 3.0) 1e-3)"] {
        let refused =
            on(&format!("(fn f ((x f32)) unit (assert {claim}))"), &["check"]).expect_status(1).stderr;
        let value = refused.split("counterexample: x = ").nth(1).expect(&refused).lines().next().unwrap();
        on(&format!("(fn main () i64 (let x f32 {value}) (as i64 {claim}))"), &["interp"]).expect_status(0);
    }
}
