//! The store in `programs/kv-store`, on the simulator and on QEMU, and with its power cut at each request to the disk.

use std::path::PathBuf;

use crate::support::{Outcome, QEMU_SYSTEM32, Run, SOLVER, Scratch, Suite, project, sysi};

/// Three buckets, so that keys collide.
const EMPTY: [u8; 3072] = [0; 3072];
const SESSION: &str =
    "get a\nset a 1\nset b two words\nset c 3\nset d 4\ndel a\nset d 4\nset b 5\nget b\nget d\nget a\nwhat\n";
const ANSWERS: &str = "missing\nok\nok\nok\nerror: full\nok\nok\nok\n5\n4\nmissing\nerror: expected set KEY VALUE, get KEY, del KEY or quit\n";

pub fn register(suite: &mut Suite) {
    suite.test("library::kv_store::simulator", &[SOLVER], || {
        let store = Store::new();
        assert_eq!(store.run(&EMPTY, SESSION, &[]).0.expect_status(0).text(), ANSWERS);
    });
    suite.test("library::kv_store::qemu", &[SOLVER, QEMU_SYSTEM32], || {
        let (store, mut qemu) = (Store::new(), QEMU_SYSTEM32.command());
        let disk = store.scratch.write("disk", EMPTY);
        qemu.args([
            "-M",
            "virt",
            "-bios",
            "none",
            "-global",
            "virtio-mmio.force-legacy=false",
            "-device",
            "virtio-blk-device,drive=disk",
        ]);
        qemu.arg("-drive")
            .arg(format!("if=none,format=raw,id=disk,file={}", disk.display()))
            .arg("-kernel")
            .arg(&store.exe);
        assert_eq!(super::emulate(&mut qemu, SESSION.as_bytes(), ANSWERS.len()), ANSWERS.as_bytes());
        assert_eq!(store.run(&std::fs::read(disk).unwrap(), "get b\n", &[]).0.text(), "5\n");
    });
    suite.test("library::kv_store::power_cuts", &[SOLVER], power_cuts);
}

struct Store {
    scratch: Scratch,
    exe: PathBuf,
}

impl Store {
    fn new() -> Store {
        let scratch = Scratch::new();
        let options = ["build", "--board", "virt", "--target", "rv32imac", "-Os", "--deny-assume", "-o"];
        sysi()
            .args(options)
            .arg(scratch.path("store"))
            .arg(project("programs/kv-store/main.sysp"))
            .succeeds();
        Store { exe: scratch.path("store"), scratch }
    }

    /// Also gives the disk afterwards.
    fn run(&self, disk: &[u8], commands: &str, options: &[&str]) -> (Outcome, Vec<u8>) {
        let disk = self.scratch.write("disk", disk);
        let outcome = sysi()
            .arg("sim")
            .args(options)
            .arg("--disk")
            .arg(&disk)
            .arg(&self.exe)
            .feed(format!("{commands}quit\n").as_bytes());
        (outcome, std::fs::read(disk).unwrap())
    }
}

fn power_cuts() {
    let (store, changes) = (Store::new(), "set a 1\nset b 2\nset a 3\ndel b\nset a 4\n");
    let states = ["missing\nmissing\n", "1\nmissing\n", "1\n2\n", "3\n2\n", "3\nmissing\n", "4\nmissing\n"];
    let trace = store.run(&EMPTY, changes, &["--trace"]).0.stderr;
    let requests = trace.lines().enumerate().filter(|(_, line)| line.contains("[0x10008050]"));
    let (mut before, mut writes) = (EMPTY.to_vec(), 0);
    for (at, _) in requests {
        let (cut, after) = store.run(&EMPTY, changes, &["--limit", &(at + 1).to_string()]);
        let answered = cut.expect_status(124).text().lines().count();
        let changed = (0..after.len()).find(|&at| after[at] != before[at]).map(|at| at / 512 * 512);
        // A write may also stop within its sector.
        let torn = changed.into_iter().flat_map(|start| {
            [6, 12, 256].map(|done| [&after[..start + done], &before[start + done..]].concat())
        });
        for disk in torn.chain([after.clone()]) {
            let found = store.run(&disk, "get a\nget b\nset a 9\nget a\n", &[]).0.text();
            assert!(
                states[answered..=answered + 1].iter().any(|state| found == format!("{state}ok\n9\n")),
                "after {answered}: {found}"
            );
        }
        (before, writes) = (after, writes + usize::from(changed.is_some()));
    }
    assert_eq!(writes, 5);
}
