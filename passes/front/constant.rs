//! Evaluates constant expressions, with the obligations of code.
//!
//! Claim: the value is what code would compute, and a broken obligation is an error. Each operator is applied by its
//! definition in `base`, and any other form is refused.

use bumpalo::Bump;

use sysi_ir::form::Build;
use sysi_ir::tree::any::{Expr, Place, Read};
use sysi_ir::tree::evaluated::{Datum, DatumNumber, DatumParts, DatumSame, DatumText, DatumZero};
use sysi_ir::tree::{Connective, Op, operator_failure};
use sysi_ir::{Code, Diagnostic, Name, Type};

/// The value of each constant that is already evaluated.
pub type Known<'k, 'a> = &'k dyn Fn(Name) -> Option<Datum<'a>>;

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "a few cases are special, and the default holds for any other"
)]
pub fn evaluate<'a>(arena: &'a Bump, expr: Expr<'a>, known: Known<'_, 'a>) -> Result<Datum<'a>, Diagnostic> {
    let span = expr.span();
    Ok(match expr {
        Expr::Read(Read { place: Place::Text(text), .. }) => arena.node(DatumText { bytes: text.bytes }),
        Expr::Read(Read { place: Place::Const(constant), .. }) => known(constant.name).ok_or_else(|| {
            Diagnostic::error(Code::Type, span, format!("`{}` has no value yet", constant.name))
        })?,
        Expr::Zero(zero) if zero.ty.is_aggregate() || zero.ty.is_pair() => arena.node(DatumZero {}),
        Expr::New(new) => {
            let part = |&part: &Expr<'a>| match (part, evaluate(arena, part, known)?) {
                (Expr::Read(Read { place: Place::Const(constant), .. }), Datum::Parts(_)) => {
                    Ok(arena.node(DatumSame { name: constant.name }))
                }
                (_, datum) => Ok(datum),
            };
            let parts = new.parts.iter().map(part).collect::<Result<Vec<_>, Diagnostic>>()?;
            if parts.iter().any(|part| matches!(part, Datum::Text(_))) {
                return Err(Diagnostic::error(
                    Code::Moved,
                    span,
                    "a string cannot be moved into a field, which would own it",
                ));
            }
            arena.node(DatumParts { parts: arena.list(parts) })
        }
        _ => arena.node(DatumNumber { value: number(arena, expr, known)? }),
    })
}

#[expect(clippy::wildcard_enum_match_arm, reason = "any other is refused")]
fn number<'a>(arena: &'a Bump, expr: Expr<'a>, known: Known<'_, 'a>) -> Result<i128, Diagnostic> {
    let of = |operand| number(arena, operand, known);
    let broken = |ty: Type| {
        move |code| Diagnostic::error(code, expr.span(), operator_failure(code, "this constant", ty))
    };
    let not_constant = || Diagnostic::error(Code::Type, expr.span(), "this is not a constant number");
    match expr {
        Expr::Int(literal) => Ok(literal.value),
        Expr::Bool(literal) => Ok(literal.value.into()),
        Expr::Zero(_) => Ok(0),
        Expr::Read(Read { place: Place::Const(_), .. }) => match evaluate(arena, expr, known)? {
            Datum::Number(number) => Ok(number.value),
            Datum::Text(_) | Datum::Zero(_) | Datum::Parts(_) | Datum::Same(_) => Err(not_constant()),
        },
        Expr::Displace(node) => Ok(of(node.base)? + of(node.index)? * i128::from(node.stride)),
        Expr::Binary(node) => node.op.apply(node.ty, of(node.lhs)?, of(node.rhs)?).map_err(broken(node.ty)),
        Expr::Chain(node) => {
            let operands = node.operands.iter().map(|&operand| of(operand)).collect::<Result<Vec<_>, _>>()?;
            Op::apply_chain(node.op, node.ty, &operands).map_err(broken(node.ty))
        }
        Expr::Unary(node) => node.op.apply(node.ty, of(node.operand)?).map_err(broken(node.ty)),
        Expr::Convert(node) => node.how.apply(node.to, of(node.operand)?).map_err(broken(node.to.into())),
        Expr::Float(node) => {
            Ok(node.op.on_numbers(&node.operands.iter().map(|&it| of(it)).collect::<Result<Vec<_>, _>>()?))
        }
        Expr::Logic(node) => {
            Connective::apply(node.op, node.operands, |&operand| Ok(of(operand)? != 0)).map(i128::from)
        }
        _ => Err(not_constant()),
    }
}
