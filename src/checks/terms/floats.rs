//! Floating-point operators as terms. A float is a bit-vector, and an operator a function of bit-vectors.
//!
//! Claim: `float` gives a term whose value is what `FloatOp::apply` gives, and `definition` a formula that holds
//! of it. Nothing is rewritten but an operator on constants, so two computations are one term only if they do the
//! same operations on the same bits. The tests hold each definition to `apply`.

use sysi_base::float::Operation;
use sysi_base::{Float, FloatOp};

use super::{Op, Sort, Term, Terms};

impl Terms {
    /// Whether any floating-point operator has been built.
    pub fn has_floats(&self) -> bool {
        self.has_floats
    }

    /// A comparison gives a `Bool`.
    pub fn float(&mut self, op: FloatOp, args: &[Term]) -> Term {
        let is_sorted =
            args.len() == op.arity() && args.iter().all(|&arg| self.width(arg) == op.operand_bits());
        assert!(is_sorted, "`{op}` does not take these operands");
        self.has_floats |= !op.keeps_bits();
        self.spelt(args, |terms, args| {
            let constants: Option<Vec<u64>> =
                args.iter().map(|&arg| Some(terms.as_bits(arg)? as u64)).collect();
            match (constants.filter(|_| !terms.is_plain), op.result_bits()) {
                _ if op.keeps_bits() => args[0],
                (Some(operands), Some(width)) => terms.bits(width, op.apply(&operands).into()),
                (Some(operands), None) => (op.apply(&operands) == 1).into(),
                (None, width) => {
                    terms.intern(Op::Float(op), width.map_or(Sort::Bool, |it| Sort::Bits(it as u8)), args)
                }
            }
        })
    }
}

/// What `result` is, in SMT-LIB's theory of floats. That has one NaN, so its bits are stated apart.
pub(crate) fn definition(op: FloatOp, args: &[&str], result: &str) -> String {
    use Operation::*;
    let format = op.format;
    let indices = |format: Float| format!("{} {}", format.bits() - format.precision(), format.precision());
    let read = |format: Float, bits: &str| format!("((_ to_fp {}) {bits})", indices(format));
    let constant = |bits: u64| format!("(_ bv{bits} {})", format.bits());
    let (a, b, nan) = (args[0], args[args.len() - 1], constant(format.canonical_nan()));
    let (x, y) = (read(format, a), read(format, b));
    let rounded = |head: &str, operands: String| {
        let value = read(format, result);
        format!("(let ((r ({head} RNE {operands}))) (ite (fp.isNaN r) (= {result} {nan}) (= {value} r)))")
    };
    let all = || args.iter().map(|arg| read(format, arg)).collect::<Vec<_>>().join(" ");
    let convert = |how: &str| format!("(_ {how} {})", indices(format));
    let value = match op.operation {
        Add => return rounded("fp.add", all()),
        Sub => return rounded("fp.sub", all()),
        Mul => return rounded("fp.mul", all()),
        Div => return rounded("fp.div", all()),
        Sqrt => return rounded("fp.sqrt", all()),
        Fma => return rounded("fp.fma", all()),
        Resize => return rounded(&convert("to_fp"), read(format.other(), a)),
        FromInt(whole) if whole.scalar().is_signed() => return rounded(&convert("to_fp"), a.into()),
        FromInt(_) => return rounded(&convert("to_fp_unsigned"), a.into()),
        // Equal numbers differ at most in the sign of a zero.
        Min | Max => {
            let (beats, tie) = if op.operation == Min { ("fp.lt", "bvor") } else { ("fp.gt", "bvand") };
            let of_numbers =
                format!("(ite ({beats} {x} {y}) {a} (ite ({beats} {y} {x}) {b} ({tie} {a} {b})))");
            format!(
                "(ite (fp.isNaN {x}) (ite (fp.isNaN {y}) {nan} {b}) (ite (fp.isNaN {y}) {a} {of_numbers}))"
            )
        }
        Eq => format!("(fp.eq {x} {y})"),
        Lt => format!("(fp.lt {x} {y})"),
        Le => format!("(fp.leq {x} {y})"),
        Neg => format!("(bvxor {a} {})", constant(format.sign())),
        Abs => format!("(bvand {a} {})", constant(format.sign() - 1)),
        // As floats the least integer is exact, and the greatest is exact or the power of two above it.
        ToInt(whole) => {
            let (ty, width) = (whole.scalar(), whole.scalar().bits());
            let ends = [ty.least(), ty.greatest()];
            let [low, high] =
                ends.map(|end| read(format, &constant(FromInt(whole).on(format).apply(&[end as u64]))));
            let [least, greatest] = ends.map(|end| format!("(_ bv{} {width})", ty.word().wrap(end)));
            let within = format!("((_ fp.to_{}bv {width}) RTZ {x})", if ty.is_signed() { 's' } else { 'u' });
            format!("(ite (fp.leq {x} {low}) {least} (ite (fp.lt {x} {high}) {within} {greatest}))")
        }
        ToBits | FromBits => a.into(),
    };
    format!("(= {result} {value})")
}
