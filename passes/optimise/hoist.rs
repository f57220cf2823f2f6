//! `sysi` -> `sysi`: work whose result is the same in every round moves to the loop's preheader.
//!
//! A load moves only if the loop leaves its region alone. It and a division must also be safe to
//! run early: they cannot fail at all, or the loop's head would run them before any call.

use rustc_hash::FxHashSet;

use super::edit::{Edit, each_function};
use super::memory::{Memory, is_event};
use sysi_framework::Context;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Loop, Loops};

pub fn run(cx: &Context, module: Module) -> Module {
    let memory = Memory::of(&module);
    each_function(cx, module, |edit| {
        let loops = Loops::new(&edit.cfg);
        // Inner loops come first, so that what leaves one can then leave the next.
        for cycle in loops.all.iter().rev() {
            if let Some(preheader) = edit.preheader(cycle) {
                hoist(edit, &memory, &loops, cycle, preheader);
            }
        }
    })
}

fn hoist(edit: &mut Edit, memory: &Memory, loops: &Loops, cycle: &Loop, preheader: Label) {
    let body = || cycle.blocks.iter().flat_map(|&block| edit.body(block));
    let changed: FxHashSet<_> = body().flat_map(|instr| memory.changes(instr)).collect();
    let calls = body().any(is_event);
    for &block in &cycle.blocks {
        // Elsewhere, a value held through the loop is likely to cost more than it saves.
        let is_always_run = edit.cfg.latches(cycle.head).all(|latch| edit.cfg.dominates(block, latch));
        if !(cycle.is_innermost && !calls || is_always_run && loops.depth(block) == cycle.depth) {
            continue;
        }
        let mut runs_first = block == cycle.head;
        edit.rewrite(block, |edit, mut instr| {
            runs_first &= !is_event(&instr);
            let Instr::Let(Let { op, .. }) = &mut instr else { return edit.push(instr) };
            let can_move = match &*op {
                Op::Load(load) => {
                    !changed.contains(&load.region)
                        && !memory.is_shared(edit, load.region)
                        && (runs_first || memory.is_always_readable(edit, load))
                }
                _ => (runs_first || edit.is_pure(op)) && edit.as_fact(op).is_none(),
            };
            if !can_move || op.operands().iter().any(|&&value| loops.contains(cycle, edit.home(value))) {
                return edit.push(instr);
            }
            // The fact may hold only where the operation stood.
            if let (Op::Binary(Binary { range, .. }) | Op::Load(Load { range, .. }), false) = (op, runs_first)
            {
                *range = None;
            }
            edit.append(preheader, |edit| edit.push(instr));
        });
    }
}
