//! The registers that a handler's callees may write, so that it need save no others.
//!
//! Claim: a function that has been proved runs only its own instructions and what they jump to. So the destinations of
//! those instructions, through every call, are all that it writes. Of a function outside the module nothing is known, but that the run-time keeps to the integer registers.

use rustc_hash::FxHashSet;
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

/// `read` gives the code of a function of the module. `None` stands for every register.
pub fn written<'m>(root: Name, read: impl Fn(Name) -> Option<(&'m Function, Code)>) -> Option<RegSet> {
    let (mut written, mut seen, mut pending) = (RegSet::EMPTY, FxHashSet::from_iter([root]), vec![root]);
    while let Some(name) = pending.pop() {
        let Some((function, code)) = read(name) else {
            written = is_integer_only(name).then_some(written | RegSet::INTEGERS)?;
            continue;
        };
        written = written | own(&code);
        for instruction in &code.instructions {
            if let Instruction::Jump { to: to @ (Address::Symbol(_) | Address::Low(_)), .. } = *instruction {
                let helper = if let Address::Symbol(name) = to { Some(name) } else { None };
                let callee = callees(function).find(|&it| code.address_of(it) == Some(to)).or(helper)?;
                pending.extend(seen.insert(callee).then_some(callee));
            }
        }
    }
    Some(written)
}

fn callees(function: &Function) -> impl Iterator<Item = Name> {
    function.each_instr().filter_map(|it| if let Instr::Call(call) = it { Some(call.callee) } else { None })
}
