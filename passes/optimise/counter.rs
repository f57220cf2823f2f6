//! The counters of a loop that has one entry and one edge back.

use super::edit::Edit;
use sysi_ir::BinOp;
use sysi_ir::graph::sysi::{Br, Terminator};
use sysi_ir::graph::{Label, Loop, Value};

/// A parameter of the head that each round changes by a constant.
#[derive(Clone, Copy)]
pub struct Counter {
    pub param: Value,
    pub first: Value,
    pub next: Value,
    pub step: i64,
}

pub struct Counted {
    pub entry: Label,
    pub latch: Label,
    pub counters: Vec<Counter>,
}

impl Counted {
    pub fn of(edit: &Edit, cycle: &Loop) -> Option<Counted> {
        let &[entry, latch] = &edit.cfg.predecessors[cycle.head.index()][..] else { return None };
        let (enter, back) = (edit.edges(entry, cycle.head).next()?, edit.edges(latch, cycle.head).next()?);
        let counter = |((&param, &first), &next): ((&Value, &Value), &Value)| {
            let (_, step) = edit.as_immediate(next, BinOp::Add).filter(|&(before, _)| before == param)?;
            Some(Counter { param, first, next, step })
        };
        let counters =
            edit.block(cycle.head).params.iter().zip(&enter.args).zip(&back.args).filter_map(counter);
        Some(Counted { entry, latch, counters: counters.collect() })
    }

    /// The branch that ends a round.
    pub fn test<'e>(&self, edit: &'e Edit) -> Option<&'e Br> {
        if let Terminator::Br(br) = &edit.block(self.latch).end { Some(br) } else { None }
    }
}
