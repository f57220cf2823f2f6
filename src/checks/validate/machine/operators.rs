//! The operators, in the forms that instructions give them, so that both sides build the same terms.
//!
//! Claim: each term equals the operator's plain meaning, but for an upper half that is left unknown. Each
//! change of form is an identity of bit-vectors.

use rustc_hash::FxHashMap;

use sysi_ir::BinOp::{self, *};
use sysi_ir::{Class, Upper};
use sysi_simulation::words;
use sysi_smt::{Sort, Term, Terms};

/// The low half, then the high.
pub type Pair = [Term; 2];

/// What was shifted up by a count to give a term.
pub type Shifted = FxHashMap<(Term, u32), Term>;

pub struct Operators<'t> {
    pub terms: &'t mut Terms,
    pub shifted: &'t mut Shifted,
}

impl Operators<'_> {
    /// An operator at the width of its operands. A shift up and back down is given the form of the
    /// mask or extension that it stands for, and an equality that of a difference.
    pub fn apply(&mut self, op: BinOp, a: Term, b: Term) -> Term {
        let (width, terms) = (self.terms.width(a), &mut *self.terms);
        let count = terms.as_bits(b).map_or(0, |count| count as u32 % width);
        match (op, self.shifted.get(&(a, count))) {
            (Shr | Shrw, Some(&whole)) => {
                let mask = terms.bits(width, (1 << (width - count)) - 1);
                terms.and(whole, mask)
            }
            (Sar | Sarw, Some(&whole)) => {
                let low = terms.extract(whole, 0, width - count);
                terms.sign_extend(low, width)
            }
            (Eq | Ne, _) => {
                let (difference, zero) = (terms.xor(a, b), terms.bits(width, 0));
                words::at_width(terms, op, difference, zero)
            }
            _ => {
                let result = words::at_width(terms, op, a, b);
                if matches!(op, Shl | Shlw) && count > 0 {
                    self.shifted.insert((result, count), a);
                }
                result
            }
        }
    }

    /// The word that is the sign extension of a half.
    pub fn signed(&mut self, low: Term) -> Pair {
        let count = self.terms.bits(32, 31);
        [low, self.apply(Sar, low, count)]
    }

    /// An operator by its plain meaning on whole words.
    pub fn wide(&mut self, op: BinOp, a: Pair, b: Pair) -> Pair {
        let [a, b] = [a, b].map(|[low, high]| self.terms.concat(&[high, low]));
        let word = words::binary(self.terms, op, a, b);
        [0, 32].map(|low| self.terms.extract(word, low, 32))
    }

    /// An operator on RV32, or some word with the same low half if its upper half would take more work
    /// than a split module ever asks for. `are_i32` says that both operands are sign extensions.
    pub fn on_pairs(&mut self, op: BinOp, a: Pair, b: Pair, are_i32: bool) -> Pair {
        let count = self
            .terms
            .as_bits(b[0])
            .filter(|_| self.terms.as_bits(b[1]) == Some(0))
            .map(|count| count as i64);
        match (op.class(), op.reads_upper(count)[0]) {
            (Class::Pack, _) => [a[0], b[0]],
            (_, Upper::Never) => {
                let low = self.apply(op.plain(), a[0], b[0]);
                self.signed(low)
            }
            (_, Upper::WithResult) => [self.apply(op, a[0], b[0]), self.terms.fresh(Sort::Bits(32))],
            (Class::Comparison | Class::Choice, Upper::Always) if are_i32 => {
                let low = self.apply(op, a[0], b[0]);
                self.signed(low)
            }
            (_, Upper::Always) if op == Sar && count == Some(32) => self.signed(a[1]),
            (_, Upper::Always) => self.wide(op, a, b),
        }
    }
}
