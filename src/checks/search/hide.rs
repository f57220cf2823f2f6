//! Chooses the parts of a query that the solver does better not to see.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sysi_terms::{Op, Sort, Term, Terms};

/// A solver multiplies higher powers out without counting the work.
const HIGHEST_DEGREE: u64 = 12;
/// How far into a shared part the reason for an equation usually lies.
const SHOWN_DEPTH: usize = 3;

/// The very high powers of integers.
pub fn high_powers(terms: &Terms, assertions: &[Term]) -> Vec<Term> {
    let (mut degrees, mut high) = (FxHashMap::<Term, u64>::default(), Vec::new());
    for term in terms.reachable(assertions) {
        let parts = terms.args(term).iter().map(|arg| degrees[arg]);
        let degree = match (terms.op(term), terms.sort(term)) {
            (Op::Product, Sort::Int) => parts.fold(0, u64::saturating_add),
            (Op::Sum | Op::Ite, Sort::Int) => parts.max().unwrap_or(1),
            _ => 1,
        };
        if degree > HIGHEST_DEGREE && terms.op(term) == Op::Product && terms.is_closed(term) {
            high.push(term);
        }
        degrees.insert(term, degree);
    }
    high
}

/// What lies well inside both sides of an equation.
pub fn shared_parts(terms: &Terms, equation: Term) -> Vec<Term> {
    const BOTH: u8 = 3;
    let Some([left, right]) = terms.matches(equation, Op::Eq) else { return Vec::new() };
    if left == right {
        return vec![left];
    }
    // Taking the newest first, a term is met from both sides before it is opened.
    let (mut front, mut level) = (BTreeMap::from([(left, 1), (right, 2)]), Vec::new());
    while let Some((term, sides)) = front.pop_last() {
        if sides == BOTH {
            level.push(term);
            continue;
        }
        terms.operands(term).into_iter().for_each(|operand| *front.entry(operand).or_default() |= sides);
    }
    let mut seen: FxHashSet<_> = level.iter().copied().collect();
    for _ in 0..SHOWN_DEPTH {
        level =
            level.iter().flat_map(|&term| terms.operands(term)).filter(|&part| seen.insert(part)).collect();
    }
    level.retain(|&term| !terms.args(term).is_empty());
    level
}
