//! `sysi` -> `sysi`: an edge whose constant arguments settle the branch of the small block that it
//! enters gets a copy of that block without the branch. This undoes `and`, `or` and `bool` results.
//!
//!     (jump (b1 0))  (block b1 (params p) (br p (b2) (b3)))
//!  => (jump (b4 0))  (block b4 (params q) (jump (b3)))

use rustc_hash::FxHashMap;

use super::duplicate::Duplicates;
use super::edit::{Edit, each_function, size};
use sysi_framework::Context;
use sysi_ir::graph::Label;
use sysi_ir::graph::sysi::*;

/// The most instructions, and the most blocks, that are copied for one edge.
const MOST_COPIED: usize = 4;
const LONGEST: usize = 8;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let mut duplicates = Duplicates::default();
        for from in edit.cfg.order.clone() {
            for at in 0..edit.cfg.successors[from.index()].len() {
                let mut last = (from, at);
                let way = settled_way(edit, edit.block(from).end.edges()[at]);
                for (block, onward) in way {
                    let copy = duplicates.copy(edit, block);
                    edit.block_mut(copy).end = Jump { span: edit.block(block).end.span(), to: onward }.into();
                    edit.block_mut(last.0).end.edges_mut()[last.1].label = copy;
                    last = (copy, 0);
                }
            }
        }
        duplicates.repair(edit);
    })
}

/// The blocks that an edge is sure to lead through, up to the last branch among them, each with
/// the edge that leaves it. Blocks later than the edge's own have not been changed yet.
fn settled_way<'e>(edit: &'e Edit, mut edge: &'e Edge) -> Vec<(Label, Edge)> {
    let (mut way, mut settled, mut copied, mut known) = (Vec::new(), 0, 0, FxHashMap::default());
    if edit.cfg.predecessors[edge.label.index()].len() == 1 {
        return way;
    }
    while way.len() < LONGEST && !edit.cfg.is_loop_head(edge.label) {
        let block = edit.block(edge.label);
        copied += size(edit.body(block.label));
        if copied > MOST_COPIED {
            break;
        }
        let get = |known: &FxHashMap<_, i64>, value| known.get(&value).copied().or(edit.as_constant(value));
        for (&param, &arg) in block.params.iter().zip(&edge.args) {
            known.extend(get(&known, arg).map(|constant| (param, constant)));
        }
        for instr in &edit.function.instrs[block.body] {
            if let Instr::Let(Let { value, op: Op::Binary(node), .. }) = instr {
                let operands = get(&known, node.lhs).zip(get(&known, node.rhs));
                known.extend(operands.and_then(|(a, b)| Some((*value, node.op.apply(a, b)?))));
            }
        }
        edge = match &block.end {
            Terminator::Jump(jump) => &jump.to,
            Terminator::Br(br) => {
                let Some(test) = get(&known, br.test) else { break };
                settled = way.len() + 1;
                if test == 0 { &br.otherwise } else { &br.then }
            }
            _ => break,
        };
        way.push((block.label, edge.clone()));
    }
    way.truncate(settled);
    way
}
