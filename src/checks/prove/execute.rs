//! Executes expressions, raising the obligation of each form.
//!
//! Claim: each arm gives the value and the effect that the language gives its form, and raises every
//! obligation that the language asks of it before using what that guards.

use super::failure::{Claim, Reason, Suspect};
use super::state::{Prover, Root};
use super::value::{LENGTHS, Value, range_of};
use sysi_ir::operator::{Connective, Conversion, Op, UnaryOp};
use sysi_ir::tree::checked::*;
use sysi_ir::{Code, Span, Type};
use sysi_smt::{Sort, Term};

impl<'a> Prover<'a, '_> {
    /// The value of an expression, or `None` if control does not come out of it.
    pub fn run(&mut self, expr: Expr<'a>) -> Option<Value> {
        Some(match expr {
            Expr::Int(literal) => Value::number(self.terms, literal.ty.into(), literal.value),
            Expr::Bool(literal) => Value::Leaf(literal.value.into()),
            Expr::Var(&Var { name, .. }) | Expr::Move(&Move { name, .. }) => {
                self.variable(Root::Variable(name))
            }
            Expr::Read(read) => {
                let location = self.place_operands(read.place)?;
                self.read_typed(&location, read.ty)
            }
            Expr::Len(len) => {
                let location = self.place_operands(len.place)?;
                Value::Leaf(self.read_typed(&location, len.container).length(self.terms))
            }
            Expr::Let(binding) => {
                let value = self.run(binding.value)?;
                self.declare(Root::Variable(binding.name), binding.ty, value);
                Value::Unit
            }
            Expr::Set(&Set { ty, place, value, .. }) | Expr::Replace(&Replace { ty, place, value, .. }) => {
                let (location, value) = (self.place_operands(place)?, self.run(value)?);
                let old = if let Expr::Replace(_) = expr {
                    self.read_typed(&location, ty)
                } else {
                    self.find(&location)
                };
                self.write(&location, value);
                if let Expr::Replace(_) = expr { old } else { Value::Unit }
            }
            Expr::Do(block) => self.in_body(|prover| prover.run_forms(block.body, Prover::run))?,
            Expr::Discard(&Discard { value, .. }) | Expr::Free(&Free { value, .. }) => {
                self.run(value).map(|_| Value::Unit)?
            }
            Expr::If(choice) => {
                let test = self.run(choice.test)?.term();
                self.fork(
                    test,
                    choice.ty,
                    |prover| prover.run(choice.then),
                    |prover| prover.run(choice.otherwise),
                )?
            }
            Expr::Loop(looping) => self.run_loop(looping)?,
            Expr::Break(exit) => return self.leave_loop(exit.span),
            Expr::Continue(exit) => return self.next_turn(exit.span),
            Expr::Return(exit) => {
                let value = exit.value.map_or(Some(Value::Unit), |value| self.run(value))?;
                self.finish(value, exit.span);
                return None;
            }
            Expr::Binary(binary) => Value::Leaf(self.run_binary(binary)?),
            Expr::Unary(unary) => {
                let operand = self.run(unary.operand)?.term();
                let result = self.unary(unary.op, operand);
                if unary.op == UnaryOp::Negate {
                    let shown = [(unary.operand.span(), operand)];
                    return Some(Value::Leaf(self.must_fit(result, unary.ty, unary.span, &shown)));
                }
                Value::Leaf(result)
            }
            Expr::Logic(logic) => self.run_logic(logic.op, logic.operands)?,
            Expr::Convert(convert) => Value::Leaf(self.run_convert(convert)?),
            Expr::Float(node) => {
                let operands =
                    node.operands.iter().map(|&it| Some(self.run(it)?.term())).collect::<Option<Vec<_>>>()?;
                Value::Leaf(self.run_float(node.op, &operands))
            }
            Expr::New(new) => {
                let parts = new.parts.iter().map(|&part| self.run(part)).collect::<Option<_>>()?;
                self.aggregate(new.ty, parts)
            }
            Expr::Zero(zero) => Value::zero(self.terms, self.index, zero.ty),
            Expr::Allocate(allocate) => {
                let length = self.run(allocate.length)?.term();
                let fits = self.terms.lies_in(length, LENGTHS);
                let shown = [(allocate.length.span(), length)];
                self.oblige(fits, || Claim::new(Code::Bounds, allocate.span, Reason::Length, &shown));
                Value::Buffer(
                    length,
                    Value::zero(self.terms, self.index, allocate.ty).elements().clone().into(),
                )
            }
            // Nothing is known of where anything lies.
            Expr::Displace(&Displace { ty, base, index, .. }) => self
                .run(base)
                .and_then(|_| self.run(index))
                .map(|_| Value::fresh(self.terms, self.index, ty, 0))?,
            Expr::DmaAddress(_) => Value::fresh(self.terms, self.index, Type::Address, 0),
            Expr::MmioRead(read) => {
                self.run(read.address).map(|_| self.fresh(read.ty.into(), 0, Suspect::Device(read.span)))?
            }
            Expr::MmioWrite(write) => {
                self.run(write.address).and_then(|_| self.run(write.value)).map(|_| Value::Unit)?
            }
            Expr::SuchThat(node) => {
                let value = self.run(node.value)?;
                self.declare(Root::Variable(node.name), node.ty, value);
                self.run_proof(node.proof).map(|_| self.variable(Root::Variable(node.name)))?
            }
            Expr::Atomic(atomic) => self.run_atomic(atomic)?,
            Expr::Call(call) => self.run_call(call)?,
            Expr::Prove(step) => self.run_proof(step.proof)?,
        })
    }

    fn run_forms(
        &mut self,
        forms: &[Expr<'a>],
        run_last: fn(&mut Self, Expr<'a>) -> Option<Value>,
    ) -> Option<Value> {
        let Some((&last, others)) = forms.split_last() else { return Some(Value::Unit) };
        others.iter().try_for_each(|&form| self.run(form).map(drop))?;
        run_last(self, last)
    }

    /// Runs the body of a function or a loop. What that reveals also serves what is proved at its end.
    pub fn run_revealing(&mut self, body: Expr<'a>) -> Option<Value> {
        if let Expr::Do(block) = body {
            self.run_forms(block.body, Prover::run_revealing)
        } else {
            self.run(body)
        }
    }

    /// A struct or an array from its parts. Ghost fields that are not given are zero.
    pub fn aggregate(&mut self, ty: Type, mut parts: Vec<Value>) -> Value {
        let ghosts = self.index.members(ty).iter().skip(parts.len());
        parts.extend(ghosts.map(|ghost| Value::zero(self.terms, self.index, ghost.ty)));
        Value::aggregate(self.terms, ty, parts)
    }

    /// No run goes on from a result that cannot fit, so an unknown stands for it rather than a number
    /// that later steps would make ever larger.
    fn must_fit(&mut self, result: Term, ty: Type, span: Span, shown: &[(Span, Term)]) -> Term {
        let Some(scalar) = ty.scalar().filter(|scalar| !scalar.is_word()) else { return result };
        let fits = self.terms.lies_in(result, range_of(scalar));
        self.oblige(fits, || Claim::new(Code::Overflow, span, Reason::Fits(scalar), shown));
        if fits == Term::FALSE { self.terms.fresh_within(Sort::Int, range_of(scalar)) } else { result }
    }

    fn run_binary(&mut self, binary: &Binary<'a>) -> Option<Term> {
        let Binary { span, op, ty, lhs, rhs } = *binary;
        let (a, b) = (self.run(lhs)?.term(), self.run(rhs)?.term());
        let shown = [(lhs.span(), a), (rhs.span(), b)];
        match op {
            Op::Div | Op::Rem => {
                let divides = self.terms.is_non_zero(b);
                self.oblige(divides, || Claim::new(Code::DivZero, span, Reason::Divisor, &shown[1..]));
                // Only the least value over -1 has a quotient that does not fit.
                if let Some(scalar) = ty.scalar().filter(|scalar| scalar.is_signed()) {
                    let (least, minus_one) = (self.terms.int(scalar.least()), self.terms.int(-1));
                    let (above_least, other) = (self.terms.lt(least, a), self.terms.ne(b, minus_one));
                    let fits = self.terms.or(above_least, other);
                    self.oblige(fits, || Claim::new(Code::Overflow, span, Reason::Quotient(scalar), &shown));
                }
            }
            Op::Shl | Op::Shr => {
                let width = ty.scalar().map_or(64, |ty| ty.bits());
                let fits = self.count_fits(width, b);
                self.oblige(fits, || Claim::new(Code::Shift, span, Reason::Count(width), &shown[1..]));
            }
            Op::Add
            | Op::Sub
            | Op::Mul
            | Op::Min
            | Op::Max
            | Op::And
            | Op::Or
            | Op::Xor
            | Op::Lt
            | Op::Le
            | Op::Gt
            | Op::Ge
            | Op::Eq
            | Op::Ne => {}
        }
        let result = self.binary(op, a, b);
        if op == Op::Mul {
            self.note_hard(span, result);
        }
        if let (Op::And | Op::Or | Op::Xor, Some(scalar)) = (op, ty.scalar().filter(|ty| !ty.is_word())) {
            // No bit is set that neither operand has room for.
            let fits = self.terms.lies_in(result, range_of(scalar));
            self.assume(fits);
        }
        let may_overflow = matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Shl);
        Some(if may_overflow { self.must_fit(result, ty, span, &shown) } else { result })
    }

    fn run_logic(&mut self, op: Connective, operands: &[Expr<'a>]) -> Option<Value> {
        let Some((&first, rest)) = operands.split_first() else {
            return Some(Value::Leaf((op == Connective::And).into()));
        };
        let value = self.run(first)?;
        if rest.is_empty() {
            return Some(value);
        }
        let goes_on = if op == Connective::Or { self.terms.not(value.term()) } else { value.term() };
        let settled = Value::Leaf((op != Connective::And).into());
        self.fork(goes_on, Type::Bool, |prover| prover.run_logic(op, rest), |_| Some(settled))
    }

    fn run_convert(&mut self, convert: &Convert<'a>) -> Option<Term> {
        let Convert { span, how, to, operand, .. } = *convert;
        let value = self.run(operand)?.term();
        if how == Conversion::Wrap {
            return Some(self.wrapped(value, to));
        }
        let number = self.number(value);
        let widens =
            matches!(self.terms.sort(value), Sort::Bits(width) if 1i128 << width <= to.greatest() + 1);
        let fits = if widens { Term::TRUE } else { self.terms.lies_in(number, range_of(to)) };
        self.oblige(fits, || {
            Claim::new(Code::Conversion, span, Reason::Converts(to), &[(operand.span(), value)])
        });
        Some(if to.is_word() { self.wrapped(value, to) } else { number })
    }
}
