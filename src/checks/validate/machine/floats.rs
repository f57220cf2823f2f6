//! The floating-point registers and instructions.
//!
//! Claim: each instruction that is accepted gives what the ISA gives it. Its term is the module's own operator, so it
//! must round as that does, by a mode of its own: no result depends on `frm`. The module has no exception flags.
//! Only a handler must leave them as it found them, for the code that it interrupts.

use sysi_ir::float::Operation;
use sysi_ir::{Float, FloatOp};
use sysi_riscv::{Fpu, Inst, Op, Reg, Sign, csr};
use sysi_simulation::words;
use sysi_smt::{Sort, Term};

use super::state::{Checker, Parts, Spot, State};

impl Checker<'_> {
    /// The bits in a floating-point register.
    pub fn float_bits(&self) -> u32 {
        self.program.target.floats().map_or(self.bits, Float::bits)
    }

    pub fn joined(&mut self, parts: &[Term]) -> Term {
        self.judge.terms.concat(&parts.iter().rev().copied().collect::<Parts>())
    }

    /// What a register holds for these bits of a float.
    pub fn boxed(&mut self, bits: Term) -> Term {
        let (spare, terms) = (self.float_bits() - self.judge.terms.width(bits), &mut self.judge.terms);
        if spare == 0 {
            return bits;
        }
        let ones = terms.bits(spare, u128::MAX);
        terms.concat(&[ones, bits])
    }

    /// What a register holds for a word of the module.
    pub fn in_float_register(&mut self, format: Float, parts: &[Term]) -> Term {
        let bits = if format.bits() > self.bits {
            self.joined(parts)
        } else {
            self.judge.terms.extract(parts[0], 0, format.bits())
        };
        self.boxed(bits)
    }

    /// What is not boxed reads as a NaN.
    fn unboxed(&mut self, format: Float, register: Term) -> Term {
        let low = self.judge.terms.extract(register, 0, format.bits());
        let (boxed, terms) = (self.boxed(low), &mut self.judge.terms);
        if boxed.is_spelt_like(register) {
            return low;
        }
        let (is_boxed, nan) =
            (terms.eq(boxed, register), terms.bits(format.bits(), format.canonical_nan().into()));
        terms.ite(is_boxed, low, nan)
    }

    /// An operator of the module, on words that are in parts.
    pub fn on_floats(&mut self, op: FloatOp, operands: &[Parts]) -> Parts {
        let count = op.operand_bits().div_ceil(self.bits) as usize;
        let operands: Vec<Term> = operands.iter().map(|parts| self.joined(&parts[..count])).collect();
        let result = words::float_bits(&mut self.judge.terms, op, &operands);
        let bits = if op.result_bits().is_some() { result } else { self.judge.terms.flag(result, self.bits) };
        self.extended(bits, true)
    }

    /// What the instruction leaves in `rd`, if it is one that code for a module may have.
    pub fn run_float(&mut self, state: &mut State, inst: Inst, fpu: Fpu) -> Option<Term> {
        let mut sources = [inst.rs1, inst.rs2, inst.rs3].map(|register| self.get(state, register));
        let op = match fpu {
            Fpu::Compute(op) => op,
            Fpu::Fused(format, ..) => Operation::Fma.on(format),
            Fpu::Inject(format, how) if inst.rs1 == inst.rs2 => match how {
                Sign::Same => Operation::FromBits.on(format),
                Sign::Opposite => Operation::Neg.on(format),
                Sign::Product => Operation::Abs.on(format),
            },
            Fpu::Inject(..) | Fpu::Classify(_) | Fpu::Literal(_) => return None,
        };
        if inst.op.unwritten_rounding().is_some() && inst.imm != op.rounding() as i64 {
            return None;
        }
        // A move to an integer register takes the low bits as they are.
        if inst.rs1.is_float() && op.operation != Operation::ToBits {
            let format = op.operand().float().unwrap_or(op.format);
            sources[..op.arity()].iter_mut().for_each(|source| *source = self.unboxed(format, *source));
        }
        if let Fpu::Fused(format, negates_product, negates_addend) = fpu {
            for (at, _) in [(0, negates_product), (2, negates_addend)].into_iter().filter(|it| it.1) {
                sources[at] =
                    words::float_bits(&mut self.judge.terms, Operation::Neg.on(format), &[sources[at]]);
            }
        }
        state.own.flags = state.own.flags.filter(|_| !fpu.raises());
        let result = words::float_bits(&mut self.judge.terms, op, &sources[..op.arity()]);
        Some(match op.result_bits() {
            _ if inst.rd.is_float() => self.boxed(result),
            Some(_) => self.judge.terms.sign_extend(result, self.bits),
            None => self.judge.terms.flag(result, self.bits),
        })
    }

    pub fn flags(&mut self, state: &mut State) -> Term {
        *state.own.flags.get_or_insert_with(|| self.unknown_register())
    }

    /// Runs a handler's saving or restoring of the flags, which goes through `ra`. Says whether this is one.
    pub fn move_flags(&mut self, state: &mut State, inst: Inst) -> bool {
        let with = |op, rd, rs1| {
            self.entry_flags.is_some() && inst == Inst::immediate(op, rd, rs1, csr::FFLAGS.into())
        };
        let (saves, restores) = (with(Op::Csrrs, Reg::RA, Reg::ZERO), with(Op::Csrrw, Reg::ZERO, Reg::RA));
        if saves {
            state.own.registers[Reg::RA.index()] = Some(self.flags(state));
        } else if restores {
            state.own.flags = Some(self.get(state, Reg::RA));
        }
        saves || restores
    }

    /// A floating-point register's worth of the memory that only the code knows of.
    pub fn float_cell(&mut self, state: &mut State, (base, offset): Spot) -> Term {
        let offsets = (0..self.float_bits() / 8).step_by(self.bytes() as usize);
        let cells: Parts =
            offsets.map(|at| self.cell(state, (base, offset.wrapping_add(at.into())))).collect();
        let (whole, bits) = (self.joined(&cells), self.float_bits());
        self.judge.terms.extract(whole, 0, bits)
    }

    /// The rest of a cell that it does not fill becomes unknown.
    pub fn set_float_cell(&mut self, state: &mut State, (base, offset): Spot, mut bits: Term) {
        if let spare @ 1.. = self.bits.saturating_sub(self.judge.terms.width(bits)) {
            let above = self.judge.terms.fresh(Sort::Bits(spare as u8));
            bits = self.joined(&[bits, above]);
        }
        for low in (0..self.judge.terms.width(bits)).step_by(self.bits as usize) {
            let cell = self.judge.terms.extract(bits, low, self.bits);
            state.own.cells.insert((base, offset.wrapping_add((low / 8).into())), cell);
        }
    }
}
