//! `sysi` -> `sysi`: an edge goes past a block that only jumps on, a branch with two equal edges
//! becomes a jump, and a block joins its only predecessor if that jumps to it.

use super::aliases::Aliases;
use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let mut lost_an_edge = false;
        for block in &mut edit.function.blocks {
            if let Terminator::Br(br) = &block.end
                && br.then == br.otherwise
            {
                block.end = Jump { span: br.span, to: br.then.clone() }.into();
                lost_an_edge = true;
            }
        }
        if lost_an_edge {
            edit.refresh();
        }
        skip_empty_blocks(edit);
        edit.refresh();
        merge_blocks(edit);
    })
}

fn skip_empty_blocks(edit: &mut Edit) {
    let uses = edit.use_counts();
    let only_jumps = |block: &PooledBlock| {
        let Terminator::Jump(Jump { to, .. }) = &block.end else { return false };
        let is_passed_on = |param: &Value| {
            to.args.iter().filter(|&arg| arg == param).count() == uses[param.index()] as usize
        };
        // `add-preheaders` would only put it back.
        let is_preheader = edit.cfg.is_loop_head(to.label) && !edit.cfg.retreats(block.label, to.label);
        block.body.is_empty()
            && block.params.iter().all(is_passed_on)
            && !edit.cfg.is_loop_head(block.label)
            && !is_preheader
    };
    let is_empty: Vec<bool> = edit.function.blocks.iter().map(only_jumps).collect();
    // Later blocks come first, so that the edge of an empty block is already as long as it gets.
    for from in edit.cfg.order.clone().into_iter().rev() {
        for at in 0..edit.cfg.successors[from.index()].len() {
            let skipped = edit.block(edit.cfg.successors[from.index()][at]);
            if !is_empty[skipped.label.index()] {
                continue;
            }
            let (mut onward, given) = (skipped.end.edges()[0].clone(), edit.block(from).end.edges()[at]);
            for arg in &mut onward.args {
                *arg = skipped.params.iter().position(|param| param == arg).map_or(*arg, |at| given.args[at]);
            }
            *edit.block_mut(from).end.edges_mut()[at] = onward;
        }
    }
}

fn merge_blocks(edit: &mut Edit) {
    let mut aliases = Aliases::default();
    let is_only_way = |edit: &Edit, to: Label| edit.cfg.predecessors[to.index()].len() == 1;
    for label in edit.cfg.order.clone() {
        while let Terminator::Jump(Jump { span, to }) = edit.block(label).end.clone()
            && is_only_way(edit, to.label)
        {
            let next = edit.block_mut(to.label);
            next.params.iter().zip(to.args).for_each(|(&param, arg)| aliases.set(param, arg));
            edit.block_mut(label).end = std::mem::replace(&mut next.end, Unreachable { span }.into());
            let body = edit.function.take_body(to.label);
            edit.function.instrs.extend(&mut edit.function.blocks[label.index()].body, body.into_iter());
        }
    }
    edit.substitute(|value| aliases.get(value));
}
