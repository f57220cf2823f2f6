//! What the bare-metal run-time is told of its board.

use sysi_board::{Board, Flag};

/// The constants, without their `.L`.
pub fn settings(board: &Board) -> Vec<(String, u64)> {
    let (console, timer, halt) = (board.console.as_ref(), board.timer, board.halt);
    let input = console.and_then(|console| console.input);
    let plain = [
        ("HARTS", Some(board.harts)),
        ("RAM_END", Some(board.ram.end())),
        ("HAS_CONSOLE", console.and(Some(1))),
        ("CONSOLE", console.map(|console| console.base())),
        ("TRANSMIT", console.map(|console| console.transmit)),
        ("RECEIVE", input.map(|input| input.receive)),
        ("INPUT_ENDED", input.map(|input| input.ended.into())),
        ("HAS_TIMER", timer.and(Some(1))),
        ("TIMER", timer.map(|timer| timer.address)),
        ("PATIENCE", timer.map(|timer| (2 * timer.frequency).min(i32::MAX as u64))),
        ("HALTS", halt.and(Some(1))),
        ("HALT", halt.map(|halt| halt.address)),
        ("HALT_SUCCESS", halt.map(|halt| halt.success.into())),
        ("HALT_FAILURE", halt.map(|halt| halt.failure.into())),
        ("HALT_SHIFT", halt.map(|halt| halt.status_shift.into())),
    ];
    let flag = |(name, flag): (&str, Option<Flag>)| {
        let Flag { address, mask, is_set } = flag.unwrap_or(Flag { address: 0, mask: 0, is_set: true });
        [("", address), ("_MASK", mask.into()), ("_CLEAR", (!is_set).into())]
            .map(|(part, value)| (format!("{name}{part}"), value))
    };
    let flags = [
        ("CAN_TRANSMIT", console.and_then(|it| it.can_transmit)),
        ("CAN_RECEIVE", input.map(|it| it.can_receive)),
    ];
    let plain = plain.into_iter().map(|(name, value)| (name.to_owned(), value.unwrap_or(0)));
    plain.chain(flags.into_iter().flat_map(flag)).collect()
}

/// The macro that makes these writes, loading each base and value only when it changes.
pub fn set_up(writes: &[(u64, u32)]) -> String {
    let (mut text, mut held) = (String::from("    .macro sysp_set_up_console\n"), [None; 2]);
    for &(address, value) in writes {
        for (at, number) in [address & !0x7FF, value.into()].into_iter().enumerate() {
            if held[at].replace(number) != Some(number) {
                text += &format!("    li      a{at}, {number:#x}\n");
            }
        }
        text += &format!("    sw      a1, {}(a0)\n", address & 0x7FF);
    }
    text + "    .endm\n"
}

/// The load and the store of a register of the console.
pub fn accesses(board: &Board) -> [&'static str; 2] {
    match board.console.as_ref().map(|console| console.width) {
        Some(1) => ["lbu", "sb"],
        Some(2) => ["lhu", "sh"],
        _ => ["lw", "sw"],
    }
}
