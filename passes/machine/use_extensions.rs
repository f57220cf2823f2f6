//! `selected` -> `selected`: where one instruction of an extension does the work of two or three, it
//! takes the place of the last. What that leaves unused goes in `remove-dead-code`.
//!
//!     (slli %2 %1 2) (add %3 %0 %2)  =>  (slli %2 %1 2) (sh2add %3 %1 %0)

use super::analysis::Origins;
use super::select::{ZERO, fits};
use sysi_framework::Context;
use sysi_ir::machine::Label;
use sysi_ir::machine::selected::*;
use sysi_ir::{Extension, Target};
use sysi_riscv::{Action, Alu, Inst, Op};

type Code = Inst<Register>;
type Rules = fn(&Site, Code) -> Option<Code>;

/// An extension's rules are tried on each instruction, with its operands either way round.
fn rules(extension: Extension) -> Option<Rules> {
    match extension {
        Extension::Zba => Some(addresses),
        Extension::Zbb => Some(logic),
        Extension::Zbs => Some(single_bits),
        Extension::Zicond => Some(conditions),
        // Selection assumes multiplication and division, and the encoder compresses.
        Extension::M | Extension::Zmmul | Extension::C => None,
        Extension::A | Extension::F | Extension::D => None,
    }
}

pub fn has_rules(target: Target) -> bool {
    target.extensions.iter().any(|extension| rules(extension).is_some())
}

pub fn run(_: &Context, mut module: Module) -> Module {
    let target = module.target;
    let rules: Vec<Rules> = target.extensions.iter().filter_map(rules).collect();
    for function in &mut module.functions {
        let mut origins = Origins::new(function);
        for block in &function.blocks {
            for instr in &mut function.instrs[block.body] {
                if let Instr::Basic(node) = instr {
                    let site = Site { origins: &origins, block: block.label, target };
                    site.improve(node.inst().unaliased(), &rules)
                        .into_iter()
                        .for_each(|better| *node = Basic::new(node.span, better));
                }
                origins.pass(instr, block.label);
            }
        }
    }
    module
}

struct Site<'o> {
    origins: &'o Origins,
    block: Label,
    target: Target,
}

impl Site<'_> {
    fn improve(&self, inst: Code, rules: &[Rules]) -> Option<Code> {
        let commutes = matches!(inst.op, Op::Add | Op::And | Op::Or | Op::Xor | Op::Mul);
        let ways = [Some(inst), commutes.then_some(Inst { rs1: inst.rs2, rs2: inst.rs1, ..inst })];
        let found =
            ways.into_iter().flatten().flat_map(|way| rules.iter().filter_map(move |rule| rule(self, way)));
        found.into_iter().find(|better| better.op.exists_on(self.target))
    }

    /// The instruction that wrote the register, if it is an `op` whose result has no other use.
    fn only(&self, register: Register, op: Op) -> Option<Code> {
        self.origins
            .writer(register, self.block)
            .filter(|inst| inst.op == op && self.origins.is_read_once(register))
    }

    /// The register of which this is the complement.
    fn complemented(&self, register: Register) -> Option<Register> {
        self.only(register, Op::Xori).filter(|inst| inst.imm == -1).map(|inst| inst.rs1)
    }

    /// The register that says which bit of this one is its only one.
    fn bit_number(&self, register: Register) -> Option<Register> {
        self.only(register, Op::Sll)
            .filter(|shift| self.origins.number(shift.rs1) == Some(1))
            .map(|shift| shift.rs2)
    }

    /// The register whose low `bits` the instruction keeps, by a mask or by two shifts.
    fn masked(&self, inst: Code, bits: i64) -> Option<Register> {
        let spare = i64::from(self.target.register_bits()) - bits;
        match inst.op {
            Op::And if self.origins.number(inst.rs2) == Some((1 << bits) - 1) => Some(inst.rs1),
            Op::Srli if inst.imm == spare => {
                self.only(inst.rs1, Op::Slli).filter(|up| up.imm == spare).map(|up| up.rs1)
            }
            _ => None,
        }
    }
}

fn addresses(site: &Site, inst @ Inst { op, rd, rs1, rs2, imm, .. }: Code) -> Option<Code> {
    let low_word = |register| site.only(register, Op::ZextW).map(|extension| extension.rs1);
    let scaled = |action: fn(Alu) -> Action, count: i64, index, base| {
        Some(Inst::registers(Op::find(action(Alu::ShiftAdd(count.try_into().ok()?)), true)?, rd, index, base))
    };
    match op {
        Op::Add => (site
            .only(rs2, Op::Slli)
            .and_then(|shift| scaled(Action::Compute, shift.imm, shift.rs1, rs1)))
        .or_else(|| {
            site.only(rs2, Op::SlliUw).and_then(|it| scaled(Action::ComputeUnsignedWord, it.imm, it.rs1, rs1))
        })
        .or_else(|| Some(Inst::registers(Op::AddUw, rd, low_word(rs2)?, rs1))),
        Op::Slli => Some(Inst::immediate(Op::SlliUw, rd, low_word(rs1)?, imm)),
        Op::Mul => match site.origins.number(rs2)? {
            factor @ (3 | 5 | 9) => scaled(Action::Compute, factor.ilog2().into(), rs1, rs1),
            _ => None,
        },
        _ => Some(Inst::immediate(Op::ZextW, rd, site.masked(inst, 32)?, 0)),
    }
}

fn logic(site: &Site, inst @ Inst { op, rd, rs1, rs2, imm, .. }: Code) -> Option<Code> {
    let rotation = |up, down, rotate, bits| {
        let (up, down) = (site.only(rs1, up)?, site.only(rs2, down)?);
        (up.rs1 == down.rs1 && up.imm + down.imm == bits)
            .then(|| Inst::immediate(rotate, rd, up.rs1, down.imm))
    };
    match (op, site.complemented(rs2)) {
        (Op::And, Some(other)) => Some(Inst::registers(Op::Andn, rd, rs1, other)),
        (Op::Or, Some(other)) => Some(Inst::registers(Op::Orn, rd, rs1, other)),
        (Op::Or, None) => rotation(Op::Slli, Op::Srli, Op::Rori, site.target.register_bits().into())
            .or_else(|| rotation(Op::Slliw, Op::Srliw, Op::Roriw, 32)),
        (Op::Xori, _) if imm == -1 => site.only(rs1, Op::Xor).map(|xor| Inst { op: Op::Xnor, rd, ..xor }),
        _ => Some(Inst::immediate(Op::ZextH, rd, site.masked(inst, 16)?, 0)),
    }
}

fn single_bits(site: &Site, Inst { op, rd, rs1, rs2, imm, .. }: Code) -> Option<Code> {
    let (on_register, on_immediate, flip) = match op {
        Op::Or => (Op::Bset, Op::Bseti, 0),
        Op::Xor => (Op::Binv, Op::Binvi, 0),
        Op::And => (Op::Bclr, Op::Bclri, -1),
        Op::Andi if imm == 1 => {
            let by = |shift, op| site.only(rs1, shift).map(|shift| Inst { op, rd, ..shift });
            return by(Op::Srli, Op::Bexti).or_else(|| by(Op::Srl, Op::Bext));
        }
        _ => return None,
    };
    if let Some(mask) = site.origins.number(rs2).filter(|&mask| !fits(mask)) {
        let bit = (mask ^ flip) as u64 & u64::MAX >> (64 - site.target.register_bits());
        return bit.is_power_of_two().then(|| Inst::immediate(on_immediate, rd, rs1, bit.ilog2().into()));
    }
    let bit = if op == Op::And { site.complemented(rs2)? } else { rs2 };
    Some(Inst::registers(on_register, rd, rs1, site.bit_number(bit)?))
}

/// A mask that is made by negating a comparison.
fn conditions(site: &Site, Inst { op, rd, rs1, rs2, .. }: Code) -> Option<Code> {
    let negation = site
        .origins
        .writer(rs2, site.block)
        .filter(|it| op == Op::And && it.op == Op::Sub && it.rs1 == ZERO)?;
    let comparison = site.origins.writer(negation.rs2, site.block)?;
    let is_bit = matches!(comparison.op.action(), Action::Compute(Alu::Slt | Alu::Sltu));
    is_bit.then(|| Inst::registers(Op::CzeroEqz, rd, rs1, negation.rs2))
}
