//! How far it is to each value's next use. Leaving a loop counts as a long way, so a value that a
//! loop does not use is always further off than one that it does.

use smallvec::SmallVec;

use super::plan::Problem;
use sysi_ir::machine::{Label, Var};

/// In points.
pub type Distance = u32;

pub const NEVER: Distance = Distance::MAX;
pub const LOOP_EXIT: Distance = 1 << 20;
const FAR: Distance = 1 << 30;
/// Distances only guide choices, so they need not reach their fixed point.
const ROUNDS: usize = 3;

pub struct NextUses<'p> {
    problem: &'p Problem<'p>,
    /// For each block, in the order of its live values.
    at_entry: Vec<Vec<Distance>>,
    /// For each value: from the entry of the block that was last scanned.
    pub next: Vec<Distance>,
    known: Vec<Var>,
}

/// For each operand of an instruction, sources first: the distance from the block's entry to its use after that.
pub type Following = SmallVec<[Distance; 3]>;

impl<'p> NextUses<'p> {
    pub fn new(problem: &'p Problem<'p>) -> NextUses<'p> {
        let at_entry =
            problem.function.blocks.iter().map(|block| vec![FAR; problem.live_in(block.label).len()]);
        let next = vec![NEVER; problem.ranges.of.len()];
        let mut uses = NextUses { problem, at_entry: at_entry.collect(), next, known: Vec::new() };
        let has_loop = problem.cfg.order.iter().any(|&block| problem.cfg.is_loop_head(block));
        for _ in 0..if has_loop { ROUNDS } else { 1 } {
            for &block in problem.cfg.order.iter().rev() {
                uses.scan(block, |_| {});
                let distances = uses.at_entry[block.index()].iter_mut().zip(problem.live_in(block));
                distances.for_each(|(distance, var)| *distance = uses.next[var.index()].min(FAR));
            }
        }
        uses
    }

    /// Sets `next` as it is on entry to the block, and gives what follows each of its instructions.
    pub fn enter(&mut self, block: Label) -> impl Iterator<Item = Following> + use<> {
        let mut following = Vec::new();
        self.scan(block, |after| following.push(after));
        following.into_iter().rev()
    }

    fn scan(&mut self, block: Label, mut record: impl FnMut(Following)) {
        let (problem, whole) = (self.problem, self.problem.ranges.block(block));
        self.known.drain(..).for_each(|var| self.next[var.index()] = NEVER);
        for &to in &problem.cfg.successors[block.index()] {
            let is_detour =
                problem.frequency.loops.left_by(block, to).is_some() || problem.frequency.is_cold(to);
            let here = whole.end - whole.start + if is_detour { LOOP_EXIT } else { 0 };
            for (&var, &beyond) in problem.live_in(to).iter().zip(&self.at_entry[to.index()]) {
                self.next[var.index()] = self.next[var.index()].min(here + beyond);
                self.known.push(var);
            }
        }
        for (point, access) in problem.accesses(block).rev() {
            let written = access.def.map(|var| std::mem::replace(&mut self.next[var.index()], NEVER));
            let read = access
                .uses
                .iter()
                .map(|var| std::mem::replace(&mut self.next[var.index()], point - whole.start));
            record(read.chain(written).collect());
            self.known.extend(&access.uses);
        }
    }
}
