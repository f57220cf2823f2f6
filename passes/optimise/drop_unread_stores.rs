//! `sysi` -> `sysi`: a store to a field is dropped if, on every way on, the field is stored to again or its slot ends before
//! anything can read it. So is one of what was just loaded from there.
//!
//!     do { s.n = n; s.data[i] = x; ... } while c;  s.n = n  =>  do { s.data[i] = x; ... } while c;  s.n = n

use super::cells::{Cell, Cells, restored};
use super::edit::{Edit, each_function};
use super::memory::Memory;
use sysi_framework::Context;
use sysi_ir::BinOp::Add;
use sysi_ir::Region;
use sysi_ir::graph::Label;
use sysi_ir::graph::hints::{Hole, old};
use sysi_ir::graph::sysi::*;
use sysi_ir::relation::Expr;

pub fn run(cx: &Context, module: Module) -> Module {
    let memory = Memory::of(&module);
    each_function(cx, module, |edit| {
        let cells = Cells::of(edit, &memory);
        if cells.all.is_empty() {
            return;
        }
        let effects: Vec<_> =
            edit.function.blocks.iter().map(|block| effects(edit, &cells, block.label)).collect();
        let is_in_slot =
            |cell: Cell| edit.function.slots.iter().any(|slot| Region::Named(slot.name) == cell.region);
        let (outer, mut live, mut has_grown) = (!cells.such_that(is_in_slot), vec![0; effects.len()], true);
        let at_end = |edit: &Edit, live: &[u64], block: Label| match edit.block(block).end {
            Terminator::Return(_) => outer,
            _ => edit.cfg.successors[block.index()].iter().fold(0, |all, to| all | live[to.index()]),
        };
        while std::mem::take(&mut has_grown) {
            for &block in edit.cfg.order.iter().rev() {
                let first = effects[block.index()]
                    .iter()
                    .rev()
                    .fold(at_end(edit, &live, block), |live, it| live & !it.writes | it.reads);
                has_grown |= std::mem::replace(&mut live[block.index()], first) != first;
            }
        }
        let mut holes = 0;
        for block in edit.cfg.order.clone() {
            let (mut later, mut is_dropped) = (at_end(edit, &live, block), Vec::new());
            for effect in effects[block.index()].iter().rev() {
                is_dropped.push(effect.restores || effect.writes & !later != 0);
                holes |= effect.writes & !later;
                later = later & !effect.writes | effect.reads;
            }
            edit.function.retain(block, |_| is_dropped.pop() == Some(false));
        }
        for (at, cell) in cells.all.iter().enumerate().filter(|(at, _)| holes >> at & 1 != 0) {
            let open_at =
                edit.cfg.order.iter().enumerate().filter(|(_, block)| live[block.index()] >> at & 1 == 0);
            let (address, size) =
                (Expr::binary(Add, old(cell.base), Expr::Const(cell.offset)), cell.size as u8);
            let open_at = open_at.map(|(position, _)| Label(position as u32)).collect();
            edit.hints.holes.push(Hole { region: cell.region, address, size, open_at });
        }
        if holes != 0 {
            cells.distances.explain(edit);
        }
    })
}

/// Sets of cells.
#[derive(Default)]
struct Effect {
    reads: u64,
    writes: u64,
    /// It stores what the instruction before it loaded from there.
    restores: bool,
}

fn effects(edit: &Edit, cells: &Cells, block: Label) -> Vec<Effect> {
    let body = edit.body(block);
    let effect = |(at, instr): (usize, &Instr)| match instr {
        _ if cells.stored(instr) != 0 && restored(&body[..=at]).is_some() => {
            Effect { restores: true, ..Effect::default() }
        }
        Instr::Store(_) | Instr::Clear(_) => Effect { writes: cells.stored(instr), ..Effect::default() },
        Instr::Copy(copy) => {
            Effect { reads: cells.such_that(|cell| cell.region == copy.from_region), ..Effect::default() }
        }
        _ => Effect { reads: cells.touched(edit, instr), ..Effect::default() },
    };
    body.iter().enumerate().map(effect).collect()
}
