//! `sysi` -> `sysi`: after a copy into a slot that is only read field by field, each field that is read is stored again, from the
//! source. `forward-loads` then finds every load of the slot, and the copy goes with it.
//!
//!     (copy 36 2 @p p @t q) ... (load u8 @p p 2)  =>  (copy 36 2 @p p @t q) (store u8 @p p 2 (load u8 @t q 2)) ... (load u8 @p p 2)

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::edit::{Edit, each_function};
use super::memory::Memory;
use sysi_framework::Context;
use sysi_ir::graph::sysi::*;
use sysi_ir::{Region, Width};

/// Each takes a register from the copy to its use.
const MOST_FIELDS: usize = 12;

type Fields = IndexSet<(i64, Width), FxBuildHasher>;

pub fn run(cx: &Context, module: Module) -> Module {
    let memory = Memory::of(&module);
    each_function(cx, module, |edit| {
        if !edit.function.each_instr().any(|instr| matches!(instr, Instr::Copy(_))) {
            return;
        }
        let slots = read_by_fields(edit);
        for block in edit.cfg.order.clone() {
            edit.rewrite(block, |edit, instr| {
                edit.push(instr.clone());
                let Instr::Copy(copy) = instr else { return };
                let Some(fields) =
                    slots.get(&copy.to_region).filter(|_| !memory.is_shared(edit, copy.from_region))
                else {
                    return;
                };
                for &(offset, width) in fields {
                    let load =
                        Load { width, region: copy.from_region, address: copy.from, offset, range: None };
                    let value = edit.emit(load.into());
                    edit.push(
                        Store {
                            span: copy.span,
                            width,
                            region: copy.to_region,
                            address: copy.to,
                            offset,
                            value,
                        }
                        .into(),
                    );
                }
            });
        }
    })
}

/// The slots that are written whole by copies, and otherwise reached only at fixed places, with what is loaded from each.
fn read_by_fields(edit: &Edit) -> FxHashMap<Region, Fields> {
    let mut slots: FxHashMap<_, _> =
        edit.function.slots.iter().map(|it| (Region::Named(it.name), Fields::default())).collect();
    let (is_fixed, mut copies) = (|address| matches!(edit.op(address), Some(Op::SlotAddress(_))), Vec::new());
    for instr in edit.function.each_instr() {
        match instr {
            Instr::Let(Let { op: Op::Load(load), .. }) if is_fixed(load.address) => {
                slots.entry(load.region).and_modify(|it| _ = it.insert((load.offset, load.width)));
            }
            Instr::Store(Store { address, .. }) | Instr::Clear(Clear { address, .. })
                if is_fixed(*address) => {}
            Instr::Copy(copy) if is_fixed(copy.to) => {
                slots.remove(&copy.from_region);
                copies.push(copy);
            }
            _ => instr.regions().iter().for_each(|region| _ = slots.remove(region)),
        }
    }
    for copy in copies {
        let is_copied = |&(offset, width): &(i64, Width)| {
            let bytes = i64::from(width.bytes());
            (0..=i64::from(copy.size) - bytes).contains(&offset)
                && bytes <= copy.align.into()
                && offset % bytes == 0
        };
        if slots.get(&copy.to_region).is_some_and(|it| it.len() > MOST_FIELDS || !it.iter().all(is_copied)) {
            slots.remove(&copy.to_region);
        }
    }
    slots
}
