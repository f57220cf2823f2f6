//! `sysi test`.

use std::path::PathBuf;

use clap::Args;

use super::render::Reporter;
use super::run::{Simulation, simulate};
use crate::driver::{Session, Step, Stop};
use crate::interp::tree::{Interpreter, try_at_random};
use crate::interp::{Halt, World};
use crate::ir::abi::platform::{BUILT_IN_PREFIX, FIRST_EXPECTATION};
use crate::ir::tree::any::{Decl, Fn, Program};
use crate::ir::{Code, Diagnostic, Dialect, Name, Span, Superset};
use crate::passes::options::Tests;
use crate::passes::{Options, Stage, Storage};
use crate::sim;

/// The calls and turns of loops after which an interpreted test counts as endless.
const FUEL: u64 = 1_000_000_000;
const NOT_TESTED: &str = "not tested";

#[derive(Args)]
#[command(next_help_heading = "Tests")]
pub struct Testing {
    /// Also call each function on this many inputs that meet its `requires`
    #[arg(long, value_name = "N")]
    random: Option<u64>,
    /// Which random inputs those are
    #[arg(long, value_name = "SEED", default_value = "0")]
    seed: u64,
    /// Only the tests and functions whose names contain this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    filter: String,
    /// Prove and build each test, and run it on the simulator [default: with a board or an assembly file]
    #[arg(long)]
    compiled: bool,
    #[command(flatten)]
    simulation: Simulation,
}

/// Gives 1 if a test or a random call fails.
pub fn run(session: &mut Session, reporter: &mut Reporter, files: &[PathBuf], how: &Testing) -> Step<u8> {
    session.cx.options.tests = Tests::Interpreted;
    let unit = session.load(files)?;
    if unit.dialect() != Dialect::Surface {
        return Err(session.usage("`test` needs source"));
    }
    let unit = session.run_stage(Stage::Front, unit)?;
    session.stop_on_errors()?;
    reporter.flush(session);
    let Superset::Tree(program) = unit.widen(session.cx.arena) else { unreachable!("`checked` is a tree") };
    let is_compiled = how.compiled || session.board().is_some() || !session.assembly.is_empty();
    let (tests, mut counts) = (session.cx.tests.take(), [0; 2]);
    for decl in program.decls {
        let Decl::Fn(function) = *decl else { continue };
        let (kind, name, failure) = match (tests.get(&function.span), how.random) {
            (Some(&name), _) if name.as_str().contains(&how.filter) => match is_compiled {
                true => {
                    ("test", name, compiled(session, reporter, files, (name, function.span), &how.simulation))
                }
                false => ("test", name, interpreted(&program, function)),
            },
            (None, Some(count))
                if is_worth_trying(function) && function.name.as_str().contains(&how.filter) =>
            {
                ("fn", function.name, random(session, &program, function, count, how.seed))
            }
            _ => continue,
        };
        let line = failure.as_ref().map_or("FAILED", String::as_str);
        session.print(format!("{kind} {name}: {line}\n"))?;
        counts[usize::from(failure.is_err())] += usize::from(line != NOT_TESTED);
        failure.err().into_iter().flatten().for_each(|error| session.cx.report(error));
        reporter.flush(session);
    }
    session.print(format!("{} passed, {} failed\n", counts[0], counts[1]))?;
    if counts[1] == 0 { Ok(0) } else { Err(Stop::Failed) }
}

/// What to say of a success; or the error, unless it has been written already.
type Verdict = Result<String, Option<Diagnostic>>;

fn is_worth_trying(function: &Fn) -> bool {
    !function.library && function.name != "main" && !function.name.as_str().starts_with(BUILT_IN_PREFIX)
}

fn unchecked(count: u64) -> String {
    if count == 0 {
        String::new()
    } else {
        format!("; {count} evaluations of a specification had no definite value")
    }
}

fn interpreted(program: &Program, test: &Fn) -> Verdict {
    let (mut input, mut output) = (std::io::empty(), sim::Patient(std::io::stdout().lock()));
    let mut world = World::new(&mut input, &mut output);
    world.fuel = FUEL;
    let ended = Interpreter::new(program, &mut world, true).and_then(|mut it| it.call_with(test.name, &[]));
    world.flush();
    Err(Some(match ended {
        Ok(_) | Err(Halt::Exit(0)) => return Ok(format!("ok{}", unchecked(world.unchecked))),
        Err(Halt::Exit(status)) => {
            Diagnostic::error(Code::Trap, test.span, format!("the test exits with status {status}"))
        }
        Err(Halt::OutOfFuel) => Diagnostic::error(Code::Trap, test.span, "the test runs for too long"),
        Err(Halt::Trap(error)) if error.code == Code::Trap => {
            error.note("`--compiled` runs a test on the simulator")
        }
        Err(Halt::Trap(error)) if test.span.contains(error.span) => error,
        Err(Halt::Trap(error)) => error.label(test.span, "in this test"),
    }))
}

fn compiled(
    outer: &Session,
    reporter: &mut Reporter,
    files: &[PathBuf],
    (name, span): (Name, Span),
    how: &Simulation,
) -> Verdict {
    let (storage, options) = (
        Storage::default(),
        Options { tests: Tests::Compiled(name.to_string()), ..outer.cx.options.clone() },
    );
    let mut session = Session::new(&storage, options, Default::default(), outer.checks.clone());
    session.linking = outer.linking.clone();
    let ended = session.load(files).and_then(|unit| session.build(unit)).and_then(|built| {
        simulate(&session, &session.or_stop(sim::Program::load(&built.bytes))?, how, false, None)
    });
    let verdict = match ended.map(|outcome| outcome.status) {
        Ok(Ok(0)) => Ok("ok".to_owned()),
        Ok(Ok(status)) => match usize::from(status)
            .checked_sub(FIRST_EXPECTATION)
            .and_then(|at| session.cx.expectations.borrow().get_index(at).copied())
        {
            Some(span) => Err(Some(Diagnostic::error(Code::Expect, span, "this is false"))),
            None => {
                Err(Some(Diagnostic::error(Code::Trap, span, format!("the test exits with status {status}"))))
            }
        },
        Ok(Err(fault)) => Err(Some(fault.diagnostic)),
        Err(_) => Err(None),
    };
    (session.summary, session.memory) = Default::default();
    reporter.flush(&mut session);
    verdict
}

fn random(session: &Session, program: &Program, function: &Fn, count: u64, seed: u64) -> Verdict {
    let (name, outcome) = (function.name, try_at_random(program, function, count, seed));
    if let Some((error, inputs)) = outcome.failure {
        let note = if inputs.is_empty() {
            format!("`{name}` fails here")
        } else {
            format!("the smallest input found on which `{name}` fails: {inputs}")
        };
        return Err(Some(session.cx.with_askers(name, error.note(note))));
    } else if outcome.passed == 0 && count > 0 {
        let why = if outcome.abandoned == 0 {
            "no input that meets its `requires` was found"
        } else {
            "no call of it came to an end"
        };
        session.cx.report(Diagnostic::warning(
            Code::Unproved,
            function.span,
            format!("`{name}` was not tested, since {why}"),
        ));
        return Ok(NOT_TESTED.into());
    }
    let abandoned = if outcome.abandoned == 0 {
        String::new()
    } else {
        format!("; {} more did not come to an end", outcome.abandoned)
    };
    Ok(format!("ok on {} inputs{abandoned}{}", outcome.passed, unchecked(outcome.unchecked)))
}
