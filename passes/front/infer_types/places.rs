//! Types places, and the forms that read, write and lend them.
//!
//! Claim: code reaches no ghost, and no register or `dma` memory as a place. What is stored in a place is checked
//! against its type with its `where`.

use super::calls::Operand;
use super::code::{Body, Typed};
use super::literals::Ty;
use super::pieces::places::evident_type;
use super::registers::{Kind, Reach};
use super::{Checked, Failed};
use sysi_ir::form::Build;
use sysi_ir::syntax::{Builtin, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::{Code, Diagnostic, Name, Scalar, Span, Storage, Type};

#[derive(Clone, Copy)]
pub enum Found<'a> {
    Place(Place<'a>, Ty),
    Reached(Reach<'a>),
}

impl<'a> Body<'_, '_, 'a> {
    /// A place's type with its `where`, which the type of its value lacks.
    pub fn declared_type(&mut self, place: Place<'a>) -> Type {
        let found = if let Place::Var(var) = place {
            self.variables.get(&var.name).map(|it| it.ty.written())
        } else if let Place::Const(&PlaceConst { name, .. }) | Place::Global(&PlaceGlobal { name, .. }) =
            place
        {
            match self.tables.written(name) {
                Some(from::Decl::Global(_)) => self.tables.global_type(name).ok().map(|it| it.0),
                _ => self.tables.constant(name).ok().map(|it| it.ty),
            }
        } else {
            evident_type(&self.tables.layouts, place)
        };
        found.unwrap_or(Type::I64)
    }

    fn found(&self, place: Place<'a>, ty: Ty) -> Found<'a> {
        Found::Place(place, ty.definite().map_or(ty, |ty| Ty::Known(self.tables.layouts.strip(ty))))
    }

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
            from::Expr::Constant(&from::Constant { name, .. })
                if !crate::resolve_names::is_parameter(name) =>
            {
                (cx.node(PlaceConst { span, name }), Ty::Known(self.constant_type(span, name)?))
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
        if ty == Ty::Error { Err(Failed) } else { Ok(self.found(place, ty)) }
    }

    /// The struct that `base` is, and the type of its field.
    pub fn field(&mut self, span: Span, base: Type, name: Name) -> Checked<(Name, Type)> {
        let Type::Struct(owner) = base else {
            return Err(self.error(span, format!("`{base}` is not a struct, so it has no field `{name}`")));
        };
        if self.tables.ghost_field(base, name).is_some() {
            return Err(self.error(span, format!("`{name}` is a ghost field, which code cannot use")));
        }
        self.tables.layouts.field(owner, name).map(|field| (owner, field.ty)).ok_or_else(|| {
            let fields = self
                .tables
                .layouts
                .fields(owner)
                .iter()
                .map(|field| field.name.as_str())
                .chain(self.tables.ghosts_of(base).iter().map(|it| it.0.as_str()))
                .filter(|&name| name != sysi_ir::Variant::TAG)
                .collect::<Vec<_>>();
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
            Type::Seq(_) => Ok(container),
            Type::Scalar(_)
            | Type::Float(_)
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
        if let Some(strings) = self.as_strings(base) {
            return Ok(Found::Place(self.string(span, strings, index), Ty::Known(Type::TEXT)));
        }
        match self.locate(base, for_address) {
            Ok(Found::Reached(whole)) => self.reach_element(span, whole, index).map(Found::Reached),
            Ok(Found::Place(base, ty)) => {
                let (container, index) = (ty.written(), self.any_index(index));
                let (element, place) = (
                    self.element_of(span, container)?,
                    self.cx.node(PlaceElement { span, container, base, index }),
                );
                Ok(self.found(place, Ty::Known(element)))
            }
            Err(Failed) => {
                self.integer(index);
                Err(Failed)
            }
        }
    }

    pub fn read(&mut self, expr: from::Expr<'a>) -> Checked<Typed<'a>> {
        let (place, ty) = self.place(expr)?;
        if self.is_slice(place) {
            return Err(self.misplaced_read(expr.span()));
        }
        Ok((self.value_at(place, ty.written()), ty))
    }

    pub fn len(&mut self, span: Span, base: from::Expr<'a>) -> Checked<Expr<'a>> {
        if let Some(strings) = self.as_strings(base) {
            return Ok(self.int(Scalar::I64, strings.count));
        }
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
    pub fn assignment(&mut self, node: &from::Operation<'a>) -> Checked<Typed<'a>> {
        let (cx, span) = (self.cx, node.span);
        let (target, value) = match *node.operands {
            [place, value] => (self.place(place), value),
            [base, index, value] => {
                (self.element(span, base, index, false).and_then(|found| self.as_place(span, found)), value)
            }
            _ => return Err(self.error(span, "expected a place and a value")),
        };
        let wanted = target.map_or(Ty::Error, |(place, ty)| self.declared(Operand::Place(place, ty)));
        let (value, (place, ty)) = (self.check(value, wanted), target?);
        if self.is_slice(place) {
            return Err(self.report(Diagnostic::error(
                Code::ReadOnly,
                span,
                "this is a slice, so only its elements can be written",
            )));
        }
        if node.op == Builtin::CellSwap
            && !matches!(place, Place::Element(PlaceElement { container: Type::Cells(_), .. }))
        {
            return Err(self.error(span, "`cell-swap` takes cells; use `replace` for an element"));
        }
        let stored = ty.written();
        if let Builtin::Set | Builtin::Put = node.op {
            return Ok((cx.node(Set { span, ty: stored, place, value }), Ty::UNIT));
        }
        Ok((cx.node(Replace { span, ty: stored, place, value }), ty))
    }

    pub fn free(&mut self, span: Span, op: Builtin, value: from::Expr<'a>) -> Checked<Expr<'a>> {
        let (value, ty) = self.value(value);
        let Some(ty) = ty.definite().map(|ty| self.tables.layouts.plain(ty)) else { return Ok(value) };
        match (op, ty) {
            (Builtin::CellsFree, Type::Cells(_)) => {}
            (Builtin::CellsFree, _) => {
                return Err(self.error(span, format!("`cells-free` takes cells, not `{ty}`")));
            }
            (_, Type::Cells(_)) => return Err(self.error(span, "cells are freed by `cells-free`")),
            _ if !ty.has_value() || !self.tables.layouts.is_owning(ty) => {
                let message =
                    format!("`free` takes a buffer, or a value that owns one, not `{}`", self.shown(ty));
                return Err(self.error(span, message));
            }
            _ => {}
        }
        Ok(match self.tables.layouts.frees_by_fields(ty) {
            true => self.cx.node(Free { span, ty, value }),
            false => self.cx.node(FreeAll { span, ty, value }),
        })
    }
}
