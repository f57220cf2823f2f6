//! The run-time's arithmetic, against the operators' own meaning.

pub mod compiled;
mod proof;

use sysi::ir::{Platform, Target};
use sysi::riscv::{Action, Op, Routine};

use crate::machine::{executable, interesting, simulate_with};
use crate::support::{SOLVER, Suite, cases};

pub fn register(suite: &mut Suite) {
    for isa in ["rv32im", "rv32emc", "rv32ec", "rv32i_zmmul", "rv64i"] {
        let target = Target::parse(isa).unwrap();
        suite.test(format!("routines::{isa}"), &[], move || {
            Routine::all(target)
                .chain(Routine::all(target).filter_map(Routine::steady))
                .for_each(|it| agrees(it, target))
        });
    }
    for isa in ["rv32ec", "rv64i"] {
        suite.test(format!("routines::proved::{isa}"), &[SOLVER], move || {
            let unproved = proof::Code::of(Target::parse(isa).unwrap()).unproved(|_| true);
            unproved.inspect(|why| panic!("{why}"));
        });
    }
    compiled::register(suite);
    suite.test("routines::proof_can_fail", &[SOLVER], proof_can_fail);
    suite.test("routines::division_is_quick", &[], division_is_quick);
}

fn proof_can_fail() {
    for (symbol, old, new) in [
        ("sysi_long_division", Op::Bltu, Op::Blt),
        ("sysi_op_mulh", Op::Add, Op::Sub),
        ("sysi_op_div", Op::Xor, Op::Or),
    ] {
        let mut code = proof::Code::of(Target::parse("rv32i").unwrap());
        let extent = code.extent(symbol);
        code.instructions.iter_mut().find(|it| extent.contains(&it.1) && it.0.op == old).unwrap().0.op = new;
        assert!(code.unproved(|name| name == symbol).is_some_and(|why| why.starts_with("sat")), "{symbol}");
    }
}

fn expected(routine: Routine, target: Target, a: i64, b: i64) -> i64 {
    let (action, bits) = match routine {
        Routine::Instruction(op) | Routine::Steady(op) => (op.action(), target.register_bits()),
        Routine::Division(op) => (sysi::riscv::Op::named(op.as_str())[0].action(), 64),
        Routine::Float(_) | Routine::Scrub => unreachable!("other suites have those"),
    };
    match action {
        Action::Compute(alu) => alu.apply(a as u64, b as u64, bits) as i64,
        Action::ComputeWord(alu) => alu.apply(a as u64, b as u64, 32) as i64,
        other => panic!("{other:?}"),
    }
}

/// A program that applies the routine to each pair, and exits with 1 at a result that differs.
fn program(routine: Routine, target: Target, pairs: &[(i64, i64)]) -> Vec<u8> {
    let load = if target.splits_words() { "lw" } else { "ld" };
    let (operands, results) = match routine {
        Routine::Instruction(_) | Routine::Steady(_) => (format!("{load} a0, 0(s0); {load} a1, 8(s0)"), ""),
        Routine::Division(_) => (
            "lw a0, 0(s0); lw a1, 4(s0); lw a2, 8(s0); lw a3, 12(s0)".into(),
            "lw t0, 20(s0); bne a1, t0, 2f",
        ),
        Routine::Float(_) | Routine::Scrub => unreachable!("other suites have those"),
    };
    let rows: String = pairs
        .iter()
        .map(|&(a, b)| format!(".dword {a}, {b}, {}\n", expected(routine, target, a, b)))
        .collect();
    let text = format!(
        ".globl main; main: lla s0, rows; lla s1, end
        1: {operands}; call {}; {load} t0, 16(s0); bne a0, t0, 2f; {results}
        addi s0, s0, 24; bne s0, s1, 1b; li a0, 0; tail sysp_exit; 2: li a0, 1; tail sysp_exit
        .data; .balign 8; rows: {rows}; end:",
        routine.symbol()
    );
    executable(&text, target, Platform::Linux)
}

fn agrees(routine: Routine, target: Target) {
    let mut random = fastrand::Rng::with_seed(9);
    let pair = |_| {
        let (a, b) = (interesting(&mut random), interesting(&mut random));
        // A guessed digit is most often wrong just beside a multiple of the divisor.
        (
            if random.bool() {
                a
            } else {
                b.wrapping_mul(a >> random.u32(..64)).wrapping_add(random.i64(-1..2))
            },
            b,
        )
    };
    let pairs: Vec<_> = (0..cases("ROUTINE_CASES", 4000)).map(pair).collect();
    let outcome = simulate_with(&program(routine, target, &pairs), Default::default(), b"");
    assert_eq!(outcome.status, Some(0), "{routine:?}: {}", outcome.stderr);
}

fn division_is_quick() {
    let mut random = fastrand::Rng::with_seed(10);
    for routine in Routine::all(Target::RV32IM) {
        for shift in (0..64).step_by(4) {
            let elf = program(routine, Target::RV32IM, &[(random.i64(..), random.i64(..) >> shift)]);
            // The program around it takes about 40 instructions.
            simulate_with(&elf, sysi::sim::Config { limit: Some(40 + 140), ..Default::default() }, b"")
                .expect_status(0);
        }
    }
}
