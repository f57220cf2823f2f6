//! Warns of a contract or assumption that cannot hold, from which anything would follow.
//!
//! Nothing here is trusted: it can only add or miss a warning.

use rustc_hash::FxHashSet;

use super::state::{Assumed, Assumption};
use sysi_ir::{Code, Diagnostic};
use sysi_smt::{Effort, Facts, Op, Path, Session, Sort, Substitution, Term, Terms};

/// How many values are tried before the solver is asked.
const MOST_GUESSES: usize = 60;
/// Past this many assumptions in one declaration, a call is tested only in process.
const MOST_SEARCHED: usize = 200;

pub fn check(
    session: &mut Session,
    terms: &mut Terms,
    facts: &mut Facts,
    assumptions: &[Assumption],
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let mut warnings = Vec::new();
    for (at, &Assumption { span, what, before, after }) in
        assumptions.iter().filter(|it| it.before != it.after).enumerate()
    {
        let ends_the_path = match what {
            Assumed::Call(_) => {
                let new = facts.since(before, after);
                let all = terms.all(new.iter().copied());
                let denied = terms.not(all);
                facts.entails(terms, before, denied)
                    || at < MOST_SEARCHED && {
                        let related = related(terms, &new, &facts.since(Path::START, before));
                        cannot_hold(session, terms, &[related, new].concat())?
                    }
            }
            Assumed::Assume | Assumed::Requires | Assumed::Contract => {
                cannot_hold(session, terms, &facts.since(Path::START, after))?
            }
        };
        if ends_the_path && !cannot_hold(session, terms, &facts.since(Path::START, before))? {
            let message = match what {
                Assumed::Assume => "this assumption cannot hold".into(),
                Assumed::Requires => "this `requires` cannot hold".into(),
                Assumed::Contract => "this contract cannot hold".into(),
                Assumed::Call(callee) => {
                    format!("the contract of `{callee}` cannot hold for these arguments")
                }
            };
            warnings.push(
                Diagnostic::warning(Code::Vacuous, span, message)
                    .note("anything follows from it, so the proofs that rest on it show nothing"),
            );
        }
    }
    Ok(warnings)
}

/// The facts that share an unknown with `new`, or with a later such fact.
fn related(terms: &Terms, new: &[Term], known: &[Term]) -> Vec<Term> {
    let unknowns = |roots: &[Term]| -> Vec<Term> {
        terms.reachable(roots).into_iter().filter(|&term| matches!(terms.op(term), Op::Symbol(_))).collect()
    };
    let mut seen: FxHashSet<_> = unknowns(new).into_iter().collect();
    let is_related = |fact: &Term| {
        let own = unknowns(&[*fact]);
        own.iter().any(|unknown| seen.contains(unknown)) && {
            seen.extend(own);
            true
        }
    };
    known.iter().rev().copied().filter(is_related).collect()
}

fn cannot_hold(session: &mut Session, terms: &mut Terms, known: &[Term]) -> Result<bool, Diagnostic> {
    let all = terms.all(known.iter().copied());
    if has_witness(terms, all, &mut { MOST_GUESSES }) {
        return Ok(false);
    }
    let mut facts = Facts::default();
    let path = known.iter().fold(Path::START, |path, &fact| facts.assume(path, fact));
    Ok(facts.entails(terms, path, Term::FALSE)
        || session.engine().settings.extras
            && session.engine().solver().is_ok()
            && session.solve(terms, known, Term::FALSE, &[], Effort::Brief)?.is_proved())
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
            sort @ (Sort::Int | Sort::Bits(_) | Sort::Memory | Sort::Array(..)) => {
                let number = if sort == Sort::Int { unknown } else { terms.unsigned(unknown) };
                let range = facts.range(terms, path, number);
                let mut numbers: Vec<_> =
                    [0, 1, 8, 1000].iter().map(|&guess| range.lo.max(range.hi.min(guess))).collect();
                numbers.dedup();
                let numbers: Vec<_> = numbers
                    .into_iter()
                    .filter(|_| range.lo <= range.hi)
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
