//! Proves that a sysi module does what its source does.
//!
//! Claim: the module has the source's declarations, and each of its functions does what the source's does
//! wherever that meets its obligations. The first is a plain comparison. The second is a
//! [simulation](sysi_simulation) between the meaning of the source, which this crate gives, and that of the IR.

#![deny(clippy::wildcard_enum_match_arm)]

mod calls;
mod declarations;
mod expressions;
mod frame;
mod memory;
mod modes;
mod module;
mod places;
mod state;
mod steps;

use std::hash::Hash;

use self::declarations::Declarations;
use sysi_ir::Diagnostic;
use sysi_ir::graph::sysi::{Function, Module};
use sysi_ir::tree::checked::Program;
use sysi_smt::Engine;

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
