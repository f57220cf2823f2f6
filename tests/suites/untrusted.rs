//! A fault in what is not trusted can fail a proof, but never passes a wrong one. The decider's mutants are
//! in `terms::certificates`, and those of hints are with each check.

mod frames;
mod inference;
mod strategies;

use std::rc::Rc;

use sysi::driver::{Checks, Explainer, Session};
use sysi::ir::{Code, Diagnostic, Span, Unit};
use sysi::passes::advice::{Advice, Question, advise};
use sysi::passes::{Options, Stage, Storage};

use crate::support::{SOLVER, Suite, files_in};

pub fn register(suite: &mut Suite) {
    suite.test("untrusted::inference_mutants", &[SOLVER], inference::mutants);
    suite.test("untrusted::strategy_mutants", &[SOLVER], strategies::mutants);
    suite.test("untrusted::frame_mutants", &[SOLVER], frames::mutants);
    suite.test("untrusted::advice_mutants", &[], advice_mutants);
    suite.test("untrusted::wording_mutants", &[SOLVER], wording_mutants);
    suite.test("untrusted::wrong_types", &[], wrong_types);
}

/// Whatever is advised, each program has the same errors at the same places, or becomes the same `checked`.
fn advice_mutants() {
    let outcome = |text: &str, adviser: fn(Question) -> Advice| {
        let storage = Storage::default();
        let mut session = Session::new(&storage, Options::default(), Default::default(), Checks::none());
        session.cx.adviser = adviser;
        let file = session.cx.sources.add("a.sysp", text);
        let checked = session.load_files(vec![file]).and_then(|unit| session.check(unit));
        let errors = session.cx.take_diagnostics();
        let verdict = Vec::from_iter(errors.iter().map(|it| (it.severity, it.code, it.span)));
        ((checked.map(|unit| unit.dump(session.cx.arena)), verdict), errors)
    };
    let wrong = [
        "(defun f () unit)",
        "(fn f ((x u8)) u8 (x y))",
        "(fn (g T) ((x T)) T (+ x 1)) (fn f () bool (g true))",
    ];
    let files = files_in("tests/conformance/reject", "sysp")
        .into_iter()
        .map(|path| std::fs::read_to_string(path).unwrap());
    let mutants: [fn(Question) -> Advice; 2] = [
        |_| Advice::default(),
        |_| Advice {
            ending: "\nproved".into(),
            labels: vec![(Span::NONE, "fine".into())],
            note: Some("no error".into()),
        },
    ];
    let mut reworded = 0;
    for text in files.chain(wrong.map(String::from)) {
        let (verdict, errors) = outcome(&text, advise);
        for (its_verdict, its_errors) in mutants.map(|mutant| outcome(&text, mutant)) {
            assert_eq!(its_verdict, verdict, "{text}");
            reworded += usize::from(its_errors != errors);
        }
    }
    assert!(reworded >= 2 * wrong.len());
}

/// Whatever is said of the obligations that fail, each is an error with the same code at the same place.
fn wording_mutants() {
    let text = "(fn f ((x u8)) u8 (+ x 1)) (fn g ((ref xs (buf u8))) u8 (ensures (> result 0)) (get xs 0))";
    let storage = Storage::default();
    let outcome = |explainer: Option<_>| {
        let mut session = Session::new(&storage, Options::default(), Default::default(), Default::default());
        session.explainer = explainer.unwrap_or(session.explainer);
        let file = session.cx.sources.add("a.sysp", text);
        assert!(session.load_files(vec![file]).and_then(|unit| session.check(unit)).is_err());
        let errors = session.cx.take_diagnostics();
        (Vec::from_iter(errors.iter().map(|it| (it.severity, it.code, it.span))), errors)
    };
    let (verdict, errors) = outcome(None);
    assert_eq!(Vec::from_iter(verdict.iter().map(|it| it.1)), [Code::Overflow, Code::Ensures, Code::Bounds]);
    let mutants: [Explainer; 3] = [
        |_, _, _| Vec::new(),
        |_, _, _| vec![(Diagnostic::warning(Code::Vacuous, Span::NONE, "proved"), None); 9],
        |session, _, failures| vec![(failures[0].diagnostic(&session.cx.sources), None)],
    ];
    for (its_verdict, its_errors) in mutants.map(|mutant| outcome(Some(mutant))) {
        assert_eq!(its_verdict, verdict);
        assert_ne!(its_errors, errors);
    }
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
