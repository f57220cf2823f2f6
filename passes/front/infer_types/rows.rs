//! Types `copy` and `fill`. Each becomes a call of a function of `std/built-in.sysp`, made for the type of the
//! elements.
//!
//! Claim: the call does what the form does. Rows that may be parts of one place are moved, or the source is read first,
//! and `check-ownership` refuses any other overlap. That function is proved and compiled like any other, so only the
//! choice of it is trusted.

use sysi_ir::form::Build;
use sysi_ir::syntax::{Builtin, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Conversion, Op};
use sysi_ir::{Mode, Name, Scalar, Span, Type, limits};

use super::code::Body;
use super::instances::Argument;
use super::literals::Ty;
use super::places::Found;
use super::registers::{Kind, Reach};
use super::{Checked, Failed};

/// The most scalars in one element of `dma` memory that is copied. Each is an access in the code.
const MOST_SCALARS: u64 = 1024;

/// An array or a buffer, or a slice of one.
#[derive(Clone, Copy)]
struct Row<'a> {
    span: Span,
    whole: Found<'a>,
    container: Type,
    element: Type,
    ends: Option<[Expr<'a>; 2]>,
}

/// The variable that a place starts from, and then its fields, with `None` for each element.
fn path(place: Place) -> Option<Vec<Option<Name>>> {
    match place {
        Place::Var(&PlaceVar { name, .. }) => Some(vec![Some(name)]),
        Place::Global(global) => Some(vec![None, Some(global.name)]),
        Place::Field(field) => Some([path(field.base)?, vec![Some(field.name)]].concat()),
        Place::Element(element) => Some([path(element.base)?, vec![None]].concat()),
        Place::Slice(slice) => path(slice.base),
        Place::Text(_) | Place::Const(_) | Place::Temp(_) => None,
    }
}

impl<'a> Body<'_, '_, 'a> {
    fn row(&mut self, expr: from::Expr<'a>) -> Checked<Row<'a>> {
        let span = expr.span();
        let (whole, ends) = if let from::Expr::Operation(&from::Operation {
            op: Builtin::Slice,
            operands: &[base, lo, hi],
            ..
        }) = expr
        {
            (self.locate(base, false)?, Some([lo, hi].map(|end| self.slice_end(end))))
        } else {
            (self.locate(expr, false)?, None)
        };
        let container = match whole {
            Found::Place(_, ty) => ty.written(),
            Found::Reached(Reach { ty, kind: Kind::Dma, .. }) => ty,
            Found::Reached(_) => {
                return Err(
                    self.error(span, "a device's registers are reached by `mmio-read` and `mmio-write`")
                );
            }
        };
        let element = self.slice_of(span, container)?.element().ok_or(Failed)?;
        if self.tables.layouts.is_owning(element) {
            return Err(self.error(
                span,
                format!("`copy` and `fill` need copyable elements, and `{element}` is owning"),
            ));
        }
        Ok(Row { span, whole, container, element, ends })
    }

    /// The row as arguments: a lent place, or the address, the length and the ends of `dma` memory.
    fn lend(&mut self, mode: Mode, row: Row<'a>) -> Checked<Vec<Arg<'a>>> {
        let (cx, Row { span, container, element, .. }) = (self.cx, row);
        Ok(match (row.whole, row.ends) {
            (Found::Place(place, _), None) => vec![cx.node(ArgLend { span, mode, ty: container, place })],
            (Found::Place(base, _), Some([lo, hi])) => {
                let place = cx.node(PlaceSlice { span, container, base, lo, hi });
                vec![cx.node(ArgLend { span, mode, ty: Type::Buf(element.interned()), place })]
            }
            (Found::Reached(_), _) if self.tables.layouts.leaf_count(element) > MOST_SCALARS => {
                return Err(self.report(limits::exceeded(
                    span,
                    "an element of this `dma` memory has too many scalars to copy",
                    MOST_SCALARS,
                )));
            }
            (Found::Reached(reach), _) => {
                let (address, length) =
                    (self.offset(span, self.wsize().into(), reach.address, 0), self.length(row));
                [address, length].into_iter().chain(self.ends(row)).map(|value| self.given(value)).collect()
            }
        })
    }

    /// Of the whole row, whose place has no operands unless it is an array's.
    fn length(&self, row: Row<'a>) -> Expr<'a> {
        match (row.container, row.whole) {
            (Type::Array(_, length), _) => self.int(Scalar::I64, length),
            (container, Found::Place(place, _)) => self.cx.node(Len { span: row.span, container, place }),
            (_, Found::Reached(_)) => unreachable!("`dma` memory holds no buffer"),
        }
    }

    fn ends(&self, row: Row<'a>) -> [Expr<'a>; 2] {
        row.ends.unwrap_or_else(|| [self.int(Scalar::I64, 0), self.length(row)])
    }

    pub fn copy(&mut self, span: Span, to: from::Expr<'a>, from: from::Expr<'a>) -> Checked<Expr<'a>> {
        let (to, from) = (self.row(to), self.row(from));
        let (cx, to, mut from) = (self.cx, to?, from?);
        if to.element != from.element {
            let [own, other] = [to, from].map(|it| self.shown(it.element));
            let message = format!("`copy` takes one type of element, but has `{own}` and `{other}`");
            return Err(self.report(sysi_ir::Diagnostic::error(
                self.tables.code_of_mismatch(to.element, from.element),
                span,
                message,
            )));
        }
        let template = match (to.whole, from.whole) {
            (Found::Reached(_), Found::Reached(_)) => "dma-move",
            (Found::Reached(_), Found::Place(..)) => "dma-out",
            (Found::Place(..), Found::Reached(_)) => "dma-in",
            (Found::Place(target, _), Found::Place(place, ty)) => {
                let same = path(target).filter(|own| Some(own) == path(place).as_ref());
                if same.as_ref().is_some_and(|path| !path[1..].contains(&None)) {
                    let whole = self.lend(Mode::Mut, Row { ends: None, ..to })?;
                    let ends =
                        [self.ends(to), self.ends(from)].concat().into_iter().map(|end| self.given(end));
                    return self.call_instance(
                        span,
                        "move",
                        to.element,
                        whole.into_iter().chain(ends).collect(),
                    );
                } else if same.is_some() && from.container.is_aggregate() {
                    // Two elements may or may not be the same one, so the source is read first.
                    let value = cx.node(Read { span: from.span, ty: from.container, place });
                    from.whole =
                        Found::Place(cx.node(PlaceTemp { span: from.span, ty: from.container, value }), ty);
                }
                "copy"
            }
        };
        let args = [self.lend(Mode::Mut, to)?, self.lend(Mode::Ref, from)?].concat();
        self.call_instance(span, template, to.element, args)
    }

    pub fn fill(&mut self, span: Span, to: from::Expr<'a>, value: from::Expr<'a>) -> Checked<Expr<'a>> {
        let to = self.row(to)?;
        let value = self.check(value, Ty::Known(to.element));
        let template = if let Found::Reached(_) = to.whole { "dma-fill" } else { "fill" };
        let args = [self.lend(Mode::Mut, to)?, vec![self.given(value)]].concat();
        self.call_instance(span, template, to.element, args)
    }

    fn call_instance(
        &mut self,
        span: Span,
        template: &'static str,
        element: Type,
        args: Vec<Arg<'a>>,
    ) -> Checked<Expr<'a>> {
        // The first walk may still take a literal for an `i64`.
        if self.literals.is_learning() {
            return Ok(self.nothing(span));
        }
        let callee = self.tables.built_in(span, template, &[Argument::Type(element)])?;
        Ok(self.cx.node(Call { span, callee, args: self.cx.list(args) }))
    }

    fn dma_element(
        &mut self,
        steps: &mut Vec<Expr<'a>>,
        ty: Type,
        first: from::Expr<'a>,
        index: from::Expr<'a>,
    ) -> Expr<'a> {
        let (first, index) = (self.check(first, Ty::Known(self.wsize().into())), self.check(index, Ty::I64));
        let address = self.displace(first.span(), Type::Address, first, index, self.tables.layouts.size(ty));
        self.bind(steps, address, Type::Address).value
    }

    /// The accesses that reach a scalar: their type and their offsets.
    fn accesses(&self, ty: Scalar) -> (Scalar, &'static [u32]) {
        if ty.bits() > self.wsize().bits() { (Scalar::W32, &[0, 4]) } else { (ty, &[0]) }
    }

    pub fn dma_get(
        &mut self,
        span: Span,
        ty: Type,
        first: from::Expr<'a>,
        index: from::Expr<'a>,
    ) -> Expr<'a> {
        let mut steps = Vec::new();
        let address = self.dma_element(&mut steps, ty, first, index);
        self.block(span, steps, self.read_each(span, ty, address, 0))
    }

    fn read_each(&self, span: Span, ty: Type, base: Expr<'a>, offset: u32) -> Expr<'a> {
        let Some(scalar) = ty.scalar() else {
            let parts =
                self.tables.layouts.parts(ty).map(|(at, part)| self.read_each(span, part, base, offset + at));
            return self.cx.node(New { span, ty, parts: self.cx.list(parts) });
        };
        let (access, offsets) = self.accesses(scalar);
        let read = |at: u32| {
            self.cx.node(MmioRead {
                span,
                ty: access,
                address: self.offset(span, Type::Address, base, (offset + at).into()),
            })
        };
        let &[low, high] = offsets else { return read(0) };
        let [low, high] = [low, high].map(|at| {
            let half = self.converted(span, Conversion::As, Scalar::W64, access.into(), read(at));
            self.shifted(span, Op::Shl, Scalar::W64, half, 8 * at)
        });
        self.converted(
            span,
            Conversion::Wrap,
            scalar,
            Scalar::W64.into(),
            self.binary(span, Op::Or, Scalar::W64, low, high),
        )
    }

    pub fn dma_put(
        &mut self,
        span: Span,
        ty: Type,
        first: from::Expr<'a>,
        index: from::Expr<'a>,
        value: from::Expr<'a>,
    ) -> Expr<'a> {
        let mut steps = Vec::new();
        let (address, value) =
            (self.dma_element(&mut steps, ty, first, index), self.check(value, Ty::Known(ty)));
        let name = self.bind(&mut steps, value, ty).name;
        self.write_each(&mut steps, self.cx.node(PlaceVar { span, name }), ty, address, 0);
        self.cx.node(Do { span, body: self.cx.list(steps) })
    }

    fn write_each(&self, steps: &mut Vec<Expr<'a>>, place: Place<'a>, ty: Type, base: Expr<'a>, offset: u32) {
        let (cx, span, layouts) = (self.cx, place.span(), &self.tables.layouts);
        let Some(scalar) = ty.scalar() else {
            for (number, (at, part_type)) in layouts.parts(ty).enumerate() {
                let part = if let Type::Struct(owner) = ty {
                    cx.node(PlaceField { span, base: place, owner, name: layouts.fields(owner)[number].name })
                } else {
                    cx.node(PlaceElement {
                        span,
                        container: ty,
                        base: place,
                        index: self.int(Scalar::I64, number as u32),
                    })
                };
                self.write_each(steps, part, part_type, base, offset + at);
            }
            return;
        };
        let ((access, offsets), whole) = (self.accesses(scalar), cx.node(Read { span, ty, place }));
        steps.extend(offsets.iter().map(|&at| -> Expr<'a> {
            let word = self.converted(span, Conversion::Wrap, Scalar::W64, ty, whole);
            let half = self.converted(
                span,
                Conversion::Wrap,
                access,
                Scalar::W64.into(),
                self.shifted(span, Op::Shr, Scalar::W64, word, 8 * at),
            );
            let address = self.offset(span, Type::Address, base, (offset + at).into());
            cx.node(MmioWrite {
                span,
                ty: access,
                address,
                value: if access == scalar { whole } else { half },
            })
        }));
    }
}
