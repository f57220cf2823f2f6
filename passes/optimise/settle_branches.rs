//! `sysi` -> `sysi`: a branch on what an earlier one has settled becomes a jump.
//!
//!     if a == b { if a != b { x } else { y } }  =>  if a == b { y }

use super::decided::{before, outcome, test};
use super::edit::each_function;
use sysi_framework::Context;
use sysi_ir::graph::Label;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let settled = |&block: &Label| {
            let Terminator::Br(br) = &edit.block(block).end else { return None };
            let holds = outcome(&before(edit, block), test(edit, br.test, |it| it))? != 0;
            Some((block, Jump { span: br.span, to: if holds { &br.then } else { &br.otherwise }.clone() }))
        };
        for (block, jump) in edit.cfg.order.iter().filter_map(settled).collect::<Vec<_>>() {
            edit.block_mut(block).end = jump.into();
        }
    })
}
