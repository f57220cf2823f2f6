//! Carries a function's points over one pass of the optimiser.

pub mod align;
mod cells;
mod copies;
mod counters;
mod inlining;
pub mod memory;
mod salvage;

use rustc_hash::FxHashMap;

use self::align::Alignment;
use self::cells::Cell;
use crate::point::{Point, Scopes};
use crate::tags::{point_of, set_end, set_instr, tag};
use crate::word::Word;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::Hints;
use sysi_ir::graph::sysi::{Function, Instr, Let, Op};
use sysi_ir::graph::{Cfg, Label, Value};
use sysi_ir::{Name, Region, Span};

/// A function in which each instruction and terminator has a tag of its own. They count up through each block.
#[derive(Clone)]
pub struct Track {
    pub function: Function,
    /// The first is the entry.
    pub points: Vec<Point>,
    /// The block of each point.
    pub blocks: Vec<Label>,
    /// The block parameters that `forward-loads` has made of cells of memory.
    cells: FxHashMap<usize, Cell>,
    /// At times, what it is lent does not hold what the source has written there.
    pub is_behind: bool,
}

/// Where a value is defined: its block, and unless it is a parameter, the point of its instruction.
#[derive(Clone, Copy)]
pub struct Definition<'f> {
    pub block: Label,
    pub point: Option<usize>,
    pub op: Option<&'f Op>,
}

pub struct Definitions<'f> {
    pub cfg: Cfg,
    values: Vec<Option<Definition<'f>>>,
}

impl<'f> Definitions<'f> {
    pub fn of(function: &'f Function) -> Definitions<'f> {
        let mut values = vec![None; function.value_count()];
        for block in &function.blocks {
            let param = Definition { block: block.label, point: None, op: None };
            block.params.iter().for_each(|it| values[it.index()] = Some(param));
            for instr in function.body(block.label) {
                let op = if let Instr::Let(Let { op, .. }) = instr { Some(op) } else { None };
                instr.results().iter().for_each(|it| {
                    values[it.index()] = Some(Definition { point: point_of(instr.span()), op, ..param })
                });
            }
        }
        Definitions { cfg: function.cfg(), values }
    }

    pub fn get(&self, value: usize) -> Option<Definition<'f>> {
        self.values.get(value).copied().flatten()
    }

    /// Whether the value has been made, in this round, on every way to a point of `block`.
    pub fn reaches(&self, value: usize, block: Label, point: usize) -> bool {
        self.get(value).is_some_and(|it| {
            if it.block == block { it.point < Some(point) } else { self.cfg.dominates(it.block, block) }
        })
    }

    /// With constants and addresses written out.
    fn word(&self, value: Value) -> Word {
        match self.get(value.index()).and_then(|it| it.op) {
            Some(op @ (Op::Const(_) | Op::SlotAddress(_) | Op::DataAddress(_))) => Word::of(op, Word::from),
            _ => value.into(),
        }
    }
}

/// Of a block's instructions, and then of its terminator.
pub fn spans(function: &Function, label: Label) -> impl Iterator<Item = Span> {
    function.body(label).iter().map(Instr::span).chain([function.block(label).end.span()])
}

impl Track {
    /// Tags the function afresh. `rows` has the points of each block.
    fn new(
        function: &mut Function,
        entry: Point,
        rows: Vec<Vec<Point>>,
        cells: FxHashMap<usize, Cell>,
    ) -> Track {
        let (mut points, mut blocks) = (vec![entry], vec![Label::ENTRY]);
        function.span = tag(0);
        for (label, row) in (0..).map(Label).zip(rows) {
            for (instr, point) in function.body_mut(label).iter_mut().zip(points.len()..) {
                set_instr!(sysi, instr, tag(point));
            }
            points.extend(row);
            blocks.resize(points.len(), label);
            set_end(&mut function.blocks[label.index()].end, tag(points.len() - 1));
        }
        Track { function: function.clone(), points, blocks, cells, is_behind: false }
    }

    pub fn callees(&self) -> impl Iterator<Item = Name> {
        self.function
            .each_instr()
            .filter_map(|it| if let Instr::Call(call) = it { Some(call.callee) } else { None })
    }

    /// From the points that the function's tags name.
    pub fn first(function: &mut Function, points: &[Point]) -> Track {
        let point =
            |span| point_of(span).and_then(|at| points.get(at).cloned()).unwrap_or_else(|| points[0].blind());
        let rows = function.blocks.iter().map(|it| spans(function, it.label).map(point).collect()).collect();
        Track::new(function, points[0].clone(), rows, FxHashMap::default())
    }

    pub fn point(&self, tag: Span) -> Option<usize> {
        point_of(tag).filter(|&at| at < self.points.len())
    }

    pub fn points_of(&self, label: Label) -> std::ops::RangeInclusive<usize> {
        let last = point_of(self.function.block(label).end.span()).unwrap_or_default();
        last - self.function.body(label).len()..=last
    }

    /// `None` for a terminator, and for the entry.
    pub fn instr(&self, point: usize) -> Option<&Instr> {
        let label = self.blocks[point];
        self.function.body(label).get(point.checked_sub(*self.points_of(label).start())?)
    }
}

/// One pass over one module.
pub struct Step<'s> {
    pub tracks: &'s FxHashMap<Name, Track>,
    pub interfaces: [&'s Interfaces; 2],
    pub scopes: &'s mut Scopes,
}

impl Step<'_> {
    pub fn follow(&mut self, old: &Track, new: &mut Function, hints: &Hints) -> Track {
        if !hints.opened.is_empty() {
            let rows = inlining::rows(self, old, new, hints);
            let is_behind =
                old.is_behind || old.callees().any(|it| self.tracks.get(&it).is_some_and(|it| it.is_behind));
            return Track { is_behind, ..Track::new(new, old.points[0].clone(), rows, old.cells.clone()) };
        }
        let (before, after) = (Definitions::of(&old.function), Definitions::of(new));
        let (alignment, mut points) = (Alignment::new(old, &before.cfg, new, hints), old.points.clone());
        let stale = memory::distrust_changed(self.interfaces, old, &before, new, &alignment, &mut points);
        let mut lent = self.interfaces[0][old.function.name].convention.lent();
        let is_behind = old.is_behind || lent.any(|it| stale.contains(&Region::Named(it.name)));
        let words = salvage::words(old, &before, &after, hints, &alignment.moved(old, new, &after));
        let copies = copies::Copies::new(&before, new, hints, &alignment);
        for (at, point) in points.iter_mut().enumerate() {
            point.change_words(
                |word| if let Word::Value(value) = word { words.get(*value)?.clone() } else { None },
            );
            if !hints.counters.is_empty() {
                point.change_words(|word| {
                    let &Word::Value(value) = word else { return None };
                    Some(word.clone().or(salvage::without_counter(value, &before, hints, 0)?))
                });
            }
            // The copy of an earlier round must not be taken for a value that this round has yet to make.
            if copies.is_some() {
                point.change_words(|word| {
                    matches!(word, Word::Value(value) if !before.reaches(*value, old.blocks[at], at))
                        .then_some(Word::Unknown)
                });
            }
        }
        let mut rows = alignment.rows(old, new, &points);
        copies.inspect(|copies| copies.apply(new, &after.cfg, &mut rows));
        counters::restate(new, &after, hints, &mut rows);
        alignment.fill_strays(self.interfaces[1], new, &after.cfg, &mut rows);
        let cells = cells::params(old, &before, &after, hints);
        Track { is_behind, ..Track::new(new, points.swap_remove(0), rows, cells) }
    }
}
