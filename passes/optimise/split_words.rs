//! `sysi` -> `sysi`, on RV32: an operation on whole words becomes operations on 32-bit halves.
//!
//!     (let s (add a b))  =>  (let lo (addw a b)) (let carry (ltu lo b.lo))
//!                            (let hi (addw (addw a.hi b.hi) carry)) (let s (pack lo hi))
//!
//! A word whose bounds fit 32 bits gets its upper half from its lower, where that is wanted. An operation
//! whose upper half nothing reads, as for an address or an index, is left as it is.

use smallvec::SmallVec;

use super::edit::{Edit, binary, each_function_however_tangled};
use super::ranges::Ranges;
use sysi_framework::Context;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::old;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::typing::{self, Constants};
use sysi_ir::graph::{Label, Value};
use sysi_ir::halves::{self, Operand, in_halves};
use sysi_ir::relation::{Expr, Lemma};
use sysi_ir::{BinOp, Bounds, Upper, ValueType};

pub fn run(cx: &Context, module: Module) -> Module {
    let interfaces = Interfaces::of(&module);
    each_function_however_tangled(cx, module, |edit| {
        let (ranges, constants) = (Ranges::new(edit, &interfaces), Constants::of(edit.function));
        let wanted = upper_halves_wanted(edit, &ranges, &constants, &interfaces);
        let splitter = Splitter {
            interfaces: &interfaces,
            ranges: &ranges,
            constants: &constants,
            wanted,
            uses: edit.use_counts(),
        };
        edit.cfg.order.clone().into_iter().for_each(|label| splitter.block(edit, label));
        ranges.explain(edit);
    })
}

/// Whether each value's upper half has to be computed.
fn upper_halves_wanted(
    edit: &Edit,
    ranges: &Ranges,
    constants: &Constants,
    interfaces: &Interfaces,
) -> Vec<bool> {
    let (mut needs, mut pending) = (vec![SmallVec::<[Value; 2]>::new(); edit.value_count()], Vec::new());
    let mut read = |value: Value, bounds: Bounds, user: Option<Value>| match user {
        _ if bounds.fits_32_bits() => {}
        Some(user) => needs[user.index()].push(value),
        None => pending.push(value),
    };
    // An operator is told the bounds of its operands where it stands, so it is asked apart from the rest.
    let mut others = edit.function.clone();
    for block in &mut others.blocks {
        others.instrs.retain(&mut block.body, |instr| {
            let Instr::Let(Let { value, op: Op::Binary(node), .. }) = &*instr else { return true };
            let operands = [node.lhs, node.rhs].into_iter().zip(ranges.operands[value.index()]);
            for ((operand, bounds), upper) in operands.zip(node.op.reads_upper(constants.get(node.rhs))) {
                if upper != Upper::Never {
                    read(operand, bounds, (upper == Upper::WithResult).then_some(*value));
                }
            }
            false
        });
    }
    typing::each_upper_read(&others, constants, interfaces, |value, user, _| {
        read(value, ranges.values[value.index()], user)
    });
    let mut wanted = vec![false; needs.len()];
    while let Some(value) = pending.pop() {
        wanted[value.index()] = true;
        pending.extend(needs[value.index()].drain(..));
    }
    wanted
}

struct Splitter<'s> {
    interfaces: &'s Interfaces,
    ranges: &'s Ranges,
    constants: &'s Constants,
    wanted: Vec<bool>,
    uses: Vec<u32>,
}

impl Splitter<'_> {
    fn block(&self, edit: &mut Edit, label: Label) {
        edit.rewrite(label, |edit, mut instr| {
            if edit.is_fact(&instr) && self.uses[instr.results()[0].index()] == 0 {
                return;
            } else if let Instr::Let(Let { value, op: Op::Binary(node), .. }) = &instr {
                return self.operation(edit, *value, node);
            }
            let uppers = typing::reads_upper(&instr, |_| None, self.interfaces);
            let whole =
                instr.operands_mut().into_iter().zip(uppers).filter(|(_, upper)| *upper == Upper::Always);
            whole.for_each(|(operand, _)| self.widen(edit, operand));
            edit.push(instr);
        });
        let mut end = edit.block(label).end.clone();
        edit.span = end.span();
        edit.append(label, |edit| {
            for edge in end.edges_mut() {
                for (arg, param) in edge.args.iter_mut().zip(edit.block(edge.label).params.clone()) {
                    self.wanted[param.index()].then(|| self.widen(edit, arg));
                }
            }
            match &mut end {
                Terminator::Br(br) => self.widen(edit, &mut br.test),
                Terminator::Return(end) => {
                    let words =
                        end.values.iter_mut().zip(&self.interfaces[edit.function.name].convention.results);
                    words
                        .filter(|(_, word)| typing::travels_whole(word))
                        .for_each(|(value, _)| self.widen(edit, value));
                }
                Terminator::Jump(_) | Terminator::Switch(_) | Terminator::Unreachable(_) => {}
            }
        });
        edit.block_mut(label).end = end;
    }

    fn operation(&self, edit: &mut Edit, value: Value, node: &Binary) {
        let is_needed = match node.op.reads_upper(self.constants.get(node.rhs))[0] {
            Upper::Never => false,
            Upper::WithResult => self.wanted[value.index()],
            Upper::Always => true,
        };
        if !is_needed {
            return edit.define(value, node.clone().into());
        }
        let ([a, b], result) = (self.ranges.operands[value.index()], self.ranges.values[value.index()]);
        let operands = [Operand { word: node.lhs, bounds: a }, Operand { word: node.rhs, bounds: b }];
        let (op, lhs, rhs) = in_halves(&mut InPlace(edit), node.op, operands, result);
        edit.hints
            .lemmas
            .insert(value, Lemma::Halves(node.op, [node.lhs, node.rhs].map(old), [a, b, result]));
        edit.define(value, binary(op, lhs, rhs));
    }

    /// For a use of the whole word: if it fits 32 bits, its upper half is made here.
    fn widen(&self, edit: &mut Edit, value: &mut Value) {
        let bounds = self.ranges.values[value.index()];
        let is_whole = |op: &Op| match op {
            Op::Const(_) => true,
            Op::Binary(node) => node.op.is_narrow() || node.op.is_comparison(),
            _ => typing::result_type(op, self.constants, Value::ty) == ValueType::I32,
        };
        if bounds.fits_32_bits() && !edit.op(*value).is_some_and(is_whole) {
            let zero = edit.emit(Const { value: 0 }.into());
            let whole = edit.binary(if bounds.is_u32() { BinOp::Pack } else { BinOp::Addw }, *value, zero);
            let width = if bounds.is_u32() { sysi_ir::Width::U32 } else { sysi_ir::Width::I32 };
            edit.hints.equals.insert(whole, old(*value));
            edit.hints
                .lemmas
                .insert(whole, Lemma::Bounded([old(*value), Expr::Extend(width, old(*value).into())]));
            *value = whole;
        }
    }
}

/// Its constants are small, and stand where they are used.
struct InPlace<'e, 'f>(&'e mut Edit<'f>);

impl halves::Words for InPlace<'_, '_> {
    type Word = Value;

    fn constant(&mut self, value: i64) -> Value {
        self.0.emit(Const { value }.into())
    }

    fn binary(&mut self, op: BinOp, lhs: Value, rhs: Value) -> Value {
        self.0.binary(op, lhs, rhs)
    }
}
