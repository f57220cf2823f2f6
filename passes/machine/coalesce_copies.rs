//! `copies-explicit` -> `copies-explicit`: the two sides of a copy become one register if they are
//! never live together. The copies that run most often go first.
//!
//!     (addi %2 %1 1) (mv %1 %2)  =>  (addi %1 %1 1)

use std::collections::BTreeMap;

use super::analysis::{Frequency, Point, Ranges};
use crate::ir::machine::copies_explicit::*;
use crate::ir::machine::liveness::Liveness;
use crate::ir::machine::{Code, Operand, Var};
use crate::passes::Context;

pub fn run(_: &Context, mut module: Module) -> Module {
    module.functions.iter_mut().for_each(coalesce);
    module
}

/// Sets of registers that have become one.
struct Groups {
    leader: Vec<Var>,
    /// For a leader that has been compared: the end of each of its stretches, by its start.
    stretches: Vec<Option<BTreeMap<Point, Point>>>,
}

impl Groups {
    fn find(&mut self, mut var: Var) -> Var {
        while let Some(&next) = self.leader.get(var.index()).filter(|&&next| next != var) {
            self.leader[var.index()] = self.leader[next.index()];
            var = next;
        }
        var
    }

    fn try_join(&mut self, a: Var, b: Var, ranges: &Ranges) {
        let (a, b) = (self.find(a), self.find(b));
        if a == b {
            return;
        }
        let mut both = [a, b].map(|var| {
            let own = || ranges.of[var.index()].iter().map(|stretch| (stretch.start, stretch.end)).collect();
            (var, self.stretches[var.index()].take().unwrap_or_else(own))
        });
        both.sort_by_key(|(_, stretches)| stretches.len());
        let [(small, few), (large, mut many)] = both;
        let overlaps = |(&start, &end): (&Point, &Point)| {
            many.range(..end).next_back().is_some_and(|(_, &last)| last > start)
        };
        if few.iter().any(overlaps) {
            (self.stretches[small.index()], self.stretches[large.index()]) = (Some(few), Some(many));
        } else {
            many.extend(few);
            self.leader[a.max(b).index()] = a.min(b);
            self.stretches[a.min(b).index()] = Some(many);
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
        let between_virtuals =
            block.body.iter().filter_map(Code::copy).filter(|(a, b)| a.is_virtual() && b.is_virtual());
        copies.extend(between_virtuals.map(|copy| (frequency.of(block.label), copy)));
    }
    if copies.is_empty() {
        return;
    }
    copies.sort_by(|a, b| b.0.total_cmp(&a.0));
    let ranges = Ranges::new(function, &cfg, &liveness);
    let count = ranges.of.len();
    let mut groups = Groups { leader: (0..count as u32).map(Var).collect(), stretches: vec![None; count] };
    copies.into_iter().for_each(|(_, (to, from))| groups.try_join(to, from, &ranges));
    for block in &mut function.blocks {
        block.body.retain_mut(|instr| {
            match instr {
                Instr::Basic(node) => {
                    [&mut node.rd, &mut node.rs1, &mut node.rs2].into_iter().for_each(|it| groups.rename(it))
                }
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
