//! `sysi` -> `sysi`: a difference that is divided says that it is not negative, if a test has put its operands in order.
//!
//!     while lo < hi { (hi - lo) / 2 }  =>  while lo < hi { (hi - lo, at least 1) / 2 }

use std::cell::OnceCell;

use super::decided::{before, outcome};
use super::edit::each_function;
use super::ranges::Ranges;
use sysi_framework::Context;
use sysi_ir::BinOp::*;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    let interfaces = Interfaces::of(&module);
    each_function(cx, module, |edit| {
        let ranges = OnceCell::new();
        let ordered = |instr: &Instr| {
            let Instr::Let(Let { op: Op::Binary(Binary { op: Div | Rem, lhs, .. }), .. }) = *instr else {
                return None;
            };
            let value = edit.as_immediate(lhs, Add).map_or(lhs, |(value, _)| value);
            let (Sub, high, low) = edit.as_binary(value)? else { return None };
            let decided = before(edit, edit.home(value));
            let is =
                |op, a: Value, b: Value, holds| outcome(&decided, ((op, a, Err(b)), true)) == Some(holds);
            let least = [(1, Lt, Le), (0, Le, Lt)]
                .into_iter()
                .find(|&(_, op, denial)| is(op, low, high, 1) || is(denial, high, low, 0));
            let (lo, bounds) = (least?.0, ranges.get_or_init(|| Ranges::new(edit, &interfaces)));
            let [a, b] = bounds.operands[value.index()];
            let hi = a.hi.checked_sub(b.lo).filter(|&hi| hi >= lo && bounds.values[value.index()].lo < 0)?;
            Some((value, Range { lo, hi: hi.min(bounds.values[value.index()].hi) }))
        };
        let found: rustc_hash::FxHashMap<_, _> = edit.function.each_instr().filter_map(ordered).collect();
        let Some(ranges) = ranges.get().filter(|_| !found.is_empty()) else { return };
        edit.improve_each(|_, value, op| {
            let Op::Binary(node) = op else { return None };
            Some(Binary { range: Some(found.get(&value)?.clone()), ..node.clone() }.into())
        });
        ranges.explain(edit);
    })
}
