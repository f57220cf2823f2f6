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
    /// `None` if the argument is just the variable, which need not be an integer.
    line: Option<(Int, Term)>,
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
    while let Some(term) = stack.pop() {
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
            if terms.sort(argument) != Sort::Int || terms.sort(variable) != Sort::Int {
                let trigger = Trigger { family, position, line: None };
                triggers.extend((argument == variable && !triggers.contains(&trigger)).then_some(trigger));
                continue;
            }
            let mut sum = flattened(terms, argument);
            let Some(at) = sum.monomials.iter().position(|(monomial, _)| *monomial == variable) else {
                continue;
            };
            let factor = sum.monomials.remove(at).1;
            let rest = terms.sum(Sort::Int, sum);
            let trigger = Trigger { family, position, line: Some((factor, rest)) };
            if terms.is_closed(rest) && !triggers.contains(&trigger) {
                triggers.push(trigger);
            }
        }
    }
    triggers
}

/// The distance from `variable` at which a term reads all of its arrays, if that is one and is not 0.
pub fn offset_of_reads(terms: &mut Terms, variable: Term, term: Term) -> Option<Term> {
    let is_read =
        |&part: &Term| terms.op(part) == Op::Select && terms.depends_on(terms.arg(part, 1), variable);
    let reads: Vec<_> = terms.reachable(&[term]).into_iter().filter(is_read).collect();
    let offsets: FxHashSet<_> =
        reads.into_iter().map(|read| terms.sub(terms.arg(read, 1), variable)).collect();
    let only = offsets.iter().copied().next().filter(|_| offsets.len() == 1)?;
    (terms.is_closed(only) && terms.as_small_int(only) != Some(0)).then_some(only)
}

/// The arrays in which a quantifier counts its variable, so that their elements are values worth trying.
pub fn counted_in(terms: &Terms, quantifier: Term) -> Vec<Term> {
    let variable = terms.arg(quantifier, 0);
    let counts = terms.reachable(&[quantifier]).into_iter();
    let counts = counts.filter(|&sum| terms.ends(sum).is_some() && terms.args(sum)[2..].contains(&variable));
    let holds_it =
        |&array: &Term| terms.sort(array) == terms.sort(variable).nested(1) && terms.is_closed(array);
    counts.flat_map(|sum| terms.args(sum).iter().copied().filter(holds_it)).collect()
}

impl Trigger {
    /// The value of the variable at which this is `ground`, a closed term of its family.
    pub fn solve(&self, terms: &mut Terms, ground: Term) -> Option<Term> {
        let argument = *terms.args(ground).get(self.position)?;
        let Some((factor, rest)) = self.line.as_ref().filter(|_| terms.sort(argument) == Sort::Int) else {
            return Some(argument);
        };
        let scaled = terms.sub(argument, *rest);
        let mut sum = flattened(terms, scaled);
        if sum.monomials.iter().any(|(_, coefficient)| coefficient % factor != Int::ZERO) {
            let factor = terms.int(factor.clone());
            return (terms.op(scaled) != Op::Div).then(|| terms.div(scaled, factor));
        }
        if &sum.constant % factor != Int::ZERO {
            return None;
        }
        sum.constant /= factor;
        sum.monomials.iter_mut().for_each(|(_, coefficient)| *coefficient /= factor);
        Some(terms.sum(Sort::Int, sum))
    }
}
