//! The most stack that a call of each function takes, from the frames that `validate` holds the code to.
//!
//! Claim: no call goes deeper than its bound, which is its own frame and the largest bound of a callee. A
//! cycle, or a callee of unknown use, gives no bound.

use rustc_hash::FxHashMap;

use sysi_ir::Name;
use sysi_ir::graph::sysi::{Function, Instr, Module};
use sysi_ir::machine::hints::FunctionHints;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// Nothing says how much this extern takes.
    Extern(Name),
    /// This function calls itself, directly or not.
    Recursion(Name),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct StackUse {
    /// With an obstacle, what is taken apart from it.
    pub bytes: u64,
    pub obstacle: Option<Obstacle>,
    /// The callee through which the most is taken.
    pub deepest: Option<Name>,
}

/// `helpers` gives what a function's code calls beyond its own calls, and `outside` how much a
/// function that is not in the module takes, if that is known.
pub fn stack_use(
    module: &Module,
    hints: &[FunctionHints],
    helpers: impl Fn(Name) -> Vec<Name>,
    outside: impl Fn(Name) -> Option<u64>,
) -> FxHashMap<Name, StackUse> {
    let callees = |function: &Function| -> Vec<Name> {
        let instrs = function.each_instr();
        instrs
            .filter_map(|instr| if let Instr::Call(call) = instr { Some(call.callee) } else { None })
            .chain(helpers(function.name))
            .collect()
    };
    let calls: FxHashMap<_, _> =
        module.functions.iter().map(|function| (function.name, callees(function))).collect();
    let frames: FxHashMap<_, _> =
        hints.iter().map(|hints| (hints.name, u64::from(hints.frame.size))).collect();
    let mut uses = FxHashMap::<Name, StackUse>::default();
    let mut pending: Vec<_> = module.functions.iter().rev().map(|function| (function.name, false)).collect();
    while let Some((name, has_callees)) = pending.pop() {
        match calls.get(&name) {
            Some(callees) if has_callees => {
                let deepest = callees.iter().copied().max_by_key(|callee| uses[callee].bytes);
                let obstacle = callees.iter().filter_map(|callee| uses[callee].obstacle).max();
                uses.insert(
                    name,
                    StackUse {
                        bytes: frames[&name] + deepest.map_or(0, |callee| uses[&callee].bytes),
                        obstacle,
                        deepest,
                    },
                );
            }
            _ if uses.contains_key(&name) => {}
            Some(callees) => {
                // Only a call that leads back here sees this.
                uses.insert(
                    name,
                    StackUse { obstacle: Some(Obstacle::Recursion(name)), ..StackUse::default() },
                );
                pending.push((name, true));
                pending.extend(callees.iter().map(|&callee| (callee, false)));
            }
            None => {
                let obstacle = outside(name).is_none().then_some(Obstacle::Extern(name));
                uses.insert(name, StackUse { bytes: outside(name).unwrap_or(0), obstacle, deepest: None });
            }
        }
    }
    uses
}
