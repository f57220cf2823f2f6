//! The machine's side of handlers, control registers and memory at stated addresses.

use sysi::ir::{Name, Target};
use sysi::riscv::{Action, Inst, Op, Reg, RegSet, decode_first, length_of};
use sysi::validate::machine::{Image, Location};

use crate::flash::on_qemu;
use crate::report::on;
use crate::support::{Outcome, QEMU_SYSTEM32, Run, SOLVER, Scratch, Suite, project, sysi};

pub fn register(suite: &mut Suite) {
    suite.test("handlers::as_cheap_as_c", &[SOLVER], as_cheap_as_c);
    suite.test("handlers::changed_code", &[SOLVER], changed_code);
    suite.test("handlers::calls", &[SOLVER], calls);
    suite.test("handlers::stack", &[SOLVER], stack);
    suite.test("handlers::unhandled", &[SOLVER, QEMU_SYSTEM32], unhandled);
    suite.test("handlers::in_ram", &[SOLVER, QEMU_SYSTEM32], in_ram);
    suite.test("handlers::chaos_finds_a_lost_update", &[SOLVER], chaos_finds_a_lost_update);
    suite.test("handlers::refused", &[SOLVER], refused);
    suite.test("handlers::own_memories", &[SOLVER, QEMU_SYSTEM32], own_memories);
    for flags in [
        "--target rv32ec",
        "--target rv32i --abi ilp32e -O0",
        "--target rv64imac --regalloc stack",
        "--regs 3",
    ] {
        suite.test(format!("handlers::keep_registers::{flags}"), &[SOLVER], move || keep_registers(flags));
    }
}

const CLINT: &str =
    "(device Clint (msip w32 0) (low w32 0x4000) (high w32 0x4004)) (mmio clint Clint 0x200_0000)";
const COUNTING: &str = "(global count w32 0)
    (interrupt machine-software (mmio-write clint.msip 0) (atomic count (set count (+ count 1))))
    (fn main () i64
      (csr-set mie 8) (csr-write mscratch (csr-read mhartid)) (enable-interrupts)
      (mmio-write clint.high 7) (mmio-write clint.low 9) (mmio-write clint.msip 1) (fence) (fence-instructions)
      (while (atomic count (when (= count 0) (wait-for-interrupt)) (= count 0)))
      (when (= (csr-read mscratch) 1) (jump 0x1000))
      (as i64 (& (atomic count count) 127)))";

fn on_board(source: &str, command: &str) -> Outcome {
    let words: Vec<_> = command.split(' ').chain(["--board", "sifive-e"]).collect();
    on(&format!("{CLINT} {source}"), &words)
}

/// Each instruction of a symbol, with its place in the file.
pub fn code_of(file: &[u8], name: &str) -> Vec<(usize, Inst)> {
    let image = Image::read(file).unwrap();
    let symbol = image.symbol(Name::new(name)).unwrap();
    let Location::At(space, address) = symbol.location else { panic!("{name}") };
    let start =
        image.contents((space, address), symbol.size).unwrap().1.as_ptr() as usize - file.as_ptr() as usize;
    let places = std::iter::successors(Some(start), |&at| Some(at + length_of(file[at]) as usize));
    let decode = |at: usize| (at, decode_first(&file[at..], Target::parse("rv32gc").unwrap()).unwrap());
    places.take_while(|&at| at < start + symbol.size as usize).map(decode).collect()
}

fn as_cheap_as_c() {
    on_board(COUNTING, "run").expect_status(1);
    let image = on_board(COUNTING, "build -o -").expect_status(0).stdout;
    let [main, handler] = ["main", "sysi_interrupt_3"]
        .map(|name| Vec::from_iter(code_of(&image, name).into_iter().map(|it| it.1)));
    assert!(
        main.iter().any(|it| it.op == Op::Csrrci)
            && main.iter().all(|it| it.op != Op::Jal || it.rd == Reg::ZERO)
    );
    assert_eq!(main.iter().filter(|it| it.op == Op::Lui && it.imm == 0x2004).count(), 1, "{main:?}");
    let registers = |picks: fn(&Inst) -> Option<Reg>| {
        std::collections::BTreeSet::from_iter(handler.iter().filter_map(picks).map(Reg::index))
    };
    let saved = registers(|it| (it.op == Op::Sw && it.rs1 == Reg::SP).then_some(it.rs2));
    assert_eq!(saved, registers(|it| Some(it.rd).filter(|rd| ![Reg::ZERO, Reg::SP].contains(rd))));
    assert!(saved.len() <= 2 && handler.iter().all(|it| it.op != Op::Csrrci), "{handler:?}");
    // The program's own way to mask is called, in a handler too.
    let scratch = Scratch::new();
    let own = scratch
        .write("own.s", ".globl sysp_irq_save; sysp_irq_save: csrrci a0, mstatus, 8; andi a0, a0, 8; ret");
    let image = on_board(COUNTING, &format!("build -o - {}", own.display())).expect_status(0).stdout;
    assert!(
        ["main", "sysi_interrupt_3"]
            .iter()
            .all(|name| code_of(&image, name).iter().any(|it| it.1.op == Op::Jal && it.1.rd == Reg::RA))
    );
}

/// No change to one of the processor's own instructions, a handler's saves, or the table of handlers is accepted.
fn changed_code() {
    let (scratch, image) =
        (Scratch::new(), on_board(COUNTING, "build -o - --target rv32im").expect_status(0).stdout);
    let (mut tried, nop) = (0, Inst::bare(Op::Addi));
    let mut refuse = |at: usize, new: Inst, message: &str| {
        let mut bytes = image.clone();
        bytes[at..][..4].copy_from_slice(&new.encode(Target::RV32IM).unwrap().to_le_bytes());
        let command =
            format!("validate --target rv32im --binary {}", scratch.write("changed", bytes).display());
        on_board(COUNTING, &command).expect_status(1).expect_stderr(message);
        tried += 1;
    };
    for name in ["main", "sysi_interrupt_3"] {
        for (at, inst) in code_of(&image, name) {
            let other = Reg::x(inst.rs1.index() as u32 ^ 1);
            let changes = match (inst.op, inst.op.action()) {
                // An `unimp`, which nothing reaches.
                (Op::Csrrw, _) if inst.imm == 0xC00 => vec![],
                (_, Action::CsrWrite | Action::CsrSet | Action::CsrClear) => {
                    let op = if inst.op == Op::Csrrc { Op::Csrrs } else { Op::Csrrc };
                    vec![
                        nop,
                        Inst { imm: inst.imm ^ 1, ..inst },
                        Inst { rs1: other, ..inst },
                        Inst { op, ..inst },
                    ]
                }
                (Op::Fence, _) => vec![nop, Inst { imm: 0x33, ..inst }],
                (Op::FenceI | Op::Wfi, _) => vec![nop],
                (Op::Mret, _) => vec![Inst::immediate(Op::Jalr, Reg::ZERO, Reg::RA, 0)],
                (Op::Jalr, _) => vec![Inst::bare(Op::Mret), Inst { imm: 4, ..inst }],
                (Op::Lw | Op::Sw, _) if inst.rs1 == Reg::SP => vec![nop],
                _ => vec![],
            };
            changes.into_iter().for_each(|new| refuse(at, new, &format!("in `{name}`")));
        }
    }
    let table = code_of(&image, "sysp_vector");
    for (cause, like) in [(3, 0), (7, 3), (0, 3), (15, 3)] {
        let imm = table[like].1.imm + 4 * (like as i64 - cause as i64);
        refuse(table[cause].0, Inst { imm, ..table[cause].1 }, "does not lead each trap to its handler");
    }
    assert!(tried > 40, "{tried}");
}

/// A handler saves what its callees write and no more, and a callee that writes more is refused.
fn calls() {
    let source = "(fn inner ((x w32)) w32 (inline never) (^ (<< x 3) x))
        (fn outer ((x w32)) w32 (inline never) (+ (inner x) 1))
        (interrupt 3 (mmio-write clint.low (outer (mmio-read clint.low)))) (fn main () unit)";
    let (scratch, mut image) =
        (Scratch::new(), on_board(source, "build -o - --target rv32im").expect_status(0).stdout);
    let code = |image: &[u8], name| code_of(image, name).into_iter().map(|it| it.1);
    let saved = |image: &[u8]| {
        let saves = code(image, "sysi_interrupt_3").filter(|it| it.op == Op::Sw && it.rs1 == Reg::SP);
        RegSet::from_iter(saves.map(|it| it.rs2))
    };
    let all = ["sysi_interrupt_3", "outer", "inner"].into_iter().flat_map(|name| code(&image, name));
    assert_eq!(saved(&image), RegSet::from_iter(all.map(|it| it.rd)).without(Reg::ZERO).without(Reg::SP));
    // `inner` is still right with another temporary, but the handler is not.
    let [(first, shift), (second, mix), ..] = code_of(&image, "inner")[..] else { panic!("no code") };
    let spare = Reg::x(31);
    let swap = |register| if register == shift.rd { spare } else { register };
    for (at, new) in [
        (first, Inst { rd: spare, ..shift }),
        (second, Inst { rs1: swap(mix.rs1), rs2: swap(mix.rs2), ..mix }),
    ] {
        image[at..][..4].copy_from_slice(&new.encode(Target::RV32IM).unwrap().to_le_bytes());
    }
    let command = format!("validate --target rv32im --binary {}", scratch.write("changed", &image).display());
    let refused = on_board(source, &command).expect_status(1).expect_stderr("the saved register `t6`");
    assert!(!refused.stderr.contains("in `inner`"), "{}", refused.stderr);
    // Nothing is known of a function outside the module, here the routine that multiplies.
    let multiplies =
        on_board(&source.replace("(<< x 3)", "(* x x)"), "build -o - --target rv32i").expect_status(0);
    assert_eq!(saved(&multiplies.stdout).len(), 16);
}

fn stack() {
    let bound = |source: &str| -> u64 {
        let built = on_board(source, "build -o -").expect_status(0).stderr;
        built.split("it needs at most ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap()
    };
    let deep = "(fn deep () unit (inline never) (let a (zero (array w32 100))) (put a (& (mmio-read clint.low) 63) 1) (mmio-write clint.low (get a 9)))";
    let (main, handlers) = ("(fn main () unit (deep))", "(interrupt 3 (deep)) (interrupt 7 (deep))");
    let [alone, with] = ["", handlers].map(|handlers| bound(&format!("{deep} {main} {handlers}")));
    assert!(alone >= 400 && (alone + 400..alone + 800).contains(&with), "{alone} {with}");
    on_board(&format!("{deep} {main} {handlers}"), "build -o - --stack-size 600")
        .expect_status(1)
        .expect_stderr("with a handler");
    let endless = "(fn down ((n w32)) w32 (if (= n 0) 0 (^ (down (>> n 1)) (down (>> n 2)))))
        (interrupt 3 (mmio-write clint.low (down (mmio-read clint.low)))) (fn main () unit)";
    on_board(endless, "build -o -").expect_status(1).expect_stderr("`down` is recursive");
}

fn unhandled() {
    let cases = [
        ("(fn main () unit (mmio-read (. (device-at Clint 0x7000_0000) msip)))", "00000005", "70000000", 139),
        ("(interrupt 7) (fn main () unit (jump 0x7000_0000))", "00000001", "70000000", 139),
        (
            "(interrupt 7 (in-ram)) (fn main () unit (csr-set mie 8) (mmio-write clint.msip 1) (enable-interrupts) (while true))",
            "80000003",
            "00000000",
            133,
        ),
    ];
    for (source, cause, value, status) in cases {
        let (scratch, ran) =
            (Scratch::new(), on_board(source, "run").expect_status(status).expect_stderr("error[trap]"));
        let (text, image) = (ran.text(), scratch.write("image", on_board(source, "build -o -").stdout));
        assert!(
            text.contains(&format!("mcause 0x{cause}, mepc 0x"))
                && text.ends_with(&format!("mtval 0x{value}\n")),
            "{text}"
        );
        // QEMU takes an interrupt some instructions later.
        let same = if status == 133 { text.find("mepc").unwrap() } else { text.len() };
        assert_eq!(
            on_qemu("sifive-e", &["-kernel", image.to_str().unwrap()], b"", same),
            text.as_bytes()[..same]
        );
    }
}

fn prints_on_both(scratch: &Scratch, image: Vec<u8>, expected: &str) {
    let image = scratch.write("image", image);
    assert_eq!(sysi().arg("sim").arg(&image).succeeds().text(), expected);
    assert_eq!(
        on_qemu("sifive-e", &["-kernel", image.to_str().unwrap()], b"", expected.len()),
        expected.as_bytes()
    );
}

fn in_ram() {
    let source = r#"(import "std/io.sysp")
        (interrupt 3 (in-ram) (mmio-write clint.msip 0) (print-hex (as w64 (>> (csr-read mtvec) 24)) 2))
        (fn main () unit (csr-set mie 8) (enable-interrupts) (mmio-write clint.msip 1) (while (= (mmio-read clint.msip) 1)))"#;
    prints_on_both(&Scratch::new(), on_board(source, "build -o -").expect_status(0).stdout, "80");
}

/// A handler that uses many registers, and calls, interrupts a long sum everywhere.
fn keep_registers(flags: &str) {
    let source = "(global seen (array w64 4) (zero (array w64 4)))
        (fn stir ((x w64)) w64 (inline never) (% (* x 0x9E37_79B9_7F4A_7C15) 1_000_003))
        (interrupt machine-timer
          (atomic seen (for (i 0 4) (put seen i (min (max (stir (+ (get seen i) 1)) (get seen (- 3 i))) 999_999)))))
        (fn main () i64
          (mmio-write clint.high 0xFFFF_FFFF) (csr-set mie 0x80) (enable-interrupts)
          (let a w64 1) (let b w64 2) (let c w64 3)
          (for (i 0 300) (set a (+ (* a 5) b)) (set b (^ (>> a 7) (stir c))) (set c (- c (<< b 3))))
          (as i64 (& (^ a b c) 127)))";
    let calm = on_board(source, &format!("run {flags}"));
    assert!(calm.stderr.contains("cannot overflow"), "{}", calm.stderr);
    for seed in 0..3 {
        let stormy =
            on_board(source, &format!("run {flags} --stats --chaos {seed}")).expect_stderr("interrupts=");
        assert_eq!(stormy.status, calm.status);
    }
}

fn chaos_finds_a_lost_update() {
    let run = |step: &str, flags: &str| {
        let source = format!(
            "(global total w32 0) (global ticks w32 0)
            (interrupt machine-software (atomic total (set total (+ total 1))) (atomic ticks (set ticks (+ ticks 1))))
            (fn main () i64
              (csr-set mie 8) (enable-interrupts) (for (i 0 5000) {step}) (disable-interrupts)
              (as i64 (!= (atomic total total) (+ 5000 (atomic ticks ticks)))))"
        );
        on_board(&source, &format!("run --stats{flags}"))
    };
    let (torn, whole) = (
        "(let old (atomic total total)) (atomic total (set total (+ old 1)))",
        "(atomic total (set total (+ total 1)))",
    );
    run(torn, "").expect_status(0);
    run(whole, " --chaos 1").expect_status(0);
    let counts = [" --chaos 1", " --chaos 1", " --chaos 2"].map(|flags| {
        run(torn, flags)
            .expect_status(1)
            .stderr
            .lines()
            .find(|line| line.starts_with("instructions="))
            .unwrap()
            .to_owned()
    });
    assert!(counts[0] == counts[1] && counts[0] != counts[2], "{counts:?}");
}

fn refused() {
    let used = "(fn main () i64 (wrap i64 (address-of m)))";
    let cases = [
        (format!("(region m w32 0x2040_0004) {used}"), "overlaps the section `.text`"),
        (format!("(dma m w32 (at 0x8000_0000)) (fn f () unit (inline never) (let a (zero (array u8 99))) (print a)) (import \"std/io.sysp\") {}", used.replace("i64 (wrap", "i64 (f) (wrap")), "overlaps the stack"),
        (format!("(dma m w32 (at 0x2050_0000)) {used}"), "is written, and lies in flash"),
        ("(dma m w32 (at 0x8000_2000)) (region r w32 0x8000_2000) (fn main () i64 (mmio-write m 1) (as i64 r))".into(), "overlaps `"),
        ("(interrupt 40) (fn main () unit)".into(), "no interrupt 40"),
        ("(interrupt 3 (in-ram)) (interrupt 7) (fn main () unit)".into(), "every handler is `in-ram` or none"),
    ];
    for (source, message) in cases {
        on_board(&source, "build -o -").expect_status(1).expect_stderr("error[link]").expect_stderr(message);
    }
    for source in [
        "(interrupt 3) (fn main () unit)",
        "(fn main () unit (enable-interrupts))",
        &format!("(region m w32 4) {used}"),
    ] {
        on(source, &["run"]).expect_status(1).expect_stderr("needs a board");
    }
    on("(fn main () unit (csr-read cycle) (fence))", &["run"]).expect_status(0);
    on("(fn main () unit)", &["run", "--chaos", "1"]).expect_status(2).expect_stderr("need a board");
    on_board("(fn main () unit)", "run --disk none").expect_status(2).expect_stderr("virtio-block");
}

/// The board gives the program half of its RAM, and names sections in the other half and in flash.
fn own_memories() {
    let scratch = Scratch::new();
    let sections = r#"size = "8K" }
        section = [
            { name = ".fast", address = 0x8000_2000, size = 256 },
            { name = ".table", address = 0x8000_2400, size = 8 },
            { name = ".blank", address = 0x8000_2800, size = 8 },
            { name = ".kept", address = 0x8000_2C00, size = 8 },
            { name = ".far", address = 0x2060_0000, size = 256 },
        ]"#;
    let board = std::fs::read_to_string(project("programs/boards/sifive-e.toml"))
        .unwrap()
        .replace(r#"size = "16K" }"#, sections);
    let board = scratch.write("board.toml", board);
    let source = r#"(import "std/io.sysp")
        (global plain w32 0x11) (global table w32 0x22 (section ".table")) (global blank w32 0 (section ".blank"))
        (global kept w32 (noinit) (section ".kept")) (dma buffer (array w32 2) (at 0x8000_3000))
        (fn show ((n w32)) unit (section ".far") (print-hex (as w64 n) 2))
        (fn sum () w32 (in-ram) (section ".fast") (+ (atomic plain plain) (atomic table table) (atomic blank blank)))
        (fn main () unit (show (sum)) (show (mmio-read (get buffer 1))) (show (atomic kept kept)))"#;
    let build = |source: &str, flags: &[&str]| {
        on(source, &[&["build", "--board", board.to_str().unwrap(), "-o", "-"], flags].concat())
    };
    let image = build(source, &[]).expect_status(0).expect_stderr("start-up gives").stdout;
    let at = |name| Image::read(&image).unwrap().symbol(Name::new(name)).unwrap().location;
    let places = [0x8000_2000, 0x8000_2400, 0x8000_2800, 0x8000_2C00, 0x2060_0000];
    assert_eq!(
        ["sum", "table", "blank", "kept", "show"].map(at),
        places.map(|address| Location::At(0, address))
    );
    prints_on_both(&scratch, image, "330000");
    // Whatever RAM held, only what is `noinit` stays.
    let noise = scratch.write("noise", [0xAB; 8]);
    let loads = [0x8000_2800u32, 0x8000_2C00].map(|address| format!("--load={address}:{}", noise.display()));
    let dma = format!("--load=0x80003000:{}", noise.display());
    assert_eq!(
        sysi().arg("sim").arg(scratch.path("image")).args(&loads).arg(dma).succeeds().text(),
        "3300ab"
    );
    build(source, &["--emit", "hex"]).expect_status(0);
    let wrong = [
        (
            "blank w32 0",
            "blank w32 0 (section \".blank\")) (global more (array w32 9) (zero (array w32 9))",
            "the board gives it 8",
        ),
        ("(in-ram) ", "", "does not lie in flash"),
        ("(section \".far\")", "(in-ram) (section \".far\")", "is written, and lies in flash"),
    ];
    for (old, new, message) in wrong {
        build(&source.replacen(old, new, 1), &["-O0"]).expect_status(1).expect_stderr(message);
    }
}
