//! What a proved program still rests on, which of its functions end, and how much stack it takes.
//!
//! Claim: the report omits no assumption that a proof used, and no run takes more stack than its bound. The first is
//! a walk over every function. The second sums, along each chain of calls, the frames that `validate` holds the code to.

#![deny(clippy::wildcard_enum_match_arm)]

mod reliance;
mod stack;
pub mod summary;
mod termination;

pub use self::reliance::{Reliance, reliances};
pub use self::stack::{Obstacle, StackUse, stack_use};
pub use self::termination::{Ending, termination};
use sysi_ir::tree::checked::visit::{self, Visit};
use sysi_ir::tree::checked::{Program, Proof};
use sysi_ir::{Name, Span};
use sysi_prove::name_of;

/// Each `assume`, with the declaration that it lies in.
pub fn assumptions(program: &Program) -> Vec<(Name, Span)> {
    struct Assumed(Vec<Span>);
    impl<'a> Visit<'a> for Assumed {
        fn visit_proof(&mut self, proof: Proof<'a>) {
            self.0.extend(matches!(proof, Proof::Assume(step) if !matches!(step.claim, sysi_ir::tree::checked::Spec::Kept(_))).then(|| proof.span()));
            visit::walk_proof(self, proof);
        }
    }
    let within = |&decl| {
        let mut assumed = Assumed(Vec::new());
        assumed.visit_decl(decl);
        assumed.0.into_iter().map(move |span| (name_of(decl), span))
    };
    program.decls.iter().flat_map(within).collect()
}
