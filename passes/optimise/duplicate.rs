//! Copies blocks, and then restores SSA form for the values that now have several definitions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::Edit;
use sysi_framework::analysis::ssa::{Renamer, place_params};
use sysi_ir::graph::hints;
use sysi_ir::graph::sysi::Instr;
use sysi_ir::graph::{Label, Loop, Value};

/// Until `repair`, a copy defines the same values as its original.
#[derive(Default)]
pub struct Duplicates(Vec<Label>);

impl Duplicates {
    pub fn copy(&mut self, edit: &mut Edit, original: Label) -> Label {
        let block = edit.function.copy_block(original);
        let copy = edit.add_block(edit.hints.origins[original.index()], block.params, block.end);
        edit.function.set_body(copy, block.body);
        self.0.push(copy);
        copy
    }

    /// A copy of each block of a loop. Its edges back, and out of the loop, lead where they did.
    pub fn copy_round(&mut self, edit: &mut Edit, cycle: &Loop) -> FxHashMap<Label, Label> {
        let copies: FxHashMap<_, _> =
            cycle.blocks.iter().map(|&block| (block, self.copy(edit, block))).collect();
        for copy in cycle.blocks.iter().map(|block| copies[block]) {
            for edge in
                edit.block_mut(copy).end.edges_mut().into_iter().filter(|edge| edge.label != cycle.head)
            {
                edge.label = *copies.get(&edge.label).unwrap_or(&edge.label);
            }
        }
        copies
    }

    /// Gives each copy values of its own, and adds parameters where several definitions meet.
    pub fn repair(self, edit: &mut Edit) {
        let Some(&first_copy) = self.0.first() else { return };
        edit.refresh();
        let mut is_copied = vec![false; edit.value_count()];
        self.0
            .iter()
            .flat_map(|&copy| edit.function.defined(copy))
            .for_each(|value| is_copied[value.index()] = true);
        let needed = needed_params(edit, &is_copied);
        let mut current = Renamer::new(is_copied.len());
        for label in edit.cfg.dominator_order() {
            current.enter(&edit.cfg, label);
            let mut block = edit.function.copy_block(label);
            let mut rename = |current: &mut Renamer, value: &mut Value, is_new: bool| {
                let old = *value;
                if is_new {
                    *value = edit.fresh(label);
                    edit.hints.equals.insert(*value, hints::old(old));
                }
                current.set(old.index(), *value);
            };
            let (is_copy, own) = (label >= first_copy, block.params.len());
            block.params.extend(needed[label.index()].iter().map(|&value| Value(value as u32)));
            for (at, param) in block.params.iter_mut().enumerate() {
                rename(&mut current, param, is_copy || at >= own);
            }
            let update =
                |current: &Renamer, value: &mut Value| *value = current.get(value.index()).unwrap_or(*value);
            for instr in &mut block.body {
                instr.operands_mut().into_iter().for_each(|value| update(&current, value));
                instr.results_mut().iter_mut().for_each(|value| rename(&mut current, value, is_copy));
            }
            for edge in block.end.edges_mut() {
                edge.args.extend(needed[edge.label.index()].iter().map(|&value| Value(value as u32)));
            }
            block.end.operands_mut().into_iter().for_each(|value| update(&current, value));
            edit.function.put_block(block);
        }
    }
}

/// For each block, the copied values that are live there and arrive from different definitions.
fn needed_params(edit: &Edit, is_copied: &[bool]) -> Vec<Vec<usize>> {
    let (mut definitions, mut users) = (Vec::new(), FxHashMap::<usize, Vec<Label>>::default());
    for &label in &edit.cfg.order {
        let block = edit.block(label);
        let copied = edit.function.defined(label).filter(|value| is_copied[value.index()]);
        definitions.extend(copied.map(|value| (value.index(), label)));
        let operands = edit.body(label).iter().flat_map(Instr::operands).chain(block.end.operands());
        for value in operands.filter(|value| is_copied[value.index()]) {
            users.entry(value.index()).or_default().push(label);
        }
    }
    let defines: FxHashSet<_> = definitions.iter().copied().collect();
    let mut live = vec![usize::MAX; edit.function.blocks.len()];
    place_params(&edit.cfg, definitions, |value, join| {
        let mut pending = users.remove(&value).unwrap_or_default();
        while let Some(block) = pending.pop() {
            if !defines.contains(&(value, block))
                && std::mem::replace(&mut live[block.index()], value) != value
            {
                pending.extend(&edit.cfg.predecessors[block.index()]);
            }
        }
        live[join.index()] == value
    })
}
