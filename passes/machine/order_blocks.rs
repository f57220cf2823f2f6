//! `stack-explicit` -> `linear`: orders the blocks so that as few jumps as possible run.
//!
//!     b1: (br lt a0 a1 b2 b3)  b2: ... (jump b3)  =>  b1: (br ge a0 a1 b3 b2)  b2: ... (fall b3)
//!
//! Blocks are joined into chains, along the edges where falling through saves most. A loop thus
//! ends in its test. Chains keep their order, but those that cannot return go last.

use super::analysis::Frequency;
use sysi_framework::Context;
use sysi_ir::machine::linear::*;
use sysi_ir::machine::{Exit, Label, stack_explicit as from};

pub fn run(_: &Context, module: from::Module) -> Module {
    OrderBlocks.fold_module(module)
}

struct OrderBlocks;

impl FromStackExplicit for OrderBlocks {
    fn fold_function(&mut self, function: from::Function) -> Function {
        let mut function = walk_function(self, function);
        let (chained, likelier) = chain(&function);
        let mut order = Vec::with_capacity(chained.len());
        for (at, &label) in chained.iter().enumerate() {
            let (next, spare) = (chained.get(at + 1).copied(), Label(function.blocks.len() as u32));
            order.push(label);
            match &mut function.blocks[label.index()].end {
                Terminator::Jump(Jump { span, to }) if Some(to.label()) == next => {
                    function.blocks[label.index()].end = Fall { span: *span, to: to.clone() }.into()
                }
                Terminator::Br(br) if Some(br.otherwise.label()) != next => {
                    if Some(br.then.label()) == next || br.then.label() != likelier[label.index()] {
                        br.condition = br.condition.negated();
                        std::mem::swap(&mut br.then, &mut br.otherwise);
                    }
                    if Some(br.otherwise.label()) != next {
                        let jump =
                            Terminator::jump(br.span, std::mem::replace(br.otherwise.label_mut(), spare));
                        order.push(function.add_block(Vec::new(), jump));
                    }
                }
                _ => {}
            }
        }
        function.keep_blocks(&order);
        function
    }
}

/// The order of the blocks, and the likeliest successor of each.
fn chain(function: &Function) -> (Vec<Label>, Vec<Label>) {
    let (cfg, count) = (function.cfg(), function.blocks.len());
    let frequency = Frequency::new(function, &cfg);
    let (mut edges, mut likelier) = (Vec::new(), vec![Label::ENTRY; count]);
    for &from in
        cfg.order.iter().filter(|from| !matches!(function.blocks[from.index()].end, Terminator::Switch(_)))
    {
        // A branch that can fall neither way needs a jump only on its rarer side.
        let saving = frequency.edges(&cfg, from).map(|(_, runs)| runs).fold(f32::MAX, f32::min);
        let is_jump = cfg.successors[from.index()].len() == 1;
        let alike =
            frequency.edges(&cfg, from).filter(|&(to, _)| frequency.is_cold(to) == frequency.is_cold(from));
        edges.extend(alike.map(|(to, runs)| (saving, is_jump, runs, from, to)));
        let likeliest = frequency.edges(&cfg, from).reduce(|a, b| if b.1 > a.1 { b } else { a });
        likelier[from.index()] = likeliest.map_or(from, |(to, _)| to);
    }
    // A branch has a second chance, so a jump goes first unless it saves much less. Of two edges that are as
    // likely, one to a block that has no other way in takes nothing from another edge.
    let key = |&(saving, is_jump, runs, from, to): &(f32, bool, f32, Label, Label)| {
        let (saving, is_alone) =
            (saving * if is_jump { 1.5 } else { 1.0 }, cfg.predecessors[to.index()].len() == 1);
        (saving.to_bits(), !cfg.retreats(from, to), runs.to_bits(), is_alone)
    };
    edges.sort_by_key(|edge| std::cmp::Reverse(key(edge)));
    let (mut next, mut has_previous) = (vec![None; count], vec![false; count]);
    // For a block at either end of a chain, the block at the other.
    let mut other_end: Vec<Label> = (0..count as u32).map(Label).collect();
    for (.., from, to) in edges {
        if next[from.index()].is_none() && !has_previous[to.index()] && other_end[from.index()] != to {
            (next[from.index()], has_previous[to.index()]) = (Some(to), true);
            let (first, last) = (other_end[from.index()], other_end[to.index()]);
            (other_end[first.index()], other_end[last.index()]) = (last, first);
        }
    }
    let mut heads: Vec<Label> =
        cfg.order.iter().copied().filter(|block| !has_previous[block.index()]).collect();
    heads[1..].sort_by_key(|&head| frequency.is_cold(head));
    let blocks =
        heads.into_iter().flat_map(|head| std::iter::successors(Some(head), |block| next[block.index()]));
    (blocks.collect(), likelier)
}
