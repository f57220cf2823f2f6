//! The register allocators on hand-written and random machine programs.

mod damaged;
mod faults;
pub mod measure;
mod random;

use sysi::driver::{Session, Step};
use sysi::interp::{self, World};
use sysi::ir::machine::Traffic;
use sysi::ir::{Superset, Target, Unit};
use sysi::passes::options::Allocator;
use sysi::passes::{Options, Stage};

use self::measure::{Measured, dense, read, with_program};
use crate::machine::simulate;
use crate::support::{Suite, cases};

const SHARDS: u64 = 4;

pub fn register(suite: &mut Suite) {
    for shard in 0..SHARDS {
        suite.test(format!("allocators::random::{shard}"), &[], move || {
            (shard..cases("MACHINE_PROGRAMS", 500)).step_by(SHARDS as usize).for_each(random_program)
        });
    }
    for (name, right, wrong) in faults::FAULTS {
        suite.test(format!("allocators::checker::{name}"), &[], move || faults::is_caught(right, wrong));
    }
    suite.test("allocators::damaged", &[], damaged::never_panics);
    suite.test("allocators::dense", &[], dense_is_within_its_bounds);
    suite.test("allocators::conv_net", &[], inner_loops_do_not_spill);
    suite.test("allocators::far_slots", &[], spill_slots_beyond_twelve_bits);
    suite.test("allocators::far_branches", &[], branches_and_calls_of_any_distance);
}

pub fn options(allocator: Allocator, registers: u8) -> Options {
    Options { allocator, register_limit: Some(registers), ..Options::default() }
}

fn interpret<'a>(session: &Session<'a>, unit: &Unit<'a>) -> (Result<u8, String>, Vec<u8>) {
    let (mut input, mut output) = (&b""[..], Vec::new());
    let status = interp::run(&unit.widen(session.cx.arena), &mut World::new(&mut input, &mut output), false);
    (status.map_err(|error| error.message), output)
}

fn run_passes<'a>(session: &mut Session<'a>, names: &[&str], unit: Unit<'a>) -> Step<Unit<'a>> {
    let passes = session.manager.stage(Stage::Machine);
    let mut named = passes.iter().filter(|pass| names.contains(&pass.name.as_str()));
    named.try_fold(unit, |unit, pass| session.manager.run(&session.cx, pass, unit))
}

/// It passes the checker, and runs the same before and after each allocator. Now and then it also
/// goes through the other passes, each validated, and runs on the simulator.
fn random_program(seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let target = if seed.is_multiple_of(5) { Target::RV32IM } else { Target::RV64IM };
    let text = random::program(&mut random, target);
    let outcome = with_program(&text, Options::default(), |session, unit| {
        let expected = interpret(session, &unit);
        assert!(expected.0.is_ok() && !expected.1.is_empty(), "seed {seed}: {expected:?}");
        session.manager.watch.validate_each = false;
        let plain = run_passes(session, &["lower-calls", "leave-ssa"], unit.clone())?;
        let tidied =
            run_passes(session, &["remake-constants", "remove-dead-code", "coalesce-copies"], plain.clone())?;
        for &allocator in Allocator::ALL {
            let registers = [3, 3, 4, 5, 8, 16, 21, 27, 27][random.usize(..9)];
            let (spill_constants, how) =
                (random.u8(..4) == 0, format!("seed {seed}, {allocator} with {registers}"));
            session.cx.options = Options { target, spill_constants, ..options(allocator, registers) };
            let assigned = run_passes(
                session,
                &["assign-registers"],
                if random.bool() { &plain } else { &tidied }.clone(),
            )?;
            let allocated = run_passes(session, &["rewrite-spills"], assigned.clone())?;
            let [Superset::Machine(before), Superset::Machine(after)] =
                [&assigned, &allocated].map(|it| it.widen(session.cx.arena))
            else {
                unreachable!()
            };
            assert_eq!(sysi::validate::allocation::check(&before, &after), [], "{how}");
            assert_eq!(interpret(session, &allocated), expected, "{how}");
            if seed < 500 && random.u8(..8) == 0 || random.u8(..) == 0 {
                session.manager.watch.validate_each = true;
                let code = session.run_stage(Stage::Machine, unit.clone())?;
                assert_eq!(interpret(session, &code), expected, "{how}");
                let ran = simulate(&session.generate(code)?.bytes, b"");
                assert_eq!((Ok(ran.status.unwrap() as u8), ran.stdout), expected, "{how}");
                session.manager.watch.validate_each = false;
            }
        }
        Ok(())
    });
    outcome.unwrap_or_else(|errors| panic!("seed {seed}:\n{errors}\n{text}"));
}

fn dense_is_within_its_bounds() {
    let (text, trace) = dense();
    for &allocator in Allocator::ALL {
        let measured = Measured::new(&text, Options { spill_constants: true, ..options(allocator, 5) });
        assert_eq!(measured.output, trace, "{allocator}");
        assert!(measured.instructions > 160);
        let [stores, reloads] = ["spill_stores", "reloads"].map(|name| measured.figure(name).sum::<u64>());
        assert!(
            allocator != Allocator::Split || (stores <= 40 && reloads <= 60),
            "{stores} stores, {reloads} reloads"
        );
        // The code is straight, so each runs once.
        assert_eq!(
            [Traffic::Spill, Traffic::Reload].map(|it| measured.executed(it).sum::<u64>()),
            [stores, reloads]
        );
        assert_eq!(
            measured.figure("pressure_excess").max(),
            measured.figure("pressure_peak").max().map(|peak| peak - 5)
        );
    }
}

/// An inner loop is a backward branch with no other between it and its target.
fn inner_loops_do_not_spill() {
    let measured = Measured::new(&read("programs/bench/conv-net.sysp"), options(Allocator::Split, 19));
    assert_eq!(measured.output, read("programs/bench/conv-net.out").as_bytes());
    let mut inner_loops = 0;
    for listing in &measured.built.listings {
        let goes_back = |inst: sysi::riscv::Inst| inst.op.flow() == sysi::riscv::Flow::Branch && inst.imm < 0;
        for (end, line) in listing.lines.iter().enumerate().filter(|(_, line)| goes_back(line.inst)) {
            let body = &listing.lines[end - (-line.inst.imm / 4) as usize..end];
            if !body.iter().any(|line| goes_back(line.inst) || line.inst.op.flow() == sysi::riscv::Flow::Call)
            {
                assert!(
                    body.iter().all(|line| line.traffic.is_none()),
                    "a loop of `{}` spills",
                    listing.name
                );
                inner_loops += 1;
            }
        }
    }
    assert!(inner_loops >= 3);
}

fn status_of(body: &str, options: Options) -> Option<i32> {
    let text = format!("(dialect selected) (target rv64im) {body}");
    simulate(&with_program(&text, options, |session, unit| session.build(unit)).unwrap().bytes, b"").status
}

fn spill_slots_beyond_twelve_bits() {
    let made: String = (1..=600).map(|n| format!("(addi %{n} %{} 1)", n - 1)).collect();
    let summed: String = (1..=600).map(|n| format!("(add %0 %0 %{n})")).collect();
    let main = format!("(fn main exported (block b0 (body (li %0 0) {made} {summed}) (return %0)))");
    for &allocator in Allocator::ALL {
        assert_eq!(status_of(&main, options(allocator, 3)), Some(300 * 601 % 256), "{allocator}");
    }
}

/// A loop of more than 4 KiB, and one of more than 1 MiB, in a function that is called across itself.
fn branches_and_calls_of_any_distance() {
    for count in [200, 30_001] {
        let body = "(li %k 0x123456789abcdef1) (add %sum %sum %k)".repeat(count);
        let program = format!(
            "(fn main exported (block b0 (body (invoke long %r) (invoke last (args %r) %s)) (return %s)))
             (fn long (block b0 (body (li %sum 0) (li %n 3)) (jump b1))
               (block b1 (body (addi %n %n -1) (andi %odd %n 1) (slli %odd %odd 2) (la %t table) (add %t %t %odd))
                 (switch %t table b2 b3))
               (block b2 (body {body}) (br eq %n zero b4 b1))
               (block b3 (body (addi %sum %sum 1)) (br ne %n zero b1 b2))
               (block b4 (return %sum)))
             (fn last (block b0 (body (receive %x) (addi %x %x 2)) (return %x)))"
        );
        assert_eq!(status_of(&program, Options::default()), Some((2 * count as i32 * 0xF1 + 3) % 256));
    }
}
