//! `sysi` -> `sysi`: each constant and address is defined near its uses: before their loop, and
//! before the loops around that as long as those make no call; or else, and always for size, in their own block.

use rustc_hash::FxHashMap;

use super::edit::{Edit, each_function, is_constant};
use super::memory::is_event;
use sysi_framework::Context;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Loops, Value};

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let loops = Loops::new(&edit.cfg);
        let has_call = |&block: &Label| edit.body(block).iter().any(is_event);
        let calls: Vec<bool> = loops.all.iter().map(|cycle| cycle.blocks.iter().any(has_call)).collect();
        let mut placer = Placer::default();
        for block in edit.cfg.order.clone() {
            let around =
                loops.around(block).enumerate().take_while(|&(depth, cycle)| depth == 0 || !calls[cycle]);
            let outside = around
                .map_while(|(_, cycle)| edit.preheader(&loops.all[cycle]))
                .last()
                .filter(|_| crate::is_for_speed(&cx.options));
            edit.rewrite(block, |edit, mut instr| {
                if matches!(&instr, Instr::Let(node) if is_constant(&node.op)) {
                    return;
                }
                // An argument has to be put in its register each time, wherever it is kept.
                let outside = outside.filter(|_| !matches!(instr, Instr::Call(_)));
                instr.operands_mut().into_iter().for_each(|value| placer.place(edit, value, block, outside));
                edit.push(instr);
            });
            let mut end = edit.block(block).end.clone();
            edit.span = end.span();
            edit.append(block, |edit| {
                end.operands_mut().into_iter().for_each(|value| placer.place(edit, value, block, None))
            });
            edit.block_mut(block).end = end;
        }
    })
}

/// The value of each constant in each block that defines it.
#[derive(Default)]
struct Placer(FxHashMap<(Op, Label), Value>);

impl Placer {
    fn place(&mut self, edit: &mut Edit, value: &mut Value, block: Label, outside: Option<Label>) {
        let Some(op) = edit.op(*value).filter(|op| is_constant(op)).cloned() else { return };
        *value = *self.0.entry((op.clone(), outside.unwrap_or(block))).or_insert_with(|| match outside {
            Some(preheader) => edit.append(preheader, |edit| edit.emit(op)),
            None => edit.emit(op),
        });
    }
}
