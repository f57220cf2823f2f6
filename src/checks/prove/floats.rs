//! The floating-point operators, shared by code and specifications.
//!
//! Claim: a float is its bits, and each term is the table's operator on those. Nothing has to be proved of one.

use super::state::Prover;
use sysi_ir::FloatOp;
use sysi_ir::float::{Operation, Whole};
use sysi_smt::Term;

impl Prover<'_, '_> {
    pub fn float(&mut self, op: FloatOp, operands: &[Term]) -> Term {
        // One number gives one term, whatever its type.
        if let Operation::FromInt(whole @ (Whole::I32 | Whole::U32)) = op.operation {
            let number = self.terms.integer(operands[0], whole == Whole::I32);
            let word = self.terms.low_bits(number, 64);
            return self.terms.float(Operation::FromInt(Whole::I64).on(op.format), &[word]);
        }
        self.terms.float(op, operands)
    }

    /// In code, an integer that is made from a float is known to lie where the float's interval puts it.
    pub fn run_float(&mut self, op: FloatOp, operands: &[Term]) -> Term {
        let result = self.float(op, operands);
        if let Operation::ToInt(whole) = op.operation {
            let range = self.facts.range_of_conversion(self.terms, self.state.path, result);
            let number = self.terms.integer(result, whole.scalar().is_signed());
            let fact = self.terms.lies_in(number, range);
            self.assume(fact);
        }
        result
    }
}
