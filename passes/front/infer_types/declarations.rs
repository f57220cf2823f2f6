//! Types whole declarations, each once: in the order of the source, or earlier if a constant calls it.
//!
//! Claim: each declaration becomes its typed form or fails, and each instance is typed like a declaration that was
//! written. `main` has no `requires`, which nothing would prove.

use rustc_hash::FxHashMap;
use sysi_framework::Context;
use sysi_ir::form::Build;
use sysi_ir::syntax::{ClauseKind, RoutineKind, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::{Attributes, Code, Diagnostic, Name, Span, Type, Variant};

use super::attributes::Bearer;
use super::code::{self, Body};
use super::tables::Tables;
use super::{Checked, Failed, mentions};

/// What came of one declaration, and which others that relies on.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub name: Name,
    /// Of a `fn`, what an `extern` would say.
    pub decl: Checked<Decl<'a>>,
    pub uses: &'a [Name],
    /// A function with its body, which can fail alone.
    pub function: Option<Checked<(Decl<'a>, &'a [Name])>>,
}

impl<'a> Tables<'_, 'a> {
    /// `None` for a declaration that leaves nothing behind.
    pub fn declaration(&mut self, name: Name) -> Option<Declared<'a>> {
        if let Some(&known) = self.typed.get(&name) {
            return Some(known);
        }
        let written = self.written(name)?;
        let declared = self.within(name, |tables| tables.type_declaration(name, written))?;
        self.typed.insert(name, declared);
        Some(declared)
    }

    /// A declaration and all that it relies on, as a program. Without `bodies`, each function is an extern.
    pub fn needed_by(&mut self, root: Decl<'a>, bodies: bool) -> Checked<Vec<Decl<'a>>> {
        let (mut decls, mut needed) =
            (vec![root], indexmap::IndexSet::<Name>::from_iter(mentions::of_decl(root)));
        while let Some(&next) = needed.get_index(decls.len() - 1) {
            let decl = self.added.get(&next).copied().map(Ok).unwrap_or_else(|| {
                let declared = self.declaration(next).ok_or(Failed)?;
                declared
                    .function
                    .filter(|_| bodies)
                    .map_or(declared.decl, |function| function.map(|(decl, _)| decl))
            })?;
            needed.extend(mentions::of_decl(decl));
            decls.push(decl);
        }
        Ok(decls)
    }

    /// Structs come first, each after those that it holds.
    pub fn program(&self, mut decls: Vec<Decl<'a>>) -> Program<'a> {
        let order: FxHashMap<Name, usize> =
            self.layouts.structs().enumerate().map(|(at, (name, _))| (name, at)).collect();
        decls.sort_by_key(|decl| if let Decl::Struct(node) = decl { order[&node.name] } else { usize::MAX });
        Program { target: self.cx.options.target, decls: self.cx.list(decls) }
    }

    pub fn finished(&mut self, decl: Decl<'a>) -> (Decl<'a>, &'a [Name]) {
        (decl, self.cx.list(mentions::of_decl(decl)))
    }

    fn type_declaration(&mut self, name: Name, written: from::Decl<'a>) -> Option<Declared<'a>> {
        let decl = match written {
            from::Decl::Const(_) => Some(self.constant(name).map(Decl::Const))
                .filter(|_| !self.string_arrays.contains_key(&name))?,
            from::Decl::Global(node) => self.global(node),
            from::Decl::Struct(node) => self.struct_decl(
                node.span,
                name,
                node.members.iter().filter(|it| !it.ghost).map(|it| it.span),
                (node.attributes, node.clauses),
            ),
            from::Decl::Enum(node) => {
                let spans = node.variants.iter().flat_map(|it| it.members).map(|it| it.span);
                self.struct_decl(node.span, name, [node.span].into_iter().chain(spans), (&[], &[]))
            }
            from::Decl::Routine(node) => self.header(node),
            from::Decl::TypeAlias(node) if node.clauses.is_empty() => {
                return self.named_type(name, node.span).ok().and(None);
            }
            from::Decl::TypeAlias(node) => {
                self.struct_decl(node.span, name, [node.span].into_iter(), (&[], &[]))
            }
            from::Decl::Mmio(_) | from::Decl::DeviceType(_) => {
                return self.device(name, written.span()).ok().and(None);
            }
            from::Decl::Generic(_) => return None,
        };
        let function = match (written, decl) {
            (from::Decl::Routine(node), Ok(Decl::Extern(header))) if node.kind == RoutineKind::Fn => {
                let (attributes, body) = (
                    self.attributes(Bearer::Function, node.attributes),
                    code::function_body(self, header, node.body),
                );
                let Extern { span, name, library, params, result, clauses } = *header;
                Some(attributes.and_then(|attributes| {
                    let body = self.unless_rejected(name, body?)?;
                    Ok(self.finished(self.cx.node(Fn {
                        span,
                        name,
                        library,
                        attributes,
                        params,
                        result,
                        clauses,
                        body,
                    })))
                }))
            }
            _ => None,
        };
        let decl =
            if function.is_some() { decl } else { decl.and_then(|decl| self.unless_rejected(name, decl)) };
        let finished = decl.map(|decl| self.finished(decl));
        Some(Declared {
            name,
            decl: finished.map(|it| it.0),
            uses: finished.map_or(&[], |it| it.1),
            function,
        })
    }

    fn struct_decl(
        &mut self,
        span: Span,
        name: Name,
        spans: impl Iterator<Item = Span>,
        (attributes, clauses): (&[from::Attribute<'a>], &[from::Clause<'a>]),
    ) -> Checked<Decl<'a>> {
        let (cx, ty) = (self.cx, self.named_type(name, span)?);
        let variants: &[Variant] = self.layouts.variants(ty);
        let attributes = Attributes { variants, ..self.attributes(Bearer::Struct, attributes)? };
        let members = cx.list(spans.zip(self.layouts.fields(name)).map(|(span, field)| Member {
            span,
            name: field.name,
            ty: field.ty,
        }));
        let shared: Vec<_> =
            clauses.iter().copied().filter(|it| it.kind == ClauseKind::SharedInvariant).collect();
        let ghosts = self.ghost_fields.get(&name).into_iter().flatten();
        let mut clauses: Vec<Clause> =
            ghosts.map(|&(name, ty)| cx.node(GhostField { span, name, ty })).collect();
        clauses.extend(
            self.predicates.own(ty).iter().map(|&name| cx.node::<Clause, _>(Predicate { span, name })),
        );
        if let Some(from::Decl::Enum(node)) = self.written(name) {
            clauses.extend(
                node.variants
                    .iter()
                    .map(|it| cx.node::<Clause, _>(Declares { span: it.span, variant: it.name })),
            );
        }
        let mut body = Body::new(self);
        body.declare_ghost("self".into(), Ok(ty));
        clauses.extend(body.clauses(&shared)?);
        Ok(cx.node(Struct { span, name, attributes, members, clauses: cx.list(clauses) }))
    }

    /// The clauses that say what the proofs of other declarations see of this one.
    fn visibility(&self, name: Name, attributes: &[from::Attribute<'a>]) -> Vec<Clause<'a>> {
        let clause = |attribute: &from::Attribute| {
            let span = attribute.span();
            if let from::Attribute::Opaque(_) = attribute {
                return Some(self.cx.node(Opaque { span, name: self.generic_name(name) }));
            }
            matches!(attribute, from::Attribute::Transparent(_)).then(|| self.cx.node(Transparent { span }))
        };
        attributes.iter().filter_map(clause).collect()
    }

    /// All of a `spec` or `lemma`; of a `fn`, what an `extern` would say.
    fn header(&mut self, node: &from::Routine<'a>) -> Checked<Decl<'a>> {
        let from::Routine { span, name, library, kind, .. } = *node;
        let (cx, (params, result)) = (self.cx, self.signature(name)?);
        if name == "main" && kind == RoutineKind::Fn {
            check_main(cx, node, result);
        }
        if kind == RoutineKind::Spec {
            self.attributes(Bearer::Spec, node.attributes)?;
        }
        let visibility = self.visibility(name, node.attributes);
        let mut body = Body::of_routine(
            self,
            params,
            matches!(kind, RoutineKind::Fn | RoutineKind::Extern).then_some(result),
        );
        let clauses = body.clauses(node.clauses).map(|own| cx.list([own, &visibility].concat()));
        Ok(match kind {
            RoutineKind::Fn | RoutineKind::Extern => {
                cx.node(Extern { span, name, library, params, result, clauses: clauses? })
            }
            RoutineKind::Spec => {
                let definition = body.spec_of_type(*node.body.first().ok_or(Failed)?, result)?;
                cx.node(SpecFn { span, name, params, result, clauses: clauses?, body: definition })
            }
            RoutineKind::Lemma => {
                let steps = body.walks(|body| body.steps(span, node.body))??;
                cx.node(Lemma { span, name, params, clauses: clauses?, body: steps })
            }
        })
    }
}

fn check_main(cx: &Context, main: &from::Routine, result: Type) {
    let problem = match main.clauses.iter().find(|clause| clause.kind == ClauseKind::Requires) {
        _ if !main.params.is_empty() => {
            Diagnostic::error(Code::Type, main.span, "`main` takes no parameters")
        }
        Some(clause) => Diagnostic::error(Code::Type, main.span, "`main` cannot have a `requires`")
            .label(clause.span, "nothing would prove this"),
        None if result.has_value() && result != Type::I64 => {
            Diagnostic::error(Code::Type, main.span, "`main` returns `unit`, `never` or `i64`")
        }
        None => return,
    };
    cx.report(problem);
}
