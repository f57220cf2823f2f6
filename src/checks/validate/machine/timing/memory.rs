//! What the check of constant time knows of a word, and of the memory that addresses lead to.
//!
//! Claim: a load gives at least what any store, at any time, has put in those bytes. An access at an unknown offset
//! is taken to stay in the object from whose address it was computed, as it does in a program that is proved safe.

use std::collections::BTreeMap;

use sysi_ir::Name;
use sysi_ir::abi::secrets::Holding;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Object {
    Data(Name),
    /// Of this function, at this offset in its frame.
    Slot(Name, i64),
    /// What this function is given by its instruction of this index, or on entry as the argument of this number.
    Made(Name, usize),
    Argument(Name, usize),
    /// The elements of buffers from outside, by the number of their holding.
    Elements(usize),
    /// A table of jumps, at this offset in the function.
    Table(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exact {
    #[default]
    Unknown,
    Number(i64),
    /// So far from `sp` on entry.
    Frame(i64),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Value {
    pub is_secret: bool,
    pub exact: Exact,
    /// What it may be an address in, and at which offset if that is known.
    pub points: BTreeMap<Object, Option<i64>>,
}

impl Value {
    /// Also what a register holds of which nothing is known.
    pub fn secret() -> Value {
        Value { is_secret: true, ..Value::default() }
    }

    pub fn exactly(exact: Exact) -> Value {
        Value { exact, ..Value::default() }
    }

    pub fn address(object: Object, offset: Option<i64>) -> Value {
        Value { points: [(object, offset)].into(), ..Value::default() }
    }

    /// With something added, which may be unknown. An address in the frame needs a known one.
    pub fn moved(mut self, by: Option<i64>) -> Value {
        let add = |at: i64| at.checked_add(by?);
        self.points.values_mut().for_each(|offset| *offset = offset.and_then(add));
        self.exact = match self.exact {
            Exact::Number(number) => add(number).map_or(Exact::Unknown, Exact::Number),
            Exact::Frame(offset) => add(offset).map_or(Exact::Unknown, Exact::Frame),
            Exact::Unknown => Exact::Unknown,
        };
        self
    }

    pub fn number(&self) -> Option<i64> {
        if let Exact::Number(number) = self.exact { Some(number) } else { None }
    }

    /// Either of the two, neither of which is an exact address in the frame.
    pub fn or(mut self, other: &Value) -> Value {
        self.is_secret |= other.is_secret;
        self.exact = if self.exact == other.exact { self.exact } else { Exact::Unknown };
        for (&object, &offset) in &other.points {
            self.points
                .entry(object)
                .and_modify(|own| *own = own.filter(|_| *own == offset))
                .or_insert(offset);
        }
        self
    }
}

/// From, and up to.
type Bytes = (i64, i64);
const ANYWHERE: Bytes = (i64::MIN, i64::MAX);

fn bytes(offset: Option<i64>, size: Option<i64>) -> Bytes {
    offset.zip(size).and_then(|(offset, size)| Some((offset, offset.checked_add(size)?))).unwrap_or(ANYWHERE)
}

fn overlap(a: Bytes, b: Bytes) -> bool {
    a.0 < b.1 && b.0 < a.1
}

/// Bytes that no entry covers are public, and lead nowhere.
#[derive(Default)]
pub struct Memory {
    stored: BTreeMap<Object, BTreeMap<Bytes, Value>>,
    holdings: Vec<Holding>,
    pub has_grown: bool,
}

impl Memory {
    fn within(&self, object: Object, wanted: Bytes) -> impl Iterator<Item = (Bytes, &Value)> {
        self.stored
            .get(&object)
            .into_iter()
            .flatten()
            .map(|(&at, value)| (at, value))
            .filter(move |it| overlap(it.0, wanted))
    }

    pub fn load(&self, address: &Value, size: Option<i64>) -> Value {
        let found =
            address.points.iter().flat_map(|(&object, &offset)| self.within(object, bytes(offset, size)));
        found.fold(Value::default(), |all, (_, value)| all.or(value))
    }

    pub fn store(&mut self, address: &Value, size: Option<i64>, value: &Value) {
        for (&object, &offset) in
            address.points.iter().filter(|_| value.is_secret || !value.points.is_empty())
        {
            let held = self.stored.entry(object).or_default().entry(bytes(offset, size)).or_default();
            let both = held.clone().or(value);
            self.has_grown |= std::mem::replace(held, both) != *held;
        }
    }

    pub fn copy(&mut self, to: &Value, from: &Value, size: Option<i64>) {
        for (&object, &offset) in &from.points {
            let whole = bytes(offset, size);
            let parts: Vec<_> = self.within(object, whole).map(|(at, value)| (at, value.clone())).collect();
            for ((start, end), value) in parts {
                let (start, end) = (start.max(whole.0), end.min(whole.1));
                match whole {
                    ANYWHERE => self.store(to, size, &value),
                    _ => self.store(&to.clone().moved(Some(start - whole.0)), Some(end - start), &value),
                }
            }
        }
    }

    /// The place holds what its type says.
    pub fn declare(&mut self, address: &Value, holding: &Holding) {
        let buffers: Vec<_> =
            holding.buffers.iter().map(|(at, element)| (at, self.elements(element))).collect();
        for (at, value) in holding.secret.iter().map(|at| (at, Value::secret())).chain(buffers) {
            self.store(&address.clone().moved(Some(at.start.into())), Some(at.len() as i64), &value);
        }
    }

    /// The word that starts at this offset in a value from outside.
    pub fn word_of(&mut self, holding: &Holding, offset: u32) -> Value {
        let covers = |at: &std::ops::Range<u32>| at.start < offset + 8 && offset < at.end;
        let own = Value { is_secret: holding.secret.iter().any(covers), ..Value::default() };
        holding
            .buffers
            .iter()
            .filter(|(at, _)| covers(at))
            .fold(own, |all, (_, element)| all.or(&self.elements(element)))
    }

    fn elements(&mut self, element: &Holding) -> Value {
        let known = self.holdings.iter().position(|it| it == element);
        let address = Value::address(Object::Elements(known.unwrap_or(self.holdings.len())), None);
        if known.is_none() {
            self.holdings.push(element.clone());
            self.declare(&address, element);
        }
        address
    }
}
