//! Lets a function take for granted what all its calls pass.
//!
//! Claim: if nothing outside the module calls a function, and each call within gives it one constant, then the module does
//! the same when the function makes that constant itself.

use sysi_ir::graph::sysi::{Function, Instr, Let, Op};
use sysi_ir::graph::{Label, Value};

use super::Functions;

/// `None` unless every call in `functions` passes each of these arguments.
pub fn with_arguments(function: &Function, fixed: &[(usize, Op)], functions: &Functions) -> Option<Function> {
    let mut changed = function.clone();
    for ((at, op), unused) in fixed.iter().zip(function.value_count() as u32..) {
        let is_passed = |caller: &Function| {
            caller.each_instr().all(|instr| match instr {
                Instr::Call(call) if call.callee == function.name => {
                    call.args.get(*at).is_some_and(|&it| is_always(caller, it, op))
                }
                Instr::Call(_)
                | Instr::Let(_)
                | Instr::Store(_)
                | Instr::Copy(_)
                | Instr::Clear(_)
                | Instr::DeviceStore(_) => true,
            })
        };
        (matches!(op, Op::Const(_) | Op::DataAddress(_)) && functions.values().all(|it| is_passed(it)))
            .then_some(())?;
        let value = std::mem::replace(changed.blocks.first_mut()?.params.get_mut(*at)?, Value(unused));
        changed.change_body(Label::ENTRY, |body| {
            body.insert(0, Let { span: function.span, value, op: op.clone() }.into())
        });
    }
    Some(changed)
}

fn is_always(function: &Function, value: Value, op: &Op) -> bool {
    function.each_value().filter(|&it| it == value).count() == 1
        && function
            .each_instr()
            .any(|it| matches!(it, Instr::Let(node) if node.value == value && node.op == *op))
}
