//! The registers that a handler's callees may write, so that it need save no others.
//!
//! Claim: a function that has been proved runs only its own instructions and what they jump to. So the destinations of
//! those instructions, through every call, are all that it writes. Of a function outside the module nothing is known.

use rustc_hash::FxHashSet;
use sysi_ir::Name;
use sysi_ir::graph::sysi::{Function, Instr};
use sysi_riscv::RegSet;

use super::code::{Address, Code, Instruction};

/// `read` gives the code of a function of the module. `None` stands for every register.
pub fn written<'m>(root: Name, read: impl Fn(Name) -> Option<(&'m Function, Code)>) -> Option<RegSet> {
    let (mut written, mut seen, mut pending) = (RegSet::EMPTY, FxHashSet::from_iter([root]), vec![root]);
    while let Some(name) = pending.pop() {
        let (function, code) = read(name)?;
        for &instruction in &code.instructions {
            match instruction {
                Instruction::Plain(inst) => written = written.with(inst.rd),
                Instruction::Address(register, _) => written = written.with(register),
                Instruction::Jump { link, scratch, to } => {
                    written = written.with(link).with(scratch.unwrap_or(link));
                    if !matches!(to, Address::Own(_)) {
                        let callee = callees(function).find(|&it| code.address_of(it) == Some(to))?;
                        pending.extend(seen.insert(callee).then_some(callee));
                    }
                }
                Instruction::Invalid => {}
            }
        }
    }
    Some(written)
}

fn callees(function: &Function) -> impl Iterator<Item = Name> {
    function.each_instr().filter_map(|it| if let Instr::Call(call) = it { Some(call.callee) } else { None })
}
