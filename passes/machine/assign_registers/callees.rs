//! The registers that each local function writes. Its callers may keep values in the others.

use rustc_hash::FxHashMap;

use sysi_ir::machine::assigned::{Enter, Function, Hold, Instr, Register, Terminator};
use sysi_ir::machine::{Code, Role, Var, copies_explicit as from};
use sysi_ir::{Name, Target};
use sysi_riscv::{Inst, Reg, RegSet, Roles};

/// The turn of each function, in an order that has callees before their callers but for cycles.
pub fn first(module: &from::Module) -> Vec<usize> {
    let positions: FxHashMap<_, _> =
        module.functions.iter().enumerate().map(|(at, it)| (it.name, at)).collect();
    let count = module.functions.len();
    let (mut turns, mut is_seen, mut done) = (vec![0; count], vec![false; count], 0..);
    let mut pending: Vec<_> = (0..count).rev().map(|at| (at, false)).collect();
    while let Some((at, is_leaving)) = pending.pop() {
        if is_leaving {
            turns[at] = done.next().unwrap_or(count);
        } else if !std::mem::replace(&mut is_seen[at], true) {
            pending.push((at, true));
            let callee = |instr: &from::Instr| {
                if let from::Instr::Call(call) = instr { positions.get(&call.callee) } else { None }
            };
            pending.extend(module.functions[at].code().filter_map(callee).map(|&callee| (callee, false)));
        }
    }
    turns
}

#[derive(Default)]
pub struct Written(FxHashMap<Name, RegSet>);

impl Written {
    pub fn tell_calls(&self, function: &mut from::Function, target: Target) {
        function.each_instr(|instr| {
            if let from::Instr::Call(call) = instr
                && let Some(&written) = self.0.get(&call.callee)
            {
                let kept = Roles::of(target).scratch() - written - call.defs.iter().copied().collect();
                call.keeps = kept.iter().collect();
            }
        });
    }

    pub fn note(&mut self, function: &Function, target: Target) {
        let physical = |register: Register| match register {
            Register::Fixed(it) => it.reg,
            Register::Bound(it) => it.reg,
        };
        let mut written = RegSet::EMPTY;
        for block in &function.blocks {
            let mut named: Vec<Reg> = Vec::new();
            let mut overwritten = |var: Var, role| named.extend(var.fixed().filter(|_| role != Role::Use));
            function.instrs[block.body].iter().for_each(|instr| instr.registers(&mut overwritten));
            block.end.registers(&mut overwritten);
            match &block.end {
                Terminator::Br(br) => named.extend([br.lhs, br.rhs].map(physical)),
                Terminator::Switch(switch) => named.push(physical(switch.address)),
                Terminator::Tail(_) => return,
                _ => {}
            }
            // An operand may have to be reloaded, which writes its register too.
            for instr in &function.instrs[block.body] {
                match instr {
                    Instr::Basic(node) => {
                        let [rd, rs1, rs2, rs3] = [node.rd, node.rs1, node.rs2, node.rs3].map(physical);
                        // `expand-pseudos` has yet to choose its scratch register.
                        if (Inst { op: node.op, rd, rs1, rs2, rs3, imm: node.imm })
                            .expand(target, None)
                            .is_err()
                        {
                            return;
                        }
                        named.extend([rd, rs1, rs2, rs3]);
                    }
                    Instr::La(node) => named.push(physical(node.rd)),
                    Instr::Local(node) => named.push(physical(node.register)),
                    Instr::Enter(Enter { bindings, .. }) | Instr::Hold(Hold { bindings, .. }) => {
                        named.extend(bindings.iter().map(|it| it.reg))
                    }
                    _ => {}
                }
            }
            written = written | named.into_iter().collect();
        }
        self.0.extend((!function.exported).then_some((function.name, written)));
    }
}
