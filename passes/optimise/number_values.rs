//! `sysi` -> `sysi`: an operation that has been done on every way here is not done again.
//!
//!     (let a (add x y)) ... (let b (add y x)) ... b ...
//!  => (let a (add x y)) ...                   ... a ...

use rustc_hash::FxHashMap;

use super::aliases::Aliases;
use super::edit::{binary, each_function};
use sysi_framework::Context;
use sysi_ir::graph::Label;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let (mut known, mut aliases) = (FxHashMap::default(), Aliases::default());
        let zero = edit
            .body(Label::ENTRY)
            .iter()
            .flat_map(Instr::results)
            .copied()
            .find(|&it| edit.as_constant(it) == Some(0));
        for label in edit.cfg.dominator_order() {
            let (cfg, block) = (&edit.cfg, &mut edit.function.blocks[label.index()]);
            edit.function.instrs.retain(&mut block.body, |instr| {
                aliases.apply(instr.operands_mut());
                let Instr::Let(Let { value, op, .. }) = instr else { return true };
                let key = match op {
                    Op::Binary(node) if node.range.is_some() && Some(node.rhs) == zero => op.clone(),
                    Op::Binary(node) if node.op.is_commutative() && node.rhs < node.lhs => {
                        binary(node.op, node.rhs, node.lhs)
                    }
                    Op::Binary(node) => binary(node.op, node.lhs, node.rhs),
                    Op::Sext(_) | Op::Float(_) => op.clone(),
                    _ => return true,
                };
                let (earlier, home) = known.entry(key).or_insert((*value, label));
                if !cfg.dominates(*home, label) {
                    (*earlier, *home) = (*value, label);
                }
                if earlier != value {
                    aliases.set(*value, *earlier);
                }
                earlier == value
            });
            aliases.apply(block.end.operands_mut());
        }
    })
}
