//! The least and greatest number that each value can be, from its operands, the IR's facts and the
//! branches that lead to it.

use smallvec::{SmallVec, smallvec};

use super::edit::Edit;
use sysi_framework::analysis::ssa::Renamer;
use sysi_ir::Bounds;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::hints::old_place;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::Claim;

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
}

type Learnt = SmallVec<[(Value, Bounds); 3]>;

impl Ranges {
    pub fn new(edit: &Edit, interfaces: &Interfaces) -> Ranges {
        let count = edit.value_count();
        let mut ranges = Ranges {
            values: vec![Bounds::ANY; count],
            operands: vec![[Bounds::ANY; 2]; count],
            tests: vec![Bounds::ANY; edit.function.blocks.len()],
            returning: vec![None; count],
        };
        let (order, mut assumed) = (edit.cfg.dominator_order(), vec![None; count]);
        let heads = order.iter().filter(|&&block| edit.cfg.is_loop_head(block));
        let carried: Vec<usize> =
            heads.flat_map(|&head| &edit.block(head).params).map(|param| param.index()).collect();
        for sweep in 0.. {
            ranges.sweep(edit, interfaces, &order, &assumed);
            let mut grew = false;
            for &param in &carried {
                let now = ranges.values[param];
                if let Some(back) = ranges.returning[param].filter(|&back| !now.contains(back)) {
                    (assumed[param], grew) =
                        (Some(if sweep < PATIENCE { now.widened(back) } else { Bounds::ANY }), true);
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
            edit.function.instrs[block.body].iter().for_each(|instr| self.instr(interfaces, &scope, instr));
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

    fn instr(&mut self, interfaces: &Interfaces, scope: &Renamer<Bounds>, instr: &Instr) {
        let (value, op) = match instr {
            Instr::Let(node) => (node.value.index(), &node.op),
            Instr::Call(call) => {
                let results = call.results.iter().zip(&interfaces[call.callee].convention.results);
                return results.for_each(|(value, word)| self.values[value.index()] = word.range.into());
            }
            _ => return,
        };
        let get = |value: Value| scope.get(value.index()).unwrap_or(self.values[value.index()]);
        for (at, &operand) in op.operands().into_iter().enumerate() {
            self.operands[value][at] = get(operand);
        }
        self.values[value] = op.bounds(|at| self.operands[value][at]);
    }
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
