//! `sysi` -> `sysi`: a short copy or clear becomes loads and stores of the widest size that its
//! alignment allows. A slot of eight bytes or more is aligned to eight, so that this is a word.

use rustc_hash::FxHashSet;

use super::edit::each_function;
use super::memory::in_memory;
use sysi_framework::Context;
use sysi_ir::Width;
use sysi_ir::graph::sysi::*;

const MOST_ACCESSES: u32 = 8;
/// For size, where the bytes stay in memory: as many loads and stores as cost no more than a call.
const LIKE_A_CALL: u32 = 6;

pub fn run(cx: &Context, module: Module) -> Module {
    let word = module.target.register_bytes();
    each_function(cx, module, |edit| {
        let (mut aligned, in_memory) =
            (FxHashSet::default(), (!crate::is_for_speed(&cx.options)).then(|| in_memory(edit)));
        for slot in edit.function.slots.iter_mut().filter(|slot| slot.size >= word) {
            slot.align = slot.align.max(word);
            aligned.insert(slot.name);
        }
        for block in edit.cfg.order.clone() {
            edit.rewrite(block, |edit, mut instr| {
                let is_aligned = |address| matches!(edit.op(address), Some(Op::SlotAddress(slot)) if aligned.contains(&slot.name));
                let (size, align, region, to, from) = match &mut instr {
                    Instr::Clear(it) => (it.size, &mut it.align, it.region, it.address, None),
                    Instr::Copy(it) => (it.size, &mut it.align, it.to_region, it.to, Some((it.from_region, it.from))),
                    _ => return edit.push(instr),
                };
                let is_all_aligned = is_aligned(to) && from.is_none_or(|(_, from)| is_aligned(from));
                let unit = if is_all_aligned { word } else { word.min(*align) };
                let stays = in_memory.as_ref().is_some_and(|it| it.contains(&region) && from.is_none_or(|from| it.contains(&from.0)));
                let most = if stays { LIKE_A_CALL / if from.is_some() { 2 } else { 1 } } else { MOST_ACCESSES };
                if size.div_ceil(unit) > most {
                    *align = if size.is_multiple_of(unit) { unit.max(*align) } else { *align };
                    return edit.push(instr);
                }
                let (mut offset, mut stores) = (0, Vec::new());
                while offset < size {
                    let (width, at) = (Width::of(unit.min(1 << (size - offset).ilog2()), false), offset.into());
                    let value = match from {
                        Some((region, address)) => edit.emit(Load { width, region, address, offset: at, range: None }.into()),
                        None => edit.constant(0),
                    };
                    stores.push(Store { span: edit.span, width, region, address: to, offset: at, value });
                    offset += width.bytes();
                }
                stores.into_iter().for_each(|store| edit.push(store.into()));
            });
        }
    })
}
