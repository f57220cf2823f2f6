//! Finds, reads and writes the source's places.
//!
//! Claim: a place is the bytes that the layout gives it within its variable, its buffer or its datum, or else a
//! variable that is not in memory.

use smallvec::smallvec;
use sysi_ir::relation::Side;
use sysi_ir::tree::checked::Place;
use sysi_ir::{Name, Region, Type, abi};
use sysi_simulation::Judged;
use sysi_simulation::ir::Model;
use sysi_smt::Term;

use super::memory::{At, Space};
use super::state::{Checker, Value, Variable, variable_places};

pub enum Found {
    Variable(Name),
    Memory(At),
    /// A string or a slice: its first element and its length.
    Elements(At, Term),
}

impl<'a> Checker<'_, 'a> {
    /// Gives a new variable its first value.
    pub fn initialise(&mut self, name: Name, value: Value) -> Judged {
        let Variable { ty, region, .. } = self.source.variables[&name];
        let fits = |it: &super::memory::Extent| {
            it.is_own && it.shape == Some((self.layouts.size(ty), self.layouts.align(ty)))
        };
        match self.regions.get(&region) {
            None if !ty.is_aggregate() => {}
            Some(slot) if fits(slot) => {
                self.hold(name, &[slot.base]);
                self.set_memory(Side::Before, region, self.unwritten);
            }
            _ => {
                return Err(self
                    .judge
                    .failure(format!("`{}` has no slot of its size and alignment", name.written())));
            }
        }
        let place = self.variable(name);
        self.assign(&place, ty, &value);
        Ok(())
    }

    pub fn variable(&mut self, name: Name) -> Found {
        let Variable { region, in_memory: true, .. } = self.source.variables[&name] else {
            return Found::Variable(name);
        };
        let (start, offset) = (self.start_of(region), self.shared_parameters.get(&name).copied());
        Found::Memory(At { offset: offset.unwrap_or(start.offset), ..start })
    }

    fn held(&self, name: Name) -> Value {
        self.value_at(variable_places(self.source.variables.get_index_of(&name).expect("a variable")))
    }

    pub fn hold(&mut self, name: Name, value: &[Term]) {
        self.put_at(variable_places(self.source.variables.get_index_of(&name).expect("a variable")), value);
    }

    pub fn find(&mut self, place: Place<'a>, operands: &[Value]) -> Found {
        let mut data =
            |region, symbol| At { space: Space::Region(region), offset: self.data_address(symbol) };
        match (place, operands) {
            (Place::Var(variable), _) => self.variable(variable.name),
            (Place::Global(global), _) => Found::Memory(data(Region::Shared, abi::symbol(global.name))),
            (Place::Data(constant), _) => Found::Memory(data(Region::Const, abi::symbol(constant.name))),
            (Place::Text(text), _) => {
                let first = data(Region::Const, abi::text_symbol(text.bytes));
                Found::Elements(first, self.constant(text.bytes.as_slice().len() as i64))
            }
            (Place::Temp(temp), [value]) => {
                let offset = self.constant(0);
                let memory = self.with_value(self.unwritten, offset, temp.ty, value);
                let space = Space::Temporary(memory, self.layouts.size(temp.ty), self.layouts.align(temp.ty));
                Found::Memory(At { space, offset })
            }
            (Place::Field(field), _) => {
                let Found::Memory(whole) = self.find(field.base, operands) else {
                    unreachable!("a struct is in memory")
                };
                Found::Memory(
                    self.plus(whole, self.layouts.field(field.owner, field.name).expect("a field").offset),
                )
            }
            (Place::Element(element), [before @ .., index]) => {
                // An index is proved to be less than the length, and a slice's start to be at most that.
                self.assume_range(index[0], (0, (self.most_elements(element.container) - 1).max(0)));
                Found::Memory(self.element(element.container, element.base, before, index[0]))
            }
            (Place::Slice(slice), [before @ .., lo, hi]) => {
                let length = self.judge.terms.sub(hi[0], lo[0]);
                self.assume_range(length, (0, self.layouts.target.max_length()));
                self.assume_range(lo[0], (0, self.most_elements(slice.container)));
                Found::Elements(self.element(slice.container, slice.base, before, lo[0]), length)
            }
            _ => unreachable!("a value for each operand"),
        }
    }

    fn most_elements(&self, container: Type) -> i64 {
        if let Type::Array(_, length) = container { length.into() } else { self.layouts.target.max_length() }
    }

    fn element(&mut self, container: Type, base: Place<'a>, operands: &[Value], index: Term) -> At {
        let base = self.find(base, operands);
        let (first, _) = self.elements(&base, container);
        let stride = self.constant(self.layouts.size(container.element().expect("a container")).into());
        let bytes = self.judge.terms.mul(index, stride);
        At { offset: self.judge.terms.add(first.offset, bytes), ..first }
    }

    /// The first element of a buffer, array, slice or cells, and their number.
    pub fn elements(&mut self, place: &Found, container: Type) -> (At, Term) {
        match (place, container) {
            (&Found::Elements(first, length), _) => (first, length),
            (&Found::Memory(first), Type::Array(_, length)) => (first, self.constant(length.into())),
            (&Found::Variable(name), _) if self.regions.contains_key(&Region::Named(name)) => {
                (self.start_of(Region::Named(name)), self.held(name)[1])
            }
            _ => {
                let pair = self.fetch(place, container);
                (At { space: Space::Region(Region::Heap), offset: pair[0] }, pair[1])
            }
        }
    }

    pub fn fetch(&mut self, place: &Found, ty: Type) -> Value {
        match *place {
            Found::Variable(name) => self.held(name),
            Found::Memory(at) => self.load(at, ty),
            Found::Elements(first, length) => smallvec![first.offset, length],
        }
    }

    pub fn assign(&mut self, place: &Found, ty: Type, value: &[Term]) {
        match *place {
            Found::Variable(name) => self.hold(name, value),
            Found::Memory(at) => self.store(at, ty, value),
            Found::Elements(..) => unreachable!("a string or slice is never assigned"),
        }
    }
}
