//! `sysi` -> `sysi`: an operation whose uses all lie behind a branch moves there, so that the other
//! ways do not pay for it. Only an extension leaves its loop: anything else would keep two values
//! alive for one.

use super::edit::{Edit, each_function, is_constant};
use sysi_framework::Context;
use sysi_ir::BinOp;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Loops};

/// How many dominators of the uses are tried.
const FURTHEST: usize = 32;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let loops = Loops::new(&edit.cfg);
        // For each value, the nearest block that dominates the uses seen so far.
        let mut users: Vec<Option<Label>> = vec![None; edit.value_count()];
        // Each block's new body, backwards.
        let mut bodies = vec![Vec::new(); edit.function.blocks.len()];
        for block in edit.cfg.order.clone().into_iter().rev() {
            let body = edit.function.take_body(block);
            let note = |user: &mut Option<Label>, at| {
                *user = Some(user.map_or(at, |other| edit.cfg.common_dominator(other, at)))
            };
            edit.block(block).end.operands().iter().for_each(|value| note(&mut users[value.index()], block));
            for instr in body.into_iter().rev() {
                let target = match &instr {
                    Instr::Let(Let { value, op, .. }) if edit.is_pure(op) && !is_constant(op) => {
                        users[value.index()].and_then(|user| target(edit, &loops, op, block, user))
                    }
                    _ => None,
                };
                let target = target.unwrap_or(block);
                for value in
                    instr.operands().into_iter().filter(|value| !edit.op(**value).is_some_and(is_constant))
                {
                    note(&mut users[value.index()], target);
                }
                bodies[target.index()].push(instr);
            }
        }
        for (label, body) in (0..).map(Label).zip(bodies) {
            edit.function.set_body(label, body.into_iter().rev());
        }
    })
}

fn target(edit: &Edit, loops: &Loops, op: &Op, home: Label, user: Label) -> Option<Label> {
    let is_extension = match op {
        Op::Binary(node) => node.op == BinOp::And && edit.as_constant(node.rhs).is_some(),
        _ => true,
    };
    let is_outside = |block| loops.of(block).is_none_or(|outer| loops.contains(&loops.all[outer], home));
    let is_better = |&block: &Label| match loops.of(block) == loops.of(home) {
        true => edit.cfg.predecessors[block.index()].len() == 1,
        false => is_extension && is_outside(block),
    };
    let dominators = std::iter::successors(Some(user), |&block| Some(edit.cfg.dominator(block)));
    dominators.take_while(|&block| block != home).take(FURTHEST).find(is_better)
}
