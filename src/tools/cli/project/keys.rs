//! The keys of `sysi.toml`. Each stands for an argument of the command line.
//!
//! None switches a check off or names a program to run, since a project may be a stranger's.

use clap::{Arg, CommandFactory};

use crate::cli::args::Cli;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// A string or a number, as it would follow the flag.
    Word,
    Switch,
    Words,
    /// Paths start from the project's folder.
    Path,
    Paths,
    /// A built-in board's name, or a path.
    Board,
    /// An array of `ADDRESS:PATH`.
    PlacedFiles,
    /// A table, in which `name = value` stands for `NAME=VALUE`.
    Table,
}

pub struct Key {
    pub name: &'static str,
    /// The field of the command line that it fills.
    pub argument: &'static str,
    pub form: Form,
    /// The commands that read it. With none listed, all do.
    commands: &'static [&'static str],
}

const fn key(name: &'static str, argument: &'static str, form: Form) -> Key {
    Key { name, argument, form, commands: &[] }
}

pub static KEYS: [Key; 25] = [
    key("sources", "files", Form::Paths),
    key("board", "board", Form::Board),
    key("platform", "platform", Form::Word),
    key("target", "target", Form::Word),
    key("abi", "abi", Form::Word),
    key("flash", "flash", Form::Word),
    key("ram", "ram", Form::Word),
    key("load-address", "load_address", Form::Word),
    key("stack-size", "stack_size", Form::Word),
    key("heap-size", "heap_size", Form::Word),
    key("optimise", "level", Form::Word),
    key("debug", "debug", Form::Switch),
    key("regalloc", "regalloc", Form::Word),
    key("regs", "regs", Form::Word),
    key("user-entry", "user_entry", Form::Words),
    key("gate", "gate", Form::Words),
    key("deny-assume", "deny_assume", Form::Switch),
    key("max-stack", "max_stack", Form::Word).only(&["build", "run", "validate", "report"]),
    key("extern-stack", "extern_stack", Form::Table),
    key("emit", "emit", Form::Word).only(&["build", "validate", "report"]),
    key("output", "output", Form::Path).only(&["build"]),
    key("limit", "limit", Form::Word).only(&["run", "test"]),
    key("instructions-per-tick", "instructions_per_tick", Form::Word).only(&["run", "test"]),
    key("load", "load", Form::PlacedFiles).only(&["run", "test"]),
    key("disk", "disk", Form::Path).only(&["run"]),
];

/// These mean nothing without a board, so `--platform linux` sets them aside.
pub const OF_A_BOARD: [&str; 8] =
    ["board", "flash", "ram", "load-address", "stack-size", "heap-size", "load", "disk"];

impl Key {
    const fn only(self, commands: &'static [&'static str]) -> Key {
        Key { commands, ..self }
    }

    pub fn is_read_by(&self, command: &str) -> bool {
        self.commands.is_empty() || self.commands.contains(&command)
    }
}

/// Judges values with the parsers of the flags, so that the two cannot differ.
pub struct Parsers(clap::Command);

impl Parsers {
    pub fn new() -> Parsers {
        Parsers(Cli::command())
    }

    pub fn check(&self, key: &Key, value: &std::ffi::OsStr) -> Result<(), String> {
        let command = self.0.find_subcommand(key.commands.first().unwrap_or(&"build")).expect("a command");
        let mut arguments = self.0.get_arguments().chain(command.get_arguments());
        let argument = arguments.find(|it| it.get_id() == key.argument).expect("an argument for each key");
        let alone = Arg::new("value").value_parser(argument.get_value_parser().clone());
        let parsed =
            clap::Command::new("").arg(alone).try_get_matches_from(["".as_ref(), "--".as_ref(), value]);
        parsed.map(drop).map_err(|error| match std::error::Error::source(&error) {
            Some(why) => why.to_string(),
            None => {
                let known: Vec<_> =
                    argument.get_possible_values().iter().map(|it| format!("`{}`", it.get_name())).collect();
                if known.is_empty() {
                    error.kind().to_string()
                } else {
                    format!("expected one of {}", known.join(", "))
                }
            }
        })
    }
}
