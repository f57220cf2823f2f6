//! Simplifies one operation: by its constants, by the bits of its operands that it sees, and by the rules.

use std::sync::LazyLock;

use super::pattern::Rule;
use super::rules::RULES;
use crate::bits::Ones;
use crate::edit::Edit;
use sysi_ir::BinOp::{self, *};
use sysi_ir::Width;
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::{Binary, Const, Float, Op, Sext};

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

impl Algebra {
    /// One step towards the simplest form.
    pub fn simplify(&self, edit: &mut Edit, op: &Op) -> Option<Simpler> {
        match op {
            Op::Binary(node) => self.binary(edit, node),
            Op::Sext(node) => self.sext(edit, node),
            Op::Float(node) => self.float(edit, node),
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

    /// No law of arithmetic holds of every float, so this only computes, and drops what an operand's unread bits cost.
    fn float(&self, edit: &Edit, &Float { op, ref operands }: &Float) -> Option<Simpler> {
        if let Some(words) = operands.iter().map(|&it| edit.as_constant(it)).collect::<Option<Vec<_>>>() {
            return constant(op.on_words(words));
        }
        let wanted = if op.operand_bits() == 32 { Width::U32.mask() } else { -1 };
        let low: Vec<Value> = operands.iter().map(|&it| self.low(edit, it, wanted)).collect();
        (low != *operands).then(|| Simpler::Op(Float { op, operands: low }.into()))
    }

    fn sext(&self, edit: &Edit, &Sext { width, operand }: &Sext) -> Option<Simpler> {
        if let Some(value) = edit.as_constant(operand) {
            return constant(width.extend(value));
        }
        let is_extended = match edit.op(operand) {
            Some(Op::Sext(inner)) => inner.width.bits() <= width.bits(),
            Some(Op::Load(load)) => load.width.range().1 <= width.range().1,
            Some(Op::Binary(inner)) => inner.op.is_narrow() && width == Width::I32,
            Some(Op::Float(inner)) => inner.op.result_width().bits() <= width.bits(),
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
            _ => RULES_OF[op as usize].iter().find_map(|rule| rule.apply(edit, &self.ones, node)),
        }
    }
}

/// The rules for each operator, in order.
static RULES_OF: LazyLock<Vec<Vec<&Rule>>> = LazyLock::new(|| {
    BinOp::ALL.iter().map(|op| RULES.iter().filter(|rule| rule.ops.contains(op)).collect()).collect()
});
