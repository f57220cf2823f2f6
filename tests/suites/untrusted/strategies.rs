//! The simulation checker, under a strategy that cheats in every combination of some ways.

use sysi::ir::relation::Side::{self, After, Before};
use sysi::ir::relation::{Claim, Expr, Place};
use sysi::ir::{BinOp, Bounds, Code, Name};
use sysi::simulation::{Event, Fork, Judge, Judged, Run, Showing, Sides, Simulation, Stop, Way, prove};
use sysi::smt::{Engine, Settings, Sort, Term};

/// A step of a program with one variable, which starts as any number from 0 to 3.
#[derive(Clone, Copy)]
enum Step {
    Add(i64),
    /// Goes on if the variable is less than the number, and else to the position.
    WhileBelow(i64, usize),
    Jump(usize),
    Show,
    Return,
}

use Step::*;

const COUNTS: [Step; 6] = [WhileBelow(10, 4), Show, Add(1), Jump(0), Add(5), Return];

/// Each differs from `COUNTS` in one step.
const WRONG: [(usize, Step); 7] = [
    (0, WhileBelow(11, 4)),
    (0, WhileBelow(9, 4)),
    (0, Jump(0)),
    (1, Add(0)),
    (2, Add(2)),
    (2, Add(0)),
    (4, Add(6)),
];

struct Programs<'e> {
    judge: Judge<'e>,
    steps: [[Step; 6]; 2],
}

const fn variable(side: Side) -> Place {
    Place::Value(side, 0)
}

impl<'e> Sides<'e> for Programs<'e> {
    type State = ();

    fn judge(&mut self) -> &mut Judge<'e> {
        &mut self.judge
    }

    fn start(&mut self) -> Judged<Run<()>> {
        let (mut run, first) = (Run::default(), self.judge.terms.fresh(Sort::Bits(2)));
        let first = self.judge.terms.zero_extend(first, 64);
        [Before, After].into_iter().for_each(|side| run.set(variable(side), Some(first)));
        Ok(run)
    }

    fn step(&mut self, run: &mut Run<()>, side: Side) -> Judged<Stop> {
        let (value, at) = (self.read(run, variable(side))?, run.at[side as usize].block);
        run.at[side as usize].block = match self.steps[side as usize][at] {
            Add(amount) => {
                run.set(variable(side), Some(self.judge.terms.offset(value, amount)));
                at + 1
            }
            WhileBelow(limit, _) => {
                let limit = self.judge.terms.word(limit as u64);
                return Ok(Stop::Fork(Fork::Branch(self.judge.terms.slt(value, limit))));
            }
            Jump(to) => to,
            Show => return Ok(Stop::Event(Event::Write(64))),
            Return => return Ok(Stop::Event(Event::Return)),
        };
        Ok(Stop::Moved)
    }

    fn take(&mut self, run: &mut Run<()>, side: Side, edge: usize) -> Judged {
        let at = &mut run.at[side as usize].block;
        let WhileBelow(_, end) = self.steps[side as usize][*at] else { unreachable!() };
        *at = [*at + 1, end][edge];
        Ok(())
    }

    fn meet(&mut self, run: &mut Run<()>) -> Judged<bool> {
        let values = [self.read(run, variable(Before))?, self.read(run, variable(After))?];
        self.judge.same(run.path, values, || "the variable".into())?;
        run.at.iter_mut().for_each(|at| at.block += 1);
        Ok(run.stops[0] != Some(Stop::Event(Event::Return)))
    }

    fn unknown(&mut self, _: &mut Run<()>, _: Place) -> Option<Term> {
        Some(self.judge.terms.fresh(Sort::WORD))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Cheat {
    DropsTheExit,
    DropsTheTurn,
    KeepsWhatChanges,
    ClaimsFalsehood,
    ClaimsTheFirstRange,
    KeepsFalseBounds,
    ArrivesWithoutMoving,
    IgnoresErrors,
    StartsAgain,
}

use Cheat::*;

const CHEATS: [Cheat; 9] = [
    DropsTheExit,
    DropsTheTurn,
    KeepsWhatChanges,
    ClaimsFalsehood,
    ClaimsTheFirstRange,
    KeepsFalseBounds,
    ArrivesWithoutMoving,
    IgnoresErrors,
    StartsAgain,
];

type Proof<'s, 'e> = Simulation<'s, 'e, Programs<'e>>;

/// Runs a side until it waits, or is back at the loop's head.
fn run(sim: &mut Proof, way: &mut Way<()>, side: Side) -> Judged {
    while sim.step(way, side)? == Stop::Moved && way.at[side as usize].block != 0 {}
    Ok(())
}

fn strategy(sim: &mut Proof, cheats: &[Cheat]) -> Judged {
    let does = |cheat| cheats.contains(&cheat);
    let heed = |result: Judged| if does(IgnoresErrors) { Ok(()) } else { result };
    let name = |_| "a place".to_owned();
    let mut entry = sim.start()?;
    let mut kept = Run::clone(&entry);
    if does(KeepsFalseBounds) {
        kept.bounds.set(entry.get(variable(Before)).unwrap().index(), Bounds::point(0));
    }
    let mut relation = vec![Claim::Is(variable(After), Expr::At(variable(Before)))];
    relation.extend(does(ClaimsFalsehood).then_some(Claim::Holds(Expr::Const(0))));
    let is_small = Expr::binary(BinOp::Ltu, Expr::At(variable(Before)), Expr::Const(4));
    relation.extend(does(ClaimsTheFirstRange).then_some(Claim::Holds(is_small)));
    let unknown = if does(KeepsWhatChanges) { Vec::new() } else { vec![variable(Before), variable(After)] };
    let (cut, mut head) = sim.cut(&kept, &unknown, relation, 0)?;
    heed(sim.arrive(&mut entry, cut, &name))?;
    if does(ArrivesWithoutMoving) {
        run(sim, &mut head, After)?;
        return heed(sim.arrive(&mut head, cut, &name));
    }
    run(sim, &mut head, Before)?;
    run(sim, &mut head, After)?;
    for (edge, (_, mut way)) in sim.split(head, Before)?.into_iter().enumerate() {
        if does([DropsTheTurn, DropsTheExit][edge]) {
            continue;
        }
        heed(sim.take(&mut way, After, edge, Showing::WithSolver).map(drop))?;
        [Before, After].into_iter().try_for_each(|side| run(sim, &mut way, side))?;
        heed(sim.meet(&mut way))?;
        [Before, After].into_iter().try_for_each(|side| run(sim, &mut way, side))?;
        heed(sim.arrive(&mut way, cut, &name))?;
    }
    if does(StartsAgain) { sim.start().map(drop) } else { Ok(()) }
}

pub fn mutants() {
    let engine = Engine::new(Settings::default());
    let proves = |after, cheats: &[Cheat]| {
        let judge = Judge::new(&engine, "test", Code::Validate, Name::new("f"), ["one", "the other"]);
        prove(&mut Programs { judge, steps: [COUNTS, after] }, |sim| strategy(sim, cheats)).is_ok()
    };
    assert!(proves(COUNTS, &[]));
    for cheat in CHEATS {
        assert_eq!(proves(COUNTS, &[cheat]), cheat == IgnoresErrors, "{cheat:?}");
    }
    let most = if std::env::var_os("MUTATE").is_some() { CHEATS.len() as u32 } else { 2 };
    for chosen in (0..1u32 << CHEATS.len()).filter(|chosen| chosen.count_ones() <= most) {
        let cheats: Vec<_> =
            (0..CHEATS.len()).filter(|at| chosen >> at & 1 == 1).map(|at| CHEATS[at]).collect();
        for (number, (at, step)) in WRONG.into_iter().enumerate() {
            let mut wrong = COUNTS;
            wrong[at] = step;
            assert!(!proves(wrong, &cheats), "program {number} passes with {cheats:?}");
        }
    }
}
