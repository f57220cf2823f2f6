//! The table of the IR's operators: each one's spelling, class, cost and meaning.
//!
//! Claim: each operator has one meaning, that of its row. The interpreter and the folder run the meanings. The checks
//! and the C back end match on the operator with no wildcard, and tests hold what they say to this table.

use super::ValueType;

/// What follows from an operator's kind, at any width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// The low bits of the result depend only on the low bits of the operands.
    Ring,
    /// Each bit depends only on that bit of the operands.
    Bitwise,
    /// The count is taken modulo the width.
    Shift,
    HighProduct,
    /// Undefined for a divisor of zero.
    Division,
    /// Gives one of its operands.
    Choice,
    /// Gives 1 or 0.
    Comparison,
    /// Joins the low halves of its operands.
    Pack,
}

/// Calls `$with!` on the table. A row with `of PLAIN` is a *narrow* operator: it is that one on the low
/// 32 bits of its operands, with the result sign-extended.
#[macro_export]
macro_rules! operator_table {
    ($with:ident) => {
        $with! {
            // spelling, class, whether it commutes, cycles on a simple core, meaning
            Add = "add", Ring, true, 1, |a, b| a.wrapping_add(b);
            Sub = "sub", Ring, false, 1, |a, b| a.wrapping_sub(b);
            Mul = "mul", Ring, true, 3, |a, b| a.wrapping_mul(b);
            Mulh = "mulh", HighProduct, true, 3, |a, b| ((i128::from(a) * i128::from(b)) >> 64) as i64;
            Mulhu = "mulhu", HighProduct, true, 3, |a, b| ((u128::from(a as u64) * u128::from(b as u64)) >> 64) as i64;
            Div = "div", Division, false, 32, |a, b| a.wrapping_div(b);
            Divu = "divu", Division, false, 32, |a, b| (a as u64 / b as u64) as i64;
            Rem = "rem", Division, false, 32, |a, b| a.wrapping_rem(b);
            Remu = "remu", Division, false, 32, |a, b| (a as u64 % b as u64) as i64;
            And = "and", Bitwise, true, 1, |a, b| a & b;
            Or = "or", Bitwise, true, 1, |a, b| a | b;
            Xor = "xor", Bitwise, true, 1, |a, b| a ^ b;
            Shl = "shl", Shift, false, 1, |a, b| a.wrapping_shl(b as u32);
            Shr = "shr", Shift, false, 1, |a, b| (a as u64).wrapping_shr(b as u32) as i64;
            Sar = "sar", Shift, false, 1, |a, b| a.wrapping_shr(b as u32);
            Min = "min", Choice, true, 2, |a, b| a.min(b);
            Max = "max", Choice, true, 2, |a, b| a.max(b);
            Minu = "minu", Choice, true, 2, |a, b| (a as u64).min(b as u64) as i64;
            Maxu = "maxu", Choice, true, 2, |a, b| (a as u64).max(b as u64) as i64;
            Eq = "eq", Comparison, true, 1, |a, b| (a == b).into();
            Ne = "ne", Comparison, true, 1, |a, b| (a != b).into();
            Lt = "lt", Comparison, false, 1, |a, b| (a < b).into();
            Le = "le", Comparison, false, 1, |a, b| (a <= b).into();
            Ltu = "ltu", Comparison, false, 1, |a, b| ((a as u64) < b as u64).into();
            Leu = "leu", Comparison, false, 1, |a, b| (a as u64 <= b as u64).into();
            Addw = "addw" of Add, Ring, true, 1, |a, b| (a as i32).wrapping_add(b as i32).into();
            Subw = "subw" of Sub, Ring, false, 1, |a, b| (a as i32).wrapping_sub(b as i32).into();
            Mulw = "mulw" of Mul, Ring, true, 3, |a, b| (a as i32).wrapping_mul(b as i32).into();
            Shlw = "shlw" of Shl, Shift, false, 1, |a, b| (a as i32).wrapping_shl(b as u32).into();
            Shrw = "shrw" of Shr, Shift, false, 1, |a, b| ((a as u32).wrapping_shr(b as u32) as i32).into();
            Sarw = "sarw" of Sar, Shift, false, 1, |a, b| (a as i32).wrapping_shr(b as u32).into();
            Divw = "divw" of Div, Division, false, 32, |a, b| (a as i32).wrapping_div(b as i32).into();
            Divuw = "divuw" of Divu, Division, false, 32, |a, b| ((a as u32 / b as u32) as i32).into();
            Remw = "remw" of Rem, Division, false, 32, |a, b| (a as i32).wrapping_rem(b as i32).into();
            Remuw = "remuw" of Remu, Division, false, 32, |a, b| ((a as u32 % b as u32) as i32).into();
            Mulhw = "mulhw" of Mulh, HighProduct, true, 3, |a, b| (i64::from(a as i32) * i64::from(b as i32)) >> 32;
            Mulhuw = "mulhuw" of Mulhu, HighProduct, true, 3, |a, b| (u64::from(a as u32) * u64::from(b as u32)) as i64 >> 32;
            Pack = "pack", Pack, false, 0, |a, b| b << 32 | i64::from(a as u32);
        }
    };
}

struct Row {
    plain: Option<BinOp>,
    class: Class,
    commutes: bool,
    cycles: u32,
    meaning: fn(i64, i64) -> i64,
}

macro_rules! define {
    ($($name:ident = $text:literal $(of $plain:ident)?, $class:ident, $commutes:literal, $cycles:literal, $meaning:expr;)*) => {
        crate::keywords! {
            /// An operator of the sysi IR, on two words.
            pub enum BinOp { $($name = $text),* }
        }

        const ROWS: &[Row] = &[$(Row {
            plain: define!(@plain $($plain)?),
            class: Class::$class,
            commutes: $commutes,
            cycles: $cycles,
            meaning: $meaning,
        }),*];
    };
    (@plain) => { None };
    (@plain $plain:ident) => { Some(BinOp::$plain) };
}

operator_table!(define);

/// When the upper half of an operand matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upper {
    Never,
    /// Only if that of the result does.
    WithResult,
    Always,
}

impl BinOp {
    #[inline]
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// `None` for a division by zero, which is undefined. A quotient that is too large wraps.
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        let divisor = if self.is_narrow() { (b as i32).into() } else { b };
        (divisor != 0 || !self.is_division()).then(|| (self.row().meaning)(a, b))
    }

    #[inline]
    pub fn class(self) -> Class {
        self.row().class
    }

    pub fn cycles(self) -> u32 {
        self.row().cycles
    }

    #[inline]
    pub fn is_division(self) -> bool {
        self.class() == Class::Division
    }

    #[inline]
    pub fn is_comparison(self) -> bool {
        self.class() == Class::Comparison
    }

    #[inline]
    pub fn is_narrow(self) -> bool {
        self.row().plain.is_some()
    }

    #[inline]
    pub fn is_commutative(self) -> bool {
        self.row().commutes
    }

    /// The operator that a narrow one is on 32 bits; any other, itself.
    pub fn plain(self) -> BinOp {
        self.row().plain.unwrap_or(self)
    }

    /// The operator that is this one on two values of type `i32`, modulo 2^32.
    pub fn on_halves(self) -> BinOp {
        BinOp::ALL.iter().copied().find(|narrow| narrow.row().plain == Some(self)).unwrap_or(self)
    }

    /// Whether a module may have it only if its target keeps a word in two registers.
    pub fn is_for_halves(self) -> bool {
        self.class() == Class::Pack || self.class() == Class::HighProduct && self.is_narrow()
    }

    /// The closest type of the result. `count` is the right operand, if that is a constant.
    pub fn result_type(self, operands: [ValueType; 2], count: Option<i64>) -> ValueType {
        let is_i32 = self.is_narrow()
            || match self.class() {
                Class::Comparison => true,
                Class::Bitwise | Class::Choice => operands == [ValueType::I32; 2],
                Class::Shift => self == BinOp::Sar && matches!(count, Some(32..64)),
                Class::Ring | Class::HighProduct | Class::Division | Class::Pack => false,
            };
        if is_i32 { ValueType::I32 } else { ValueType::I64 }
    }

    /// For each operand, when its upper half matters.
    pub fn reads_upper(self, count: Option<i64>) -> [Upper; 2] {
        match self.class() {
            _ if self.is_narrow() => [Upper::Never; 2],
            Class::Pack => [Upper::Never; 2],
            Class::Ring | Class::Bitwise => [Upper::WithResult; 2],
            Class::Shift if self == BinOp::Shl && matches!(count, Some(0..32)) => {
                [Upper::WithResult, Upper::Never]
            }
            Class::Shift => [Upper::Always, Upper::Never],
            Class::HighProduct | Class::Division | Class::Choice | Class::Comparison => [Upper::Always; 2],
        }
    }
}
