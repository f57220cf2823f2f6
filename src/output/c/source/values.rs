//! Forms as expressions. What cannot be one is run first, as statements.

use super::code::{Binding, Code, Statement};
use super::effects::Operand;
use super::statements::{To, arms};
use super::{Declared, Printer};
use sysi_ir::Type;
use sysi_ir::tree::Connective;
use sysi_ir::tree::declassified::*;

/// More arms than this are easier to read as statements.
const MOST_CHOICES: usize = 3;

impl<'a> Printer<'_, 'a> {
    /// `None` if it gives no value, or if that is a variable which the form itself declares.
    pub(super) fn type_of(&self, expr: Expr<'a>) -> Option<Type> {
        let ty = match expr {
            Expr::Int(&Int { ty, .. })
            | Expr::Convert(&Convert { to: ty, .. })
            | Expr::MmioRead(&MmioRead { ty, .. }) => ty.into(),
            Expr::Read(&Read { ty, .. })
            | Expr::Replace(&Replace { ty, .. })
            | Expr::If(&If { ty, .. })
            | Expr::Cond(&Cond { ty, .. })
            | Expr::Defer(&Defer { ty, .. })
            | Expr::SuchThat(&SuchThat { ty, .. })
            | Expr::The(&The { ty, .. })
            | Expr::Unary(&Unary { ty, .. })
            | Expr::New(&New { ty, .. })
            | Expr::Zero(&Zero { ty, .. })
            | Expr::Allocate(&Allocate { ty, .. })
            | Expr::Displace(&Displace { ty, .. })
            | Expr::Atomic(&Atomic { ty, .. }) => ty,
            Expr::Binary(&Binary { op, ty, .. }) | Expr::Chain(&Chain { op, ty, .. }) => op.result(ty),
            Expr::Bool(_) | Expr::Logic(_) => Type::Bool,
            Expr::Var(node) => self.names.variables.get(&node.name)?.ty,
            Expr::Len(_) => Type::I64,
            Expr::Float(node) => node.op.result(),
            Expr::DmaAddress(_) => Type::Address,
            Expr::Call(node) => self.decls[&node.callee].callable()?.1,
            Expr::Borrow(node) => self.type_of(node.body)?,
            Expr::Do(node) => {
                let last = *node.body.last()?;
                let declared = |form: &Expr| {
                    if let (Expr::Let(it), Expr::Var(last)) = (form, last) {
                        (it.name == last.name).then_some(it.ty)
                    } else {
                        None
                    }
                };
                node.body.iter().find_map(declared).or_else(|| self.type_of(last))?
            }
            Expr::Let(_)
            | Expr::Set(_)
            | Expr::Discard(_)
            | Expr::When(_)
            | Expr::While(_)
            | Expr::For(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)
            | Expr::Free(_)
            | Expr::Dissolve(_)
            | Expr::MmioWrite(_)
            | Expr::Prove(_) => return None,
        };
        ty.has_value().then_some(ty)
    }

    pub(super) fn value(&mut self, expr: Expr<'a>, ty: Type) -> Code {
        self.value_in(expr, ty, None)
    }

    /// Declares a variable for statements to set: the one that is about to take the value, if there is one.
    fn result(&mut self, ty: Type, wanted: Option<(usize, &str)>, first: Option<&Code>) -> String {
        let (id, name) = wanted.map_or_else(|| self.names.fresh("tmp"), |it| (it.0, it.1.into()));
        wanted.is_none().then(|| self.names.note_read(id));
        self.define(id, &name, ty, first);
        name
    }

    fn through_variable(&mut self, expr: Expr<'a>, ty: Type, wanted: Option<(usize, &str)>) -> Code {
        let name = self.result(ty, wanted, None);
        self.run(expr, &To::Variable(name.clone(), ty));
        Code::atom(name).fixed()
    }

    pub(super) fn value_in(&mut self, expr: Expr<'a>, ty: Type, wanted: Option<(usize, &str)>) -> Code {
        match expr {
            Expr::Int(node) => self.number(node.ty, node.value, None, node.span),
            Expr::Bool(node) => Code::atom(node.value.to_string()).fixed(),
            Expr::Var(node) => self.read_variable(node.name),
            Expr::Read(node) => self.read(node.ty, node.place),
            Expr::Len(node) => self.length(node),
            Expr::Replace(node) => self.replace(node),
            Expr::Binary(node) => self.chain(node.op, node.ty, &[node.lhs, node.rhs]),
            Expr::Chain(node) => self.chain(node.op, node.ty, node.operands),
            Expr::Unary(node) => self.unary(node),
            Expr::Convert(node) => self.convert(node),
            Expr::Logic(node) => self.logic(node.op, node.operands),
            Expr::Float(node) => self.float(node),
            Expr::New(node) => self.record(expr, node.ty),
            Expr::Zero(node) => self.zero(node.ty),
            Expr::Allocate(node) => {
                Code::call(&self.allocator(node.ty), &[self.value(node.length, Type::I64)])
            }
            Expr::Displace(node) => self.displace(node),
            Expr::DmaAddress(node) => self.datum(node.name).address().cast("uintptr_t").fixed(),
            Expr::MmioRead(node) => {
                let codes =
                    self.operands(&[Operand { expr: node.address, ty: None, is_repeated: false }], &[]);
                Code::call(&self.device_access("load", node.ty), &[self.address(node.address, &codes[0])])
            }
            Expr::Call(node) if self.type_of(expr).is_some() => self.call(node),
            Expr::SuchThat(node) => self.value_in(node.value, ty, wanted),
            Expr::The(node) => self.value_in(node.value, node.ty, wanted),
            Expr::Borrow(node) => {
                self.borrow(node);
                self.value_in(node.body, ty, wanted)
            }
            Expr::Do(node) if super::floats::flipped(node).is_some() => {
                let (symbol, operands) = super::floats::flipped(node).expect("just found");
                self.helper("float options");
                let codes = self.operands(&operands, &[]);
                codes[0].infix(symbol, &codes[1])
            }
            Expr::Do(node) if self.constructed(node).is_some() => self.record(expr, ty),
            Expr::Do(node) if !node.body.is_empty() && self.matched(node).is_none() => {
                let last = self.steps(node.body).expect("it is not empty");
                self.value_in(last, ty, wanted)
            }
            Expr::If(_) | Expr::Cond(_) => match arms(expr) {
                Some((arms, Some(otherwise))) if arms.len() < MOST_CHOICES => {
                    self.choice(&arms, otherwise, ty, wanted)
                }
                Some(_) | None => self.through_variable(expr, ty, wanted),
            },
            Expr::Do(_) | Expr::Defer(_) | Expr::Atomic(_) => self.through_variable(expr, ty, wanted),
            // One that stands for a value never ends, so what follows it never runs.
            Expr::Call(_)
            | Expr::Let(_)
            | Expr::Set(_)
            | Expr::Discard(_)
            | Expr::When(_)
            | Expr::While(_)
            | Expr::For(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)
            | Expr::Free(_)
            | Expr::Dissolve(_)
            | Expr::MmioWrite(_)
            | Expr::Prove(_) => {
                self.run(expr, &To::Nowhere);
                self.zero(ty)
            }
        }
    }

    /// `?:`, unless an arm has statements.
    fn choice(
        &mut self,
        arms: &[(Expr<'a>, Expr<'a>)],
        otherwise: Expr<'a>,
        ty: Type,
        wanted: Option<(usize, &str)>,
    ) -> Code {
        let Some((&(test, body), rest)) = arms.split_first() else { return self.value(otherwise, ty) };
        let test = self.value(test, Type::Bool);
        // The arms' names stay taken, so that none hides the result.
        let (yes, mut then) = self.apart(|this| this.value(body, ty));
        let (no, mut other) = self.apart(|this| this.choice(rest, otherwise, ty, None));
        if then.is_empty() && other.is_empty() {
            let text = format!(
                "{} ? {} : {}",
                test.at(Binding::Comparison),
                yes.at(Binding::Comparison),
                if no.binding == Binding::Choice { no.text.clone() } else { no.at(Binding::Comparison) }
            );
            return Code { is_narrow: yes.is_narrow && no.is_narrow, ..Code::new(Binding::Choice, text) };
        }
        let name = self.result(ty, wanted, None);
        for (block, code) in [(&mut then, yes), (&mut other, no)] {
            // An arm that has left gives a mere zero.
            if !super::code::leaves(block)
                || !code.is_fixed
                || block.iter().any(|it| matches!(it, Statement::Unread(_)))
            {
                block.push(Statement::Line(format!("{name} = {};", code.text)));
            }
        }
        self.block.push(Statement::If(test.text, then, other));
        Code::atom(name).fixed()
    }

    fn logic(&mut self, op: Connective, operands: &[Expr<'a>]) -> Code {
        let mut so_far = self.value(operands[0], Type::Bool);
        if op == Connective::Implies && operands.len() > 1 {
            let rest = self.apart(|this| this.logic(op, &operands[1..]));
            return self.join(so_far.prefixed("!"), "||", rest);
        }
        for &operand in &operands[1..] {
            let next = self.apart(|this| this.value(operand, Type::Bool));
            so_far = self.join(so_far, if op == Connective::And { "&&" } else { "||" }, next);
        }
        so_far
    }

    fn join(
        &mut self,
        first: Code,
        symbol: &'static str,
        (second, mut steps): (Code, Vec<Statement>),
    ) -> Code {
        if steps.is_empty() {
            return first.infix(symbol, &second);
        }
        let name = self.result(Type::Bool, None, Some(&first));
        steps.push(Statement::Line(format!("{name} = {};", second.text)));
        self.block.push(Statement::If(
            if symbol == "&&" { name.clone() } else { format!("!{name}") },
            steps,
            Vec::new(),
        ));
        Code::atom(name).fixed()
    }
}
