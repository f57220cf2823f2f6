//! A variable in memory is shown from there only while the code has written just what the source has.

use rustc_hash::{FxHashMap, FxHashSet};

use super::align::Alignment;
use super::{Definitions, Track, cells};
use crate::point::Point;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::sysi::{Function, Instr};
use sysi_ir::graph::{Cfg, Label};
use sysi_ir::machine::hints::Frame;
use sysi_ir::{Mode, Name, Region};

/// The regions that the instruction itself says it writes.
pub fn writes(instr: &Instr, interfaces: &Interfaces) -> Vec<Region> {
    match instr {
        Instr::Store(node) => vec![node.region],
        Instr::Clear(node) => vec![node.region],
        Instr::Copy(node) => vec![node.to_region],
        Instr::Call(call) => {
            let lent = interfaces[call.callee].convention.lent().zip(&call.lends);
            lent.filter(|it| it.0.mode != Mode::Ref).map(|it| *it.1).collect()
        }
        _ => Vec::new(),
    }
}

/// The bytes that some stores write, by base and offset. `None` if one is no store.
fn cover<'i>(instrs: impl Iterator<Item = &'i Instr>) -> Option<FxHashSet<(usize, i64)>> {
    let mut bytes = FxHashSet::default();
    for instr in instrs {
        let Instr::Store(store) = instr else { return None };
        bytes.extend(
            (0..store.width.bytes()).map(|at| (store.address.index(), store.offset.wrapping_add(at.into()))),
        );
    }
    Some(bytes)
}

/// What one old block wrote to one region, and what has become of that: each with its old point.
#[derive(Default)]
struct Writes<'f> {
    old: Vec<(usize, &'f Instr)>,
    new: Vec<(usize, &'f Instr)>,
    has_moved: bool,
}

impl Writes<'_> {
    /// The first point whose write is not as it was. A copy or a clear may have become any others.
    fn first_changed(&self) -> Option<usize> {
        let (old, made): (FxHashMap<_, _>, FxHashSet<_>) =
            (self.old.iter().copied().collect(), self.new.iter().map(|it| it.0).collect());
        let is_same = |&&(point, new): &&(usize, &Instr)| match (old.get(&point), new) {
            (Some(Instr::Store(old)), Instr::Store(new)) => old.width == new.width,
            (Some(Instr::Call(_)), Instr::Call(_)) | (Some(Instr::Copy(_) | Instr::Clear(_)), _) => true,
            _ => false,
        };
        let gone = self.old.iter().filter(|it| !made.contains(&it.0));
        gone.chain(self.new.iter().filter(|it| !is_same(it))).map(|it| it.0).min()
    }
}

/// The blocks that can be entered after one of these.
fn reached(cfg: &Cfg, from: impl Iterator<Item = Label>) -> Vec<bool> {
    let mut is_reached = vec![false; cfg.successors.len()];
    let mut pending: Vec<Label> = from.flat_map(|it| &cfg.successors[it.index()]).copied().collect();
    while let Some(label) = pending.pop() {
        if !std::mem::replace(&mut is_reached[label.index()], true) {
            pending.extend(&cfg.successors[label.index()]);
        }
    }
    is_reached
}

/// Compares the writes before a pass with those after it, and gives the regions where they differ.
pub fn distrust_changed(
    interfaces: [&Interfaces; 2],
    old: &Track,
    before: &Definitions,
    new: &Function,
    alignment: &Alignment,
    points: &mut [Point],
) -> FxHashSet<Region> {
    let mut all = FxHashMap::<Region, FxHashMap<Label, Writes>>::default();
    // A block of which nothing is left could not be reached.
    let mut is_left = vec![false; old.function.blocks.len()];
    alignment.chains.iter().flatten().for_each(|it| is_left[it.index()] = true);
    for block in &new.blocks {
        for (instr, stayed) in new.body(block.label).iter().zip(&alignment.stayed[block.label.index()]) {
            let point = old.point(instr.span()).unwrap_or(0);
            is_left[old.blocks[point].index()] = true;
            for region in writes(instr, interfaces[1]) {
                let it = all.entry(region).or_default().entry(old.blocks[point]).or_default();
                it.new.push((point, instr));
                it.has_moved |=
                    stayed.is_none() && !matches!(old.instr(point), Some(Instr::Copy(_) | Instr::Clear(_)));
            }
        }
    }
    for (point, &label) in old.blocks.iter().enumerate().filter(|it| is_left[it.1.index()]) {
        let Some(instr) = old.instr(point) else { continue };
        for region in writes(instr, interfaces[0]) {
            all.entry(region).or_default().entry(label).or_default().old.push((point, instr));
        }
    }
    let mut stale = Vec::new();
    for (region, blocks) in all {
        let (mut ranges, mut lasting) = (Vec::new(), Vec::new());
        for (label, it) in blocks {
            if it.has_moved {
                ranges.push(0..=points.len() - 1);
            } else if let Some(first) = it.first_changed() {
                let [old_bytes, new_bytes] = [&it.old, &it.new].map(|all| cover(all.iter().map(|it| it.1)));
                if old_bytes.is_some() && old_bytes == new_bytes {
                    ranges
                        .push(first + 1..=it.old.iter().chain(&it.new).map(|it| it.0).max().unwrap_or(first));
                } else {
                    ranges.push(first..=*old.points_of(label).end());
                    lasting.push(label);
                }
            }
        }
        if !lasting.is_empty() {
            let later = (0..).map(Label).zip(reached(&before.cfg, lasting.into_iter()));
            ranges.extend(later.filter(|it| it.1).map(|it| old.points_of(it.0)));
        }
        stale.extend((!ranges.is_empty()).then_some((region, ranges)));
    }
    let is_gone = |name: &Name| new.slots.iter().all(|slot| slot.name != *name);
    let gone = old.function.slots.iter().map(|slot| slot.name).filter(is_gone);
    stale.extend(gone.map(|name| (Region::Named(name), vec![0..=points.len() - 1])));
    let regions: FxHashSet<_> = stale.iter().map(|it| it.0).collect();
    if !regions.is_empty() {
        cells::learn(old, before, interfaces[0], &regions, points);
    }
    for (region, ranges) in stale {
        ranges.into_iter().flatten().for_each(|at| points[at].distrust(region));
    }
    regions
}

/// A caller does not show what it has lent to a function whose stores may be behind the source's.
pub fn distrust_lent(tracks: &mut FxHashMap<Name, Track>, interfaces: &Interfaces) {
    let mut callers = FxHashMap::<Name, Vec<Name>>::default();
    for (&name, track) in tracks.iter() {
        track.callees().for_each(|callee| callers.entry(callee).or_default().push(name));
    }
    let mut pending: Vec<_> = tracks.iter().filter(|it| it.1.is_behind).map(|it| *it.0).collect();
    let mut behind = FxHashSet::default();
    while let Some(name) = pending.pop() {
        behind.insert(name);
        pending.extend(callers.remove(&name).into_iter().flatten());
    }
    for track in tracks.values_mut() {
        for at in 0..track.points.len() {
            let call =
                track.instr(at).filter(|it| matches!(it, Instr::Call(call) if behind.contains(&call.callee)));
            call.map_or(Vec::new(), |it| writes(it, interfaces))
                .into_iter()
                .for_each(|it| track.points[at].distrust(it));
        }
    }
}

/// Slots may share their bytes. One that another has been written over is not shown until it is declared again.
pub fn distrust_overlaid(track: &mut Track, interfaces: &Interfaces, frame: &Frame) {
    let (function, cfg) = (&track.function, track.function.cfg());
    let offsets: FxHashMap<_, _> = frame.slots.iter().copied().collect();
    let extent = |slot: &sysi_ir::graph::sysi::Slot| {
        offsets.get(&slot.name).map(|&at| (Region::Named(slot.name), at..at + i64::from(slot.size)))
    };
    let extents: FxHashMap<_, _> = function.slots.iter().filter_map(extent).collect();
    let (mut entries, mut pending) =
        (vec![None::<FxHashSet<Region>>; function.blocks.len()], vec![Label::ENTRY]);
    while let Some(label) = pending.pop() {
        let mut spoilt = entries[label.index()].clone().unwrap_or_default();
        for (at, point) in track.points_of(label).enumerate() {
            for region in function.body(label).get(at).map_or(Vec::new(), |it| writes(it, interfaces)) {
                let Some(own) = extents.get(&region) else { continue };
                spoilt.extend(
                    extents
                        .iter()
                        .filter(|it| *it.0 != region && it.1.start < own.end && own.start < it.1.end)
                        .map(|it| *it.0),
                );
                if track.points[point].bindings.iter().all(|it| it.region != Some(region)) {
                    spoilt.remove(&region);
                }
            }
            spoilt.iter().for_each(|&region| track.points[point].distrust(region));
        }
        for &next in &cfg.successors[label.index()] {
            if entries[next.index()].as_ref().is_none_or(|known| !spoilt.is_subset(known)) {
                entries[next.index()].get_or_insert_default().extend(&spoilt);
                pending.push(next);
            }
        }
    }
}
