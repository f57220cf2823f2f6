//! Arithmetic on floats. Each result passes through a helper that looks at its bits: that makes every NaN the same one, and
//! keeps a compiler from fusing two operations.

use super::Printer;
use super::code::{Binding, Code};
use super::effects::Operand;
use crate::types::scalar;
use sysi_ir::float::Operation;
use sysi_ir::tree::declassified::{Do, Expr, Float};
use sysi_ir::{FloatOp, Type};

/// Whether a step declares the variable, of the compiler's own, that an operand is.
fn names(step: &Expr, operand: Expr) -> bool {
    let (Expr::Let(it), Expr::Var(named)) = (step, operand) else { return false };
    it.name == named.name && it.name.written().is_empty()
}

/// The front end names the operands of `>` or `>=`, and then compares them the other way round.
pub fn flipped<'a>(node: &Do<'a>) -> Option<(&'static str, [Operand<'a>; 2])> {
    let (&Expr::Float(&Float { op, operands: &[lhs, rhs], .. }), steps) = node.body.split_last()? else {
        return None;
    };
    let symbol = [(Operation::Lt, ">"), (Operation::Le, ">=")].into_iter().find(|it| it.0 == op.operation)?.1;
    let mut steps = steps.iter().peekable();
    let operands = [rhs, lhs].map(|operand| {
        let Some(Expr::Let(it)) = steps.next_if(|step| names(step, operand)) else {
            let is_literal = matches!(operand, Expr::Float(Float { operands: [Expr::Int(_)], .. }));
            return is_literal.then(|| Operand::of(operand, op.operand()));
        };
        Some(Operand::of(it.value, op.operand()))
    });
    Some((symbol, [operands[0]?, operands[1]?])).filter(|_| steps.peek().is_none())
}

impl<'a> Printer<'_, 'a> {
    pub(super) fn float_literal(&mut self, format: sysi_ir::Float, bits: u64) -> Code {
        self.helper("float options");
        let text = crate::header::float(format, bits);
        let bare = text.strip_prefix("(-").and_then(|it| it.strip_suffix(')'));
        bare.map_or(Code::atom(&text), |it| Code::new(Binding::Prefix, format!("-{it}"))).fixed()
    }

    /// The helper of one operation, after those that it needs.
    fn float_helper(&mut self, op: FloatOp) -> String {
        let (f, own, word) = (op.format, self.types.of(Type::Float(op.format)), scalar(op.format.word()));
        let [sign, infinity, nan] = [f.sign(), f.infinity(), f.canonical_nan()].map(|it| format!("{it:#X}u"));
        let [to_bits, from_bits] = ["to", "from"].map(|way| format!("sysi_{f}_{way}_bits"));
        self.helper("float options");
        if !op.keeps_bits() {
            [Operation::ToBits, Operation::FromBits]
                .into_iter()
                .for_each(|it| _ = self.float_helper(it.on(f)));
        }
        let punned = |from: &str, to: &str| {
            format!("union {{ {from} from; {to} to; }} it = {{a}};\n    return it.to;")
        };
        let (name, result, params, body) = match op.operation {
            Operation::ToBits => (to_bits, word.clone(), format!("{own} a"), punned(&own, &word)),
            Operation::FromBits => (from_bits, own.clone(), format!("{word} a"), punned(&word, &own)),
            Operation::Abs => (
                format!("sysi_{f}_abs"),
                own.clone(),
                format!("{own} a"),
                format!("return {from_bits}({to_bits}(a) & ~{sign});"),
            ),
            Operation::Min | Operation::Max => {
                let (name, wins, tie) =
                    if op.operation == Operation::Min { ("min", "<", "|") } else { ("max", ">", "&") };
                let canonical = self.float_helper(Operation::Add.on(f));
                let body = format!(
                    "if (a != a || b != b) return {canonical}(a != a ? b : a);\n    return a {wins} b ? a : b {wins} a ? b : {from_bits}({to_bits}(a) {tie} {to_bits}(b));"
                );
                (format!("sysi_{f}_{name}"), own.clone(), format!("{own} a, {own} b"), body)
            }
            Operation::ToInt(whole) => {
                let (ty, unsigned) = (scalar(whole.scalar()), scalar(whole.scalar().word()));
                let greatest = ty.to_uppercase().replace("_T", "_MAX");
                let least =
                    if whole.scalar().is_signed() { greatest.replace("MAX", "MIN") } else { "0".into() };
                let body = format!(
                    "return ({unsigned})(a <= ({own}){least} ? {least} : a < ({own}){greatest} ? ({ty})a : {greatest});"
                );
                (format!("sysi_{f}_to_{}", whole.scalar()), unsigned, format!("{own} a"), body)
            }
            // These two are computed on words where the processor has no instruction.
            Operation::Sqrt | Operation::Fma => {
                self.helper("floats on words");
                let (names, on_words) =
                    (&["a", "b", "c"][..op.arity()], format!("sysi_{op}").replace('.', "_"));
                let [params, args] = [format!("{own} @"), format!("{to_bits}(@)")]
                    .map(|form| names.iter().map(|it| form.replace('@', it)).collect::<Vec<_>>().join(", "));
                (
                    format!("sysi_{f}_{}", if op.arity() == 1 { "sqrt" } else { "fma" }),
                    own.clone(),
                    params,
                    format!("return {from_bits}(({word}){on_words}({args}));"),
                )
            }
            Operation::Add
            | Operation::Sub
            | Operation::Mul
            | Operation::Div
            | Operation::Resize
            | Operation::FromInt(_)
            | Operation::Eq
            | Operation::Lt
            | Operation::Le
            | Operation::Neg => {
                let body = format!(
                    "{word} bits = {to_bits}(a);\n    return {from_bits}((bits & ~{sign}) > {infinity} ? {nan} : bits);"
                );
                (format!("sysi_{f}"), own.clone(), format!("{own} a"), body)
            }
        };
        self.inline_function(&name, &result, &params, &body)
    }

    pub(super) fn float(&mut self, &Float { op, operands, .. }: &Float<'a>) -> Code {
        if let (Operation::FromBits, &[Expr::Int(bits)]) = (op.operation, operands)
            && op.format.is_finite(bits.value as u64)
        {
            return self.float_literal(op.format, bits.value as u64);
        }
        self.helper("float options");
        // The front end converts an integer by way of a word.
        if let (Operation::FromInt(whole), &[Expr::Convert(it)]) = (op.operation, operands)
            && it.from.scalar().is_some_and(|from| {
                whole.scalar().holds(from.least()) && whole.scalar().holds(from.greatest())
            })
        {
            return self.value(it.operand, it.from).cast(&self.types.of(Type::Float(op.format)));
        }
        let codes =
            self.operands(&Vec::from_iter(operands.iter().map(|&it| Operand::of(it, op.operand()))), &[]);
        let own = self.types.of(Type::Float(op.format));
        let args = match op.operation {
            Operation::Eq => return codes[0].infix("==", &codes[1]),
            Operation::Lt => return codes[0].infix("<", &codes[1]),
            Operation::Le => return codes[0].infix("<=", &codes[1]),
            Operation::Neg => return codes[0].prefixed("-"),
            Operation::FromInt(whole) if whole.scalar().is_signed() => {
                return codes[0].cast(&scalar(whole.scalar())).cast(&own);
            }
            Operation::FromInt(_) => return codes[0].cast(&own),
            Operation::Add => vec![codes[0].infix("+", &codes[1])],
            Operation::Sub => vec![codes[0].infix("-", &codes[1])],
            Operation::Mul => vec![codes[0].infix("*", &codes[1])],
            Operation::Div => vec![codes[0].infix("/", &codes[1])],
            Operation::Resize => vec![codes[0].cast(&own)],
            Operation::Sqrt
            | Operation::Fma
            | Operation::Min
            | Operation::Max
            | Operation::Abs
            | Operation::ToInt(_)
            | Operation::ToBits
            | Operation::FromBits => codes,
        };
        Code::call(&self.float_helper(op), &args)
    }
}
