//! sysk is proved, boots, pre-empts its tasks and loses no message.

use std::process::Command;

use sysi::ir::{Platform, Target};
use sysi::sim::{Config, Program};

use crate::machine::{qemu, simulate_with};
use crate::objects::unproved;
use crate::support::{Outcome, QEMU_SYSTEM64, Run, SOLVER, Suite, project, sysi};

pub fn register(suite: &mut Suite) {
    suite.test("kernel::proved_and_simulated", &[SOLVER], || {
        let image = build(sysi().arg("build"));
        [1, 2, 3, 5, 7, 10, 13, 29, 100, 1000]
            .into_iter()
            .for_each(|speed| expect_clean_run(simulate(&image, speed)));
    });
    suite.test("kernel::other_builds", &[], || {
        for flags in [&["-O0"][..], &["--regalloc", "stack"], &["--regs", "3"]] {
            let image = build(unproved("build").args(flags));
            [1, 11].into_iter().for_each(|speed| expect_clean_run(simulate(&image, speed)));
        }
    });
    suite.test("kernel::qemu", &[QEMU_SYSTEM64], || {
        expect_clean_run(qemu(&build(&mut unproved("build")), Target::RV64IM, Platform::Virt, b""))
    });
    suite.test("kernel::twins", &[], || {
        let image = Program::load(&build(unproved("build").arg("-O0"))).unwrap();
        assert!(["count", "sysp_kernel_count"].iter().all(|name| image.address_of(name).is_some()));
        assert!(["sysp_kernel_push", "sysp_kernel_send"].iter().all(|name| image.address_of(name).is_none()));
    });
}

fn build(command: &mut Command) -> Vec<u8> {
    let options = std::fs::read_to_string(project("programs/sysk/options")).unwrap();
    command.current_dir(project("programs/sysk")).args(["kernel.sysp", "trap.s", "-o", "-"]);
    command.args(options.split_whitespace()).succeeds().stdout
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
