//! A simple in-order core: one instruction a cycle, and a wait for each of a few slow things.

use sysi_base::float::Operation;
use sysi_riscv::{Action, Alu, Fpu, Inst, Reg};

/// For an instruction that uses what the one before it loaded.
const LOAD_USE: u64 = 1;
const TAKEN: u64 = 2;
const MULTIPLY: u64 = 2;
const DIVIDE: u64 = 32;

#[derive(Default)]
pub struct Cycles {
    pub count: u64,
    loading: Option<Reg>,
}

impl Cycles {
    pub fn add(&mut self, inst: Inst, is_taken: bool) {
        let reads = |loaded| {
            inst.op.has_rs1() && inst.rs1 == loaded
                || inst.op.has_rs2() && inst.rs2 == loaded
                || inst.op.has_rs3() && inst.rs3 == loaded
        };
        self.count += 1 + if self.loading.take().is_some_and(reads) { LOAD_USE } else { 0 };
        match inst.op.action() {
            _ if is_taken => self.count += TAKEN,
            Action::Load(_) | Action::LoadUnsigned(_) => self.loading = Some(inst.rd),
            Action::Float(Fpu::Compute(op)) if matches!(op.operation, Operation::Div | Operation::Sqrt) => {
                self.count += DIVIDE
            }
            Action::Float(_) if inst.op.unwritten_rounding().is_some() => self.count += MULTIPLY,
            Action::Compute(alu) | Action::ComputeWord(alu) => match alu {
                Alu::Mul | Alu::Mulh | Alu::Mulhsu | Alu::Mulhu => self.count += MULTIPLY,
                Alu::Div | Alu::Divu | Alu::Rem | Alu::Remu => self.count += DIVIDE,
                _ => {}
            },
            _ => {}
        }
    }
}
