//! `sysi` -> `sysi`: a branch that only chooses between 1 and 0 gives way to its test.
//!
//!     (br t (b1 x one) (b1 x zero))  =>  (let f (ne t 0)) (jump (b1 x f))

use super::edit::each_function;
use sysi_framework::Context;
use sysi_ir::BinOp::{Eq, Ne};
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        for block in edit.cfg.order.clone() {
            let Terminator::Br(br) = &edit.block(block).end else { continue };
            let (then, otherwise) = (&br.then.args, &br.otherwise.args);
            if br.then.label != br.otherwise.label || edit.cfg.is_loop_head(br.then.label) {
                continue;
            }
            let [at] = (0..then.len()).filter(|&at| then[at] != otherwise[at]).collect::<Vec<_>>()[..] else {
                continue;
            };
            let op = match [then[at], otherwise[at]].map(|it| edit.as_constant(it)) {
                [Some(1), Some(0)] => Ne,
                [Some(0), Some(1)] => Eq,
                _ => continue,
            };
            let Br { span, test, then: mut to, .. } = br.clone();
            (edit.span, edit.hints.splits_old) = (span, true);
            to.args[at] = edit.append(block, |edit| edit.immediate(op, test, 0));
            edit.block_mut(block).end = Jump { span, to }.into();
        }
    })
}
