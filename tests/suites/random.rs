//! Random programs: every path through the compiler runs them alike, the checks accept each build,
//! and the prover accepts none that traps.
//!
//! `RANDOM_PROGRAMS=20000 ./x test random::` is the long run. `RANDOM_SEED` is the first seed,
//! `RANDOM_SHRINK` the seconds to spend on shrinking each failure, and `RANDOM_SAVE` a file that
//! gets each program before it is tried.

mod expressions;
mod generate;
mod shrink;
mod statements;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use sysi::driver::{Checks, Session};
use sysi::interp::{self, World};
use sysi::ir::form::Build;
use sysi::ir::tree::checked::{self, Decl, Extern, Fn};
use sysi::ir::{Code, Diagnostic, Dialect, Platform, Target, Unit};
use sysi::passes::options::{Allocator, Level};
use sysi::passes::{Options, Storage};
use sysi::sim::{self, Console, Program};

use crate::prove::stem;
use crate::support::{HOST_CC, Run, SOLVER, Scratch, Suite, cases, files_in, sysi};

/// What became of a program: a word to count it under, or a kind of fault and its details.
type Trial = Result<&'static str, (String, String)>;
type Behaviour = (Vec<u8>, Result<u8, Diagnostic>);

pub fn register(suite: &mut Suite) {
    let count = cases("RANDOM_PROGRAMS", 60);
    suite.test("random::compiled", &[SOLVER], move || batch(count, false, compiled));
    suite.test("random::through_c", &[HOST_CC], move || batch(count.div_ceil(20), false, through_c));
    suite.test("random::prover", &[SOLVER], move || batch(count, true, judged));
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

fn batch(count: u64, careless: bool, trial: fn(&str, u64) -> Trial) {
    let attempt = |text: &str, seed| {
        catch_unwind(AssertUnwindSafe(|| trial(text, seed))).unwrap_or(Err(("a panic".into(), String::new())))
    };
    let (first, patience) = (cases("RANDOM_SEED", 0), Duration::from_secs(cases("RANDOM_SHRINK", 20)));
    let (mut counts, mut faults) = (BTreeMap::<&str, u64>::new(), 0);
    for seed in first..first + count {
        let (text, started) = (generate::program(seed, careless), Instant::now());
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
}

/// The first eight seeds give every pair of a target and a level twice.
fn options(seed: u64) -> Options {
    let mut random = fastrand::Rng::with_seed(seed);
    Options {
        target: Target::ALL[seed as usize % 2],
        level: if seed % 8 / 2 == 1 { Level::None } else { Level::Full },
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
    let history = session.manager.history.take().unwrap();
    let behaviour = interpret(
        &session,
        &history.iter().find(|(_, unit)| unit.dialect() == Dialect::Typed).unwrap().1,
        contracts,
    );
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

/// `refine` and `validate` accept the build without a warning, and it runs as the source does: on
/// the simulator, and on the interpreter after three of the passes.
fn compiled(text: &str, seed: u64) -> Trial {
    let Some(expected) = expected(text) else { return Ok("unfit") };
    let (storage, mut checks) = (Storage::default(), Checks { verify: false, ..Checks::default() });
    checks.settings.jobs = Some(1);
    let mut session = Session::new(&storage, options(seed), Default::default(), checks);
    session.manager.history = Some(Vec::new());
    let unit = load(&mut session, text).unwrap();
    let built = session.build(unit);
    let complaints = messages(&session);
    let (Ok(built), true) = (built, complaints.is_empty()) else {
        return Err((
            complaints
                .lines()
                .filter_map(|line| line.split(['[', ']']).nth(1))
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .collect::<Vec<_>>()
                .join(" and "),
            complaints,
        ));
    };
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

fn through_c(text: &str, seed: u64) -> Trial {
    let Some(expected) = expected(text) else { return Ok("unfit") };
    let (scratch, level) = (Scratch::new(), format!("-O{}", options(seed).level));
    let (source, c, program) =
        (scratch.write("random.sysp", text), scratch.path("random.c"), scratch.path("random"));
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
        .args([&program, &c]);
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

/// Every obligation before the first trap held, so the prover must reject that very one. To save
/// time, the other functions are left only their contracts.
fn judged(text: &str, _: u64) -> Trial {
    let Ok(((_, status), trap_line)) = source_behaviour(text, true) else { return Ok("unfit") };
    let Some(trap) = status.err().filter(|trap| trap.code != Code::Trap) else { return Ok("ran safely") };
    let storage = Storage::default();
    let mut session = Session::new(&storage, Options::default(), Default::default(), Checks::none());
    let unit = load(&mut session, text).unwrap();
    session.check(unit).unwrap();
    let program = session.source.unwrap();
    let has_trap = |decl: &Decl| matches!(decl, Decl::Fn(it) if it.span.contains(trap.span));
    let is_in_a_function = program.decls.iter().any(has_trap);
    let decls = session.cx.list(program.decls.iter().map(|decl| match *decl {
        Decl::Fn(&Fn { span, name, library, params, result, clauses, .. })
            if is_in_a_function && !has_trap(decl) =>
        {
            session.cx.node(Extern { span, name, library, params, result, clauses })
        }
        other => other,
    }));
    let findings = sysi::prove::prove(&checked::Program { decls, ..program }, &session.engine, false);
    if findings
        .failures
        .iter()
        .any(|failure| (failure.claim.code, failure.claim.span) == (trap.code, trap.span))
    {
        return Ok("trapped, and was rejected there");
    }
    findings.failures.iter().for_each(|failure| session.cx.report(failure.diagnostic(&session.cx.sources)));
    findings.diagnostics.into_iter().for_each(|error| session.cx.report(error));
    let details = format!("line {trap_line}: [{}] {}\n{}", trap.code, trap.message, messages(&session));
    Err(("the prover passes an obligation that a run breaks".into(), details))
}
