//! `sysi run` and `sysi sim`.

use std::fs::File;
use std::io::{BufWriter, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::gdb::Server;
use super::render::{Format, Reporter};
use crate::driver::{Session, Step};
use crate::ir::machine::Traffic;
use crate::ir::{Code, Diagnostic, Span, limits};
use crate::passes::options::Emit;
use crate::sim::{self, Bench, Console, Disk, Live, Patient, Program};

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
    /// Add to `--stats` the cycles that a simple in-order core would take
    #[arg(long)]
    cycles: bool,
    /// How many instructions run in one tick of the board's timer
    #[arg(long, value_name = "N", default_value = "10")]
    instructions_per_tick: std::num::NonZeroU64,
    /// Also take enabled interrupts that are not pending, at instructions that the seed chooses
    #[arg(long, value_name = "SEED")]
    chaos: Option<u64>,
    /// Give the board's virtio block device this file; the program can write it, if you can
    #[arg(long, value_name = "FILE")]
    disk: Option<PathBuf>,
    /// Put a file's bytes in the board's memory before it starts; may be repeated
    #[arg(long, value_name = "ADDRESS:FILE", value_parser = placed_file)]
    load: Vec<(u64, PathBuf)>,
}

/// How long a board waits for input from a pipe or a file before it runs on without.
const GRACE: Duration = Duration::from_millis(500);

fn placed_file(text: &str) -> Result<(u64, PathBuf), String> {
    let (address, path) =
        text.split_once(':').ok_or("expected an address and a file, such as `0x20410000:slot.bin`")?;
    Ok((sysi_board::number(address)?, path.into()))
}

/// The file, and whether it could be opened only for reading.
fn open_disk(path: &Path) -> std::io::Result<(File, bool)> {
    let is_locked = std::fs::metadata(path)?.permissions().readonly();
    match (!is_locked).then(|| File::options().read(true).write(true).open(path)) {
        Some(Ok(file)) => Ok((file, false)),
        Some(Err(error)) if error.kind() == std::io::ErrorKind::IsADirectory => Err(error),
        _ => Ok((File::open(path)?, true)),
    }
}

pub fn run(
    session: &mut Session,
    reporter: &mut Reporter,
    files: &[PathBuf],
    how: &Simulation,
    stats: bool,
    gdb: Option<&Path>,
) -> Step<u8> {
    if session.cx.options.emit != Emit::Exe || session.linking.flat.is_some() {
        return Err(session.usage("`run` builds an executable; use `build` with `--emit`"));
    }
    session.linking.debug |= gdb.is_some();
    let unit = session.load(files)?;
    let built = session.build(unit)?;
    reporter.flush(session);
    let program = session.or_stop(Program::load(&built.bytes))?;
    let has_traffic =
        built.listings.iter().flat_map(|listing| &listing.lines).any(|line| line.traffic.is_some());
    let server = gdb.map(|place| Server {
        place,
        executable: &built.bytes,
        is_quiet: reporter.format == Format::Json,
    });
    let outcome = simulate(session, &program, how, stats && has_traffic, server.as_ref())?;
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
    let program = session.or_stop(read_image(file).and_then(load))?;
    let outcome = simulate(session, &program, how, false, None)?;
    if how.profile {
        super::profile::print(session, reporter, &program, None, &outcome.profile);
    }
    Ok(status(session, outcome))
}

fn read_image(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    const MOST_BYTES: u64 = 1 << 28;
    let mut bytes = Vec::new();
    match std::fs::File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(count) if count as u64 > MOST_BYTES => {
            Err(limits::exceeded(Span::NONE, "the file has too many bytes", MOST_BYTES))
        }
        Ok(_) => Ok(bytes),
        Err(error) => Err(Diagnostic::error(
            Code::Usage,
            Span::NONE,
            format!("cannot read `{}`: {error}", path.display()),
        )),
    }
}

pub(super) fn simulate(
    session: &Session,
    program: &Program,
    how: &Simulation,
    counts_each: bool,
    server: Option<&Server>,
) -> Step<sim::Outcome> {
    let config = sim::Config {
        platform: Some(session.cx.options.platform).filter(|&platform| platform != Default::default()),
        limit: how.limit,
        profile: how.profile || counts_each,
        instructions_per_tick: how.instructions_per_tick.get(),
    };
    let is_board = config.platform.unwrap_or_else(|| program.platform()) != sysi_ir::Platform::Linux;
    if !is_board && (how.chaos.is_some() || how.disk.is_some() || !how.load.is_empty()) {
        return Err(session.usage("`--chaos`, `--disk` and `--load` need a board"));
    } else if how.disk.is_some() && !program.takes_disk() {
        return Err(session.usage("`--disk` needs a board with a `virtio-block` device, such as `virt`"));
    }
    let unreadable = |path: &Path, error| session.usage(format!("cannot open `{}`: {error}", path.display()));
    let mut disk =
        how.disk.as_ref().map(|path| open_disk(path).map_err(|error| unreadable(path, error))).transpose()?;
    let loads = how.load.iter().map(|(address, path)| Ok((*address, session.or_stop(read_image(path))?)));
    let bench = Bench {
        disk: disk.as_mut().map(|(file, is_read_only)| Disk { medium: file, is_read_only: *is_read_only }),
        loads: loads.collect::<Step<_>>()?,
        chaos: how.chaos,
        counts_cycles: how.cycles,
    };
    let mut link = server.map(|server| server.connect(session)).transpose()?;
    let has_streams = !server.is_some_and(Server::takes_standard_streams);
    let output: &mut dyn Write =
        if has_streams { &mut Patient(std::io::stdout().lock()) } else { &mut std::io::stderr() };
    let input: &mut dyn Read = match is_board {
        _ if !has_streams => &mut std::io::empty(),
        true => &mut Live::new(
            std::io::stdin(),
            if std::io::stdin().is_terminal() { Duration::ZERO } else { GRACE },
        ),
        false => &mut Patient(std::io::stdin().lock()),
    };
    let mut trace = BufWriter::new(std::io::stderr());
    let console = Console {
        input,
        output,
        errors: &mut std::io::stderr(),
        trace: how.trace.then_some(&mut trace as &mut dyn Write),
    };
    Ok(sim::debug(program, &config, console, bench, &mut |held| match server.zip(link.take()) {
        Some((server, link)) => server.serve(session, link, held),
        None => sim::Parting::RunOn,
    }))
}

fn status(session: &Session, outcome: sim::Outcome) -> u8 {
    session.cx.figure(None, "instructions", outcome.instructions);
    outcome.cycles.into_iter().for_each(|cycles| session.cx.figure(None, "cycles", cycles));
    if outcome.interrupts > 0 {
        session.cx.figure(None, "interrupts", outcome.interrupts);
    }
    outcome.status.unwrap_or_else(|fault| {
        session.cx.report(fault.diagnostic);
        fault.status
    })
}
