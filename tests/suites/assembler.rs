//! The assembler, the linker and the run-time.

use object::{Object as _, ObjectSection, ObjectSymbol};
use sysi::ir::{Abi, Platform, Target};
use sysi::link::runtime::{self, Runtime};
use sysi::link::{self, Layout};

use crate::machine::{TARGETS, assemble, executable, gcc, gnu_assemble, qemu, qemu_file, qemu_for, simulate};
use crate::report::on;
use crate::support::{CROSS_GCC, Run, Scratch, Suite, cases, project, sysi};

pub fn register(suite: &mut Suite) {
    for target in TARGETS {
        let needs = [CROSS_GCC, qemu_for(target, Platform::Linux)];
        suite.test(format!("assembler::as_gnu::{target}"), &needs, move || as_gnu(target));
        for platform in [Platform::Linux, Platform::Virt] {
            let (name, needs) = (
                format!("assembler::runtime::{target}::{platform}"),
                [CROSS_GCC, qemu_for(target, platform)],
            );
            suite.test(name, &needs, move || runtime_works(target, platform));
        }
    }
    suite.test("assembler::spellings", &[CROSS_GCC], spellings_as_gnu);
    suite.test("assembler::directives", &[CROSS_GCC], directives_as_gnu);
    suite.test("assembler::common_blocks", &[], the_largest_common_block_is_kept);
    suite.test("assembler::differences", &[], differences_across_sections);
    suite.test("assembler::encodings", &[CROSS_GCC], encodings_as_gnu);
    suite.test("assembler::included_files", &[], included_files);
    suite.test("assembler::errors", &[], errors_name_their_line);
    suite.test("assembler::link_errors", &[], link_errors);
    suite.test("assembler::runtime_names", &[], declarations_never_replace_the_runtime);
    suite.test("assembler::start_without_main", &[], start_up_code_need_not_call_main);
    suite.test("assembler::namesakes", &[], labels_may_share_a_declarations_name);
    suite.test("assembler::linking", &[], linking);
    suite.test("assembler::fuzz", &[], mutated_text_never_panics);
}

fn read(path: &str) -> String {
    std::fs::read_to_string(project(path)).unwrap()
}

/// Our executable, our object linked by GNU ld, and the text through the GNU tools alone.
fn as_gnu(target: Target) {
    let (text, scratch) = (read("tests/assembly/syntax.s"), Scratch::new());
    let runtime = scratch
        .write("runtime.s", Runtime { target, main_returns_status: true, ..Runtime::default() }.text());
    let object = link::write_relocatable(assemble(&text, target).unwrap(), target, target.usual_abi());
    let ours = simulate(&executable(&text, target, Platform::Linux), b"").expect_status(0);
    assert!(ours.stdout.ends_with(b"z") && ours.stdout.len() > 50);
    for input in [scratch.write("syntax.s", &text), scratch.write("syntax.o", object)] {
        gcc(target, "im").arg(input).arg(&runtime).arg("-o").arg(scratch.path("gnu")).succeeds();
        assert_eq!(
            qemu_file(&scratch.path("gnu"), target, Platform::Linux, b"").expect_status(0).stdout,
            ours.stdout
        );
    }
}

fn spellings_as_gnu() {
    let text = read("tests/assembly/spellings.s");
    let theirs = gnu_assemble(&text, Target::RV32IM, "im");
    let theirs = object::File::parse(&*theirs).unwrap();
    let ours = assemble(&text, Target::RV32IM).unwrap();
    assert_eq!(ours.sections[0].bytes, theirs.section_by_name(".text").unwrap().data().unwrap());
}

fn encodings_as_gnu() {
    let (text, target) = (read("tests/assembly/encodings.s"), Target::parse("rv32imc").unwrap());
    let theirs = gnu_assemble(&text, target, "imc");
    let theirs = object::File::parse(&*theirs).unwrap().section_by_name(".text").unwrap().data().unwrap();
    assert_eq!(assemble(&text, target).unwrap().sections[0].bytes, theirs);
}

fn included_files() {
    let scratch = Scratch::new();
    scratch.write(
        "asm/inner/call.inc",
        ".include \"value.inc\"\n.macro finish; li a0, VALUE; tail add_byte; .endm",
    );
    scratch.write("asm/inner/value.inc", ".equ VALUE, 40");
    scratch.write("asm/bytes.bin", [0xFF, 0xFE, 2, 9]);
    scratch.write("asm/again.inc", ".include \"again.inc\"");
    let source = "(extern entry () i64) (extern byte () u8) (fn add-byte ((n u8)) i64 (+ (as i64 n) (as i64 (byte)))) (fn main () i64 (entry))";
    let source = scratch.write("a.sysp", source);
    let with = |command: &[&str], text: &str| {
        sysi()
            .current_dir(scratch.path(""))
            .args(command)
            .arg(&source)
            .arg(scratch.write("asm/a.s", text))
            .outcome()
    };
    let text = ".include \"inner/call.inc\"; .globl entry, byte; entry: finish; byte: lbu a0, data; ret; data: .incbin \"bytes.bin\", 2, 1";
    with(&["run"], text).expect_status(42);
    let depfile = with(&["build", "-o", "out", "--depfile", "-"], text).expect_status(0).text();
    assert!(depfile.contains("value.inc") && depfile.contains("bytes.bin"), "{depfile}");
    with(&["run"], "nop\n.include \"absent.inc\"")
        .expect_status(1)
        .expect_stderr("a.s:2")
        .expect_stderr("cannot read `absent.inc`");
    with(&["run"], ".incbin \"bytes.bin\", 3, 2").expect_status(1).expect_stderr("only 4 bytes");
    with(&["run"], ".include \"again.inc\"").expect_status(1).expect_stderr("nest more than");
}

fn directives_as_gnu() {
    let text = read("tests/assembly/directives.s");
    let theirs = gnu_assemble(&text, Target::RV32IM, "im");
    let ours = link::write_relocatable(assemble(&text, Target::RV32IM).unwrap(), Target::RV32IM, Abi::Ilp32);
    let [ours, theirs] = [&ours, &theirs].map(|bytes| {
        let file = object::File::parse(&**bytes).unwrap();
        let sections =
            [".data", ".rodata"].map(|name| file.section_by_name(name).unwrap().data().unwrap().to_vec());
        let symbols =
            ["shared", "odd", "first", "second", "third"].map(|name| file.symbol_by_name(name).unwrap());
        (sections, symbols.map(|symbol| (symbol.is_common(), symbol.size(), symbol.address())))
    });
    assert_eq!(ours, theirs);
}

fn the_largest_common_block_is_kept() {
    let main = ".comm block, 4, 64; .globl main; main: la a0, block; andi a0, a0, 63; ret";
    for (other, size) in [(".comm block, 100, 4", 100), (".comm block, 2", 4)] {
        let elf =
            link_texts(&[".bss; .globl tohos; tohos: .zero 4", main, other], Layout::default()).unwrap();
        simulate(&elf, b"").expect_status(0);
        assert_eq!(object::File::parse(&*elf).unwrap().symbol_by_name("block").unwrap().size(), size);
    }
}

fn differences_across_sections() {
    let scratch = Scratch::new();
    let source = scratch.write("a.sysp", "(fn f () i64 1)");
    let text = ".set span, b - a; .data; a: .byte b - a; .half b - .; .word span + 4, f - a; .dword other - b; .text; b: ret";
    sysi()
        .arg("build")
        .arg(source)
        .arg(scratch.write("a.s", text))
        .args(["--emit", "obj", "-o", "-"])
        .succeeds();
}

/// GCC's assembly for a C program that uses all of the run-time goes through our assembler.
fn runtime_works(target: Target, platform: Platform) {
    let options = "-S -O1 -ffreestanding -fno-builtin -mcmodel=medany -o -".split(' ');
    let text = gcc(target, "im").args(options).arg(project("tests/assembly/runtime.c")).succeeds().text();
    let elf = executable(&text, target, platform);
    let input: Vec<u8> =
        (0..if platform == Platform::Linux { 9000 } else { 300 }).map(|index| index as u8).collect();
    let expected =
        [input.clone(), (0..1000).flat_map(|round| &b"0123456789"[..round % 11]).copied().collect()].concat();
    assert!(simulate(&elf, &input).expect_status(0).stdout == expected);
    assert!(qemu(&elf, target, platform, &input).expect_status(0).stdout == expected);

    let huge = "li a0, 1 << 30; li a1, 1 << 30; li a2, 4; li a3, 0";
    let outcome =
        simulate(&executable(&format!(".globl main; main: {huge}; tail sysp_alloc"), target, platform), b"");
    assert_eq!(
        outcome.expect_status(1).text(),
        if platform == Platform::Virt { "out of memory\n" } else { "" }
    );
    assert!(Runtime { target, platform, ..Runtime::default() }.object().code_size() < runtime::CODE_SIZE);
}

fn declarations_never_replace_the_runtime() {
    let with_global = |name| {
        format!(
            "(struct S (n i64)) (global {name} S (zero S)) (fn main () i64 (atomic {name} (set {name}.n 3)) 4)"
        )
    };
    for name in ["memcpy", "memset", "sysi-div"] {
        on(&with_global(name), &["check"]).expect_status(1).expect_stderr("error[name]");
    }
    let functions = ["_start", "_end"].map(|name| format!("(fn {name} () i64 4) (fn main () i64 ({name}))"));
    for source in ["sysp-exit", "__bss_start"].map(with_global).iter().chain(&functions) {
        on(source, &["run", "-O0", "--platform", "virt"])
            .expect_status(1)
            .expect_stderr("the run-time needs");
    }
    on(&with_global("tohost"), &["run"]).expect_status(4);
}

fn start_up_code_need_not_call_main() {
    let scratch = Scratch::new();
    let program = scratch.write("a.sysp", "(fn other () i64 7) (fn main () i64 4)");
    let start = scratch.write("start.s", ".globl _start; _start: call other; li a7, 93; ecall");
    sysi().arg("run").arg(program).arg(start).outcome().expect_status(7);
}

fn labels_may_share_a_declarations_name() {
    let scratch = Scratch::new();
    let program = scratch.write(
        "a.sysp",
        "(const text (array u8 2) (new (array u8 2) 1 2)) (extern e ((ref s (buf u8))) i64)
         (fn done () i64 7) (fn main () i64 (done) (e text))",
    );
    let run = |text: &str| sysi().arg("run").arg(&program).arg(scratch.write("e.s", text)).outcome();
    run(".globl e; e: li a0, 5; done: text: ret").expect_status(5);
    run(".globl e, text; e: text: ret").expect_status(1).expect_stderr("`text` is defined twice");
}

fn errors_name_their_line() {
    let cases = [
        ("adi a0, a0, 1", "did you mean `add"),
        ("vadd.vv v0, v0, v1", "is not an instruction"),
        ("fadd.s fa0, fa0, fa1", "needs the extension `f`"),
        ("addi a0, a0, 2048", "from -2048 to 2047, not 2048"),
        ("addi a0, a1", "expected `addi rd, rs1, immediate`"),
        ("add a0, a1, q7", "`q7` is not a constant"),
        ("ld a0, 0(a0)", "only on RV64"),
        ("li a0, 1 << 32", "not 4294967296"),
        ("slli a0, a0, 32", "from 0 to 31"),
        ("csrr a0, mstatuz", "not a control register"),
        ("max a0, a0, 5", "scratch register"),
        ("j 1f", "label `1f` is not defined"),
        ("j 1b", "no label `1:`"),
        ("x: x:", "`x` is defined twice"),
        (".equiv a, 1; .equiv a, 1", "`a` is defined twice"),
        (".equiv a, 1; .set a, 2", "`a` is defined twice"),
        ("a: .set a, 2", "`a` is defined twice"),
        ("sh1add a0, a0, a1", "needs the extension `zba`"),
        ("c.addi a0, 1", "needs the extension `c`"),
        (".option arch, +c; c.addi a0, 100", "no compressed form"),
        (".insn r 0x33, 8, 0, a0, a0, a0", "`funct3` has 3"),
        (".insn 2, 0x13", "of 4 bytes"),
        (".wrod 1", "did you mean `.word`"),
        (".byte 256", "does not fit in 8 bits"),
        (".bss; .word 1", "only zeros"),
        (".balign 3", "power of two"),
        (".ascii \"open", "string is not closed"),
        (".word 1 / 0", "division by zero"),
        (".macro m", "no `.endm`"),
        (".macro m; m; .endm; m", "nest more than"),
        (".rept 1 << 60; .endr", "more than"),
        (".zero 1 << 50", "more than"),
        ("lui a0, %got(x)", "not supported"),
    ];
    for (text, expected) in cases {
        let errors = assemble(&format!("nop\n{text}\nnop"), Target::RV32IM).unwrap_err();
        assert!(errors.starts_with("2: ") && errors.contains(expected), "{text}: {errors}");
    }
}

fn link_texts(texts: &[&str], layout: Layout) -> Result<Vec<u8>, String> {
    let runtime =
        Runtime { platform: layout.platform, main_returns_status: true, ..Runtime::default() }.object();
    let objects = texts.iter().map(|text| assemble(text, layout.target).unwrap()).chain([runtime]);
    link::link(objects, &layout).map(|linked| linked.bytes).map_err(|errors| errors[0].message.clone())
}

fn link_errors() {
    let error = |texts: &[&str]| link_texts(texts, Layout::default()).unwrap_err();
    let main = ".globl main; main: call helper; ret";
    assert_eq!(
        error(&[main, ".globl helpre; helpre: ret"]),
        "no input defines `helper`; did you mean `helpre`?"
    );
    assert_eq!(error(&[main, main]), "`main` is defined twice");
    assert_eq!(error(&[]), "no input defines `main`");
    assert!(
        error(&[".globl main; main: j far", ".zero 1 << 20; .globl far; far: ret"])
            .contains("`far` is out of")
    );
}

fn linking() {
    let far = [
        ".globl main; main: tail far",
        ".zero 1 << 22; .globl far; far: li a0, 3; ret",
        "unused: call missing",
    ];
    let elf = link_texts(&far, Layout::default()).unwrap();
    simulate(&elf, b"").expect_status(3);
    let file = object::File::parse(&*elf).unwrap();
    assert!(file.symbol_by_name("unused").is_none() && file.symbol_by_name("sysp_alloc").is_none());
    assert!(file.symbol_by_name("sysp_exit").unwrap().size() > 0);

    // The user's own start-up code, not at the start of its file, at another address.
    let start = ".globl main, _start; main: li a0, 4; ret; _start: li sp, 0x20100000; tail sysp_start";
    let layout = Layout { platform: Platform::Virt, load_address: Some(0x2000_0000), ..Layout::default() };
    simulate(&link_texts(&[start], layout).unwrap(), b"").expect_status(4);
}

fn mutated_text_never_panics() {
    let mut random = fastrand::Rng::with_seed(5);
    let texts = [read("tests/assembly/syntax.s"), read("tests/assembly/traps.s")];
    let lines: Vec<&str> = texts.iter().flat_map(|text| text.lines()).collect();
    let pieces = [
        "(",
        ")",
        "\"",
        "'",
        "\\",
        ",",
        ":",
        ".",
        "-",
        "%",
        "é",
        "0x7FFFFFFFFFFFFFFF",
        " a0",
        "1f",
        ".bss;",
        "<<",
    ];
    let mut linked = 0;
    for _ in 0..cases("ASSEMBLER_CASES", 3000) {
        let start = random.usize(..lines.len());
        let mut text: Vec<char> = lines[start..]
            .iter()
            .take(random.usize(1..12))
            .flat_map(|line| line.chars().chain(['\n']))
            .collect();
        for _ in 0..random.u32(..4) {
            let at = random.usize(..=text.len());
            let end = (at + random.usize(..3)).min(text.len());
            text.splice(at..end, pieces[random.usize(..pieces.len())].chars());
        }
        let (text, target) =
            (format!(".globl _start; _start:\n{}", String::from_iter(text)), TARGETS[random.usize(..2)]);
        if let Ok(object) = assemble(&text, target) {
            link::write_relocatable(object.clone(), target, target.usual_abi());
            linked += usize::from(link::link([object], &Layout { target, ..Layout::default() }).is_ok());
        }
    }
    assert!(linked > 0);
}
