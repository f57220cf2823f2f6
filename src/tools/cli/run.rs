//! `sysi run` and `sysi sim`.

use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::render::Reporter;
use crate::driver::{Session, Step};
use crate::ir::machine::Traffic;
use crate::ir::{Code, Diagnostic, Span, limits};
use crate::passes::options::Emit;
use crate::sim::{self, Console, Patient, Program};

#[derive(Args)]
#[command(next_help_heading = "Simulator")]
pub struct Simulation {
    /// Stop after this many instructions, with status 124
    #[arg(long, value_name = "N")]
    limit: Option<u64>,
    /// Print each instruction and trap on standard error
    #[arg(long)]
    trace: bool,
    /// Print how many instructions ran in each function, and on each line of source
    #[arg(long)]
    profile: bool,
    /// How many instructions run in one tick of the board's timer
    #[arg(long, value_name = "N", default_value = "10")]
    instructions_per_tick: std::num::NonZeroU64,
}

pub fn run(
    session: &mut Session,
    reporter: &mut Reporter,
    files: &[PathBuf],
    how: &Simulation,
    stats: bool,
) -> Step<u8> {
    if session.cx.options.emit != Emit::Exe || session.linking.flat.is_some() {
        return Err(session.usage("`run` builds an executable; use `build` with `--emit`"));
    }
    let unit = session.load(files)?;
    let built = session.build(unit)?;
    reporter.flush(session);
    let program = session.or_stop(Program::load(&built.bytes))?;
    let has_traffic =
        built.listings.iter().flat_map(|listing| &listing.lines).any(|line| line.traffic.is_some());
    let outcome = simulate(session, &program, how, stats && has_traffic);
    for (traffic, name) in [(Traffic::Spill, "spill_stores_executed"), (Traffic::Reload, "reloads_executed")]
    {
        let lines = built.lines_run(&outcome.profile).filter(|(line, _)| line.traffic == Some(traffic));
        session.cx.figure(None, name, lines.map(|(_, count)| count).sum());
    }
    if how.profile {
        super::profile::print(session, reporter, &program, Some(&built), &outcome.profile);
    }
    Ok(status(session, outcome))
}

pub fn sim(session: &mut Session, reporter: &mut Reporter, file: &Path, how: &Simulation) -> Step<u8> {
    let load = |bytes: Vec<u8>| match session.board() {
        Some(board) => Program::load_on(&bytes, board, session.cx.options.target),
        None => Program::load(&bytes),
    };
    let program = session.or_stop(read_executable(file).and_then(load))?;
    let outcome = simulate(session, &program, how, false);
    if how.profile {
        super::profile::print(session, reporter, &program, None, &outcome.profile);
    }
    Ok(status(session, outcome))
}

fn read_executable(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    const MOST_BYTES: u64 = 1 << 28;
    let mut bytes = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(count) if count as u64 > MOST_BYTES => {
            Err(limits::exceeded(Span::NONE, "the executable has too many bytes", MOST_BYTES))
        }
        Ok(_) => Ok(bytes),
        Err(error) => Err(Diagnostic::error(
            Code::Usage,
            Span::NONE,
            format!("cannot read `{}`: {error}", path.display()),
        )),
    }
}

fn simulate(session: &Session, program: &Program, how: &Simulation, counts_each: bool) -> sim::Outcome {
    let config = sim::Config {
        platform: Some(session.cx.options.platform).filter(|&platform| platform != Default::default()),
        limit: how.limit,
        profile: how.profile || counts_each,
        instructions_per_tick: how.instructions_per_tick.get(),
    };
    let mut trace = BufWriter::new(std::io::stderr());
    let console = Console {
        input: &mut Patient(std::io::stdin().lock()),
        output: &mut Patient(std::io::stdout().lock()),
        errors: &mut std::io::stderr(),
        trace: how.trace.then_some(&mut trace as &mut dyn Write),
    };
    sim::run(program, &config, console)
}

fn status(session: &Session, outcome: sim::Outcome) -> u8 {
    session.cx.figure(None, "instructions", outcome.instructions);
    if outcome.interrupts > 0 {
        session.cx.figure(None, "interrupts", outcome.interrupts);
    }
    outcome.status.unwrap_or_else(|fault| {
        session.cx.report(fault.diagnostic);
        fault.status
    })
}
