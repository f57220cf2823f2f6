//! `sysi` -> `sysi`, on RV32: a value that is found to fit 32 bits says so in a `range` fact, and
//! so gets one register. An operand that fits only where it is used goes through a copy that says so.
//!
//!     (let j (add i 1))  =>  (let k (add i 0 (range 0 99))) (let j (add k 1 (range 1 100)))

use super::edit::each_function;
use super::ranges::Ranges;
use crate::abi::Interfaces;
use crate::ir::graph::sysi::*;
use crate::ir::{BinOp, Bounds, Width};
use crate::passes::Context;

/// Whether it fits as a signed number, and as an unsigned one.
fn fits(bounds: Bounds) -> [bool; 2] {
    [Width::I32, Width::U32].map(|width| Bounds::from(width.range()).contains(bounds))
}

fn fact(bounds: Bounds) -> Option<Range> {
    fits(bounds).contains(&true).then_some(Range { lo: bounds.lo, hi: bounds.hi })
}

pub fn run(cx: &Context, module: Module) -> Module {
    let interfaces = Interfaces::of(&module);
    each_function(cx, module, |edit| {
        let ranges = Ranges::new(edit, &interfaces);
        edit.improve_each(|edit, value, op| {
            let Op::Binary(node) = op else { return None };
            let [lhs, rhs] = [(node.lhs, 0), (node.rhs, 1)].map(|(operand, at)| {
                let here = ranges.operands[value.index()][at];
                let is_known = edit.as_constant(operand).is_some()
                    || edit.op(operand).is_some() && fits(ranges.values[operand.index()]) == fits(here);
                match fact(here).filter(|_| !is_known) {
                    None => operand,
                    range => {
                        let zero = edit.constant(0);
                        edit.emit(Binary { op: BinOp::Add, lhs: operand, rhs: zero, range }.into())
                    }
                }
            });
            let found = fact(ranges.values[value.index()]).filter(|_| !node.op.is_comparison());
            Some(Binary { op: node.op, lhs, rhs, range: found.or(node.range.clone()) }.into())
        });
        ranges.explain(edit);
    })
}
