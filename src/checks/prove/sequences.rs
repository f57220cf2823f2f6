//! The operators that only specifications have. A sequence is a length, and arrays as a buffer has them.
//!
//! Claim: each has the value that the language gives it. A count is a sum of ones and zeros, and a
//! permutation has the same length and the same count of every value.

use sysi_ir::operator::SpecOp;
use sysi_ir::tree::checked::SpecBuilt;
use sysi_ir::{Span, Type, Variant};
use sysi_smt::{Sort, Substitution, Term};

use super::operators::OUT_OF_RANGE;
use super::partial::Undefined;
use super::specs::Scope;
use super::state::Prover;
use super::value::Value;

/// A power with a constant exponent up to this is a product, and with a constant base too, up to that.
const MOST_FACTORS: i128 = 8;
const MOST_CONSTANT_FACTORS: i128 = 1024;

impl<'a> Prover<'a, '_> {
    pub fn spec_built(
        &mut self,
        &SpecBuilt { span, op, ty, operands }: &SpecBuilt<'a>,
        scope: &mut Scope,
    ) -> Value {
        let mut values: Vec<_> = operands.iter().map(|&operand| self.spec(operand, scope)).collect();
        let element = ty.element().unwrap_or(ty);
        match (op, &values[..]) {
            (SpecOp::Zero, _) | (SpecOp::SeqOf, []) => Value::zero(self.terms, self.index, ty),
            (SpecOp::New | SpecOp::SeqOf, _) => {
                for (at, value) in values.iter_mut().enumerate() {
                    *value = value
                        .clone()
                        .passed_as(self.terms, self.index.members(ty).get(at).map_or(element, |it| it.ty));
                }
                Value::aggregate(self.terms, ty, values).passed_as(self.terms, ty)
            }
            (SpecOp::Concat, [first, rest @ ..]) => {
                let first = first.clone().passed_as(self.terms, ty);
                rest.iter().fold(first, |so_far, next| self.joined(&so_far, next))
            }
            (SpecOp::Update, [row, index, value]) => {
                let (row, value) =
                    (row.clone().passed_as(self.terms, ty), value.clone().passed_as(self.terms, element));
                self.updated(span, &row, index.term(), &value)
            }
            (SpecOp::Count, [row, value]) => {
                let value = value.clone().passed_as(self.terms, element);
                Value::Leaf(self.count(span, element, row, &value))
            }
            (SpecOp::Permutation, [a, b]) => Value::Leaf(self.permutation(span, element, [a, b])),
            (SpecOp::Pow, [base, exponent]) => Value::Leaf(self.power(span, base.term(), exponent.term())),
            _ => unreachable!("`{op}` has its operands"),
        }
    }

    fn joined(&mut self, front: &Value, back: &Value) -> Value {
        let (start, length) = (front.length(self.terms), back.length(self.terms));
        let end = self.terms.add(start, length);
        let is_single = self.terms.as_small_int(length) == Some(1);
        let elements = front.elements().zip(back.elements(), &mut |array, more| {
            let zero = self.terms.int(0);
            let only = self.terms.select(more, zero);
            if is_single {
                self.terms.update(array, start, only)
            } else {
                self.terms.spliced(array, start, end, more)
            }
        });
        let whole = Value::Buffer(end, elements.into());
        if self.unfolder.prefixes.contains(front) {
            self.unfolder.prefixes.insert(whole.clone());
        }
        whole
    }

    fn updated(&mut self, span: Span, row: &Value, index: Term, value: &Value) -> Value {
        let (zero, length) = (self.terms.int(0), row.length(self.terms));
        let ends = [self.terms.le(zero, index), self.terms.lt(index, length)];
        let (inside, written) = (self.terms.all(ends), row.with_element(self.terms, index, value));
        self.note_hazard(span, Undefined::Index, inside);
        if self.holds_where_evaluated(inside) {
            return written;
        }
        written.with_elements(written.elements().map(&mut |array| {
            let unknown = self.terms.apply(OUT_OF_RANGE, &[array, index], self.terms.sort(array));
            self.terms.ite(inside, array, unknown)
        }))
    }

    /// That two values are alike in every part that they have.
    fn alike(&mut self, span: Span, [a, b]: [&Value; 2]) -> Term {
        match a {
            Value::Unit => Term::TRUE,
            Value::Leaf(leaf) => self.terms.eq(*leaf, b.term()),
            Value::Struct(owner, fields) => {
                let (variants, tag) = (
                    self.index.structure(*owner).attributes.variants,
                    fields.iter().next().map(|_| self.member(a, 0)),
                );
                let each = (0..fields.iter().count()).map(|at| {
                    let both = [a, b].map(|whole| self.member(whole, at));
                    let same = self.alike(span, both.each_ref());
                    let Some((variant, tag)) = Variant::of_member(variants, at).zip(tag.as_ref()) else {
                        return same;
                    };
                    let code = self.terms.int(variant.code);
                    let is_there = self.terms.eq(tag.term(), code);
                    self.terms.implies(is_there, same)
                });
                let each: Vec<_> = each.collect();
                self.terms.all(each)
            }
            Value::Array(..) | Value::Buffer(..) => {
                let Some(index) = self.next_binder(span, Sort::Int) else { return Term::TRUE };
                let (zero, [length, other]) = (self.terms.int(0), [a, b].map(|row| row.length(self.terms)));
                let (ends, both) = (
                    [self.terms.le(zero, index), self.terms.lt(index, length)],
                    [a, b].map(|row| row.element(self.terms, index)),
                );
                self.unfolder.binders.push(index);
                let (inside, same) = (self.terms.all(ends), self.alike(span, both.each_ref()));
                self.unfolder.binders.pop();
                let each = self.terms.implies(inside, same);
                let parts = [self.terms.eq(length, other), self.terms.forall(index, each, &[])];
                self.terms.all(parts)
            }
        }
    }

    /// Every count of one type of element is the same function, whatever its operands simplify to.
    fn count(&mut self, span: Span, element: Type, row: &Value, value: &Value) -> Term {
        if !self.unfolder.counts.contains_key(&element) {
            let [row, value] = [Type::Seq(element.interned()), element]
                .map(|ty| Value::build(self.index, ty, 0, &mut |sort, _| self.terms.fresh(sort)));
            let (index, ends) = (self.terms.bound(0, Sort::Int), [self.terms.int(0), row.length(self.terms)]);
            let each = row.element(self.terms, index);
            let is_it = self.apart(vec![index], |prover| prover.alike(span, [&each, &value]));
            let summand = self.number(is_it);
            let count = self.terms.total(index, summand, ends);
            self.unfolder.counts.insert(element, (count, [row.leaves(), value.leaves()].concat()));
        }
        let given = [vec![row.length(self.terms)], row.elements().leaves(), value.leaves()].concat();
        let (count, unknowns) = self.unfolder.counts[&element].clone();
        Substitution::new(unknowns.into_iter().zip(given)).apply(self.terms, count)
    }

    fn permutation(&mut self, span: Span, element: Type, both: [&Value; 2]) -> Term {
        let outer = self.unfolder.binders.len();
        let value = Value::build(self.index, element, 0, &mut |sort, _| {
            let variable = self.next_binder(span, sort);
            self.unfolder.binders.extend(variable);
            variable.unwrap_or_else(|| self.terms.zero(sort))
        });
        let ([here, there], [length, other]) =
            (both.map(|row| self.count(span, element, row, &value)), both.map(|row| row.length(self.terms)));
        let each = self.terms.eq(here, there);
        let all = self
            .unfolder
            .binders
            .drain(outer..)
            .rfold(each, |body, variable| self.terms.forall(variable, body, &[]));
        self.note_hard(span, all);
        let same_length = self.terms.eq(length, other);
        self.terms.and(same_length, all)
    }

    fn power(&mut self, span: Span, base: Term, exponent: Term) -> Term {
        let (zero, one) = (self.terms.int(0), self.terms.int(1));
        let is_defined = self.terms.le(zero, exponent);
        self.note_hazard(span, Undefined::Exponent, is_defined);
        let most = if self.terms.is_const(base) { MOST_CONSTANT_FACTORS } else { MOST_FACTORS };
        let power = self.terms.power(base, exponent);
        let Some(count) = self.terms.as_small_int(exponent).filter(|count| (0..=most).contains(count)) else {
            return power;
        };
        let product = (0..count).fold(one, |product, _| self.terms.mul(product, base));
        // Another power of this base may have an exponent that turns out to be this one.
        let equation = self.terms.eq(power, product);
        let equation = self.closed(equation);
        self.assume(equation);
        product
    }
}
