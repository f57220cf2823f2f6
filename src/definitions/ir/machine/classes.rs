//! Which virtual registers are floating-point ones. Nothing declares it: an instruction's row says it of
//! its operands, and a copy has the same class on both sides.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Code, Exit, Function, Var};
use crate::riscv::{Class, Reg};

impl<I: Code, T: Exit> Function<I, T> {
    /// `passed` has what else is copied: each parameter of a block, with each of its arguments.
    pub fn float_registers(&self, passed: impl IntoIterator<Item = (Var, Var)>) -> FxHashSet<Var> {
        let mut pending = Vec::new();
        for instr in self.code() {
            let rows = instr.row().into_iter().filter(|(op, _)| op.float_width().is_some());
            let operands = rows.flat_map(|(op, vars)| vars.into_iter().zip(op.classes()));
            pending.extend(operands.filter(|it| it.1 == Class::Float).map(|it| it.0));
            let copied = instr.copy().into_iter().flat_map(<[Var; 2]>::from);
            pending.extend(copied.filter(|var| var.fixed().is_some_and(Reg::is_float)));
        }
        let (mut found, mut copies) = (FxHashSet::default(), FxHashMap::<Var, Vec<Var>>::default());
        if !pending.is_empty() {
            for (a, b) in self.code().filter_map(Code::copy).chain(passed) {
                copies.entry(a).or_default().push(b);
                copies.entry(b).or_default().push(a);
            }
        }
        while let Some(var) = pending.pop() {
            found.extend(var.is_virtual().then_some(var));
            pending.extend(copies.remove(&var).into_iter().flatten());
        }
        found
    }
}
