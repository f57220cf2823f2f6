//! Projects: a `sysi.toml` gives the arguments that the command line leaves out.
//!
//! Claim: a key means what its flag means, since it becomes that flag's default and goes through its parser.

mod file;
pub(super) mod keys;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::parser::ValueSource;
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use self::file::Setting;
use super::args::{Cli, Command};
use super::options::Common;
use crate::driver::{Session, Step, Stop};
use crate::ir::{Code, Diagnostic, Platform, Span};
use crate::passes::options::Emit;

pub const FILE_NAME: &str = "sysi.toml";

pub struct Project {
    /// Its `sysi.toml`.
    pub path: PathBuf,
    settings: Vec<Setting>,
}

/// The `sysi.toml` in this folder, or in the nearest one above it. Where it can, the path starts from the working
/// folder, so that messages are short and a build does not depend on where the project lies.
fn nearest(folder: &Path) -> Option<PathBuf> {
    let folder = folder.ancestors().find_map(|folder| folder.canonicalize().ok())?;
    let root = folder.ancestors().find(|folder| folder.join(FILE_NAME).symlink_metadata().is_ok())?;
    let working = std::env::current_dir().unwrap_or_default();
    let relative = working.strip_prefix(root).map(|below| below.components().map(|_| "..").collect());
    Some(relative.unwrap_or_else(|_| root.to_owned()).join(FILE_NAME))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Project {
    /// Errors go to the session.
    pub fn read(session: &Session, path: PathBuf) -> Step<Project> {
        let settings = file::read(session.read_file(&path)?, path.parent().unwrap_or(Path::new("")));
        Ok(Project { settings: settings.map_err(|errors| Stop::with_all(&session.cx, errors))?, path })
    }

    /// The project that a source file lies in, if any. The file need not have been saved yet.
    pub fn of_source(session: &Session, source: &Path) -> Step<Option<Project>> {
        nearest(folder_of(source)).map(|path| Project::read(session, path)).transpose()
    }

    /// The options that it gives to every command.
    pub fn common(&self, session: &Session) -> Step<Common> {
        Ok(self.parse(session, "lsp", &["sysi".into(), "lsp".into()], &[])?.common)
    }

    fn setting(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.key.name == name)
    }

    /// Parses a command line, with the settings as its defaults.
    fn parse(&self, session: &Session, command: &str, line: &[OsString], set_aside: &[&str]) -> Step<Cli> {
        let mut parser = Cli::command();
        for Setting { key, values, .. } in &self.settings {
            let with_default = |argument: clap::Arg| match argument.get_id() == key.argument {
                true => argument.default_values(values.iter().map(|value| value.0.clone())),
                false => argument,
            };
            if key.is_read_by(command) && !set_aside.contains(&key.name) {
                parser = match key.name {
                    "sources" => parser,
                    _ => parser.mut_args(with_default),
                };
                parser = parser.mut_subcommand(command, |command| command.mut_args(with_default));
            }
        }
        let cli = parser.try_get_matches_from(line).and_then(|matches| Cli::from_arg_matches(&matches));
        cli.map_err(|error| session.usage(error.to_string()))
    }

    fn check_sources(&self, session: &Session) -> Step<()> {
        let sources = self.setting("sources");
        let Some(Setting { values, .. }) = sources.filter(|it| !it.values.is_empty()) else {
            let message = format!("`{}` lists no `sources`", self.path.display());
            let error = Diagnostic::error(Code::Usage, sources.map_or(Span::NONE, |it| it.span), message);
            return session.or_stop(Err(error.note("write, for example, `sources = [\"main.sysp\"]`")));
        };
        values.iter().try_for_each(|(path, span)| {
            session.or_stop(std::fs::metadata(path).map(drop).map_err(|why| {
                let message = format!("`sources` lists `{}`, which cannot be read: {why}", path.display());
                Diagnostic::error(Code::Usage, *span, message)
            }))
        })
    }

    /// `build/NAME.elf` and the like, where the name is the folder's.
    fn usual_output(&self, common: &Common) -> PathBuf {
        let folder = folder_of(&self.path).canonicalize().unwrap_or_default();
        let mut name = folder.file_name().unwrap_or("program".as_ref()).to_owned();
        name.push(".");
        name.push(match (common.emit.1, common.emit.0.as_str()) {
            (Some(flat), _) => flat.as_str(),
            _ if common.emit.0 == Emit::Exe => "elf",
            (_, "obj") => "o",
            (_, "asm") => "s",
            (_, "header") => "h",
            (_, other) => other,
        });
        self.path.with_file_name("build").join(name)
    }
}

pub(super) fn is_given(arguments: &ArgMatches, id: &str) -> bool {
    arguments.ids().any(|it| it == id) && arguments.value_source(id) == Some(ValueSource::CommandLine)
}

/// Whether a project may have something to add. Named files stand alone, so no script changes its meaning in one.
pub(super) fn is_wanted(cli: &Cli) -> bool {
    let Some(command) = &cli.command else { return cli.common.project.is_some() };
    cli.common.project.is_some() || command.inputs().is_some_and(|inputs| inputs.files.is_empty())
}

/// Adds the project's settings to a command line, which `cli` and `matches` both hold.
pub(super) fn complete(session: &Session, cli: Cli, matches: &ArgMatches) -> Step<Cli> {
    let is_editor = matches!(cli.command, Some(Command::Lsp { .. }));
    let inputs = cli.command.as_ref().and_then(Command::inputs);
    if !is_editor && inputs.is_none() {
        return Err(session.usage("`--project` goes with a command that reads a program, or with `lsp`"));
    }
    let project = match named(&cli).or_else(|| nearest(Path::new("."))) {
        Some(path) => Project::read(session, path)?,
        None => {
            let message =
                format!("no `<FILE>` is given, and there is no `{FILE_NAME}` in this folder or above it");
            let error = Diagnostic::error(Code::Usage, Span::NONE, message);
            return session.or_stop(Err(error.note("`sysi new NAME` starts a project")));
        }
    };
    if inputs.is_some_and(|inputs| inputs.files.is_empty()) {
        project.check_sources(session)?;
    }
    apply(session, project, &cli, matches)
}

fn named(cli: &Cli) -> Option<PathBuf> {
    cli.common.project.clone().map(|it| if it.is_dir() { it.join(FILE_NAME) } else { it })
}

/// The options of `sysi lsp` for one source file, if `--project` names a project or the file lies in one.
pub(super) fn for_editor(session: &Session, source: &Path, matches: &ArgMatches) -> Step<Option<Common>> {
    let cli = Cli::from_arg_matches(matches).map_err(|error| session.usage(error.to_string()))?;
    let project = match named(&cli) {
        Some(path) => Some(Project::read(session, path)?),
        None => Project::of_source(session, source)?,
    };
    project.map(|project| Ok(apply(session, project, &cli, matches)?.common)).transpose()
}

fn apply(session: &Session, project: Project, cli: &Cli, matches: &ArgMatches) -> Step<Cli> {
    let (command, arguments) = matches.subcommand().expect("a command");
    let set_aside: &[&str] = match cli.common.platform {
        _ if !is_given(arguments, "platform") => &[],
        Platform::Linux => &keys::OF_A_BOARD,
        Platform::Virt => &["board"],
    };
    let mut cli = project.parse(session, command, &std::env::args_os().collect::<Vec<_>>(), set_aside)?;
    if is_given(arguments, "extern_stack") {
        let mut others = project.common(session)?.extern_stack;
        others.retain(|other| cli.common.extern_stack.iter().all(|given| given.0 != other.0));
        cli.common.extern_stack.extend(others);
    }
    if let (Err(_), Some(memory)) = (cli.common.check(), project.setting("flash").or(project.setting("ram")))
    {
        let message = "without a `board`, give both `flash` and `ram`";
        return session.or_stop(Err(Diagnostic::error(Code::Usage, memory.span, message)));
    }
    if let Some(Command::Build { output, .. }) = &mut cli.command
        && !is_given(arguments, "output")
    {
        // The project's `output` is named for what the project emits.
        let stated = output.take().filter(|_| !is_given(arguments, "emit"));
        let folder = folder_of(output.insert(stated.unwrap_or_else(|| project.usual_output(&cli.common))));
        std::fs::create_dir_all(folder)
            .map_err(|why| session.usage(format!("cannot make the folder `{}`: {why}", folder.display())))?;
    }
    cli.common.project = Some(project.path);
    Ok(cli)
}
