//! Places that are named more than once, though their operands run only once.

use sysi_ir::form::Build;
use sysi_ir::tree::typed::*;
use sysi_ir::{Scalar, Span, Type};

use super::code::Body;

impl<'a> Body<'_, '_, 'a> {
    pub fn element_place(
        &mut self,
        span: Span,
        container: Type,
        base: Place<'a>,
        (index, ty): (Expr<'a>, Type),
    ) -> Place<'a> {
        let node = &*self.cx.arena.alloc(PlaceElement { span, container, base, index });
        if ty != Type::I64 {
            self.index_types.insert(std::ptr::from_ref(node).addr(), ty);
        }
        Place::Element(node)
    }

    /// The same place, with each operand that is no literal changed, from left to right.
    fn with_operands(
        &mut self,
        place: Place<'a>,
        change: &mut impl FnMut(&mut Self, Expr<'a>, Type) -> Expr<'a>,
    ) -> Place<'a> {
        let (cx, base) =
            (self.cx, super::places::base_of(place).map_or(place, |base| self.with_operands(base, change)));
        let mut operand =
            |this: &mut Self, it, ty| if matches!(it, Expr::Int(_)) { it } else { change(this, it, ty) };
        match place {
            Place::Field(node) => cx.node(PlaceField { base, ..*node }),
            Place::Element(node) => {
                let ty = self.index_types.get(&std::ptr::from_ref(node).addr()).copied().unwrap_or(Type::I64);
                let index = operand(self, node.index, ty);
                self.element_place(node.span, node.container, base, (index, ty))
            }
            Place::Slice(node) => {
                let [lo, hi] = [node.lo, node.hi].map(|end| operand(self, end, Type::I64));
                cx.node(PlaceSlice { base, lo, hi, ..*node })
            }
            Place::Var(_) | Place::Text(_) | Place::Const(_) | Place::Global(_) | Place::Temp(_) => place,
        }
    }

    /// Runs a place's operands now. A value that is no place gets a variable.
    pub fn pinned(&mut self, steps: &mut Vec<Expr<'a>>, place: Place<'a>) -> Place<'a> {
        let place = self.rooted(steps, place);
        self.with_operands(place, &mut |this, operand, ty| this.bind(steps, operand, ty).value)
    }

    fn rooted(&mut self, steps: &mut Vec<Expr<'a>>, place: Place<'a>) -> Place<'a> {
        let (cx, base) =
            (self.cx, super::places::base_of(place).map_or(place, |base| self.rooted(steps, base)));
        match place {
            // An owning one stays, to be reported as a leak.
            Place::Temp(&PlaceTemp { span, ty, value })
                if ty.has_value() && !self.tables.layouts.is_owning(ty) =>
            {
                cx.node(PlaceVar { span, name: self.bind(steps, value, ty).name })
            }
            Place::Field(node) => cx.node(PlaceField { base, ..*node }),
            Place::Element(node) => {
                let ty = self.index_types.get(&std::ptr::from_ref(node).addr()).copied().unwrap_or(Type::I64);
                self.element_place(node.span, node.container, base, (node.index, ty))
            }
            Place::Slice(node) => cx.node(PlaceSlice { base, ..*node }),
            Place::Var(_) | Place::Text(_) | Place::Const(_) | Place::Global(_) | Place::Temp(_) => place,
        }
    }

    /// The place with operands that leave their values in variables, and the place that those then name.
    pub fn remembered(&mut self, steps: &mut Vec<Expr<'a>>, place: Place<'a>) -> (Place<'a>, Place<'a>) {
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

    /// An operand of a pinned place.
    pub fn spec_of_operand(&self, operand: Expr<'a>) -> Spec<'a> {
        if let Expr::Var(&Var { span, name }) = operand {
            return self.cx.node(SpecVar { span, name });
        }
        self.spec_int(if let Expr::Int(literal) = operand { literal.value } else { 0 })
    }

    /// The value of a pinned place.
    pub fn spec_of_place(&self, place: Place<'a>) -> Spec<'a> {
        let (cx, span, of) = (self.cx, place.span(), |base| self.spec_of_place(base));
        match place {
            Place::Var(node) => cx.node(SpecVar { span, name: node.name }),
            Place::Global(node) => cx.node(SpecGlobal { span, name: node.name }),
            Place::Const(node) => cx.node(SpecConst { span, name: node.name }),
            Place::Text(node) => cx.node(SpecText { span, bytes: node.bytes }),
            Place::Field(node) => cx.node(SpecField { span, base: of(node.base), name: node.name }),
            Place::Element(node) => {
                cx.node(SpecGet { span, base: of(node.base), index: self.spec_of_operand(node.index) })
            }
            Place::Slice(node) => cx.node(SpecSlice {
                span,
                base: of(node.base),
                lo: self.spec_of_operand(node.lo),
                hi: self.spec_of_operand(node.hi),
            }),
            Place::Temp(node) => self.spec_of_operand(node.value),
        }
    }
}
