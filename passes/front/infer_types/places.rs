//! Types places, and the forms that read, write and lend them.

use super::code::{Body, Typed};
use super::literals::Ty;
use super::registers::{Kind, Reach};
use super::{Checked, Failed};
use crate::ir::form::Build;
use crate::ir::syntax::{Builtin, resolved as from};
use crate::ir::tree::typed::*;
use crate::ir::{Code, Diagnostic, Mode, Name, Scalar, Span, Storage, Type};

#[derive(Clone, Copy)]
pub enum Found<'a> {
    Place(Place<'a>, Ty),
    Reached(Reach<'a>),
}

impl<'a> Body<'_, '_, 'a> {
    /// A value that is not a place becomes a temporary one.
    pub fn place(&mut self, expr: from::Expr<'a>) -> Checked<(Place<'a>, Ty)> {
        self.locate(expr, false).and_then(|found| self.as_place(expr.span(), found))
    }

    fn as_place(&mut self, span: Span, found: Found<'a>) -> Checked<(Place<'a>, Ty)> {
        match found {
            Found::Place(place, ty) => Ok((place, ty)),
            Found::Reached(reach) => {
                let value = self.reached_value(span, reach)?;
                Ok((self.cx.node(PlaceTemp { span, ty: reach.ty, value }), Ty::Known(reach.ty)))
            }
        }
    }

    /// If only its address is wanted, a region is reached and is no place.
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other form is a value")]
    pub fn locate(&mut self, expr: from::Expr<'a>, for_address: bool) -> Checked<Found<'a>> {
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
                let (ty, storage) = self.tables.global_type(name)?;
                let reached = |kind| {
                    Ok(Found::Reached(Reach { address: cx.node(DmaAddress { span, name }), ty, kind }))
                };
                match storage {
                    Storage::Shared | Storage::Static => (cx.node(PlaceGlobal { span, name }), Ty::Known(ty)),
                    Storage::Dma => return reached(Kind::Dma),
                    Storage::Region if for_address => return reached(Kind::Region),
                    Storage::Region => (cx.node(PlaceConst { span, name }), Ty::Known(ty)),
                }
            }
            from::Expr::Field(&from::Field { base: from::Expr::Device(device), name, .. }) => {
                return self.register(span, device.name, None, name).map(Found::Reached);
            }
            from::Expr::Field(&from::Field { base, name, .. }) => match self.locate(base, for_address)? {
                Found::Reached(whole) => return self.reach_field(span, whole, name).map(Found::Reached),
                Found::Place(base, Ty::Known(ty @ Type::Device(device))) => {
                    return self
                        .register(span, device, Some(self.value_at(base, ty)), name)
                        .map(Found::Reached);
                }
                Found::Place(base, ty) => {
                    let (owner, ty) = self.field(span, ty.written(), name)?;
                    (cx.node(PlaceField { span, base, owner, name }), Ty::Known(ty))
                }
            },
            from::Expr::Operation(&from::Operation {
                op: Builtin::Get, operands: &[base, index], ..
            }) => {
                return self.element(span, base, index, for_address);
            }
            _ => {
                let (value, ty) = self.value(expr);
                if ty == Ty::UNIT {
                    return Err(self.error(span, "this form has no value"));
                }
                (cx.node(PlaceTemp { span, ty: ty.written(), value }), ty)
            }
        };
        if ty == Ty::Error { Err(Failed) } else { Ok(Found::Place(place, ty)) }
    }

    fn value_at(&self, place: Place<'a>, ty: Type) -> Expr<'a> {
        if let Place::Var(&PlaceVar { span, name }) = place {
            return self.cx.node(Var { span, name });
        }
        if let Place::Temp(temp) = place {
            temp.value
        } else {
            self.cx.node(Read { span: place.span(), ty, place })
        }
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
            | Type::Device(_)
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
        for_address: bool,
    ) -> Checked<Found<'a>> {
        match self.locate(base, for_address) {
            Ok(Found::Reached(whole)) => self.reach_element(span, whole, index).map(Found::Reached),
            Ok(Found::Place(base, ty)) => {
                let (container, index) = (ty.written(), self.integer(index));
                let element = self.element_of(span, container)?;
                Ok(Found::Place(
                    self.cx.node(PlaceElement { span, container, base, index }),
                    Ty::Known(element),
                ))
            }
            Err(Failed) => {
                self.integer(index);
                Err(Failed)
            }
        }
    }

    pub fn read(&mut self, expr: from::Expr<'a>) -> Checked<Typed<'a>> {
        self.place(expr).map(|(place, ty)| (self.value_at(place, ty.written()), ty))
    }

    pub fn len(&mut self, span: Span, base: from::Expr<'a>) -> Checked<Expr<'a>> {
        let found = self.locate(base, false)?;
        if let Found::Reached(Reach { address, ty: Type::Array(_, length), .. }) = found {
            let value = self.offset(span, Type::Address, address, 0);
            return Ok(self.block(
                span,
                vec![self.cx.node(Discard { span, ty: Type::Address, value })],
                self.int(Scalar::I64, length),
            ));
        }
        let (place, container) = self.as_place(base.span(), found)?;
        self.element_of(span, container.written())?;
        Ok(self.cx.node(Len { span, container: container.written(), place }))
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
            [base, index, value] => {
                (self.element(span, base, index, false).and_then(|found| self.as_place(span, found)), value)
            }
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
}
