//! The types of expressions and places, up to `slotted`.
//!
//! Claim: an expression that passes has the type that is returned, or never ends. Each form's stated types are compared
//! with those of its operands, and code can name no ghost.

use super::*;
use crate::ir::tree::{Connective, Op};
use crate::ir::{Mode, Scalar};

fn is_address(ty: Type) -> bool {
    matches!(ty, Type::Address | Type::Device(_) | Type::Scalar(Scalar::Wsize32 | Scalar::Wsize64))
}

impl<'a> Scope<'_, 'a> {
    pub(super) fn check(&mut self, expr: Expr<'a>, wanted: Type) -> Checked {
        expect(self.expr(expr)?, wanted, expr.span())
    }

    /// The type of the value that a function of this result gives, once aggregates go through memory.
    pub(super) fn returned(&self, result: Type) -> Type {
        if result.is_aggregate() && self.dialect >= Dialect::Slotted { Type::Unit } else { result }
    }

    pub(super) fn integer(&mut self, expr: Expr<'a>) -> Checked {
        require(
            matches!(self.expr(expr)?, Type::Scalar(_) | Type::Never),
            expr.span(),
            "expected an integer or a word",
        )
    }

    fn address(&mut self, expr: Expr<'a>) -> Checked {
        self.expr(expr)
            .and_then(|ty| require(is_address(ty) || ty == Type::Never, expr.span(), "expected an address"))
    }

    pub(super) fn place_of(&mut self, place: Place<'a>, wanted: Type) -> Checked {
        expect(self.place(place)?, wanted, place.span())
    }

    fn value_in(&mut self, place: Place<'a>, ty: Type) -> Checked {
        require(self.returned(ty) == ty, place.span(), "a struct or array is no longer a value")?;
        require(
            !matches!(place, Place::Slice(_)),
            place.span(),
            "a slice is neither read nor written whole",
        )?;
        self.place_of(place, ty)
    }

    /// Checks a loop, and says whether it can be left.
    pub(super) fn repeat(
        &mut self,
        test: Expr<'a>,
        clauses: &[Clause<'a>],
        body: impl FnOnce(&mut Self) -> Checked,
    ) -> Checked<bool> {
        self.clauses(clauses)?;
        self.loops
            .push(!matches!(test, Expr::Bool(Bool { value: true, .. }) | Expr::Word(Word { value: 1, .. })));
        body(self)?;
        Ok(self.loops.pop() == Some(true))
    }

    pub(super) fn leave_turn(&mut self, span: Span, breaks: bool) -> Checked {
        self.loops.last_mut().map_or_else(
            || invalid(span, "this is outside any loop"),
            |left| {
                *left |= breaks;
                Ok(())
            },
        )
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "any other is only walked")]
    fn statement(&mut self, form: Expr<'a>) -> Checked<Type> {
        match form {
            Expr::Let(node) => {
                require(
                    self.returned(node.ty) == node.ty,
                    node.span,
                    "a struct or array is no longer a value",
                )?;
                self.check(node.value, self.stored(node.ty, node.span)?)?;
                self.declare(node.name, node.ty, false, node.span)?;
            }
            Expr::Prove(node) => self.proof(node.proof)?,
            _ => return self.expr(form),
        }
        Ok(Type::Unit)
    }

    pub(super) fn slot(&mut self, node: &Slot) -> Checked {
        let is_new = self.slots.insert(node.name, self.stored(node.ty, node.span)?).is_none();
        require(is_new, node.span, "this slot is declared twice")
    }

    fn operator(&mut self, span: Span, op: Op, ty: Type, operands: &[Expr<'a>]) -> Checked<Type> {
        require(operates_on(op, ty) && ty != Type::Int, span, "the operator is not defined on this type")?;
        match operands {
            &[value, count] if op.is_shift() => self.check(value, ty).and_then(|()| self.integer(count))?,
            [_, _, ..] if !op.is_shift() => {
                operands.iter().try_for_each(|&operand| self.check(operand, ty))?
            }
            _ => return invalid(span, "this operator has the wrong number of operands"),
        }
        Ok(op.result(ty))
    }

    fn call(&mut self, span: Span, callee: Name, args: &[Arg<'a>]) -> Checked<Type> {
        let (params, result) =
            self.callee(callee, |decl| matches!(decl, Decl::Fn(_) | Decl::Extern(_)), span)?;
        require(params.len() == args.len(), span, "this call has the wrong number of arguments")?;
        for (param, &arg) in params.iter().zip(args) {
            match (param.mode, arg) {
                (Mode::Value, Arg::Value(arg)) if self.returned(param.ty) == param.ty => {
                    self.check(arg.value, param.ty)?
                }
                (Mode::Value, Arg::Give(arg)) if arg.ty == param.ty && arg.ty.is_aggregate() => {
                    self.place_of(arg.place, param.ty)?
                }
                (mode, Arg::Lend(arg))
                    if mode == arg.mode && mode != Mode::Value && lends_as(arg.ty, param.ty) =>
                {
                    expect(self.place(arg.place)?, arg.ty, arg.span)?;
                }
                _ => {
                    return invalid(arg.span(), format!("this is no `{} {}` argument", param.mode, param.ty));
                }
            }
        }
        Ok(result)
    }

    pub(super) fn expr(&mut self, expr: Expr<'a>) -> Checked<Type> {
        let span = expr.span();
        let unit = |checked: Checked| checked.map(|()| Type::Unit);
        let ending = |is_left| if is_left { Type::Unit } else { Type::Never };
        match expr {
            Expr::Int(node) => {
                require(node.ty.holds(node.value), span, "this literal does not fit").map(|()| node.ty.into())
            }
            Expr::Bool(_) => Ok(Type::Bool),
            Expr::Var(&Var { name, .. }) | Expr::Move(&Move { name, .. }) => self.variable(name, false, span),
            Expr::Read(node) => self.value_in(node.place, node.ty).map(|()| node.ty),
            Expr::Len(node) => element(node.container, span)
                .and_then(|_| self.place_of(node.place, node.container))
                .map(|()| Type::I64),
            Expr::Elements(node) => require(node.container.is_pair(), span, "expected a buffer or cells")
                .and_then(|()| self.place_of(node.place, node.container))
                .map(|()| Type::Address),
            Expr::Let(_) | Expr::Prove(_) => {
                invalid(span, format!("`{}` must stand directly in a `do`", expr.keyword()))
            }
            Expr::Slot(node) => unit(self.slot(node)),
            Expr::Set(node) => {
                unit(self.value_in(node.place, node.ty).and_then(|()| self.check(node.value, node.ty)))
            }
            Expr::Replace(node) => self
                .place_of(node.place, node.ty)
                .and_then(|()| self.check(node.value, node.ty))
                .map(|()| node.ty),
            Expr::Copy(node) => {
                unit(self.place_of(node.to, node.ty).and_then(|()| self.place_of(node.from, node.ty)))
            }
            Expr::Clear(node) => unit(self.place_of(node.place, node.ty)),
            Expr::Do(node) => self.scoped(|this| {
                node.body.iter().try_fold(Type::Unit, |before, &form| {
                    require(!before.has_value(), span, "a value is dropped without `discard`")
                        .and_then(|()| this.statement(form))
                })
            }),
            Expr::Within(node) => self
                .expr(node.value)
                .and_then(|ty| require(ty.scalar().is_some(), span, "expected a number").map(|()| ty)),
            Expr::Discard(node) => unit(self.check(node.value, self.stored(node.ty, span)?)),
            Expr::If(node) => {
                self.choice(node.ty, &[Arm { span, test: node.test, body: node.then }], node.otherwise)
            }
            Expr::Cond(node) => self.choice(node.ty, node.arms, node.otherwise),
            Expr::When(node) => {
                unit(self.check(node.test, Type::Bool).and_then(|()| self.check(node.body, Type::Unit)))
            }
            Expr::While(node) => {
                self.check(node.test, Type::Bool)?;
                self.repeat(node.test, node.clauses, |this| this.check(node.body, Type::Unit)).map(ending)
            }
            Expr::Loop(node) => {
                self.check(node.test, Type::Bool).and_then(|()| self.check(node.step, Type::Unit))?;
                self.repeat(node.test, node.clauses, |this| this.check(node.body, Type::Unit)).map(ending)
            }
            Expr::For(node) => self.scoped(|this| {
                this.check(node.lo, node.ty.into()).and_then(|()| this.check(node.hi, node.ty.into()))?;
                node.visited
                    .into_iter()
                    .chain([node.index])
                    .try_for_each(|name| this.declare(name, node.ty.into(), false, span))?;
                this.repeat(node.lo, node.clauses, |this| this.check(node.body, Type::Unit))
                    .map(|_| Type::Unit)
            }),
            Expr::Defer(node) => self
                .check(node.action, Type::Unit)
                .and_then(|()| self.check(node.body, node.ty))
                .map(|()| node.ty),
            Expr::Borrow(node) => self.scoped(|this| {
                this.place_of(node.place, node.ty)
                    .and_then(|()| this.declare(node.name, node.ty, false, span))?;
                this.check(node.body, node.result).map(|()| node.result)
            }),
            Expr::SuchThat(node) => self.scoped(|this| {
                this.check(node.value, node.ty)?;
                if node.ty.has_value() {
                    this.declare(node.name, node.ty, true, span)?;
                }
                this.proof(node.proof).map(|()| node.ty)
            }),
            Expr::Dissolve(node) => unit(self.check(node.value, self.stored(node.ty, span)?)),
            Expr::Break(_) | Expr::Continue(_) => {
                self.leave_turn(span, matches!(expr, Expr::Break(_))).map(|()| Type::Never)
            }
            Expr::Return(node) => {
                let found = node.value.map_or(Ok(Type::Unit), |value| self.expr(value))?;
                expect(found, self.returned(self.result.unwrap_or(Type::Never)), span).map(|()| Type::Never)
            }
            Expr::Binary(node) => self.operator(span, node.op, node.ty, &[node.lhs, node.rhs]),
            Expr::Chain(node) => self.operator(span, node.op, node.ty, node.operands),
            Expr::Unary(node) => {
                require(
                    unary_operates_on(node.op, node.ty) && node.ty != Type::Int,
                    span,
                    "the operator is not defined on this type",
                )?;
                self.check(node.operand, node.ty).map(|()| node.ty)
            }
            Expr::Logic(node) => {
                require(
                    !node.operands.is_empty() && (node.op != Connective::Implies || node.operands.len() == 2),
                    span,
                    "this operator has the wrong number of operands",
                )?;
                node.operands
                    .iter()
                    .try_for_each(|&operand| self.check(operand, Type::Bool))
                    .map(|()| Type::Bool)
            }
            Expr::Convert(node) => {
                require(
                    matches!(node.from, Type::Scalar(_) | Type::Bool),
                    span,
                    "only a number or a `bool` converts",
                )?;
                self.check(node.operand, node.from).map(|()| node.to.into())
            }
            Expr::Float(node) => {
                require(
                    node.operands.len() == node.op.arity(),
                    span,
                    "this operator has the wrong number of operands",
                )?;
                node.operands
                    .iter()
                    .try_for_each(|&operand| self.check(operand, node.op.operand()))
                    .map(|()| node.op.result())
            }
            Expr::New(node) => {
                let (layouts, ty) = (self.layouts, self.stored(node.ty, span)?);
                let count = layouts.parts(ty).take(node.parts.len() + 1).count();
                require(
                    ty.is_aggregate() && count == node.parts.len(),
                    span,
                    "`new` takes every part of a struct or array",
                )?;
                node.parts
                    .iter()
                    .zip(layouts.parts(ty))
                    .try_for_each(|(&part, (_, ty))| self.check(part, ty))
                    .map(|()| ty)
            }
            Expr::Zero(node) => self.stored(node.ty, span),
            Expr::Allocate(&Allocate { ty, length, .. }) | Expr::Buffer(&Buffer { ty, length, .. }) => {
                require(ty.is_pair(), span, "expected a buffer or cells")?;
                if let Expr::Buffer(node) = expr {
                    self.check(node.address, Type::Address)?;
                }
                self.check(length, Type::I64).and_then(|()| self.stored(ty, span))
            }
            Expr::Null(_) => Ok(Type::Address),
            Expr::Free(node) => {
                require(
                    self.layouts.is_owning(self.stored(node.ty, span)?)
                        && (node.ty.is_pair() || self.layouts.frees_by_fields(node.ty)),
                    span,
                    "only an owning value with no enum or owning elements in it is freed at once",
                )?;
                unit(self.check(node.value, node.ty))
            }
            Expr::Displace(node) => {
                require(is_address(node.ty), span, "this gives an address")?;
                self.address(node.base).and_then(|()| self.integer(node.index)).map(|()| node.ty)
            }
            Expr::DmaAddress(node) => self.data(node.name, None, span).map(|_| Type::Address),
            Expr::MmioRead(node) => self.address(node.address).map(|()| node.ty.into()),
            Expr::MmioWrite(node) => {
                unit(self.address(node.address).and_then(|()| self.check(node.value, node.ty.into())))
            }
            Expr::Atomic(node) => self
                .place_of(node.place, node.owner)
                .and_then(|()| self.check(node.body, node.ty))
                .map(|()| node.ty),
            Expr::Call(node) => {
                let result = self.call(span, node.callee, node.args)?;
                require(self.returned(result) == result, span, "this result needs `call-into`")
                    .map(|()| result)
            }
            Expr::CallInto(node) => {
                let result = self.call(span, node.callee, node.args)?;
                unit(
                    require(result.is_aggregate(), span, "this result needs `call`")
                        .and_then(|()| self.place_of(node.to, result)),
                )
            }
            Expr::The(&The { ty, value, .. }) | Expr::Narrow(&Narrow { ty, value, .. }) => {
                self.check(value, self.stored(ty, span)?).map(|()| ty)
            }
            Expr::Relabel(node) => {
                require(
                    node.ty.scalar().is_some() || node.ty == Type::Bool,
                    span,
                    "expected a number or a `bool`",
                )?;
                self.check(node.value, node.ty).map(|()| node.ty)
            }
            Expr::Make(node) => self.make(node),
            Expr::Is(node) => {
                let (owner, _) = self.variant(node.owner, node.variant, span)?;
                self.place_of(node.place, owner.ty()).map(|()| Type::Bool)
            }
            Expr::CodeOf(node) => {
                let owner = self.codes(node.owner, span)?;
                self.check(node.operand, owner.ty()).map(|()| owner.tag.into())
            }
            Expr::OfCode(node) => self.index(node.code).and_then(|()| Ok(self.codes(node.owner, span)?.ty())),
            Expr::Try(node) => self.attempt(node),
            Expr::Match(node) => self
                .place_of(node.subject, node.of)
                .and_then(|()| self.cases(span, node.ty, node.of, node.cases)),
            Expr::Switch(node) => self.switch(node),
            Expr::Abs(node) => self.check(node.operand, node.ty.into()).map(|()| node.ty.into()),
            Expr::Rotate(node) => {
                require(node.ty.is_word(), span, "only a word is rotated")?;
                self.check(node.word, node.ty.into())
                    .and_then(|()| self.index(node.count))
                    .map(|()| node.ty.into())
            }
            Expr::Saturate(node) => self.check(node.operand, node.from.into()).map(|()| node.to.into()),
            Expr::Equal(node) => self.equal(node),
            Expr::FreeAll(node) => {
                require(
                    self.layouts.is_owning(self.stored(node.ty, span)?),
                    span,
                    "expected an owning value",
                )?;
                unit(self.check(node.value, node.ty))
            }
            Expr::LoadBytes(node) => self.bytes(node.container, node.row, node.at).map(|()| node.ty.into()),
            Expr::StoreBytes(node) => unit(
                self.bytes(node.container, node.row, node.at)
                    .and_then(|()| self.check(node.value, node.ty.into())),
            ),
            Expr::Bind(_)
            | Expr::Assign(_)
            | Expr::Values(_)
            | Expr::SlotAddress(_)
            | Expr::DataAddress(_)
            | Expr::TextAddress(_)
            | Expr::Advance(_)
            | Expr::Load(_)
            | Expr::Store(_)
            | Expr::CopyBytes(_)
            | Expr::ClearBytes(_)
            | Expr::Invoke(_)
            | Expr::Word(_)
            | Expr::Compute(_)
            | Expr::ComputeFloat(_)
            | Expr::Sext(_)
            | Expr::CallWords(_) => {
                invalid(span, format!("`{}` works on words, not on typed values", expr.keyword()))
            }
        }
    }

    fn choice(&mut self, ty: Type, arms: &[Arm<'a>], otherwise: Expr<'a>) -> Checked<Type> {
        if ty.has_value() {
            self.stored(ty, otherwise.span())?;
        }
        arms.iter()
            .try_for_each(|arm| self.check(arm.test, Type::Bool).and_then(|()| self.check(arm.body, ty)))?;
        self.check(otherwise, ty).map(|()| ty)
    }

    pub(super) fn place(&mut self, place: Place<'a>) -> Checked<Type> {
        let span = place.span();
        let known = |found: Option<Type>| found.map_or_else(|| invalid(span, "there is no such place"), Ok);
        match place {
            Place::Var(node) => self.variable(node.name, false, span),
            Place::Text(_) => Ok(Type::TEXT),
            Place::Const(&PlaceConst { name, .. }) | Place::Data(&PlaceData { name, .. }) => {
                self.data(name, Some(false), span)
            }
            Place::Global(node) => self.data(node.name, Some(true), span),
            Place::Field(node) => self
                .place_of(node.base, Type::Struct(node.owner))
                .and_then(|()| self.field(Type::Struct(node.owner), node.name, span)),
            Place::Element(node) => {
                self.place_of(node.base, node.container).and_then(|()| self.index(node.index))?;
                element(node.container, span)
            }
            Place::Slice(node) => {
                self.place_of(node.base, node.container)?;
                self.check(node.lo, Type::I64).and_then(|()| self.check(node.hi, Type::I64))?;
                slice(node.container, span)
            }
            Place::Temp(node) => self.check(node.value, self.stored(node.ty, span)?).map(|()| node.ty),
            Place::Slot(node) => known(self.slots.get(&node.name).copied()),
            Place::Pointee(node) => {
                known(self.params.iter().find(|param| param.name == node.name).map(|param| param.ty))
            }
            Place::Result(_) => known(self.result.filter(|ty| ty.is_aggregate())),
        }
    }
}
