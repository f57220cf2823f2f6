//! The boot loader in `programs/secure-boot`: which image it starts, and what its proof refuses.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use crate::support::{QEMU_SYSTEM32, Run, SOLVER, Scratch, Suite, project, sysi};

const SLOTS: [&str; 2] = ["0x20500000", "0x20600000"];
const VERSION_AT: usize = 68;
const LENGTH_AT: usize = 72;

pub fn register(suite: &mut Suite) {
    suite.test("library::secure_boot::simulator", &[SOLVER], || each_case(simulate));
    suite.test("library::secure_boot::qemu", &[SOLVER, QEMU_SYSTEM32], || each_case(emulate));
    suite.test("library::secure_boot::fits", &[SOLVER], || {
        let size = std::fs::read(build(&Scratch::new(), "bin")).unwrap().len();
        assert!(size <= 12 * 1024, "it takes {size} bytes of flash");
    });
    suite.test("library::secure_boot::flaws_are_refused", &[SOLVER], flaws_are_refused);
}

struct Case {
    slots: [Vec<u8>; 2],
    verdicts: [&'static str; 2],
    starts: Option<char>,
}

impl Case {
    fn output(&self) -> String {
        let [a, b] = self.verdicts;
        let end = match self.starts {
            Some(slot) => format!("slot {slot}: starting\nhello from {slot}"),
            None => "nothing to start".to_owned(),
        };
        format!("slot A: {a}\nslot B: {b}\n{end}\n")
    }
}

fn image(name: &str) -> Vec<u8> {
    std::fs::read(project(format!("programs/secure-boot/images/{name}.bin"))).unwrap()
}

fn flipped(name: &str, at: usize) -> Vec<u8> {
    let mut bytes = image(name);
    bytes[at] ^= 1;
    bytes
}

fn with_field(name: &str, at: usize, value: u32) -> Vec<u8> {
    let mut bytes = image(name);
    bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
    bytes
}

fn cases() -> Vec<Case> {
    let case = |a, b, verdicts, starts| Case { slots: [a, b], verdicts, starts };
    let erased = || vec![0xFF_u8; 256];
    let (last, elsewhere) = (image("a-4").len() - 1, "linked for another address");
    vec![
        case(image("a-2"), image("b-3"), ["good", "good"], Some('B')),
        case(image("a-4"), image("b-3"), ["good", "good"], Some('A')),
        case(image("a-3"), image("b-3"), ["good", "good"], Some('A')),
        case(erased(), image("b-3"), ["no image", "good"], Some('B')),
        case(flipped("a-4", last), image("b-3"), ["bad signature", "good"], Some('B')),
        case(image("a-2"), flipped("b-3", 0), ["good", "bad signature"], Some('A')),
        case(with_field("a-1", VERSION_AT, 9), image("b-3"), ["bad signature", "good"], Some('B')),
        case(image("a-1"), erased(), ["too old", "no image"], None),
        case(image("b-3"), image("a-4"), [elsewhere, elsewhere], None),
        case(
            with_field("a-4", LENGTH_AT, 64),
            with_field("b-3", LENGTH_AT, 0x10_0000 - 63),
            ["bad length", "bad length"],
            None,
        ),
    ]
}

fn build(scratch: &Scratch, kind: &str) -> PathBuf {
    let loader = scratch.path("loader");
    sysi()
        .arg("build")
        .arg(project("programs/secure-boot/main.sysp"))
        .args(["--board", "sifive-e", "-Os", "--emit", kind, "-o"])
        .arg(&loader)
        .succeeds()
        .expect_stderr("given 1 assumption\n");
    loader
}

fn each_case(run: fn(&Path, &[PathBuf], &Case) -> String) {
    let scratch = Scratch::new();
    let loader = build(&scratch, "exe");
    for (number, case) in cases().iter().enumerate() {
        let files = [scratch.write("a", &case.slots[0]), scratch.write("b", &case.slots[1])];
        assert_eq!(run(&loader, &files, case), case.output(), "case {number}");
    }
}

fn simulate(loader: &Path, files: &[PathBuf], case: &Case) -> String {
    let mut command = sysi();
    command.arg("sim").arg(loader).args(["--limit", "100000000"]);
    for (address, file) in SLOTS.iter().zip(files) {
        command.arg("--load").arg(format!("{address}:{}", file.display()));
    }
    command.outcome().expect_status(i32::from(case.starts.is_none())).text()
}

/// The board cannot power off, so QEMU is stopped once it has printed as many lines as it should.
fn emulate(loader: &Path, files: &[PathBuf], case: &Case) -> String {
    let mut command = QEMU_SYSTEM32.command();
    command.args("-M sifive_e -display none -monitor none -serial stdio -kernel".split(' ')).arg(loader);
    for (address, file) in SLOTS.iter().zip(files) {
        command.arg("-device").arg(format!("loader,file={},addr={address},force-raw=on", file.display()));
    }
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
    let console = BufReader::new(child.stdout.take().unwrap());
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || console.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let count = case.output().lines().count();
    let printed: Vec<String> =
        (0..count).map_while(|_| lines.recv_timeout(Duration::from_secs(60)).ok()).collect();
    child.kill().unwrap();
    child.wait().unwrap();
    printed.join("\n") + "\n"
}

fn flaws_are_refused() {
    let read = |name: &str| std::fs::read_to_string(project("programs/secure-boot").join(name)).unwrap();
    let (source, scratch) = (read("main.sysp"), Scratch::new());
    scratch.write("key.sysp", read("key.sysp"));
    for (sound, flawed, code) in [
        ("(> (max a b) 0)", "true", "requires"),
        ("(say slot \"bad signature\")", "(return version)", "ensures"),
        ("0 (as i64 length)", "0 64", "ensures"),
        ("(let a (check 0))", "(reveal ed25519:vouched) (let a (check 0))", "name"),
    ] {
        assert!(source.contains(sound), "`{sound}` is not in the source");
        let file = scratch.write("main.sysp", source.replace(sound, flawed));
        sysi().arg("check").arg(file).outcome().expect_status(1).expect_stderr(&format!("error[{code}]"));
    }
}
