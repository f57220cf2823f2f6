//! Computes a constant that calls functions, by running it in the interpreter with its contracts, and
//! writes the result as a literal.
//!
//! Claim: the value is what a run of the code would give. Nothing that it reaches has an effect, and a broken
//! obligation stops the interpreter and is an error.

use sysi_interp::tree::Interpreter;
use sysi_interp::{Halt, World};
use sysi_ir::form::Build;
use sysi_ir::tree::typed::visit::{self, Visit};
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{guarded, without_aliases};
use sysi_ir::{Code, Diagnostic, Dialect, Name, Scalar, Span, Storage, Type, Unit, Variant, limits};

use super::tables::{Entry, Tables};
use super::{Checked, Failed, mentions};

/// Finds an access to a device.
struct Access(Option<Span>);

impl<'a> Visit<'a> for Access {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        self.0 =
            self.0
                .or(matches!(expr, Expr::MmioRead(_) | Expr::MmioWrite(_) | Expr::Atomic(_))
                    .then(|| expr.span()));
        visit::walk_expr(self, expr);
    }
}

fn effect(decl: Decl) -> Option<(Span, String)> {
    let mut access = Access(None);
    access.visit_decl(decl);
    match decl {
        Decl::Extern(node) => Some((node.span, format!("it calls the extern `{}`", node.name))),
        Decl::Global(node) if node.storage == Storage::Region => {
            Some((node.span, format!("it reads the region `{}`", node.name)))
        }
        Decl::Global(node) => Some((node.span, format!("it uses the variable `{}`", node.name))),
        Decl::Struct(_) | Decl::Const(_) | Decl::Fn(_) | Decl::SpecFn(_) | Decl::Lemma(_) => {
            access.0.map(|span| (span, "it reaches a device or a shared place".into()))
        }
    }
}

impl<'a> Tables<'_, 'a> {
    fn function_of(&self, name: Name, result: Type, body: Expr<'a>) -> Decl<'a> {
        let (span, attributes) = (body.span(), Default::default());
        self.cx.node(Fn { span, name, library: false, attributes, params: &[], result, clauses: &[], body })
    }

    /// Only the value of a constant is kept. So one that names a secret goes through the passes now, as a function, as
    /// far as `check-secrets`.
    pub fn check_leaks(&mut self, body: Expr<'a>, ty: Type) -> Checked<()> {
        if self.secret_types.is_empty() {
            return Ok(());
        }
        let (cx, name, holds) =
            (self.cx, Name::new(&format!("#constant:{}", self.current)), |ty| self.layouts.holds_secrets(ty));
        let is_secret = |name| match self.entry(name) {
            Some(Entry::Constant(found)) => found.is_ok_and(|(it, _)| holds(it.ty)),
            Some(Entry::Routine(found)) => {
                found.is_ok_and(|(params, result)| holds(result) || params.iter().any(|it| holds(it.ty)))
            }
            Some(Entry::Unread | Entry::Type(_) | Entry::Global(_) | Entry::Device(_)) | None => false,
        };
        let root = self.function_of(name, ty, body);
        if mentions::of_decl(root).into_iter().any(is_secret) {
            let decls = self.needed_by(root, false)?;
            let (unit, noted) = (Unit::Typed(self.program(decls)), cx.secrets.take());
            let mut passes = crate::passes()
                .into_iter()
                .filter(|it| (Dialect::Typed..Dialect::Declassified).contains(&it.input));
            let ran = passes.try_fold(unit, |unit, pass| (pass.run)(cx, unit));
            cx.secrets.replace(noted);
            ran.map_err(|error| cx.report(error)).map_err(|()| Failed)?;
        }
        self.unless_rejected(name, ())
    }

    pub fn computed(&mut self, body: Expr<'a>, ty: Type) -> Checked<Expr<'a>> {
        let (cx, span, name, result) = (self.cx, body.span(), Name::new("#constant"), self.layouts.plain(ty));
        if !result.has_value() {
            return self.fail(Code::Type, span, "this form has no value to give a constant");
        } else if self.layouts.leaf_count(result) > limits::COMPUTED_SCALARS {
            cx.report(limits::exceeded(
                span,
                "this computed constant has too many scalars",
                limits::COMPUTED_SCALARS,
            ));
            return Err(Failed);
        }
        let mut decls = self.needed_by(self.function_of(name, result, body), true)?;
        if let Some((place, why)) = decls.iter().find_map(|&decl| effect(decl)) {
            cx.report(
                Diagnostic::error(
                    Code::Type,
                    span,
                    format!("a constant is computed with no effects, and {why}"),
                )
                .label(place, "here"),
            );
            return Err(Failed);
        }
        // Only the bytes are kept, so the interpreter is given no ghost fields to make room for.
        for decl in &mut decls {
            if let Decl::Struct(node) = *decl {
                let clauses = node.clauses.iter().copied().filter(|it| !matches!(it, Clause::GhostField(_)));
                *decl = cx.node(Struct { clauses: cx.list(clauses), ..*node });
            }
        }
        let program = crate::attach_invariants::run(cx, self.program(decls));
        let program = without_aliases(cx.arena, guarded::widen_program(cx.arena, &program));
        let (mut input, mut output) = (std::io::empty(), std::io::sink());
        let mut world = World::new(&mut input, &mut output);
        world.fuel = limits::CONSTANT_STEPS;
        match Interpreter::new(&program, &mut world, true).and_then(|mut it| it.call_with(name, &[])) {
            Ok(words) => {
                return self.literal(
                    span,
                    result,
                    &words.into_iter().flat_map(i64::to_le_bytes).collect::<Vec<_>>(),
                );
            }
            Err(Halt::Trap(error)) => cx.report(error.label(span, "while this constant is computed")),
            Err(Halt::OutOfFuel | Halt::Exit(_)) => cx.report(limits::exceeded(
                span,
                "computing this constant takes too many calls and turns of loops",
                limits::CONSTANT_STEPS,
            )),
        }
        Err(Failed)
    }

    /// Of an enum, the fields of the other variants are zeros.
    fn literal(&self, span: Span, ty: Type, bytes: &[u8]) -> Checked<Expr<'a>> {
        let (cx, ty) = (self.cx, self.layouts.plain(ty));
        let bytes = &bytes[..self.layouts.size(ty) as usize];
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |high, &byte| high << 8 | i128::from(byte));
        if let Type::Device(_) = ty {
            let [base, index] = [number(bytes), 0]
                .map(|value| cx.node(Int { span, ty: Scalar::wsize(self.layouts.target), value }));
            return Ok(cx.node(Displace { span, ty, base, index, stride: 1 }));
        } else if let Some(ty) = ty.scalar() {
            return Ok(cx.node(Int { span, ty, value: ty.wrap(number(bytes)) }));
        } else if let Some(format) = ty.float() {
            return Ok(super::floats::of_bits(cx, span, format, number(bytes) as u64));
        } else if ty == Type::Bool {
            return Ok(cx.node(Bool { span, value: bytes != [0] }));
        } else if bytes.iter().all(|&byte| byte == 0) {
            return Ok(cx.node(Zero { span, ty }));
        } else if ty.is_pair() {
            return self.fail(
                Code::Type,
                span,
                "a first value holds only empty buffers, since there is no heap yet",
            );
        }
        let (variants, parts): (_, Vec<_>) = (self.layouts.variants(ty), self.layouts.parts(ty).collect());
        let is_present = |at| {
            Variant::of_member(variants, at)
                .is_none_or(|it| number(&bytes[..self.layouts.size(parts[0].1) as usize]) == it.code.into())
        };
        let part = |(at, &(offset, ty))| {
            if is_present(at) {
                self.literal(span, ty, &bytes[offset as usize..])
            } else {
                Ok(cx.node(Zero { span, ty }))
            }
        };
        Ok(cx.node(New {
            span,
            ty,
            parts: cx.list(parts.iter().enumerate().map(part).collect::<Checked<Vec<_>>>()?),
        }))
    }
}
