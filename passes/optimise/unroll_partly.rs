//! `sysi` -> `sysi`: a short inner loop that counts makes several rounds for each test. The loop as it was goes first,
//! until the rounds that are left are a multiple of that many.
//!
//!     do { f(p); p += 4 } while p != end
//!  => while (end - p) % 8 != 0 { f(p); p += 4 }    while p != end { f(p); f(p + 4); p += 8 }

use rustc_hash::FxHashMap;

use super::counter::{Counted, is_hot};
use super::duplicate::Duplicates;
use super::edit::{Edit, each_function};
use super::memory::is_event;
use super::reduce_strength::find_moving;
use sysi_framework::Context;
use sysi_ir::BinOp::*;
use sysi_ir::Region;
use sysi_ir::graph::hints::Origin;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Loop, Loops};
use sysi_ir::relation::{Claim, Expr};

/// The largest round that is copied 8, 4 and 2 times. The first is only for a constant number of rounds.
const LARGEST: [(i64, usize); 3] = [(8, 7), (4, 16), (2, 28)];
/// A round that passes its values along, as a hash or a filter does, also saves those moves.
const LARGEST_SHIFTING: usize = 64;

/// The blocks of a round, for each copy.
type Copies = Vec<FxHashMap<Label, Label>>;

struct Unrolled {
    head: Label,
    claim: Claim,
    copies: Copies,
    /// The block and index of each value that moves by a constant in each round, and that constant.
    moving: Vec<(Label, usize, i64)>,
}

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let (loops, mut duplicates) = (Loops::new(&edit.cfg), Duplicates::default());
        let unrolled: Vec<_> =
            loops.all.iter().filter_map(|it| unroll(edit, &mut duplicates, &loops, it)).collect();
        duplicates.repair(edit);
        for Unrolled { head, claim, copies, moving } in unrolled {
            edit.hints.claims.insert(edit.block(copies[0][&head]).params[0], vec![claim]);
            // The later rounds build on the first, so that their addresses share its bases.
            for ((block, at, stride), round) in
                moving.into_iter().flat_map(|it| (1..copies.len()).map(move |round| (it, round)))
            {
                let (lhs, rhs) = (
                    edit.body(copies[0][&block])[at].results()[0],
                    edit.constant(stride.wrapping_mul(round as i64)),
                );
                if let Instr::Let(Let { op: Op::Binary(node), .. }) =
                    &mut edit.function.body_mut(copies[round][&block])[at]
                {
                    (node.op, node.lhs, node.rhs) = (Add, lhs, rhs);
                }
            }
        }
    })
}

pub(crate) fn may_unroll(edit: &Edit, cycle: &Loop) -> bool {
    cycle.is_innermost
        && edit.size(&cycle.blocks) <= LARGEST_SHIFTING
        && !cycle.blocks.iter().flat_map(|&block| edit.body(block)).any(is_event)
}

fn factor(edit: &Edit, cycle: &Loop, back: &Edge, rounds: Option<i64>) -> Option<i64> {
    let (size, params) = (edit.size(&cycle.blocks), &edit.block(cycle.head).params);
    let shifted = back.args.iter().zip(params).filter(|(arg, param)| arg != param && params.contains(arg));
    let suits = |&(factor, largest): &(i64, usize)| {
        size <= largest && rounds.map_or(factor < 8, |rounds| rounds % factor == 0 || rounds > 8 * factor)
    };
    LARGEST.into_iter().find(suits).map(|(factor, _)| factor).or((shifted.count() > 1).then_some(2))
}

/// Whether what a round loads may end the loop, which it then does soon, as a rule.
fn is_search(edit: &Edit, loops: &Loops, cycle: &Loop, counted: &Counted) -> bool {
    let is_loaded =
        |value| matches!(edit.op(value), Some(Op::Load(_))) && loops.contains(cycle, edit.home(value));
    cycle.blocks.iter().filter(|&&block| block != counted.latch).any(|&block| {
        let Terminator::Br(Br { test, .. }) = edit.block(block).end else { return false };
        let leaves = edit.cfg.successors[block.index()].iter().any(|&to| !loops.contains(cycle, to));
        leaves
            && (is_loaded(test) || edit.as_binary(test).is_some_and(|(_, a, b)| is_loaded(a) || is_loaded(b)))
    })
}

/// Then there are too few rounds to pay for finding how many are left over.
fn walks_short_array(edit: &Edit, cycle: &Loop, counted: &Counted, factor: i64) -> bool {
    let is_short = |instr: &Instr, step: i64| {
        let slot =
            edit.function.slots.iter().find(|slot| instr.regions().contains(&Region::Named(slot.name)));
        slot.is_some_and(|slot| u64::from(slot.size) / step.unsigned_abs().max(1) <= 4 * factor as u64)
    };
    cycle.blocks.iter().flat_map(|&block| edit.body(block)).any(|instr| {
        counted
            .counters
            .iter()
            .any(|it| instr.operands().first() == Some(&&it.param) && is_short(instr, it.step))
    })
}

fn unroll(edit: &mut Edit, duplicates: &mut Duplicates, loops: &Loops, cycle: &Loop) -> Option<Unrolled> {
    let counted =
        edit.preheader(cycle).filter(|_| may_unroll(edit, cycle)).and_then(|_| Counted::of(edit, cycle))?;
    let (ending, br) = (counted.ending(edit, loops, cycle)?, counted.test(edit)?.clone());
    let rounds = ending.rounds(edit);
    let factor = factor(edit, cycle, &br.then, rounds).filter(|_| is_hot(edit, cycle, rounds))?;
    if rounds.is_none_or(|rounds| rounds % factor != 0)
        && (walks_short_array(edit, cycle, &counted, factor) || is_search(edit, loops, cycle, &counted))
    {
        return None;
    }
    // A shift by this leaves just the bits that tell the rounds apart, modulo the factor.
    let spare = 32u32.checked_sub(ending.counter.step.trailing_zeros() + factor.ilog2())?.into();
    let moving = moving_values(edit, loops, cycle, &counted);
    let copies: Copies = (0..factor).map(|_| duplicates.copy_round(edit, cycle)).collect();
    let into =
        |round: usize, edge: &Edge| Edge { label: copies[round][&cycle.head], args: edge.args.clone() };
    for (round, copy) in copies.iter().enumerate() {
        edit.block_mut(copy[&counted.latch]).end = match round + 1 == copies.len() {
            true => Br { then: into(0, &br.then), ..br.clone() }.into(),
            false => Jump { span: br.span, to: into(round + 1, &br.then) }.into(),
        };
    }
    let (span, enter) = (br.span, edit.block(counted.entry).end.edges()[0].clone());
    if rounds.is_some_and(|rounds| rounds % factor == 0) {
        edit.block_mut(counted.entry).end = Jump { span, to: into(0, &enter) }.into();
    } else {
        let (last, counter) =
            (edit.add_block(Origin::Within, Vec::new(), Unreachable { span }.into()), ending.counter);
        edit.span = span;
        let again = edit.op(br.test).filter(|_| ending.end.is_some()).cloned();
        let test = again.map_or(br.test, |op| edit.append(last, |edit| edit.emit(op)));
        edit.block_mut(last).end = Br { test, then: into(0, &br.then), ..br.clone() }.into();
        for (block, position, then, otherwise) in [
            (counted.entry, counter.first, enter.clone(), into(0, &enter)),
            (counted.latch, counter.next, br.then.clone(), Edge { label: last, args: Vec::new() }),
        ] {
            let test = edit.append(block, |edit| {
                let left = ending.left(edit, Sub, position);
                edit.immediate(Shlw, left, spare)
            });
            edit.block_mut(block).end = Br { span, test, then, otherwise }.into();
        }
    }
    let odd = Expr::binary(Shlw, ending.left_at_head(Sub), Expr::Const(spare));
    Some(Unrolled {
        head: cycle.head,
        claim: Claim::Holds(Expr::binary(Eq, odd, Expr::Const(0))),
        copies,
        moving,
    })
}

/// Only those that every round computes.
fn moving_values(edit: &Edit, loops: &Loops, cycle: &Loop, counted: &Counted) -> Vec<(Label, usize, i64)> {
    let mut found = Vec::new();
    for &counter in &counted.counters {
        let moving = find_moving(edit, loops, cycle, counter);
        for &block in cycle.blocks.iter().filter(|&&block| edit.cfg.dominates(block, counted.latch)) {
            for (at, instr) in edit.body(block).iter().enumerate() {
                let stride = instr.results().first().and_then(|value| moving.get(value)?.stride);
                found.extend(stride.map(|stride| (block, at, stride.wrapping_mul(counter.step))));
            }
        }
    }
    found
}
