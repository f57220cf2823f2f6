//! Executes the steps of a proof: assertions, assumptions, ghosts, `reveal` and uses of lemmas.
//!
//! Claim: a step adds to the path only what has been proved there, what a proved lemma ensures once its
//! `requires` is proved, or an `assume`, which is reported.

use super::failure::{Claim, Reason};
use super::specs::Scope;
use super::state::{Assumed, Prover, Root};
use super::value::Value;
use sysi_ir::tree::checked::Proof;
use sysi_ir::{Code, Type};

impl<'a> Prover<'a, '_> {
    /// What the steps reveal is still revealed after them.
    pub fn run_steps(&mut self, steps: Proof<'a>) -> Option<Value> {
        let Proof::Do(block) = steps else { return self.run_proof(steps) };
        block.steps.iter().try_fold(Value::Unit, |_, &step| self.run_proof(step))
    }

    pub fn run_proof(&mut self, proof: Proof<'a>) -> Option<Value> {
        let scope = &mut Scope::of_body();
        match proof {
            Proof::Assert(step) => {
                let reason = if step.code == Code::Range { Reason::Range } else { Reason::Assert };
                self.oblige_spec(step.claim, scope, Claim::new(step.code, step.span, reason, &[]));
            }
            Proof::Assume(step) => {
                let fact = self.spec(step.claim, scope).term();
                let before = self.state.path;
                self.assume(fact);
                self.note_assumption(Assumed::Assume, step.span, before);
            }
            Proof::Ghost(step) => {
                let value = self.spec(step.value, scope).passed_as(self.terms, step.ty);
                self.declare(Root::Variable(step.name), step.ty.in_spec(), value);
            }
            Proof::Set(step) => {
                let (location, value) =
                    (self.ghost_location(step.place, scope), self.spec(step.value, scope));
                let value = value.passed_as(self.terms, step.ty);
                self.find(&location);
                self.write(&location, value);
            }
            Proof::Reveal(step) => self.functions.revealed.push(step.name),
            Proof::By(step) => {
                let before = self.state.clone();
                self.in_body(|prover| {
                    prover.run_steps(step.steps);
                    prover.oblige_spec(
                        step.claim,
                        scope,
                        Claim::new(Code::Assert, step.span, Reason::Assert, &[]),
                    );
                });
                self.state = before;
                let fact = self.scalar(step.claim, scope);
                self.assume(fact);
            }
            Proof::Use(step) => {
                let lemma = self.index.contract(step.lemma);
                let args = self.spec_arguments(lemma, step.args, scope);
                self.meet_requires(lemma, &args, step.span);
                self.assume_ensures(lemma, &args, &args, Value::Unit);
            }
            Proof::Do(_) => return self.in_body(|prover| prover.run_steps(proof)),
            Proof::If(choice) => {
                let test = self.spec(choice.test, scope).term();
                return self.fork(
                    test,
                    Type::Unit,
                    |prover| prover.in_body(|prover| prover.run_steps(choice.then)),
                    |prover| prover.in_body(|prover| prover.run_steps(choice.otherwise)),
                );
            }
        }
        Some(Value::Unit)
    }
}
