//! The run-time: start-up, input and output, the allocator, and what compiled code calls.
//!
//! It is assembly text that our assembler and GNU's both take. Each function has a section of its
//! own, so a program carries only what it uses, and is weak, so a user's file can replace it.
//!
//! The files in `compiled` are what sysi makes of those in `sysp`. A test builds each again, with every proof.

mod board;
mod floats;

use sysi_board::Board;

pub use self::floats::{FLOAT_CODE_SIZE, FLOAT_STACK_USE, float_text};
use super::{Object, assemble};
use sysi_base::{Calls, Extension, Platform, Sources, Span, Target, Xlen};

/// An upper bound on the size of the run-time's code.
pub const CODE_SIZE: u64 = 8192;

/// The most stack that a call of any function of the run-time takes, with the hooks it has itself.
pub const STACK_USE: u64 = 64;

#[derive(Clone, Copy, Debug, Default)]
pub struct Runtime<'b> {
    pub target: Target,
    pub platform: Platform,
    /// On bare metal, if it is not `virt`.
    pub board: Option<&'b Board>,
    /// Whether `main` returns the exit status.
    pub main_returns_status: bool,
    /// Whether part of the program runs in user mode.
    pub user_mode: bool,
    /// Whether less code matters more than speed.
    pub for_size: bool,
    /// Whether one `jal` reaches all of the program's code.
    pub is_near: bool,
    /// On bare metal, in bytes, if not the board's own.
    pub stack_size: Option<u64>,
    pub heap_size: Option<u64>,
    pub unused: Unused,
    pub needs: Option<&'b Needs>,
}

/// What a program asks of start-up beyond the usual.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// The causes of the interrupts that it handles.
    pub handlers: Vec<u32>,
    /// They run from RAM, so their table must too.
    pub handles_in_ram: bool,
    /// Those of the board's own sections that have something to copy from flash, or to clear.
    pub copied: Vec<usize>,
    pub cleared: Vec<usize>,
    /// Other memory to clear.
    pub zeroed: Vec<std::ops::Range<u64>>,
    /// Where the heap must stop, short of the end of RAM.
    pub heap_end: Option<u64>,
}

/// What a program has turned out not to have, so that start-up need not see to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Unused {
    pub data: bool,
    pub zeroed_data: bool,
    pub code_in_ram: bool,
    pub console: bool,
    /// It is proved, and reaches no device and no other code, so it cannot trap.
    pub traps: bool,
}

impl Runtime<'_> {
    pub fn text(&self) -> String {
        let (board, unused) = (self.board.unwrap_or_else(|| Board::virt()), self.unused);
        let (heap, has_flash) = (self.heap_size.or(board.heap), board.flash.is_some());
        let mut text = equates([
            ("MAIN_RETURNS_STATUS", self.main_returns_status.into()),
            ("BARE_METAL", (self.platform != Platform::Linux).into()),
            ("USER_MODE", self.user_mode.into()),
            ("HAS_FLOATS", self.target.floats().is_some().into()),
            ("IS_NEAR", self.is_near.into()),
        ]);
        let platform = match self.platform {
            Platform::Linux => include_str!("linux.s").to_owned(),
            Platform::Virt => {
                let needs = self.needs.cloned().unwrap_or_default();
                text += &equates([
                    ("STACK_SIZE", self.stack_size.or(board.stack).unwrap_or(0).next_multiple_of(16)),
                    ("HEAP_SIZE", heap.unwrap_or(0) & !15),
                    ("HEAP_TAKES_THE_REST", heap.is_none().into()),
                    ("COPIES_DATA", (has_flash && !unused.data).into()),
                    ("COPIES_CODE", (has_flash && !unused.code_in_ram).into()),
                    ("CLEARS_DATA", (!unused.zeroed_data).into()),
                    ("HEAP_END", needs.heap_end.unwrap_or(board.ram.end())),
                    ("HAS_HANDLERS", (!needs.handlers.is_empty()).into()),
                    ("REPORTS_TRAPS", (board.console.is_some() && !unused.traps).into()),
                ]);
                text += &equates(board::settings(board));
                let setup =
                    board.console.as_ref().filter(|_| !unused.console).map_or(&[][..], |it| &it.setup);
                let [load, store] = board::accesses(board);
                let start = sized(include_str!("bare.s"), [("lc", load), ("sc", store)]);
                board::set_up(setup) + &board::other_memories(&needs) + &start + &board::vector(board, &needs)
            }
        };
        let loops = match (self.target.xlen(), self.for_size) {
            (Xlen::X32, false) => include_str!("compiled/memory.rv32ec.s"),
            (Xlen::X64, false) => include_str!("compiled/memory.rv64ic.s"),
            (Xlen::X32, true) => include_str!("compiled/memory-small.rv32ec.s"),
            (Xlen::X64, true) => include_str!("compiled/memory-small.rv64ic.s"),
        };
        text + &for_target(&[include_str!("heap.s"), &platform, include_str!("memory.s"), loops], self.target)
    }

    pub fn object(&self) -> Object {
        object(self.text(), self.target)
    }
}

/// Only the routines that stand in for instructions, which a library carries itself.
pub fn arithmetic_text(target: Target) -> String {
    for_target(&[], target)
}

pub fn arithmetic_object(target: Target) -> Object {
    object(arithmetic_text(target), target)
}

pub fn float_object(target: Target, wanted: &[sysi_base::Name]) -> Object {
    let alignment = equates([("CODE_ALIGNMENT", target.instruction_alignment())]);
    object(alignment + include_str!("prelude.s") + &float_text(target, wanted), target)
}

fn equates(settings: impl IntoIterator<Item = (impl std::fmt::Display, u64)>) -> String {
    settings.into_iter().map(|(name, value)| format!("    .equ .L{name}, {value}\n")).collect()
}

/// Replaces each instruction that stands for one of several sizes.
fn sized<const COUNT: usize>(text: &str, names: [(&str, &str); COUNT]) -> String {
    let replace = |line: &str| {
        let word = line.split_whitespace().find(|word| !word.ends_with(':')).unwrap_or_default();
        let found = names.iter().find(|&&(generic, _)| generic == word);
        found.map_or(line.to_owned(), |(generic, sized)| line.replacen(generic, sized, 1)) + "\n"
    };
    text.lines().map(replace).collect()
}

/// Joins the parts and the arithmetic. In them `lx`, `sx` and `.xword` are of the size of a register, `.LWORD`.
fn for_target(parts: &[&str], target: Target) -> String {
    let (load, store, datum, pairs) = match target.xlen() {
        Xlen::X32 => ("lw", "sw", ".word", division_of_pairs(target)),
        Xlen::X64 => ("ld", "sd", ".dword", ""),
    };
    let text = equates([
        ("WORD", target.register_bytes().into()),
        ("CODE_ALIGNMENT", target.instruction_alignment()),
        ("EMBEDDED", (target.calls == Calls::Embedded).into()),
        ("MULTIPLIES", target.has(Extension::Zmmul).into()),
        ("DIVIDES", target.has(Extension::M).into()),
    ]);
    let registers = if target.has(Extension::M) { "" } else { include_str!("arithmetic.s") };
    let parts =
        [&[include_str!("prelude.s")], parts, &[pairs, registers, include_str!("secrets.s")]].concat();
    text + &sized(&parts.concat(), [("lx", load), ("sx", store), (".xword", datum)])
}

fn division_of_pairs(target: Target) -> &'static str {
    match (target.has(Extension::M), target.calls == Calls::Embedded) {
        (true, true) => include_str!("compiled/divide.rv32emc.s"),
        (true, false) => include_str!("compiled/divide.rv32imc.s"),
        (false, true) => include_str!("compiled/divide-bits.rv32ec.s"),
        (false, false) => include_str!("compiled/divide-bits.rv32ic.s"),
    }
}

fn object(text: String, target: Target) -> Object {
    let storage = typed_arena::Arena::new();
    let file = Sources::new(&storage).add("run-time", text);
    let mut object = assemble(file, target).unwrap_or_else(|errors| {
        panic!(
            "the run-time does not assemble: {}: {}",
            &file.text[file.range(errors[0].span)],
            errors[0].message
        )
    });
    // The text is not among the compilation's sources.
    object.symbols.iter_mut().for_each(|symbol| symbol.span = Span::NONE);
    let relocations = object.sections.iter_mut().flat_map(|section| &mut section.relocations);
    relocations.for_each(|relocation| relocation.span = Span::NONE);
    object
}
