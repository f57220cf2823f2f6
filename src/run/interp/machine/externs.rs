//! Calls from machine code to what the run-time supplies.

use smallvec::smallvec;

use super::Words;
use crate::{Halt, World};
use sysi_ir::{BinOp, Name, Span, Target, Width};
use sysi_riscv::{Action, Routine};

pub fn call(world: &mut World, target: Target, span: Span, name: Name, args: &[i64]) -> Result<Words, Halt> {
    let bad = |address| move || Halt::bad_access(span, address);
    if name == Routine::Scrub.symbol() {
        return Ok(args.iter().copied().take(2).collect());
    }
    if let (Some(Routine::Instruction(op) | Routine::Steady(op)), &[a, b]) =
        (Routine::named(name, target), args)
    {
        let (Action::Compute(alu) | Action::ComputeWord(alu)) = op.action() else {
            unreachable!("it computes")
        };
        let bits = if op.action() == Action::Compute(alu) { target.register_bits() } else { 32 };
        return Ok(smallvec![alu.apply(a as u64, b as u64, bits) as i64]);
    }
    if let Some(Routine::Float(op)) = Routine::named(name, target) {
        let operands = args.chunks(op.operand_bits().div_ceil(target.register_bits()) as usize);
        let result =
            op.on_words(operands.map(|parts| {
                if let &[low, high] = parts { high << 32 | low & 0xFFFF_FFFF } else { parts[0] }
            }));
        return Ok(smallvec![result, result >> 32]);
    }
    match (name.as_str(), args) {
        ("memcpy", &[to, from, size]) => world.memory.copy(to, from, size as usize).ok_or_else(bad(to))?,
        ("memset", &[to, byte, size]) => {
            world.memory.bytes(to, size as usize).ok_or_else(bad(to))?.fill(byte as u8)
        }
        _ if target.splits_words() => return call_with_halves(world, span, name, args),
        _ => return Ok(world.call(span, name, args)?.into_iter().collect()),
    }
    Ok(smallvec![args[0]])
}

fn call_with_halves(world: &mut World, span: Span, name: Name, args: &[i64]) -> Result<Words, Halt> {
    let join = |low: i64, high: i64| high << 32 | low & 0xFFFF_FFFF;
    let words: Words = match (name.as_str(), args) {
        ("sysp_write", &[buffer]) => {
            let load = |(offset, width)| {
                world.memory.load(buffer + offset, width).ok_or(Halt::bad_access(span, buffer))
            };
            [(0, Width::U32), (8, Width::U32)].into_iter().map(load).collect::<Result<_, _>>()?
        }
        (_, &[low, high]) => smallvec![join(low, high)],
        (_, &[low, high, second_low, second_high]) => {
            smallvec![join(low, high), join(second_low, second_high)]
        }
        _ => args.into(),
    };
    let division = name.as_str().strip_prefix("sysi_").and_then(BinOp::parse).filter(|op| op.is_division());
    let result = match (division, &words[..]) {
        (Some(op), &[a, b]) => Some(op.apply(a, b).ok_or_else(|| Halt::trap(span, "division by zero"))?),
        _ => world.call(span, name, &words)?,
    };
    Ok(result.into_iter().flat_map(|word| [word, word >> 32]).collect())
}
