//! Proves that a sysi module does what its source does.
//!
//! Each function is executed symbolically on both sides in step. The source leads. At each branch,
//! join, loop head, call, device access and return, the module's side catches up and must be at the
//! same kind of point with the same values. A loop head is a cut: what the loop writes is replaced
//! by unknowns that both sides share, and must agree again on the way back. That is induction over
//! the rounds. The source's obligations are assumed, and its invariants are not needed.

#![deny(clippy::wildcard_enum_match_arm)]

mod calls;
mod control;
mod declarations;
mod expressions;
mod follow;
mod frame;
mod loops;
mod memory;
mod modes;
mod places;
mod state;

use std::hash::Hash;

use self::declarations::Declarations;
use crate::ir::Diagnostic;
use crate::ir::graph::sysi::{Function, Module};
use crate::ir::tree::checked::Program;
use crate::smt::Engine;

/// What is wrong with a well-formed module: nothing, if it is proved.
pub fn refine(
    program: &Program,
    module: &Module,
    user_entries: &[String],
    gates: &[String],
    engine: &Engine,
) -> Vec<Diagnostic> {
    let arena = bumpalo::Bump::new();
    let declarations = Declarations::new(&arena, program, user_entries, gates);
    let errors = declarations.compare(module);
    if !errors.is_empty() {
        return errors;
    }
    let check = |function: &Function| {
        let key = engine.caches().then(|| {
            let mut key = engine.key("refine");
            declarations.describe(function, &mut key);
            function.hash(&mut key);
            key
        });
        if key.as_ref().is_some_and(|key| engine.recall(key).is_some()) {
            return None;
        }
        let error = frame::check(&declarations, function, engine).err();
        key.filter(|_| error.is_none()).inspect(|key| engine.remember(key, &[]));
        error.map(|error| *error)
    };
    let mut errors: Vec<_> =
        engine.each("refining", &module.functions, check).into_iter().flatten().collect();
    errors.dedup();
    errors
}

#[allow(unused_imports)]
use {crate as refine, sysi_ir as ir, sysi_ir::abi, sysi_smt as smt, sysi_symbolic as symbolic};
