//! `sysi` -> `sysi`: whatever a C compiler would warn of as unused is dropped, at every level of
//! optimisation, and the values that are left are numbered in order.

use sysi_framework::Context;
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::{Instr, Module};
use sysi_optimise::{drop_cuts, drop_dead, drop_unused};

pub fn run(cx: &Context, module: Module) -> Module {
    let mut module = drop_unused::run(cx, drop_dead::run(cx, drop_cuts::run(cx, module)));
    for function in &mut module.functions {
        let (mut numbers, mut next) = (vec![Value(0); function.value_count()], 0..);
        for block in &mut function.blocks {
            for value in block
                .params
                .iter_mut()
                .chain(function.instrs[block.body].iter_mut().flat_map(Instr::results_mut))
            {
                numbers[value.index()] = Value(next.next().unwrap_or_default());
                *value = numbers[value.index()];
            }
        }
        function.each_operand_mut(|value| *value = numbers[value.index()]);
    }
    module
}
