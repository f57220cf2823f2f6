//! The machine family: RISC-V instructions in basic blocks, from `selected` to `relaxed`.

#![deny(clippy::wildcard_enum_match_arm)]

mod blocks;
mod classes;
pub mod hints;
pub mod liveness;
mod operands;
mod real;
mod size;
mod terminals;
mod validate;

pub use blocks::{Exit, normalise, number_blocks};
pub use operands::{Code, Operand, Recipe, Role};
pub use real::Real;
pub use size::{Encoded, TABLE_ENTRY};
pub use terminals::{About, Area, Traffic, Var};
pub use validate::validate;

pub use super::graph::{Label, Value};
use super::pool::{Pool, Run};
use super::{Attributes, Bytes, Name, Target};
use crate::riscv::{Condition, Op as Opcode, Reg};

include!(concat!(env!("OUT_DIR"), "/machine.rs"));

/// A function of any dialect, for code that serves several.
pub type Function<I, T> = forms::Function<forms::Slot<forms::Overlay>, forms::Block<Run<I>, T>, Pool<I>>;
