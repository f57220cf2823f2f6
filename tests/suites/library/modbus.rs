//! The server in `programs/modbus`, on the simulator and on QEMU.

use std::path::PathBuf;

use crate::support::{QEMU_SYSTEM32, Run, SOLVER, Scratch, Suite, project, sysi};

pub fn register(suite: &mut Suite) {
    suite.test("library::modbus::simulator", &[SOLVER], || {
        let (scratch, [requests, replies]) = (Scratch::new(), exchange());
        assert_eq!(
            sysi().args(["sim", "--board", "sifive-e"]).arg(build(&scratch, "exe")).feed(&requests).stdout,
            replies
        );
        assert!(std::fs::read(build(&scratch, "bin")).unwrap().len() <= 4096);
    });
    suite.test("library::modbus::qemu", &[SOLVER, QEMU_SYSTEM32], || {
        let (scratch, [requests, replies], mut qemu) = (Scratch::new(), exchange(), QEMU_SYSTEM32.command());
        // Time goes by instructions, so that a slow host makes no silence within a frame.
        qemu.args(["-M", "sifive_e", "-icount", "shift=0,sleep=off", "-kernel"]).arg(build(&scratch, "exe"));
        assert_eq!(super::emulate(&mut qemu, &requests, replies.len()), replies);
    });
}

fn build(scratch: &Scratch, emit: &str) -> PathBuf {
    let options = ["build", "--board", "sifive-e", "-Os", "--deny-assume", "--emit", emit, "-o"];
    sysi().args(options).arg(scratch.path(emit)).arg(project("programs/modbus/main.sysp")).succeeds();
    scratch.path(emit)
}

fn framed(bytes: &[u8]) -> Vec<u8> {
    let step = |crc: u16, _| (crc >> 1) ^ ((crc & 1) * 0xA001);
    let crc = bytes.iter().fold(0xFFFF, |crc, &byte| (0..8).fold(crc ^ u16::from(byte), step));
    if bytes.is_empty() { Vec::new() } else { [bytes, &crc.to_le_bytes()].concat() }
}

/// All the requests, and all the replies.
fn exchange() -> [Vec<u8>; 2] {
    let pairs: [[&[u8]; 2]; 11] = [
        [&[1, 6, 0, 1, 0x12, 0x34], &[1, 6, 0, 1, 0x12, 0x34]],
        [&[1, 16, 0, 2, 0, 2, 4, 0, 10, 1, 2], &[1, 16, 0, 2, 0, 2]],
        [&[2, 6, 0, 1, 0, 0], &[]],
        [&[0, 6, 0, 0, 0, 7], &[]],
        [&[1, 3, 0, 0, 0, 4], &[1, 3, 8, 0, 7, 0x12, 0x34, 0, 10, 1, 2]],
        [&[1, 5, 0, 9, 0xFF, 0], &[1, 5, 0, 9, 0xFF, 0]],
        [&[1, 1, 0, 1, 0, 10], &[1, 1, 2, 0, 1]],
        [&[1, 3, 0, 31, 0, 2], &[1, 0x83, 2]],
        [&[1, 3, 0, 0, 0, 0], &[1, 0x83, 3]],
        [&[1, 5, 0, 0, 1, 0], &[1, 0x85, 3]],
        [&[1, 17], &[1, 0x91, 1]],
    ];
    [0, 1].map(|side| pairs.iter().flat_map(|pair| framed(pair[side])).collect())
}
