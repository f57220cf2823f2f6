//! `sysi` -> `sysi`: a call is replaced by its callee's body if that is small, or is called only
//! there, or is of modest size and called in a loop. A recursive function is opened only in
//! itself, once, and only if it is very small. Under `-Os` only what makes less code is opened.
//! A function's attributes come before all that.
//!
//! The callee's slots join the caller's, and its parameters' regions become those that were lent.

mod choose;

use rustc_hash::FxHashMap;

use self::choose::Choices;
use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::{Origin, Site};
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::{Name, Region};

pub fn run(cx: &Context, module: Module) -> Module {
    let (interfaces, choices) = (Interfaces::of(&module), Choices::new(&module, cx.options.level.aim()));
    let bodies: FxHashMap<Name, Function> = module
        .functions
        .iter()
        .filter(|it| choices.is_opened(it.name))
        .map(|it| (it.name, it.clone()))
        .collect();
    each_function(cx, module, |edit| {
        // Each function whose calls are still to open, and the label that its entry has here.
        let mut pending = vec![(edit.function.name, 0)];
        while let Some((function, entry)) = pending.pop() {
            for &(block, index, callee) in choices.sites(function).iter().rev() {
                pending.extend((callee != function).then_some((callee, edit.function.blocks.len() as u32)));
                open(edit, &interfaces, Label(entry + block.0), index, &bodies[&callee]);
            }
        }
    })
}

fn open(edit: &mut Edit, interfaces: &Interfaces, block: Label, index: usize, callee: &Function) {
    let (first, entry) = (Value(edit.value_count() as u32), edit.function.blocks.len() as u32);
    edit.hints.opened.push(Site { block, index, first });
    let Instr::Call(call) = edit.body(block)[index].clone() else { unreachable!("a site is a call") };
    let [until, rest] = edit.block(block).body.split_at(index + 1);
    [edit.block_mut(block).body, _] = until.split_at(index);
    let (span, after) = (call.span, Label(entry + callee.blocks.len() as u32));
    let enter = Jump { span, to: Edge { label: Label(entry), args: call.args } };
    let end = std::mem::replace(&mut edit.block_mut(block).end, enter.into());

    let own = |slot: Name| first.slot(slot);
    edit.function.slots.extend(callee.slots.iter().map(|slot| Slot { name: own(slot.name), ..*slot }));
    let lent = interfaces[callee.name].convention.lent().map(|lent| lent.name).zip(call.lends);
    let slots = callee.slots.iter().map(|slot| (slot.name, Region::Named(own(slot.name))));
    let regions: FxHashMap<_, _> =
        lent.chain(slots).map(|(name, region)| (Region::Named(name), region)).collect();
    let values: FxHashMap<Value, Value> =
        callee.each_value().map(|value| (value, edit.fresh(block))).collect();

    for Block { label, mut params, mut body, mut end, .. } in
        callee.blocks.iter().map(|block| callee.copy_block(block.label))
    {
        for instr in &mut body {
            instr.operands_mut().into_iter().for_each(|value| *value = values[value]);
            instr.results_mut().iter_mut().for_each(|value| *value = values[value]);
            instr
                .regions_mut()
                .into_iter()
                .for_each(|region| *region = *regions.get(region).unwrap_or(region));
            if let Instr::Let(Let { op: Op::SlotAddress(slot), .. }) = instr {
                slot.name = own(slot.name);
            }
        }
        params.iter_mut().chain(end.operands_mut()).for_each(|value| *value = values[value]);
        end.edges_mut().into_iter().for_each(|edge| edge.label.0 += entry);
        if let Terminator::Return(Return { span, values }) = end {
            end = Jump { span, to: Edge { label: after, args: values } }.into();
        }
        let added = edit.add_block(Origin::Runs(Label(entry + label.0)), params, end);
        edit.function.set_body(added, body);
    }
    edit.add_block(Origin::Runs(after), call.results, end);
    edit.block_mut(after).body = rest;
}
