//! Types `secret`, `select`, `declassify` and `wipe`. Like a type with a `where`, a secret one is an alias.
//! `check-secrets` sees where its values go.
//!
//! Claim: each `declassify` is recorded for the report. What is inferred here gives a variable its type and an operator
//! its code, and `check-secrets` then checks both.

use sysi_ir::abi::Layouts;
use sysi_ir::abi::hardware::Instruction;
use sysi_ir::form::Build;
use sysi_ir::syntax::resolved as from;
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Conversion, Op};
use sysi_ir::{Attributes, Code, Mode, Name, Scalar, Span, Type};

use super::Checked;
use super::calls::Operand;
use super::code::{Body, Typed};
use super::declarations::Declared;
use super::instances::Argument;
use super::literals::Ty;
use super::tables::Tables;
use crate::check_secrets::is_select;

impl<'a> Tables<'_, 'a> {
    pub fn secret(&mut self, span: Span, base: Type) -> Checked<Type> {
        if self.layouts.is_secret(base) {
            return Ok(base);
        } else if !self.layouts.strip(base).is_word() && self.layouts.strip(base) != Type::Bool {
            let shown = self.as_written(Argument::Type(base));
            return self.fail(
                Code::Type,
                span,
                format!("only a word or a `bool` can be secret, not `{shown}`"),
            );
        }
        let name = Name::new(&format!("secret:{base}"));
        if !self.secret_types.contains(&name) {
            if self.written(name).is_some() {
                return self.fail(
                    Code::Name,
                    span,
                    format!("`{name}` would name both this type and something else"),
                );
            }
            let (attributes, member) =
                (Attributes::default(), Member { span, name: Layouts::SECRET.into(), ty: base });
            self.lay_out(span, name, attributes, vec![(member.name, base)], &[])?;
            let alias = Struct { span, name, attributes, members: self.cx.list([member]), clauses: &[] };
            let (decl, uses) = self.finished(self.cx.node(alias));
            self.typed.insert(name, Declared { name, decl: Ok(decl), uses, function: None });
            self.secret_types.push(name);
        }
        Ok(Type::Struct(name))
    }

    /// The error of two types that had to be the same.
    pub fn code_of_mismatch(&self, a: Type, b: Type) -> Code {
        let [own, other] = [a, b].map(|it| self.layouts.plain(it));
        let is_alike = own == other || own.row().is_some() && own.row() == other.row();
        if is_alike && self.layouts.holds_secrets(a) != self.layouts.holds_secrets(b) {
            Code::Secret
        } else {
            Code::Type
        }
    }
}

impl<'a> Body<'_, '_, 'a> {
    fn is_secret_at(&mut self, place: Place<'a>) -> bool {
        if let Place::Temp(temp) = place {
            return self.is_secret(temp.value);
        }
        let ty = self.declared_type(place);
        self.tables.layouts.is_secret(ty)
            || matches!(place, Place::Var(var) if self.secret_operands.get(&var.name) == Some(&true))
    }

    /// Whether a word or a `bool` is computed from a secret. That gives a variable its type, and an operator its code.
    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "if any other were secret, `check-secrets` would refuse it"
    )]
    pub fn is_secret(&mut self, value: Expr<'a>) -> bool {
        match value {
            _ if self.tables.secret_types.is_empty() => false,
            Expr::Var(&Var { span, name }) => self.is_secret_at(self.cx.node(PlaceVar { span, name })),
            Expr::Read(&Read { place, .. }) | Expr::Replace(&Replace { place, .. }) => {
                self.is_secret_at(place)
            }
            Expr::Call(call) if is_select(call.callee) => {
                call.args.iter().any(|arg| matches!(arg, Arg::Value(it) if self.is_secret(it.value)))
            }
            Expr::Call(call) if self.tables.written(call.callee).is_some() => self
                .tables
                .signature(call.callee)
                .is_ok_and(|(_, result)| self.tables.layouts.is_secret(result)),
            Expr::Try(node) => self.tables.layouts.variant(node.owner, node.good).is_some_and(|(_, good)| {
                self.tables.layouts.is_secret(self.tables.layouts.members_of(node.owner, Some(good))[0].1)
            }),
            Expr::Equal(&Equal { ty, .. }) | Expr::LoadBytes(&LoadBytes { container: ty, .. }) => {
                self.tables.layouts.holds_secrets(ty)
            }
            Expr::Do(Do { body: [steps @ .., last], .. }) => {
                for step in steps {
                    if let Expr::Let(node) = step
                        && !self.variables.contains_key(&node.name)
                    {
                        let is_secret = self.is_secret(node.value);
                        self.secret_operands.insert(node.name, is_secret);
                    }
                }
                self.is_secret(*last)
            }
            Expr::Match(node) => node.cases.iter().any(|case| self.is_secret(case.body)),
            Expr::Cond(node) => {
                node.arms.iter().any(|arm| self.is_secret(arm.body)) || self.is_secret(node.otherwise)
            }
            Expr::Chain(node) => self.any_secret(node.operands),
            Expr::If(&If { then: a, otherwise: b, .. })
            | Expr::Binary(&Binary { lhs: a, rhs: b, .. })
            | Expr::Rotate(&Rotate { word: a, count: b, .. }) => self.any_secret(&[a, b]),
            Expr::Convert(&Convert { to, operand, .. }) | Expr::Saturate(&Saturate { to, operand, .. }) => {
                to.is_word() && self.is_secret(operand)
            }
            Expr::Defer(&Defer { body: only, .. })
            | Expr::Borrow(&Borrow { body: only, .. })
            | Expr::Atomic(&Atomic { body: only, .. })
            | Expr::The(&The { value: only, .. })
            | Expr::Narrow(&Narrow { value: only, .. })
            | Expr::Unary(&Unary { operand: only, .. }) => self.is_secret(only),
            _ => false,
        }
    }

    /// The type of a value, with its secrecy.
    pub fn with_secrecy(&mut self, value: Expr<'a>, ty: Ty) -> Ty {
        match ty {
            Ty::Known(plain) if (plain.is_word() || plain == Type::Bool) && self.is_secret(value) => {
                self.tables.secret(value.span(), plain).map_or(Ty::Error, Ty::Known)
            }
            Ty::Known(_) | Ty::Literal(_) | Ty::Error => ty,
        }
    }

    pub fn any_secret(&mut self, values: &[Expr<'a>]) -> bool {
        values.iter().any(|&value| self.is_secret(value))
    }

    pub fn declassify(&mut self, span: Span, operand: from::Expr<'a>) -> Checked<Typed<'a>> {
        let (value, found) = self.value(operand);
        let Some(ty) = found.definite() else { return Ok((value, found)) };
        if !ty.is_word() && ty != Type::Bool {
            return Err(
                self.error(span, format!("`declassify` takes a word or a `bool`, not `{}`", self.shown(ty)))
            );
        }
        let site = (self.tables.generic_name(self.tables.current), span);
        let mut secrets = self.cx.secrets.borrow_mut();
        if !secrets.declassified.contains(&site) {
            secrets.declassified.push(site);
        }
        drop(secrets);
        Ok((self.cx.node(Relabel { span, ty, value, secret: false }), found))
    }

    pub fn select(&mut self, span: Span, [test, yes, no]: [from::Expr<'a>; 3]) -> Checked<Typed<'a>> {
        let (test, yes, no) = (self.check(test, Ty::BOOL), self.value(yes), self.value(no));
        let found = self.join_arms(span, yes.1, no.1);
        let Some(ty) = found.definite() else { return Ok((self.nothing(span), found)) };
        let chosen = match ty.scalar() {
            Some(ty) => self.chosen(span, ty, [test, yes.0, no.0])?,
            None if ty == Type::Bool => {
                let [yes, no] = [yes.0, no.0].map(|it| self.as_bit(span, it));
                let bit = self.chosen(span, Scalar::W8, [test, yes, no])?;
                self.binary(span, Op::Ne, Scalar::W8, bit, self.int(Scalar::W8, 0))
            }
            None => {
                return Err(self.error(
                    span,
                    format!("`select` takes integers, words or `bool`s, not `{}`", self.shown(ty)),
                ));
            }
        };
        Ok((chosen, found))
    }

    fn chosen(&mut self, span: Span, ty: Scalar, operands: [Expr<'a>; 3]) -> Checked<Expr<'a>> {
        let callee =
            self.tables.built_in(span, "select", &[ty, ty.word()].map(|it| Argument::Type(it.into())))?;
        Ok(self.cx.node(Call { span, callee, args: self.cx.list(operands.map(|it| self.given(it))) }))
    }

    fn as_bit(&self, span: Span, value: Expr<'a>) -> Expr<'a> {
        self.converted(span, Conversion::As, Scalar::W8, Type::Bool, value)
    }

    /// `&`, `|` or `^` on `bool`s, or `min` or `max` on words, with no branch.
    pub fn on_secrets(&mut self, span: Span, op: Op, ty: Type, operands: &[Expr<'a>]) -> Checked<Expr<'a>> {
        let Some(word) = ty.scalar() else {
            let bits = operands.iter().map(|&it| self.as_bit(span, it));
            let bit =
                bits.reduce(|lhs, rhs| self.binary(span, op, Scalar::W8, lhs, rhs)).ok_or(super::Failed)?;
            return Ok(self.binary(span, Op::Ne, Scalar::W8, bit, self.int(Scalar::W8, 0)));
        };
        let (mut steps, mut best) = (Vec::new(), operands[0]);
        for &next in &operands[1..] {
            let [a, b] = [best, next].map(|it| self.bind(&mut steps, it, ty).value);
            let test = self.binary(span, if op == Op::Min { Op::Le } else { Op::Ge }, word, a, b);
            best = self.chosen(span, word, [test, a, b])?;
        }
        Ok(self.block(span, steps, best))
    }

    /// Stores zeros, and then lends the place to an extern. So they are there in every version of the code.
    pub fn wipe(&mut self, span: Span, target: from::Expr<'a>) -> Checked<Expr<'a>> {
        let (cx, mut steps, (place, found)) = (self.cx, Vec::new(), self.place_or_slice(target)?);
        let ty = self.declared(Operand::Place(place, found)).written();
        let (template, wiped) = if let Type::Buf(&element) = self.tables.layouts.strip(ty) {
            ("wipe-row", element)
        } else {
            ("wipe", ty)
        };
        if self.literals.is_learning() {
            return Ok(self.nothing(span));
        } else if matches!(place, Place::Temp(_)) || self.tables.layouts.is_owning(wiped) {
            return Err(
                self.error(span, "`wipe` takes a place whose type is copyable, or a buffer of such elements")
            );
        }
        self.tables.check_has_zero(wiped, span)?;
        let (callee, place) =
            (self.tables.built_in(span, template, &[Argument::Type(wiped)])?, self.pinned(&mut steps, place));
        let lend = |mode| cx.node(ArgLend { span, mode, ty: found.written(), place });
        steps.push(cx.node(Call { span, callee, args: cx.list([lend(Mode::Mut)]) }));
        let ty = self.tables.layouts.plain(ty);
        let name = Instruction::Keep(self.tables.wiped.insert_full(ty).0 as u32).symbol();
        self.tables.added.entry(name).or_insert_with(|| {
            let params = cx.list([Param { span: Span::NONE, mode: Mode::Ref, name: "place".into(), ty }]);
            cx.node(Extern {
                span: Span::NONE,
                name,
                library: true,
                params,
                result: Type::Unit,
                clauses: &[],
            })
        });
        Ok(self.block(span, steps, cx.node(Call { span, callee: name, args: cx.list([lend(Mode::Ref)]) })))
    }
}
