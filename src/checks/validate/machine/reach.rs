//! The registers that a function and its callees may write, so that no others need be saved around it.
//!
//! Claim: a function that has been proved runs only its own instructions and what they jump to. So the destinations of
//! those instructions, through every call, are all that it writes. Of a function outside the module nothing is known, but that the run-time keeps to the integer registers.

use rustc_hash::FxHashMap;
use sysi_ir::Name;
use sysi_ir::abi::platform::is_integer_only;
use sysi_ir::graph::sysi::{Function, Instr};
use sysi_riscv::{Class, Fpu, Inst, Reg, RegSet};

use super::code::{Address, Code, Instruction};

/// What the code's own instructions write. `ft0` also stands for the floating-point flags.
pub fn own(code: &Code) -> RegSet {
    let written = |instruction: &Instruction| match *instruction {
        Instruction::Plain(inst) if inst.op.fpu().is_some_and(Fpu::raises) && !inst.rd.is_float() => {
            [inst.rd, Class::Float.register(0)]
        }
        Instruction::Plain(Inst { rd, .. }) | Instruction::Address(rd, _) => [rd; 2],
        Instruction::Jump { link, scratch, .. } => [link, scratch.unwrap_or(link)],
        Instruction::Invalid => [Reg::ZERO; 2],
    };
    code.instructions.iter().flat_map(written).collect()
}

/// For each of these functions. Any other may write what [`outside`] says.
pub fn written(functions: &[(&Function, &Code)]) -> FxHashMap<Name, RegSet> {
    let mut written: FxHashMap<_, _> =
        functions.iter().map(|&(function, code)| (function.name, own(code))).collect();
    let (mut callers, mut pending) = (FxHashMap::<Name, Vec<Name>>::default(), Vec::new());
    for &(function, code) in functions {
        pending.push((function.name, RegSet::EMPTY));
        let named: FxHashMap<_, _> =
            callees(function).filter_map(|it| Some((code.address_of(it)?, it))).collect();
        for instruction in &code.instructions {
            if let Instruction::Jump { to: to @ (Address::Symbol(_) | Address::Low(_)), .. } = *instruction {
                match named.get(&to).copied().or(if let Address::Symbol(name) = to {
                    Some(name)
                } else {
                    None
                }) {
                    Some(callee) if written.contains_key(&callee) => {
                        callers.entry(callee).or_default().push(function.name)
                    }
                    other => pending.push((function.name, other.map_or(RegSet::ALL, outside))),
                }
            }
        }
    }
    while let Some((name, more)) = pending.pop() {
        let all = written[&name] | more;
        written.insert(name, all);
        let behind =
            callers.get(&name).into_iter().flatten().filter(|caller| !(all - written[caller]).is_empty());
        pending.extend(behind.map(|&caller| (caller, all)));
    }
    written
}

fn outside(name: Name) -> RegSet {
    if is_integer_only(name) { RegSet::INTEGERS } else { RegSet::ALL }
}

fn callees(function: &Function) -> impl Iterator<Item = Name> {
    function.each_instr().filter_map(|it| if let Instr::Call(call) = it { Some(call.callee) } else { None })
}
