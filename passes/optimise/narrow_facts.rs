//! `sysi` -> `sysi`: an unsigned result that is found to fit 31 bits says so, since it then needs no extending either way.
//! That outlives the contract or the test that showed it.
//!
//!     (let n (load u32 @r p 0 (range 0 16))) (let m (add n 1 (range 0 4294967295))) => ... (let m (add n 1 (range 1 17)))

use super::edit::{Edit, each_function};
use super::ranges::Ranges;
use sysi_framework::Context;
use sysi_ir::Bounds;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    let interfaces = Interfaces::of(&module);
    each_function(cx, module, |edit| {
        if edit
            .function
            .each_instr()
            .any(|it| matches!(it, Instr::Let(node) if node.op.stated_bits() == Some(32)))
        {
            let ranges = Ranges::new(edit, &interfaces);
            edit.improve_each(|edit, value, op| narrowed(edit, &ranges, value, op));
            ranges.explain(edit);
        }
    })
}

pub(crate) fn narrowed(edit: &Edit, ranges: &Ranges, value: Value, op: &Op) -> Option<Op> {
    let (Op::Binary(node), bounds @ Bounds { lo, hi }) = (op, *ranges.values.get(value.index())?) else {
        return None;
    };
    // The bits of its operands would not show that such a sum fits.
    let is_long_sum = node.op == sysi_ir::BinOp::Add && node.range.is_none() && hi >= 1 << 30;
    let is_narrower = (op.stated_bits() == Some(32) || is_long_sum)
        && bounds.is_i32()
        && 0 <= lo
        && lo <= hi
        && edit.as_fact(op).is_none();
    is_narrower.then(|| Binary { range: Some(Range { lo, hi }), ..node.clone() }.into())
}
