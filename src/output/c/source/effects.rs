//! C evaluates operands in any order, and sysp from left to right. An operand is put in a variable first if a later one could tell.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Code;
use super::scope::{Form, shared};
use super::{Declared, Printer};
use sysi_ir::tree::declassified::visit::{self, Visit};
use sysi_ir::tree::declassified::*;
use sysi_ir::{Mode, Name, Type};

/// No two roots overlap: ownership sees to that.
#[derive(Clone, Default)]
pub struct Effects {
    pub reads: FxHashSet<Name>,
    pub writes: FxHashSet<Name>,
    /// The roots that stand as places, and not only as values.
    pub places: FxHashSet<Name>,
    /// It might not end.
    calls: bool,
    /// It can be seen from outside the function's variables, or it leaves.
    is_event: bool,
    /// It has a `break` or a `continue` of a loop around it.
    pub ends_turn: bool,
    leaves: bool,
}

impl Effects {
    /// Whether it may run twice, or not at all.
    pub fn is_inert(&self) -> bool {
        self.writes.is_empty() && !self.calls && !self.is_event
    }

    pub fn clashes(&self, later: &Effects) -> bool {
        let disturbs = |a: &Effects, b: &Effects| {
            a.writes.iter().any(|it| b.reads.contains(it) || b.writes.contains(it))
                || a.is_event && (b.is_event || b.calls)
        };
        disturbs(self, later) || disturbs(later, self) || later.leaves && !self.is_inert()
    }

    fn add(&mut self, other: &Effects) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        (self.calls, self.is_event, self.leaves) =
            (self.calls | other.calls, self.is_event | other.is_event, self.leaves | other.leaves);
    }
}

pub fn base(place: Place) -> Option<Place> {
    match place {
        Place::Field(&PlaceField { base, .. })
        | Place::Element(&PlaceElement { base, .. })
        | Place::Slice(&PlaceSlice { base, .. }) => Some(base),
        Place::Var(_) | Place::Text(_) | Place::Const(_) | Place::Global(_) | Place::Temp(_) => None,
    }
}

#[derive(Default)]
struct Callees(Vec<Name>, bool);

impl<'a> Visit<'a> for Callees {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        self.1 |= matches!(
            expr,
            Expr::MmioRead(_) | Expr::MmioWrite(_) | Expr::Atomic(_) | Expr::Allocate(_) | Expr::Free(_)
        );
        if let Expr::Call(call) = expr {
            self.0.push(call.callee);
        }
        visit::walk_expr(self, expr);
    }

    fn visit_place(&mut self, place: Place<'a>) {
        self.1 |= matches!(place, Place::Global(_));
        visit::walk_place(self, place);
    }
}

/// The externs, and the functions that reach one, a device, a global or the allocator.
pub fn eventful(program: &Program) -> FxHashSet<Name> {
    let (mut callers, mut pending) = (FxHashMap::<Name, Vec<Name>>::default(), Vec::new());
    for &decl in program.decls {
        let mut callees = Callees(Vec::new(), matches!(decl, Decl::Extern(_)));
        if let Decl::Fn(function) = decl {
            callees.visit_expr(function.body);
        }
        callees.0.into_iter().for_each(|callee| callers.entry(callee).or_default().push(decl.own_name()));
        pending.extend(callees.1.then(|| decl.own_name()));
    }
    let mut found = FxHashSet::default();
    while let Some(name) = pending.pop() {
        found.insert(name);
        pending.extend(callers.remove(&name).into_iter().flatten());
    }
    found
}

struct Survey<'s, 'p, 'a> {
    printer: &'s Printer<'p, 'a>,
    effects: Effects,
    /// How many loops of its own the form is within.
    depth: usize,
}

impl<'a> Survey<'_, '_, 'a> {
    fn write(&mut self, place: Place<'a>) {
        self.effects.writes.extend(self.printer.root(place));
    }

    fn turn(&mut self, body: Expr<'a>) {
        self.depth += 1;
        self.visit_expr(body);
        self.depth -= 1;
    }
}

impl<'a> Visit<'a> for Survey<'_, '_, 'a> {
    fn visit_expr(&mut self, expr: Expr<'a>) {
        match expr {
            Expr::Var(node) => {
                // One that is declared within the form is no concern of others.
                let Some(variable) = self.printer.names.variables.get(&node.name) else { return };
                self.effects.reads.insert(variable.root);
                self.effects
                    .writes
                    .extend(self.printer.layouts.is_owning(variable.ty).then_some(variable.root));
            }
            // The length of what is borrowed never changes.
            Expr::Len(&Len {
                place: Place::Var(node), container: Type::Buf(_) | Type::Array(..), ..
            }) if self
                .printer
                .names
                .variables
                .get(&node.name)
                .is_some_and(|it| it.mode != Mode::Value && it.form != Form::Pointer) =>
            {
                return;
            }
            Expr::Set(&Set { place, .. })
            | Expr::Replace(&Replace { place, .. })
            | Expr::Borrow(&Borrow { mode: Mode::Mut, place, .. }) => self.write(place),
            Expr::Call(call) => {
                for arg in call.args {
                    if let Arg::Lend(ArgLend { mode: Mode::Mut | Mode::Shared, place, .. }) = arg {
                        self.write(*place);
                    }
                }
                let is_event = self.printer.eventful.contains(&call.callee);
                self.effects.writes.extend(is_event.then(shared));
                (self.effects.calls, self.effects.is_event) = (true, self.effects.is_event | is_event);
            }
            Expr::While(node) => {
                self.effects.calls = true;
                self.visit_expr(node.test);
                return self.turn(node.body);
            }
            Expr::For(node) => {
                [node.lo, node.hi].into_iter().for_each(|it| self.visit_expr(it));
                return self.turn(node.body);
            }
            Expr::Break(_) | Expr::Continue(_) if self.depth > 0 => {}
            Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) => {
                self.effects.ends_turn |= !matches!(expr, Expr::Return(_));
                (self.effects.is_event, self.effects.leaves) = (true, true);
            }
            Expr::MmioRead(_) | Expr::MmioWrite(_) | Expr::Atomic(_) | Expr::Allocate(_) | Expr::Free(_) => {
                self.effects.is_event = true
            }
            Expr::Prove(_) => return,
            Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Read(_)
            | Expr::Len(_)
            | Expr::Let(_)
            | Expr::Do(_)
            | Expr::Discard(_)
            | Expr::If(_)
            | Expr::When(_)
            | Expr::Cond(_)
            | Expr::Defer(_)
            | Expr::Borrow(_)
            | Expr::SuchThat(_)
            | Expr::The(_)
            | Expr::Binary(_)
            | Expr::Chain(_)
            | Expr::Unary(_)
            | Expr::Logic(_)
            | Expr::Convert(_)
            | Expr::Float(_)
            | Expr::New(_)
            | Expr::Zero(_)
            | Expr::Dissolve(_)
            | Expr::Displace(_)
            | Expr::DmaAddress(_) => {}
        }
        visit::walk_expr(self, expr);
    }

    fn visit_place(&mut self, place: Place<'a>) {
        let root = self.printer.root(place);
        self.effects.reads.extend(root);
        self.effects.places.extend(root);
        visit::walk_place(self, place);
    }
}

/// One operand of a form.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub expr: Expr<'a>,
    /// Any integer will do for an index.
    pub ty: Option<Type>,
    /// Its text will stand twice, or not at all.
    pub is_repeated: bool,
}

impl<'a> Operand<'a> {
    pub fn of(expr: Expr<'a>, ty: Type) -> Operand<'a> {
        Operand { expr, ty: Some(ty), is_repeated: false }
    }
}

impl<'a> Printer<'_, 'a> {
    pub(super) fn root(&self, place: Place<'a>) -> Option<Name> {
        match place {
            Place::Var(node) => Some(self.names.variables.get(&node.name)?.root),
            Place::Global(_) => Some(shared()),
            Place::Field(_)
            | Place::Element(_)
            | Place::Slice(_)
            | Place::Text(_)
            | Place::Const(_)
            | Place::Temp(_) => self.root(base(place)?),
        }
    }

    pub(super) fn effects(&self, forms: &[Expr<'a>]) -> Effects {
        let mut survey = Survey { printer: self, effects: Effects::default(), depth: 0 };
        forms.iter().for_each(|&form| survey.visit_expr(form));
        survey.effects
    }

    /// Texts that can be evaluated in any order, and together with a look at the roots of `found`.
    pub(super) fn operands(&mut self, operands: &[Operand<'a>], found: &[Place<'a>]) -> Vec<Code> {
        let mut later =
            Effects { reads: found.iter().filter_map(|&it| self.root(it)).collect(), ..Effects::default() };
        let mut must_keep = vec![false; operands.len()];
        for (at, operand) in operands
            .iter()
            .enumerate()
            .rev()
            .filter(|it| operands.len() + found.len() > 1 || it.1.is_repeated)
        {
            let own = self.effects(&[operand.expr]);
            must_keep[at] = own.clashes(&later) || operand.is_repeated && !own.is_inert();
            later.add(&own);
        }
        let each = |(operand, must_keep): (&Operand<'a>, bool)| {
            let ty = operand.ty.or_else(|| self.type_of(operand.expr)).unwrap_or(Type::I64);
            let code = self.value(operand.expr, ty);
            if must_keep { self.keep(code, ty) } else { code }
        };
        operands.iter().zip(must_keep).map(each).collect()
    }

    /// The same value, which nothing that runs later can change.
    pub(super) fn keep(&mut self, code: Code, ty: Type) -> Code {
        if code.is_fixed {
            return code;
        }
        let (id, name) = self.names.fresh("tmp");
        self.names.note_read(id);
        self.define(id, &name, ty, Some(&code));
        Code { tag_of: code.tag_of, ..Code::atom(name).fixed() }
    }
}
