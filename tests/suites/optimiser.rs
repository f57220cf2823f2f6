//! The check of the optimiser: it proves every step that the passes take, and no wrong one.

mod planted;
mod rules;

use std::collections::BTreeMap;

use sysi::ir::graph::hints::{Hints, Origin, old, old_place};
use sysi::ir::graph::sysi::Module;
use sysi::ir::graph::{Label, Value};
use sysi::ir::relation::{Claim, Lemma};
use sysi::ir::{BinOp, Bounds, Code, Name, Target, Unit};
use sysi::passes::{Options, Stage};
use sysi::smt::Engine;
use sysi::validate::optimiser::History;

use crate::allocators::measure::with_program;
use crate::machine::interesting;
use crate::refine::{behaviour, mutants, sample};
use crate::support::{Run, SOLVER, Scratch, Suite, project, sysi};

pub fn register(suite: &mut Suite) {
    suite.test("optimiser::mutants", &[SOLVER], mutants_of_every_pass);
    suite.test("optimiser::bounds_hold", &[], bounds_hold);
    suite.test("optimiser::division", &[SOLVER], division);
    suite.test("optimiser::fold_rules", &[], rules::each_keeps_its_value);
    planted::register(suite);
}

/// Whether one step is proved. A failure is the message.
pub fn check_step(
    old: &Module,
    new: &Module,
    hints: Vec<(Name, Hints)>,
    engine: &Engine,
) -> Result<(), String> {
    let mut history = History::new(old);
    history.record("test", new, hints.into_iter().collect());
    let failure = history.check(new, Some(&Default::default()), engine).into_iter().next();
    failure.map_or(Ok(()), |failure| {
        assert_eq!(failure.error.code, Code::Validate, "{:?}", failure.error);
        Err(failure.error.message)
    })
}

fn wrong_hints(hints: &Hints) -> Vec<Hints> {
    let mut all = vec![Hints::default()];
    let mut with = |change: &dyn Fn(&mut Hints)| {
        all.push(hints.clone());
        change(all.last_mut().unwrap());
    };
    with(&|it| it.origins.iter_mut().skip(1).for_each(|origin| *origin = Origin::Runs(Label(u32::MAX >> 8))));
    with(&|it| it.origins.fill(Origin::Within));
    with(&|it| it.equals.values_mut().for_each(|expr| *expr = old(Value(0))));
    with(&|it| {
        it.claims.iter_mut().for_each(|(&at, all)| all.push(Claim::Within(old_place(at), Bounds::point(0))))
    });
    with(&|it| {
        it.claims.iter_mut().for_each(|(&at, all)| *all = vec![Claim::Is(old_place(at), old(Value(0)))])
    });
    with(&|it| it.claims.iter_mut().for_each(|(&at, all)| *all = vec![Claim::Fits(old_place(at), 1)]));
    with(&|it| it.opened.iter_mut().for_each(|site| site.index += 1));
    with(&|it| {
        it.lemmas.values_mut().for_each(|lemma| match lemma {
            Lemma::Reciprocal(.., reciprocal) => reciprocal.multiplier += 1,
            Lemma::Halves(.., bounds) => bounds.fill((0, 255).into()),
            Lemma::InStep { stride, .. } => *stride += 1,
            Lemma::Bounded([left, _]) => *left = old(Value(0)),
        })
    });
    with(&|it| it.tail_calls.push(Label::ENTRY));
    all
}

/// Each mutant of what a pass changed is rejected, or else runs as the original does. Wrong hints
/// never panic the check, nor get a rejected mutant past it.
fn mutants_of_every_pass() {
    let (mut steps, mut counts) = (BTreeMap::<String, Vec<_>>::new(), BTreeMap::new());
    for (path, target) in [
        ("tests/optimiser/workout.sysp", Target::RV64IM),
        ("tests/optimiser/workout.sysp", Target::RV32IM),
        ("tests/optimiser/registers.sysp", Target::RV32IM),
        ("tests/optimiser/fields.sysp", Target::RV32IM),
        ("programs/tour.sysp", Target::RV64IM),
    ] {
        let recorded = with_program(
            &std::fs::read_to_string(project(path)).unwrap(),
            Options { target, ..Options::default() },
            |session, unit| {
                let mut old = session.module(unit)?;
                session.cx.roots.replace(Some([Name::new("main")].into_iter().collect()));
                for pass in session.manager.stage(Stage::Optimise) {
                    let Unit::Sysi(new) = session.manager.run(&session.cx, &pass, Unit::Sysi(old.clone()))?
                    else {
                        unreachable!()
                    };
                    let hints: Vec<_> = session.cx.hints.take().into_iter().collect();
                    steps.entry(pass.name).or_default().push((
                        std::mem::replace(&mut old, new.clone()),
                        new,
                        hints,
                    ));
                }
                Ok(())
            },
        );
        recorded.unwrap();
    }
    let storage = Default::default();
    let session =
        sysi::driver::Session::new(&storage, Options::default(), Default::default(), Default::default());
    for (pass, steps) in &steps {
        let mut all = Vec::new();
        for step @ (old, new, _) in steps.iter().filter(|(old, new, _)| old != new) {
            for (at, function) in new.functions.iter().enumerate() {
                let before = old.functions.iter().find(|it| it.name == function.name).unwrap();
                let blocks = |it: &sysi::ir::graph::sysi::Function| -> Vec<_> {
                    it.blocks.iter().map(|block| it.copy_block(block.label)).collect()
                };
                let (before, after) = (blocks(before), blocks(function));
                let changed = after.iter().filter(|block| pass == "drop-unused" || !before.contains(block));
                all.extend(changed.flat_map(mutants::of_block).map(|(what, block)| (step, at, what, block)));
            }
        }
        let (mut rejected, mut survived) = (0, 0);
        for (number, ((old, new, hints), at, what, block)) in sample(all, 6).into_iter().enumerate() {
            let mut mutant = new.clone();
            mutant.functions[at].put_block(block);
            if Unit::Sysi(mutant.clone()).validate(&bumpalo::Bump::new()).is_err() {
                continue;
            }
            // The steps of the other functions would only take time.
            let (mut alone, function) = (old.clone(), &mutant.functions[at]);
            alone
                .functions
                .iter_mut()
                .filter(|it| it.name == function.name)
                .for_each(|it| it.clone_from(function));
            let is_harmless = || behaviour(&session, &mutant) == behaviour(&session, new);
            if check_step(old, &alone, hints.clone(), &session.engine).is_ok() {
                survived += 1;
                assert!(is_harmless(), "after `{pass}`, this changes the run: {what}");
                continue;
            }
            rejected += 1;
            let wrong = hints
                .iter()
                .map(|(name, hints)| (*name, wrong_hints(hints).swap_remove(number % 10)))
                .collect();
            assert!(
                check_step(old, &alone, wrong, &session.engine).is_err() || is_harmless(),
                "after `{pass}`: {what}"
            );
        }
        counts.insert(pass, (rejected, survived));
    }
    println!("rejected and survived: {counts:?}");
    assert!(counts.values().all(|&(rejected, _)| rejected > 0), "{counts:?}");
}

/// The passes and their check share `Bounds`, so it is held to the operators themselves.
fn bounds_hold() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut point_within = || {
        let mut three = [0; 3].map(|_| interesting(&mut random));
        three.sort_unstable();
        let near = three[1].saturating_add(random.i64(0..3));
        match random.u8(..5) {
            0 => (three[1], Bounds::point(three[1])),
            1 => (three[1], (three[1], near).into()),
            at => (three[at as usize - 2], (three[0], three[2]).into()),
        }
    };
    for _ in 0..50_000 {
        let ((a, x), (b, y)) = (point_within(), point_within());
        for &op in BinOp::ALL {
            let Some(result) = op.apply(a, b) else { continue };
            assert!(x.apply(op, y).contains(Bounds::point(result)), "{op} {a} {b} {x:?} {y:?}");
            if op.is_comparison() {
                let (p, q) = x.compared(op, y, result != 0);
                assert!(
                    p.contains(Bounds::point(a)) && q.contains(Bounds::point(b)),
                    "{op} {a} {b} {x:?} {y:?}"
                );
            }
        }
    }
}

/// The reciprocals' theorem is trusted, so each form also runs against the machine's own division.
fn division() {
    let mut text =
        String::from("(import \"std/io.sysp\")\n(global hidden Cell (zero Cell)) (struct Cell (n w64))\n");
    text += "(fn hide ((n w64)) w64 (atomic hidden (set hidden.n n)) (atomic hidden hidden.n))\n";
    let (mut calls, divisors) =
        (String::new(), [2, 3, 7, 10, 100, 641, 65536, 1000000007, (1 << 40) + 1, 1 << 62, i64::MAX]);
    for (ty, most) in [
        ("i8", 127),
        ("w16", 65535),
        ("i32", i32::MAX.into()),
        ("w32", u32::MAX.into()),
        ("i64", i64::MAX),
        ("w64", i64::MAX),
    ] {
        for d in divisors.into_iter().filter(|&d| d <= most) {
            text += &format!(
                "(fn {ty}-{d} ((x w64)) bool (let n (wrap {ty} x)) (let d (wrap {ty} (hide {d})))
                   (and (> d 0) (= (/ n {d}) (/ n d)) (= (% n {d}) (% n d))))\n"
            );
            calls += &format!(
                "(for (k -2 3) (when (not (and ({ty}-{d} (+ x (wrap w64 k))) ({ty}-{d} (+ (* (/ x {d}) {d}) (wrap w64 k))))) (return 1)))\n"
            );
        }
    }
    text += &format!("(fn try ((x w64)) i64 {calls} 0)
        (fn main () i64 (let x w64 1)
          (for (i 0 64) (set x (+ (* x 6364136223846793005) 1))
            (when (!= 0 (+ (min 1 (max 0 (try x))) (min 1 (max 0 (try (<< 1 i)))) (min 1 (max 0 (try (- (<< 1 i))))))) (return 1)))
          0)");
    let scratch = Scratch::new();
    let source = scratch.write("division.sysp", text);
    let outcome = sysi().arg("run").arg(&source).succeeds();
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    let module = sysi().arg("--dump-after=place-constants").arg(source).succeeds().text();
    assert!(module.contains("(mulh ") && module.contains("(mulhu "));
}
