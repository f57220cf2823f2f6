//! Applies the rules.
//!
//! Claim: a rule that has been proved keeps the value. It fires only on an instance of its pattern of which each
//! guard's meaning holds, and gives the same instance of its result.

use super::rules::{Arithmetic, Class, Expr, Letter, Measure, Number, Operands, TABLE, Table, Test, outline};
use crate::form::{Form, Indices, NO_INDICES};
use crate::known_bits::chunk_holding;
use crate::term::{Args, mask, power_of_two};
use crate::{Interval, Op, Sort, Term, Terms};

/// The rules are proved for numbers up to this.
const GREATEST_NUMBER: i32 = 128;

/// What the letters of a rule stand for.
struct Instance {
    table: &'static Table,
    terms: [Term; 26],
    numbers: [i32; 26],
    /// A bit for each letter that has a value, among the terms and among the numbers.
    has_term: u32,
    has_number: u32,
    /// The variable of an `(OP x ...)`, and the term that it matched.
    each: (Letter, Term),
}

impl Terms {
    /// The result of the first rule that applies, unless that says `keep`.
    pub(super) fn rewritten(&mut self, form: Form, indices: Indices, args: &[Term]) -> Option<Term> {
        let table: &'static Table = &TABLE;
        let (terms, each) = ([Term::FALSE; 26], (0, Term::FALSE));
        let mut instance = Instance { table, terms, numbers: [0; 26], has_term: 0, has_number: 0, each };
        let mut absent = [0; 4];
        for (absent, &arg) in absent.iter_mut().zip(args) {
            let (form, sort) = (self.form_of(arg).map(|(form, _)| form), self.sort(arg));
            *absent = !outline(form, self.is_const(arg), sort == Sort::Bool, matches!(sort, Sort::Bits(_)));
        }
        for rule in &table.rules[form as usize] {
            let [a, b, c, d] = rule.outlines;
            if a & absent[0] | b & absent[1] | c & absent[2] | d & absent[3] != 0 {
                continue;
            }
            (instance.has_term, instance.has_number) = (0, 0);
            if instance.matches_all(self, &rule.pattern, indices, args)
                && rule.guards.iter().all(|(test, operands)| instance.passes(self, *test, operands))
            {
                return rule.result.as_ref().map(|result| instance.build(self, result));
            }
        }
        None
    }
}

impl Instance {
    fn matches_all(&mut self, terms: &Terms, pattern: &Operands, indices: Indices, args: &[Term]) -> bool {
        pattern.terms.len() == args.len()
            && pattern.terms.iter().zip(args).all(|(pattern, &arg)| self.matches(terms, pattern, arg))
            && pattern
                .numbers
                .iter()
                .zip(indices)
                .all(|(number, index)| self.matches_number(number, index as i32))
    }

    fn matches(&mut self, terms: &Terms, pattern: &Expr, term: Term) -> bool {
        match pattern {
            Expr::Variable(letter) => self.bind(terms, *letter, term),
            Expr::Truth(truth) => term == Term::from(*truth),
            Expr::Bits(width, number) => terms.as_bits(term).is_some_and(|value| {
                let is_equal = match *number {
                    Number::Literal(literal) => value == literal as u128 & mask(terms.width(term)),
                    Number::Variable(letter) => {
                        value.try_into().is_ok_and(|value| self.bind_number(letter, value))
                    }
                    Number::Arithmetic(..) | Number::Measure(..) => false,
                };
                is_equal && self.matches_number(width, terms.width(term) as i32)
            }),
            Expr::Int(number) => terms
                .as_int(term)
                .and_then(|value| value.try_into().ok())
                .is_some_and(|value| self.matches_number(number, value)),
            Expr::Form(form, operands) => terms.form_of(term).is_some_and(|(found, indices)| {
                found == *form && self.matches_all(terms, operands, indices, terms.args(term))
            }),
            Expr::Each(form, each) => {
                let Expr::Variable(letter) = **each else { return false };
                self.each = (letter, term);
                terms.form_of(term) == Some((*form, NO_INDICES))
                    && self.bind(terms, letter, terms.arg(term, 0))
            }
            Expr::IntPower(exponent) => terms.as_small_int(term).is_some_and(|value| {
                value > 0 && value.count_ones() == 1 && self.matches_number(exponent, value.ilog2() as i32)
            }),
            Expr::Power(..) => false,
        }
    }

    fn matches_number(&mut self, pattern: &Number, value: i32) -> bool {
        match *pattern {
            Number::Literal(literal) => literal == value,
            Number::Variable(letter) => self.bind_number(letter, value),
            Number::Arithmetic(..) | Number::Measure(..) => false,
        }
    }

    /// Gives a letter its value, or compares the one that it has.
    fn bind(&mut self, terms: &Terms, letter: Letter, term: Term) -> bool {
        if self.has_term >> letter & 1 == 1 {
            return self.terms[letter] == term;
        }
        (self.terms[letter], self.has_term) = (term, self.has_term | 1 << letter);
        let (class, is_constant) = self.table.variables[letter].expect("a declared variable");
        (!is_constant || terms.is_const(term))
            && match (class, terms.sort(term)) {
                (Class::Bits(width), Sort::Bits(bits)) => self.bind_number(width, bits.into()),
                (Class::Any, _)
                | (Class::Bool, Sort::Bool)
                | (Class::Int, Sort::Int)
                | (Class::Array, Sort::Array(..)) => true,
                _ => false,
            }
    }

    fn bind_number(&mut self, letter: Letter, value: i32) -> bool {
        if self.has_number >> letter & 1 == 1 {
            return self.numbers[letter] == value;
        }
        (self.numbers[letter], self.has_number) = (value, self.has_number | 1 << letter);
        (0..=GREATEST_NUMBER).contains(&value)
    }

    /// Whether the guard's meaning is known to hold.
    fn passes(&mut self, terms: &mut Terms, test: Test, operands: &Operands) -> bool {
        let mut built = [Term::FALSE; 2];
        built.iter_mut().zip(&operands.terms).for_each(|(term, expr)| *term = self.build(terms, expr));
        let ([x, y], ones) = (built, terms.possible_ones(built[0]));
        let number = |at: usize| self.number(terms, &operands.numbers[at]);
        let is_integer = terms.sort(x) == Sort::Int;
        match test {
            Test::Let => self.matches_number(&operands.numbers[0], number(1)),
            Test::Less => number(0) < number(1),
            Test::AtMost => number(0) <= number(1),
            Test::Equal => number(0) == number(1),
            Test::Chunk => [8, 16, 32, 64].contains(&number(0)),
            Test::Fits if is_integer => {
                let range = terms.evident_range(x);
                range.is_bounded() && Interval::of_width(number(0) as u32, false).contains(range)
            }
            Test::Fits => ones <= mask(number(0) as u32),
            Test::SignedFits => terms.signed_bits(x) <= number(0) as u32,
            Test::Natural if is_integer => terms.evident_range(x).lo >= 0,
            Test::Natural => ones >> (terms.width(x) - 1) == 0,
            Test::Zeros => ones >> number(0) & mask(number(1) as u32) == 0,
            Test::Disjoint => ones & terms.possible_ones(y) == 0,
            Test::Excludes => terms.as_bits(y).is_some_and(|value| value & !ones != 0),
            Test::Below => terms.as_bits(y).is_some_and(|value| ones < value),
            Test::Same => x == y,
            Test::IsChoice => terms.constant_choice(x).is_some(),
            Test::IsInParts => matches!(terms.op(x), Op::Concat | Op::Load),
            Test::IsEvenSum => terms.op(x) == Op::Sum && terms.common_zeros(x) > 0,
            Test::IsSimplified => {
                let Expr::Form(form, operands) = &operands.terms[0] else { return false };
                let (indices, args) = self.build_all(terms, operands);
                terms.form_of(x) != Some((*form, indices)) || terms.args(x) != &args[..]
            }
        }
    }

    fn number(&self, terms: &Terms, number: &Number) -> i32 {
        match number {
            Number::Literal(value) => *value,
            Number::Variable(letter) => self.numbers[*letter],
            Number::Arithmetic(op, operands) => {
                let (a, b) = (self.number(terms, &operands[0]), self.number(terms, &operands[1]));
                match op {
                    Arithmetic::Plus => a + b,
                    Arithmetic::Minus => a - b,
                    Arithmetic::Min => a.min(b),
                    Arithmetic::Max => a.max(b),
                    Arithmetic::RoundDown => a / b * b,
                    Arithmetic::ChunkAround => {
                        (((a ^ (a + b - 1)) + 1) as u32).next_power_of_two().max(8) as i32
                    }
                }
            }
            Number::Measure(measure, letters) => {
                measured(terms, *measure, letters.map(|at| self.terms[at])) as i32
            }
        }
    }

    fn build_all(&mut self, terms: &mut Terms, operands: &Operands) -> (Indices, Args) {
        let index =
            |at: usize| operands.numbers.get(at).map_or(0, |number| self.number(terms, number) as u32);
        ([index(0), index(1)], operands.terms.iter().map(|expr| self.build(terms, expr)).collect())
    }

    fn build(&mut self, terms: &mut Terms, expr: &Expr) -> Term {
        let number = |number| self.number(terms, number);
        match expr {
            Expr::Variable(letter) => self.terms[*letter],
            Expr::Truth(truth) => (*truth).into(),
            Expr::Bits(width, value) => terms.bits(number(width) as u32, number(value) as u128),
            Expr::Power(width, exponent) => terms.bits(number(width) as u32, 1 << number(exponent)),
            Expr::Int(value) => terms.int(number(value)),
            Expr::IntPower(exponent) => terms.int(power_of_two(number(exponent) as u32)),
            Expr::Form(form, operands) => {
                let (indices, args) = self.build_all(terms, operands);
                terms.make(*form, indices, &args)
            }
            Expr::Each(form, each) => {
                let ((letter, whole), mut args) = (self.each, Args::new());
                for operand in terms.owned_args(whole) {
                    self.terms[letter] = operand;
                    args.push(self.build(terms, each));
                }
                terms.make(*form, NO_INDICES, &args)
            }
        }
    }
}

/// A rule is proved whatever these give, so they only choose.
fn measured(terms: &Terms, measure: Measure, [x, y]: [Term; 2]) -> u32 {
    let unsigned = |term: Term| match terms.sort(term) == Sort::Int {
        true => chunk_holding(terms.evident_range(term).hi as u128),
        false => chunk_holding(terms.possible_ones(term)),
    };
    let signed = |term: Term| terms.signed_bits(term).next_power_of_two().clamp(8, 128);
    match measure {
        Measure::LowZeros => terms.possible_ones(x).trailing_zeros(),
        Measure::UnsignedChunk => unsigned(x),
        Measure::SignedChunk => signed(x),
        Measure::Narrowest => unsigned(x).max(unsigned(y)).min(signed(x).max(signed(y))),
    }
}
