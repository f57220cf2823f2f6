//! Types ghost fields, and assignments to ghosts.
//!
//!     (new Log 0 (seq-of u8))  =>  (such-that #by1 (new Log 0) (set #by1.history (seq-of u8)))
//!
//! Claim: code never depends on a ghost. A ghost field is in no layout, so no place can name it, and
//! `ghost-set` is a step of a proof.

use sysi_ir::form::Build;
use sysi_ir::syntax::{Builtin, SpecialOp, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::{Code, Mode, Name, Span, Type};

use super::code::Body;
use super::tables::Tables;
use super::{Checked, Failed};

/// A place that a `ghost-set` names, or one on the way to it.
struct Target<'a> {
    place: Spec<'a>,
    ty: Type,
    is_ghost: bool,
}

impl<'a> Tables<'_, 'a> {
    pub fn declare_ghost_fields(&mut self, node: &from::Struct<'a>) -> Checked<()> {
        for member in node.members.iter().filter(|it| it.ghost) {
            let ty = self.ty(member.ty).map(|ty| self.layouts.plain(ty).in_spec())?;
            if !ty.has_value() {
                return self.fail(Code::Type, member.ty.span(), format!("`{ty}` is only for results"));
            }
            let ty = if let Type::Buf(element) = ty { Type::Seq(element) } else { ty };
            self.ghost_fields.entry(node.name).or_default().push((member.name, ty));
        }
        Ok(())
    }

    pub fn ghosts_of(&self, ty: Type) -> &[(Name, Type)] {
        if let Type::Struct(name) = self.layouts.strip(ty) {
            self.ghost_fields.get(&name).map_or(&[], Vec::as_slice)
        } else {
            &[]
        }
    }

    pub fn ghost_field(&self, ty: Type, name: Name) -> Option<Type> {
        self.ghosts_of(ty).iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// Whether a value of this type has a ghost field anywhere in it.
    pub fn holds_ghosts(&self, ty: Type) -> bool {
        let Type::Struct(name) = ty else { return ty.element().is_some_and(|it| self.holds_ghosts(it)) };
        !self.ghost_fields.is_empty()
            && (self.ghost_fields.contains_key(&name)
                || self.layouts.fields(name).iter().any(|it| self.holds_ghosts(it.ty)))
    }

    /// The real parts of a `new` in a constant. Data has no room for the others, which start as zero.
    pub fn without_first_ghosts(&mut self, node: &from::AtType<'a>) -> Checked<&'a [from::Expr<'a>]> {
        let count = self.ty(node.ty).map(|ty| self.ghosts_of(ty).len())?;
        let (real, ghosts) = node.operands.split_at(node.operands.len().saturating_sub(count));
        let is_zero = |ghost: &&from::Expr| {
            matches!(
                ghost,
                from::Expr::Int(from::Int { value: 0, .. })
                    | from::Expr::Bool(from::Bool { value: false, .. })
                    | from::Expr::Special(from::Special { op: SpecialOp::SeqOf, operands: [], .. })
                    | from::Expr::AtType(from::AtType { op: sysi_ir::syntax::TypeOp::Zero, .. })
            )
        };
        match ghosts.iter().find(|ghost| !is_zero(ghost)) {
            Some(ghost) => self.fail(
                Code::Type,
                ghost.span(),
                "in a constant or a first value, a ghost field is zero or empty",
            ),
            None => Ok(real),
        }
    }
}

impl<'a> Body<'_, '_, 'a> {
    /// The type of a field that may be a ghost.
    pub fn any_field(&mut self, span: Span, base: Type, name: Name) -> Checked<Type> {
        self.tables.ghost_field(base, name).map_or_else(|| self.field(span, base, name).map(|it| it.1), Ok)
    }

    /// What `new` is given for the real parts, and for the ghost fields.
    pub fn parted_from_ghosts<'p>(
        &mut self,
        span: Span,
        ty: Type,
        parts: &'p [from::Expr<'a>],
    ) -> Checked<(&'p [from::Expr<'a>], &'p [from::Expr<'a>])> {
        let (Type::Struct(name), ghosts @ 1..) = (ty, self.tables.ghosts_of(ty).len()) else {
            return Ok((parts, &[]));
        };
        let real = self.tables.layouts.fields(name).len();
        if parts.len() != real + ghosts {
            let message = format!(
                "`new` needs every field of `{ty}`, with the ghosts last: {}, not {}",
                real + ghosts,
                parts.len()
            );
            return Err(self.error(span, message));
        }
        Ok(parts.split_at(real))
    }

    pub fn with_ghosts(&mut self, value: Expr<'a>, ty: Type, ghosts: &[from::Expr<'a>]) -> Checked<Expr<'a>> {
        if ghosts.is_empty() || self.literals.is_learning() {
            return Ok(value);
        }
        let (cx, span, name, mut steps) = (self.cx, value.span(), self.fresh.name(), Vec::new());
        for (&ghost, (field, ty)) in ghosts.iter().zip(self.tables.ghosts_of(ty).to_vec()) {
            let place = cx.node(SpecField { span, base: cx.node(SpecVar { span, name }), name: field });
            steps.push(cx.node(ProofSet { span, ty, place, value: self.spec_stored(ghost, ty)? }));
        }
        Ok(cx.node(SuchThat {
            span,
            name,
            ty,
            value,
            proof: cx.node(ProofDo { span, steps: cx.list(steps) }),
        }))
    }

    pub fn note_reassigned(&mut self, node: &from::Special<'a>) {
        if let [from::Expr::Var(var), _] = node.operands {
            self.reassigned.insert(var.name);
        }
    }

    /// A copy of a buffer that is assigned later is a sequence, which may outgrow any buffer.
    pub fn first_ghost_value(&self, name: Name, (value, ty): (Spec<'a>, Type)) -> (Spec<'a>, Type) {
        match (ty, self.reassigned.contains(&name)) {
            (Type::Buf(element), true) => (self.as_sequence(value, element), Type::Seq(element)),
            _ => (value, ty),
        }
    }

    pub fn ghost_set(
        &mut self,
        span: Span,
        place: from::Expr<'a>,
        value: from::Expr<'a>,
    ) -> Checked<Proof<'a>> {
        let Target { place, ty, is_ghost } = self.target(place)?;
        if !is_ghost {
            return Err(self.error(
                span,
                "`ghost-set` takes a ghost variable or a ghost field; a real place is written by `set`",
            ));
        } else if self.is_in_by {
            return Err(self.error(span, "`by` serves one assertion, so it cannot hold a `ghost-set`"));
        }
        Ok(self.cx.node(ProofSet { span, ty, place, value: self.spec_stored(value, ty)? }))
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "any other is refused")]
    fn target(&mut self, written: from::Expr<'a>) -> Checked<Target<'a>> {
        let (cx, span) = (self.cx, written.span());
        let root = |place, ty, is_ghost| Ok(Target { place, ty, is_ghost });
        let (whole, place, ty, is_ghost) = match written {
            from::Expr::Var(var) => {
                if self.borrows.iter().any(|it| it.0 == var.name && it.1 == Mode::Ref) {
                    let message = format!("`{}` is a `ref`; make it `mut` to write it", var.name.written());
                    return Err(self.report(sysi_ir::Diagnostic::error(Code::ReadOnly, span, message)));
                }
                let found = self.variable(var)?;
                return root(
                    cx.node(SpecVar { span, name: var.name }),
                    found.ty.definite().ok_or(Failed)?,
                    found.is_ghost,
                );
            }
            from::Expr::Shared(global) if let (place @ Spec::Global(_), _) = self.spec(written, None)? => {
                return root(place, self.tables.global_type(global.name)?.0, false);
            }
            from::Expr::Field(&from::Field { base, name, .. }) => {
                let whole = self.target(base)?;
                let owner = self.tables.layouts.strip(whole.ty);
                let (place, is_ghost) = (
                    cx.node(SpecField { span, base: whole.place, name }),
                    self.tables.ghost_field(owner, name).is_some(),
                );
                (whole, place, self.any_field(span, owner, name)?, is_ghost)
            }
            from::Expr::Operation(&from::Operation {
                op: Builtin::Get, operands: &[base, index], ..
            }) => {
                let (whole, index) = (self.target(base)?, self.spec_as_int(index)?);
                let (place, ty) = (
                    cx.node(SpecGet { span, base: whole.place, index }),
                    self.element_of(span, self.tables.layouts.strip(whole.ty))?,
                );
                (whole, place, ty, false)
            }
            _ => return Err(self.error(span, "`ghost-set` takes a ghost variable or a ghost field")),
        };
        Ok(Target { place, ty, is_ghost: is_ghost || whole.is_ghost })
    }
}
