//! `sysi` -> `sysi`: a store is dropped if its block overwrites it before anything can read it.
//!
//!     (store i64 @w p 8 a) (store u8 heap q 0 c) (store i64 @w p 8 b)
//!  =>                      (store u8 heap q 0 c) (store i64 @w p 8 b)

use rustc_hash::FxHashMap;

use super::edit::each_function;
use super::memory::{Memory, is_event};
use sysi_framework::Context;
use sysi_ir::Region;
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    let memory = Memory::of(&module);
    each_function(cx, module, |edit| {
        for label in edit.cfg.order.clone() {
            // For each region, the base of the stores that follow, and their sizes by offset.
            let mut later: FxHashMap<Region, (Value, FxHashMap<i64, u32>)> = FxHashMap::default();
            let mut is_dead = Vec::new();
            for instr in edit.body(label).iter().rev() {
                is_dead.push(match instr {
                    Instr::Store(store) if !memory.is_shared(edit, store.region) => {
                        let (base, sizes) =
                            later.entry(store.region).or_insert((store.address, FxHashMap::default()));
                        if std::mem::replace(base, store.address) != store.address {
                            sizes.clear();
                        }
                        sizes.insert(store.offset, store.width.bytes()) == Some(store.width.bytes())
                    }
                    _ => {
                        later.retain(|region, _| !is_event(instr) && !instr.regions().contains(region));
                        false
                    }
                });
            }
            edit.function.retain(label, |_| is_dead.pop() == Some(false));
        }
    })
}
