//! `resolved` -> `typed`: checks types, gives each literal the type that its uses force on it, and
//! tells code, places, specifications and proofs apart.
//!
//!     (let n 0) (put xs n (+ (get xs n) 1))
//!  => (let n i64 (i64 0)) (set u8 (element (buf u8) xs n) (+ u8 (read u8 (element ...)) (u8 1)))
//!
//! It also makes the instances of generics, and the values of constants that call functions.
//!
//! Claim: the tree is the source with its types. A body is walked until the type of each literal is known, and then once
//! more, to check every form against those types and to build it.
//!
//! A function whose body has an error becomes an `extern`, so that its callers are still checked.
//! Any other declaration with an error is left out, along with what depends on it.

mod attributes;
mod bytes;
mod calls;
mod code;
mod computed;
mod constants;
mod constraints;
mod declarations;
mod devices;
mod enums;
mod equality;
mod expectations;
mod floats;
mod ghosts;
mod inference;
mod instances;
mod literals;
mod matches;
mod mentions;
mod numbers;
mod operators;
#[path = "pieces.rs"]
mod pieces;
mod places;
mod proofs;
mod registers;
mod rows;
mod scopes;
mod secrets;
mod sequences;
mod spec_data;
mod special;
mod specs;
mod strings;
mod tables;
mod types;

use rustc_hash::{FxHashMap, FxHashSet};
use sysi_framework::Context;
use sysi_ir::syntax::resolved as from;
use sysi_ir::tree::typed::{self as to, Decl, Program};
use sysi_ir::{Code, Name, abi};

use self::code::Body as Builder;
use self::declarations::Declared;
use self::tables::Tables;

/// The error has been reported, or is that of something else that this depends on.
#[derive(Clone, Copy, Debug)]
struct Failed;

type Checked<T> = Result<T, Failed>;

pub fn run<'a>(cx: &Context<'a>, program: from::Program<'a>) -> Program<'a> {
    let (mut tables, mut declared) = (Tables::new(cx, program.decls), Vec::new());
    // Each instance that is asked for joins the end of the list.
    for next in 0.. {
        let Some(name) = tables.name_at(next) else { break };
        declared.extend(tables.declaration(name));
    }
    declared.extend(tables.secret_types.iter().map(|name| tables.typed[name]));
    let gone = gone(&declared);
    let is_whole = |uses: &[Name]| !uses.iter().any(|name| gone.contains(name));
    let survivor = |one: &Declared<'a>| match one.function {
        _ if gone.contains(&one.name) => None,
        Some(Ok((function, uses))) if is_whole(uses) => Some(function),
        function => {
            function.iter().for_each(|_| cx.reject(one.name));
            one.decl.ok()
        }
    };
    let mut decls: Vec<Decl> = declared.iter().filter_map(survivor).collect();
    decls.extend(tables.added.values().filter(|decl| is_whole(&mentions::of_decl(**decl))));
    if !tables.instances.is_empty() {
        check_symbols(&tables, &decls);
    }
    tables.program(decls)
}

/// The declarations that failed, and all that rely on one.
fn gone(declared: &[Declared]) -> FxHashSet<Name> {
    let mut pending: Vec<Name> =
        declared.iter().filter(|one| one.decl.is_err()).map(|one| one.name).collect();
    let mut users: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
    for one in declared.iter().filter(|_| !pending.is_empty()) {
        one.uses.iter().for_each(|&used| users.entry(used).or_default().push(one.name));
    }
    let mut gone = FxHashSet::default();
    while let Some(name) = pending.pop() {
        gone.insert(name);
        pending.extend(users.remove(&name).into_iter().flatten());
    }
    gone
}

/// Resolution has compared the symbols of all but the instances, which come last.
fn check_symbols(tables: &Tables, decls: &[Decl]) {
    let mut owners = FxHashMap::default();
    for decl in decls {
        let name = match decl {
            Decl::Fn(node) => node.name,
            Decl::Extern(node) => node.name,
            Decl::Const(node) => node.name,
            Decl::Global(node) => node.name,
            Decl::Struct(_) | Decl::SpecFn(_) | Decl::Lemma(_) => continue,
        };
        let symbol = abi::symbol(name);
        if let Some(other) = owners.insert(symbol, name).filter(|_| tables.instances.contains_key(&name)) {
            let message = format!("`{other}` and this instance would both have the symbol `{symbol}`");
            tables.cx.about(name, || tables.cx.error(Code::Name, decl.span(), message));
        }
    }
}
