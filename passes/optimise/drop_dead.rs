//! `sysi` -> `sysi`: values and parameters that no effect depends on are dropped, and so is a slot
//! that nothing reads, with the stores to it.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::edit::each_function;
use super::memory::written;
use super::prune_params::retain_params;
use sysi_framework::Context;
use sysi_ir::Region;
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let (mut live, unread) = find_live(edit.function, edit.value_count());
        // A fact stays as long as what it is about.
        for instr in edit.function.each_instr().filter(|instr| edit.is_fact(instr)) {
            if live[instr.operands()[0].index()] {
                instr.results().iter().chain(instr.operands()).for_each(|value| live[value.index()] = true);
            }
        }
        for block in &mut edit.function.blocks {
            edit.function.instrs.retain(&mut block.body, |instr| match &*instr {
                Instr::Let(node) if !matches!(node.op, Op::DeviceLoad(_)) => live[node.value.index()],
                _ => written(instr).is_none_or(|region| !unread.contains(&region)),
            });
        }
        edit.function.slots.retain(|slot| !unread.contains(&Region::Named(slot.name)));
        retain_params(edit, |param| live[param.index()]);
    })
}

/// Whether each value is needed, and the slots that are not.
fn find_live(function: &Function, value_count: usize) -> (Vec<bool>, FxHashSet<Region>) {
    let mut stores: FxHashMap<Region, Vec<&Instr>> =
        function.slots.iter().map(|slot| (Region::Named(slot.name), Vec::new())).collect();
    let (mut definitions, mut args) =
        (vec![None; value_count], vec![SmallVec::<[Value; 4]>::new(); value_count]);
    let (mut instrs, mut values) = (Vec::new(), Vec::new());
    for block in &function.blocks {
        for instr in &function.instrs[block.body] {
            match instr {
                Instr::Let(node) if !matches!(node.op, Op::DeviceLoad(_)) => {
                    definitions[node.value.index()] = Some(instr)
                }
                _ => written(instr)
                    .and_then(|region| stores.get_mut(&region))
                    .unwrap_or(&mut instrs)
                    .push(instr),
            }
        }
        for edge in block.end.edges() {
            let params = &function.block(edge.label).params;
            params.iter().zip(&edge.args).for_each(|(param, &arg)| args[param.index()].push(arg));
        }
        match &block.end {
            Terminator::Br(Br { test: value, .. }) | Terminator::Switch(Switch { index: value, .. }) => {
                values.push(*value)
            }
            Terminator::Return(node) => values.extend(&node.values),
            _ => {}
        }
    }
    let mut live = vec![false; value_count];
    while !(instrs.is_empty() && values.is_empty()) {
        while let Some(instr) = instrs.pop() {
            values.extend(instr.operands());
            let mut regions = instr.regions();
            if let Instr::Let(Let { op: Op::SlotAddress(slot), .. }) = instr {
                regions.push(Region::Named(slot.name));
            }
            instrs.extend(regions.iter().filter_map(|region| stores.remove(region)).flatten());
        }
        while let Some(value) = values.pop() {
            if !std::mem::replace(&mut live[value.index()], true) {
                instrs.extend(definitions[value.index()]);
                values.extend(&args[value.index()]);
            }
        }
    }
    (live, stores.into_keys().collect())
}
