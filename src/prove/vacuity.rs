//! Warns of a contract or assumption that cannot hold, from which anything would follow.
//!
//! Nothing here is trusted: it can only add or miss a warning.

use super::state::Assumption;
use crate::ir::{Code, Diagnostic};
use crate::smt::{Effort, Facts, Op, Path, Session, Sort, Substitution, Term, Terms};

/// How many values are tried before the solver is asked.
const MOST_GUESSES: usize = 60;

pub fn check(
    session: &mut Session,
    terms: &mut Terms,
    facts: &mut Facts,
    assumption: &Assumption,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let Assumption { span, what, before, after } = *assumption;
    let hollow = before != after
        && cannot_hold(session, terms, facts, after)?
        && !cannot_hold(session, terms, facts, before)?;
    let warning = || {
        Diagnostic::warning(Code::Vacuous, span, format!("this {what} cannot hold"))
            .note("anything follows from it, so the proofs that rest on it show nothing")
    };
    Ok(hollow.then(warning))
}

fn cannot_hold(
    session: &mut Session,
    terms: &mut Terms,
    facts: &mut Facts,
    path: Path,
) -> Result<bool, Diagnostic> {
    let known = facts.since(Path::START, path);
    let all = terms.all(known.iter().copied());
    if has_witness(terms, all, &mut { MOST_GUESSES }) {
        return Ok(false);
    }
    if facts.entails(terms, path, Term::FALSE) {
        return Ok(true);
    }
    Ok(session.engine().solver().is_ok()
        && session.solve(terms, &known, Term::FALSE, &[], Effort::Brief)?.is_proved())
}

/// Looks for values that make `formula` true, which spares most contracts a solver.
fn has_witness(terms: &mut Terms, formula: Term, guesses: &mut usize) -> bool {
    let mut facts = Facts::default();
    let is_unknown = |&term: &Term| {
        terms.sort(term).is_scalar()
            && terms.is_closed(term)
            && matches!(terms.op(term), Op::Symbol(_) | Op::Select | Op::Apply(_))
    };
    let Some(unknown) = terms.reachable(&[formula]).into_iter().find(is_unknown) else {
        return facts.entails(terms, Path::START, formula);
    };
    let path = facts.assume(Path::START, formula);
    let values =
        match terms.sort(unknown) {
            Sort::Bool => vec![Term::TRUE, Term::FALSE],
            sort => {
                let number = if sort == Sort::Int { unknown } else { terms.unsigned(unknown) };
                let range = facts.range(terms, path, number);
                let mut numbers: Vec<_> =
                    [0, 1, 8, 1000].iter().map(|&guess| range.low.max(range.high.min(guess))).collect();
                numbers.dedup();
                let numbers: Vec<_> = numbers
                    .into_iter()
                    .filter(|_| range.low <= range.high)
                    .map(|number| terms.int(number))
                    .collect();
                numbers
                    .into_iter()
                    .map(|number| {
                        if let Sort::Bits(width) = sort {
                            terms.low_bits(number, width.into())
                        } else {
                            number
                        }
                    })
                    .collect()
            }
        };
    values.into_iter().enumerate().any(|(at, value)| {
        // A first guess is free, so that a contract of many independent parts is not cut short.
        let Some(left) = guesses.checked_sub(at.min(1)).filter(|_| terms.count() < 200_000) else {
            return false;
        };
        *guesses = left;
        let rest = Substitution::new([(unknown, value)]).apply(terms, formula);
        has_witness(terms, rest, guesses)
    })
}
