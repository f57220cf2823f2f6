//! `copies-explicit` -> `copies-explicit`: a copy of a constant makes the constant itself, when
//! that costs no more, so the original need not stay in a register. So does the sum of an address in the frame and a constant.
//!
//!     (li %1 7) ... (mv a0 %1)  =>  (li %1 7) ... (li a0 7)

use super::analysis::recipes;
use sysi_framework::Context;
use sysi_ir::machine::copies_explicit::*;
use sysi_ir::machine::{Code, Operand, Recipe, Role};
use sysi_riscv::Op;

pub fn run(_: &Context, mut module: Module) -> Module {
    for function in &mut module.functions {
        let (recipes, mut uses) =
            (recipes(function, module.target, usize::MAX), vec![0u32; function.var_count()]);
        function.code().for_each(|instr| instr.each(Role::Use, |var| uses[var.index()] += 1));
        function.each_instr(|instr| {
            if let Some((to, from)) = instr.copy()
                && let Some(recipe) = recipes[from.index()]
                && (recipe.cost(module.target) == 1 || uses[from.index()] == 1)
            {
                *instr = recipe.instr(instr.span(), Register::from(to));
            } else if let Instr::Basic(node) = &*instr
                && let (Op::Addi, Some(Recipe::Local(area, offset))) =
                    (node.op, recipes[node.rs1.var().index()])
                && (0..2048).contains(&(offset + node.imm))
            {
                *instr = Recipe::Local(area, offset + node.imm).instr(node.span, node.rd);
            }
        });
    }
    module
}
