//! Which mode each function runs in, and so which symbol a call must go to.
//!
//! Claim: a function runs in user mode just if a user entry reaches it other than through a gate. That is
//! read off the source's calls, and nothing is taken from the module.

use rustc_hash::{FxHashMap, FxHashSet};

use sysi_ir::abi::function_symbol;
use sysi_ir::abi::platform::{gate_symbol, twin_symbol};
use sysi_ir::tree::checked::visit::{self, Visit};
use sysi_ir::tree::checked::{Expr, Fn};
use sysi_ir::{Name, Privilege};

#[derive(Default)]
pub struct Modes {
    pub gates: FxHashSet<Name>,
    /// What the user entries reach, except through a gate.
    user: FxHashSet<Name>,
    /// The user functions that reach an `atomic` or a gate, so that the kernel cannot share them.
    twinned: FxHashSet<Name>,
}

#[derive(Default)]
pub struct Calls {
    pub callees: Vec<Name>,
    has_atomic: bool,
}

impl Calls {
    pub fn of(function: &Fn) -> Calls {
        let mut calls = Calls::default();
        calls.visit_expr(function.body);
        calls
    }
}

impl<'a> Visit<'a> for Calls {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        match expr {
            Expr::Call(call) => self.callees.push(call.callee),
            Expr::Atomic(_) => self.has_atomic = true,
            Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Var(_)
            | Expr::Read(_)
            | Expr::Len(_)
            | Expr::Let(_)
            | Expr::Set(_)
            | Expr::Replace(_)
            | Expr::Do(_)
            | Expr::Discard(_)
            | Expr::If(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)
            | Expr::Binary(_)
            | Expr::Unary(_)
            | Expr::Logic(_)
            | Expr::Convert(_)
            | Expr::Float(_)
            | Expr::New(_)
            | Expr::Zero(_)
            | Expr::Allocate(_)
            | Expr::Free(_)
            | Expr::Displace(_)
            | Expr::DmaAddress(_)
            | Expr::MmioRead(_)
            | Expr::MmioWrite(_)
            | Expr::SuchThat(_)
            | Expr::Prove(_)
            | Expr::Loop(_)
            | Expr::Move(_) => {}
        }
        visit::walk_expr(self, expr);
    }
}

impl Modes {
    pub fn new(functions: &FxHashMap<Name, &Fn>, entries: &[String], gates: &[String]) -> Modes {
        let mut modes =
            Modes { gates: gates.iter().map(|gate| Name::new(gate)).collect(), ..Modes::default() };
        let mut pending: Vec<_> = entries.iter().map(|entry| Name::new(entry)).collect();
        let (mut callers, mut differing) = (FxHashMap::<Name, Vec<Name>>::default(), Vec::new());
        while let Some(name) = pending.pop() {
            let Some(function) = functions.get(&name).filter(|_| modes.user.insert(name)) else { continue };
            let Calls { callees, has_atomic } = Calls::of(function);
            let (gated, plain): (Vec<_>, Vec<_>) =
                callees.into_iter().partition(|callee| modes.gates.contains(callee));
            differing.extend((has_atomic || !gated.is_empty()).then_some(name));
            plain.iter().for_each(|&callee| callers.entry(callee).or_default().push(name));
            pending.extend(plain);
        }
        while let Some(name) = differing.pop() {
            if modes.twinned.insert(name) {
                differing.extend(callers.get(&name).into_iter().flatten());
            }
        }
        modes
    }

    /// The mode of a function itself, rather than of its twin.
    pub fn of(&self, function: Name) -> Privilege {
        if self.user.contains(&function) { Privilege::User } else { Privilege::Kernel }
    }

    /// Where code in the mode `from` finds a `fn`.
    pub fn symbol(&self, from: Privilege, callee: Name) -> Name {
        match from {
            Privilege::User if self.gates.contains(&callee) => gate_symbol(callee),
            Privilege::Kernel if self.twinned.contains(&callee) => twin_symbol(callee),
            Privilege::Kernel | Privilege::User => function_symbol(callee),
        }
    }
}
