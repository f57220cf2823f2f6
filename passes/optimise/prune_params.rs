//! `sysi` -> `sysi`: a block parameter that only ever gets one other value is replaced by it.
//!
//!     (jump (b1 x)) (block b1 (params p) ... p ... (jump (b1 p)))
//!  => (jump (b1))   (block b1            ... x ... (jump (b1)))

use super::aliases::Aliases;
use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::Module;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let mut sources = vec![Vec::new(); edit.value_count()];
        for edge in edit.function.blocks.iter().flat_map(|block| block.end.edges()) {
            let params = &edit.block(edge.label).params;
            params.iter().zip(&edge.args).for_each(|(param, &arg)| sources[param.index()].push(arg));
        }
        let (mut aliases, mut changed) = (Aliases::default(), true);
        while std::mem::take(&mut changed) {
            for &param in edit.cfg.order.iter().flat_map(|&block| &edit.block(block).params) {
                let mut others =
                    sources[param.index()].iter().map(|&arg| aliases.get(arg)).filter(|&arg| arg != param);
                if let Some(only) = others.next().filter(|&first| others.all(|other| other == first)) {
                    aliases.set(param, only);
                    sources[param.index()].clear();
                    changed = true;
                }
            }
        }
        edit.substitute(|value| aliases.get(value));
        retain_params(edit, |param| aliases.get(param) == param);
    })
}

/// Drops the other parameters, and their arguments. The entry keeps all of its own.
pub fn retain_params(edit: &mut Edit, keep: impl Fn(Value) -> bool) {
    for at in 1..edit.function.blocks.len() {
        let block = &mut edit.function.blocks[at];
        if block.params.iter().all(|&param| keep(param)) {
            continue;
        }
        let (label, kept) = (block.label, block.params.iter().map(|&param| keep(param)).collect::<Vec<_>>());
        block.params.retain(|&param| keep(param));
        let mut predecessors = edit.cfg.predecessors[at].clone();
        predecessors.dedup();
        for from in predecessors {
            for edge in edit.edges_mut(from, label) {
                let mut kept = kept.iter();
                edge.args.retain(|_| kept.next() == Some(&true));
            }
        }
    }
}
