//! Proves that code which has been validated takes a time that does not depend on its secrets.
//!
//! Claim: from every entry, no branch, jump target, address or division depends on a secret, and a function with
//! `scrub` leaves none behind. Secrets come from the source's declarations and from marks, and are followed through the
//! decoded instructions until nothing more is learnt. No pass is asked.

mod calls;
mod frame;
mod memory;
mod steps;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use sysi_ir::abi::Interfaces;
use sysi_ir::abi::hardware::handler_cause;
use sysi_ir::abi::secrets::Secrets;
use sysi_ir::graph::sysi::Module;
use sysi_ir::machine::hints::FunctionHints;
use sysi_ir::{Code as Kind, Diagnostic, Name};

use self::frame::Body;
use self::memory::{Memory, Object, Value};
use super::code::{Code, Instruction};
use super::image::Image;

const MOST_STEPS: u64 = 50_000_000;

/// An error says what is wrong at an instruction.
type Checked<T> = Result<T, String>;

struct Timing<'m> {
    module: &'m Module,
    secrets: &'m Secrets,
    interfaces: &'m Interfaces,
    bodies: &'m FxHashMap<Name, Body<'m>>,
    memory: Memory,
    /// Of each function, for each list of arguments.
    results: FxHashMap<Name, BTreeMap<Vec<Value>, Option<Vec<Value>>>>,
    /// The calls that this round has followed.
    entered: BTreeSet<(Name, Vec<Value>)>,
    depths: FxHashMap<Name, Option<u64>>,
    steps_left: u64,
    /// The innermost instruction that failed, with the calls that led there.
    failure: Option<Diagnostic>,
}

/// Gives the number of functions followed.
pub fn constant_time(
    module: &Module,
    hints: &[FunctionHints],
    image: &Image,
    secrets: &Secrets,
) -> Result<usize, Box<Diagnostic>> {
    let hints: FxHashMap<_, _> = hints.iter().map(|hints| (hints.name, hints)).collect();
    // `validate` has read each function that the file has.
    let read = |function: &'_ _| {
        let sysi_ir::graph::sysi::Function { name, .. } = function;
        Some((*hints.get(name)?, Code::read(image, function, hints[name], module.target).ok()?))
    };
    let bodies = &module
        .functions
        .iter()
        .filter_map(|it| read(it).map(|(hints, code)| (it.name, Body::new(it, hints, code))))
        .collect();
    let (memory, results, entered, depths) = Default::default();
    let interfaces = &Interfaces::of(module);
    let mut timing = Timing {
        module,
        secrets,
        interfaces,
        bodies,
        memory,
        results,
        entered,
        depths,
        steps_left: MOST_STEPS,
        failure: None,
    };
    for (&name, holding) in &secrets.data {
        timing.memory.declare(&Value::address(Object::Data(name), Some(0)), holding);
    }
    let entries = module
        .functions
        .iter()
        .filter(|it| it.exported || it.name == "main" || handler_cause(it.name).is_some());
    loop {
        (timing.memory.has_grown, timing.entered) = (false, BTreeSet::new());
        for body in entries.clone().filter_map(|function| bodies.get(&function.name)) {
            if timing.enter_from_outside(body).is_err() {
                return Err(Box::new(timing.failure.expect("a blamed instruction")));
            }
        }
        if !timing.memory.has_grown {
            return Ok(timing.results.len());
        }
    }
}

impl Timing<'_> {
    fn blame(&mut self, body: &Body, at: usize, why: String) -> String {
        let (function, offset) = (body.function, body.code.offset(at));
        self.failure = Some(match (self.failure.take(), body.code.instructions.get(at)) {
            (Some(inner), _) => inner.note(format!("called from `{}`+{offset:#x}", function.name)),
            (None, instruction) => {
                let message = format!("`{}` is not proved to take constant time: {why}", function.name);
                let shown = if let Some(Instruction::Plain(inst)) = instruction {
                    format!(": `{inst}`")
                } else {
                    String::new()
                };
                Diagnostic::error(Kind::Validate, function.span, message)
                    .note(format!("at offset {offset:#x}{shown}"))
            }
        });
        why
    }
}
