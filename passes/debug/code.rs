//! From the points of the optimised function to each instruction of its code.

mod held;
mod locate;
mod marks;

pub use self::locate::{Location, Piece, Term};
pub use self::marks::Marks;

use rustc_hash::FxHashMap;

use self::locate::Locator;
use crate::follow::{Definitions, Track, align, memory};
use crate::point::ScopeId;
use crate::unwind;
use sysi_framework::Options;
use sysi_ir::Span;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::sysi::Instr;
use sysi_ir::machine::hints::FunctionHints;
use sysi_machine::encode::Listing;
use sysi_riscv::{Action, Inst};

pub struct Described {
    /// One for each instruction.
    pub rows: Vec<Row>,
    /// For each variable, the stretches of bytes in which it has a location, in order.
    pub locations: FxHashMap<ScopeId, Vec<(std::ops::Range<u64>, Location)>>,
}

pub struct Row {
    pub inst: Inst,
    pub span: Span,
    pub scope: ScopeId,
    pub is_prologue: bool,
    pub is_statement: bool,
}

/// The point of each instruction. One that is out of its order, as a spill may be, takes that of the next.
fn points(listing: &Listing, hints: &FunctionHints, track: &Track) -> Vec<usize> {
    let (mut points, mut start, mut has_head) = (Vec::<usize>::new(), 0, false);
    listing
        .lines
        .iter()
        .for_each(|line| points.push(track.point(line.span).or(points.last().copied()).unwrap_or(0)));
    for end in 1..=points.len() {
        let is_head = |at: usize| {
            hints.blocks.binary_search_by_key(&listing.lines[at].offset, |it| it.offset.into()).is_ok()
        };
        // What makes room for a block's values stands before its hint.
        has_head |= is_head(end - 1);
        if end < points.len()
            && !(has_head && is_head(end))
            && track.blocks[points[end]] == track.blocks[points[start]]
            && unwind::successors(listing, end - 1).contains(&end)
        {
            continue;
        }
        has_head = false;
        let run = &mut points[std::mem::replace(&mut start, end)..end];
        let mut is_in_order = vec![false; run.len()];
        align::longest_rise(&Vec::from_iter(run.iter().copied().map(Some)))
            .into_iter()
            .for_each(|at| is_in_order[at] = true);
        let mut next = (0..run.len()).rev().find(|&at| is_in_order[at]).map_or(0, |at| run[at]);
        for (point, is_in_order) in run.iter_mut().zip(is_in_order).rev() {
            next = if is_in_order { *point } else { next };
            *point = next;
        }
    }
    // What is spilled on the way into a block has the span of its end.
    for at in (1..points.len()).rev() {
        let block = track.blocks[points[at]];
        if listing.lines[at - 1].traffic.is_some()
            && track.blocks[points[at - 1]] == block
            && track.function.block(block).end.edges().iter().all(|edge| edge.label != block)
        {
            points[at - 1] = points[at - 1].min(points[at]);
        }
    }
    points
}

pub fn describe(
    listing: &Listing,
    hints: &FunctionHints,
    mut track: Track,
    marks: &Marks,
    interfaces: &Interfaces,
    options: &Options,
) -> Described {
    let (target, may_share) = (options.target, !options.keeps_variables());
    memory::distrust_overlaid(&mut track, interfaces, &hints.frame);
    let (values, depths) = (Definitions::of(&track.function), unwind::depths(listing, &hints.frame));
    let points = points(listing, hints, &track);
    let row = |(line, &at): (&sysi_machine::encode::Line, &usize)| {
        let point = &track.points[at];
        Row {
            inst: line.inst,
            span: point.span,
            scope: point.scope,
            is_prologue: point.is_prologue,
            is_statement: point.is_statement,
        }
    };
    let mut described = Described {
        rows: listing.lines.iter().zip(&points).map(row).collect(),
        locations: FxHashMap::default(),
    };
    let mut types = FxHashMap::default();
    types.extend(track.function.each_value().map(|it| (it.index(), it.ty())));
    let (slots, mut torn) = (hints.frame.slots.iter().copied().collect(), None);
    let code = held::Code {
        listing,
        hints,
        track: &track,
        values: &values,
        marks,
        depths: &depths,
        points: &points,
        target,
        may_share,
    };
    code.each_state(|at, bytes, facts| {
        let (line, mut point) = (&listing.lines[at], track.points[points[at]].clone());
        // A write of several instructions is half done between them.
        if let Some(instr) = track
            .instr(points[at])
            .filter(|it| torn == Some((at, points[at])) && !matches!(it, Instr::Call(_)))
        {
            memory::writes(instr, interfaces).into_iter().for_each(|region| point.distrust(region));
        }
        let is_store = matches!(line.inst.op.action(), Action::Store(_)) && line.traffic.is_none();
        let is_epilogue = track.instr(points[at]).is_none();
        torn = ((is_store || torn == Some((at, points[at]))) && !is_epilogue).then_some((at + 1, points[at]));
        let locator = Locator {
            facts,
            values: &values,
            types: &types,
            slots: &slots,
            depth: depths[at],
            block: track.blocks[points[at]],
            point: points[at],
            target,
        };
        for binding in point.bindings.iter() {
            let Some(location) = locator.locate(binding) else { continue };
            let known = described.locations.entry(binding.variable).or_default();
            match known.last_mut() {
                Some((last, same)) if last.end == bytes.start && *same == location => last.end = bytes.end,
                _ => known.push((bytes.clone(), location)),
            }
        }
    });
    described
}
