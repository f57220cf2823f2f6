//! What the branches on the way to a place have settled.

use super::edit::Edit;
use sysi_ir::BinOp;
use sysi_ir::graph::sysi::Terminator;
use sysi_ir::graph::{Label, Value};

/// How many dominators are searched for branches.
const FURTHEST: usize = 12;

/// Each test as an operation, with whether it holds. A value on its own is compared with 0.
pub type Decided = Vec<(Test, bool)>;
pub type Test = (BinOp, Value, Result<i64, Value>);

/// One spelling for a test and its denial, and whether this is the test.
pub fn test(edit: &Edit, value: Value, origin: impl Fn(Value) -> Value) -> (Test, bool) {
    let number = |value| edit.as_constant(origin(value)).ok_or(origin(value));
    match edit.as_binary(origin(value)).filter(|it| it.0.is_comparison()) {
        Some((BinOp::Ne, a, b)) => ((BinOp::Eq, origin(a), number(b)), false),
        Some((op, a, b)) => ((op, origin(a), number(b)), true),
        None => ((BinOp::Eq, origin(value), Ok(0)), false),
    }
}

/// The branches that every way to the block has taken, the nearest first.
pub fn before(edit: &Edit, block: Label) -> Decided {
    let dominators =
        std::iter::successors(Some(block), |&it| (it != Label::ENTRY).then(|| edit.cfg.dominator(it)));
    let taken = |block: Label| {
        let &[only] = &edit.cfg.predecessors[block.index()][..] else { return None };
        let Terminator::Br(br) = &edit.block(only).end else { return None };
        let (test, is_same) = test(edit, br.test, |it| it);
        Some((test, is_same == (br.then.label == block)))
    };
    dominators.take(FURTHEST).filter_map(taken).collect()
}

pub fn outcome(decided: &Decided, (test, is_same): (Test, bool)) -> Option<i64> {
    let found = decided.iter().find_map(|&(known, holds)| match (known, test) {
        _ if known == test => Some(holds),
        ((BinOp::Eq, a, Ok(number)), (op, b, Ok(other))) if holds && a == b => {
            Some(op.apply(number, other)? != 0)
        }
        _ => None,
    });
    found.map(|holds| (holds == is_same).into())
}
