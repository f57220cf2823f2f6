//! Types calls, and what they are given or lent.
//!
//! Claim: each argument has its parameter's type. A place that the callee may write has it with its `where`, so the
//! callee cannot break that.

use sysi_ir::form::Build;
use sysi_ir::syntax::{Builtin, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::{Mode, Name, Span, Type};

use super::Checked;
use super::code::{Body, Typed, Use};
use super::inference::{Inferred, Site};
use super::literals::Ty;

#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Value(Expr<'a>, Ty),
    Place(Place<'a>, Ty),
}

impl<'a> Body<'_, '_, 'a> {
    pub fn check_count(
        &mut self,
        span: Span,
        callee: impl std::fmt::Display,
        wanted: usize,
        given: usize,
    ) -> Checked<()> {
        let plural = if wanted == 1 { "" } else { "s" };
        let message = || format!("`{callee}` takes {wanted} argument{plural}, but is given {given}");
        if wanted == given { Ok(()) } else { Err(self.error(span, message())) }
    }

    /// The routine that is called, and its generic if the call has to infer the parameters.
    pub fn callee(
        &mut self,
        call: &from::Call<'a>,
    ) -> Checked<(Name, Option<(&'a from::Generic<'a>, &'a from::Routine<'a>)>)> {
        let name = self.tables.callee(call)?;
        let routine = self.tables.routine(name)?;
        self.check_count(call.span, name, routine.params.len(), call.args.len())?;
        if !call.types.is_empty() {
            return Ok((self.tables.applied(call.span, name, call.types)?, None));
        }
        Ok((name, self.tables.generic(name).map(|generic| (generic, routine))))
    }

    pub fn call(&mut self, call: &from::Call<'a>, how: Use) -> Checked<Typed<'a>> {
        let (span, args) = (call.span, call.args);
        let (callee, typed) = match self.callee(call)? {
            (name, None) => (name, vec![None; args.len()]),
            (name, Some((generic, routine))) => {
                let params: Vec<_> = routine.params.iter().map(|it| (it.mode, it.ty)).collect();
                match self.infer(
                    Site { span, name, generic, params: &params, result: Some(routine.result), args },
                    how,
                )? {
                    Inferred::Instance(name, typed) => (name, typed),
                    Inferred::Later(ty) => return Ok((self.nothing(span), ty)),
                }
            }
        };
        let (params, result) = self.tables.signature(callee)?;
        let args: Vec<_> = params
            .iter()
            .zip(args)
            .zip(typed)
            .map(|((it, &arg), typed)| self.argument(it.mode, it.ty, arg, typed))
            .collect();
        let (args, result) =
            (args.into_iter().collect::<Checked<Vec<_>>>()?, self.tables.layouts.strip(result));
        Ok((self.cx.node(Call { span, callee, args: self.cx.list(args) }), Ty::Known(result)))
    }

    pub fn operand(&mut self, mode: Mode, arg: from::Expr<'a>, how: Use) -> Checked<Operand<'a>> {
        if mode == Mode::Value {
            let (value, ty) = self.expr(arg, how);
            return Ok(Operand::Value(value, ty));
        } else if let from::Expr::Make(_) = arg {
            let (value, ty) = self.expr(arg, how);
            return Ok(Operand::Place(
                self.cx.node(PlaceTemp { span: arg.span(), ty: ty.written(), value }),
                ty,
            ));
        }
        self.place_or_slice(arg).map(|(place, ty)| Operand::Place(place, ty))
    }

    /// Any integer or word, though a literal that nothing else decides is an `i64`.
    pub fn slice_end(&mut self, end: from::Expr<'a>) -> Expr<'a> {
        let (value, found) = self.expr(end, Use::Expected(Type::I64));
        match found.definite().and_then(Type::scalar) {
            Some(ty) => self.converted(
                end.span(),
                sysi_ir::tree::Conversion::As,
                sysi_ir::Scalar::I64,
                ty.into(),
                value,
            ),
            None => self.coerce(end.span(), (value, found), Type::I64),
        }
    }

    pub fn place_or_slice(&mut self, expr: from::Expr<'a>) -> Checked<(Place<'a>, Ty)> {
        let from::Expr::Operation(&from::Operation { span, op: Builtin::Slice, operands: &[base, lo, hi] }) =
            expr
        else {
            return self.place(expr);
        };
        let (base, lo, hi) = (self.place(base), self.slice_end(lo), self.slice_end(hi));
        let (base, container) = base.map(|(base, ty)| (base, ty.written()))?;
        let ty = self.slice_of(span, container)?;
        if matches!(base, Place::Temp(_)) && container.is_aggregate() {
            return Err(self.error(span, "`slice` takes a place; give this value a name with `let`"));
        }
        Ok((self.cx.node(PlaceSlice { span, container, base, lo, hi }), Ty::Known(ty)))
    }

    /// An operand's type, with the `where` of its place if it has one.
    pub fn declared(&mut self, operand: Operand<'a>) -> Ty {
        match operand {
            Operand::Place(place, Ty::Known(_)) => Ty::Known(self.declared_type(place)),
            Operand::Place(_, ty) | Operand::Value(_, ty) => ty,
        }
    }

    pub fn argument(
        &mut self,
        mode: Mode,
        wanted: Type,
        arg: from::Expr<'a>,
        typed: Option<Operand<'a>>,
    ) -> Checked<Arg<'a>> {
        let (cx, span) = (self.cx, arg.span());
        let operand = typed.map_or_else(|| self.operand(mode, arg, Use::Expected(wanted)), Ok)?;
        let (mut place, ty) = match operand {
            Operand::Value(value, ty) => {
                return Ok(cx.node(ArgValue { span, value: self.coerce(span, (value, ty), wanted) }));
            }
            Operand::Place(place, ty) => (place, ty),
        };
        // What is only read needs no more than a proof, and a `requires` asks for that.
        let is_read = mode == Mode::Ref || self.literals.is_learning();
        let (found, wanted) =
            if is_read { (ty, self.tables.layouts.strip(wanted)) } else { (self.declared(operand), wanted) };
        match (found, wanted, place) {
            (Ty::Known(Type::Array(element, _)), Type::Buf(wanted), _) if element == wanted => {}
            (Ty::NEVER, ty, Place::Temp(temp)) => place = cx.node(PlaceTemp { ty, ..*temp }),
            _ => self.expect(span, found, Ty::Known(wanted)),
        }
        Ok(cx.node(ArgLend { span, mode, ty: ty.definite().unwrap_or(wanted), place }))
    }
}
