//! What the pseudo-instructions of several instructions become.
//!
//! Claim: a sequence does what its pseudo-instruction does, and writes no register but its result and the scratch one.
//! In compiled code that is proved, on the decoded bytes. In assembly it is trusted.

use smallvec::{SmallVec, smallvec};

use super::{Action, Alu, FULL_SIZE, Form, Fpu, Inst, Op, Reg, sign_extend};
use sysi_base::{Extension, Float, Target, Xlen};

pub type Sequence = SmallVec<[Inst; 4]>;

/// The distance of a branch that skips one instruction, where neither is compressed.
pub const SKIP_ONE: i64 = 2 * FULL_SIZE as i64;

/// The expansion needs a register of its own, and was given none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NeedsScratch;

/// The immediates of a `lui` or `auipc` and of the instruction after it that add up to `offset`.
pub fn split_offset(offset: i64) -> (i64, i64) {
    let low = sign_extend(offset as u64, 12);
    (offset.wrapping_sub(low) >> 12 & 0xF_FFFF, low)
}

/// The shortest way we know to put `value` in `rd`, using no other register.
pub fn load_immediate(rd: Reg, value: i64, target: Target) -> Sequence {
    let mut best = match target.xlen() {
        Xlen::X32 => load_32(rd, value as i32, Op::Addi),
        Xlen::X64 => load_64(rd, value),
    };
    if best.len() > 1 && target.has(Extension::Zbs) && value.count_ones() == 1 {
        return smallvec![Inst::immediate(Op::Bseti, rd, Reg::ZERO, value.trailing_zeros().into())];
    }
    let mut consider = |start: i64, op: Op, imm: i64| {
        if best.len() > 2 {
            let mut other = load_64(rd, start);
            other.push(Inst::immediate(op, rd, rd, imm));
            if other.len() < best.len() {
                best = other;
            }
        }
    };
    let (trailing, leading) = (value.trailing_zeros() % 64, value.leading_zeros() % 64);
    consider(value >> trailing, Op::Slli, trailing.into());
    consider(value << leading, Op::Srli, leading.into());
    consider(value << leading | !(-1 << leading), Op::Srli, leading.into());
    consider(!value, Op::Xori, -1);
    best
}

fn load_32(rd: Reg, value: i32, add: Op) -> Sequence {
    match split_offset(value.into()) {
        (0, low) => smallvec![Inst::immediate(Op::Addi, rd, Reg::ZERO, low)],
        (high, 0) => smallvec![Inst::constant(Op::Lui, rd, high)],
        (high, low) => smallvec![Inst::constant(Op::Lui, rd, high), Inst::immediate(add, rd, rd, low)],
    }
}

fn load_64(rd: Reg, value: i64) -> Sequence {
    if let Ok(value) = i32::try_from(value) {
        return load_32(rd, value, Op::Addiw);
    }
    let low = sign_extend(value as u64, 12);
    let high = value.wrapping_sub(low);
    let mut shift = high.trailing_zeros();
    // A `lui` supplies twelve of the zeros for nothing.
    if !(-2048..2048).contains(&(high >> shift)) && i32::try_from(high >> (shift - 12)).is_ok() {
        shift -= 12;
    }
    let mut code = load_64(rd, high >> shift);
    code.push(Inst::immediate(Op::Slli, rd, rd, shift.into()));
    code.extend((low != 0).then(|| Inst::immediate(Op::Addi, rd, rd, low)));
    code
}

/// Through an integer register, and on RV32 for an `f64` through the stack as well.
fn load_float(
    rd: Reg,
    format: Float,
    bits: i64,
    target: Target,
    scratch: Option<Reg>,
) -> Result<Sequence, NeedsScratch> {
    let [convert, transfer] =
        if format == Float::F32 { [Op::FcvtSW, Op::FmvWX] } else { [Op::FcvtDW, Op::FmvDX] };
    if bits == 0 {
        let op = if transfer.exists_on(target) { transfer } else { convert };
        return Ok(smallvec![Inst::immediate(op, rd, Reg::ZERO, 0)]);
    }
    let scratch = scratch.ok_or(NeedsScratch)?;
    if transfer.exists_on(target) {
        let mut code = load_immediate(scratch, format.width().extend(bits), target);
        code.push(Inst::immediate(transfer, rd, scratch, 0));
        return Ok(code);
    }
    let mut code: Sequence = smallvec![Inst::immediate(Op::Addi, Reg::SP, Reg::SP, -16)];
    for (half, offset) in [(bits, 0), (bits >> 32, 4)] {
        code.extend(load_immediate(scratch, target.wrap(half), target));
        code.push(Inst::sources(Op::Sw, Reg::SP, scratch, offset));
    }
    code.extend([Inst::immediate(Op::Fld, rd, Reg::SP, 0), Inst::immediate(Op::Addi, Reg::SP, Reg::SP, 16)]);
    Ok(code)
}

impl Inst {
    /// The real instructions that this stands for. `scratch` may be overwritten. The two
    /// instructions of `la`, `call` and `tail` are given the distance in `imm`.
    pub fn expand(self, target: Target, scratch: Option<Reg>) -> Result<Sequence, NeedsScratch> {
        let Form::Sequence(action) = self.op.row().form else { return Ok(smallvec![self.unaliased()]) };
        if let Some(real) = self.natively(target) {
            return Ok(smallvec![real]);
        }
        let Inst { rd, rs1, imm, .. } = self;
        let (high, low) = split_offset(imm);
        let relative = |base, op, rd| {
            smallvec![Inst::constant(Op::Auipc, base, high), Inst::immediate(op, rd, base, low)]
        };
        let extend = |bytes: u8, right| {
            let count = i64::from(target.register_bytes() - u32::from(bytes)) * 8;
            smallvec![Inst::immediate(Op::Slli, rd, rs1, count), Inst::immediate(right, rd, rd, count)]
        };
        let choose = |alu, a, b| match Inst::registers(Op::find(action, true).unwrap_or(self.op), rd, a, b)
            .natively(target)
        {
            Some(real) => smallvec![real],
            None => choose(alu, rd, a, b),
        };
        Ok(match action {
            Action::Constant => load_immediate(rd, imm, target),
            Action::Address => relative(rd, Op::Addi, rd),
            Action::Call => relative(Reg::RA, Op::Jalr, Reg::RA),
            Action::TailCall => relative(Reg::T1, Op::Jalr, Reg::ZERO),
            Action::Extend(bytes) => extend(bytes, Op::Srai),
            Action::ExtendUnsigned(bytes) => extend(bytes, Op::Srli),
            Action::Compute(alu) if self.op.has_rs2() => choose(alu, rs1, self.rs2),
            Action::Compute(alu) if imm == 0 || rd == Reg::ZERO => choose(alu, rs1, Reg::ZERO),
            Action::Compute(alu) => {
                let bound =
                    if rd == rs1 { scratch.filter(|&reg| reg != rd).ok_or(NeedsScratch)? } else { rd };
                load_immediate(bound, imm, target).into_iter().chain(choose(alu, rs1, bound)).collect()
            }
            Action::Float(Fpu::Literal(format)) => load_float(rd, format, imm, target, scratch)?,
            Action::Float(_)
            | Action::ComputeWord(_)
            | Action::ComputeUnsignedWord(_)
            | Action::Load(_)
            | Action::LoadUnsigned(_)
            | Action::Store(_)
            | Action::Upper
            | Action::UpperPc
            | Action::Branch(_)
            | Action::JumpAndLink
            | Action::JumpAndLinkRegister
            | Action::LoadReserved(_)
            | Action::StoreConditional(_)
            | Action::Atomic(..)
            | Action::CsrWrite
            | Action::CsrSet
            | Action::CsrClear
            | Action::System => {
                unreachable!("`{}` has no expansion", self.op.mnemonic())
            }
        })
    }

    /// The one instruction of an extension that does what this pseudo-instruction does.
    fn natively(self, target: Target) -> Option<Inst> {
        let is_same = |op: &Op| !op.is_pseudo() && op.row().fields == self.op.row().fields;
        let real = Op::named(self.op.mnemonic()).iter().copied().find(is_same);
        let op = real.or((self.op == Op::ZextW).then_some(Op::AddUw))?;
        op.exists_on(target).then_some(Inst { op, ..self })
    }
}

/// `rd = min(a, b)` or the like: `rd` takes one operand, and a branch skips the move of the other.
fn choose(alu: Alu, rd: Reg, a: Reg, b: Reg) -> Sequence {
    let (kept, other) = if rd == b { (b, a) } else { (a, b) };
    let at_least = if matches!(alu, Alu::Min | Alu::Max) { Op::Bge } else { Op::Bgeu };
    let (big, small) = if matches!(alu, Alu::Max | Alu::Maxu) { (kept, other) } else { (other, kept) };
    let mut code: Sequence = (rd != kept).then(|| Inst::mv(rd, kept).unaliased()).into_iter().collect();
    code.extend([Inst::sources(at_least, big, small, SKIP_ONE), Inst::mv(rd, other).unaliased()]);
    code
}
