//! The strategy for a step of the optimiser. The new function leads, a block at a time, and the old one
//! follows. Each join of the new function is a cut, which keeps all that its ways share.

mod cuts;

use rustc_hash::FxHashMap;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::{Hints, Origin, old};
use sysi_ir::graph::sysi::{Function, Instr, Let, Op};
use sysi_ir::graph::{Cfg, Label, Value};
use sysi_ir::relation::Side::{self, After, Before};
use sysi_ir::relation::{Expr, Lemma, Place};
use sysi_simulation::ir::{self, Model, Next};
use sysi_simulation::{Event, Fork, Judged, Showing, Simulation, Stop};
use sysi_smt::Term;

use self::cuts::Head;
use crate::following::{Taken, doing, settle};

type Way = sysi_simulation::Way<()>;

const MOST_ROUNDS_AHEAD: usize = 33;
/// How many branches of the old code, one after another, may lie on a way that has none in the new.
const MOST_SPLITS: usize = 2;

struct Sweep<'c, 's, 'e, M: Model<'e>> {
    sim: &'c mut Simulation<'s, 'e, M>,
    interfaces: &'c Interfaces,
    old: &'c Function,
    new: &'c Function,
    hints: &'c Hints,
    /// The new function's.
    cfg: Cfg,
    /// The cells of the slots that only the old function has.
    dropped: Vec<usize>,
    /// The ways that wait to enter each new block.
    arrivals: Vec<Vec<(Way, Taken)>>,
    heads: FxHashMap<Label, Head>,
    /// A loop changes something that its head took to be constant, so the sweep must be made again.
    is_stale: bool,
    taken: Taken,
    /// The facts that hints have added at the heads of new loops.
    held: Vec<Term>,
    /// Counts the stretches between events and new blocks.
    stretch: usize,
    /// Each old value's definition, and the stretch in which that last ran.
    computed: Vec<Option<(usize, &'c Let)>>,
}

pub fn compare<'e, M: Model<'e, State = ()>>(
    sim: &mut Simulation<'_, 'e, M>,
    interfaces: &Interfaces,
    [old, new]: [&Function; 2],
    hints: &Hints,
) -> Judged {
    let (cfg, count) = (new.cfg(), new.blocks.len());
    if cfg.order.len() != count || ![0, count].contains(&hints.origins.len()) {
        return Err(sim.story().failure("the new blocks are not well formed"));
    }
    let kept: rustc_hash::FxHashSet<_> = new.slots.iter().map(|slot| slot.name).collect();
    let gone = old.slots.iter().filter(|slot| !kept.contains(&slot.name));
    let mut dropped: Vec<_> =
        gone.filter_map(|slot| sim.sides().cell(sysi_ir::Region::Named(slot.name))).collect();
    dropped.sort_unstable();
    let ((arrivals, heads, taken, stretch), computed) = (Default::default(), Vec::new());
    let mut sweep = Sweep {
        sim,
        interfaces,
        old,
        new,
        hints,
        cfg,
        dropped,
        arrivals,
        heads,
        is_stale: true,
        taken,
        held: Vec::new(),
        stretch,
        computed,
    };
    sweep.find_heads()?;
    // A stale sweep adds to what some loop changes, so this ends.
    while std::mem::take(&mut sweep.is_stale) {
        sweep.run()?;
    }
    Ok(())
}

/// An operation as an expression, if it only computes.
fn expression(side: Side, op: &Op) -> Option<Expr> {
    let operand = |value| Expr::At(ir::place(side, value));
    match op {
        Op::Const(node) => Some(Expr::Const(node.value)),
        Op::Binary(node) => Some(Expr::binary(node.op, operand(node.lhs), operand(node.rhs))),
        Op::Sext(node) => Some(Expr::Extend(node.width, operand(node.operand).into())),
        _ => None,
    }
}

impl<'c, 'e, M: Model<'e, State = ()>> Sweep<'c, '_, 'e, M> {
    fn run(&mut self) -> Judged {
        self.heads.values_mut().for_each(|head| head.cut = None);
        self.held.clear();
        self.arrivals = self.new.blocks.iter().map(|_| Vec::new()).collect();
        self.arrivals[0].push((self.sim.start()?, None));
        for at in 0..self.cfg.order.len() {
            let block = self.cfg.order[at];
            let mut arrivals = std::mem::take(&mut self.arrivals[block.index()]);
            let entering = match self.is_join(block) {
                true if !arrivals.is_empty() => Some((self.join(block, arrivals)?, None)),
                _ => arrivals.pop(),
            };
            if let Some((way, taken)) = entering {
                self.taken = taken;
                self.run_new_block(block, way)?;
            }
        }
        Ok(())
    }

    fn is_join(&self, block: Label) -> bool {
        self.cfg.predecessors[block.index()].len() > 1
    }

    fn origin(&self, block: Label) -> Origin {
        self.hints.origins.get(block.index()).copied().unwrap_or(Origin::Runs(block))
    }

    fn run_new_block(&mut self, label: Label, mut way: Way) -> Judged {
        let (block, body) = (self.new.block(label), self.new.body(label));
        self.stretch += 1;
        self.sim.story().span = body.first().map_or(block.end.span(), Instr::span);
        if let Origin::Runs(goal) | Origin::Before(goal) = self.origin(label) {
            way = self.bring_old_to(way, goal)?;
            if self.origin(label) == Origin::Runs(goal) {
                self.run_old_body(&mut way)?;
            }
        }
        self.sim.step(&mut way, After)?;
        for instr in body {
            self.sim.story().span = instr.span();
            match (self.sim.step(&mut way, After)?, instr) {
                (Stop::Event(event), _) => self.meet(&mut way, event)?,
                (Stop::Moved, Instr::Let(node)) => self.identify(&mut way, node)?,
                _ => {}
            }
        }
        self.sim.story().span = block.end.span();
        match self.sim.step(&mut way, After)? {
            Stop::Event(event) => self.meet(&mut way, event),
            Stop::Undefined | Stop::Blocked => {
                self.advance_old(&mut way, None)?;
                self.sim.refute(&mut way, || "the new code reaches `unreachable`".into())
            }
            // The rest of a block that was cut in two still leans on what the old block did.
            Stop::Moved if self.origin(Label(way.at[After as usize].block as u32)) == Origin::Within => {
                self.follow(label, way)
            }
            Stop::Moved => self.pay(&mut way).and_then(|()| self.follow(label, way)),
            Stop::Fork(fork) => {
                self.pay(&mut way)?;
                // On a way that no run takes, every edge of the old code is settled, and it would go round its loops.
                for edge in (0..2).filter(|_| matches!(fork, Fork::Branch(_))) {
                    if self.sim.take(&mut way, After, edge, Showing::Assumed)? {
                        self.taken = Some((fork.condition(self.sim.terms(), edge), edge));
                        return self.follow(label, way);
                    }
                }
                for (edge, (condition, mut way)) in self.sim.split(way, After)?.into_iter().enumerate() {
                    if condition == Term::FALSE {
                        self.sim.refute(&mut way, String::new)?;
                    }
                    self.taken = Some((condition, edge));
                    self.follow(label, way)?;
                }
                Ok(())
            }
        }
    }

    /// The new function has taken an edge out of a block.
    fn follow(&mut self, from: Label, mut way: Way) -> Judged {
        let to = Label(way.at[After as usize].block as u32);
        if !way.is_over && self.is_join(to) {
            let counterpart = self.counterpart(to)?;
            way = self.bring_old_to(way, counterpart)?;
        }
        match way.is_over {
            true => {}
            false if self.cfg.retreats(from, to) => self.come_back(to, way)?,
            false => self.arrivals[to.index()].push((way, self.taken)),
        }
        Ok(())
    }

    /// Has a new value proved to be the old one that it stands for, if that has just been computed.
    /// Comparing here, rather than at a later use, keeps each goal as small as one rewrite.
    fn identify(&mut self, way: &mut Way, node: &Let) -> Judged {
        let (same, lemma) = (old(node.value), self.hints.lemmas.get(&node.value));
        let expr = self.hints.equals.get(&node.value).unwrap_or(&same);
        let &Expr::At(expected @ Place::Value(Before, index)) = expr else { return Ok(()) };
        let before =
            self.computed.get(index).copied().flatten().filter(|it| it.0 == self.stretch).map(|it| it.1);
        let place = ir::place(After, node.value);
        let Some((old, new)) = way.get(expected).zip(way.get(place)) else { return Ok(()) };
        if before.is_none() && lemma.is_none() || old.is_spelt_like(new) {
            return Ok(());
        }
        let lemma = lemma.filter(|_| old != new);
        let operations = before.filter(|_| old != new && lemma.is_none() && self.hints.follows_bounds);
        let bounded =
            operations.and_then(|it| Some([expression(Before, &it.op)?, expression(After, &node.op)?]));
        let bounded = bounded.map(Lemma::Bounded);
        self.sim.equate(way, (place, expr), lemma.or(bounded.as_ref()), &|| node.value.to_string())
    }

    /// Proves what the new code has needed. The old code is run on, if need be, since whatever it is sure
    /// to do before the next event shows that that is defined.
    fn pay(&mut self, way: &mut Way) -> Judged {
        if self.sim.owes(way) {
            let mut ahead = self.sim.defer(way);
            for _ in 0..self.fuel() {
                if !self.step_old(&mut ahead, false)? || !self.sim.owes(&mut ahead) {
                    break;
                }
            }
            self.sim.pay(&mut ahead)?;
        }
        self.sim.forget_accesses(way);
        Ok(())
    }

    fn meet(&mut self, way: &mut Way, event: Event) -> Judged {
        self.advance_old(way, None)?;
        let stop = way.stops[Before as usize].unwrap_or(Stop::Moved);
        if stop != Stop::Event(event) {
            let (new, old) = (doing(Stop::Event(event)), doing(stop));
            return self.sim.refute(way, || format!("the new code {new} where the old code {old}"));
        }
        self.sim.meet(way)?;
        self.stretch += 1;
        self.run_old_body(way)
    }

    /// Runs the old block as far as the next event or its terminator.
    fn run_old_body(&mut self, way: &mut Way) -> Judged {
        while !way.is_over {
            let next = ir::next(self.old, way.at[Before as usize]);
            if matches!(next, Next::End(_)) || self.sim.step(way, Before)? != Stop::Moved {
                break;
            }
            if let Next::Instr(Instr::Let(node)) = next {
                let index = node.value.index();
                self.computed.resize(self.computed.len().max(index + 1), None);
                self.computed[index] = Some((self.stretch, node));
            }
        }
        Ok(())
    }

    /// Runs a body or takes an edge. `false` at an event, a return, or a fork that is not settled.
    fn step_old(&mut self, way: &mut Way, asks_solver: bool) -> Judged<bool> {
        let before = way.at[Before as usize];
        if !matches!(ir::next(self.old, before), Next::End(_)) {
            return self.run_old_body(way).map(|()| way.at[Before as usize] != before);
        }
        match self.sim.step(way, Before)? {
            Stop::Fork(fork) => settle(self.sim, way, (Before, fork), (self.taken, &self.held), asks_solver),
            stop => Ok(stop == Stop::Moved),
        }
    }

    /// How many steps may pass on the old side for one on the new: enough for each block once, and some short rounds.
    fn fuel(&self) -> usize {
        2 * (self.old.blocks.len() + MOST_ROUNDS_AHEAD)
    }

    /// Runs until it is about to enter `goal`, or with none, until an event or a return.
    fn advance_old(&mut self, way: &mut Way, goal: Option<Label>) -> Judged {
        for _ in 0..self.fuel() {
            if Some(way.at[Before as usize]) == goal.map(ir::entering) || !self.step_old(way, true)? {
                break;
            }
        }
        Ok(())
    }

    fn bring_old_to(&mut self, mut way: Way, goal: Label) -> Judged<Way> {
        if goal.index() >= self.old.blocks.len() {
            return Err(self.sim.story().failure(format!("the hints name an old {goal}, and there is none")));
        }
        if self.hints.splits_old {
            return self.bring_old_by_any_way(way, goal, MOST_SPLITS);
        }
        self.advance_old(&mut way, Some(goal))?;
        self.refute_unless_at(way, goal)
    }

    fn refute_unless_at(&mut self, mut way: Way, goal: Label) -> Judged<Way> {
        if way.at[Before as usize] != ir::entering(goal) {
            let otherwise = || format!("the new code goes on to the old {goal}, and the old code does not");
            self.sim.refute(&mut way, otherwise)?;
        }
        Ok(way)
    }

    /// Follows both edges of so many of the old code's branches that nothing settles, and merges them at the goal.
    /// It passes only through blocks that the new function has lost.
    fn bring_old_by_any_way(&mut self, mut way: Way, goal: Label, splits: usize) -> Judged<Way> {
        for _ in 0..self.fuel() {
            let (at, origins) = (way.at[Before as usize], &self.hints.origins);
            let block = Label(at.block as u32);
            let is_kept =
                at == ir::entering(block) && (block == goal || origins.contains(&Origin::Runs(block)));
            if is_kept || !self.step_old(&mut way, false)? {
                break;
            }
        }
        if splits == 0 || way.is_over || !matches!(way.stops[Before as usize], Some(Stop::Fork(_))) {
            return self.refute_unless_at(way, goal);
        }
        let mut merged = None;
        for (_, way) in self.sim.split(way, Before)? {
            let way = self.bring_old_by_any_way(way, goal, splits - 1)?;
            merged = Some(match merged {
                Some(other) => self.sim.merge(other, way)?,
                None => way,
            });
        }
        Ok(merged.expect("a fork has an edge"))
    }

    /// What a parameter of a new join is said to be.
    fn meaning(&self, param: Value) -> (Place, Expr) {
        (ir::place(After, param), self.hints.equals.get(&param).cloned().unwrap_or_else(|| old(param)))
    }
}
