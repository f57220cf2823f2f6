//! `sysi` -> `sysi`: a run of stores of constants to adjacent bytes of a slot becomes as few stores as
//! the slot's alignment allows.
//!
//!     (store u8 @s p 0 zero) (store u8 @s p 1 zero)  =>  (store u16 @s p 0 zero)

use super::edit::{Edit, each_function};
use sysi_framework::Context;
use sysi_ir::Width;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    let word = module.target.register_bytes();
    each_function(cx, module, |edit| {
        if edit.function.slots.is_empty() {
            return;
        }
        for label in edit.cfg.order.clone() {
            let mut merged: Vec<Instr> = Vec::new();
            for instr in edit.function.take_body(label) {
                merged.push(instr);
                while let [.., Instr::Store(first), Instr::Store(second)] = &mut merged[..]
                    && let Some(width) = joined(edit, first, second).filter(|width| width.bytes() <= word)
                {
                    let [low, high] = [&*first, &*second]
                        .map(|it| edit.as_constant(it.value).unwrap_or(0) & it.width.mask());
                    let spare = 64 - width.bits();
                    first.value = edit.constant((low | high << first.width.bits()) << spare >> spare);
                    first.width = width;
                    merged.pop();
                }
            }
            edit.function.set_body(label, merged);
        }
    })
}

/// The width of one store that does the work of both.
fn joined(edit: &Edit, first: &Store, second: &Store) -> Option<Width> {
    let (Op::SlotAddress(base), bytes) = (edit.op(first.address)?, first.width.bytes()) else { return None };
    let is_pair = (second.address, second.width.bytes(), second.offset)
        == (first.address, bytes, first.offset.checked_add(bytes.into())?)

        // A constant of eight bytes costs more to make than a store.
        && [first, second].iter().all(|store| edit.as_constant(store.value).is_some_and(|it| it == 0 || bytes < 4));
    let is_aligned = |slot: &Slot| slot.name == base.name && slot.align >= 2 * bytes;
    (is_pair
        && bytes < 8
        && first.offset % i64::from(2 * bytes) == 0
        && edit.function.slots.iter().any(is_aligned))
    .then(|| Width::of(2 * bytes, false))
}
