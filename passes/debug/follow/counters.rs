//! A pointer that has been made to move in step with a counter still says what the counter is, once that has gone.

use super::Definitions;
use crate::point::Point;
use crate::word::Word;
use sysi_ir::BinOp::{self, Add, Div, Mul, Sub};
use sysi_ir::graph::Value;
use sysi_ir::graph::hints::Hints;
use sysi_ir::graph::sysi::Function;
use sysi_ir::relation::{Expr, Place, Side};

/// With a step and a stride below this, no run is long enough for the distance to wrap.
const LARGEST: u64 = 1 << 8;

fn operands(expr: &Expr, wanted: BinOp) -> Option<&[Expr; 2]> {
    if let Expr::Binary(op, both) = expr { (*op == wanted).then_some(both) } else { None }
}

fn value(expr: &Expr, wanted: Side) -> Option<Value> {
    if let Expr::At(Place::Value(side, number)) = *expr {
        (side == wanted).then_some(Value(number as u32))
    } else {
        None
    }
}

/// From the hint that `pointer` is `start + stride * (counter - first)`.
fn solved(
    function: &Function,
    values: &Definitions,
    pointer: Value,
    meaning: &Expr,
) -> Option<(usize, Word)> {
    let [start, moved] = operands(meaning, Add)?;
    let [stride, rounds] = operands(moved, Mul)?;
    let [counter, first] = operands(rounds, Sub)?;
    let (counter, [start, stride, first]) = (
        value(counter, Side::Before)?,
        [start, stride, first].map(|it| Some(values.word(value(it, Side::After)?))),
    );
    let is_small =
        |word: &Word| matches!(*word, Word::Const(number) if (1..=LARGEST).contains(&number.unsigned_abs()));
    let head = values.get(counter.index())?.block;
    let at = function.block(head).params.iter().position(|&it| it == counter)?;
    let steps = |next: Value| {
        let next = values.get(next.index()).and_then(|it| it.op).map(|op| Word::of(op, |it| values.word(it)));
        matches!(next, Some(Word::Binary(Add, both)) if both[0] == counter.into() && is_small(&both[1]))
    };
    let mut back = values
        .cfg
        .latches(head)
        .flat_map(|from| function.block(from).end.edges())
        .filter(|it| it.label == head);
    let stride = stride.filter(|it| is_small(it) && back.all(|edge| steps(edge.args[at])))?;
    let distance = Word::binary(Sub, pointer.into(), start?);
    Some((counter.index(), Word::binary(Add, Word::binary(Div, distance, stride), first?)))
}

pub fn restate(function: &Function, values: &Definitions, hints: &Hints, rows: &mut [Vec<Point>]) {
    let mut found: Vec<_> = hints
        .equals
        .iter()
        .filter_map(|(&pointer, meaning)| Some((solved(function, values, pointer, meaning)?, pointer)))
        .collect();
    found.sort_by_key(|((counter, _), pointer)| (*counter, *pointer));
    found.dedup_by_key(|((counter, _), _)| *counter);
    for ((counter, word), _) in found {
        let restated = |it: &Word| (*it == Word::Value(counter)).then(|| it.clone().or(word.clone()));
        rows.iter_mut().flatten().for_each(|point| point.change_words(restated));
    }
}
