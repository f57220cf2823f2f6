//! Forms as statements.

use super::Printer;
use super::code::{Binding, Code, Statement, leaves};
use super::effects::Operand;
use super::places::operands_of;
use super::scope::{Form, Names, Variable};
use sysi_ir::abi::platform::{IRQ_RESTORE, IRQ_SAVE};
use sysi_ir::tree::declassified::*;
use sysi_ir::{Mode, Type};

/// Where a form's value goes.
pub enum To {
    Nowhere,
    /// A variable that nothing reads meanwhile.
    Variable(String, Type),
    Return,
}

/// What runs at each way out of a body.
#[derive(Clone)]
pub enum Cleanup<'a> {
    Deferred(Expr<'a>),
    Line(String),
}

/// The tests of a conditional, each with its arm, and what is left.
pub type Arms<'a> = (Vec<(Expr<'a>, Expr<'a>)>, Option<Expr<'a>>);

pub fn arms<'a>(expr: Expr<'a>) -> Option<Arms<'a>> {
    if let Expr::If(node) = expr {
        Some((vec![(node.test, node.then)], Some(node.otherwise)))
    } else if let Expr::When(node) = expr {
        Some((vec![(node.test, node.body)], None))
    } else if let Expr::Cond(node) = expr {
        Some((node.arms.iter().map(|arm| (arm.test, arm.body)).collect(), Some(node.otherwise)))
    } else {
        None
    }
}

impl<'a> Printer<'_, 'a> {
    pub(super) fn define(&mut self, id: usize, name: &str, ty: Type, value: Option<&Code>) {
        let (c_type, text) = (
            if ty == Type::Address { "uintptr_t".into() } else { self.types.of(ty) },
            value.map_or("", |it| &it.text),
        );
        // A compound literal needs no type here.
        let literal =
            text.strip_prefix(&format!("({c_type})")).filter(|it| it.starts_with('{') && it.ends_with('}'));
        let value = value.map_or(String::new(), |_| format!(" = {}", literal.unwrap_or(text)));
        self.line(format!("{}{value};", crate::types::declare(&c_type, name)));
        self.block.push(Statement::Unread(id));
    }

    /// Runs the cleanups but for the first `kept`, innermost first.
    pub(super) fn clean_up(&mut self, kept: usize) {
        let all = self.cleanups.clone();
        while let Some(cleanup) = (self.cleanups.len() > kept).then(|| self.cleanups.pop()).flatten() {
            match cleanup {
                Cleanup::Deferred(action) => self.run(action, &To::Nowhere),
                Cleanup::Line(line) => self.line(line),
            }
        }
        self.cleanups = all;
    }

    fn guarded(&mut self, cleanup: Cleanup<'a>, body: Expr<'a>, to: &To) {
        self.cleanups.push(cleanup);
        self.run(body, to);
        if !leaves(&self.block) && !matches!(to, To::Return) {
            self.clean_up(self.cleanups.len() - 1);
        }
        self.cleanups.pop();
    }

    pub(super) fn deliver(&mut self, code: Code, to: &To) {
        match to {
            To::Nowhere => self.line(format!("(void){};", code.at(Binding::Prefix))),
            To::Variable(name, _) => self.line(format!("{name} = {};", code.text)),
            To::Return => {
                let code = if self.cleanups.is_empty() { code } else { self.keep(code, self.result) };
                self.clean_up(0);
                self.has_returned = true;
                self.line(format!("return {};", code.text));
            }
        }
    }

    /// Runs all but the last form of a body, and gives that, unless it has been taken along.
    pub(super) fn steps(&mut self, body: &'a [Expr<'a>]) -> Option<Expr<'a>> {
        let (&last, steps) = body.split_last()?;
        for (at, &step) in steps.iter().enumerate() {
            if let Expr::Let(node) = step {
                self.bind(node, Some(&body[at + 1..]))
            } else {
                self.run(step, &To::Nowhere)
            }
        }
        Some(last)
    }

    /// Leaves out a variable that the compiler made, if its value is plain and stays the same through `rest`.
    fn alias(&mut self, &Let { name, ty, value, .. }: &Let<'a>, rest: &[Expr<'a>]) -> bool {
        let is_word = ty.shape() == sysi_ir::types::Shape::Word;
        let is_code = matches!(value, Expr::New(New { parts: [Expr::Int(_)], .. }))
            && crate::enums::bare_tag(self.layouts, ty).is_some();
        let whole = |place| {
            std::iter::successors(Some(place), |it| {
                if let Place::Field(field) = it { Some(field.base) } else { None }
            })
            .last()
        };
        let is_literal = matches!(value, Expr::Len(&Len { container: Type::Array(..), place, .. }) if operands_of(place, false).is_empty());
        let read = if let Expr::Read(&Read { place, .. }) | Expr::Len(&Len { place, .. }) = value
            && let Some(Place::Var(root)) = whole(place).filter(|_| !is_literal)
        {
            Some(self.names.variables[&root.name].id)
        } else {
            None
        };
        let is_plain = matches!(value, Expr::Int(_) | Expr::Bool(_) | Expr::Var(_))
            || is_literal
            || is_word && read.is_some();
        if !(is_plain || is_code) {
            return false;
        }
        let variable = Variable {
            id: read.unwrap_or(usize::MAX),
            text: String::new(),
            form: Form::Value,
            ty,
            mode: Mode::Value,
            root: name,
            alias: None,
            tag_of: None,
        };
        self.names.variables.insert(name, variable.clone());
        let (own, later) = (self.effects(&[value]), self.effects(rest));
        if !is_literal && !own.reads.is_disjoint(&later.writes)
            || later.writes.contains(&name) && !self.layouts.is_owning(ty)
        {
            return false;
        }
        let same =
            if let Expr::Var(other) = value { Some(self.names.variables[&other.name].clone()) } else { None };
        // An expression is no place, though the code of an enum does for its tag.
        let variable = match same {
            Some(same) if same.alias.is_none() => same,
            Some(_) | None if later.places.contains(&name) && !(is_code && later.is_inert()) => return false,
            Some(same) => same,
            None => {
                // What it stands for is read only where it is.
                let was_read = self.names.unread(variable.id).is_none();
                let alias = Some(self.value(value, ty).fixed());
                self.names.set_read(variable.id, was_read);
                Variable { alias, ..variable }
            }
        };
        self.names.variables.insert(name, variable);
        true
    }

    /// `rest` has the forms in which it is in scope.
    pub(super) fn bind(&mut self, node @ &Let { name, ty, value, .. }: &Let<'a>, rest: Option<&[Expr<'a>]>) {
        if !ty.has_value() {
            return self.run(value, &To::Nowhere);
        } else if name.written().is_empty() && rest.is_some_and(|rest| self.alias(node, rest)) {
            return;
        }
        let (id, text) = self.names.fresh(&Names::stem(name));
        let mut variable = Variable {
            id,
            text: text.clone(),
            form: Form::Value,
            ty,
            mode: Mode::Value,
            root: name,
            alias: None,
            tag_of: None,
        };
        if let Some(initialiser) =
            matches!(ty, Type::Array(..)).then(|| self.plain_initialiser(value, ty)).flatten()
        {
            let declarator = self.types.member(ty, &text);
            self.line(format!("{declarator} = {initialiser};"));
            self.block.push(Statement::Unread(id));
            variable.form = Form::Elements;
        } else {
            let code = self.value_in(value, ty, Some((id, &text)));
            (code.text != text).then(|| self.define(id, &text, ty, Some(&code)));
            variable.tag_of = code.tag_of;
        }
        self.names.variables.insert(name, variable);
    }

    fn branch(&mut self, arms: &[(Expr<'a>, Expr<'a>)], otherwise: Option<Expr<'a>>, to: &To) {
        let Some((&(test, body), rest)) = arms.split_first() else {
            return otherwise.into_iter().for_each(|it| self.run(it, to));
        };
        let test = self.value(test, Type::Bool);
        let then = self.nested(|this| this.run(body, to)).1;
        let other = self.nested(|this| this.branch(rest, otherwise, to)).1;
        self.block.push(if then.is_empty() && !other.is_empty() {
            Statement::If(test.prefixed("!").text, other, then)
        } else {
            Statement::If(test.text, then, other)
        });
    }

    pub(super) fn run(&mut self, expr: Expr<'a>, to: &To) {
        match expr {
            Expr::Do(node) if self.constructed(node).is_none() && super::floats::flipped(node).is_none() => {
                if !self.switch(node, to) {
                    self.steps(node.body).into_iter().for_each(|last| self.run(last, to));
                }
            }
            Expr::Let(node) => self.bind(node, None),
            Expr::Set(&Set { ty, place, value, .. }) => self.assign(ty, place, value),
            Expr::Replace(&Replace { ty, place, value, .. }) if matches!(to, To::Nowhere) => {
                self.assign(ty, place, value)
            }
            Expr::Discard(&Discard { value, .. }) | Expr::Dissolve(&Dissolve { value, .. }) => {
                self.run(value, &To::Nowhere)
            }
            Expr::SuchThat(&SuchThat { value, .. }) | Expr::The(&The { value, .. }) => self.run(value, to),
            Expr::If(_) | Expr::When(_) | Expr::Cond(_) => {
                let (arms, otherwise) = arms(expr).expect("a conditional");
                self.branch(&arms, otherwise, to);
            }
            Expr::While(node) => self.repeat(node),
            Expr::For(node) => self.count(node),
            Expr::Break(_) | Expr::Continue(_) => self.end_turn(matches!(expr, Expr::Break(_))),
            Expr::Return(&Return { value: Some(value), .. }) if self.result.has_value() => {
                self.run(value, &To::Return)
            }
            Expr::Return(node) => {
                node.value.into_iter().for_each(|value| self.run(value, &To::Nowhere));
                self.clean_up(0);
                // Such a `return` is never reached, and C allows none in a function that does not return.
                (self.result == Type::Unit).then(|| self.line("return;".into()));
            }
            Expr::Defer(node) => self.guarded(Cleanup::Deferred(node.action), node.body, to),
            Expr::Atomic(node) => {
                let ((id, state), save, restore) = (
                    self.names.fresh("interrupts"),
                    self.helper(IRQ_SAVE.symbol),
                    self.helper(IRQ_RESTORE.symbol),
                );
                self.line(format!("uintptr_t {state} = {save}();"));
                self.block.push(Statement::Unread(id));
                let cleanup = format!("{restore}({state});");
                let ((), body) = self.apart(|this| this.guarded(Cleanup::Line(cleanup), node.body, to));
                (leaves(&body) || !matches!(to, To::Return)).then(|| self.names.note_read(id));
                self.block.extend(body);
            }
            Expr::Borrow(node) => {
                self.borrow(node);
                self.run(node.body, to);
            }
            Expr::Free(node) => self.free(node),
            Expr::MmioWrite(&MmioWrite { ty, address, value, .. }) => {
                let codes = self.operands(
                    &[Operand { expr: address, ty: None, is_repeated: false }, Operand::of(value, ty.into())],
                    &[],
                );
                let (store, address) = (self.device_access("store", ty), self.address(address, &codes[0]));
                self.line(format!("{store}({}, {});", address.text, codes[1].text));
            }
            Expr::Call(node) if matches!(to, To::Nowhere) || self.type_of(expr).is_none() => {
                let call = self.call(node);
                self.line(if call.text.ends_with(')') && call.binding == Binding::Atom {
                    format!("{};", call.text)
                } else {
                    format!("(void){};", call.at(Binding::Prefix))
                });
            }
            Expr::Prove(_) => {}
            Expr::Var(_) | Expr::Int(_) | Expr::Bool(_) if matches!(to, To::Nowhere) => {}
            Expr::Do(_)
            | Expr::Replace(_)
            | Expr::Call(_)
            | Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Var(_)
            | Expr::Read(_)
            | Expr::Len(_)
            | Expr::Binary(_)
            | Expr::Chain(_)
            | Expr::Unary(_)
            | Expr::Logic(_)
            | Expr::Convert(_)
            | Expr::Float(_)
            | Expr::New(_)
            | Expr::Zero(_)
            | Expr::Allocate(_)
            | Expr::Displace(_)
            | Expr::DmaAddress(_)
            | Expr::MmioRead(_) => {
                let ty = match to {
                    To::Nowhere => self.type_of(expr).unwrap_or(Type::I64),
                    To::Variable(_, ty) => *ty,
                    To::Return => self.result,
                };
                let code = self.value(expr, ty);
                self.deliver(code, to);
            }
        }
    }
}
