//! `assigned` -> `allocated`: adds the moves, stores and reloads that put each value where its
//! operands say it is. Every allocator shares this pass.
//!
//!     (add (%3 t0) (%1 t0) (%2 t1))  =>  (reload t1 1) (spill t0 0) (add t0 t0 t1)
//!
//! A live value is stored before its register is taken, or just after it is written if that runs
//! less often. A constant is made again instead. On an edge, values go to where the next block's
//! `enter` wants them. Values that are never live together share a slot.

mod registers;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::SmallVec;

use self::registers::{Held, Registers, Storage};
use super::analysis::{Frequency, Ranges, recipes};
use sysi_framework::Context;
use sysi_ir::Target;
use sysi_ir::graph::Cfg;
use sysi_ir::machine::allocated::*;
use sysi_ir::machine::liveness::{Liveness, VarSet};
use sysi_ir::machine::{Code, Exit, Label, Role, Var, assigned as from};
use sysi_riscv::{Op, Reg, RegSet};

pub fn run(cx: &Context, module: from::Module) -> Module {
    let functions = module.functions.iter().map(|function| rewrite(cx, module.target, function)).collect();
    Module { target: module.target, data: module.data, functions }
}

fn rewrite(cx: &Context, target: Target, function: &from::Function) -> Function {
    let cfg = function.cfg();
    let (liveness, frequency) = (Liveness::new(function, &cfg), Frequency::new(function, &cfg));
    let storage = Storage::new(recipes(function, target, cx.options.remake_budget()));
    let count = storage.recipes.len();
    let (mut writes, mut write_runs) = (vec![0u32; count], vec![0.0; count]);
    for block in &function.blocks {
        for instr in &function.instrs[block.body] {
            instr.each(Role::Def, |var| {
                writes[var.index()] += 1;
                write_runs[var.index()] += frequency.of(block.label);
            });
        }
    }
    let registers = Registers::new(storage, target);
    let mut rewriter = Rewriter {
        function,
        cfg: &cfg,
        liveness: &liveness,
        frequency,
        writes,
        registers,
        live: VarSet::new(count),
    };
    let mut blocks = rewriter.blocks();
    if rewriter.registers.storage.store_early_where_cheaper(&write_runs) {
        blocks = rewriter.blocks();
    }
    // An `f64` on RV32 takes two slots.
    let has_wide = target.floats().is_some_and(|format| format.bits() > target.register_bits());
    let wide = if has_wide { function.float_registers([]) } else { Default::default() };
    let slot_count = share_slots(&mut blocks, &wide, || Ranges::new(function, &cfg, &liveness));
    cx.figure(Some(function.name), "spill_slots", slot_count.into());
    LooseFunction {
        span: function.span,
        name: function.name,
        exported: function.exported,
        handler: function.handler,
        attributes: function.attributes,
        slots: function.slots.clone(),
        blocks,
        instrs: (),
    }
    .pool()
}

struct Rewriter<'f> {
    function: &'f from::Function,
    cfg: &'f Cfg,
    liveness: &'f Liveness,
    frequency: Frequency,
    /// How many instructions write each value.
    writes: Vec<u32>,
    registers: Registers,
    live: VarSet,
}

type Bindings = SmallVec<[(Var, Reg); 2]>;

fn bound(registers: &[from::Register]) -> Bindings {
    let binding = |register: &from::Register| {
        if let from::Register::Bound(it) = register { Some((it.var, it.reg)) } else { None }
    };
    registers.iter().filter_map(binding).collect()
}

impl Rewriter<'_> {
    fn blocks(&mut self) -> Vec<Block> {
        let count = self.function.blocks.len();
        let (mut entries, mut exits) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        let mut blocks = Vec::with_capacity(count);
        for &label in &self.cfg.order {
            entries[label.index()] = self.entry(label, &exits);
            self.registers.held.clone_from(&entries[label.index()]);
            blocks.push(self.block(&self.function.blocks[label.index()]));
            exits[label.index()] = std::mem::take(&mut self.registers.held);
        }
        blocks.sort_unstable_by_key(|block| block.label);
        for from in (0..count as u32).map(Label) {
            let (span, mut detours) = (blocks[from.index()].end.span(), Vec::<(Label, Label)>::new());
            for (to, runs) in self.frequency.edges(self.cfg, from) {
                if detours.iter().any(|&(done, _)| done == to) {
                    continue;
                }
                self.registers.held.clone_from(&exits[from.index()]);
                self.registers.held.retain(|held| self.liveness.is_live_in(to, held.var));
                (self.registers.span, self.registers.runs) = (span, runs);
                self.registers.change_to(&entries[to.index()]);
                let (body, label) = (std::mem::take(&mut self.registers.code), Label(blocks.len() as u32));
                if matches!(blocks[from.index()].end, Terminator::Jump(_)) {
                    blocks[from.index()].body.extend(body);
                } else if !body.is_empty() {
                    blocks.push(Block { label, body, end: Terminator::jump(span, to) });
                    detours.push((to, label));
                }
            }
            for target in blocks[from.index()].end.targets_mut() {
                *target =
                    detours.iter().find(|&&(to, _)| to == *target).map_or(*target, |&(_, detour)| detour);
            }
        }
        blocks
    }

    /// A value's slot is up to date on entry if it is on every edge so far, and a loop cannot change it.
    fn entry(&self, label: Label, exits: &[Vec<Held>]) -> Vec<Held> {
        let Some(from::Instr::Enter(enter)) = self.function.body(label).first() else {
            return Vec::new();
        };
        let is_stored = |var: Var| {
            self.cfg.predecessors[label.index()].iter().all(|&from| match self.cfg.retreats(from, label) {
                true => self.writes[var.index()] == 1,
                false => exits[from.index()].iter().all(|held| held.var != var || held.is_stored),
            })
        };
        let live = enter.bindings.iter().filter(|binding| self.liveness.is_live_in(label, binding.var));
        live.map(|&from::Binding { var, reg }| Held {
            var,
            reg,
            is_stored: self.registers.storage.is_stored_early[var.index()] || is_stored(var),
        })
        .collect()
    }

    fn block(&mut self, block: &from::PooledBlock) -> Block {
        // Backwards first, to trim each instruction to what is live and find where values die.
        self.liveness.live_out(self.cfg, block.label, &mut self.live);
        self.live.step_back(&block.end);
        let mut steps = Vec::with_capacity(block.body.len());
        for instr in self.function.instrs[block.body].iter().rev() {
            let (mut instr, mut dead, mut written) = (instr.clone(), SmallVec::<[Var; 3]>::new(), None);
            instr.each(Role::Def, |var| written = Some((var, self.live.contains(var))));
            let is_overwritten = |var| written.is_some_and(|(written, _)| written == var);
            instr.each(Role::Use, |var| {
                dead.extend((!self.live.contains(var) || is_overwritten(var)).then_some(var))
            });
            self.live.step_back(&instr);
            match &mut instr {
                from::Instr::Hold(hold) => hold.bindings.retain(|binding| self.live.contains(binding.var)),
                from::Instr::At(at) => at.notes.retain(
                    |note| !matches!(&note.place, from::Place::InVirtual(it) if !self.live.contains(it.var)),
                ),
                _ => {}
            }
            steps.push((instr, dead, written.is_some_and(|(_, is_live)| is_live)));
        }
        self.registers.runs = self.frequency.of(block.label);
        steps.into_iter().rev().for_each(|(instr, dead, is_needed)| self.instr(instr, &dead, is_needed));
        self.registers.span = block.end.span();
        match &block.end {
            from::Terminator::Br(br) => self.registers.bring(&bound(&[br.lhs, br.rhs])),
            from::Terminator::Switch(switch) => self.registers.bring(&bound(&[switch.address])),
            _ => {}
        }
        let end = self.fold_terminator(block.end.clone());
        Block { label: block.label, body: std::mem::take(&mut self.registers.code), end }
    }

    /// `dead` are the sources whose values are not needed afterwards, and `is_needed` says if the result is.
    fn instr(&mut self, instr: from::Instr, dead: &[Var], is_needed: bool) {
        let registers = &mut self.registers;
        registers.span = instr.span();
        let (sources, result) = match &instr {
            from::Instr::Basic(node) => (bound(&[node.rs1, node.rs2, node.rs3]), bound(&[node.rd])),
            from::Instr::La(node) => (bound(&[]), bound(&[node.rd])),
            from::Instr::Local(node) if node.is_store() => (bound(&[node.register]), bound(&[])),
            from::Instr::Local(node) => (bound(&[]), bound(&[node.register])),
            from::Instr::Hold(hold) => {
                (hold.bindings.iter().map(|it| (it.var, it.reg)).collect(), bound(&[]))
            }
            from::Instr::Evict(evict) => return registers.evict(|held| evict.vars.contains(&held.var)),
            _ => Default::default(),
        };
        registers.bring(&sources);
        registers.held.retain(|held| !dead.contains(&held.var));
        let mut overwritten = result.iter().map(|&(_, reg)| reg).collect::<RegSet>();
        instr.registers(&mut |var, role| {
            overwritten =
                var.fixed().filter(|_| role != Role::Use).map_or(overwritten, |reg| overwritten.with(reg))
        });
        registers.evict(|held| overwritten.contains(held.reg));
        let mut code = self.fold_instr(instr);
        if let [Instr::Basic(node)] = &mut code[..]
            && node.op == Op::Mv
        {
            node.op = Op::copy(node.rd.get().class(), self.registers.target);
        }
        let code = code.into_iter().filter(|instr| instr.copy().is_none_or(|(to, from)| to != from));
        self.registers.code.extend(code);
        result.into_iter().filter(|_| is_needed).for_each(|(var, reg)| self.registers.written(var, reg));
    }
}

impl FromAssigned for Rewriter<'_> {
    fn fold_bound(&mut self, bound: from::Bound) -> Register {
        bound.reg.into()
    }

    fn fold_in_virtual(&mut self, place: from::InVirtual) -> Place {
        self.registers
            .of(place.var)
            .map_or(Spilled { slot: place.var.0 }.into(), |reg| InRegister { reg }.into())
    }

    fn fold_at(&mut self, mut at: from::At) -> Instr {
        let is_remade = |var: Var| {
            self.registers.of(var).is_none() && self.registers.storage.recipes[var.index()].is_some()
        };
        at.notes.retain(|note| !matches!(&note.place, from::Place::InVirtual(place) if is_remade(place.var)));
        // A later block may reload a value that is in its slot as well as in a register.
        let in_slot_too = |note: &from::Note| {
            let from::Place::InVirtual(from::InVirtual { var }) = note.place else { return None };
            let is_stored = self.registers.held.iter().any(|held| held.var == var && held.is_stored);
            let has_slot = self.registers.storage.recipes[var.index()].is_none();
            (is_stored && has_slot).then(|| Note {
                about: note.about,
                place: Spilled { slot: var.0 }.into(),
                constant: note.constant,
            })
        };
        let stored: Vec<_> = at.notes.iter().filter_map(in_slot_too).collect();
        let mut folded = walk_at(self, at);
        if let Instr::At(at) = &mut folded {
            at.notes.extend(stored);
        }
        folded
    }
}

/// Until now a value's slot has had its number. Gives how many slots are left.
fn share_slots(
    blocks: &mut [Block],
    wide: &rustc_hash::FxHashSet<Var>,
    ranges: impl FnOnce() -> Ranges,
) -> u32 {
    let mut slots: Vec<&mut u32> = Vec::new();
    for instr in blocks.iter_mut().flat_map(|block| &mut block.body) {
        match instr {
            Instr::Spill(Spill { slot, .. }) | Instr::Reload(Reload { slot, .. }) => slots.push(slot),
            Instr::At(at) => slots.extend(at.notes.iter_mut().filter_map(|note| match &mut note.place {
                Place::Spilled(spilled) => Some(&mut spilled.slot),
                Place::InRegister(_) => None,
            })),
            _ => {}
        }
    }
    if slots.is_empty() {
        return 0;
    }
    let ranges = ranges();
    let mut numbers = vec![None; ranges.of.len()];
    let mut values: Vec<_> = slots
        .iter()
        .filter(|slot| numbers[***slot as usize].replace(0).is_none())
        .map(|slot| Var(**slot))
        .collect();
    values.sort_by_key(|&var| (ranges.hull(var), var));
    let mut count = 0;
    for size in [2, 1] {
        let mut busy = BinaryHeap::new();
        for &var in values.iter().filter(|var| wide.contains(var) == (size == 2)) {
            let hull = ranges.hull(var).expect("a stored value is live");
            let number = match busy.peek() {
                Some(&Reverse((end, number))) if end < hull.start => busy.pop().map_or(number, |_| number),
                _ => count,
            };
            count = count.max(number + size);
            busy.push(Reverse((hull.end, number)));
            numbers[var.index()] = Some(number);
        }
    }
    slots.into_iter().for_each(|slot| *slot = numbers[*slot as usize].expect("numbered above"));
    count
}
