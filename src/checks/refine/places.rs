//! Evaluates the operands of the source's places, and finds the places afterwards.

use smallvec::smallvec;

use super::memory::{At, Space};
use super::state::{Checker, Flow, Side, Value, Variable};
use crate::abi;
use crate::ir::tree::checked::Place;
use crate::ir::{Name, Region, Type};
use crate::smt::Term;
use crate::symbolic::Judged;

/// The values of a place's operands, in order.
pub type Operands = Vec<Value>;

pub enum Found {
    Variable(Name),
    Memory(At),
    /// A string or a slice: its first element and its length.
    Elements(At, Term),
}

impl<'a> Checker<'_, 'a> {
    /// A variable lives in memory if the module has a slot of its name. A struct or an array that has
    /// none lives in the result, unless one in scope does. Each way is sound: the source's side has its
    /// own memory for every region, and no two variables in scope share one.
    pub fn declare(&mut self, name: Name, ty: Type, value: Value) -> Judged {
        let is_result_free = self.in_result.is_none_or(|holder| !self.scope.contains(&holder));
        if ty.is_aggregate() && !self.regions.contains_key(&Region::Named(name)) && is_result_free {
            self.in_result = Some(name);
        }
        let region = self.region_of(name);
        let slot = self.regions.get(&region).filter(|extent| extent.is_own).and_then(|extent| extent.shape);
        if slot.map_or(ty.is_aggregate(), |shape| shape != (self.layouts.size(ty), self.layouts.align(ty))) {
            return Err(self
                .judge
                .failure(format!("`{}` has no slot of its size and alignment", name.written())));
        }
        self.enter_scope(name, Variable { ty, in_memory: slot.is_some() });
        if slot.is_some() {
            self.set_memory(Side::Source, region, None);
        }
        let place = self.variable(name);
        self.write(&place, ty, value);
        Ok(())
    }

    /// Where a variable is, if it is in memory.
    pub fn region_of(&self, name: Name) -> Region {
        Region::Named(if self.in_result == Some(name) { Region::result_name() } else { name })
    }

    pub fn enter_scope(&mut self, name: Name, variable: Variable) {
        self.variables.insert(name, variable);
        self.scope.push(name);
    }

    pub fn variable(&mut self, name: Name) -> Found {
        if !self.variables[&name].in_memory {
            return Found::Variable(name);
        }
        let region = self.region_of(name);
        let offset = self.shared_parameters.get(&name).copied();
        let start = self.start_of(region);
        Found::Memory(At { offset: offset.unwrap_or(start.offset), ..start })
    }

    pub fn held(&self, name: Name) -> Value {
        let value = self.variables.get_index_of(&name).and_then(|at| self.state.variables.get(at));
        value.expect("a variable in scope").clone()
    }

    pub fn hold(&mut self, name: Name, value: Value) {
        self.state.variables.set(self.variables.get_index_of(&name).expect("a variable"), value);
    }

    pub fn operands(&mut self, place: Place<'a>) -> Flow<Operands> {
        let (mut operands, own) = match place {
            Place::Field(field) => return self.operands(field.base),
            Place::Element(element) => (self.operands(element.base)?, vec![element.index]),
            Place::Slice(slice) => (self.operands(slice.base)?, vec![slice.lo, slice.hi]),
            Place::Temp(temp) => (Vec::new(), vec![temp.value]),
            Place::Var(_) | Place::Text(_) | Place::Global(_) | Place::Data(_) => return Ok(Vec::new()),
        };
        for operand in own {
            operands.push(self.run(operand)?);
        }
        Ok(operands)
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
                Found::Memory(self.element(element.container, element.base, before, index[0]))
            }
            (Place::Slice(slice), [before @ .., lo, hi]) => {
                let length = self.judge.terms.sub(hi[0], lo[0]);
                self.assume_range(length, (0, self.layouts.target.max_length()));
                Found::Elements(self.element(slice.container, slice.base, before, lo[0]), length)
            }
            _ => unreachable!("a value for each operand"),
        }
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
                let pair = self.read(place, container);
                (At { space: Space::Region(Region::Heap), offset: pair[0] }, pair[1])
            }
        }
    }

    pub fn read(&mut self, place: &Found, ty: Type) -> Value {
        match *place {
            Found::Variable(name) => self.held(name),
            Found::Memory(at) => self.load(at, ty),
            Found::Elements(first, length) => smallvec![first.offset, length],
        }
    }

    pub fn write(&mut self, place: &Found, ty: Type, value: Value) {
        match *place {
            Found::Variable(name) => self.hold(name, value),
            Found::Memory(at) => self.store(at, ty, &value),
            Found::Elements(..) => unreachable!("a string or slice is never assigned"),
        }
    }
}
