//! The built-in forms whose words are not reserved. One is parsed as a call, and stays one if the
//! program declares that name.
//!
//! Claim: a program's own declaration always hides such a form, but in the standard library, since `special_op` looks
//! for one first.

use sysi_ir::form::Build;
use sysi_ir::syntax::resolved::*;
use sysi_ir::syntax::{Quantifier, SpecialOp, TypeOp, linked};
use sysi_ir::{Code, Name};
use sysi_riscv::csr;

use super::Resolver;
use sysi_framework::Context;

/// `(mmio name Device (as wsize X))` was parsed as a device with one register, called `as`.
pub fn settle_mmio<'a>(cx: &Context<'a>, decls: &[linked::Decl<'a>]) -> Vec<linked::Decl<'a>> {
    let is_device =
        |name| decls.iter().any(|decl| matches!(decl, linked::Decl::DeviceType(it) if it.name == name));
    let settle = |decl| {
        let linked::Decl::Mmio(&linked::Mmio { span, name, address, registers: &[only] }) = decl else {
            return None;
        };
        let (linked::Expr::Mention(device), op) = (address, TypeOp::parse(only.name.as_str())?) else {
            return None;
        };
        let converted =
            cx.node(linked::AtType { span: only.span, op, ty: only.ty, operands: cx.list([only.offset]) });
        let value = cx.node(linked::Call {
            span,
            callee: SpecialOp::Mmio.as_str().into(),
            types: &[],
            args: cx.list([address, converted]),
        });
        let ty = cx.node(linked::TypeExprNamed { span: device.span, name: device.name });
        is_device(device.name).then(|| cx.node(linked::Const { span, name, ty, value }))
    };
    decls.iter().map(|&decl| settle(decl).unwrap_or(decl)).collect()
}

/// The names of `a.b.c`.
fn names_in(expr: linked::Expr) -> Option<Vec<Name>> {
    if let linked::Expr::Field(field) = expr {
        return Some([names_in(field.base)?, vec![field.name]].concat());
    }
    if let linked::Expr::Mention(root) = expr { Some(vec![root.name]) } else { None }
}

/// A type that was parsed as an operand.
fn as_type<'a>(cx: &Context<'a>, expr: linked::Expr<'a>) -> Option<linked::TypeExpr<'a>> {
    let span = expr.span();
    if let linked::Expr::Mention(word) = expr {
        return Some(cx.node(linked::TypeExprNamed { span, name: word.name }));
    } else if let linked::Expr::Int(number) = expr {
        return Some(cx.node(linked::TypeExprNumber { span, value: number.value }));
    }
    let linked::Expr::Call(&linked::Call { callee: name, types: [], args, .. }) = expr else { return None };
    Some(match (name.as_str(), args) {
        ("array", &[element, length]) => {
            cx.node(linked::TypeExprArray { span, element: as_type(cx, element)?, length })
        }
        ("buf", &[element]) => cx.node(linked::TypeExprBuf { span, element: as_type(cx, element)? }),
        _ => {
            let args = args.iter().map(|&arg| as_type(cx, arg)).collect::<Option<Vec<_>>>()?;
            cx.node(linked::TypeExprApplied { span, name, args: cx.list(args) })
        }
    })
}

impl<'a> Resolver<'_, 'a> {
    /// `(sum (i lo hi) e)`, unless it can be a call of the program's own `sum`.
    pub(super) fn sum(&self, call: &linked::Call<'a>) -> Option<&'a linked::Quantified<'a>> {
        let &[linked::Expr::Call(&linked::Call { callee: index, types: [], args: &[lo, hi], .. }), claim] =
            call.args
        else {
            return None;
        };
        let is_callable = |name: Name| self.parameters.contains(&name) || self.is_hidden(name.as_str());
        let is_call = || is_callable(call.callee) && (is_callable(index) || self.special_op(index).is_some());
        (call.callee == Quantifier::Sum.as_str() && !index.as_str().contains(':') && !is_call()).then(|| {
            &*self.cx.arena.alloc(linked::Quantified {
                span: call.span,
                quantifier: Quantifier::Sum,
                index,
                lo,
                hi,
                claim,
            })
        })
    }

    pub(super) fn special_op(&self, callee: Name) -> Option<SpecialOp> {
        let op = SpecialOp::parse(callee.as_str())?;
        (!self.is_hidden(op.as_str())
            && (self.is_template || !matches!(op, SpecialOp::DmaGet | SpecialOp::DmaPut)))
        .then_some(op)
    }

    pub(super) fn special(&mut self, op: SpecialOp, call: &linked::Call<'a>) -> Expr<'a> {
        let (cx, span) = (self.cx, call.span);
        let (shape, counts) = op.shape();
        let parts = if counts.contains(&call.args.len()) { self.parts(op, call.args) } else { None };
        let Some((ty, path, operands)) = parts else {
            cx.error(Code::Syntax, span, format!("expected `{shape}`"));
            return cx.node(Mistake { span });
        };
        cx.node(Special { span, op, ty, path: cx.list(path), operands: cx.list(operands) })
    }

    fn parts(
        &mut self,
        op: SpecialOp,
        args: &[linked::Expr<'a>],
    ) -> Option<(Option<TypeExpr<'a>>, Vec<Name>, Vec<Expr<'a>>)> {
        use SpecialOp::*;
        let (mut ty, mut path, mut operands) = (None, Vec::new(), Vec::new());
        let Some((&first, rest)) = args.split_first() else { return Some((ty, path, operands)) };
        let mention = if let linked::Expr::Mention(it) = first { Some(*it) } else { None };
        match op {
            // The constant's own type says which device it is.
            Mmio => path.push(self.lookup(mention?.name).0),
            Is => {
                let &[linked::Expr::Mention(variant)] = rest else { return None };
                return Some((None, vec![variant.name], vec![self.fold_expr(first)]));
            }
            Saturate | FromBits | DeviceAt | LoadLe | LoadBe | DmaGet | DmaPut | SeqOf => {
                ty = Some(self.fold_type_expr(as_type(self.cx, first)?))
            }
            Reveal => match self.lookup(mention?.name) {
                (name, decl) if decl.is_some() || super::is_parameter(name) => path.push(name),
                (name, _) => self.unknown(first.span(), name, "`spec`", std::iter::empty()),
            },
            BitField => {
                path = names_in(first).filter(|names| names.len() >= 3)?;
                match self.lookup(path[0]) {
                    (name, Some(_)) => path[0] = name,
                    (name, None) => self.unknown(first.span(), name, "device", std::iter::empty()),
                }
            }
            CsrRead | CsrWrite | CsrSet | CsrClear => {
                let is_lower = |name: &Name| !name.as_str().contains(char::is_uppercase);
                operands.push(
                    match mention.map(|it| it.name).filter(is_lower).and_then(|it| csr::parse(it.as_str())) {
                        Some(number) => self.cx.node(Int { span: first.span(), value: number.into() }),
                        None => self.fold_expr(first),
                    },
                );
            }
            EnableInterrupts | DisableInterrupts | Wait | Fence | FenceInstructions | Jump | AddressOf
            | Copy | Fill | StoreLe | StoreBe | Try | Sqrt | Fma | IsNan | SameBits | ToBits | Abs | Rotl
            | Rotr | Clz | Ctz | Popcount | Bswap | MulHigh | Concat | Update | Count | Permutation | Pow
            | GhostSet | Expect | Select | Declassify | Wipe => operands.push(self.fold_expr(first)),
        }
        operands.extend(rest.iter().map(|&arg| self.fold_expr(arg)));
        Some((ty, path, operands))
    }
}
