//! sysk is proved, boots, pre-empts its tasks, loses no message, and keeps tasks out of its memory.

use std::process::Command;

use sysi::ir::{Platform, Target};
use sysi::sim::{Config, Program};

use crate::machine::{qemu, simulate_with};
use crate::objects::unproved;
use crate::support::{
    Outcome, QEMU_SYSTEM32, QEMU_SYSTEM64, Run, SOLVER, Scratch, Suite, files_in, project, sysi,
};

pub fn register(suite: &mut Suite) {
    for (target, isa, emulator) in
        [(Target::RV64IM, "rv64im", QEMU_SYSTEM64), (Target::RV32IM, "rv32imac", QEMU_SYSTEM32)]
    {
        suite.test(format!("kernel::proved_and_simulated::{isa}"), &[SOLVER], move || {
            let image = build(sysi().args(["build", "--target", isa]));
            [1, 2, 3, 5, 7, 10, 13, 29, 100, 1000]
                .into_iter()
                .for_each(|speed| expect_clean_run(simulate(&image, speed)));
        });
        suite.test(format!("kernel::qemu::{isa}"), &[emulator], move || {
            expect_clean_run(qemu(
                &build(unproved("build").args(["--target", isa])),
                target,
                Platform::Virt,
                b"",
            ))
        });
        suite.test(format!("kernel::protects_itself::{isa}"), &[emulator], move || {
            protects_itself(target, isa)
        });
    }
    suite.test("kernel::assumes_only_control_registers", &[SOLVER], || {
        let options = std::fs::read_to_string(project("programs/sysk/options")).unwrap();
        let mut check = sysi();
        check.current_dir(project("programs/sysk")).args(["check", "kernel.sysp", "--deny-assume"]);
        let refused = check.args(options.split_whitespace().take(14)).outcome().expect_status(1).stderr;
        let shown = ["(csr-write pmp", "(csr-set pmp", "(csr-clear mstatus"]
            .map(|form| refused.matches(form).count());
        assert_eq!(refused.matches("error[").count(), shown.iter().sum::<usize>(), "{refused}");
    });
    suite.test("kernel::other_builds", &[], || {
        for flags in [&["-O0"][..], &["--regalloc", "stack"], &["--regs", "3"]] {
            let image = build(unproved("build").args(flags));
            [1, 11].into_iter().for_each(|speed| expect_clean_run(simulate(&image, speed)));
        }
    });
    suite.test("kernel::twins", &[], || {
        let image = Program::load(&build(unproved("build").arg("-O0"))).unwrap();
        assert!(["count", "sysp_kernel_count"].iter().all(|name| image.address_of(name).is_some()));
        assert!(["sysp_kernel_push", "sysp_kernel_send"].iter().all(|name| image.address_of(name).is_none()));
    });
}

fn build(command: &mut Command) -> Vec<u8> {
    build_in(&project("programs/sysk"), command)
}

fn build_in(folder: &std::path::Path, command: &mut Command) -> Vec<u8> {
    let options = std::fs::read_to_string(project("programs/sysk/options")).unwrap();
    command.current_dir(folder).args(["kernel.sysp", "trap.s", "-o", "-"]);
    command.args(options.split_whitespace()).succeeds().stdout
}

/// The first task stores where no proved code would, through a device that it makes up.
fn protects_itself(target: Target, isa: &str) {
    let scratch = Scratch::new();
    for file in [files_in("programs/sysk", "sysp"), files_in("programs/sysk", "s")].concat() {
        std::fs::copy(&file, scratch.path(file.file_name().unwrap().to_str().unwrap())).unwrap();
    }
    let tasks = std::fs::read_to_string(scratch.path("tasks.sysp")).unwrap();
    let places = [
        ("(kernel-data-start)", true),
        ("(- (shared-data-start) 4)", true),
        ("(- (sysp-stack-top) 4)", true),
        ("(& (task-entry) (~ 3))", true),
        ("(stack-of 1)", true),
        ("0x200_4000", true),
        ("(stack-of 0)", false),
    ];
    for (address, is_refused) in places {
        let store = format!("(fn watcher () unit (mmio-write (. (device-at Count {address}) low) 0)");
        scratch.write("tasks.sysp", tasks.replacen("(fn watcher () unit", &store, 1));
        let image = build_in(&scratch.path(""), unproved("build").args(["--target", isa]));
        for ran in [simulate(&image, 10), qemu(&image, target, Platform::Virt, b"")] {
            match is_refused {
                true => {
                    assert!(ran.expect_status(2).text().contains("task 0 faulted, with cause 7"), "{address}")
                }
                false => expect_clean_run(ran),
            }
        }
    }
}

/// A time slice is 500 ticks, so the processor's speed sets how many instructions it lasts.
fn simulate(image: &[u8], instructions_per_tick: u64) -> Outcome {
    simulate_with(image, Config { instructions_per_tick, limit: Some(200_000_000), ..Config::default() }, b"")
}

fn expect_clean_run(outcome: Outcome) {
    let text = outcome.expect_status(0).text();
    let start = "sysk: booting\nwatcher: spinning\nwatcher: all messages arrived\n\
                 sysk: 100 messages sent\nsysk: 100 received\nsysk: 0 damaged or out of order\nsysk: ";
    let count = text.strip_prefix(start).and_then(|rest| rest.strip_suffix(" pre-emptions\n"));
    assert!(count.is_some_and(|count| count.parse::<u64>().unwrap() > 0), "{text}");
}
