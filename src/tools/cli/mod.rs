//! The `sysi` command.
//!
//! Claim: a check is off only if a flag says so, and the summary and the exit status say what the driver found.
//! The command decides nothing itself: it turns flags into options, and results into words.

mod args;
mod gdb;
mod interp;
mod layout;
mod new;
pub mod options;
mod passes;
mod profile;
pub mod project;
pub mod render;
mod report;
mod run;
mod test;
mod tools;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches};

use self::args::{Cli, Command};
use self::render::Reporter;
use crate::driver::{Checks, Session, Step, Stop};
use crate::ir::{Unit, limits};
use crate::manager::select_pipeline;
use crate::passes::{Stage, Storage};

const COMPILER_FAULT: u8 = 3;

pub fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| {
        render::eprint(&format!("error[internal]: the compiler has a fault; please report it\n{panic}\n"))
    }));
    let worker = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(start);
    ExitCode::from(match worker {
        Ok(worker) => worker.join().unwrap_or(COMPILER_FAULT),
        Err(error) => {
            render::eprint(&format!(
                "error[internal]: cannot start a thread with a large enough stack: {error}\n"
            ));
            COMPILER_FAULT
        }
    })
}

fn start() -> u8 {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if !project::is_wanted(&cli) {
        return run(&cli, &matches);
    }
    // The real session needs the project's options, so this one holds the errors of reading them.
    let (storage, mut reporter) = (Storage::default(), Reporter::new(cli.common.message_format));
    let mut session = Session::new(&storage, Default::default(), Default::default(), Checks::none());
    let completed = project::complete(&session, cli, &matches);
    reporter.flush(&mut session);
    completed.map_or(reporter.failure_status(), |cli| run(&cli, &matches))
}

fn run(cli: &Cli, matches: &ArgMatches) -> u8 {
    let (mut options, watch, storage) = (cli.common.options(), cli.common.watch(), Storage::default());
    let selected = cli.common.check().and_then(|()| select_pipeline(&watch, &mut options));
    let mut session = Session::new(&storage, options, watch, cli.common.checks());
    session.linking = cli.common.linking();
    let mut reporter = Reporter::new(cli.common.message_format);
    cli.common.warnings().for_each(|warning| session.cx.report(warning));
    let outcome = session.or_stop(selected).and_then(|()| match &cli.command {
        Some(_) if !cli.files.is_empty() => Err(session.usage("files come after the command")),
        Some(Command::Check(_) | Command::Lower { .. } | Command::Refine { .. })
            if cli.common.max_stack.is_some() =>
        {
            Err(session.usage(
                "`--max-stack` needs the real frames; use it with `build`, `run`, `validate` or `report`",
            ))
        }
        Some(command) => execute(&mut session, &mut reporter, command, &cli.common, matches),
        None => dump(&mut session, &cli.files),
    });
    session.explain_empty_dump();
    reporter.flush(&mut session);
    if cli.common.stats {
        session.count_goals();
        session.count_memory();
    }
    reporter.figures(&session, cli.common.stats, cli.common.time_passes);
    match outcome {
        Ok(status) => status,
        Err(Stop::Done) => 0,
        Err(Stop::Failed) => reporter.failure_status(),
    }
}

/// Gives the exit status. A command that runs a program calls `reporter.flush` first.
fn execute(
    session: &mut Session,
    reporter: &mut Reporter,
    command: &Command,
    common: &options::Common,
    matches: &ArgMatches,
) -> Step<u8> {
    match command {
        Command::New { name } => new::run(session, name, matches.subcommand().map_or(matches, |it| it.1))?,
        Command::Check(inputs) => {
            let unit = session.load(&inputs.files)?;
            let unit = session.check(unit)?;
            session.expect::<crate::ir::tree::checked::Program>(unit)?;
        }
        Command::Lower { inputs, output } => {
            let unit = session.load(&inputs.files)?;
            let module = session.module(unit)?;
            session.write_text(output, &Unit::Sysi(module).dump(session.cx.arena))?;
        }
        Command::Refine { inputs, module } => session.refine(&inputs.files, module.as_deref())?,
        Command::Build { inputs, output, depfile, map } => {
            let output = output
                .as_ref()
                .ok_or_else(|| session.usage("say where to write, with `--output <OUT>` or `-o`"))?;
            let unit = session.load(&inputs.files)?;
            // As an input, it is listed for Make and is never overwritten.
            common.project.as_ref().map(|path| session.read_file(path)).transpose()?;
            session.build_file(unit, output, depfile.as_deref(), map.as_deref())?;
        }
        Command::Validate { inputs, binary } => session.validate(&inputs.files, binary.as_deref())?,
        Command::Run { inputs, simulation, gdb } => {
            return run::run(session, reporter, &inputs.files, simulation, common.stats, gdb.as_deref());
        }
        Command::Test { inputs, testing } => return test::run(session, reporter, &inputs.files, testing),
        Command::Sim { executable, simulation } => {
            return run::sim(session, reporter, executable, simulation);
        }
        Command::Report(inputs) => report::run(session, &inputs.files, reporter.format)?,
        Command::Interp { inputs, contracts, adversary } => {
            return interp::run(session, reporter, &inputs.files, *contracts, *adversary);
        }
        Command::Opt { dump, passes, output } => passes::opt(session, dump, passes, output)?,
        Command::Passes { dialect } => session.print(dialect.map_or_else(passes::list, passes::grammar))?,
        Command::Explore { inputs, output } => {
            let unit = session.load(&inputs.files)?;
            let (page, status) = crate::explore::page(session, unit)?;
            return session.write_text(output, &page).map(|()| status);
        }
        Command::Svd { file, output } => tools::svd(session, file, output)?,
        Command::Doc { files, output } => tools::doc(session, files, output)?,
        Command::Fmt { files, check } => return tools::fmt(session, files, *check),
        Command::Lsp { .. } => {
            let (options, checks) = (session.cx.options.clone(), session.checks.clone());
            let matches = matches.clone();
            let of_project = Box::new(move |session: &Session, source: &Path| {
                let found = project::for_editor(session, source, &matches)?;
                Ok(found.map(|common| (common.options(), common.checks())))
            });
            return Ok(crate::lsp::serve(crate::lsp::Setup { options, checks, of_project }));
        }
        Command::Explain { code } => session.print(session.or_stop(tools::explain(code.as_deref()))?)?,
        Command::Doctor => return tools::doctor(session),
        Command::Completions { shell } => session.print(tools::completions(*shell))?,
        Command::Layout(inputs) => layout::run(session, &inputs.files)?,
    }
    Ok(0)
}

/// With no command, the passes run without their checks, as far as the last dump.
fn dump(session: &mut Session, files: &[PathBuf]) -> Step<u8> {
    let watch = &mut session.manager.watch;
    if files.is_empty() || (watch.dump_after.is_empty() && watch.dump_before.is_empty()) {
        let first = files.first().map(|file| file.to_string_lossy()).unwrap_or_default();
        let commands = Cli::command();
        let error = crate::ir::Diagnostic::error(
            crate::ir::Code::Usage,
            crate::ir::Span::NONE,
            "expected a command, or `--dump-after` and a file",
        );
        return session
            .or_stop(Err(error.suggest(&first, commands.get_subcommands().map(clap::Command::get_name))));
    }
    (watch.stop_after_dumps, session.checks) = (true, Checks::none());
    let unit = session.load(files)?;
    let unit = session.optimise(unit)?;
    let unit = session.run_stage(Stage::C, unit)?;
    let unit = session.run_stage(Stage::Machine, unit)?;
    session.manager.before(&session.cx, crate::manager::ENCODE, &unit)?;
    let watch = &session.manager.watch;
    match watch.dump_after.iter().chain(&watch.dump_before).find(|&name| name != "all") {
        Some(missed) => Err(session.usage(format!("`{missed}` does not run on this input"))),
        None => Ok(0),
    }
}
