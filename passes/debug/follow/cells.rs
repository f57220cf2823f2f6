//! Before a slot's stores are dropped: which value each of its cells holds at each point.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Definitions, Track, copies, memory};
use crate::point::{Part, Point};
use crate::word::Word;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::Hints;
use sysi_ir::graph::sysi::{Instr, Let, Op};
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::{Expr, Place};
use sysi_ir::{BinOp, Name, Region};

/// Cells further into a slot are not followed.
const FURTHEST: i64 = 256;

#[derive(Clone, Copy)]
pub struct Cell {
    slot: Name,
    offset: i64,
    bytes: u32,
}

/// For each slot, the size and the word of each known cell, by its offset.
#[derive(Clone, Default, PartialEq)]
struct Contents(FxHashMap<Name, BTreeMap<i64, (u32, Word)>>);

impl Contents {
    fn set(&mut self, Cell { slot, offset, bytes }: Cell, word: Word) {
        let cells = self.0.entry(slot).or_default();
        cells.retain(|&at, (size, _)| {
            at + i64::from(*size) <= offset || offset.saturating_add(bytes.into()) <= at
        });
        cells.extend((0..FURTHEST).contains(&offset).then_some((offset, (bytes, word))));
    }

    fn meet(&mut self, other: &Contents) {
        for (slot, cells) in &mut self.0 {
            cells.retain(|at, cell| other.0.get(slot).and_then(|it| it.get(at)) == Some(cell));
        }
        self.0.retain(|_, cells| !cells.is_empty());
    }
}

fn cell(values: &Definitions, address: Value, offset: i64, bytes: u32) -> Option<Cell> {
    let op = values.get(address.index())?.op?;
    let (slot, start) = Word::of(op, |it| values.word(it)).in_slot()?;
    Some(Cell { slot, offset: start.checked_add(offset)?, bytes })
}

/// The parameters that are cells, after a pass.
pub fn params(
    old: &Track,
    before: &Definitions,
    after: &Definitions,
    hints: &Hints,
) -> FxHashMap<usize, Cell> {
    let made = |(&param, meaning): (&Value, &Expr)| match meaning {
        Expr::Load(width, _, address) => match &**address {
            Expr::Binary(BinOp::Add, both) => match **both {
                [Expr::At(Place::Value(_, base)), Expr::Const(offset)] => {
                    Some((param.index(), cell(before, Value(base as u32), offset, width.bytes())?))
                }
                _ => None,
            },
            _ => None,
        },
        _ => Some((param.index(), *old.cells.get(&copies::original(hints, param)?)?)),
    };
    let all =
        old.cells.iter().map(|(&param, &cell)| (param, cell)).chain(hints.equals.iter().filter_map(made));
    all.filter(|it| after.get(it.0).is_some_and(|it| it.point.is_none())).collect()
}

/// Gives the variables of these regions their parts, wherever their memory is still the source's.
pub fn learn(
    old: &Track,
    values: &Definitions,
    interfaces: &Interfaces,
    regions: &FxHashSet<Region>,
    points: &mut [Point],
) {
    let (function, cfg) = (&old.function, &values.cfg);
    let wanted = |cell: Option<Cell>| cell.filter(|it| regions.contains(&Region::Named(it.slot)));
    let run = |label: Label, exits: &[Option<Contents>], visit: &mut dyn FnMut(usize, &Contents)| {
        let mut earlier =
            cfg.predecessors[label.index()].iter().filter_map(|from| exits[from.index()].as_ref());
        let mut contents = earlier.next().cloned().unwrap_or_default();
        earlier.for_each(|other| contents.meet(other));
        for &param in &function.block(label).params {
            wanted(old.cells.get(&param.index()).copied()).inspect(|&cell| contents.set(cell, param.into()));
        }
        for point in old.points_of(label) {
            // A caller's frame is seen while its callee writes.
            if let Some(call @ Instr::Call(_)) = old.instr(point) {
                let written = memory::writes(call, interfaces);
                contents.0.retain(|&slot, _| !written.contains(&Region::Named(slot)));
            }
            visit(point, &contents);
            let Some(instr) = old.instr(point) else { continue };
            if let Instr::Store(it) = instr
                && let Some(cell) = wanted(cell(values, it.address, it.offset, it.width.bytes()))
            {
                contents.set(cell, values.word(it.value));
            } else if let Instr::Let(Let { value, op: Op::Load(it), .. }) = instr
                && let Some(cell) = wanted(cell(values, it.address, it.offset, it.width.bytes()))
            {
                contents.set(cell, (*value).into());
            } else {
                let written = memory::writes(instr, interfaces);
                contents.0.retain(|&slot, _| !written.contains(&Region::Named(slot)));
            }
        }
        contents
    };
    let (mut exits, mut has_changed) = (vec![None; function.blocks.len()], true);
    while std::mem::take(&mut has_changed) {
        for &label in &cfg.order {
            let mut exit = run(label, &exits, &mut |_, _| {});
            exit.meet(&exits[label.index()].clone().unwrap_or_else(|| exit.clone()));
            has_changed |= exits[label.index()].replace(exit) != exits[label.index()];
        }
    }
    let mut record = |point: usize, contents: &Contents| {
        for at in 0..points[point].bindings.len() {
            let binding = &points[point].bindings[at];
            let Some((slot, start)) =
                binding.address.in_slot().filter(|it| regions.contains(&Region::Named(it.0)))
            else {
                continue;
            };
            let within = contents
                .0
                .get(&slot)
                .into_iter()
                .flat_map(|cells| cells.range(start..))
                .filter(|(at, cell)| *at - start + i64::from(cell.0) <= binding.size.into());
            let parts = within
                .map(|(at, (bytes, word))| Part {
                    offset: (at - start) as u32,
                    bytes: *bytes,
                    word: word.clone(),
                })
                .collect();
            std::rc::Rc::make_mut(&mut points[point].bindings)[at].parts = parts;
        }
    };
    cfg.order.iter().for_each(|&label| _ = run(label, &exits, &mut record));
}
