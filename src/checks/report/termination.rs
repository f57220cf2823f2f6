//! Which functions of a proved program are proved to end: by returning, or by ending the program.
//!
//! Claim: a function that is said to end has a proved measure for each loop and each cycle of calls, and
//! calls only what ends.

use sysi_ir::tree::checked::visit::{self, Visit};
use sysi_ir::tree::checked::{Clause, Decl, Expr, Program};
use sysi_ir::{Name, Span};
use sysi_prove::{Index, identity};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Proved,
    /// If the externs that it reaches end, of which this is one. The library's are trusted to.
    IfExternsDo(Name),
    /// It calls this function, which is not proved to end.
    Calls(Name),
    Recursion,
    /// This `while` has no `decreases`, and none was found.
    Loop(Span),
}

struct Body<'m> {
    inferred: &'m [usize],
    callees: Vec<Name>,
    open_loop: Option<Span>,
}

fn is_measured(clauses: &[Clause]) -> bool {
    clauses.iter().any(|clause| matches!(clause, Clause::Decreases(_) | Clause::Counted(_)))
}

impl<'a> Visit<'a> for Body<'_> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        match expr {
            Expr::Call(call) => self.callees.push(call.callee),
            Expr::Loop(node) if !is_measured(node.clauses) && !self.inferred.contains(&identity(node)) => {
                self.open_loop = self.open_loop.or(Some(node.span))
            }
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
            | Expr::Atomic(_)
            | Expr::SuchThat(_)
            | Expr::Prove(_)
            | Expr::Loop(_)
            | Expr::Move(_) => {}
        }
        visit::walk_expr(self, expr);
    }
}

/// For each `fn` but the library's, in order. `inferred` are the loops whose measures were found and proved.
pub fn termination(program: &Program, inferred: &[usize]) -> Vec<(Name, Ending)> {
    let index = Index::new(program);
    let functions = || {
        program
            .decls
            .iter()
            .filter_map(|decl| if let Decl::Fn(function) = decl { Some(*function) } else { None })
    };
    let (mut order, mut endings) = (functions().collect::<Vec<_>>(), rustc_hash::FxHashMap::default());
    order.sort_by_key(|function| index.cycle(function.name));
    // Callees come first, and the members of a cycle share the worst ending among them.
    for cycle in order.chunk_by(|a, b| index.recurs(a.name, b.name)) {
        let mut own = Vec::new();
        for function in cycle {
            let mut body = Body { inferred, callees: Vec::new(), open_loop: None };
            body.visit_expr(function.body);
            let through = |&callee: &Name| match (index.decl(callee), endings.get(&callee)) {
                (Decl::Extern(it), _) if !it.library => Ending::IfExternsDo(callee),
                (_, Some(&ending @ Ending::IfExternsDo(_))) => ending,
                (_, None | Some(Ending::Proved)) => Ending::Proved,
                _ => Ending::Calls(callee),
            };
            let recursion = (index.is_recursive(function.name) && !is_measured(function.clauses))
                .then_some(Ending::Recursion);
            let worst = body
                .callees
                .iter()
                .map(through)
                .chain(recursion)
                .chain(body.open_loop.map(Ending::Loop))
                .max();
            own.push((worst.unwrap_or(Ending::Proved), function.name));
        }
        let shared = match *own.iter().max().expect("a member") {
            (ending @ (Ending::Proved | Ending::IfExternsDo(_)), _) => ending,
            (_, member) => Ending::Calls(member),
        };
        endings.extend(own.into_iter().map(|(ending, name)| {
            (name, if let Ending::Proved | Ending::IfExternsDo(_) = ending { shared } else { ending })
        }));
    }
    functions()
        .filter(|function| !function.library)
        .map(|function| (function.name, endings[&function.name]))
        .collect()
}
