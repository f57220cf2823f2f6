//! The source's control flow, as a list of steps on a stack of values.
//!
//! Claim: running the steps evaluates the forms in the order that the language gives them. A form that
//! starts with `at` values on the stack leaves its own just above those. Its operands come first, from left
//! to right, and a form that leaves a loop or the function first closes each `atomic` that it is within.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use sysi_ir::abi::platform;
use sysi_ir::tree::Connective;
use sysi_ir::tree::checked::*;
use sysi_ir::tree::stated::{Fact, Stated};
use sysi_ir::{Bounds, Name, Privilege, Region, Span, Type};
use sysi_strategy::lowering::{Heads, Scoped};

use super::declarations::Declarations;
use super::memory::Regions;
use super::state::{Variable, variable_places};

/// It takes `count` values off the stack from `at` up, and unless it is control or `Drop` puts one there.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub action: Action<'a>,
    pub at: usize,
    pub count: usize,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum Action<'a> {
    /// What the form does once its operands have their values.
    Form(Expr<'a>),
    Platform(platform::Function),
    Constant(i64),
    /// The last operand, or with none the unit value.
    Last,
    /// The value at this place on the stack.
    Copy(usize),
    /// The part of an aggregate at this offset.
    Part(u32, Type),
    /// The value of this type, so far into a variable.
    Inside(Name, u32, Type),
    /// The operand, whose last word a contract keeps within these bounds.
    Within(Bounds),
    /// How many elements to allocate for a length.
    Count,
    Drop,
    Label,
    Jump(usize),
    /// To the first label unless the operand is false.
    Branch([usize; 2]),
    Return,
}

#[derive(Default)]
pub struct Steps<'a> {
    pub steps: Vec<Step<'a>>,
    /// The position of each label.
    pub labels: Vec<usize>,
    pub variables: IndexMap<Name, Variable, FxBuildHasher>,
    pub heads: Heads,
}

struct OpenLoop {
    at: usize,
    next: usize,
    end: usize,
    /// How many `atomic`s lie around it.
    atomics: usize,
}

pub struct Lister<'c, 'a> {
    declarations: &'c Declarations<'a>,
    regions: &'c Regions,
    stated: &'c Stated,
    mode: Privilege,
    out: Steps<'a>,
    span: Span,
    /// Whether control can get here, and to each label.
    is_live: bool,
    is_target: Vec<bool>,
    scope: Vec<Name>,
    loops: Vec<OpenLoop>,
    /// Where each open `atomic` keeps what it restores.
    atomics: Vec<usize>,
}

/// The expressions within a place, in the order in which they run.
pub fn operands_of<'a>(place: Place<'a>) -> Vec<Expr<'a>> {
    match place {
        Place::Field(field) => operands_of(field.base),
        Place::Element(element) => [operands_of(element.base), vec![element.index]].concat(),
        Place::Slice(slice) => [operands_of(slice.base), vec![slice.lo, slice.hi]].concat(),
        Place::Temp(temp) => vec![temp.value],
        Place::Var(_) | Place::Text(_) | Place::Global(_) | Place::Data(_) => Vec::new(),
    }
}

pub fn operands_of_argument<'a>(arg: &Arg<'a>) -> Vec<Expr<'a>> {
    match arg {
        Arg::Value(arg) => vec![arg.value],
        Arg::Lend(arg) => operands_of(arg.place),
    }
}

fn is_always_true(test: Expr) -> bool {
    matches!(test, Expr::Bool(literal) if literal.value)
        || matches!(test, Expr::Logic(logic) if matches!(logic.operands, &[only] if is_always_true(only)))
}

impl<'c, 'a> Lister<'c, 'a> {
    pub fn new(
        declarations: &'c Declarations<'a>,
        regions: &'c Regions,
        stated: &'c Stated,
        mode: Privilege,
    ) -> Self {
        let (out, span, is_target, scope, loops, atomics) = Default::default();
        Lister {
            declarations,
            regions,
            stated,
            mode,
            out,
            span,
            is_live: true,
            is_target,
            scope,
            loops,
            atomics,
        }
    }

    pub fn body(mut self, body: Expr<'a>) -> Steps<'a> {
        self.assume(&self.stated.on_entry, 0);
        self.form(body, 0);
        self.span = body.span();
        self.emit(Action::Return, 0, 1);
        self.out
    }

    /// A variable lives in memory if the module has a slot of its name. A struct or an array that has
    /// none lives in the result, unless one in scope does. Each way is sound: the source's side has its
    /// own memory for every region, and no two variables in scope share one.
    pub fn declare(&mut self, name: Name, ty: Type) {
        let (own, result) = (Region::Named(name), Region::Named(Region::result_name()));
        let is_result_free = || self.scope.iter().all(|other| self.out.variables[other].region != result);
        let takes_result = ty.is_aggregate() && !self.regions.contains_key(&own) && is_result_free();
        let region = if takes_result { result } else { own };
        self.enter_scope(name, Variable { ty, region, in_memory: self.regions.contains_key(&region) });
    }

    pub fn enter_scope(&mut self, name: Name, variable: Variable) {
        self.out.variables.insert(name, variable);
        self.scope.push(name);
    }

    fn emit(&mut self, action: Action<'a>, at: usize, count: usize) {
        if self.is_live {
            self.out.steps.push(Step { action, at, count, span: self.span });
        }
    }

    fn assume(&mut self, facts: &[Fact], at: usize) {
        for (subject, bounds) in facts {
            self.emit(Action::Inside(subject.root, subject.offset, subject.ty), at, 0);
            self.emit(Action::Within(*bounds), at, 1);
            self.emit(Action::Drop, at, 1);
        }
    }

    fn label(&mut self) -> usize {
        self.out.labels.push(0);
        self.is_target.push(false);
        self.is_target.len() - 1
    }

    fn place(&mut self, label: usize) {
        self.is_live |= self.is_target[label];
        self.out.labels[label] = self.out.steps.len();
        self.emit(Action::Label, 0, 0);
    }

    fn jump(&mut self, label: usize) {
        self.emit(Action::Jump(label), 0, 0);
        self.is_target[label] |= std::mem::take(&mut self.is_live);
    }

    fn branch(&mut self, test: Expr<'a>, at: usize, labels: [usize; 2]) {
        self.form(test, at);
        self.emit(Action::Branch(labels), at, 1);
        let is_live = std::mem::take(&mut self.is_live);
        labels.iter().for_each(|&label| self.is_target[label] |= is_live);
    }

    fn choose(&mut self, test: Expr<'a>, at: usize, arm: impl std::ops::Fn(&mut Self, bool)) {
        let (arms, end) = ([self.label(), self.label()], self.label());
        self.branch(test, at, arms);
        for (label, holds) in arms.into_iter().zip([true, false]) {
            self.place(label);
            arm(self, holds);
            self.jump(end);
        }
        self.place(end);
    }

    fn statement(&mut self, expr: Expr<'a>, at: usize) {
        self.form(expr, at);
        self.emit(Action::Drop, at, 1);
    }

    fn form(&mut self, expr: Expr<'a>, at: usize) {
        if self.is_live {
            let outer = std::mem::replace(&mut self.span, expr.span());
            self.list(expr, at);
            self.span = outer;
        }
    }

    fn list(&mut self, expr: Expr<'a>, at: usize) {
        let operands = match expr {
            Expr::Int(_) | Expr::Bool(_) | Expr::Var(_) | Expr::Move(_) | Expr::Zero(_) => Vec::new(),
            Expr::DmaAddress(_) | Expr::Prove(_) => Vec::new(),
            Expr::SuchThat(node) => return self.form(node.value, at),
            Expr::Displace(node) => vec![node.base, node.index],
            Expr::MmioRead(read) => vec![read.address],
            Expr::Read(&Read { place, .. }) | Expr::Len(&Len { place, .. }) => operands_of(place),
            Expr::Set(&Set { place, value, .. }) | Expr::Replace(&Replace { place, value, .. }) => {
                [operands_of(place), vec![value]].concat()
            }
            Expr::Let(&Let { value, .. }) | Expr::Discard(&Discard { value, .. }) => vec![value],
            Expr::MmioWrite(write) => vec![write.address, write.value],
            Expr::Unary(&Unary { operand, .. }) | Expr::Convert(&Convert { operand, .. }) => vec![operand],
            Expr::Binary(binary) => vec![binary.lhs, binary.rhs],
            Expr::Float(node) => node.operands.to_vec(),
            Expr::New(new) => new.parts.to_vec(),
            Expr::Call(call) => call.args.iter().flat_map(operands_of_argument).collect(),
            Expr::Do(block) => return self.block(block.body, at),
            Expr::If(node) => {
                return self.choose(node.test, at, |this, holds| {
                    this.form(if holds { node.then } else { node.otherwise }, at)
                });
            }
            Expr::Logic(logic) => return self.logic(logic.op, logic.operands, at),
            Expr::Loop(node) => return self.run_loop(node, at),
            Expr::Break(_) => return self.leave_turn(|open| open.end, at),
            Expr::Continue(_) => return self.leave_turn(|open| open.next, at),
            Expr::Return(exit) => return self.leave(exit.value, at),
            Expr::Atomic(atomic) => return self.atomic(atomic.body, at),
            Expr::Allocate(node) => return self.allocate(node, at),
            Expr::Free(free) => {
                self.form(free.value, at);
                self.free(free.ty, at);
                return self.emit(Action::Last, at, 0);
            }
        };
        operands.iter().enumerate().for_each(|(index, &operand)| self.form(operand, at + index));
        self.emit(Action::Form(expr), at, operands.len());
        if let Expr::Let(&Let { name, ty, .. }) = expr {
            self.declare(name, ty);
        } else if let Expr::Call(call) = expr
            && let Some(bounds) = self.declarations.contracts.result_of(call.callee)
        {
            self.emit(Action::Within(bounds), at, 1);
        }
        self.is_live &=
            !matches!(expr, Expr::Call(call) if self.declarations.signatures[&call.callee].1 == Type::Never);
    }

    fn block(&mut self, body: &[Expr<'a>], at: usize) {
        let Some((&last, before)) = body.split_last() else { return self.emit(Action::Last, at, 0) };
        let outer = self.scope.len();
        before.iter().for_each(|&form| self.statement(form, at));
        self.form(last, at);
        self.scope.truncate(outer);
    }

    fn logic(&mut self, op: Connective, operands: &[Expr<'a>], at: usize) {
        let &[first, _, ..] = operands else { return self.form(operands[0], at) };
        self.choose(first, at, |this, holds| match holds == (op == Connective::Or) {
            true => this.emit(Action::Constant((op != Connective::And).into()), at, 0),
            false => this.logic(op, &operands[1..], at),
        })
    }

    fn run_loop(&mut self, node: &Loop<'a>, at: usize) {
        let [head, body, next, end] = [(); 4].map(|()| self.label());
        let scoped = |&name: &Name| {
            let (number, _, &Variable { region, in_memory, .. }) =
                self.out.variables.get_full(&name).expect("in scope");
            Scoped { name, places: variable_places(number), in_memory, region }
        };
        self.out.heads.insert(self.out.steps.len(), self.scope.iter().map(scoped).collect());
        self.place(head);
        self.assume(self.stated.at_head(node), at);
        if !is_always_true(node.test) {
            self.branch(node.test, at, [body, end]);
            self.place(body);
        }
        self.loops.push(OpenLoop { at, next, end, atomics: self.atomics.len() });
        self.statement(node.body, at);
        self.loops.pop();
        self.place(next);
        self.statement(node.step, at);
        self.jump(head);
        self.place(end);
        self.emit(Action::Last, at, 0);
    }

    fn leave_turn(&mut self, target: fn(&OpenLoop) -> usize, at: usize) {
        let open @ &OpenLoop { at: bottom, atomics, .. } = self.loops.last().expect("a loop");
        let label = target(open);
        self.close_atomics(atomics, at);
        self.emit(Action::Drop, bottom, at - bottom);
        self.jump(label);
    }

    fn leave(&mut self, value: Option<Expr<'a>>, at: usize) {
        self.block(value.as_slice(), at);
        self.close_atomics(0, at + 1);
        self.emit(Action::Return, at, 1);
        self.is_live = false;
    }

    /// Like every call, the two around the body compare the shared memory and then forget it.
    fn atomic(&mut self, body: Expr<'a>, at: usize) {
        self.emit(Action::Platform(platform::atomic(self.mode).0), at, 0);
        self.atomics.push(at);
        self.form(body, at + 1);
        self.close_atomics(self.atomics.len() - 1, at + 2);
        self.atomics.pop();
        self.emit(Action::Last, at, 2);
    }

    /// Leaves all but the first `kept` of the open `atomic`s.
    fn close_atomics(&mut self, kept: usize, at: usize) {
        for open in (kept..self.atomics.len()).rev() {
            self.emit(Action::Copy(self.atomics[open]), at, 0);
            self.emit(Action::Platform(platform::atomic(self.mode).1), at, 1);
            self.emit(Action::Drop, at, 1);
        }
    }

    fn allocate(&mut self, node: &'a Allocate<'a>, at: usize) {
        let size = self.declarations.layouts.size(node.ty.element().expect("a container"));
        self.form(node.length, at);
        self.emit(Action::Copy(at), at + 1, 0);
        self.emit(Action::Count, at + 1, 1);
        self.emit(Action::Constant(size.into()), at + 2, 0);
        self.emit(Action::Platform(platform::ALLOC), at + 1, 2);
        self.emit(Action::Form(Expr::Allocate(node)), at, 2);
    }

    /// Takes a value off the stack, and frees each buffer and each row of cells in it, in order.
    fn free(&mut self, ty: Type, at: usize) {
        let layouts = &self.declarations.layouts;
        if matches!(ty, Type::Buf(_) | Type::Cells(_)) {
            let function = if matches!(ty, Type::Buf(_)) { platform::FREE } else { platform::CELLS_FREE };
            self.emit(Action::Platform(function), at, 1);
        } else {
            for (offset, ty) in layouts.parts(ty).filter(|&(_, ty)| layouts.is_owning(ty)) {
                self.emit(Action::Copy(at), at + 1, 0);
                self.emit(Action::Part(offset, ty), at + 1, 1);
                self.free(ty, at + 1);
            }
        }
        self.emit(Action::Drop, at, 1);
    }
}
