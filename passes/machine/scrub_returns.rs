//! `stack-explicit` -> `stack-explicit`: a function with `scrub` returns through the run-time, which clears the
//! scratch registers and as much stack as the function and its callees take.
//!
//!     (ret a0)  =>  (li a1 0) (li a2 48) (tail sysi_op_scrub a0 a1 a2)

use rustc_hash::FxHashMap;
use sysi_framework::Context;
use sysi_ir::abi::secrets::scrubbed_for;
use sysi_ir::machine::stack_explicit::*;
use sysi_ir::{Code, Name};
use sysi_riscv::{Inst, Op, Reg, Routine};

pub fn run(cx: &Context, mut module: Module) -> Module {
    let mut depths = FxHashMap::default();
    for function in module.functions.iter().filter(|it| it.attributes.scrub) {
        if depth(&module, function.name, &mut depths).is_none() {
            let message =
                format!("`{}` cannot be scrubbed, since recursion gives its stack no bound", function.name);
            cx.error(Code::Secret, function.span, message);
        }
    }
    for function in module.functions.iter_mut().filter(|it| it.attributes.scrub) {
        let bytes = depths[&function.name].unwrap_or(0) as i64;
        for at in 0..function.blocks.len() {
            let Terminator::Ret(Ret { span, mut uses }) = function.blocks[at].end.clone() else { continue };
            let spare = [Reg::A0, Reg::A1].into_iter().filter(|it| !uses.contains(it));
            let set: Vec<_> =
                spare.map(|register| (register, 0)).chain([(Reg::argument(2), bytes)]).collect();
            let code = set
                .iter()
                .map(|&(rd, value)| Basic::new(span, Inst::constant(Op::Li, rd.into(), value)).into());
            function.edit(function.blocks[at].label, |body| body.extend(code));
            uses.extend(set.iter().map(|&(register, _)| register));
            function.blocks[at].end = Tail { span, callee: Routine::Scrub.symbol(), uses }.into();
        }
    }
    module
}

/// `None` if it can reach a cycle of calls.
fn depth(module: &Module, name: Name, known: &mut FxHashMap<Name, Option<u64>>) -> Option<u64> {
    if let Some(&found) = known.get(&name) {
        return found;
    }
    let Some(function) = module.functions.iter().find(|it| it.name == name) else {
        return Some(scrubbed_for(name));
    };
    known.insert(name, None);
    let (mut own, mut below) = (0, 0);
    for instr in function.code() {
        if let Instr::Frame(frame) = instr {
            own = frame.size.into();
        } else if let Instr::Call(call) = instr {
            below = below.max(depth(module, call.callee, known)?);
        }
    }
    known.insert(name, Some(own + below));
    Some(own + below)
}
