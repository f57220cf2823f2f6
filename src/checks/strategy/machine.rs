//! The strategy for machine code. The module leads from each cut to the next ones, and the code follows.
//! A cut keeps nothing but its relation, so each is made when a way first arrives there.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use sysi_ir::graph::sysi::{Function, Instr, Let, Op};
use sysi_ir::graph::{Label, Value};
use sysi_ir::machine::hints::{self, BlockHint, Fact, FunctionHints};
use sysi_ir::relation::Side::{After, Before};
use sysi_ir::relation::{Claim, Expr, Place};
use sysi_ir::{BinOp, Span};
use sysi_riscv::{Reg, RegSet};
use sysi_simulation::{At, CutId, Judged, Run, Sides, Simulation, Stop, Way, ir};
use sysi_smt::Term;

use crate::following::{doing, settle};

/// The most branches of the code that one path of the module may leave open.
const MOST_OPEN_BRANCHES: usize = 12;
/// The most blocks without a hint that one path may cross.
const LONGEST_TRAIL: usize = 4096;

/// What the strategy is told of the code. Its position is the index of an instruction, and the depth of `sp`.
pub struct Outline<'c> {
    pub function: &'c Function,
    pub hints: &'c FunctionHints,
    /// Where each instruction starts, and then where the last ends.
    pub offsets: &'c [u32],
    /// The registers, beside `sp`, that the function must leave as it found them.
    pub preserved: RegSet,
    /// Whether that goes for `fflags` too.
    pub has_flags: bool,
    pub splits_words: bool,
}

/// Where a part of a value of the module is.
pub fn part(value: Value, part: usize) -> Place {
    Place::Value(Before, 2 * value.index() + part)
}

/// How far a way has come since its cut.
#[derive(Clone, Default)]
struct Progress {
    /// The hint that it set out from.
    origin: Option<usize>,
    trail: Vec<Label>,
    steps: usize,
    open_branches: usize,
    /// The module has entered a block that has a hint, and waits for the code.
    is_waiting: bool,
}

struct Leader<'c, 's, 'e, S: Sides<'e>> {
    sim: &'c mut Simulation<'s, 'e, S>,
    code: &'c Outline<'c>,
    /// The values that are the same throughout a call, and so can be made again.
    fixed: FxHashSet<Value>,
    /// The instruction of each hint, the hints of each block, and whether each instruction has one.
    starts: Vec<usize>,
    hints_of: Vec<SmallVec<[usize; 1]>>,
    is_hinted: Vec<bool>,
    cuts: Vec<Option<CutId>>,
    pending: Vec<(Way<S::State>, Progress)>,
    /// The ways from cuts, which wait until the present cut is done with.
    departing: Vec<(Way<S::State>, Progress)>,
}

pub fn compare<'e, S: Sides<'e>>(sim: &mut Simulation<'_, 'e, S>, code: &Outline) -> Judged {
    let fixed = code.function.each_instr().filter_map(|instr| match instr {
        Instr::Let(Let { value, op: Op::Const(_) | Op::SlotAddress(_) | Op::DataAddress(_), .. }) => {
            Some(*value)
        }
        _ => None,
    });
    let mut leader = Leader {
        code,
        fixed: fixed.collect(),
        starts: Vec::new(),
        hints_of: vec![SmallVec::new(); code.function.blocks.len()],
        is_hinted: vec![false; code.offsets.len()],
        cuts: vec![None; code.hints.blocks.len()],
        pending: Vec::new(),
        departing: vec![(sim.start()?, Progress::default())],
        sim,
    };
    leader.read_hints().map_err(|what| leader.sim.story().failure(format!("the hints {what}")))?;
    while let Some((way, progress)) = leader.pending.pop().or_else(|| leader.depart()) {
        leader.lead(way, progress)?;
    }
    Ok(())
}

impl<'e, S: Sides<'e>> Leader<'_, '_, 'e, S> {
    fn read_hints(&mut self) -> Result<(), String> {
        let Outline { function, hints, offsets, .. } = self.code;
        let defined: FxHashSet<_> = function.each_value().collect();
        let facts = hints.blocks.iter().flat_map(|hint| &hint.facts).map(|fact| fact.map(drop));
        for fact in facts.chain(hints.homes.iter().map(|fact| fact.map(drop))) {
            match fact {
                Fact::High(value, ()) if !self.code.splits_words => return Err(format!("split {value}")),
                Fact::Low(value, ()) | Fact::High(value, ()) | Fact::Float(_, value, ())
                    if !defined.contains(&value) =>
                {
                    return Err(format!("name {value}, which is not there"));
                }
                _ => {}
            }
        }
        for (at, hint) in hints.blocks.iter().enumerate() {
            let start = offsets[..offsets.len() - 1].binary_search(&hint.offset);
            let (Some(hints), Ok(start)) = (self.hints_of.get_mut(hint.label.index()), start) else {
                return Err(format!("put {} where there is no such block or instruction", hint.label));
            };
            hints.push(at);
            self.starts.push(start);
            self.is_hinted[start] = true;
        }
        Ok(())
    }

    fn depart(&mut self) -> Option<(Way<S::State>, Progress)> {
        let (way, progress) = self.departing.pop()?;
        if let Some(hint) = progress.origin.map(|at| &self.code.hints.blocks[at]) {
            self.sim.story().cut = format!("the cut at {} (+{:#x})", hint.label, hint.offset);
        }
        Some((way, progress))
    }

    fn lead(&mut self, mut way: Way<S::State>, mut progress: Progress) -> Judged {
        while !way.is_over {
            let at = way.at[Before as usize];
            let label = Label(at.block as u32);
            if progress.is_waiting {
                return self.follow(way, progress, Some(label));
            } else if at.index == 0 {
                self.enter(label, &mut progress)?;
            }
            match self.sim.step(&mut way, Before)? {
                Stop::Event(_) => return self.follow(way, progress, None),
                Stop::Fork(_) => return self.fork(way, progress),
                _ => progress.is_waiting = self.is_at_cut(&way),
            }
        }
        Ok(())
    }

    fn is_at_cut(&self, way: &Way<S::State>) -> bool {
        let at = way.at[Before as usize];
        at.index == 0 && !self.hints_of[at.block].is_empty()
    }

    fn enter(&mut self, label: Label, progress: &mut Progress) -> Judged {
        let (function, story) = (self.code.function, self.sim.story());
        if progress.trail.contains(&label) || progress.trail.len() > LONGEST_TRAIL {
            return Err(
                story.failure(format!("the module goes round a loop through {label} that has no cut"))
            );
        }
        progress.trail.push(label);
        let mut spans =
            function.body(label).iter().map(Instr::span).chain([function.block(label).end.span()]);
        story.span = spans.find(|&span| span != Span::NONE).unwrap_or(function.span);
        Ok(())
    }

    fn fork(&mut self, mut way: Way<S::State>, mut progress: Progress) -> Judged {
        // First the code runs as far as is the same whichever way the module goes.
        while !(self.is_hinted[way.at[After as usize].block]
            && (progress.steps > 0 || progress.origin.is_none()))
            && self.sim.step(&mut way, After)? == Stop::Moved
        {
            progress.steps += 1;
        }
        if way.is_over {
            return Ok(());
        }
        for (condition, mut way) in self.sim.split(way, Before)?.into_iter().rev() {
            if condition == Term::FALSE {
                self.sim.refute(&mut way, String::new)?;
            }
            let is_waiting = self.is_at_cut(&way);
            self.pending.push((way, Progress { is_waiting, ..progress.clone() }));
        }
        Ok(())
    }

    /// Runs the code to the event that the module is at, or else to a cut of the block that it has entered.
    fn follow(&mut self, mut way: Way<S::State>, mut progress: Progress, goal: Option<Label>) -> Judged {
        while !way.is_over {
            let pc = way.at[After as usize].block;
            let offset = self.code.offsets[pc];
            // Without a step it must be a later hint, so that the code cannot stand still.
            let is_here =
                |&at: &usize| self.starts[at] == pc && (progress.steps > 0 || progress.origin < Some(at));
            if let Some(at) =
                goal.and_then(|label| self.hints_of[label.index()].iter().copied().find(is_here))
            {
                return self.arrive(way, at);
            }
            progress.steps += 1;
            let wrong = match (self.sim.step(&mut way, After)?, goal) {
                // Every cycle must cross a cut, so no path between two takes more steps than this.
                _ if progress.steps > 3 * self.code.offsets.len() => {
                    "goes round a loop that has no cut".into()
                }
                (Stop::Moved, _) => continue,
                (Stop::Fork(fork), _) if settle(self.sim, &mut way, (After, fork), (None, &[]), true)? => {
                    continue;
                }
                (Stop::Fork(_), _) if progress.open_branches < MOST_OPEN_BRANCHES => {
                    progress.open_branches += 1;
                    let ways = self.sim.split(way, After)?.into_iter().rev();
                    self.pending.extend(ways.map(|(_, way)| (way, progress.clone())));
                    return Ok(());
                }
                (Stop::Fork(_), _) => "branches where the module does not".into(),
                (_, Some(label)) => format!("leaves where the module goes to {label}"),
                (stop, None) if Some(stop) == way.stops[Before as usize] => {
                    self.sim.meet(&mut way)?;
                    self.pending.push((way, progress));
                    return Ok(());
                }
                (_, None) => {
                    format!("leaves where the module {}", doing(way.stops[0].unwrap_or(Stop::Moved)))
                }
            };
            self.sim.refute(&mut way, || format!("at +{offset:#x}, the code {wrong}"))?;
        }
        Ok(())
    }

    fn arrive(&mut self, mut way: Way<S::State>, at: usize) -> Judged {
        let hint = &self.code.hints.blocks[at];
        let depth = if hint.framed { self.code.hints.frame.size as usize } else { 0 };
        let (label, offset, position) =
            (hint.label, hint.offset, At { block: self.starts[at], index: depth });
        if way.at[After as usize] != position {
            return self.sim.refute(&mut way, || {
                format!("at +{offset:#x}, `sp` is not where the hint of {label} has it")
            });
        }
        if self.cuts[at].is_none() {
            let kept = Run { at: [ir::entering(label), position], ..Run::default() };
            let (cut, onward) = self.sim.cut(&kept, &[], self.relation(hint), at)?;
            self.cuts[at] = Some(cut);
            self.departing.push((onward, Progress { origin: Some(at), ..Progress::default() }));
        }
        let code = self.code;
        let name = |place| format!("at +{offset:#x}, on reaching {label}, {}", describe(code, hint, place));
        self.sim.arrive(&mut way, self.cuts[at].expect("just made"), &name)
    }

    /// The hint as claims. Each place is defined by the first thing that it holds, and defines the others.
    fn relation(&self, hint: &BlockHint) -> Vec<Claim> {
        let mut holdings = holdings(self.code, hint);
        holdings.sort_by_key(|&(_, _, value)| value.is_some_and(|value| !self.fixed.contains(&value)));
        let mut filled = FxHashSet::from_iter([Reg::ZERO, Reg::SP].map(Place::Register));
        let mut placed = FxHashSet::default();
        let claim = |(place, held, value): Holding| {
            let is_new = value.is_some_and(|value| !self.fixed.contains(&value)) && placed.insert(held);
            match filled.insert(place) {
                true => Claim::Is(place, Expr::At(held)),
                false if is_new => Claim::Is(held, Expr::At(place)),
                false => Claim::Holds(Expr::binary(BinOp::Eq, Expr::At(place), Expr::At(held))),
            }
        };
        holdings.into_iter().map(claim).collect()
    }
}

/// A register or a cell, what it holds, and the value that that is a part of.
type Holding = (Place, Place, Option<Value>);

fn holdings(code: &Outline, hint: &BlockHint) -> Vec<Holding> {
    let saved = if hint.framed { &code.hints.frame.saved[..] } else { &[] };
    let kept = code.preserved.iter().map(|register| {
        let cell = saved
            .iter()
            .find(|it| it.0 == register)
            .map(|it| if register.is_float() { Place::FloatStack(it.1) } else { Place::Stack(it.1) });
        (cell.unwrap_or(Place::Register(register)), Place::OnEntry(register), None)
    });
    let held = hint.facts.iter().map(|&fact| {
        let place = match fact.place() {
            hints::Place::Register(register) => Place::Register(register),
            hints::Place::Stack(offset) if matches!(fact, Fact::Float(..)) => Place::FloatStack(offset),
            hints::Place::Stack(offset) => Place::Stack(offset),
        };
        match fact {
            Fact::Low(value, _) => (place, part(value, 0), Some(value)),
            Fact::High(value, _) => (place, part(value, 1), Some(value)),
            Fact::Float(format, value, _) => (place, Place::Float(format, value.index()), Some(value)),
            Fact::Table(name, _) => (place, Place::Symbol(name), None),
            Fact::Result(_) => (place, Place::ResultAddress, None),
        }
    });
    let slot = code.hints.frame.slots.iter().find(|it| hint.framed && it.0 == hints::FLAGS_SLOT);
    let flags = (slot.map_or(Place::Flags, |it| Place::Stack(it.1)), Place::FlagsOnEntry, None);
    kept.chain(code.has_flags.then_some(flags)).chain(held).collect()
}

fn describe(code: &Outline, hint: &BlockHint, about: Place) -> String {
    let found = holdings(code, hint).into_iter().find(|it| it.0 == about || it.1 == about);
    let Some((place, held, value)) = found else { return "a place".into() };
    let what = match (held, value) {
        (_, Some(value)) if held != part(value, 1) => value.to_string(),
        (_, Some(value)) => format!("the high half of {value}"),
        (Place::OnEntry(register), _) => format!("the caller's `{register}`"),
        (Place::FlagsOnEntry, _) => "the interrupted code's `fflags`".into(),
        _ => "the address".into(),
    };
    match place {
        Place::Register(register) => format!("{what} in `{register}`"),
        Place::Stack(offset) | Place::FloatStack(offset) => format!("{what} in the stack at {offset}"),
        _ => what,
    }
}
