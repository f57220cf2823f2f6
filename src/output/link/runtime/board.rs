//! What the bare-metal run-time is told of its board.

use sysi_board::{Board, Flag};

use super::Needs;
use crate::layout::bound_of;

/// The constants, without their `.L`.
pub fn settings(board: &Board) -> Vec<(String, u64)> {
    let (console, timer, halt) = (board.console.as_ref(), board.timer, board.halt);
    let input = console.and_then(|console| console.input);
    let plain = [
        ("HARTS", Some(board.harts)),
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

/// The macro that copies and clears what is not with the rest of the data.
pub fn other_memories(needs: &Needs) -> String {
    let step = |name: &str, memory: usize, bounds: &[&str]| {
        format!(
            "    {name} {}\n",
            bounds.iter().map(|usual| bound_of(memory, usual)).collect::<Vec<_>>().join(", ")
        )
    };
    let mut text = String::from("    .macro sysp_set_up_memories\n");
    text.extend(
        needs.copied.iter().map(|&at| step("sysp_copy", at, &["__data_start", "_edata", "__data_source"])),
    );
    text.extend(needs.cleared.iter().map(|&at| step("sysp_clear lla,", at, &["__bss_start", "_end"])));
    text.extend(needs.zeroed.iter().map(|it| format!("    sysp_clear li, {:#x}, {:#x}\n", it.start, it.end)));
    text + "    .endm\n"
}

/// The table that `mtvec` points at, with a jump for exceptions and one for each interrupt that the board has.
pub fn vector(board: &Board, needs: &Needs) -> String {
    let Some(&last) = needs.handlers.iter().max() else { return String::new() };
    let (section, unhandled) =
        if needs.handles_in_ram { (".ramfunc", "1f") } else { (".text", "sysp_unhandled_trap") };
    let mut lines = vec![
        format!(".section {section}.sysp_vector, \"ax\", @progbits"),
        format!(".balign {}", board.vector_alignment),
        ".option push; .option norvc; .option norelax".into(),
        "sysp_vector:".into(),
    ];
    for cause in 0..board.interrupts.max(last + 1) {
        let handler =
            needs.handlers.contains(&cause).then(|| sysi_abi::hardware::handler_symbol(cause).as_str());
        lines.push(format!("j       {}", handler.unwrap_or(unhandled)));
    }
    lines.extend(needs.handles_in_ram.then(|| "1: tail sysp_unhandled_trap".into()));
    lines.push(".option pop; .size sysp_vector, . - sysp_vector".into());
    lines.iter().map(|line| format!("    {line}\n")).collect()
}
