//! Types clauses, and the steps of proofs.
//!
//! Claim: a proof holds no code, since any form that is not a step is refused. So leaving it out changes nothing that
//! runs.

use super::code::Body;
use super::{Checked, Failed};
use sysi_ir::form::Build;
use sysi_ir::syntax::{Builtin, ClauseKind, RoutineKind, SpecialOp, resolved as from};
use sysi_ir::tree::typed::*;
use sysi_ir::{Code, Span, Type};

impl<'a> Body<'_, '_, 'a> {
    pub fn clauses(&mut self, clauses: &[from::Clause<'a>]) -> Checked<&'a [Clause<'a>]> {
        let typed: Vec<_> = clauses.iter().map(|clause| self.clause(clause)).collect();
        Ok(self.cx.list(typed.into_iter().collect::<Checked<Vec<_>>>()?))
    }

    fn clause(&mut self, &from::Clause { span, kind, claim }: &from::Clause<'a>) -> Checked<Clause<'a>> {
        let cx = self.cx;
        Ok(match kind {
            ClauseKind::Decreases => cx.node(Decreases { span, measure: self.spec_number(claim)? }),
            ClauseKind::Requires => cx.node(Requires { span, claim: self.claim(claim)? }),
            ClauseKind::Ensures => cx.node(Ensures { span, claim: self.claim(claim)? }),
            ClauseKind::Invariant | ClauseKind::SharedInvariant => {
                cx.node(Invariant { span, claim: self.claim(claim)? })
            }
        })
    }

    fn claim(&mut self, claim: from::Expr<'a>) -> Checked<Spec<'a>> {
        self.spec_of_type(claim, Type::Bool)
    }

    pub fn steps(&mut self, span: Span, steps: &[from::Expr<'a>]) -> Checked<Proof<'a>> {
        let typed: Vec<_> = steps.iter().map(|&step| self.step(step)).collect();
        Ok(self
            .cx
            .node(ProofDo { span, steps: self.cx.list(typed.into_iter().collect::<Checked<Vec<_>>>()?) }))
    }

    #[expect(clippy::wildcard_enum_match_arm, reason = "any other is refused")]
    pub fn step(&mut self, step: from::Expr<'a>) -> Checked<Proof<'a>> {
        let (cx, span) = (self.cx, step.span());
        let nothing = || cx.node(ProofDo { span, steps: &[] });
        Ok(match step {
            from::Expr::Mistake(_) => return Err(Failed),
            from::Expr::Ghost(&from::Ghost { name, value, .. }) => {
                let typed = self.spec(value, None).map(|typed| self.first_ghost_value(name, typed));
                self.declare_ghost(name, typed.map(|(_, ty)| ty));
                typed.map(|(value, ty)| cx.node(ProofGhost { span, name, ty, value }))?
            }
            from::Expr::AssertBy(node) => {
                let (claim, outer) = (self.claim(node.claim), std::mem::replace(&mut self.is_in_by, true));
                let steps = self.steps(span, node.steps);
                self.is_in_by = outer;
                cx.node(ProofBy { span, claim: claim?, steps: steps? })
            }
            from::Expr::Special(
                node @ &from::Special { op: SpecialOp::GhostSet, operands: &[place, value], .. },
            ) => {
                self.note_reassigned(node);
                self.ghost_set(span, place, value)?
            }
            from::Expr::Special(&from::Special { op: SpecialOp::Reveal, path, .. }) => {
                let callee = *path.first().ok_or(Failed)?;
                let name = self.tables.callee(&from::Call { span, callee, types: &[], args: &[] })?;
                if !matches!(self.tables.declared_as(name), Some(from::Decl::Routine(it)) if it.kind == RoutineKind::Spec)
                {
                    return Err(
                        self.error(span, format!("only a `spec` can be revealed, and `{name}` is none"))
                    );
                }
                cx.node(ProofReveal { span, name: self.tables.generic_name(name) })
            }
            from::Expr::Do(node) => self.steps(span, node.body)?,
            from::Expr::When(node) => cx.node(ProofIf {
                span,
                test: self.claim(node.test)?,
                then: self.steps(span, node.body)?,
                otherwise: nothing(),
            }),
            from::Expr::Cond(node) => {
                let mut otherwise = node.otherwise.map_or(Ok(nothing()), |last| self.step(last))?;
                for &from::Arm { span, test, body } in node.arms.iter().rev() {
                    otherwise = cx.node(ProofIf {
                        span,
                        test: self.claim(test)?,
                        then: self.steps(span, body)?,
                        otherwise,
                    });
                }
                otherwise
            }
            from::Expr::Operation(node) => match (node.op, node.operands) {
                (Builtin::Assert, &[claim]) => {
                    cx.node(ProofAssert { span, code: Code::Assert, claim: self.claim(claim)? })
                }
                (Builtin::Assume, &[claim]) => cx.node(ProofAssume { span, claim: self.claim(claim)? }),
                (Builtin::If, &[test, then, ref rest @ ..]) => {
                    let (test, then) = (self.claim(test)?, self.step(then)?);
                    cx.node(ProofIf {
                        span,
                        test,
                        then,
                        otherwise: rest.first().map_or(Ok(nothing()), |&last| self.step(last))?,
                    })
                }
                _ => return Err(self.not_a_step(span)),
            },
            from::Expr::Call(call) if self.tables.kind_called(call)? == RoutineKind::Lemma => {
                self.spec_call(call).map(|(lemma, args, _)| cx.node(ProofUse { span, lemma, args }))?
            }
            _ => return Err(self.not_a_step(span)),
        })
    }

    fn not_a_step(&mut self, span: Span) -> Failed {
        self.error(
            span,
            "a proof holds only `assert`, `assume`, `ghost`, `ghost-set`, `reveal`, `do`, `if`, `when`, `cond` and calls of lemmas",
        )
    }
}
