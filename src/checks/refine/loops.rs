//! Cuts a loop at its head, where the hint says how the two sides' variables are related.

use rustc_hash::{FxHashMap, FxHashSet};

use super::follow::Point;
use super::places::Found;
use super::state::{Checker, Cursor, Exit, Flow, OpenLoop, Side, State, Value, ended};
use crate::ir::graph::sysi::{Home, HomeMem, HomeSsa, Instr};
use crate::ir::graph::{self, Label};
use crate::ir::tree::checked::{Expr, Loop};
use crate::ir::{Name, Region};
use crate::smt::{Sort, Term};
use crate::symbolic::Judged;

struct Head<'c> {
    label: Label,
    /// Where each variable in scope is.
    homes: Vec<(Name, &'c Home)>,
    /// The regions that hold the same on both sides, whatever that is.
    paired: Vec<Region>,
    /// The other regions that the loop writes. They count as unwritten at its head.
    scratch: Vec<Region>,
}

#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "a few cases are special, and the default holds for any other"
)]
fn is_always_true(test: Expr) -> bool {
    match test {
        Expr::Bool(literal) => literal.value,
        Expr::Logic(logic) => matches!(logic.operands, &[only] if is_always_true(only)),
        _ => false,
    }
}

impl<'c, 'a> Checker<'c, 'a> {
    pub fn run_loop(&mut self, node: &'a Loop<'a>) -> Flow {
        let head = self.find_head()?;
        self.relate(&head, "on entry to the loop")?;
        self.generalise(&head)?;
        let (start, mut open) = (
            self.state.clone(),
            OpenLoop { breaks: Vec::new(), continues: Vec::new(), atomics: self.atomics.len() },
        );
        if !is_always_true(node.test) {
            let test = self.run(node.test)?[0];
            open.breaks.push(self.branch(test)?);
        }
        self.loops.push(open);
        let turn = ended(self.run(node.body))?;
        let mut open = self.loops.pop().expect("this loop");
        open.continues.extend(turn.map(|_| self.state.clone()));
        if ended(self.join_all(open.continues).and_then(|()| self.run(node.step)))?.is_some() {
            match self.catch_up()? {
                Point::Meeting(label) if label == head.label => {
                    self.relate(&head, "after a turn of the loop")?
                }
                other @ (Point::Event(_) | Point::End(_) | Point::Meeting(_)) => {
                    return Err(self.out_of_step("goes back to the loop's head", other).into());
                }
            }
            self.keeps_the_rest(&head, &start)?;
        }
        self.join_all(open.breaks).map(|()| Value::new())
    }

    /// `break` or `continue`.
    pub fn leave_turn(&mut self, states: fn(&mut OpenLoop) -> &mut Vec<State>) -> Flow {
        self.close_atomics(self.loops.last().expect("a loop").atomics)?;
        states(self.loops.last_mut().expect("a loop")).push(self.state.clone());
        Err(Exit::Left)
    }

    fn find_head(&mut self) -> Judged<Head<'c>> {
        let (point, function) = (self.catch_up()?, self.function);
        let found = if let Point::Meeting(label) = point {
            function.block(label).cut.as_ref().map(|cut| (label, cut))
        } else {
            None
        };
        let (label, cut) =
            found.ok_or_else(|| self.out_of_step("enters a loop, whose head needs a cut,", point))?;
        let name_of = |home: &Home| match *home {
            Home::Ssa(HomeSsa { name, .. }) | Home::Mem(HomeMem { name, .. }) => name,
        };
        let hints: FxHashMap<_, _> = cut.hint.iter().map(|home| (name_of(home), home)).collect();
        let home = |&name: &Name| {
            let missing = || {
                self.judge.failure(format!(
                    "the cut of the loop at line {} does not say where `{name}` is",
                    cut.line
                ))
            };
            Ok((name, *hints.get(&name).ok_or_else(missing)?))
        };
        let homes = self.scope.iter().map(home).collect::<Judged<_>>()?;
        let in_scope: FxHashSet<_> = self.scope.iter().map(|&name| self.region_of(name)).collect();
        let (paired, scratch) = self
            .written_in(label)
            .into_iter()
            .partition(|region| !matches!(region, Region::Named(_)) || in_scope.contains(region));
        Ok(Head { label, homes, paired, scratch })
    }

    /// The regions that the module may write between a loop's head and a way back to it.
    fn written_in(&self, head: Label) -> Vec<Region> {
        let (mut regions, mut seen) = (vec![Region::Heap, Region::Shared], FxHashSet::default());
        let mut pending: Vec<_> = self.cfg.predecessors[head.index()]
            .iter()
            .copied()
            .filter(|&from| self.cfg.retreats(from, head))
            .collect();
        while let Some(label) = pending.pop() {
            if !seen.insert(label) {
                continue;
            }
            pending.extend(self.cfg.predecessors[label.index()].iter().filter(|_| label != head));
            for instr in self.function.body(label) {
                match instr {
                    Instr::Let(_) => {}
                    Instr::Copy(copy) => regions.push(copy.to_region),
                    Instr::Store(_) | Instr::Clear(_) | Instr::DeviceStore(_) | Instr::Call(_) => {
                        regions.extend(instr.regions())
                    }
                }
            }
        }
        let mut cells: Vec<_> = regions
            .into_iter()
            .filter(|&region| region != Region::Const)
            .map(|region| self.cell(region))
            .collect();
        cells.sort_unstable();
        cells.dedup();
        cells.into_iter().map(|cell| self.regions[cell].memory).collect()
    }

    /// Proves the relation for the state that is about to enter the head.
    fn relate(&mut self, head: &Head, when: &str) -> Judged {
        let Cursor::Before { ref args, .. } = self.state.cursor else { unreachable!("before the head") };
        let arriving: FxHashMap<graph::Value, Term> =
            self.function.block(head.label).params.iter().copied().zip(args.iter().copied()).collect();
        for &(name, home) in &head.homes {
            let word = |this: &Self, value| arriving.get(&value).copied().unwrap_or(this.word(value));
            match (self.variable(name), home) {
                (Found::Variable(_), Home::Ssa(ssa)) if ssa.values.len() == self.held(name).len() => {
                    for (source, &value) in self.held(name).into_iter().zip(&ssa.values) {
                        self.same(source, word(self, value), || format!("{when}, `{}`", name.written()))?;
                    }
                }
                (Found::Memory(at), Home::Mem(mem)) => {
                    let address = self.judge.terms.offset(word(self, mem.address), mem.offset);
                    let offset = self.offset_in(self.region_of(name), address);
                    self.same(at.offset, offset, || format!("{when}, the address of `{}`", name.written()))?;
                }
                _ => {
                    return Err(self
                        .judge
                        .failure(format!("the hint for `{}` is of the wrong kind", name.written())));
                }
            }
        }
        head.paired.iter().try_for_each(|&region| self.same_memory(region))
    }

    /// Enters the head on any round: all that the loop changes is unknown, but for the relation.
    fn generalise(&mut self, head: &Head) -> Judged {
        let block = self.function.block(head.label);
        self.enter()?;
        self.judge.cut = format!("the cut at line {}", block.cut.as_ref().map_or(0, |cut| cut.line));
        let mut free: FxHashSet<_> = block.params.iter().copied().collect();
        block.params.iter().for_each(|param| self.words[param.index()] = self.judge.terms.fresh(Sort::WORD));
        for &(name, home) in &head.homes {
            let Home::Ssa(ssa) = home else { continue };
            let (ty, before) = (self.variables[&name].ty, free.len());
            for (at, value) in ssa.values.iter().enumerate().filter(|(_, value)| free.remove(value)) {
                self.words[value.index()] = self.unknown(ty, at == 1);
            }
            let value: Value = ssa.values.iter().map(|&value| self.word(value)).collect();
            if free.len() < before {
                self.show(name, &value);
            }
            self.hold(name, value);
        }
        head.paired.iter().for_each(|&region| self.forget(region));
        head.scratch.iter().for_each(|&region| self.set_memory(Side::Module, region, None));
        Ok(())
    }

    /// Proves that a turn left alone what was taken to be the same on every round.
    fn keeps_the_rest(&mut self, head: &Head, start: &State) -> Judged {
        let changing: FxHashSet<_> = head.paired.iter().chain(&head.scratch).collect();
        for side in [Side::Source, Side::Module] {
            for (cell, before, after) in
                start.memories[side as usize].differences(&self.state.memories[side as usize])
            {
                let region = self.regions[cell].memory;
                let is_inner = matches!((side, region), (Side::Source, Region::Named(_)))
                    && !self.scope.iter().any(|&name| self.region_of(name) == region);
                if !changing.contains(&region) && !is_inner {
                    let [before, after] = [before, after].map(|memory| memory.unwrap_or(self.unwritten));
                    self.same(after, before, || {
                        format!("after a turn of the loop, the memory of `{region}`")
                    })?;
                }
            }
        }
        Ok(())
    }
}
