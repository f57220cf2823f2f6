//! The commands. Scripts are written against these spellings.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use super::run::Simulation;
use super::test::Testing;
use crate::ir::Dialect;

use super::options::{Common, one_of};

/// Proves a sysp program safe, compiles it for RISC-V, and proves the machine code right.
#[derive(Parser)]
#[command(name = "sysi", version, arg_required_else_help = true, subcommand_precedence_over_arg = true)]
#[command(
    override_usage = "sysi <COMMAND> [OPTIONS] [FILE]...\n       sysi --dump-after <PASS> [OPTIONS] <FILE>..."
)]
#[command(
    after_help = "Examples:\n  sysi run tour.sysp\n  sysi build tour.sysp -o tour\n  sysi --dump-after=desugar-for tour.sysp"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// With no command: the program to dump
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
pub struct Inputs {
    /// Source files, or one dump; `-` is standard input [default: the `sources` of `sysi.toml`]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a project: a folder with a program, a test and a `sysi.toml` that keeps the options given here
    #[command(after_help = "Example: sysi new blink --board sifive-e")]
    New {
        /// The folder
        name: PathBuf,
    },
    /// Check names, types and ownership, and then every proof
    #[command(after_help = "Example: sysi check parser.sysp --message-format short")]
    Check(Inputs),
    /// Check, and write the unoptimised sysi module
    #[command(after_help = "Example: sysi lower parser.sysp -o parser.sysi")]
    Lower {
        #[command(flatten)]
        inputs: Inputs,
        /// Where to write the module
        #[arg(short, long, value_name = "M.sysi", default_value = "-")]
        output: PathBuf,
    },
    /// Prove that the lowering, or a given module, does what the source does
    #[command(after_help = "Example: sysi refine parser.sysp --module parser.sysi")]
    Refine {
        #[command(flatten)]
        inputs: Inputs,
        /// The module to prove, in place of the compiler's own
        #[arg(long, value_name = "M.sysi")]
        module: Option<PathBuf>,
    },
    /// Check, compile, and prove the machine code; the output is written only if all hold
    #[command(after_help = "Example: sysi build parser.sysp entry.s --emit obj -o parser.o")]
    Build {
        #[command(flatten)]
        inputs: Inputs,
        /// Where to write the result; `-` is standard output [default: in a project, a file in its `build` folder]
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
        /// Also write a rule for Make that lists the files which were read
        #[arg(long, value_name = "FILE")]
        depfile: Option<PathBuf>,
        /// Also write where every symbol is, and how full each memory is
        #[arg(long, value_name = "FILE")]
        map: Option<PathBuf>,
    },
    /// Prove that the machine code, or that in a given file, does what the module does
    #[command(after_help = "Example: sysi validate parser.sysp --binary parser.o")]
    Validate {
        #[command(flatten)]
        inputs: Inputs,
        /// A file that `build` wrote with the same options, or an executable that another linker made from such an object
        #[arg(long, value_name = "OUT")]
        binary: Option<PathBuf>,
    },
    /// Build, and run the program on the simulator
    #[command(after_help = "Example: sysi run wc.sysp --stats < notes.txt")]
    Run {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        simulation: Simulation,
        /// Build with `-g` and wait for gdb, at this Unix socket or on standard input and output
        #[arg(long, value_name = "SOCKET", num_args = 0..=1, require_equals = true, default_missing_value = "-")]
        gdb: Option<PathBuf>,
    },
    /// Run the `test` declarations, and with `--random` each function too
    #[command(after_help = "Example: sysi test parser.sysp --random 1000")]
    Test {
        #[command(flatten)]
        inputs: Inputs,
        #[command(flatten)]
        testing: Testing,
    },
    /// Run a static RISC-V executable on the simulator; with `--board`, also a `bin` or `hex` image
    #[command(after_help = "Example: sysi sim kernel.elf --limit 1000000 --trace")]
    Sim {
        #[arg(value_name = "ELF")]
        executable: PathBuf,
        #[command(flatten)]
        simulation: Simulation,
    },
    /// Build, and say what is proved, what is assumed, what terminates and how much stack is needed
    #[command(after_help = "Example: sysi report driver.sysp --emit obj --message-format json")]
    Report(Inputs),
    /// Interpret source, or a dump of any dialect, without proving it
    #[command(after_help = "Example: sysi interp wc.sysp --contracts < notes.txt")]
    Interp {
        #[command(flatten)]
        inputs: Inputs,
        /// Check every specification while running
        #[arg(long)]
        contracts: bool,
        /// Also play other tasks, devices and externs, doing whatever their contracts allow
        #[arg(long, value_name = "SEED")]
        adversary: Option<u64>,
    },
    /// Read and validate a dump of any dialect, run passes on it, and print the result
    #[command(
        after_help = "Example: sysi --dump-after=desugar-forms gcd.sysp | sysi opt - --pass desugar-for"
    )]
    Opt {
        #[arg(value_name = "DUMP")]
        dump: PathBuf,
        /// A pass to run; repeat for several
        #[arg(long = "pass", value_name = "PASS")]
        passes: Vec<String>,
        /// Where to write the result
        #[arg(short, long, value_name = "OUT", default_value = "-")]
        output: PathBuf,
    },
    /// List the passes in order, or print one dialect's grammar
    #[command(after_help = "Example: sysi passes --dialect ssa-blocks")]
    Passes {
        /// Print this dialect's whole grammar
        #[arg(long, value_name = "NAME", value_parser = one_of!(Dialect), hide_possible_values = true)]
        dialect: Option<Dialect>,
    },
    /// Show each struct's offsets and padding, and how each function's arguments travel
    #[command(after_help = "Example: sysi layout parser.sysp --target rv32im")]
    Layout(Inputs),
    /// Write the program through every pass, as one page that works offline
    #[command(after_help = "Example: sysi explore tour.sysp -o tour.html")]
    Explore {
        #[command(flatten)]
        inputs: Inputs,
        /// Where to write the page
        #[arg(short, long, value_name = "OUT.html")]
        output: PathBuf,
    },
    /// Write the `device` and `mmio` declarations of a CMSIS-SVD file
    #[command(after_help = "Example: sysi svd e310x.svd --target rv32imac -o e310x.sysp")]
    Svd {
        #[arg(value_name = "FILE")]
        file: PathBuf,
        /// Where to write the declarations
        #[arg(short, long, value_name = "OUT.sysp", default_value = "-")]
        output: PathBuf,
    },
    /// Write a reference from comments and contracts, as Markdown; with no file, that of the standard library
    #[command(after_help = "Example: sysi doc parser.sysp std/ring.sysp -o reference.md")]
    Doc {
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Where to write it
        #[arg(short, long, value_name = "OUT.md", default_value = "-")]
        output: PathBuf,
    },
    /// Format source files in place; `-` goes from standard input to standard output
    #[command(after_help = "Example: sysi fmt --check parser.sysp")]
    Fmt {
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Change nothing, and exit with 1 if a file is not formatted
        #[arg(long)]
        check: bool,
    },
    /// Serve an editor over the Language Server Protocol, on standard input and output
    #[command(after_help = "Example: sysi lsp --target rv32im")]
    Lsp {
        /// Some editors always say this; there is no other way to connect
        #[arg(long, hide = true)]
        stdio: bool,
        /// Some editors say this too; `initialize` gives the same number
        #[arg(long = "clientProcessId", hide = true, value_name = "ID")]
        client_process_id: Option<String>,
    },
    /// Show a failing example of an error code and its repair, or list the codes
    #[command(after_help = "Example: sysi explain overflow")]
    Explain {
        /// The word in `error[...]`
        code: Option<String>,
    },
    /// Say which solver and tools were found
    #[command(after_help = "Example: sysi doctor --solver cvc5")]
    Doctor,
    /// Print a script of completions for a shell
    #[command(
        after_help = "Example: sysi completions bash > ~/.local/share/bash-completion/completions/sysi"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Command {
    /// The program, for a command that reads one.
    pub fn inputs(&self) -> Option<&Inputs> {
        match self {
            Command::Check(inputs)
            | Command::Report(inputs)
            | Command::Layout(inputs)
            | Command::Lower { inputs, .. }
            | Command::Refine { inputs, .. }
            | Command::Build { inputs, .. }
            | Command::Validate { inputs, .. }
            | Command::Run { inputs, .. }
            | Command::Test { inputs, .. }
            | Command::Interp { inputs, .. }
            | Command::Explore { inputs, .. } => Some(inputs),
            _ => None,
        }
    }
}
