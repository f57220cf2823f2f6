//! Boards with flash: their files, their images, the proofs that reach those, and the simulator's devices.

use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use sysi::board::Board;
use sysi::ir::Name;
use sysi::validate::machine::{Image, Location, start_up};

use crate::objects::unproved;
use crate::prove::stem;
use crate::report::on;
use crate::support::{
    BARE_GCC, Outcome, QEMU_SYSTEM32, Run, SOLVER, Scratch, Suite, Tool, project, runnable, sysi,
};

const HELLO: &str = r#"(import "std/io.sysp") (fn main () unit (print "hello, world\n"))"#;
const STATEFUL: &str = r#"(import "std/io.sysp")
(struct Pair (first w32) (second w32))
(global seeded Pair (new Pair 0x11223344 40))
(global zeroed Pair (zero Pair))
(fn main () i64
  (let copy (buf-new u8 3))
  (while true
    (let byte (get-byte))
    (when (or (< byte 0) (= byte '.')) (break))
    (put-byte (as u8 byte)))
  (free copy)
  (let sum (+ (atomic seeded seeded.second) (atomic zeroed (set zeroed.first (+ zeroed.first 2)) zeroed.first)))
  (print-hex (as w64 sum) 2)
  (as i64 (& sum 127)))"#;

pub fn register(suite: &mut Suite) {
    for path in runnable() {
        suite.test(format!("flash::boots::{}", stem(&path)), &[QEMU_SYSTEM32], move || {
            boots_if_it_fits(&path)
        });
    }
    suite.test("flash::hello_is_small", &[SOLVER, QEMU_SYSTEM32], hello_is_small);
    suite.test("flash::formats", &[SOLVER, QEMU_SYSTEM32, BARE_GCC], formats);
    suite.test("flash::changed_images", &[SOLVER], changed_images);
    suite.test("flash::wrong_start_up", &[], wrong_start_up);
    suite.test("flash::stack", &[], stack);
    suite.test("flash::fit", &[], fit);
    suite.test("flash::own_board", &[SOLVER], own_board);
    suite.test("flash::board_errors", &[], board_errors);
    suite.test("flash::devices_as_qemu", &[QEMU_SYSTEM32], devices_as_qemu);
    suite.test("flash::code_in_ram", &[SOLVER], code_in_ram);
    suite.test("flash::other_linkers", &[SOLVER, BARE_GCC, Tool::Program("ld.lld")], other_linkers);
    suite.test("flash::cmake", &[SOLVER, BARE_GCC, QEMU_SYSTEM32, Tool::Program("cmake")], cmake_project);
}

/// The first `count` bytes that QEMU prints for a 32-bit board, which need not power off.
pub fn on_qemu(board: &str, load: &[&str], input: &[u8], count: usize) -> Vec<u8> {
    let mut qemu = Command::new("timeout");
    qemu.args(["60", QEMU_SYSTEM32.name()])
        .args("-bios none -display none -monitor none -serial stdio -M".split(' '))
        .arg(board.replace('-', "_"));
    let mut child =
        qemu.args(load).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.as_mut().unwrap().write_all(input).unwrap();
    let mut output = Vec::new();
    child.stdout.as_mut().unwrap().take(count as u64).read_to_end(&mut output).unwrap();
    // `timeout` passes this on to QEMU.
    rustix::process::kill_process(rustix::process::Pid::from_child(&child), rustix::process::Signal::TERM)
        .ok();
    child.wait().unwrap();
    output
}

fn kernel(scratch: &Scratch, image: &[u8], input: &[u8], count: usize) -> Vec<u8> {
    on_qemu("sifive-e", &["-kernel", scratch.write("kernel", image).to_str().unwrap()], input, count)
}

fn build(source: &str, flags: &[&str]) -> Outcome {
    on(source, &[&["build", "-o", "-"], flags].concat())
}

fn boots_if_it_fits(path: &Path) {
    let (scratch, expected) = (Scratch::new(), std::fs::read(path.with_extension("out")).unwrap());
    let build = |flags: &[&str]| {
        unproved("build").arg(path).args(["--board", "sifive-e", "-Os", "-o", "-"]).args(flags).outcome()
    };
    let mut built = build(&[]);
    if built.stderr.contains("is recursive") {
        built = build(&["--stack-size", "10K"]);
    }
    if built.stderr.contains("bytes of RAM, and the board has 16384") {
        return;
    }
    let (image, input) =
        (built.expect_status(0).stdout, std::fs::read(path.with_extension("in")).unwrap_or_default());
    let ran = sysi().arg("sim").arg(scratch.write("image", &image)).feed(&input);
    if ran.text().ends_with("out of memory\n") {
        return;
    }
    assert!(ran.stdout == expected, "{}", ran.stderr);
    assert!(kernel(&scratch, &image, &input, expected.len()) == expected);
}

fn hello_is_small() {
    for level in ["-O2", "-Os"] {
        let built = build(HELLO, &["--board", "sifive-e", "--emit", "bin", level]).expect_status(0);
        assert!(built.stdout.len() <= 256, "{} bytes", built.stdout.len());
        let last = format!("flash: {} of 4194304 bytes; RAM: ", built.stdout.len());
        assert!(built.stderr.lines().last().unwrap().starts_with(&last), "{}", built.stderr);
        built
            .expect_stderr("proved: the stack cannot overflow")
            .expect_stderr("proved: from the flash image");
    }
    let image = build(HELLO, &["--board", "sifive-e"]).expect_status(0).stdout;
    assert_eq!(kernel(&Scratch::new(), &image, b"", 13), b"hello, world\n");
}

/// The three files say the same, to GNU's tools, to QEMU and to the simulator.
fn formats() {
    let scratch = Scratch::new();
    let [elf, bin, hex] = ["exe", "bin", "hex"].map(|emit| {
        scratch.write(emit, build(STATEFUL, &["--board", "sifive-e", "--emit", emit]).expect_status(0).stdout)
    });
    for (file, format) in [(&elf, "elf32-littleriscv"), (&hex, "ihex")] {
        Command::new("riscv64-unknown-elf-objcopy")
            .args(["-I", format, "-O", "binary"])
            .arg(file)
            .arg(scratch.path("copy"))
            .succeeds();
        assert!(std::fs::read(scratch.path("copy")).unwrap() == std::fs::read(&bin).unwrap(), "{format}");
    }
    let loader = format!("loader,file={},addr=0x20400000,force-raw=on", bin.display());
    assert_eq!(on_qemu("sifive-e", &["-device", &loader], b"in.", 4), b"in2a");
    for file in [&elf, &bin, &hex] {
        assert_eq!(
            sysi().args(["sim", "--board", "sifive-e"]).arg(file).feed(b"in.").expect_status(42).text(),
            "in2a"
        );
    }
    // The input ends in silence.
    for board in ["sifive-e", "ch32v003"] {
        let source = scratch.write("a.sysp", STATEFUL);
        assert_eq!(
            sysi().args(["run", "--board", board]).arg(source).feed(b"in").expect_status(42).text(),
            "in2a"
        );
    }
    let map = scratch.path("map");
    build(STATEFUL, &["--board", "ch32v003", "--map", map.to_str().unwrap()]).expect_status(0);
    let map = std::fs::read_to_string(map).unwrap();
    assert!(map.starts_with("flash: ") && map.contains("0x20000000           8    seeded"), "{map}");
}

fn changed_images() {
    let scratch = Scratch::new();
    let validate = |bytes: &[u8]| {
        on(
            STATEFUL,
            &["validate", "--board", "sifive-e", "--binary", scratch.write("given", bytes).to_str().unwrap()],
        )
    };
    let [elf, bin, hex] =
        ["exe", "bin", "hex"].map(|emit| build(STATEFUL, &["--board", "sifive-e", "--emit", emit]).stdout);
    for good in [&elf, &bin, &hex] {
        validate(good).expect_status(0).expect_stderr("proved: from the flash image");
    }
    let at = |name: &str| match Image::read(&elf).unwrap().symbol(Name::new(name)).unwrap().location {
        Location::At(_, address) => address as usize - 0x2040_0000,
        other => panic!("{other:?}"),
    };
    let data = bin.windows(4).position(|word| word == [0x44, 0x33, 0x22, 0x11]).unwrap();
    for (place, message) in [
        (data, "does not hold the module's bytes"),
        (at("main") + 1, "in `main`"),
        (at("sysp_put_byte") + 2, "outside the module's"),
    ] {
        let mut changed = bin.clone();
        changed[place] ^= 8;
        validate(&changed).expect_status(1).expect_stderr(message);
    }
    validate(&bin[..bin.len() - 1]).expect_status(1).expect_stderr("another size");
    let hex = String::from_utf8(hex).unwrap();
    validate(hex.replacen(":020000042040", ":020000042041", 1).as_bytes())
        .expect_status(1)
        .expect_stderr("not Intel HEX");
    validate(hex.replacen(":0200000420409A", ":02000004204199", 1).as_bytes())
        .expect_status(1)
        .expect_stderr("does not lie where");
}

/// Start-up code that leaves something out is not proved, whoever wrote it.
fn wrong_start_up() {
    let (scratch, board) = (Scratch::new(), Board::find("sifive-e").unwrap());
    let copy = "la a0, __data_start; la a1, _edata; la a2, __data_source; 1: lb a3, (a2); sb a3, (a0); addi a0, a0, 1; addi a2, a2, 1; bltu a0, a1, 1b";
    let clear = "la a0, __bss_start; la a1, _end; 1: sb zero, (a0); addi a0, a0, 1; bltu a0, a1, 1b";
    let cases = [
        (format!("li sp, 0x80004000; {copy}; {clear}"), ""),
        (format!("li sp, 0x80004000; {clear}"), "the byte at 0x80000000"),
        (format!("li sp, 0x80004000; {copy}"), "its first value"),
        (format!("{copy}; {clear}"), "the stack in RAM"),
        (format!("li sp, 0x80004010; {copy}; {clear}"), "the stack in RAM"),
        (format!("li sp, 0x80004000; {copy}; {clear}; lw a0, -4(sp); beqz a0, 2f; 2:"), "cannot be followed"),
        (format!("li sp, 0x80004000; {copy}; {clear}; la a0, main; sw a0, (a0)"), "cannot be followed"),
        ("1: j 1b".into(), "cannot be followed"),
    ];
    for (start, wrong) in cases {
        let files = [
            scratch.write("a.sysp", STATEFUL),
            scratch.write("start.s", format!(".globl _start; _start: {start}; call main")),
        ];
        let built = sysi()
            .arg("build")
            .args(files)
            .args(["--no-verify", "--board", "sifive-e", "-o", "-"])
            .succeeds();
        let started = start_up(
            &Image::read(&built.stdout).unwrap(),
            board.target,
            board.flash.unwrap(),
            board.ram,
            &Default::default(),
        );
        assert!(started.clone().err().unwrap_or_default().contains(wrong), "{start}: {started:?}");
        assert_eq!(built.stderr.contains("not proved: that start-up"), !wrong.is_empty(), "{start}");
    }
}

fn stack() {
    let scratch = Scratch::new();
    let recursive = "(fn down ((n w32)) w32 (if (= n 0) 0 (^ (down (>> n 1)) (down (>> n 2))))) (fn main () i64 (as i64 (down 99)))";
    build(recursive, &["--board", "sifive-e"])
        .expect_status(1)
        .expect_stderr("error[stack]")
        .expect_stderr("`down` is recursive");
    build(recursive, &["--board", "virt", "--stack-size", "auto"])
        .expect_status(1)
        .expect_stderr("error[stack]");
    let stated = build(recursive, &["--board", "sifive-e", "--stack-size", "1K"]).expect_status(0);
    assert!(!stated.expect_stderr("stack: an unknown part of 1024 bytes").stderr.contains("cannot overflow"));
    build(HELLO, &["--board", "sifive-e", "--stack-size", "16"])
        .expect_status(1)
        .expect_stderr("error[stack]");
    let with = |assembly: &str, flags: &[&str]| {
        let file = scratch.write("a.s", assembly);
        let source =
            r#"(import "std/io.sysp") (extern f () unit) (fn g () unit) (fn main () unit (f) (print "a"))"#;
        build(source, &[&["--board", "sifive-e", file.to_str().unwrap()], flags].concat())
    };
    let framed = "addi sp, sp, -16; addi sp, sp, 16; ret";
    with(".globl f; f: ret", &[]).expect_status(0).expect_stderr("cannot overflow");
    with(&format!(".globl f; f: {framed}"), &[]).expect_status(1).expect_stderr("the extern `f`");
    with(&format!(".globl f; f: {framed}"), &["--extern-stack", "f=1000"])
        .expect_status(0)
        .expect_stderr("of 10");
    with(".globl f; f: tail g", &[]).expect_status(1).expect_stderr("`g` is entered from outside");
    with(".globl f; f: ret; mret", &[]).expect_status(1).expect_stderr("trap handler");
    let hook = format!(".globl f, sysp_put_byte; f: sysp_put_byte: {framed}");
    with(&hook, &["--extern-stack", "f=16"]).expect_status(1).expect_stderr("`sysp_put_byte`");
}

fn fit() {
    let on_memories =
        |source, flash, ram| on(source, &["run", "--board", "sifive-e", "--flash", flash, "--ram", ram]);
    on_memories(HELLO, "0x1000:100", "0x8000:1K")
        .expect_status(1)
        .expect_stderr("error[link]")
        .expect_stderr("bytes of flash");
    on_memories(HELLO, "0x1000:1K", "0x8000:32")
        .expect_status(1)
        .expect_stderr("error[link]")
        .expect_stderr("bytes of RAM");
    on_memories(HELLO, "0x1000:1K", "0x1200:1K").expect_status(2).expect_stderr("overlap");
    on_memories(HELLO, "0xFFFFFF00:1K", "0x8000:1K").expect_status(2).expect_stderr("beyond");
    assert_eq!(on_memories(HELLO, "0x1000:1K", "0x8000:256").expect_status(0).text(), "hello, world\n");
    // The heap is the rest of RAM, to its end.
    let allocating = |count| {
        format!(
            "(fn main () i64 (let b (buf-new u8 {count})) (put b {} 7) (let x (get b {0})) (free b) (as i64 x))",
            count - 1
        )
    };
    for (count, status) in [(1600, 7), (1700, 1)] {
        on(&allocating(count), &["run", "--board", "ch32v003", "-O0"]).expect_status(status);
    }
    let bare = ["run", "--target", "rv32e", "--flash", "0:4K", "--ram", "0x20000000:1K"];
    on("(fn main () i64 9)", &bare).expect_status(9);
    on(HELLO, &bare).expect_status(1).expect_stderr("no console");
    on(HELLO, &bare[..5]).expect_status(2).expect_stderr("both `--flash` and `--ram`");
    build(HELLO, &["--emit", "hex"]).expect_status(2).expect_stderr("needs a board");
    let scratch = Scratch::new();
    let store = scratch.write("a.s", ".globl main; main: la a0, main; sw a0, (a0); ret");
    let ran = unproved("run").arg(store).args(["--board", "sifive-e", "--stack-size", "64"]).outcome();
    ran.expect_status(139).expect_stderr("bad store to address 0x204");
}

const OWN_BOARD: &str = r#"target = "rv64ic"
flash = { address = 0x8000_0000, size = "64K" }
ram = { address = 0x9000_0000, size = 4096 }
[console]
width = 2
transmit = 0xF000_0802
can-transmit = { address = 0xF000_07FE, clear = 0x8000 }
receive = 0xF000_0804
can-receive = { address = 0xF000_0806, set = 1 }
input-ended = 2
setup = [{ address = 0xF100_0000, value = 0x8000_0001 }]
[halt]
address = 0xF200_0000
success = 1
failure = 2
status-shift = 8
"#;

fn own_board() {
    let scratch = Scratch::new();
    let (source, board) = (scratch.write("a.sysp", STATEFUL), scratch.write("own.toml", OWN_BOARD));
    let (image, depfile) = (scratch.path("image"), scratch.path("image.d"));
    sysi()
        .arg("build")
        .arg(source)
        .arg("--board")
        .arg(&board)
        .arg("-o")
        .arg(&image)
        .arg("--depfile")
        .arg(&depfile)
        .succeeds();
    assert!(std::fs::read_to_string(depfile).unwrap().contains("own.toml"));
    // The executable carries its board.
    std::fs::remove_file(board).unwrap();
    assert_eq!(sysi().arg("sim").arg(image).feed(b"abc").expect_status(42).text(), "abc2a");
}

fn board_errors() {
    let cases = [
        ("rv64ic", "rv64iv", ":1: the extension `v`"),
        ("size = 4096", "size = 0", ":3: a memory cannot be empty"),
        ("width = 2", "width = 3", "1, 2 or 4"),
        ("width = 2", "wide = 2", "`width` is missing"),
        ("input-ended", "input-over", ":10: `input-over` is none of the keys"),
        ("receive = 0xF000_0804", "receive = 0xF100_0804", "must lie together"),
        ("success = 1", "success = -1", ":14: expected a number"),
        ("[halt]", "[halt", ":12: "),
    ];
    for (old, new, message) in cases {
        let scratch = Scratch::new();
        let board = scratch.write("own.toml", OWN_BOARD.replacen(old, new, 1));
        build(HELLO, &["--board", board.to_str().unwrap()]).expect_status(2).expect_stderr(message);
    }
    build(HELLO, &["--board", "sifive"]).expect_status(2).expect_stderr("sifive-e");
}

fn devices_as_qemu() {
    let mut build = unproved("build");
    build.arg(project("tests/assembly/sifive.s")).args([
        "--board",
        "sifive-e",
        "--stack-size",
        "1K",
        "-o",
        "-",
    ]);
    let (scratch, image) = (Scratch::new(), build.succeeds().stdout);
    let ours = sysi().arg("sim").arg(scratch.write("image", &image)).feed(b"x").expect_status(0).text();
    assert_eq!(ours.lines().count(), 19, "{ours}");
    assert_eq!(String::from_utf8_lossy(&kernel(&scratch, &image, b"x", ours.len())), ours);
}

fn code_in_ram() {
    let scratch = Scratch::new();
    let file =
        scratch.write("a.s", ".section .ramfunc, \"ax\"; .globl top; top: auipc a0, 0; srli a0, a0, 24; ret");
    let source = "(extern top () u8) (fn main () i64 (as i64 (top)))";
    on(source, &["run", "--board", "sifive-e", file.to_str().unwrap()])
        .expect_status(0x80)
        .expect_stderr("start-up gives");
}

/// GNU ld shortens calls, and makes addresses from `gp` or, in flash at 0, from `zero`.
fn other_linkers() {
    let scratch = Scratch::new();
    let run = |command: &mut Command, line: &str| {
        command.current_dir(scratch.path("")).args(line.split(' ')).outcome()
    };
    scratch.write("a.sysp", STATEFUL);
    let hooks = "sysp_alloc sysp_free sysp_irq_save sysp_irq_restore sysp_put_byte sysp_get_byte sysp_write sysp_exit";
    let hooks: String = hooks
        .split(' ')
        .map(|name| format!(".globl {name}; .type {name}, @function; {name}: ret\n"))
        .collect();
    scratch.write("start.s", format!(".globl _start; _start: call main\n{hooks}"));
    scratch.write(
        "flash.ld",
        "SECTIONS { . = 0; .text : { *(.text*) } .rodata : { *(.rodata*) } . = 0x20000000;
        .data : { __global_pointer$ = . + 0x400; *(.data*) } .bss : { *(.bss*) } }",
    );
    run(&mut sysi(), "build a.sysp --target rv32imc --emit obj -o a.o").expect_status(0);
    run(&mut BARE_GCC.command(), "-march=rv32imc -mabi=ilp32 -c start.s").expect_status(0);
    let mut counts = Vec::new();
    for linker in
        ["riscv64-unknown-elf-ld --no-relax", "riscv64-unknown-elf-ld --relax", "ld.lld --gc-sections"]
    {
        let (linker, flag) = linker.split_once(' ').unwrap();
        run(&mut Command::new(linker), &format!("-melf32lriscv {flag} -T flash.ld start.o a.o -o linked"))
            .expect_status(0);
        let validate = || run(&mut sysi(), "validate a.sysp --target rv32imc --binary linked");
        let proved =
            validate().expect_status(0).expect_stderr("sysp_irq_save").expect_stderr("not proved: the rest");
        counts.push(
            proved
                .stderr
                .split(" instructions")
                .next()
                .unwrap()
                .rsplit(' ')
                .next()
                .unwrap()
                .parse::<u32>()
                .unwrap(),
        );
        let mut bytes = std::fs::read(scratch.path("linked")).unwrap();
        let image = Image::read(&bytes).unwrap();
        let Location::At(space, main) = image.symbol(Name::new("main")).unwrap().location else { panic!() };
        let at = image.contents((space, main), 2).unwrap().1.as_ptr() as usize - bytes.as_ptr() as usize;
        bytes[at] ^= 0x40;
        scratch.write("linked", bytes);
        validate().expect_status(1).expect_stderr("in `main`");
    }
    assert!(counts[1] < counts[0], "{counts:?}");
}

fn cmake_project() {
    let (scratch, source) = (Scratch::new(), project("programs/firmware"));
    let cmake = || {
        let mut cmake = Command::new("cmake");
        cmake.envs(sysi().get_envs().filter_map(|(name, value)| Some((name, value?))));
        cmake
    };
    cmake()
        .arg("-S")
        .arg(&source)
        .arg("-B")
        .arg(scratch.path(""))
        .arg(concat!("-DSYSI=", env!("CARGO_BIN_EXE_sysi")))
        .succeeds();
    let built = cmake().arg("--build").arg(scratch.path("")).succeeds();
    assert_eq!(built.stderr.matches("not proved: the rest of the file").count(), 2, "{}", built.stderr);
    let expected = std::fs::read(source.join("firmware.out")).unwrap();
    let image = std::fs::read(scratch.path("firmware.elf")).unwrap();
    assert_eq!(kernel(&scratch, &image, b"", expected.len()), expected);
    assert_eq!(
        sysi().arg("sim").arg(scratch.path("firmware.elf")).args(["--limit", "100000"]).outcome().stdout,
        expected
    );
}
