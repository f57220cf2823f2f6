//! Instruction sets: ISA strings, and programs for each under a QEMU that has nothing more.

use std::path::Path;
use std::process::Command;

use object::{Object, ObjectSection};
use sysi::ir::{Base, Extension, Target};

use crate::machine::simulate;
use crate::objects::unproved;
use crate::prove::stem;
use crate::report::on;
use crate::support::{QEMU32, QEMU64, Run, SOLVER, Scratch, Suite, cases, files_in, project, runnable, sysi};

const ISAS: [&str; 5] = ["rv32i", "rv32ec", "rv32imac", "rv32imc_zba_zbb_zbs", "rv64imac_zba_zbb_zbs"];
const RARER: [&[&str]; 4] = [
    &["--target", "rv64i"],
    &["--target", "rv64ic_zmmul"],
    &["--target", "rv32imc_zicond", "--abi", "ilp32e"],
    &["--target", "rv64gc_zicond", "-O0"],
];

pub fn register(suite: &mut Suite) {
    // Each program takes its turn of the ten configurations. `TARGET_CASES=10` gives it all.
    for (number, path) in runnable().into_iter().enumerate() {
        suite.test(format!("targets::runs::{}", stem(&path)), &[SOLVER, QEMU32, QEMU64], move || {
            for turn in number..number + cases("TARGET_CASES", 1) as usize {
                runs_under_qemu(&path, ISAS[turn % 5], ["-O2", "-Os"][turn % 2]);
            }
        });
    }
    let firmware = ["firmware", "held-out"].map(|it| files_in(&format!("programs/bench/{it}"), "sysp"));
    for (turn, path) in firmware.concat().into_iter().enumerate() {
        suite.test(format!("targets::firmware::{}", stem(&path)), &[SOLVER, QEMU32, QEMU64], move || {
            for turn in turn..turn + cases("TARGET_CASES", 1) as usize {
                runs_under_qemu(&path, ISAS[turn % 5], ["-O2", "-Os"][turn % 2]);
            }
        });
    }
    suite.test("targets::cycles", &[], cycles);
    for flags in RARER {
        suite.test(format!("targets::rarer::{}", flags[1]), &[SOLVER], move || {
            let path = project("tests/conformance/programs/features.sysp");
            let ran = sysi().arg("run").arg(&path).args(flags).succeeds();
            assert_eq!(ran.stdout, std::fs::read(path.with_extension("out")).unwrap());
        });
    }
    suite.test("targets::strings", &[], strings);
    suite.test("targets::files_say_what_they_use", &[], files_say_what_they_use);
    suite.test("targets::extensions_pay", &[], extensions_pay);
    suite.test("targets::handlers", &[], handlers);
    suite.test("targets::released_machine_code", &[], released_machine_code);
    suite.test("targets::many_live_values", &[SOLVER], many_live_values);
    suite.test("targets::product_across_halves", &[SOLVER], product_across_halves);
}

/// QEMU's name for a processor with only the target's extensions.
fn processor(target: Target) -> String {
    let named = [
        Extension::M,
        Extension::A,
        Extension::F,
        Extension::D,
        Extension::C,
        Extension::Zba,
        Extension::Zbb,
        Extension::Zbs,
    ];
    let switches: String = named.iter().map(|&it| format!(",{it}={}", target.has(it))).collect();
    let base = if target.base == Base::Rv32e { ",i=false,e=true,h=false" } else { "" };
    format!("rv{},zbc=false{base}{switches}", target.register_bits())
}

fn runs_under_qemu(path: &Path, isa: &str, level: &str) {
    let (scratch, target) = (Scratch::new(), Target::parse(isa).unwrap());
    let built = sysi()
        .arg("build")
        .arg(path)
        .args(["--target", isa, level, "-o"])
        .arg(scratch.path("program"))
        .succeeds();
    assert!(!built.stderr.contains("not proved"), "{}", built.stderr);
    let input = std::fs::read(path.with_extension("in")).unwrap_or_default();
    let mut qemu = if target.splits_words() { QEMU32 } else { QEMU64 }.command();
    let ran = qemu.args(["-cpu", &processor(target)]).arg(scratch.path("program")).feed(&input);
    assert!(
        ran.stdout == std::fs::read(path.with_extension("out")).unwrap(),
        "{isa} {level}: {}",
        ran.stderr
    );
}

fn cycles() {
    let scratch = Scratch::new();
    let cycles = |code: &str| -> u64 {
        let file = scratch.write("f.s", format!(".globl f; f: {code}; ret"));
        let flags = ["run", "--no-verify", "--no-validate", "--stats", "--cycles", file.to_str().unwrap()];
        let ran = on("(extern f () unit) (fn main () unit (f))", &flags).expect_status(0);
        ran.stderr.lines().find_map(|line| line.strip_prefix("cycles=")).unwrap().parse().unwrap()
    };
    let costs = [
        ("addi a0, a0, 1", 1),
        ("ld a0, 0(sp); addi a1, a1, 1", 2),
        ("ld a0, 0(sp); addi a1, a0, 1", 3),
        ("bnez zero, 1f; nop; 1:", 2),
        ("beqz zero, 1f; nop; 1:", 3),
        ("mulw a0, a0, a0", 3),
        ("remu a0, a0, a1", 33),
    ];
    let idle = cycles("nop") - 1;
    costs.into_iter().for_each(|(code, cost)| assert_eq!(cycles(code) - idle, cost, "{code}"));
}

fn strings() {
    let spellings = [
        ("rv64g", "rv64imafd"),
        ("rv32gc_zicsr_zifencei", "rv32imafdc"),
        ("rv32i2p1_m2p0_c_zbb1p0_zba", "rv32imc_zba_zbb"),
        ("rv32ec_zmmul", "rv32ec_zmmul"),
        ("rv32imzicond_zmmul", "rv32im_zicond"),
    ];
    for (given, shortest) in spellings {
        assert_eq!(Target::parse(given).unwrap().to_string(), shortest);
    }
    let wrong = [
        ("rv32imv", "`v`"),
        ("rv64im_zbc", "`zbc`"),
        ("rv32imc_xwchc", "`xwchc`"),
        ("rv64e", "`e`"),
        ("arm", "starts with"),
    ];
    for (given, named) in wrong {
        on("", &["check", "--target", given]).expect_status(2).expect_stderr(named);
    }
    on("(fn main () unit)", &["run", "--target", "rv32e", "--abi", "ilp32"])
        .expect_status(2)
        .expect_stderr("does not suit");
}

fn files_say_what_they_use() {
    let cases = [
        ("rv32i", "", 0, "rv32i2p1_zicsr2p0_zifencei2p0"),
        ("rv32ec", "", 9, "rv32e1p9_c2p0_zicsr2p0_zifencei2p0"),
        ("rv32ifc_zbs", "", 3, "rv32i2p1_f2p2_c2p0_zicsr2p0_zifencei2p0_zbs1p0"),
        (
            "rv32i",
            "amoadd.w a0, a0, (a1); .option arch, +zba; sh1add a0, a0, a0",
            0,
            "rv32i2p1_a2p1_zicsr2p0_zifencei2p0_zba1p0",
        ),
    ];
    for (isa, assembly, flags, architecture) in cases {
        let scratch = Scratch::new();
        let files = [scratch.write("a.sysp", "(fn f () unit)"), scratch.write("a.s", assembly)];
        let bytes = unproved("build")
            .args(files)
            .args(["--target", isa, "--emit", "obj", "-o", "-"])
            .succeeds()
            .stdout;
        let file = object::File::parse(&*bytes).unwrap();
        let attributes = file.section_by_name(".riscv.attributes").unwrap().data().unwrap();
        assert!(
            attributes.ends_with(format!("\x05{architecture}\0").as_bytes()),
            "{}",
            attributes.escape_ascii()
        );
        assert_eq!(bytes[0x24], flags, "{isa}");
    }
}

fn figure(command: &mut Command, name: &str) -> u64 {
    let stderr = command.arg("--stats").succeeds().stderr;
    stderr.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')?.parse().ok()).unwrap()
}

fn extensions_pay() {
    let size = |flags: &[&str]| -> u64 {
        let size = |name| {
            let path = project(format!("programs/bench/{name}.sysp"));
            figure(unproved("build").arg(path).args(flags).args(["-o", "/dev/null"]), "code_bytes")
        };
        ["sha256", "crc32", "tokenizer"].map(size).iter().sum()
    };
    for bits in [32, 64] {
        let [plain, compressed, with_bits] = ["im", "imc", "im_zba_zbb"].map(|it| format!("rv{bits}{it}"));
        let usual = size(&["--target", &plain]);
        assert!(10 * size(&["--target", &compressed]) < 8 * usual);
        assert!(size(&["--target", &with_bits]) < usual);
        assert!(size(&["--target", &plain, "-Os"]) < usual);
    }
}

/// A trap between two instructions leaves every register as it was.
fn handlers() {
    let scratch = Scratch::new();
    let handler = "(dialect copies-explicit) (target rv32imc)
        (fn tick exported handler (block b0 (body (li %0 33554432) (sw zero %0 0) (call spoil)) (ret)))";
    let registers = || (5..32).chain([1]);
    let set: String = registers().map(|at| format!("li x{at}, {at}\n")).collect();
    let check: String = registers().map(|at| format!("addi x{at}, x{at}, -{at}; bnez x{at}, 1f\n")).collect();
    let main = format!(
        ".globl main, spoil
        spoil: li t0, 1; sw t0, spoilt, t1; li a7, 0; li t6, 0; ret
        main: la t0, tick; csrw mtvec, t0; csrwi mie, 8; li t0, 0x2000000; li t1, 1; sw t1, 0(t0)
        {set} csrsi mstatus, 8; nop; {check} lw a0, spoilt; addi a0, a0, 41; tail sysp_exit
        1: li a0, 1; tail sysp_exit
        .data; spoilt: .word 0"
    );
    let files = [scratch.write("tick.ir", handler), scratch.write("main.s", main)];
    sysi().arg("run").args(files).args(["--platform", "virt", "--validate-each"]).outcome().expect_status(42);
}

/// The first release wrote these, in every machine dialect.
fn released_machine_code() {
    let (files, expected) =
        (files_in("tests/stored", "ir"), std::fs::read(project("tests/stored/machine.out")).unwrap());
    assert!(files.len() >= 9);
    for file in files {
        for command in ["run", "interp"] {
            assert_eq!(sysi().arg(command).arg(&file).succeeds().stdout, expected, "{command} {file:?}");
        }
    }
}

/// So many values cross so many blocks that most get homes in the frame, which `validate` holds them to.
/// Without M, such a product is a sum of shifts, one of them by 32.
fn product_across_halves() {
    let scratch = Scratch::new();
    let source =
        scratch.write("product.sysp", "(fn f ((x w64)) w64 (min (>> (* x 0x0101_0101_0101_0101) 56) 64))");
    for level in ["-O0", "-O2"] {
        let mut build = sysi();
        build
            .args(["build", "--target", "rv64ic", "--emit", "obj", "--no-cache", "--stats", level])
            .arg(&source);
        build.arg("-o").arg(scratch.path("product.o")).succeeds().expect_stderr("validate_goals_solver=0");
    }
}

fn many_live_values() {
    let count = 300;
    let each = |line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let source = format!(
        "(fn spread ((x w64)) w64 (for (round 0 2) {} {} {}) x) (fn main () i64 (as i64 (& (spread 5) 127)))",
        each(&|n| format!("(let v{n} (^ (* x {}) (>> x 3)))", 2 * n + 3)),
        each(&|n| format!("(when (< (& x 255) {}) (set x (+ (>> x 1) {})))", n % 200 + 20, 5000 + n)),
        each(&|n| format!("(set x (+ (>> x 1) v{n}))")),
    );
    let scratch = Scratch::new();
    let source = scratch.write("spread.sysp", source);
    let expected = sysi().arg("interp").arg(&source).outcome().status;
    for target in ["rv64im", "rv32imc"] {
        let with = |command: &[&str]| {
            let mut sysi = sysi();
            sysi.args(command)
                .arg(&source)
                .args(["--no-verify", "-O0", "--regs", "27", "--target", target])
                .outcome()
        };
        assert!(with(&["--dump-after=lower-calls"]).text().contains(".low"));
        let mut elf = with(&["build", "-o", "-"]).expect_status(0).stdout;
        assert_eq!(simulate(&elf, b"").status, expected);
        if target == "rv64im" {
            // Without one store, a home holds nothing.
            let is_store = |word: &[u8]| word[0] & 0x7F == 0x23 && word[1] >> 4 & 7 == 3;
            let start =
                object::File::parse(&*elf).unwrap().section_by_name(".text").unwrap().file_range().unwrap().0;
            let stores: Vec<_> =
                (start as usize..elf.len() / 2).step_by(4).filter(|&at| is_store(&elf[at..])).collect();
            elf[stores[count]..][..4].copy_from_slice(&[0x13, 0, 0, 0]);
            let given = scratch.write("changed", elf);
            with(&["validate", "--binary", given.to_str().unwrap()])
                .expect_status(1)
                .expect_stderr("in its home");
        }
    }
}
