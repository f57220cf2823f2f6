//! Refuses typed code in which a secret reaches a branch, an address, a division or a public place.
//!
//! Claim: every public value is computed from public values and `declassify`s alone. It reads what the forms have
//! become, so none needs a rule of its own. It also marks where a value becomes secret, and where a public one is
//! read from among secrets, for the check of the instructions.

use sysi_ir::abi::hardware::{Instruction, Mark};
use sysi_ir::form::Build;
use sysi_ir::tree::Op;
use sysi_ir::tree::typed::rewrite::{self, Rewrite};
use sysi_ir::tree::typed::*;
use sysi_ir::{Code, Diagnostic, Name, Span, Type};

use super::code::Body;
use super::places::base_of;

/// How many variables an error follows a secret back through.
const LONGEST_WAY: usize = 8;

/// The secret that a value was computed from: where it is used, and the variable that it is, if one.
#[derive(Clone, Copy)]
pub struct Origin {
    span: Span,
    variable: Option<Name>,
}

/// A variable as this check has seen it declared.
#[derive(Clone, Copy)]
pub struct Seen {
    span: Span,
    ty: Type,
    /// Why it is secret, if its declaration does not say so.
    from: Option<Origin>,
    /// It is another name for a part of something that holds secrets.
    is_among_secrets: bool,
}

impl<'a> Body<'_, '_, 'a> {
    /// Checks a body, or with `marks` off, a constant.
    pub fn without_leaks(&mut self, body: Expr<'a>, params: &[Param], result: Type, marks: bool) -> Expr<'a> {
        if self.tables.secret_types.is_empty() || self.literals.is_learning() || self.failed {
            return body;
        }
        let seen =
            |it: &Param| (it.name, Seen { span: it.span, ty: it.ty, from: None, is_among_secrets: false });
        self.seen = params.iter().map(seen).collect();
        Leaks { body: self, result, marks }.stored(body, result, "the result, which is public")
    }

    fn see(&mut self, node: &Let<'a>) {
        let from = if self.stated.contains(&node.name) { None } else { self.origin(node.value) };
        self.seen.insert(node.name, Seen { span: node.span, ty: node.ty, from, is_among_secrets: false });
    }

    fn see_borrow(&mut self, node: &Borrow<'a>) {
        let (ty, from) = (self.type_at(node.place), self.origin_at(node.place));
        let is_among_secrets = self.is_among_secrets(node.place);
        self.seen.insert(node.name, Seen { span: node.span, ty, from, is_among_secrets });
    }

    fn type_at(&mut self, place: Place<'a>) -> Type {
        let seen = if let Place::Var(var) = place { self.seen.get(&var.name).map(|it| it.ty) } else { None };
        seen.unwrap_or_else(|| self.declared_type(place))
    }

    fn is_among_secrets(&mut self, place: Place<'a>) -> bool {
        let Some(base) = base_of(place) else {
            return matches!(place, Place::Var(var) if self.seen.get(&var.name).is_some_and(|it| it.is_among_secrets));
        };
        let ty = self.type_at(base);
        self.tables.holds_secrets(ty) || self.is_among_secrets(base)
    }

    fn origin_at(&mut self, place: Place<'a>) -> Option<Origin> {
        if let Place::Temp(temp) = place {
            return self.origin(temp.value);
        }
        let variable = if let Place::Var(var) = place { Some(var.name) } else { None };
        let (ty, is_inferred) =
            (self.type_at(place), variable.and_then(|it| self.seen.get(&it)?.from).is_some());
        (is_inferred || self.tables.is_secret(ty)).then(|| Origin { span: place.span(), variable })
    }

    /// `None` if the value is public, or is not a word or a `bool`.
    pub fn origin(&mut self, value: Expr<'a>) -> Option<Origin> {
        if self.tables.secret_types.is_empty() {
            return None;
        }
        let operands: Vec<Expr> = match value {
            Expr::Var(&Var { span, name }) => return self.origin_at(self.cx.node(PlaceVar { span, name })),
            Expr::Read(&Read { place, .. }) | Expr::Replace(&Replace { place, .. }) => {
                return self.origin_at(place);
            }
            Expr::Call(call) if self.selects.contains_key(&call.callee) => call
                .args
                .iter()
                .filter_map(|arg| if let Arg::Value(it) = arg { Some(it.value) } else { None })
                .collect(),
            Expr::Call(call) => {
                let (_, result) = self.signature_of(call.callee)?;
                return self.tables.is_secret(result).then_some(Origin { span: call.span, variable: None });
            }
            Expr::Do(node) => {
                node.body.iter().for_each(|&step| {
                    if let Expr::Let(node) = step {
                        self.see(node)
                    }
                });
                Vec::from_iter(node.body.last().copied())
            }
            Expr::Borrow(node) => {
                self.see_borrow(node);
                vec![node.body]
            }
            Expr::If(node) => vec![node.then, node.otherwise],
            Expr::Cond(node) => node.arms.iter().map(|arm| arm.body).chain([node.otherwise]).collect(),
            Expr::Binary(node) => vec![node.lhs, node.rhs],
            Expr::Chain(node) => node.operands.to_vec(),
            Expr::Convert(node) if !node.to.is_word() => return None,
            Expr::Defer(&Defer { body: only, .. })
            | Expr::Atomic(&Atomic { body: only, .. })
            | Expr::SuchThat(&SuchThat { value: only, .. })
            | Expr::Unary(&Unary { operand: only, .. })
            | Expr::Convert(&Convert { operand: only, .. }) => vec![only],
            // These have no such value, or refuse secret operands.
            Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Len(_)
            | Expr::Let(_)
            | Expr::Set(_)
            | Expr::Discard(_)
            | Expr::When(_)
            | Expr::While(_)
            | Expr::For(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)
            | Expr::Logic(_)
            | Expr::Float(_)
            | Expr::New(_)
            | Expr::Zero(_)
            | Expr::Allocate(_)
            | Expr::Free(_)
            | Expr::Dissolve(_)
            | Expr::Displace(_)
            | Expr::DmaAddress(_)
            | Expr::MmioRead(_)
            | Expr::MmioWrite(_)
            | Expr::Prove(_) => return None,
        };
        operands.into_iter().find_map(|operand| self.origin(operand))
    }

    /// `None` for what a built-in form has added, which takes and gives public values.
    fn signature_of(&mut self, callee: Name) -> Option<(&'a [Param], Type)> {
        self.tables.written(callee).and_then(|_| self.tables.signature(callee).ok())
    }
}

struct Leaks<'b, 't, 'c, 'a> {
    body: &'b mut Body<'t, 'c, 'a>,
    result: Type,
    marks: bool,
}

impl<'a> Leaks<'_, '_, '_, 'a> {
    fn refuse(&mut self, span: Span, origin: Origin, what: &str) {
        let mut error = Diagnostic::error(Code::Secret, span, format!("a secret cannot be {what}"));
        let mut next = Some(origin);
        for _ in 0..LONGEST_WAY {
            let Some(Origin { span, variable }) = next else { break };
            let Some((name, seen)) = variable.and_then(|name| Some((name, *self.body.seen.get(&name)?)))
            else {
                error = error.label(span, "this is secret");
                break;
            };
            next = seen.from;
            if self.body.variables.contains_key(&name) {
                let why = if next.is_some() { "is computed from a secret" } else { "is declared secret" };
                error = error.label(seen.span, format!("`{}` {why}", name.written()));
            }
        }
        self.body
            .report(error.note("`select` chooses with no branch, and `declassify` makes a value public"));
    }

    fn public(&mut self, value: Expr<'a>, what: &str) -> Expr<'a> {
        let checked = rewrite::expr(self, value);
        self.body.origin(value).into_iter().for_each(|origin| self.refuse(value.span(), origin, what));
        checked
    }

    fn all_public(&mut self, values: &[Expr<'a>], what: &str) -> &'a [Expr<'a>] {
        self.body.cx.list(values.iter().map(|&value| self.public(value, what)).collect::<Vec<_>>())
    }

    /// A value that goes where a `wanted` does.
    fn stored(&mut self, value: Expr<'a>, wanted: Type, what: &str) -> Expr<'a> {
        if !self.body.tables.is_secret(wanted) {
            return self.public(value, what);
        }
        let checked = rewrite::expr(self, value);
        if self.is_marked(value) { checked } else { self.mark(Mark::Secret, wanted, checked) }
    }

    /// Whether the instructions already show a value as secret on every path, or it is a plain zero.
    fn is_marked(&mut self, value: Expr<'a>) -> bool {
        let arms = |this: &mut Self, arms: &[Expr<'a>]| arms.iter().all(|&arm| this.is_marked(arm));
        if let Expr::If(node) = value {
            arms(self, &[node.then, node.otherwise])
        } else if let Expr::Cond(node) = value {
            arms(self, &node.arms.iter().map(|arm| arm.body).chain([node.otherwise]).collect::<Vec<_>>())
        } else if let Expr::Do(Do { body: [.., last], .. }) = value {
            self.is_marked(*last)
        } else {
            let is_blank = matches!(
                value,
                Expr::Zero(_) | Expr::Int(Int { value: 0, .. }) | Expr::Bool(Bool { value: false, .. })
            );
            is_blank
                || matches!(value, Expr::Return(_) | Expr::Break(_) | Expr::Continue(_))
                || self.body.origin(value).is_some()
        }
    }

    fn mark(&mut self, mark: Mark, ty: Type, value: Expr<'a>) -> Expr<'a> {
        let ty = self.body.tables.strip(ty);
        if self.marks && (ty == Type::Bool || ty.scalar().is_some()) {
            self.body.marked(mark, ty, value)
        } else {
            value
        }
    }

    /// The check of the instructions does not tell an object's parts apart by their types, nor a constant's bytes.
    fn read(&mut self, place: Place<'a>, ty: Type, value: Expr<'a>) -> Expr<'a> {
        match self.body.origin_at(place) {
            Some(_) if matches!(place, Place::Const(_)) => self.mark(Mark::Secret, ty, value),
            None if self.body.is_among_secrets(place) => self.mark(Mark::Public, ty, value),
            Some(_) | None => value,
        }
    }

    fn written(&mut self, place: Place<'a>, value: Expr<'a>) -> (Place<'a>, Expr<'a>) {
        let (checked, ty) = (rewrite::place(self, place), self.body.type_at(place));
        (checked, self.stored(value, ty, "stored in a public place"))
    }

    fn operand(&mut self, op: Op, at: usize, count: usize, value: Expr<'a>) -> Expr<'a> {
        if op.is_shift() && at > 0 {
            self.public(value, "the count of a shift or a rotation")
        } else if matches!(op, Op::Div | Op::Rem | Op::Min | Op::Max) {
            self.public(value, &format!("an operand of `{op}`"))
        } else if op.is_comparison() && count > 2 {
            self.public(value, "in a chain of comparisons, which ends at the first that fails")
        } else {
            rewrite::expr(self, value)
        }
    }

    fn argument(&mut self, callee: Name, param: Option<&Param>, arg: Arg<'a>) -> Arg<'a> {
        let (cx, tables) = (self.body.cx, &self.body.tables);
        let (name, wanted) = (tables.generic_name(callee), param.map_or(Type::Unit, |it| it.ty));
        let what = param.map_or("given to the processor".into(), |it| {
            format!("passed as `{}` of `{name}`, which is public", it.name.written())
        });
        let (lent, is_wanted) = match arg {
            Arg::Value(node) => {
                return cx.node(ArgValue { value: self.stored(node.value, wanted, &what), ..*node });
            }
            Arg::Lend(lent) => (lent, tables.holds_secrets(wanted)),
        };
        let (place, ty) = (rewrite::place(self, lent.place), self.body.type_at(lent.place));
        let whole = self.body.tables.holds_secrets(ty).then_some(Origin { span: lent.span, variable: None });
        match self.body.origin_at(lent.place).or(whole) {
            Some(origin) if !is_wanted => self.refuse(lent.span, origin, &what),
            None if is_wanted => {
                let message = format!("a public place cannot be lent to `{name}` as a secret one");
                self.body.report(
                    Diagnostic::error(Code::Secret, lent.span, message)
                        .note("declare it `secret`, or pass a secret copy"),
                );
            }
            Some(_) | None => {}
        }
        cx.node(ArgLend { place, ..*lent })
    }

    fn call(&mut self, call: &'a Call<'a>) -> Option<Expr<'a>> {
        let is_open =
            matches!(Instruction::of_symbol(call.callee), Some(Instruction::Mark(..) | Instruction::Keep(_)));
        match (self.body.selects.get(&call.callee), call.args) {
            (Some(ty), &[Arg::Value(test), yes, no]) if !ty.is_word() => {
                let value =
                    self.public(test.value, "the condition of a `select` of checked integers; use words");
                let args = [self.body.given(value), rewrite::arg(self, yes), rewrite::arg(self, no)];
                return Some(self.body.cx.node(Call { args: self.body.cx.list(args), ..*call }));
            }
            (select, _) if is_open || select.is_some() => return None,
            _ => {}
        }
        let params = self.body.signature_of(call.callee).map_or(&[][..], |(params, _)| params);
        let args: Vec<_> = call
            .args
            .iter()
            .enumerate()
            .map(|(at, &arg)| self.argument(call.callee, params.get(at), arg))
            .collect();
        Some(self.body.cx.node(Call { args: self.body.cx.list(args), ..*call }))
    }
}

impl<'a> Rewrite<'a> for Leaks<'_, '_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.body.cx.arena
    }

    fn replace_spec(&mut self, spec: Spec<'a>) -> Option<Spec<'a>> {
        Some(spec)
    }

    fn replace_arm(&mut self, arm: Arm<'a>) -> Option<Arm<'a>> {
        Some(Arm { test: self.public(arm.test, "a condition"), body: rewrite::expr(self, arm.body), ..arm })
    }

    fn replace_place(&mut self, place: Place<'a>) -> Option<Place<'a>> {
        let cx = self.body.cx;
        match place {
            Place::Element(node) => Some(cx.node(PlaceElement {
                base: rewrite::place(self, node.base),
                index: self.public(node.index, "an index"),
                ..*node
            })),
            // The ends of a slice, like the bounds of a `for` and a length, are checked integers and so public.
            Place::Slice(_)
            | Place::Var(_)
            | Place::Text(_)
            | Place::Const(_)
            | Place::Global(_)
            | Place::Field(_)
            | Place::Temp(_) => None,
        }
    }

    fn replace_expr(&mut self, expr: Expr<'a>) -> Option<Expr<'a>> {
        let (cx, test) = (self.body.cx, |this: &mut Self, test| this.public(test, "a condition"));
        Some(match expr {
            Expr::Var(&Var { span, name }) => {
                let place = cx.node(PlaceVar { span, name });
                let ty = self.body.type_at(place);
                self.read(place, ty, expr)
            }
            Expr::Read(node) => {
                let place = rewrite::place(self, node.place);
                self.read(node.place, node.ty, cx.node(Read { place, ..*node }))
            }
            Expr::Len(node) if node.container.is_pair() && self.body.is_among_secrets(node.place) => {
                let place = rewrite::place(self, node.place);
                self.mark(Mark::Public, Type::I64, cx.node(Len { place, ..*node }))
            }
            Expr::Let(node) => {
                let value = match self.body.stated.contains(&node.name) || self.body.tables.is_secret(node.ty)
                {
                    true => self.stored(node.value, node.ty, "stored in a public variable"),
                    false => rewrite::expr(self, node.value),
                };
                self.body.see(node);
                cx.node(Let { value, ..*node })
            }
            Expr::Borrow(node) => {
                let place = rewrite::place(self, node.place);
                self.body.see_borrow(node);
                cx.node(Borrow { place, body: rewrite::expr(self, node.body), ..*node })
            }
            Expr::Set(node) => {
                let (place, value) = self.written(node.place, node.value);
                cx.node(Set { place, value, ..*node })
            }
            Expr::Replace(node) => {
                let (place, value) = self.written(node.place, node.value);
                self.read(node.place, node.ty, cx.node(Replace { place, value, ..*node }))
            }
            Expr::If(node) => cx.node(If {
                test: test(self, node.test),
                then: rewrite::expr(self, node.then),
                otherwise: rewrite::expr(self, node.otherwise),
                ..*node
            }),
            Expr::When(node) => {
                cx.node(When { test: test(self, node.test), body: rewrite::expr(self, node.body), ..*node })
            }
            Expr::While(node) => {
                cx.node(While { test: test(self, node.test), body: rewrite::expr(self, node.body), ..*node })
            }
            Expr::Return(&Return { span, value: Some(value) }) => cx.node(Return {
                span,
                value: Some(self.stored(value, self.result, "the result, which is public")),
            }),
            Expr::Binary(node) => cx.node(Binary {
                lhs: self.operand(node.op, 0, 2, node.lhs),
                rhs: self.operand(node.op, 1, 2, node.rhs),
                ..*node
            }),
            Expr::Chain(node) => {
                let each = node
                    .operands
                    .iter()
                    .enumerate()
                    .map(|(at, &it)| self.operand(node.op, at, node.operands.len(), it));
                cx.node(Chain { operands: cx.list(each.collect::<Vec<_>>()), ..*node })
            }
            Expr::Logic(node) => cx.node(Logic {
                operands: self
                    .all_public(node.operands, &format!("an operand of `{}`, which branches", node.op)),
                ..*node
            }),
            Expr::Convert(node) if !node.to.is_word() => cx.node(Convert {
                operand: self.public(node.operand, "converted to a checked integer"),
                ..*node
            }),
            Expr::Float(node) => {
                cx.node(Float { operands: self.all_public(node.operands, "converted to a float"), ..*node })
            }
            Expr::New(node) => {
                let types: Vec<Type> = self.body.tables.layouts.parts(node.ty).map(|(_, ty)| ty).collect();
                assert!(types.len() >= node.parts.len(), "a part for each value");
                let parts = node
                    .parts
                    .iter()
                    .zip(types)
                    .map(|(&part, ty)| self.stored(part, ty, "stored in a public part"));
                cx.node(New { parts: cx.list(parts.collect::<Vec<_>>()), ..*node })
            }
            Expr::Displace(node) => cx.node(Displace {
                base: self.public(node.base, "an address"),
                index: self.public(node.index, "an index"),
                ..*node
            }),
            Expr::MmioWrite(node) => cx.node(MmioWrite {
                address: self.public(node.address, "an address"),
                value: self.public(node.value, "written to a device or to `dma` memory"),
                ..*node
            }),
            Expr::MmioRead(node) => {
                cx.node(MmioRead { address: self.public(node.address, "an address"), ..*node })
            }
            Expr::Call(call) => return self.call(call),
            Expr::Int(_)
            | Expr::Bool(_)
            | Expr::Len(_)
            | Expr::Do(_)
            | Expr::Discard(_)
            | Expr::Cond(_)
            | Expr::For(_)
            | Expr::Defer(_)
            | Expr::SuchThat(_)
            | Expr::Break(_)
            | Expr::Continue(_)
            | Expr::Return(_)
            | Expr::Unary(_)
            | Expr::Convert(_)
            | Expr::Zero(_)
            | Expr::Allocate(_)
            | Expr::Free(_)
            | Expr::Dissolve(_)
            | Expr::DmaAddress(_)
            | Expr::Atomic(_)
            | Expr::Prove(_) => return None,
        })
    }
}
