//! The most bytes that the forms of `relaxed` take. The encoder may yet compress a branch or a jump.

use super::relaxed::{Function, Instr, Terminator};
use crate::ir::Target;
use crate::riscv::FULL_SIZE;

/// Each entry of a jump table is a `j` that is never compressed.
pub const TABLE_ENTRY: u64 = FULL_SIZE;

pub trait Encoded {
    fn size(&self, target: Target) -> u64;
}

impl Encoded for Instr {
    fn size(&self, target: Target) -> u64 {
        match self {
            Instr::At(_) | Instr::Narrowed(_) | Instr::Frame(_) | Instr::Mark(_) => 0,
            Instr::Real(node) => node.inst().size(target),
            Instr::Jal(_) => FULL_SIZE,
            Instr::AuipcAddi(_) | Instr::AuipcJalr(_) => 2 * FULL_SIZE,
        }
    }
}

impl Encoded for Terminator {
    fn size(&self, _: Target) -> u64 {
        match self {
            Terminator::Fall(_) => 0,
            Terminator::Jump(_) | Terminator::Br(_) | Terminator::Ret(_) | Terminator::Unreachable(_) => {
                FULL_SIZE
            }
            Terminator::Tail(_) | Terminator::FarJump(_) => 2 * FULL_SIZE,
            Terminator::Switch(switch) => FULL_SIZE + TABLE_ENTRY * switch.edges.len() as u64,
        }
    }
}

impl Function {
    /// The offset of each block, and then of the function's end.
    pub fn offsets(&self, target: Target) -> Vec<u64> {
        let ends = self.blocks.iter().scan(0, |offset, block| {
            let body = self.instrs[block.body].iter().map(|instr| instr.size(target));
            *offset += body.sum::<u64>() + block.end.size(target);
            Some(*offset)
        });
        std::iter::once(0).chain(ends).collect()
    }
}
