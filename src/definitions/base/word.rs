//! Operations on 64-bit words, and the memory that holds them.

use std::fmt;

use super::keyword::keywords;
use super::name::Name;

keywords! {
    /// The size of an access, and how a load extends it to a word.
    pub enum Width { I8 = "i8", U8 = "u8", I16 = "i16", U16 = "u16", I32 = "i32", U32 = "u32", I64 = "i64" }
}

impl Width {
    pub fn of(bytes: u32, signed: bool) -> Width {
        Width::ALL[(2 * bytes.ilog2() as usize + usize::from(!signed)).min(Width::I64 as usize)]
    }

    pub fn bytes(self) -> u32 {
        1 << (self as u32 / 2)
    }

    pub fn bits(self) -> u32 {
        8 * self.bytes()
    }

    pub fn is_signed(self) -> bool {
        (self as u32).is_multiple_of(2)
    }

    /// The word whose low bits, of this width, are set.
    pub fn mask(self) -> i64 {
        (u64::MAX >> (64 - self.bits())) as i64
    }

    /// What a load gives after `word` was stored.
    pub fn extend(self, word: i64) -> i64 {
        let spare = 64 - self.bits();
        if self.is_signed() { word << spare >> spare } else { word & self.mask() }
    }

    /// The least and the greatest word that a load can give.
    pub fn range(self) -> (i64, i64) {
        let half = (self.mask() as u64 >> 1) as i64;
        if self.is_signed() { (!half, half) } else { (0, self.mask()) }
    }
}

keywords! {
    /// An operator of the sysi IR. Comparisons give 0 or 1, and shifts take their count modulo the
    /// width. The `w` forms work on the low 32 bits and sign-extend the result, as RV64's do.
    pub enum BinOp {
        Add = "add", Sub = "sub", Mul = "mul", Mulh = "mulh", Mulhu = "mulhu",
        Div = "div", Divu = "divu", Rem = "rem", Remu = "remu",
        And = "and", Or = "or", Xor = "xor", Shl = "shl", Shr = "shr", Sar = "sar",
        Min = "min", Max = "max", Minu = "minu", Maxu = "maxu",
        Eq = "eq", Ne = "ne", Lt = "lt", Le = "le", Ltu = "ltu", Leu = "leu",
        Addw = "addw", Subw = "subw", Mulw = "mulw", Shlw = "shlw", Shrw = "shrw", Sarw = "sarw",
        Divw = "divw", Divuw = "divuw", Remw = "remw", Remuw = "remuw",
    }
}

impl BinOp {
    /// `None` for a division by zero, which is undefined. A quotient that is too large wraps.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        use BinOp::*;
        let (ua, ub, a32, b32) = (a as u64, b as u64, a as i32, b as i32);
        Some(match self {
            Div | Divu | Rem | Remu if b == 0 => return None,
            Divw | Divuw | Remw | Remuw if b32 == 0 => return None,
            Add => a.wrapping_add(b),
            Sub => a.wrapping_sub(b),
            Mul => a.wrapping_mul(b),
            Mulh => ((i128::from(a) * i128::from(b)) >> 64) as i64,
            Mulhu => ((u128::from(ua) * u128::from(ub)) >> 64) as i64,
            Div => a.wrapping_div(b),
            Divu => (ua / ub) as i64,
            Rem => a.wrapping_rem(b),
            Remu => (ua % ub) as i64,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            Shl => a.wrapping_shl(b as u32),
            Shr => ua.wrapping_shr(b as u32) as i64,
            Sar => a.wrapping_shr(b as u32),
            Min => a.min(b),
            Max => a.max(b),
            Minu => ua.min(ub) as i64,
            Maxu => ua.max(ub) as i64,
            Eq => (a == b).into(),
            Ne => (a != b).into(),
            Lt => (a < b).into(),
            Le => (a <= b).into(),
            Ltu => (ua < ub).into(),
            Leu => (ua <= ub).into(),
            Addw => a32.wrapping_add(b32).into(),
            Subw => a32.wrapping_sub(b32).into(),
            Mulw => a32.wrapping_mul(b32).into(),
            Shlw => a32.wrapping_shl(b as u32).into(),
            Shrw => ((a as u32).wrapping_shr(b as u32) as i32).into(),
            Sarw => a32.wrapping_shr(b as u32).into(),
            Divw => a32.wrapping_div(b32).into(),
            Divuw => ((a as u32 / b as u32) as i32).into(),
            Remw => a32.wrapping_rem(b32).into(),
            Remuw => ((a as u32 % b as u32) as i32).into(),
        })
    }

    pub fn is_division(self) -> bool {
        (BinOp::Div..=BinOp::Remu).contains(&self) || self >= BinOp::Divw
    }

    pub fn is_comparison(self) -> bool {
        (BinOp::Eq..=BinOp::Leu).contains(&self)
    }

    /// Whether it reads only the low 32 bits of its operands.
    pub fn is_narrow(self) -> bool {
        self >= BinOp::Addw
    }

    pub fn is_commutative(self) -> bool {
        use BinOp::*;
        matches!(
            self,
            Add | Mul | Mulh | Mulhu | And | Or | Xor | Min | Max | Minu | Maxu | Eq | Ne | Addw | Mulw
        )
    }
}

/// Which memory an access touches. While a function runs, a byte that it writes through one
/// region is not reached through another, so each can be thought of as a memory of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Region {
    /// The elements of every owned buffer and row of cells.
    Heap,
    /// Every global. A `shared` parameter's region is part of this memory too.
    Shared,
    Const,
    /// The slot of this name, or else what the parameter of this name points at.
    Named(Name),
}

impl Region {
    /// The name of the parameter that says where a large result goes.
    pub fn result_name() -> Name {
        Name::new("#result")
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Region::Heap => write!(f, "heap"),
            Region::Shared => write!(f, "shared"),
            Region::Const => write!(f, "const"),
            Region::Named(name) => write!(f, "@{name}"),
        }
    }
}
