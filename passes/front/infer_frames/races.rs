//! Refuses a program in which a handler and user mode could race.
//!
//! Claim: nothing that user mode opens, short of a gate, is opened by a handler, and the two do not both use the heap.
//! That is needed since user mode cannot mask a handler, so its `atomic` keeps out only other tasks. It follows since
//! all that either can call is searched.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use sysi_ir::abi::hardware::handler_cause;
use sysi_ir::tree::moves_explicit::visit::{self, Visit};
use sysi_ir::tree::moves_explicit::*;
use sysi_ir::{Code, Diagnostic, Name, Span};

use super::sharing::Opened;
use sysi_framework::Context;

#[derive(Default)]
struct Reached {
    functions: IndexSet<Name>,
    opens: Vec<(Opened, Span)>,
    heap: Option<Span>,
}

impl<'a> Visit<'a> for Reached {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        if let Expr::Call(call) = expr {
            self.functions.insert(call.callee);
        } else if let Expr::Atomic(node) = expr {
            self.opens.push((Opened::by(node), node.place.span()));
        } else if let Expr::Allocate(_) | Expr::Free(_) = expr {
            self.heap.get_or_insert(expr.span());
        }
        visit::walk_expr(self, expr);
    }

    /// An extern may open what it is lent.
    fn visit_arg(&mut self, arg: Arg<'a>) {
        if let Arg::Lend(&ArgLend { span, mode: sysi_ir::Mode::Shared, ty, place: Place::Global(global) }) =
            arg
        {
            self.opens.push((Opened { ty, global: Some(global.name) }, span));
        }
        visit::walk_arg(self, arg);
    }
}

pub fn check(cx: &Context, program: Program) {
    let bodies: FxHashMap<Name, Expr> = program
        .decls
        .iter()
        .filter_map(|decl| if let Decl::Fn(it) = decl { Some((it.name, it.body)) } else { None })
        .collect();
    let reach = |functions: IndexSet<Name>, gates: &[String]| {
        let (mut reached, mut next) = (Reached { functions, ..Reached::default() }, 0);
        while let Some(name) = reached.functions.get_index(next).copied() {
            let body = bodies.get(&name).filter(|_| !gates.iter().any(|gate| name == gate.as_str()));
            body.into_iter().for_each(|&body| reached.visit_expr(body));
            next += 1;
        }
        reached
    };
    let user = reach(cx.options.user_entries.iter().map(|name| Name::new(name)).collect(), &cx.options.gates);
    let mut handlers: IndexSet<Name> =
        bodies.keys().copied().filter(|&name| handler_cause(name).is_some()).collect();
    handlers.sort_by_key(|&name| handler_cause(name));
    let handlers = reach(handlers, &[]);
    let shared = user.opens.iter().find_map(|&(own, here)| {
        handlers
            .opens
            .iter()
            .find(|&&(other, _)| own.may_be(other))
            .map(|&(_, there)| ("this place", here, there))
    });
    if let Some((what, here, there)) =
        shared.or(user.heap.zip(handlers.heap).map(|(here, there)| ("the heap", here, there)))
    {
        let message = format!("user mode cannot mask interrupts, so it cannot share {what} with a handler");
        let error = Diagnostic::error(Code::Shared, here, message).label(there, "a handler reaches this");
        cx.report(error.note("do it in a `--gate` function, which runs in machine mode"));
    }
}
