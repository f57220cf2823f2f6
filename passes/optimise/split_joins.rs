//! `sysi` -> `sysi`: in a loop, an edge gets its own copy of a small block whose work has been done on the way to that edge.
//! `number-values` and `forward-loads` then drop that work from the copy.
//!
//!     if i < n && a[i] < x { p } else { q(a[i]) }  =>  if i < n { if a[i] < x { p } else { q(a[i]) } } else { q(a[i]) }

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::duplicate::Duplicates;
use super::edit::{Edit, each_function, is_constant};
use super::memory::is_event;
use sysi_framework::Context;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Loops, Value};

const LARGEST: usize = 10;
/// The fewest instructions that a copy must save.
const WORTH: usize = 2;
/// Of each operation, only so many places are remembered.
const MOST_PLACES: usize = 8;

type Places = FxHashMap<Op, SmallVec<[Value; 2]>>;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let (loops, mut places, mut chosen) = (Loops::new(&edit.cfg), Places::default(), Vec::new());
        for &block in edit.cfg.order.iter().filter(|&&block| loops.depth(block) > 0) {
            let (from, next) = (&edit.cfg.predecessors[block.index()], &edit.cfg.successors[block.index()]);
            // A loop with two edges back would no longer be counted.
            let suits = from.len() > 1
                && !edit.cfg.is_loop_head(block)
                && next.iter().all(|&to| !edit.cfg.is_loop_head(to))
                && edit.size(&[block]) <= LARGEST
                && !edit.body(block).iter().any(is_event);
            let gainers = from.iter().filter(|&&from| suits && saving(edit, &places, from, block) >= WORTH);
            chosen.extend(gainers.take(from.len().saturating_sub(1)).map(|&from| (from, block)));
            for instr in edit.body(block) {
                if let Instr::Let(Let { value, op, .. }) = instr {
                    let known = places.entry(plain(op)).or_default();
                    known.truncate(MOST_PLACES);
                    known.insert(0, *value);
                }
            }
        }
        // Later blocks come first, so that an earlier one is copied with its edges into their copies.
        let mut duplicates = Duplicates::default();
        for (from, block) in chosen.into_iter().rev() {
            let copy = duplicates.copy(edit, block);
            edit.edges_mut(from, block).for_each(|edge| edge.label = copy);
        }
        duplicates.repair(edit);
    })
}

fn plain(op: &Op) -> Op {
    let mut op = op.clone();
    if let Op::Binary(Binary { range, .. }) | Op::Load(Load { range, .. }) = &mut op {
        *range = None;
    }
    op
}

/// How many of the block's operations have been done on every way to the end of `from`.
fn saving(edit: &Edit, places: &Places, from: Label, block: Label) -> usize {
    let args = edit.edges(from, block).flat_map(|edge| edge.args.iter().copied());
    let (mut same, mut saved): (FxHashMap<_, _>, _) =
        (edit.block(block).params.iter().copied().zip(args).collect(), 0);
    for instr in edit.body(block) {
        let Instr::Let(Let { value, op, .. }) = instr else { break };
        let mut key = plain(op);
        key.operands_mut().into_iter().for_each(|it| *it = *same.get(it).unwrap_or(it));
        let earlier =
            places.get(&key).into_iter().flatten().find(|&&it| edit.cfg.dominates(edit.home(it), from));
        let earlier = earlier.or(edit.as_fact(op).and(key.operands().first().copied()));
        same.extend(earlier.map(|&earlier| (*value, earlier)));
        saved += usize::from(earlier.is_some() && !is_constant(op) && !edit.is_fact(instr));
    }
    saved
}
