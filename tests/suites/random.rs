//! Random programs: every path through the compiler runs them alike, the checks accept each build,
//! and the prover accepts none that traps.
//!
//! `RANDOM_PROGRAMS=20000 ./x test random::` is the long run. `RANDOM_SEED` is the first seed,
//! `RANDOM_SHRINK` the seconds to spend on shrinking each failure, and `RANDOM_SAVE` a file that
//! gets each program before it is tried. `AIMED_PROGRAMS` is the count for `random::aimed`.

mod aim;
mod data;
mod expressions;
mod floats;
mod generate;
mod shrink;
mod small;
mod statements;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use sysi::driver::build::Built;
use sysi::driver::{Checks, Session};
use sysi::interp::{self, World};
use sysi::ir::{Code, Diagnostic, Dialect, Extension, Platform, Target, Unit};
use sysi::passes::options::{Allocator, Emit, Level};
use sysi::passes::{Options, Storage};
use sysi::sim::{self, Console, Program};
use sysi::smt::Engine;

use crate::prove::stem;
use crate::support::{HOST_CC, Run, SOLVER, Scratch, Suite, cases, files_in, project, sysi};

/// A kind of fault, and its details.
type Fault = (String, String);
/// What became of a program: a word to count it under, or a fault.
type Trial = Result<&'static str, Fault>;
type Behaviour = (Vec<u8>, Result<u8, Diagnostic>);

/// The extern of a plain program, which is linked but never runs.
const OUTSIDE: &str = ".text\n.globl outside\noutside:\n ret\n";
const OUTSIDE_IN_C: &str = "void outside(void) {}\n";

pub fn register(suite: &mut Suite) {
    let count = cases("RANDOM_PROGRAMS", 60);
    let (plain, careless) = (|seed| generate::program(seed, false), |seed| generate::program(seed, true));
    suite.test("random::compiled", &[SOLVER], move || _ = batch(count, plain, &compiled));
    suite.test("random::through_c", &[HOST_CC], move || _ = batch(count.div_ceil(10), plain, &through_c));
    suite.test("random::debugged", &[crate::debugging::GDB], move || {
        _ = batch(count.div_ceil(60), plain, &debugged)
    });
    suite.test("random::validated", &[SOLVER], move || _ = batch(4 * count, aim::unaimed, &validated));
    suite.test("random::prover", &[SOLVER], move || {
        let engine = aim::engine(false);
        batch(count, careless, &|text, _| judged(text, &engine));
    });
    suite.test("random::aimed", &[SOLVER], || {
        let (count, engines) = (cases("AIMED_PROGRAMS", 1000), [false, true].map(aim::engine));
        // Guessing with the solver takes most of the time, so only some programs get that.
        let engine = |seed| &engines[usize::from(seed % 25 == 0)];
        let counts = batch(count, aim::program, &|text, seed| aim::judged(text, seed, engine(seed)));
        assert!(counts.get("nothing broken").is_none_or(|&missed| missed <= count.div_ceil(10)));
    });
    suite.test("random::false_frames", &[SOLVER], move || {
        let engine = aim::engine(false);
        let counts =
            batch(100, aim::with_false_frame, &|text, seed| aim::judged_with_frames(text, seed, &engine));
        assert!(counts.contains_key("the frame was refused"));
    });
    suite.test("random::adversary", &[], adversary);
    suite.test("random::every_form", &[], every_form);
    suite.test("random::shrinker", &[], || {
        let program = "(fn f () unit (g 1) (when (h 2 3) (put xs (+ 4 (rare)) 5)))";
        assert_eq!(
            shrink::shrink(program, Duration::from_secs(60), &|text| text.contains("(rare)")),
            "(rare)\n"
        );
    });
    // Each of these once showed a fault.
    for path in files_in("tests/random", "sysp") {
        suite.test(format!("random::kept::{}", stem(&path)), &[SOLVER], move || {
            let text = std::fs::read_to_string(path).unwrap();
            (0..8).for_each(|seed| {
                assert_eq!(compiled(&text, seed), Ok("agreed"), "{}", flags(&options(seed)))
            });
        });
    }
}

/// The forms of `typed` that later passes expand.
const EXPANDED: [&str; 15] = [
    "predicate",
    "narrow",
    "try",
    "match",
    "make",
    "is",
    "code-of",
    "of-code",
    "abs",
    "rotate",
    "saturate",
    "equal",
    "free-all",
    "load-bytes",
    "store-bytes",
];

/// Each of those is in what both generators make, and in the programs that are damaged and mutated.
fn every_form() {
    let read = |name: &str| std::fs::read_to_string(project(format!("tests/language/{name}.sysp"))).unwrap();
    let corpora: [(_, Box<dyn Iterator<Item = String>>); 3] = [
        ("large", Box::new((0..60).map(|seed| generate::program(seed, false)))),
        ("small", Box::new((0..1000).map(aim::unaimed))),
        ("mutated", Box::new(crate::refine::MUTATED.into_iter().map(read))),
    ];
    for (name, mut programs) in corpora {
        let mut missing = Vec::from(EXPANDED);
        while let Some(text) = programs.next().filter(|_| !missing.is_empty()) {
            let storage = Storage::default();
            let mut session = Session::new(&storage, Options::default(), Default::default(), Checks::none());
            session.manager.history = Some(Vec::new());
            load(&mut session, &text).and_then(|unit| session.check(unit).ok()).unwrap();
            let history = session.manager.history.take().unwrap();
            let mut pending = history
                .iter()
                .find(|(_, unit)| unit.dialect() == Dialect::Typed)
                .unwrap()
                .1
                .forms(session.cx.arena);
            while let Some(form) = pending.pop() {
                missing.retain(|&head| form.head() != Some(head));
                pending.extend(form.items().iter().filter(|item| item.is_list()).cloned());
            }
        }
        assert!(missing.is_empty(), "the {name} programs have no {missing:?}");
    }
}

type Counts = BTreeMap<&'static str, u64>;

/// On a stack as large as the interpreter counts on.
fn batch(count: u64, program: fn(u64) -> String, trial: &(dyn Fn(&str, u64) -> Trial + Sync)) -> Counts {
    let large = std::thread::Builder::new().stack_size(sysi::ir::limits::STACK_BYTES);
    std::thread::scope(|scope| large.spawn_scoped(scope, || try_each(count, program, trial)).unwrap().join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

fn try_each(count: u64, program: fn(u64) -> String, trial: &dyn Fn(&str, u64) -> Trial) -> Counts {
    let attempt = |text: &str, seed| {
        catch_unwind(AssertUnwindSafe(|| trial(text, seed))).unwrap_or(Err(("a panic".into(), String::new())))
    };
    let (first, patience) = (cases("RANDOM_SEED", 0), Duration::from_secs(cases("RANDOM_SHRINK", 20)));
    let (mut counts, mut faults) = (Counts::new(), 0);
    for seed in first..first + count {
        let (text, started) = (program(seed), Instant::now());
        std::env::var_os("RANDOM_SAVE").inspect(|path| std::fs::write(path, &text).unwrap());
        let outcome = attempt(&text, seed).unwrap_or_else(|(kind, _)| {
            let small = shrink::shrink(&text, patience, &|text| {
                attempt(text, seed).is_err_and(|fault| fault.0 == kind)
            });
            let details = attempt(&small, seed).err().unwrap_or_default().1;
            println!("seed {seed}, {}: {kind}\n{details}\n{small}", flags(&options(seed)));
            faults += 1;
            "failed"
        });
        if outcome != "failed" && started.elapsed().as_secs() >= 2 {
            println!("seed {seed} took {} s", started.elapsed().as_secs());
        }
        if outcome == "unfit" {
            println!(
                "seed {seed} is unfit: {:?}",
                source_behaviour(&text, false).map(|((_, status), line)| (line, status))
            );
        }
        *counts.entry(outcome).or_default() += 1;
        if (seed + 1 - first) % 500 == 0 || seed + 1 == first + count {
            println!("seeds {first} to {seed}: {counts:?}");
        }
    }
    assert_eq!(faults, 0);
    assert!(!counts.contains_key("unfit"), "the generator made programs that are ill typed or unsafe");
    counts
}

/// The first eight seeds give every pair of a target and a level twice.
fn options(seed: u64) -> Options {
    let mut random = fastrand::Rng::with_seed(seed);
    let isas = [
        ["rv64im", "rv64im", "rv64imac_zba_zbb_zbs", "rv64ic", "rv64imc_zicond"],
        ["rv32im", "rv32i", "rv32ec", "rv32imac", "rv32imc_zicond_zba_zbb_zbs"],
    ];
    let target =
        Target::parse(isas[seed as usize % 2][if seed < 8 { 0 } else { random.usize(..5) }]).unwrap();
    // These seeds' programs have floats.
    let units = &[Extension::F, Extension::D]
        [..if seed >= 8 && seed % 5 >= 3 { [0, 1, 2, 2][random.usize(..4)] } else { 0 }];
    Options {
        target: target.with_all(units.iter().copied()),
        level: if seed % 8 / 2 == 1 {
            Level::None
        } else if seed % 16 >= 12 {
            Level::Size
        } else {
            Level::Full
        },
        platform: if random.u32(0..10) == 0 { Platform::Virt } else { Platform::Linux },
        allocator: if random.bool() { Allocator::default() } else { *random.choice(Allocator::ALL).unwrap() },
        register_limit: (random.u32(0..3) == 0).then(|| random.u8(4..12)),
        ..Options::default()
    }
}

fn flags(options: &Options) -> String {
    let Options { target, level, platform, allocator, .. } = options;
    let limit = options.register_limit.map_or(String::new(), |limit| format!(" --regs {limit}"));
    format!("--target {target} -O{level} --platform {platform} --regalloc {allocator}{limit}")
}

fn interpret<'a>(session: &Session<'a>, unit: &Unit<'a>, contracts: bool) -> Behaviour {
    let (mut input, mut output) = (&b""[..], Vec::new());
    let mut world = World::new(&mut input, &mut output);
    world.fuel = 2_000_000;
    world.adversary = contracts.then(|| interp::tree::Adversary::new(0));
    let status = interp::run(&unit.widen(session.cx.arena), &mut world, contracts);
    drop(world);
    (output, status)
}

fn load<'a>(session: &mut Session<'a>, text: &str) -> Option<Unit<'a>> {
    let file = session.cx.sources.add("random.sysp", text);
    session.load_files(vec![file]).ok()
}

/// How the source runs, if it is well typed. An error comes with its line.
fn source_behaviour(text: &str, contracts: bool) -> Result<(Behaviour, usize), String> {
    let storage = Storage::default();
    let mut session = Session::new(&storage, Options::default(), Default::default(), Checks::none());
    session.manager.history = Some(Vec::new());
    if load(&mut session, text).and_then(|unit| session.check(unit).ok()).is_none() {
        return Err(messages(&session));
    }
    // Contracts include what types say.
    let (history, first) =
        (session.manager.history.take().unwrap(), if contracts { Dialect::Guarded } else { Dialect::Typed });
    let behaviour =
        interpret(&session, &history.iter().find(|(_, unit)| unit.dialect() == first).unwrap().1, contracts);
    let line = behaviour.1.as_ref().err().map_or(0, |error| line(&session, error));
    Ok((behaviour, line))
}

fn line(session: &Session, error: &Diagnostic) -> usize {
    session.cx.sources.locate(error.span).map_or(0, |at| at.line)
}

fn messages(session: &Session) -> String {
    let describe = |error: &Diagnostic| {
        format!(
            "line {}: [{}] {} {}\n",
            line(session, error),
            error.code,
            error.message,
            error.notes.join("; ")
        )
    };
    session.cx.take_diagnostics().iter().map(describe).collect()
}

fn expected(text: &str) -> Option<Behaviour> {
    source_behaviour(text, false).ok().map(|(behaviour, _)| behaviour).filter(|behaviour| behaviour.1.is_ok())
}

/// Builds with `refine` and `validate`, which must not even warn.
fn build<'a>(storage: &'a Storage, text: &str, options: Options) -> Result<(Session<'a>, Built), Fault> {
    let mut checks = Checks { verify: false, ..Checks::default() };
    checks.settings.jobs = Some(1);
    let mut session = Session::new(storage, options, Default::default(), checks);
    session.manager.history = Some(Vec::new());
    let mut files = vec![session.cx.sources.add("random.sysp", text)];
    if session.cx.options.emit == Emit::Exe {
        files.push(session.cx.sources.add("outside.s", OUTSIDE));
    }
    let built = session.load_files(files).and_then(|unit| session.build(unit));
    let complaints = messages(&session);
    let codes: BTreeSet<_> = complaints.lines().filter_map(|line| line.split(['[', ']']).nth(1)).collect();
    match built {
        Ok(built) if complaints.is_empty() => Ok((session, built)),
        _ => Err((Vec::from_iter(codes).join(" and "), complaints)),
    }
}

/// A small program is accepted as an object. Half of the time `f` runs in user mode, and its helper
/// is a gate or has a twin.
fn validated(text: &str, seed: u64) -> Trial {
    if source_behaviour(text, false).is_err() {
        return Ok("unfit");
    }
    let (mut options, mut random) =
        (Options { emit: Emit::Obj, ..options(seed) }, fastrand::Rng::with_seed(!seed));
    let has = |name| text.contains(&format!("(fn {name} "));
    (options.user_entries, options.gates) = match random.u32(0..4) {
        0 if has("helper") => (vec!["helper".into()], vec![]),
        1 if has("helper") && has("f") => (vec!["f".into()], vec!["helper".into()]),
        0 | 1 if has("f") => (vec!["f".into()], vec![]),
        _ => (vec![], vec![]),
    };
    build(&Storage::default(), text, options).map(|_| "accepted")
}

/// The checks accept the build, and it runs as the source does: on the simulator, and on the
/// interpreter after three of the passes.
fn compiled(text: &str, seed: u64) -> Trial {
    let Some(expected) = expected(text) else { return Ok("unfit") };
    let (storage, mut options) = (Storage::default(), options(seed));
    // `main` calls it too, so it has a twin if it has an `atomic`.
    options.user_entries.extend(text.contains("(fn task ").then(|| "task".into()));
    let (mut session, built) = build(&storage, text, options)?;
    let (history, mut random) = (session.manager.history.take().unwrap(), fastrand::Rng::with_seed(seed));
    for (pass, unit) in
        random.choose_multiple(history.iter().skip_while(|(_, unit)| unit.dialect() != Dialect::Typed), 3)
    {
        unit.validate(session.cx.arena)
            .map_err(|errors| (format!("`{pass}` gives a malformed program"), format!("{errors:?}")))?;
        same(&expected, &interpret(&session, unit, false), &format!("after `{pass}`"))?;
    }
    let (mut output, config) = (Vec::new(), sim::Config { limit: Some(200_000_000), ..Default::default() });
    let console = Console { input: &mut &b""[..], output: &mut output, errors: &mut Vec::new(), trace: None };
    let status = sim::run(&Program::load(&built.bytes).unwrap(), &config, console)
        .status
        .map_err(|fault| fault.diagnostic);
    same(&expected, &(output, status), "on the simulator")
}

fn same(expected: &Behaviour, found: &Behaviour, how: &str) -> Trial {
    let show = |(output, status): &Behaviour| format!("{} {status:?}", String::from_utf8_lossy(output));
    if expected == found {
        Ok("agreed")
    } else {
        Err((format!("it runs differently {how}"), format!("{}\n{}", show(expected), show(found))))
    }
}

/// gdb shows no value of an optimised build that the build at `-O0` lacks.
fn debugged(text: &str, seed: u64) -> Trial {
    let (scratch, Options { target, level, allocator, .. }) = (Scratch::new(), options(seed));
    if text.contains("(extern ") {
        return Ok("needs other code");
    }
    let (source, flags) =
        (scratch.write("random.sysp", text), format!("--target {target} --regalloc {allocator}"));
    let found = crate::debugging::compare(
        &source.to_string_lossy(),
        if level.is_for_size() { "-Os" } else { "-O2" },
        &flags,
        300,
    );
    if found.contains("\n0 wrong\n") { Ok("agreed") } else { Err(("gdb shows a wrong value".into(), found)) }
}

fn through_c(text: &str, seed: u64) -> Trial {
    let Some(expected) = expected(text) else { return Ok("unfit") };
    let (scratch, level) = (Scratch::new(), format!("-O{}", options(seed).level));
    let (source, c, program) =
        (scratch.write("random.sysp", text), scratch.path("random.c"), scratch.path("random"));
    // A module is written in another way than source is.
    let lowered = || sysi().args(["lower", "--no-verify", "--no-validate"]).arg(&source).outcome().stdout;
    let source = if seed % 3 == 2 { scratch.write("random.sysi", lowered()) } else { source };
    let mut build = sysi();
    build.args(["build", "--no-verify", "--no-validate", "--emit", "c", &level, "-o"]).args([&c, &source]);
    let mut compile = HOST_CC.command();
    compile
        .args([
            "-std=c11",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-fsanitize=address,undefined",
            "-fno-sanitize-recover=all",
            "-o",
        ])
        .args([&program, &c, &scratch.write("outside.c", OUTSIDE_IN_C)]);
    for (what, mut command) in [("sysi", build), ("the C compiler", compile)] {
        let outcome = command.outcome();
        if outcome.status != Some(0) {
            return Err((format!("{what} fails"), outcome.stderr));
        }
    }
    let outcome = std::process::Command::new(program).outcome();
    same(
        &expected,
        &([outcome.stdout, outcome.stderr.into()].concat(), Ok(outcome.status.unwrap_or(-1) as u8)),
        "through C",
    )
}

/// The prover refuses the first obligation that a run of `main` breaks.
fn judged(text: &str, engine: &Engine) -> Trial {
    let Ok(((_, status), _)) = source_behaviour(text, true) else { return Ok("unfit") };
    let Some(trap) = status.err().filter(|trap| trap.code != Code::Trap) else { return Ok("ran safely") };
    let storage = Storage::default();
    let mut session = Session::new(&storage, Options::default(), Default::default(), Checks::none());
    let unit = load(&mut session, text).unwrap();
    session.check(unit).unwrap();
    let broken = [trap];
    aim::refuses(&session, &aim::only_broken(&session, session.source.unwrap(), &broken), &broken, engine)
}

/// Whatever the seed, the adversary keeps each contract; and with some seed it does each thing that
/// they allow.
fn adversary() {
    let scratch = Scratch::new();
    let source = scratch.write(
        "outside.sysp",
        "(struct Range (low i32) (high i32) (shared-invariant (<= 0 low high)))
        (global range Range (zero Range))
        (mmio device 0x1000_0000 (status w8 0))
        (extern fill ((mut xs (buf u8)) (n i64)) (buf u8)
          (ensures (= (len result) (+ n 7)))
          (ensures (forall (i 0 (len xs)) (< 100 (get xs i)))))
        (fn main () i64
          (let xs (zero (array u8 3)))
          (let made (fill xs 10))
          (assert (and (= (len made) 17) (< 100 (get xs 2))))
          (free made)
          (let is-wide (atomic range (assert (<= 0 range.low range.high)) (< range.low range.high)))
          (+ (as i64 is-wide) (if (= (& (mmio-read device.status) 1) 0) 0 2) (if (= (get xs 0) 101) 0 4)))",
    );
    let run =
        |seed: u32| sysi().arg("interp").arg(&source).args(["--adversary", &seed.to_string()]).outcome();
    let outcomes: Vec<_> = (0..24).map(run).collect();
    assert!(outcomes.iter().all(|outcome| outcome.stderr.is_empty()), "{outcomes:?}");
    for bit in [1, 2, 4] {
        let seen: BTreeSet<_> = outcomes.iter().map(|outcome| outcome.status.unwrap() & bit).collect();
        assert_eq!(seen.len(), 2, "bit {bit} of {outcomes:?}");
    }
    assert_eq!(run(5).status, outcomes[5].status);

    let impossible = "(extern f () u8 (ensures (< result 0))) (fn main () unit (f) (do))";
    let mut interp = sysi();
    interp
        .args(["interp", "--adversary", "1", "-"])
        .feed(impossible.as_bytes())
        .expect_stderr("found no values");
}
