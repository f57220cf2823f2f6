//! `sysi` -> `sysi`: a counter's next value is computed after the last use of its present one, so
//! that the two can share a register; and a branch's comparison stands just before it, so that the
//! two become one instruction.

use rustc_hash::FxHashSet;

use super::edit::each_function;
use sysi_framework::Context;
use sysi_ir::BinOp;
use sysi_ir::graph::Loops;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let loops = Loops::new(&edit.cfg);
        for block in edit.cfg.order.clone() {
            let mut test = None;
            if let Terminator::Br(mut br) = edit.block(block).end.clone()
                && let Some((op, a, b)) = edit.as_binary(br.test).filter(|(op, ..)| op.is_comparison())
            {
                let home = edit.home(br.test);
                if home != block && loops.of(home) == loops.of(block) {
                    edit.span = br.span;
                    br.test = edit.append(block, |edit| edit.binary(op, a, b));
                }
                test = Some(br.test);
                edit.block_mut(block).end = br.into();
            }
            let (mut needed, mut early, mut late) = (FxHashSet::default(), Vec::new(), Vec::new());
            for instr in edit.function.take_body(block).into_iter().rev() {
                match &instr {
                    Instr::Let(Let { value, op: Op::Binary(node), .. }) if !needed.contains(value) => {
                        if Some(*value) == test {
                            late.insert(0, instr);
                            continue;
                        } else if node.op == BinOp::Add
                            && edit.op(node.lhs).is_none()
                            && !edit.is_fact(&instr)
                        {
                            needed.insert(node.rhs);
                            late.push(instr);
                            continue;
                        }
                    }
                    _ => {}
                }
                needed.extend(instr.operands());
                early.push(instr);
            }
            edit.function.set_body(block, late.into_iter().chain(early).rev());
        }
    })
}
