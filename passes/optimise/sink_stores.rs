//! `sysi` -> `sysi`: a field that a loop keeps storing to, and that nothing else in it touches, is stored again on each way
//! out. `forward-loads` then finds the value to store there, and `drop-unread-stores` drops the stores in the loop.
//!
//!     do { p.n = n; ... } while c  =>  do { p.n = n; ... } while c;  p.n = p.n

use super::cells::{Cell, Cells};
use super::edit::{Edit, each_function};
use super::memory::Memory;
use super::split_exits::exits;
use sysi_framework::Context;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Loop, Loops};

/// Each field holds a register through the loop, which one that the loop reads does anyway.
const MOST_FIELDS: usize = 6;
const MOST_EXITS: usize = 4;

pub fn run(cx: &Context, module: Module) -> Module {
    let memory = Memory::of(&module);
    each_function(cx, module, |edit| {
        let loops = Loops::new(&edit.cfg);
        let Some(cells) =
            (!loops.all.is_empty()).then(|| Cells::of(edit, &memory)).filter(|it| !it.all.is_empty())
        else {
            return;
        };
        // For each loop, the cells that leave it or one around it.
        let (mut sunk, mut moves) = (Vec::<u64>::new(), Vec::new());
        for cycle in &loops.all {
            let outer = cycle.parent.map_or(0, |parent| sunk[parent]);
            let exits = exits(edit, &loops, cycle);
            let stores = if exits.len() <= MOST_EXITS {
                to_sink(edit, &cells, &loops, cycle, outer)
            } else {
                Vec::new()
            };
            sunk.push(stores.iter().fold(outer, |all, store| all | cells.stored(&store.clone().into())));
            moves.extend(exits.into_iter().filter(|_| !stores.is_empty()).map(|exit| (exit, stores.clone())));
        }
        moves.into_iter().for_each(|(exit, stores)| store_again(edit, exit, stores));
    })
}

/// A store to each cell that can leave the loop and is not `barred`, those that run most often first.
fn to_sink(edit: &Edit, cells: &Cells, loops: &Loops, cycle: &Loop, mut barred: u64) -> Vec<Store> {
    let (mut stores, mut read) = (Vec::<(u32, &Store, u64)>::new(), 0);
    for &block in &cycle.blocks {
        let inner = &loops.all[loops.of(block).expect("a loop")];
        let is_always_run = edit.cfg.latches(inner.head).all(|latch| edit.cfg.dominates(block, latch));
        let weight = 2 * (inner.depth - cycle.depth) + u32::from(is_always_run);
        for instr in edit.body(block) {
            let is_its_load = |cell: Cell| matches!(instr, Instr::Let(Let { op: Op::Load(it), .. }) if it.width.bytes() == cell.size && Load { range: None, ..*it } == cell.load(it.width));
            let stored = cells.stored(instr);
            let touched = cells.touched(edit, instr) & !stored;
            let loaded = if touched == 0 { 0 } else { cells.such_that(is_its_load) };
            (barred, read) = (barred | touched & !loaded, read | loaded);
            if let (Instr::Store(store), 1..) = (instr, stored) {
                stores.push((weight, store, stored));
            }
        }
    }
    stores.sort_by_key(|it| std::cmp::Reverse(it.0));
    stores.retain(|&(.., cell)| {
        let is_new = barred & cell == 0;
        barred |= cell;
        is_new
    });
    let carried: Vec<_> = edit
        .cfg
        .latches(cycle.head)
        .flat_map(|it| edit.edges(it, cycle.head))
        .flat_map(|it| &it.args)
        .collect();
    let (free, others): (Vec<_>, Vec<_>) =
        stores.into_iter().partition(|it| it.2 & read != 0 || carried.contains(&&it.1.value));
    free.into_iter().chain(others.into_iter().take(MOST_FIELDS)).map(|it| it.1.clone()).collect()
}

fn store_again(edit: &mut Edit, (from, at): (Label, usize), stores: Vec<Store>) {
    let block = edit.split_edge(from, at);
    edit.append(block, |edit| {
        for store in stores {
            edit.span = store.span;
            let value = edit.emit(Cell::of(&store).load(store.width).into());
            edit.push(Store { value, ..store }.into());
        }
    });
}
