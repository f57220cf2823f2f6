//! Evaluates expressions.

use smallvec::smallvec;

use super::values::number;
use super::*;
use sysi_ir::tree::operator_failure;

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn word(&mut self, expr: Expr<'a>) -> Run<i64> {
        Ok(self.expr(expr)?[0])
    }

    pub(super) fn all(&mut self, exprs: &[Expr<'a>]) -> Run {
        exprs.iter().try_fold(Words::new(), |mut words, &expr| {
            words.extend(self.expr(expr)?);
            Ok(words)
        })
    }

    pub(super) fn expr(&mut self, expr: Expr<'a>) -> Run {
        let one = |word: i64| smallvec![word];
        match expr {
            Expr::Int(node) => Ok(one(node.value as i64)),
            Expr::Word(node) => Ok(one(node.value)),
            Expr::Bool(node) => Ok(one(node.value.into())),
            Expr::Var(&Var { span, name }) | Expr::Move(&Move { span, name }) => {
                self.read(span, self.frame.variables[&name])
            }
            Expr::Read(node) => self.locate(node.place, node.ty).and_then(|cell| self.read(node.span, cell)),
            Expr::Do(node) => node.body.iter().try_fold(Words::new(), |_, &form| self.expr(form)),
            Expr::If(node) => self
                .word(node.test)
                .and_then(|test| self.expr(if test != 0 { node.then } else { node.otherwise })),
            Expr::Binary(node) => {
                let (lhs, rhs) = (self.word(node.lhs)?, self.word(node.rhs)?);
                self.apply(node.span, node.op, node.ty, &[lhs, rhs]).map(one)
            }
            Expr::Compute(node) => {
                let (lhs, rhs) = (self.word(node.lhs)?, self.word(node.rhs)?);
                node.op
                    .apply(lhs, rhs)
                    .map(one)
                    .ok_or_else(|| broken(Code::DivZero, node.span, "division by zero"))
            }
            Expr::Call(node) => self.call(node.span, node.callee, None, node.args),
            Expr::Invoke(&Invoke { span, callee, args, .. })
            | Expr::CallWords(&CallWords { span, callee, args, .. }) => {
                self.all(args).and_then(|words| self.call_words(span, callee, &words))
            }
            _ => self.other(expr),
        }
    }

    pub(super) fn apply(&self, span: Span, op: sysi_ir::tree::Op, ty: Type, words: &[i64]) -> Run<i64> {
        let numbers: smallvec::SmallVec<[i128; 2]> = words.iter().map(|&word| number(word, ty)).collect();
        let describe =
            || numbers.iter().fold(format!("({op}"), |text, number| format!("{text} {number}")) + ")";
        op.apply_chain(ty, &numbers)
            .map(|result| result as i64)
            .map_err(|code| broken(code, span, operator_failure(code, &describe(), ty)))
    }

    /// The forms that give a value, but for the commonest.
    #[inline(never)]
    fn other(&mut self, expr: Expr<'a>) -> Run {
        let span = expr.span();
        let word = match expr {
            Expr::Null(_) => 0,
            Expr::Len(node) => {
                self.locate(node.place, node.container).and_then(|cell| self.elements(span, cell))?[1]
            }
            Expr::Elements(node) => {
                self.locate(node.place, node.container).and_then(|cell| self.elements(span, cell))?[0]
            }
            Expr::Chain(node) => {
                self.all(node.operands).and_then(|words| self.apply(span, node.op, node.ty, &words))?
            }
            Expr::Unary(&Unary { op, ty, operand, .. }) => {
                let operand = number(self.word(operand)?, ty);
                op.apply(ty, operand).map_err(|code| {
                    broken(code, span, operator_failure(code, &format!("(- {operand})"), ty))
                })? as i64
            }
            Expr::Convert(&Convert { how, to, from, operand, .. }) => {
                let operand = number(self.word(operand)?, from);
                how.apply(to, operand).map_err(|code| {
                    broken(code, span, operator_failure(code, &operand.to_string(), to.into()))
                })? as i64
            }
            Expr::Logic(node) => {
                node.op.apply(node.operands, |&operand| self.word(operand).map(|word| word != 0))?.into()
            }
            Expr::Float(&Float { op, operands, .. })
            | Expr::ComputeFloat(&ComputeFloat { op, operands, .. }) => {
                let word =
                    op.on_words(operands.iter().map(|&operand| self.word(operand)).collect::<Run<Vec<_>>>()?);
                // A typed word is not sign-extended.
                if let (Expr::Float(_), Some(ty)) = (expr, op.result().scalar()) {
                    ty.width().extend(word)
                } else {
                    word
                }
            }
            Expr::Sext(node) => node.width.extend(self.word(node.operand)?),
            Expr::Within(node) => match self.word(node.value)? {
                word if (node.lo..=node.hi).contains(&word) => word,
                word => return Err(Halt::trap(span, format!("{word} is outside the stated range")).into()),
            },
            Expr::MmioRead(node) => {
                self.word(node.address).and_then(|address| self.read_device(span, node.ty.into(), address))?
            }
            Expr::SlotAddress(node) => self.slot(span, node.name)?,
            Expr::DataAddress(&DataAddress { name, .. }) | Expr::DmaAddress(&DmaAddress { name, .. }) => {
                self.data(span, name)?.address
            }
            Expr::TextAddress(node) => self.text(span, node.bytes)?[0],
            Expr::Advance(&Advance { address: base, index, stride, .. })
            | Expr::Displace(&Displace { base, index, stride, .. }) => {
                self.word(base)?.wrapping_add(self.word(index)?.wrapping_mul(stride.into()))
            }
            Expr::Load(node) => self.word(node.address).and_then(|base| {
                self.load(span, base.wrapping_add(node.offset.into()), self.layouts.width(node.ty))
            })?,
            Expr::Is(node) => self.is(node)?.into(),
            Expr::CodeOf(node) => self.word(node.operand)?,
            Expr::OfCode(node) => self.of_code(node)?,
            Expr::Abs(node) => self.abs(node)?,
            Expr::Rotate(node) => self.rotate(node)?,
            Expr::Saturate(&Saturate { to, from, operand, .. }) => {
                number(self.word(operand)?, from.into()).clamp(to.least(), to.greatest()) as i64
            }
            Expr::Equal(node) => self.equal(node)?.into(),
            Expr::LoadBytes(node) => self.load_bytes(node)?,
            Expr::The(&The { value, .. })
            | Expr::Narrow(&Narrow { value, .. })
            | Expr::Relabel(&Relabel { value, .. }) => {
                return self.expr(value);
            }
            Expr::Make(node) => return self.make(node),
            Expr::Try(node) => return self.attempt(node),
            Expr::Match(node) => {
                return self.locate(node.subject, node.of).and_then(|it| self.choose(span, it, node.cases));
            }
            Expr::Switch(node) => return self.choose(span, self.frame.variables[&node.name], node.cases),
            Expr::Values(node) => return self.all(node.words),
            Expr::Buffer(node) => return self.all(&[node.address, node.length]),
            Expr::New(node) => return self.construct(node),
            Expr::Zero(node) => return Ok(self.zero(node.ty)),
            Expr::Allocate(node) => {
                return self.word(node.length).and_then(|length| self.allocate(span, node.ty, length));
            }
            Expr::Replace(node) => {
                let (cell, value) = self.assignment(node.place, node.ty, node.value)?;
                return self.read(span, cell).and_then(|old| self.write(span, cell, &value).map(|()| old));
            }
            Expr::Cond(node) => {
                for arm in node.arms {
                    if self.word(arm.test)? != 0 {
                        return self.expr(arm.body);
                    }
                }
                return self.expr(node.otherwise);
            }
            Expr::Defer(node) => {
                let outcome = self.expr(node.body);
                return if matches!(outcome, Err(Unwind::Halt(_))) {
                    outcome
                } else {
                    self.expr(node.action).and(outcome)
                };
            }
            Expr::Borrow(node) => {
                let cell = self.locate(node.place, node.ty)?;
                self.frame.variables.insert(node.name, cell);
                return self.expr(node.body);
            }
            Expr::SuchThat(node) => {
                let value = self.expr(node.value)?;
                if node.ty.has_value() {
                    self.declare(span, node.name, node.ty, &value)?;
                }
                self.check_proof(node.proof)?;
                // The proof may have set a ghost field.
                return if node.ty.is_aggregate() {
                    self.read(span, self.frame.variables[&node.name])
                } else {
                    Ok(value)
                };
            }
            Expr::Atomic(node) => {
                let cell = self.locate(node.place, node.owner)?;
                self.disturb(span, cell)?;
                let saved = self.world.hardware.mask();
                let outcome = self.expr(node.body);
                self.world.hardware.unmask(saved);
                return if matches!(outcome, Err(Unwind::Halt(_))) {
                    outcome
                } else {
                    self.check_shared_invariant(cell).and(outcome)
                };
            }
            _ => return self.statement(expr).map(|()| Words::new()),
        };
        Ok(smallvec![word])
    }

    fn assignment(&mut self, place: Place<'a>, ty: Type, value: Expr<'a>) -> Run<(Cell, Words)> {
        let value = self.prepare(place).and_then(|()| self.expr(value))?;
        Ok((self.find(place, ty)?, value))
    }

    #[inline(never)]
    fn statement(&mut self, expr: Expr<'a>) -> Run<()> {
        let span = expr.span();
        let copy = |this: &mut Self, to, from, size: u32| {
            this.world.memory.copy(to, from, size as usize).ok_or_else(|| Halt::bad_access(span, to).into())
        };
        match expr {
            Expr::Let(node) => {
                self.expr(node.value).and_then(|value| self.declare(span, node.name, node.ty, &value))
            }
            Expr::Bind(&Bind { names, value, .. }) | Expr::Assign(&Assign { names, value, .. }) => names
                .iter()
                .zip(self.expr(value)?)
                .try_for_each(|(&name, word)| self.declare(span, name, Type::I64, &[word])),
            Expr::Set(node) => self
                .assignment(node.place, node.ty, node.value)
                .and_then(|(cell, value)| self.write(span, cell, &value)),
            Expr::Store(node) => {
                let (base, word) = (self.word(node.address)?, self.word(node.value)?);
                self.store(span, base.wrapping_add(node.offset.into()), self.layouts.width(node.ty), word)
            }
            Expr::Slot(node) if self.frame.slots.contains_key(&node.name) => Ok(()),
            Expr::Slot(node) => {
                self.new_cell(span, node.ty).map(|cell| _ = self.frame.slots.insert(node.name, cell.address))
            }
            Expr::Copy(node) => {
                let (to, from) = (self.locate(node.to, node.ty)?, self.locate(node.from, node.ty)?);
                copy(self, to.address, from.address, self.layouts.size(node.ty))
            }
            Expr::CopyBytes(node) => {
                self.all(&[node.to, node.from]).and_then(|both| copy(self, both[0], both[1], node.size))
            }
            Expr::Clear(node) => {
                self.locate(node.place, node.ty).and_then(|cell| self.write(span, cell, &self.zero(node.ty)))
            }
            Expr::ClearBytes(node) => self
                .word(node.address)
                .and_then(|address| self.bytes(span, address, node.size))
                .map(|bytes| bytes.fill(0)),
            Expr::CallInto(node) => self.call(span, node.callee, Some(node.to), node.args).map(drop),
            Expr::Discard(&Discard { value, .. }) | Expr::Dissolve(&Dissolve { value, .. }) => {
                self.expr(value).map(drop)
            }
            Expr::When(node) => self
                .word(node.test)
                .and_then(|test| if test != 0 { self.expr(node.body).map(drop) } else { Ok(()) }),
            Expr::Free(node) => {
                let address =
                    self.expr(node.value).and_then(|value| self.temporary(node, span, node.ty, &value))?;
                self.free(span, Cell { ty: node.ty, address })
            }
            Expr::FreeAll(node) => {
                let address =
                    self.expr(node.value).and_then(|value| self.temporary(node, span, node.ty, &value))?;
                self.free_all(span, Cell { ty: node.ty, address })
            }
            Expr::StoreBytes(node) => self.store_bytes(node),
            Expr::While(node) => {
                self.repeat(span, node.clauses, node.body, |this| this.word(node.test), |_| Ok(()))
            }
            Expr::Loop(node) => self.repeat(
                span,
                node.clauses,
                node.body,
                |this| this.word(node.test),
                |this| this.expr(node.step).map(drop),
            ),
            Expr::For(node) => self.count(node),
            Expr::Break(_) => Err(Unwind::Break),
            Expr::Continue(_) => Err(Unwind::Continue),
            Expr::Return(node) => Err(Unwind::Return(self.all(node.value.as_slice())?)),
            Expr::Prove(node) => self.check_proof(node.proof),
            Expr::MmioWrite(node) => match self.all(&[node.address, node.value])? {
                _ if self.has_adversary() => Ok(()),
                both => Ok(self.world.device_store(span, both[0], node.ty.width(), both[1])?),
            },
            Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Var(_)
            | Expr::Read(_)
            | Expr::Len(_)
            | Expr::Replace(_)
            | Expr::Do(_)
            | Expr::If(_)
            | Expr::Cond(_)
            | Expr::Defer(_)
            | Expr::Borrow(_)
            | Expr::SuchThat(_)
            | Expr::Binary(_)
            | Expr::Chain(_)
            | Expr::Unary(_)
            | Expr::Logic(_)
            | Expr::Convert(_)
            | Expr::Float(_)
            | Expr::ComputeFloat(_)
            | Expr::New(_)
            | Expr::Zero(_)
            | Expr::Allocate(_)
            | Expr::Displace(_)
            | Expr::DmaAddress(_)
            | Expr::MmioRead(_)
            | Expr::Atomic(_)
            | Expr::Call(_)
            | Expr::The(_)
            | Expr::Narrow(_)
            | Expr::Relabel(_)
            | Expr::Make(_)
            | Expr::Is(_)
            | Expr::CodeOf(_)
            | Expr::OfCode(_)
            | Expr::Try(_)
            | Expr::Match(_)
            | Expr::Switch(_)
            | Expr::Abs(_)
            | Expr::Rotate(_)
            | Expr::Saturate(_)
            | Expr::Equal(_)
            | Expr::LoadBytes(_)
            | Expr::Move(_)
            | Expr::Null(_)
            | Expr::Buffer(_)
            | Expr::Elements(_)
            | Expr::Values(_)
            | Expr::SlotAddress(_)
            | Expr::DataAddress(_)
            | Expr::TextAddress(_)
            | Expr::Advance(_)
            | Expr::Load(_)
            | Expr::Within(_)
            | Expr::Invoke(_)
            | Expr::Word(_)
            | Expr::Compute(_)
            | Expr::Sext(_)
            | Expr::CallWords(_) => unreachable!("`{}` gives a value", expr.keyword()),
        }
    }

    fn count(&mut self, node: &For<'a>) -> Run<()> {
        let (span, ty) = (node.span, node.ty.into());
        let (lo, hi) = (number(self.word(node.lo)?, ty), number(self.word(node.hi)?, ty));
        if lo > hi {
            return Err(broken(Code::Range, span, format!("the range is from {lo} to {hi}")));
        }
        let (counter, (first, last, by)) = (
            node.visited.unwrap_or(node.index),
            if node.visited.is_some() { (hi, lo, -1) } else { (lo, hi, 1) },
        );
        self.declare(span, counter, ty, &[first as i64])?;
        let counter = self.frame.variables[&counter];
        let test = |this: &mut Self| {
            let now = this.read(span, counter)?[0];
            this.declare(span, node.index, ty, &[now.wrapping_add(i64::min(by, 0))])?;
            Ok((now != last as i64).into())
        };
        let step = |this: &mut Self| {
            this.read(span, counter).and_then(|now| this.write(span, counter, &[now[0].wrapping_add(by)]))
        };
        self.repeat(span, node.clauses, node.body, test, step)
    }

    fn repeat(
        &mut self,
        span: Span,
        clauses: &[Clause<'a>],
        body: Expr<'a>,
        test: impl std::ops::Fn(&mut Self) -> Run<i64>,
        step: impl std::ops::Fn(&mut Self) -> Run<()>,
    ) -> Run<()> {
        let (mut measure, operands) = (None, self.operands.len());
        loop {
            self.world.step(span)?;
            self.check_loop_head(clauses, &mut measure)?;
            if test(self)? == 0 {
                return Ok(());
            }
            let turn = self.expr(body);
            self.operands.truncate(operands);
            match turn {
                Ok(_) | Err(Unwind::Continue) => step(self)?,
                Err(Unwind::Break) => return Ok(()),
                Err(other) => return Err(other),
            }
        }
    }
}
