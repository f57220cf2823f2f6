//! The meaning of the source's forms, on the words that stand for their values.
//!
//! Claim: each arm gives the value and the effect that the language gives its form, wherever the form's
//! obligations hold. A scalar is the word that it extends to.

use smallvec::smallvec;
use sysi_ir::graph::sysi::{self, Instr};
use sysi_ir::relation::Side::After;
use sysi_ir::tree::checked::*;
use sysi_ir::tree::{Conversion, Op, UnaryOp};
use sysi_ir::{BinOp, Scalar, Type, abi};
use sysi_simulation::ir::Model;
use sysi_simulation::{Judged, Need, ir, words};
use sysi_smt::Term;

use super::state::{Checker, Value};

impl<'a> Checker<'_, 'a> {
    /// A form that is neither control nor an event.
    pub fn evaluate(&mut self, expr: Expr<'a>, operands: &[Value]) -> Judged<Value> {
        Ok(match expr {
            Expr::Int(literal) => smallvec![self.constant(literal.value as i64)],
            Expr::Bool(literal) => smallvec![self.constant(literal.value.into())],
            Expr::Var(&Var { name, .. }) | Expr::Move(&Move { name, .. }) => {
                let place = self.variable(name);
                self.fetch(&place, self.source.variables[&name].ty)
            }
            Expr::Read(&Read { ty, place, .. }) => {
                let place = self.find(place, operands);
                self.fetch(&place, ty)
            }
            Expr::Len(&Len { container, place, .. }) => {
                let place = self.find(place, operands);
                smallvec![self.elements(&place, container).1]
            }
            Expr::Let(node) => self.initialise(node.name, operands[0].clone()).map(|()| Value::new())?,
            Expr::Set(&Set { ty, place, .. }) | Expr::Replace(&Replace { ty, place, .. }) => {
                let (value, operands) = operands.split_last().expect("a value");
                let place = self.find(place, operands);
                let old = if let Expr::Replace(_) = expr { self.fetch(&place, ty) } else { Value::new() };
                self.assign(&place, ty, value);
                old
            }
            Expr::Discard(_) | Expr::Prove(_) => Value::new(),
            Expr::Binary(&Binary { op, ty, .. }) => {
                smallvec![self.binary(op, ty, operands[0][0], operands[1][0])]
            }
            Expr::Unary(&Unary { op, ty, .. }) => {
                let (a, zero) = (operands[0][0], self.constant(0));
                let ones = self.constant(ty.scalar().map_or(1, |ty| ty.width().mask()));
                smallvec![if op == UnaryOp::Negate {
                    self.binary(Op::Sub, ty, zero, a)
                } else {
                    self.judge.terms.xor(a, ones)
                }]
            }
            Expr::Convert(&Convert { how, to, from, .. }) => {
                let word = operands[0][0];
                let fits =
                    from.scalar().is_none_or(|from| to.holds(from.least()) && to.holds(from.greatest()));
                smallvec![match how {
                    _ if fits => word,
                    Conversion::As => self.fitting(to, word),
                    Conversion::Wrap => self.wrapped(to, word),
                }]
            }
            Expr::Float(&Float { op, .. }) => {
                let words: Vec<Term> = operands.iter().map(|value| value[0]).collect();
                let word = words::float(&mut self.judge.terms, op, &words);
                smallvec![op.result().scalar().map_or(word, |ty| self.wrapped(ty, word))]
            }
            Expr::New(&New { ty, .. }) => {
                let mut memory = self.unwritten;
                for (value, (offset, ty)) in operands.iter().zip(self.layouts.parts(ty)) {
                    let offset = self.constant(offset.into());
                    memory = self.with_value(memory, offset, ty, value);
                }
                smallvec![memory]
            }
            Expr::Zero(zero) => self.zero(zero.ty),
            Expr::Displace(node) => {
                let stride = self.constant(node.stride.into());
                let bytes = self.judge.terms.mul(operands[1][0], stride);
                smallvec![self.judge.terms.add(operands[0][0], bytes)]
            }
            Expr::DmaAddress(node) => smallvec![self.data_address(abi::symbol(node.name))],
            Expr::Allocate(_) => {
                let (length, address) = (operands[0][0], operands[1][0]);
                // An allocation that is too long for the target does not return.
                self.assume_range(length, (0, self.layouts.target.max_length()));
                smallvec![address, length]
            }
            Expr::Do(_)
            | Expr::SuchThat(_)
            | Expr::If(_)
            | Expr::Logic(_)
            | Expr::Loop(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)
            | Expr::Atomic(_)
            | Expr::Free(_)
            | Expr::Call(_)
            | Expr::MmioRead(_)
            | Expr::MmioWrite(_) => {
                unreachable!("control or an event")
            }
        })
    }

    /// The word of the number of type `ty` that equals `word` modulo 2^width.
    pub fn wrapped(&mut self, ty: Scalar, word: Term) -> Term {
        if ty.is_signed() {
            return words::extend(&mut self.judge.terms, ty.width(), word);
        }
        let mask = self.constant(ty.width().mask());
        self.judge.terms.and(word, mask)
    }

    /// A result that the source is obliged to keep within its type, so that the word is exact.
    fn fitting(&mut self, ty: Scalar, word: Term) -> Term {
        self.assume_range(word, ty.width().range());
        word
    }

    pub fn binary(&mut self, op: Op, ty: Type, a: Term, b: Term) -> Term {
        let pick =
            |signed, unsigned| if ty.scalar().is_some_and(Scalar::is_signed) { signed } else { unsigned };
        let on_words = match op {
            Op::Add => BinOp::Add,
            Op::Sub => BinOp::Sub,
            Op::Mul => BinOp::Mul,
            Op::Div => pick(BinOp::Div, BinOp::Divu),
            Op::Rem => pick(BinOp::Rem, BinOp::Remu),
            Op::Min => pick(BinOp::Min, BinOp::Minu),
            Op::Max => pick(BinOp::Max, BinOp::Maxu),
            Op::And => BinOp::And,
            Op::Or => BinOp::Or,
            Op::Xor => BinOp::Xor,
            Op::Shl => BinOp::Shl,
            Op::Shr => pick(BinOp::Sar, BinOp::Shr),
            Op::Lt => pick(BinOp::Lt, BinOp::Ltu),
            Op::Le => pick(BinOp::Le, BinOp::Leu),
            Op::Gt => return self.binary(Op::Lt, ty, b, a),
            Op::Ge => return self.binary(Op::Le, ty, b, a),
            Op::Eq => BinOp::Eq,
            Op::Ne => BinOp::Ne,
        };
        let defined = words::is_defined(&mut self.judge.terms, on_words, b);
        self.assume(Need::Fact(defined));
        if let (Op::Shl | Op::Shr, Some(ty)) = (op, ty.scalar()) {
            self.assume_range(b, (0, i64::from(ty.bits()) - 1));
        }
        let word = self.judge.binary(on_words, a, b);
        match (op, ty.scalar()) {
            (Op::Add | Op::Sub | Op::Mul | Op::Shl, Some(ty)) if ty.is_word() => self.wrapped(ty, word),
            (Op::Add | Op::Sub | Op::Mul | Op::Shl, Some(ty)) => self.fitting(ty, word),
            (Op::Div, Some(ty)) if ty.is_signed() => self.fitting(ty, word),
            _ => word,
        }
    }

    /// Both sides are at an access of the same size and direction. Its operands are an address, and any value.
    pub fn device(&mut self, ty: Scalar, source: &[Value], event: &Instr) -> Judged<Value> {
        let operands = self.words(event.operands())?;
        self.same(source[0][0], operands[0], || "the device's address".into())?;
        if let [_, written] = source {
            let [source, module] =
                [written[0], operands[1]].map(|it| self.judge.terms.extract(it, 0, ty.width().bits()));
            self.same(source, module, || "the value written to the device".into())?;
            ir::resume(&mut self.run, After, event, &[]);
            return Ok(Value::new());
        }
        let Instr::Let(sysi::Let { op: sysi::Op::DeviceLoad(load), .. }) = event else {
            unreachable!("a read")
        };
        let word = words::fresh(&mut self.judge.terms, ty.width());
        ir::resume(&mut self.run, After, event, &[words::extend(&mut self.judge.terms, load.width, word)]);
        Ok(smallvec![word])
    }
}
