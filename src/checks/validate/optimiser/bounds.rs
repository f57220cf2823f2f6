//! For a pass that leans on ranges: the bounds of the old function's values, an operation at a
//! time. The simplifier reshapes terms too freely for bounds to be read off them afterwards.

use super::compare::{Comparison, State};
use crate::ir::BinOp::{self, *};
use crate::ir::graph::sysi::{Binary, Instr, Op};
use crate::ir::{Bounds, Width};
use crate::smt::{Path, Sort, Term, Variables};
use crate::symbolic::{self, Judged};

impl Comparison<'_, '_> {
    pub fn bounds(&self, state: &State, term: Term) -> Bounds {
        let constant = self.judge.terms.as_bits(term).map(|bits| Bounds::point(bits as i64));
        constant.or(state.bounds.get(term.index()).copied()).unwrap_or(Bounds::ANY)
    }

    /// `false` if the word cannot be within these too, so that this way is never taken.
    pub fn narrow(&self, state: &mut State, term: Term, bounds: Bounds) -> bool {
        if !self.hints.follows_bounds {
            return true;
        }
        let known = self.bounds(state, term);
        if !bounds.contains(known) {
            state.bounds.set(term.index(), known.within(bounds));
        }
        known.lo <= bounds.hi && bounds.lo <= known.hi
    }

    pub fn bound_result(&self, state: &mut State, op: &Op, operands: &[Term], result: Term) {
        if self.hints.follows_bounds {
            let bounds = op.bounds(|at| self.bounds(state, operands[at]));
            self.narrow(state, result, bounds);
        }
    }

    /// Learns from a branch that the old function takes. `false` if it cannot take it.
    pub fn bound_test(
        &self,
        state: &mut State,
        test: Term,
        compared: Option<(BinOp, Term, Term)>,
        holds: bool,
    ) -> bool {
        let zero = Bounds::point(0);
        let tested = if holds { self.bounds(state, test).without(zero) } else { zero };
        let is_possible = self.narrow(state, test, tested) && (!holds || tested != zero);
        if let Some((op, a, b)) = compared {
            let (x, y) = self.bounds(state, a).compared(op, self.bounds(state, b), holds);
            self.narrow(state, a, x);
            self.narrow(state, b, y);
        }
        is_possible
    }

    /// Whether two operations agree for all operands within the bounds of those that they have.
    pub fn agree_within_bounds(&mut self, state: &State, sides: [(&Instr, &[Term]); 2]) -> Judged<bool> {
        let (mut path, mut stand_ins, mut results) = (Path::START, Vec::new(), Vec::new());
        for (instr, operands) in sides {
            if !matches!(instr, Instr::Let(node) if matches!(node.op, Op::Const(_) | Op::Binary(_) | Op::Sext(_)))
            {
                return Ok(false);
            }
            let mut general = Vec::new();
            for &operand in operands {
                if stand_ins.iter().all(|&(real, _)| real != operand) {
                    stand_ins.push((operand, self.any_within(&mut path, self.bounds(state, operand))));
                }
                general.extend(stand_ins.iter().find(|&&(real, _)| real == operand).map(|&(_, any)| any));
            }
            results.extend(self.execute(instr, &general, &mut Variables::default(), &mut |_| {})?);
        }
        let same = self.judge.terms.eq(results[0], results[1]);
        self.judge.shows_at_once(path, same)
    }

    /// An unknown word, as narrow in shape as its bounds allow.
    fn any_within(&mut self, path: &mut Path, bounds: Bounds) -> Term {
        let terms = &mut self.judge.terms;
        let term = match bounds.as_point() {
            Some(only) => terms.word(only as u64),
            None if bounds == (0, 1).into() => {
                let holds = terms.fresh(Sort::Bool);
                terms.flag(holds, 64)
            }
            None if bounds.lo >= 0 => {
                let low = terms.fresh(Sort::Bits(bounds.hi.ilog2() as u8 + 1));
                terms.zero_extend(low, 64)
            }
            None => {
                let narrow = [Width::I8, Width::I16, Width::I32]
                    .into_iter()
                    .find(|it| Bounds::from(it.range()).contains(bounds));
                symbolic::fresh(terms, narrow.unwrap_or(Width::I64))
            }
        };
        let fact = self.in_range(term, (bounds.lo, bounds.hi));
        *path = self.judge.facts.assume(*path, fact);
        term
    }

    /// Whether `p != q` is the old test `low < high`. It is if `p - q` is a multiple of
    /// `low - high` that is too small to wrap, and the two have not passed each other. If both are extended
    /// from 32 bits, it is their low halves that must differ so.
    pub fn ends_alike(
        &mut self,
        state: &State,
        old: (&Op, &[Term]),
        new: (&Op, &[Term]),
        stride: i64,
    ) -> Judged<bool> {
        let ((Op::Binary(Binary { op: Lt, .. }), &[low, high]), (Op::Binary(Binary { op: Ne, .. }), &[p, q])) =
            (old, new)
        else {
            return Ok(false);
        };
        let furthest = i128::from(self.bounds(state, high).hi) - i128::from(self.bounds(state, low).lo);
        let terms = &mut self.judge.terms;
        let (factor, left, apart, before) =
            (terms.word(stride as u64), terms.sub(low, high), terms.sub(p, q), terms.offset(low, -1));
        let scaled = terms.mul(factor, left);
        let is_halves = [p, q].into_iter().all(|word| symbolic::extend(terms, Width::I32, word) == word);
        let bits = if is_halves { 32 } else { 64 };
        let [scaled, apart] = [scaled, apart].map(|word| terms.extract(word, 0, bits));
        // In the round before, one of them was a step further from the other.
        let after = terms.offset(high, 1);
        let (is_scaled, [up, down]) =
            (terms.eq(scaled, apart), [terms.slt(before, high), terms.slt(low, after)]);
        Ok(stride != 0
            && furthest * i128::from(stride.unsigned_abs()) < 1 << bits
            && self.judge.shows_at_once(state.path, is_scaled)?
            && (self.judge.shows_at_once(state.path, up)? || self.judge.shows_at_once(state.path, down)?))
    }
}

/// What holds in all the states.
pub fn common_bounds(states: &[State]) -> Variables<Bounds> {
    let mut common = states[0].bounds.clone();
    for (index, _, later) in states.windows(2).flat_map(|pair| pair[0].bounds.differences(&pair[1].bounds)) {
        common.set(index, common.get(index).zip(later).map(|(known, later)| known.hull(later)));
    }
    common
}
