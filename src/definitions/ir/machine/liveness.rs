//! Which registers hold a value that is still needed. The cost is that of the answer's size.

use std::cmp::Reverse;

use super::{Code, Exit, Function, Label, Role, Var};
use crate::ir::graph::Cfg;
use crate::riscv::RegSet;

pub struct Liveness {
    /// For each block, in order of number.
    pub live_in: Vec<Vec<Var>>,
}

/// Whether allocation has to care about it: `zero`, `sp` and the like always hold what they should.
pub fn is_tracked(var: Var) -> bool {
    var.fixed().is_none_or(|reg| !RegSet::RESERVED.contains(reg))
}

impl Liveness {
    pub fn new<I: Code, T: Exit>(function: &Function<I, T>, cfg: &Cfg) -> Liveness {
        let mut events = Vec::new();
        for block in function.blocks.iter().filter(|block| cfg.is_reachable(block.label)) {
            // Only the first thing that a block does to a register matters.
            let mut seen = RegSet::EMPTY;
            let mut note = |var: Var, role| {
                if is_tracked(var) && var.fixed().is_none_or(|reg| !seen.contains(reg)) {
                    seen = var.fixed().map_or(seen, |reg| seen.with(reg));
                    events.push((var, block.label, role == Role::Use));
                }
            };
            function.instrs[block.body].iter().for_each(|instr| instr.registers(&mut note));
            block.end.registers(&mut note);
        }
        Liveness { live_in: live_in(cfg, events) }
    }

    pub fn is_live_in(&self, block: Label, var: Var) -> bool {
        self.live_in[block.index()].binary_search(&var).is_ok()
    }

    /// Makes `live` what is live at the end of `block`.
    pub fn live_out(&self, cfg: &Cfg, block: Label, live: &mut VarSet) {
        live.clear();
        for next in &cfg.successors[block.index()] {
            self.live_in[next.index()].iter().for_each(|&var| live.insert(var));
        }
    }
}

/// What is live into each block. `events` has, block by block and in order, each variable that is
/// read (`true`) or written.
pub fn live_in<V: Copy + Ord>(cfg: &Cfg, events: Vec<(V, Label, bool)>) -> Vec<Vec<V>> {
    let mut search = Search::new(cfg);
    search
        .first_events(events)
        .chunk_by(|a, b| a.0 == b.0)
        .for_each(|group| _ = search.add(group, usize::MAX));
    search.live
}

/// The same, but for the variables that would make the answer larger than `budget`, which are given
/// apart. Those whose reads have the most `weight` are served first, and those that stay near always.
pub fn live_in_within<V: Copy + Ord>(
    cfg: &Cfg,
    events: Vec<(V, Label, bool)>,
    mut budget: usize,
    weight: impl Fn(Label) -> u64,
) -> (Vec<Vec<V>>, Vec<V>) {
    /// In blocks.
    const NEAR: usize = 16;
    let (mut search, mut left_out) = (Search::new(cfg), Vec::new());
    let events = search.first_events(events);
    let mut groups: Vec<_> = events.chunk_by(|a, b| a.0 == b.0).collect();
    groups.sort_by_cached_key(|group| {
        Reverse(group.iter().filter(|it| it.2).map(|it| weight(it.1)).sum::<u64>())
    });
    for group in groups {
        let limit = budget.max(NEAR);
        let reached = search.add(group, limit);
        left_out.extend(reached.is_none().then_some(group[0].0));
        budget = budget.saturating_sub(reached.unwrap_or(limit));
    }
    search.live.iter_mut().for_each(|live| live.sort_unstable());
    left_out.sort_unstable();
    (search.live, left_out)
}

/// Goes back from each read of one variable to its writes.
struct Search<'c, V> {
    cfg: &'c Cfg,
    live: Vec<Vec<V>>,
    /// The last variable for which each block has been met.
    settled: Vec<Option<V>>,
    reached: Vec<Label>,
}

impl<'c, V: Copy + Ord> Search<'c, V> {
    fn new(cfg: &'c Cfg) -> Self {
        let count = cfg.successors.len();
        Search { cfg, live: vec![Vec::new(); count], settled: vec![None; count], reached: Vec::new() }
    }

    /// By variable. Only the first thing that a block does to one matters.
    fn first_events(&self, mut events: Vec<(V, Label, bool)>) -> Vec<(V, Label, bool)> {
        events.sort_by_key(|event| event.0);
        events.dedup_by_key(|event| (event.0, event.1));
        events
    }

    /// Gives the number of blocks that the variable is live into, unless that is more than `limit`.
    fn add(&mut self, events: &[(V, Label, bool)], limit: usize) -> Option<usize> {
        let (var, mut done) = (events[0].0, 0);
        self.reached.clear();
        for &(_, block, is_read) in events {
            self.settled[block.index()] = Some(var);
            self.reached.extend(is_read.then_some(block));
        }
        while let Some(block) = self.reached.get(done) {
            let before = self.cfg.predecessors[block.index()].iter();
            let new = before.filter(|from| self.settled[from.index()].replace(var) != Some(var));
            self.reached.extend(new.take(limit));
            done += 1;
            if self.reached.len() > limit {
                return None;
            }
        }
        self.reached.iter().for_each(|block| self.live[block.index()].push(var));
        Some(self.reached.len())
    }
}

/// A set that is cleared and listed in time proportional to its size.
pub struct VarSet {
    members: Vec<Var>,
    position: Vec<u32>,
}

impl VarSet {
    pub fn new(var_count: usize) -> VarSet {
        VarSet { members: Vec::new(), position: vec![0; var_count] }
    }

    pub fn members(&self) -> &[Var] {
        &self.members
    }

    pub fn contains(&self, var: Var) -> bool {
        self.position.get(var.index()).is_some_and(|&at| self.members.get(at as usize) == Some(&var))
    }

    pub fn insert(&mut self, var: Var) {
        if !self.contains(var) {
            self.position[var.index()] = self.members.len() as u32;
            self.members.push(var);
        }
    }

    pub fn remove(&mut self, var: Var) {
        if self.contains(var) {
            let at = self.position[var.index()];
            self.members.swap_remove(at as usize);
            if let Some(moved) = self.members.get(at as usize) {
                self.position[moved.index()] = at;
            }
        }
    }

    pub fn clear(&mut self) {
        self.members.clear();
    }

    /// From what is live after `code` to what is live before it.
    pub fn step_back(&mut self, code: &impl Code) {
        code.registers(&mut |var, role| {
            if role != Role::Use {
                self.remove(var)
            }
        });
        code.each(Role::Use, |var| {
            if is_tracked(var) {
                self.insert(var)
            }
        });
    }
}
