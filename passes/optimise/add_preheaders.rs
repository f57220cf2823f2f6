//! `sysi` -> `sysi`: each loop gets one block that jumps into it, where work can be done once.

use super::edit::each_function;
use sysi_framework::Context;
use sysi_ir::graph::Loops;
use sysi_ir::graph::hints::{Origin, old};
use sysi_ir::graph::sysi::{Edge, Jump, Module};

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        for cycle in Loops::new(&edit.cfg).all {
            if edit.preheader(&cycle).is_some() {
                continue;
            }
            let (head, entries) = (cycle.head, edit.cfg.entries(cycle.head).collect::<Vec<_>>());
            let (mut params, mut args) = (Vec::new(), Vec::new());
            if let [only] = entries[..] {
                edit.edges_mut(only, head).for_each(|edge| args = std::mem::take(&mut edge.args));
            } else {
                for param in edit.block(head).params.clone() {
                    params.push(edit.fresh(head));
                    edit.hints.equals.insert(params[params.len() - 1], old(param));
                }
                args.clone_from(&params);
            }
            let jump = Jump { span: edit.block(head).end.span(), to: Edge { label: head, args } };
            let preheader = edit.add_block(Origin::Before(head), params, jump.into());
            for from in entries {
                edit.edges_mut(from, head).for_each(|edge| edge.label = preheader);
            }
        }
    })
}
