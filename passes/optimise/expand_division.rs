//! `sysi` -> `sysi`: a division by a positive constant becomes a multiplication by its reciprocal,
//! after Granlund and Montgomery. The smaller the dividend's range, the cheaper the form.
//!
//!     (divu n 10)  =>  (mulhu n 0x19999999A0000000)    for n below 2^32

use super::edit::{Edit, each_function};
use super::ranges::Ranges;
use sysi_framework::Context;
use sysi_ir::BinOp::*;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::Value;
use sysi_ir::graph::hints::old;
use sysi_ir::graph::sysi::{Binary, Module, Op, Range};
use sysi_ir::relation::{Lemma, Method, Reciprocal};
use sysi_ir::{Bounds, Target};

pub fn run(cx: &Context, module: Module) -> Module {
    let (interfaces, target) = (Interfaces::of(&module), module.target);
    each_function(cx, module, |edit| {
        let mut values = (0..edit.value_count()).filter_map(|value| edit.as_binary(Value(value as u32)));
        if !values.any(|(op, _, divisor)| op.is_division() && edit.as_constant(divisor).is_some()) {
            return;
        }
        let ranges = Ranges::new(edit, &interfaces);
        edit.improve_each(|edit, value, op| {
            let Op::Binary(node) = op else { return None };
            let (n, d) = (node.lhs, edit.as_constant(node.rhs).filter(|&divisor| divisor > 1)?);
            let dividend = ranges.operands[value.index()][0];
            let range = match node.op {
                Divu | Remu if dividend.lo < 0 => (0, u64::MAX.into()),
                Div | Divu | Rem | Remu => (dividend.lo.min(0).into(), dividend.hi.max(0).into()),
                _ => return None,
            };
            // On RV32 the high half of a 64-bit product takes four multiplications and their carries.
            let is_cheap = |found: &Reciprocal| {
                let has_high_half = !target.splits_words() && target.has(sysi_ir::Extension::Zmmul);
                let is_one_instruction =
                    target.has(sysi_ir::Extension::M) && (!target.splits_words() || dividend.is_i32());
                let is_allowed =
                    crate::is_for_speed(&cx.options) || found.method == Method::Shift && !is_one_instruction;
                is_allowed && (has_high_half || matches!(found.method, Method::Low | Method::Shift))
            };
            let reciprocal = reciprocal(d as u128, range, target).filter(is_cheap)?;
            edit.hints.lemmas.insert(value, Lemma::Reciprocal(node.op, old(n), d, reciprocal));
            let quotient = quotient(edit, n, reciprocal);
            Some(match node.op {
                Div | Divu => edit.copy(quotient),
                // The bounds of a difference would not show how small a remainder is.
                _ => {
                    let range = Some(Range { lo: if range.0 < 0 { 1 - d } else { 0 }, hi: d - 1 });
                    Binary { op: Sub, lhs: n, rhs: edit.immediate(Mul, quotient, d), range }.into()
                }
            })
        });
        ranges.explain(edit);
    })
}

fn reciprocal(divisor: u128, range: (i128, i128), target: Target) -> Option<Reciprocal> {
    let (signed, most) = (range.0 < 0, range.0.unsigned_abs().max(range.1 as u128));
    if divisor.is_power_of_two() {
        return signed.then(|| Reciprocal {
            method: Method::Shift,
            multiplier: 1,
            shift: divisor.ilog2(),
            range,
        });
    }
    // The first shift at which rounding the multiplier up errs by less than one over the whole range.
    let mut rounded = (1..128).map(|shift| (shift, (1u128 << shift).div_ceil(divisor)));
    let exact =
        rounded.find(|&(shift, multiplier)| (multiplier * divisor - (1 << shift)) * most < 1 << shift)?;
    let word = 1u128 << (64 - u32::from(signed));
    let (method, shift, multiplier) = match exact {
        // On RV64 the high half saves the shift.
        (shift @ ..64, multiplier) if multiplier * most < word && target.splits_words() => {
            (Method::Low, shift, multiplier)
        }
        // A short multiplier with zeros after it is cheap to build.
        (shift @ ..64, multiplier) => (Method::High, 64, multiplier << (64 - shift)),
        (shift, multiplier) if multiplier < word => (Method::High, shift, multiplier),
        (shift, multiplier) => (Method::HighAndAdd, shift, multiplier),
    };
    (multiplier < 2 * word).then_some(Reciprocal { method, multiplier, shift, range })
}

fn quotient(edit: &mut Edit, n: Value, Reciprocal { method, multiplier, shift, range }: Reciprocal) -> Value {
    let (signed, shift) = (range.0 < 0, i64::from(shift));
    let (high, down) = if signed { (Mulh, Sar) } else { (Mulhu, Shr) };
    if method == Method::Shift {
        let fits = |number| i32::try_from(number).is_ok();
        let is_half = shift < 32 && fits(range.0) && fits(range.1) && !fits(range.1 + (1 << shift) - 1);
        let (spare, shr, add) = if is_half { (32 - shift, Shrw, Addw) } else { (64 - shift, Shr, Add) };
        // The top bits of a small dividend are already copies of its sign.
        let is_small = range.0 >= -1 << spare && range.1 < 1 << spare;
        let sign = if is_small { n } else { edit.immediate(Sar, n, 63) };
        let bias = edit.immediate(shr, sign, spare);
        let rounded = edit.binary(add, n, bias);
        return edit.immediate(Sar, rounded, shift);
    }
    // What bounds the dividend may be gone before `split-words` asks.
    let ends = (method == Method::Low).then(|| [range.0, range.1].map(|it| (it * multiplier as i128) as i64));
    let (rhs, op) = (edit.constant(multiplier as i64), if method == Method::Low { Mul } else { high });
    let fact = ends
        .filter(|&[lo, hi]| lo <= hi && Bounds { lo, hi }.fits_32_bits())
        .map(|[lo, hi]| Range { lo, hi });
    let product = edit.emit(Binary { op, lhs: n, rhs, range: fact }.into());
    let (product, shift) = match method {
        Method::Low => (product, shift),
        Method::HighAndAdd if signed => (edit.binary(Add, product, n), shift - 64),
        Method::HighAndAdd => {
            // The sum needs 65 bits, so this forms its half.
            let rest = edit.binary(Sub, n, product);
            let half = edit.immediate(Shr, rest, 1);
            (edit.binary(Add, half, product), shift - 65)
        }
        _ => (product, shift - 64),
    };
    let floor = edit.immediate(down, product, shift);
    if !signed {
        return floor;
    }
    let sign = edit.immediate(Sar, n, 63);
    edit.binary(Sub, floor, sign)
}
