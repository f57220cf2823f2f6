//! `sysi` -> `sysi`: each value gets the closest type that the rules allow, which tells the back end how
//! many registers it takes.
//!
//!     (let v2 (lt v0 v1)) (let v3 (slot-address s))  =>  (let w2 (lt v0 v1)) (let p3 (slot-address s))
//!
//! On RV32 every word whose upper half nothing reads is a `ptr`; on RV64, the addresses are.

use smallvec::SmallVec;

use super::edit::{Edit, each_function_however_tangled};
use sysi_framework::Context;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::typing::{self, Constants};
use sysi_ir::graph::{Label, Value};
use sysi_ir::{BinOp, ValueType};

pub fn run(cx: &Context, module: Module) -> Module {
    let (interfaces, target) = (Interfaces::of(&module), module.target);
    each_function_however_tangled(cx, module, |edit| {
        let constants = Constants::of(edit.function);
        let mut types = by_definition(edit, &constants, &interfaces);
        if target.splits_words() {
            by_use(edit.function, &constants, &interfaces, &mut types);
        }
        edit.function.retype(|value| types[value.index()]);
    })
}

/// Every parameter is first taken to be an `i32`, until an edge shows otherwise.
fn by_definition(edit: &Edit, constants: &Constants, interfaces: &Interfaces) -> Vec<ValueType> {
    let mut types = vec![ValueType::I32; edit.value_count()];
    let passed = |types: &mut [ValueType], values: &[Value], words: &[sysi_ir::abi::Word]| {
        for (value, word) in values.iter().zip(words) {
            types[value.index()] =
                if word.lent.is_some() { ValueType::Pointer } else { word.width.value_type() };
        }
    };
    passed(
        &mut types,
        &edit.block(Label::ENTRY).params,
        &interfaces[edit.function.name].convention.arguments,
    );
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for block in edit.cfg.order.iter().map(|&label| edit.block(label)) {
            for instr in &edit.function.instrs[block.body] {
                match instr {
                    Instr::Let(node) => types[node.value.index()] = of(&node.op, constants, &types),
                    Instr::Call(call) => {
                        passed(&mut types, &call.results, &interfaces[call.callee].convention.results)
                    }
                    _ => {}
                }
            }
            for edge in block.end.edges() {
                for (param, arg) in edit.block(edge.label).params.iter().zip(&edge.args) {
                    if types[arg.index()] > types[param.index()] {
                        types[param.index()] = types[arg.index()];
                        has_changed |= edit.cfg.retreats(block.label, edge.label);
                    }
                }
            }
        }
    }
    types
}

fn of(op: &Op, constants: &Constants, types: &[ValueType]) -> ValueType {
    match op {
        Op::SlotAddress(_) | Op::DataAddress(_) => ValueType::Pointer,
        Op::Binary(Binary { op: BinOp::Add, lhs, rhs, .. })
            if [lhs, rhs].iter().any(|value| types[value.index()] == ValueType::Pointer) =>
        {
            ValueType::Pointer
        }
        _ => typing::result_type(op, constants, |value| types[value.index()]),
    }
}

fn by_use(function: &Function, constants: &Constants, interfaces: &Interfaces, types: &mut [ValueType]) {
    let (mut needs, mut pending) = (vec![SmallVec::<[Value; 2]>::new(); types.len()], Vec::new());
    typing::each_upper_read(function, constants, interfaces, |value, user, _| match user {
        Some(user) => needs[user.index()].push(value),
        None => pending.push(value),
    });
    types.iter_mut().filter(|ty| **ty != ValueType::I32).for_each(|ty| *ty = ValueType::Pointer);
    while let Some(value) = pending.pop() {
        types[value.index()] = types[value.index()].min(ValueType::I64);
        pending.extend(needs[value.index()].drain(..));
    }
}
