//! Types literals, operators, conversions and the other built-in forms that compute a value.
//!
//! Claim: an operator's operands have one type, on which it is defined. The node keeps that type, from which `prove`
//! takes its obligations.

use super::code::{Body, Typed, Use};
use super::literals::Ty;
use super::{Checked, Failed};
use sysi_ir::float::Operation;
use sysi_ir::form::Build;
use sysi_ir::syntax::{Builtin, TypeOp, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Conversion, Op, UnaryOp};
use sysi_ir::{Scalar, Span, Type};

/// The operator that a form with one operand is.
#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "a few cases are special, and the default holds for any other"
)]
pub fn unary(op: Builtin) -> Option<UnaryOp> {
    match op {
        Builtin::Sub => Some(UnaryOp::Negate),
        Builtin::Complement => Some(UnaryOp::Complement),
        Builtin::Not => Some(UnaryOp::Not),
        _ => None,
    }
}

impl<'a> Body<'_, '_, 'a> {
    pub fn literal<T>(&mut self, written: &'a T, node: &from::Int) -> Checked<Typed<'a>> {
        let found = self.literals.of(written);
        let ty = found.written().scalar().unwrap_or(Scalar::I64);
        if found.definite().is_some() {
            self.check_fits(node, ty).ok();
        }
        Ok((self.cx.node(Int { span: node.span, ty, value: node.value }), found))
    }

    pub fn check_fits(&mut self, &from::Int { span, value }: &from::Int, ty: Scalar) -> Checked<()> {
        let message =
            || format!("{value} does not fit `{ty}`, which is from {} to {}", ty.least(), ty.greatest());
        if ty.holds(value) { Ok(()) } else { Err(self.error(span, message())) }
    }

    /// An index or a shift count: any integer or word.
    pub fn integer(&mut self, expr: from::Expr<'a>) -> Expr<'a> {
        self.typed_integer(expr).0
    }

    /// One whose type a later pass may need.
    pub fn any_index(&mut self, expr: from::Expr<'a>) -> Expr<'a> {
        let typed = self.typed_integer(expr);
        self.index(typed)
    }

    pub fn typed_integer(&mut self, expr: from::Expr<'a>) -> (Expr<'a>, Type) {
        let (typed, ty) = self.value(expr);
        if let Some(ty) = ty.definite().filter(|ty| ty.scalar().is_none()) {
            self.error(expr.span(), format!("expected an integer or a word, found `{ty}`"));
        }
        (typed, ty.written().scalar().unwrap_or(Scalar::I64).into())
    }

    /// Checks that the operator is defined on `ty`.
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "a few cases are special, and the default holds for any other"
    )]
    pub fn check_operands(&mut self, node: &from::Operation<'a>, ty: Type) -> Checked<()> {
        let wanted = match node.op {
            Builtin::Not if ty == Type::Bool => return Ok(()),
            Builtin::Not => "`bool`",
            Builtin::Eq | Builtin::Ne if matches!(ty, Type::Bool | Type::Device(_)) => return Ok(()),
            Builtin::Rem if ty.float().is_some() => "integers or words",
            Builtin::Complement if ty == Type::Int => "words in a specification",
            Builtin::Complement if Op::Xor.takes(ty) => return Ok(()),
            op if op == Builtin::Complement
                || op.operator().is_some_and(|op| op.is_on_bits() && !op.takes(ty)) =>
            {
                "words, such as `w32`, or unsigned integers"
            }
            _ if ty.bits().is_some() || ty == Type::Int => return Ok(()),
            Builtin::Eq | Builtin::Ne => "copyable values",
            _ => "integers or words",
        };
        Err(self.error(node.span, format!("`{}` takes {wanted}, not `{ty}`", node.op)))
    }

    pub fn mixed_operands(&mut self, node: &from::Operation<'a>, a: Type, b: Type) -> Failed {
        let how = if a.float().or(b.float()).is_some() {
            "`as`, or give a literal a point"
        } else {
            "`as` or `wrap`"
        };
        self.error(
            node.span,
            format!("`{}` takes one type, but has `{a}` and `{b}`; convert one with {how}", node.op),
        )
    }

    /// The operands of an operator, and their one type.
    fn operands(
        &mut self,
        node: &'a from::Operation<'a>,
        operands: &[from::Expr<'a>],
    ) -> Checked<(&'a [Expr<'a>], Ty)> {
        // A variant of a generic enum takes its parameters from the other operands.
        let typed: Vec<Option<Typed>> =
            operands.iter().map(|&it| (!matches!(it, from::Expr::Make(_))).then(|| self.value(it))).collect();
        let how = typed.iter().flatten().find_map(|it| it.1.definite()).map_or(Use::Value, Use::Expected);
        let typed: Vec<Typed> = typed
            .iter()
            .zip(operands)
            .map(|(typed, &it)| typed.unwrap_or_else(|| self.expr(it, how)))
            .collect();
        let mut ty = Ty::NEVER;
        for &(_, next) in &typed {
            ty = self
                .literals
                .join(ty, next)
                .ok_or_else(|| self.mixed_operands(node, ty.written(), next.written()))?;
        }
        match ty {
            Ty::Error => return Err(Failed),
            Ty::NEVER if node.op == Builtin::Not => ty = Ty::BOOL,
            Ty::NEVER => ty = self.literals.of(node),
            Ty::Known(ty)
                if matches!(node.op, Builtin::Eq | Builtin::Ne)
                    && ty.is_aggregate()
                    && !self.tables.layouts.is_owning(ty) => {}
            Ty::BOOL
                if matches!(node.op.operator(), Some(Op::And | Op::Or | Op::Xor))
                    && typed.iter().any(|it| self.is_secret(it.0)) => {}
            Ty::Known(ty) => self.check_operands(node, ty)?,
            Ty::Literal(_) => {}
        }
        Ok((self.cx.list(typed.into_iter().map(|(operand, _)| operand)), ty))
    }

    fn operator(&mut self, node: &'a from::Operation<'a>, op: Op) -> Checked<Typed<'a>> {
        let (cx, span) = (self.cx, node.span);
        let (operands, ty) = match (op.is_shift(), node.operands) {
            (true, &[value, count]) => {
                let (value, count) = (self.operands(node, &[value]), self.integer(count));
                value.map(|(value, ty)| (cx.list([value[0], count]), ty))?
            }
            _ => self.operands(node, node.operands)?,
        };
        let expr = match *operands {
            _ if ty.written().is_aggregate() => self.compared(span, op, ty.written(), operands)?,
            _ if let Type::Float(format) = ty.written() => self.on_floats(span, op, format, operands),
            _ if (matches!(op, Op::Min | Op::Max) || ty == Ty::BOOL && !op.is_comparison())
                && self.any_secret(operands) =>
            {
                self.on_secrets(span, op, ty.written(), operands)?
            }
            [lhs, rhs] => cx.node(Binary { span, op, ty: ty.written(), lhs, rhs }),
            _ => cx.node(Chain { span, op, ty: ty.written(), operands }),
        };
        Ok((expr, if op.is_comparison() { Ty::BOOL } else { ty }))
    }

    pub fn builtin(&mut self, node: &'a from::Operation<'a>) -> Checked<Typed<'a>> {
        let (cx, span) = (self.cx, node.span);
        if let (Some(op), [_]) = (unary(node.op), node.operands) {
            let (operands, ty) = self.operands(node, node.operands)?;
            if let Type::Float(format) = ty.written() {
                return Ok((self.float(span, Operation::Neg.on(format), operands), ty));
            }
            if let Some(unsigned) =
                ty.written().scalar().filter(|it| op == UnaryOp::Complement && !it.is_word())
            {
                return Ok((
                    self.binary(
                        span,
                        Op::Sub,
                        unsigned,
                        self.int(unsigned, unsigned.greatest()),
                        operands[0],
                    ),
                    ty,
                ));
            }
            return Ok((cx.node(Unary { span, op, ty: ty.written(), operand: operands[0] }), ty));
        }
        if let Some(op) = node.op.operator() {
            return self.operator(node, op);
        }
        if let Some(op) = node.op.connective() {
            let operands = cx.list(node.operands.iter().map(|&operand| self.check(operand, Ty::BOOL)));
            return Ok((cx.node(Logic { span, op, operands }), Ty::BOOL));
        }
        Ok(match (node.op, node.operands) {
            (Builtin::Get, [_, _]) => self.read(from::Expr::Operation(node))?,
            (Builtin::Set | Builtin::Put | Builtin::Replace | Builtin::CellSwap, _) => {
                self.assignment(node)?
            }
            (Builtin::Len, &[base]) => (self.len(span, base)?, Ty::I64),
            (Builtin::Free | Builtin::CellsFree, &[value]) => (self.free(span, node.op, value)?, Ty::UNIT),
            (Builtin::MmioRead, &[register]) => self.mmio_read(span, register)?,
            (Builtin::MmioWrite, &[register, value]) => (self.mmio_write(span, register, value)?, Ty::UNIT),
            (Builtin::Slice, _) => {
                return Err(self.error(
                    span,
                    "a slice can only be a `ref` or `mut` argument, or stand in a specification",
                ));
            }
            (op, _) => return Err(self.error(span, format!("`{op}` has the wrong number of operands"))),
        })
    }

    pub fn at_type(&mut self, node: &from::AtType<'a>) -> Checked<Typed<'a>> {
        let (cx, span) = (self.cx, node.span);
        let declared = match node.op {
            TypeOp::BufNew => Type::Buf(self.tables.element(node.ty)?),
            TypeOp::CellsNew => Type::Cells(self.tables.copyable(node.ty)?),
            TypeOp::As | TypeOp::Wrap | TypeOp::New | TypeOp::Zero => self.tables.value_type(node.ty)?,
        };
        let ty = self.tables.layouts.strip(declared);
        if !self.literals.is_learning() && matches!(node.op, TypeOp::Zero | TypeOp::BufNew) {
            self.tables.check_has_zero(
                if node.op == TypeOp::Zero { ty } else { ty.element().ok_or(Failed)? },
                span,
            )?;
        }
        let expr = match (node.op, node.operands) {
            (TypeOp::As, &[operand]) => self.convert(span, Conversion::As, ty, operand)?,
            (TypeOp::Wrap, &[operand]) => self.convert(span, Conversion::Wrap, ty, operand)?,
            (TypeOp::BufNew | TypeOp::CellsNew, &[length]) => {
                let (align, kept) = (
                    self.tables.layouts.full_align(ty.element().unwrap_or(ty)),
                    sysi_ir::abi::Layouts::MOST_KEPT,
                );
                if align > kept {
                    return Err(self.error(
                        span,
                        format!("these elements are aligned to {align} bytes, and the heap only to {kept}"),
                    ));
                }
                cx.node(Allocate { span, ty, length: self.check(length, Ty::I64) })
            }
            (TypeOp::Zero, []) => cx.node(Zero { span, ty }),
            (TypeOp::New, parts) => {
                let (parts, ghosts) = self.parted_from_ghosts(span, ty, parts)?;
                let made = cx.node(New { span, ty, parts: self.parts(span, ty, parts)? });
                self.with_ghosts(made, ty, ghosts)?
            }
            (op, _) => return Err(self.error(span, format!("`{op}` has the wrong number of operands"))),
        };
        Ok((self.coerce(span, (expr, Ty::Known(ty)), declared), Ty::Known(ty)))
    }

    fn convert(
        &mut self,
        span: Span,
        how: Conversion,
        to: Type,
        written: from::Expr<'a>,
    ) -> Checked<Expr<'a>> {
        if let Some(owner) = self.tables.layouts.as_enum(to).filter(|_| how == Conversion::As) {
            return self.of_code(span, owner, written);
        }
        if let (Type::Float(format), Conversion::As) = (to, how) {
            return self.as_float(span, format, written);
        }
        let to = to
            .scalar()
            .ok_or_else(|| self.error(span, format!("`{how}` gives an integer or a word, not `{to}`")))?;
        if how == Conversion::As && matches!(written, from::Expr::Int(_)) {
            return Ok(self.check(written, Ty::Known(to.into())));
        }
        let (operand, from) = self.value(written);
        if let Some(owner) = from.definite().and_then(|ty| self.tables.layouts.as_enum(ty)) {
            return self
                .code_of(span, owner, operand)
                .map(|code| self.converted(span, how, to, owner.tag.into(), code));
        }
        match from.definite().unwrap_or(to.into()) {
            Type::Float(format) if how == Conversion::As => Ok(self.truncated(span, to, format, operand)),
            from @ (Type::Scalar(_) | Type::Bool) => {
                Ok(self.cx.node(Convert { span, how, to, from, operand }))
            }
            from @ (Type::Float(_)
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address
            | Type::Struct(_)
            | Type::Array(..)
            | Type::Buf(_)
            | Type::Cells(_)) => {
                Err(self.error(span, format!("`{how}` takes an integer, a word or a `bool`, not `{from}`")))
            }
        }
    }

    /// The types of what `new` is given, which are `count` but for any ghosts.
    pub fn part_types(&mut self, span: Span, ty: Type, count: usize) -> Checked<Vec<Type>> {
        let (wanted, what) = match ty {
            _ if self.tables.layouts.as_enum(ty).is_some() => {
                return Err(self.error(
                    span,
                    format!(
                        "`{ty}` is an enum; name one of its variants, as in `{ty}:{}`",
                        self.tables.layouts.variants(ty)[0].name
                    ),
                ));
            }
            Type::Struct(name) => (self.tables.layouts.fields(name).len(), "field"),
            Type::Array(_, length) => (length as usize, "element"),
            Type::Scalar(_)
            | Type::Float(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Seq(_)
            | Type::Device(_)
            | Type::Address
            | Type::Buf(_)
            | Type::Cells(_) => {
                return Err(self.error(span, format!("`new` makes a struct or an array, not `{ty}`")));
            }
        };
        if wanted != count {
            return Err(
                self.error(span, format!("`new` needs every {what} of `{ty}`: {wanted}, not {count}"))
            );
        }
        Ok(self.tables.layouts.parts(ty).map(|(_, part)| part).collect())
    }

    fn parts(&mut self, span: Span, ty: Type, parts: &[from::Expr<'a>]) -> Checked<&'a [Expr<'a>]> {
        let types = self.part_types(span, ty, parts.len())?;
        Ok(self.cx.list(parts.iter().zip(types).map(|(&part, ty)| self.check(part, Ty::Known(ty)))))
    }
}
