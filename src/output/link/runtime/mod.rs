//! The run-time: start-up, input and output, the allocator, and what compiled code calls.
//!
//! It is assembly text that our assembler and GNU's both take. Each function has a section of its
//! own, so a program carries only what it uses, and is weak, so a user's file can replace it.

use std::fmt::Write;

use super::{Object, assemble};
use crate::ir::{Platform, Sources, Span, Target};

/// The functions behind RV32's 64-bit `div`, `divu`, `rem` and `remu`, in that order.
pub const DIVISION: [&str; 4] = ["sysi_div", "sysi_divu", "sysi_rem", "sysi_remu"];

/// An upper bound on the size of the run-time's code.
pub const CODE_SIZE: u64 = 8192;

/// The most stack that a call of any function of the run-time takes, with the hooks it has itself.
pub const STACK_USE: u64 = 64;

#[derive(Clone, Copy, Debug, Default)]
pub struct Runtime {
    pub target: Target,
    pub platform: Platform,
    /// Whether `main` returns the exit status.
    pub main_returns_status: bool,
    /// Whether part of the program runs in user mode.
    pub user_mode: bool,
    /// On bare metal, in bytes, if not the usual ones.
    pub stack_size: Option<u64>,
    pub heap_size: Option<u64>,
}

impl Runtime {
    pub fn text(&self) -> String {
        let (platform, stack, heap) = match self.platform {
            Platform::Linux => (include_str!("linux.s"), 0, 0),
            Platform::Virt => (
                include_str!("virt.s"),
                self.stack_size.unwrap_or(8 << 20),
                self.heap_size.unwrap_or(96 << 20),
            ),
        };
        let settings = [
            ("MAIN_RETURNS_STATUS", self.main_returns_status.into()),
            ("BARE_METAL", (self.platform == Platform::Virt).into()),
            ("USER_MODE", self.user_mode.into()),
            ("STACK_SIZE", stack.next_multiple_of(16)),
            ("HEAP_SIZE", heap & !15),
        ];
        let mut text = String::new();
        for (name, value) in settings {
            let _ = writeln!(text, "    .equ .L{name}, {value}");
        }
        let division = if self.target == Target::Rv32 { include_str!("divide.s") } else { "" };
        text + &for_target(
            &[include_str!("heap.s"), platform, include_str!("memory.s"), division],
            self.target,
        )
    }

    pub fn object(&self) -> Object {
        object(self.text(), self.target)
    }
}

/// The [`DIVISION`] functions alone, for an RV32 library.
pub fn division_text() -> String {
    for_target(&[include_str!("divide.s")], Target::Rv32)
}

pub fn division_object() -> Object {
    object(division_text(), Target::Rv32)
}

/// Joins the parts. In them `lx`, `sx` and `.xword` are of the size of a register, `.LWORD`.
fn for_target(parts: &[&str], target: Target) -> String {
    let (load, store, datum) =
        if target == Target::Rv64 { ("ld", "sd", ".dword") } else { ("lw", "sw", ".word") };
    let mut text = format!("    .equ .LWORD, {}\n{}", target.register_bytes(), include_str!("prelude.s"));
    for line in parts.iter().flat_map(|part| part.lines()) {
        let word = line.split_whitespace().find(|word| !word.ends_with(':')).unwrap_or_default();
        match [("lx", load), ("sx", store), (".xword", datum)]
            .into_iter()
            .find(|&(generic, _)| generic == word)
        {
            Some((generic, sized)) => text += &line.replacen(generic, sized, 1),
            None => text += line,
        }
        text.push('\n');
    }
    text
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
