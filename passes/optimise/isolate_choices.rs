//! `sysi` -> `sysi`, on RV32: a `min` or a `max` of whole words ends its block, so that `branch-choices` has a join for it.
//!
//!     (let m (max a b)) ...  =>  (let n (max a b)) (jump (b1 n))  (block b1 (params m) ...)

use super::edit::each_function;
use super::ranges::Ranges;
use sysi_framework::Context;
use sysi_ir::Class;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::{Origin, old};
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    if cx.secrets.borrow().is_used {
        return module;
    }
    let interfaces = Interfaces::of(&module);
    each_function(cx, module, |edit| {
        if !edit.function.each_instr().any(|instr| as_choice(instr).is_some()) {
            return;
        }
        let ranges = Ranges::new(edit, &interfaces);
        let is_whole = |instr: &Instr| {
            as_choice(instr).is_some_and(|_| {
                let [a, b] = ranges.operands[instr.results()[0].index()];
                !a.hull(b).fits_32_bits()
            })
        };
        for mut block in edit.cfg.order.clone() {
            let (body, end) = (edit.function.take_body(block), edit.block(block).end.clone());
            for part in body.split_inclusive(is_whole) {
                let mut part = part.to_vec();
                let choice = part.last_mut().filter(|it| is_whole(it)).map(|last| {
                    let (span, renamed) = (last.span(), edit.fresh(block));
                    (span, renamed, std::mem::replace(&mut last.results_mut()[0], renamed))
                });
                edit.function.set_body(block, part);
                let Some((span, renamed, value)) = choice else { continue };
                edit.hints.equals.insert(renamed, old(value));
                let rest = edit.add_block(Origin::Within, vec![value], end.clone());
                edit.block_mut(block).end =
                    Jump { span, to: Edge { label: rest, args: vec![renamed] } }.into();
                block = rest;
            }
        }
    })
}

pub(crate) fn as_choice(instr: &Instr) -> Option<&Binary> {
    match instr {
        Instr::Let(Let { op: Op::Binary(node), .. }) if node.op.class() == Class::Choice => Some(node),
        _ => None,
    }
}
