//! `sysi` -> `sysi`: a short inner loop with a constant number of rounds gets a copy of its body
//! for each, ahead of it. The copies keep their tests; `fold` then finds that the loop is never reached.

use rustc_hash::FxHashMap;

use super::counter::{Counted, is_hot};
use super::duplicate::Duplicates;
use super::edit::{Edit, each_function};
use super::memory::{is_event, is_mark};
use sysi_framework::Context;
use sysi_ir::graph::sysi::{Instr, Module, Op};
use sysi_ir::graph::{Label, Loop, Loops, Value};

const MOST_ROUNDS: usize = 32;
const FEW_ROUNDS: usize = 8;
/// The most instructions of all the copies: of a loop that is likely to be entered often, and of any other.
const LARGEST_HOT: usize = 200;
const LARGEST: usize = 40;
/// How many operations may lie between a parameter and the test.
const DEEPEST: u32 = 4;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let (loops, mut duplicates) = (Loops::new(&edit.cfg), Duplicates::default());
        // Later loops come first, so that an earlier one is copied with its edges into their copies.
        for cycle in loops.all.iter().rev().filter(|cycle| cycle.is_innermost) {
            let Some(counted) = Counted::of(edit, cycle) else { continue };
            let Some(rounds) = count_rounds(edit, cycle, &counted) else { continue };
            let is_costly =
                |it: &Instr| is_event(it) && !matches!(it, Instr::Call(call) if is_mark(call.callee));
            let calls = cycle.blocks.iter().any(|&block| edit.body(block).iter().any(is_costly));
            // Most copies of a loop that may be left early would seldom run.
            let leaves = |block: Label| {
                edit.block(block).end.edges().iter().any(|it| !loops.contains(cycle, it.label))
            };
            let may_stop =
                rounds > FEW_ROUNDS && cycle.blocks.iter().any(|&it| it != counted.latch && leaves(it));
            let largest =
                if is_hot(edit, cycle, None) && !calls && !may_stop { LARGEST_HOT } else { LARGEST };
            // The counter and its test go away.
            if edit.size(&cycle.blocks).saturating_sub(2).max(1) * rounds <= largest {
                (0..rounds)
                    .fold(counted.entry, |from, _| peel(edit, &mut duplicates, cycle, from)[&counted.latch]);
            }
        }
        duplicates.repair(edit);
    })
}

/// Follows the parameters that start as constants, for as long as they settle the test.
fn count_rounds(edit: &Edit, cycle: &Loop, counted: &Counted) -> Option<usize> {
    let (br, params) = (counted.test(edit)?, &edit.block(cycle.head).params);
    let [enter, back] = [counted.entry, counted.latch].map(|from| edit.edges(from, cycle.head).next());
    let mut known: Vec<_> = enter?.args.iter().map(|&arg| edit.as_constant(arg)).collect();
    for round in 1..=MOST_ROUNDS {
        let get = |value| {
            evaluate(edit, value, &|it| known[params.iter().position(|&param| param == it)?], DEEPEST)
        };
        if (get(br.test)? != 0) != (br.then.label == cycle.head) {
            return Some(round);
        }
        known = back?.args.iter().map(|&arg| get(arg)).collect();
    }
    None
}

fn evaluate(edit: &Edit, value: Value, param: &dyn Fn(Value) -> Option<i64>, depth: u32) -> Option<i64> {
    let operand = |value| evaluate(edit, value, param, depth.checked_sub(1)?);
    match edit.op(value) {
        None => param(value),
        Some(Op::Const(node)) => Some(node.value),
        Some(Op::Binary(node)) => node.op.apply(operand(node.lhs)?, operand(node.rhs)?),
        Some(Op::Sext(node)) => Some(node.width.extend(operand(node.operand)?)),
        Some(_) => None,
    }
}

/// Puts a copy of one round on the edge from `from` to the head.
fn peel(edit: &mut Edit, duplicates: &mut Duplicates, cycle: &Loop, from: Label) -> FxHashMap<Label, Label> {
    let copies = duplicates.copy_round(edit, cycle);
    edit.edges_mut(from, cycle.head).for_each(|edge| edge.label = copies[&cycle.head]);
    copies
}
