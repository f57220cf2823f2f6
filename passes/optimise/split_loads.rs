//! `sysi` -> `sysi`: a load from a slot that narrower stores have written, as the payload of an enum is, becomes a load
//! for each part. `forward-loads` can then find each, and the slot goes.
//!
//!     (store u8 @s p 0 x) (let v (load u16 @s p 0))
//!  => (store u8 @s p 0 x) (let v (or (load u8 @s p 0) (shl (load u8 @s p 1) 8)))

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::BinOp::{Or, Shl};
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::*;
use sysi_ir::{Region, Width};

/// The offset and size of each store.
type Stores = FxHashSet<(i64, u32)>;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let slots = private_slots(edit);
        if slots.is_empty() {
            return;
        }
        edit.improve_each(|edit, _, op| {
            let Op::Load(load @ Load { range: None, .. }) = op else { return None };
            let whole = slots
                .get(&load.region)
                .filter(|stores| has_parts(stores, load))
                .map(|stores| parts(edit, stores, load))?;
            Some(edit.copy(whole))
        });
    })
}

/// The slots that only loads, stores and clears at fixed places reach.
fn private_slots(edit: &Edit) -> FxHashMap<Region, Stores> {
    let mut slots: FxHashMap<_, _> =
        edit.function.slots.iter().map(|it| (Region::Named(it.name), Stores::default())).collect();
    let is_fixed = |address| matches!(edit.op(address), Some(Op::SlotAddress(_)));
    for instr in edit.function.each_instr() {
        match instr {
            Instr::Store(store) if is_fixed(store.address) => {
                slots.entry(store.region).and_modify(|it| _ = it.insert((store.offset, store.width.bytes())));
            }
            Instr::Let(Let { op: Op::Load(Load { address, .. }), .. })
            | Instr::Clear(Clear { address, .. })
                if is_fixed(*address) => {}
            _ => instr.regions().iter().for_each(|region| _ = slots.remove(region)),
        }
    }
    slots
}

fn has_parts(stores: &Stores, load: &Load) -> bool {
    let offsets = (0..load.width.bytes()).map(|byte| load.offset.wrapping_add(byte.into()));
    offsets
        .into_iter()
        .any(|at| [1, 2, 4].into_iter().any(|size| size < load.width.bytes() && stores.contains(&(at, size))))
}

fn parts(edit: &mut Edit, stores: &Stores, load: &Load) -> Value {
    if !has_parts(stores, load) {
        return edit.emit(load.clone().into());
    }
    let half = load.width.bytes() / 2;
    let [low, high] = [(0, false), (half, load.width.is_signed())].map(|(at, is_signed)| {
        let part = Load {
            width: Width::of(half, is_signed),
            offset: load.offset.wrapping_add(at.into()),
            ..load.clone()
        };
        parts(edit, stores, &part)
    });
    let high = edit.immediate(Shl, high, (8 * half).into());
    edit.binary(Or, low, high)
}
