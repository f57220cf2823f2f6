//! The run-time: start-up, input and output, the allocator, and what compiled code calls.
//!
//! It is assembly text that our assembler and GNU's both take. Each function has a section of its
//! own, so a program carries only what it uses, and is weak, so a user's file can replace it.

use super::{Object, assemble};
use crate::ir::{Calls, Extension, Platform, Sources, Span, Target, Xlen};

/// An upper bound on the size of the run-time's code.
pub const CODE_SIZE: u64 = 8192;

/// The most stack that a call of any function of the run-time takes, with the hooks it has itself.
pub const STACK_USE: u64 = 64;

/// The size of the stack on bare metal, unless another is asked for.
pub const USUAL_STACK: u64 = 8 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Runtime {
    pub target: Target,
    pub platform: Platform,
    /// Whether `main` returns the exit status.
    pub main_returns_status: bool,
    /// Whether part of the program runs in user mode.
    pub user_mode: bool,
    /// Whether less code matters more than speed.
    pub for_size: bool,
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
                self.stack_size.unwrap_or(USUAL_STACK),
                self.heap_size.unwrap_or(96 << 20),
            ),
        };
        let settings = [
            ("MAIN_RETURNS_STATUS", self.main_returns_status.into()),
            ("BARE_METAL", (self.platform == Platform::Virt).into()),
            ("USER_MODE", self.user_mode.into()),
            ("FOR_SIZE", self.for_size.into()),
            ("STACK_SIZE", stack.next_multiple_of(16)),
            ("HEAP_SIZE", heap & !15),
        ];
        let parts = [include_str!("heap.s"), platform, include_str!("memory.s")];
        equates(&settings) + &for_target(&parts, self.target)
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

fn equates(settings: &[(&str, u64)]) -> String {
    settings.iter().map(|(name, value)| format!("    .equ .L{name}, {value}\n")).collect()
}

/// Joins the parts and the arithmetic. In them `lx`, `sx` and `.xword` are of the size of a register, `.LWORD`.
fn for_target(parts: &[&str], target: Target) -> String {
    let (load, store, datum, pairs) = match target.xlen() {
        Xlen::X32 => ("lw", "sw", ".word", include_str!("divide.s")),
        Xlen::X64 => ("ld", "sd", ".dword", ""),
    };
    let mut text = equates(&[
        ("WORD", target.register_bytes().into()),
        ("CODE_ALIGNMENT", target.instruction_alignment()),
        ("EMBEDDED", (target.calls == Calls::Embedded).into()),
        ("MULTIPLIES", target.has(Extension::Zmmul).into()),
        ("DIVIDES", target.has(Extension::M).into()),
    ]);
    let registers = if target.has(Extension::M) { "" } else { include_str!("arithmetic.s") };
    let parts = [&[include_str!("prelude.s")], parts, &[pairs, registers]].concat();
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
