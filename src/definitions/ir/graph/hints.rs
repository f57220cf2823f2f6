//! What an optimisation says about one function, so that `validate` can prove its step.
//!
//! "Old" is the function before the pass and "new" the one after it.
//!
//! Claim: a wrong hint can only fail the check, since none is believed. Most passes need none, since the default is the
//! identity.

use rustc_hash::{FxHashMap, FxHashSet};

use super::sysi::Op;
use super::{Label, Value};
use crate::ir::{Name, Region};
use crate::relation::{Claim, Expr, Lemma, Place, Side};

#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// For each new block; if empty, each runs the old block of its own label.
    pub origins: Vec<Origin>,
    /// What a new value is, if not the old value of its own number. For a parameter of a join this is part of
    /// the relation there.
    pub equals: FxHashMap<Value, Expr>,
    /// What holds whenever the old block that has this parameter is entered, or if only the new function has
    /// the parameter, its block.
    pub claims: FxHashMap<Value, Vec<Claim>>,
    /// Why a new value is the old one that it stands for.
    pub lemmas: FxHashMap<Value, Lemma>,
    /// The pass leant on the bounds of values, so the check is to follow them too.
    pub follows_bounds: bool,
    /// The pass leant on `Op::stated_bits`, so the check is to give such values that shape.
    pub narrows_by_facts: bool,
    /// The pass leant on the bounds of an index to tell a store from a load.
    pub reads_past_writes: bool,
    /// The pass leant on the bytes of a constant, so the check is to read them too.
    pub reads_constants: bool,
    /// The old code may branch where the new code does not, so the check is to follow both ways until they meet.
    pub splits_old: bool,
    /// Cells to which some stores were dropped, so that they may differ between the two sides for a time.
    pub holes: Vec<Hole>,
    /// Parameters to which every call gives the same constant or address.
    pub fixed_arguments: Vec<(usize, Op)>,
    /// Functions of the same [shape](super::Shape) as another, which is now called in their place.
    pub same_callees: Vec<(Name, Name)>,
    /// Values whose definitions the pass did not look into, so that the check need not.
    pub opaque: Vec<Value>,
    /// For a debugger alone: what a counter that is about to die can be computed from.
    pub counters: Vec<(Value, Expr)>,
    /// Old calls to replace by the callee's body, in order, before the two are compared.
    pub opened: Vec<Site>,
    /// Old blocks whose last call is of the function itself, and is to be read as a jump to its start.
    /// The old entry then becomes the last block, and a new one with new parameters jumps there.
    pub tail_calls: Vec<Label>,
}

/// A few bytes at a fixed place in a slot, or in what a parameter points at.
#[derive(Clone, Debug)]
pub struct Hole {
    pub region: Region,
    pub address: Expr,
    pub size: u8,
    /// The new blocks on entry to which it may differ.
    pub open_at: FxHashSet<Label>,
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

pub fn old_place(value: Value) -> Place {
    Place::Value(Side::Before, value.index())
}

pub fn old(value: Value) -> Expr {
    Expr::At(old_place(value))
}

pub fn new(value: Value) -> Expr {
    Expr::At(Place::Value(Side::After, value.index()))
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
