//! The simplifier.
//!
//! Claim: each form that it is given comes back as a term of equal value, whatever the values of the unknowns, so a
//! goal that comes back `true` holds.
//!
//! It does three things, each of which keeps the value. It evaluates a form on constants. It applies
//! the first rule of `simplify.rules` that matches, and the solver has proved those. What no rule
//! takes goes into a normal form, which only reorders and regroups: a sum of monomials, a sorted set
//! of operands, a list of slices, or a tree of writes.

mod arithmetic;
mod bits;
mod logic;
mod memory;
pub mod pieces;
pub mod polynomial;
mod rewrite;
pub mod rules;
mod slices;

use dashu_int::ops::{DivEuclid, RemEuclid};

use super::form::{Form, Indices, NO_INDICES};
use super::term::{power_of_two, signed_value};
use super::{Int, Sort, Term, Terms};

impl Terms {
    pub(crate) fn simplify(&mut self, form: Form, indices: Indices, args: &[Term]) -> Term {
        use Form::*;
        let (a, b, sort) = (args[0], args[args.len() - 1], self.sort(args[0]));
        match form {
            And if sort == Sort::Bool => self.conjunction(args),
            Or if sort == Sort::Bool => self.disjunction(args),
            Xor if sort == Sort::Bool => self.define(form, indices, args),
            And | Or | Xor | Mul if args.len() > 2 => {
                args[1..].iter().fold(a, |all, &next| self.simplify(form, indices, &[all, next]))
            }
            Add | Sub => self.combine(a, form == Sub, b),
            Mul => self.product(a, b),
            Sum => self.weighted_sum(args),
            Le => self.inequality(a, b),
            Concat => self.concatenation(args),
            Zext | Filled => self.define(form, indices, args),
            // The rules expect a constant on the right.
            And | Or | Xor | Eq if self.is_const(a) => self.by_rules(form, indices, &[b, a]),
            Umin | Umax | Smin | Smax => self.by_rules(form, indices, &[a.min(b), a.max(b)]),
            Select => self.by_rules(form, indices, &[self.past_other_writes(a, b), b]),
            Not | And | Or | Xor | Ite | Eq | Ult | Slt | Div | Mod | Sdiv | Srem | Quotient | Remainder
            | Extract | Shl | Lshr | Ashr | Sext | ZextLow | SextLow | Unsigned | Signed | FromInt
            | Store | Shifted | Spliced => self.by_rules(form, indices, args),
        }
    }

    fn by_rules(&mut self, form: Form, indices: Indices, args: &[Term]) -> Term {
        let is_constant = args.iter().all(|&arg| self.is_const(arg));
        if let Some(value) = is_constant.then(|| self.evaluated(form, indices, args)).flatten() {
            return value;
        }
        let operands = [0, 1, 2].map(|at| args.get(at).map_or(u32::MAX, |arg| arg.index() as u32));
        let key = (args.len() <= operands.len()).then_some((form, indices, operands));
        if let Some(&known) = key.and_then(|key| self.results.get(&key)) {
            return known;
        }
        let result = (self.rewritten(form, indices, args))
            .or_else(|| self.normal_form(form, indices, args))
            .unwrap_or_else(|| self.define(form, indices, args));
        self.results.extend(key.map(|key| (key, result)));
        result
    }

    /// The value of a form on constants, unless the rules work it out.
    fn evaluated(&mut self, form: Form, [index, count]: Indices, args: &[Term]) -> Option<Term> {
        let (a, b) = (args[0], args[args.len() - 1]);
        if let Some((x, y)) = self.as_int(a).zip(self.as_int(b)) {
            return match (form, *y != Int::ZERO) {
                (Form::Div, true) => Some(self.int(x.div_euclid(y))),
                (Form::Mod, true) => Some(self.int(x.rem_euclid(y))),
                (Form::FromInt, _) => {
                    Some(self.bits(index, x.rem_euclid(power_of_two(index)).try_into().ok()?))
                }
                _ => None,
            };
        }
        let (x, y, width) = (self.as_bits(a)?, self.as_bits(b)?, self.width(a));
        let (signed_x, signed_y) = (signed_value(x, width), signed_value(y, width));
        Some(match (form, y != 0) {
            (Form::And, _) => self.bits(width, x & y),
            (Form::Or, _) => self.bits(width, x | y),
            (Form::Xor, _) => self.bits(width, x ^ y),
            (Form::Eq, _) => (x == y).into(),
            (Form::Ult, _) => (x < y).into(),
            (Form::Slt, _) => (signed_x < signed_y).into(),
            (Form::Div, true) => self.bits(width, x / y),
            (Form::Mod, true) => self.bits(width, x % y),
            (Form::Sdiv, true) => self.bits(width, signed_x.wrapping_div(signed_y) as u128),
            (Form::Srem, true) => self.bits(width, signed_x.wrapping_rem(signed_y) as u128),
            (Form::Extract, _) => self.bits(count, x >> index),
            (Form::Sext, _) => self.bits(index, signed_x as u128),
            (Form::Unsigned, _) => self.int(x),
            (Form::Signed, _) => self.int(signed_x),
            _ => return None,
        })
    }

    /// `None` if the form is normal as it stands.
    fn normal_form(&mut self, form: Form, indices: Indices, args: &[Term]) -> Option<Term> {
        let (a, b) = (args[0], args[args.len() - 1]);
        match (form, self.sort(b)) {
            (Form::And | Form::Or | Form::Xor, _) => Some(self.bitwise(form, a, b)),
            (Form::Ite, Sort::Memory) => self.merge_patches(a, args[1], b),
            (Form::Eq, Sort::Int) => Some(self.equation_of_integers(a, b)),
            (Form::Eq, Sort::Bits(_)) if self.read_alike(a, b) => Some(Term::TRUE),
            (Form::Eq, Sort::Bits(_)) => Some(self.equation_of_bits(a, b)),
            (Form::Eq, sort) => {
                let piecewise = if sort == Sort::Memory { self.equal_pieces(a, b) } else { None };
                piecewise.or_else(|| Some(self.define(form, NO_INDICES, &[a.min(b), a.max(b)])))
            }
            (Form::Extract, _) => self.extract_within(a, indices),
            (Form::FromInt, _) => self.low_bits_of_sum(a, indices[0]),
            _ => None,
        }
    }
}
