//! `allocated` -> `allocated`: a move, reload or constant that is overwritten unread is dropped.
//! That happens to a constant which lost its register before its first use.

use super::analysis::remove_dead;
use crate::ir::machine::allocated::*;
use crate::passes::Context;
use crate::riscv::Reg;

pub fn run(_: &Context, mut module: Module) -> Module {
    for function in &mut module.functions {
        remove_dead(function, |instr, live| {
            if let Instr::At(at) = instr {
                at.notes.retain(|note| match &note.place {
                    Place::InRegister(place) => place.reg == Reg::ZERO || live.contains(place.reg.into()),
                    Place::Spilled(_) => true,
                });
            }
        });
    }
    module
}
