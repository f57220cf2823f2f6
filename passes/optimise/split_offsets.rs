//! `sysi` -> `sysi`: an offset too large for an access is split, so that the far fields of one struct share a base.
//!
//!     (load i32 @s p 2052)  =>  (load i32 @s (add p 4096) -2044)

use super::edit::each_function;
use super::memory::OFFSETS;
use sysi_framework::Context;
use sysi_ir::BinOp::Add;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        for block in edit.cfg.order.clone() {
            edit.rewrite(block, |edit, mut instr| {
                if let Instr::Let(Let { op: Op::Load(Load { address, offset, .. }), .. })
                | Instr::Store(Store { address, offset, .. }) = &mut instr
                    && !OFFSETS.contains(offset)
                {
                    let near = Some(*offset << 52 >> 52).filter(|low| OFFSETS.contains(low)).unwrap_or(0);
                    (*address, *offset) = (edit.immediate(Add, *address, offset.wrapping_sub(near)), near);
                }
                edit.push(instr);
            });
        }
    })
}
