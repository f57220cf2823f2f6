//! `linear` -> `pseudo-expanded`: each pseudo-instruction becomes the real ones that it stands for.
//!
//!     (li t0 4097)  =>  (lui t0 1) (addiw t0 t0 1)
//!     (max t0 t0 t1)  =>  (bge t0 t1 8) (addi t0 t1 0)
//!
//! An expansion that needs a scratch register takes a caller-saved one that is not live. If all
//! are, that is an error. A handler takes `ra`, which it has saved for this.

use sysi_framework::Context;
use sysi_ir::machine::liveness::{Liveness, VarSet};
use sysi_ir::machine::pseudo_expanded::*;
use sysi_ir::machine::{Label, linear as from};
use sysi_ir::{Code, Target};
use sysi_riscv::{Reg, RegSet, Roles};

pub fn run(cx: &Context, module: from::Module) -> Module {
    ExpandPseudos { cx, target: module.target, scratch: Vec::new() }.fold_module(module)
}

struct ExpandPseudos<'c, 'a> {
    cx: &'c Context<'a>,
    target: Target,
    /// For each instruction that needs one, last first: a register that is free there.
    scratch: Vec<Option<Reg>>,
}

impl ExpandPseudos<'_, '_> {
    fn needs_scratch(&self, instr: &from::Instr) -> bool {
        matches!(instr, from::Instr::Basic(node) if node.physical().expand(self.target, None).is_err())
    }

    fn find_scratch(&mut self, function: &from::Function) {
        let (cfg, mut live) = (function.cfg(), VarSet::new(function.var_count()));
        let liveness = Liveness::new(function, &cfg);
        for (block, label) in function.blocks.iter().zip(0..function.blocks.len() as u32).rev() {
            liveness.live_out(&cfg, Label(label), &mut live);
            live.step_back(&block.end);
            for instr in function.instrs[block.body].iter().rev() {
                live.step_back(instr);
                if self.needs_scratch(instr) {
                    let spare = if function.handler {
                        RegSet::of(Reg::RA)
                    } else {
                        Roles::of(self.target).scratch() & RegSet::INTEGERS
                    };
                    let mut candidates = spare.iter();
                    self.scratch.push(candidates.find(|&reg| !live.contains(reg.into())));
                }
            }
        }
    }
}

impl FromLinear for ExpandPseudos<'_, '_> {
    fn fold_function(&mut self, function: from::Function) -> Function {
        if function.code().any(|instr| self.needs_scratch(instr)) {
            self.find_scratch(&function);
        }
        walk_function(self, function)
    }

    fn fold_basic(&mut self, node: from::Basic) -> Vec<Instr> {
        let (inst, target) = (node.physical(), self.target);
        let expand = |scratch| Real::expand(node.span, inst, target, scratch);
        match expand(None).or_else(|_| expand(self.scratch.pop().flatten())) {
            Ok(code) => code.map(Instr::from).collect(),
            Err(_) => {
                self.cx.error(
                    Code::Ir,
                    node.span,
                    format!("`{inst}` needs a scratch register, but all are busy"),
                );
                Vec::new()
            }
        }
    }

    fn fold_la(&mut self, from::La { span, rd, symbol }: from::La) -> Instr {
        AuipcAddi { span, rd: rd.get(), symbol }.into()
    }

    fn fold_call(&mut self, from::Call { span, callee, uses, defs, keeps }: from::Call) -> Instr {
        AuipcJalr { span, callee, uses, defs, keeps }.into()
    }
}
