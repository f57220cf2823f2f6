//! `sysi` -> `sysi`: the address of a device's register is made just before each access, from a base
//! that its neighbours share and an offset that the access can hold.
//!
//!     (device-load u32 (const 0x10013004))  =>  (device-load u32 (add (const 0x10013000) (const 4)))

use sysi_ir::BinOp::Add;
use sysi_ir::graph::sysi::*;

use super::edit::each_function;
use super::memory::OFFSETS;
use sysi_framework::Context;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        for block in edit.cfg.order.clone() {
            edit.rewrite(block, |edit, mut instr| {
                if let Instr::Let(Let { op: Op::DeviceLoad(DeviceLoad { address, .. }), .. })
                | Instr::DeviceStore(DeviceStore { address, .. }) = &mut instr
                {
                    let split = match edit.as_constant(*address) {
                        Some(whole) => {
                            let offset = whole << 52 >> 52;
                            Some((edit.constant(whole.wrapping_sub(offset)), offset))
                        }
                        None => {
                            edit.as_immediate(*address, Add).filter(|(_, offset)| OFFSETS.contains(offset))
                        }
                    };
                    if let Some((base, offset)) = split.filter(|&(_, offset)| offset != 0) {
                        *address = edit.immediate(Add, base, offset);
                    }
                }
                edit.push(instr);
            });
        }
    })
}
