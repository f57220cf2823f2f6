//! A fault in what is not trusted can fail a proof, but never passes a wrong one. The decider's mutants are
//! in `terms::certificates`, and those of hints are with each check.

mod inference;
mod strategies;

use std::rc::Rc;

use sysi::driver::Session;
use sysi::ir::{Code, Unit};
use sysi::passes::{Options, Stage, Storage};

use crate::support::{SOLVER, Suite};

pub fn register(suite: &mut Suite) {
    suite.test("untrusted::inference_mutants", &[SOLVER], inference::mutants);
    suite.test("untrusted::strategy_mutants", &[SOLVER], strategies::mutants);
    suite.test("untrusted::wrong_types", &[], wrong_types);
}

/// The front end's output is changed to say that a sum is wider than its operand, which hides an overflow.
fn wrong_types() {
    let storage = Storage::default();
    let mut session = Session::new(&storage, Options::default(), Default::default(), Default::default());
    let file = session.cx.sources.add("a.sysp", "(fn f ((x u8)) u8 (+ x 1))".to_owned());
    let unit = session.load_files(vec![file]).unwrap();
    let last = session.manager.passes.iter_mut().rfind(|pass| pass.stage == Stage::Front).unwrap();
    let real = last.run.clone();
    last.run = Rc::new(move |cx, unit| {
        let text = real(cx, unit)?.dump(cx.arena);
        assert!(text.contains("(+ u8 x (u8 1))"), "{text}");
        Unit::parse(cx.arena, cx.sources.add("wrong", text.replace("(+ u8 x (u8 1))", "(+ i64 x (i64 1))")))
    });
    assert!(session.check(unit).is_err());
    let errors = session.cx.take_diagnostics();
    assert!(errors[0].code == Code::Internal && errors[0].message.contains("expected `i64`"), "{errors:?}");
}
