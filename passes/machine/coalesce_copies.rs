//! `copies-explicit` -> `copies-explicit`: the two sides of a copy become one register, unless one
//! is given another value while the other is live. The copies that run most often go first.
//!
//!     (addi %2 %1 1) (mv %1 %2)  =>  (addi %1 %1 1)

use std::collections::BTreeMap;

use super::analysis::{Frequency, Point, Ranges};
use sysi_framework::Context;
use sysi_ir::machine::copies_explicit::*;
use sysi_ir::machine::liveness::Liveness;
use sysi_ir::machine::{Code, Operand, Role, Var};

pub fn run(_: &Context, mut module: Module) -> Module {
    module.functions.iter_mut().for_each(coalesce);
    module
}

/// What is known of registers that have become one.
#[derive(Default)]
struct Group {
    /// The end of each stretch in which any of them is live, by its start.
    live: BTreeMap<Point, Point>,
    /// Where any of them is written, and with a copy of what.
    writes: BTreeMap<Point, Option<Var>>,
}

impl Group {
    fn is_live_at(&self, point: Point) -> bool {
        self.live.range(..=point).next_back().is_some_and(|(_, &end)| end > point)
    }

    fn absorb(&mut self, other: Group) {
        self.writes.extend(other.writes);
        for (mut start, mut end) in other.live {
            while let Some((&first, &last)) =
                self.live.range(..end).next_back().filter(|(_, last)| **last > start)
            {
                self.live.remove(&first);
                (start, end) = (start.min(first), end.max(last));
            }
            self.live.insert(start, end);
        }
    }
}

struct Groups {
    leader: Vec<Var>,
    /// By leader.
    groups: Vec<Group>,
}

impl Groups {
    fn find(&mut self, mut var: Var) -> Var {
        while let Some(&next) = self.leader.get(var.index()).filter(|&&next| next != var) {
            self.leader[var.index()] = self.leader[next.index()];
            var = next;
        }
        var
    }

    fn try_join(&mut self, a: Var, b: Var) {
        let (a, b) = (self.find(a), self.find(b));
        if a == b {
            return;
        }
        let mut both = [a, b].map(|var| (var, std::mem::take(&mut self.groups[var.index()])));
        both.sort_by_key(|(_, group)| group.live.len() + group.writes.len());
        let [(small, few), (large, mut many)] = both;
        let within_few = few.live.iter().flat_map(|(&start, &end)| many.writes.range(start..end));
        let mut overlapping =
            few.writes.iter().filter(|(point, _)| many.is_live_at(**point)).chain(within_few);
        if overlapping.all(|(_, source)| source.is_some_and(|source| [a, b].contains(&self.find(source)))) {
            many.absorb(few);
            self.leader[a.max(b).index()] = a.min(b);
            self.groups[a.min(b).index()] = many;
        } else {
            (self.groups[small.index()], self.groups[large.index()]) = (few, many);
        }
    }

    fn rename(&mut self, register: &mut Register) {
        *register = self.find(register.var()).into();
    }
}

fn coalesce(function: &mut Function) {
    let cfg = function.cfg();
    let (frequency, liveness) = (Frequency::new(function, &cfg), Liveness::new(function, &cfg));
    let mut copies = Vec::new();
    for block in &function.blocks {
        let between_virtuals = function.instrs[block.body]
            .iter()
            .filter_map(Code::copy)
            .filter(|(a, b)| a.is_virtual() && b.is_virtual());
        copies.extend(between_virtuals.map(|copy| (frequency.of(block.label), copy)));
    }
    if copies.is_empty() {
        return;
    }
    copies.sort_by(|a, b| b.0.total_cmp(&a.0));
    let ranges = Ranges::new(function, &cfg, &liveness);
    let count = ranges.of.len();
    let mut groups = Groups { leader: (0..count as u32).map(Var).collect(), groups: Vec::new() };
    groups.groups.resize_with(count, Group::default);
    for var in copies.iter().flat_map(|&(_, (to, from))| [to, from]) {
        let live = &mut groups.groups[var.index()].live;
        if live.is_empty() {
            live.extend(ranges.of[var.index()].iter().map(|stretch| (stretch.start, stretch.end)));
        }
    }
    for block in &function.blocks {
        for (index, instr) in function.instrs[block.body].iter().enumerate() {
            instr.each(Role::Def, |var| {
                if let Some(group) = groups.groups.get_mut(var.index()).filter(|group| !group.live.is_empty())
                {
                    group
                        .writes
                        .insert(ranges.point(block.label, index) + 1, instr.copy().map(|(_, from)| from));
                }
            });
        }
    }
    // A dead value's note would come to name a register that holds another.
    for block in &mut function.blocks {
        for (index, instr) in function.instrs[block.body].iter_mut().enumerate() {
            let (Instr::At(at), point) = (instr, ranges.point(block.label, index)) else { continue };
            let is_live = |var: Var| {
                let stretches = ranges.of.get(var.index()).map_or(&[][..], |stretches| &stretches[..]);
                stretches
                    .get(stretches.partition_point(|it| it.end <= point))
                    .is_some_and(|it| it.start <= point)
            };
            at.notes.retain(|note| !matches!(&note.place, Place::InVirtual(place) if !is_live(place.var)));
        }
    }
    // Joining two groups may turn a write that stood in the way into a harmless copy, so each has two tries.
    copies.iter().chain(&copies).for_each(|&(_, (to, from))| groups.try_join(to, from));
    for block in &mut function.blocks {
        function.instrs.retain(&mut block.body, |instr| {
            match instr {
                Instr::Basic(node) => [&mut node.rd, &mut node.rs1, &mut node.rs2, &mut node.rs3]
                    .into_iter()
                    .for_each(|it| groups.rename(it)),
                Instr::La(node) => groups.rename(&mut node.rd),
                Instr::Local(node) => groups.rename(&mut node.register),
                Instr::At(at) => at.notes.iter_mut().for_each(|note| {
                    if let Place::InVirtual(place) = &mut note.place {
                        place.var = groups.find(place.var);
                    }
                }),
                Instr::Call(_) | Instr::Narrowed(_) => {}
            }
            instr.copy().is_none_or(|(to, from)| to != from)
        });
        match &mut block.end {
            Terminator::Br(br) => [&mut br.lhs, &mut br.rhs].into_iter().for_each(|it| groups.rename(it)),
            Terminator::Switch(switch) => groups.rename(&mut switch.address),
            _ => {}
        }
    }
}
