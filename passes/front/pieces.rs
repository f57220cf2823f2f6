//! Pieces of code, for the forms that stand for several.
//!
//! Each dialect has types of its own, so a pass includes this file. It calls its dialect `to`, and itself, with its `cx`
//! and its `fresh`, `Builder`.
//!
//! Claim: an operand that is bound runs once, where it is bound, and a place that is pinned is the same one wherever it
//! is then used. Their variables are fresh.

#![allow(dead_code, reason = "each pass uses some")]

#[path = "pieces/places.rs"]
pub mod places;

use sysi_ir::abi::{Enum, Layouts};
use sysi_ir::form::Build;
use sysi_ir::tree::{Connective, Conversion, Op};
use sysi_ir::{Code, Name, Scalar, Span, Type, Variant};

use self::places::base_of;
use super::to::{self, Place::Const as ConstantPlace, SpecConst as ConstantSpec, *};
use crate::fits::Fit;

/// An operand that has been given a variable, so that it runs once.
#[derive(Clone, Copy)]
pub struct Bound<'a> {
    pub name: Name,
    pub ty: Type,
    pub value: Expr<'a>,
    /// For an integer or a word, its number.
    pub number: Spec<'a>,
}

/// Whether it is made of literals, constants and operators alone.
#[expect(clippy::wildcard_enum_match_arm, reason = "any other may have an effect")]
pub fn is_plain(expr: Expr) -> bool {
    match expr {
        Expr::Int(_)
        | Expr::Bool(_)
        | Expr::Zero(_)
        | Expr::Read(Read { place: Place::Text(_) | Place::Const(_), .. }) => true,
        Expr::Displace(&Displace { base: lhs, index: rhs, .. }) | Expr::Binary(&Binary { lhs, rhs, .. }) => {
            is_plain(lhs) && is_plain(rhs)
        }
        Expr::Unary(&Unary { operand, .. }) | Expr::Convert(&Convert { operand, .. }) => is_plain(operand),
        Expr::New(&New { parts: operands, .. })
        | Expr::Chain(&Chain { operands, .. })
        | Expr::Float(&Float { operands, .. })
        | Expr::Logic(&Logic { operands, .. }) => operands.iter().all(|&it| is_plain(it)),
        _ => false,
    }
}

/// An index, a count or a code without its `the`, and its type.
pub fn with_type(index: Expr) -> (Expr, Type) {
    if let Expr::The(node) = index {
        return (node.value, node.ty);
    }
    (index, if let Expr::Int(literal) = index { literal.ty.into() } else { Type::I64 })
}

impl<'a> super::Builder<'_, '_, 'a> {
    pub fn bound(&self, span: Span, name: Name, ty: Type) -> Bound<'a> {
        let operand = self.cx.node(SpecVar { span, name });
        let number = if ty.is_word() { self.cx.node(SpecNumber { span, operand }) } else { operand };
        Bound { name, ty, value: self.cx.node(Var { span, name }), number }
    }

    /// The inverse of [`with_type`].
    pub fn index(&self, (value, ty): (Expr<'a>, Type)) -> Expr<'a> {
        let is_evident = ty == Type::I64 || matches!(value, Expr::Int(_));
        if is_evident { value } else { self.cx.node(The { span: value.span(), ty, value }) }
    }

    pub fn bind_index(&mut self, steps: &mut Vec<Expr<'a>>, index: Expr<'a>) -> Bound<'a> {
        let (value, ty) = with_type(index);
        self.bind(steps, value, ty)
    }

    pub fn bind(&mut self, steps: &mut Vec<Expr<'a>>, value: Expr<'a>, ty: Type) -> Bound<'a> {
        let (cx, span, name) = (self.cx, value.span(), self.fresh.name());
        steps.push(cx.node(Let { span, name, ty, value }));
        self.bound(span, name, ty)
    }

    pub fn block(&self, span: Span, steps: Vec<Expr<'a>>, last: Expr<'a>) -> Expr<'a> {
        if steps.is_empty() {
            last
        } else {
            self.cx.node(Do { span, body: self.cx.list(steps.into_iter().chain([last])) })
        }
    }

    pub fn int(&self, ty: Scalar, value: impl Into<i128>) -> Expr<'a> {
        self.cx.node(Int { span: Span::NONE, ty, value: value.into() })
    }

    pub fn spec_int(&self, value: impl Into<i128>) -> Spec<'a> {
        self.cx.node(SpecInt { span: Span::NONE, value: value.into() })
    }

    pub fn binary(&self, span: Span, op: Op, ty: Scalar, lhs: Expr<'a>, rhs: Expr<'a>) -> Expr<'a> {
        self.cx.node(Binary { span, op, ty: ty.into(), lhs, rhs })
    }

    pub fn shifted(&self, span: Span, op: Op, ty: Scalar, word: Expr<'a>, count: u32) -> Expr<'a> {
        if count == 0 { word } else { self.binary(span, op, ty, word, self.int(Scalar::I64, count)) }
    }

    pub fn converted(
        &self,
        span: Span,
        how: Conversion,
        to: Scalar,
        from: Type,
        operand: Expr<'a>,
    ) -> Expr<'a> {
        if from == to.into() { operand } else { self.cx.node(Convert { span, how, to, from, operand }) }
    }

    /// The obligation that no number is above the next.
    pub fn ordered(&self, span: Span, code: Code, numbers: &[Spec<'a>]) -> Expr<'a> {
        let each = numbers.windows(2).map(|both| self.pair(span, Op::Le, both[0], both[1]));
        self.obligation(
            span,
            code,
            self.cx.node(SpecLogic { span, op: Connective::And, operands: self.cx.list(each) }),
        )
    }

    pub fn obligation(&self, span: Span, code: Code, claim: Spec<'a>) -> Expr<'a> {
        self.cx.node(Prove { span, proof: self.cx.node(ProofAssert { span, code, claim }) })
    }

    pub fn pair(&self, span: Span, op: Op, lhs: Spec<'a>, rhs: Spec<'a>) -> Spec<'a> {
        self.cx.node(SpecBinary { span, op, lhs, rhs })
    }

    /// Of any number of operands.
    pub fn logic(
        &self,
        span: Span,
        op: Connective,
        operands: impl IntoIterator<Item = Spec<'a>>,
    ) -> Spec<'a> {
        match *self.cx.list(operands.into_iter().collect::<Vec<_>>()) {
            [] => self.cx.node(SpecBool { span, value: op == Connective::And }),
            [only] => only,
            ref operands => self.cx.node(SpecLogic { span, op, operands }),
        }
    }

    pub fn given(&self, value: Expr<'a>) -> Arg<'a> {
        self.cx.node(ArgValue { span: value.span(), value })
    }

    /// That a number lies in one of some ranges, given that it lies in `all`.
    pub fn spec_within(&self, span: Span, number: Spec<'a>, fits: &[Fit], all: Fit) -> Spec<'a> {
        let compare = |op, end| self.pair(span, op, number, self.spec_int(end));
        let within = |&Fit { lo, hi }: &Fit| {
            let ends =
                [(lo > all.lo).then(|| compare(Op::Ge, lo)), (hi < all.hi).then(|| compare(Op::Le, hi))];
            if lo == hi {
                compare(Op::Eq, lo)
            } else {
                self.logic(span, Connective::And, ends.into_iter().flatten())
            }
        };
        self.logic(span, Connective::Or, fits.iter().map(within))
    }

    pub fn value_at(&self, place: Place<'a>, ty: Type) -> Expr<'a> {
        if let Place::Var(&PlaceVar { span, name }) = place {
            return self.cx.node(Var { span, name });
        }
        if let Place::Temp(temp) = place {
            temp.value
        } else {
            self.cx.node(Read { span: place.span(), ty, place })
        }
    }

    pub fn member(&self, base: Place<'a>, owner: Name, name: Name) -> Place<'a> {
        self.cx.node(PlaceField { span: base.span(), base, owner, name })
    }

    pub fn tag(&self, owner: Enum, place: Place<'a>) -> Expr<'a> {
        self.value_at(self.member(place, owner.name, Variant::TAG.into()), owner.tag.into())
    }

    pub fn has_variant(&self, owner: Enum, place: Place<'a>, variant: Variant) -> Expr<'a> {
        self.binary(
            place.span(),
            Op::Eq,
            owner.tag,
            self.tag(owner, place),
            self.int(owner.tag, variant.code),
        )
    }

    pub fn spec_tag(&self, span: Span, base: Spec<'a>) -> Spec<'a> {
        self.cx.node(SpecField { span, base, name: Variant::TAG.into() })
    }

    pub fn spec_is(&self, span: Span, value: Spec<'a>, variant: Variant) -> Spec<'a> {
        self.pair(span, Op::Eq, self.spec_tag(span, value), self.spec_int(variant.code))
    }

    /// Copies a part, or moves it out and leaves a zero.
    pub fn take(&self, layouts: &Layouts, place: Place<'a>, ty: Type) -> Expr<'a> {
        let (cx, span) = (self.cx, place.span());
        match layouts.is_owning(ty) {
            true => cx.node(Replace { span, ty, place, value: cx.node(Zero { span, ty }) }),
            false => cx.node(Read { span, ty, place }),
        }
    }

    /// Consumes a variable from which all that it owned has been taken.
    pub fn dissolve(&self, layouts: &Layouts, span: Span, name: Name, ty: Type) -> Option<Expr<'a>> {
        layouts
            .is_owning(ty)
            .then(|| self.cx.node(Dissolve { span, ty, value: self.cx.node(Var { span, name }) }))
    }

    /// The same place, with each operand that is no literal changed, from left to right.
    pub fn with_operands(
        &mut self,
        place: Place<'a>,
        change: &mut impl FnMut(&mut Self, Expr<'a>, Type) -> Expr<'a>,
    ) -> Place<'a> {
        let (cx, base) = (self.cx, base_of(place).map_or(place, |base| self.with_operands(base, change)));
        let mut operand = |written| {
            let (value, ty) = with_type(written);
            let changed = if matches!(value, Expr::Int(_)) { value } else { change(self, value, ty) };
            self.index((changed, ty))
        };
        match place {
            Place::Field(node) => cx.node(PlaceField { base, ..*node }),
            Place::Element(node) => cx.node(PlaceElement { base, index: operand(node.index), ..*node }),
            Place::Slice(node) => {
                cx.node(PlaceSlice { base, lo: operand(node.lo), hi: operand(node.hi), ..*node })
            }
            Place::Var(_) | Place::Text(_) | Place::Const(_) | Place::Global(_) | Place::Temp(_) => place,
        }
    }

    /// Runs a place's operands now, so that it can be named more than once.
    pub fn pinned(&mut self, steps: &mut Vec<Expr<'a>>, place: Place<'a>) -> Place<'a> {
        self.with_operands(place, &mut |this, operand, ty| this.bind(steps, operand, ty).value)
    }

    /// [`Self::pinned`], for a place that may start from a value. That gets a variable.
    pub fn held(&mut self, layouts: &Layouts, steps: &mut Vec<Expr<'a>>, place: Place<'a>) -> Place<'a> {
        let place = self.rooted(layouts, steps, place);
        self.pinned(steps, place)
    }

    fn rooted(&mut self, layouts: &Layouts, steps: &mut Vec<Expr<'a>>, place: Place<'a>) -> Place<'a> {
        let (cx, base) = (self.cx, base_of(place).map_or(place, |base| self.rooted(layouts, steps, base)));
        match place {
            // An owning one stays, to be reported as a leak.
            Place::Temp(&PlaceTemp { span, ty, value }) if ty.has_value() && !layouts.is_owning(ty) => {
                cx.node(PlaceVar { span, name: self.bind(steps, value, ty).name })
            }
            Place::Field(node) => cx.node(PlaceField { base, ..*node }),
            Place::Element(node) => cx.node(PlaceElement { base, ..*node }),
            Place::Slice(node) => cx.node(PlaceSlice { base, ..*node }),
            Place::Var(_) | Place::Text(_) | Place::Const(_) | Place::Global(_) | Place::Temp(_) => place,
        }
    }
}
