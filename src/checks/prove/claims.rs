//! Proves a specification one conjunct at a time, so that a failure names the smallest part.
//!
//! Claim: a specification holds if each obligation raised for it does, since it is split only where the parts
//! together imply the whole.

use super::failure::{Claim, Conjunct, Reason};
use super::partial::Hazard;
use super::specs::Scope;
use super::state::Prover;
use super::value::Value;
use sysi_ir::operator::Connective;
use sysi_ir::tree::checked::*;
use sysi_ir::{Code, Span};
use sysi_smt::Term;

/// A claim is split into at most about this many goals.
const MOST_CONJUNCTS: usize = 64;

struct Part {
    goal: Term,
    conjunct: Conjunct,
    /// The operands of a comparison.
    shown: Vec<(Span, Term)>,
    hazards: Vec<Hazard>,
}

impl<'a> Prover<'a, '_> {
    /// Proves a specification, and then knows it.
    pub fn oblige_spec(&mut self, spec: Spec<'a>, scope: &mut Scope, claim: Claim) {
        let (mut parts, site) = (Vec::new(), if claim.site == Span::NONE { claim.span } else { claim.site });
        let (spec, claim) = match if let Spec::Kept(kept) = spec { Some(kept) } else { None } {
            Some(kept) => {
                (kept.claim, Claim { site, ..Claim::new(Code::Invariant, kept.span, Reason::Kept, &[]) })
            }
            None => (spec, claim),
        };
        self.unfolder.hazards = (!self.is_rehearsal).then(Vec::new);
        self.split(spec, scope, None, &mut parts);
        self.unfolder.hazards = None;
        for Part { goal, conjunct, shown, hazards } in parts {
            let open = self.trace.open.len();
            self.oblige(goal, || Claim { conjunct: Some(conjunct), shown, ..claim.clone() });
            match self.trace.open.get_mut(open) {
                Some(left) => left.hazards = hazards,
                // A contract's own facts are of no more use once shown; an assertion is there to be used.
                None if !self.is_rehearsal && claim.code == Code::Assert => self.assume(goal),
                None => {}
            }
        }
    }

    /// How a claim is split depends on its text alone, so every execution numbers the goals alike.
    fn split(&mut self, spec: Spec<'a>, scope: &mut Scope, within: Option<Span>, found: &mut Vec<Part>) {
        let (mut conjunct, mut shown) =
            (Conjunct { span: spec.span(), comparison: None, format: None, within }, Vec::new());
        let is_full = found.len() >= MOST_CONJUNCTS;
        let mut under = |prover: &mut Self, scope: &mut Scope, guard: Term, part: Spec<'a>| {
            prover.unfolder.guards.push(guard);
            prover.split(part, scope, within, found);
            prover.unfolder.guards.pop();
        };
        let claim = match spec {
            _ if is_full => self.scalar(spec, scope),
            Spec::Logic(SpecLogic { op: Connective::And, operands, .. }) => {
                return operands.iter().for_each(|&operand| under(self, scope, Term::TRUE, operand));
            }
            Spec::Logic(&SpecLogic {
                op: Connective::Implies, operands: &[condition, consequence], ..
            }) => {
                let condition = self.scalar(condition, scope);
                return under(self, scope, condition, consequence);
            }
            Spec::If(choice) => {
                let test = self.scalar(choice.test, scope);
                let opposite = self.terms.not(test);
                under(self, scope, test, choice.then);
                return under(self, scope, opposite, choice.otherwise);
            }
            Spec::Apply(apply) if let Some(function) = self.plain_definition(apply.callee) => {
                let args = self.spec_arguments(self.index.contract(apply.callee), apply.args, scope);
                let mut inner = Scope::of_call(function.params, &args, &args, Value::Unit);
                return self.split(function.body, &mut inner, within.or(Some(apply.span)), found);
            }
            // One that stands for another form, such as `is`, has no operands in the source to show.
            Spec::Binary(binary) if binary.lhs.span() != binary.span => {
                shown = [binary.lhs, binary.rhs].map(|side| (side.span(), self.scalar(side, scope))).to_vec();
                conjunct.comparison = Some(binary.op);
                self.total_binary(binary.op, shown[0].1, shown[1].1)
            }
            Spec::Float(node) if node.op.result_bits().is_none() => {
                let operands: Vec<_> =
                    node.operands.iter().map(|&side| (side.span(), self.scalar(side, scope))).collect();
                shown = operands.iter().copied().filter(|it| it.0 != node.span).collect();
                conjunct.format = Some(node.op.format);
                self.float(node.op, &[operands[0].1, operands[1].1])
            }
            Spec::Int(_)
            | Spec::Word(_)
            | Spec::Bool(_)
            | Spec::Var(_)
            | Spec::Text(_)
            | Spec::Result(_)
            | Spec::Global(_)
            | Spec::Field(_)
            | Spec::Get(_)
            | Spec::Len(_)
            | Spec::Slice(_)
            | Spec::Binary(_)
            | Spec::Unary(_)
            | Spec::Logic(_)
            | Spec::Number(_)
            | Spec::Wrap(_)
            | Spec::Float(_)
            | Spec::Apply(_)
            | Spec::Old(_)
            | Spec::Variant(_)
            | Spec::Built(_)
            | Spec::Kept(_)
            | Spec::Quantified(_)
            | Spec::Data(_) => self.scalar(spec, scope),
        };
        let hazards = self.unfolder.hazards.as_mut().map(std::mem::take).unwrap_or_default();
        found.push(Part { goal: self.wherever_evaluated(claim), conjunct, shown, hazards });
    }
}
