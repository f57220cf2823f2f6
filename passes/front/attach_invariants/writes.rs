//! A write to a part may break what the types around it say, so that is proved again at once. Only a whole variable may
//! stay broken, until it is next used as one.
//!
//! Claim: the claims are about the very place that was written, since its operands are remembered as they run.

use sysi_ir::form::Build;
use sysi_ir::tree::guarded::*;
use sysi_ir::{Scalar, Type};

use super::AttachInvariants;
use super::claims::Claims;
use super::pieces::places::{base_of, evident_type, spec_of_place};

impl<'a> AttachInvariants<'_, '_, 'a> {
    /// A place's type, unless it is a variable or a datum whose type says nothing.
    pub fn declared_type(&self, place: Place<'a>) -> Option<Type> {
        if let Place::Var(var) = place {
            return self.variables.get(&var.name).copied();
        } else if let Place::Const(&PlaceConst { name, .. }) | Place::Global(&PlaceGlobal { name, .. }) =
            place
        {
            return self.data.get(&name).copied();
        }
        evident_type(self.layouts, place)
    }

    /// Whether a write to the place can break what the type of something around it says. A temporary is not seen again.
    fn is_enclosed(&self, place: Place<'a>) -> bool {
        let around = || std::iter::successors(base_of(place), |&it| base_of(it));
        !self.predicates.are_none()
            && !matches!(around().last(), Some(Place::Temp(_)))
            && around().filter_map(|it| self.declared_type(it)).any(|ty| !self.predicates.own(ty).is_empty())
    }

    /// What must hold again once a pinned place has been written.
    pub fn enclosing_claims(&self, place: Place<'a>) -> Claims<'a> {
        let (Some(base), true) = (base_of(place), self.is_enclosed(place)) else { return Vec::new() };
        let (ty, value) = (self.declared_type(base), spec_of_place(self.cx, None, base));
        let own = ty.map(|ty| self.around(ty, value, matches!(base, Place::Var(_) | Place::Global(_))));
        [own.unwrap_or_default(), self.enclosing_claims(base)].concat()
    }

    /// What is proved of a value, once a part of it has been written.
    fn around(&self, ty: Type, value: Spec<'a>, is_whole_variable: bool) -> Claims<'a> {
        let own = if is_whole_variable { Vec::new() } else { self.own_claims(self.layouts.strip(ty), value) };
        [own, self.where_claims(ty, value)].concat()
    }

    /// The same for the place of a `ghost-set`, with its type while it is a real one whose type says something.
    pub fn ghost_claims(&self, place: Spec<'a>) -> (Option<Type>, Claims<'a>) {
        let (Spec::Field(&SpecField { base, .. }) | Spec::Get(&SpecGet { base, .. })) = place else {
            let variable = if let Spec::Var(var) = place { self.variables.get(&var.name) } else { None };
            let datum = if let Spec::Global(global) = place { self.data.get(&global.name) } else { None };
            return (variable.or(datum).copied(), Vec::new());
        };
        let (whole, mut claims) = self.ghost_claims(base);
        claims.extend(
            whole
                .into_iter()
                .flat_map(|ty| self.around(ty, base, matches!(base, Spec::Var(_) | Spec::Global(_)))),
        );
        let part = whole.and_then(|whole| match (self.layouts.strip(whole), place) {
            (Type::Struct(owner), Spec::Field(field)) => {
                self.layouts.field(owner, field.name).map(|it| it.ty)
            }
            (row, _) => row.element(),
        });
        (part, claims)
    }

    /// The place with operands that leave their values in variables, and the place that those then name.
    fn remembered(&mut self, steps: &mut Vec<Expr<'a>>, place: Place<'a>) -> (Place<'a>, Place<'a>) {
        let mut variables = Vec::new();
        let remembering = self.with_operands(place, &mut |this, value, ty| {
            let (span, kept) =
                (value.span(), this.bind(steps, this.int(ty.scalar().unwrap_or(Scalar::I64), 0), ty));
            variables.push(kept.value);
            let set = this.cx.node(Set {
                span,
                ty,
                place: this.cx.node(PlaceVar { span, name: kept.name }),
                value,
            });
            this.block(span, vec![set], kept.value)
        });
        variables.reverse();
        (remembering, self.with_operands(place, &mut |_, operand, _| variables.pop().unwrap_or(operand)))
    }

    /// A form of type `ty` that writes `places`, and then proves what they may have broken.
    pub fn writing(
        &mut self,
        ty: Type,
        places: &mut [Place<'a>],
        form: impl FnOnce(&[Place<'a>]) -> Expr<'a>,
    ) -> Expr<'a> {
        let (mut steps, mut claims) = (Vec::new(), Vec::new());
        for place in places.iter_mut() {
            if self.is_enclosed(*place) {
                let (remembering, again) = self.remembered(&mut steps, *place);
                claims.extend(self.enclosing_claims(again));
                *place = remembering;
            }
        }
        let written = form(places);
        let proved = if claims.is_empty() { written } else { self.such_that(written, ty, |_, _| claims) };
        self.block(written.span(), steps, proved)
    }
}
