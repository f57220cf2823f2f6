//! The strategy for the lowering. The source leads, in the order of its text, and the module must have a
//! branch, a join and a loop's head wherever the source does. Joins are merges, and heads are cuts.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use sysi_ir::graph::hints::new;
use sysi_ir::graph::sysi::{Function, Home, HomeMem, HomeSsa, Instr};
use sysi_ir::graph::{Cfg, Label};
use sysi_ir::relation::Side::{After, Before};
use sysi_ir::relation::{Claim, Expr, Place};
use sysi_ir::{BinOp, Name, Region};
use sysi_simulation::ir::{self, Model};
use sysi_simulation::{CutId, Fork, Judged, Run, Showing, Simulation, Stop, Way};

use crate::following::doing;

/// A variable of the source.
#[derive(Clone, Copy)]
pub struct Scoped {
    pub name: Name,
    /// Where its words are, or if it is in memory, its address.
    pub places: [Place; 2],
    pub in_memory: bool,
    /// The region that it is in or points at, if there is one of that name.
    pub region: Region,
}

/// The variables in scope at the head of each of the source's loops, by its position.
pub type Heads = FxHashMap<usize, Vec<Scoped>>;

/// A way, and the cut that it set out from.
type Waiting<State> = (Way<State>, String);

struct Leader<'c, 's, 'e, M: Model<'e>> {
    sim: &'c mut Simulation<'s, 'e, M>,
    function: &'c Function,
    cfg: Cfg,
    heads: &'c Heads,
    /// By the source's position.
    waiting: BTreeMap<usize, Vec<Waiting<M::State>>>,
    /// With the module's block, and what the relation calls its places.
    cuts: FxHashMap<usize, (CutId, Label, FxHashMap<Place, String>)>,
}

pub fn compare<'e, M: Model<'e>>(
    sim: &mut Simulation<'_, 'e, M>,
    function: &Function,
    heads: &Heads,
) -> Judged {
    let (way, (waiting, cuts)) = (sim.start()?, Default::default());
    let mut leader = Leader { sim, function, cfg: function.cfg(), heads, waiting, cuts };
    leader.wait(way);
    while let Some((position, ways)) = leader.waiting.pop_first() {
        leader.sim.story().cut.clone_from(&ways[ways.len() - 1].1);
        let way = leader.merge(ways.into_iter().map(|(way, _)| way).collect())?;
        let onward = if heads.contains_key(&position) { leader.cut(position, way)? } else { Some(way) };
        onward.map_or(Ok(()), |way| leader.lead(way))?;
    }
    Ok(())
}

impl<'e, M: Model<'e>> Leader<'_, '_, 'e, M> {
    fn wait(&mut self, way: Way<M::State>) {
        if !way.is_over {
            let from = self.sim.story().cut.clone();
            self.waiting.entry(way.at[Before as usize].block).or_default().push((way, from));
        }
    }

    fn lead(&mut self, mut way: Way<M::State>) -> Judged {
        let stop = self.sim.step(&mut way, Before)?;
        if let Stop::Event(_) | Stop::Fork(_) = stop {
            match (stop, self.catch_up(&mut way, false)?) {
                _ if way.is_over => {}
                (Stop::Fork(Fork::Branch(holds)), Stop::Fork(Fork::Branch(taken))) => {
                    return self.branch(way, [holds, taken]);
                }
                (_, other) if other == stop => self.sim.meet(&mut way)?,
                (_, other) => return Err(self.out_of_step(&way, &doing(stop), other)),
            }
        }
        self.wait(way);
        Ok(())
    }

    fn block(way: &Way<M::State>) -> Label {
        Label(way.at[After as usize].block as u32)
    }

    /// Runs the module to an event, a fork or a loop's head, or if asked to any join. It gives `Moved` at a block.
    fn catch_up(&mut self, way: &mut Way<M::State>, stops_at_joins: bool) -> Judged<Stop> {
        let mut last = None;
        loop {
            let block = Self::block(way);
            if way.at[After as usize] == ir::entering(block) {
                let (position, is_join) =
                    (self.cfg.position(block), self.cfg.predecessors[block.index()].len() > 1);
                let is_head =
                    self.function.block(block).cut.is_some() || last.replace(position) >= Some(position);
                if is_head || is_join && stops_at_joins {
                    return Ok(Stop::Moved);
                }
            }
            let stop = self.sim.step(way, After)?;
            if stop != Stop::Moved {
                return Ok(stop);
            }
        }
    }

    fn out_of_step(&mut self, way: &Way<M::State>, source: &str, stop: Stop) -> Box<sysi_ir::Diagnostic> {
        let module = if stop == Stop::Moved { format!("goes to {}", Self::block(way)) } else { doing(stop) };
        self.sim.story().failure(format!("the source {source} where the module {module}"))
    }

    /// The module's branch may be the source's, or its negation.
    fn branch(&mut self, mut way: Way<M::State>, [holds, taken]: [sysi_smt::Term; 2]) -> Judged {
        self.sim.pay(&mut way)?;
        self.sim.forget_accesses(&mut way);
        let is_reversed = holds != taken && {
            let fails = self.sim.terms().not(holds);
            let opposite = self.sim.terms().eq(fails, taken);
            self.sim.shows(&way, opposite)?
        };
        if !is_reversed {
            self.sim.same(&way, [holds, taken], || "the condition of the branch".into())?;
        }
        for (edge, (_, mut way)) in self.sim.split(way, Before)?.into_iter().enumerate() {
            let edge = edge ^ usize::from(is_reversed);
            if !self.sim.take(&mut way, After, edge, Showing::WithSolver)? {
                return Err(self
                    .sim
                    .story()
                    .failure("the solver could not decide which way the module branches"));
            }
            self.wait(way);
        }
        Ok(())
    }

    /// Brings the module to one block on all the ways, and merges them.
    fn merge(&mut self, mut ways: Vec<Way<M::State>>) -> Judged<Way<M::State>> {
        let mut behind = (ways.len() > 1).then_some(None);
        while let Some(block) = behind {
            for way in ways.iter_mut().filter(|way| block.is_none_or(|block| Self::block(way) == block)) {
                if block.is_some_and(|block| {
                    self.function.block(block).cut.is_some() || self.cfg.is_loop_head(block)
                }) {
                    return Err(self.out_of_step(way, "joins two paths", Stop::Moved));
                } else if block.is_some() {
                    self.sim.step(way, After)?;
                }
                let stop = self.catch_up(way, true)?;
                if stop != Stop::Moved && !way.is_over {
                    return Err(self.out_of_step(way, "joins two paths", stop));
                }
            }
            let live = ways.iter().filter(|way| !way.is_over);
            let blocks: BTreeSet<_> = live.map(Self::block).map(|it| (self.cfg.position(it), it)).collect();
            behind = blocks.first().filter(|_| blocks.len() > 1).map(|&(_, block)| Some(block));
        }
        // From the last one back, each parts from the path of the one before at once.
        let last = ways.pop().expect("a way");
        ways.into_iter().rev().try_fold(last, |merged, way| self.sim.merge(way, merged))
    }

    /// Closes a way at the head of a loop. The first to come gives the way that goes on from there.
    fn cut(&mut self, position: usize, mut way: Way<M::State>) -> Judged<Option<Way<M::State>>> {
        let (stop, label) = (self.catch_up(&mut way, false)?, Self::block(&way));
        if way.is_over {
            return Ok(None);
        }
        if let Some((cut, head, names)) = self.cuts.get(&position) {
            if (stop, label) != (Stop::Moved, *head) {
                return Err(self.out_of_step(&way, "goes back to the loop's head", stop));
            }
            let name = |place| format!("after a turn of the loop, {}", describe(names, place));
            return self.sim.arrive(&mut way, *cut, &name).map(|()| None);
        }
        let Some(hint) = self.function.block(label).cut.as_ref().filter(|_| stop == Stop::Moved) else {
            return Err(self.out_of_step(&way, "enters a loop, whose head needs a cut,", stop));
        };
        let mut proposal = Proposal {
            kept: Run::clone(&way),
            unknown: Vec::new(),
            relation: Vec::new(),
            names: FxHashMap::default(),
        };
        proposal
            .relate_variables(&self.heads[&position], self.function, label)
            .map_err(|what| self.sim.story().failure(what))?;
        self.relate_memory(&mut proposal, position, label);
        let Proposal { kept, unknown, relation, names } = proposal;
        let (cut, mut onward) = self.sim.cut(&kept, &unknown, relation, 0)?;
        self.sim
            .arrive(&mut way, cut, &|place| format!("on entry to the loop, {}", describe(&names, place)))?;
        self.sim.story().cut = format!("the cut at line {}", hint.line);
        self.cuts.insert(position, (cut, label, names));
        self.sim.step(&mut onward, After)?;
        Ok(Some(onward))
    }

    /// Of the regions that the loop writes, those that are in scope hold the same on both sides.
    fn relate_memory(&self, proposal: &mut Proposal<M::State>, position: usize, head: Label) {
        let cell = |region| self.sim.sides().cell(region);
        let outer = self.heads[&position].iter().map(|it| it.region).chain([Region::Heap, Region::Shared]);
        let in_scope: FxHashMap<_, _> = outer.filter_map(|region| Some((cell(region)?, region))).collect();
        for cell in self.written_in(head).into_iter().filter_map(cell).collect::<BTreeSet<_>>() {
            proposal.unknown.extend([Before, After].map(|side| Place::Memory(side, cell)));
            if let Some(region) = in_scope.get(&cell) {
                proposal.relation.push(Claim::SameMemory(cell));
                proposal.names.insert(Place::Memory(After, cell), format!("the memory of `{region}`"));
            }
        }
    }

    /// The regions that the module may write between a loop's head and a way back to it.
    fn written_in(&self, head: Label) -> Vec<Region> {
        let (mut regions, mut seen) = (vec![Region::Heap, Region::Shared], FxHashSet::default());
        let into_head = self.cfg.predecessors[head.index()].iter().copied();
        let mut pending: Vec<_> = into_head.filter(|&from| self.cfg.retreats(from, head)).collect();
        while let Some(label) = pending.pop() {
            if !seen.insert(label) {
                continue;
            }
            pending.extend(self.cfg.predecessors[label.index()].iter().filter(|_| label != head));
            for instr in self.function.body(label) {
                match instr {
                    Instr::Let(_) => {}
                    Instr::Copy(copy) => regions.push(copy.to_region),
                    _ => regions.extend(instr.regions()),
                }
            }
        }
        regions.retain(|&region| region != Region::Const);
        regions
    }
}

struct Proposal<State> {
    kept: Run<State>,
    unknown: Vec<Place>,
    relation: Vec<Claim>,
    names: FxHashMap<Place, String>,
}

fn describe(names: &FxHashMap<Place, String>, place: Place) -> String {
    let unnamed = if matches!(place, Place::Memory(..)) {
        "memory that it should not write"
    } else {
        "a value that it should not change"
    };
    names.get(&place).cloned().unwrap_or_else(|| unnamed.into())
}

impl<State> Proposal<State> {
    /// Turns the hint of a loop's head into claims.
    fn relate_variables(&mut self, scope: &[Scoped], function: &Function, head: Label) -> Result<(), String> {
        let block = function.block(head);
        let cut = block.cut.as_ref().expect("a head");
        let name_of = |(Home::Ssa(HomeSsa { name, .. }) | Home::Mem(HomeMem { name, .. })): &Home| *name;
        let homes: FxHashMap<_, _> = cut.hint.iter().map(|home| (name_of(home), home)).collect();
        let mut free: FxHashSet<_> = block.params.iter().copied().collect();
        self.unknown.extend(block.params.iter().map(|&param| ir::place(After, param)));
        for &Scoped { name, places, in_memory, .. } in scope {
            let missing =
                || format!("the cut of the loop at line {} does not say where `{name}` is", cut.line);
            let words = places
                .iter()
                .filter(|&&place| self.kept.get(place).is_some_and(|word| word != sysi_smt::Term::TRUE))
                .count();
            match homes.get(&name).ok_or_else(missing)? {
                Home::Ssa(ssa) if !in_memory && ssa.values.len() == words => {
                    for (&value, place) in ssa.values.iter().zip(places) {
                        let claim = if free.remove(&value) {
                            self.unknown.push(place);
                            Claim::Is(ir::place(After, value), Expr::At(place))
                        } else {
                            self.kept.set(place, None);
                            Claim::Is(place, new(value))
                        };
                        self.claim(claim, format!("`{}`", name.written()));
                    }
                }
                Home::Mem(mem) if in_memory => {
                    let address = Expr::binary(BinOp::Add, new(mem.address), Expr::Const(mem.offset));
                    self.claim(Claim::Is(places[0], address), format!("the address of `{}`", name.written()));
                }
                _ => return Err(format!("the hint for `{}` is of the wrong kind", name.written())),
            }
        }
        Ok(())
    }

    fn claim(&mut self, claim: Claim, name: String) {
        if let Claim::Is(place, _) = claim {
            self.names.insert(place, name);
        }
        self.relation.push(claim);
    }
}
