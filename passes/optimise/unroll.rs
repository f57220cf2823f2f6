//! `sysi` -> `sysi`: a short inner loop with a constant number of rounds gets a copy of its body
//! for each, ahead of it. The copies keep their tests; `fold` then finds that the loop is never reached.

use rustc_hash::FxHashMap;

use super::counter::Counted;
use super::duplicate::Duplicates;
use super::edit::{Edit, each_function};
use super::memory::is_event;
use sysi_framework::Context;
use sysi_ir::graph::sysi::Module;
use sysi_ir::graph::{Label, Loop, Loops};

const MOST_ROUNDS: usize = 16;
/// The most instructions of all the copies: of a loop inside another, and of any other.
const LARGEST_NESTED: usize = 110;
const LARGEST: usize = 40;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let (loops, mut duplicates) = (Loops::new(&edit.cfg), Duplicates::default());
        // Later loops come first, so that an earlier one is copied with its edges into their copies.
        for cycle in loops.all.iter().rev().filter(|cycle| cycle.is_innermost) {
            let Some(counted) = Counted::of(edit, cycle) else { continue };
            let Some(rounds) = count_rounds(edit, cycle, &counted) else { continue };
            let calls = cycle.blocks.iter().any(|&block| edit.body(block).iter().any(is_event));
            let largest = if cycle.depth > 1 && !calls { LARGEST_NESTED } else { LARGEST };
            // The counter and its test go away.
            if edit.size(&cycle.blocks).saturating_sub(2).max(1) * rounds <= largest {
                (0..rounds)
                    .fold(counted.entry, |from, _| peel(edit, &mut duplicates, cycle, from)[&counted.latch]);
            }
        }
        duplicates.repair(edit);
    })
}

fn count_rounds(edit: &Edit, cycle: &Loop, counted: &Counted) -> Option<usize> {
    let br = counted.test(edit)?;
    counted.counters.iter().find_map(|counter| {
        let first = edit.as_constant(counter.first)?;
        (1..=MOST_ROUNDS).find(|&round| {
            let next = first.wrapping_add(counter.step.wrapping_mul(round as i64));
            let get = |value| match value {
                _ if value == counter.next => Some(next),
                _ if value == counter.param => Some(next.wrapping_sub(counter.step)),
                _ => edit.as_constant(value),
            };
            let compared = || edit.as_binary(br.test).and_then(|(op, a, b)| op.apply(get(a)?, get(b)?));
            get(br.test).or_else(compared).is_some_and(|test| (test != 0) != (br.then.label == cycle.head))
        })
    })
}

/// Puts a copy of one round on the edge from `from` to the head.
fn peel(edit: &mut Edit, duplicates: &mut Duplicates, cycle: &Loop, from: Label) -> FxHashMap<Label, Label> {
    let copies = duplicates.copy_round(edit, cycle);
    edit.edges_mut(from, cycle.head).for_each(|edge| edge.label = copies[&cycle.head]);
    copies
}
