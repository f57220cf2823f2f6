//! Bare metal beyond the defaults: another load address, sizes and start-up code.

use sysi::ir::{Platform, Target};
use sysi::sim::Program;

use crate::machine::{TARGETS, qemu, qemu_for, simulate};
use crate::objects::unproved;
use crate::support::{Run, Scratch, Suite};

pub fn register(suite: &mut Suite) {
    for target in TARGETS {
        suite.test(
            format!("boards::own_start_up::{target}"),
            &[qemu_for(target, Platform::Virt)],
            move || own_start_up(target),
        );
        suite.test(format!("boards::sizes::{target}"), &[], move || sizes(target));
    }
    suite.test("boards::rv32_address_space", &[], || {
        for (element, count) in [("u8", 1i64 << 31), ("u8", (1 << 32) + 8), ("i64", 1 << 29)] {
            let ran = simulate(&build(&allocating(element, count), "", &["--target", "rv32im"]), b"");
            assert_eq!((ran.status, ran.text().contains("allocated")), (Some(1), false));
        }
    });
}

fn allocating(element: &str, count: i64) -> String {
    format!(
        r#"(import "std/io.sysp") (fn main () i64 (let b (buf-new {element} {count})) (print "allocated") (free b) 0)"#
    )
}

fn build(source: &str, assembly: &str, flags: &[&str]) -> Vec<u8> {
    let scratch = Scratch::new();
    let files = [scratch.write("main.sysp", source), scratch.write("board.s", assembly)];
    unproved("build").args(files).args(flags).args(["-o", "-"]).succeeds().stdout
}

fn own_start_up(target: Target) {
    let board = ".globl _start, sysp_put_byte
        sysp_put_byte: li t0, 0x10000000; xori a0, a0, 32; sb a0, 0(t0); ret
        _start: li sp, 0x80020000; j sysp_start";
    let image = build(&allocating("u8", 9), board, &["--platform", "virt", "--target", &target.to_string()]);
    for ran in [simulate(&image, b""), qemu(&image, target, Platform::Virt, b"")] {
        assert_eq!(ran.expect_status(0).text(), "ALLOCATED");
    }
}

fn sizes(target: Target) {
    let flags = [
        "--platform",
        "virt",
        "--target",
        &target.to_string(),
        "--load-address",
        "0x8020_0000",
        "--stack-size",
        "1K",
        "--heap-size",
        "4K",
    ];
    let image = build(&allocating("u8", 4000), "", &flags);
    assert_eq!(Program::load(&image).unwrap().entry, 0x8020_0000);
    assert_eq!(simulate(&image, b"").expect_status(0).text(), "allocated");
    assert_eq!(
        simulate(&build(&allocating("u8", 4100), "", &flags), b"").expect_status(1).text(),
        "out of memory\n"
    );
}
