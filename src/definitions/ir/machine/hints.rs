//! What the back end tells `validate` about the code that it made. None of it is trusted: a wrong
//! hint can only make the check fail.
//!
//! An offset in the stack counts from `sp` on entry, so the function's own frame is below zero.

use std::ops::Range;

use crate::ir::graph::{Label, Value};
use crate::ir::{Float, Name};
use crate::riscv::{Reg, RegSet};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionHints {
    pub name: Name,
    pub frame: Frame,
    /// In order of address, no two at one. The entry has no hint, nor has a block of the module that
    /// has no code of its own. A block whose code was duplicated has several.
    pub blocks: Vec<BlockHint>,
    /// Each holds at every cut that its value's block strictly dominates. A value that is live across
    /// very many blocks is kept so, and no block's hint names it.
    pub homes: Vec<Fact<i64>>,
    /// The argument registers that its calls leave unset.
    pub unread: RegSet,
}

/// From the top: saved registers, slots, spills, and the arguments of calls.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// How far `sp` goes down.
    pub size: u32,
    /// Where `ra` and the callee-saved registers that the function changes are kept.
    pub saved: Vec<(Reg, i64)>,
    /// A slot that no instruction names is left out.
    pub slots: Vec<(Name, i64)>,
    pub spills: Range<i64>,
}

/// The slot in which a handler keeps `fflags`.
pub const FLAGS_SLOT: &str = "%flags";

/// Whenever the code is at `offset`, the module's function is at the start of the block `label`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BlockHint {
    pub label: Label,
    /// In bytes from the function's symbol.
    pub offset: u32,
    /// Whether the prologue has run. If not, `sp`, `ra` and the callee-saved registers are as on entry.
    pub framed: bool,
    /// A value may have several places. A live value has none if it is a constant or the address
    /// of a slot or datum, which the code makes again where it is needed, or if nothing depends on it.
    pub facts: Vec<Fact>,
}

/// `P` is a [`Place`] once registers have been allocated and the frame laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact<P = Place> {
    /// The place holds as many of the value's low bits as fit a register: on RV64, all.
    Low(Value, P),
    /// On RV32, the place holds the value's upper half.
    High(Value, P),
    /// The place is a floating-point register, or as many bytes of the stack, and holds the value in this format.
    Float(Float, Value, P),
    /// On RV32, the place holds the address to which the function writes the buffer that it returns.
    Result(P),
    /// The place holds the address of this local symbol, a table of `j` instructions in the function.
    Table(Name, P),
}

/// A register, or as many bytes of the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Register(Reg),
    Stack(i64),
}

impl<P: Copy> Fact<P> {
    pub fn place(self) -> P {
        match self {
            Fact::Low(_, place)
            | Fact::High(_, place)
            | Fact::Float(.., place)
            | Fact::Table(_, place)
            | Fact::Result(place) => place,
        }
    }

    pub fn map<Q>(self, change: impl FnOnce(P) -> Q) -> Fact<Q> {
        match self {
            Fact::Low(value, place) => Fact::Low(value, change(place)),
            Fact::High(value, place) => Fact::High(value, change(place)),
            Fact::Float(format, value, place) => Fact::Float(format, value, change(place)),
            Fact::Result(place) => Fact::Result(change(place)),
            Fact::Table(name, place) => Fact::Table(name, change(place)),
        }
    }
}

impl Fact<()> {
    /// The name of the slot that is this half of a value's home. No variable of a program has such a name.
    pub fn home(self) -> Option<Name> {
        match self {
            Fact::Low(value, ()) => Some(Name::new(&format!("%{value}.low"))),
            Fact::High(value, ()) => Some(Name::new(&format!("%{value}.high"))),
            Fact::Float(..) | Fact::Result(()) | Fact::Table(..) => None,
        }
    }

    pub fn at_home(slot: Name) -> Option<Fact<()>> {
        let value = Value::parse(slot.as_str().strip_prefix('%')?.split('.').next()?)?;
        [Fact::Low(value, ()), Fact::High(value, ())].into_iter().find(|fact| fact.home() == Some(slot))
    }
}
