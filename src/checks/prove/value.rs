//! Symbolic values: trees whose leaves are terms.
//!
//! Claim: a fresh value can be any value of its type, since each leaf is a new unknown that is limited only
//! by the type's range.

use std::rc::Rc;

use super::fields::Fields;
use super::index::Index;
use sysi_ir::types::MAX_LEN;
use sysi_ir::{Name, Scalar, Type};
use sysi_smt::{Interval, Sort, Term, Terms};

pub const LENGTHS: Interval = Interval { lo: 0, hi: MAX_LEN as i128 };

/// The elements of an array or buffer are one value of the element's shape whose leaves are arrays.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Unit,
    Leaf(Term),
    Struct(Name, Fields),
    Array(u32, Rc<Value>),
    /// A buffer, slice or cells, with its length.
    Buffer(Term, Rc<Value>),
}

pub type Change = ([Term; 2], Interval);

/// A sequence may be longer than any buffer.
fn lengths(ty: Type) -> Interval {
    if let Type::Seq(_) = ty { Interval::new(0, i128::MAX) } else { LENGTHS }
}

pub fn range_of(scalar: Scalar) -> Interval {
    Interval::new(scalar.least(), scalar.greatest())
}

/// The sort of a scalar type, and its range if it is a checked one.
pub fn sort_of(ty: Type) -> (Sort, Interval) {
    match ty {
        Type::Bool => (Sort::Bool, Interval::ALL),
        Type::Scalar(scalar) if scalar.is_word() => (Sort::Bits(scalar.bits() as u8), Interval::ALL),
        Type::Float(format) => (Sort::Bits(format.bits() as u8), Interval::ALL),
        Type::Scalar(scalar) => (Sort::Int, range_of(scalar)),
        Type::Unit
        | Type::Never
        | Type::Int
        | Type::Seq(_)
        | Type::Device(_)
        | Type::Address
        | Type::Struct(_)
        | Type::Array(..)
        | Type::Buf(_)
        | Type::Cells(_) => (Sort::Int, Interval::ALL),
    }
}

impl Value {
    pub fn term(&self) -> Term {
        if let Value::Leaf(term) = self { *term } else { unreachable!("{self:?} is not a scalar") }
    }

    /// Builds a value of a type, `depth` arrays deep, from the sort and range of each leaf.
    pub fn build(
        index: &Index,
        ty: Type,
        depth: usize,
        leaf: &mut impl FnMut(Sort, Interval) -> Term,
    ) -> Value {
        match (ty, ty.element()) {
            (Type::Unit | Type::Never, _) => Value::Unit,
            (Type::Struct(name), _) => {
                let structure = index.structure(name);
                let codes = || structure.attributes.variants.iter().map(|variant| i128::from(variant.code));
                let tag = codes().min().zip(codes().max());
                let tag = tag
                    .map(|(low, high)| Value::Leaf(leaf(Sort::Int.nested(depth), Interval::new(low, high))));
                let members = index.members(ty).iter().skip(tag.iter().len());
                Value::Struct(
                    name,
                    tag.into_iter()
                        .chain(members.map(|member| Value::build(index, member.ty, depth, leaf)))
                        .collect(),
                )
            }
            (Type::Array(element, length), _) => {
                Value::Array(length, Value::build(index, *element, depth + 1, leaf).into())
            }
            (_, Some(element)) => Value::Buffer(
                leaf(Sort::Int.nested(depth), lengths(ty)),
                Value::build(index, element, depth + 1, leaf).into(),
            ),
            _ => {
                let (sort, range) = sort_of(ty);
                Value::Leaf(leaf(sort.nested(depth), range))
            }
        }
    }

    pub fn fresh(terms: &mut Terms, index: &Index, ty: Type, depth: usize) -> Value {
        Value::build(index, ty, depth, &mut |sort, range| terms.fresh_within(sort, range))
    }

    pub fn zero(terms: &mut Terms, index: &Index, ty: Type) -> Value {
        Value::build(index, ty, 0, &mut |sort, _| terms.zero(sort))
    }

    pub fn number(terms: &mut Terms, ty: Type, number: i128) -> Value {
        Value::Leaf(match sort_of(ty).0 {
            Sort::Bool => (number != 0).into(),
            Sort::Bits(width) => terms.bits(width.into(), number as u128),
            Sort::Int | Sort::Memory | Sort::Array(..) => terms.int(number),
        })
    }

    pub fn text(terms: &mut Terms, bytes: &[u8]) -> Value {
        let mut parts: Vec<_> = bytes.iter().map(|&byte| Value::Leaf(terms.int(byte))).collect();
        parts.resize_with(bytes.len().max(1), || Value::Leaf(terms.int(0)));
        Value::Buffer(terms.int(bytes.len()), Value::elements_from(terms, &parts).into())
    }

    /// A struct or an array from its parts.
    pub fn aggregate(terms: &mut Terms, ty: Type, parts: Vec<Value>) -> Value {
        match ty {
            Type::Struct(name) => Value::Struct(name, parts.into_iter().collect()),
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address
            | Type::Array(..)
            | Type::Buf(_)
            | Type::Cells(_) => Value::Array(parts.len() as u32, Value::elements_from(terms, &parts).into()),
        }
    }

    pub fn elements_from(terms: &mut Terms, parts: &[Value]) -> Value {
        // Solvers take only a constant as what fills an array.
        let blank = parts[0].map(&mut |leaf| {
            let fill = if terms.is_const(leaf) { leaf } else { terms.zero(terms.sort(leaf)) };
            terms.filled(fill)
        });
        parts.iter().enumerate().fold(blank.clone(), |elements, (at, part)| {
            let (at, mut fills) = (terms.int(at), blank.leaves().into_iter());
            elements.zip(part, &mut |array, leaf| match fills
                .next()
                .is_some_and(|fill| terms.arg(fill, 0) == leaf)
            {
                true => array,
                false => terms.update(array, at, leaf),
            })
        })
    }

    /// Combines the leaves of two values of one shape, in order.
    pub fn zip(&self, other: &Value, combine: &mut impl FnMut(Term, Term) -> Term) -> Value {
        match (self, other) {
            (Value::Leaf(a), Value::Leaf(b)) => Value::Leaf(combine(*a, *b)),
            (Value::Struct(name, a), Value::Struct(_, b)) => {
                Value::Struct(*name, a.iter().zip(b.iter()).map(|(a, b)| a.zip(b, combine)).collect())
            }
            (Value::Array(length, a), Value::Array(_, b)) => Value::Array(*length, a.zip(b, combine).into()),
            (Value::Buffer(m, a), Value::Buffer(n, b)) => {
                Value::Buffer(combine(*m, *n), a.zip(b, combine).into())
            }
            (Value::Unit, _) | (_, Value::Unit) => Value::Unit,
            _ => unreachable!("{self:?} and {other:?} differ in shape"),
        }
    }

    /// The value that is `self` where `condition` holds, and `other` elsewhere.
    pub fn merged(&self, terms: &mut Terms, condition: Term, other: &Value) -> Value {
        let (Value::Struct(name, mine), Value::Struct(_, others)) = (self, other) else {
            return self.zip(other, &mut |a, b| terms.ite(condition, a, b));
        };
        let mut fields = mine.clone();
        for (at, a, b) in mine.unshared(others).filter(|(_, a, b)| a != b) {
            fields.set(at, a.merged(terms, condition, b));
        }
        Value::Struct(*name, fields)
    }

    pub fn map(&self, change: &mut impl FnMut(Term) -> Term) -> Value {
        self.zip(self, &mut |leaf, _| change(leaf))
    }

    pub fn leaves(&self) -> Vec<Term> {
        let mut leaves = Vec::new();
        self.map(&mut |leaf| {
            leaves.push(leaf);
            leaf
        });
        leaves
    }

    /// Each integer that stands outside every array, with the range that its type gives it.
    pub fn integers(&self, index: &Index, ty: Type, found: &mut Vec<(Term, Interval)>) {
        match self {
            Value::Leaf(term) if sort_of(ty).0 == Sort::Int => found.push((*term, sort_of(ty).1)),
            Value::Buffer(length, _) => found.push((*length, lengths(ty))),
            Value::Struct(name, fields) => {
                let members = index.members(Type::Struct(*name)).iter();
                fields
                    .iter()
                    .zip(members)
                    .for_each(|(field, member)| field.integers(index, member.ty, found));
            }
            Value::Unit | Value::Leaf(_) | Value::Array(..) => {}
        }
    }

    /// Those of `integers` that differ in `other`: both terms, and the range of their type.
    pub fn changed_integers(&self, other: &Value, index: &Index, ty: Type, found: &mut Vec<Change>) {
        match (self, other) {
            (Value::Leaf(a), Value::Leaf(b)) if a != b && sort_of(ty).0 == Sort::Int => {
                found.push(([*a, *b], sort_of(ty).1))
            }
            (Value::Buffer(a, _), Value::Buffer(b, _)) if a != b => found.push(([*a, *b], lengths(ty))),
            (Value::Struct(name, mine), Value::Struct(_, others)) => {
                let members = index.members(Type::Struct(*name));
                for (at, a, b) in mine.unshared(others) {
                    a.changed_integers(b, index, members[at].ty, found);
                }
            }
            _ => {}
        }
    }

    pub fn field(&self, at: usize) -> &Value {
        if let Value::Struct(_, fields) = self {
            fields.get(at)
        } else {
            unreachable!("{self:?} is not a struct")
        }
    }

    pub fn with_field(&self, at: usize, value: Value) -> Value {
        let Value::Struct(name, fields) = self else { unreachable!("{self:?} is not a struct") };
        let mut fields = fields.clone();
        fields.set(at, value);
        Value::Struct(*name, fields)
    }

    pub fn length(&self, terms: &mut Terms) -> Term {
        match self {
            Value::Array(length, _) => terms.int(*length),
            Value::Buffer(length, _) => *length,
            Value::Unit | Value::Leaf(_) | Value::Struct(..) => unreachable!("{self:?} has no length"),
        }
    }

    pub fn elements(&self) -> &Value {
        match self {
            Value::Array(_, elements) | Value::Buffer(_, elements) => elements,
            Value::Unit | Value::Leaf(_) | Value::Struct(..) => unreachable!("{self:?} has no elements"),
        }
    }

    pub fn with_elements(&self, elements: Value) -> Value {
        match self {
            Value::Array(length, _) => Value::Array(*length, elements.into()),
            Value::Buffer(length, _) => Value::Buffer(*length, elements.into()),
            Value::Unit | Value::Leaf(_) | Value::Struct(..) => unreachable!("{self:?} has no elements"),
        }
    }

    pub fn element(&self, terms: &mut Terms, at: Term) -> Value {
        self.elements().map(&mut |array| terms.select(array, at))
    }

    /// The array of a field that the element keeps stays the very same term, which frames rely on.
    pub fn with_element(&self, terms: &mut Terms, at: Term, element: &Value) -> Value {
        let old = if let Value::Leaf(_) = element { Vec::new() } else { self.element(terms, at).leaves() };
        let mut old = old.into_iter();
        let mut write =
            |array, leaf| if old.next() == Some(leaf) { array } else { terms.update(array, at, leaf) };
        self.with_elements(self.elements().zip(element, &mut write))
    }

    pub fn slice(&self, terms: &mut Terms, start: Term, length: Term) -> Value {
        Value::Buffer(length, self.elements().map(&mut |array| terms.shifted(array, start)).into())
    }

    pub fn with_slice(&self, terms: &mut Terms, start: Term, end: Term, slice: &Value) -> Value {
        let is_whole = terms.as_small_int(start) == Some(0) && end == self.length(terms);
        let mut splice = |array, part| if is_whole { part } else { terms.spliced(array, start, end, part) };
        self.with_elements(self.elements().zip(slice.elements(), &mut splice))
    }

    /// This value as a parameter of type `ty` sees it: an array may stand for a buffer.
    pub fn passed_as(self, terms: &mut Terms, ty: Type) -> Value {
        match (self, ty) {
            (Value::Array(length, elements), Type::Buf(_) | Type::Seq(_)) => {
                Value::Buffer(terms.int(length), elements)
            }
            (value, _) => value,
        }
    }
}
