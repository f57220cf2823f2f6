//! Source text -> `surface`: each s-expression becomes the form that its head names.
//!
//! Claim: nothing that is written is ignored. A malformed form is reported and left out, and its declaration is rejected.

mod data;
mod expressions;
mod hardware;
mod tests;

use sysi_framework::Context;
use sysi_framework::advice::Question;
use sysi_ir::form::Build;
use sysi_ir::reader::{self, Flavour};
use sysi_ir::sexp::{Kind, Sexp};
use sysi_ir::syntax::surface::*;
use sysi_ir::syntax::{AttributeKind, ClauseKind, RoutineKind};
use sysi_ir::{Code, Diagnostic, Mode, Name, SourceFile, Span, Storage};

/// What a malformed expression or type is parsed as. No source can spell it.
pub const MISTAKE: &str = "#mistake";

/// `None` if a file's brackets or tokens are wrong, since nothing more can be said of it.
pub fn run<'a>(cx: &Context<'a>, files: &[&'a SourceFile]) -> Option<Program<'a>> {
    cx.parsed.replace(files.to_vec());
    let parsed: Vec<_> = files.iter().map(|file| declarations(cx, file, false)).collect();
    Some(Program { decls: cx.list(parsed.into_iter().collect::<Option<Vec<_>>>()?.concat()) })
}

pub fn declarations<'a>(cx: &Context<'a>, file: &SourceFile, library: bool) -> Option<Vec<Decl<'a>>> {
    let forms = reader::read(file, Flavour::Source)
        .map_err(|errors| errors.into_iter().for_each(|error| cx.report(error)));
    let mut parser = Parser { cx, library, in_loop: false, depth: 0 };
    let declaration = |form: &Sexp| {
        let mut parse = || parser.declaration(form).map_err(|error| cx.report(error)).ok();
        let named = form.items().get(1).and_then(|first| match form.head() {
            Some("export" | "private") => None,
            Some("test") => first.name().map(|name| tests::function_name(cx, name)),
            Some("interrupt") => hardware::handler(first).ok(),
            _ => first.items().first().unwrap_or(first).name(),
        });
        match named {
            Some(name) => cx.about(name, parse),
            None => parse(),
        }
    };
    Some(
        forms.ok()?.iter().filter(|form| tests::is_kept(cx, form, library)).filter_map(declaration).collect(),
    )
}

struct Parser<'c, 'a> {
    cx: &'c Context<'a>,
    library: bool,
    in_loop: bool,
    /// How deeply the present form will be nested once chains and arms are pairs.
    depth: usize,
}

type Parsed<T> = Result<T, Diagnostic>;

const DECLARATIONS: [(&str, &str); 19] = [
    ("import", "(import \"path.sysp\")` or `(import \"path.sysp\" as prefix)"),
    ("private", "(private name...)"),
    ("enum", "(enum Name Tag? variant...)"),
    ("type", "(type Name Type (where spec)?)"),
    ("const", "(const NAME Type expr)"),
    ("export", "(export name...)"),
    ("global", "(global NAME Type expr attribute...)"),
    ("struct", "(struct Name (field Type)... (align N)? (invariant spec)... (shared-invariant spec)?)"),
    ("static", "(static name Type expr attribute...)"),
    ("dma", "(dma name Type attribute...)"),
    ("region", "(region name Type address)"),
    ("device", "(device Name (register Type offset)...)"),
    ("mmio", "(mmio name Device address)` or `(mmio name address (register Type offset)...)"),
    ("interrupt", "(interrupt cause form...)"),
    ("fn", "(fn name (param...) Result clause... form...)"),
    ("extern", "(extern name (param...) Result clause...)"),
    ("spec", "(spec name ((x Type)...) Type (opaque)? (decreases spec...)? spec)"),
    ("test", "(test name form...)"),
    ("lemma", "(lemma name ((x Type)...) clause... form...)"),
];

pub fn is_declaration(head: &str) -> bool {
    DECLARATIONS.iter().any(|&(known, _)| known == head)
}

fn syntax(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Syntax, span, message)
}

fn expected(form: &Sexp, shape: &str) -> Diagnostic {
    syntax(form.span, format!("expected `{shape}`"))
}

/// A name that is used, perhaps with a prefix.
fn mention(form: &Sexp) -> Parsed<Name> {
    let is_name = |name: &Name| !matches!(name.as_str(), "true" | "false" | ".");
    form.name().filter(is_name).ok_or_else(|| syntax(form.span, "expected a name"))
}

/// A name that is declared.
fn name(form: &Sexp) -> Parsed<Name> {
    let name = mention(form)?;
    match name.as_str().find(':') {
        Some(at) => {
            let colon = Span { start: form.span.start + at as u32, end: form.span.start + at as u32 + 1 };
            Err(syntax(colon, "the character `:` is reserved")
                .note("it follows an import's prefix, or an enum's name"))
        }
        None => Ok(name),
    }
}

impl<'a> Parser<'_, 'a> {
    fn all<T: Copy>(
        &mut self,
        forms: &[Sexp],
        mut parse: impl FnMut(&mut Self, &Sexp) -> Parsed<T>,
    ) -> Parsed<&'a [T]> {
        Ok(self.cx.list(forms.iter().map(|form| parse(self, form)).collect::<Parsed<Vec<T>>>()?))
    }

    fn declaration(&mut self, form: &Sexp) -> Parsed<Decl<'a>> {
        let (cx, span, head) = (self.cx, form.span, form.head().unwrap_or_default());
        let Some(&(_, shape)) = DECLARATIONS.iter().find(|&&(known, _)| known == head) else {
            let (error, known) =
                (syntax(span, "expected a declaration, such as `(fn ...)`"), &DECLARATIONS.map(|it| it.0));
            return Err(cx.advised(error, Question::Word { word: head, known }));
        };
        if let ("struct" | "enum" | "type" | "fn" | "spec" | "lemma", Some(heading)) =
            (head, form.items().get(1).filter(|it| it.is_list()))
        {
            return self.generic(form, heading);
        }
        Ok(match (head, &form.items()[1..]) {
            ("import", &[Sexp { kind: Kind::Text(path), .. }]) => {
                cx.node(Import { span, path, prefix: None })
            }
            ("import", &[Sexp { kind: Kind::Text(path), .. }, ref word, ref prefix])
                if word.word() == Some("as") =>
            {
                cx.node(Import { span, path, prefix: Some(name(prefix)?) })
            }
            ("enum", [named, rest @ ..]) => self.enumeration(span, name(named)?, rest)?,
            ("type", [named, ty, rest @ ..])
                if rest.len() <= 1 && rest.iter().all(|it| it.head() == Some("where")) =>
            {
                cx.node(TypeAlias {
                    span,
                    name: name(named)?,
                    ty: self.ty(ty)?,
                    clauses: self.all(rest, Self::invariant)?,
                })
            }
            ("const", [named, ty, value]) => {
                cx.node(Const { span, name: name(named)?, ty: self.ty(ty)?, value: self.expr(value) })
            }
            ("export" | "private", names) => {
                let symbols =
                    self.all(names, |_, form| Ok(Exported { span: form.span, name: name(form)? }))?;
                if head == "export" {
                    cx.node(Export { span, symbols })
                } else {
                    cx.node(Private { span, symbols })
                }
            }
            ("global" | "static" | "dma" | "region", [named, ty, rest @ ..]) => {
                let storage = Storage::ALL.iter().copied().find(|it| it.word() == head).unwrap_or_default();
                self.variable(span, storage, named, ty, rest)?.ok_or_else(|| expected(form, shape))?
            }
            ("struct", [named, rest @ ..]) => {
                // With a name for its operand it may be a field, which `resolve-names` settles.
                let is_attribute = |form: &Sexp| {
                    form.head() == Some("align")
                        && matches!(form.items(), [_, Sexp { kind: Kind::Int(_), .. }])
                };
                let (attributes, rest): (Vec<_>, Vec<_>) = rest.iter().cloned().partition(is_attribute);
                let (own, rest): (Vec<_>, Vec<_>) =
                    rest.iter().cloned().partition(|it| data::is_invariant(it, &rest));
                let has_invariant = rest.last().and_then(Sexp::head) == Some("shared-invariant");
                let (members, mut invariant) = rest.split_at(rest.len() - usize::from(has_invariant));
                let shared = self.clauses(&mut invariant, &[ClauseKind::SharedInvariant])?;
                let clauses = cx.list([self.all(&own, Self::invariant)?, shared].concat());
                cx.node(Struct {
                    span,
                    name: name(named)?,
                    attributes: self.all(&attributes, Self::attribute)?,
                    members: self.all(members, Self::member)?,
                    clauses,
                })
            }
            ("device", [named, registers @ ..]) => cx.node(DeviceType {
                span,
                name: name(named)?,
                registers: self.all(registers, Self::register)?,
            }),
            ("mmio", [named, second, rest @ ..]) => self.mmio(span, name(named)?, second, rest)?,
            ("test", [named, forms @ ..]) => self.test(span, name(named)?, forms),
            ("interrupt", [cause, forms @ ..]) => self.interrupt(span, cause, forms)?,
            (_, [named, params, rest @ ..]) if params.is_list() => {
                let kind = RoutineKind::parse(head).ok_or_else(|| expected(form, shape))?;
                self.routine(kind, span, hardware::check_name(named.span, name(named)?)?, params, rest)?
                    .ok_or_else(|| expected(form, shape))?
            }
            _ => return Err(expected(form, shape)),
        })
    }

    fn member(&mut self, form: &Sexp) -> Parsed<Member<'a>> {
        match form.items() {
            _ if form.head() == Some("shared-invariant") => {
                Err(syntax(form.span, "a struct has one `shared-invariant`, after its fields"))
            }
            [named, ty] => Ok(Member { span: form.span, name: name(named)?, ghost: false, ty: self.ty(ty)? }),
            [_, named, ty] if form.head() == Some("ghost") => {
                Ok(Member { span: form.span, name: name(named)?, ghost: true, ty: self.ty(ty)? })
            }
            _ => Err(expected(form, "(field Type)")),
        }
    }

    fn attribute(&mut self, form: &Sexp) -> Parsed<Attribute<'a>> {
        let head = form.head().unwrap_or_default();
        let kind = AttributeKind::parse(head).ok_or_else(|| match head {
            "noinit" => syntax(form.span, "`(noinit)` stands in place of the first value"),
            _ => syntax(form.span, "expected an attribute, such as `(align N)` or `(section \"name\")`"),
        })?;
        Ok(self.cx.node(AttributeWritten { span: form.span, kind, operands: self.exprs(&form.items()[1..]) }))
    }

    /// Takes the clauses and attributes that the body of a `fn` starts with.
    fn heading(&mut self, forms: &mut &[Sexp]) -> Parsed<(&'a [Attribute<'a>], Vec<Sexp>)> {
        let is_attribute = |form: &Sexp| form.head().and_then(AttributeKind::parse).is_some();
        let is_clause = |form: &Sexp| form.head().and_then(ClauseKind::parse).is_some();
        let heading;
        (heading, *forms) =
            forms.split_at(forms.iter().take_while(|it| is_attribute(it) || is_clause(it)).count());
        let (attributes, clauses): (Vec<_>, Vec<_>) = heading.iter().cloned().partition(is_attribute);
        Ok((self.all(&attributes, Self::attribute)?, clauses))
    }

    /// `None` if the parts after the parameters do not have the shape that `kind` wants.
    fn routine(
        &mut self,
        kind: RoutineKind,
        span: Span,
        name: Name,
        params: &Sexp,
        mut rest: &[Sexp],
    ) -> Parsed<Option<Decl<'a>>> {
        let params = self.all(params.items(), Self::param)?;
        let result = if kind == RoutineKind::Lemma {
            self.cx.node(TypeExprNamed { span, name: Name::new("unit") })
        } else {
            let Some(result) = rest.split_off_first() else { return Ok(None) };
            self.ty(result)?
        };
        let allowed = [ClauseKind::Decreases, ClauseKind::Requires, ClauseKind::Ensures];
        let allowed = if kind == RoutineKind::Spec { &allowed[..1] } else { &allowed };
        let (attributes, clauses) = if kind == RoutineKind::Fn {
            let (attributes, clauses) = self.heading(&mut rest)?;
            (attributes, self.clauses(&mut &clauses[..], allowed)?)
        } else if let (RoutineKind::Spec, Some((_, mut heading))) = (kind, rest.split_last()) {
            // The last form is the definition, whatever it calls.
            let (attributes, clauses) = self.heading(&mut heading)?;
            rest = &rest[rest.len() - 1 - heading.len()..];
            (attributes, self.clauses(&mut &clauses[..], allowed)?)
        } else {
            (&[][..], self.clauses(&mut rest, allowed)?)
        };
        let body = match (kind, rest) {
            (RoutineKind::Fn | RoutineKind::Lemma, _) | (RoutineKind::Extern, []) => self.body(rest),
            (RoutineKind::Spec, [definition]) => self.cx.list([self.expr(definition)]),
            _ => return Ok(None),
        };
        Ok(Some(self.cx.node(Routine {
            span,
            kind,
            name,
            library: self.library,
            params,
            result,
            attributes,
            clauses,
            body,
        })))
    }

    fn param(&mut self, form: &Sexp) -> Parsed<Param<'a>> {
        let mode = form.head().and_then(Mode::parse).filter(|&mode| mode != Mode::Value);
        match (mode, form.items()) {
            (Some(mode), [_, named, ty]) => {
                Ok(Param { span: form.span, mode, name: name(named)?, ty: self.ty(ty)? })
            }
            (_, [named, ty]) => {
                Ok(Param { span: form.span, mode: Mode::Value, name: name(named)?, ty: self.ty(ty)? })
            }
            _ => Err(expected(form, "(x Type)`, `(ref x Type)`, `(mut x Type)` or `(shared x Struct)")),
        }
    }

    /// Takes the clauses that `forms` starts with.
    fn clauses(&mut self, forms: &mut &[Sexp], allowed: &[ClauseKind]) -> Parsed<&'a [Clause<'a>]> {
        let mut clauses: Vec<Clause> = Vec::new();
        while let Some(kind) = forms.first().and_then(Sexp::head).and_then(ClauseKind::parse) {
            let form = forms.split_off_first().expect("it has a head");
            let claims = &form.items()[1..];
            if claims.is_empty() || claims.len() > 1 && kind != ClauseKind::Decreases {
                return Err(expected(form, &format!("({kind} spec)")));
            }
            if !allowed.contains(&kind) {
                self.cx.report(syntax(form.span, format!("`{kind}` does not belong here")));
            } else if kind == ClauseKind::Decreases && clauses.iter().any(|earlier| earlier.kind == kind) {
                self.cx.report(syntax(form.span, "there can be only one `decreases`"));
            } else {
                clauses.extend(claims.iter().map(|claim| Clause {
                    span: form.span,
                    kind,
                    claim: self.expr(claim),
                }));
            }
        }
        Ok(self.cx.list(clauses))
    }

    fn ty(&mut self, form: &Sexp) -> Parsed<TypeExpr<'a>> {
        let (cx, span) = (self.cx, form.span);
        Ok(match (form.head(), form.items()) {
            (Some("array"), [_, element, length])
                if matches!(length.kind, Kind::Int(_) | Kind::Symbol(_)) =>
            {
                cx.node(TypeExprArray { span, element: self.ty(element)?, length: self.expr(length) })
            }
            (Some("array"), _) => {
                return Err(expected(form, "(array T N)").note("N is a literal or a constant"));
            }
            (Some("buf"), [_, element]) => cx.node(TypeExprBuf { span, element: self.ty(element)? }),
            (Some("cells"), [_, element]) => cx.node(TypeExprCells { span, element: self.ty(element)? }),
            (Some(head), [first, args @ ..])
                if !matches!(head, "buf" | "cells" | ".") && !args.is_empty() =>
            {
                cx.node(TypeExprApplied {
                    span,
                    name: mention(first)?,
                    args: self.all(args, Self::argument)?,
                })
            }
            _ => cx.node(TypeExprNamed {
                span,
                name: mention(form).map_err(|_| syntax(span, "expected a type"))?,
            }),
        })
    }
}
