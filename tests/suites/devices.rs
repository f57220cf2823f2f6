//! The simulator's devices against QEMU's, on random accesses and on input that interrupts.

use crate::flash::on_qemu;
use crate::objects::unproved;
use crate::support::{QEMU_SYSTEM32, Run, Scratch, Suite, cases, sysi};

pub fn register(suite: &mut Suite) {
    for board in ["virt", "sifive-e"] {
        suite.test(format!("devices::random_as_qemu::{board}"), &[QEMU_SYSTEM32], move || {
            (0..cases("DEVICE_CASES", 2)).for_each(|seed| random_as_qemu(board, seed))
        });
        suite.test(format!("devices::busy_program_hears_input::{board}"), &[QEMU_SYSTEM32], move || {
            busy(board)
        });
    }
    suite.test("devices::no_break_at_the_end_of_input", &[], no_break);
    suite.test("devices::disk_as_qemu", &[QEMU_SYSTEM32], disk_as_qemu);
}

const PLIC: u32 = 0x0C00_0000;
const CLAIM: u32 = PLIC + 0x20_0004;
const NS16550: u32 = 0x1000_0000;

/// `poke` and `peek` take an instruction and an address. What `peek` reads is printed by `finish`.
const PROBES: &str = r"
    .macro poke op, address, value
    li t0, \address; li t1, \value; \op t1, 0(t0)
    .endm
    .macro keep
    sw t1, 0(s0); addi s0, s0, 4
    .endm
    .macro peek op, address
    li t0, \address; \op t1, 0(t0); keep
    .endm
    .bss; .balign 4; log: .zero 8192
    .text; .globl main
    finish: la s1, log
    1: lw gp, 0(s1); li tp, 8
    2: srli a0, gp, 28; slli gp, gp, 4; addi a0, a0, 'a'; call sysp_put_byte; addi tp, tp, -1; bnez tp, 2b
    li a0, 10; call sysp_put_byte; addi s1, s1, 4; bltu s1, s0, 1b
    li a0, 0; tail sysp_exit
    main: la s0, log
";

fn build(scratch: &Scratch, board: &str, text: &str) -> std::path::PathBuf {
    let flags = ["--board", board, "--target", "rv32imac", "--stack-size", "1K", "-o"];
    unproved("build").arg(scratch.write("a.s", text)).args(flags).arg(scratch.path("image")).succeeds();
    scratch.path("image")
}

fn random_as_qemu(board: &str, seed: u64) {
    let (mut random, mut steps) = (fastrand::Rng::with_seed(seed), Vec::<String>::new());
    let sources: &[u32] = if board == "virt" { &[10] } else { &[4, 8, 9, 10] };
    if board == "virt" {
        steps.extend((1..8).map(|offset| format!("peek lbu, {}", NS16550 + offset)));
        // At the slowest rate, QEMU's FIFO does not time out during the test.
        let setup = [(3, 0x80), (0, 0xFF), (1, 0xFF), (3, 3), (4, 0x10)];
        steps.extend(setup.map(|(offset, value)| format!("poke sb, {}, {value}", NS16550 + offset)));
    }
    for _ in 0..1500 {
        let (source, byte) = (sources[random.usize(..sources.len())], random.u8(..));
        steps.push(match (random.u32(..16), board) {
            (0, _) => format!("poke sw, {}, {}", PLIC + 4 * source, random.u32(..8)),
            // QEMU 7 heeds new enables only at the next write of another register, here of no claim.
            (1, _) => format!("poke sw, {}, {}; poke sw, {CLAIM}, 0", PLIC + 0x2000, random.u32(..) & 0x710),
            (2, _) => format!("poke sw, {}, {}", CLAIM - 4, random.u32(..3)),
            (3, _) => format!("poke sw, {CLAIM}, {source}"),
            (4, _) => format!("peek lw, {CLAIM}"),
            (5 | 6, _) => format!("peek lw, {}", PLIC + 0x1000),
            (7, _) => "csrr t1, mip; srli t1, t1, 11; keep".into(),
            (8..12, "virt") => format!("peek lbu, {}", NS16550 + random.u32(..8)),
            (12 | 13, "virt") => format!("poke sb, {NS16550}, {byte}"),
            (_, "virt") => {
                let (offset, value) =
                    [(1, byte), (2, byte), (3, byte & 0x3F), (4, byte | 0x10), (7, byte)][random.usize(..5)];
                format!("poke sb, {}, {value}", NS16550 + offset)
            }
            (8 | 9, _) => format!("peek lw, {}", 0x1001_2000 + 4 * random.u32(..14)),
            (10..14, _) => format!("poke sw, {}, {}", 0x1001_2000 + 4 * random.u32(1..14), byte & 7),
            (14, _) => format!("peek lw, {}", 0x1002_3000 + 4 * random.u32(..7)),
            _ => format!(
                "poke sw, {}, {}",
                0x1002_3000 + 4 * [0, 2, 3, 4, 6][random.usize(..5)],
                u32::from(byte) * 0x1_0001
            ),
        });
    }
    steps.extend((board == "virt").then(|| format!("poke sb, {}, 0", NS16550 + 4)));
    same_as_qemu(board, &steps, &[], &[]);
}

fn same_as_qemu(board: &str, steps: &[String], ours: &[&str], theirs: &[&str]) -> String {
    let scratch = Scratch::new();
    let image = build(&scratch, board, &format!("{PROBES}\n{}\n j finish", steps.join("\n")));
    let simulated = sysi().arg("sim").arg(&image).args(ours).succeeds().text();
    let emulated =
        on_qemu(board, &[&["-kernel", image.to_str().unwrap()], theirs].concat(), b"", simulated.len());
    let emulated = String::from_utf8(emulated).unwrap();
    let reads = (0..steps.len()).filter(|&at| steps[at].starts_with("peek") || steps[at].ends_with("keep"));
    for (at, (ours, theirs)) in reads.zip(simulated.lines().zip(emulated.lines())) {
        assert_eq!(ours, theirs, "after\n{}", steps[at.saturating_sub(12)..=at].join("\n"));
    }
    assert_eq!(simulated, emulated);
    simulated
}

/// `main` only spins, while the handler echoes.
fn busy(board: &str) {
    let (source, enable, drain) = match board {
        "virt" => (
            10,
            "sb, 0x10000001, 1",
            "li t0, 0x10000000; lbu a0, 5(t0); andi a0, a0, 1; beqz a0, 2f; lbu a0, 0(t0)",
        ),
        _ => (3, "sw, 0x10013010, 2", "li t0, 0x10013000; lw a0, 4(t0); bltz a0, 2f"),
    };
    let text = format!(
        "{PROBES} la t0, trap; csrw mtvec, t0; poke sw, {PLIC} + 4 * {source}, 1; poke sw, {PLIC} + 0x2000, 1 << {source}
        poke {enable}; li t0, 0x800; csrw mie, t0; csrsi mstatus, 8; li s2, '.'
        1: bne s1, s2, 1b; li a0, 0; tail sysp_exit
        .balign 4; trap: li s3, {CLAIM}; lw s4, 0(s3)
        1: {drain}; mv s1, a0; call sysp_put_byte; j 1b
        2: sw s4, 0(s3); mret"
    );
    let (scratch, input) = (Scratch::new(), b"more bytes than any of the ports can hold.");
    let image = build(&scratch, board, &text);
    assert_eq!(
        sysi().arg("sim").arg(&image).args(["--limit", "1000000"]).feed(input).expect_status(0).stdout,
        input
    );
    assert_eq!(on_qemu(board, &["-kernel", image.to_str().unwrap()], input, input.len()), input);
}

fn no_break() {
    let text = ".globl main; main: li t0, 0x10000000; li t1, 99; 1: lbu a0, 5(t0); addi t1, t1, -1; bnez t1, 1b; ret";
    sysi().arg("sim").arg(build(&Scratch::new(), "virt", text)).outcome().expect_status(0x60);
}

/// Writes a sector, reads two back, and makes requests that must fail.
fn disk_as_qemu() {
    const SLOT: u32 = 0x1000_8000;
    const QUEUE: u32 = 0x8400_0000;
    let [offered, finished, header, status, data] = [1, 2, 3, 4, 5].map(|page| QUEUE + 0x1000 * page);
    let peek = |address: u32| format!("peek lw, {address}");
    let poke = |(address, value): (u32, u32)| format!("poke sw, {address}, {value}");
    let mut steps =
        Vec::from([0x1000_1000, 0x1000_1008, SLOT, SLOT + 4, SLOT + 8, SLOT + 0x100, SLOT + 0x114].map(peek));
    let setup = [
        (0x70, 3),
        (0x24, 1),
        (0x20, 1),
        (0x70, 11),
        (0x38, 8),
        (0x80, QUEUE),
        (0x90, offered),
        (0xA0, finished),
        (0x44, 1),
        (0x70, 15),
    ];
    steps.extend(setup.map(|(offset, value)| poke((SLOT + offset, value))));
    steps.push(poke((data + 8, 0x1234_5678)));
    for (turn, (kind, sector, size)) in
        (1..).zip([(1, 1, 512), (0, 0, 1024), (0, 2, 512), (0, 0, 100), (99, 0, 512)])
    {
        let flags = if kind == 1 { 1 } else { 3 };
        let chain = [(header, 16, 1 | 1 << 16), (data, size, flags | 2 << 16), (status, 1, 2)];
        for (at, (address, size, rest)) in (QUEUE..).step_by(16).zip(chain) {
            steps.extend([(at, address), (at + 8, size), (at + 12, rest)].map(poke));
        }
        steps.extend(
            [(header, kind), (header + 8, sector), (offered, turn << 16), (SLOT + 0x50, 0)].map(poke),
        );
        steps.push(format!("li t0, {SLOT}; 1: lw t1, 0x60(t0); beqz t1, 1b"));
        steps.extend([finished, finished + 8 * turn, status, data + 8, data + 520, PLIC + 0x1000].map(peek));
        steps.push(poke((SLOT + 0x64, 1)));
    }
    let scratch = Scratch::new();
    let [ours, theirs] = ["ours", "theirs"].map(|name| scratch.write(name, [7; 1024]));
    let drive = format!("if=none,format=raw,id=disk,file={}", theirs.display());
    let flags = [
        "-global",
        "virtio-mmio.force-legacy=false",
        "-drive",
        &drive,
        "-device",
        "virtio-blk-device,drive=disk",
    ];
    assert!(same_as_qemu("virt", &steps, &["--disk", ours.to_str().unwrap()], &flags).contains("bcdefghi"));
    assert!(std::fs::read(ours).unwrap() == std::fs::read(theirs).unwrap());
}
