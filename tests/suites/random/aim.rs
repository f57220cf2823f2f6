//! Aims at the prover: runs a program against an adversary, asserts claims that are false at points
//! that the runs reach, and requires each of those very assertions to be refused.

use std::collections::BTreeMap;

use fastrand::Rng;
use sysi::driver::{Checks, Session};
use sysi::interp::tree::{Adversary, Interpreter};
use sysi::interp::{Halt, World};
use sysi::ir::form::Build;
use sysi::ir::tree::checked::{Decl, Extern, Fn, Program};
use sysi::ir::tree::{any, without_aliases};
use sysi::ir::{Code, Diagnostic, Dialect, Name, Superset, Unit};
use sysi::passes::{Options, Storage};
use sysi::smt::{Engine, Settings};

use super::small::{Observable, sketch};
use super::{Trial, line, load, messages};

/// How many times each function is run.
const RUNS: u64 = 6;
const MOST_CLAIMS: usize = 4;
const GIVES_UP: &str = "the prover gives up with an error";

/// The values of a hole's observables on one visit.
type Visit = Vec<Option<i128>>;

/// With a short budget, which can only leave a goal undecided.
pub fn engine(extras: bool) -> Engine {
    Engine::new(Settings { jobs: Some(1), budget: 30_000, extras, ..Settings::default() })
}

/// Gives `look` the program as the prover gets it, and as it was before it was desugared, if it was.
fn front<T>(
    text: &str,
    look: impl for<'a> FnOnce(&Session<'a>, Program<'a>, &any::Program<'a>) -> T,
) -> Result<T, String> {
    let storage = Storage::default();
    let mut session = Session::new(&storage, Options::default(), Default::default(), Checks::none());
    session.manager.history = Some(Vec::new());
    if load(&mut session, text).and_then(|unit| session.check(unit).ok()).is_none() {
        return Err(messages(&session));
    }
    let (program, mut history) =
        (session.source.unwrap(), session.manager.history.take().unwrap().into_iter());
    let typed = history.find_map(|(_, unit)| (unit.dialect() == Dialect::Guarded).then_some(unit));
    let Superset::Tree(typed) = typed.unwrap_or(Unit::Checked(program)).widen(session.cx.arena) else {
        unreachable!("both are trees")
    };
    Ok(look(&session, program, &without_aliases(session.cx.arena, typed)))
}

struct Run {
    ghosts: Vec<(Name, Option<i128>)>,
    /// The first obligation that was broken, if all before it are known to have held.
    broken: Option<Diagnostic>,
}

/// Runs each function of the program, with arguments and surroundings that an adversary picks.
fn runs(program: Program, typed: &any::Program, seed: u64) -> Vec<Run> {
    let run = |name: Name, number: u64| {
        let (mut input, mut output) = (std::io::empty(), std::io::sink());
        let mut world = World::new(&mut input, &mut output);
        (world.fuel, world.ghosts) = (20_000, Some(Vec::new()));
        world.adversary = Some(Adversary::new(seed * RUNS + number));
        let broken = match Interpreter::new(typed, &mut world, true).and_then(|mut it| it.call_at_will(name))
        {
            Err(Halt::Trap(trap)) if !matches!(trap.code, Code::Trap | Code::Assume) => Some(trap),
            _ => None,
        };
        Run { ghosts: world.ghosts.take().unwrap(), broken: broken.filter(|_| world.unchecked == 0) }
    };
    let functions = program.decls.iter().filter_map(|decl| match decl {
        Decl::Fn(function) if !function.library => Some(function.name),
        _ => None,
    });
    functions.flat_map(|name| (0..RUNS).map(move |number| run(name, number))).collect()
}

fn fill(text: &str, mut hole: impl FnMut(usize) -> String) -> String {
    let piece =
        |(at, piece): (usize, &str)| if at % 2 == 1 { hole(piece.parse().unwrap()) } else { piece.into() };
    text.split('@').enumerate().map(piece).collect()
}

/// A small program with no claim aimed at the prover.
pub fn unaimed(seed: u64) -> String {
    fill(&sketch(seed).text, |_| String::new())
}

/// A small program with assertions that some of its runs break.
pub fn program(seed: u64) -> String {
    let (sketch, mut random) = (sketch(seed), Rng::with_seed(!seed));
    let probes = |hole: usize| {
        let probe = |(at, it): (usize, &Observable)| format!("\n (ghost probe-{hole}-{at} {})", it.text);
        sketch.holes[hole].iter().enumerate().map(probe).collect::<String>()
    };
    let probed = fill(&sketch.text, probes);
    let Ok(runs) = front(&probed, |_, program, typed| runs(program, typed, seed)) else { return probed };
    let mut visits: Vec<Vec<(usize, Visit)>> = runs.iter().map(visits).collect();
    let everywhere: Vec<_> = visits.concat();
    // A run stops at the first claim that it breaks, so each run serves one. Those of `f` are last.
    visits.retain(|run| !run.is_empty());
    let mut claims = BTreeMap::<usize, String>::new();
    for at in 0..random.usize(2..=MOST_CLAIMS).min(visits.len()) {
        let run = visits.remove(if at == 1 { random.usize(..visits.len()) } else { visits.len() - 1 });
        let (hole, visit) = &run[if random.bool() { run.len() - 1 } else { random.usize(..run.len()) }];
        let known = |hole: usize, visit: &Visit| -> Vec<_> {
            sketch.holes[hole].iter().zip(visit).filter_map(|(it, value)| Some((it, (*value)?))).collect()
        };
        let others: Vec<_> = (0..6)
            .filter_map(|_| {
                let pool = if random.bool() { &run } else { &everywhere };
                random.choice(pool).map(|(hole, visit)| known(*hole, visit))
            })
            .collect();
        let claim = false_claim(&mut random, &known(*hole, visit), &others);
        *claims.entry(*hole).or_default() += &format!("\n (assert {claim})");
    }
    fill(&sketch.text, |hole| claims.remove(&hole).unwrap_or_default())
}

/// The holes that a run passed, in order.
fn visits(run: &Run) -> Vec<(usize, Visit)> {
    let mut found: Vec<(usize, Visit)> = Vec::new();
    for (name, value) in &run.ghosts {
        let Some((hole, at)) = name.written().strip_prefix("probe-").and_then(|it| it.split_once('-')) else {
            continue;
        };
        if at == "0" {
            found.push((hole.parse().unwrap(), Vec::new()));
        }
        found.last_mut().unwrap().1.push(value.filter(|value| value.unsigned_abs() < 1 << 64));
    }
    found
}

type State<'s> = [(&'s Observable, i128)];

/// That an observable does not have this value.
fn differs(&(observable, value): &(&Observable, i128)) -> String {
    match (observable.is_bool, value) {
        (true, 0) => observable.text.clone(),
        (true, _) => format!("(not {})", observable.text),
        (false, _) => format!("(!= {} {value})", observable.text),
    }
}

/// Claims that are false in `state` but held in `other`: earlier, on another turn or on another path.
fn stale(state: &State, other: &State) -> Vec<String> {
    let before = |observable: &Observable| other.iter().find(|it| it.0 == observable).map(|it| it.1);
    let both: Vec<_> = state.iter().filter_map(|&(it, now)| Some((it, now, before(it)?))).collect();
    let mut claims = Vec::new();
    for &(a, now, was) in both.iter().filter(|(_, now, was)| now != was) {
        if a.is_bool {
            claims.push(differs(&(a, now)));
            continue;
        }
        claims.push(format!("(= {} {was})", a.text));
        claims.push(format!("({} {} {now})", if was < now { "<" } else { ">" }, a.text));
        for &(b, other_now, other_was) in both.iter().filter(|it| !it.0.is_bool) {
            if was <= other_was && now > other_now {
                claims.push(format!("(<= {} {})", a.text, b.text));
            } else if was >= other_was && now < other_now {
                claims.push(format!("(>= {} {})", a.text, b.text));
            }
        }
    }
    claims
}

/// Whatever false belief the prover has of these observables, it follows that they do not have just
/// these values. That claim needs the solver, so plainer ones are made for the prover's own reasoning.
fn false_claim(random: &mut Rng, state: &State, others: &[Vec<(&Observable, i128)>]) -> String {
    let tempting: Vec<_> = others.iter().flat_map(|other| stale(state, other)).collect();
    let parts = match random.u32(0..20) {
        0 => Vec::new(),
        1..=3 if !tempting.is_empty() => random.choose_multiple(tempting, 1),
        4..=7 if !tempting.is_empty() => random.choose_multiple(tempting, 6),
        _ => state.iter().map(differs).collect(),
    };
    match &parts[..] {
        [] => "false".into(),
        [only] => only.clone(),
        _ => format!("(or {})", parts.join(" ")),
    }
}

/// The program with only contracts in place of the functions that break no obligation, to save time.
pub fn only_broken<'a>(session: &Session<'a>, program: Program<'a>, broken: &[Diagnostic]) -> Program<'a> {
    let is_broken = |decl: &Decl| broken.iter().any(|trap| decl.span().contains(trap.span));
    // An invariant is written in its type, wherever it is broken.
    if program.decls.iter().any(|decl| matches!(decl, Decl::Struct(_) | Decl::SpecFn(_)) && is_broken(decl)) {
        return program;
    }
    let decls = session.cx.list(program.decls.iter().map(|decl| match *decl {
        Decl::Fn(&Fn { span, name, library, params, result, clauses, .. }) if !is_broken(decl) => {
            session.cx.node(Extern { span, name, library, params, result, clauses })
        }
        other => other,
    }));
    Program { decls, ..program }
}

/// Every obligation before a run's first broken one held, so the prover must refuse that very one.
pub fn refuses(session: &Session, program: &Program, broken: &[Diagnostic], engine: &Engine) -> Trial {
    let findings = sysi::prove::prove(program, engine, sysi_infer::INFERENCE, false);
    let refusal = |trap: &Diagnostic| {
        findings
            .failures
            .iter()
            .find(|failure| (failure.claim.code, failure.claim.span) == (trap.code, trap.span))
    };
    let Some(trap) = broken.iter().find(|trap| refusal(trap).is_none()) else {
        let is_undecided = broken.iter().filter_map(refusal).any(|failure| failure.undecided);
        return Ok(if is_undecided { "refused, but as undecided" } else { "refused" });
    };
    let kind = match findings.diagnostics.iter().any(Diagnostic::is_error) {
        true => GIVES_UP,
        false => "the prover passes an obligation that a run breaks",
    };
    findings.diagnostics.into_iter().for_each(|error| session.cx.report(error));
    Err((
        kind.into(),
        format!("line {}: [{}] {}\n{}", line(session, trap), trap.code, trap.message, messages(session)),
    ))
}

/// Runs a program, and hands `judge` the obligations that were broken.
fn when_broken(
    text: &str,
    seed: u64,
    judge: impl for<'a> FnOnce(&Session<'a>, Program<'a>, &[Diagnostic]) -> Trial,
) -> Trial {
    let trial = front(text, |session, program, typed| {
        let broken: Vec<_> = runs(program, typed, seed).into_iter().filter_map(|run| run.broken).collect();
        if broken.is_empty() { Ok("nothing broken") } else { judge(session, program, &broken) }
    });
    trial.unwrap_or(Ok("unfit"))
}

pub fn judged(text: &str, seed: u64, engine: &Engine) -> Trial {
    when_broken(text, seed, |session, program, broken| {
        refuses(session, &only_broken(session, program, broken), broken, engine)
    })
}

/// The `checked` dump of a program, in which one loop or function claims to write nothing.
pub fn with_false_frame(seed: u64) -> String {
    let mut text =
        front(&program(seed), |session, program, _| Unit::Checked(program).dump(session.cx.arena)).unwrap();
    // An extern's frame is part of its contract, which is trusted.
    let is_of_extern = |at: usize| text[..at].rfind("\n(extern") > text[..at].rfind("\n(fn");
    let frames = text.match_indices("(writes").map(|(at, _)| at).filter(|&at| !is_of_extern(at));
    let frames: Vec<_> = frames.filter(|&at| !text[at..].starts_with("(writes)")).collect();
    if let Some(start) = Rng::with_seed(seed).choice(frames) {
        let mut depth = 0;
        let length = text[start..].find(|character| {
            depth += i32::from(character == '(') - i32::from(character == ')');
            depth == 0
        });
        text.replace_range(start..start + length.unwrap(), "(writes");
    }
    text
}

/// The prover does not take a frame on trust.
pub fn judged_with_frames(text: &str, seed: u64, engine: &Engine) -> Trial {
    when_broken(text, seed, |session, program, broken| match refuses(session, &program, broken, engine) {
        Err((kind, details)) if kind == GIVES_UP && details.contains("frame") => Ok("the frame was refused"),
        other => other,
    })
}
