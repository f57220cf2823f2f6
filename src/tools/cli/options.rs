//! The options that every command takes. Scripts are written against these spellings.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::render::Format;
use crate::board::flat::Format as Flat;
use crate::board::{Board, Memory, number};
use crate::driver::Checks;
use crate::driver::board::StackSize;
use crate::driver::build::Linking;
use crate::driver::policy::Policy;
use crate::ir::{Abi, Platform, Target};
use crate::ir::{Code, Diagnostic, Span};
use crate::manager::Watch;
use crate::passes::Options;
use crate::passes::options::{Allocator, Emit, Level};
use crate::smt::Settings;

/// A parser for the words of a `keywords!` enum.
macro_rules! one_of {
    ($ty:ty) => {
        PossibleValuesParser::new(<$ty>::ALL.iter().map(|value| value.as_str()))
            .map(|text| <$ty>::parse(&text).expect("a possible value"))
    };
}
pub(super) use one_of;

fn size(text: &str) -> Result<u64, String> {
    Some(number(text)?).filter(|&bytes| bytes <= 1 << 30).ok_or("the most is 1G".into())
}

fn stack_size(text: &str) -> Result<StackSize, String> {
    if text == "auto" { Ok(StackSize::Auto) } else { size(text).map(StackSize::Bytes) }
}

/// What is flashed is made from an executable.
fn outputs() -> impl TypedValueParser<Value = (Emit, Option<Flat>)> {
    let names = Emit::ALL.iter().map(|emit| emit.as_str()).chain(Flat::ALL.iter().map(|flat| flat.as_str()));
    PossibleValuesParser::new(names).map(|text| (Emit::parse(&text).unwrap_or(Emit::Exe), Flat::parse(&text)))
}

#[derive(Args)]
pub struct Common {
    /// Take the files and options that are not given here from this project [default: with no files, the nearest `sysi.toml`]
    #[arg(long, global = true, value_name = "DIR|FILE")]
    pub project: Option<PathBuf>,

    /// What to write
    #[arg(long, global = true, help_heading = "Code", value_parser = outputs(), default_value = "exe")]
    pub emit: (Emit, Option<Flat>),
    /// The instruction set, as GCC's `-march` spells it, such as `rv32imac` or `rv32ec_zmmul` [default: the board's, or `rv64im`]
    #[arg(long, global = true, help_heading = "Code", value_name = "ISA", value_parser = Target::parse)]
    pub target: Option<Target>,
    /// `linux` is static and uses only system calls; `virt` is `--board virt`
    #[arg(long, global = true, help_heading = "Code", value_parser = one_of!(Platform), default_value = "linux")]
    pub platform: Platform,
    /// Bare metal on a board: `virt`, `sifive-e`, `ch32v003`, or a file that describes one
    #[arg(long, global = true, help_heading = "Code", value_name = "NAME|FILE", value_parser = Board::find)]
    pub board: Option<Board>,
    /// Where code and constants stay, such as `0x20400000:4M`; with `--ram` it needs no board
    #[arg(long, global = true, help_heading = "Code", value_name = "ADDRESS:SIZE", value_parser = Memory::parse)]
    pub flash: Option<Memory>,
    /// Where the data, the stack and the heap are
    #[arg(long, global = true, help_heading = "Code", value_name = "ADDRESS:SIZE", value_parser = Memory::parse)]
    pub ram: Option<Memory>,
    /// How much to optimise; `s` gives the least code
    #[arg(short = 'O', global = true, help_heading = "Code", value_parser = one_of!(Level), default_value = "2")]
    pub level: Level,
    /// The calling convention; `lp64d` is a Linux distribution's [default: the one that GCC gives the target]
    #[arg(long, global = true, help_heading = "Code", value_parser = one_of!(Abi))]
    pub abi: Option<Abi>,
    /// The register allocator; `stack` keeps every value in memory
    #[arg(long, global = true, help_heading = "Code", value_parser = one_of!(Allocator), default_value = "split")]
    pub regalloc: Allocator,
    /// Allocate from this many registers only, reload temporaries included
    #[arg(long, global = true, help_heading = "Code", value_name = "N", value_parser = clap::value_parser!(u8).range(3..=27))]
    pub regs: Option<u8>,
    /// Spill constants like any other value, rather than make them again
    #[arg(long, global = true, help_heading = "Code")]
    pub no_remat: bool,
    /// Describe lines, frames, variables and types to a debugger; the code stays the same
    #[arg(short = 'g', global = true, help_heading = "Code")]
    pub debug: bool,
    /// The address of the first instruction [default: the start of the board's flash, or RAM]
    #[arg(long, global = true, help_heading = "Code", value_name = "ADDRESS", value_parser = number)]
    pub load_address: Option<u64>,
    /// On bare metal, the size of the stack, such as `16K`, or `auto` for the proved bound [default: `auto`; 8M on `virt`]
    #[arg(long, global = true, help_heading = "Code", value_name = "BYTES", value_parser = stack_size)]
    pub stack_size: Option<StackSize>,
    /// On bare metal, the size of the heap [default: the rest of RAM; 96M on `virt`]
    #[arg(long, global = true, help_heading = "Code", value_name = "BYTES", value_parser = size)]
    pub heap_size: Option<u64>,
    /// A function in which user mode starts; repeat for several
    #[arg(long, global = true, help_heading = "Code", value_name = "F")]
    pub user_entry: Vec<String>,
    /// A function that user code reaches by a trap; repeat for several
    #[arg(long, global = true, help_heading = "Code", value_name = "G")]
    pub gate: Vec<String>,

    /// Skip `prove`, with a warning
    #[arg(long, global = true, help_heading = "Proofs")]
    pub no_verify: bool,
    /// Skip `refine` and `validate`, with a warning
    #[arg(long, global = true, help_heading = "Proofs")]
    pub no_validate: bool,
    /// The SMT solver, Z3 or cvc5 [default: `SYSI_SOLVER`, or `z3` beside sysi or on `PATH`]
    #[arg(long, global = true, help_heading = "Proofs", value_name = "PATH")]
    pub solver: Option<PathBuf>,
    /// Neither read nor write the proof cache, which is in `SYSI_CACHE_DIR` or the user's cache directory
    #[arg(long, global = true, help_heading = "Proofs")]
    pub no_cache: bool,
    /// Check this many functions at once [default: one for each core, up to 8]
    #[arg(short, long, global = true, help_heading = "Proofs", value_name = "N")]
    pub jobs: Option<std::num::NonZeroUsize>,
    /// Write each solver query into this directory, as a file that stands alone
    #[arg(long, global = true, help_heading = "Proofs", value_name = "DIR")]
    pub dump_smt: Option<PathBuf>,
    /// Give the solver every goal that is closed without it, as it was written
    #[arg(long, global = true, help_heading = "Proofs")]
    pub recheck: bool,
    /// Show the invariants and the measure that can be inferred for each loop
    #[arg(long, global = true, help_heading = "Proofs")]
    pub show_inferred: bool,
    /// Make each `assume` an error
    #[arg(long, global = true, help_heading = "Proofs")]
    pub deny_assume: bool,
    /// Fail a build in which an entry point may take more bytes of stack, or has no bound
    #[arg(long, global = true, help_heading = "Proofs", value_name = "N")]
    pub max_stack: Option<u64>,
    /// Trust an extern to take at most this much stack; repeat for several
    #[arg(long, global = true, help_heading = "Proofs", value_name = "NAME=BYTES", value_parser = stack_of_extern)]
    pub extern_stack: Vec<(String, u64)>,

    /// Print the program after this pass, or after `all`
    #[arg(long, global = true, help_heading = "Passes", value_name = "PASS")]
    pub dump_after: Vec<String>,
    /// Print the program before this pass, or before `all`
    #[arg(long, global = true, help_heading = "Passes", value_name = "PASS")]
    pub dump_before: Vec<String>,
    /// Write dumps as numbered files in this directory
    #[arg(long, global = true, help_heading = "Passes", value_name = "DIR")]
    pub dump_dir: Option<PathBuf>,
    /// Check scope, types, dominance and operand shapes after each pass
    #[arg(long, global = true, help_heading = "Passes")]
    pub validate_each: bool,
    /// Print how long each pass took
    #[arg(long, global = true, help_heading = "Passes")]
    pub time_passes: bool,

    /// How errors and figures are written to standard error
    #[arg(long, global = true, help_heading = "Messages", value_parser = one_of!(Format), default_value = "human")]
    pub message_format: Format,
    /// Print figures: goals, times, spills and instructions run
    #[arg(long, global = true, help_heading = "Messages")]
    pub stats: bool,
}

fn stack_of_extern(text: &str) -> Result<(String, u64), &'static str> {
    let parsed = text
        .rsplit_once('=')
        .and_then(|(name, bytes)| Some((name.to_owned(), bytes.parse::<u32>().ok()?.into())));
    parsed.ok_or("expected a name and a number of bytes, such as `uart-put=32`")
}

impl Common {
    fn board(&self) -> Option<Board> {
        match (
            self.board.as_ref().or((self.platform == Platform::Virt).then(Board::virt)),
            self.flash,
            self.ram,
        ) {
            (Some(board), flash, ram) => Some(board.clone().with_memories(flash, ram)),
            (None, flash, ram) => Some(Board::bare(self.target.unwrap_or_default(), flash?, ram?)),
        }
    }

    /// Says which options do not go together, if any do not.
    pub fn check(&self) -> Result<(), Diagnostic> {
        match self.flash.or(self.ram).is_some() && self.board().is_none() {
            true => Err(Diagnostic::error(
                Code::Usage,
                Span::NONE,
                "without `--board`, give both `--flash` and `--ram`",
            )),
            false => Ok(()),
        }
    }

    pub fn options(&self) -> Options {
        let board = self.board();
        let target = self.target.or(board.as_ref().map(|board| board.target)).unwrap_or_default();
        Options {
            emit: self.emit.0,
            target: self.abi.and_then(|abi| target.with_abi(abi)).unwrap_or(target),
            platform: if board.is_some() { Platform::Virt } else { Platform::Linux },
            level: self.level,
            user_entries: self.user_entry.clone(),
            gates: self.gate.clone(),
            allocator: self.regalloc,
            register_limit: self.regs,
            spill_constants: self.no_remat,
            ..Options::default()
        }
    }

    pub fn linking(&self) -> Linking {
        let Common { abi, load_address, stack_size, heap_size, debug, .. } = *self;
        Linking { abi, board: self.board(), flat: self.emit.1, load_address, stack_size, heap_size, debug }
    }

    pub fn checks(&self) -> Checks {
        let settings = Settings {
            solver: self.solver.clone(),
            dump: self.dump_smt.clone(),
            recheck: self.recheck,
            jobs: self.jobs.map(usize::from),
            cache: Settings::default_cache().filter(|_| !self.no_cache),
            ..Settings::default()
        };
        Checks {
            verify: !self.no_verify,
            validate: !self.no_validate,
            show_inferred: self.show_inferred,
            settings,
            policy: Policy {
                deny_assume: self.deny_assume,
                max_stack: self.max_stack,
                extern_stack: self.extern_stack.clone(),
            },
        }
    }

    /// A warning for each check that is switched off.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let switches = [
            (self.no_verify, "`--no-verify`: the program is not proved safe, and has no run-time checks"),
            (self.no_validate, "`--no-validate`: the output is not proved to match the source"),
        ];
        switches
            .into_iter()
            .filter(|switch| switch.0)
            .map(|(_, text)| Diagnostic::warning(Code::Unproved, Span::NONE, text))
    }

    pub fn watch(&self) -> Watch {
        Watch {
            dump_before: self.dump_before.clone(),
            dump_after: self.dump_after.clone(),
            dump_dir: self.dump_dir.clone(),
            validate_each: self.validate_each,
            stop_after_dumps: false,
        }
    }
}
