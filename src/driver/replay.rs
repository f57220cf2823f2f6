//! Runs a counterexample on the interpreter, to tell a real bug from a proof that knows too little.
//!
//! This is not trusted. Of what it says about a failure, only the words are taken.

use super::Session;
use super::repair::{Insertion, Repairer};
use sysi_interp::tree::{Input, Interpreter};
use sysi_interp::{Halt, World};
use sysi_ir::tree::checked::{Decl, Program};
use sysi_ir::{Code, Diagnostic, Mode, Superset, Unit};
use sysi_prove::{Failure, Sample, Suspect};

/// How many calls and loop turns a replay may make.
const FUEL: u64 = 200_000;

enum Replay {
    Reproduced,
    NotReproduced,
    /// With the reason.
    Impossible(String),
}

fn input(sample: &Sample) -> Input {
    match sample {
        Sample::Bool(truth) => Input::Number((*truth).into()),
        Sample::Number(number) => Input::Number(number.try_into().unwrap_or(0)),
        Sample::Float(_, bits) => Input::Number((*bits).into()),
        Sample::Word(bits) => Input::Number(*bits as i128),
        Sample::Struct(.., fields) => Input::Fields(fields.iter().map(input).collect()),
        Sample::Sequence(_, length, elements) => {
            Input::Sequence { length: *length, known: (0..).zip(elements.iter().map(input)).collect() }
        }
    }
}

/// `None` if there is nothing to run.
fn replay(program: &Program, runnable: &Superset, failure: &Failure) -> Option<Replay> {
    let named = |decl: &Decl| matches!(decl, Decl::Fn(function) if function.name == failure.function);
    let (Decl::Fn(function), Superset::Tree(runnable)) =
        (program.decls.iter().copied().find(named)?, runnable)
    else {
        return None;
    };
    let inputs: Vec<_> = failure.example.as_ref()?.inputs.iter().map(|(_, sample)| input(sample)).collect();
    if inputs.len() != function.params.len() || function.params.iter().any(|param| param.mode == Mode::Shared)
    {
        return Some(Replay::Impossible("it depends on more than the values above".into()));
    }
    let (mut nothing, mut discarded) = (std::io::empty(), std::io::sink());
    let mut world = World::new(&mut nothing, &mut discarded);
    world.fuel = FUEL;
    Some(
        match Interpreter::new(runnable, &mut world, true)
            .and_then(|mut run| run.call_with(function.name, &inputs))
        {
            Err(Halt::Trap(trap)) if (trap.code, trap.span) == (failure.claim.code, failure.claim.span) => {
                Replay::Reproduced
            }
            Err(Halt::Trap(trap)) if trap.code == Code::Trap => Replay::Impossible(trap.message),
            Err(Halt::OutOfFuel) => Replay::Impossible("it runs for too long".into()),
            _ => Replay::NotReproduced,
        },
    )
}

fn blame(error: Diagnostic, suspect: &Suspect) -> Diagnostic {
    match *suspect {
        Suspect::Loop(span) => error
            .label(sysi_ir::Span { end: span.start + 1, ..span }, "this loop's invariants may be too weak"),
        Suspect::Call(span, callee) => {
            error.label(span, format!("the contract of `{callee}` may be too weak"))
        }
        Suspect::Atomic(span) => error.label(
            sysi_ir::Span { end: span.start + 1, ..span },
            "only the shared invariant is known on entering this, and it may be too weak",
        ),
        Suspect::Device(span) => error.label(span, "a device may give any value"),
    }
}

/// The error for each failure, with what running its counterexample shows, and any repair.
pub fn explain<'a>(
    session: &Session<'a>,
    program: &Program<'a>,
    failures: &[Failure],
) -> Vec<(Diagnostic, Option<Insertion>)> {
    if failures.is_empty() {
        return Vec::new();
    }
    let runnable = Unit::Checked(*program).widen(session.cx.arena);
    let replays = session.engine.each("replaying", failures, |failure| replay(program, &runnable, failure));
    let word = |failure: &Failure, replay: Option<Replay>| {
        let error = session.cx.with_askers(failure.function, failure.diagnostic(&session.cx.sources));
        let inputs =
            failure.example.as_ref().map(|example| example.inputs_text()).filter(|text| !text.is_empty());
        let note = match replay {
                None => return error,
                Some(Replay::Reproduced) => {
                    let with = inputs.map_or(String::new(), |inputs| format!(" with {inputs}"));
                    return error.note(format!("this is a real bug: running `{}`{with} fails here", failure.function));
                }
                // The specification is at fault, so no run shows it and no contract is to blame.
                Some(Replay::NotReproduced | Replay::Impossible(_)) if !failure.undefined.is_empty() => return error,
                Some(Replay::NotReproduced) if failure.suspects.is_empty() => "not reproduced: running it with these values does not fail here".into(),
                Some(Replay::NotReproduced) => "not reproduced: running it with these values does not fail here, so an invariant or a contract may be too weak".into(),
                Some(Replay::Impossible(why)) => format!("not replayed: {why}"),
            };
        failure.suspects.iter().fold(error.note(note), blame)
    };
    let mut repairer = Repairer::new(session, program, failures);
    let advise = |(failure, replay): (&Failure, Option<Replay>)| {
        let is_real = matches!(replay, Some(Replay::Reproduced));
        repairer.advise(word(failure, replay), failure, is_real)
    };
    failures.iter().zip(replays).map(advise).collect()
}
