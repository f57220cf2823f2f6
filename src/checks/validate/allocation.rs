//! The allocation checker: shows that code after allocation computes what it did before. It shares
//! nothing with the allocators.
//!
//! Both sides run block by block on value numbers. Copies, spills, reloads and constants only move
//! numbers about. The other instructions must pair up, and read the same numbers. Where paths meet,
//! two places stay equal only if they are on each, until nothing changes.

#![deny(clippy::wildcard_enum_match_arm)]

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use sysi_ir::machine::any::*;
use sysi_ir::machine::liveness::Liveness;
use sysi_ir::machine::{self, Code as _, Exit, Label, Recipe, Role, Var};
use sysi_ir::{Code, Diagnostic, Span};
use sysi_riscv::{Reg, RegSet};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Before(Var),
    After(Var),
    Slot(u32),
}

type Side = fn(Var) -> Key;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Number {
    Constant(usize),
    Unknown(u32),
}

/// A place that is missing holds nothing of use.
type State = BTreeMap<Key, Number>;

struct Checker<'f> {
    before: &'f Function,
    after: &'f Function,
    constants: IndexSet<Recipe>,
    unknowns: u32,
}

/// `after` has the blocks of `before`, and perhaps further ones that lie on its edges.
pub fn check(before: &Module, after: &Module) -> Vec<Diagnostic> {
    if before.functions.len() != after.functions.len() {
        return vec![Diagnostic::error(Code::Ir, Span::NONE, "the allocation has other functions")];
    }
    let check = |(before, after)| {
        Checker { before, after, constants: IndexSet::from([Recipe::Number(0)]), unknowns: 0 }
            .function()
            .err()
    };
    before.functions.iter().zip(&after.functions).filter_map(check).collect()
}

impl Checker<'_> {
    fn fail<T>(&self, span: Span, message: impl std::fmt::Display) -> Result<T, Diagnostic> {
        Err(Diagnostic::error(Code::Ir, span, format!("in `{}`, {message}", self.before.name)))
    }

    fn unknown(&mut self) -> Number {
        self.unknowns += 1;
        Number::Unknown(self.unknowns)
    }

    fn function(&mut self) -> Result<(), Diagnostic> {
        if self.after.blocks.len() < self.before.blocks.len() {
            return self.fail(self.before.span, "blocks are missing");
        }
        let cfg = self.before.cfg();
        let liveness = Liveness::new(self.before, &cfg);
        let mut entries: Vec<Option<State>> = vec![None; self.before.blocks.len()];
        let entry = entries[0].insert(State::new());
        for var in (RegSet::ALL - RegSet::RESERVED).iter().map(Var::from) {
            let number = self.unknown();
            entry.extend([(Key::Before(var), number), (Key::After(var), number)]);
        }
        let mut pending = BTreeSet::from([0]);
        while let Some(label) = pending.pop_first().map(|position| cfg.order[position]) {
            let mut state = entries[label.index()].clone().expect("a pending block has been reached");
            for (to, taken) in self.block(label, &mut state)? {
                let mut state = state.clone();
                self.edge(taken, to, &mut state)?;
                state.retain(|key, _| !matches!(key, Key::Before(var) if !liveness.is_live_in(to, *var)));
                let needed: FxHashSet<Number> =
                    state.range(..Key::After(Var(0))).map(|(_, &number)| number).collect();
                state.retain(|_, number| needed.contains(number) || matches!(number, Number::Constant(_)));
                if self.meet(&mut entries[to.index()], state) {
                    pending.insert(cfg.position(to));
                }
            }
        }
        Ok(())
    }

    /// True if `known` lost something.
    fn meet(&mut self, known: &mut Option<State>, new: State) -> bool {
        let Some(old) = known else { return known.replace(new).is_none() };
        let (mut pairs, mut met) = (FxHashMap::default(), State::new());
        for (key, &a) in old.iter() {
            if let Some(&b) = new.get(key) {
                let is_constant = a == b && matches!(a, Number::Constant(_));
                met.insert(
                    *key,
                    *pairs.entry((a, b)).or_insert_with(|| if is_constant { a } else { self.unknown() }),
                );
            }
        }
        let classes: FxHashSet<Number> = old.values().copied().collect();
        let lost_constant = pairs.keys().any(|&(a, b)| a != b && matches!(a, Number::Constant(_)));
        let has_changed = met.len() < old.len() || pairs.len() > classes.len() || lost_constant;
        *old = met;
        has_changed
    }

    fn read(state: &State, side: Side, var: Var) -> Option<Number> {
        if var == Reg::ZERO.into() { Some(Number::Constant(0)) } else { state.get(&side(var)).copied() }
    }

    /// Runs instructions up to one that does more than move values, and gives that.
    fn next<'i>(
        &mut self,
        instrs: &mut impl Iterator<Item = &'i Instr>,
        side: Side,
        state: &mut State,
    ) -> Option<&'i Instr> {
        for instr in instrs {
            let (key, number) = match (instr, instr.copy(), instr.recipe()) {
                (_, Some((to, from)), _) => (side(to), Self::read(state, side, from)),
                (_, _, Some((to, recipe))) => {
                    (side(to), Some(Number::Constant(self.constants.insert_full(recipe).0)))
                }
                (Instr::Spill(node), ..) => (Key::Slot(node.slot), Self::read(state, side, node.reg.into())),
                (Instr::Reload(node), ..) => {
                    (side(node.reg.into()), state.get(&Key::Slot(node.slot)).copied())
                }
                (
                    Instr::At(_) | Instr::Narrowed(_) | Instr::Enter(_) | Instr::Hold(_) | Instr::Evict(_),
                    ..,
                ) => continue,
                _ => return Some(instr),
            };
            match number {
                Some(number) => state.insert(key, number),
                None => state.remove(&key),
            };
        }
        None
    }

    /// Gives each edge's target on both sides.
    fn block(&mut self, label: Label, state: &mut State) -> Result<Vec<(Label, Label)>, Diagnostic> {
        let (before, after) = (&self.before.blocks[label.index()], &self.after.blocks[label.index()]);
        let (mut left, mut right) =
            (self.before.instrs[before.body].iter(), self.after.instrs[after.body].iter());
        loop {
            match (self.next(&mut left, Key::Before, state), self.next(&mut right, Key::After, state)) {
                (None, None) => break,
                (Some(old), Some(new)) if is_same_instr(old, new) => {
                    self.pair(old.span(), old, new, state)?
                }
                (Some(instr), _) | (_, Some(instr)) => {
                    return self.fail(instr.span(), "the allocation has other instructions");
                }
            }
        }
        if !is_same_terminator(&before.end, &after.end) {
            return self.fail(before.end.span(), format!("the allocation ends `{label}` differently"));
        }
        self.pair(before.end.span(), &before.end, &after.end, state)?;
        Ok(before.end.targets().into_iter().zip(after.end.targets()).collect())
    }

    fn pair<C: machine::Code>(
        &mut self,
        span: Span,
        old: &C,
        new: &C,
        state: &mut State,
    ) -> Result<(), Diagnostic> {
        let [old, new] = [old, new].map(|code| {
            let mut operands = SmallVec::<[(Var, Role); 4]>::new();
            code.registers(&mut |var, role| operands.push((var, role)));
            operands
        });
        for ((var, role), (reg, _)) in old.into_iter().zip(new) {
            let keys = [Key::Before(var), Key::After(reg)];
            match role {
                Role::Use if var == Reg::RA.into() && var == reg => {}
                Role::Use => {
                    let wanted = Self::read(state, Key::Before, var);
                    if wanted.is_none() || wanted != Self::read(state, Key::After, reg) {
                        return self.fail(span, format!("`{reg}` may not hold `{var}` here"));
                    }
                }
                Role::Clobber => keys.iter().for_each(|key| _ = state.remove(key)),
                Role::Def => {
                    let number = self.unknown();
                    state.extend(keys.map(|key| (key, number)));
                }
            }
        }
        Ok(())
    }

    /// Runs the block that the allocation put on an edge, if it did.
    fn edge(&mut self, mut taken: Label, to: Label, state: &mut State) -> Result<(), Diagnostic> {
        if let Some(block) =
            self.after.blocks.get(taken.index()).filter(|_| taken.index() >= self.before.blocks.len())
            && let Terminator::Jump(jump) = &block.end
            && self.next(&mut self.after.instrs[block.body].iter(), Key::After, state).is_none()
        {
            taken = jump.to.label();
        }
        if taken == to {
            Ok(())
        } else {
            self.fail(self.before.span, format!("an edge to `{to}` does more than move values"))
        }
    }
}

/// Whether they differ only in their registers.
fn is_same_instr(old: &Instr, new: &Instr) -> bool {
    let zeros =
        |node: &Basic| [node.rd, node.rs1, node.rs2, node.rs3].map(|register| register == Reg::ZERO.into());
    match (old, new) {
        (Instr::Basic(a), Instr::Basic(b)) => (a.op, a.imm, zeros(a)) == (b.op, b.imm, zeros(b)),
        (Instr::Local(a), Instr::Local(b)) => (a.op, a.area, a.offset) == (b.op, b.area, b.offset),
        (Instr::Call(a), Instr::Call(b)) => (a.callee, &a.uses, &a.defs) == (b.callee, &b.uses, &b.defs),
        _ => false,
    }
}

fn is_same_terminator(old: &Terminator, new: &Terminator) -> bool {
    match (old, new) {
        (Terminator::Jump(_), Terminator::Jump(_))
        | (Terminator::Unreachable(_), Terminator::Unreachable(_)) => true,
        (Terminator::Br(a), Terminator::Br(b)) => a.condition == b.condition,
        (Terminator::Switch(a), Terminator::Switch(b)) => {
            (a.table, a.edges.len()) == (b.table, b.edges.len())
        }
        (Terminator::Ret(a), Terminator::Ret(b)) => a.uses == b.uses,
        (Terminator::Tail(a), Terminator::Tail(b)) => (a.callee, &a.uses) == (b.callee, &b.uses),
        _ => false,
    }
}
