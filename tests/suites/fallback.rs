//! A function whose machine code stays undecided is built again, more simply.

use std::rc::Rc;

use sysi::driver::{Checks, Session};
use sysi::ir::{Code, Diagnostic, Unit};
use sysi::passes::{Options, Pass, Stage, Storage};
use sysi::sim::{self, Console, Program};
use sysi::smt::Settings;

use crate::recheck::useless_solver;
use crate::support::{SOLVER, Scratch, Suite};

/// Only the optimiser makes this 123.
const FOLDS: &str = "(do (let a w64 100) (+ a 23))";

pub fn register(suite: &mut Suite) {
    suite.test("fallback::undecided_code_is_replaced", &[], || {
        let scratch = Scratch::new();
        let settings =
            Settings { solver: Some(useless_solver(&scratch)), extras: false, ..Settings::default() };
        let (status, messages) = with_wrong_constant(FOLDS, settings.clone());
        assert_eq!((status, messages.len()), (Some(!123), 1), "{messages:?}");
        assert!(!messages[0].is_error() && messages[0].message.contains("`main`"), "{messages:?}");
        // Here the simpler code has the same fault.
        let (status, messages) = with_wrong_constant("123", settings);
        assert!(status.is_none() && messages.iter().any(|it| it.code == Code::Internal), "{messages:?}");
    });
    suite.test("fallback::refuted_code_is_a_fault", &[SOLVER], || {
        let (status, messages) = with_wrong_constant(FOLDS, Settings::default());
        assert!(status.is_none() && messages.iter().any(|it| it.code == Code::Internal), "{messages:?}");
    });
}

/// Builds and runs a `main` that inverts a number, with a back end that turns 123 into 124.
fn with_wrong_constant(number: &str, settings: Settings) -> (Option<u8>, Vec<Diagnostic>) {
    let (storage, checks) = (Storage::default(), Checks { settings, ..Checks::default() });
    let mut session = Session::new(&storage, Options::default(), Default::default(), checks);
    let unit = session
        .load_files(vec![session.cx.sources.add(
            "a.sysp",
            format!(
                "(import \"std/io.sysp\") (fn main () i64 (wrap i64 (^ (wrap w64 (get-byte)) {number})))"
            ),
        )])
        .unwrap();
    let at = session.manager.passes.iter().position(|pass| pass.stage == Stage::Machine).unwrap();
    let first = session.manager.passes[at].clone();
    session.manager.passes[at] = Pass {
        run: Rc::new(move |cx, unit| {
            let wrong = cx.sources.add("wrong.sysi", unit.dump(cx.arena).replace(" 123)", " 124)"));
            let mut unit = Unit::parse(cx.arena, wrong)?;
            unit.number_blocks();
            (first.run)(cx, unit)
        }),
        ..session.manager.passes[at].clone()
    };
    let status = session.build(unit).ok().map(|built| {
        let console =
            Console { input: &mut &b""[..], output: &mut Vec::new(), errors: &mut Vec::new(), trace: None };
        sim::run(&Program::load(&built.bytes).unwrap(), &Default::default(), console).status.ok().unwrap()
    });
    (status, session.cx.take_diagnostics())
}
