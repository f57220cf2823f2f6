//! `sysi` -> `sysi`: an edge's arguments can be assigned to its parameters one after another. One
//! that an earlier assignment would overwrite is copied first.
//!
//!     (block b1 (params a b) ... (jump (b1 b a)))
//!  => (block b1 (params a b) ... (let t (add a 0)) (jump (b1 b t)))

use rustc_hash::FxHashSet;

use sysi_framework::Context;
use sysi_ir::graph::sysi::Module;
use sysi_optimise::edit::each_function_however_tangled;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function_however_tangled(cx, module, |edit| {
        for block in edit.cfg.order.clone() {
            let mut end = edit.block(block).end.clone();
            edit.span = end.span();
            for edge in end.edges_mut() {
                let mut overwritten = FxHashSet::default();
                for (arg, param) in edge.args.iter_mut().zip(edit.block(edge.label).params.clone()) {
                    if overwritten.contains(arg) {
                        let copy = edit.copy(*arg);
                        *arg = edit.append(block, |edit| edit.emit(copy));
                    }
                    overwritten.extend((*arg != param).then_some(param));
                }
            }
            edit.block_mut(block).end = end;
        }
    })
}
