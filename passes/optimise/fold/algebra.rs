//! The laws by which `fold` simplifies one operation.

use crate::ir::BinOp::{self, *};
use crate::ir::Width;
use crate::ir::graph::Value;
use crate::ir::graph::sysi::{Binary, Const, Op, Sext};
use crate::passes::optimise::bits::Ones;
use crate::passes::optimise::edit::{Edit, binary};

pub enum Simpler {
    Value(Value),
    Op(Op),
}

#[derive(Default)]
pub struct Algebra {
    pub ones: Ones,
}

fn constant(value: i64) -> Option<Simpler> {
    Some(Simpler::Op(Const { value }.into()))
}

/// The comparison that holds just when this one does not.
fn opposite(op: BinOp, a: Value, b: Value) -> Option<Op> {
    Some(match op {
        Eq => binary(Ne, a, b),
        Ne => binary(Eq, a, b),
        Lt => binary(Le, b, a),
        Le => binary(Lt, b, a),
        Ltu => binary(Leu, b, a),
        Leu => binary(Ltu, b, a),
        _ => return None,
    })
}

impl Algebra {
    /// One step towards the simplest form.
    pub fn simplify(&self, edit: &mut Edit, op: &Op) -> Option<Simpler> {
        match op {
            Op::Binary(node) => self.binary(edit, node),
            Op::Sext(node) => self.sext(edit, node),
            _ => None,
        }
    }

    /// The simplest value that has the same `wanted` bits.
    pub fn low(&self, edit: &Edit, value: Value, wanted: i64) -> Value {
        let is_unseen = |value| self.ones.get(edit, value) & wanted as u64 == 0;
        let simpler = match edit.op(value) {
            Some(Op::Sext(node)) if wanted & !node.width.mask() == 0 => node.operand,
            Some(Op::Binary(node)) => match node.op {
                And if edit.as_constant(node.rhs).is_some_and(|mask| wanted & !mask == 0) => node.lhs,
                Or if is_unseen(node.rhs) => node.lhs,
                Or if is_unseen(node.lhs) => node.rhs,
                _ => return value,
            },
            _ => return value,
        };
        self.low(edit, simpler, wanted)
    }

    fn sext(&self, edit: &Edit, &Sext { width, operand }: &Sext) -> Option<Simpler> {
        if let Some(value) = edit.as_constant(operand) {
            return constant(width.extend(value));
        }
        let is_extended = match edit.op(operand) {
            Some(Op::Sext(inner)) => inner.width.bits() <= width.bits(),
            Some(Op::Load(load)) => load.width.range().1 <= width.range().1,
            Some(Op::Binary(inner)) => inner.op.is_narrow() && width == Width::I32,
            _ => false,
        };
        if is_extended || self.ones.get(edit, operand) <= width.range().1 as u64 {
            return Some(Simpler::Value(operand));
        }
        let low = self.low(edit, operand, width.mask());
        (low != operand).then(|| Simpler::Op(Sext { width, operand: low }.into()))
    }

    fn binary(&self, edit: &mut Edit, node: &Binary) -> Option<Simpler> {
        let &Binary { op, lhs, rhs, .. } = node;
        let with = |lhs, rhs| Some(Simpler::Op(Binary { lhs, rhs, ..node.clone() }.into()));
        let wanted = match (op, edit.as_constant(rhs)) {
            (And, Some(mask)) => mask,
            (Shl, Some(32)) => Width::U32.mask(),
            (Shr | Sar, Some(count @ 0..64)) => -1 << count,
            _ if op.is_narrow() => Width::U32.mask(),
            _ => -1,
        };
        let low = self.low(edit, lhs, wanted);
        match (edit.as_constant(lhs), edit.as_constant(rhs)) {
            (Some(a), Some(b)) => constant(op.apply(a, b)?),
            (Some(_), None) if op.is_commutative() => with(rhs, lhs),
            (_, Some(mask)) if op == And && self.ones.get(edit, lhs) & !mask as u64 == 0 => {
                Some(Simpler::Value(lhs))
            }
            _ if low != lhs => with(low, rhs),
            (_, Some(b)) => self.with_constant(edit, node, b),
            _ if lhs == rhs => match op {
                Sub | Xor | Ne | Lt | Ltu => constant(0),
                Eq | Le | Leu => constant(1),
                And | Or | Min | Max | Minu | Maxu => Some(Simpler::Value(lhs)),
                _ => None,
            },
            _ if op == Sub => difference(edit, lhs, rhs),
            _ => None,
        }
    }

    fn with_constant(&self, edit: &mut Edit, node: &Binary, b: i64) -> Option<Simpler> {
        let (a, ones) = (node.lhs, self.ones.get(edit, node.lhs));
        let (log, inner) = (i64::from(b.trailing_zeros()), edit.as_immediate(a, node.op));
        let (op, lhs, rhs) = match (node.op, b) {
            (Add | Or | Xor | Shl | Shr | Sar, 0) | (Mul | Div | Divu, 1) => return Some(Simpler::Value(a)),
            (Addw | Shlw | Shrw | Sarw, 0) => {
                return Some(Simpler::Op(Sext { width: Width::I32, operand: a }.into()));
            }
            (Mul | Ltu, 0) | (Rem | Remu, 1) => return constant(0),
            (And, _) if ones & b as u64 == 0 => return constant(0),
            (Shr, 0..64) if ones >> b == 0 => return constant(0),
            (Ne, 0) | (Eq, 1) if ones == 1 => return Some(Simpler::Value(a)),
            (Eq, 0) | (Xor, 1) if ones == 1 => {
                let denied = edit.as_binary(a).and_then(|(op, x, y)| opposite(op, x, y));
                let tested = (node.op == Xor).then(|| binary(Eq, a, edit.constant(0)));
                return denied.or(tested).map(Simpler::Op);
            }
            (Sub, _) => (Add, a, b.wrapping_neg()),
            (Subw, _) => (Addw, a, (b as i32).wrapping_neg().into()),
            (op, _) if op.is_narrow() && b != i64::from(b as i32) => (op, a, (b as i32).into()),
            (Mul, _) if b.count_ones() == 1 => (Shl, a, log),
            (Mulw, 1..) if b.count_ones() == 1 => (Shlw, a, log),
            (Divu, _) if b.count_ones() == 1 => (Shr, a, log),
            (Remu, _) if b.count_ones() == 1 => (And, a, b.wrapping_sub(1)),
            (Add | Mul | And | Or | Xor, _) => (node.op, inner?.0, node.op.apply(inner?.1, b)?),
            (Shl | Shr | Sar, 0..64) if inner.is_some_and(|(_, first)| (0..64 - b).contains(&first)) => {
                (node.op, inner?.0, inner?.1 + b)
            }
            (Shr, 32) => (And, edit.as_immediate(a, Shl).filter(|&(_, up)| up == 32)?.0, Width::U32.mask()),
            _ => return None,
        };
        Some(Simpler::Op(Binary { op, lhs, rhs: edit.constant(rhs), range: node.range.clone() }.into()))
    }
}

/// Cancels what the two sides of a subtraction share.
fn difference(edit: &Edit, lhs: Value, rhs: Value) -> Option<Simpler> {
    let [(a, x), (b, y)] = [lhs, rhs].map(|value| edit.as_immediate(value, Add).unwrap_or((value, 0)));
    match edit.as_binary(lhs) {
        _ if a == b => constant(x.wrapping_sub(y)),
        Some((Add, kept, gone) | (Add, gone, kept)) if gone == rhs => Some(Simpler::Value(kept)),
        _ => None,
    }
}
