//! `allocated` -> `allocated`: a move, reload or constant that is overwritten unread is dropped.
//! That happens to a constant which lost its register before its first use.

use super::analysis::remove_dead;
use sysi_framework::Context;
use sysi_ir::machine::allocated::*;
use sysi_riscv::Reg;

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
