//! `stack-explicit` -> `stack-explicit`: an edge to an empty block goes straight to where that
//! leads, and a jump to a very short block that returns or branches is replaced by a copy of it.
//!
//!     b1: (jump b2)  b2: (jump b3)  b3: (ret a0)  =>  b1: (ret a0)

use sysi_framework::Context;
use sysi_ir::machine::stack_explicit::*;
use sysi_ir::machine::{Exit, Label};

/// A copy is worth this many instructions besides its terminator.
const SHORT: usize = 1;

pub fn run(cx: &Context, mut module: Module) -> Module {
    for function in &mut module.functions {
        skip_empty_blocks(function);
        if !cx.options.level.is_for_size() {
            copy_short_blocks(function);
        }
        function.sort_blocks();
    }
    module
}

fn length(body: &[Instr]) -> usize {
    body.iter()
        .filter(|instr| {
            !matches!(instr, Instr::At(_) | Instr::Narrowed(_) | Instr::Frame(_) | Instr::Mark(_))
        })
        .count()
}

fn skip_empty_blocks(function: &mut Function) {
    let mut leads_to: Vec<Label> = function.blocks.iter().map(|block| block.label).collect();
    let follow = |leads_to: &[Label], mut label: Label| {
        while leads_to[label.index()] != label {
            label = leads_to[label.index()];
        }
        label
    };
    for label in function.cfg().order.into_iter().rev() {
        let block = &mut function.blocks[label.index()];
        block.end.targets_mut().into_iter().for_each(|to| *to = follow(&leads_to, *to));
        if let Terminator::Br(br) = &block.end
            && br.then == br.otherwise
        {
            block.end = Terminator::jump(br.span, br.then.label());
        }
        if let (Terminator::Jump(jump), 0) = (&block.end, length(&function.instrs[block.body])) {
            leads_to[label.index()] = jump.to.label();
        }
    }
    let targets = function.blocks.iter_mut().flat_map(|block| block.end.targets_mut());
    targets.for_each(|to| *to = follow(&leads_to, *to));
}

/// One of the jumps to a block can fall into it instead, so the last is left alone.
fn copy_short_blocks(function: &mut Function) {
    let cfg = function.cfg();
    for &label in &cfg.order {
        let block = &function.blocks[label.index()];
        let length = length(&function.instrs[block.body]);
        if length > SHORT || !matches!(block.end, Terminator::Ret(_) | Terminator::Br(_)) {
            continue;
        }
        let (block, blocks) = (block.clone(), &function.blocks);
        let is_jump = |from: &Label| matches!(&blocks[from.index()].end, Terminator::Jump(jump) if jump.to.label() == label);
        let mut jumps: Vec<Label> = cfg.predecessors[label.index()].iter().copied().filter(is_jump).collect();
        // A copy of a loop's head before the loop would give it a second way in.
        jumps.retain(|&from| !cfg.is_loop_head(label) || cfg.retreats(from, label));
        jumps.pop();
        // A copied branch can fall into neither side, and saves a jump only when it is taken.
        for from in jumps.into_iter().filter(|_| length == 0 || matches!(block.end, Terminator::Ret(_))) {
            let copy = function.instrs[block.body].to_vec();
            function.edit(from, |body| body.extend(copy));
            function.blocks[from.index()].end = block.end.clone();
        }
    }
}
