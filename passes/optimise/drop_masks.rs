//! `sysi` -> `sysi`: a byte or a halfword is not masked or extended if nothing reads the bits above it.
//!
//!     (let a (and x 255)) (let b (xor a y)) (store u8 heap p 0 b) => (let c (xor x y)) (store u8 heap p 0 c)

use super::aliases::Aliases;
use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::BinOp::*;
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::*;

const ALL: u32 = 64;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let read = bits_read(edit);
        let is_needless = |edit: &Edit, value: Value, op: &Op| {
            let kept = match op {
                Op::Sext(node) => node.width.bits(),
                Op::Binary(node) if node.op == And => {
                    edit.as_constant(node.rhs).map_or(0, i64::trailing_ones)
                }
                _ => 0,
            };
            (1..=kept.min(16)).contains(&read[value.index()])
        };
        if !edit
            .function
            .each_instr()
            .any(|it| matches!(it, Instr::Let(node) if is_needless(edit, node.value, &node.op)))
        {
            return;
        }
        // A value whose unread bits may now differ is another value.
        let mut changed = Aliases::default();
        for block in edit.cfg.order.clone() {
            edit.rewrite(block, |edit, mut instr| {
                let has_changed = instr.operands().into_iter().any(|&it| changed.get(it) != it);
                changed.apply(instr.operands_mut());
                match instr {
                    Instr::Let(Let { value, op, .. }) if is_needless(edit, value, &op) => {
                        changed.set(value, *op.operands()[0])
                    }
                    Instr::Let(Let { value, op, .. })
                        if has_changed && reads(edit, &op, read[value.index()]) != reads(edit, &op, ALL) =>
                    {
                        changed.set(value, edit.emit(op))
                    }
                    _ => edit.push(instr),
                }
            });
        }
    })
}

/// For each value, how many of its low bits matter: 8, 16, 32 or all, or none if it is dead.
fn bits_read(edit: &Edit) -> Vec<u32> {
    let mut read = vec![0; edit.value_count()];
    for block in edit.cfg.order.iter().rev().map(|&label| edit.block(label)) {
        block.end.operands().into_iter().for_each(|value| read[value.index()] = ALL);
        for instr in edit.body(block.label).iter().rev() {
            let bits = match instr {
                Instr::Let(node) => reads(edit, &node.op, read[node.value.index()].max(8)),
                Instr::Store(store) => [ALL, store.width.bits()],
                _ => [ALL; 2],
            };
            for (at, value) in instr.operands().into_iter().enumerate() {
                read[value.index()] = read[value.index()].max(*bits.get(at).unwrap_or(&ALL));
            }
        }
    }
    read
}

/// How many low bits of each operand give so many of the result.
fn reads(edit: &Edit, op: &Op, bits: u32) -> [u32; 2] {
    match *op {
        Op::Sext(Sext { width, .. }) => [bits.min(width.bits()), ALL],
        Op::Binary(Binary { op, rhs, range: None, .. }) => match (op, edit.as_constant(rhs)) {
            (And, Some(mask @ 0..)) => {
                [bits.min((ALL - mask.leading_zeros()).next_power_of_two().max(8)), ALL]
            }
            (Add | Sub | Mul | And | Or | Xor, _) => [bits; 2],
            (Shl, _) => [bits, ALL],
            _ => [ALL; 2],
        },
        _ => [ALL; 2],
    }
}
