//! Which value each register holds at the point being rewritten, and the code that changes that.

use crate::moves::{self, Step};
use sysi_ir::machine::allocated::{Basic, Instr, Register, Reload, Spill};
use sysi_ir::machine::{Recipe, Var};
use sysi_ir::{Span, Target};
use sysi_riscv::{Inst, Op, Reg};

#[derive(Clone, Copy, PartialEq)]
pub struct Held {
    pub var: Var,
    pub reg: Reg,
    /// Whether its slot has the same value.
    pub is_stored: bool,
}

/// How each value is kept while it has no register.
pub struct Storage {
    pub recipes: Vec<Option<Recipe>>,
    /// How often its stores run.
    store_runs: Vec<f32>,
    /// Whether it is stored as soon as it is written.
    pub is_stored_early: Vec<bool>,
}

impl Storage {
    pub fn new(recipes: Vec<Option<Recipe>>) -> Storage {
        Storage { store_runs: vec![0.0; recipes.len()], is_stored_early: vec![false; recipes.len()], recipes }
    }

    /// True if that is so for any value.
    pub fn store_early_where_cheaper(&mut self, write_runs: &[f32]) -> bool {
        self.is_stored_early =
            self.store_runs.iter().zip(write_runs).map(|(late, early)| *late > 1.01 * early).collect();
        self.is_stored_early.contains(&true)
    }
}

pub struct Registers {
    /// A live value that is not here is in its slot, or has a recipe.
    pub held: Vec<Held>,
    pub storage: Storage,
    pub target: Target,
    /// New code, where it comes from, and how often it runs.
    pub code: Vec<Instr>,
    pub span: Span,
    pub runs: f32,
}

impl Registers {
    pub fn new(storage: Storage, target: Target) -> Registers {
        Registers { held: Vec::new(), storage, target, code: Vec::new(), span: Span::NONE, runs: 0.0 }
    }

    pub fn of(&self, var: Var) -> Option<Reg> {
        self.held.iter().find(|held| held.var == var).map(|held| held.reg)
    }

    fn store(&mut self, index: usize) {
        let Held { var, reg, is_stored } = self.held[index];
        if !is_stored && self.storage.recipes[var.index()].is_none() {
            self.storage.store_runs[var.index()] += self.runs;
            self.code.push(Spill { span: self.span, reg, slot: var.0 }.into());
        }
        self.held[index].is_stored = true;
    }

    fn load(&mut self, var: Var, reg: Reg) {
        self.code.push(match self.storage.recipes[var.index()] {
            Some(recipe) => recipe.instr(self.span, Register::from(reg)),
            None => Reload { span: self.span, reg, slot: var.0 }.into(),
        });
    }

    pub fn written(&mut self, var: Var, reg: Reg) {
        self.held.push(Held { var, reg, is_stored: false });
        if self.storage.is_stored_early[var.index()] {
            self.store(self.held.len() - 1);
        }
    }

    pub fn evict(&mut self, leaves: impl Fn(&Held) -> bool) {
        for index in (0..self.held.len()).rev() {
            if leaves(&self.held[index]) {
                self.store(index);
                self.held.swap_remove(index);
            }
        }
    }

    /// Puts these values in these registers, all at once. What else was in them is evicted.
    pub fn bring(&mut self, wanted: &[(Var, Reg)]) {
        if wanted.iter().all(|&(var, reg)| self.of(var) == Some(reg)) {
            return;
        }
        self.evict(|held| {
            wanted.iter().any(|it| it.1 == held.reg) && wanted.iter().all(|it| it.0 != held.var)
        });
        let is_first = |&(index, it): &(usize, &(Var, Reg))| !wanted[..index].contains(it);
        let wanted: Vec<(Var, Reg)> = wanted.iter().enumerate().filter(is_first).map(|(_, &it)| it).collect();
        let mut parked = None;
        for step in moves::sequence(wanted.iter().filter_map(|&(var, reg)| Some((reg, self.of(var)?)))) {
            match step {
                Step::Move { to, from } => self.code.push(
                    Basic::real(self.span, Inst::immediate(Op::copy(to.class(), self.target), to, from, 0))
                        .into(),
                ),
                // A cycle goes through a slot, which is as short as through a register and needs none.
                Step::Park(reg) => {
                    let index = self.held.iter().position(|held| held.reg == reg).expect("a source is held");
                    self.store(index);
                    parked = Some(self.held[index].var);
                }
                Step::Unpark(reg) => self.load(parked.expect("a parked value"), reg),
            }
        }
        for (var, reg) in wanted {
            match self.held.iter_mut().find(|held| held.var == var) {
                Some(held) => held.reg = reg,
                None => {
                    self.load(var, reg);
                    self.held.push(Held { var, reg, is_stored: true });
                }
            }
        }
    }

    /// Leaves exactly these values in registers, and stored where they say so.
    pub fn change_to(&mut self, entry: &[Held]) {
        if self.held == entry {
            return;
        }
        self.evict(|held| entry.iter().all(|wanted| wanted.var != held.var));
        for index in 0..self.held.len() {
            if entry.iter().any(|wanted| wanted.var == self.held[index].var && wanted.is_stored) {
                self.store(index);
            }
        }
        self.bring(&entry.iter().map(|held| (held.var, held.reg)).collect::<Vec<_>>());
    }
}
