//! `sysi` -> `sysi`, on RV32: a `min` or a `max` that is only passed on becomes a branch. Without one, each half of a whole word
//! has to be chosen by a mask.
//!
//!     (let n (max a b)) (jump (b1 n))  =>  (br (lt a b) (b1 b) (b1 a))

use super::edit::each_function;
use super::isolate_choices::as_choice;
use sysi_framework::Context;
use sysi_ir::BinOp::*;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    // A choice between secrets must take no branch.
    if cx.secrets.borrow().is_used {
        return module;
    }
    each_function(cx, module, |edit| {
        let uses = std::cell::OnceCell::new();
        for block in edit.cfg.order.clone() {
            let (Some(last), Terminator::Jump(Jump { span, to })) =
                (edit.body(block).last(), edit.block(block).end.clone())
            else {
                continue;
            };
            let is_isolated = to.args == last.results() && edit.cfg.predecessors[to.label.index()].len() == 1;
            let Some(&Binary { op, lhs, rhs, .. }) = as_choice(last)
                .filter(|_| is_isolated && uses.get_or_init(|| edit.use_counts())[to.args[0].index()] == 1)
            else {
                continue;
            };
            edit.span = span;
            edit.function.change_body(block, |body| _ = body.pop());
            let test = edit
                .append(block, |edit| edit.binary(if matches!(op, Min | Max) { Lt } else { Ltu }, lhs, rhs));
            let [then, otherwise] = if matches!(op, Min | Minu) { [lhs, rhs] } else { [rhs, lhs] }
                .map(|it| Edge { label: to.label, args: vec![it] });
            edit.block_mut(block).end = Br { span, test, then, otherwise }.into();
        }
    })
}
