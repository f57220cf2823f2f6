//! The rules of the values' types.
//!
//! Claim: in a module that passes [`check`], an `i32` is always the sign extension of its low half, and on a target of
//! 32 bits nothing depends on the upper half of a `ptr`. The first holds by induction over definitions and edges, and
//! the second because every read of an upper half is listed here.

use super::sysi::*;
use super::{Interfaces, Label, Value};
use crate::abi::Word;
use crate::ir::{Code, Diagnostic, Span, Target, Upper, ValueType, Width};

/// The value of each constant of a function.
pub struct Constants(Vec<Option<i64>>);

impl Constants {
    pub fn of(function: &Function) -> Constants {
        let mut constants = vec![None; function.value_count()];
        for instr in function.each_instr() {
            if let Instr::Let(Let { value, op: Op::Const(constant), .. }) = instr {
                constants[value.index()] = Some(constant.value);
            }
        }
        Constants(constants)
    }

    pub fn get(&self, value: Value) -> Option<i64> {
        self.0[value.index()]
    }
}

/// The closest type of an operation's result.
pub fn result_type(op: &Op, constants: &Constants, type_of: impl Fn(Value) -> ValueType) -> ValueType {
    match op {
        Op::Const(node) if i32::try_from(node.value).is_ok() => ValueType::I32,
        Op::Const(_) | Op::SlotAddress(_) | Op::DataAddress(_) => ValueType::I64,
        Op::Binary(node) => node.op.result_type([node.lhs, node.rhs].map(type_of), constants.get(node.rhs)),
        Op::Float(node) => node.op.result_width().value_type(),
        Op::Sext(Sext { width, .. })
        | Op::Load(Load { width, .. })
        | Op::DeviceLoad(DeviceLoad { width, .. }) => width.value_type(),
    }
}

/// Whether the upper half of a call's word travels on a target of 32 bits.
pub fn travels_whole(word: &Word) -> bool {
    word.width == Width::I64
}

/// For each operand of an instruction, when its upper half matters on a target of 32 bits.
pub fn reads_upper(
    instr: &Instr,
    count: impl Fn(Value) -> Option<i64>,
    interfaces: &Interfaces,
) -> super::Operands<Upper> {
    let when = |is_whole: bool| if is_whole { Upper::Always } else { Upper::Never };
    match instr {
        Instr::Let(Let { op: Op::Binary(node), .. }) => {
            node.op.reads_upper(count(node.rhs)).into_iter().collect()
        }
        Instr::Let(Let { op: Op::Float(node), .. }) => {
            node.operands.iter().map(|_| when(node.op.operand_bits() == 64)).collect()
        }
        Instr::Store(Store { width, .. }) | Instr::DeviceStore(DeviceStore { width, .. }) => {
            [Upper::Never, when(*width == Width::I64)].into_iter().collect()
        }
        Instr::Call(call) => interfaces[call.callee]
            .convention
            .arguments
            .iter()
            .map(|word| when(travels_whole(word)))
            .collect(),
        Instr::Let(Let {
            op:
                Op::Const(_)
                | Op::Sext(_)
                | Op::SlotAddress(_)
                | Op::DataAddress(_)
                | Op::Load(_)
                | Op::DeviceLoad(_),
            ..
        })
        | Instr::Copy(_)
        | Instr::Clear(_) => instr.operands().iter().map(|_| Upper::Never).collect(),
    }
}

/// Shows `visit` each value whose upper half is read on a target of 32 bits, with its place. If that is
/// only for the sake of another value's upper half, it is shown that one too.
pub fn each_upper_read(
    function: &Function,
    constants: &Constants,
    interfaces: &Interfaces,
    mut visit: impl FnMut(Value, Option<Value>, Span),
) {
    for block in &function.blocks {
        for instr in &function.instrs[block.body] {
            let uppers = reads_upper(instr, |value| constants.get(value), interfaces);
            for (&operand, upper) in instr.operands().into_iter().zip(uppers) {
                match upper {
                    Upper::Never => {}
                    Upper::WithResult => visit(operand, Some(instr.results()[0]), instr.span()),
                    Upper::Always => visit(operand, None, instr.span()),
                }
            }
        }
        let span = block.end.span();
        for edge in block.end.edges() {
            let params = &function.block(edge.label).params;
            edge.args.iter().zip(params).for_each(|(&arg, &param)| visit(arg, Some(param), span));
        }
        match &block.end {
            Terminator::Br(br) => visit(br.test, None, span),
            Terminator::Return(end) => {
                let words = end.values.iter().zip(&interfaces[function.name].convention.results);
                words
                    .filter(|(_, word)| travels_whole(word))
                    .for_each(|(&value, _)| visit(value, None, span));
            }
            Terminator::Jump(_) | Terminator::Switch(_) | Terminator::Unreachable(_) => {}
        }
    }
}

/// The first mistake of each function. The module is otherwise well formed.
pub fn check(module: &Module) -> Vec<Diagnostic> {
    let interfaces = Interfaces::of(module);
    let mistake = |function: &Function| {
        let (span, what) = first_mistake(function, module.target, &interfaces)?;
        Some(Diagnostic::error(Code::Ir, span, format!("in `{}`, {what}", function.name)))
    };
    module.functions.iter().filter_map(mistake).collect()
}

fn first_mistake(function: &Function, target: Target, interfaces: &Interfaces) -> Option<(Span, String)> {
    let (constants, mut first) = (Constants::of(function), None);
    let mut define = |value: Value, given: ValueType, span: Span| {
        if value.ty() == ValueType::I32 && given != ValueType::I32 {
            first.get_or_insert_with(|| {
                (span, format!("{value} is an `i32`, but is given a value of type `{given}`"))
            });
        }
    };
    let words = &interfaces[function.name].convention.arguments;
    for (&param, word) in function.block(Label::ENTRY).params.iter().zip(words) {
        define(param, word.width.value_type(), function.span);
    }
    for block in &function.blocks {
        for instr in &function.instrs[block.body] {
            match instr {
                Instr::Let(Let { span, op: Op::Binary(node), .. })
                    if node.op.is_for_halves() && !target.splits_words() =>
                {
                    return Some((*span, format!("`{}` is only for a target of 32 bits", node.op)));
                }
                Instr::Let(node) => {
                    define(node.value, result_type(&node.op, &constants, Value::ty), node.span)
                }
                Instr::Call(call) => {
                    let words = call.results.iter().zip(&interfaces[call.callee].convention.results);
                    words.for_each(|(&result, word)| define(result, word.width.value_type(), call.span));
                }
                Instr::Store(_) | Instr::Copy(_) | Instr::Clear(_) | Instr::DeviceStore(_) => {}
            }
        }
        for edge in block.end.edges() {
            let params = function.block(edge.label).params.iter().zip(&edge.args);
            params.for_each(|(&param, arg)| define(param, arg.ty(), block.end.span()));
        }
    }
    if target.splits_words() {
        each_upper_read(function, &constants, interfaces, |value, user, span| {
            if value.ty() == ValueType::Pointer && user.is_none_or(|user| user.ty() != ValueType::Pointer) {
                first
                    .get_or_insert_with(|| (span, format!("{value} is a `ptr`, but its upper half is read")));
            }
        });
    }
    first
}

impl Function {
    /// Gives each value a type, wherever it is named.
    pub fn retype(&mut self, type_of: impl Fn(Value) -> ValueType) {
        let retype = |value: &mut Value| *value = value.with_type(type_of(*value));
        for block in &mut self.blocks {
            block.params.iter_mut().for_each(retype);
            block.cut.iter_mut().flat_map(Cut::operands_mut).for_each(retype);
            for instr in &mut self.instrs[block.body] {
                instr.operands_mut().into_iter().for_each(retype);
                instr.results_mut().iter_mut().for_each(retype);
            }
            block.end.operands_mut().into_iter().for_each(retype);
        }
    }
}
