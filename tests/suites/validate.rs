//! `sysi validate` on machine code: every build is proved, and a changed file or hint never is,
//! unless it runs the same.

use std::path::Path;

use sysi::driver::build::Built;
use sysi::driver::{Checks, Session};
use sysi::ir::machine::hints::{Fact, Place};
use sysi::ir::machine::selected::Overlay;
use sysi::ir::{Code, Name, Target, Unit};
use sysi::passes::machine::encode::Line;
use sysi::passes::options::{Emit, Level};
use sysi::passes::{Options, Stage, Storage};
use sysi::riscv::{Action, FULL_SIZE, Inst, Op, Reg, compress, decode_first, length_of};
use sysi::sim::{self, Console, Program};
use sysi::validate::machine::{Image, Location};

use crate::prove::{provable, stem};
use crate::refine::sample;
use crate::support::{Outcome, Run, SOLVER, Scratch, Suite, project, sysi};

const CONFIGURATIONS: [&[&str]; 5] = [
    &["--no-cache"],
    &["--regalloc", "stack", "-O0"],
    &["--regalloc", "linear", "--regs", "4"],
    &["--regalloc", "linear-evict", "--regs", "6", "--target", "rv32im"],
    &["--regalloc", "greedy", "--target", "rv32im", "-O0"],
];

pub fn register(suite: &mut Suite) {
    for path in provable() {
        suite.test(format!("validate::code::{}", stem(&path)), &[SOLVER], move || {
            for options in CONFIGURATIONS {
                let outcome = sysi()
                    .args(["validate", "--no-verify", "--emit", "obj"])
                    .args(options)
                    .arg(&path)
                    .succeeds();
                assert_eq!(
                    outcome.expect_stderr("proved: the machine code does").stderr.matches("warning").count(),
                    1
                );
            }
        });
    }
    for (target, level) in [
        (Target::RV64IM, Level::None),
        (Target::RV64IM, Level::Full),
        (Target::RV32IM, Level::Full),
        (Target::parse("rv32ec").unwrap(), Level::Size),
        (Target::parse("rv64imc_zba_zbb_zbs").unwrap(), Level::Full),
    ] {
        let options = move || Options { target, level, ..Options::default() };
        suite.test(format!("validate::mutants::bits_{target}_O{level}"), &[SOLVER], move || {
            with_features(options(), flipped_bits)
        });
        suite.test(format!("validate::mutants::instructions_{target}_O{level}"), &[SOLVER], move || {
            with_features(options(), changed_instructions)
        });
    }
    suite.test("validate::mutants::hints", &[SOLVER], || with_features(Options::default(), wrong_hints));
    suite.test("validate::mutants::relocations", &[SOLVER], || {
        with_features(Options { emit: Emit::Obj, ..Options::default() }, changed_relocations)
    });
    suite.test("validate::overlapping_slots", &[SOLVER], overlapping_slots);
    suite.test("validate::own_conventions", &[SOLVER], own_conventions);
    suite.test("validate::retyped_hints", &[], retyped_hints);
    suite.test("validate::own_fault", &[SOLVER], || with_features(Options::default(), own_fault));
    suite.test("validate::planted_faults", &[SOLVER], planted_faults);
    suite.test("validate::given_files", &[SOLVER], given_files);
}

fn with_features(options: Options, test: fn(&mut Session, &mut Built)) {
    let storage = Storage::default();
    let mut session = Session::new(&storage, options, Default::default(), Checks::none());
    let unit = session.load(&[project("tests/conformance/programs/features.sysp")]).unwrap();
    let mut built = session.build(unit).unwrap();
    assert!(accepts(&mut session, &built, &built.bytes));
    test(&mut session, &mut built);
}

fn accepts(session: &mut Session, built: &Built, bytes: &[u8]) -> bool {
    let errors =
        Image::read(bytes).ok().map(|image| session.validate_given(built, &image).err().unwrap_or_default());
    assert!(errors.iter().flatten().all(|error| error.code == Code::Validate), "{errors:?}");
    errors.is_some_and(|errors| errors.is_empty())
}

fn behaviour(bytes: &[u8]) -> (Vec<u8>, Option<u8>) {
    let (mut output, config) = (Vec::new(), sim::Config { limit: Some(20_000_000), ..Default::default() });
    let console = Console { input: &mut &b""[..], output: &mut output, errors: &mut Vec::new(), trace: None };
    let status = sim::run(&Program::load(bytes).unwrap(), &config, console).status.ok();
    (output, status)
}

/// Where a symbol's bytes lie in the file.
fn extent(bytes: &[u8], name: Name) -> Option<std::ops::Range<usize>> {
    let image = Image::read(bytes).unwrap();
    let symbol = image.symbol(name)?;
    let Location::At(space, start) = symbol.location else { return None };
    let start = image.contents((space, start), symbol.size)?.1.as_ptr() as usize - bytes.as_ptr() as usize;
    Some(start..start + symbol.size as usize)
}

/// Each instruction of the module's functions: where it is, as text and in the file, and the 32 bits from there on.
fn instructions(built: &Built) -> Vec<(String, usize, u32)> {
    let mut found = Vec::new();
    for listing in &built.listings {
        let Some(extent) = extent(&built.bytes, listing.name) else { continue };
        for line in &listing.lines {
            let at = extent.start + line.offset as usize;
            let word = u32::from_le_bytes(*built.bytes[at..].first_chunk().unwrap());
            found.push((format!("{}+{:#x}", listing.name, line.offset), at, word));
        }
    }
    found
}

/// Each mutant is rejected, or else runs exactly as the original.
fn try_mutants(session: &mut Session, built: &Built, mutants: Vec<(String, usize, u32)>) {
    let (expected, target, mut survived) = (behaviour(&built.bytes), session.cx.options.target, 0);
    let mutants = sample(mutants, 40);
    for (place, at, word) in &mutants {
        let mut bytes = built.bytes.clone();
        let old = std::mem::replace(bytes[*at..].first_chunk_mut().unwrap(), word.to_le_bytes());
        if accepts(session, built, &bytes) {
            let [old, new] = [u32::from_le_bytes(old), *word].map(|word| {
                decode_first(&word.to_le_bytes(), target).map_or("?".into(), |inst| inst.to_string())
            });
            println!("survived at {place}: {old} => {new}");
            assert!(behaviour(&bytes) == expected, "at {place}, `{new}` for `{old}` changes the run");
            survived += 1;
        }
    }
    println!("{} mutants, {survived} survived", mutants.len());
    assert!(4 * survived < mutants.len());
}

fn flipped_bits(session: &mut Session, built: &mut Built) {
    let mut random = fastrand::Rng::with_seed(1);
    let mutants = instructions(built)
        .into_iter()
        .map(|(place, at, word)| (place, at, word ^ 1 << random.u64(0..8 * length_of(word as u8))));
    try_mutants(session, built, mutants.collect());
}

/// Another register, or no save or reload.
fn changed_instructions(session: &mut Session, built: &mut Built) {
    let (mut random, target, mut mutants) =
        (fastrand::Rng::with_seed(2), session.cx.options.target, Vec::new());
    for (place, at, word) in instructions(built) {
        let (inst, other) = (
            decode_first(&word.to_le_bytes(), target).unwrap(),
            Reg::x(random.u32(5..target.register_count() as u32)),
        );
        let changed = match random.u32(0..3) {
            _ if inst.rs1 == Reg::SP && matches!(inst.op.action(), Action::Load(_) | Action::Store(_)) => {
                Inst::bare(Op::Addi)
            }
            0 => Inst { rd: other, ..inst },
            1 => Inst { rs1: other, ..inst },
            _ => Inst { rs2: other, ..inst },
        };
        mutants.extend(
            match length_of(word as u8) {
                FULL_SIZE => changed.encode(target).ok(),
                _ => compress(changed, target).map(|half| word & !0xFFFF | u32::from(half)),
            }
            .filter(|&changed| changed != word)
            .map(|changed| (place, at, changed)),
        );
    }
    try_mutants(session, built, mutants);
}

/// A wrong hint fails the check of right code far more often than not, and never saves wrong code.
fn wrong_hints(session: &mut Session, built: &mut Built) {
    let kept = (0..built.hints.len()).filter(|&at| extent(&built.bytes, built.hints[at].name).is_some());
    let places =
        kept.flat_map(|function| (0..built.hints[function].blocks.len()).map(move |block| (function, block)));
    let mutants = sample(places.flat_map(|place| (0..5).map(move |kind| (place, kind))).collect(), 40);
    let (mut rejected, count) = (0, mutants.len());
    for ((function, block), kind) in mutants {
        let original = built.hints[function].clone();
        let hints = &mut built.hints[function];
        let hint = &mut hints.blocks[block];
        match kind {
            0 => hint.offset += 4,
            1 => hint.framed ^= true,
            2 => hint.facts.clear(),
            3 => hint.facts.push(Fact::Low(sysi::ir::graph::Value(0), Place::Register(Reg::ZERO))),
            _ => hint.label.0 += 1,
        }
        rejected += usize::from(!accepts(session, built, &built.bytes));
        let (mut broken, code) = (built.bytes.clone(), extent(&built.bytes, original.name).unwrap());
        broken[code.start + original.blocks[block].offset as usize..][..4].fill(0);
        assert!(
            !accepts(session, built, &broken),
            "hint {block} of {}, changed in way {kind}",
            original.name
        );
        built.hints[function] = original;
    }
    assert!(2 * rejected > count, "{rejected} of {count}");
}

/// Two slots are put in one place, in the code and in its hints. That is right only if one is done
/// with before the other is written.
fn overlapping_slots() {
    let accepted = |body: &str| {
        let (storage, scratch) = (Storage::default(), Scratch::new());
        let options = Options { emit: Emit::Obj, level: Level::None, ..Options::default() };
        let mut session = Session::new(&storage, options, Default::default(), Checks::none());
        let source = format!(
            "(struct B (bytes (array u8 64))) (extern use ((mut b B)) unit) (extern both ((ref a B) (ref b B)) unit)
             (fn f ((n i64)) unit {body})"
        );
        let unit = session.load(&[scratch.write("a.sysp", source)]).unwrap();
        let unit = session.optimise(unit).unwrap();
        let module = session.expect(unit.clone()).unwrap();
        let select = session.manager.stage(Stage::Machine).remove(0);
        let Ok(Unit::Selected(mut code)) = session.manager.run(&session.cx, &select, unit) else {
            panic!("not selected")
        };
        code.functions[0]
            .slots
            .iter_mut()
            .filter(|slot| slot.size == 64)
            .for_each(|slot| slot.overlay = Some(Overlay { depth: 64 }));
        let built = Built { module: Some(module), ..session.generate(Unit::Selected(code)).unwrap() };
        accepts(&mut session, &built, &built.bytes)
    };
    assert!(accepted("(let a (zero B)) (use a) (let b (zero B)) (use b)"));
    assert!(accepted(
        "(for (i 0 n) (if (= i 1) (do (let a (zero B)) (use a)) (do (let b (zero B)) (use b))))"
    ));
    assert!(!accepted("(let a (zero B)) (let b (zero B)) (use b) (use a)"));
    assert!(!accepted("(let a (zero B)) (let b a) (use b)"));
    assert!(!accepted("(let a (zero B)) (let b (zero B)) (both a b)"));
    assert!(!accepted("(let a (zero B)) (for (i 0 n) (use a) (let b (zero B)) (use b))"));
    assert!(!accepted("(let a (zero B)) (let b (zero B)) (use b) (put a.bytes 0 1) (use a)"));
}

/// The values that a hint names are brought up to date by name, so another name would stay as it was.
fn own_conventions() {
    let scratch = Scratch::new();
    let source = scratch.write(
        "own.sysp",
        "(fn stir ((x w64) (unused w64)) w64 (inline never) (^ x (>> x 7)))
         (export twice)
         (fn twice ((a w64) (b w64)) w64 (+ (stir (stir a b) a) b))",
    );
    let (storage, options) = (Storage::default(), Options { emit: Emit::Obj, ..Options::default() });
    let mut session = Session::new(&storage, options, Default::default(), Checks::none());
    let unit = session.load(&[source]).unwrap();
    let mut built = session.build(unit).unwrap();
    assert!(accepts(&mut session, &built, &built.bytes));
    let position = |name: &str| built.listings.iter().position(|it| it.name == name).unwrap();
    let (callee, caller) = (position("stir"), position("twice"));
    assert!(built.hints[callee].unread.contains(Reg::A1));
    assert_eq!(built.hints[caller].frame.saved.len(), 1, "`b` is in a register that `stir` leaves alone");

    // The callee is right with any scratch register, but its caller counts on one.
    let start = extent(&built.bytes, Name::new("stir")).unwrap().start;
    let scratches = [Reg::A1, Reg::argument(2), Reg::argument(3), Reg::T0, Reg::T1].map(|other| {
        let (mut bytes, lines) = (built.bytes.clone(), &built.listings[callee].lines);
        let swap = |reg: Reg| if reg == lines[0].inst.rd { other } else { reg };
        for Line { inst, offset, .. } in lines {
            let inst = Inst { rd: swap(inst.rd), rs2: swap(inst.rs2), ..*inst };
            *bytes[start + *offset as usize..].first_chunk_mut().unwrap() =
                inst.encode(Target::RV64IM).unwrap().to_le_bytes();
        }
        accepts(&mut session, &built, &bytes)
    });
    assert_eq!(scratches.iter().filter(|accepted| !**accepted).count(), 1, "{scratches:?}");

    built.hints[callee].unread = built.hints[callee].unread.with(Reg::A0);
    assert!(!accepts(&mut session, &built, &built.bytes));
}

fn retyped_hints() {
    let (storage, scratch) = (Storage::default(), Scratch::new());
    let options = Options { emit: Emit::Obj, target: Target::RV32IM, ..Options::default() };
    let mut session = Session::new(&storage, options, Default::default(), Checks::none());
    let source =
        "(extern g ((x w64)) unit) (fn f ((n i64)) unit (let x w64 1) (for (i 0 n) (g x) (set x (* x x))))";
    let unit = session.load(&[scratch.write("a.sysp", source)]).unwrap();
    let mut built = session.build(unit).unwrap();
    assert!(accepts(&mut session, &built, &built.bytes));
    for fact in built.hints[0].blocks.iter_mut().flat_map(|block| &mut block.facts) {
        if let Fact::High(value, _) = fact {
            *value = value.with_type(sysi::ir::ValueType::I32);
        }
    }
    let image = sysi::validate::machine::Image::read(&built.bytes).unwrap();
    let errors = session.validate_given(&built, &image).unwrap_err();
    assert!(errors[0].message.contains("which is not there"), "{errors:?}");
}

/// Each relocation is moved, retyped, given the next symbol, and given an addend.
fn changed_relocations(session: &mut Session, built: &mut Built) {
    use object::{Object, ObjectSection};
    let file = object::File::parse(&built.bytes[..]).unwrap();
    let tables = file.sections().filter(|section| section.name().unwrap().starts_with(".rela.text"));
    let entries = tables
        .flat_map(|table| table.file_range().map(|(start, size)| (start..start + size).step_by(24)).unwrap());
    let fields = entries.flat_map(|entry| {
        [(0, 4), (8, 1), (12, 1), (16, 4)].map(|(field, step)| (entry as usize + field, step))
    });
    let mutants = sample(fields.collect(), 60);
    assert!(mutants.len() >= 60);
    for (at, step) in mutants {
        let mut bytes = built.bytes.clone();
        bytes[at] = bytes[at].wrapping_add(step);
        assert!(!accepts(session, built, &bytes), "the byte at {at}");
    }
}

/// Wrong code of the compiler's own is an internal error, and leaves a reproducer.
fn own_fault(session: &mut Session, built: &mut Built) {
    let main = extent(&built.bytes, "main".into()).unwrap();
    built.bytes[main][..4].fill(0);
    session.checks.validate = true;
    assert!(session.validate_built(built).is_err());
    let errors = session.cx.take_diagnostics();
    let fault = errors.iter().find(|error| error.code == Code::Internal).unwrap();
    let reproducer = fault.notes[0].split('`').nth(1).unwrap();
    assert!(std::fs::read_to_string(reproducer).unwrap().contains("(fn main "));
    std::fs::remove_file(reproducer).unwrap();
}

fn build(scratch: &Scratch, source: &Path, options: &[&str]) -> Vec<u8> {
    sysi().arg("build").arg(source).args(options).arg("-o").arg(scratch.path("out")).succeeds();
    std::fs::read(scratch.path("out")).unwrap()
}

fn validate(scratch: &Scratch, source: &Path, bytes: &[u8], options: &[&str]) -> Outcome {
    sysi()
        .arg("validate")
        .arg(source)
        .args(options)
        .arg("--binary")
        .arg(scratch.write("given", bytes))
        .outcome()
}

/// No test input would reach these.
fn planted_faults() {
    let rare = "(fn f ((x w64)) w64 (if (= x 0x7FFFF800) 7 9))";
    let late = "(extern tick () unit) (fn f () unit (let i w64 0) (while true (when (= i 1000000) (tick)) (set i (+ i 1))))";
    for (source, from, to, shown) in
        [(rare, "F800", "F801", "0x7ffff80"), (late, "1000000", "1000001", "0xf424")]
    {
        let (scratch, options) = (Scratch::new(), ["--emit", "obj"]);
        let wrong = build(&scratch, &scratch.write("wrong.sysp", source.replace(from, to)), &options);
        let outcome =
            validate(&scratch, &scratch.write("right.sysp", source), &wrong, &options).expect_status(1);
        outcome
            .expect_stderr("error[validate]: in `f`, from ")
            .expect_stderr("right.sysp:1")
            .expect_stderr(shown);
    }
}

fn given_files() {
    let (scratch, source) = (Scratch::new(), project("tests/conformance/programs/hex-codec.sysp"));
    for options in [&["--emit", "obj"][..], &["--platform", "virt"], &[]] {
        validate(&scratch, &source, &build(&scratch, &source, options), options)
            .expect_status(0)
            .expect_stderr("proved: the machine code");
    }
    let good = build(&scratch, &source, &[]);
    let text = Image::read(&good)
        .unwrap()
        .symbols
        .into_keys()
        .filter(|name| name.as_str().starts_with("sysi_text_"))
        .min();
    let cases = [
        (extent(&good, text.unwrap()).unwrap().start, "does not hold the module's bytes"),
        (extent(&good, "_start".into()).unwrap().start, "outside the module's functions"),
        (24, "entry point"),
    ];
    for (at, message) in cases {
        let mut bytes = good.clone();
        bytes[at] ^= 4;
        validate(&scratch, &source, &bytes, &[]).expect_status(1).expect_stderr(message);
    }
    validate(&scratch, &source, &good[..100], &[])
        .expect_status(1)
        .expect_stderr("not a well-formed ELF file");
    validate(&scratch, &source, &good, &["--target", "rv32im"])
        .expect_status(1)
        .expect_stderr("the file is for RV64");
}
