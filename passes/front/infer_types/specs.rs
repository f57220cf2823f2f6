//! Types specifications, in which every checked integer is an `int`.
//!
//! Claim: a specification has no effect, since only the forms listed here are taken, and it calls only a `spec` or a
//! transparent `fn`.

use super::code::Body;
use super::equality::has_like_parts;
use super::literals::Ty;
use super::operators::unary;
use super::{Checked, Failed};
use crate::resolve_names::is_parameter;
use sysi_ir::form::Build;
use sysi_ir::syntax::{Builtin, RoutineKind, TypeOp, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Connective, Op, Quantifier, UnaryOp};
use sysi_ir::{Scalar, Span, Storage, Type, limits};

pub type TypedSpec<'a> = Checked<(Spec<'a>, Type)>;

/// A chain of comparisons repeats its middle operands, so nested chains grow exponentially.
const MOST_NESTED_CHAINS: u32 = 8;

/// How much a specification's type depends on where it stands.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Shape {
    /// Made of literals: an `int` unless a word is needed.
    Number,
    /// Made of literals, with an operator that needs a word.
    Word,
    Fixed,
}

fn shape_of_all<'e, 'a: 'e>(exprs: impl Iterator<Item = &'e from::Expr<'a>>) -> Shape {
    let mut shapes = exprs.map(|&expr| shape(expr));
    shapes
        .try_fold(Shape::Number, |so_far, next| (next != Shape::Fixed).then_some(so_far.max(next)))
        .unwrap_or(Shape::Fixed)
}

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "a few cases are special, and the default holds for any other"
)]
fn shape(expr: from::Expr) -> Shape {
    match expr {
        from::Expr::Int(_) | from::Expr::Decimal(_) => Shape::Number,
        from::Expr::Special(node) if super::floats::is_of_decimals(node) => Shape::Number,
        from::Expr::Constant(node) if is_parameter(node.name) => Shape::Number,
        from::Expr::Match(node) => shape_of_all(node.cases.iter().flat_map(|case| case.body)),
        from::Expr::Do(node) => shape_of_all(node.body.iter()),
        from::Expr::Cond(node) => {
            shape_of_all(node.arms.iter().flat_map(|arm| arm.body).chain(&node.otherwise))
        }
        from::Expr::Operation(node) => match node.op.operator() {
            None if node.op == Builtin::If => shape_of_all(node.operands.iter().skip(1)),
            None if node.op == Builtin::Old => shape_of_all(node.operands.iter()),
            None if node.op == Builtin::Complement => shape_of_all(node.operands.iter()).max(Shape::Word),
            Some(op) if op.is_shift() => shape_of_all(node.operands.iter().take(1)).max(Shape::Word),
            Some(op) if op.is_on_bits() => shape_of_all(node.operands.iter()).max(Shape::Word),
            Some(op) if !op.is_comparison() => shape_of_all(node.operands.iter()),
            _ => Shape::Fixed,
        },
        _ => Shape::Fixed,
    }
}

impl<'a> Body<'_, '_, 'a> {
    /// A row of one kind also gives one of a more general kind.
    pub fn spec_of_type(&mut self, expr: from::Expr<'a>, wanted: Type) -> Checked<Spec<'a>> {
        self.spec(expr, Some(wanted)).and_then(|typed| self.spec_as(expr.span(), typed, wanted))
    }

    pub fn spec_as(&mut self, span: Span, typed: (Spec<'a>, Type), wanted: Type) -> Checked<Spec<'a>> {
        match (typed, wanted) {
            ((spec, Type::Seq(element)), Type::Buf(wanted)) if element == wanted => Ok(self.as_buffer(spec)),
            ((spec, found), Type::Buf(wanted) | Type::Seq(wanted)) if found.row() == Some(wanted) => Ok(spec),
            ((spec, found), _) if found == wanted => Ok(spec),
            ((_, found), _) => {
                Err(self
                    .error(span, format!("expected `{}`, found `{}`", self.shown(wanted), self.shown(found))))
            }
        }
    }

    /// An `int` or a word.
    pub fn spec_number(&mut self, expr: from::Expr<'a>) -> Checked<Spec<'a>> {
        match self.spec(expr, None)? {
            (spec, Type::Int | Type::Scalar(_)) => Ok(spec),
            (_, found) => {
                Err(self.error(expr.span(), format!("expected an integer or a word, found `{found}`")))
            }
        }
    }

    /// An `int`, or the number that a word stands for.
    pub fn spec_as_int(&mut self, expr: from::Expr<'a>) -> Checked<Spec<'a>> {
        match self.spec(expr, None)? {
            (operand, Type::Scalar(_)) => Ok(self.cx.node(SpecNumber { span: expr.span(), operand })),
            typed => self.spec_as(expr.span(), typed, Type::Int),
        }
    }

    /// Whether a specification's type is the same wherever it stands.
    pub fn is_fixed(&self, expr: from::Expr<'a>) -> bool {
        shape(expr) == Shape::Fixed
            && !matches!(expr, from::Expr::Make(node) if self.open_generic(node.owner).is_some())
    }

    /// Types what will be written out more than once.
    pub fn repeated<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Checked<T>) -> Checked<T> {
        if self.repeats >= MOST_NESTED_CHAINS {
            return Err(self.report(limits::exceeded(
                span,
                "chains of comparisons, and other forms that repeat an operand, are nested too deeply",
                MOST_NESTED_CHAINS,
            )));
        }
        self.repeats += 1;
        let result = work(self);
        self.repeats -= 1;
        result
    }

    pub fn only_form(&mut self, span: Span, body: &[from::Expr<'a>]) -> Checked<from::Expr<'a>> {
        if let &[only] = body {
            Ok(only)
        } else {
            Err(self.error(span, "in a specification, an arm has exactly one form"))
        }
    }

    fn not_a_spec(&mut self, span: Span) -> Failed {
        self.error(span, "this is not allowed in a specification")
    }

    /// `needed` is the type that literals take, if it is a word.
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other is refused")]
    pub fn spec(&mut self, expr: from::Expr<'a>, needed: Option<Type>) -> TypedSpec<'a> {
        let (cx, span) = (self.cx, expr.span());
        let (spec, ty) = match expr {
            from::Expr::Mistake(_) => return Err(Failed),
            from::Expr::Int(literal) => match needed {
                Some(Type::Scalar(ty)) => self
                    .check_fits(literal, ty)
                    .map(|()| (cx.node(SpecWord { span, ty, value: literal.value }), ty.into()))?,
                _ => (cx.node(SpecInt { span, value: literal.value }), Type::Int),
            },
            from::Expr::Decimal(literal) => self.spec_decimal(literal, needed)?,
            from::Expr::Bool(node) => (cx.node(SpecBool { span, value: node.value }), Type::Bool),
            from::Expr::Text(node) => (cx.node(SpecText { span, bytes: node.bytes }), Type::TEXT),
            from::Expr::Constant(node) if is_parameter(node.name) => {
                return self.spec(
                    cx.node(from::Int { span, value: self.tables.number_parameter(span, node.name)? }),
                    needed,
                );
            }
            from::Expr::Make(node) => self.spec_make(node, needed)?,
            from::Expr::Match(node) => self.spec_match(node, needed)?,
            from::Expr::Var(var) if self.aliases.contains_key(&var.name) => {
                self.spec_alias(var, self.aliases[&var.name])?
            }
            from::Expr::Var(var) => {
                let Ty::Known(ty) = self.variable(var)?.ty else { return Err(Failed) };
                (cx.node(SpecVar { span, name: var.name }), ty)
            }
            from::Expr::Constant(&from::Constant { name, .. }) => {
                (cx.node(SpecConst { span, name }), self.constant_type(span, name)?)
            }
            from::Expr::Shared(&from::Shared { name, .. }) => match self.tables.global_type(name)? {
                (ty, Storage::Shared | Storage::Static) => (cx.node(SpecGlobal { span, name }), ty),
                (ty, Storage::Region) => (cx.node(SpecConst { span, name }), ty),
                (_, Storage::Dma) => return Err(self.misused_dma(span)),
            },
            from::Expr::Result(_) => {
                let ty = self.result.filter(|ty| ty.has_value());
                (
                    cx.node(SpecResult { span }),
                    ty.ok_or_else(|| self.error(span, "there is no `result` here"))?,
                )
            }
            from::Expr::Field(&from::Field { base, name, .. }) => {
                let (base, ty) = self.spec(base, None)?;
                (cx.node(SpecField { span, base, name }), self.any_field(span, ty, name)?)
            }
            from::Expr::Cond(node) => self.spec_cond(node, needed)?,
            from::Expr::Quantified(&from::Quantified { quantifier, index, lo, hi, claim, .. }) => {
                let (lo, hi) = (self.spec_of_type(lo, Type::Int), self.spec_of_type(hi, Type::Int));
                self.declare_ghost(index, Ok(Type::Int));
                let ty = if quantifier == Quantifier::Sum { Type::Int } else { Type::Bool };
                let claim = self.spec_of_type(claim, ty)?;
                (cx.node(SpecQuantified { span, quantifier, index, lo: lo?, hi: hi?, claim }), ty)
            }
            from::Expr::AtType(&from::AtType {
                op: op @ (TypeOp::As | TypeOp::Wrap),
                ty,
                operands: &[operand],
                ..
            }) => {
                let to = self.tables.ty(ty).map(|ty| self.tables.layouts.strip(ty))?;
                self.spec_conversion(span, op, to, operand)?
            }
            from::Expr::AtType(node @ from::AtType { op: TypeOp::New | TypeOp::Zero, .. }) => {
                self.spec_new(node)?
            }
            from::Expr::Special(node) => self.spec_special(node, needed)?,
            from::Expr::Operation(node) => self.spec_operation(node, needed)?,
            from::Expr::Call(call) => {
                let routine = self.tables.routine(self.tables.callee(call)?)?;
                let is_transparent =
                    routine.attributes.iter().any(|it| matches!(it, from::Attribute::Transparent(_)));
                if routine.kind != RoutineKind::Spec && !is_transparent {
                    let message = format!(
                        "a specification can call only a `spec` or a transparent `fn`, and `{}` is declared by `{}`",
                        call.callee, routine.kind
                    );
                    return Err(self.error(span, message));
                }
                match self.spec_call(call)? {
                    (callee, _, ty) if !ty.has_value() => {
                        return Err(self.error(span, format!("`{callee}` gives no value")));
                    }
                    (callee, args, ty) => (cx.node(SpecApply { span, callee, args }), ty),
                }
            }
            _ => return Err(self.not_a_spec(span)),
        };
        Ok((spec, self.tables.layouts.plain(ty).in_spec()))
    }

    /// Specifications that must have one type. Those made of literals take the others'.
    pub fn alike(
        &mut self,
        exprs: &[from::Expr<'a>],
        needed: Option<Type>,
    ) -> Checked<Vec<(Spec<'a>, Type)>> {
        let shapes: Vec<Shape> = exprs.iter().map(|&expr| shape(expr)).collect();
        let fixed: Vec<_> =
            exprs.iter().map(|&expr| self.is_fixed(expr).then(|| self.spec(expr, None))).collect();
        let needed = match fixed.iter().flatten().next() {
            Some(&first) => Some(first?.1),
            None => needed
                .filter(|ty| ty.is_word() || ty.is_aggregate() || ty.float().is_some())
                .or(shapes.contains(&Shape::Word).then_some(Scalar::W64.into())),
        };
        exprs
            .iter()
            .zip(fixed)
            .map(|(&expr, typed)| typed.unwrap_or_else(|| self.spec(expr, needed)))
            .collect()
    }

    fn spec_operands(
        &mut self,
        node: &from::Operation<'a>,
        operands: &[from::Expr<'a>],
        needed: Option<Type>,
    ) -> Checked<(Vec<Spec<'a>>, Type)> {
        let needs_word = node.op == Builtin::Complement || node.op.operator().is_some_and(Op::is_on_bits);
        let typed = self.alike(
            operands,
            needed
                .filter(|ty| ty.is_word() || ty.float().is_some())
                .or(needs_word.then_some(Scalar::W64.into())),
        )?;
        let ty = typed.first().ok_or(Failed)?.1;
        if matches!(node.op, Builtin::Eq | Builtin::Ne)
            && typed.iter().all(|&(_, other)| has_like_parts(ty, other))
        {
            return Ok((typed.into_iter().map(|(spec, _)| spec).collect(), ty));
        }
        if let Some(&(_, other)) = typed.iter().find(|&&(_, other)| other != ty) {
            return Err(self.mixed_operands(node, ty, other));
        }
        self.check_operands(node, ty)?;
        Ok((typed.into_iter().map(|(spec, _)| spec).collect(), ty))
    }

    fn spec_operator(&mut self, node: &from::Operation<'a>, op: Op, needed: Option<Type>) -> TypedSpec<'a> {
        let (cx, span) = (self.cx, node.span);

        if let (true, &[value, count]) = (op.is_shift(), node.operands) {
            let (value, ty) = self.spec_operands(node, &[value], needed)?;
            return self.spec_number(count).map(|count| (self.pair(span, op, value[0], count), ty));
        }
        if !op.is_comparison() {
            let (operands, ty) = self.spec_operands(node, node.operands, needed)?;
            return Ok((
                operands.into_iter().reduce(|a, b| self.pair_of(span, op, ty, [a, b])).ok_or(Failed)?,
                ty,
            ));
        }
        let typed = |this: &mut Self| this.spec_operands(node, node.operands, None);
        let (operands, ty) = if node.operands.len() > 2 { self.repeated(span, typed)? } else { typed(self)? };
        let compare = |both: &[Spec<'a>]| {
            if !has_like_parts(ty, ty) {
                return self.pair_of(span, op, ty, [both[0], both[1]]);
            }
            let operand = cx.node(SpecEqual { span, ty, lhs: both[0], rhs: both[1], by_bits: false });
            if op == Op::Eq { operand } else { cx.node(SpecUnary { span, op: UnaryOp::Not, operand }) }
        };
        Ok(match cx.list(operands.windows(2).map(compare)) {
            &[only] => (only, Type::Bool),
            operands => (cx.node(SpecLogic { span, op: Connective::And, operands }), Type::Bool),
        })
    }

    fn spec_operation(&mut self, node: &from::Operation<'a>, needed: Option<Type>) -> TypedSpec<'a> {
        let (cx, span) = (self.cx, node.span);
        if let (Some(op), [_]) = (unary(node.op), node.operands) {
            let (operands, ty) = self.spec_operands(node, node.operands, needed)?;
            if let Type::Float(format) = ty {
                return Ok((self.spec_float(span, sysi_ir::float::Operation::Neg.on(format), &operands), ty));
            }
            return Ok((cx.node(SpecUnary { span, op, operand: operands[0] }), ty));
        }
        if let Some(op) = node.op.operator() {
            return self.spec_operator(node, op, needed);
        }
        if let Some(op) = node.op.connective() {
            let operands: Vec<_> =
                node.operands.iter().map(|&operand| self.spec_of_type(operand, Type::Bool)).collect();
            return Ok((
                cx.node(SpecLogic {
                    span,
                    op,
                    operands: cx.list(operands.into_iter().collect::<Checked<Vec<_>>>()?),
                }),
                Type::Bool,
            ));
        }
        Ok(match (node.op, node.operands) {
            (Builtin::If, &[test, then, otherwise]) => {
                let test = self.spec_of_type(test, Type::Bool)?;
                self.spec_choice(span, &[test], &[then, otherwise], needed)?
            }
            (Builtin::Get, &[base, index]) if let Some(strings) = self.as_strings(base) => {
                self.spec_string(span, strings, index)?
            }
            (Builtin::Len, &[base]) if let Some(strings) = self.as_strings(base) => {
                (self.spec_int(strings.count), Type::Int)
            }
            (Builtin::Get, &[base, index]) => {
                let (base, container) = self.spec(base, None)?;
                (
                    cx.node(SpecGet { span, base, index: self.spec_number(index)? }),
                    self.element_of(span, container)?,
                )
            }
            (Builtin::Len, &[base]) => {
                let (base, container) = self.spec(base, None)?;
                self.element_of(span, container).map(|_| (cx.node(SpecLen { span, base }), Type::Int))?
            }
            (Builtin::Slice, &[base, lo, hi]) => {
                let (base, container) = self.spec(base, None)?;
                let (lo, hi) = (self.spec_of_type(lo, Type::Int)?, self.spec_of_type(hi, Type::Int)?);
                (cx.node(SpecSlice { span, base, lo, hi }), self.slice_of(span, container)?)
            }
            (Builtin::Old, _) if self.result.is_none() => {
                return Err(self.error(span, "`old` belongs in the specifications of a function"));
            }
            (Builtin::Old, &[operand]) => {
                let was_old = std::mem::replace(&mut self.is_old, true);
                let typed = self.spec(operand, needed);
                self.is_old = was_old;
                typed.map(|(operand, ty)| (cx.node(SpecOld { span, operand }), ty))?
            }
            _ => return Err(self.not_a_spec(span)),
        })
    }

    fn spec_cond(&mut self, node: &from::Cond<'a>, needed: Option<Type>) -> TypedSpec<'a> {
        let Some(from::Expr::Do(last)) = node.otherwise else {
            return Err(self.error(node.span, "a `cond` in a specification needs an `else`"));
        };
        let bodies = node.arms.iter().map(|arm| (arm.span, arm.body)).chain([(last.span, last.body)]);
        let values = bodies.map(|(span, body)| self.only_form(span, body)).collect::<Checked<Vec<_>>>()?;
        let tests = node
            .arms
            .iter()
            .map(|arm| self.spec_of_type(arm.test, Type::Bool))
            .collect::<Checked<Vec<_>>>()?;
        self.spec_choice(node.span, &tests, &values, needed)
    }

    /// The values of some arms, and their one type.
    pub fn spec_arms(
        &mut self,
        span: Span,
        values: &[from::Expr<'a>],
        needed: Option<Type>,
    ) -> Checked<(Vec<Spec<'a>>, Type)> {
        let mut values = self.alike(values, needed)?;
        values.first().ok_or(Failed)?;
        if let Some(element) = values[0].1.row().filter(|_| values.iter().any(|it| it.1 != values[0].1)) {
            for value in values.iter_mut().filter(|it| it.1.row() == Some(element)) {
                *value = (self.as_sequence(value.0, element), Type::Seq(element));
            }
        }
        let (_, ty) = values[values.len() - 1];
        match values.iter().rfind(|it| it.1 != ty) {
            Some((_, other)) => {
                Err(self.error(span, format!("the arms have different types: `{other}` and `{ty}`")))
            }
            None => Ok((values.into_iter().map(|it| it.0).collect(), ty)),
        }
    }

    /// The value of the first test that holds, or else the last value.
    fn spec_choice(
        &mut self,
        span: Span,
        tests: &[Spec<'a>],
        values: &[from::Expr<'a>],
        needed: Option<Type>,
    ) -> TypedSpec<'a> {
        let (mut values, ty) = self.spec_arms(span, values, needed)?;
        let (last, choose) = (values.pop().ok_or(Failed)?, |otherwise, (&test, then)| {
            self.cx.node(SpecIf { span, test, then, otherwise })
        });
        Ok((tests.iter().zip(values).rfold(last, choose), ty))
    }

    fn spec_conversion(
        &mut self,
        span: Span,
        op: TypeOp,
        to: Type,
        operand: from::Expr<'a>,
    ) -> TypedSpec<'a> {
        let cx = self.cx;
        if let (Type::Float(format), TypeOp::As) = (to, op) {
            return self.spec_as_float(span, format, operand);
        }
        let (operand, from) = self.spec(operand, (shape(operand) == Shape::Word).then_some(to.in_spec()))?;
        let (operand, from) = match self.tables.layouts.as_enum(from) {
            Some(owner) => (self.spec_code_of(span, owner, operand)?, Type::Int),
            None => match from.float().filter(|_| op == TypeOp::As) {
                Some(format) => {
                    (self.spec_truncated(span, to.scalar().unwrap_or_default(), format, operand), Type::Int)
                }
                None => (operand, from),
            },
        };
        if !matches!(from, Type::Int | Type::Scalar(_) | Type::Bool) {
            return Err(
                self.error(span, format!("`{op}` takes an integer, a word or a `bool`, not `{from}`"))
            );
        }
        let number = if from == Type::Int { operand } else { cx.node(SpecNumber { span, operand }) };
        match to {
            Type::Scalar(ty) if ty.is_word() || op == TypeOp::Wrap => Ok((
                cx.node(SpecWrap {
                    span,
                    to: ty,
                    operand: if from == Type::Bool { number } else { operand },
                }),
                to,
            )),
            Type::Scalar(_) | Type::Int if op == TypeOp::As => Ok((number, Type::Int)),
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address
            | Type::Struct(_)
            | Type::Array(..)
            | Type::Buf(_)
            | Type::Cells(_) => Err(self.error(span, format!("`{op}` cannot give `{to}`"))),
        }
    }
}
