//! Chooses instances of quantifiers by solving their indices, which a solver's patterns cannot do:
//! `a[2k + 1]` meets `a[i]` at `k = (i - 1) / 2`. Any choice is sound.

use rustc_hash::FxHashSet;

use super::{Int, Op, Sort, Term, Terms};

/// A read or call in a quantifier's body whose argument is `factor × variable + rest`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Trigger {
    /// What is read or called, as `family` gives it.
    pub family: Term,
    position: usize,
    factor: Int,
    rest: Term,
}

impl Terms {
    /// A term that a read or a call shares with all others of the same array or function.
    pub(super) fn family(&mut self, term: Term) -> Option<Term> {
        match self.op(term) {
            Op::Apply(function) => Some(self.apply(function, &[], self.sort(term))),
            Op::Select => {
                let mut array = self.arg(term, 0);
                while let Some([outer]) = self.matches(array, Op::Select) {
                    array = outer;
                }
                let level = self.zero(self.sort(term));
                self.is_closed(array).then(|| self.apply(u32::MAX, &[array, level], Sort::Bool))
            }
            _ => None,
        }
    }

    pub(super) fn triggers(&mut self, quantifier: Term) -> Vec<Trigger> {
        let [variable, body] = self.matches(quantifier, Op::Forall).expect("a quantifier");
        let (mut triggers, mut seen, mut stack) = (Vec::new(), FxHashSet::default(), vec![body]);
        while let Some(term) = stack.pop().filter(|_| self.sort(variable) == Sort::Int) {
            if self.free_levels(term) & self.free_levels(variable) == 0 || !seen.insert(term) {
                continue;
            }
            stack.extend_from_slice(self.args(term));
            // A read of a written array also reads what lies under the write.
            if self.op(term) == Op::Select {
                stack.extend(self.definition(term).filter(|_| seen.len() < 256));
            }
            let Some(family) = self.family(term) else { continue };
            for (position, argument) in self.owned_args(term).into_iter().enumerate() {
                if self.sort(argument) != Sort::Int {
                    continue;
                }
                let mut sum = self.linear::<Int>(argument);
                let Some(at) = sum.monomials.iter().position(|(monomial, _)| *monomial == variable) else {
                    continue;
                };
                let factor = sum.monomials.remove(at).1;
                let trigger = Trigger { family, position, factor, rest: self.sum(Sort::Int, sum) };
                if self.is_closed(trigger.rest) && !triggers.contains(&trigger) {
                    triggers.push(trigger);
                }
            }
        }
        triggers
    }

    /// The value of the variable at which a trigger is `ground`, a closed term of its family.
    pub(super) fn solve(&mut self, trigger: &Trigger, ground: Term) -> Option<Term> {
        let scaled = self.sub(self.arg(ground, trigger.position), trigger.rest);
        let mut sum = self.linear::<Int>(scaled);
        if sum.monomials.iter().any(|(_, coefficient)| coefficient % &trigger.factor != Int::ZERO) {
            let factor = self.int(trigger.factor.clone());
            return (self.op(scaled) != Op::Div).then(|| self.div(scaled, factor));
        }
        if &sum.constant % &trigger.factor != Int::ZERO {
            return None;
        }
        sum.constant /= &trigger.factor;
        sum.monomials.iter_mut().for_each(|(_, coefficient)| *coefficient /= &trigger.factor);
        Some(self.sum(Sort::Int, sum))
    }

    /// The body of a quantifier at a new unknown. If the quantifier is false, this may be taken to be.
    pub(super) fn witness(&mut self, quantifier: Term) -> Term {
        let unknown = self.fresh(self.sort(self.arg(quantifier, 0)));
        self.instance(quantifier, unknown)
    }
}
