//! Chooses the steps of the optimiser that are proved together with the next one, which saves a comparison.

use sysi_ir::graph::hints::{Hints, Origin, new};
use sysi_ir::graph::sysi::{Function, Instr};

/// A step's old function, its new one, and its hints.
pub type Step<'s> = (&'s Function, &'s Function, &'s Hints);

/// Whether the hints of the next step suit the old function of this run of steps too. They do if they speak only of
/// blocks, or if the run only took things away.
pub fn may_wait(run: &[Step], next: &Hints) -> bool {
    let keeps_blocks = |hints: &Hints| hints.origins.iter().all(|it| matches!(it, Origin::Runs(_)));
    run.iter().all(|it| is_plain(it.2) && keeps_blocks(it.2))
        && (is_plain(next) || run.iter().all(only_takes_away))
}

fn is_plain(hints: &Hints) -> bool {
    let leans = hints.follows_bounds
        || hints.narrows_by_facts
        || hints.splits_old
        || hints.reads_constants
        || !hints.holes.is_empty();
    hints.equals.is_empty() && hints.claims.is_empty() && hints.lemmas.is_empty() && !leans
}

fn only_takes_away(&(old, new, hints): &Step) -> bool {
    let runs_itself = |(at, origin): (usize, &Origin)| matches!(origin, Origin::Runs(it) if it.index() == at);
    let is_alike = |(before, after): (&Instr, &Instr)| match (before, after) {
        (Instr::Let(a), Instr::Let(b)) => a.value == b.value && is_same_operation(&a.op, &b.op),
        _ => std::mem::discriminant(before) == std::mem::discriminant(after),
    };
    old.blocks.len() == new.blocks.len()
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

/// The hints of the last step, for the old function of the first. A new value may have a number that was in use there.
pub fn hints_since(run: &[Step]) -> Hints {
    let (&(_, function, last), earlier) = run.split_last().expect("a step");
    let (mut hints, count) = (last.clone(), run.iter().map(|it| it.0.value_count()).min().unwrap_or(0));
    for origin in &mut hints.origins {
        let (Origin::Runs(block) | Origin::Before(block)) = origin else { continue };
        for (.., step) in earlier.iter().rev() {
            if let Some(&Origin::Runs(source)) = step.origins.get(block.index()) {
                *block = source;
            }
        }
    }
    for &value in function.each_instr().flat_map(Instr::results).filter(|value| value.index() >= count) {
        hints.equals.entry(value).or_insert(new(value));
    }
    hints
}
