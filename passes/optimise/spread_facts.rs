//! `sysi` -> `sysi`: a fact about a copy of a value, such as an index, is one about the value. It passes to
//! the operation that made the value and to those that use it later, where it outlives the copy.
//!
//!     (let j (add i 0 (range 0 99))) ... (let k (add i 1))  =>  ... (let k (add i 1 (range 1 100)))
//!
//! On RV32 a counter that is used as an index thus takes one register. A short shift's count gets a mask, which says the same.
//! A copy whose fact then says nothing new loses it.

use super::edit::{Edit, each_function};
use super::memory::is_event;
use super::ranges::Ranges;
use sysi_framework::Context;
use sysi_framework::analysis::ssa::Renamer;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::old;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::{Expr, Lemma};
use sysi_ir::{BinOp, Bounds};

pub fn run(cx: &Context, module: Module) -> Module {
    let interfaces = Interfaces::of(&module);
    each_function(cx, module, |edit| {
        let mut known = Renamer::<Bounds>::new(edit.value_count());
        let mut origins: Vec<usize> = (0..edit.value_count()).collect();
        for block in edit.cfg.dominator_order() {
            known.enter(&edit.cfg, block);
            // An inlined function's parameter is its caller's value.
            if let &[only] = &edit.cfg.predecessors[block.index()][..] {
                let args = edit.edges(only, block).flat_map(|edge| &edge.args);
                for (&param, arg) in edit.block(block).params.iter().zip(args) {
                    origins[param.index()] = origins[arg.index()];
                }
            }
            for at in 0..edit.body(block).len() {
                let Instr::Let(Let { value, op: Op::Binary(node), .. }) = edit.body(block)[at].clone() else {
                    continue;
                };
                let get = |value: Value| {
                    edit.as_constant(value).map(Bounds::point).or(known.get(origins[value.index()]))
                };
                match (node.op, edit.as_constant(node.rhs), node.range) {
                    (BinOp::Add, Some(0), Some(Range { lo, hi })) if lo <= hi => {
                        known.set(origins[node.lhs.index()], (lo, hi).into());
                        known.set(value.index(), (lo, hi).into());
                        state_earlier(edit, block, at, node.lhs, (lo, hi).into());
                    }
                    (BinOp::Add | BinOp::Sub, _, None) => {
                        let found = get(node.lhs).zip(get(node.rhs)).map(|(a, b)| a.apply(node.op, b));
                        if let Some(bounds) = found.filter(|it| it.fits_32_bits()) {
                            known.set(value.index(), bounds);
                            state(&mut edit.function.body_mut(block)[at], bounds);
                        }
                    }
                    _ => {}
                }
            }
        }
        edit.improve_each(|edit, _, op| mask_count(edit, op));
        Ranges::drop_facts(edit, &interfaces, Bounds::contains);
        edit.hints.follows_bounds = true;
    })
}

fn mask_count(edit: &mut Edit, op: &Op) -> Option<Op> {
    let Op::Binary(shift @ Binary { op: BinOp::Shl | BinOp::Shr, .. }) = op else { return None };
    let Op::Binary(Binary { range: Some(Range { lo: 0, hi: 31 }), .. }) = edit.op(shift.rhs)? else {
        return None;
    };
    let (count, masked) = (old(shift.rhs), edit.immediate(BinOp::And, shift.rhs, 31));
    edit.hints.equals.insert(masked, count.clone());
    edit.hints
        .lemmas
        .insert(masked, Lemma::Bounded([count.clone(), Expr::binary(BinOp::And, count, Expr::Const(31))]));
    Some(Binary { rhs: masked, ..shift.clone() }.into())
}

/// How far back an operation is sought.
const FURTHEST: usize = 16;

/// The fact holds from where the value is made only if nothing between could leave for good.
fn state_earlier(edit: &mut Edit, block: Label, before: usize, value: Value, bounds: Bounds) {
    let earlier = edit.function.body_mut(block)[..before].iter_mut().rev().take(FURTHEST);
    if let Some(instr) = earlier.take_while(|it| !is_event(it)).find(|it| it.results() == [value]) {
        state(instr, bounds);
    }
}

fn state(instr: &mut Instr, Bounds { lo, hi }: Bounds) {
    if let Instr::Let(Let {
        op: Op::Binary(Binary { op: BinOp::Add | BinOp::Sub, range: range @ None, .. }),
        ..
    }) = instr
    {
        *range = Some(Range { lo, hi });
    }
}
