//! `sysi` -> `sysi`: two tests that keep a value between two constants become one.
//!
//!     if 0 <= x { if x < 128 { a } else b } else b => if x <u 128 { a } else b
//!
//! A lower end that is not 0 costs a subtraction, so that is done only for size.

use super::edit::{Edit, each_function};
use super::ranges::Ranges;
use sysi_framework::Context;
use sysi_ir::BinOp::*;
use sysi_ir::Bounds;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};

pub fn run(cx: &Context, module: Module) -> Module {
    let (interfaces, target, is_for_size) =
        (Interfaces::of(&module), module.target, !crate::is_for_speed(&cx.options));
    each_function(cx, module, |edit| {
        let pairs = edit.cfg.order.iter().filter_map(|&block| Pair::at(edit, block));
        let pairs: Vec<_> = pairs.filter(|it| it.bounds.lo == 0 || is_for_size).collect();
        if pairs.is_empty() {
            return;
        }
        let (ranges, uses) = (Ranges::new(edit, &interfaces), edit.use_counts());
        let mut is_gone = vec![false; edit.function.blocks.len()];
        for Pair { first, second, value, bounds: Bounds { lo, hi }, inside, outside } in pairs {
            let fits = ranges.values[value.index()].apply(Sub, Bounds::point(lo)).is_i32();
            let is_only_test = edit.function.defined(second).all(|it| uses[it.index()] == 1);
            if is_gone[first.index()] || !is_only_test || lo != 0 && target.splits_words() && !fits {
                continue;
            }
            let span = edit.block(first).end.span();
            (edit.span, edit.hints.splits_old, is_gone[second.index()]) = (span, true, true);
            let test = edit.append(first, |edit| {
                let distance = if lo == 0 { value } else { edit.immediate(Add, value, -lo) };
                edit.immediate(Ltu, distance, hi - lo + 1)
            });
            edit.block_mut(first).end = Br { span, test, then: inside, otherwise: outside }.into();
        }
    })
}

struct Pair {
    first: Label,
    second: Label,
    value: Value,
    bounds: Bounds,
    inside: Edge,
    outside: Edge,
}

impl Pair {
    fn at(edit: &Edit, first: Label) -> Option<Pair> {
        sides(edit, first)?.into_iter().find_map(|(value, half, onward, outside)| {
            let second = onward.label;
            let is_only_test = matches!((edit.body(second), &edit.block(second).end),
                ([Instr::Let(node)], Terminator::Br(br)) if node.value == br.test);
            let is_own = edit.cfg.predecessors[second.index()].len() == 1 && onward.args.is_empty();
            let (_, other, inside, _) = sides(edit, second)
                .filter(|_| is_only_test && is_own)?
                .into_iter()
                .find(|it| (it.0, it.3) == (value, outside))?;
            let (bounds, is_mixed) = (half.1.meet(other.1), half.0 != other.0);
            let is_range = bounds.lo < bounds.hi && bounds.is_i32() && !is_mixed && half.1.lo != other.1.lo;
            is_range.then(|| Pair {
                first,
                second,
                value,
                bounds,
                inside: inside.clone(),
                outside: outside.clone(),
            })
        })
    }
}

/// A value; whether it is compared as unsigned, and its bounds on one edge; that edge; and the other.
type Side<'e> = (Value, (bool, Bounds), &'e Edge, &'e Edge);

fn sides<'e>(edit: &'e Edit, block: Label) -> Option<[Side<'e>; 2]> {
    let Terminator::Br(Br { test, then, otherwise, .. }) = &edit.block(block).end else { return None };
    let (op @ (Lt | Le | Ltu | Leu), a, b) = edit.as_binary(*test)? else { return None };
    let (is_unsigned, is_strict) = (matches!(op, Ltu | Leu), matches!(op, Lt | Ltu));
    // The greatest number of the lower side, and that side's edge first.
    let (value, last, [low, high]) = match (edit.as_constant(a), edit.as_constant(b)) {
        (None, Some(limit)) => (a, limit.checked_sub(is_strict.into())?, [then, otherwise]),
        (Some(limit), None) => (b, limit.checked_sub((!is_strict).into())?, [otherwise, then]),
        _ => return None,
    };
    let (below, above) = ((i64::MIN, last).into(), (last.checked_add(1)?, i64::MAX).into());
    (!is_unsigned || last >= 0)
        .then_some([(value, (is_unsigned, below), low, high), (value, (is_unsigned, above), high, low)])
}
