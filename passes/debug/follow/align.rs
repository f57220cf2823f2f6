//! Which instructions stand where they stood. One that has moved takes the point of its new place, so a program
//! that is stopped is always at a point that the source passes then.

use super::{Definitions, Track, memory, spans};
use crate::point::Point;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::{Hints, Origin};
use sysi_ir::graph::sysi::{Function, Instr};
use sysi_ir::graph::{Cfg, Label};

pub struct Alignment {
    /// For each new block, the old ones that it runs, in order.
    pub chains: Vec<Vec<Label>>,
    /// For each new instruction and terminator, its old point if it has stayed there.
    pub stayed: Vec<Vec<Option<usize>>>,
}

/// The positions of a longest subsequence whose keys never fall.
pub fn longest_rise<K: Ord + Copy>(keys: &[Option<K>]) -> Vec<usize> {
    let (mut tails, mut previous) = (Vec::<usize>::new(), vec![None; keys.len()]);
    for (at, key) in keys.iter().enumerate().filter(|it| it.1.is_some()) {
        let length = tails.partition_point(|&tail| keys[tail] <= *key);
        previous[at] = length.checked_sub(1).map(|shorter| tails[shorter]);
        if length == tails.len() { tails.push(at) } else { tails[length] = at }
    }
    std::iter::successors(tails.last().copied(), |&at| previous[at]).collect()
}

impl Alignment {
    pub fn new(old: &Track, cfg: &Cfg, new: &Function, hints: &Hints) -> Alignment {
        let count = old.function.blocks.len();
        let start =
            |label: Label| match hints.origins.get(label.index()).copied().unwrap_or(Origin::Runs(label)) {
                Origin::Runs(start) if start.index() < count => {
                    Some(start).filter(|&it| cfg.is_reachable(it))
                }
                Origin::Runs(_) => (!hints.tail_calls.is_empty()).then_some(Label::ENTRY),
                Origin::Before(_) | Origin::Within => None,
            };
        let mut is_start = vec![false; count];
        new.blocks.iter().filter_map(|it| start(it.label)).for_each(|it| is_start[it.index()] = true);
        let (mut chains, mut stayed) = (Vec::new(), Vec::new());
        for block in &new.blocks {
            let mut chain = Vec::from_iter(start(block.label));
            // Blocks that have been joined lie along the dominators of the last.
            if let (&[first], Some(last)) = (&chain[..], old.point(block.end.span()).map(|at| old.blocks[at]))
                && cfg.is_reachable(last)
                && cfg.dominates(first, last)
                && !is_start[last.index()]
            {
                chain = std::iter::successors(Some(last), |&it| (it != first).then(|| cfg.dominator(it)))
                    .collect();
                chain.reverse();
            }
            let key = |span| {
                let point = old.point(span)?;
                let place = chain
                    .binary_search_by_key(&cfg.position(old.blocks[point]), |&it| cfg.position(it))
                    .ok()?;
                Some((place, point))
            };
            let keys: Vec<_> = spans(new, block.label).map(key).collect();
            let mut row = vec![None; keys.len()];
            longest_rise(&keys).into_iter().for_each(|at| row[at] = keys[at].map(|key| key.1));
            chains.push(chain);
            stayed.push(row);
        }
        Alignment { chains, stayed }
    }

    /// For each value, whether it is now made at another point.
    pub fn moved(&self, old: &Track, new: &Function, after: &Definitions) -> Vec<bool> {
        let mut moved = vec![false; after.values.len()];
        for block in &new.blocks {
            for (instr, stayed) in new.body(block.label).iter().zip(&self.stayed[block.label.index()]) {
                let made = stayed.and_then(|at| old.instr(at)).map_or(&[][..], Instr::results);
                instr
                    .results()
                    .iter()
                    .for_each(|it| moved[it.index()] = made.iter().all(|old| old.index() != it.index()));
            }
        }
        moved
    }

    /// The points of those that stayed. The others know nothing as yet.
    pub fn rows(&self, old: &Track, new: &Function, points: &[Point]) -> Vec<Vec<Point>> {
        let point = |(span, stayed): (_, &Option<usize>)| {
            stayed.map_or_else(|| points[old.point(span).unwrap_or(0)].blind(), |at| points[at].clone())
        };
        new.blocks
            .iter()
            .map(|it| spans(new, it.label).zip(&self.stayed[it.label.index()]).map(point).collect())
            .collect()
    }

    /// Each of the others takes the next point of its block, or else the last before it, if no memory is written between.
    pub fn fill_strays(&self, interfaces: &Interfaces, new: &Function, cfg: &Cfg, rows: &mut [Vec<Point>]) {
        let mut ends: Vec<Option<Point>> = vec![None; rows.len()];
        for &label in &cfg.order {
            let (body, stayed, row) =
                (new.body(label), &self.stayed[label.index()], &mut rows[label.index()]);
            let acts = |at: usize| {
                body.get(at).is_some_and(|it| {
                    matches!(it, Instr::Call(_)) || !memory::writes(it, interfaces).is_empty()
                })
            };
            let mut is_placed: Vec<bool> = stayed.iter().map(Option::is_some).collect();
            for at in (0..body.len()).rev() {
                if !is_placed[at] && is_placed[at + 1] && !acts(at) {
                    (row[at], is_placed[at]) = (row[at + 1].clone(), true);
                }
            }
            let mut last = if let [only] = cfg.predecessors[label.index()][..] {
                ends[only.index()].clone()
            } else {
                None
            };
            for at in 0..row.len() {
                if is_placed[at] {
                    last = Some(row[at].clone());
                } else if let Some(last) = last.as_ref().filter(|_| !acts(at)) {
                    row[at] = last.clone();
                }
                last = last.filter(|_| !acts(at));
            }
            ends[label.index()] = last;
        }
    }
}
