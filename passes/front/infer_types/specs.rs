//! Types specifications, in which every checked integer is an `int`.

use super::code::Body;
use super::equality::has_like_parts;
use super::literals::Ty;
use super::operators::unary;
use super::{Checked, Failed};
use crate::ir::form::Build;
use crate::ir::syntax::{Builtin, RoutineKind, TypeOp, resolved as from};
use crate::ir::tree::typed::*;
use crate::ir::tree::{Connective, Op, UnaryOp};
use crate::ir::{Scalar, Span, Storage, Type, limits};

type TypedSpec<'a> = Checked<(Spec<'a>, Type)>;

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
        from::Expr::Int(_) => Shape::Number,
        from::Expr::Do(node) => shape_of_all(node.body.iter()),
        from::Expr::Cond(node) => {
            shape_of_all(node.arms.iter().flat_map(|arm| arm.body).chain(&node.otherwise))
        }
        from::Expr::Operation(node) => match node.op.operator() {
            None if node.op == Builtin::If => shape_of_all(node.operands.iter().skip(1)),
            None if node.op == Builtin::Old => shape_of_all(node.operands.iter()),
            None if node.op == Builtin::Complement => shape_of_all(node.operands.iter()).max(Shape::Word),
            Some(op) if op.is_shift() => shape_of_all(node.operands.iter().take(1)).max(Shape::Word),
            Some(op) if op.takes_only_words() => shape_of_all(node.operands.iter()).max(Shape::Word),
            Some(op) if !op.is_comparison() => shape_of_all(node.operands.iter()),
            _ => Shape::Fixed,
        },
        _ => Shape::Fixed,
    }
}

impl<'a> Body<'_, '_, 'a> {
    /// A `(buf T)` is also given by an array.
    pub fn spec_of_type(&mut self, expr: from::Expr<'a>, wanted: Type) -> Checked<Spec<'a>> {
        match (self.spec(expr, Some(wanted))?, wanted) {
            ((spec, Type::Array(element, _)), Type::Buf(wanted)) if element == wanted => Ok(spec),
            ((spec, found), _) if found == wanted => Ok(spec),
            ((_, found), _) => Err(self.error(expr.span(), format!("expected `{wanted}`, found `{found}`"))),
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

    pub fn spec_arguments(&mut self, call: &from::Call<'a>) -> Checked<(&'a [Spec<'a>], Type)> {
        let (params, result) = self.callee(call)?;
        let args: Vec<_> =
            params.iter().zip(call.args).map(|(param, &arg)| self.spec_of_type(arg, param.ty)).collect();
        Ok((self.cx.list(args.into_iter().collect::<Checked<Vec<_>>>()?), result))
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
            from::Expr::Bool(node) => (cx.node(SpecBool { span, value: node.value }), Type::Bool),
            from::Expr::Text(node) => (cx.node(SpecText { span, bytes: node.bytes }), Type::TEXT),
            from::Expr::Var(var) => {
                let Ty::Known(ty) = self.variable(var)?.ty else { return Err(Failed) };
                (cx.node(SpecVar { span, name: var.name }), ty)
            }
            from::Expr::Constant(&from::Constant { name, .. }) => {
                (cx.node(SpecConst { span, name }), self.tables.constant(name)?.ty)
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
                (cx.node(SpecField { span, base, name }), self.field(span, ty, name)?.1)
            }
            from::Expr::Cond(node) => self.spec_cond(node, needed)?,
            from::Expr::Quantified(&from::Quantified { quantifier, index, lo, hi, claim, .. }) => {
                let (lo, hi) = (self.spec_of_type(lo, Type::Int), self.spec_of_type(hi, Type::Int));
                self.declare_ghost(index, Ok(Type::Int));
                let claim = self.spec_of_type(claim, Type::Bool)?;
                (cx.node(SpecQuantified { span, quantifier, index, lo: lo?, hi: hi?, claim }), Type::Bool)
            }
            from::Expr::AtType(&from::AtType {
                op: op @ (TypeOp::As | TypeOp::Wrap),
                ty,
                operands: &[operand],
                ..
            }) => {
                let to = self.tables.ty(ty)?;
                self.spec_conversion(span, op, to, operand)?
            }
            from::Expr::Special(node) => self.spec_special(node)?,
            from::Expr::Operation(node) => self.spec_operation(node, needed)?,
            from::Expr::Call(call) => match self.tables.routine_kind(call.callee)? {
                RoutineKind::Spec => self
                    .spec_arguments(call)
                    .map(|(args, ty)| (cx.node(SpecApply { span, callee: call.callee, args }), ty))?,
                kind @ (RoutineKind::Fn | RoutineKind::Extern | RoutineKind::Lemma) => {
                    return Err(self.error(
                        span,
                        format!(
                            "a specification can call only a `spec`, and `{}` is declared by `{kind}`",
                            call.callee
                        ),
                    ));
                }
            },
            _ => return Err(self.not_a_spec(span)),
        };
        Ok((spec, ty.in_spec()))
    }

    /// Specifications that must have one type. Those made of literals take the others'.
    fn alike(&mut self, exprs: &[from::Expr<'a>], needed: Option<Type>) -> Checked<Vec<(Spec<'a>, Type)>> {
        let shapes: Vec<Shape> = exprs.iter().map(|&expr| shape(expr)).collect();
        let fixed: Vec<_> = exprs
            .iter()
            .zip(&shapes)
            .map(|(&expr, &shape)| (shape == Shape::Fixed).then(|| self.spec(expr, None)))
            .collect();
        let needed = match fixed.iter().flatten().next() {
            Some(&first) => Some(first?.1),
            None => needed
                .filter(|ty| ty.is_word())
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
        let needs_word =
            node.op == Builtin::Complement || node.op.operator().is_some_and(Op::takes_only_words);
        let typed = self
            .alike(operands, needed.filter(|ty| ty.is_word()).or(needs_word.then_some(Scalar::W64.into())))?;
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
        let pair = |lhs, rhs| -> Spec { cx.node(SpecBinary { span, op, lhs, rhs }) };
        if let (true, &[value, count]) = (op.is_shift(), node.operands) {
            let (value, ty) = self.spec_operands(node, &[value], needed)?;
            return Ok((pair(value[0], self.spec_number(count)?), ty));
        }
        if !op.is_comparison() {
            let (operands, ty) = self.spec_operands(node, node.operands, needed)?;
            return Ok((operands.into_iter().reduce(pair).ok_or(Failed)?, ty));
        }
        let repeats = u32::from(node.operands.len() > 2);
        if self.repeats + repeats > MOST_NESTED_CHAINS {
            return Err(self.report(limits::exceeded(
                span,
                "chains of comparisons are nested too deeply",
                MOST_NESTED_CHAINS,
            )));
        }
        self.repeats += repeats;
        let operands = self.spec_operands(node, node.operands, None);
        self.repeats -= repeats;
        let (operands, ty) = operands?;
        let compare = |both: &[Spec<'a>]| {
            if !has_like_parts(ty, ty) {
                return pair(both[0], both[1]);
            }
            let operand = self.equal(span, ty, [both[0], both[1]]);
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
                self.spec_choice(span, &[test], &[then, otherwise], needed)?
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
                self.spec(operand, needed).map(|(operand, ty)| (cx.node(SpecOld { span, operand }), ty))?
            }
            _ => return Err(self.not_a_spec(span)),
        })
    }

    fn spec_cond(&mut self, node: &from::Cond<'a>, needed: Option<Type>) -> TypedSpec<'a> {
        let Some(from::Expr::Do(last)) = node.otherwise else {
            return Err(self.error(node.span, "a `cond` in a specification needs an `else`"));
        };
        let bodies = node.arms.iter().map(|arm| (arm.span, arm.body)).chain([(last.span, last.body)]);
        let only = |(span, body): (Span, &[from::Expr<'a>])| match body {
            &[only] => Ok(only),
            _ => Err(self.error(span, "in a specification, an arm has exactly one form")),
        };
        let values = bodies.map(only).collect::<Checked<Vec<_>>>()?;
        let tests: Vec<_> = node.arms.iter().map(|arm| arm.test).collect();
        self.spec_choice(node.span, &tests, &values, needed)
    }

    /// The value of the first test that holds, or else the last value.
    fn spec_choice(
        &mut self,
        span: Span,
        tests: &[from::Expr<'a>],
        values: &[from::Expr<'a>],
        needed: Option<Type>,
    ) -> TypedSpec<'a> {
        let mut values = self.alike(values, needed)?;
        let (mut otherwise, ty) = values.pop().ok_or(Failed)?;
        for (&test, (then, other)) in tests.iter().zip(values).rev() {
            if other != ty {
                return Err(self.error(span, format!("the arms have different types: `{other}` and `{ty}`")));
            }
            otherwise =
                self.cx.node(SpecIf { span, test: self.spec_of_type(test, Type::Bool)?, then, otherwise });
        }
        Ok((otherwise, ty))
    }

    fn spec_conversion(
        &mut self,
        span: Span,
        op: TypeOp,
        to: Type,
        operand: from::Expr<'a>,
    ) -> TypedSpec<'a> {
        let cx = self.cx;
        let (operand, from) = self.spec(operand, (shape(operand) == Shape::Word).then_some(to.in_spec()))?;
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
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Device(_)
            | Type::Address
            | Type::Struct(_)
            | Type::Array(..)
            | Type::Buf(_)
            | Type::Cells(_) => Err(self.error(span, format!("`{op}` cannot give `{to}`"))),
        }
    }
}
