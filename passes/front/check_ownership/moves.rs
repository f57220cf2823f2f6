//! Checks that each owning value is consumed exactly once, on every path.
//!
//! Claim: on every path a variable is held wherever it is used, and not when its scope is left. Its status must be the
//! same on all paths that meet, a loop's way back included, so one walk covers them all.

use crate::path::{Path, Root};
use sysi_framework::Context;
use sysi_ir::abi::Layouts;
use sysi_ir::tree::Signatures;
use sysi_ir::tree::moves_explicit::visit::{self, Visit};
use sysi_ir::tree::moves_explicit::*;
use sysi_ir::{Code, Diagnostic, Mode, Name, Span, Type};

pub fn check<'a>(cx: &Context<'a>, layouts: &Layouts, callees: &Signatures<'a>, function: &Fn<'a>) {
    let (owners, loops, pending) = Default::default();
    let mut moves = Moves {
        cx,
        layouts,
        callees,
        params: function.params,
        owners,
        state: Some(Vec::new()),
        loops,
        pending,
        in_old: false,
    };
    for param in function.params.iter().filter(|param| param.mode == Mode::Value) {
        moves.declare(param.name, param.ty, param.span);
    }
    moves.visit_expr(function.body);
    moves.check_released(0, 0, None);
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Held,
    Moved(Span),
    /// After an error, so that it is reported once.
    Unknown,
}

/// The status of each owning variable in scope; `None` where no path leads.
type State = Option<Vec<Status>>;

#[derive(Default)]
struct LoopExits {
    /// How many variables and operands there were outside the loop's body.
    owners: usize,
    pending: usize,
    breaks: Vec<State>,
    continues: Vec<State>,
}

struct Moves<'c, 'a> {
    cx: &'c Context<'a>,
    layouts: &'c Layouts,
    callees: &'c Signatures<'a>,
    params: &'a [Param],
    /// The owning variables in scope, and where each is declared.
    owners: indexmap::IndexMap<Name, Span, rustc_hash::FxBuildHasher>,
    state: State,
    loops: Vec<LoopExits>,
    /// Owning operands that have been evaluated, for a form that has not.
    pending: Vec<Span>,
    in_old: bool,
}

impl<'a> Moves<'_, 'a> {
    fn declare(&mut self, name: Name, ty: Type, span: Span) {
        if self.layouts.is_owning(ty) {
            self.owners.insert(name, span);
            self.state.iter_mut().for_each(|state| state.push(Status::Held));
        }
    }

    fn status(&mut self, name: Name) -> Option<&mut Status> {
        self.state.as_mut()?.get_mut(self.owners.get_index_of(&name)?)
    }

    fn check_held(&mut self, name: Name, span: Span) {
        if let Some(&mut Status::Moved(at)) = self.status(name) {
            let error = Diagnostic::error(
                Code::Moved,
                span,
                format!("`{}` is used after it was moved", name.written()),
            );
            self.cx.report(error.label(at, "moved here"));
        }
    }

    /// A place is found after all operands of its form have been evaluated.
    fn find(&mut self, place: Place<'a>) {
        if let Root::Var(name) = Path::of(place).root {
            self.check_held(name, place.span());
        }
    }

    /// Checks that nothing is left of the variables and operands after the first so many.
    fn check_released(&self, owners: usize, pending: usize, exit: Option<Span>) {
        let Some(state) = &self.state else { return };
        let held = self.owners.iter().zip(state).skip(owners).filter(|(_, status)| **status == Status::Held);
        let variables = held.map(|((name, &span), _)| {
            (span, format!("`{}` is still held when its scope is left", name.written()))
        });
        let operands = self.pending[pending..]
            .iter()
            .map(|&span| (span, "this operand is lost when a later one leaves".into()));
        for (span, message) in variables.chain(operands) {
            let error = Diagnostic::error(Code::Leak, span, message)
                .note("free it, return it, pass it by value or store it");
            self.cx.report(exit.into_iter().fold(error, |error, exit| error.label(exit, "left here")));
        }
    }

    fn join(&self, span: Span, a: State, b: State) -> State {
        let (Some(mut a), Some(b)) = (a.clone(), b.clone()) else { return a.or(b) };
        for ((status, other), name) in a.iter_mut().zip(b).zip(self.owners.keys()) {
            match (*status, other) {
                (Status::Held, Status::Moved(at)) | (Status::Moved(at), Status::Held) => {
                    let message = format!(
                        "`{}` is moved on one of the paths that meet here, and held on another",
                        name.written()
                    );
                    self.cx.report(Diagnostic::error(Code::Moved, span, message).label(at, "moved here"));
                    *status = Status::Unknown;
                }
                (_, Status::Unknown) => *status = Status::Unknown,
                _ => {}
            }
        }
        Some(a)
    }

    fn operand(&mut self, value: Expr<'a>, ty: Type) {
        self.visit_expr(value);
        self.pending.extend(self.layouts.is_owning(ty).then_some(value.span()));
    }

    fn body(&mut self, forms: &[Expr<'a>]) {
        let outer = self.owners.len();
        forms.iter().for_each(|&form| self.visit_expr(form));
        self.check_released(outer, self.pending.len(), None);
        self.owners.truncate(outer);
        self.state.iter_mut().for_each(|state| state.truncate(outer));
    }

    fn set(&mut self, set: &Set<'a>) {
        let was = match set.place {
            Place::Var(var) if self.owners.contains_key(&var.name) => {
                self.status(var.name).map(|status| std::mem::replace(status, Status::Held))
            }
            place @ (Place::Var(_)
            | Place::Text(_)
            | Place::Global(_)
            | Place::Field(_)
            | Place::Element(_)
            | Place::Slice(_)
            | Place::Temp(_)
            | Place::Data(_)) => {
                self.find(place);
                // Assigning a borrowed buffer, or what cannot be written, is an error of another kind.
                let is_barred = matches!((place, set.ty), (Place::Var(_) | Place::Slice(_), Type::Buf(_)))
                    || Path::of(place).root == Root::ReadOnly;
                (self.layouts.is_owning(set.ty) && !is_barred).then_some(Status::Held)
            }
        };
        if was == Some(Status::Held) {
            self.cx.error(
                Code::Leak,
                set.span,
                "this overwrites an owning value; use `replace`, and consume what it gives",
            );
        }
    }

    fn repeat(&mut self, node: &Loop<'a>) {
        let head = self.state.clone();
        node.clauses.iter().for_each(|&clause| self.visit_clause(clause));
        self.visit_expr(node.test);
        let exit = self.state.clone().filter(|_| !matches!(node.test, Expr::Bool(Bool { value: true, .. })));
        self.loops.push(LoopExits {
            owners: self.owners.len(),
            pending: self.pending.len(),
            ..LoopExits::default()
        });
        self.visit_expr(node.body);
        let exits = self.loops.pop().expect("pushed above");
        self.state = exits.continues.into_iter().fold(self.state.clone(), |a, b| self.join(node.span, a, b));
        self.visit_expr(node.step);
        let head = self.join(node.span, head, self.state.clone());
        self.state = exits.breaks.into_iter().fold(exit, |a, b| self.join(node.span, a, b));
        let after = self.state.iter_mut().flatten().zip(head.into_iter().flatten());
        after.filter(|(_, head)| *head == Status::Unknown).for_each(|(status, unknown)| *status = unknown);
    }

    fn leave_turn(&mut self, span: Span, list: fn(&mut LoopExits) -> &mut Vec<State>) {
        let Some(mut exits) = self.loops.pop() else { return };
        self.check_released(exits.owners, exits.pending, Some(span));
        let state = self.state.take().map(|state| state[..exits.owners].to_vec());
        list(&mut exits).push(state);
        self.loops.push(exits);
    }

    fn call(&mut self, call: &Call<'a>) {
        let (outer, (params, result)) = (self.pending.len(), self.callees[&call.callee]);
        for (&arg, param) in call.args.iter().zip(params) {
            match arg {
                Arg::Value(arg) => self.operand(arg.value, param.ty),
                Arg::Lend(arg) => self.visit_place(arg.place),
            }
        }
        self.pending.truncate(outer);
        call.args.iter().for_each(|arg| {
            if let Arg::Lend(arg) = arg {
                self.find(arg.place)
            }
        });
        self.state.take_if(|_| result == Type::Never);
    }
}

impl<'a> Visit<'a> for Moves<'_, 'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        let (cx, span) = (self.cx, expr.span());
        match expr {
            Expr::Do(node) => return self.body(node.body),
            Expr::Loop(node) => return self.repeat(node),
            Expr::Call(node) => return self.call(node),
            Expr::If(node) => {
                self.visit_expr(node.test);
                let before = self.state.clone();
                self.visit_expr(node.then);
                let then = std::mem::replace(&mut self.state, before);
                self.visit_expr(node.otherwise);
                self.state = self.join(span, then, self.state.clone());
                return;
            }
            Expr::Logic(node) => {
                let mut ends = None;
                for &operand in node.operands {
                    self.visit_expr(operand);
                    ends = self.join(span, ends, self.state.clone());
                }
                self.state = ends;
                return;
            }
            Expr::New(node) => {
                let (outer, layouts) = (self.pending.len(), self.layouts);
                node.parts
                    .iter()
                    .zip(layouts.parts(node.ty))
                    .for_each(|(&part, (_, ty))| self.operand(part, ty));
                return self.pending.truncate(outer);
            }
            Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Var(_)
            | Expr::Read(_)
            | Expr::Len(_)
            | Expr::Let(_)
            | Expr::Set(_)
            | Expr::Replace(_)
            | Expr::Discard(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)
            | Expr::Binary(_)
            | Expr::Unary(_)
            | Expr::Convert(_)
            | Expr::Float(_)
            | Expr::Zero(_)
            | Expr::Allocate(_)
            | Expr::Free(_)
            | Expr::Displace(_)
            | Expr::DmaAddress(_)
            | Expr::MmioRead(_)
            | Expr::MmioWrite(_)
            | Expr::Atomic(_)
            | Expr::SuchThat(_)
            | Expr::Dissolve(_)
            | Expr::Prove(_)
            | Expr::Move(_) => visit::walk_expr(self, expr),
        }
        match expr {
            Expr::Let(node) => self.declare(node.name, node.ty, span),
            Expr::Move(node) if self.owners.contains_key(&node.name) => {
                self.check_held(node.name, span);
                self.status(node.name).into_iter().for_each(|status| *status = Status::Moved(span));
            }
            Expr::Move(node) => cx.error(
                Code::Moved,
                span,
                format!("`{}` is borrowed, so it cannot be moved", node.name.written()),
            ),
            Expr::Read(node) if self.layouts.is_owning(node.ty) => {
                let error = Diagnostic::error(Code::Moved, span, "only a whole variable can be moved from");
                cx.report(error.note("lend it as `ref` or `mut`, or take it out with `replace`"));
            }
            Expr::Read(&Read { place, .. })
            | Expr::Len(&Len { place, .. })
            | Expr::Replace(&Replace { place, .. }) => self.find(place),
            Expr::Set(node) => self.set(node),
            Expr::Discard(node) if self.layouts.is_owning(node.ty) => {
                cx.error(Code::Leak, span, format!("this `{}` is discarded without being freed", node.ty))
            }
            Expr::Break(_) => self.leave_turn(span, |exits| &mut exits.breaks),
            Expr::Continue(_) => self.leave_turn(span, |exits| &mut exits.continues),
            Expr::Return(_) => {
                self.check_released(0, 0, Some(span));
                self.state = None;
            }
            Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Var(_)
            | Expr::Do(_)
            | Expr::Discard(_)
            | Expr::If(_)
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
            | Expr::Call(_)
            | Expr::SuchThat(_)
            | Expr::Dissolve(_)
            | Expr::Prove(_)
            | Expr::Loop(_) => {}
        }
    }

    fn visit_place(&mut self, place: Place<'a>) {
        visit::walk_place(self, place);
        if matches!(place, Place::Temp(temp) if self.layouts.is_owning(temp.ty)) && self.state.is_some() {
            self.cx.error(
                Code::Leak,
                place.span(),
                "this owning value is not in a place, so nothing would free it; give it a name with `let`",
            );
        }
    }

    fn visit_spec(&mut self, spec: Spec<'a>) {
        match spec {
            Spec::Var(var) if self.in_old && self.params.iter().any(|param| param.name == var.name) => {}
            Spec::Var(var) => self.check_held(var.name, var.span),
            // A variable that has been moved from still holds what its type says.
            Spec::Kept(_) => {}
            Spec::Old(old) => {
                let was_in_old = std::mem::replace(&mut self.in_old, true);
                self.visit_spec(old.operand);
                self.in_old = was_in_old;
            }
            Spec::Int(_)
            | Spec::Word(_)
            | Spec::Bool(_)
            | Spec::Text(_)
            | Spec::Result(_)
            | Spec::Global(_)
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
            | Spec::Data(_) => visit::walk_spec(self, spec),
        }
    }
}
