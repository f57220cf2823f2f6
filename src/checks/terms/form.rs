//! The operators that a term can be built with, and what each means.
//!
//! Most are one node of a term, whose meaning is that of the SMT-LIB operator that `script` writes for it. The others
//! are defined here from those, with no shortcut.
//!
//! Claim: no term is ill sorted, because every form passes through `make`.

use super::term::Args;
use super::{Op, Sort, Term, Terms};

sysi_base::keywords! {
    /// Each has the name by which the rules know it.
    pub enum Form {
        Not = "not",
        And = "and",
        Or = "or",
        Xor = "xor",
        Ite = "ite",
        Eq = "eq",
        Le = "le",
        Ult = "ult",
        Slt = "slt",
        Add = "add",
        Sub = "sub",
        Mul = "mul",
        Sum = "sum",
        Div = "div",
        Mod = "mod",
        Sdiv = "sdiv",
        Srem = "srem",
        Quotient = "quotient",
        Remainder = "remainder",
        Shl = "shl",
        Lshr = "lshr",
        Ashr = "ashr",
        Umin = "umin",
        Umax = "umax",
        Smin = "smin",
        Smax = "smax",
        Concat = "concat",
        Extract = "extract",
        Zext = "zext",
        Sext = "sext",
        ZextLow = "zext-low",
        SextLow = "sext-low",
        Unsigned = "unsigned",
        Signed = "signed",
        FromInt = "from-int",
        Filled = "filled",
        Select = "select",
        Store = "store",
        Shifted = "shifted",
        Spliced = "spliced",
    }
}

/// For `extract`, its lowest bit and its width. For an extension or `from-int`, a width.
pub type Indices = [u32; 2];

pub const NO_INDICES: Indices = [0, 0];

impl Terms {
    pub(crate) fn make(&mut self, form: Form, indices: Indices, args: &[Term]) -> Term {
        assert!(self.is_well_sorted(form, indices, args), "`{form}` does not take these operands");
        self.spelt(args, |terms, args| match terms.is_plain {
            true => terms.define(form, indices, args),
            false => terms.simplify(form, indices, args),
        })
    }

    fn is_well_sorted(&self, form: Form, [index, width]: Indices, args: &[Term]) -> bool {
        use Form::*;
        let first = self.sort(args[0]);
        let all_are = |args: &[Term], sort: Sort| args.iter().all(|&arg| self.sort(arg) == sort);
        let bits = if let Sort::Bits(bits) = first { u32::from(bits) } else { 0 };
        let is_array = matches!(first, Sort::Array(..));
        match form {
            Not => first == Sort::Bool,
            And | Or | Xor => (bits > 0 || first == Sort::Bool) && all_are(args, first),
            Ite => first == Sort::Bool && self.sort(args[1]) == self.sort(args[2]),
            Eq => all_are(args, first),
            Le | Quotient | Remainder => all_are(args, Sort::Int),
            Add | Sub | Mul | Sum | Div | Mod => (bits > 0 || first == Sort::Int) && all_are(args, first),
            Ult | Slt | Sdiv | Srem | Shl | Lshr | Ashr | Umin | Umax | Smin | Smax | Unsigned | Signed => {
                bits > 0 && all_are(args, first)
            }
            Concat => args.iter().map(|&part| self.width(part)).sum::<u32>() <= 128,
            Extract => width > 0 && index + width <= bits,
            Zext | Sext => bits > 0 && (bits..=128).contains(&index),
            ZextLow | SextLow => (1..=bits).contains(&index),
            FromInt => first == Sort::Int && (1..=128).contains(&index),
            Filled => true,
            Select | Shifted => is_array && self.sort(args[1]) == Sort::Int,
            Store => is_array && self.sort(args[1]) == Sort::Int && self.sort(args[2]) == first.element(),
            Spliced => is_array && all_are(&args[1..3], Sort::Int) && self.sort(args[3]) == first,
        }
    }

    /// The form as one node, or else its definition.
    pub(crate) fn define(&mut self, form: Form, [index, width]: Indices, args: &[Term]) -> Term {
        use Form::*;
        let (a, b, own) = (args[0], args[args.len() - 1], self.sort(args[0]));
        let bits = |width: u32| Sort::Bits(width as u8);
        let (op, sort) = match form {
            Or if own == Sort::Bool => {
                let denied: Args = args.iter().map(|&case| self.not(case)).collect();
                let none = self.all(denied);
                return self.not(none);
            }
            Xor if own == Sort::Bool => return self.ne(a, b),
            Add | Sub => {
                let factor = if form == Add { 1 } else { -1 };
                let [zero, one, factor] = [0, 1, factor].map(|number| self.number(own, number));
                return self.make(Sum, NO_INDICES, &[zero, one, a, factor, b]);
            }
            Quotient => return self.toward_zero(Div, a, b),
            Remainder => return self.toward_zero(Mod, a, b),
            Umin | Umax | Smin | Smax => {
                let is_less = if matches!(form, Umin | Umax) { self.ult(a, b) } else { self.slt(a, b) };
                let (yes, no) = if matches!(form, Umin | Smin) { (a, b) } else { (b, a) };
                return self.ite(is_less, yes, no);
            }
            Zext if own == bits(index) => return a,
            Zext => {
                let zeros = self.bits(index - self.width(a), 0);
                return self.concat(&[zeros, a]);
            }
            ZextLow | SextLow => {
                let low = self.extract(a, 0, index);
                return self.resize(low, self.width(a), form == SextLow);
            }
            Not => (Op::Not, own),
            And => (Op::And, own),
            Or => (Op::Or, own),
            Xor => (Op::Xor, own),
            Ite => (Op::Ite, self.sort(b)),
            Eq => (Op::Eq, Sort::Bool),
            Le => (Op::Le, Sort::Bool),
            Ult => (Op::Ult, Sort::Bool),
            Slt => (Op::Slt, Sort::Bool),
            Mul => (Op::Product, own),
            Sum => (Op::Sum, own),
            Div => (Op::Div, own),
            Mod => (Op::Mod, own),
            Sdiv => (Op::Sdiv, own),
            Srem => (Op::Srem, own),
            Shl => (Op::Shl, own),
            Lshr => (Op::Lshr, own),
            Ashr => (Op::Ashr, own),
            Concat => (Op::Concat, bits(args.iter().map(|&part| self.width(part)).sum())),
            Extract => (Op::Extract(index as u8), bits(width)),
            Sext => (Op::SignExtend, bits(index)),
            Unsigned => (Op::ToUnsigned, Sort::Int),
            Signed => (Op::ToSigned, Sort::Int),
            FromInt => (Op::FromInt, bits(index)),
            Filled => (Op::Filled, own.nested(1)),
            Select => (Op::Select, own.element()),
            Store => (Op::Store, own),
            Shifted => (Op::Shifted, own),
            Spliced => (Op::Spliced, own),
        };
        self.intern(op, sort, args)
    }

    /// Euclidean division of the magnitude, with the sign of `a` put back.
    fn toward_zero(&mut self, euclidean: Form, a: Term, b: Term) -> Term {
        let (of_positive, zero, opposite) =
            (self.make(euclidean, NO_INDICES, &[a, b]), self.int(0), self.neg(a));
        let (is_natural, mirrored) = (self.le(zero, a), self.make(euclidean, NO_INDICES, &[opposite, b]));
        let of_negative = self.neg(mirrored);
        self.ite(is_natural, of_positive, of_negative)
    }

    /// The form that makes a term from its arguments. Leaves, quantifiers and memory have none.
    pub(crate) fn form_of(&self, term: Term) -> Option<(Form, Indices)> {
        use Op::*;
        let form = match self.op(term) {
            Extract(low) => return Some((Form::Extract, [low.into(), self.width(term)])),
            SignExtend => return Some((Form::Sext, [self.width(term), 0])),
            FromInt => return Some((Form::FromInt, [self.width(term), 0])),
            Filled if self.sort(term) == Sort::Memory => return None,
            Const(_) | Symbol(_) | Bound(_) | Apply(_) | Float(_) | Forall | Load | Patch | Piece | Copy => {
                return None;
            }
            Not => Form::Not,
            And => Form::And,
            Or => Form::Or,
            Xor => Form::Xor,
            Ite => Form::Ite,
            Eq => Form::Eq,
            Le => Form::Le,
            Ult => Form::Ult,
            Slt => Form::Slt,
            Sum => Form::Sum,
            Product => Form::Mul,
            Div => Form::Div,
            Mod => Form::Mod,
            Sdiv => Form::Sdiv,
            Srem => Form::Srem,
            Shl => Form::Shl,
            Lshr => Form::Lshr,
            Ashr => Form::Ashr,
            Concat => Form::Concat,
            ToUnsigned => Form::Unsigned,
            ToSigned => Form::Signed,
            Filled => Form::Filled,
            Select => Form::Select,
            Store => Form::Store,
            Shifted => Form::Shifted,
            Spliced => Form::Spliced,
        };
        Some((form, NO_INDICES))
    }
}
