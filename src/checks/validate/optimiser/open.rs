//! Replaces calls in the old function by their callees' bodies, which is what a call means.
//! The callee works on the caller's own regions, and so inherits no distinctness.
//!
//! Claim: the opened function does what the old one does. The arguments go to the callee's parameters, each
//! return goes to the rest of the calling block, and its values and slots get names that nothing else has.

use rustc_hash::FxHashMap;

use super::Functions;
use sysi_ir::Region;
use sysi_ir::abi::{Interfaces, Word};
use sysi_ir::graph::hints::Site;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_simulation::words;
use sysi_smt::Terms;

/// `None` if a site is no call of a function that may be inlined there, or if its values would not be new.
pub fn open(
    function: &Function,
    sites: &[Site],
    callees: &Functions,
    interfaces: &Interfaces,
) -> Option<Function> {
    let (mut function, mut unused) = (function.clone(), function.value_count() as u32);
    for &Site { block, index, first } in sites {
        let entry = Label(function.blocks.len() as u32);
        let caller = function.blocks.get_mut(block.index()).filter(|_| first.0 >= unused)?;
        let Instr::Call(call) = function.instrs[caller.body].get(index)?.clone() else { return None };
        let ([before, _], [_, after]) = (caller.body.split_at(index), caller.body.split_at(index + 1));
        caller.body = before;
        let callee =
            callees.get(&call.callee).filter(|it| it.attributes.may_inline_into(function.attributes))?;
        let enter = Jump { span: call.span, to: Edge { label: entry, args: call.args } };
        let rest = PooledBlock {
            label: Label(entry.0 + callee.blocks.len() as u32),
            params: call.results,
            cut: None,
            body: after,
            end: std::mem::replace(&mut caller.end, enter.into()),
        };
        let lent = interfaces[call.callee].convention.lent().map(|lent| Region::Named(lent.name));
        let mut regions: FxHashMap<Region, Region> = lent.zip(call.lends).collect();
        for slot in &callee.slots {
            let name = first.slot(slot.name);
            regions.insert(Region::Named(slot.name), Region::Named(name));
            function.slots.push(Slot { name, ..*slot });
        }
        let mut blocks: Vec<_> =
            (0..callee.blocks.len() as u32).map(|at| callee.copy_block(Label(at))).collect();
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
        blocks.into_iter().for_each(|block| function.put_block(block));
        function.blocks.push(rest);
    }
    Some(function)
}

/// Gives the next unused number, unless a value is defined twice.
fn renumber(blocks: &mut [Block], first: Value) -> Option<u32> {
    let (mut numbers, mut next) = (FxHashMap::default(), first.0);
    for Block { params, body, .. } in blocks.iter_mut() {
        for value in params.iter_mut().chain(body.iter_mut().flat_map(Instr::results_mut)) {
            numbers.insert(std::mem::replace(value, Value(next)), Value(next)).is_none().then_some(())?;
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

/// Opens the last call of each of these blocks, however often they recur. A call of the function itself,
/// on its own regions and with nothing left to do after it, means starting again with its arguments.
/// `None` if a block ends otherwise.
pub fn open_tail_calls(function: &Function, blocks: &[Label], interfaces: &Interfaces) -> Option<Function> {
    let own: Vec<_> =
        interfaces[function.name].convention.lent().map(|lent| Region::Named(lent.name)).collect();
    let (mut looped, head) = (function.clone(), Label(function.blocks.len() as u32));
    for label in blocks {
        looped.blocks.get(label.index())?;
        let mut block = looped.copy_block(*label);
        let at = function.body(*label).iter().rposition(|instr| matches!(instr, Instr::Call(_)))?;
        let Instr::Call(call) = block.body.get(at)?.clone() else { return None };
        if call.callee != function.name || call.lends != own {
            return None;
        }
        returns_results(
            function,
            (*label, at + 1),
            &call.results,
            &interfaces[function.name].convention.results,
        )?;
        block.body.truncate(at);
        block.end = Jump { span: call.span, to: Edge { label: head, args: call.args } }.into();
        looped.put_block(block);
    }
    let params: Vec<_> =
        (function.value_count() as u32..).map(Value).take(looped.blocks[0].params.len()).collect();
    let end = Jump { span: function.span, to: Edge { label: head, args: params.clone() } }.into();
    let entry = Block { label: Label::ENTRY, params, cut: None, body: Vec::new(), end };
    looped.put_block(Block { label: head, ..looped.copy_block(Label::ENTRY) });
    looped.put_block(entry);
    Some(looped)
}

/// `Some` if all that the function does from here is to return these values, which are such words.
fn returns_results(
    function: &Function,
    (label, at): (Label, usize),
    results: &[Value],
    shapes: &[Word],
) -> Option<()> {
    let (terms, mut known) = (&mut Terms::new(), FxHashMap::default());
    let mut defined = rustc_hash::FxHashSet::default();
    function.each_value().all(|value| defined.insert(value)).then_some(())?;
    for instr in function.each_instr() {
        if let Instr::Let(Let { value, op: Op::Const(constant), .. }) = instr {
            known.insert(*value, terms.word(constant.value as u64));
        }
    }
    let given: Vec<_> = shapes.iter().map(|word| words::fresh(terms, word.width)).collect();
    known.extend(results.iter().copied().zip(given.iter().copied()));
    let (mut block, mut from) = (function.block(label), at);
    for _ in &function.blocks {
        for instr in &function.instrs[block.body][from..] {
            let Instr::Let(Let { value, op, .. }) = instr else { return None };
            let term = match op {
                Op::Binary(node) => {
                    words::binary(terms, node.op, *known.get(&node.lhs)?, *known.get(&node.rhs)?)
                }
                Op::Sext(node) => words::extend(terms, node.width, *known.get(&node.operand)?),
                Op::Const(_)
                | Op::Float(_)
                | Op::SlotAddress(_)
                | Op::DataAddress(_)
                | Op::Load(_)
                | Op::DeviceLoad(_) => {
                    return None;
                }
            };
            known.insert(*value, term);
        }
        let passed =
            block.end.operands().iter().map(|value| known.get(value).copied()).collect::<Option<Vec<_>>>()?;
        match &block.end {
            Terminator::Return(_) => return (passed == given).then_some(()),
            Terminator::Jump(jump) => (block, from) = (function.block(jump.to.label), 0),
            Terminator::Br(_) | Terminator::Switch(_) | Terminator::Unreachable(_) => return None,
        }
        known.extend(block.params.iter().copied().zip(passed));
    }
    None
}
