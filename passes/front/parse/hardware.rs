//! Parses the declarations of devices, interrupt handlers and memory that is not on the stack.
//!
//! Claim: a handler has the number of a maskable interrupt, and a name that no `fn` can have or call.

use sysi_ir::abi::hardware::handler_symbol;
use sysi_ir::form::Build;
use sysi_ir::sexp::{Kind, Sexp};
use sysi_ir::syntax::surface::*;
use sysi_ir::syntax::{AttributeKind, Builtin, RoutineKind, SpecialOp, TypeOp};
use sysi_ir::{Code, Diagnostic, Name, Scalar, Span, Storage};

use super::{Parsed, Parser, expected, name, syntax};

const CAUSES: [(&str, u32); 3] = [("machine-software", 3), ("machine-timer", 7), ("machine-external", 11)];

/// The standard leaves the other numbers below 11 reserved, and chips use them for what cannot be masked.
fn is_maskable(cause: u32) -> bool {
    matches!(cause, 1 | 3 | 5 | 7 | 9 | 11..64)
}

/// The name of the function that an `interrupt` declares.
pub fn handler(cause: &Sexp) -> Parsed<Name> {
    if let Kind::Int(number) = cause.kind {
        return u32::try_from(number).ok().filter(|&it| is_maskable(it)).map(handler_symbol).ok_or_else(
            || {
                Diagnostic::error(
                    Code::Type,
                    cause.span,
                    format!("{number} is not the number of a maskable interrupt"),
                )
                .note("those are 1, 3, 5, 7, 9, and 11 to 63")
            },
        );
    }
    let word = cause.word().unwrap_or_default();
    CAUSES.iter().find(|&&(known, _)| known == word).map(|&(_, number)| handler_symbol(number)).ok_or_else(
        || {
            let message = "expected `machine-timer`, `machine-software`, `machine-external` or a number";
            Diagnostic::error(Code::Name, cause.span, message).suggest(word, CAUSES.map(|(known, _)| known))
        },
    )
}

/// Whether this is a register, and not an address. A register may have the name of a built-in form.
fn is_register(form: &Sexp) -> bool {
    let is_form = |head: &str| Builtin::parse(head).is_some() || TypeOp::parse(head).is_some();
    let is_type = |ty: &Sexp| ty.word().is_some_and(|word| word == "wsize" || Scalar::parse(word).is_some());
    form.head().is_some_and(|head| !is_form(head) || form.items().get(1).is_some_and(is_type))
}

impl<'a> Parser<'_, 'a> {
    pub(super) fn mmio(&mut self, span: Span, name: Name, second: &Sexp, rest: &[Sexp]) -> Parsed<Decl<'a>> {
        let cx = self.cx;
        if let ([address], Kind::Symbol(_)) = (rest, &second.kind)
            && !is_register(address)
        {
            let args = cx.list([self.expr(second), self.expr(address)]);
            let value = cx.node(Call { span, callee: SpecialOp::Mmio.as_str().into(), types: &[], args });
            return Ok(cx.node(Const { span, name, ty: self.ty(second)?, value }));
        }
        Ok(cx.node(Mmio {
            span,
            name,
            address: self.expr(second),
            registers: self.all(rest, Self::register)?,
        }))
    }

    pub(super) fn register(&mut self, form: &Sexp) -> Parsed<Register<'a>> {
        let wrong = || expected(form, "(register Type offset access? (bits (field lowest width)...)?)");
        let [named, ty, offset, rest @ ..] = form.items() else { return Err(wrong()) };
        let (access, fields) = match rest.split_last() {
            Some((last, access)) if last.head() == Some("bits") => (access, &last.items()[1..]),
            _ => (rest, &[][..]),
        };
        let (read_only, write_only) = match access {
            [] => (false, false),
            [word] if word.word() == Some("read-only") => (true, false),
            [word] if word.word() == Some("write-only") => (false, true),
            _ => return Err(wrong().note("the access is `read-only` or `write-only`")),
        };
        let (name, ty, offset) = (name(named)?, self.ty(ty)?, self.expr(offset));
        Ok(Register {
            span: form.span,
            name,
            ty,
            offset,
            read_only,
            write_only,
            bits: self.all(fields, Self::bit_field)?,
        })
    }

    fn bit_field(&mut self, form: &Sexp) -> Parsed<BitField<'a>> {
        let [named, lowest, width] = form.items() else { return Err(expected(form, "(field lowest width)")) };
        Ok(BitField {
            span: form.span,
            name: name(named)?,
            lowest: self.expr(lowest),
            width: self.expr(width),
        })
    }

    pub(super) fn interrupt(&mut self, span: Span, cause: &Sexp, mut forms: &[Sexp]) -> Parsed<Decl<'a>> {
        let (name, (attributes, clauses)) = (handler(cause)?, self.heading(&mut forms)?);
        Ok(self.cx.node(Routine {
            span,
            kind: RoutineKind::Fn,
            name,
            library: false,
            params: &[],
            result: self.cx.node(TypeExprNamed { span, name: Name::new("unit") }),
            attributes,
            clauses: self.clauses(&mut &clauses[..], &[])?,
            body: self.body(forms),
        }))
    }

    /// `dma` and `region` have no first value, so a zero stands in for one.
    pub(super) fn variable(
        &mut self,
        span: Span,
        storage: Storage,
        named: &Sexp,
        ty: &Sexp,
        rest: &[Sexp],
    ) -> Parsed<Option<Decl<'a>>> {
        let (cx, name, ty) = (self.cx, name(named)?, self.ty(ty)?);
        let zero = cx.node(AtType { span, op: TypeOp::Zero, ty, operands: &[] });
        let (value, attributes) = match (storage, rest) {
            (Storage::Shared | Storage::Static, [value, attributes @ ..]) => {
                (self.expr(value), self.all(attributes, Self::attribute)?)
            }
            (Storage::Dma, [first, attributes @ ..]) if first.head() == Some("noinit") => {
                (self.expr(first), self.all(attributes, Self::attribute)?)
            }
            (Storage::Dma, attributes) => (zero, self.all(attributes, Self::attribute)?),
            (Storage::Region, [address]) => {
                let at = AttributeWritten {
                    span: address.span,
                    kind: AttributeKind::At,
                    operands: self.exprs(rest),
                };
                (zero, cx.list([cx.node(at)]))
            }
            (Storage::Shared | Storage::Static | Storage::Region, _) => return Ok(None),
        };
        Ok(Some(cx.node(Global { span, name, storage, ty, value, attributes })))
    }
}

/// Refuses the name of a handler for any other function.
pub fn check_name(span: Span, name: Name) -> Parsed<Name> {
    match sysi_ir::abi::hardware::handler_cause(name) {
        Some(_) => {
            Err(syntax(span, format!("`{name}` is reserved for an `interrupt`, which cannot be called")))
        }
        None => Ok(name),
    }
}
