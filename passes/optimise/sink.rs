//! `sysi` -> `sysi`: an operation whose uses all lie behind a branch moves there, so that the other
//! ways do not pay for it. It leaves its loop only if that keeps no more values alive
//! there. For that reason an operation on two values does not move past a call, either.

use smallvec::SmallVec;

use super::edit::{Edit, each_function, is_constant};
use super::memory::is_event;
use sysi_framework::Context;
use sysi_ir::BinOp;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Loops};

/// How many dominators of the uses are tried.
const FURTHEST: usize = 32;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let loops = Loops::new(&edit.cfg);
        let calls: Vec<_> =
            edit.function.blocks.iter().map(|block| edit.body(block.label).iter().any(is_event)).collect();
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
            let mut is_before_call = false;
            for instr in body.into_iter().rev() {
                is_before_call |= is_event(&instr);
                let target = match &instr {
                    Instr::Let(Let { value, op, .. })
                        if edit.is_pure(op)
                            && !is_constant(op)
                            && !(is_before_call && holds_two(edit, op)) =>
                    {
                        users[value.index()].and_then(|user| target(edit, &loops, &calls, op, block, user))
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

fn holds_two(edit: &Edit, op: &Op) -> bool {
    op.operands().iter().filter(|it| !edit.op(***it).is_some_and(is_constant)).count() > 1
}

fn target(edit: &Edit, loops: &Loops, calls: &[bool], op: &Op, home: Label, user: Label) -> Option<Label> {
    let is_extension = match op {
        Op::Binary(node) => node.op == BinOp::And && edit.as_constant(node.rhs).is_some(),
        Op::Float(_) => false,
        _ => true,
    };
    // A parameter of the head would outlive its next value, and the two could not share a register.
    let is_light = || {
        let cycle = loops.of(home).map(|it| &loops.all[it]);
        let mut changing = op
            .operands()
            .into_iter()
            .filter(|it| cycle.is_some_and(|cycle| loops.contains(cycle, edit.home(**it))));
        matches!(op, Op::Binary(_))
            && changing.next().is_some_and(|&it| edit.op(it).is_some())
            && changing.next().is_none()
    };
    let is_outside = |block| loops.of(block).is_none_or(|outer| loops.contains(&loops.all[outer], home));
    let is_better = |&block: &Label| match loops.of(block) == loops.of(home) {
        true => edit.cfg.predecessors[block.index()].len() == 1,
        false => (is_extension || is_light()) && is_outside(block),
    };
    let dominators = std::iter::successors(Some(user), |&block| Some(edit.cfg.dominator(block)));
    let mut way: SmallVec<[Label; 8]> =
        dominators.take_while(|&block| block != home).take(FURTHEST).collect();
    if holds_two(edit, op)
        && let Some(first) = way.iter().rposition(|block| calls[block.index()])
    {
        way.drain(..first);
    }
    way.into_iter().find(is_better)
}
