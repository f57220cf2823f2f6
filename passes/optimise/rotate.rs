//! `sysi` -> `sysi`: a loop that tests at its head gets a copy of the test before it, so that the
//! test moves to its end and a round takes one branch instead of a branch and a jump.
//!
//!     while test { body }  =>  if test { do { body } while test }
//!
//! For size, that is done only where the copy is sure to fold away.

use super::duplicate::Duplicates;
use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::graph::sysi::{Module, Terminator};
use sysi_ir::graph::{Label, Loop, Loops};

/// The largest head that is copied.
const MOST_COPIED: usize = 12;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let (loops, mut duplicates) = (Loops::new(&edit.cfg), Duplicates::default());
        // Inner loops come first, so that a head that leads straight into one is copied with that edge.
        for cycle in loops.all.iter().rev() {
            if is_worth_rotating(edit, &loops, cycle)
                && (crate::is_for_speed(&cx.options) || is_settled_on_entry(edit, cycle))
            {
                let guard = duplicates.copy(edit, cycle.head);
                // An entry that is an earlier loop's head has no copy yet, either.
                for from in edit.cfg.entries(cycle.head).collect::<Vec<_>>() {
                    edit.edges_mut(from, cycle.head).for_each(|edge| edge.label = guard);
                }
            }
        }
        duplicates.repair(edit);
    })
}

fn is_worth_rotating(edit: &Edit, loops: &Loops, cycle: &Loop) -> bool {
    let exits =
        |block: Label| edit.cfg.successors[block.index()].iter().any(|&to| !loops.contains(cycle, to));
    // An inner loop that began where the body does would merge with this one.
    let is_inner_head = |to: Label| {
        to.index() < edit.cfg.successors.len() && loops.contains(cycle, to) && edit.cfg.is_loop_head(to)
    };
    let end = &edit.block(cycle.head).end;
    matches!(end, Terminator::Br(_))
        && exits(cycle.head)
        && !edit.cfg.latches(cycle.head).any(exits)
        && !end.edges().iter().any(|edge| is_inner_head(edge.label))
        && edit.size(&[cycle.head]) <= MOST_COPIED
}

/// Whether the head's test is of constants on the way in, so that its copy will fold away.
fn is_settled_on_entry(edit: &Edit, cycle: &Loop) -> bool {
    let head = edit.block(cycle.head);
    let Terminator::Br(br) = &head.end else { return false };
    let Some((_, a, b)) = edit.as_binary(br.test) else { return false };
    let edges = edit.cfg.entries(cycle.head).flat_map(|from| edit.block(from).end.edges());
    edges.filter(|edge| edge.label == cycle.head).all(|edge| {
        let first = |value| head.params.iter().position(|&it| it == value).map_or(value, |at| edge.args[at]);
        [a, b].into_iter().all(|value| edit.as_constant(first(value)).is_some())
    })
}
