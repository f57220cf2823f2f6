//! `sysi` -> `sysi`: computes what is constant, applies the laws of algebra, and takes branches
//! whose test is known.
//!
//!     (let a (add x 1)) (let b (add a 2)) (let c (load i64 heap b 0)) (br 1 (b1) (b2))
//!  => (let a (add x 1)) (let b (add x 3)) (let c (load i64 heap x 3)) (jump (b1))
//!
//! Each constant and address becomes one value at the entry, so that equal ones are the same value.

mod algebra;
pub mod pattern;
pub mod rules;

use self::algebra::{Algebra, Simpler};
use super::aliases::Aliases;
use super::edit::{Edit, each_function, is_constant};
use super::memory::OFFSETS;
use sysi_framework::Context;
use sysi_ir::BinOp;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let (mut algebra, mut aliases) = (Algebra::default(), Aliases::default());
        // For each block that is reached, the argument that all its edges so far give to each parameter.
        let mut arriving: Vec<Option<Vec<Option<Value>>>> = vec![None; edit.function.blocks.len()];
        arriving[Label::ENTRY.index()] = Some(Vec::new());
        for label in edit.cfg.order.clone() {
            let Some(args) = arriving[label.index()].take() else { continue };
            for (&param, arg) in edit.block(label).params.iter().zip(args) {
                arg.filter(|_| !edit.cfg.is_loop_head(label)).inspect(|&arg| aliases.set(param, arg));
            }
            edit.rewrite(label, |edit, instr| fold_instr(edit, &mut algebra, &mut aliases, instr));
            aliases.apply(edit.block_mut(label).end.operands_mut());
            while let Some(simpler) = fold_branch(edit, &edit.block(label).end) {
                edit.block_mut(label).end = simpler;
            }
            for Edge { label, args } in edit.block(label).end.edges() {
                let known =
                    arriving[label.index()].get_or_insert_with(|| args.iter().copied().map(Some).collect());
                known
                    .iter_mut()
                    .zip(args)
                    .for_each(|(known, arg)| *known = known.filter(|known| known == arg));
            }
        }
    })
}

fn fold_instr(edit: &mut Edit, algebra: &mut Algebra, aliases: &mut Aliases, mut instr: Instr) {
    aliases.apply(instr.operands_mut());
    match &mut instr {
        Instr::Let(Let { op: Op::Load(load), .. }) => absorb(edit, &mut load.address, &mut load.offset),
        Instr::Store(store) => {
            absorb(edit, &mut store.address, &mut store.offset);
            store.value = algebra.low(edit, store.value, store.width.mask());
        }
        _ => {}
    }
    let Instr::Let(Let { value, mut op, .. }) = instr else { return edit.push(instr) };
    loop {
        if let Some((same, bounds)) = edit.as_fact(&op) {
            aliases.set(value, same);
            let ones = algebra.ones.get(edit, same);
            let is_plain = bounds.lo <= 0 && i64::try_from(ones).is_ok_and(|most| most <= bounds.hi);
            if !is_plain && !edit.op(same).is_some_and(is_constant) {
                edit.define(value, op);
            }
            return;
        }
        match algebra.simplify(edit, &op) {
            Some(Simpler::Op(simpler)) => op = simpler,
            Some(Simpler::Value(same)) => return aliases.set(value, same),
            None => break,
        }
    }
    if is_constant(&op) {
        let pooled = edit.pooled(op.clone());
        if pooled != value {
            return aliases.set(value, pooled);
        }
    }
    algebra.ones.set(value, algebra.ones.of(edit, &op));
    edit.define(value, op);
}

/// Moves a constant from an address into the offset of its access.
fn absorb(edit: &Edit, address: &mut Value, offset: &mut i64) {
    if let Some((base, more)) = edit.as_immediate(*address, BinOp::Add)
        && OFFSETS.contains(&offset.wrapping_add(more))
    {
        (*address, *offset) = (base, offset.wrapping_add(more));
    }
}

fn fold_branch(edit: &Edit, end: &Terminator) -> Option<Terminator> {
    let jump = |to: &Edge| Jump { span: end.span(), to: to.clone() }.into();
    match end {
        Terminator::Br(br) => {
            if let Some(test) = edit.as_constant(br.test) {
                return Some(jump(if test == 0 { &br.otherwise } else { &br.then }));
            }
            if let Some((test, 0)) = edit.as_immediate(br.test, BinOp::Ne) {
                return Some(Br { test, ..br.clone() }.into());
            }
            let (test, _) = edit.as_immediate(br.test, BinOp::Eq).filter(|&(_, other)| other == 0)?;
            Some(Br { span: br.span, test, then: br.otherwise.clone(), otherwise: br.then.clone() }.into())
        }
        Terminator::Switch(switch) => switch.edges.get(edit.as_constant(switch.index)? as usize).map(jump),
        _ => None,
    }
}
