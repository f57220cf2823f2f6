//! `sysi new` and `sysi.toml`.

use std::path::Path;
use std::process::Command;

use sysi::cli::project::Project;
use sysi::driver::{Checks, Session};

use crate::support::{Run, SOLVER, Scratch, Suite, project, sysi};

const MAIN: &str = "(fn main () i64 7)\n";

pub fn register(suite: &mut Suite) {
    for flags in
        ["", "--board virt", "--board sifive-e -Os -g", "--board ch32v003 --emit hex --max-stack 512"]
    {
        let name = flags.split(' ').nth(1).unwrap_or("linux");
        suite.test(format!("projects::new::{name}"), &[SOLVER], move || starts_at_once(flags));
    }
    suite.test("projects::new::own_board", &[SOLVER], own_board);
    suite.test("projects::new::overwrites_nothing", &[], overwrites_nothing);
    suite.test("projects::same_as_flags", &[SOLVER], same_as_flags);
    suite.test("projects::flags_win", &[SOLVER], flags_win);
    suite.test("projects::paths", &[SOLVER], paths);
    suite.test("projects::errors", &[], errors);
    suite.test("projects::editor", &[], editor);
    suite.test("projects::firmware", &[], firmware);
    suite.test("projects::kernel", &[], kernel);
}

fn at(folder: impl AsRef<Path>, line: &str) -> Command {
    let mut command = sysi();
    command.current_dir(folder).args(line.split_whitespace());
    command
}

fn with_settings(settings: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("main.sysp", MAIN);
    scratch.write("sysi.toml", format!("sources = [\"main.sysp\"]\n{settings}\n"));
    scratch
}

fn starts_at_once(flags: &str) {
    let scratch = Scratch::new();
    at(scratch.path(""), &format!("new app {flags}")).succeeds();
    let run = |line: &str| at(scratch.path("app"), line).succeeds().text();
    ["check", "fmt --check main.sysp", "build"].into_iter().for_each(|line| _ = run(line));
    assert_eq!(run("run"), "the average is 245\n");
    assert!(run("test").ends_with("1 passed, 0 failed\n"));
    let built = scratch.path(if flags.contains("hex") { "app/build/app.hex" } else { "app/build/app.elf" });
    if !flags.contains("-g") {
        let by_flags = at(scratch.path("app"), &format!("build main.sysp -o - {flags}")).succeeds().stdout;
        assert!(std::fs::read(&built).unwrap() == by_flags);
    }
    assert!(built.exists());
}

fn own_board() {
    let scratch = Scratch::new();
    let board = scratch.write("mine.toml", std::fs::read(project("programs/boards/sifive-e.toml")).unwrap());
    at(scratch.path(""), "new app --board mine.toml").succeeds();
    std::fs::remove_file(board).unwrap();
    assert_eq!(at(scratch.path(""), "run --project app").succeeds().text(), "the average is 245\n");
    at(scratch.path(""), "new bare --target rv32imc --flash 0:16K --ram 0x20000000:4K --extern-stack f=8")
        .succeeds();
    at(scratch.path("bare"), "run").succeeds();
}

fn overwrites_nothing() {
    let scratch = Scratch::new();
    let mine = scratch.write("app/main.sysp", MAIN);
    at(scratch.path(""), "new app").outcome().expect_status(2).expect_stderr("main.sysp` is there already");
    assert!(std::fs::read_to_string(mine).unwrap() == MAIN && !scratch.path("app/sysi.toml").exists());
    at(scratch.path(""), "new other --board nothing").outcome().expect_status(2);
    assert!(!scratch.path("other").exists());
}

fn same_as_flags() {
    let settings = "# For the café.\nsources = [\"main.sysp\"]\ntarget = 'rv32imc'\nabi = 'ilp32'\nflash = '0x1000:16K'\n\
        ram = '0x20000000:4K'\nload-address = 0x2000\nstack-size = 1_024\nheap-size = '1K'\noptimise = 0\n\
        regalloc = 'split'\nregs = 5\ndebug = false\nemit = 'bin'\nlimit = 1000\ninstructions-per-tick = 3\ngate = []";
    let flags = "--target rv32imc --flash 0x1000:16K --ram 0x20000000:4K --load-address 0x2000 --stack-size 1024 \
        --heap-size 1K -O0 --regs 5 --emit bin";
    let scratch = with_settings("");
    let wanted = at(scratch.path(""), &format!("build main.sysp -o - {flags}")).succeeds().stdout;
    let from_windows = format!("\u{feff}{}\r\n", settings.replace('\n', "\r\n"));
    let wide = from_windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [settings.into(), from_windows.into_bytes(), wide] {
        scratch.write("sysi.toml", bytes);
        assert!(at(scratch.path(""), "build -o -").succeeds().stdout == wanted);
    }
}

fn flags_win() {
    let scratch = with_settings("board = 'sifive-e'\noptimise = 's'\nstack-size = '1K'\nlimit = 1");
    let build = |line: &str| at(scratch.path(""), &format!("{line} -o -")).succeeds().stdout;
    assert!(build("-O0 build --board virt") == build("build main.sysp --board virt -O0 --stack-size 1K"));
    assert!(build("build --platform linux -O2") == build("build main.sysp"));
    assert!(build("build main.sysp --project .") == build("build"));
    at(scratch.path(""), "run").outcome().expect_status(124);
    at(scratch.path(""), "run --platform linux --limit 1000").outcome().expect_status(7);

    let scratch = with_settings("emit = 'obj'\nmax-stack = 200\nextern-stack = { f = 100, g = 100 }");
    scratch.write("main.sysp", "(extern f () unit)\n(extern g () unit)\n(fn main () i64 (f) (g) 0)\n");
    for (line, status) in [("check", 0), ("build --extern-stack f=8", 0), ("build --extern-stack f=800", 1)] {
        at(scratch.path(""), line).outcome().expect_status(status);
    }
    let scratch = with_settings("deny-assume = true");
    scratch.write("main.sysp", "(fn main () i64 (assume true) 0)\n");
    at(scratch.path(""), "check").outcome().expect_status(1);
    at(scratch.path(""), "check main.sysp").succeeds();
}

fn paths() {
    let scratch = with_settings("output = 'out/my program'");
    let below = scratch.write("a/b/empty", "").with_file_name("");
    at(&below, "build --depfile rule").succeeds();
    let built = std::fs::read(scratch.path("out/my program")).unwrap();
    assert!(std::fs::read_to_string(below.join("rule")).unwrap().contains("../../sysi.toml"));
    at(&below, "build --emit asm").succeeds();
    assert!(
        std::fs::read(scratch.path("out/my program")).unwrap() == built && scratch.path("build").is_dir()
    );
    at(&below, "build -o ../../sysi.toml").outcome().expect_status(2).expect_stderr("would overwrite");
}

fn errors() {
    for (settings, place, message) in [
        ("bord = 'virt'", ":2:1", "there is no key `bord`"),
        ("\r\nboard = 'vert'", ":3:9", "`board` cannot be this: `vert` is no built-in board"),
        ("optimise = 9", ":2:12", "`optimise` cannot be this: expected one of `0`"),
        ("regs = 99", ":2:8", "`regs` cannot be this: 99 is not in"),
        ("limit = -1", ":2:9", "`limit` takes no number that is negative"),
        ("debug = 'yes'", ":2:9", "`debug` takes `true` or `false`"),
        ("gate = [1]", ":2:9", "`gate` takes an array of strings"),
        ("output = ''", ":2:10", "`output` takes no empty string"),
        ("load = ['slot.bin']", ":2:9", "`load` cannot be this"),
        ("[extern-stack]\nf = 'many'", ":3:5", "`extern-stack` cannot be this"),
        ("[extern-stack]\nmax-stack = 64", ":3:1", "`max-stack` must come before `[extern-stack]`"),
        ("ram = '0:4K'", ":2:1", "give both `flash` and `ram`"),
        ("board = virt", ":2:9", "this is not TOML"),
        ("board\u{A0}= 'virt'", ":2:6", "it has a no-break space (U+00A0); type a plain space"),
        ("board =\u{A0}'virt'", ":2:8", "a no-break space"),
        ("gate = ['\u{A0}', \"\\\"\u{A0}\",\u{202F}'b']", ":2:20", "a no-break space (U+202F)"),
        ("board = \u{201C}virt\u{201D}", ":2:9", "a curly quote"),
        ("max\u{2013}stack = 64", ":2:4", "a dash"),
        ("board = virt # a\u{A0}board", ":2:9", "this is not TOML: string"),
        ("sources = []", ":2:1", "duplicate key"),
        ("no-verify = true", ":2:1", "there is no key `no-verify`"),
        ("solver = 'z3'", ":2:1", "there is no key `solver`"),
    ] {
        let scratch = with_settings(settings);
        let refused = at(scratch.path(""), "build").outcome().expect_status(2);
        refused.expect_stderr(&format!("sysi.toml{place}")).expect_stderr(message);
        assert!(!scratch.path("build").exists());
    }
    let scratch = Scratch::new();
    let refused = |line: &str| at(scratch.path(""), line).outcome().expect_status(2);
    refused("check").expect_stderr("there is no `sysi.toml`");
    refused("check --project nowhere").expect_stderr("cannot read `nowhere`");
    refused("build main.sysp").expect_stderr("`-o`");
    scratch.write("sysi.toml", "");
    refused("check").expect_stderr("lists no `sources`");
    scratch.write("sysi.toml", "sources = ['gone.sysp']");
    refused("check").expect_stderr("sysi.toml:1:12").expect_stderr("`sources` lists `gone.sysp`");
}

fn editor() {
    let scratch = with_settings("board = 'ch32v003'\ndeny-assume = true\nmax-stack = 64");
    let (storage, source) = (Default::default(), scratch.write("drivers/uart.sysp", ""));
    let session = Session::new(&storage, Default::default(), Default::default(), Checks::none());
    let Ok(Some(found)) = Project::of_source(&session, &source) else { panic!("no project") };
    let Ok(common) = found.common(&session) else { panic!("no options") };
    assert!(common.deny_assume && common.options().target.register_bytes() == 4);
    assert!(matches!(Project::of_source(&session, &Scratch::new().path("alone.sysp")), Ok(None)));
    scratch.write("sysi.toml", "bord = 'virt'");
    at(scratch.path("drivers"), "lsp --project ..")
        .outcome()
        .expect_status(2)
        .expect_stderr("../sysi.toml:1:1");
}

fn firmware() {
    let scratch = Scratch::new();
    let disk = scratch.write("store.disk", [0; 4096]);
    let run = |name: &str| at(project("programs").join(name), "run --no-verify --no-validate");
    assert!(run("secure-boot").succeeds().text().contains("hello from B"));
    let answers = run("kv-store").arg("--disk").arg(disk).feed(b"set a 12345\nget a\nquit\n");
    assert!(answers.expect_status(0).text().contains("12345"));
    let modbus = at(project("programs/modbus"), "build --no-verify --no-validate -o -").succeeds();
    assert!(modbus.stdout.starts_with(b"\x7fELF\x01"));
}

/// Its file of flags still works, and says the same as its project.
fn kernel() {
    let (folder, build) = (project("programs/sysk"), "build --no-verify --no-validate -o -");
    let flags = std::fs::read_to_string(folder.join("options")).unwrap();
    let by_flags = at(&folder, &format!("{build} kernel.sysp trap.s {flags}")).succeeds().stdout;
    assert!(at(&folder, build).succeeds().stdout == by_flags);
}
