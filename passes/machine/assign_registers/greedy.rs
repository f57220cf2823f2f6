//! One pass forward. An operand takes any free register, or else that of the value whose next use
//! is furthest off. A block starts with the registers as its first predecessor left them.

use super::next_use::{NEVER, NextUses};
use super::plan::{Plan, Problem};
use crate::analysis::{Point, Stretch};
use sysi_ir::machine::{Label, Var};
use sysi_riscv::Reg;

struct Greedy<'p> {
    problem: &'p Problem<'p>,
    uses: NextUses<'p>,
    plan: Plan,
    /// Each stretch ends after the value's last access so far.
    held: Vec<(Var, Reg, Stretch)>,
}

pub fn plan(problem: &Problem) -> Plan {
    let mut greedy =
        Greedy { problem, uses: NextUses::new(problem), plan: Plan::new(problem), held: Vec::new() };
    let mut exits = vec![Vec::new(); problem.function.blocks.len()];
    for &block in &problem.cfg.order {
        let inherited =
            problem.cfg.predecessors[block.index()].first().map_or(&[][..], |from| &exits[from.index()]);
        exits[block.index()] = greedy.block(block, inherited);
    }
    greedy.plan
}

impl Greedy<'_> {
    fn release(&mut self, leaves: impl Fn(Var, Reg, &NextUses) -> bool) {
        for (var, reg, stretch) in self.held.extract_if(.., |&mut (var, reg, _)| leaves(var, reg, &self.uses))
        {
            self.plan.add(var, stretch, reg);
        }
    }

    fn access(&mut self, var: Var, point: Point) {
        if let Some((.., stretch)) = self.held.iter_mut().find(|held| held.0 == var) {
            stretch.end = point + 1;
            return;
        }
        let free = self.problem.available(point) - self.held.iter().map(|held| held.1).collect();
        let spare = self.held.iter().filter(|held| held.2.end <= point);
        let furthest = || spare.max_by_key(|held| self.uses.next[held.0.index()]).map(|held| held.1);
        if let Some(chosen) = self.problem.cheapest(free).or_else(furthest) {
            self.release(|_, reg, _| reg == chosen);
            self.held.push((var, chosen, Stretch { start: point, end: point + 1 }));
        }
    }

    /// Gives what the registers hold at the block's end.
    fn block(&mut self, block: Label, inherited: &[(Var, Reg)]) -> Vec<(Var, Reg)> {
        let (problem, whole) = (self.problem, self.problem.ranges.block(block));
        let following = self.uses.enter(block);
        let live = inherited.iter().filter(|(var, _)| problem.liveness.is_live_in(block, *var));
        self.held
            .extend(live.map(|&(var, reg)| (var, reg, Stretch { start: whole.start, end: whole.start + 2 })));
        for ((point, access), after) in problem.accesses(block).zip(following) {
            access.uses.iter().for_each(|&var| self.access(var, point));
            access.uses.iter().zip(&after).for_each(|(var, &next)| self.uses.next[var.index()] = next);
            let available = problem.available(point + 1);
            self.release(|var, reg, uses| uses.next[var.index()] == NEVER || !available.contains(reg));
            if let Some(var) = access.def {
                self.uses.next[var.index()] = after[access.uses.len()];
                self.access(var, point + 1);
                self.release(|var, _, uses| uses.next[var.index()] == NEVER);
            }
        }
        let exit = self.held.iter().map(|&(var, reg, _)| (var, reg)).collect();
        self.held.iter_mut().for_each(|held| held.2.end = whole.end);
        self.release(|_, _, _| true);
        exit
    }
}
