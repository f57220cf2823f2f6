//! `sysi` -> `sysi`: an edge that leaves a loop with a value computed in it gets a block of its own, where `sink` can put
//! that work.
//!
//!     (br t (b1 n) (b2 x))  =>  (br t (b1 n) (b3))  (block b3 (jump (b2 x)))

use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Loop, Loops, Value};

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let loops = Loops::new(&edit.cfg);
        let innermost = loops.all.iter().filter(|cycle| cycle.is_innermost);
        let exits: Vec<_> = innermost.flat_map(|cycle| exits(edit, &loops, cycle)).collect();
        let uses = edit.use_counts();
        for (from, at) in exits {
            let is_for_edge = |arg: &Value| {
                uses[arg.index()] == 1
                    && edit.as_binary(*arg).is_some()
                    && loops.of(edit.home(*arg)) == loops.of(from)
            };
            if edit.block(from).end.edges()[at].args.iter().any(is_for_edge) {
                edit.split_edge(from, at);
            }
        }
    })
}

/// Each edge out of the loop, as its block and its place among that block's edges.
pub(crate) fn exits(edit: &Edit, loops: &Loops, cycle: &Loop) -> Vec<(Label, usize)> {
    let edges = |&block: &Label| {
        edit.cfg.successors[block.index()].iter().enumerate().map(move |(at, &to)| (block, at, to))
    };
    cycle
        .blocks
        .iter()
        .flat_map(edges)
        .filter(|it| !loops.contains(cycle, it.2))
        .map(|it| (it.0, it.1))
        .collect()
}
