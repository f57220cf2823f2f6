//! `stack-explicit` -> `stack-explicit`: an arm of a branch that only sets a register is run before the branch, if the other
//! arm does not mind. That saves a jump.
//!
//!     (br eq a0 zero b1 b2)  b1: (li a1 0) (jump b3)  b2: (li a1 27) (jump b3)
//!     =>  (li a1 0) (br eq a0 zero b3 b2)  b2: (li a1 27) (jump b3)

use super::analysis::Held;
use sysi_framework::Context;
use sysi_ir::machine::stack_explicit::*;
use sysi_ir::machine::{Code, Exit};
use sysi_riscv::{Op, Reg};

pub fn run(_: &Context, mut module: Module) -> Module {
    for function in &mut module.functions {
        let (cfg, held) = (function.cfg(), Held::new(function, module.target));
        for &block in &cfg.order {
            let Terminator::Br(br) = &function.blocks[block.index()].end else { continue };
            let (arms, tested) = ([br.then.label(), br.otherwise.label()], [br.lhs.get(), br.rhs.get()]);
            let hoisted = (0..2).find_map(|at| {
                let (Terminator::Jump(jump), [Instr::Basic(node)] | [Instr::At(_), Instr::Basic(node)]) =
                    (&function.blocks[arms[at].index()].end, function.body(arms[at]))
                else {
                    return None;
                };
                let rd = node.rd.get();
                let is_free = rd != Reg::SP
                    && !tested.contains(&rd)
                    && !held.on_entry[arms[1 - at].index()].contains(rd);
                let is_own = cfg.predecessors[arms[at].index()].len() == 1;
                let is_move = node.is_pure() && matches!(node.op, Op::Li | Op::Mv | Op::Addi);
                (is_free && is_own && is_move).then(|| (at, node.clone(), jump.to.label()))
            });
            if let Some((at, node, onward)) = hoisted {
                function.edit(block, |body| body.push(node.into()));
                *function.blocks[block.index()].end.targets_mut()[at] = onward;
            }
        }
        function.sort_blocks();
    }
    module
}
