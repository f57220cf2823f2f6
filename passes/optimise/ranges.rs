//! The least and greatest number that each value can be, from its operands, the IR's facts and the
//! branches that lead to it.

use smallvec::{SmallVec, smallvec};

use super::edit::Edit;
use sysi_framework::analysis::ssa::Renamer;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::old_place;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::Claim;
use sysi_ir::{BinOp, Bounds};

/// After this many sweeps, a parameter that still grows can be anything.
const PATIENCE: usize = 12;

pub struct Ranges {
    /// Where each value is defined.
    pub values: Vec<Bounds>,
    /// Those of each value's operands, there.
    pub operands: Vec<[Bounds; 2]>,
    /// That of the test of each block's branch.
    pub tests: Vec<Bounds>,
    /// What the edges back to a loop's head gave each parameter.
    returning: Vec<Option<Bounds>>,
    /// Whether every fact counts, and not only those about what is given to the function.
    heeds_all: bool,
}

type Learnt = SmallVec<[(Value, Bounds); 3]>;

impl Ranges {
    pub fn new(edit: &Edit, interfaces: &Interfaces) -> Ranges {
        Ranges::heeding(true, edit, interfaces)
    }

    /// Takes the range off each fact that `is_spare`, given its bounds and those that are known without it.
    pub fn drop_facts(edit: &mut Edit, interfaces: &Interfaces, is_spare: impl Fn(Bounds, Bounds) -> bool) {
        if !edit.function.each_instr().any(|instr| edit.is_fact(instr)) {
            return;
        }
        let ranges = Ranges::heeding(false, edit, interfaces);
        edit.improve_each(|edit, value, op| {
            let (operand, stated) = edit.as_fact(op)?;
            is_spare(stated, ranges.operands[value.index()][0]).then(|| edit.copy(operand))
        });
    }

    fn heeding(heeds_all: bool, edit: &Edit, interfaces: &Interfaces) -> Ranges {
        let count = edit.value_count();
        let mut ranges = Ranges {
            values: vec![Bounds::ANY; count],
            operands: vec![[Bounds::ANY; 2]; count],
            tests: vec![Bounds::ANY; edit.function.blocks.len()],
            returning: vec![None; count],
            heeds_all,
        };
        let (order, mut assumed) = (edit.cfg.dominator_order(), vec![None; count]);
        let heads = order.iter().filter(|&&block| edit.cfg.is_loop_head(block));
        let carried: Vec<usize> =
            heads.flat_map(|&head| &edit.block(head).params).map(|param| param.index()).collect();
        let habits = if carried.is_empty() { Vec::new() } else { habits(edit) };
        for sweep in 0.. {
            ranges.sweep(edit, interfaces, &order, &assumed);
            let mut grew = false;
            for &param in &carried {
                let now = ranges.values[param];
                if let Some(back) = ranges.returning[param].filter(|&back| !now.contains(back)) {
                    let wider = match habits[param] {
                        _ if sweep >= PATIENCE => Bounds::ANY,
                        Habit::Jumps if sweep < 2 => now.hull(back),
                        // A later pass may part the test from the counter, so this is no reason to drop a fact.
                        Habit::StopsAt(stop) if heeds_all && back.hi <= stop && now.lo <= back.lo => {
                            Bounds { hi: stop, ..now }
                        }
                        Habit::StaysBelow(stop) if back.hi <= stop && now.lo <= back.lo => {
                            Bounds { hi: stop, ..now }
                        }
                        _ => now.widened(back),
                    };
                    (assumed[param], grew) = (Some(wider), true);
                }
            }
            if !grew {
                break;
            }
        }
        // What came back under the wide assumption is itself one that holds, and a closer one.
        if !carried.is_empty() {
            assumed.clone_from(&ranges.returning);
            ranges.sweep(edit, interfaces, &order, &assumed);
        }
        ranges
    }

    /// Tells the check what was found of the parameters, and so lets it follow the rest.
    pub fn explain(&self, edit: &mut Edit) {
        edit.hints.follows_bounds = true;
        for &param in edit.function.blocks[1..].iter().flat_map(|block| &block.params) {
            if let Some(&bounds) = self.values.get(param.index()).filter(|&&range| range != Bounds::ANY) {
                edit.hints.claims.entry(param).or_default().push(Claim::Within(old_place(param), bounds));
            }
        }
    }

    fn sweep(&mut self, edit: &Edit, interfaces: &Interfaces, order: &[Label], assumed: &[Option<Bounds>]) {
        let (mut arriving, mut scope) = (assumed.to_vec(), Renamer::<Bounds>::new(assumed.len()));
        let mut learnt_at = vec![Learnt::new(); edit.function.blocks.len()];
        self.returning.fill(None);
        let words = &interfaces[edit.function.name].convention.arguments;
        for (param, word) in edit.block(Label::ENTRY).params.iter().zip(words) {
            arriving[param.index()] = Some(word.range.into());
        }
        for block in order.iter().map(|&label| edit.block(label)) {
            scope.enter(&edit.cfg, block.label);
            learnt_at[block.label.index()].iter().for_each(|&(value, range)| scope.set(value.index(), range));
            for param in &block.params {
                self.values[param.index()] = arriving[param.index()].unwrap_or(Bounds::ANY);
            }
            edit.function.instrs[block.body]
                .iter()
                .for_each(|instr| self.instr(edit, interfaces, &mut scope, instr));
            let get = |value: Value| scope.get(value.index()).unwrap_or(self.values[value.index()]);
            for (at, edge) in block.end.edges().into_iter().enumerate() {
                let learnt = match &block.end {
                    Terminator::Br(br) => {
                        self.tests[block.label.index()] = get(br.test);
                        learn(edit, get, br.test, at == 0)
                    }
                    _ => Learnt::new(),
                };
                let table = if edit.cfg.retreats(block.label, edge.label) {
                    &mut self.returning
                } else {
                    &mut arriving
                };
                for (param, &arg) in edit.block(edge.label).params.iter().zip(&edge.args) {
                    let range =
                        learnt.iter().find(|(value, _)| *value == arg).map_or(get(arg), |&(_, range)| range);
                    table[param.index()] =
                        Some(table[param.index()].map_or(range, |other| other.hull(range)));
                }
                if edit.cfg.entries(edge.label).nth(1).is_none()
                    && edit.cfg.dominator(edge.label) == block.label
                    && !edit.cfg.retreats(block.label, edge.label)
                {
                    learnt_at[edge.label.index()] = learnt;
                }
            }
        }
    }

    fn instr(&mut self, edit: &Edit, interfaces: &Interfaces, scope: &mut Renamer<Bounds>, instr: &Instr) {
        let (value, op) = match instr {
            Instr::Let(node) => (node.value.index(), &node.op),
            Instr::Call(call) => {
                let results = call.results.iter().zip(&interfaces[call.callee].convention.results);
                return results.for_each(|(value, word)| self.values[value.index()] = word.range.into());
            }
            _ => return,
        };
        let get = |value: Value| scope.get(value.index()).unwrap_or(self.values[value.index()]);
        // Only a float operator has a third operand, and its bounds do not depend on any.
        for (at, &operand) in op.operands().into_iter().take(2).enumerate() {
            self.operands[value][at] = get(operand);
        }
        self.values[value] = op.bounds(|at| self.operands[value][at]);
        if let Some((operand, _)) = edit.as_fact(op).filter(|&(it, _)| self.heeds_all || is_given(edit, it)) {
            scope.set(operand.index(), self.values[value]);
        }
    }
}

/// Whether it is an argument, the result of a call, or loaded.
fn is_given(edit: &Edit, value: Value) -> bool {
    let home = edit.home(value);
    match edit.op(value) {
        Some(op) => matches!(op, Op::Load(_) | Op::DeviceLoad(_)),
        None => home == Label::ENTRY || !edit.block(home).params.contains(&value),
    }
}

/// How a value changes from one round of a loop to the next, which suggests where its bounds lie.
#[derive(Clone, Copy, PartialEq)]
enum Habit {
    /// Nothing is computed from it, as with a state or a flag.
    Jumps,
    Moves,
    /// It, or the next number, is compared with this one.
    StopsAt(i64),
    /// It, or the next number, is tested to be less than a constant. Wider bounds would spoil those of the loops within.
    StaysBelow(i64),
}

fn habits(edit: &Edit) -> Vec<Habit> {
    let mut habits = vec![Habit::Jumps; edit.value_count()];
    for instr in edit.function.each_instr().filter(|instr| !edit.is_fact(instr)) {
        let Instr::Let(Let { op: Op::Binary(node), .. }) = instr else { continue };
        if let (BinOp::Eq | BinOp::Ne, Some(stop @ 2..)) = (node.op, edit.as_constant(node.rhs)) {
            let counter = edit.as_immediate(node.lhs, BinOp::Add).map_or(node.lhs, |(counter, _)| counter);
            let habit = &mut habits[counter.index()];
            let stop = stop - i64::from(counter != node.lhs);
            *habit = Habit::StopsAt(if let Habit::StopsAt(other) = *habit { stop.max(other) } else { stop });
        } else if let (BinOp::Lt | BinOp::Ltu, Some(stop @ 2..)) = (node.op, edit.as_constant(node.rhs)) {
            let counter = edit.as_immediate(node.lhs, BinOp::Add).map_or(node.lhs, |(counter, _)| counter);
            let (habit, stop) = (&mut habits[counter.index()], stop - i64::from(counter != node.lhs));
            *habit = match *habit {
                Habit::StopsAt(other) => Habit::StopsAt(other),
                Habit::StaysBelow(other) => Habit::StaysBelow(stop.max(other)),
                Habit::Jumps | Habit::Moves => Habit::StaysBelow(stop),
            };
        } else if !node.op.is_comparison() && (node.op, edit.as_constant(node.rhs)) != (BinOp::Xor, Some(1)) {
            for operand in [node.lhs, node.rhs] {
                if habits[operand.index()] == Habit::Jumps {
                    habits[operand.index()] = Habit::Moves;
                }
            }
        }
    }
    habits
}

/// What taking a branch says about its test and that one's operands.
fn learn(edit: &Edit, get: impl Fn(Value) -> Bounds, test: Value, holds: bool) -> Learnt {
    let zero = Bounds::point(0);
    let mut learnt: Learnt = smallvec![(test, if holds { get(test).without(zero) } else { zero })];
    if let Some((op, a, b)) = edit.as_binary(test).filter(|(op, ..)| op.is_comparison()) {
        let (x, y) = get(a).compared(op, get(b), holds);
        learnt.extend([(a, x), (b, y)].into_iter().filter(|&(value, _)| edit.as_constant(value).is_none()));
    }
    learnt
}
