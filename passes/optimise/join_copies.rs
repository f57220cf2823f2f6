//! `sysi` -> `sysi`: a run of stores that copies or clears adjacent elements of a slot becomes one copy or clear, if
//! the slot stays in memory. `expand-copies` then chooses the widest accesses, or a call.
//!
//!     (let a (load u8 @s p 0)) (store u8 @t q 0 a) (let b (load u8 @s p 1)) (store u8 @t q 1 b) ... => (copy 16 1 @t q @s p)

use super::cells::Cell;
use super::edit::{Edit, each_function};
use super::memory::{Memory, in_memory};
use sysi_framework::Context;
use sysi_ir::BinOp::Add;
use sysi_ir::Width;
use sysi_ir::graph::sysi::*;

const SHORTEST: usize = 4;

/// A store, with the load that it copies if it stores no zero.
type Element<'b> = (&'b Store, Option<&'b Load>);

pub fn run(cx: &Context, module: Module) -> Module {
    let (memory, word) = (Memory::of(&module), module.target.register_bytes());
    each_function(cx, module, |edit| {
        if edit.function.slots.is_empty() {
            return;
        }
        let (stays, uses) = (in_memory(edit), edit.use_counts());
        for block in edit.cfg.order.clone() {
            let body = edit.function.take_body(block);
            edit.append(block, |edit| {
                let mut rest = &body[..];
                while let [instr, ..] = rest {
                    let run = run_at(edit, &memory, &uses, rest);
                    let is_gain =
                        |store: &Store| store.width.bytes() < word || !crate::is_for_speed(&cx.options);
                    let taken = match run[..] {
                        [first, ..]
                            if run.len() >= SHORTEST
                                && stays.contains(&first.0.region)
                                && is_gain(first.0) =>
                        {
                            join(edit, &memory, first, run.len() as u32);
                            run.len() * length(first)
                        }
                        _ => {
                            edit.push(instr.clone());
                            1
                        }
                    };
                    rest = &rest[taken..];
                }
            });
        }
    })
}

fn length((_, load): Element) -> usize {
    1 + usize::from(load.is_some())
}

fn element<'b>(edit: &Edit, memory: &Memory, uses: &[u32], body: &'b [Instr]) -> Option<Element<'b>> {
    let (store, load) = match body {
        [Instr::Store(store), ..] if edit.as_constant(store.value) == Some(0) => (store, None),
        [Instr::Let(Let { value, op: Op::Load(load), .. }), Instr::Store(store), ..]
            if (*value, uses[value.index()], load.width.bytes()) == (store.value, 1, store.width.bytes())
                && load.region != store.region
                && !memory.is_shared(edit, load.region)
                && memory.is_always_readable(edit, load) =>
        {
            (store, Some(load))
        }
        _ => return None,
    };
    let &Store { width, region, address, offset, .. } = store;
    let is_in_slot = matches!(edit.op(address), Some(Op::SlotAddress(_)))
        && memory.is_always_readable(edit, &Load { width, region, address, offset, range: None });
    is_in_slot.then_some((store, load))
}

fn run_at<'b>(edit: &Edit, memory: &Memory, uses: &[u32], mut body: &'b [Instr]) -> Vec<Element<'b>> {
    let start = |(store, load): Element, at: usize| {
        let back = at as i64 * i64::from(store.width.bytes());
        (
            store.width.bytes(),
            store.address,
            store.offset - back,
            load.map(|it| (it.address, it.offset - back)),
        )
    };
    let mut run = Vec::new();
    while let Some(next) = element(edit, memory, uses, body)
        && run.first().is_none_or(|&first| start(first, 0) == start(next, run.len()))
    {
        run.push(next);
        body = &body[length(next)..];
    }
    run
}

fn join(edit: &mut Edit, memory: &Memory, (store, load): Element, count: u32) {
    let (span, size, target) = (store.span, count * store.width.bytes(), Cell::of(store).load(store.width));
    let is_aligned = |&bytes: &u32| {
        let is_readable = |it: &Load| {
            memory.is_always_readable(edit, &Load { width: Width::of(bytes, false), ..it.clone() })
        };
        size.is_multiple_of(bytes) && is_readable(&target) && load.is_none_or(is_readable)
    };
    let align = [8, 4, 2].into_iter().find(is_aligned).unwrap_or(1);
    edit.span = span;
    let mut at = |address, offset| if offset == 0 { address } else { edit.immediate(Add, address, offset) };
    let (to, from) = (at(store.address, store.offset), load.map(|it| (it.region, at(it.address, it.offset))));
    edit.push(match from {
        Some((from_region, from)) => {
            Copy { span, size, align, to_region: store.region, to, from_region, from }.into()
        }
        None => Clear { span, size, align, region: store.region, address: to }.into(),
    });
}
