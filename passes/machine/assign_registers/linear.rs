//! Linear scan, after Poletto and Sarkar: a value has one register from the first point at which it
//! is live to the last, or else none at all.

use super::plan::{Plan, Problem};
use crate::analysis::Stretch;
use sysi_ir::machine::Var;
use sysi_riscv::{Reg, RegSet};

/// Which interval goes to memory when no register is free.
#[derive(Clone, Copy, PartialEq)]
pub enum Victim {
    /// The one that ends last, which may be the new one.
    EndsLast,
    /// The one that ends last of those that have a register.
    Active,
}

pub fn plan(problem: &Problem, victim: Victim) -> Plan {
    let mut homes = scan(problem, problem.pool, victim);
    if problem.ranges.virtuals().any(|var| homes[var.index()].is_none()) {
        // An instruction's sources may all need a register to be reloaded into.
        let unnamed = |pool: RegSet| {
            pool.iter()
                .min_by_key(|reg| problem.ranges.of[reg.index()].iter().any(|it| it.end - it.start > 1))
        };
        let sources = if problem.class == sysi_riscv::Class::Float { 3 } else { 2 };
        let smaller =
            (0..sources).fold(problem.pool, |pool, _| unnamed(pool).map_or(pool, |reg| pool.without(reg)));
        homes = scan(problem, smaller, victim);
    }
    let mut plan = Plan::new(problem);
    for (var, reg) in problem.ranges.virtuals().filter_map(|var| Some((var, homes[var.index()]?))) {
        for &Stretch { mut start, end } in &problem.ranges.of[var.index()] {
            while start < end {
                let stop = end.min(problem.ranges.block(problem.ranges.block_at(start)).end);
                plan.add(var, Stretch { start, end: stop }, reg);
                start = stop;
            }
        }
    }
    plan
}

fn scan(problem: &Problem, pool: RegSet, victim: Victim) -> Vec<Option<Reg>> {
    let ranges = &problem.ranges;
    let mut intervals: Vec<(Stretch, Var)> =
        ranges.virtuals().filter_map(|var| Some((ranges.hull(var)?, var))).collect();
    intervals.sort_unstable();
    let (mut homes, mut active) = (vec![None; ranges.of.len()], Vec::<(Stretch, Var, Reg)>::new());
    for (interval, var) in intervals {
        active.retain(|(other, ..)| other.end > interval.start);
        let is_usable = |reg: &Reg| {
            let fixed = &ranges.of[reg.index()];
            fixed
                .get(fixed.partition_point(|it| it.end <= interval.start))
                .is_none_or(|it| it.start >= interval.end)
        };
        let usable: RegSet = pool.iter().filter(is_usable).collect();
        homes[var.index()] =
            problem.cheapest(usable - active.iter().map(|&(.., reg)| reg).collect()).or_else(|| {
                let last = (0..active.len())
                    .filter(|&index| usable.contains(active[index].2))
                    .max_by_key(|&index| active[index].0.end)?;
                let (_, spilled, reg) = (victim == Victim::Active || active[last].0.end > interval.end)
                    .then(|| active.swap_remove(last))?;
                homes[spilled.index()] = None;
                Some(reg)
            });
        active.extend(homes[var.index()].map(|reg| (interval, var, reg)));
    }
    homes
}
