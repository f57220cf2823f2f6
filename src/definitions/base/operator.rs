//! The operators of sysp, and their meaning on numbers.
//!
//! Claim: `apply` gives the exact result, wrapped for a word, or the obligation that is broken. It computes in 128 bits
//! and checks each step.

use super::Code;
use super::keyword::keywords;
use super::types::{Scalar, Type};

keywords! {
    pub enum Op {
        Add = "+", Sub = "-", Mul = "*", Div = "/", Rem = "%", Min = "min", Max = "max",
        And = "&", Or = "|", Xor = "^", Shl = "<<", Shr = ">>",
        Lt = "<", Le = "<=", Gt = ">", Ge = ">=", Eq = "=", Ne = "!=",
    }
}

keywords! {
    pub enum UnaryOp { Negate = "neg", Complement = "~", Not = "not" }
}

keywords! {
    pub enum Connective { And = "and", Or = "or", Implies = "=>" }
}

keywords! {
    pub enum Conversion { As = "as", Wrap = "wrap" }
}

keywords! {
    pub enum Quantifier { Forall = "forall", Exists = "exists", Sum = "sum" }
}

keywords! {
    /// The operators that only specifications have, and their ways to make a value.
    pub enum SpecOp {
        SeqOf = "seq-of", Concat = "concat", Update = "update", Count = "count", Permutation = "permutation",
        Pow = "pow", New = "#new", Zero = "#zero",
    }
}

/// A number, or the code of the obligation that computing it breaks.
pub type Outcome = Result<i128, Code>;

/// An exact result as a value of `ty`. For `int`, `overflow` means that 128 bits were too few.
fn fit(ty: Type, exact: Option<i128>) -> Outcome {
    match (ty.scalar(), exact) {
        (Some(scalar), Some(value)) if scalar.is_word() => Ok(scalar.wrap(value)),
        (scalar, Some(value)) if scalar.is_none_or(|scalar| scalar.holds(value)) => Ok(value),
        _ => Err(Code::Overflow),
    }
}

#[derive(PartialEq)]
enum Family {
    Arithmetic,
    Bitwise,
    Shift,
    Comparison,
}

impl Op {
    fn family(self) -> Family {
        match self {
            Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem | Op::Min | Op::Max => Family::Arithmetic,
            Op::And | Op::Or | Op::Xor => Family::Bitwise,
            Op::Shl | Op::Shr => Family::Shift,
            Op::Lt | Op::Le | Op::Gt | Op::Ge | Op::Eq | Op::Ne => Family::Comparison,
        }
    }

    pub fn is_comparison(self) -> bool {
        self.family() == Family::Comparison
    }

    pub fn is_shift(self) -> bool {
        self.family() == Family::Shift
    }

    pub fn is_on_bits(self) -> bool {
        match self.family() {
            Family::Bitwise | Family::Shift => true,
            Family::Arithmetic | Family::Comparison => false,
        }
    }

    /// Whether it takes numbers of this type. A signed integer has no bits, but can be halved.
    pub fn takes(self, ty: Type) -> bool {
        ty == Type::Int
            || ty.scalar().is_some_and(|ty| !ty.is_signed() || !self.is_on_bits() || self == Op::Shr)
    }

    pub fn result(self, operands: Type) -> Type {
        if self.is_comparison() { Type::Bool } else { operands }
    }

    /// Applies the operator to two numbers of type `ty`. A `bool` is 0 or 1.
    pub fn apply(self, ty: Type, a: i128, b: i128) -> Outcome {
        match self {
            Op::Add => fit(ty, a.checked_add(b)),
            Op::Sub => fit(ty, a.checked_sub(b)),
            Op::Mul if ty.is_word() => fit(ty, Some(a.wrapping_mul(b))),
            Op::Mul => fit(ty, a.checked_mul(b)),
            Op::Div | Op::Rem if b == 0 => Err(Code::DivZero),
            Op::Div => fit(ty, a.checked_div(b)),
            Op::Rem => fit(ty, a.checked_div(b)).map(|_| a % b),
            Op::Min => Ok(a.min(b)),
            Op::Max => Ok(a.max(b)),
            // Of an `int`, these see the low 64 bits.
            Op::And => Ok(((a & b) as u64).into()),
            Op::Or => Ok(((a | b) as u64).into()),
            Op::Xor => Ok(((a ^ b) as u64).into()),
            Op::Shl | Op::Shr if !(0..ty.scalar().map_or(64, Scalar::bits).into()).contains(&b) => {
                Err(Code::Shift)
            }
            Op::Shl => fit(ty, a.checked_mul(1 << b)),
            Op::Shr => Ok(a >> b),
            Op::Lt => Ok((a < b).into()),
            Op::Le => Ok((a <= b).into()),
            Op::Gt => Ok((a > b).into()),
            Op::Ge => Ok((a >= b).into()),
            Op::Eq => Ok((a == b).into()),
            Op::Ne => Ok((a != b).into()),
        }
    }

    /// Compares each operand with the next, or groups them from the left.
    pub fn apply_chain(self, ty: Type, operands: &[i128]) -> Outcome {
        match self.is_comparison() {
            true => Ok(operands.windows(2).all(|pair| self.apply(ty, pair[0], pair[1]) == Ok(1)).into()),
            false => operands[1..].iter().try_fold(operands[0], |so_far, &next| self.apply(ty, so_far, next)),
        }
    }
}

impl Connective {
    /// Evaluates a later operand only if it must.
    pub fn apply<T, E>(
        self,
        operands: &[T],
        mut holds: impl FnMut(&T) -> Result<bool, E>,
    ) -> Result<bool, E> {
        for (at, operand) in operands.iter().enumerate() {
            match (self, holds(operand)?) {
                (_, value) if at + 1 == operands.len() => return Ok(value),
                (Connective::And, false) => return Ok(false),
                (Connective::Or, true) | (Connective::Implies, false) => return Ok(true),
                _ => {}
            }
        }
        Ok(self != Connective::Or)
    }
}

impl UnaryOp {
    pub fn apply(self, ty: Type, a: i128) -> Outcome {
        match self {
            UnaryOp::Negate => fit(ty, a.checked_neg()),
            UnaryOp::Complement => fit(ty, Some(!a)),
            UnaryOp::Not => Ok(a ^ 1),
        }
    }
}

impl Conversion {
    pub fn apply(self, to: Scalar, a: i128) -> Outcome {
        if self == Conversion::Wrap || to.holds(a) { Ok(to.wrap(a)) } else { Err(Code::Conversion) }
    }
}

/// Says how computing `what` at type `ty` broke the obligation `code`.
#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "a few cases are special, and the default holds for any other"
)]
pub fn operator_failure(code: Code, what: &str, ty: Type) -> String {
    match code {
        Code::DivZero => format!("{what} divides by zero"),
        Code::Shift => format!("{what} has a shift count outside the width of `{ty}`"),
        _ => format!("{what} does not fit `{ty}`"),
    }
}
