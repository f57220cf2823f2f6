//! What the checker asks of a pair of semantics, and the symbolic state of the two.
//!
//! Claim: a [`Run`] stands for every pair of real states that some values of its unknowns give, if those meet its path
//! and its bounds. A place without a term may hold anything.

use sysi_ir::relation::{Place, Side};
use sysi_ir::{Bounds, Name, Region, Span, Width};
use sysi_smt::{Path, Term, Terms, Variables};

use crate::{Access, Accesses, Judge, Judged, Need};

/// A point in one side's code. Each semantics says what the numbers mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct At {
    pub block: usize,
    pub index: usize,
}

/// What a side's next step turned out to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    /// It was silent, and has been taken.
    Moved,
    /// It cannot be told until the other side has gone further.
    Blocked,
    Fork(Fork),
    Event(Event),
    Undefined,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fork {
    /// Edge 0 if the condition holds, and else edge 1.
    Branch(Term),
    /// The edge of this index, among so many. Any other index is undefined.
    Switch(Term, usize),
}

/// What the world outside the function can see.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Call(Name),
    /// An access of so many bits to a device.
    Read(u32),
    Write(u32),
    /// A write to memory, where the two sides share one.
    Store,
    Return,
}

/// Pairs are indexed by [`Side`].
#[derive(Clone, Default)]
pub struct Run<State> {
    pub path: Path,
    pub at: [At; 2],
    /// The fork, event or undefined step at which a side is waiting.
    pub stops: [Option<Stop>; 2],
    pub values: [Variables<Term>; 2],
    pub memory: [Variables<Term>; 2],
    /// Those of some words, by the index of their terms.
    pub bounds: Variables<Bounds>,
    /// The accesses that `Before` has made since the last event.
    pub accesses: Accesses,
    /// What `After` has needed in order to be defined, and is yet to be proved.
    pub debts: Vec<(Span, Need)>,
    /// Nothing is left to compare: both sides have returned, or `Before` is undefined.
    pub is_over: bool,
    /// What else the semantics keep.
    pub own: State,
}

/// The meaning of the two sides. Each method must keep a run true of the real states that it stands for.
pub trait Sides<'e> {
    type State: Clone + Default;
    /// Whether an access has its address, and not just an offset in its region.
    const HAS_TRUE_ADDRESSES: bool = false;

    fn judge(&mut self) -> &mut Judge<'e>;

    /// Both sides on entry, with any arguments.
    fn start(&mut self) -> Judged<Run<Self::State>>;

    /// Takes silent steps, or says why not. It hands what they need to [`Run::need`].
    fn step(&mut self, run: &mut Run<Self::State>, side: Side) -> Judged<Stop>;

    /// Takes an edge of the fork that a side is at.
    fn take(&mut self, run: &mut Run<Self::State>, side: Side, edge: usize) -> Judged;

    /// Both are at the same kind of event. Proves that they show the world the same, and gives both the
    /// same unknown outcome. `false` if the event does not return.
    fn meet(&mut self, run: &mut Run<Self::State>) -> Judged<bool>;

    fn read(&mut self, run: &mut Run<Self::State>, place: Place) -> Judged<Term> {
        run.get(place).ok_or_else(|| self.judge().failure("a value is used that is not defined on every way"))
    }

    fn write(&mut self, run: &mut Run<Self::State>, place: Place, term: Term) {
        run.set(place, Some(term));
    }

    /// A term for anything that the place can hold, if it is to have one.
    fn unknown(&mut self, run: &mut Run<Self::State>, place: Place) -> Option<Term>;

    /// What a load would give on the side `Before`, for a hint.
    fn load(&mut self, _: &Run<Self::State>, _: Width, _: Region, _address: Term) -> Judged<Term> {
        Err(self.judge().failure("a hint reads memory"))
    }

    /// Whether an access of `Before` can stand for one of `After` that lies within it.
    fn vouches(&self, made: &Access, wanted: &Access) -> bool {
        made.space == wanted.space
    }

    /// Makes the `own` part of a run that begins at a cut or a merge.
    fn set_out(&mut self, _: &mut Run<Self::State>) -> Judged {
        Ok(())
    }

    /// Proves that `set_out` gives a state that covers this one's.
    fn arrive(&mut self, _: &mut Run<Self::State>) -> Judged {
        Ok(())
    }
}

impl Fork {
    pub fn edge_count(self) -> usize {
        match self {
            Fork::Branch(_) => 2,
            Fork::Switch(_, count) => count,
        }
    }

    pub fn condition(self, terms: &mut Terms, edge: usize) -> Term {
        match self {
            Fork::Branch(holds) if edge == 0 => holds,
            Fork::Branch(holds) => terms.not(holds),
            Fork::Switch(index, _) => {
                let number = terms.bits(terms.width(index), edge as u128);
                terms.eq(index, number)
            }
        }
    }
}

impl<State> Run<State> {
    /// The term of a value or a region. The semantics keep any other place in `own`.
    pub fn get(&self, place: Place) -> Option<Term> {
        match place {
            Place::Value(side, index) => self.values[side as usize].get(index).copied(),
            Place::Memory(side, index) => self.memory[side as usize].get(index).copied(),
            Place::Register(_)
            | Place::Stack(_)
            | Place::OnEntry(_)
            | Place::Symbol(_)
            | Place::Float(..)
            | Place::FloatStack(_)
            | Place::Flags
            | Place::FlagsOnEntry
            | Place::ResultAddress => None,
        }
    }

    pub fn set(&mut self, place: Place, term: Option<Term>) {
        match place {
            Place::Value(side, index) => self.values[side as usize].set(index, term),
            Place::Memory(side, index) => self.memory[side as usize].set(index, term),
            Place::Register(_)
            | Place::Stack(_)
            | Place::OnEntry(_)
            | Place::Symbol(_)
            | Place::Float(..)
            | Place::FloatStack(_)
            | Place::Flags
            | Place::FlagsOnEntry
            | Place::ResultAddress => {}
        }
    }

    /// The places that have a term here and not the same one in `later`, with both.
    pub fn changes(&self, later: &Run<State>) -> Vec<(Place, Term, Option<Term>)> {
        let (mut found, is_same) = (Vec::new(), |a: &Term, b: &Term| a.is_spelt_like(*b));
        for side in [Side::Before, Side::After] {
            let values = self.values[side as usize].changes(&later.values[side as usize], is_same);
            let memory = self.memory[side as usize].changes(&later.memory[side as usize], is_same);
            found.extend(values.map(|(at, old, new)| (Place::Value(side, at), old, new)));
            found.extend(memory.map(|(at, old, new)| (Place::Memory(side, at), old, new)));
        }
        found
    }

    pub fn bounds_of(&self, terms: &Terms, word: Term) -> Bounds {
        let constant = terms.as_bits(word).map(|bits| Bounds::point(bits as i64));
        constant.or(self.bounds.get(word.index()).copied()).unwrap_or(Bounds::ANY)
    }

    /// Notes that a word is within these bounds too. If it cannot be, the run stands for no state.
    pub fn narrow(&mut self, terms: &Terms, word: Term, bounds: Bounds) {
        let known = self.bounds_of(terms, word);
        let both = known.meet(bounds);
        if both.lo > both.hi {
            self.is_over = true;
        } else if both != known {
            self.bounds.set(word.index(), both);
        }
    }

    /// Whether each word is within the bounds that `wider` has for it.
    pub fn is_within(&self, wider: &Run<State>) -> bool {
        wider
            .bounds
            .changes(&self.bounds, Bounds::eq)
            .all(|(_, outer, inner)| outer.contains(inner.unwrap_or(Bounds::ANY)))
    }
}
