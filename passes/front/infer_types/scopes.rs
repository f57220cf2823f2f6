//! Types bodies, and the forms that hold for the rest of one: `let`, `defer` and a named borrow.
//!
//! Claim: the operands of a named place run once, where it is named, and two names with indices are proved apart unless
//! both are `ref`. Nothing returns from a `defer`.

use sysi_ir::form::Build;
use sysi_ir::syntax::resolved as from;
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Connective, Op};
use sysi_ir::{Code, Diagnostic, Mode, Name, Span, Type, limits};

use super::code::{Body, Typed, Use, Variable};
use super::literals::Ty;
use super::pieces::places::{base_of, spec_of_operand};
use super::pieces::with_type;
use super::{Checked, Failed};

/// The places on the way to a place, from its root on.
fn levels(place: Place) -> Vec<Place> {
    let mut all: Vec<_> = std::iter::successors(Some(place), |&it| base_of(it)).collect();
    all.reverse();
    all
}

impl<'a> Body<'_, '_, 'a> {
    pub fn body(&mut self, span: Span, forms: &[from::Expr<'a>], how: Use) -> Typed<'a> {
        let (mut ty, mut body) = (Ty::UNIT, Vec::with_capacity(forms.len()));
        for (at, &form) in forms.iter().enumerate() {
            let rest = &forms[at + 1..];
            let is_scope = matches!(form, from::Expr::Defer(_) | from::Expr::Borrow(_));
            let (expr, found) = match is_scope {
                true => self.scope(form, rest, how).unwrap_or_else(|Failed| self.failure(span)),
                false => self.expr(form, if rest.is_empty() { how } else { Use::Discarded }),
            };
            body.push(expr);
            ty = found;
            if is_scope {
                break;
            }
        }
        match body[..] {
            [only] if !matches!(only, Expr::Let(_) | Expr::Prove(_)) => (only, ty),
            _ => (self.cx.node(Do { span, body: self.cx.list(body) }), ty),
        }
    }

    pub fn declare(&mut self, name: Name, ty: Ty) {
        self.variables.insert(name, Variable { ty, is_ghost: false });
    }

    pub fn let_form(&mut self, node: &'a from::Let<'a>) -> Checked<Typed<'a>> {
        let (value, ty) = match node.ty.map(|ty| self.tables.value_type(ty).map_or(Ty::Error, Ty::Known)) {
            Some(declared @ Ty::Known(ty)) if self.tables.layouts.is_secret(ty) => {
                let value = self.check(node.value, declared);
                (self.cx.node(The { span: value.span(), ty, value }), declared)
            }
            Some(declared) => (self.check(node.value, declared), declared),
            None => match self.value(node.value) {
                (value, Ty::NEVER) => (value, self.literals.of(node)),
                (value, Ty::UNIT) => {
                    self.error(node.value.span(), "this form has no value to give a variable");
                    (value, Ty::Error)
                }
                (value, ty) => (value, self.with_secrecy(value, ty)),
            },
        };
        self.declare(node.name, ty);
        if ty == Ty::Error {
            return Err(Failed);
        }
        Ok((self.cx.node(Let { span: node.span, name: node.name, ty: ty.written(), value }), Ty::UNIT))
    }

    fn scope(&mut self, form: from::Expr<'a>, rest: &[from::Expr<'a>], how: Use) -> Checked<Typed<'a>> {
        if self.scopes >= limits::NESTING {
            return Err(self.report(limits::exceeded(
                form.span(),
                "too many `defer`s and named borrows hold here",
                limits::NESTING,
            )));
        }
        self.scopes += 1;
        let typed = if let from::Expr::Borrow(node) = form {
            self.borrow(node, rest, how)
        } else if let from::Expr::Defer(&from::Defer { span, body }) = form {
            let was_deferred = std::mem::replace(&mut self.is_deferred, true);
            let (action, _) = self.body(span, body, Use::Discarded);
            self.is_deferred = was_deferred;
            let (body, ty) = self.body(span, rest, how);
            Ok((self.cx.node(Defer { span, ty: ty.written(), action, body }), ty))
        } else {
            Err(Failed)
        };
        self.scopes -= 1;
        typed
    }

    fn borrow(
        &mut self,
        &from::Borrow { span, mode, name, place }: &from::Borrow<'a>,
        rest: &[from::Expr<'a>],
        how: Use,
    ) -> Checked<Typed<'a>> {
        let found = self.place_or_slice(place).and_then(|found| match levels(found.0)[0] {
            Place::Temp(_) => Err(self.error(
                place.span(),
                "only a place can be given another name; give a value one with a plain `let`",
            )),
            Place::Var(_)
            | Place::Text(_)
            | Place::Const(_)
            | Place::Global(_)
            | Place::Field(_)
            | Place::Element(_)
            | Place::Slice(_) => Ok(found),
        });
        let Ok((place, ty)) = found else {
            self.declare(name, Ty::Error);
            self.body(span, rest, how);
            return Err(Failed);
        };
        let mut steps = Vec::new();
        let (place, ty) = (
            self.pinned(&mut steps, place),
            ty.definite().map_or(ty, |_| Ty::Known(self.declared_type(place))),
        );
        for (_, _, other) in
            self.borrows.clone().into_iter().filter(|&(_, its, _)| [mode, its].contains(&Mode::Mut))
        {
            steps.extend(self.apart(span, place, other));
        }
        self.declare(name, ty);
        self.borrows.push((name, mode, place));
        let (body, result) = self.body(span, rest, how);
        self.borrows.pop();
        let named = Borrow { span, mode, name, ty: ty.written(), place, result: result.written(), body };
        Ok((self.block(span, steps, self.cx.node(named)), result))
    }

    /// Whether a place is a slice, or another name for one.
    pub fn is_slice(&self, place: Place) -> bool {
        let is_named = |name| self.borrows.iter().any(|&(it, _, named)| it == name && self.is_slice(named));
        matches!(place, Place::Slice(_)) || matches!(place, Place::Var(var) if is_named(var.name))
    }

    fn extent(&self, place: Place<'a>) -> Option<[Spec<'a>; 2]> {
        if let Place::Slice(slice) = place {
            return Some([slice.lo, slice.hi].map(|end| spec_of_operand(self.cx, end)));
        }
        let Place::Element(element) = place else { return None };
        let (span, operand) = (element.span, spec_of_operand(self.cx, element.index));
        let is_word = with_type(element.index).1.is_word();
        let lo = if is_word && matches!(operand, Spec::Var(_)) {
            self.cx.node(SpecNumber { span, operand })
        } else {
            operand
        };
        Some([lo, self.pair(span, Op::Add, lo, self.spec_int(1))])
    }

    /// The obligation that two named places are apart, if that rests on their indices.
    fn apart(&self, span: Span, a: Place<'a>, b: Place<'a>) -> Option<Expr<'a>> {
        let mut reasons = Vec::new();
        for both in levels(a).into_iter().zip(levels(b)) {
            match (both, self.extent(both.0).zip(self.extent(both.1))) {
                (_, Some(([lo, hi], [other_lo, other_hi]))) => reasons.extend(
                    [(hi, other_lo), (other_hi, lo), (hi, lo), (other_hi, other_lo)]
                        .map(|(x, y)| self.pair(span, Op::Le, x, y)),
                ),
                ((Place::Var(a), Place::Var(b)), _) if a.name == b.name => {}
                ((Place::Global(a), Place::Global(b)), _) if a.name == b.name => {}
                ((Place::Field(a), Place::Field(b)), _) if a.name == b.name => {}
                _ => return None,
            }
        }
        let both_are_indexed =
            [a, b].iter().all(|&it| levels(it).into_iter().any(|level| self.extent(level).is_some()));
        both_are_indexed
            .then(|| self.obligation(span, Code::Alias, self.logic(span, Connective::Or, reasons)))
    }

    pub fn atomic(&mut self, node: &from::Atomic<'a>, how: Use) -> Checked<Typed<'a>> {
        let (cx, span, opened) = (self.cx, node.span, self.place(node.place));
        let (body, ty) = self.body(span, node.body, how);
        let (place, Ty::Known(owner)) = opened? else {
            return Err(self.report(Diagnostic::error(
                Code::Shared,
                span,
                "`atomic` opens a global or a `shared` parameter",
            )));
        };
        Ok((cx.node(Atomic { span, ty: ty.written(), owner, place, body }), ty))
    }

    pub fn misplaced_read(&mut self, span: Span) -> Failed {
        let error = Diagnostic::error(Code::Moved, span, "this is a slice, which cannot be moved");
        self.report(error.note("lend it as `ref` or `mut`"))
    }

    pub fn result_for(&mut self, span: Span, form: &str) -> Checked<Type> {
        match self.result {
            _ if self.is_deferred => Err(self.report(Diagnostic::error(
                Code::Syntax,
                span,
                format!("`{form}` cannot leave a `defer`"),
            ))),
            None => Err(self.error(span, format!("`{form}` belongs in a function"))),
            Some(result) => Ok(result),
        }
    }
}
