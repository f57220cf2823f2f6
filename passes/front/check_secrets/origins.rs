//! Whether a value is secret, and why.
//!
//! Claim: a value that has no origin is computed from public ones alone. A form either passes on the origins of its
//! operands, or is one whose secret operands `leaks` refuses.

use sysi_ir::abi::hardware::Instruction;
use sysi_ir::form::Build;
use sysi_ir::tree::bytewise::*;
use sysi_ir::{Name, Span, Type};

use super::is_select;
use super::leaks::Leaks;
use super::places::{base_of, evident_type};

/// The secret that a value was computed from: where it is used, and the variable that it is, if one.
#[derive(Clone, Copy)]
pub struct Origin {
    pub span: Span,
    pub variable: Option<Name>,
}

/// A variable as this check has seen it declared.
#[derive(Clone, Copy)]
pub struct Seen {
    pub span: Span,
    ty: Type,
    /// Why it is secret, if its declaration does not say so.
    pub from: Option<Origin>,
    /// It is another name for a part of something that holds secrets.
    is_among_secrets: bool,
}

impl<'a> Leaks<'_, '_, 'a> {
    pub fn see_params(&mut self, params: &[Param]) {
        let seen =
            |it: &Param| (it.name, Seen { span: it.span, ty: it.ty, from: None, is_among_secrets: false });
        self.seen = params.iter().map(seen).collect();
    }

    /// Whether a variable's secrecy is that of its type. One that a pass has added is as secret as its value.
    pub fn is_fixed(&self, node: &Let<'a>) -> bool {
        let is_public = (node.ty.is_word() || node.ty == Type::Bool) && !node.name.written().is_empty();
        is_public || matches!(node.value, Expr::The(it) if self.layouts.is_secret(it.ty))
    }

    pub fn see(&mut self, node: &Let<'a>) {
        let from = if self.is_fixed(node) { None } else { self.origin(node.value) };
        self.seen.insert(node.name, Seen { span: node.span, ty: node.ty, from, is_among_secrets: false });
    }

    pub fn see_borrow(&mut self, node: &Borrow<'a>) {
        let (ty, from) = (self.type_at(node.place), self.origin_at(node.place));
        let is_among_secrets = self.is_among_secrets(node.place);
        self.seen.insert(node.name, Seen { span: node.span, ty, from, is_among_secrets });
    }

    /// The variables that are not seen, those of loops and proofs, are integers or ghosts.
    pub fn type_at(&self, place: Place<'a>) -> Type {
        let found = if let Place::Var(var) = place {
            self.seen.get(&var.name).map(|it| it.ty)
        } else if let Place::Const(&PlaceConst { name, .. }) | Place::Global(&PlaceGlobal { name, .. }) =
            place
        {
            self.data.get(&name).copied()
        } else {
            evident_type(self.layouts, place)
        };
        found.unwrap_or(Type::I64)
    }

    pub fn is_among_secrets(&self, place: Place<'a>) -> bool {
        let Some(base) = base_of(place) else {
            return matches!(place, Place::Var(var) if self.seen.get(&var.name).is_some_and(|it| it.is_among_secrets));
        };
        let ty = self.type_at(base);
        self.layouts.holds_secrets(ty) || self.is_among_secrets(base)
    }

    pub fn origin_at(&mut self, place: Place<'a>) -> Option<Origin> {
        if let Place::Temp(temp) = place {
            return self.origin(temp.value);
        }
        let variable = if let Place::Var(var) = place { Some(var.name) } else { None };
        let (ty, is_inferred) =
            (self.type_at(place), variable.and_then(|it| self.seen.get(&it)?.from).is_some());
        (is_inferred || self.layouts.is_secret(ty)).then(|| Origin { span: place.span(), variable })
    }

    /// `None` if the value is public, or is not a word or a `bool`.
    pub fn origin(&mut self, value: Expr<'a>) -> Option<Origin> {
        let operands: Vec<Expr> = match value {
            Expr::Var(&Var { span, name }) => return self.origin_at(self.cx.node(PlaceVar { span, name })),
            Expr::Read(&Read { place, .. }) | Expr::Replace(&Replace { place, .. }) => {
                return self.origin_at(place);
            }
            Expr::Call(call) if is_select(call.callee) => call
                .args
                .iter()
                .filter_map(|arg| if let Arg::Value(it) = arg { Some(it.value) } else { None })
                .collect(),
            Expr::Call(call) => {
                let (_, result) = self.signature_of(call.callee)?;
                return self.layouts.is_secret(result).then_some(Origin { span: call.span, variable: None });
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
            Expr::Relabel(node) => return node.secret.then_some(Origin { span: node.span, variable: None }),
            Expr::Defer(&Defer { body: only, .. })
            | Expr::Atomic(&Atomic { body: only, .. })
            | Expr::SuchThat(&SuchThat { value: only, .. })
            | Expr::The(&The { value: only, .. })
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

    /// `None` for an instruction, which takes and gives public values.
    pub fn signature_of(&self, callee: Name) -> Option<(&'a [Param], Type)> {
        Instruction::of_symbol(callee).is_none().then(|| self.signatures[&callee])
    }
}
