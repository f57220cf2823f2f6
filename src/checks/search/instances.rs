//! Chooses instances of quantifiers by solving their indices, which a solver's patterns cannot do:
//! `a[2k + 1]` meets `a[i]` at `k = (i - 1) / 2`.

use rustc_hash::FxHashSet;
use sysi_terms::{Int, LinearSum, Op, Sort, Term, Terms};

/// A read or call in a quantifier's body whose argument is `factor × variable + rest`.
#[derive(Clone, Debug, PartialEq)]
pub struct Trigger {
    /// What is read or called, as `family` gives it.
    pub family: Term,
    position: usize,
    factor: Int,
    rest: Term,
}

/// A term that a read or a call shares with all others of the same array or function.
pub fn family(terms: &mut Terms, term: Term) -> Option<Term> {
    match terms.op(term) {
        Op::Apply(function) => Some(terms.apply(function, &[], terms.sort(term))),
        Op::Select => {
            let mut array = terms.arg(term, 0);
            while let Some([outer]) = terms.matches(array, Op::Select) {
                array = outer;
            }
            let level = terms.zero(terms.sort(term));
            terms.is_closed(array).then(|| terms.apply(u32::MAX, &[array, level], Sort::Bool))
        }
        _ => None,
    }
}

/// A term as a sum. In a store that does not simplify, sums lie inside each other.
fn flattened(terms: &mut Terms, term: Term) -> LinearSum<Int> {
    let mut sum = terms.linear::<Int>(term);
    for _ in 0..4 {
        let mut flatter = LinearSum::constant(sum.constant);
        sum.monomials.iter().for_each(|(monomial, factor)| flatter.add(terms, factor, *monomial));
        let whole = terms.sum(Sort::Int, flatter);
        sum = terms.linear(whole);
        if whole == term {
            break;
        }
    }
    sum
}

pub fn triggers(terms: &mut Terms, quantifier: Term) -> Vec<Trigger> {
    let [variable, body] = terms.matches(quantifier, Op::Forall).expect("a quantifier");
    let (mut triggers, mut seen, mut stack) = (Vec::new(), FxHashSet::default(), vec![body]);
    while let Some(term) = stack.pop().filter(|_| terms.sort(variable) == Sort::Int) {
        if !terms.depends_on(term, variable) || !seen.insert(term) {
            continue;
        }
        stack.extend_from_slice(terms.args(term));
        // A read of a written array also reads what lies under the write.
        if terms.op(term) == Op::Select {
            stack.extend(terms.definition(term).filter(|_| seen.len() < 256));
        }
        let Some(family) = family(terms, term) else { continue };
        for (position, argument) in terms.owned_args(term).into_iter().enumerate() {
            if terms.sort(argument) != Sort::Int {
                continue;
            }
            let mut sum = flattened(terms, argument);
            let Some(at) = sum.monomials.iter().position(|(monomial, _)| *monomial == variable) else {
                continue;
            };
            let factor = sum.monomials.remove(at).1;
            let trigger = Trigger { family, position, factor, rest: terms.sum(Sort::Int, sum) };
            if terms.is_closed(trigger.rest) && !triggers.contains(&trigger) {
                triggers.push(trigger);
            }
        }
    }
    triggers
}

impl Trigger {
    /// The value of the variable at which this is `ground`, a closed term of its family.
    pub fn solve(&self, terms: &mut Terms, ground: Term) -> Option<Term> {
        let scaled = terms.sub(terms.arg(ground, self.position), self.rest);
        let mut sum = flattened(terms, scaled);
        if sum.monomials.iter().any(|(_, coefficient)| coefficient % &self.factor != Int::ZERO) {
            let factor = terms.int(self.factor.clone());
            return (terms.op(scaled) != Op::Div).then(|| terms.div(scaled, factor));
        }
        if &sum.constant % &self.factor != Int::ZERO {
            return None;
        }
        sum.constant /= &self.factor;
        sum.monomials.iter_mut().for_each(|(_, coefficient)| *coefficient /= &self.factor);
        Some(terms.sum(Sort::Int, sum))
    }
}
