//! The promises of the pass manager: every pass keeps a program's meaning, and every dump is an input.

use std::collections::BTreeSet;
use std::path::Path;

use sysi::driver::{Checks, Session};
use sysi::interp::{self, World};
use sysi::ir::{Dialect, Unit};
use sysi::passes::options::Emit;
use sysi::passes::{self, Options, Stage};

use crate::allocators::measure::with_program;
use crate::objects::unproved;
use crate::prove::stem;
use crate::support::{Run, Scratch, Suite, files_in, project, runnable, sysi};

#[allow(dead_code)]
#[path = "../../ir-specs/generator"]
mod generator {
    pub mod model;
    pub mod reader;
    pub mod resolve;
}

pub fn register(suite: &mut Suite) {
    for path in runnable() {
        suite.test(format!("pipeline::meaning::{}", stem(&path)), &[], move || {
            every_pass_keeps_the_output(&path)
        });
    }
    for emit in [Emit::Obj, Emit::C] {
        suite.test(format!("pipeline::dumps_parse_back::{emit}"), &[], move || dumps_parse_back(emit));
    }
    suite.test("pipeline::dumps_compile_onward", &[], dumps_compile_onward);
    // These files are as a release wrote them, and are never written again.
    for path in files_in("tests/stored", "sysi") {
        suite.test(format!("pipeline::stored::{}", stem(&path)), &[], move || {
            assert_eq!(
                sysi().arg("run").arg(&path).succeeds().stdout,
                std::fs::read(path.with_extension("out")).unwrap()
            );
        });
    }
    suite.test("pipeline::unchecked_is_not_cleared", &[], unchecked_is_not_cleared);
    suite.test("pipeline::every_pass", &[], every_pass);
    suite.test("pipeline::checks_never_use_passes", &[], checks_never_use_passes);
    suite.test("pipeline::spec_mistakes", &[], spec_mistakes);
}

/// Hands `look` the output of every pass that changed the program.
fn after_each_pass(
    source: &Path,
    emit: Emit,
    mut look: impl for<'a> FnMut(&passes::Context<'a>, &str, &Unit<'a>) + Send,
) {
    let text = std::fs::read_to_string(source).unwrap();
    let looked = with_program(&text, Options { emit, ..Options::default() }, |session, unit| {
        session.manager.history = Some(vec![("parse".into(), unit.clone())]);
        // From source, C is written without the later passes.
        let unit = if emit == Emit::C { session.lower(unit)? } else { unit };
        session.emit(unit)?;
        let mut history = session.manager.history.take().unwrap();
        history.dedup_by(
            |later, earlier| matches!((&later.1, &earlier.1), (Unit::Sysi(a), Unit::Sysi(b)) if a == b),
        );
        history.iter().for_each(|(pass, unit)| look(&session.cx, pass, unit));
        Ok(())
    });
    looked.unwrap();
}

fn every_pass_keeps_the_output(source: &Path) {
    let input = std::fs::read(source.with_extension("in")).unwrap_or_default();
    let expected = std::fs::read_to_string(source.with_extension("out")).unwrap();
    // A benchmark takes seconds on an interpreter, so by default it runs at the two ends only.
    let is_long = source.parent().unwrap().ends_with("bench") && std::env::var_os("EVERY_PASS").is_none();
    for &emit in &[Emit::Exe, Emit::C][..if is_long { 1 } else { 2 }] {
        after_each_pass(source, emit, |cx, pass, unit| {
            let is_wanted = match unit.dialect() {
                _ if is_long => ["infer-types", "place-constants"].contains(&pass),
                dialect if emit == Emit::C => dialect == Dialect::Sysi,
                dialect => dialect.info().family != Dialect::Surface.info().family,
            };
            if is_wanted {
                let (mut input, mut output) = (&input[..], Vec::new());
                let status =
                    interp::run(&unit.widen(cx.arena), &mut World::new(&mut input, &mut output), false);
                assert!(status.is_ok(), "after `{pass}`: {status:?}");
                assert_eq!(
                    String::from_utf8_lossy(&output),
                    expected,
                    "`{pass}` is the first to change the output"
                );
            }
        });
    }
}

fn dumps_parse_back(emit: Emit) {
    for name in ["conformance/programs/features", "conformance/programs/uart", "language/data-forms"] {
        after_each_pass(&project(format!("tests/{name}.sysp")), emit, |cx, pass, unit| {
            let text = unit.dump(cx.arena);
            let again = Unit::parse(cx.arena, cx.sources.add(pass, text.clone())).unwrap();
            assert!(again.validate(cx.arena).is_ok() && again.dump(cx.arena) == text, "after `{pass}`");
        });
    }
}

fn dumps_compile_onward() {
    let (scratch, source) = (Scratch::new(), project("programs/tour.sysp"));
    sysi().arg("--dump-after=all").arg("--dump-dir").arg(scratch.path("")).arg(&source).succeeds();
    let mut dumps: Vec<_> =
        std::fs::read_dir(scratch.path("")).unwrap().map(|entry| entry.unwrap().path()).collect();
    dumps.sort();
    assert!(dumps.len() > 80);
    for dump in dumps {
        assert_eq!(sysi().arg("opt").arg(&dump).succeeds().stdout, std::fs::read(&dump).unwrap(), "{dump:?}");
        assert_eq!(
            unproved("run").arg(&dump).succeeds().stdout,
            std::fs::read(source.with_extension("out")).unwrap(),
            "{dump:?}"
        );
    }
}

/// Each has goldens, a header that names its dialects, a line in `sysi passes`, and a dump.
fn every_pass() {
    assert!(Dialect::ALL.len() >= 24);
    let (listed, mut seen) = (sysi().arg("passes").succeeds().text(), BTreeSet::new());
    for pass in passes::all() {
        let name = &pass.name;
        assert!(
            !seen.iter().any(|&(ref other, stage)| other == name && stage != pass.stage as u8),
            "two passes are called `{name}`"
        );
        if !seen.insert((name.clone(), pass.stage as u8)) {
            continue;
        }
        assert!(
            project("tests/golden").join(name).is_dir()
                && !files_in(&format!("tests/golden/{name}"), "in").is_empty(),
            "`{name}` has no golden"
        );
        assert!(
            pass.description().starts_with(&format!("`{}` -> `{}`", pass.input, pass.output)),
            "the header of `{name}`"
        );
        assert!(
            listed.lines().any(|line| line.starts_with(&format!("{name} {} -> {}", pass.input, pass.output)))
        );
        let is_for_speed =
            sysi::passes::for_options(&Options::default()).iter().any(|it| it.name == pass.name);
        let flags: &[&str] = if is_for_speed { &[] } else { &["-Os", "--target", "rv32ic_zbb"] };
        let dump = sysi()
            .args(flags)
            .arg(format!("--dump-after={name}"))
            .arg(project("programs/tour.sysp"))
            .succeeds()
            .text();
        assert!(dump.starts_with(&format!("(dialect {})", pass.output)), "{name}");
    }
    assert!(seen.iter().any(|&(_, stage)| stage == Stage::C as u8));
}

/// A way through the driver that left out a check would give no output.
fn unchecked_is_not_cleared() {
    use sysi::report::summary::Link;
    for (checks, is_cleared) in [(Checks::default(), false), (Checks::none(), true)] {
        let storage = Default::default();
        let options = Options { emit: Emit::Obj, ..Options::default() };
        let mut session = Session::new(&storage, options, Default::default(), checks);
        let unit = session.load(&[project("tests/golden/select/branches.in")]).unwrap();
        session.generate(unit).unwrap();
        assert_eq!(session.clear(&[Link::Machine]).is_ok(), is_cleared);
    }
}

/// A crate can name only those that its manifest lists.
fn checks_never_use_passes() {
    let crates = |group: &str| std::fs::read_dir(project(group)).unwrap().map(|entry| entry.unwrap().path());
    let manifest =
        |directory: std::path::PathBuf| std::fs::read_to_string(directory.join("Cargo.toml")).unwrap();
    let name = |manifest: &str| manifest.split('"').nth(1).unwrap().to_owned();
    let below: Vec<_> =
        ["src/definitions", "src/checks", "src/run"].into_iter().flat_map(crates).map(manifest).collect();
    let names: Vec<_> = below.iter().map(|manifest| name(manifest)).collect();
    assert!(names.contains(&"sysi-validate".into()));
    for manifest in &below {
        for line in manifest.lines().filter(|line| line.starts_with("sysi")) {
            let used = line.split(['.', ' ']).next().unwrap();
            assert!(names.iter().any(|name| name == used), "{} uses {used}", name(manifest));
        }
    }
}

fn spec_mistakes() {
    let real = |name: &str| {
        (name.to_string(), std::fs::read_to_string(project(format!("ir-specs/graph/{name}.spec"))).unwrap())
    };
    for (body, part) in [
        ("(extends nowhere)\n  (Op (- const))", "known one"),
        ("(extends blocks)\n  (Op (- absent))", "absent"),
        ("(extends blocks)\n  (Op (+ (extra (x Missing))))", "Missing"),
        ("(extends blocks)\n  (Op (+ (const (value i64))))", "const"),
    ] {
        let specs =
            [real("family"), real("blocks"), ("new.spec".into(), format!(";; A doc.\n(dialect new {body})"))];
        let error = generator::resolve::families(&specs).err().unwrap().to_string();
        let line = if part == "known one" { 2 } else { 3 };
        assert!(error.contains(&format!("new.spec:{line}")) && error.contains(part), "{error}");
    }
}
