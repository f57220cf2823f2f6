//! What the arithmetic instructions and the branches compute.
//!
//! A register is held as a `u64`. On RV32 that is its 32 bits sign-extended, which keeps both the
//! signed and the unsigned order.
//!
//! Claim: each is the operation of the RISC-V manual, for every operand, a divisor of zero too. That is tested against
//! QEMU.

/// The low `bits` bits of `value`, as a signed number.
#[inline(always)]
pub const fn sign_extend(value: u64, bits: u32) -> i64 {
    (value << (64 - bits)) as i64 >> (64 - bits)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Alu {
    Add,
    Sub,
    And,
    Or,
    Xor,
    Sll,
    Srl,
    Sra,
    Slt,
    Sltu,
    Mul,
    Mulh,
    Mulhsu,
    Mulhu,
    Div,
    Divu,
    Rem,
    Remu,
    Min,
    Max,
    Minu,
    Maxu,
    /// `(a << count) + b`.
    ShiftAdd(u8),
    /// `a & !b`, `a | !b` and `a ^ !b`.
    Andn,
    Orn,
    Xnor,
    Rol,
    Ror,
    /// Clears, extracts, inverts or sets bit `b` of `a`.
    Bclr,
    Bext,
    Binv,
    Bset,
    /// Zero if `b` is zero, or if it is not; otherwise `a`.
    CzeroEqz,
    CzeroNez,
    /// These five ignore `b`.
    Clz,
    Ctz,
    Cpop,
    /// Each byte that is not zero becomes all ones.
    OrcB,
    Rev8,
}

impl Alu {
    /// The operation on the low `bits` (32 or 64) bits of each operand, sign-extended.
    #[inline(always)]
    pub fn apply(self, a: u64, b: u64, bits: u32) -> u64 {
        let (signed_a, signed_b) = (sign_extend(a, bits), sign_extend(b, bits));
        let mask = u64::MAX >> (64 - bits);
        let (a, b) = (a & mask, b & mask);
        let count = b & u64::from(bits - 1);
        let result = match self {
            Alu::Add => a.wrapping_add(b),
            Alu::Sub => a.wrapping_sub(b),
            Alu::And => a & b,
            Alu::Or => a | b,
            Alu::Xor => a ^ b,
            Alu::Sll => a << count,
            Alu::Srl => a >> count,
            Alu::Sra => (signed_a >> count) as u64,
            Alu::Slt => u64::from(signed_a < signed_b),
            Alu::Sltu => u64::from(a < b),
            Alu::Mul => a.wrapping_mul(b),
            Alu::Mulh => ((i128::from(signed_a) * i128::from(signed_b)) >> bits) as u64,
            Alu::Mulhsu => ((i128::from(signed_a) * i128::from(b)) >> bits) as u64,
            Alu::Mulhu => ((u128::from(a) * u128::from(b)) >> bits) as u64,
            Alu::Div | Alu::Divu if b == 0 => u64::MAX,
            Alu::Rem | Alu::Remu if b == 0 => a,
            Alu::Div => signed_a.wrapping_div(signed_b) as u64,
            Alu::Divu => a / b,
            Alu::Rem => signed_a.wrapping_rem(signed_b) as u64,
            Alu::Remu => a % b,
            Alu::Min => signed_a.min(signed_b) as u64,
            Alu::Max => signed_a.max(signed_b) as u64,
            Alu::Minu => a.min(b),
            Alu::Maxu => a.max(b),
            Alu::ShiftAdd(count) => (a << count).wrapping_add(b),
            Alu::Andn => a & !b,
            Alu::Orn => a | !b,
            Alu::Xnor => a ^ !b,
            Alu::Rol => a << count | a >> 1 >> (u64::from(bits - 1) - count),
            Alu::Ror => a >> count | a << 1 << (u64::from(bits - 1) - count),
            Alu::Bclr => a & !(1 << count),
            Alu::Bext => a >> count & 1,
            Alu::Binv => a ^ 1 << count,
            Alu::Bset => a | 1 << count,
            Alu::CzeroEqz => a * u64::from(b != 0),
            Alu::CzeroNez => a * u64::from(b == 0),
            Alu::Clz => (a.leading_zeros() - (64 - bits)).into(),
            Alu::Ctz => a.trailing_zeros().min(bits).into(),
            Alu::Cpop => a.count_ones().into(),
            Alu::OrcB => u64::from_le_bytes(a.to_le_bytes().map(|byte| if byte == 0 { 0 } else { 0xFF })),
            Alu::Rev8 => a.swap_bytes() >> (64 - bits),
        };
        sign_extend(result, bits) as u64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Eq,
    Ne,
    Lt,
    Ge,
    Ltu,
    Geu,
}

impl Condition {
    #[inline(always)]
    pub fn holds(self, a: u64, b: u64) -> bool {
        match self {
            Condition::Eq => a == b,
            Condition::Ne => a != b,
            Condition::Lt => (a as i64) < b as i64,
            Condition::Ge => a as i64 >= b as i64,
            Condition::Ltu => a < b,
            Condition::Geu => a >= b,
        }
    }

    pub fn negated(self) -> Condition {
        match self {
            Condition::Eq => Condition::Ne,
            Condition::Ne => Condition::Eq,
            Condition::Lt => Condition::Ge,
            Condition::Ge => Condition::Lt,
            Condition::Ltu => Condition::Geu,
            Condition::Geu => Condition::Ltu,
        }
    }
}
