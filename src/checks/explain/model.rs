//! Values for unknowns, and the value of any term under them. A model only ever shows that a goal
//! is false, so nothing here can make a proof pass.

use rustc_hash::FxHashMap;

use sysi_terms::{Args, Op, Sort, Term, Terms};

/// An unknown that the model does not mention is zero.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Keyed by symbols, and by reads and calls at constant arguments.
    values: FxHashMap<Term, Term>,
    evaluated: FxHashMap<Term, Term>,
}

impl Model {
    /// Gives a constant value to a symbol, or to a read or call whose arguments have their values.
    pub fn set(&mut self, terms: &mut Terms, unknown: Term, value: Term) {
        let operands: Args =
            terms.owned_args(unknown).iter().map(|&arg| self.simplified(terms, arg)).collect();
        let key = if operands.is_empty() { unknown } else { terms.rebuild(unknown, &operands) };
        self.values.entry(key).or_insert(value);
    }

    /// The constant that a scalar term comes to, unless it holds a quantifier.
    pub fn value(&mut self, terms: &mut Terms, term: Term) -> Option<Term> {
        Some(self.simplified(terms, term)).filter(|&value| terms.is_const(value))
    }

    pub fn truth(&mut self, terms: &mut Terms, term: Term) -> Option<bool> {
        self.value(terms, term).map(|value| value == Term::TRUE)
    }

    pub fn bits(&mut self, terms: &mut Terms, term: Term) -> Option<u128> {
        self.value(terms, term).and_then(|value| terms.as_bits(value))
    }

    fn simplified(&mut self, terms: &mut Terms, term: Term) -> Term {
        evaluate(terms, &self.values, &mut self.evaluated, term)
    }
}

fn evaluate(
    terms: &mut Terms,
    values: &FxHashMap<Term, Term>,
    done: &mut FxHashMap<Term, Term>,
    root: Term,
) -> Term {
    terms.rewrite(root, done, &|terms, term| terms.op(term) == Op::Forall, &mut |terms, term| {
        let (op, sort) = (terms.op(term), terms.sort(term));
        if !sort.is_scalar() {
            return term;
        }
        let again = |terms: &mut Terms, term| evaluate(terms, values, &mut FxHashMap::default(), term);
        let unfolded = match (op, sort) {
            (Op::Load, Sort::Bits(9..)) => {
                let bytes: Args = terms.bytes_of(term).iter().map(|&byte| again(terms, byte)).collect();
                return terms.concat(&bytes);
            }
            (Op::Load, _) => terms.byte_through(term),
            (Op::Select, _) => terms.definition(term),
            (Op::Symbol(_) | Op::Apply(_), _) => None,
            _ => return term,
        };
        match unfolded {
            Some(unfolded) => again(terms, unfolded),
            None => values.get(&term).copied().unwrap_or_else(|| terms.zero(sort)),
        }
    })
}
