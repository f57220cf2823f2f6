//! `selected` -> `calls-explicit`: the first arguments go in the registers from `a0` up and the rest on
//! the stack, and results come back in `a0` and `a1`. A float is already in its register.
//!
//!     (invoke f (args %1 %2) %3)  =>  (mv a0 %1) (mv a1 %2) (call f (uses a0 a1) (defs a0)) (mv %3 a0)

use super::moves::{self, Step};
use sysi_framework::Context;
use sysi_ir::machine::calls_explicit::*;
use sysi_ir::machine::{Area, Operand, Var, selected};
use sysi_ir::{Span, Target};
use sysi_riscv::{Inst, Op, Reg};

pub fn run(_: &Context, module: selected::Module) -> Module {
    LowerCalls { target: module.target, temporary: Var::numbered(0), before_return: Vec::new() }
        .fold_module(module)
}

struct LowerCalls {
    target: Target,
    /// For hand-written code that passes argument registers to one another.
    temporary: Var,
    before_return: Vec<Instr>,
}

/// The integers of a list, and its floating-point registers.
fn split(values: &[Register]) -> (Vec<Register>, Vec<Reg>) {
    let float = |value: &Register| value.var().fixed().filter(|reg| reg.is_float());
    (
        values.iter().copied().filter(|it| float(it).is_none()).collect(),
        values.iter().filter_map(float).collect(),
    )
}

impl LowerCalls {
    fn argument_registers(&self, count: usize) -> Vec<Reg> {
        (0..count.min(self.target.argument_registers().into())).map(Reg::argument).collect()
    }

    fn copies(&self, span: Span, pairs: impl Iterator<Item = (Var, Var)>) -> impl Iterator<Item = Instr> {
        let distinct = pairs.filter(|&(to, _)| to != Reg::ZERO.into());
        moves::sequence(distinct).into_iter().map(move |step| {
            let (to, from) = match step {
                Step::Move { to, from } => (to, from),
                Step::Park(from) => (self.temporary, from),
                Step::Unpark(to) => (to, self.temporary),
            };
            Basic::new(span, Inst::mv(to.into(), from.into())).into()
        })
    }

    fn send(&self, span: Span, values: &[Register]) -> impl Iterator<Item = Instr> {
        let pairs = self.argument_registers(values.len()).into_iter().zip(values);
        self.copies(span, pairs.map(|(reg, value)| (reg.into(), value.var())))
    }

    fn take(&self, span: Span, values: &[Register]) -> impl Iterator<Item = Instr> {
        let pairs = self.argument_registers(values.len()).into_iter().zip(values);
        self.copies(span, pairs.map(|(reg, value)| (value.var(), reg.into())))
    }

    fn on_stack(&self, span: Span, op: Op, area: Area, values: &[Register]) -> impl Iterator<Item = Instr> {
        let offsets = (0..).step_by(self.target.register_bytes() as usize);
        let rest = values.iter().skip(self.target.argument_registers().into()).zip(offsets);
        rest.map(move |(&register, offset)| Local { span, op, register, area, offset }.into())
    }
}

impl FromSelected for LowerCalls {
    fn fold_function(&mut self, function: selected::Function) -> Function {
        self.temporary = Var(function.var_count() as u32);
        walk_function(self, function)
    }

    fn fold_block(&mut self, block: selected::Block) -> Block {
        let mut block = walk_block(self, block);
        block.body.append(&mut self.before_return);
        block
    }

    fn fold_receive(&mut self, selected::Receive { span, registers }: selected::Receive) -> Vec<Instr> {
        let (registers, _) = split(&registers);
        let loads = self.on_stack(span, Op::load_register(self.target), Area::Incoming, &registers);
        self.take(span, &registers).chain(loads).collect()
    }

    fn fold_invoke(
        &mut self,
        selected::Invoke { span, callee, args, results }: selected::Invoke,
    ) -> Vec<Instr> {
        let ((args, sent), (results, taken)) = (split(&args), split(&results));
        let stores = self.on_stack(span, Op::store_register(self.target), Area::Outgoing, &args);
        let call = Call {
            span,
            callee,
            uses: [self.argument_registers(args.len()), sent].concat(),
            defs: [self.argument_registers(results.len()), taken].concat(),
            keeps: Vec::new(),
        };
        stores.chain(self.send(span, &args)).chain([call.into()]).chain(self.take(span, &results)).collect()
    }

    fn fold_return(&mut self, selected::Return { span, values }: selected::Return) -> Terminator {
        let (values, floats) = split(&values);
        self.before_return = self.send(span, &values).collect();
        Ret { span, uses: [self.argument_registers(values.len()), floats].concat() }.into()
    }
}
