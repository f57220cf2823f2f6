//! `ssa-blocks` -> `sysi`: a loop's cut moves from its head's first instruction to the head itself,
//! and names the head's parameters.
//!
//!     (block b1 (params v5) (anchor (loop 0 ... (hint (ssa n v0) (ssa i v5)))))
//!  => (block b1 (params v5) (cut (loop 0 ... (vars (i v5)) (hint (ssa n v0) (ssa i v5)))))

use sysi_framework::Context;
use sysi_ir::graph::ssa_blocks as from;
use sysi_ir::graph::sysi::*;

pub fn run(_: &Context, mut module: from::Module) -> Module {
    for function in &mut module.functions {
        function.keep_blocks(&function.cfg().order);
    }
    AttachCuts.fold_module(module)
}

struct AttachCuts;

impl FromSsaBlocks for AttachCuts {
    fn fold_block(&mut self, mut block: from::Block) -> Block {
        if let Some(from::Instr::Anchor(anchor)) = block.body.first() {
            let as_param = |home: &Home| match home {
                Home::Ssa(ssa) if ssa.values.iter().any(|value| block.params.contains(value)) => {
                    Some(Var { name: ssa.name, values: ssa.values.clone() })
                }
                _ => None,
            };
            block.cut = Some(Cut {
                vars: anchor.cut.hint.iter().filter_map(as_param).collect(),
                ..anchor.cut.clone()
            });
        }
        walk_block(self, block)
    }
}
