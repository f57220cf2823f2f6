//! Types places, and the forms that read, write and lend them.

use super::code::{Body, Typed};
use super::literals::Ty;
use super::tables::Register;
use super::{Checked, Failed};
use crate::ir::form::Build;
use crate::ir::syntax::{Builtin, resolved as from};
use crate::ir::tree::typed::*;
use crate::ir::{Code, Diagnostic, Mode, Name, Span, Type};

impl<'a> Body<'_, '_, 'a> {
    /// A value that is not a place becomes a temporary one.
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "a few cases are special, and the default holds for any other"
    )]
    pub fn place(&mut self, expr: from::Expr<'a>) -> Checked<(Place<'a>, Ty)> {
        let (cx, span) = (self.cx, expr.span());
        let (place, ty) = match expr {
            from::Expr::Var(var) => match self.variable(var)? {
                found if found.is_ghost => {
                    return Err(self
                        .error(span, format!("`{}` is a ghost, which code cannot use", var.name.written())));
                }
                found => (cx.node(PlaceVar { span, name: var.name }), found.ty),
            },
            from::Expr::Text(text) => (cx.node(PlaceText { span, bytes: text.bytes }), Ty::Known(Type::TEXT)),
            from::Expr::Constant(&from::Constant { name, .. }) => {
                (cx.node(PlaceConst { span, name }), Ty::Known(self.tables.constant(name)?.ty))
            }
            from::Expr::Shared(&from::Shared { name, .. }) => {
                (cx.node(PlaceGlobal { span, name }), Ty::Known(self.tables.global_type(name)?))
            }
            from::Expr::Field(field) => {
                let (base, ty) = self.place(field.base)?;
                let (owner, ty) = self.field(span, ty.written(), field.name)?;
                (cx.node(PlaceField { span, base, owner, name: field.name }), Ty::Known(ty))
            }
            from::Expr::Operation(&from::Operation {
                op: Builtin::Get, operands: &[base, index], ..
            }) => self.element(span, base, index)?,
            _ => {
                let (value, ty) = self.value(expr);
                if ty == Ty::UNIT {
                    return Err(self.error(span, "this form has no value"));
                }
                (cx.node(PlaceTemp { span, ty: ty.written(), value }), ty)
            }
        };
        if ty == Ty::Error { Err(Failed) } else { Ok((place, ty)) }
    }

    /// The struct that `base` is, and the type of its field.
    pub fn field(&mut self, span: Span, base: Type, name: Name) -> Checked<(Name, Type)> {
        let Type::Struct(owner) = base else {
            return Err(self.error(span, format!("`{base}` is not a struct, so it has no field `{name}`")));
        };
        self.tables.layouts.field(owner, name).map(|field| (owner, field.ty)).ok_or_else(|| {
            let fields = self.tables.layouts.fields(owner).iter().map(|field| field.name.as_str());
            self.report(
                Diagnostic::error(Code::Name, span, format!("`{owner}` has no field `{name}`"))
                    .suggest(name.as_str(), fields),
            )
        })
    }

    pub fn element_of(&mut self, span: Span, container: Type) -> Checked<Type> {
        container.element().ok_or_else(|| {
            self.error(span, format!("expected a buffer, an array or cells, found `{container}`"))
        })
    }

    /// The type of a slice of `container`.
    pub fn slice_of(&mut self, span: Span, container: Type) -> Checked<Type> {
        match container {
            Type::Buf(element) | Type::Array(element, _) => Ok(Type::Buf(element)),
            Type::Scalar(_)
            | Type::Bool
            | Type::Unit
            | Type::Never
            | Type::Int
            | Type::Address
            | Type::Struct(_)
            | Type::Cells(_) => {
                Err(self.error(span, format!("only a buffer or an array has slices, not `{container}`")))
            }
        }
    }

    fn element(
        &mut self,
        span: Span,
        base: from::Expr<'a>,
        index: from::Expr<'a>,
    ) -> Checked<(Place<'a>, Ty)> {
        let (base, index) = (self.place(base), self.integer(index));
        let (base, container) = base.map(|(base, ty)| (base, ty.written()))?;
        let element = self.element_of(span, container)?;
        Ok((self.cx.node(PlaceElement { span, container, base, index }), Ty::Known(element)))
    }

    pub fn read(&mut self, expr: from::Expr<'a>) -> Checked<Typed<'a>> {
        Ok(match self.place(expr)? {
            (Place::Var(&PlaceVar { span, name }), ty) => (self.cx.node(Var { span, name }), ty),
            (place, ty) => (self.cx.node(Read { span: expr.span(), ty: ty.written(), place }), ty),
        })
    }

    /// `set`, `replace`, `put` and `cell-swap`.
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "a few cases are special, and the default holds for any other"
    )]
    pub fn assignment(&mut self, node: &from::Operation<'a>) -> Checked<Typed<'a>> {
        let (cx, span) = (self.cx, node.span);
        let (target, value) = match *node.operands {
            [place, value] => (self.place(place), value),
            [base, index, value] => (self.element(span, base, index), value),
            _ => return Err(self.error(span, "expected a place and a value")),
        };
        let value = self.check(value, target.map_or(Ty::Error, |(_, ty)| ty));
        let (place, ty) = target?;
        if node.op == Builtin::CellSwap
            && !matches!(place, Place::Element(PlaceElement { container: Type::Cells(_), .. }))
        {
            return Err(self.error(span, "`cell-swap` takes cells; use `replace` for an element"));
        }
        Ok(match node.op {
            Builtin::Set | Builtin::Put => (cx.node(Set { span, ty: ty.written(), place, value }), Ty::UNIT),
            _ => (cx.node(Replace { span, ty: ty.written(), place, value }), ty),
        })
    }

    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "a few cases are special, and the default holds for any other"
    )]
    pub fn argument(&mut self, param: &Param, arg: from::Expr<'a>) -> Checked<Arg<'a>> {
        let (cx, span) = (self.cx, arg.span());
        if param.mode == Mode::Value {
            return Ok(cx.node(ArgValue { span, value: self.check(arg, Ty::Known(param.ty)) }));
        }
        let (mut place, ty) = match arg {
            from::Expr::Operation(&from::Operation {
                op: Builtin::Slice, operands: &[base, lo, hi], ..
            }) => self.slice(span, base, lo, hi)?,
            _ => self.place(arg)?,
        };
        match (ty, param.ty, place) {
            (Ty::Known(Type::Array(element, _)), Type::Buf(wanted), _) if element == wanted => {}
            (Ty::NEVER, ty, Place::Temp(temp)) => place = cx.node(PlaceTemp { ty, ..*temp }),
            _ => self.expect(span, ty, Ty::Known(param.ty)),
        }
        Ok(cx.node(ArgLend { span, mode: param.mode, ty: ty.definite().unwrap_or(param.ty), place }))
    }

    fn slice(
        &mut self,
        span: Span,
        base: from::Expr<'a>,
        lo: from::Expr<'a>,
        hi: from::Expr<'a>,
    ) -> Checked<(Place<'a>, Ty)> {
        let (base, lo, hi) = (self.place(base), self.check(lo, Ty::I64), self.check(hi, Ty::I64));
        let (base, container) = base.map(|(base, ty)| (base, ty.written()))?;
        let ty = self.slice_of(span, container)?;
        if matches!(base, Place::Temp(_)) && container.is_aggregate() {
            return Err(self.error(span, "`slice` takes a place; give this value a name with `let`"));
        }
        Ok((self.cx.node(PlaceSlice { span, container, base, lo, hi }), Ty::Known(ty)))
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "any other is refused")]
    pub fn register(&mut self, expr: from::Expr<'a>) -> Checked<Register> {
        let &from::Field { span, base, name } = match expr {
            from::Expr::Field(field) => field,
            from::Expr::Mistake(_) => return Err(Failed),
            _ => return Err(self.error(expr.span(), "expected a register, as `device.register`")),
        };
        let device = match base {
            from::Expr::Device(device) => device.name,
            from::Expr::Mistake(_) => return Err(Failed),
            _ => return Err(self.error(span, "expected a register of a device that `mmio` declares")),
        };
        let registers = self.tables.device(device)?;
        registers.iter().find(|register| register.name == name).copied().ok_or_else(|| {
            let error = Diagnostic::error(Code::Name, span, format!("`{device}` has no register `{name}`"));
            self.report(error.suggest(name.as_str(), registers.iter().map(|register| register.name.as_str())))
        })
    }
}
