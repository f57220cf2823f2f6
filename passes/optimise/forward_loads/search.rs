//! Walks back from a load to what gave its bytes their value.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::cells::{Cell, Distances, restored};
use crate::edit::Edit;
use crate::memory::{Memory, is_event};
use sysi_framework::analysis::ssa::place_params;
use sysi_ir::Region;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};

/// How many accesses and blocks one load may look at, which keeps the pass linear.
const STEPS: usize = 600;

#[derive(Clone, Copy)]
pub enum Source {
    /// An earlier load of the same cell.
    Same(Value),
    /// The bytes of a stored or loaded value, from this one up.
    Part {
        value: Value,
        byte: i64,
    },
    Zero,
    /// The region may differ between the edges into this block.
    Join(Label),
    /// A new load.
    Memory,
}

/// The joins that need a parameter, each with a source for every predecessor.
type Needed = IndexMap<Label, Vec<(Label, Source)>, FxBuildHasher>;

pub struct Search<'m> {
    memory: &'m Memory,
    /// The positions of the instructions that read or change a region in a block.
    accesses: FxHashMap<(Region, Label), Vec<usize>>,
    /// The joins at which a region's contents may differ between the edges.
    joins: FxHashSet<(Region, Label)>,
    /// The regions that some call may change.
    lent: FxHashSet<Region>,
    /// The cells that `sink-stores` stores back. The stores in their loops stay if any load there does.
    restored: FxHashSet<Load>,
    steps: usize,
    distances: Distances,
    /// Whether a search that succeeded has leant on them.
    has_leant: bool,
}

impl<'m> Search<'m> {
    pub fn new(edit: &Edit, memory: &'m Memory) -> Search<'m> {
        let (mut accesses, mut writers) = (FxHashMap::<_, Vec<_>>::default(), Vec::new());
        let mut regions = indexmap::IndexSet::<Region, FxBuildHasher>::default();
        let mut lent = FxHashSet::default();
        for block in &edit.function.blocks {
            for (at, instr) in edit.function.instrs[block.body].iter().enumerate() {
                if let Instr::Let(Let { op: Op::Load(load), .. }) = instr {
                    accesses.entry((load.region, block.label)).or_default().push(at);
                }
                for region in memory.changes(instr) {
                    accesses.entry((region, block.label)).or_default().push(at);
                    lent.extend(is_event(instr).then_some(region));
                    writers.push((regions.insert_full(region).0, block.label));
                }
            }
        }
        let bodies = edit.function.blocks.iter().map(|block| edit.body(block.label));
        writers.extend((0..regions.len()).map(|region| (region, Label::ENTRY)));
        let placed = place_params(&edit.cfg, writers, |_, _| true).into_iter().zip(0..);
        let joins =
            placed.flat_map(|(placed, block)| placed.into_iter().map(move |region| (region, Label(block))));
        Search {
            memory,
            accesses,
            joins: joins.map(|(region, block)| (regions[region], block)).collect(),
            lent,
            restored: bodies.flat_map(|body| body.windows(2)).filter_map(restored).cloned().collect(),
            steps: 0,
            distances: Distances::default(),
            has_leant: false,
        }
    }

    /// Where the cell's value comes from, just before an instruction. `is_known` says which joins
    /// already have a parameter for it.
    pub fn find(
        &mut self,
        edit: &Edit,
        cell: &Load,
        (block, at): (Label, usize),
        is_known: impl Fn(Label) -> bool,
    ) -> Option<(Source, Needed)> {
        if self.memory.is_shared(edit, cell.region) {
            return None;
        }
        self.steps = STEPS;
        self.distances.has_leant.set(false);
        let source = self.walk(edit, cell, block, at)?;
        let (mut needed, mut pending) = (Needed::default(), vec![source]);
        let is_sunk = self.restored.contains(cell);
        while let Some(source) = pending.pop() {
            let Source::Join(join) = source else { continue };
            if is_known(join) || needed.contains_key(&join) {
                continue;
            }
            // The loop would run this very load first, so it is safe to run before the loop.
            let runs_first = join == block && !edit.body(block)[..at].iter().any(is_event);
            let mut predecessors = edit.cfg.predecessors[join.index()].clone();
            predecessors.dedup();
            let mut arrivals = Vec::new();
            for from in predecessors {
                let found = self.walk(edit, cell, from, usize::MAX);
                let is_preheader = edit.cfg.is_loop_head(join)
                    && !edit.cfg.retreats(from, join)
                    && matches!(edit.block(from).end, Terminator::Jump(_));
                let can_load = is_preheader && (runs_first || self.memory.is_always_readable(edit, cell));
                // Carrying a value from further away would only hold a register for longer.
                let found = match found {
                    Some(Source::Join(outer))
                        if can_load && !is_known(outer) && !is_sunk && !self.is_private(edit, cell) =>
                    {
                        None
                    }
                    _ => found,
                };
                arrivals.push((from, found.or(can_load.then_some(Source::Memory))?));
            }
            pending.extend(arrivals.iter().map(|&(_, source)| source));
            needed.insert(join, arrivals);
        }
        self.has_leant |= self.distances.has_leant.get();
        Some((source, needed))
    }

    pub fn explain(&self, edit: &mut Edit) {
        if self.has_leant {
            self.distances.explain(edit);
            edit.hints.reads_past_writes = true;
        }
    }

    fn misses(
        &self,
        edit: &Edit,
        instr: &Instr,
        &Load { region, address: base, offset, width, .. }: &Load,
    ) -> bool {
        let cell = Cell { region, base, offset, size: width.bytes() };
        matches!(instr, Instr::Store(it) if self.distances.misses(edit, self.memory, (it.address, it.offset, it.width.bytes()), cell))
    }

    /// Whether the cell is in a slot that no call is lent, which goes away if all its loads do.
    fn is_private(&self, edit: &Edit, cell: &Load) -> bool {
        matches!(edit.op(cell.address), Some(Op::SlotAddress(_))) && !self.lent.contains(&cell.region)
    }

    /// Follows the one way back, as far as the next join that matters.
    fn walk(&mut self, edit: &Edit, cell: &Load, mut block: Label, mut before: usize) -> Option<Source> {
        loop {
            let positions = self.accesses.get(&(cell.region, block)).map_or(&[][..], Vec::as_slice);
            for position in (0..positions.partition_point(|&at| at < before)).rev() {
                self.steps = self.steps.checked_sub(1)?;
                let instr = &edit.body(block)[self.accesses[&(cell.region, block)][position]];
                if let Some(source) =
                    effect(instr, cell).or_else(|| self.misses(edit, instr, cell).then_some(None))?
                {
                    return Some(source);
                }
            }
            self.steps = self.steps.checked_sub(1).filter(|_| block != edit.home(cell.address))?;
            if self.joins.contains(&(cell.region, block)) {
                return Some(Source::Join(block));
            }
            (block, before) = (edit.cfg.dominator(block), usize::MAX);
        }
    }
}

/// `None` if the instruction may change the cell in an unknown way, and `Some(None)` if it says
/// nothing about it.
fn effect(instr: &Instr, cell: &Load) -> Option<Option<Source>> {
    let (start, end) = (i128::from(cell.offset), i128::from(cell.offset) + i128::from(cell.width.bytes()));
    let part = |value, offset| Source::Part { value, byte: cell.offset.wrapping_sub(offset) };
    let (address, offset, size, source) = match instr {
        Instr::Let(Let { value, op: Op::Load(load), .. }) => {
            let is_same = (load.offset, load.width) == (cell.offset, cell.width);
            let source = if is_same { Source::Same(*value) } else { part(*value, load.offset) };
            (load.address, load.offset, load.width.bytes(), Some(source))
        }
        Instr::Store(store) => {
            (store.address, store.offset, store.width.bytes(), Some(part(store.value, store.offset)))
        }
        Instr::Clear(clear) => (clear.address, 0, clear.size, Some(Source::Zero)),
        Instr::Copy(copy) => (copy.to, 0, copy.size, None),
        _ => return None,
    };
    let (from, to, same_base) =
        (i128::from(offset), i128::from(offset) + i128::from(size), address == cell.address);
    if same_base && from <= start && end <= to {
        return source.map(Some);
    }
    (matches!(instr, Instr::Let(_)) || same_base && (to <= start || end <= from)).then_some(None)
}
