//! Where a secret may go.
//!
//! Claim: no secret is a condition, an index, an address, a count, an operand of a division or of a float, or is put
//! where a public value is wanted. Every form is named here, and each such operand goes through `public`.

use rustc_hash::FxHashMap;
use sysi_framework::Context;
use sysi_ir::abi::Layouts;
use sysi_ir::abi::hardware::{Instruction, Mark};
use sysi_ir::form::Build;
use sysi_ir::tree::bytewise::rewrite::{self, Rewrite};
use sysi_ir::tree::bytewise::*;
use sysi_ir::tree::{Op, Signatures};
use sysi_ir::{Code, Diagnostic, Name, Span, Type};

use super::is_select;
use super::origins::{Origin, Seen};

/// How many variables an error follows a secret back through.
const LONGEST_WAY: usize = 8;

/// Gives the program with its marks. A function with a leak becomes an extern.
pub fn check<'a>(cx: &Context<'a>, layouts: &Layouts, program: Program<'a>) -> Program<'a> {
    let datum = |decl: &Decl| {
        let (Decl::Const(&Const { name, ty, .. }) | Decl::Global(&Global { name, ty, .. })) = *decl else {
            return None;
        };
        Some((name, ty))
    };
    let (signatures, data) = (program.signatures(), program.decls.iter().filter_map(datum).collect());
    let mut leaks = Leaks { cx, layouts, signatures, data, seen: FxHashMap::default(), result: Type::Unit };
    let checked = |&decl: &Decl<'a>| {
        let Decl::Fn(function @ &Fn { span, name, library, params, result, clauses, .. }) = decl else {
            return decl;
        };
        leaks.see_params(params);
        leaks.result = result;
        let body = cx.about(name, || leaks.stored(function.body, result, "the result, which is public"));
        match cx.is_rejected(name) {
            true => cx.node(Extern { span, name, library, params, result, clauses }),
            false => cx.node(Fn { body, ..*function }),
        }
    };
    Program { decls: cx.list(program.decls.iter().map(checked)), ..program }
}

pub struct Leaks<'t, 'c, 'a> {
    pub cx: &'c Context<'a>,
    pub layouts: &'t Layouts,
    pub signatures: Signatures<'a>,
    pub data: FxHashMap<Name, Type>,
    pub seen: FxHashMap<Name, Seen>,
    result: Type,
}

impl<'a> Leaks<'_, '_, 'a> {
    fn refuse(&mut self, span: Span, origin: Origin, what: &str) {
        let mut error = Diagnostic::error(Code::Secret, span, format!("a secret cannot be {what}"));
        let mut next = Some(origin);
        for _ in 0..LONGEST_WAY {
            let Some(Origin { span, variable }) = next else { break };
            let Some((name, seen)) = variable.and_then(|name| Some((name, *self.seen.get(&name)?))) else {
                error = error.label(span, "this is secret");
                break;
            };
            next = seen.from;
            if !name.written().is_empty() {
                let why = if next.is_some() { "is computed from a secret" } else { "is declared secret" };
                error = error.label(seen.span, format!("`{}` {why}", name.written()));
            }
        }
        self.cx.report(error.note("`select` chooses with no branch, and `declassify` makes a value public"));
    }

    fn public(&mut self, value: Expr<'a>, what: &str) -> Expr<'a> {
        let checked = rewrite::expr(self, value);
        self.origin(value).into_iter().for_each(|origin| self.refuse(value.span(), origin, what));
        checked
    }

    fn all_public(&mut self, values: &[Expr<'a>], what: &str) -> &'a [Expr<'a>] {
        self.cx.list(values.iter().map(|&value| self.public(value, what)).collect::<Vec<_>>())
    }

    /// A value that goes where a `wanted` does.
    fn stored(&mut self, value: Expr<'a>, wanted: Type, what: &str) -> Expr<'a> {
        if !self.layouts.is_secret(wanted) {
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
        } else if let Expr::Do(Do { body: [.., last], .. }) | Expr::The(The { value: last, .. }) = value {
            self.is_marked(*last)
        } else {
            let is_blank = matches!(
                value,
                Expr::Zero(_) | Expr::Int(Int { value: 0, .. }) | Expr::Bool(Bool { value: false, .. })
            );
            is_blank
                || matches!(value, Expr::Return(_) | Expr::Break(_) | Expr::Continue(_))
                || self.origin(value).is_some()
        }
    }

    fn mark(&mut self, mark: Mark, ty: Type, value: Expr<'a>) -> Expr<'a> {
        let (span, ty, secret) = (value.span(), self.layouts.strip(ty), mark == Mark::Secret);
        if ty == Type::Bool || ty.scalar().is_some() {
            self.cx.node(Relabel { span, ty, value, secret })
        } else {
            value
        }
    }

    /// The check of the instructions does not tell an object's parts apart by their types, nor a constant's bytes.
    fn read(&mut self, place: Place<'a>, ty: Type, value: Expr<'a>) -> Expr<'a> {
        match self.origin_at(place) {
            Some(_) if matches!(place, Place::Const(_)) => self.mark(Mark::Secret, ty, value),
            None if self.is_among_secrets(place) => self.mark(Mark::Public, ty, value),
            Some(_) | None => value,
        }
    }

    fn written(&mut self, place: Place<'a>, value: Expr<'a>) -> (Place<'a>, Expr<'a>) {
        let (checked, ty) = (rewrite::place(self, place), self.type_at(place));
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
        let (cx, wanted) = (self.cx, param.map_or(Type::Unit, |it| it.ty));
        let name = cx.instances.borrow().get(&callee).map_or(callee, |it| it.generic);
        let what = param.map_or("given to the processor".into(), |it| {
            format!("passed as `{}` of `{name}`, which is public", it.name.written())
        });
        let (lent, is_wanted) = match arg {
            Arg::Value(node) => {
                return cx.node(ArgValue { value: self.stored(node.value, wanted, &what), ..*node });
            }
            Arg::Lend(lent) => (lent, self.layouts.holds_secrets(wanted)),
        };
        let (place, ty) = (rewrite::place(self, lent.place), self.type_at(lent.place));
        let whole = self.layouts.holds_secrets(ty).then_some(Origin { span: lent.span, variable: None });
        match self.origin_at(lent.place).or(whole) {
            Some(origin) if !is_wanted => self.refuse(lent.span, origin, &what),
            None if is_wanted => {
                let message = format!("a public place cannot be lent to `{name}` as a secret one");
                self.cx.report(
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
        let select = is_select(call.callee).then(|| self.signatures[&call.callee].1);
        match (select, call.args) {
            (Some(ty), &[Arg::Value(test), yes, no]) if !ty.is_word() => {
                let value =
                    self.public(test.value, "the condition of a `select` of checked integers; use words");
                let args = [
                    self.cx.node(ArgValue { value, ..*test }),
                    rewrite::arg(self, yes),
                    rewrite::arg(self, no),
                ];
                return Some(self.cx.node(Call { args: self.cx.list(args), ..*call }));
            }
            (select, _) if is_open || select.is_some() => return None,
            _ => {}
        }
        let params = self.signature_of(call.callee).map_or(&[][..], |(params, _)| params);
        let args: Vec<_> = call
            .args
            .iter()
            .enumerate()
            .map(|(at, &arg)| self.argument(call.callee, params.get(at), arg))
            .collect();
        Some(self.cx.node(Call { args: self.cx.list(args), ..*call }))
    }
}

impl<'a> Rewrite<'a> for Leaks<'_, '_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn replace_spec(&mut self, spec: Spec<'a>) -> Option<Spec<'a>> {
        Some(spec)
    }

    fn replace_arm(&mut self, arm: Arm<'a>) -> Option<Arm<'a>> {
        Some(Arm { test: self.public(arm.test, "a condition"), body: rewrite::expr(self, arm.body), ..arm })
    }

    fn replace_place(&mut self, place: Place<'a>) -> Option<Place<'a>> {
        let cx = self.cx;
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
        let (cx, test) = (self.cx, |this: &mut Self, test| this.public(test, "a condition"));
        Some(match expr {
            Expr::Var(&Var { span, name }) => {
                let place = cx.node(PlaceVar { span, name });
                let ty = self.type_at(place);
                self.read(place, ty, expr)
            }
            Expr::Read(node) => {
                let place = rewrite::place(self, node.place);
                self.read(node.place, node.ty, cx.node(Read { place, ..*node }))
            }
            Expr::Len(node) if node.container.is_pair() && self.is_among_secrets(node.place) => {
                let place = rewrite::place(self, node.place);
                self.mark(Mark::Public, Type::I64, cx.node(Len { place, ..*node }))
            }
            Expr::Let(node) => {
                let value = match self.is_fixed(node) || self.layouts.is_secret(node.ty) {
                    true => self.stored(node.value, node.ty, "stored in a public variable"),
                    false => rewrite::expr(self, node.value),
                };
                self.see(node);
                cx.node(Let { value, ..*node })
            }
            Expr::Borrow(node) => {
                let place = rewrite::place(self, node.place);
                self.see_borrow(node);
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
                let types: Vec<Type> =
                    self.layouts.parts(self.layouts.strip(node.ty)).map(|(_, ty)| ty).collect();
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
            | Expr::The(_)
            | Expr::Relabel(_)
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
