//! Arithmetic on integers. C computes what is narrower than `int` in `int`, which holds every result but a product of
//! two `w16`s, and a word's result is then cut back. Anything wider must have an operand of its own type.

use super::Printer;
use super::code::{Binding, Code};
use super::effects::Operand;
use crate::types::scalar;
use sysi_ir::tree::declassified::*;
use sysi_ir::tree::{Op, UnaryOp};
use sysi_ir::{Scalar, Span, Type};

pub fn literal(ty: Scalar, value: i128, is_hex: bool) -> Code {
    let suffix = if !ty.is_signed() && ty.bits() >= 32 { "u" } else { "" };
    let code = match value {
        _ if value == ty.least() && ty.is_signed() && ty.bits() >= 32 => {
            return Code::atom(format!("INT{}_MIN", ty.bits())).fixed();
        }
        ..0 => Code::new(Binding::Prefix, value.to_string()),
        // Above this, C would make a signed literal unsigned.
        _ if is_hex && (!ty.is_signed() || value <= i32::MAX.into()) => {
            Code::atom(format!("{value:#X}{suffix}"))
        }
        _ => Code::atom(format!("{value}{suffix}")),
    };
    Code { is_narrow: ty.bits() == 64 && value.unsigned_abs() <= u32::MAX.into(), ..code.fixed() }
}

fn whole(code: &Code, ty: Scalar) -> Code {
    if code.is_narrow { code.cast(&scalar(ty)) } else { code.clone() }
}

pub fn symbol(op: Op) -> Option<&'static str> {
    match op {
        Op::Min | Op::Max => None,
        Op::Eq => Some("=="),
        Op::Add
        | Op::Sub
        | Op::Mul
        | Op::Div
        | Op::Rem
        | Op::And
        | Op::Or
        | Op::Xor
        | Op::Shl
        | Op::Shr
        | Op::Lt
        | Op::Le
        | Op::Gt
        | Op::Ge
        | Op::Ne => Some(op.as_str()),
    }
}

/// Whether C's result may have bits that the word has not.
pub fn needs_cut(op: Op, ty: Scalar) -> bool {
    ty.is_word() && ty.bits() < 32 && matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Shl)
}

impl<'a> Printer<'_, 'a> {
    /// As the source wrote it, or by its variant's name if it is a tag of `owner`.
    pub(super) fn number(&mut self, ty: Scalar, value: i128, owner: Option<Type>, span: Span) -> Code {
        if let Some(Type::Struct(name)) = owner
            && let Some(code) =
                self.names.codes.get(&(name, value as u64)).filter(|_| i32::try_from(value).is_ok()).cloned()
        {
            self.types.of(Type::Struct(name));
            return Code { is_narrow: true, tag_of: owner, ..Code::atom(code).fixed() };
        }
        let written = self.sources.text(span);
        match u8::try_from(value) {
            Ok(byte @ b' '..=b'~')
                if written.starts_with('\'') && ty.bits() < 32 && !b"'\\".contains(&byte) =>
            {
                Code::atom(format!("'{}'", byte as char)).fixed()
            }
            Ok(_) | Err(_) => literal(
                ty,
                value,
                written.starts_with("0x") || written.is_empty() && value > 255 && !ty.is_signed(),
            ),
        }
    }

    fn apply(&mut self, op: Op, ty: Type, lhs: &Code, rhs: &Code) -> Code {
        let Some(symbol) = symbol(op) else {
            return Code::call(&self.extreme(op, ty), &[lhs.clone(), rhs.clone()]);
        };
        let Some(ty) = ty.scalar().filter(|_| !op.is_comparison()) else { return lhs.infix(symbol, rhs) };
        // The front end finds each byte of a `load-le` by such a sum.
        match (op, lhs.text.parse::<u16>(), rhs.text.parse::<u16>()) {
            (Op::Add, _, Ok(0)) => return lhs.clone(),
            (Op::Add, Ok(a), Ok(b)) if ty == Scalar::I64 => {
                return literal(ty, i128::from(a) + i128::from(b), false);
            }
            _ => {}
        }
        let lhs = if op == Op::Mul && ty == Scalar::W16 {
            lhs.cast("uint32_t")
        } else if op.is_shift() || rhs.is_narrow {
            whole(lhs, ty)
        } else {
            lhs.clone()
        };
        let result = lhs.infix(symbol, rhs);
        if needs_cut(op, ty) { result.cast(&scalar(ty)) } else { result }
    }

    pub(super) fn chain(&mut self, op: Op, ty: Type, operands: &[Expr<'a>]) -> Code {
        // Every operand of a comparison is evaluated, though C's `&&` would stop early.
        let is_repeated = op.is_comparison() && operands.len() > 2;
        let each: Vec<_> = operands
            .iter()
            .enumerate()
            .map(|(at, &expr)| Operand { expr, ty: (at == 0 || !op.is_shift()).then_some(ty), is_repeated })
            .collect();
        let mut codes = self.operands(&each, &[]);
        if let (&[_, Expr::Int(node)], Some(owner)) =
            (operands, codes[0].tag_of.filter(|_| op.is_comparison()))
        {
            codes[1] = self.number(node.ty, node.value, Some(owner), node.span);
        }
        if !op.is_comparison() {
            return codes[1..]
                .iter()
                .fold(codes[0].clone(), |so_far, next| self.apply(op, ty, &so_far, next));
        }
        let tests: Vec<_> = codes.windows(2).map(|both| self.apply(op, ty, &both[0], &both[1])).collect();
        tests.into_iter().reduce(|a, b| a.infix("&&", &b)).expect("two operands")
    }

    pub(super) fn unary(&mut self, &Unary { op, ty, operand, .. }: &Unary<'a>) -> Code {
        let operand = self.value(operand, ty);
        let Some(ty) = ty.scalar() else { return operand.prefixed("!") };
        let result = whole(&operand, ty).prefixed(match op {
            UnaryOp::Negate => "-",
            UnaryOp::Complement | UnaryOp::Not => "~",
        });
        if ty.bits() < 32 && !ty.is_signed() { result.cast(&scalar(ty)) } else { result }
    }

    /// A conversion to a signed type wraps, as the preamble asserts.
    pub(super) fn convert(&mut self, &Convert { to, from, operand, .. }: &Convert<'a>) -> Code {
        if let Expr::Int(node) = operand {
            return self.number(to, to.wrap(node.value), None, node.span);
        }
        let operand = self.value(operand, from);
        if from.scalar().map(scalar) == Some(scalar(to)) {
            Code { tag_of: None, ..operand }
        } else {
            operand.cast(&scalar(to))
        }
    }

    /// An address as a number. A device is a pointer.
    pub(super) fn address(&self, expr: Expr<'a>, code: &Code) -> Code {
        match self.type_of(expr) {
            Some(Type::Address) if matches!(expr, Expr::Displace(_) | Expr::DmaAddress(_)) => code.clone(),
            _ if matches!(expr, Expr::Int(_)) => code.clone(),
            Some(_) | None => code.cast("uintptr_t"),
        }
    }

    pub(super) fn displace(&mut self, &Displace { ty, base, index, stride, .. }: &Displace<'a>) -> Code {
        let codes =
            self.operands(&[base, index].map(|expr| Operand { expr, ty: None, is_repeated: false }), &[]);
        let start = if matches!(base, Expr::Int(_)) {
            codes[0].cast("uintptr_t")
        } else {
            self.address(base, &codes[0])
        };
        let known = if let Expr::Int(node) = index { Some(node.value * i128::from(stride)) } else { None };
        let sum = match known {
            Some(0) => start,
            Some(bytes) => start.infix("+", &literal(Scalar::U64, Scalar::U64.wrap(bytes), true)),
            None => {
                start.infix("+", &codes[1].cast("uintptr_t").infix("*", &Code::atom(format!("{stride}u"))))
            }
        };
        if ty == Type::Address { sum } else { sum.cast(&self.types.of(ty)) }
    }
}
