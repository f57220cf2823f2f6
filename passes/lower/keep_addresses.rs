//! `blocks` -> `blocks`, at `-O0`: each word by which a function reaches its caller's memory is also stored in a slot,
//! so that a debugger finds the parameter after its last use. `place-variables` has given every other variable one.
//!
//!     (set-var xs#ptr v0)  =>  (set-var xs#ptr v0) (let v9 (slot-address xs#ptr#kept)) (store i64 @xs#ptr#kept v9 0 v0)

use sysi_framework::Context;
use sysi_ir::abi::Layouts;
use sysi_ir::graph::blocks::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::{Region, Type, Width};

pub fn run(_: &Context, mut module: Module) -> Module {
    let address = Layouts::new(module.target).width(Type::Address);
    module.functions.iter_mut().for_each(|function| keep(function, address));
    module
}

fn keep(function: &mut Function, address: Width) {
    let (params, mut next) = (function.block(Label::ENTRY).params.clone(), function.value_count() as u32);
    let body = function.body(Label::ENTRY);
    let first = body.iter().position(|it| matches!(it, Instr::SetVar(_))).unwrap_or(0);
    let received = body[first..].iter().zip(&params).map_while(|(instr, param)| match instr {
        Instr::SetVar(set) if set.value == *param => Some(set.clone()),
        _ => None,
    });
    let (received, mut stores): (Vec<_>, _) = (received.collect(), Vec::new());
    for &SetVar { span, name, value } in &received {
        let is_placed = function.slots.iter().any(|slot| slot.name == name.written());
        if name != Region::result_name() && (name.written().is_empty() || is_placed) {
            continue;
        }
        let (width, name) =
            (if name.as_str().ends_with("#len") { Width::I64 } else { address }, name.with_suffix("kept"));
        function.slots.push(Slot { name, size: width.bytes(), align: width.bytes() });
        stores.push(Let { span, value: Value(next), op: SlotAddress { name }.into() }.into());
        stores.push(
            Store { span, width, region: Region::Named(name), address: Value(next), offset: 0, value }.into(),
        );
        next += 1;
    }
    let end = first + received.len();
    function.change_body(Label::ENTRY, |body| _ = body.splice(end..end, stores));
}
