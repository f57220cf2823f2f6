//! The bounds of an operation's result.
//!
//! Claim: the result lies within them if each operand lies within its own, and the operation's fact is true.
//! `Bounds::apply` gives that for an operator, and a width for the rest.

use super::sysi::{Binary, Load, Op};
use crate::ir::Bounds;

impl Op {
    /// 8, 16, 31 or 32, if its fact says that only so many low bits can be set.
    pub fn stated_bits(&self) -> Option<u32> {
        let (Op::Binary(Binary { range, .. }) | Op::Load(Load { range, .. })) = self else { return None };
        let most = range.as_ref().filter(|range| range.lo >= 0)?.hi;
        [8, 16, 31, 32].into_iter().find(|count| most >> count == 0)
    }

    /// The bounds of the result, given those of each operand by its index. Its fact is included.
    pub fn bounds(&self, operand: impl Fn(usize) -> Bounds) -> Bounds {
        let (found, fact) = match self {
            Op::Const(node) => (Bounds::point(node.value), &None),
            Op::Binary(node) => (operand(0).apply(node.op, operand(1)), &node.range),
            Op::Sext(node) => {
                let most = Bounds::from(node.width.range());
                (Some(operand(0)).filter(|&fits| most.contains(fits)).unwrap_or(most), &None)
            }
            Op::Float(node) if node.op.result_bits().is_none() => ((0, 1).into(), &None),
            Op::Float(node) => (node.op.result_width().range().into(), &None),
            Op::Load(node) => (node.width.range().into(), &node.range),
            Op::DeviceLoad(node) => (node.width.range().into(), &None),
            Op::SlotAddress(_) | Op::DataAddress(_) => (Bounds::ANY, &None),
        };
        fact.iter()
            .filter(|fact| fact.lo <= fact.hi)
            .fold(found, |found, fact| found.within((fact.lo, fact.hi).into()))
    }
}
