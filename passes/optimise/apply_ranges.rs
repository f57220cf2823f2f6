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
    let (interfaces, splits) = (Interfaces::of(&module), crate::splits(&cx.options));
    each_function(cx, module, |edit| {
        let ranges = Ranges::new(edit, &interfaces);
        let ends_round = |block: &PooledBlock| {
            let Terminator::Br(br) = &block.end else { return None };
            edit.cfg.retreats(block.label, br.then.label).then_some(br.test)
        };
        let counting: rustc_hash::FxHashSet<_> = edit.function.blocks.iter().filter_map(ends_round).collect();
        if splits {
            // What stays is what keeps a word in one register, or a shift to one instruction.
            let cost = |bounds: Bounds| (!bounds.fits_32_bits(), !Bounds::from((0, 31)).contains(bounds));
            Ranges::drop_facts(edit, &interfaces, |stated, known| cost(stated) >= cost(known));
        }
        edit.improve_each(|edit, value, op| {
            let [a, b] = *ranges.operands.get(value.index())?;
            match op {
                _ if splits && edit.as_fact(op).is_some() => None,
                // `reduce-strength` knows one way to end a loop.
                Op::Binary(node) if node.op == Ltu && a.lo >= 0 && b.lo >= 0 && counting.contains(&value) => {
                    simplify(edit, op, [a, b]).or(Some(binary(Lt, node.lhs, node.rhs)))
                }
                _ => simplify(edit, op, [a, b])
                    .or_else(|| super::narrow_facts::narrowed(edit, &ranges, value, op)),
            }
        });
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
