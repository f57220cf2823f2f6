//! `sysi` -> `sysi`: an address is summed again, with what changes least first and its constant in
//! the access, so that neighbouring accesses share a base and `hoist` finds the invariant part.
//!
//!     (load i32 heap (add p (shl (add (add row j) 1) 2)) 0)
//!  => (load i32 heap (add (add p (shl row 2)) (shl j 2)) 4)

use super::edit::{Edit, each_function};
use super::memory::OFFSETS;
use sysi_framework::Context;
use sysi_ir::BinOp::*;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Loops, Value};

/// How deep into an address's operands the pass looks.
const DEEPEST: u32 = 10;
const MOST_TERMS: usize = 8;

pub fn run(cx: &Context, module: Module) -> Module {
    each_function(cx, module, |edit| {
        let levels = levels(edit);
        for block in edit.cfg.order.clone() {
            edit.rewrite(block, |edit, mut instr| {
                if let Instr::Let(Let { op: Op::Load(Load { address, offset, .. }), .. })
                | Instr::Store(Store { address, offset, .. }) = &mut instr
                {
                    let mut sum = Sum { levels: &levels, terms: Vec::new(), constant: *offset };
                    sum.add(edit, *address, 1, 0);
                    if (1..=MOST_TERMS).contains(&sum.terms.len())
                        && (sum.constant != *offset || sum.terms.len() > 2 || !OFFSETS.contains(offset))
                    {
                        (*address, *offset) = sum.emit(edit);
                    }
                }
                edit.push(instr);
            });
        }
    })
}

/// For each value, the depth of the innermost loop in which it changes.
fn levels(edit: &Edit) -> Vec<u32> {
    let loops = Loops::new(&edit.cfg);
    let mut levels: Vec<u32> =
        (0..edit.value_count()).map(|value| loops.depth(edit.home(Value(value as u32)))).collect();
    for instr in edit.cfg.order.iter().flat_map(|&block| edit.body(block)) {
        if let Instr::Let(Let { value, op, .. }) = instr
            && edit.is_pure(op)
        {
            let deepest = op.operands().iter().map(|operand| levels[operand.index()]).max();
            levels[value.index()] = levels[value.index()].min(deepest.unwrap_or(0));
        }
    }
    levels
}

struct Sum<'l> {
    levels: &'l [u32],
    /// Each with its level and its factor.
    terms: Vec<(u32, i64, Value)>,
    constant: i64,
}

impl Sum<'_> {
    fn add(&mut self, edit: &Edit, value: Value, factor: i64, depth: u32) {
        if let Some(constant) = edit.as_constant(value) {
            return self.constant = self.constant.wrapping_add(factor.wrapping_mul(constant));
        }
        let level = |value: Value| self.levels[value.index()];
        let node = edit.as_binary(value).filter(|_| depth < DEEPEST && self.terms.len() <= MOST_TERMS);
        match node.map(|(op, a, b)| (op, a, b, edit.as_constant(b))) {
            Some((Mul, a, _, Some(by))) => self.add(edit, a, factor.wrapping_mul(by), depth + 1),
            Some((Shl, a, _, Some(by @ 0..32))) => self.add(edit, a, factor << by, depth + 1),
            // Taking a sum apart gains nothing if both its operands change equally often.
            Some((op @ (Add | Sub), a, b, constant))
                if depth == 0 || constant.is_some() || level(a) != level(b) =>
            {
                self.add(edit, a, factor, depth + 1);
                self.add(edit, b, if op == Add { factor } else { factor.wrapping_neg() }, depth + 1);
            }
            _ => self.terms.push((level(value), factor, value)),
        }
    }

    /// The address and the offset.
    fn emit(mut self, edit: &mut Edit) -> (Value, i64) {
        // Of terms that change equally often, those that are known first may already have been summed.
        let terms = self.terms.clone();
        let known_at = |level, factor| {
            let group = terms.iter().filter(|it| (it.0, it.1) == (level, factor));
            group.map(|it| edit.cfg.position(edit.home(it.2))).max().filter(|_| factor != 1)
        };
        self.terms
            .sort_unstable_by_key(|&(level, factor, value)| (level, known_at(level, factor), factor, value));
        // A field keeps its whole offset until `split-offsets`, so that the passes between can tell where it is.
        if let [(_, 1, base)] = self.terms[..] {
            return (base, self.constant);
        }
        let offset = Some(self.constant << 52 >> 52).filter(|low| OFFSETS.contains(low)).unwrap_or(0);
        let mut total = (offset != self.constant).then(|| edit.constant(self.constant.wrapping_sub(offset)));
        for group in self.terms.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (factor, rest) = (group[0].1, group[1..].iter());
            let sum = rest.fold(group[0].2, |sum, &(_, _, value)| edit.binary(Add, sum, value));
            let (op, factor) =
                if factor < 0 && total.is_some() { (Sub, factor.wrapping_neg()) } else { (Add, factor) };
            let scaled = if factor == 1 { sum } else { edit.immediate(Mul, sum, factor) };
            total = Some(total.map_or(scaled, |total| edit.binary(op, total, scaled)));
        }
        (total.expect("a term"), offset)
    }
}
