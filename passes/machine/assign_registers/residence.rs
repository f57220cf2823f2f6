//! The first half of the default allocator: which values are in registers at each point, though not
//! yet in which. When there is no room, the value whose next use is furthest off leaves, as in
//! Belady's rule for caches, which Braun and Hack extend to graphs.

use super::next_use::{Distance, LOOP_EXIT, NEVER, NextUses};
use super::plan::Problem;
use crate::analysis::{Point, Stretch};
use sysi_ir::machine::{Label, Var};

/// A loop's head is chosen before its body is seen, so the walk is repeated with what it learnt.
const ROUNDS: usize = 3;

/// A value's time in registers, within one block.
#[derive(Clone, Copy)]
pub struct Piece {
    pub var: Var,
    pub block: Label,
    pub stretch: Stretch,
    pub accesses: u32,
}

struct Walk<'p> {
    problem: &'p Problem<'p>,
    uses: NextUses<'p>,
    /// Whether a value crosses enough calls to be worth a callee-saved register.
    stays_across_calls: Vec<bool>,
    /// For each block, the values in registers at its start and at its end.
    entries: Vec<Vec<Var>>,
    exits: Vec<Option<Vec<Var>>>,
    /// For each loop head, the values that did not last a round.
    refused: Vec<Vec<Var>>,
    /// Each ends after its last access so far.
    open: Vec<Piece>,
    pieces: Vec<Piece>,
}

pub fn choose(problem: &Problem) -> Vec<Piece> {
    let count = problem.function.blocks.len();
    let mut walk = Walk {
        problem,
        uses: NextUses::new(problem),
        stays_across_calls: worth_saving(problem),
        entries: vec![Vec::new(); count],
        exits: Vec::new(),
        refused: vec![Vec::new(); count],
        open: Vec::new(),
        pieces: Vec::new(),
    };
    for _ in 0..ROUNDS {
        walk.pieces.clear();
        walk.exits = vec![None; count];
        problem.cfg.order.iter().for_each(|&block| walk.block(block));
        if !walk.refuse_what_left() {
            break;
        }
    }
    walk.pieces
}

/// A callee-saved register costs a store and a load in all; memory, about a load for each call.
fn worth_saving(problem: &Problem) -> Vec<bool> {
    let (mut calls, mut totals, mut prologue) = (Vec::<Point>::new(), vec![0.0f64], 0.0f32);
    for block in &problem.function.blocks {
        let runs = problem.frequency.of(block.label);
        for (point, _) in problem.accesses(block.label).filter(|(_, access)| access.is_costly) {
            totals.push(totals[calls.len()] + f64::from(runs));
            calls.push(point);
            prologue = prologue.max(runs.min(1.0));
        }
    }
    let before = |point: Point| totals[calls.partition_point(|&call| call < point)];
    let is_worth = |(stretches, recipe): (&smallvec::SmallVec<[Stretch; 2]>, &Option<_>)| {
        let crossed: f64 = stretches.iter().map(|stretch| before(stretch.end) - before(stretch.start)).sum();
        crossed > f64::from(prologue) * if recipe.is_some() { 3.5 } else { 1.25 }
    };
    problem.ranges.of.iter().zip(&problem.recipes).map(is_worth).collect()
}

impl Walk<'_> {
    /// How little it matters to keep `var` in a register, at `now` from the block's entry.
    fn remoteness(&self, var: Var, now: Distance) -> u64 {
        let is_cheap = self.problem.recipes[var.index()].is_some_and(|it| it.cost(self.problem.target) == 1);
        u64::from(self.uses.next[var.index()].saturating_sub(now)) * if is_cheap { 2 } else { 1 }
    }

    /// How often the edges into `block` that `counts` run, in all and with `var` in a register.
    fn share(&self, block: Label, var: Var, counts: impl Fn(Label) -> bool) -> (f32, f32) {
        let (mut all, mut held) = (0.0, 0.0);
        for &from in self.problem.cfg.predecessors[block.index()].iter().filter(|&&from| counts(from)) {
            let Some(exit) = &self.exits[from.index()] else { continue };
            let runs =
                self.problem.frequency.of(from) / self.problem.cfg.successors[from.index()].len() as f32;
            all += runs;
            held += if exit.contains(&var) { runs } else { 0.0 };
        }
        (all, held)
    }

    fn on_entry(&self, block: Label) -> Vec<Var> {
        let problem = self.problem;
        let before = problem.cfg.predecessors[block.index()].iter();
        let mut chosen: Vec<Var> =
            before.filter_map(|from| self.exits[from.index()].as_ref()).flatten().copied().collect();
        chosen.sort_unstable();
        chosen.dedup();
        chosen.retain(|&var| {
            let (all, held) = self.share(block, var, |_| true);
            // One that is about to be used would be reloaded anyway, so the other edges may as well do it. One that
            // this loop does not use is better reloaded after it.
            let enough = if self.uses.next[var.index()] < LOOP_EXIT { 0.4 } else { 0.95 };
            problem.liveness.is_live_in(block, var) && held >= enough * all
        });
        if problem.frequency.loops.is_head(block) {
            chosen
                .extend(problem.live_in(block).iter().filter(|var| self.uses.next[var.index()] < LOOP_EXIT));
            chosen.retain(|var| !self.refused[block.index()].contains(var));
        }
        chosen.sort_by_cached_key(|&var| (self.remoteness(var, 0), var));
        chosen.dedup();
        chosen.truncate(problem.available(problem.ranges.block(block).start).len());
        chosen
    }

    fn close(&mut self, leaves: impl Fn(&Self, Var) -> bool) {
        for index in (0..self.open.len()).rev() {
            if leaves(self, self.open[index].var) {
                self.pieces.push(self.open.swap_remove(index));
            }
        }
    }

    /// Evicts until the values fit the registers that are available at `point`.
    fn make_room(&mut self, point: Point, now: Distance) {
        while self.open.len() > self.problem.available(point).len() {
            let spare = (0..self.open.len()).filter(|&index| self.open[index].stretch.end <= point);
            let key = |&index: &usize| (self.remoteness(self.open[index].var, now), self.open[index].var);
            let Some(furthest) = spare.max_by_key(key) else { return };
            self.pieces.push(self.open.swap_remove(furthest));
        }
    }

    fn touch(&mut self, var: Var, block: Label, point: Point) {
        match self.open.iter_mut().find(|piece| piece.var == var) {
            Some(piece) => (piece.stretch.end, piece.accesses) = (point + 1, piece.accesses + 1),
            None => self.open.push(Piece {
                var,
                block,
                stretch: Stretch { start: point, end: point + 1 },
                accesses: 1,
            }),
        }
    }

    fn block(&mut self, block: Label) {
        let (problem, whole) = (self.problem, self.problem.ranges.block(block));
        let following = self.uses.enter(block);
        self.entries[block.index()] = self.on_entry(block);
        let stretch = Stretch { start: whole.start, end: whole.start + 2 };
        self.open.extend(self.entries[block.index()].iter().map(|&var| Piece {
            var,
            block,
            stretch,
            accesses: 0,
        }));
        for ((point, access), after) in problem.accesses(block).zip(following) {
            access.uses.iter().for_each(|&var| self.touch(var, block, point));
            self.make_room(point, point - whole.start);
            access.uses.iter().zip(&after).for_each(|(var, &next)| self.uses.next[var.index()] = next);
            self.close(|walk, var| {
                walk.uses.next[var.index()] == NEVER
                    || (access.is_costly && !walk.stays_across_calls[var.index()])
            });
            if let Some(var) = access.def {
                self.uses.next[var.index()] = after[access.uses.len()];
                self.touch(var, block, point + 1);
            }
            self.make_room(point + 1, point - whole.start);
            if access.def.is_some_and(|var| self.uses.next[var.index()] == NEVER) {
                self.close(|_, var| Some(var) == access.def);
            }
        }
        self.open.iter_mut().for_each(|piece| piece.stretch.end = whole.end);
        self.exits[block.index()] = Some(self.open.iter().map(|piece| piece.var).collect());
        self.pieces.append(&mut self.open);
    }

    /// A value that is seldom in a register when a loop comes round is best not there at its head.
    fn refuse_what_left(&mut self) -> bool {
        let (cfg, mut changed) = (&self.problem.cfg, false);
        for &head in cfg.order.iter().filter(|&&block| self.problem.frequency.loops.is_head(block)) {
            let has_left = |&var: &Var| {
                let (all, held) = self.share(head, var, |from| cfg.retreats(from, head));
                held < 0.5 * all
            };
            let left: Vec<Var> = self.entries[head.index()].iter().copied().filter(has_left).collect();
            changed |= !left.is_empty();
            self.refused[head.index()].extend(left);
        }
        changed
    }
}
