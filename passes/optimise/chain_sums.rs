//! `sysi` -> `sysi`: a sum with a constant builds on an earlier one that is carried on anyway, so that the two can
//! share a register with what they came from. `fold` has made them independent, which keeps all three alive.
//!
//!     a = x + 1; if c { goto join(x + 2) } else { goto join(a) } => a = x + 1; if c { goto join(a + 1) } else { goto join(a) }

use super::edit::each_function;
use super::memory::OFFSETS;
use sysi_framework::Context;
use sysi_framework::analysis::ssa::Renamer;
use sysi_ir::BinOp::Add;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let mut is_carried = vec![false; edit.value_count()];
        let edges = edit.function.blocks.iter().flat_map(|block| block.end.edges());
        edges.flat_map(|edge| &edge.args).for_each(|arg| is_carried[arg.index()] = true);
        // For each value, the latest carried sum with it: that sum, its constant and its block.
        let mut latest = Renamer::<(Value, i64, Label)>::new(edit.value_count());
        for block in edit.cfg.dominator_order() {
            latest.enter(&edit.cfg, block);
            for at in 0..edit.body(block).len() {
                let Instr::Let(Let { value, .. }) = edit.body(block)[at] else { continue };
                let Some((base, more)) = edit.as_immediate(value, Add).filter(|_| is_carried[value.index()])
                else {
                    continue;
                };
                if let Some((earlier, less, _)) = latest.get(base.index()).filter(|it| it.2 != block)
                    && OFFSETS.contains(&more.wrapping_sub(less))
                {
                    let rest = edit.constant(more.wrapping_sub(less));
                    if let Instr::Let(Let { op: Op::Binary(node), .. }) =
                        &mut edit.function.body_mut(block)[at]
                    {
                        (node.lhs, node.rhs) = (earlier, rest);
                    }
                }
                latest.set(base.index(), (value, more, block));
            }
        }
    })
}
