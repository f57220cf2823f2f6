//! What each function and loop may write, through its callees.
//!
//! This is not trusted. It gives only paths, and `prove` shows that all else is left alone.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use sysi_ir::tree::moves_explicit::visit::{self, Visit};
use sysi_ir::tree::moves_explicit::*;
use sysi_ir::{Mode, Name};

use super::{Frames, Paths};
use crate::path::{Path, Root};

pub struct Inferred<'a>(FxHashMap<Name, (&'a [Param], Paths)>);

impl<'a> Inferred<'a> {
    pub fn new(decls: &[Decl<'a>], of_extern: impl std::ops::Fn(&Extern<'a>) -> Paths) -> Inferred<'a> {
        let (mut known, mut pending) =
            (Inferred(FxHashMap::default()), IndexMap::<Name, &Fn, FxBuildHasher>::default());
        for &decl in decls.iter().rev() {
            if let Decl::Fn(function) = decl {
                known.0.insert(function.name, (function.params, Paths::default()));
                pending.insert(function.name, function);
            } else if let Decl::Extern(function) = decl {
                known.0.insert(function.name, (function.params, of_extern(function)));
            }
        }
        let mut callers: FxHashMap<Name, IndexMap<Name, &Fn>> = FxHashMap::default();
        while let Some((name, function)) = pending.pop() {
            let Found { mut writes, callees, .. } = known.search(function.body);
            callees.iter().for_each(|&callee| _ = callers.entry(callee).or_default().insert(name, function));
            let is_mut = |root| {
                function.params.iter().any(|param| param.mode == Mode::Mut && root == Root::Var(param.name))
            };
            writes.retain(|path| is_mut(path.root));
            if known.0[&name].1 != writes {
                known.0.insert(name, (function.params, writes));
                pending.extend(callers.get(&name).into_iter().flatten());
            }
        }
        known
    }

    fn search(&self, expr: Expr<'a>) -> Found<'_, 'a> {
        let mut found = Found {
            known: self,
            writes: Paths::default(),
            declared: FxHashSet::default(),
            callees: Vec::new(),
        };
        found.visit_expr(expr);
        found
    }
}

/// Without those that lie within another.
fn outermost(paths: &Paths) -> Paths {
    let is_covered = |path: &Path| {
        (0..path.steps.len())
            .any(|length| paths.contains(&Path::whole(path.root).then(&path.steps[..length])))
    };
    paths.iter().filter(|path| !is_covered(path)).cloned().collect()
}

impl<'a> Frames<'a> for Inferred<'a> {
    fn of_function(&mut self, function: &'a Fn<'a>) -> Paths {
        outermost(&self.0[&function.name].1)
    }

    fn of_loop(&mut self, node: &'a Loop<'a>) -> Paths {
        let Found { mut writes, declared, .. } = self.search(Expr::Loop(node));
        writes.retain(|path| !matches!(path.root, Root::Var(name) if declared.contains(&name)));
        outermost(&writes)
    }
}

struct Found<'s, 'a> {
    known: &'s Inferred<'a>,
    writes: Paths,
    declared: FxHashSet<Name>,
    callees: Vec<Name>,
}

impl<'a> Found<'_, 'a> {
    fn call(&mut self, call: &Call<'a>) {
        let (params, writes) = &self.known.0[&call.callee];
        self.callees.push(call.callee);
        for (arg, param) in call.args.iter().zip(*params) {
            let Arg::Lend(arg) = arg else { continue };
            let (lent, inner) =
                (Path::of(arg.place), writes.iter().filter(|path| path.root == Root::Var(param.name)));
            self.writes.extend(inner.map(|path| lent.clone().then(&path.steps)));
            self.writes.extend((arg.mode == Mode::Shared).then_some(lent));
        }
    }
}

impl<'a> Visit<'a> for Found<'_, 'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        if let Expr::Let(&Let { name, .. }) | Expr::SuchThat(&SuchThat { name, .. }) = expr {
            self.declared.insert(name);
        } else if let Expr::Set(&Set { place, .. }) | Expr::Replace(&Replace { place, .. }) = expr {
            self.writes.insert(Path::of(place));
        } else if let Expr::Call(node) = expr {
            self.call(node);
        }
        visit::walk_expr(self, expr);
    }

    fn visit_proof(&mut self, proof: Proof<'a>) {
        if let Proof::Ghost(step) = proof {
            self.declared.insert(step.name);
        } else if let Proof::Set(step) = proof {
            self.writes.insert(Path::of_ghost(step.place));
        }
        visit::walk_proof(self, proof);
    }

    fn visit_spec(&mut self, _: Spec<'a>) {}
}
