//! `stack-explicit` -> `stack-explicit`: blocks that jump to one place after the same instructions
//! share one copy of those.
//!
//!     b1: (li a1 2) (li a0 1) (jump b3)  b2: (li a0 1) (jump b3)
//!  => b1: (li a1 2) (jump b4)  b2: (jump b4)  b4: (li a0 1) (jump b3)

use indexmap::IndexMap;

use sysi_framework::Context;
use sysi_ir::Name;
use sysi_ir::machine::stack_explicit::*;
use sysi_ir::machine::{Exit, Label};
use sysi_riscv::{Inst, Reg};

/// An instruction without its span.
#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Basic(Inst),
    Address(Reg, Name),
    Call(Name),
}

pub fn run(_: &Context, mut module: Module) -> Module {
    module.functions.iter_mut().for_each(merge);
    module
}

fn merge(function: &mut Function) {
    let cfg = function.cfg();
    // A join's hint is lost with its last instruction, and `validate` needs it.
    let last = |function: &Function, block: Label| match function.body(block) {
        [.., Instr::At(_), _] if cfg.predecessors[block.index()].len() > 1 => None,
        [.., Instr::Mark(_), _] => None,
        [.., Instr::Basic(node)] => Some(Shape::Basic(node.physical())),
        [.., Instr::La(node)] => Some(Shape::Address(node.rd.get(), node.symbol)),
        [.., Instr::Call(node)] => Some(Shape::Call(node.callee)),
        _ => None,
    };
    let mut pending = Vec::new();
    for &target in &cfg.order {
        let mut jumpers = cfg.predecessors[target.index()].clone();
        jumpers.retain(|from| matches!(function.blocks[from.index()].end, Terminator::Jump(_)));
        pending.push((target, jumpers));
    }
    while let Some((target, jumpers)) = pending.pop() {
        let mut alike = IndexMap::<Shape, Vec<Label>>::new();
        for from in jumpers {
            last(function, from).into_iter().for_each(|shape| alike.entry(shape).or_default().push(from));
        }
        for blocks in alike.into_values().filter(|blocks| blocks.len() > 1) {
            let (first, mut tail) = (blocks[0], Vec::new());
            while let Some(shape) = last(function, first)
                && blocks.iter().all(|&block| last(function, block).as_ref() == Some(&shape))
            {
                tail.extend(function.edit(first, Vec::pop));
                blocks[1..].iter().for_each(|&block| drop(function.edit(block, Vec::pop)));
            }
            tail.reverse();
            let span = function.blocks[first.index()].end.span();
            let shared = function.add_block(tail, Terminator::jump(span, target));
            blocks
                .iter()
                .for_each(|block| function.blocks[block.index()].end = Terminator::jump(span, shared));
            pending.push((shared, blocks));
        }
    }
    function.sort_blocks();
}
