//! Turns what a function must show in the end into what may hold of the elements that a loop has visited.
//!
//!     (=> result (forall (k 0 (len xs)) p))  =>  (forall (k 0 i) p)

use sysi_ir::form::Build;
use sysi_ir::operator::{Connective, Op, Quantifier, SpecOp, UnaryOp};
use sysi_ir::tree::checked::*;
use sysi_ir::{Span, Type};
use sysi_prove::Index;

use crate::specs::{Maker, Names};
use crate::text::spec_text;

/// Where a loop has got to. It has visited what lies below that, or else what lies from there up.
#[derive(Clone, Copy)]
pub struct Cut<'a> {
    pub at: Spec<'a>,
    pub rises: bool,
}

/// The parts of a claim, without the conditions that speak of the result.
pub fn parts<'a>(make: Maker<'a>, claim: Spec<'a>, found: &mut Vec<Spec<'a>>) {
    let denied = |operand| make.0.node(SpecUnary { span: Span::NONE, op: UnaryOp::Not, operand });
    match claim {
        Spec::Kept(_) => {}
        Spec::Logic(node) if node.op != Connective::Implies => {
            node.operands.iter().for_each(|&it| parts(make, it, found))
        }
        Spec::Logic(&SpecLogic { operands: &[condition, consequence], .. }) => {
            found.push(claim);
            parts(make, consequence, found);
            // The result may be told by the condition, and the loop may look for a case of it.
            if Names::of(consequence).has_result && !Names::of(condition).has_result {
                found.extend([condition, denied(condition)]);
            }
        }
        Spec::If(node) => [node.then, node.otherwise].into_iter().for_each(|arm| parts(make, arm, found)),
        Spec::Quantified(node) if node.quantifier == Quantifier::Exists => {
            found.extend([claim, denied(claim)])
        }
        Spec::Binary(&SpecBinary { op: Op::Eq, lhs, rhs, .. }) => {
            found.push(claim);
            for side in [lhs, rhs] {
                match side {
                    Spec::Quantified(node) if node.quantifier == Quantifier::Exists => {
                        found.push(denied(side))
                    }
                    Spec::Quantified(node) if node.quantifier == Quantifier::Forall => found.push(side),
                    Spec::Logic(_) | Spec::Unary(SpecUnary { op: UnaryOp::Not, .. }) => {
                        parts(make, side, found)
                    }
                    Spec::Apply(_) => found.extend([side, denied(side)]),
                    _ => {}
                }
            }
        }
        _ => found.push(claim),
    }
}

/// Whether a part is a truth, which a call need not be.
pub fn is_claim(index: &Index, part: Spec) -> bool {
    match part {
        Spec::Apply(call) => index.contract(call.callee).result == Type::Bool,
        Spec::Unary(node) => is_claim(index, node.operand),
        _ => true,
    }
}

/// The ways to say a claim of the visited elements only.
pub fn so_far<'a>(make: Maker<'a>, index: &Index<'a>, claim: Spec<'a>, cut: Cut<'a>) -> Vec<Spec<'a>> {
    let visited = |base: Spec<'a>| -> Spec<'a> {
        let [lo, hi] = if cut.rises { [make.int(0), cut.at] } else { [cut.at, make.len(base)] };
        make.0.node(SpecSlice { span: Span::NONE, base, lo, hi })
    };
    let is_end = |arg: Spec| matches!(arg, Spec::Len(_) | Spec::Var(_) | Spec::Int(_) | Spec::Result(_));
    let call = |spec: Spec<'a>, takes_end: bool| match spec {
        Spec::Built(&SpecBuilt { op: SpecOp::Count, operands: &[row, value], span, ty }) => {
            Some(make.0.node(SpecBuilt {
                span,
                op: SpecOp::Count,
                ty,
                operands: make.0.list([visited(row), value]),
            }))
        }
        Spec::Built(&SpecBuilt { op: SpecOp::Pow, operands: &[base, _], span, ty }) if cut.rises => {
            Some(make.0.node(SpecBuilt { span, op: SpecOp::Pow, ty, operands: make.0.list([base, cut.at]) }))
        }
        Spec::Apply(node) => {
            let (params, mut args) = (index.contract(node.callee).params, node.args.to_vec());
            let mut ends =
                (0..args.len()).filter(|&at| params[at].ty.in_spec() == Type::Int && is_end(args[at]));
            let length = ends.clone().find(|&at| matches!(args[at], Spec::Len(_)));
            match if cut.rises { length.or(ends.next_back()) } else { ends.next() } {
                Some(end) if takes_end => args[end] = cut.at,
                _ => (0..args.len())
                    .filter(|&at| matches!(params[at].ty, Type::Buf(_) | Type::Seq(_)))
                    .for_each(|at| args[at] = visited(args[at])),
            }
            Some(make.0.node(SpecApply { args: make.0.list(args), ..*node }))
        }
        _ => None,
    };
    let mut ways = Vec::new();
    for is_first_way in [true, false] {
        let mut change = |spec| match spec {
            Spec::Quantified(node) => Some(narrowed(make, node, cut, !is_first_way)),
            _ => call(spec, is_first_way),
        };
        ways.push(make.changed(claim, &mut change));
    }
    ways
}

/// A quantifier with its far end at the cut, and so too those in it that have that end. An end such as
/// `(- n 1)` may keep its distance.
fn narrowed<'a>(
    make: Maker<'a>,
    node: &'a SpecQuantified<'a>,
    cut: Cut<'a>,
    keeps_distance: bool,
) -> Spec<'a> {
    let end = |node: &SpecQuantified<'a>| if cut.rises { node.hi } else { node.lo };
    let at = match end(node) {
        Spec::Binary(&SpecBinary { op, rhs: rhs @ Spec::Int(_), .. }) if keeps_distance => {
            make.pair(op, cut.at, rhs)
        }
        _ => cut.at,
    };
    let claim = match node.claim {
        Spec::Quantified(inner) if spec_text(end(inner)) == spec_text(end(node)) => {
            narrowed(make, inner, cut, keeps_distance)
        }
        claim => claim,
    };
    make.0.node(if cut.rises {
        SpecQuantified { hi: at, claim, ..*node }
    } else {
        SpecQuantified { lo: at, claim, ..*node }
    })
}
