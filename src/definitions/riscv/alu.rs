//! What the arithmetic instructions and the branches compute.
//!
//! A register is held as a `u64`. On RV32 that is its 32 bits sign-extended, which keeps both the
//! signed and the unsigned order.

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
