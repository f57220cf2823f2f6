//! `sysi` -> `sysi`: where a struct is copied scalar by scalar, a row of narrow ones goes in wider pieces. The struct's widest
//! scalar shows how both places are aligned.
//!
//!     (store u32 @t q 0 (load u32 @s p 0)) (store u8 @t q 4 (load u8 @s p 4)) ... (store u8 @t q 11 (load u8 @s p 11))
//!  => (store u32 @t q 0 (load u32 @s p 0)) (store u32 @t q 4 (load u32 @s p 4)) (store u32 @t q 8 (load u32 @s p 8))

use super::edit::{Edit, each_function};
use super::memory::Memory;
use sysi_framework::Context;
use sysi_ir::Width;
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::*;

/// A shorter row is likely to be fields, each of which would then need shifts and masks.
const SHORTEST: usize = 5;

#[derive(Clone, Copy)]
struct Move<'b> {
    load: &'b Load,
    store: &'b Store,
}

pub fn run(cx: &Context, module: Module) -> Module {
    let (memory, word) = (Memory::of(&module), module.target.register_bytes());
    each_function(cx, module, |edit| {
        let uses = edit.use_counts();
        for block in edit.cfg.order.clone() {
            let (mut at, mut copies) = (0, Vec::new());
            while at < edit.body(block).len() {
                let (moves, skipped) = copy_at(&uses, &edit.body(block)[at..]);
                let is_own = |it: &Move| {
                    [it.load.region, it.store.region].iter().all(|&it| !memory.is_shared(edit, it))
                };
                if moves.len() > SHORTEST && is_own(&moves[0]) {
                    let pieces = widened(&moves, word);
                    copies.extend((pieces.len() < moves.len()).then_some((at..at + skipped, pieces)));
                }
                at += skipped;
            }
            for (range, pieces) in copies.into_iter().rev() {
                let instrs = spell(edit, block, pieces);
                edit.function.change_body(block, |body| _ = body.splice(range, instrs));
            }
        }
    })
}

fn as_load(instr: &Instr) -> Option<(Value, &Load)> {
    if let Instr::Let(Let { value, op: Op::Load(load), .. }) = instr { Some((*value, load)) } else { None }
}

/// The moves of the copy with which the instructions start, and how many instructions to pass over. Either all its loads
/// come first, or they take turns with stores to another region.
fn copy_at<'b>(uses: &[u32], body: &'b [Instr]) -> (Vec<Move<'b>>, usize) {
    let pair = |load: &'b Instr, store: &'b Instr| {
        let ((value, load), Instr::Store(store)) = (as_load(load)?, store) else { return None };
        ((value, uses[value.index()], load.width.bytes()) == (store.value, 1, store.width.bytes()))
            .then_some(Move { load, store })
    };
    let ends = |Move { load, store }: &Move| {
        (load.region, load.address, store.region, store.address, store.offset.wrapping_sub(load.offset))
    };
    let loads = body.iter().map_while(as_load).count();
    let moves: Vec<_> = match loads {
        0 => return (Vec::new(), 1),
        1 => {
            let first = body
                .get(1)
                .and_then(|store| pair(&body[0], store))
                .filter(|it| it.load.region != it.store.region);
            let pairs = body.chunks_exact(2).map_while(|it| pair(&it[0], &it[1]));
            pairs.take_while(|it| Some(ends(it)) == first.as_ref().map(ends)).collect()
        }
        _ => {
            // Loads of something else may stand before the copy's.
            let start =
                body.get(loads).and_then(|store| (0..loads).find(|&at| pair(&body[at], store).is_some()));
            if start != Some(0) {
                return (Vec::new(), start.unwrap_or(loads));
            }
            let moves: Vec<_> = body[..loads]
                .iter()
                .zip(&body[loads..])
                .map_while(|(load, store)| pair(load, store))
                .collect();
            if moves.len() < loads || moves.iter().any(|it| ends(it) != ends(&moves[0])) {
                return (Vec::new(), loads);
            }
            moves
        }
    };
    let length = (2 * moves.len()).max(1);
    (moves, length)
}

fn widened(moves: &[Move], word: u32) -> Vec<(Load, Store)> {
    let widest = moves.iter().map(|it| it.load).max_by_key(|it| it.width.bytes()).expect("a move");
    let follows = |a: &Move, b: &Move| {
        a.load.width.bytes() == b.load.width.bytes()
            && a.load.offset.checked_add(a.load.width.bytes().into()) == Some(b.load.offset)
    };
    let mut pieces = Vec::new();
    for row in moves.chunk_by(follows) {
        let (each, mut rest) = (row[0].load.width.bytes(), row);
        while let [Move { load, store }, ..] = *rest {
            let fits = |&bytes: &u32| {
                (each + 1..=widest.width.bytes().min(word)).contains(&bytes)
                    && (bytes / each) as usize <= rest.len()
                    && load.offset.wrapping_sub(widest.offset) % i64::from(bytes) == 0
            };
            let wider = [8, 4, 2].into_iter().find(fits).filter(|_| row.len() >= SHORTEST);
            pieces.push(
                wider.map(|bytes| Width::of(bytes, false)).map_or((load.clone(), store.clone()), |width| {
                    (Load { width, range: None, ..*load }, Store { width, ..*store })
                }),
            );
            rest = &rest[wider.map_or(1, |bytes| (bytes / each) as usize)..];
        }
    }
    pieces
}

fn spell(edit: &mut Edit, block: sysi_ir::graph::Label, pieces: Vec<(Load, Store)>) -> Vec<Instr> {
    let (mut instrs, mut later) = (Vec::new(), Vec::new());
    for (load, store) in pieces {
        let (value, is_one_region) = (edit.fresh(block), load.region == store.region);
        instrs.push(Let { span: store.span, value, op: load.into() }.into());
        if is_one_region { &mut later } else { &mut instrs }.push(Store { value, ..store }.into());
    }
    [instrs, later].concat()
}
