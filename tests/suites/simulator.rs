//! The simulator, against QEMU and against the privileged specification.

use std::fmt::Write;

use sysi::ir::{Extension, Platform, Target};
use sysi::riscv::{Action, Flow, Inst, Op, Reg};
use sysi::sim::{self, Config, Program};

use crate::instructions::random_operands;
use crate::machine::{TARGETS, executable, gcc, interesting, qemu, qemu_for, simulate, simulate_with};
use crate::support::{CROSS_GCC, Run, Scratch, Suite, cases, project};

pub fn register(suite: &mut Suite) {
    for target in TARGETS {
        let needs = [CROSS_GCC, qemu_for(target, Platform::Linux)];
        suite.test(format!("simulator::random_as_qemu::{target}"), &needs, move || {
            random_as_qemu(target.with_all([Extension::A, Extension::Zba, Extension::Zbb, Extension::Zbs]))
        });
        let needs = [qemu_for(target, Platform::Virt)];
        suite.test(format!("simulator::traps_as_qemu::{target}"), &needs, move || traps_as_qemu(target));
        suite.test(format!("simulator::faults::{target}"), &[], move || faults_name_their_place(target));
    }
    suite.test("simulator::tohost", &[], tohost);
    suite.test("simulator::counts_and_traces", &[], counts_and_traces);
    suite.test("simulator::no_host_files", &[], no_host_files_and_bounded_memory);
    suite.test("simulator::damaged_files", &[], damaged_files);
}

/// Runs straight through, twice, with `s0` pointing at data; then prints the registers and the data.
fn random_program(target: Target, random: &mut fastrand::Rng) -> String {
    let (store, size) = (Op::store_register(target).mnemonic(), target.register_bytes() as usize);
    let is_plain = |op: &Op| {
        let is_system =
            matches!(op.action(), Action::System | Action::CsrWrite | Action::CsrSet | Action::CsrClear);
        !op.is_pseudo()
            && op.exists_on(target)
            && !is_system
            && matches!(op.flow(), Flow::Next | Flow::Branch)
    };
    let ops: Vec<Op> = Op::ALL.iter().copied().filter(is_plain).collect();
    let (base, rounds) = (Reg::x(8), Reg::x(4));
    let mut text = String::from(".globl _start\n_start: lla s0, data\nli tp, 2\n");
    for index in (1..32).filter(|index| ![4, 8].contains(index)) {
        writeln!(text, "li x{index}, {}", interesting(random) as i32).unwrap();
    }
    text += "again:\n";
    for _ in 0..3000 {
        let op = ops[random.usize(..ops.len())];
        let mut inst = random_operands(op, target, random);
        if random.bool() {
            // The shapes that have short forms.
            let low = Reg::x(9 + random.u32(..7));
            (inst.rd, inst.rs1, inst.rs2, inst.imm) = (low, low, Reg::x(9 + random.u32(..7)), inst.imm & 28);
        }
        inst.rd = if [base, rounds].contains(&inst.rd) { Reg::A0 } else { inst.rd };
        let atomic = Inst { rs1: base, imm: inst.imm & 3, ..inst };
        match op.action() {
            Action::Load(_) | Action::LoadUnsigned(_) | Action::Store(_) => {
                writeln!(text, "{}", Inst { rs1: base, imm: inst.imm & 63, ..inst })
            }
            Action::Atomic(..) | Action::LoadReserved(_) => writeln!(text, "{atomic}"),
            // Whether one succeeds after other accesses is left to the implementation.
            Action::StoreConditional(size) => {
                writeln!(text, "lr.{} a1, (s0)\n{atomic}\n{atomic}", if size == 4 { 'w' } else { 'd' })
            }
            Action::Branch(_) => writeln!(text, "{}\nxori a2, a2, 85\n1:", inst.text_with(&"1f")),
            // QEMU before 8.0 counts on into the upper half when the lower is zero.
            _ if op == Op::Ctzw => {
                writeln!(text, "zext.w a3, {}\n{}", inst.rs1, Inst { rs1: Reg::x(13), ..inst })
            }
            _ => writeln!(text, "{inst}"),
        }
        .unwrap();
        // Folding every result into one register keeps a wrong one from being overwritten unseen.
        writeln!(text, "add t6, t6, {}", inst.rd).unwrap();
        if random.u32(..3) == 0 {
            let value = target.wrap(interesting(random));
            writeln!(text, "li x{}, {value}\n{store} t6, 80(s0)\nlw t5, 80(s0)", 9 + random.u32(..20))
                .unwrap();
        }
    }
    text += "addi tp, tp, -1\nbnez tp, again\n";
    (1..32).for_each(|index| writeln!(text, "{store} x{index}, {}(s0)", 128 + index * size).unwrap());
    text + "li a0, 1\nmv a1, s0\nli a2, 384\nli a7, 64\necall\nli a0, 0\nli a7, 93\necall\n.data\n.balign 8\ndata: .zero 384\n"
}

fn random_as_qemu(target: Target) {
    for seed in 0..cases("SIMULATOR_CASES", 12) {
        let scratch = Scratch::new();
        let source = scratch.write("random.s", random_program(target, &mut fastrand::Rng::with_seed(seed)));
        gcc(target, "imac_zba_zbb_zbs")
            .arg("-mno-relax")
            .arg(source)
            .arg("-o")
            .arg(scratch.path("random"))
            .succeeds();
        let elf = std::fs::read(scratch.path("random")).unwrap();
        let expected = qemu(&elf, target, Platform::Linux, b"").expect_status(0).stdout;
        // Profiling takes every instruction the slow way.
        for profile in [false, true] {
            let ours = simulate_with(&elf, Config { profile, ..Config::default() }, b"").expect_status(0);
            assert!(ours.stdout == expected, "seed {seed}, profile {profile}");
        }
    }
}

fn traps_as_qemu(target: Target) {
    let text = std::fs::read_to_string(project("tests/assembly/traps.s")).unwrap();
    let elf = executable(&text, target, Platform::Virt);
    let expected = "l3 c3 f3 h3 c3 i0 c0 c0 h0 f0 b0 i0 H0 i0 h3 D3 L3 ";
    assert_eq!(simulate(&elf, b"x").expect_status(7).text(), expected);
    assert_eq!(qemu(&elf, target, Platform::Virt, b"x").expect_status(7).text(), expected);
}

fn main_doing(body: &str) -> String {
    format!(".globl main\n.type main, @function\nmain: {body}\n.size main, . - main\n")
}

fn faults_name_their_place(target: Target) {
    for platform in [Platform::Linux, Platform::Virt] {
        let run = |body: &str| simulate(&executable(&main_doing(body), target, platform), b"");
        run("nop; lw a0, 8(zero)")
            .expect_status(139)
            .expect_stderr("bad load from address 0x8")
            .expect_stderr("main+0x4");
        run("sb a0, 1(zero)").expect_status(139).expect_stderr("bad store to address 0x1");
        run("jr zero").expect_status(139).expect_stderr("bad fetch from address 0x0");
        run(".word 0xFFFFFFFF")
            .expect_status(132)
            .expect_stderr("illegal instruction 0xffffffff")
            .expect_stderr("main+0x0");
        run("addi a0, sp, -7; amoadd.w a0, a0, (a0)").expect_status(135).expect_stderr("misaligned");
    }
    let run = |body: &str, platform| simulate(&executable(&main_doing(body), target, platform), b"");
    run("la a0, main; sw a0, 0(a0)", Platform::Linux).expect_stderr("bad store");
    run("csrr a0, mstatus", Platform::Linux).expect_stderr("illegal instruction");
    run("addi sp, sp, -64; sw ra, 0(sp); j main", Platform::Linux).expect_stderr("bad store");
    run("wfi", Platform::Virt).expect_stderr("cannot come");
}

fn tohost() {
    let report = |value| {
        let text = main_doing(&format!("li a0, {value}; sw a0, tohost, t0; j ."))
            + ".data\n.globl tohost\ntohost: .dword 0";
        simulate(&executable(&text, Target::RV32IM, Platform::Virt), b"")
    };
    report(1).expect_status(0);
    report(2 * 5 + 1).expect_status(5);
}

fn counts_and_traces() {
    let elf = executable(
        &main_doing("li a0, 1000\n1: addi a0, a0, -1\nbnez a0, 1b\nret"),
        Target::RV64IM,
        Platform::Linux,
    );
    let program = Program::load(&elf).unwrap();
    let run = |config| sim::run_captured(&program, &config, b"").0;
    let (quick, profiled) = (run(Config::default()), run(Config { profile: true, ..Config::default() }));
    assert_eq!(quick.instructions, profiled.instructions);
    let in_main =
        profiled.profile.iter().filter(|(address, _)| program.symbol_at(*address).unwrap().0 == "main");
    assert_eq!(in_main.map(|(_, count)| count).sum::<u64>(), 2002);

    let stopped = run(Config { limit: Some(777), ..Config::default() });
    assert_eq!((stopped.instructions, stopped.status.unwrap_err().status), (777, 124));

    let mut trace = Vec::new();
    let (input, output, errors) = (&mut std::io::empty(), &mut std::io::sink(), &mut std::io::sink());
    sim::run(&program, &Config::default(), sim::Console { input, output, errors, trace: Some(&mut trace) });
    let trace = String::from_utf8(trace).unwrap();
    assert_eq!(trace.lines().count() as u64, quick.instructions);
    assert!(trace.contains("bnez a0, main+0x4") && trace.contains("a0 = 0x3e7"), "{}", &trace[..1000]);
}

fn no_host_files_and_bounded_memory() {
    let status =
        |body: &str| simulate(&executable(&main_doing(body), Target::RV64IM, Platform::Linux), b"").status;
    // `openat` does not exist, no other descriptor does, and 4 GiB cannot be mapped.
    assert_eq!(status("li a7, 56; ecall; neg a0, a0; ret"), Some(38));
    assert_eq!(status("li a0, 3; mv a1, sp; li a2, 1; li a7, 64; ecall; neg a0, a0; ret"), Some(9));
    assert_eq!(status("li a1, 1 << 32; li a2, 3; li a3, 0x22; li a7, 222; ecall; neg a0, a0; ret"), Some(12));
    assert_eq!(
        status("li a1, 1 << 20; li a2, 3; li a3, 0x22; li a7, 222; ecall; lw a0, 64(a0); ret"),
        Some(0)
    );
}

fn damaged_files() {
    let mut random = fastrand::Rng::with_seed(4);
    let text = main_doing("li a0, 65; tail sysp_put_byte");
    let mut refused = 0;
    for (target, platform) in [
        (Target::RV64IM, Platform::Linux),
        (Target::RV32IM, Platform::Linux),
        (Target::RV64IM, Platform::Virt),
    ] {
        let original = executable(&text, target, platform);
        for _ in 0..cases("LOADER_CASES", 1000) {
            let mut elf = original.clone();
            for _ in 0..random.u32(1..6) {
                let places = [0..300, 4096..4400, elf.len() - 900..elf.len()];
                let at = random.choice(places).map(|place| random.usize(place)).unwrap();
                elf[at] = [0, 0xFF, 0x7F, random.u8(..)][random.usize(..4)];
            }
            elf.truncate(if random.u32(..20) == 0 { random.usize(..elf.len()) } else { elf.len() });
            match Program::load(&elf) {
                Ok(program) => {
                    drop(sim::run_captured(&program, &Config { limit: Some(3000), ..Config::default() }, b""))
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 0);
}
