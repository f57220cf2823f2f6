//! `blocks` -> `ssa-blocks`: a variable becomes the value that it was last set to, and a block
//! parameter where paths that set it differently meet.
//!
//!     b1: (set-var s v1) (jump (b3))            b1: (jump (b3 v1))
//!     b3: (let v5 (get-var s)) (return v5)  =>  b3 (v6): (return v6)
//!
//! So a loop's head takes the variables that the loop assigns, and a join those its arms left different.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use sysi_framework::Context;
use sysi_framework::analysis::ssa::{Renamer, place_params};
use sysi_ir::graph::ssa_blocks::{self, FromBlocks};
use sysi_ir::graph::{Value, blocks::*};
use sysi_ir::{Name, Span};

pub fn run(_: &Context, mut module: Module) -> ssa_blocks::Module {
    module.functions.iter_mut().for_each(replace_variables);
    WithoutVariables.fold_module(module)
}

fn replace_variables(function: &mut Function) {
    let (cfg, count) = (function.cfg(), function.value_count() as u32);
    let (mut variables, mut definitions) = (IndexSet::<Name, FxBuildHasher>::default(), Vec::new());
    for &label in &cfg.order {
        for instr in function.body(label) {
            if let Instr::SetVar(set) = instr {
                definitions.push((variables.insert_full(set.name).0, label));
            }
        }
    }
    let params = place_params(&cfg, definitions, |_, _| true);
    let (mut renamer, mut meaning) =
        (Renamer::new(variables.len()), (0..count).map(Value).collect::<Vec<_>>());
    let mut unused = count..;
    let mut fresh = || Value(unused.next().expect("an endless range"));
    // Only hand-written input reads a variable on a path that has not set it.
    let (unset, mut is_unset_used) = (fresh(), false);
    let mut read = |renamer: &Renamer, variable: Option<usize>| {
        let value = variable.and_then(|variable| renamer.get(variable));
        is_unset_used |= value.is_none();
        value.unwrap_or(unset)
    };
    for label in cfg.dominator_order() {
        let block = &mut function.blocks[label.index()];
        renamer.enter(&cfg, label);
        for &variable in &params[label.index()] {
            block.params.push(fresh());
            renamer.set(variable, block.params[block.params.len() - 1]);
        }
        function.instrs.retain(&mut block.body, |instr| {
            instr.operands_mut().into_iter().for_each(|operand| *operand = meaning[operand.index()]);
            match instr {
                Instr::SetVar(set) => {
                    renamer.set(variables.get_index_of(&set.name).expect("collected above"), set.value)
                }
                Instr::Let(Let { value, op: Op::GetVar(get), .. }) => {
                    meaning[value.index()] = read(&renamer, variables.get_index_of(&get.name))
                }
                _ => return true,
            }
            false
        });
        block.end.operands_mut().into_iter().for_each(|operand| *operand = meaning[operand.index()]);
        for edge in block.end.edges_mut() {
            edge.args
                .extend(params[edge.label.index()].iter().map(|&variable| read(&renamer, Some(variable))));
        }
    }
    for block in function.blocks.iter_mut().filter(|block| !cfg.is_reachable(block.label)) {
        (block.body, block.end) = (sysi_ir::pool::Run::EMPTY, Unreachable { span: block.end.span() }.into());
    }
    let zero = Let { span: Span::NONE, value: unset, op: Const { value: 0 }.into() };
    if is_unset_used {
        function.change_body(sysi_ir::graph::Label::ENTRY, |body| body.insert(0, zero.into()));
    }
}

struct WithoutVariables;

impl FromBlocks for WithoutVariables {
    fn fold_get_var(&mut self, _: GetVar) -> ssa_blocks::Op {
        unreachable!("every read of a variable has been replaced")
    }
}
