//! `ssa-blocks` -> `ssa-blocks`: blocks that nothing reaches are dropped. The rest are put in
//! reverse postorder, and blocks and values are numbered as they then appear.

use sysi_framework::Context;
use sysi_ir::graph::Value;
use sysi_ir::graph::ssa_blocks::{Function, Module};

pub fn run(_: &Context, mut module: Module) -> Module {
    for function in &mut module.functions {
        function.keep_blocks(&function.cfg().order);
        renumber_values(function);
    }
    module
}

fn renumber_values(function: &mut Function) {
    let (mut numbers, mut next) = (vec![Value(0); function.value_count()], 0);
    for block in &mut function.blocks {
        for value in block
            .params
            .iter_mut()
            .chain(function.instrs[block.body].iter_mut().flat_map(|instr| instr.results_mut()))
        {
            (numbers[value.index()], next) = (Value(next), next + 1);
            *value = numbers[value.index()];
        }
    }
    for block in &mut function.blocks {
        let (in_cut, in_body) = (
            block.cut.iter_mut().flat_map(|cut| cut.operands_mut()),
            function.instrs[block.body].iter_mut().flat_map(|instr| instr.operands_mut()),
        );
        in_cut
            .chain(in_body)
            .chain(block.end.operands_mut())
            .for_each(|value| *value = numbers[value.index()]);
    }
}
