//! Finds, reads and writes places.
//!
//! Claim: a write changes the one part of a variable that its place names, and a read gives that part.
//! Ownership leaves no other name for it, and each index is proved to be in bounds.

use super::failure::{Claim, Reason};
use super::specs::Scope;
use super::state::{Prover, Root};
use super::value::Value;
use sysi_ir::tree::checked::{Place, Spec};
use sysi_ir::{Code, Span, Type};
use sysi_smt::{Op, Term};

#[derive(Clone)]
enum Start {
    Slot(usize),
    Value(Value),
}

/// An operand's text and its value.
type Operand = (Span, Term);

#[derive(Clone, Copy)]
pub enum Step {
    Field(usize, Span),
    Element { span: Span, container: Span, index: Operand },
    Slice { span: Span, container: Span, ends: [Operand; 2] },
}

/// A place whose operands have been evaluated.
#[derive(Clone)]
pub struct Location {
    start: Start,
    pub steps: Vec<Step>,
}

impl<'a> Prover<'a, '_> {
    pub fn place_operands(&mut self, place: Place<'a>) -> Option<Location> {
        let start = match place {
            Place::Var(variable) => Start::Slot(self.slot(Root::Variable(variable.name))),
            Place::Global(global) => Start::Slot(self.slot(Root::Global(global.name))),
            Place::Text(text) => Start::Value(self.text(text.bytes)),
            Place::Data(data) => Start::Value(self.data(data.name)),
            Place::Temp(temp) => Start::Value(self.run(temp.value)?),
            Place::Field(field) => {
                let step = Step::Field(self.index.field(field.owner, field.name), field.span);
                return self.place_operands(field.base).map(|base| base.then(step));
            }
            Place::Element(element) => {
                let (base, index) = (self.place_operands(element.base)?, self.run(element.index)?.term());
                let index = (element.index.span(), self.number(index));
                return Some(base.then(Step::Element {
                    span: element.span,
                    container: element.base.span(),
                    index,
                }));
            }
            Place::Slice(slice) => {
                let base = self.place_operands(slice.base)?;
                let ends = [
                    (slice.lo.span(), self.run(slice.lo)?.term()),
                    (slice.hi.span(), self.run(slice.hi)?.term()),
                ];
                return Some(base.then(Step::Slice { span: slice.span, container: slice.base.span(), ends }));
            }
        };
        Some(Location { start, steps: Vec::new() })
    }

    /// The place of a `ghost-set`.
    #[expect(clippy::wildcard_enum_match_arm, reason = "the validator allows no other")]
    pub fn ghost_location(&mut self, place: Spec<'a>, scope: &mut Scope) -> Location {
        let (span, whole) = (place.span(), |slot| Location { start: Start::Slot(slot), steps: Vec::new() });
        let mut operand = |prover: &mut Self, spec: Spec<'a>| {
            let value = prover.scalar(spec, scope);
            (spec.span(), prover.number(value))
        };
        let (base, step) = match place {
            Spec::Var(variable) => return whole(self.slot(Root::Variable(variable.name))),
            Spec::Global(global) => return whole(self.slot(Root::Global(global.name))),
            Spec::Get(node) => (
                node.base,
                Step::Element { span, container: node.base.span(), index: operand(self, node.index) },
            ),
            Spec::Slice(node) => (
                node.base,
                Step::Slice {
                    span,
                    container: node.base.span(),
                    ends: [node.lo, node.hi].map(|end| operand(self, end)),
                },
            ),
            Spec::Field(node) => {
                let Value::Struct(owner, _) = self.spec(node.base, scope) else { unreachable!("a struct") };
                (node.base, Step::Field(self.index.field(owner, node.name), span))
            }
            _ => unreachable!("a place"),
        };
        self.ghost_location(base, scope).then(step)
    }

    fn start_of(&mut self, location: &Location) -> Value {
        match &location.start {
            Start::Slot(slot) => self.load(*slot),
            Start::Value(value) => value.clone(),
        }
    }

    fn follow(&mut self, value: &Value, step: Step) -> Value {
        match step {
            Step::Field(at, _) => self.member(value, at),
            Step::Element { index, .. } => value.element(self.terms, index.1),
            Step::Slice { ends: [(_, start), (_, end)], .. } => {
                let length = self.terms.sub(end, start);
                self.slice_of(value, start, length)
            }
        }
    }

    /// Checks the bounds and the variants on the way to a place, and gives its value.
    pub fn find(&mut self, location: &Location) -> Value {
        let mut value = self.start_of(location);
        for &step in &location.steps {
            if let Step::Element { span, container, .. } | Step::Slice { span, container, .. } = step {
                let (zero, length) = (self.terms.int(0), value.length(self.terms));
                let (inside, reason, shown) = match step {
                    Step::Element { index, .. } => (
                        vec![self.terms.le(zero, index.1), self.terms.lt(index.1, length)],
                        Reason::Index,
                        vec![index],
                    ),
                    Step::Slice { ends: [start, end], .. } => {
                        let chain = [(zero, start.1), (start.1, end.1), (end.1, length)];
                        (chain.map(|(a, b)| self.terms.le(a, b)).to_vec(), Reason::Slice, vec![start, end])
                    }
                    Step::Field(..) => unreachable!("a field has no bounds"),
                };
                let inside = self.terms.all(inside);
                self.oblige(inside, || Claim {
                    length: Some((container, length)),
                    ..Claim::new(Code::Bounds, span, reason, &shown)
                });
            }
            if let Step::Field(at, span) = step {
                self.meet_variant(&value, at, span);
            }
            value = self.follow(&value, step);
        }
        value
    }

    /// The value of a place that has been found.
    pub fn read(&mut self, location: &Location) -> Value {
        let start = self.start_of(location);
        location.steps.iter().fold(start, |value, &step| self.follow(&value, step))
    }

    /// Finds a place, and recalls that what was written into an array is of its element's type.
    pub fn read_typed(&mut self, location: &Location, ty: Type) -> Value {
        let (value, mut integers) = (self.find(location), Vec::new());
        value.integers(self.index, ty, &mut integers);
        for (term, range) in integers {
            if self.terms.op(term) == Op::Select
                && !matches!(self.terms.op(self.terms.arg(term, 0)), Op::Symbol(_))
            {
                let typed = self.terms.lies_in(term, range);
                self.assume(typed);
            }
        }
        value
    }

    pub fn write(&mut self, location: &Location, value: Value) {
        let Start::Slot(slot) = location.start else { return };
        let root = if location.steps.is_empty() { Value::Unit } else { self.load(slot) };
        let written = self.written(&root, &location.steps, value);
        self.assign(slot, written);
    }

    fn written(&mut self, whole: &Value, steps: &[Step], value: Value) -> Value {
        let Some((&step, rest)) = steps.split_first() else { return value };
        let part = if rest.is_empty() { Value::Unit } else { self.follow(whole, step) };
        let part = self.written(&part, rest, value);
        match step {
            Step::Field(at, _) => whole.with_field(at, part),
            Step::Element { index, .. } => whole.with_element(self.terms, index.1, &part),
            Step::Slice { ends: [(_, start), (_, end)], .. } => {
                whole.with_slice(self.terms, start, end, &part)
            }
        }
    }
}

impl Location {
    /// The slot of a place that is a whole variable.
    pub fn whole(&self) -> Option<usize> {
        if let (Start::Slot(slot), []) = (&self.start, &self.steps[..]) { Some(*slot) } else { None }
    }

    /// The slot of the variable that it lies in.
    pub fn slot(&self) -> Option<usize> {
        if let Start::Slot(slot) = self.start { Some(slot) } else { None }
    }

    fn then(mut self, step: Step) -> Location {
        self.steps.push(step);
        self
    }
}
