//! Proves that the instructions in an ELF file do what a sysi module does.
//!
//! Claim: the file holds the module's data, and the code at each function's symbol does what the function does,
//! under the calling convention. The second is a [simulation](sysi_simulation) between the function and its
//! decoded instructions. The two share one memory, so each write to it is an event too.

#![deny(clippy::wildcard_enum_match_arm)]

mod access;
mod calls;
mod code;
mod compute;
mod data;
mod execute;
mod floats;
mod hardware;
mod homes;
mod image;
mod module;
mod operators;
mod reach;
mod sides;
mod slots;
mod start;
mod state;
mod timing;

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use self::code::Code;
pub use self::image::{Image, Location};
pub use self::start::{Expected, Started, start_up};
pub use self::timing::constant_time;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::sysi::{Function, Instr, Module};
use sysi_ir::machine::hints::FunctionHints;
use sysi_ir::{self as ir, Diagnostic, Span, Target, Xlen};
use sysi_riscv::RegSet;
use sysi_smt::Engine;

/// What was proved.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Validated {
    pub functions: usize,
    pub instructions: usize,
}

/// What the check of one function sees of the others.
struct Program {
    target: Target,
    interfaces: Interfaces,
    /// The address of each datum that has an `at`.
    fixed_data: BTreeMap<ir::Name, u64>,
    masks_inline: bool,
    /// All that each function and its callees write.
    reach: FxHashMap<ir::Name, RegSet>,
    /// The argument registers that a local function is proved without, and that its callers therefore need not set.
    unread: FxHashMap<ir::Name, RegSet>,
}

fn error(span: Span, message: String) -> Diagnostic {
    Diagnostic::error(ir::Code::Validate, span, message)
}

/// The module is well formed, and so its types hold. An executable may lack a function that nothing in it calls.
pub fn validate(
    module: &Module,
    hints: &[FunctionHints],
    image: &Image,
    engine: &Engine,
) -> Result<Validated, Vec<Diagnostic>> {
    validate_masking(module, hints, image, engine, false)
}

/// With `masks_inline`, `atomic` means what the bare-metal run-time's functions do, and the code does that itself.
pub fn validate_masking(
    module: &Module,
    hints: &[FunctionHints],
    image: &Image,
    engine: &Engine,
    masks_inline: bool,
) -> Result<Validated, Vec<Diagnostic>> {
    if image.xlen != module.target.xlen() {
        return Err(vec![error(
            Span::NONE,
            format!(
                "the file is for RV{}, and the module for {}",
                if image.xlen == Xlen::X32 { 32 } else { 64 },
                module.target
            ),
        )]);
    }
    let fixed_data = module.data.iter().filter_map(|data| Some((data.name, data.attributes.at?))).collect();
    let hints: FxHashMap<_, _> = hints.iter().map(|hints| (hints.name, hints)).collect();
    let is_kept = |function: &&Function| {
        image.is_object || function.name == "main" || image.symbol(function.name).is_some()
    };
    let read = |function: &Function| {
        let hints = *hints
            .get(&function.name)
            .ok_or_else(|| error(function.span, format!("`{}` has no hints", function.name)))?;
        let code = Code::read(image, function, hints, module.target);
        Ok((hints, code.map_err(|why| error(function.span, format!("`{}` {why}", function.name)))?))
    };
    let functions: Vec<(_, Result<_, Diagnostic>)> =
        module.functions.iter().filter(is_kept).map(|it| (it, read(it))).collect();
    let readable: Vec<_> =
        functions.iter().filter_map(|(it, code)| Some((*it, &code.as_ref().ok()?.1))).collect();
    let local = module.functions.iter().filter(|it| !it.exported);
    let program = Program {
        target: module.target,
        interfaces: Interfaces::of(module),
        fixed_data,
        masks_inline,
        reach: reach::written(&readable),
        unread: local.filter_map(|it| Some((it.name, hints.get(&it.name)?.unread))).collect(),
    };
    let check = |(function, read): &(&Function, Result<(&FunctionHints, Code), Diagnostic>)| {
        let (hints, code) = read.as_ref().map_err(Diagnostic::clone)?;
        let key = engine.caches().then(|| program.key(engine, function, hints, code));
        if key.as_ref().is_none_or(|key| engine.recall(key).is_none()) {
            sides::check(&program, function, hints, code, engine).map_err(|error| *error)?;
            key.inspect(|key| engine.remember(key, &[]));
        }
        Ok(code.instruction_count())
    };
    let (mut errors, mut validated) =
        (data::compare(module, image), Validated { functions: functions.len(), instructions: 0 });
    for result in engine.each("validating", &functions, check) {
        result.map_or_else(|error| errors.push(error), |count| validated.instructions += count);
    }
    errors.dedup();
    if errors.is_empty() { Ok(validated) } else { Err(errors) }
}

/// The hints of `object`, for a file in which a linker may have shortened its instructions. Like any
/// hint, they are only something to prove.
pub fn relink_hints(
    module: &Module,
    hints: &[FunctionHints],
    object: &Image,
    linked: &Image,
) -> Vec<FunctionHints> {
    let functions: FxHashMap<_, _> =
        module.functions.iter().map(|function| (function.name, function)).collect();
    let relink = |hints: &FunctionHints| {
        let [before, after] = [object, linked]
            .map(|image| Code::read(image, functions.get(&hints.name)?, hints, module.target).ok());
        let (before, after, mut moved) = (before?, after?, hints.clone());
        for block in &mut moved.blocks {
            block.offset = after.offset(before.index_at(block.offset.into())?);
        }
        Some(moved)
    };
    hints.iter().map(|hints| relink(hints).unwrap_or_else(|| hints.clone())).collect()
}

impl Program {
    fn key(&self, engine: &Engine, function: &Function, hints: &FunctionHints, code: &Code) -> sysi_smt::Key {
        let mut key = engine.key("validate");
        (self.target, function, hints, code, &self.interfaces[function.name]).hash(&mut key);
        (&self.fixed_data, self.masks_inline, self.reach.get(&function.name)).hash(&mut key);
        for instr in function.each_instr() {
            if let Instr::Call(call) = instr {
                (&self.interfaces[call.callee], self.reach.get(&call.callee), self.unread.get(&call.callee))
                    .hash(&mut key);
            }
        }
        key
    }
}
