//! Which bits of a value can be set.

use super::edit::Edit;
use sysi_ir::BinOp::*;
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::Op;

/// Every bit up to the highest of `value`.
fn smear(value: u64) -> u64 {
    u64::MAX.checked_shr(value.leading_zeros()).unwrap_or(0)
}

#[derive(Default)]
pub struct Ones(Vec<u64>);

impl Ones {
    pub fn get(&self, edit: &Edit, value: Value) -> u64 {
        let known = || self.0.get(value.index()).copied().unwrap_or(u64::MAX);
        edit.as_constant(value).map_or_else(known, |constant| constant as u64)
    }

    pub fn set(&mut self, value: Value, ones: u64) {
        self.0.resize(self.0.len().max(value.index() + 1), u64::MAX);
        self.0[value.index()] = ones;
    }

    pub fn of(&self, edit: &Edit, op: &Op) -> u64 {
        let node = match op {
            Op::Const(node) => return node.value as u64,
            Op::Load(node) if !node.width.is_signed() => return node.width.mask() as u64,
            Op::Float(node) if node.op.result_bits().is_none() => return 1,
            Op::Binary(node) => node,
            _ => return u64::MAX,
        };
        let (a, b, constant) =
            (self.get(edit, node.lhs), self.get(edit, node.rhs), edit.as_constant(node.rhs));
        match (node.op, constant) {
            (And, _) => a & b,
            (Or | Xor, _) => a | b,
            (Add, _) => a.checked_add(b).map_or(u64::MAX, smear),
            (Mul, _) => a.checked_mul(b).map_or(u64::MAX, smear),
            (Shl, Some(count @ 0..64)) if a.leading_zeros() >= count as u32 => {
                smear(a << count) >> count << count
            }
            (Shl, Some(count @ 0..64)) => u64::MAX << count,
            (Shr, Some(count @ 0..64)) => a >> count,
            (Shrw, Some(count @ 1..32)) => u64::from(a as u32 >> count),
            (Shr, _) => smear(a),
            (Divu, Some(divisor @ 1..)) => smear(a / divisor as u64),
            (Remu, Some(divisor @ 1..)) => smear(a.min(divisor as u64 - 1)),
            (Remu, _) => smear(a),
            (op, _) if op.is_comparison() => 1,
            _ => u64::MAX,
        }
    }
}
