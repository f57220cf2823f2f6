//! Connectives, choice, equality, quantifiers and arrays.

use super::term::Args;
use super::{Int, Op, Sort, Term, Terms};

/// A connective with more operands stays whole inside another, so that a chain costs linear time.
pub(super) const WIDEST: usize = 24;
/// How many writes at other indices a read looks past.
const FURTHEST_LOOK: usize = 4096;

impl Terms {
    /// Negation, or the complement of a bit-vector.
    pub fn not(&mut self, a: Term) -> Term {
        match self.op(a) {
            _ if self.sort(a) != Sort::Bool => {
                let ones = self.bits(self.width(a), u128::MAX);
                self.xor(a, ones)
            }
            Op::Const(_) => (a == Term::FALSE).into(),
            Op::Not => self.arg(a, 0),
            _ => self.intern(Op::Not, Sort::Bool, &[a]),
        }
    }

    /// On two `Bool`s, or bit by bit; so are `or` and `xor`.
    pub fn and(&mut self, a: Term, b: Term) -> Term {
        if self.sort(a) == Sort::Bool { self.all([a, b]) } else { self.bitwise(Op::And, a, b) }
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        if self.sort(a) == Sort::Bool { self.any([a, b]) } else { self.bitwise(Op::Or, a, b) }
    }

    pub fn xor(&mut self, a: Term, b: Term) -> Term {
        if self.sort(a) == Sort::Bool { self.ne(a, b) } else { self.bitwise(Op::Xor, a, b) }
    }

    pub fn implies(&mut self, a: Term, b: Term) -> Term {
        let counterexample = [a, self.not(b)];
        let counterexample = self.all(counterexample);
        self.not(counterexample)
    }

    pub fn all(&mut self, conjuncts: impl IntoIterator<Item = Term>) -> Term {
        let mut flat = Args::new();
        for conjunct in conjuncts {
            match self.op(conjunct) {
                _ if conjunct == Term::FALSE => return Term::FALSE,
                _ if conjunct == Term::TRUE => {}
                Op::And if self.args(conjunct).len() < WIDEST => flat.extend_from_slice(self.args(conjunct)),
                _ => flat.push(conjunct),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        let holds = |term: &Term| flat.binary_search(term).is_ok();
        let contradicts = |&term: &Term| {
            self.matches(term, Op::Not).is_some_and(|[denied]| {
                holds(&denied) || self.op(denied) == Op::And && self.args(denied).iter().all(holds)
            })
        };
        match flat[..] {
            [] => Term::TRUE,
            [only] => only,
            _ if flat.iter().any(contradicts) => Term::FALSE,
            _ => self.intern(Op::And, Sort::Bool, &flat),
        }
    }

    /// A disjunction is kept as a negated conjunction, with what its cases share taken out.
    pub fn any(&mut self, cases: impl IntoIterator<Item = Term>) -> Term {
        let mut cases: Args = cases.into_iter().filter(|&case| case != Term::FALSE).collect();
        let mut shared = Args::new();
        if let [a, b] = cases[..] {
            let (left, right) = (self.conjuncts(a), self.conjuncts(b));
            shared.extend(left.iter().copied().filter(|conjunct| right.binary_search(conjunct).is_ok()));
            if !shared.is_empty() {
                let mut rest = |side: Args| self.all(side.into_iter().filter(|term| !shared.contains(term)));
                cases = Args::from_slice(&[rest(left), rest(right)]);
            }
        }
        let denied: Args = cases.iter().map(|&case| self.not(case)).collect();
        let none = self.all(denied);
        shared.push(self.not(none));
        self.all(shared)
    }

    fn conjuncts(&self, term: Term) -> Args {
        if self.op(term) == Op::And { self.owned_args(term) } else { Args::from_slice(&[term]) }
    }

    pub fn ite(&mut self, condition: Term, yes: Term, no: Term) -> Term {
        debug_assert_eq!(self.sort(yes), self.sort(no));
        if condition == Term::TRUE || yes == no {
            return yes;
        }
        if condition == Term::FALSE {
            return no;
        }
        if let Some([opposite]) = self.matches(condition, Op::Not) {
            return self.ite(opposite, no, yes);
        }
        if let Some([_, inner, _]) = self.matches(yes, Op::Ite).filter(|inner| inner[0] == condition) {
            return self.ite(condition, inner, no);
        }
        if let Some([_, _, inner]) = self.matches(no, Op::Ite).filter(|inner| inner[0] == condition) {
            return self.ite(condition, yes, inner);
        }
        let sort = self.sort(yes);
        let simpler = match sort {
            Sort::Bool => self.connective_for_ite(condition, yes, no),
            Sort::Bits(_) if self.is_const(yes) && self.is_const(no) => None,
            Sort::Bits(_) => self.at_narrower_width(yes, no, |terms, yes, no| terms.ite(condition, yes, no)),
            Sort::Memory => self.merge_patches(condition, yes, no),
            _ => None,
        };
        simpler.unwrap_or_else(|| self.intern(Op::Ite, sort, &[condition, yes, no]))
    }

    fn connective_for_ite(&mut self, condition: Term, yes: Term, no: Term) -> Option<Term> {
        Some(if no == Term::FALSE || no == condition {
            self.and(condition, yes)
        } else if yes == Term::TRUE || yes == condition {
            self.or(condition, no)
        } else if no == Term::TRUE {
            self.implies(condition, yes)
        } else if yes == Term::FALSE {
            let opposite = self.not(condition);
            self.and(opposite, no)
        } else {
            return None;
        })
    }

    /// The condition and arms of a choice between two constants.
    pub(super) fn constant_choice(&self, term: Term) -> Option<[Term; 3]> {
        self.matches(term, Op::Ite).filter(|&[_, yes, no]| self.is_const(yes) && self.is_const(no))
    }

    /// Folds an operator on a constant and a choice of constants.
    pub(super) fn through_choice(
        &mut self,
        a: Term,
        b: Term,
        mut operator: impl FnMut(&mut Terms, Term, Term) -> Term,
    ) -> Option<Term> {
        let (condition, yes, no) = if self.is_const(b) {
            let [condition, yes, no] = self.constant_choice(a)?;
            (condition, operator(self, yes, b), operator(self, no, b))
        } else {
            let [condition, yes, no] = self.constant_choice(b).filter(|_| self.is_const(a))?;
            (condition, operator(self, a, yes), operator(self, a, no))
        };
        Some(self.ite(condition, yes, no))
    }

    /// Equality at any sort.
    pub fn eq(&mut self, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.sort(a), self.sort(b));
        match self.sort(a) {
            _ if a == b => Term::TRUE,
            Sort::Bool => self.iff(a.min(b), a.max(b)),
            Sort::Int => self.eq_integers(a, b),
            Sort::Bits(_) => self.eq_bits(a, b),
            Sort::Memory => self.eq_memories(a, b),
            Sort::Array(..) => self.intern(Op::Eq, Sort::Bool, &[a.min(b), a.max(b)]),
        }
    }

    pub fn ne(&mut self, a: Term, b: Term) -> Term {
        let equal = self.eq(a, b);
        self.not(equal)
    }

    fn iff(&mut self, a: Term, b: Term) -> Term {
        match (self.op(a), self.op(b)) {
            _ if a == Term::TRUE => b,
            _ if a == Term::FALSE => self.not(b),
            (Op::Not, _) => self.ne(self.arg(a, 0), b),
            (_, Op::Not) => self.ne(a, self.arg(b, 0)),
            _ => self.intern(Op::Eq, Sort::Bool, &[a, b]),
        }
    }

    /// The variable of a quantifier nested inside `level` others.
    pub fn bound(&mut self, level: usize, sort: Sort) -> Term {
        assert!(level < Terms::LEVELS, "quantifiers nest too deep");
        self.intern(Op::Bound(level as u8), sort, &[])
    }

    /// `variable` comes from `bound`. Without a `pattern`, the solver chooses.
    pub fn forall(&mut self, variable: Term, body: Term, pattern: &[Term]) -> Term {
        if self.free_levels(body) & self.free_levels(variable) == 0 {
            return body;
        }
        let args: Args = [variable, body].iter().chain(pattern).copied().collect();
        self.intern(Op::Forall, Sort::Bool, &args)
    }

    /// The array that has `element` everywhere.
    pub fn filled(&mut self, element: Term) -> Term {
        self.intern(Op::Filled, self.sort(element).nested(1), &[element])
    }

    pub fn select(&mut self, mut array: Term, index: Term) -> Term {
        for _ in 0..FURTHEST_LOOK {
            let args = self.owned_args(array);
            match self.op(array) {
                Op::Filled => return args[0],
                Op::Store if args[1] == index => return args[2],
                Op::Store if self.surely_differ(args[1], index) => array = args[0],
                Op::Shifted => {
                    let moved = self.add(args[1], index);
                    return self.select(args[0], moved);
                }
                _ => break,
            }
        }
        self.intern(Op::Select, self.sort(array).element(), &[array, index])
    }

    fn surely_differ(&self, a: Term, b: Term) -> bool {
        a != b && (self.is_const(a) && self.is_const(b) || self.difference::<Int>(a, b).monomials.is_empty())
    }

    pub fn update(&mut self, array: Term, index: Term, element: Term) -> Term {
        let under = match self.matches(array, Op::Store) {
            Some([under, earlier]) if earlier == index => under,
            _ => array,
        };
        if self.matches(element, Op::Select) == Some([under, index]) {
            return under;
        }
        self.intern(Op::Store, self.sort(array), &[under, index, element])
    }

    /// The array whose element 0 is `array`'s element `start`.
    pub fn shifted(&mut self, array: Term, start: Term) -> Term {
        match self.op(array) {
            _ if self.as_small_int(start) == Some(0) => array,
            Op::Filled => array,
            Op::Shifted => {
                let total = self.add(self.arg(array, 1), start);
                self.shifted(self.arg(array, 0), total)
            }
            _ => self.intern(Op::Shifted, self.sort(array), &[array, start]),
        }
    }

    /// `array` with its elements `start..end` taken from `source`, which starts at 0.
    pub fn spliced(&mut self, array: Term, start: Term, end: Term, source: Term) -> Term {
        if start == end || self.shifted(array, start) == source {
            return array;
        }
        self.intern(Op::Spliced, self.sort(array), &[array, start, end, source])
    }
}
