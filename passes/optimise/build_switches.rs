//! `sysi` -> `sysi`: a chain of tests of one value against close constants becomes a `switch`.
//!
//!     if x == 3 .. else if x == 4 .. else if x == 6 .. else d
//!  => if x - 3 <u 4 { switch x - 3 (.. .. d ..) } else d

use std::collections::BTreeMap;

use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::BinOp;
use sysi_ir::graph::hints::Origin;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};

/// A table costs about six instructions, and a chain half its length and the constants.
const FEWEST_CASES: usize = 7;
const MOST_CASES: usize = 256;
const MOST_ENTRIES_A_CASE: i64 = 4;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let (uses, mut is_taken) = (edit.use_counts(), vec![false; edit.function.blocks.len()]);
        for first in edit.cfg.order.clone() {
            let Some((value, ..)) = case(edit, first).filter(|_| !is_taken[first.index()]) else { continue };
            let only_tests = |label: Label| {
                let (PooledBlock { params, end, .. }, body) = (edit.block(label), edit.body(label));
                let is_test = |result: &Value| end.operands()[0] == result && uses[result.index()] == 1;
                let is_only_test =
                    body.iter().all(|instr| matches!(instr, Instr::Let(node) if is_test(&node.value)));
                params.is_empty() && is_only_test && edit.cfg.predecessors[label.index()].len() == 1
            };
            let (mut cases, mut default, mut block) = (BTreeMap::new(), None, first);
            while let Some((_, constant, equal, other)) = case(edit, block).filter(|case| case.0 == value)
                && (cases.is_empty() || only_tests(block))
                && cases.len() < MOST_CASES
            {
                is_taken[block.index()] = true;
                cases.entry(constant).or_insert_with(|| equal.clone());
                (default, block) = (Some(other.clone()), other.label);
            }
            build(edit, first, value, cases, default.expect("the first case"));
        }
    })
}

/// The value and the constant that a block's branch compares, and its edges for equal and not.
fn case<'e>(edit: &'e Edit, block: Label) -> Option<(Value, i64, &'e Edge, &'e Edge)> {
    let Terminator::Br(Br { test, then, otherwise, .. }) = &edit.block(block).end else { return None };
    Some(match (edit.as_immediate(*test, BinOp::Eq), edit.as_immediate(*test, BinOp::Ne)) {
        (Some((value, constant)), _) => (value, constant, then, otherwise),
        (_, Some((value, constant))) => (value, constant, otherwise, then),
        _ => (*test, 0, otherwise, then),
    })
}

fn build(edit: &mut Edit, block: Label, value: Value, cases: BTreeMap<i64, Edge>, default: Edge) {
    let (least, most) = (*cases.keys().next().expect("a case"), *cases.keys().next_back().expect("a case"));
    // A few more entries are cheaper than a subtraction.
    let least = if (0..4).contains(&least) { 0 } else { least };
    let count = most.saturating_sub(least).saturating_add(1);
    if cases.len() < FEWEST_CASES || count > MOST_ENTRIES_A_CASE * cases.len() as i64 {
        return;
    }
    let span = edit.block(block).end.span();
    edit.span = span;
    edit.hints.opaque.push(value);
    let (index, test) = edit.append(block, |edit| {
        let index = if least == 0 { value } else { edit.immediate(BinOp::Add, value, least.wrapping_neg()) };
        (index, edit.immediate(BinOp::Ltu, index, count))
    });
    let edges = (least..=most).map(|constant| cases.get(&constant).unwrap_or(&default).clone()).collect();
    let table = edit.add_block(Origin::Within, Vec::new(), Switch { span, index, edges }.into());
    edit.block_mut(block).end =
        Br { span, test, then: Edge { label: table, args: Vec::new() }, otherwise: default }.into();
}
