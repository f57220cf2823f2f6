//! `sysi` -> `sysi`: operators that C lacks, or leaves undefined, become ones that it has. Every
//! operation is then on 64 bits, so none of C's integer promotions applies.
//!
//!     (addw a b)  =>  (sext i32 (add a b))
//!     (shl a n)   =>  (shl a (and n 63))

use sysi_framework::Context;
use sysi_ir::BinOp::{self, *};
use sysi_ir::Width;
use sysi_ir::graph::Value;
use sysi_ir::graph::sysi::*;
use sysi_optimise::edit::{Edit, binary, each_function_however_tangled};

pub fn run(cx: &Context, module: Module) -> Module {
    each_function_however_tangled(cx, module, |edit| {
        edit.improve_each(|edit, _, op| {
            if let Op::Binary(node) = op { expand(edit, node.op, node.lhs, node.rhs) } else { None }
        });
    })
}

fn expand(edit: &mut Edit, op: BinOp, a: Value, b: Value) -> Option<Op> {
    let (wide, width) = match op {
        Shl | Shr | Sar => return Some(binary(op, a, count(edit, b, 63))),
        Mulh | Mulhu => return Some(high_half(edit, a, b, op == Mulh)),
        Addw => (Add, None),
        Subw => (Sub, None),
        Mulw => (Mul, None),
        Shlw => (Shl, None),
        Shrw => (Shr, Some(Width::U32)),
        Sarw => (Sar, Some(Width::I32)),
        Divw => (Div, Some(Width::I32)),
        Remw => (Rem, Some(Width::I32)),
        Divuw => (Divu, Some(Width::U32)),
        Remuw => (Remu, Some(Width::U32)),
        Mulhw | Mulhuw => {
            let width = if op == Mulhw { Width::I32 } else { Width::U32 };
            let [a, b] = [a, b].map(|value| {
                let extension = edit.extension(width, value);
                edit.emit(extension)
            });
            return Some(binary(Sar, edit.binary(Mul, a, b), edit.constant(32)));
        }
        Pack => {
            return Some(binary(Or, edit.immediate(And, a, Width::U32.mask()), edit.immediate(Shl, b, 32)));
        }
        Add | Sub | Mul | Div | Divu | Rem | Remu | And | Or | Xor | Min | Max | Minu | Maxu | Eq | Ne
        | Lt | Le | Ltu | Leu => return None,
    };
    let extended = |edit: &mut Edit, value| {
        let extension = width.map(|width| edit.extension(width, value));
        extension.map_or(value, |extension| edit.emit(extension))
    };
    let b = if matches!(wide, Shl | Shr | Sar) { count(edit, b, 31) } else { extended(edit, b) };
    let a = extended(edit, a);
    Some(Sext { width: Width::I32, operand: edit.binary(wide, a, b) }.into())
}

fn count(edit: &mut Edit, count: Value, mask: i64) -> Value {
    match edit.as_constant(count) {
        Some(constant) if constant & mask == constant => count,
        _ => edit.immediate(And, count, mask),
    }
}

/// From the four products of the halves.
fn high_half(edit: &mut Edit, a: Value, b: Value, signed: bool) -> Op {
    let halves =
        |edit: &mut Edit, word| (edit.immediate(And, word, Width::U32.mask()), edit.immediate(Shr, word, 32));
    let product = |edit: &mut Edit, x, y, carried| {
        let product = edit.binary(Mul, x, y);
        edit.binary(Add, product, carried)
    };
    let ((a_low, a_high), (b_low, b_high)) = (halves(edit, a), halves(edit, b));
    let lowest = edit.binary(Mul, a_low, b_low);
    let carried = edit.immediate(Shr, lowest, 32);
    let first = product(edit, a_high, b_low, carried);
    let (first_low, first_high) = halves(edit, first);
    let second = product(edit, a_low, b_high, first_low);
    let mut high = product(edit, a_high, b_high, first_high);
    // Read as signed, a negative operand is 2^64 less.
    for (negative, other) in [(a, b), (b, a)].into_iter().filter(|_| signed) {
        let sign = edit.immediate(Sar, negative, 63);
        let excess = edit.binary(And, sign, other);
        high = edit.binary(Sub, high, excess);
    }
    binary(Add, high, edit.immediate(Shr, second, 32))
}
