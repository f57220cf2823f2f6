//! The counters of a loop that has one entry and one edge back.

use super::edit::Edit;
use sysi_ir::graph::hints::old;
use sysi_ir::graph::sysi::{Br, Op, Sext, Terminator};
use sysi_ir::graph::{Label, Loop, Loops, Value};
use sysi_ir::relation::Expr;
use sysi_ir::{BinOp, Width};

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

    /// The counter and its end, if the loop goes on until the two are equal, or their low halves are.
    pub fn ending(&self, edit: &Edit, loops: &Loops, cycle: &Loop) -> Option<Ending> {
        let br = self
            .test(edit)
            .filter(|br| br.then.label == cycle.head && !loops.contains(cycle, br.otherwise.label))?;
        let whole = |value| match edit.op(value) {
            Some(&Op::Sext(Sext { width: Width::I32, operand })) => operand,
            _ => value,
        };
        let (tested, end) = match edit.as_binary(br.test) {
            Some((BinOp::Ne, tested, end)) => (tested, Some(whole(end))),
            _ => (br.test, None),
        };
        let counter = *self.counters.iter().find(|it| it.next == whole(tested) && it.step != 0)?;
        end.is_none_or(|end| !loops.contains(cycle, edit.home(end))).then_some(Ending { counter, end })
    }

    /// The branch that ends a round.
    pub fn test<'e>(&self, edit: &'e Edit) -> Option<&'e Br> {
        if let Terminator::Br(br) = &edit.block(self.latch).end { Some(br) } else { None }
    }
}

#[derive(Clone, Copy)]
pub struct Ending {
    pub counter: Counter,
    /// `None` for 0.
    pub end: Option<Value>,
}

impl Ending {
    /// How many rounds the loop makes, if that is a constant.
    pub fn rounds(&self, edit: &Edit) -> Option<i64> {
        let parts = |value| match (edit.as_constant(value), edit.as_immediate(value, BinOp::Add)) {
            (Some(number), _) => (None, number),
            (_, Some((base, number))) => (Some(base), number),
            _ => (Some(value), 0),
        };
        let ((base, first), (same, end)) = (parts(self.counter.first), self.end.map_or((None, 0), parts));
        let distance = end.checked_sub(first).filter(|_| base == same)?;
        (distance.checked_rem(self.counter.step)? == 0)
            .then(|| distance / self.counter.step)
            .filter(|&it| it > 0)
    }

    /// Emits how far `position` is from the end, with `Sub` or `Subw`.
    pub fn left(&self, edit: &mut Edit, op: BinOp, position: Value) -> Value {
        let end = self.end.unwrap_or_else(|| edit.constant(0));
        edit.binary(op, end, position)
    }

    /// The same for a hint, at the loop's head.
    pub fn left_at_head(&self, op: BinOp) -> Expr {
        Expr::binary(op, self.end.map_or(Expr::Const(0), old), old(self.counter.param))
    }
}

/// Whether a loop is likely to make enough rounds in all to be worth more code. `main` runs once.
pub fn is_hot(edit: &Edit, cycle: &Loop, rounds: Option<i64>) -> bool {
    /// Of a loop that is entered once.
    const MANY_ROUNDS: i64 = 1 << 15;
    cycle.depth > 1 || edit.function.name != "main" || rounds.is_some_and(|rounds| rounds >= MANY_ROUNDS)
}
