//! What a place is a part of, its type, and its value in a specification.
//!
//! Whoever includes this file calls its dialect `to`, and the two forms that name a constant there `ConstantPlace` and
//! `ConstantSpec`.
//!
//! Claim: a pinned place and its specification have the same value, since its operands are only variables and literals.

#![allow(dead_code, reason = "each pass uses some")]

use sysi_framework::Context;
use sysi_ir::abi::Layouts;
use sysi_ir::form::Build;
use sysi_ir::{Span, Type};

use super::to::*;
use super::{ConstantPlace, ConstantSpec};

/// What a field, an element or a slice is part of.
pub fn base_of(place: Place) -> Option<Place> {
    match place {
        Place::Field(&PlaceField { base, .. })
        | Place::Element(&PlaceElement { base, .. })
        | Place::Slice(&PlaceSlice { base, .. }) => Some(base),
        Place::Var(_) | Place::Text(_) | ConstantPlace(_) | Place::Global(_) | Place::Temp(_) => None,
    }
}

/// A place's type, with its alias; or `None` if only its declaration says.
pub fn evident_type(layouts: &Layouts, place: Place) -> Option<Type> {
    match place {
        Place::Var(_) | ConstantPlace(_) | Place::Global(_) => None,
        Place::Text(_) => Some(Type::TEXT),
        Place::Field(field) => layouts.field(field.owner, field.name).map(|it| it.ty),
        Place::Element(element) => layouts.strip(element.container).element(),
        Place::Slice(slice) => layouts.strip(slice.container).element().map(|it| Type::Buf(it.interned())),
        Place::Temp(temp) => Some(temp.ty),
    }
}

/// The operands of a pinned place are variables and literals.
pub fn spec_of_operand<'a>(cx: &Context<'a>, operand: Expr<'a>) -> Spec<'a> {
    let span = operand.span();
    if let Expr::The(node) = operand {
        return spec_of_operand(cx, node.value);
    } else if let Expr::Var(var) = operand {
        return cx.node(SpecVar { span, name: var.name });
    }
    cx.node(SpecInt { span, value: if let Expr::Int(literal) = operand { literal.value } else { 0 } })
}

/// The value of a pinned place. It is written `at` another place in the source, or else at its own.
pub fn spec_of_place<'a>(cx: &Context<'a>, at: Option<Span>, place: Place<'a>) -> Spec<'a> {
    let (span, of, operand) =
        (at.unwrap_or(place.span()), |base| spec_of_place(cx, at, base), |it| spec_of_operand(cx, it));
    match place {
        Place::Var(node) => cx.node(SpecVar { span, name: node.name }),
        Place::Global(node) => cx.node(SpecGlobal { span, name: node.name }),
        ConstantPlace(node) => cx.node(ConstantSpec { span, name: node.name }),
        Place::Text(node) => cx.node(SpecText { span, bytes: node.bytes }),
        Place::Field(node) => cx.node(SpecField { span, base: of(node.base), name: node.name }),
        Place::Element(node) => cx.node(SpecGet { span, base: of(node.base), index: operand(node.index) }),
        Place::Slice(node) => {
            cx.node(SpecSlice { span, base: of(node.base), lo: operand(node.lo), hi: operand(node.hi) })
        }
        Place::Temp(node) => operand(node.value),
    }
}
