//! The choices that change what the passes do.
//!
//! Claim: these are plain values. The passes after `checked` are proved whichever they are given.

use crate::ir::keyword::keywords;
use crate::ir::{Platform, Target};

keywords! {
    #[derive(Default)]
    pub enum Emit {
        #[default]
        Exe = "exe",
        Obj = "obj",
        Asm = "asm",
        C = "c",
        Header = "header",
    }
}

keywords! {
    #[derive(Default)]
    pub enum Level {
        None = "0",
        #[default]
        Full = "2",
        /// The least code.
        Size = "s",
    }
}

/// What the optimiser works for. Passes ask this, so a new level has to say.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Speed,
    Size,
}

impl Level {
    /// `None` if nothing is optimised.
    pub fn aim(self) -> Option<Aim> {
        match self {
            Level::None => None,
            Level::Full => Some(Aim::Speed),
            Level::Size => Some(Aim::Size),
        }
    }

    pub fn is_for_size(self) -> bool {
        self.aim() == Some(Aim::Size)
    }
}

keywords! {
    #[derive(Default)]
    pub enum Allocator {
        #[default]
        Split = "split",
        Linear = "linear",
        LinearEvict = "linear-evict",
        Greedy = "greedy",
        Stack = "stack",
    }
}

/// What becomes of the `test` declarations.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Tests {
    #[default]
    Dropped,
    /// Each is a function for the interpreter, and an `expect` is an assertion.
    Interpreted,
    /// The one of this name takes the place of `main`, and an `expect` that fails ends the program.
    Compiled(String),
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub emit: Emit,
    pub target: Target,
    pub platform: Platform,
    pub level: Level,
    pub tests: Tests,
    pub user_entries: Vec<String>,
    pub gates: Vec<String>,
    pub allocator: Allocator,
    /// How many registers the allocator may use, if not all.
    pub register_limit: Option<u8>,
    /// Keep constants in memory like other values, rather than make them again.
    pub spill_constants: bool,
    /// Some function says `(inline always)`, which holds at every level.
    pub must_inline: bool,
    /// `atomic` clears and restores `mstatus.MIE` itself, rather than call the run-time.
    pub masks_inline: bool,
    /// The size of the code that the module is linked with, which decides how far a call may be.
    pub other_code_bytes: u64,
}

impl Options {
    /// Whether the IR is told the bounds that contracts give.
    pub fn states_facts(&self) -> bool {
        self.level.aim().is_some() && self.emit != Emit::C
    }

    /// Whether each variable stays in memory throughout its scope, where a debugger can read and write it.
    /// Whoever limits the registers wants to see the allocator at work on them.
    pub fn keeps_variables(&self) -> bool {
        self.level.aim().is_none() && self.emit != Emit::C && self.register_limit.is_none()
    }

    /// Whether an index's bounds are worth stating, since they may spare it a second register.
    pub fn spreads_facts(&self) -> bool {
        self.target.splits_words() && self.states_facts()
    }

    /// The most instructions that are spent on making a value again, to save spilling it.
    pub fn remake_budget(&self) -> usize {
        if self.spill_constants || self.allocator == Allocator::Stack { 0 } else { 2 }
    }
}
