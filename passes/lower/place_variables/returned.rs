//! Chooses the variables that can live in the function's result, at most one at a time.

use rustc_hash::FxHashSet;

use sysi_ir::tree::platform_explicit::visit::{self, Visit};
use sysi_ir::tree::platform_explicit::*;
use sysi_ir::{Name, Type};

pub fn variables(body: Expr, result: Type) -> FxHashSet<Name> {
    let mut uses = Uses::default();
    uses.exit(body);
    let mut choice = Choice { is_taken: uses.is_abandoned, uses, result, chosen: FxHashSet::default() };
    choice.visit_expr(body);
    choice.chosen
}

#[derive(Default)]
struct Uses {
    /// Some exit gives it as it is.
    returned: FxHashSet<Name>,
    /// It is named while some other result is being written, which would overwrite it.
    disturbed: FxHashSet<Name>,
    is_writing: bool,
    /// A `break` or `continue` may leave a result half written.
    is_abandoned: bool,
}

impl Uses {
    fn exit(&mut self, value: Expr) {
        match value {
            Expr::Var(&Var { name, .. }) | Expr::Move(&Move { name, .. }) if !self.is_writing => {
                self.returned.insert(name);
            }
            Expr::Do(Do { body: [before @ .., last], .. }) => {
                before.iter().for_each(|&form| self.visit_expr(form));
                self.exit(*last);
            }
            Expr::If(node) => {
                self.visit_expr(node.test);
                [node.then, node.otherwise].into_iter().for_each(|arm| self.exit(arm));
            }
            Expr::Return(_) | Expr::Loop(_) => self.visit_expr(value),
            _ => {
                let outer = std::mem::replace(&mut self.is_writing, true);
                self.visit_expr(value);
                self.is_writing = outer;
            }
        }
    }

    fn name(&mut self, name: Name) {
        self.disturbed.extend(self.is_writing.then_some(name));
    }
}

impl<'a> Visit<'a> for Uses {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        match expr {
            Expr::Return(&Return { value: Some(value), .. }) => return self.exit(value),
            Expr::Var(&Var { name, .. }) | Expr::Move(&Move { name, .. }) | Expr::Let(&Let { name, .. }) => {
                self.name(name)
            }
            Expr::Break(_) | Expr::Continue(_) => self.is_abandoned |= self.is_writing,
            _ => {}
        }
        visit::walk_expr(self, expr);
    }

    fn visit_place(&mut self, place: Place<'a>) {
        if let Place::Var(var) = place {
            self.name(var.name);
        }
        visit::walk_place(self, place);
    }
}

struct Choice {
    uses: Uses,
    result: Type,
    /// A variable that is in scope, or is being given its value, has the result.
    is_taken: bool,
    chosen: FxHashSet<Name>,
}

impl<'a> Visit<'a> for Choice {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        let was_taken = self.is_taken;
        if let Expr::Let(&Let { name, ty, .. }) = expr
            && !was_taken
            && ty == self.result
            && self.uses.returned.contains(&name)
            && !self.uses.disturbed.contains(&name)
        {
            self.is_taken = self.chosen.insert(name);
        }
        visit::walk_expr(self, expr);
        if let Expr::Do(_) = expr {
            self.is_taken = was_taken;
        }
    }
}
