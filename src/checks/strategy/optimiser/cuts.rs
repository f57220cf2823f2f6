//! Proposes a cut for each join of the new function: what it keeps, what it forgets, and its relation.

use std::collections::{BTreeMap, BTreeSet};

use sysi_ir::graph::hints::Origin;
use sysi_ir::graph::sysi::Instr;
use sysi_ir::graph::{Label, Loops, Value};
use sysi_ir::relation::Side::{After, Before};
use sysi_ir::relation::{Claim, Place};
use sysi_simulation::ir::{self, Model};
use sysi_simulation::{CutId, Judged, Run};
use sysi_smt::{Path, Term, Variables};

use super::{Sweep, Way};
use crate::following::Taken;

/// A head takes all else to be constant, which each edge back to it then has to bear out.
#[derive(Default)]
pub struct Head {
    /// The values of each side, and the regions, that may change.
    values: [BTreeSet<usize>; 2],
    regions: BTreeSet<usize>,
    /// What held on the first ways in does not hold on one that enters the loop from its side.
    forgets_facts: bool,
    pub cut: Option<(CutId, Run<()>)>,
}

fn name(place: Place, join: Label) -> String {
    match place {
        Place::Value(After, index) => format!("the parameter {} of {join}", Value(index as u32)),
        Place::Value(Before, index) => format!("on reaching {join}, the old {}", Value(index as u32)),
        _ => format!("on reaching {join}, the memory"),
    }
}

impl<'e, M: Model<'e, State = ()>> Sweep<'_, '_, 'e, M> {
    /// Makes a head of each block that an edge goes back to. Every cycle has one.
    pub fn find_heads(&mut self) -> Judged {
        if self.cfg.is_reducible() {
            return Loops::new(&self.cfg)
                .all
                .iter()
                .try_for_each(|it| self.guess_changes(it.head, &it.blocks));
        }
        let heads: Vec<_> =
            self.cfg.order.iter().copied().filter(|&block| self.cfg.is_loop_head(block)).collect();
        heads.into_iter().try_for_each(|head| self.guess_changes(head, &[]))
    }

    /// A first guess at what a loop changes. Too little only costs another sweep.
    fn guess_changes(&mut self, label: Label, blocks: &[Label]) -> Judged {
        if !matches!(self.origin(label), Origin::Runs(_)) {
            return Err(self
                .sim
                .story()
                .failure(format!("the old code stands still in the loop at {label}")));
        }
        let mut head = Head::default();
        for place in self.new.block(label).params.iter().flat_map(|&param| self.meaning(param).1.places()) {
            if let Place::Value(Before, index) = place {
                head.values[0].insert(index);
            }
        }
        for instr in blocks.iter().flat_map(|&block| self.new.body(block)) {
            let cell = |region| self.sim.sides().cell(region);
            match instr {
                Instr::Call(call) => {
                    let changed =
                        self.interfaces.get(call.callee).into_iter().flat_map(|it| it.changes(&call.lends));
                    head.regions.extend(changed.filter_map(cell));
                }
                Instr::Let(_) => {}
                _ => head.regions.extend(instr.regions().first().copied().and_then(cell)),
            }
        }
        self.heads.insert(label, head);
        Ok(())
    }

    /// The old block that a new join stands for.
    pub fn counterpart(&mut self, join: Label) -> Judged<Label> {
        match self.origin(join) {
            Origin::Runs(label) | Origin::Before(label) => Ok(label),
            Origin::Within => {
                Err(self.sim.story().failure(format!("the hints do not say what the join {join} stands for")))
            }
        }
    }

    /// Cuts the ways into a join, and gives the one that goes on.
    pub fn join(&mut self, join: Label, arrivals: Vec<(Way, Taken)>) -> Judged<Way> {
        let mut ways: Vec<_> = arrivals.into_iter().map(|(way, _)| way).collect();
        let mut kept = self.shared_facts(join, &ways);
        let (mut unknown, mut relation) = (Vec::new(), Vec::new());
        let head = self.heads.get(&join);
        for side in [Before, After] {
            let mut values = differing(&ways, |it| &it.values[side as usize]);
            for &index in head.iter().flat_map(|head| &head.values[side as usize]) {
                values.entry(index).or_insert(true);
            }
            for (index, is_everywhere) in values {
                let place = Place::Value(side, index);
                if kept.get(place).is_some() {
                    kept.set(place, None);
                    unknown.extend((is_everywhere && side == Before).then_some(place));
                }
            }
        }
        // The new memory is proved to be the old one, whether that is kept or not.
        for (cell, old, _) in kept.memory[0].differences(&kept.memory[1]) {
            kept.set(Place::Memory(After, cell), old.filter(|_| self.dropped.binary_search(&cell).is_err()));
        }
        let mut cells: BTreeSet<_> = differing(&ways, |it| &it.memory[0]).into_keys().collect();
        cells.extend(head.iter().flat_map(|head| &head.regions));
        let holes: Vec<_> =
            self.hints.holes.iter().filter_map(|it| Some((self.sim.sides().cell(it.region)?, it))).collect();
        cells.extend(holes.iter().map(|it| it.0));
        for cell in cells {
            kept.set(Place::Memory(After, cell), None);
            unknown.push(Place::Memory(Before, cell));
            let own = holes.iter().filter(|it| it.0 == cell).map(|it| it.1);
            let open =
                own.clone().filter(|it| it.open_at.contains(&join)).map(|it| (it.address.clone(), it.size));
            let claim = if own.count() == 0 {
                Claim::SameMemory(cell)
            } else {
                Claim::SameMemoryBut(cell, open.collect())
            };
            relation.extend(self.dropped.binary_search(&cell).is_err().then_some(claim));
        }
        let (is_head, params) = (head.is_some(), &self.old.block(self.counterpart(join)?).params);
        let added = || self.new.block(join).params.iter().filter(|param| !params.contains(param));
        let hinted =
            || params.iter().chain(added()).filter_map(|param| self.hints.claims.get(param)).flatten();
        // A place's shape comes first, then what is built from it, and then what holds of all that.
        let is_unknown = |place| kept.get(place).is_none();
        relation
            .extend(hinted().filter(|it| matches!(it, Claim::Fits(place, _) if is_unknown(*place))).cloned());
        relation.extend(hinted().filter(|it| matches!(it, Claim::Is(..))).cloned());
        for &param in &self.new.block(join).params {
            let (place, expr) = self.meaning(param);
            relation.push(Claim::Is(place, expr));
        }
        relation.extend(hinted().filter(|it| matches!(it, Claim::Within(..) | Claim::Holds(_))).cloned());
        self.new.block(join).params.iter().for_each(|&param| kept.set(ir::place(After, param), None));

        let waits = matches!(self.origin(join), Origin::Before(_));
        let rank = if waits { self.cfg.position(join) } else { usize::MAX };
        let holds_more = added().any(|param| self.hints.claims.contains_key(param));
        let (cut, onward) = self.sim.cut(&kept, &unknown, relation, rank)?;
        if holds_more {
            self.held.extend(self.sim.paths().since(kept.path, onward.path).into_iter().rev());
        }
        ways.iter_mut().try_for_each(|way| self.sim.arrive(way, cut, &|place| name(place, join)))?;
        if is_head {
            unknown.iter().for_each(|&place| kept.set(place, None));
            self.heads.entry(join).and_modify(|head| head.cut = Some((cut, kept)));
            let story = self.sim.story();
            story.cut = format!("the loop at {join}");
            story.inputs.extend(
                params.iter().filter_map(|&it| Some((it.to_string(), onward.get(ir::place(Before, it))?))),
            );
        }
        Ok(onward)
    }

    /// The first way, with only the facts and bounds that all share.
    fn shared_facts(&mut self, join: Label, ways: &[Way]) -> Run<()> {
        let mut kept = Run::clone(&ways[0]);
        if self.heads.get(&join).is_some_and(|head| head.forgets_facts) {
            return Run { path: Path::START, bounds: Variables::default(), ..kept };
        }
        // Neighbours part late, so this climbs far less than going from the first to each would.
        let paths = self.sim.paths();
        let forks = ways.windows(2).map(|pair| paths.fork(pair[0].path, pair[1].path));
        kept.path = forks.min_by_key(|&fork| paths.depth(fork)).unwrap_or(kept.path);
        for (index, _, later) in ways.windows(2).flat_map(|pair| pair[0].bounds.differences(&pair[1].bounds))
        {
            if let Some(&known) = kept.bounds.get(index) {
                kept.bounds.set(index, later.map(|later| known.hull(later)));
            }
        }
        kept
    }

    /// Closes a way at the head of its loop, or else learns what more the loop changes.
    pub fn come_back(&mut self, join: Label, mut way: Way) -> Judged {
        let head = self.heads.get_mut(&join).expect("a loop's head");
        let Some((cut, kept)) = &head.cut else {
            return Err(self
                .sim
                .story()
                .failure(format!("the loop at {join} is entered only from its side")));
        };
        let mut is_stale = !self.sim.paths().leads_to(kept.path, way.path) || !way.is_within(kept);
        head.forgets_facts |= is_stale;
        for (place, ..) in kept.changes(&way).into_iter().filter(|&(_, old, new)| Some(old) != new) {
            is_stale |= match place {
                Place::Value(side, index) => head.values[side as usize].insert(index),
                Place::Memory(Before, cell) => head.regions.insert(cell),
                _ => false,
            };
        }
        self.is_stale |= is_stale;
        if self.is_stale { Ok(()) } else { self.sim.arrive(&mut way, *cut, &|place| name(place, join)) }
    }
}

/// The variables that are not the same on all the ways, and whether each is set on all of them.
fn differing(ways: &[Way], part: impl Fn(&Way) -> &Variables<Term>) -> BTreeMap<usize, bool> {
    let mut found = BTreeMap::new();
    for (index, a, b) in ways.windows(2).flat_map(|pair| part(&pair[0]).differences(part(&pair[1]))) {
        *found.entry(index).or_insert(true) &= a.is_some() && b.is_some();
    }
    found
}
