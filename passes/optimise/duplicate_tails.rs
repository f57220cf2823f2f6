//! `sysi` -> `sysi`: a jump to a very small block that ends a loop's round is replaced by a copy of
//! that block, which saves the jump.

use super::duplicate::Duplicates;
use super::edit::each_function;
use sysi_framework::Context;
use sysi_ir::graph::Loops;
use sysi_ir::graph::sysi::{Module, Terminator};

const LARGEST: usize = 4;
const MOST_COPIES: usize = 24;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let mut duplicates = Duplicates::default();
        for cycle in Loops::new(&edit.cfg).all {
            let &[_, latch] = &edit.cfg.predecessors[cycle.head.index()][..] else { continue };
            let is_tail = matches!(edit.block(latch).end, Terminator::Br(_)) && !edit.cfg.is_loop_head(latch);
            if !is_tail || edit.size(&[latch]) > LARGEST {
                continue;
            }
            let mut jumpers = edit.cfg.predecessors[latch.index()].clone();
            jumpers.retain(|&from| matches!(edit.block(from).end, Terminator::Jump(_)));
            // The last one falls into the block itself.
            for &from in jumpers.iter().rev().skip(1).take(MOST_COPIES) {
                let copy = duplicates.copy(edit, latch);
                edit.edges_mut(from, latch).for_each(|edge| edge.label = copy);
            }
        }
        duplicates.repair(edit);
    })
}
