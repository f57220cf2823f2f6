//! Replaces calls in the old function by their callees' bodies, which is what a call means.
//! The callee works on the caller's own regions, and so inherits no distinctness.

use rustc_hash::FxHashMap;

use super::Versions;
use crate::abi::Interfaces;
use crate::ir::Region;
use crate::ir::graph::hints::Site;
use crate::ir::graph::sysi::*;
use crate::ir::graph::{Label, Value};

/// `None` if a site is no call of a function, or if its values would not be new.
pub fn open(
    function: &Function,
    sites: &[Site],
    callees: &Versions,
    interfaces: &Interfaces,
) -> Option<Function> {
    let (mut function, mut unused) = (function.clone(), function.value_count() as u32);
    for &Site { block, index, first } in sites {
        let entry = Label(function.blocks.len() as u32);
        let caller = function.blocks.get_mut(block.index()).filter(|_| first.0 >= unused)?;
        let Instr::Call(call) = caller.body.get(index)?.clone() else { return None };
        let callee = callees.get(&call.callee)?;
        let enter = Jump { span: call.span, to: Edge { label: entry, args: call.args } };
        let rest = Block {
            label: Label(entry.0 + callee.blocks.len() as u32),
            params: call.results,
            cut: None,
            body: caller.body.drain(index..).skip(1).collect(),
            end: std::mem::replace(&mut caller.end, enter.into()),
        };
        let lent = interfaces[call.callee].convention.lent().map(|lent| Region::Named(lent.name));
        let mut regions: FxHashMap<Region, Region> = lent.zip(call.lends).collect();
        for slot in &callee.slots {
            let name = first.slot(slot.name);
            regions.insert(Region::Named(slot.name), Region::Named(name));
            function.slots.push(Slot { name, ..*slot });
        }
        let mut blocks = callee.blocks.clone();
        unused = renumber(&mut blocks, first)?;
        for block in &mut blocks {
            block.label.0 += entry.0;
            block.end.edges_mut().into_iter().for_each(|edge| edge.label.0 += entry.0);
            if let Terminator::Return(node) = &block.end {
                block.end =
                    Jump { span: node.span, to: Edge { label: rest.label, args: node.values.clone() } }
                        .into();
            }
            for instr in &mut block.body {
                instr
                    .regions_mut()
                    .into_iter()
                    .for_each(|region| *region = regions.get(region).copied().unwrap_or(*region));
                if let Instr::Let(Let { op: Op::SlotAddress(address), .. }) = instr {
                    address.name = first.slot(address.name);
                }
            }
        }
        function.blocks.extend(blocks.into_iter().chain([rest]));
    }
    Some(function)
}

/// Gives the next unused number.
fn renumber(blocks: &mut [Block], first: Value) -> Option<u32> {
    let (mut numbers, mut next) = (FxHashMap::default(), first.0);
    for Block { params, body, .. } in blocks.iter_mut() {
        for value in params.iter_mut().chain(body.iter_mut().flat_map(Instr::results_mut)) {
            numbers.insert(std::mem::replace(value, Value(next)), Value(next));
            next = next.checked_add(1)?;
        }
    }
    for Block { body, end, .. } in blocks {
        for value in body.iter_mut().flat_map(Instr::operands_mut).chain(end.operands_mut()) {
            *value = *numbers.get(value)?;
        }
    }
    Some(next)
}
