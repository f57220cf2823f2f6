//! `sysi` -> `sysi`: an edge whose constant arguments, or the tests that led to it, settle the branch of the small block that it
//! enters gets a copy of that block without the branch. This undoes `and`, `or` and `bool` results.
//!
//!     (jump (b1 0))  (block b1 (params p) (br p (b2) (b3)))
//!  => (jump (b4 0))  (block b4 (params q) (jump (b3)))

use rustc_hash::FxHashMap;

use super::decided::{Decided, outcome, test};
use super::duplicate::Duplicates;
use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};

/// The most instructions, and the most blocks, that are copied for one edge.
const MOST_COPIED: usize = 4;
const LONGEST: usize = 8;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let (mut duplicates, mut is_rejoined) =
            (Duplicates::default(), vec![false; edit.function.blocks.len()]);
        for from in edit.cfg.order.clone() {
            for at in 0..edit.cfg.successors[from.index()].len() {
                let mut last = (from, at);
                let decided = decided(edit, &is_rejoined, from, at);
                let way = settled_way(edit, edit.block(from).end.edges()[at], decided);
                way.last().into_iter().for_each(|(_, onward)| is_rejoined[onward.label.index()] = true);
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

/// The latest tests on the one way to an edge. A copy may have given a block a second way in.
fn decided(edit: &Edit, is_rejoined: &[bool], mut block: Label, mut edge: usize) -> Decided {
    let mut decided = Decided::new();
    for _ in 0..LONGEST {
        if let Terminator::Br(br) = &edit.block(block).end
            && br.then != br.otherwise
        {
            let (test, is_same) = test(edit, br.test, |it| it);
            decided.push((test, is_same == (edge == 0)));
        }
        let &[only] = &edit.cfg.predecessors[block.index()][..] else { break };
        match edit.cfg.successors[only.index()].iter().position(|&to| to == block) {
            Some(at) if !is_rejoined[block.index()] => (block, edge) = (only, at),
            _ => break,
        }
    }
    decided
}

/// The blocks that an edge is sure to lead through, up to the last branch among them, each with the
/// edge that leaves it. Blocks later than the edge's own have not been changed yet.
fn settled_way<'e>(edit: &'e Edit, mut edge: &'e Edge, decided: Decided) -> Vec<(Label, Edge)> {
    let (mut way, mut settled, mut copied) = (Vec::new(), 0, 0);
    let (mut known, mut origins) = (FxHashMap::default(), FxHashMap::<Value, Value>::default());
    if edit.cfg.predecessors[edge.label.index()].len() == 1 {
        return way;
    }
    while way.len() < LONGEST && !edit.cfg.is_loop_head(edge.label) {
        let block = edit.block(edge.label);
        copied += edit.size(&[block.label]);
        if copied > MOST_COPIED {
            break;
        }
        let get = |known: &FxHashMap<_, i64>, value| known.get(&value).copied().or(edit.as_constant(value));
        for (&param, &arg) in block.params.iter().zip(&edge.args) {
            known.extend(get(&known, arg).map(|constant| (param, constant)));
            origins.insert(param, *origins.get(&arg).unwrap_or(&arg));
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
                let earlier =
                    || outcome(&decided, test(edit, br.test, |it| *origins.get(&it).unwrap_or(&it)));
                let Some(test) = get(&known, br.test).or_else(earlier) else { break };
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
