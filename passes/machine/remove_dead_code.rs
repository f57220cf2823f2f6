//! `copies-explicit` -> `copies-explicit`: an instruction that only computes a value which nothing
//! needs is dropped, and so is each hint about a register that is not live.

use super::analysis::remove_dead;
use sysi_framework::Context;
use sysi_ir::machine::copies_explicit::*;

pub fn run(_: &Context, mut module: Module) -> Module {
    module.functions.iter_mut().for_each(remove);
    module
}

pub(crate) fn remove(function: &mut Function) {
    remove_dead(function, |instr, live| {
        if let Instr::At(at) = instr {
            at.notes.retain(|note| match &note.place {
                Place::InVirtual(place) => live.contains(place.var),
                Place::InRegister(_) => true,
            });
        }
    });
}
