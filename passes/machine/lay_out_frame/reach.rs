//! What a handler's calls may overwrite. It saves no more than that.

use rustc_hash::{FxHashMap, FxHashSet};

use sysi_ir::abi::platform::is_integer_only;
use sysi_ir::machine::allocated::{Function, Instr, Module, Terminator};
use sysi_ir::machine::{Code, Role, Var};
use sysi_riscv::{Class, Fpu, Op, Reg, RegSet};

/// `None` if it may be any register, as when they lead out of the module.
pub fn written(module: &Module, handler: &Function) -> Option<RegSet> {
    let functions: FxHashMap<_, _> = module.functions.iter().map(|it| (it.name, it)).collect();
    let (mut written, mut seen, mut pending) =
        (RegSet::of(Reg::RA), FxHashSet::default(), vec![handler.name]);
    while let Some(name) = pending.pop() {
        let Some(function) = functions.get(&name) else {
            written = is_integer_only(name).then_some(written | RegSet::INTEGERS)?;
            continue;
        };
        if function.attributes.scrub {
            return None;
        }
        // `validate` has this register stand for the flags, where an instruction changes them and no floating-point register.
        let raises = |(op, [rd, ..]): (Op, [Var; 4])| {
            op.fpu().is_some_and(Fpu::raises) && !rd.fixed().is_some_and(Reg::is_float)
        };
        written = if function.code().filter_map(Code::row).any(raises) {
            written.with(Class::Float.register(0))
        } else {
            written
        };
        let mut note = |var: Var| written = var.fixed().map_or(written, |reg| written.with(reg));
        let mut follow = |callee| pending.extend(seen.insert(callee).then_some(callee));
        for instr in function.code() {
            instr.each(Role::Def, &mut note);
            match instr {
                Instr::Call(call) => follow(call.callee),
                // `expand-pseudos` has yet to choose its scratch register.
                Instr::Basic(node)
                    if !function.handler && node.physical().expand(module.target, None).is_err() =>
                {
                    return None;
                }
                other => other.each(Role::Clobber, &mut note),
            }
        }
        for block in &function.blocks {
            match &block.end {
                Terminator::Tail(tail) => {
                    note(Reg::T1.into());
                    follow(tail.callee)
                }
                other => other.each(Role::Clobber, &mut note),
            }
        }
    }
    Some(written)
}
