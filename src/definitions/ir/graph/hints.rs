//! What an optimisation says about one function, so that `validate` can prove its step.
//!
//! "Old" is the function before the pass and "new" the one after it. Hints are not trusted: a wrong
//! one can only fail the check. Most passes need none, since the default is the identity.

use rustc_hash::FxHashMap;

use super::{Label, Value};
use crate::ir::{Bounds, Name};

#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// For each new block; if empty, each runs the old block of its own label.
    pub origins: Vec<Origin>,
    /// What a new value stands for, if not for the old value of its own number.
    pub meanings: FxHashMap<Value, Meaning>,
    /// What holds of an old block parameter whenever its block is entered. It is proved on each edge.
    pub facts: FxHashMap<Value, Vec<Fact>>,
    /// The pass leant on the bounds of values, so the check is to follow them too.
    pub follows_bounds: bool,
    /// The pass leant on `Op::stated_bits`, so the check is to give such values that shape.
    pub narrows_by_facts: bool,
    /// Values whose definitions the pass did not look into, so that the check need not.
    pub opaque: Vec<Value>,
    /// How an old division by a constant is now computed.
    pub reciprocals: FxHashMap<Value, Reciprocal>,
    /// The operations that are now done in halves, with the bounds of the operands and of the result.
    pub halves: FxHashMap<Value, [Bounds; 3]>,
    /// Old calls to replace by the callee's body, in order, before the two are compared.
    pub opened: Vec<Site>,
    /// Old blocks whose last call is of the function itself, and is to be read as a jump to its start.
    /// The old entry then becomes the last block, and a new one with new parameters jumps there.
    pub tail_calls: Vec<Label>,
}

/// Where the old function is when the new one enters a block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// It enters this block, and runs it too.
    Runs(Label),
    /// It is about to enter this block, and waits.
    Before(Label),
    /// It stays where it was. The new block must have one predecessor.
    Within,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Same(Value),
    /// A parameter that has the low 32 bits of this old value, sign-extended.
    Extended(Value),
    /// This old value, made again from its low half, which its bounds allow.
    Widened(Value),
    /// A parameter that is `start + stride * (counter - first)`. Only `counter` is an old value.
    Affine {
        counter: Value,
        first: Value,
        start: Value,
        stride: Value,
    },
    /// A test that stands for a counter's, on something that moves `stride` times as far.
    Ends {
        test: Value,
        stride: i64,
    },
    /// A parameter that has what this load, from a new address, would give.
    Cell(super::sysi::Load),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fact {
    /// As a signed number, it is between these two.
    Range(i64, i64),
    /// Only this many low bits can be set.
    Bits(u32),
    /// As a signed number, it is less than this new value.
    Below(Value),
    /// Or greater.
    Above(Value),
    /// It is this other old parameter.
    Equal(Value),
}

/// `n / d` is `n * multiplier >> shift`, plus 1 if `n` is negative, for every `n` in `range`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reciprocal {
    pub method: Method,
    pub multiplier: u128,
    pub shift: u32,
    /// The dividend's least and greatest value, read as its operator reads it.
    pub range: (i128, i128),
}

/// How the product of a [`Reciprocal`] is formed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// It fits a word.
    Low,
    /// The high half of a multiplication is enough.
    High,
    /// The multiplier has one bit more than a word can hold, so the dividend is added once more.
    HighAndAdd,
    /// None is needed: the divisor is `2^shift`, and a negative dividend is first rounded up.
    Shift,
}

/// A call to open. The callee's values are numbered from `first` in the order of their
/// definitions, and its slots are renamed by `Value::slot`. Its blocks go at the end of the
/// function, and after them the rest of the calling block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Site {
    pub block: Label,
    pub index: usize,
    pub first: Value,
}

impl Value {
    /// The name that a callee's slot has in the caller, at the site whose values start with this one.
    pub fn slot(self, name: Name) -> Name {
        name.with_suffix(self)
    }
}
