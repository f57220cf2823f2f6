//! `selected` -> `selected`, without the M extension: a product with a constant becomes shifts and
//! adds, and any other multiplication or division that the target lacks calls the run-time.
//!
//!     (li %1 10) (mul %2 %0 %1)  =>  (li %1 10) (slli %3 %0 1) (slli %4 %0 3) (add %2 %3 %4)
//!     (divu %3 %0 %2)            =>  (invoke sysi_op_divu (args %0 %2) %3)

use super::analysis::Origins;
use super::select::ZERO;
use sysi_framework::Context;
use sysi_ir::Target;
use sysi_ir::machine::Var;
use sysi_ir::machine::selected::*;
use sysi_riscv::{Inst, Op, Routine};

pub fn run(cx: &Context, mut module: Module) -> Module {
    // A call takes about as much room as three terms, and as long as thirty.
    let most_terms = if cx.options.level.is_for_size() { 3 } else { 12 };
    for function in &mut module.functions {
        let (origins, next) = (Origins::new(function), Var(function.var_count() as u32));
        let mut replace = Replace {
            target: module.target,
            most_terms,
            is_steady: cx.secrets.borrow().is_used,
            origins,
            next,
            code: Vec::new(),
        };
        for block in &mut function.blocks {
            function.instrs.take(block.body).into_iter().for_each(|instr| replace.instr(instr));
            block.body = function.instrs.add(replace.code.drain(..));
        }
    }
    module
}

struct Replace {
    target: Target,
    most_terms: usize,
    /// Whether a factor may be secret.
    is_steady: bool,
    origins: Origins,
    next: Var,
    code: Vec<Instr>,
}

/// The fewest powers of two, each added (`true`) or subtracted, that make the low `bits` of `factor`.
/// One that is added comes first.
fn terms(mut factor: u64, bits: u32) -> Vec<(bool, u32)> {
    let mut terms = Vec::new();
    while factor.trailing_zeros() < bits {
        let shift = factor.trailing_zeros();
        let adds = factor >> shift & 3 == 1 || shift == bits - 1;
        terms.push((adds, shift));
        factor = if adds { factor - (1 << shift) } else { factor.wrapping_add(1 << shift) };
    }
    terms.sort_by_key(|&(adds, _)| !adds);
    terms
}

impl Replace {
    fn instr(&mut self, instr: Instr) {
        let Instr::Basic(node) = &instr else { return self.code.push(instr) };
        let Some(routine) = Routine::in_place_of(node.op, self.target) else { return self.code.push(instr) };
        if self.by_constant(node).is_none() {
            let routine = routine.steady().filter(|_| self.is_steady).unwrap_or(routine);
            let (args, results) = (vec![node.rs1, node.rs2], vec![node.rd]);
            self.code.push(Invoke { span: node.span, callee: routine.symbol(), args, results }.into());
        }
    }

    fn by_constant(&mut self, &Basic { span, op, rd, rs1, rs2, .. }: &Basic) -> Option<()> {
        let (bits, [shift, add, subtract, copy]) = match op {
            Op::Mul => (self.target.register_bits(), [Op::Slli, Op::Add, Op::Sub, Op::Mv]),
            Op::Mulw => (32, [Op::Slliw, Op::Addw, Op::Subw, Op::SextW]),
            _ => return None,
        };
        let (operand, factor) =
            [(rs1, rs2), (rs2, rs1)].into_iter().find_map(|(a, b)| Some((a, self.origins.number(b)?)))?;
        let terms = Some(terms(factor as u64, bits)).filter(|terms| terms.len() <= self.most_terms)?;
        let mut emit = |inst: Inst<Register>| {
            let rd = self.next;
            self.next.0 += 1;
            self.code.push(Basic::new(span, Inst { rd: rd.into(), ..inst }).into());
            Register::from(rd)
        };
        let mut sum = ZERO;
        for (adds, count) in terms {
            // `validate` takes a shift by 32 for the packing of halves, and would not see the product in the sum.
            let steps = if count == 32 { [16, 16] } else { [count, 0] }.into_iter().filter(|&it| it != 0);
            let term =
                steps.fold(operand, |term, count| emit(Inst::immediate(shift, ZERO, term, count.into())));
            sum = match (adds, sum == ZERO) {
                (true, true) => term,
                _ => emit(Inst::registers(if adds { add } else { subtract }, ZERO, sum, term)),
            };
        }
        self.code.push(
            Basic::new(span, Inst::immediate(if sum == operand { copy } else { Op::Mv }, rd, sum, 0)).into(),
        );
        Some(())
    }
}
