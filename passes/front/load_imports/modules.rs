//! Gives each declaration its name in the whole program, and each file its names for them.
//!
//! Claim: a file's aliases are its own declarations and the public ones of its imports. Two declarations that get one
//! name are refused by `resolve-names`.

use rustc_hash::{FxHashMap, FxHashSet};
use sysi_ir::abi::hardware::handler_cause;
use sysi_ir::form::Build;
use sysi_ir::syntax::linked::*;
use sysi_ir::syntax::{RoutineKind, surface};
use sysi_ir::{Code, Name, Span};

use sysi_framework::Context;

/// The prefix of what the compiler adds.
pub const BUILT_IN: &str = "sysi";

#[derive(Clone, Default)]
pub struct Module {
    /// It is on the command line, or something imports it with no prefix.
    pub is_common: bool,
    /// Its own among all modules: the first that it was imported under, perhaps with a number.
    pub prefix: Option<Name>,
    pub imports: Vec<(Name, usize)>,
}

pub fn import(
    cx: &Context,
    modules: &mut [Module],
    importer: usize,
    module: usize,
    import: &surface::Import,
) {
    let Some(prefix) = import.prefix else { return modules[module].is_common = true };
    if prefix == BUILT_IN
        || modules[importer].imports.iter().any(|&(taken, other)| taken == prefix && other != module)
    {
        return cx.error(Code::Name, import.span, format!("the prefix `{prefix}` is taken"));
    }
    modules[importer].imports.push((prefix, module));
    let is_taken = modules.iter().any(|other| other.prefix == Some(prefix));
    modules[module].prefix.get_or_insert(if is_taken {
        Name::new(&format!("{prefix}:{module}"))
    } else {
        prefix
    });
}

fn qualified(prefix: impl std::fmt::Display, name: Name) -> Name {
    Name::new(&format!("{prefix}:{name}"))
}

pub fn link<'a>(cx: &Context<'a>, modules: &[Module], decls: &[(usize, Decl<'a>)]) -> Vec<Decl<'a>> {
    let (mut private, mut common) = (FxHashSet::default(), FxHashMap::<Name, usize>::default());
    for &(module, decl) in decls {
        if let Decl::Private(list) = decl {
            private.extend(list.symbols.iter().map(|it| (module, it.name)));
        }
        decl.declares()
            .filter(|_| modules[module].is_common)
            .inspect(|&name| *common.entry(name).or_default() += 1);
    }
    // For each module, what it calls each of its declarations, and their names in the program.
    let mut own = vec![indexmap::IndexMap::<Name, Name>::new(); modules.len()];
    for &(module, decl) in decls {
        let Some(written) = decl.declares() else { continue };
        // An extern's name is its symbol, and a handler's its cause.
        let is_fixed = matches!(decl, Decl::Routine(it) if it.kind == RoutineKind::Extern || handler_cause(written).is_some());
        let name = match (is_fixed, modules[module].is_common, modules[module].prefix) {
            (false, false, Some(prefix)) => qualified(prefix, written),
            (false, true, _) if private.contains(&(module, written)) && common[&written] > 1 => {
                qualified(format!("file:{module}"), written)
            }
            _ => written,
        };
        own[module].insert(written, name);
        if name != written && cx.is_rejected(written) {
            cx.reject(name);
        }
    }
    let aliases = |module: usize| {
        let is_public = |from: usize, name: Name| !private.contains(&(from, name));
        let mine =
            own[module].iter().filter(|&(&written, &name)| written != name || !is_public(module, name));
        let theirs = modules[module].imports.iter().flat_map(|&(prefix, from)| {
            let public = own[from].iter().filter(move |&(&written, _)| is_public(from, written));
            public.map(move |(&written, &name)| Alias { written: qualified(prefix, written), name })
        });
        cx.list(mine.map(|(&written, &name)| Alias { written, name }).chain(theirs))
    };
    let (aliases, mut linked, mut in_force): (Vec<_>, _, &[Alias]) =
        ((0..modules.len()).map(aliases).collect(), Vec::new(), &[]);
    for &(module, decl) in decls {
        if !std::ptr::eq(in_force, aliases[module]) && in_force.len() + aliases[module].len() > 0 {
            in_force = aliases[module];
            linked.push(cx.node(Scope { span: Span::NONE, aliases: in_force }));
        }
        let rename =
            |symbols: &[Exported]| {
                cx.list(symbols.iter().map(|it| Exported {
                    name: own[module].get(&it.name).copied().unwrap_or(it.name),
                    ..*it
                }))
            };
        linked.push(if let Decl::Private(list) = decl {
            for stranger in list
                .symbols
                .iter()
                .filter(|it| !own[module].contains_key(&it.name) && !cx.is_rejected(it.name))
            {
                cx.error(
                    Code::Name,
                    stranger.span,
                    format!("this file does not declare `{}`", stranger.name),
                );
            }
            let symbols: Vec<_> =
                list.symbols.iter().copied().filter(|it| own[module].contains_key(&it.name)).collect();
            cx.node(Private { symbols: rename(&symbols), ..*list })
        } else if let Decl::Export(list) = decl {
            cx.node(Export { symbols: rename(list.symbols), ..*list })
        } else {
            decl.declares().map_or(decl, |written| decl.renamed(cx.arena, own[module][&written]))
        });
    }
    linked
}
