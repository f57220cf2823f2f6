//! The types of the forms that stand for others: those on enums, on whole values and on bytes.
//!
//! Claim: each names a variant and fields that its enum has, with operands of their types. No alias is left from
//! `declassified` on.

use super::*;
use crate::abi::Enum;
use crate::ir::tree::Op;
use crate::ir::{Mode, Scalar, Variant};

/// What only shows while a program has its aliases.
pub fn check_struct(
    layouts: &Layouts,
    declared: &FxHashMap<Name, Decl>,
    dialect: Dialect,
    decl: Decl,
) -> Checked {
    let Decl::Struct(node) = decl else { return Ok(()) };
    let ty = Type::Struct(node.name);
    require(
        layouts.base(ty).is_none() || dialect < Dialect::Declassified,
        node.span,
        "this dialect has no aliases",
    )?;
    node.clauses.iter().try_for_each(|clause| {
        let Clause::Predicate(predicate) = clause else { return Ok(()) };
        let fits = matches!(declared.get(&predicate.name), Some(Decl::SpecFn(SpecFn { params: [only], result: Type::Bool, .. }))
            if only.ty == layouts.plain(ty).in_spec());
        require(fits, predicate.span, "expected a `spec` that gives a `bool` for a value of this type")
    })
}

pub fn check_bytes(row: Type, span: Span) -> Checked {
    require(matches!(row.row(), Some(Type::Scalar(Scalar::U8 | Scalar::W8))), span, "expected a row of bytes")
}

impl<'a> Scope<'_, 'a> {
    /// An integer whose type the passes can tell, for as long as they may have to give it a variable.
    pub(super) fn index(&mut self, expr: Expr<'a>) -> Checked {
        match matches!(expr, Expr::Int(_) | Expr::The(_)) || self.dialect >= Dialect::Declassified {
            true => self.integer(expr),
            false => self.check(expr, Type::I64),
        }
    }

    pub(super) fn variant(&self, owner: Name, name: Name, span: Span) -> Checked<(Enum, Vec<Type>)> {
        let found = self.layouts.variant(owner, name);
        let (owner, variant) = found.map_or_else(|| invalid(span, "there is no such variant"), Ok)?;
        Ok((owner, self.layouts.members_of(owner.name, Some(variant)).into_iter().map(|it| it.1).collect()))
    }

    /// An enum whose values are only their codes.
    pub(super) fn codes(&self, owner: Name, span: Span) -> Checked<Enum> {
        let found = self.layouts.as_enum(Type::Struct(owner)).filter(|it| !it.has_fields());
        found.map_or_else(|| invalid(span, "expected an enum with no fields"), Ok)
    }

    pub(super) fn make(&mut self, node: &Make<'a>) -> Checked<Type> {
        let (owner, types) = self.variant(node.owner, node.variant, node.span)?;
        require(types.len() == node.fields.len(), node.span, "`make` takes every field of the variant")?;
        node.fields.iter().zip(types).try_for_each(|(&field, ty)| self.check(field, ty)).map(|()| owner.ty())
    }

    pub(super) fn attempt(
        &mut self,
        &Try { span, owner, good, bad, result, operand }: &Try<'a>,
    ) -> Checked<Type> {
        let ((owner, kept), (_, reason)) =
            (self.variant(owner, good, span)?, self.variant(owner, bad, span)?);
        let (result, returned) = self.variant(result, bad, span)?;
        require(
            good != bad && owner.variants.len() == 2 && kept.len() == 1,
            span,
            "expected an `Option` or a `Result`",
        )?;
        require(
            self.result == Some(result.ty()) && reason == returned,
            span,
            "the function cannot return this",
        )?;
        self.check(operand, owner.ty()).map(|()| kept[0])
    }

    /// Checks a pattern for a value of type `of`, and gives the variables that it binds.
    fn pattern(
        &self,
        span: Span,
        of: Type,
        fits: &[Fit],
        bindings: &[Binding],
    ) -> Checked<Vec<(Name, Type)>> {
        let key = self.layouts.as_enum(of).map_or(of, |owner| owner.tag.into());
        let holds = |number| match key.scalar() {
            Some(scalar) => scalar.holds(number),
            None => key == Type::Int || key == Type::Bool && (0..=1).contains(&number),
        };
        let is_sound =
            !fits.is_empty() && fits.iter().all(|it| it.lo <= it.hi && holds(it.lo) && holds(it.hi));
        require(is_sound, span, "expected some ranges of values of the subject")?;
        let is_fitted = |it: &Variant| matches!(fits, &[Fit { lo, hi }] if lo == hi && lo == it.code.into());
        let only = self
            .layouts
            .as_enum(of)
            .and_then(|owner| Some((owner, owner.variants.iter().copied().find(is_fitted)?)));
        let fields = only.map_or(Vec::new(), |(owner, it)| self.layouts.members_of(owner.name, Some(it)));
        let bound = |binding: &Binding| match fields.iter().find(|it| it.0 == binding.field) {
            Some(&(_, ty)) if bindings.iter().filter(|it| it.field == binding.field).count() == 1 => {
                Ok((binding.name, ty))
            }
            Some(_) | None => invalid(span, "a case binds fields of the one variant that it fits, each once"),
        };
        bindings.iter().map(bound).collect()
    }

    pub(super) fn cases(&mut self, span: Span, ty: Type, of: Type, cases: &[Case<'a>]) -> Checked<Type> {
        require(!cases.is_empty(), span, "expected a case")?;
        if ty.has_value() {
            self.stored(ty, span)?;
        }
        let case = |case: &Case<'a>| {
            self.scoped(|this| {
                for (name, ty) in this.pattern(case.span, of, case.fits, case.bindings)? {
                    this.declare(name, ty, false, case.span)?;
                }
                this.check(case.body, ty)
            })
        };
        cases.iter().try_for_each(case).map(|()| ty)
    }

    pub(super) fn switch(
        &mut self,
        &Switch { span, ty, owner, key, name, cases }: &Switch<'a>,
    ) -> Checked<Type> {
        let is_tag = |owner| self.layouts.as_enum(Type::Struct(owner)).is_some_and(|it| it.tag == key);
        require(owner.is_none_or(is_tag), span, "expected an enum with this type of tag")?;
        expect(self.variable(name, false, span)?, key.into(), span)?;
        self.cases(span, ty, key.into(), cases)
    }

    /// A chain of comparisons repeats an operand, so a name may be bound more than once.
    pub(super) fn alternatives(&mut self, node: &SpecMatch<'a>) -> Checked<Type> {
        let mut types = Vec::new();
        self.spec_of(node.subject, node.of)?;
        for it in node.alternatives {
            types.push(self.scoped(|this| {
                for (name, ty) in this.pattern(it.span, node.of, it.fits, it.bindings)? {
                    let hides = this.variables.insert(name, Variable { ty, is_ghost: true }).is_some();
                    require(!hides, it.span, "this name hides a variable")?;
                }
                this.spec(it.value)
            })?);
        }
        let ty = types.pop().filter(|last| types.iter().all(|other| other == last));
        ty.map_or_else(|| invalid(node.span, "expected cases of one type"), Ok)
    }

    /// Whether `rows` can compare each array in a value.
    fn can_compare(&self, ty: Type, rows: &[Name]) -> bool {
        let Some(element) = ty.row() else {
            return self.layouts.parts(ty).all(|(_, part)| self.can_compare(part, rows));
        };
        let is_row = |param: &Param| (param.mode, param.ty) == (Mode::Ref, Type::Buf(element));
        rows.iter().any(|&name| {
            let found = self.callee(name, |decl| matches!(decl, Decl::Fn(_) | Decl::Extern(_)), Span::NONE);
            matches!(found, Ok(([a, b], Type::Bool)) if is_row(a) && is_row(b))
        })
    }

    pub(super) fn equal(&mut self, &Equal { span, op, ty, rows, operands }: &Equal<'a>) -> Checked<Type> {
        let is_copied = self.stored(ty, span)?.is_aggregate() && !self.layouts.is_owning(ty);
        require(
            is_copied && matches!(op, Op::Eq | Op::Ne),
            span,
            "the operator is not defined on this type",
        )?;
        require(operands.len() >= 2, span, "this operator has the wrong number of operands")?;
        require(self.can_compare(ty, rows), span, "expected a function to compare each type of array")?;
        operands.iter().try_for_each(|&operand| self.check(operand, ty)).map(|()| Type::Bool)
    }

    pub(super) fn bytes(&mut self, container: Type, row: Place<'a>, at: Expr<'a>) -> Checked {
        check_bytes(self.stored(container, row.span())?, row.span())?;
        self.place_of(row, container).and_then(|()| self.index(at))
    }
}
