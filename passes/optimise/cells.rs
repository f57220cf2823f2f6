//! The scalars at fixed places in slots and in what `mut` parameters point at, and which instructions may touch each.

use std::cell::{Cell as Flag, OnceCell};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::edit::Edit;
use super::memory::Memory;
use super::ranges::Ranges;
use sysi_ir::BinOp::Add;
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::*;
use sysi_ir::{Bounds, Mode, Region, Width};

/// Each is a bit of a set.
const MOST_CELLS: usize = 64;
/// The check of a region with holes takes the square of this.
const MOST_ACCESSES: usize = 300;
/// No distance below this wraps around.
const FAR: i64 = 1 << 62;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cell {
    pub region: Region,
    pub base: Value,
    pub offset: i64,
    pub size: u32,
}

impl Cell {
    pub fn of(store: &Store) -> Cell {
        Cell { region: store.region, base: store.address, offset: store.offset, size: store.width.bytes() }
    }

    pub fn load(self, width: Width) -> Load {
        Load { width, region: self.region, address: self.base, offset: self.offset, range: None }
    }
}

/// The load, if these instructions end in one and a store of its value to the same place.
pub fn restored(body: &[Instr]) -> Option<&Load> {
    let [.., Instr::Let(Let { value, op: Op::Load(load), .. }), Instr::Store(store)] = body else {
        return None;
    };
    (*value == store.value && *load == Cell::of(store).load(store.width)).then_some(load)
}

/// The bounds of distances between addresses, found only if some access needs them.
#[derive(Default)]
pub struct Distances {
    ranges: OnceCell<Ranges>,
    /// Whether an answer has leant on them, until someone resets it.
    pub has_leant: Flag<bool>,
}

impl Distances {
    /// Whether so many bytes at `address + offset` lie at a distance from the cell's own base that cannot reach the cell.
    pub fn misses(
        &self,
        edit: &Edit,
        memory: &Memory,
        (address, offset, size): (Value, i64, u32),
        cell: Cell,
    ) -> bool {
        let (base, more) = edit.as_immediate(cell.base, Add).unwrap_or((cell.base, 0));
        let mut steps = Vec::new();
        if !leads_to(edit, base, address, &mut steps) {
            return false;
        }
        let bounds = |&(value, at): &(Value, usize)| {
            self.ranges.get_or_init(|| Ranges::new(edit, &memory.interfaces)).operands[value.index()][at]
        };
        let offset = Bounds::point(offset.wrapping_sub(cell.offset).wrapping_sub(more));
        let Bounds { lo, hi } = steps.iter().map(bounds).fold(offset, |sum, step| sum.apply(Add, step));
        let is_apart = (lo >= cell.size.into() || hi <= -i64::from(size)) && -FAR < lo && hi < FAR;
        self.has_leant.set(self.has_leant.get() || is_apart);
        is_apart
    }

    pub fn explain(&self, edit: &mut Edit) {
        self.ranges.get().into_iter().for_each(|ranges| ranges.explain(edit));
    }
}

/// Whether `address` is `base` plus a few values. Each goes in `steps`, as a sum and which of its operands it is.
fn leads_to(edit: &Edit, base: Value, address: Value, steps: &mut Vec<(Value, usize)>) -> bool {
    let Some((Add, a, b)) = edit.as_binary(address).filter(|_| address != base && steps.len() < 3) else {
        return address == base;
    };
    [(a, 1), (b, 0)].into_iter().any(|(inner, other)| {
        steps.push((address, other));
        leads_to(edit, base, inner, steps) || steps.pop().is_none()
    })
}

/// The cells that a function stores to. A set of them is the bits of a word.
pub struct Cells<'m> {
    memory: &'m Memory,
    pub all: IndexSet<Cell, FxBuildHasher>,
    pub distances: Distances,
}

impl<'m> Cells<'m> {
    pub fn of(edit: &Edit, memory: &'m Memory) -> Cells<'m> {
        let mut accesses = FxHashMap::<Region, usize>::default();
        edit.function
            .each_instr()
            .flat_map(Instr::regions)
            .for_each(|region| *accesses.entry(region).or_default() += 1);
        let lent = || memory.interfaces[edit.function.name].convention.lent();
        let is_own = |store: &Store| {
            lent().all(|lent| Region::Named(lent.name) != store.region || lent.mode == Mode::Mut)
                && accesses[&store.region] <= MOST_ACCESSES
                && memory.is_always_readable(edit, &Cell::of(store).load(store.width))
        };
        let stores = edit
            .function
            .each_instr()
            .filter_map(|it| if let Instr::Store(store) = it { Some(store) } else { None });
        let mut all: IndexSet<_, _> = stores.filter(|it| is_own(it)).map(Cell::of).collect();
        all.truncate(MOST_CELLS);
        Cells { memory, all, distances: Distances::default() }
    }

    pub fn such_that(&self, holds: impl Fn(Cell) -> bool) -> u64 {
        self.all.iter().enumerate().filter(|(_, cell)| holds(**cell)).map(|(at, _)| 1 << at).sum()
    }

    /// The cell that the instruction is a store to, if any.
    pub fn stored(&self, instr: &Instr) -> u64 {
        let Instr::Store(store) = instr else { return 0 };
        self.all.get_index_of(&Cell::of(store)).map_or(0, |at| 1 << at)
    }

    /// Those that it may read or write.
    pub fn touched(&self, edit: &Edit, instr: &Instr) -> u64 {
        let (regions, place) = (
            instr.regions(),
            match *instr {
                Instr::Let(Let { op: Op::Load(Load { address, offset, width, .. }), .. })
                | Instr::Store(Store { address, offset, width, .. }) => {
                    Some((address, offset, width.bytes()))
                }
                _ => None,
            },
        );
        if regions.is_empty() {
            return 0;
        }
        self.such_that(|cell| {
            regions.contains(&cell.region)
                && place.is_none_or(|it| !self.distances.misses(edit, self.memory, it, cell))
        })
    }
}
