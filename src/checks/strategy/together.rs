//! Chooses the steps of the optimiser that are proved together with the next one, which saves a comparison.

use sysi_ir::graph::hints::{Hints, Origin, new};
use sysi_ir::graph::sysi::{Function, Instr};

/// Whether the step only took things away, so that the hints of the next one suit its old function too.
pub fn may_wait(old: &Function, new: &Function, hints: &Hints) -> bool {
    let runs_itself = |(at, origin): (usize, &Origin)| matches!(origin, Origin::Runs(it) if it.index() == at);
    let is_plain = hints.equals.is_empty() && hints.claims.is_empty() && hints.lemmas.is_empty();
    let is_alike = |(before, after): (&Instr, &Instr)| match (before, after) {
        (Instr::Let(a), Instr::Let(b)) => a.value == b.value && is_same_operation(&a.op, &b.op),
        _ => std::mem::discriminant(before) == std::mem::discriminant(after),
    };
    is_plain
        && old.blocks.len() == new.blocks.len()
        && hints.origins.iter().enumerate().all(runs_itself)
        && old.blocks.iter().zip(&new.blocks).all(|(before, after)| {
            let mut earlier = old.instrs[before.body].iter();
            before.end.edges().iter().map(|it| it.label).eq(after.end.edges().iter().map(|it| it.label))
                && new.instrs[after.body].iter().all(|instr| earlier.any(|it| is_alike((it, instr))))
        })
}

fn is_same_operation(a: &sysi_ir::graph::sysi::Op, b: &sysi_ir::graph::sysi::Op) -> bool {
    use sysi_ir::graph::sysi::Op::Binary;
    match (a, b) {
        (Binary(a), Binary(b)) => (a.op, &a.range) == (b.op, &b.range),
        _ => std::mem::discriminant(a) == std::mem::discriminant(b),
    }
}

/// The hints of a step, for an earlier version of its old function. A new value may have a number that was in use there.
pub fn hints_since(old: &Function, function: &Function, hints: &Hints) -> Hints {
    let (mut hints, count) = (hints.clone(), old.value_count());
    for &value in function.each_instr().flat_map(Instr::results).filter(|value| value.index() >= count) {
        hints.equals.entry(value).or_insert(new(value));
    }
    hints
}
