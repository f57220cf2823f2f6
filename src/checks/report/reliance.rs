//! What each function's proof takes on trust, through its callees and lemmas.
//!
//! Claim: nothing that a proof assumed is left out, since a proof reads only its own declaration and the
//! contracts of those that it names, and those are followed to the end.

use rustc_hash::FxHashMap;

use sysi_ir::Name;
use sysi_ir::tree::checked::visit::{self, Visit};
use sysi_ir::tree::checked::{Decl, Expr, Program, Proof};
use sysi_prove::name_of;

#[derive(Clone, Copy, Debug, Default)]
pub struct Reliance {
    /// The nearest declaration that it reaches with an `assume` in it.
    pub assumes: Option<Name>,
    /// The nearest extern that it reaches, the run-time's apart.
    pub trusts: Option<Name>,
}

struct Callees(Vec<Name>);

impl<'a> Visit<'a> for Callees {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        self.0.extend(if let Expr::Call(call) = expr { Some(call.callee) } else { None });
        visit::walk_expr(self, expr);
    }

    fn visit_proof(&mut self, proof: Proof<'a>) {
        self.0.extend(if let Proof::Use(step) = proof { Some(step.lemma) } else { None });
        visit::walk_proof(self, proof);
    }
}

pub fn reliances(program: &Program) -> FxHashMap<Name, Reliance> {
    let mut callers = FxHashMap::<Name, Vec<Name>>::default();
    for &decl in program.decls {
        let mut callees = Callees(Vec::new());
        callees.visit_decl(decl);
        callees.0.into_iter().for_each(|callee| callers.entry(callee).or_default().push(name_of(decl)));
    }
    let nearest = |sources: Vec<Name>| {
        let mut found: FxHashMap<_, _> = sources.iter().map(|&name| (name, name)).collect();
        let mut pending = std::collections::VecDeque::from(sources);
        while let Some(callee) = pending.pop_front() {
            for &caller in callers.get(&callee).into_iter().flatten() {
                if !found.contains_key(&caller) {
                    found.insert(caller, found[&callee]);
                    pending.push_back(caller);
                }
            }
        }
        found
    };
    let assumes = nearest(super::assumptions(program).into_iter().map(|(name, _)| name).collect());
    let externs = program.decls.iter().filter(|decl| matches!(decl, Decl::Extern(it) if !it.library));
    let trusts = nearest(externs.map(|&decl| name_of(decl)).collect());
    let reliance =
        |name| (name, Reliance { assumes: assumes.get(&name).copied(), trusts: trusts.get(&name).copied() });
    program.decls.iter().map(|&decl| reliance(name_of(decl))).collect()
}
