//! The meaning of the source's forms, on the words that stand for their values.

use smallvec::smallvec;

use super::follow::Point;
use super::state::{Checker, Flow, Value};
use crate::abi::platform;
use crate::ir::graph::sysi as ir;
use crate::ir::tree::checked::*;
use crate::ir::tree::{Connective, Conversion, Op, UnaryOp};
use crate::ir::{BinOp, Scalar, Type};
use crate::smt::Term;
use crate::symbolic;

impl<'a> Checker<'_, 'a> {
    pub fn run(&mut self, expr: Expr<'a>) -> Flow {
        let outer = std::mem::replace(&mut self.judge.span, expr.span());
        let flow = self.run_form(expr);
        self.judge.span = outer;
        flow
    }

    fn run_form(&mut self, expr: Expr<'a>) -> Flow {
        Ok(match expr {
            Expr::Int(literal) => smallvec![self.constant(literal.value as i64)],
            Expr::Bool(literal) => smallvec![self.constant(literal.value.into())],
            Expr::Var(&Var { name, .. }) | Expr::Move(&Move { name, .. }) => {
                let place = self.variable(name);
                self.read(&place, self.variables[&name].ty)
            }
            Expr::Read(&Read { ty, place, .. }) => {
                let operands = self.operands(place)?;
                let place = self.find(place, &operands);
                self.read(&place, ty)
            }
            Expr::Len(&Len { container, place, .. }) => {
                let operands = self.operands(place)?;
                let place = self.find(place, &operands);
                smallvec![self.elements(&place, container).1]
            }
            Expr::Let(&Let { name, ty, value, .. }) => {
                let value = self.run(value)?;
                self.declare(name, ty, value).map(|()| Value::new())?
            }
            Expr::Set(&Set { ty, place, value, .. }) | Expr::Replace(&Replace { ty, place, value, .. }) => {
                let (operands, value) = (self.operands(place)?, self.run(value)?);
                let place = self.find(place, &operands);
                let old = if let Expr::Replace(_) = expr { self.read(&place, ty) } else { Value::new() };
                self.write(&place, ty, value);
                old
            }
            Expr::Do(block) => {
                let outer = self.scope.len();
                let flow = block.body.iter().try_fold(Value::new(), |_, &form| self.run(form));
                self.scope.truncate(outer);
                flow?
            }
            Expr::Discard(discard) => self.run(discard.value).map(|_| Value::new())?,
            Expr::Prove(_) => Value::new(),
            Expr::If(&If { test, then, otherwise, .. }) => {
                let test = self.run(test)?[0];
                self.fork(test, |this| this.run(then), |this| this.run(otherwise))?
            }
            Expr::Logic(logic) => self.run_logic(logic.op, logic.operands)?,
            Expr::Loop(node) => self.run_loop(node)?,
            Expr::Break(_) => self.leave_turn(|open| &mut open.breaks)?,
            Expr::Continue(_) => self.leave_turn(|open| &mut open.continues)?,
            Expr::Return(exit) => {
                let value = exit.value.map_or(Ok(Value::new()), |value| self.run(value))?;
                self.finish(&value)?
            }
            Expr::Binary(&Binary { op, ty, lhs, rhs, .. }) => {
                let (a, b) = (self.run(lhs)?[0], self.run(rhs)?[0]);
                smallvec![self.binary(op, ty, a, b)]
            }
            Expr::Unary(&Unary { op, ty, operand, .. }) => {
                let (a, zero) = (self.run(operand)?[0], self.constant(0));
                let ones = self.constant(ty.scalar().map_or(1, |ty| ty.width().mask()));
                smallvec![if op == UnaryOp::Negate {
                    self.binary(Op::Sub, ty, zero, a)
                } else {
                    self.judge.terms.xor(a, ones)
                }]
            }
            Expr::Convert(&Convert { how, to, from, operand, .. }) => {
                let word = self.run(operand)?[0];
                let fits =
                    from.scalar().is_none_or(|from| to.holds(from.least()) && to.holds(from.greatest()));
                smallvec![match how {
                    _ if fits => word,
                    Conversion::As => self.fitting(to, word),
                    Conversion::Wrap => self.wrapped(to, word),
                }]
            }
            Expr::New(&New { ty, parts, .. }) => {
                let mut memory = self.unwritten;
                for (&part, (offset, ty)) in parts.iter().zip(self.layouts.parts(ty)) {
                    let (value, offset) = (self.run(part)?, self.constant(offset.into()));
                    memory = self.with_value(memory, offset, ty, &value);
                }
                smallvec![memory]
            }
            Expr::Zero(zero) => self.zero(zero.ty),
            Expr::Allocate(&Allocate { ty, length, .. }) => {
                let (length, one) = (self.run(length)?[0], self.constant(1));
                let size = self.constant(self.layouts.size(ty.element().expect("a container")).into());
                let count = self.binary(Op::Max, Type::I64, length, one);
                self.assume_range(length, (0, crate::ir::types::MAX_LEN));
                let address = self.call_platform(platform::ALLOC, [smallvec![count], smallvec![size]])?[0];
                // An allocation that is too long for the target does not return.
                self.assume_range(length, (0, self.layouts.target.max_length()));
                smallvec![address, length]
            }
            Expr::Free(&Free { ty, value, .. }) => self.run(value).and_then(|value| self.free(ty, value))?,
            Expr::Displace(&Displace { base, index, stride, .. }) => {
                let (base, index, stride) =
                    (self.run(base)?[0], self.run(index)?[0], self.constant(stride.into()));
                let bytes = self.judge.terms.mul(index, stride);
                smallvec![self.judge.terms.add(base, bytes)]
            }
            Expr::DmaAddress(node) => smallvec![self.data_address(crate::abi::symbol(node.name))],
            Expr::MmioRead(&MmioRead { ty, address, .. }) => {
                let address = self.run(address)?[0];
                self.device(ty, address, None)?
            }
            Expr::MmioWrite(&MmioWrite { ty, address, value, .. }) => {
                let (address, value) = (self.run(address)?[0], self.run(value)?[0]);
                self.device(ty, address, Some(value))?
            }
            Expr::Atomic(atomic) => self.run_atomic(atomic.body)?,
            Expr::Call(call) => self.run_call(call)?,
        })
    }

    fn run_logic(&mut self, op: Connective, operands: &[Expr<'a>]) -> Flow {
        let (first, rest) = (self.run(operands[0])?, &operands[1..]);
        if rest.is_empty() {
            return Ok(first);
        }
        let decided = smallvec![self.constant((op != Connective::And).into())];
        let (settle, go_on) = (|_: &mut Self| Ok(decided), |this: &mut Self| this.run_logic(op, rest));
        if op == Connective::Or {
            self.fork(first[0], settle, go_on)
        } else {
            self.fork(first[0], go_on, settle)
        }
    }

    /// The word of the number of type `ty` that equals `word` modulo 2^width.
    pub fn wrapped(&mut self, ty: Scalar, word: Term) -> Term {
        if ty.is_signed() {
            return symbolic::extend(&mut self.judge.terms, ty.width(), word);
        }
        let mask = self.constant(ty.width().mask());
        self.judge.terms.and(word, mask)
    }

    /// A result that the source is obliged to keep within its type, so that the word is exact.
    fn fitting(&mut self, ty: Scalar, word: Term) -> Term {
        self.assume_range(word, ty.width().range());
        word
    }

    fn binary(&mut self, op: Op, ty: Type, a: Term, b: Term) -> Term {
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
            Op::Shr => BinOp::Shr,
            Op::Lt => pick(BinOp::Lt, BinOp::Ltu),
            Op::Le => pick(BinOp::Le, BinOp::Leu),
            Op::Gt => return self.binary(Op::Lt, ty, b, a),
            Op::Ge => return self.binary(Op::Le, ty, b, a),
            Op::Eq => BinOp::Eq,
            Op::Ne => BinOp::Ne,
        };
        let defined = symbolic::is_defined(&mut self.judge.terms, on_words, b);
        self.assume(defined);
        let word = symbolic::binary(&mut self.judge.terms, on_words, a, b);
        match (op, ty.scalar()) {
            (Op::Add | Op::Sub | Op::Mul | Op::Shl, Some(ty)) if ty.is_word() => self.wrapped(ty, word),
            (Op::Add | Op::Sub | Op::Mul, Some(ty)) => self.fitting(ty, word),
            (Op::Div, Some(ty)) if ty.is_signed() => self.fitting(ty, word),
            _ => word,
        }
    }

    /// Frees each buffer and each row of cells in the value, in order.
    fn free(&mut self, ty: Type, value: Value) -> Flow {
        match ty {
            Type::Buf(_) => return self.call_platform(platform::FREE, [smallvec![value[0]]]),
            Type::Cells(_) => return self.call_platform(platform::CELLS_FREE, [value]),
            Type::Scalar(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Device(_)
            | Type::Address
            | Type::Struct(_)
            | Type::Array(..) => {}
        }
        let layouts = self.layouts;
        for (offset, ty) in layouts.parts(ty).filter(|&(_, ty)| layouts.is_owning(ty)) {
            let offset = self.constant(offset.into());
            let part = self.value_in(value[0], offset, ty);
            self.free(ty, part)?;
        }
        Ok(Value::new())
    }

    fn device(&mut self, ty: Scalar, address: Term, written: Option<Term>) -> Flow {
        let (point, width) = (self.catch_up()?, ty.width());
        match (point, written) {
            (Point::Event(ir::Instr::DeviceStore(store)), Some(word))
                if store.width.bytes() == width.bytes() =>
            {
                self.same(address, self.word(store.address), || "the device's address".into())?;
                let [source, module] = [word, self.word(store.value)]
                    .map(|word| self.judge.terms.extract(word, 0, width.bits()));
                self.same(source, module, || "the value written to the device".into())?;
                Ok(Value::new())
            }
            (Point::Event(ir::Instr::Let(ir::Let { value, op: ir::Op::DeviceLoad(load), .. })), None)
                if load.width.bytes() == width.bytes() =>
            {
                self.same(address, self.word(load.address), || "the device's address".into())?;
                let word = symbolic::fresh(&mut self.judge.terms, width);
                self.words[value.index()] = symbolic::extend(&mut self.judge.terms, load.width, word);
                Ok(smallvec![word])
            }
            _ => Err(self
                .out_of_step(&format!("reaches a {}-bit device register", width.bits()), point)
                .into()),
        }
    }
}
