//! Loads, stores and copies of memory.

use super::builder::{Builder, ZERO, fits};
use sysi_ir::graph::{Value, sysi};
use sysi_ir::machine::Area;
use sysi_ir::machine::selected::{Invoke, Local, Register};
use sysi_ir::{BinOp, Name, Width};
use sysi_riscv::{Action, Inst, Op};

/// A copy or a clear of more pieces than this calls `memcpy` or `memset`.
const INLINE_PIECES: u32 = 16;
const INLINE_PIECES_FOR_SIZE: u32 = 4;

impl Builder<'_> {
    /// Loads into `register`, or stores it, at `address + offset`.
    pub fn access(&mut self, op: Op, register: Register, address: Value, mut offset: i64) {
        let (span, mut base) = (self.span, self.register(address));
        offset = self.target.wrap(offset);
        match self.definition(address) {
            Some(sysi::Op::SlotAddress(slot)) if fits(offset) => {
                return self.emit(Local { span, op, register, area: Area::Slot(slot.name), offset });
            }
            _ if fits(offset) => {}
            _ => {
                let low = offset << 52 >> 52;
                let high = offset.wrapping_sub(low);
                let high = self.number(self.target.wrap(high));
                (base, offset) = (self.binary(Op::Add, base, high), low);
            }
        }
        self.inst(if op.has_rd() {
            Inst::immediate(op, register, base, offset)
        } else {
            Inst::sources(op, base, register, offset)
        });
    }

    /// An address as a value and an offset that an access can hold. `share-bases` leaves a device's so.
    pub fn base_of(&self, address: Value) -> (Value, i64) {
        let Some(sysi::Op::Binary(sum)) = self.local_definition(address) else { return (address, 0) };
        let adds = sum.op == BinOp::Add || sum.op == BinOp::Addw && self.target.splits_words();
        self.constant(sum.rhs)
            .filter(|&offset| adds && fits(offset))
            .map_or((address, 0), |offset| (sum.lhs, offset))
    }

    /// The load of this width, which is no wider than a register.
    pub fn load_op(&self, width: Width) -> Op {
        match width {
            Width::I8 => Op::Lb,
            Width::U8 => Op::Lbu,
            Width::I16 => Op::Lh,
            Width::U16 => Op::Lhu,
            Width::U32 if Op::Lwu.exists_on(self.target) => Op::Lwu,
            Width::I32 | Width::U32 => Op::Lw,
            Width::I64 => Op::Ld,
        }
    }

    pub fn store_op(width: Width) -> Op {
        Op::find(Action::Store(width.bytes() as u8), true).expect("a store of every width")
    }

    /// Copies `size` bytes to `to`; with no `from`, zeros.
    pub fn fill(&mut self, to: Value, from: Option<Value>, size: u32, align: u32) {
        let widest = align.min(self.target.register_bytes());
        if size / widest > if self.level.is_for_size() { INLINE_PIECES_FOR_SIZE } else { INLINE_PIECES } {
            let callee = Name::new(if from.is_some() { "memcpy" } else { "memset" });
            let args = vec![
                self.register(to),
                from.map_or(ZERO, |from| self.register(from)),
                self.number(size.into()),
            ];
            return self.emit(Invoke { span: self.span, callee, args, results: Vec::new() });
        }
        let mut offset = 0;
        while offset < size {
            let width = Width::of(widest.min(1 << (size - offset).ilog2()), true);
            let piece = if from.is_some() { self.fresh() } else { ZERO };
            from.into_iter().for_each(|from| self.access(self.load_op(width), piece, from, offset.into()));
            self.access(Builder::store_op(width), piece, to, offset.into());
            offset += width.bytes();
        }
    }
}
