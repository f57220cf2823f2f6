//! `sysi` -> `sysi`: a local function to which every call gives the same constant, or the same datum, makes that itself.
//! `drop-arguments` later spares the calls from passing it.
//!
//!     (call f (args x eight)) ... (fn f (block b0 (params a n) ...))  =>  ... (block b0 (params a unused) (let n (const 8)) ...)

use rustc_hash::FxHashMap;

use super::edit::each_function;
use sysi_framework::Context;
use sysi_ir::Name;
use sysi_ir::graph::Label;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    let mut given = FxHashMap::<Name, Vec<Option<Op>>>::default();
    for function in &module.functions {
        let constants = function.each_instr().filter_map(|instr| match instr {
            Instr::Let(Let { value, op: op @ (Op::Const(_) | Op::DataAddress(_)), .. }) => Some((*value, op)),
            _ => None,
        });
        let constants: FxHashMap<_, _> = constants.collect();
        for instr in function.each_instr() {
            let Instr::Call(call) = instr else { continue };
            let args = call.args.iter().map(|arg| constants.get(arg).copied());
            let so_far =
                given.entry(call.callee).or_insert_with(|| args.clone().map(Option::<&Op>::cloned).collect());
            so_far
                .iter_mut()
                .zip(args)
                .for_each(|(known, arg)| *known = known.take().filter(|it| Some(it) == arg));
        }
    }
    // The check of constant time follows a variable from the address that a call passes.
    let has_secrets = cx.secrets.borrow().is_used;
    each_function(cx, module, |edit| {
        let Some(args) =
            given.remove(&edit.function.name).filter(|_| !edit.function.exported && !has_secrets)
        else {
            return;
        };
        for (at, op) in args.into_iter().enumerate().filter_map(|(at, op)| Some((at, op?))) {
            let (param, constant) = (edit.block(Label::ENTRY).params[at], edit.pooled(op.clone()));
            edit.substitute(|value| if value == param { constant } else { value });
            edit.hints.fixed_arguments.push((at, op));
        }
    })
}
