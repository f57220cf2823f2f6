//! Checks what may be written, that lent places do not overlap, and that a shared place is reached
//! only inside `atomic`.
//!
//! Claim: two arguments that overlap are both `ref`, or are one `shared` place, or have indices that `prove` must show
//! apart. Places overlap only if one's path starts with the other's. Every use of a variable or a global is visited, so
//! none escapes the test that it is open.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::path::{Path, Root, Step};
use sysi_framework::Context;
use sysi_ir::tree::moves_explicit::visit::{self, Visit};
use sysi_ir::tree::moves_explicit::*;
use sysi_ir::{Code, Diagnostic, Mode, Name, Span, Type};

pub fn check<'a>(cx: &Context<'a>, statics: &FxHashSet<Name>, decl: Decl<'a>, params: &[Param]) {
    let params = params.iter().map(|&param| (param.name, param)).collect();
    Access { cx, statics, params, indices: Vec::new(), open: Vec::new() }.visit_decl(decl);
}

/// Whether a place takes an element or a slice at one of its first levels, or right after them.
fn indices(place: Place, levels: usize) -> bool {
    let steps = Path::of(place).steps;
    steps.iter().take(levels + 1).any(|&step| step == Step::Element)
        || matches!(place, Place::Slice(_)) && steps.len() <= levels
}

struct Access<'c, 'a> {
    cx: &'c Context<'a>,
    statics: &'c FxHashSet<Name>,
    params: FxHashMap<Name, Param>,
    /// Of the `for` loops around the present form.
    indices: Vec<Name>,
    open: Vec<Root>,
}

impl<'a> Access<'_, 'a> {
    fn mode(&self, name: Name) -> Mode {
        self.params.get(&name).map_or(Mode::Value, |param| param.mode)
    }

    /// The name of the shared place that `root` is, if it is one.
    fn shared(&self, root: Root) -> Option<Name> {
        match root {
            Root::Global(name) => Some(name).filter(|name| !self.statics.contains(name)),
            Root::Var(name) if self.mode(name) == Mode::Shared => Some(name),
            Root::Var(_) | Root::ReadOnly => None,
        }
    }

    fn check_open(&self, root: Root, span: Span) {
        if let Some(name) = self.shared(root).filter(|_| !self.open.contains(&root)) {
            let error =
                Diagnostic::error(Code::Shared, span, format!("`{name}` is shared, and is not open here"));
            self.cx.report(error.note(format!(
                "use it inside `(atomic {name} ...)`, or pass it whole as a `shared` argument"
            )));
        }
    }

    fn check_writable(&self, path: Path, span: Span) {
        let message = match path.root {
            Root::ReadOnly => "a constant, a string or a value that is not a place cannot be written".into(),
            Root::Var(name) if self.indices.contains(&name) => {
                format!("`{}` is the index of a `for`, and cannot be written", name.written())
            }
            Root::Var(name) if self.mode(name) == Mode::Ref => {
                format!("`{name}` is a `ref` parameter; make it `mut` to write it")
            }
            Root::Var(_) | Root::Global(_) => return,
        };
        self.cx.error(Code::ReadOnly, span, message);
    }

    fn check_assignment(&self, span: Span, ty: Type, place: Place<'a>) {
        match (place, ty) {
            (Place::Var(var), Type::Buf(_)) if self.mode(var.name) == Mode::Mut => {
                let message =
                    format!("`{}` may be an array or a slice, so only its elements can be written", var.name);
                self.cx.error(Code::ReadOnly, span, message);
            }
            _ => self.check_writable(Path::of(place), span),
        }
    }

    fn check_overlap(&self, call: &Call<'a>) {
        let mut by_root: FxHashMap<Root, Vec<(&ArgLend, Path)>> = FxHashMap::default();
        for arg in call.args {
            let Arg::Lend(arg) = *arg else { continue };
            let path = Path::of(arg.place);
            let clashes = |(other, its): &&(&ArgLend, Path)| match (arg.mode, other.mode) {
                (Mode::Ref, Mode::Ref) => false,
                (Mode::Shared, Mode::Shared) if path == *its => false,
                (Mode::Shared, Mode::Shared) => path.contains(its) || its.contains(&path),
                // The prover decides whether two indices keep them apart.
                _ if indices(arg.place, its.steps.len()) && indices(other.place, path.steps.len()) => false,
                _ => path.root != Root::ReadOnly && (path.contains(its) || its.contains(&path)),
            };
            let earlier = by_root.entry(path.root).or_default();
            if let Some((other, _)) = earlier.iter().find(clashes) {
                let message =
                    format!("a `{}` argument and a `{}` argument of this call overlap", other.mode, arg.mode);
                return self.cx.report(
                    Diagnostic::error(Code::Alias, call.span, message)
                        .label(other.span, "this one")
                        .label(arg.span, "and this one"),
                );
            }
            earlier.push((arg, path));
        }
    }
}

impl<'a> Visit<'a> for Access<'_, 'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        match expr {
            Expr::Var(&Var { span, name }) | Expr::Move(&Move { span, name }) => {
                self.check_open(Root::Var(name), span)
            }
            Expr::Set(&Set { span, ty, place, .. }) | Expr::Replace(&Replace { span, ty, place, .. }) => {
                self.check_assignment(span, ty, place)
            }
            Expr::Call(call) => self.check_overlap(call),
            Expr::Atomic(atomic) => {
                let path = Path::of(atomic.place);
                if self.shared(path.root).is_none() || !path.steps.is_empty() {
                    self.cx.error(
                        Code::Shared,
                        atomic.span,
                        "`atomic` opens a whole global or `shared` parameter",
                    );
                }
                self.open.push(path.root);
                self.visit_expr(atomic.body);
                self.open.pop();
                return;
            }
            // Only the step of a `for` may write its index.
            Expr::Loop(&Loop { test, clauses: clauses @ [Clause::Counted(counted), ..], body, .. }) => {
                self.indices.push(counted.index);
                clauses.iter().for_each(|&clause| self.visit_clause(clause));
                [test, body].into_iter().for_each(|part| self.visit_expr(part));
                self.indices.pop();
                return;
            }
            Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Read(_)
            | Expr::Len(_)
            | Expr::Let(_)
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
            | Expr::Dissolve(_)
            | Expr::Prove(_)
            | Expr::Loop(_) => {}
        }
        visit::walk_expr(self, expr);
    }

    fn visit_arg(&mut self, arg: Arg<'a>) {
        if let Arg::Lend(&ArgLend { span, mode: mode @ (Mode::Mut | Mode::Shared), place, .. }) = arg {
            self.check_writable(Path::of(place), span);
            if mode == Mode::Shared && matches!(place, Place::Var(_) | Place::Global(_)) {
                return;
            }
        }
        visit::walk_arg(self, arg);
    }

    fn visit_place(&mut self, place: Place<'a>) {
        match place {
            Place::Var(_) | Place::Global(_) => self.check_open(Path::of(place).root, place.span()),
            Place::Text(_)
            | Place::Field(_)
            | Place::Element(_)
            | Place::Slice(_)
            | Place::Temp(_)
            | Place::Data(_) => visit::walk_place(self, place),
        }
    }

    fn visit_proof(&mut self, proof: Proof<'a>) {
        if let Proof::Set(step) = proof {
            self.check_writable(Path::of_ghost(step.place), step.span);
        }
        visit::walk_proof(self, proof);
    }

    fn visit_spec(&mut self, spec: Spec<'a>) {
        match spec {
            Spec::Var(var) => self.check_open(Root::Var(var.name), var.span),
            Spec::Global(global) => self.check_open(Root::Global(global.name), global.span),
            // No parameter was open on entry.
            Spec::Old(old) => {
                let globals =
                    self.open.iter().copied().filter(|root| matches!(root, Root::Global(_))).collect();
                let open = std::mem::replace(&mut self.open, globals);
                self.visit_spec(old.operand);
                self.open = open;
            }
            Spec::Int(_)
            | Spec::Word(_)
            | Spec::Bool(_)
            | Spec::Text(_)
            | Spec::Result(_)
            | Spec::Field(_)
            | Spec::Get(_)
            | Spec::Len(_)
            | Spec::Slice(_)
            | Spec::Binary(_)
            | Spec::Unary(_)
            | Spec::Logic(_)
            | Spec::If(_)
            | Spec::Number(_)
            | Spec::Wrap(_)
            | Spec::Float(_)
            | Spec::Apply(_)
            | Spec::Quantified(_)
            | Spec::Variant(_)
            | Spec::Built(_)
            | Spec::Kept(_)
            | Spec::Data(_) => visit::walk_spec(self, spec),
        }
    }
}
