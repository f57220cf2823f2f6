//! `sysi` -> `sysi`: what the ranges of its operands make needless is removed: a mask or an
//! extension, a comparison or a branch that is settled, the sign of a division.
//!
//!     (let i ...in 0..100) (let j (and i 255)) (let k (rem j 8))
//!  => (let i ...in 0..100) (let j i)           (let k (remu j 8))

use super::edit::{Edit, binary, each_function};
use super::ranges::Ranges;
use sysi_framework::Context;
use sysi_ir::BinOp::*;
use sysi_ir::Bounds;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    let interfaces = Interfaces::of(&module);
    each_function(cx, module, |edit| {
        let ranges = Ranges::new(edit, &interfaces);
        edit.improve_each(|edit, value, op| simplify(edit, op, ranges.operands[value.index()]));
        for (block, test) in edit.function.blocks.iter_mut().zip(&ranges.tests) {
            if let Terminator::Br(br) = &block.end
                && (test.as_point().is_some() || !test.contains(Bounds::point(0)))
            {
                let to = if test.as_point() == Some(0) { &br.otherwise } else { &br.then };
                block.end = Jump { span: br.span, to: to.clone() }.into();
            }
        }
        ranges.explain(edit);
    })
}

fn simplify(edit: &mut Edit, op: &Op, [a, b]: [Bounds; 2]) -> Option<Op> {
    let node = match op {
        Op::Sext(node) if Bounds::from(node.width.range()).contains(a) => {
            return Some(edit.copy(node.operand));
        }
        Op::Binary(node) => node,
        _ => return None,
    };
    let (unsigned, constant) = (a.lo >= 0 && b.lo >= 0, edit.as_constant(node.rhs));
    let is_low_mask = constant.is_some_and(|mask| mask & mask.wrapping_add(1) == 0);
    Some(match node.op {
        Add if constant == Some(0) => edit.copy(node.lhs),
        And if unsigned && is_low_mask && a.hi <= b.lo => edit.copy(node.lhs),
        Xor if constant == Some(1) && Bounds::from((0, 1)).contains(a) => {
            binary(Eq, node.lhs, edit.constant(0))
        }
        Div if unsigned && constant.is_some() => Binary { op: Divu, ..node.clone() }.into(),
        Rem if unsigned && constant.is_some() => Binary { op: Remu, ..node.clone() }.into(),
        Min | Max if a.hi <= b.lo => edit.copy(if node.op == Min { node.lhs } else { node.rhs }),
        Min | Max if b.hi <= a.lo => edit.copy(if node.op == Min { node.rhs } else { node.lhs }),
        op if op.is_comparison() => Const { value: a.apply(op, b).as_point()? }.into(),
        _ => return None,
    })
}
