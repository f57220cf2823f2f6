//! How many bytes the forms of `relaxed` take.

use super::relaxed::{Block, Function, Instr, Terminator};

pub trait Encoded {
    fn size(&self) -> u64;
}

impl Encoded for Instr {
    fn size(&self) -> u64 {
        match self {
            Instr::At(_) | Instr::Narrowed(_) | Instr::Frame(_) | Instr::Mark(_) => 0,
            Instr::Basic(_) | Instr::Jal(_) => 4,
            Instr::AuipcAddi(_) | Instr::AuipcJalr(_) => 8,
        }
    }
}

impl Encoded for Terminator {
    fn size(&self) -> u64 {
        match self {
            Terminator::Fall(_) => 0,
            Terminator::Jump(_) | Terminator::Br(_) | Terminator::Ret(_) | Terminator::Unreachable(_) => 4,
            Terminator::Tail(_) | Terminator::FarJump(_) => 8,
            Terminator::Switch(switch) => 4 + 4 * switch.edges.len() as u64,
        }
    }
}

impl Encoded for Block {
    fn size(&self) -> u64 {
        self.body.iter().map(Instr::size).sum::<u64>() + self.end.size()
    }
}

impl Function {
    /// The offset of each block, and then of the function's end.
    pub fn offsets(&self) -> Vec<u64> {
        let ends = self.blocks.iter().scan(0, |offset, block| {
            *offset += block.size();
            Some(*offset)
        });
        std::iter::once(0).chain(ends).collect()
    }
}
