//! Types `secret`, `select`, `declassify` and `wipe`. Like a type with a `where`, a secret one is a struct
//! that holds its base until the end of the pass. `leaks.rs` checks where its values go.

use sysi_ir::abi::hardware::{Instruction, Mark};
use sysi_ir::abi::secrets::{Holding, Signature};
use sysi_ir::abi::{self, Layouts};
use sysi_ir::form::Build;
use sysi_ir::syntax::resolved as from;
use sysi_ir::tree::typed::*;
use sysi_ir::tree::{Conversion, Op};
use sysi_ir::{Attributes, Code, Mode, Name, Scalar, Span, Type};

use super::Checked;
use super::calls::Operand;
use super::code::{Body, Typed};
use super::instances::Argument;
use super::literals::Ty;
use super::tables::Tables;

/// A holding with more parts than this is taken as one.
const MOST_PARTS: usize = 64;

impl<'a> Tables<'_, 'a> {
    pub fn secret(&mut self, span: Span, base: Type) -> Checked<Type> {
        if self.is_secret(base) {
            return Ok(base);
        } else if !self.strip(base).is_word() && self.strip(base) != Type::Bool {
            let shown = self.as_written(Argument::Type(base));
            return self.fail(
                Code::Type,
                span,
                format!("only a word or a `bool` can be secret, not `{shown}`"),
            );
        }
        let name = Name::new(&format!("secret:{base}"));
        if self.secret_types.insert(name) {
            if self.written(name).is_some() {
                return self.fail(
                    Code::Name,
                    span,
                    format!("`{name}` would name both this type and something else"),
                );
            }
            self.cx.secrets.borrow_mut().is_used = true;
            self.bases.insert(name, base);
            self.lay_out(span, name, Attributes::default(), vec![("#base".into(), base)], &[])?;
        }
        Ok(Type::Struct(name))
    }

    /// The `T` of `(secret T)`.
    pub fn concealed(&self, ty: Type) -> Option<Type> {
        self.base(ty).filter(|_| matches!(ty, Type::Struct(name) if self.secret_types.contains(&name)))
    }

    pub fn is_secret(&self, ty: Type) -> bool {
        self.concealed(ty).is_some() || self.base(ty).is_some_and(|base| self.is_secret(base))
    }

    /// Whether it, or any of its parts or elements, is secret.
    pub fn holds_secrets(&self, ty: Type) -> bool {
        if let Type::Struct(name) = ty {
            self.holdings.contains_key(&name)
        } else {
            ty.element().is_some_and(|element| self.holds_secrets(element))
        }
    }

    /// The error of two types that had to be the same.
    pub fn code_of_mismatch(&self, a: Type, b: Type) -> Code {
        let [own, other] = [a, b].map(|it| self.plain(it));
        let is_alike = own == other || own.row().is_some() && own.row() == other.row();
        if is_alike && self.holds_secrets(a) != self.holds_secrets(b) { Code::Secret } else { Code::Type }
    }

    /// Notes what a struct that has just been laid out holds.
    pub fn note_holding(&mut self, name: Name) {
        let mut all = Holding::default();
        all.secret
            .extend(self.secret_types.contains(&name).then(|| 0..self.layouts.size(Type::Struct(name))));
        for field in self.layouts.fields(name) {
            let (own, moved) = (self.holding(field.ty), |it: std::ops::Range<u32>| {
                it.start + field.offset..it.end + field.offset
            });
            all.secret.extend(own.secret.into_iter().map(moved));
            all.buffers.extend(own.buffers.into_iter().map(|(bytes, element)| (moved(bytes), element)));
        }
        if all.secret.len() + all.buffers.len() > MOST_PARTS {
            all = spread(all, self.layouts.size(Type::Struct(name)));
        }
        self.holdings.extend((all != Holding::default()).then_some((name, all)));
    }

    fn holding(&self, ty: Type) -> Holding {
        match (ty, ty.element().filter(|&element| self.holds_secrets(element))) {
            (Type::Struct(name), _) => self.holdings.get(&name).cloned().unwrap_or_default(),
            (Type::Array(..), Some(element)) => spread(self.holding(element), self.layouts.size(ty)),
            (_, Some(element)) => Holding {
                secret: Vec::new(),
                buffers: vec![(0..Layouts::LENGTH_OFFSET, self.holding(element))],
            },
            (_, None) => Holding::default(),
        }
    }

    pub fn note_secrets(&self, decl: Decl<'a>) {
        let signature = |params: &[Param], result| Signature {
            params: params.iter().map(|param| self.holding(param.ty)).collect(),
            result: self.holding(result),
        };
        let mut secrets = self.cx.secrets.borrow_mut();
        match decl {
            _ if self.secret_types.is_empty() => {}
            Decl::Fn(node) => {
                _ = secrets
                    .routines
                    .insert(abi::function_symbol(node.name), signature(node.params, node.result))
            }
            Decl::Extern(node) => {
                _ = secrets.routines.insert(abi::symbol(node.name), signature(node.params, node.result))
            }
            Decl::Const(&Const { name, ty, .. }) | Decl::Global(&Global { name, ty, .. }) => {
                secrets.data.insert(abi::symbol(name), self.holding(ty));
            }
            Decl::Struct(_) | Decl::SpecFn(_) | Decl::Lemma(_) => {}
        }
    }
}

/// The same things, anywhere in so many bytes.
fn spread(holding: Holding, size: u32) -> Holding {
    let mut buffers = Vec::new();
    for (_, element) in holding.buffers {
        let part = (0..size, element);
        buffers.extend((!buffers.contains(&part)).then_some(part));
    }
    Holding { secret: Vec::from_iter(holding.secret.first().map(|_| 0..size)), buffers }
}

impl<'a> Body<'_, '_, 'a> {
    /// The type of a value, with its secrecy.
    pub fn with_secrecy(&mut self, value: Expr<'a>, ty: Ty) -> Ty {
        match ty {
            Ty::Known(plain) if (plain.is_word() || plain == Type::Bool) && self.origin(value).is_some() => {
                self.tables.secret(value.span(), plain).map_or(Ty::Error, Ty::Known)
            }
            Ty::Known(_) | Ty::Literal(_) | Ty::Error => ty,
        }
    }

    pub fn any_secret(&mut self, values: &[Expr<'a>]) -> bool {
        values.iter().any(|&value| self.origin(value).is_some())
    }

    /// The same value, after an instruction that tells the check of constant time what it now is.
    pub fn marked(&mut self, mark: Mark, ty: Type, value: Expr<'a>) -> Expr<'a> {
        let (cx, span, name) = (self.cx, Span::NONE, Instruction::Mark(mark, ty).symbol());
        let claim = self.pair(
            span,
            Op::Eq,
            cx.node(SpecResult { span }),
            cx.node(SpecVar { span, name: "value".into() }),
        );
        self.tables.added.entry(name).or_insert_with(|| {
            let params = cx.list([Param { span, mode: Mode::Value, name: "value".into(), ty }]);
            cx.node(Extern {
                span,
                name,
                library: true,
                params,
                result: ty,
                clauses: cx.list([cx.node(Ensures { span, claim })]),
            })
        });
        cx.node(Call { span: value.span(), callee: name, args: cx.list([self.given(value)]) })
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
        Ok((self.marked(Mark::Public, ty, value), found))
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
        self.selects.insert(callee, ty);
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
        let (template, wiped) = if let Type::Buf(&element) = self.tables.strip(ty) {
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
        steps.push(self.called(span, callee, vec![lend(Mode::Mut)], Type::Unit));
        let ty = self.tables.plain(ty);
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
