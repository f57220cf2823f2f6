//! Which slots of a frame may share their bytes.
//!
//! A slot *holds* something from its first access on, for as long as it may yet be read before all of it is
//! overwritten. Two slots *clash* if one is written while the other holds something, or if one instruction reaches
//! both.
//!
//! Claim: slots that do not clash can overlap, and each read still finds what it would find if they lay apart. That is
//! since every access names its slot as its region.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::sysi::*;
use super::{Interfaces, Value};
use crate::ir::{BinOp, Name, Region};

/// What an instruction does to one slot.
struct Access {
    slot: usize,
    reads: bool,
    writes: bool,
    /// The bytes that it is sure to overwrite.
    replaces: Range<i64>,
}

/// For each of some slots, by its position, those that it clashes with.
pub struct Clashes(Vec<FixedBitSet>);

impl Clashes {
    pub fn among(slots: &[&Slot], function: &Function, interfaces: &Interfaces) -> Clashes {
        let (accesses, cfg) = (accesses(slots, function, interfaces), function.cfg());
        let none = FixedBitSet::with_capacity(slots.len());
        // The slots that may have been reached before each block, and that may be read after it.
        let (mut begun, mut needed) =
            (vec![none.clone(); accesses.len()], vec![none.clone(); accesses.len()]);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            let mut grow = |set: &mut FixedBitSet, more: &FixedBitSet| {
                changed |= !more.is_subset(set);
                set.union_with(more);
            };
            for block in cfg.order.iter().map(|label| label.index()) {
                let mut after = begun[block].clone();
                after.extend(accesses[block].iter().flatten().map(|access| access.slot));
                cfg.successors[block].iter().for_each(|next| grow(&mut begun[next.index()], &after));
            }
            for block in cfg.order.iter().rev().map(|label| label.index()) {
                let before = walk_back(slots, &accesses[block], needed[block].clone(), |_, _| {});
                cfg.predecessors[block].iter().for_each(|from| grow(&mut needed[from.index()], &before));
            }
        }
        let mut clashes = vec![none; slots.len()];
        for block in cfg.order.iter().map(|label| label.index()) {
            let (mut reached, mut first) = (begun[block].clone(), vec![Vec::new(); accesses[block].len()]);
            for (at, instr) in accesses[block].iter().enumerate() {
                first[at].extend(instr.iter().map(|access| access.slot).filter(|&slot| !reached.put(slot)));
            }
            walk_back(slots, &accesses[block], needed[block].clone(), |at, needed| {
                let instr = &accesses[block][at];
                for access in instr {
                    clashes[access.slot].extend(instr.iter().map(|other| other.slot));
                    if access.writes {
                        clashes[access.slot].union_with(&(needed & &reached));
                    }
                }
                first[at].iter().for_each(|&slot| reached.remove(slot));
            });
        }
        Clashes(clashes)
    }

    pub fn between(&self, a: usize, b: usize) -> bool {
        self.0[a].contains(b) || self.0[b].contains(a)
    }
}

/// Shows `visit` the slots that may be read after each instruction, and gives those before the first.
fn walk_back(
    slots: &[&Slot],
    block: &[Vec<Access>],
    mut needed: FixedBitSet,
    mut visit: impl FnMut(usize, &FixedBitSet),
) -> FixedBitSet {
    // What the block overwrites of each slot before it next reads it, in order and apart.
    let mut replaced = FxHashMap::<usize, Vec<Range<i64>>>::default();
    for (at, instr) in block.iter().enumerate().rev() {
        visit(at, &needed);
        for Access { slot, replaces, .. } in instr.iter().filter(|access| !access.replaces.is_empty()) {
            let known = replaced.entry(*slot).or_default();
            let met = known.partition_point(|it| it.end < replaces.start)
                ..known.partition_point(|it| it.start <= replaces.end);
            let start = met.start;
            let whole =
                known.drain(met).fold(replaces.clone(), |a, b| a.start.min(b.start)..a.end.max(b.end));
            if whole.start <= 0 && whole.end >= slots[*slot].size.into() {
                needed.remove(*slot);
            }
            known.insert(start, whole);
        }
        for access in instr.iter().filter(|access| access.reads) {
            needed.insert(access.slot);
            replaced.remove(&access.slot);
        }
    }
    needed
}

/// For each block, the accesses of each instruction that has any.
fn accesses(slots: &[&Slot], function: &Function, interfaces: &Interfaces) -> Vec<Vec<Vec<Access>>> {
    let positions: FxHashMap<Name, usize> =
        slots.iter().enumerate().map(|(at, slot)| (slot.name, at)).collect();
    let mut definitions = vec![None; function.value_count()];
    for instr in function.each_instr() {
        if let Instr::Let(node) = instr {
            definitions[node.value.index()] = Some(&node.op);
        }
    }
    let access = |region: Region, reads: bool, written: Option<(Value, i64, u32)>| {
        let Region::Named(name) = region else { return None };
        let replaces = written.and_then(|(address, offset, size)| {
            let start = offset_in(name, address, &definitions)?.checked_add(offset)?;
            Some(start..start.checked_add(size.into())?)
        });
        let (slot, writes) = (*positions.get(&name)?, written.is_some());
        Some(Access { slot, reads, writes, replaces: replaces.unwrap_or(0..0) })
    };
    let of_instr = |instr: &Instr| -> Vec<Access> {
        let found = match instr {
            Instr::Let(_) | Instr::DeviceStore(_) => {
                instr.regions().iter().map(|&region| access(region, true, None)).collect()
            }
            Instr::Store(it) => {
                vec![access(it.region, false, Some((it.address, it.offset, it.width.bytes())))]
            }
            Instr::Clear(it) => vec![access(it.region, false, Some((it.address, 0, it.size)))],
            Instr::Copy(it) => vec![
                access(it.to_region, false, Some((it.to, 0, it.size))),
                access(it.from_region, true, None),
            ],
            Instr::Call(call) => {
                let lent = |(at, &region): (usize, &Region)| match interfaces[call.callee].result_size {
                    Some(size) if at == 0 => access(region, false, Some((call.args[0], 0, size))),
                    Some(_) | None => access(region, true, None).map(|read| Access { writes: true, ..read }),
                };
                call.lends.iter().enumerate().map(lent).collect()
            }
        };
        found.into_iter().flatten().collect()
    };
    let of_block = |block: &PooledBlock| {
        function.instrs[block.body].iter().map(of_instr).filter(|found| !found.is_empty()).collect()
    };
    function.blocks.iter().map(of_block).collect()
}

/// How far into the slot an address is, if that is plain from its definition.
fn offset_in(slot: Name, mut address: Value, definitions: &[Option<&Op>]) -> Option<i64> {
    let mut offset = 0i64;
    for _ in 0..crate::ir::limits::TYPE_DEPTH {
        match definitions[address.index()]? {
            Op::SlotAddress(base) => return (base.name == slot).then_some(offset),
            Op::Binary(Binary { op: BinOp::Add, lhs, rhs, .. }) => {
                let Op::Const(step) = definitions[rhs.index()]? else { return None };
                (address, offset) = (*lhs, offset.checked_add(step.value)?);
            }
            Op::Binary(_)
            | Op::Const(_)
            | Op::Sext(_)
            | Op::Float(_)
            | Op::DataAddress(_)
            | Op::Load(_)
            | Op::DeviceLoad(_) => return None,
        }
    }
    None
}
