//! Each region as a memory of its own, and which accesses are known to be defined.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::compare::{Comparison, Debt, State};
use crate::abi::{Interface, Word};
use crate::ir::graph::sysi::*;
use crate::ir::{Name, Region};
use crate::smt::{Sort, Term, Variables};
use crate::symbolic::{self, Judge, Judged};

/// Bytes at a constant distance from a base, whose start is a multiple of `align`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Access {
    region: usize,
    base: Term,
    offset: u64,
    size: u32,
    align: u32,
    writes: bool,
}

/// Accesses that are known to be defined.
#[derive(Default)]
pub struct Touched {
    by_base: FxHashMap<(usize, Term), SmallVec<[Access; 2]>>,
    all: FxHashSet<Access>,
}

impl Touched {
    pub fn add(&mut self, access: Access) {
        if self.all.insert(access) {
            self.by_base.entry((access.region, access.base)).or_default().push(access);
        }
    }

    pub fn covers(&self, inner: &Access) -> bool {
        self.all.contains(inner)
            || self.by_base.get(&(inner.region, inner.base)).into_iter().flatten().rev().any(|outer| {
                let distance = inner.offset.wrapping_sub(outer.offset);
                let is_aligned = inner.align <= outer.align && distance.is_multiple_of(inner.align.into());
                let is_inside =
                    outer.size.checked_sub(inner.size).is_some_and(|spare| distance <= spare.into());
                is_aligned && is_inside && outer.writes >= inner.writes
            })
    }

    pub fn clear(&mut self) {
        self.by_base.clear();
        self.all.clear();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The caller can see it.
    Outer,
    Slot(Term),
    /// A slot that only the old function has.
    Dropped(Term),
}

pub struct Regions {
    /// Each with its contents on entry. A `shared` parameter's is not among them.
    all: IndexMap<Region, (Kind, Term), FxBuildHasher>,
    shared: Vec<Region>,
    /// The objects that are there throughout the function.
    pub lasting: Touched,
}

impl Regions {
    pub fn new(judge: &mut Judge, own: &Interface, old: &Function, new: &Function) -> Judged<Regions> {
        let lent = own.convention.lent().map(|lent| Region::Named(lent.name));
        let (shared, lent): (Vec<_>, Vec<_>) = lent.partition(|&region| own.is_shared(region));
        let mut regions = Regions { all: IndexMap::default(), shared, lasting: Touched::default() };
        for region in [Region::Heap, Region::Shared, Region::Const].into_iter().chain(lent) {
            regions.all.insert(region, (Kind::Outer, judge.terms.fresh(Sort::Memory)));
        }
        let mut kept: FxHashMap<Name, &Slot> = new.slots.iter().map(|slot| (slot.name, slot)).collect();
        let mut is_sound = kept.len() == new.slots.len();
        for slot in &old.slots {
            let (region, base, now) =
                (Region::Named(slot.name), judge.terms.fresh(Sort::WORD), kept.remove(&slot.name));
            let kind = if now.is_some() { Kind::Slot(base) } else { Kind::Dropped(base) };
            let (index, earlier) = regions.all.insert_full(region, (kind, judge.terms.fresh(Sort::Memory)));
            is_sound &= earlier.is_none() && !regions.shared.contains(&region);
            if let Some(&Slot { size, align, .. }) = now {
                is_sound &= size == slot.size && align >= slot.align && matches!(align, 1 | 2 | 4 | 8 | 16);
                regions.lasting.add(Access { region: index, base, offset: 0, size, align, writes: true });
            }
        }
        if is_sound && kept.is_empty() {
            Ok(regions)
        } else {
            Err(judge.failure("a slot is new, or has changed"))
        }
    }

    pub fn index(&self, region: Region) -> Option<usize> {
        self.all.get_index_of(if self.shared.contains(&region) { &Region::Shared } else { &region })
    }

    pub fn is_dropped(&self, region: Region) -> bool {
        matches!(self.all.get(&region), Some((Kind::Dropped(_), _)))
    }

    pub fn contents(&self, memory: &Variables<Term>, index: usize) -> Term {
        memory.get(index).copied().unwrap_or(self.all[index].1)
    }

    fn add_readable(&mut self, region: Region, base: Term, (size, align): (u32, u32)) {
        let access =
            self.index(region).map(|region| Access { region, base, offset: 0, size, align, writes: false });
        access
            .filter(|access| !self.lasting.covers(access))
            .into_iter()
            .for_each(|access| self.lasting.add(access));
    }

    /// Notes what a parameter points at.
    pub fn lend(&mut self, word: &Word, extent: Option<(u32, u32)>, address: Term) {
        word.lent
            .zip(extent)
            .into_iter()
            .for_each(|(lent, extent)| self.add_readable(Region::Named(lent.name), address, extent));
    }

    pub fn name_data(&mut self, data: &Data, address: Term) {
        if !data.writable {
            self.add_readable(Region::Const, address, (data.size, data.align));
        }
    }
}

impl Comparison<'_, '_> {
    pub fn region(&self, region: Region) -> Judged<usize> {
        self.regions.index(region).ok_or_else(|| self.judge.failure(format!("there is no region `{region}`")))
    }

    pub fn slot_address(&self, name: Name) -> Judged<Term> {
        match self.regions.all.get(&Region::Named(name)) {
            Some(&(Kind::Slot(address) | Kind::Dropped(address), _)) => Ok(address),
            _ => Err(self.judge.failure(format!("there is no slot `{name}`"))),
        }
    }

    fn access(
        &mut self,
        region: Region,
        address: Term,
        [size, align]: [u32; 2],
        writes: bool,
    ) -> Judged<Access> {
        let (base, offset) = self.judge.terms.split_constant(address);
        Ok(Access { region: self.region(region)?, base, offset: offset as u64, size, align, writes })
    }

    pub fn load(&mut self, load: &Load, base: Term, memory: &Variables<Term>) -> Judged<(Term, Access)> {
        let address = self.judge.terms.offset(base, load.offset);
        let access = self.access(load.region, address, [load.width.bytes(); 2], false)?;
        let contents = self.regions.contents(memory, access.region);
        Ok((symbolic::load(&mut self.judge.terms, contents, address, load.width), access))
    }

    /// A store, a copy or a clear.
    pub fn write(
        &mut self,
        instr: &Instr,
        operands: &[Term],
        memory: &mut Variables<Term>,
        need: &mut impl FnMut(Debt),
    ) -> Judged {
        let (region, offset, extent) = match instr {
            Instr::Store(node) => (node.region, node.offset, [node.width.bytes(); 2]),
            Instr::Copy(node) => (node.to_region, 0, [node.size, node.align]),
            Instr::Clear(node) => (node.region, 0, [node.size, node.align]),
            Instr::Let(_) | Instr::DeviceStore(_) | Instr::Call(_) => unreachable!("no write"),
        };
        let (to, size) = (self.judge.terms.offset(operands[0], offset), extent[0].into());
        let access = self.access(region, to, extent, true)?;
        need(Debt::Access(access));
        let before = self.regions.contents(memory, access.region);
        let after = match instr {
            Instr::Store(node) => symbolic::store(&mut self.judge.terms, before, to, node.width, operands[1]),
            Instr::Copy(node) => {
                let (from, size) = (operands[1], self.judge.terms.word(size));
                let source = self.access(node.from_region, from, extent, false)?;
                need(Debt::Access(source));
                // That the ranges are the same or disjoint, which only the same copy on the old side shows.
                need(Debt::Fact(self.judge.terms.apply(0, &[to, from, size], Sort::Bool)));
                self.judge.terms.copy(before, to, self.regions.contents(memory, source.region), from, size)
            }
            Instr::Let(_) | Instr::Clear(_) | Instr::DeviceStore(_) | Instr::Call(_) => {
                let (zero, size) = (self.judge.terms.bits(8, 0), self.judge.terms.word(size));
                self.judge.terms.fill(before, to, zero, size)
            }
        };
        memory.set(access.region, after);
        Ok(())
    }

    /// Proves that a region has the same contents on both sides, which then share one term for it.
    pub fn same_contents(&mut self, state: &mut State, index: usize) -> Judged {
        let pair = [&state.old_memory, &state.new_memory].map(|memory| self.regions.contents(memory, index));
        if pair[0] != pair[1] {
            let (region, _) = self.regions.all.get_index(index).expect("a region");
            self.judge.same(state.path, pair, || format!("the memory of `{region}`"))?;
            state.new_memory.set(index, pair[0]);
        }
        Ok(())
    }

    /// `same_contents` for each region that the caller can see, and if asked each slot that both have.
    pub fn same_memory(&mut self, state: &mut State, slots_too: bool) -> Judged {
        for (index, ..) in state.old_memory.differences(&state.new_memory) {
            match self.regions.all[index].0 {
                Kind::Outer => self.same_contents(state, index)?,
                Kind::Slot(_) if slots_too => self.same_contents(state, index)?,
                Kind::Slot(_) | Kind::Dropped(_) => {}
            }
        }
        Ok(())
    }
}
