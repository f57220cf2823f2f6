//! What instructions do to memory, and which loads can never fail.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::edit::Edit;
use sysi_ir::abi::Interfaces;
use sysi_ir::abi::hardware::Instruction;
use sysi_ir::graph::Label;
use sysi_ir::graph::sysi::*;
use sysi_ir::{Name, Region};

/// The offsets that an access can have at no cost.
pub const OFFSETS: std::ops::Range<i64> = -2048..2040;

/// The region of a store, a copy or a clear.
pub fn written(instr: &Instr) -> Option<Region> {
    match instr {
        Instr::Store(Store { region, .. }) | Instr::Clear(Clear { region, .. }) => Some(*region),
        Instr::Copy(copy) => Some(copy.to_region),
        _ => None,
    }
}

/// Whether it is a call or a device access, which no access may be moved ahead of.
pub fn is_event(instr: &Instr) -> bool {
    matches!(instr, Instr::Call(_) | Instr::DeviceStore(_) | Instr::Let(Let { op: Op::DeviceLoad(_), .. }))
}

/// Whether a call of it only marks a value as secret or public, which takes one instruction.
pub fn is_mark(callee: Name) -> bool {
    matches!(Instruction::of_symbol(callee), Some(Instruction::Mark(..)))
}

pub struct Memory {
    pub interfaces: Interfaces,
    /// The size and alignment of each constant.
    constants: FxHashMap<Name, (u32, u32)>,
}

impl Memory {
    pub fn of(module: &Module) -> Memory {
        let constants = module.data.iter().filter(|data| !data.writable);
        Memory {
            interfaces: Interfaces::of(module),
            constants: constants.map(|data| (data.name, (data.size, data.align))).collect(),
        }
    }

    /// Every region that the instruction may change.
    pub fn changes(&self, instr: &Instr) -> SmallVec<[Region; 4]> {
        match instr {
            Instr::Call(call) => self.interfaces[call.callee].changes(&call.lends).collect(),
            _ => written(instr).into_iter().collect(),
        }
    }

    /// Whether interrupts reach the region too. Its accesses are left as they are.
    pub fn is_shared(&self, edit: &Edit, region: Region) -> bool {
        self.interfaces[edit.function.name].is_shared(region)
    }

    /// Whether the load lies within an object that is there throughout the function.
    pub fn is_always_readable(&self, edit: &Edit, load: &Load) -> bool {
        let extent = || match edit.op(load.address) {
            Some(Op::SlotAddress(address)) if load.region == Region::Named(address.name) => {
                let slot = edit.function.slots.iter().find(|slot| slot.name == address.name)?;
                Some((slot.size, slot.align))
            }
            Some(Op::DataAddress(data)) if load.region == Region::Const => {
                self.constants.get(&data.name).copied()
            }
            _ => {
                let at = edit.block(Label::ENTRY).params.iter().position(|&param| param == load.address)?;
                let own = &self.interfaces[edit.function.name];
                let lent = own.convention.arguments[at].lent?;
                own.extents[at].filter(|_| load.region == Region::Named(lent.name))
            }
        };
        let bytes = i64::from(load.width.bytes());
        extent().is_some_and(|(size, align)| {
            (0..=i64::from(size) - bytes).contains(&load.offset)
                && bytes <= align.into()
                && load.offset % bytes == 0
        })
    }
}

/// The regions that are lent, or reached at a place that is not fixed. No value of theirs is likely to move to a register.
pub fn in_memory(edit: &Edit) -> FxHashSet<Region> {
    let is_fixed = |address| matches!(edit.op(address), Some(Op::SlotAddress(_)));
    let regions = |instr: &Instr| match *instr {
        Instr::Let(Let { op: Op::Load(Load { address, .. }), .. }) | Instr::Store(Store { address, .. })
            if is_fixed(address) =>
        {
            Default::default()
        }
        Instr::Copy(_) | Instr::Clear(_) => Default::default(),
        _ => instr.regions(),
    };
    edit.function.each_instr().flat_map(regions).collect()
}
