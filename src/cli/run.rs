//! `sysi run` and `sysi sim`.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::render::Reporter;
use crate::driver::{Session, Step, input};
use crate::ir::machine::Traffic;
use crate::passes::options::Emit;
use crate::sim::{self, Console, Program};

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
    if session.cx.options.emit != Emit::Exe {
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
    let program = session.or_stop(input::read(file).and_then(|bytes| Program::load(&bytes)))?;
    let outcome = simulate(session, &program, how, false);
    if how.profile {
        super::profile::print(session, reporter, &program, None, &outcome.profile);
    }
    Ok(status(session, outcome))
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
        input: &mut std::io::stdin().lock(),
        output: &mut std::io::stdout().lock(),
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
