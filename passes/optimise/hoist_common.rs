//! `sysi` -> `sysi`: what both arms of a branch compute is computed once, before it.
//!
//!     if c { x = (a >> 1) ^ k } else { x = a >> 1 } => t = a >> 1; if c { x = t ^ k } else { x = t }

use super::aliases::Aliases;
use super::edit::each_function;
use sysi_framework::Context;
use sysi_ir::graph::sysi::*;

/// How many instructions at the start of each arm are compared.
const FURTHEST: usize = 12;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let mut aliases = Aliases::default();
        for block in edit.cfg.order.clone() {
            let (&[first, second], Terminator::Br(_)) =
                (&edit.cfg.successors[block.index()][..], &edit.block(block).end)
            else {
                continue;
            };
            if [first, second].iter().any(|arm| edit.cfg.predecessors[arm.index()].len() > 1) {
                continue;
            }
            let mut at = 0;
            while let Some(mut instr) = edit.body(first).get(at).filter(|_| at < FURTHEST).cloned() {
                aliases.apply(instr.operands_mut());
                // A fact may hold only in its arm, and a comparison is best left beside its branch.
                let Instr::Let(Let {
                    value,
                    op: op @ (Op::Sext(_) | Op::Binary(Binary { range: None, .. })),
                    ..
                }) = &instr
                else {
                    at += 1;
                    continue;
                };
                let can_move = edit.is_pure(op)
                    && !matches!(op, Op::Binary(node) if node.op.is_comparison())
                    && op.operands().iter().all(|&&operand| edit.home(operand) != first);
                let is_twin = |other: &Instr| {
                    let Instr::Let(Let { op: mut other, .. }) = other.clone() else { return false };
                    aliases.apply(other.operands_mut());
                    other == *op
                };
                match edit.body(second).iter().take(FURTHEST).position(is_twin).filter(|_| can_move) {
                    Some(twin) => {
                        aliases.set(
                            edit.function.change_body(second, |body| body.remove(twin)).results()[0],
                            *value,
                        );
                        edit.function.change_body(first, |body| body.remove(at));
                        edit.append(block, |edit| edit.push(instr));
                    }
                    None => at += 1,
                }
            }
        }
        edit.substitute(|value| aliases.get(value));
    })
}
