//! `resolved` -> `typed`: checks types, gives each literal the type that its uses force on it, and
//! tells code, places, specifications and proofs apart.
//!
//!     (let n 0) (put xs n (+ (get xs n) 1))
//!  => (let n i64 (i64 0)) (set u8 (element (buf u8) xs n) (+ u8 (read u8 (element ...)) (u8 1)))
//!
//! A function whose body has an error becomes an `extern`, so that its callers are still checked.
//! Any other declaration with an error is left out, along with what depends on it.

mod attributes;
mod build;
mod bytes;
mod code;
mod devices;
mod equality;
mod literals;
mod mentions;
mod operators;
mod places;
mod proofs;
mod registers;
mod rows;
mod special;
mod specs;
mod tables;

use rustc_hash::{FxHashMap, FxHashSet};

use self::attributes::Bearer;
use self::code::Body;
use self::tables::Tables;
use crate::ir::form::Build;
use crate::ir::syntax::{ClauseKind, RoutineKind, resolved as from};
use crate::ir::tree::typed::*;
use crate::ir::{Attributes, Code, Diagnostic, Name, Type};
use crate::passes::Context;

/// The error has been reported, or is that of something else that this depends on.
#[derive(Clone, Copy, Debug)]
struct Failed;

type Checked<T> = std::result::Result<T, Failed>;

/// What came of one declaration, and which others that relies on.
struct Inferred<'a> {
    name: Name,
    decl: Checked<Decl<'a>>,
    uses: Vec<Name>,
    /// A function's attributes and body, which can fail alone.
    body: Option<(Checked<Definition<'a>>, Vec<Name>)>,
}

type Definition<'a> = (Attributes, Expr<'a>);

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let mut tables = Tables::new(cx, program.decls);
    let inferred: Vec<Inferred> =
        program.decls.iter().filter_map(|&decl| declaration(&mut tables, decl)).collect();
    let gone = gone(&inferred);
    let survivor = |inferred: &Inferred<'a>| match (inferred.decl, &inferred.body) {
        _ if gone.contains(&inferred.name) => None,
        (Ok(Decl::Extern(header)), &Some((Ok((attributes, body)), ref uses)))
            if !uses.iter().any(|name| gone.contains(name)) =>
        {
            let Extern { span, name, library, params, result, clauses } = *header;
            Some(cx.node(Fn { span, name, library, attributes, params, result, clauses, body }))
        }
        (decl, body) => {
            body.iter().for_each(|_| cx.reject(inferred.name));
            decl.ok()
        }
    };
    let mut decls: Vec<Decl> = inferred.iter().filter_map(survivor).collect();
    let is_whole = |decl: &&Decl| !mentions::of_decl(**decl).iter().any(|name| gone.contains(name));
    decls.extend(tables.added.values().filter(is_whole));
    let struct_order: FxHashMap<Name, usize> =
        tables.layouts.structs().enumerate().map(|(at, (name, _))| (name, at)).collect();
    decls.sort_by_key(
        |decl| if let Decl::Struct(node) = decl { struct_order[&node.name] } else { usize::MAX },
    );
    Program { target: cx.options.target, decls: cx.list(decls) }
}

/// The declarations that failed, and all that rely on one.
fn gone(inferred: &[Inferred]) -> FxHashSet<Name> {
    let mut pending: Vec<Name> =
        inferred.iter().filter(|one| one.decl.is_err()).map(|one| one.name).collect();
    let mut users: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
    for one in inferred.iter().filter(|_| !pending.is_empty()) {
        one.uses.iter().for_each(|&used| users.entry(used).or_default().push(one.name));
    }
    let mut gone = FxHashSet::default();
    while let Some(name) = pending.pop() {
        gone.insert(name);
        pending.extend(users.remove(&name).into_iter().flatten());
    }
    gone
}

fn declaration<'a>(tables: &mut Tables<'_, 'a>, decl: from::Decl<'a>) -> Option<Inferred<'a>> {
    let (name, result) = match decl {
        from::Decl::Const(node) => (node.name, tables.constant(node.name).map(Decl::Const)),
        from::Decl::Global(node) => (node.name, tables.global(node)),
        from::Decl::Struct(node) => (node.name, structure(tables, node)),
        from::Decl::Routine(node) => (node.name, header(tables, node)),
        from::Decl::Mmio(&from::Mmio { span, name, .. })
        | from::Decl::DeviceType(&from::DeviceType { span, name, .. }) => {
            tables.device(name, span).ok();
            return None;
        }
    };
    let uses = result.map(mentions::of_decl).unwrap_or_default();
    let body = match (decl, result) {
        (from::Decl::Routine(node), Ok(Decl::Extern(header))) if node.kind == RoutineKind::Fn => {
            let attributes = tables.attributes(Bearer::Function, node.attributes);
            let body = code::function_body(tables, header, node.body)
                .and_then(|body| tables.unless_rejected(name, (attributes?, body)));
            Some((body, body.map(|(_, body)| mentions::of_expr(body)).unwrap_or_default()))
        }
        _ => None,
    };
    let result =
        if body.is_some() { result } else { result.and_then(|decl| tables.unless_rejected(name, decl)) };
    Some(Inferred { name, decl: result, uses, body })
}

/// A function of `std/rows.sysp`, with `tables.parameter` for its `T`.
fn instance<'a>(tables: &mut Tables<'_, 'a>, node: &from::Routine<'a>) -> Checked<Decl<'a>> {
    let (from::Routine { span, name, library, .. }, (params, result)) = (*node, tables.signature_of(node)?);
    let clauses = Body::of_routine(tables, params, Some(result)).clauses(node.clauses)?;
    let body =
        code::function_body(tables, &Extern { span, name, library, params, result, clauses }, node.body)?;
    Ok(tables.cx.node(Fn {
        span,
        name,
        library,
        attributes: Default::default(),
        params,
        result,
        clauses,
        body,
    }))
}

fn structure<'a>(tables: &mut Tables<'_, 'a>, node: &from::Struct<'a>) -> Checked<Decl<'a>> {
    let (cx, span, name) = (tables.cx, node.span, node.name);
    tables.lay_out(name, span)?;
    let attributes = tables.attributes(Bearer::Struct, node.attributes)?;
    let fields = node.members.iter().zip(tables.layouts.fields(name));
    let members =
        cx.list(fields.map(|(member, field)| Member { span: member.span, name: field.name, ty: field.ty }));
    let mut body = Body::new(tables);
    body.declare_ghost("self".into(), Ok(Type::Struct(name)));
    Ok(cx.node(Struct { span, name, attributes, members, clauses: body.clauses(node.clauses)? }))
}

/// All of a `spec` or `lemma`; of a `fn`, what an `extern` would say.
fn header<'a>(tables: &mut Tables<'_, 'a>, node: &from::Routine<'a>) -> Checked<Decl<'a>> {
    let from::Routine { span, name, library, kind, .. } = *node;
    let (cx, (params, result)) = (tables.cx, tables.signature(name)?);
    if name == "main" && kind == RoutineKind::Fn {
        check_main(cx, node, result);
    }
    let mut body = Body::of_routine(
        tables,
        params,
        matches!(kind, RoutineKind::Fn | RoutineKind::Extern).then_some(result),
    );
    let clauses = body.clauses(node.clauses);
    Ok(match kind {
        RoutineKind::Fn | RoutineKind::Extern => {
            cx.node(Extern { span, name, library, params, result, clauses: clauses? })
        }
        RoutineKind::Spec => {
            let definition = body.spec_of_type(*node.body.first().ok_or(Failed)?, result)?;
            cx.node(SpecFn { span, name, params, result, clauses: clauses?, body: definition })
        }
        RoutineKind::Lemma => {
            let steps = body.steps(span, node.body)?;
            cx.node(Lemma { span, name, params, clauses: clauses?, body: steps })
        }
    })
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
