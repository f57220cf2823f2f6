//! The meaning of the sysi IR, a step at a time.
//!
//! Claim: `step` and `take` do to a run what one instruction or edge does to the states that it stands for,
//! and state all that it needs in order to be defined. Each arm is the definition of its form. A position is a
//! block and an index: 0 on entering the block, and then one more than that of the next instruction.

use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::{Place, Side};
use sysi_ir::{Name, Region};
use sysi_smt::Term;

use crate::{Access, At, Event, Fork, Judged, Need, Run, Sides, Stop, words};

/// How a check pictures a module's memory.
pub trait Model<'e>: Sides<'e> {
    /// The number of the memory that a region lies in.
    fn cell(&self, region: Region) -> Option<usize>;

    /// The space of an access, and its address as the region's memory knows it.
    fn locate(&mut self, side: Side, region: Region, address: Term) -> Judged<(usize, Term)>;

    fn slot_address(&mut self, name: Name) -> Judged<Term>;

    fn data_address(&mut self, name: Name) -> Term;

    /// `memory` after a copy: each pair is a memory and an address in it.
    fn copied(&mut self, to: [Term; 2], from: [Term; 2], size: u32) -> Term;

    /// A fact that holds only if the two ranges of a copy are the same or disjoint.
    fn are_apart(&mut self, run: &Run<Self::State>, ranges: [(Region, Access); 2]) -> Term;

    /// Sees each result, with the terms of its operands, and gives a term that is equal to it if its
    /// range holds.
    fn computed(
        &mut self,
        run: &mut Run<Self::State>,
        node: (Side, &Let),
        operands: [Term; 2],
        result: Term,
    ) -> Judged<Term>;
}

pub enum Next<'f> {
    Enter,
    Instr(&'f Instr),
    End(&'f Terminator),
}

pub fn next(function: &Function, at: At) -> Next<'_> {
    let block = &function.blocks[at.block];
    match at.index.checked_sub(1) {
        None => Next::Enter,
        Some(index) => function.instrs[block.body].get(index).map_or(Next::End(&block.end), Next::Instr),
    }
}

pub fn entering(label: Label) -> At {
    At { block: label.index(), index: 0 }
}

pub fn place(side: Side, value: Value) -> Place {
    Place::Value(side, value.index())
}

pub fn step<'e, M: Model<'e>>(
    model: &mut M,
    run: &mut Run<M::State>,
    side: Side,
    function: &Function,
) -> Judged<Stop> {
    match next(function, run.at[side as usize]) {
        Next::Enter => {}
        Next::Instr(instr) => {
            if let Some(event) = (Step { model, run, side }).execute(instr)? {
                return Ok(Stop::Event(event));
            }
        }
        Next::End(Terminator::Jump(_)) => return take(model, run, side, function, 0).map(|()| Stop::Moved),
        Next::End(Terminator::Br(br)) => {
            let (test, terms) = (model.read(run, place(side, br.test))?, &mut model.judge().terms);
            let (bounds, zero) = (run.bounds_of(terms, test), (0, 0).into());
            return Ok(Stop::Fork(Fork::Branch(match bounds {
                _ if side == Side::Before && br.then == br.otherwise || !bounds.contains(zero) => Term::TRUE,
                _ if bounds == zero => Term::FALSE,
                _ => terms.is_non_zero(test),
            })));
        }
        Next::End(Terminator::Switch(switch)) => {
            return Ok(Stop::Fork(Fork::Switch(
                model.read(run, place(side, switch.index))?,
                switch.edges.len(),
            )));
        }
        Next::End(Terminator::Return(_)) => return Ok(Stop::Event(Event::Return)),
        Next::End(Terminator::Unreachable(_)) => return Ok(Stop::Undefined),
    }
    run.at[side as usize].index += 1;
    Ok(Stop::Moved)
}

/// The edge of this index out of a block.
pub fn edge(function: &Function, at: At, index: usize) -> &Edge {
    match &function.blocks[at.block].end {
        Terminator::Switch(switch) => &switch.edges[index],
        end @ (Terminator::Jump(_)
        | Terminator::Br(_)
        | Terminator::Return(_)
        | Terminator::Unreachable(_)) => end.edges()[index],
    }
}

pub fn take<'e, S: Sides<'e>>(
    sides: &mut S,
    run: &mut Run<S::State>,
    side: Side,
    function: &Function,
    index: usize,
) -> Judged {
    let Edge { label, args } = edge(function, run.at[side as usize], index);
    let args = values(sides, run, side, args)?;
    define(run, side, &function.block(*label).params, &args);
    run.at[side as usize] = entering(*label);
    Ok(())
}

pub fn values<'e, 'v, S: Sides<'e>>(
    sides: &mut S,
    run: &mut Run<S::State>,
    side: Side,
    values: impl IntoIterator<Item = &'v Value>,
) -> Judged<smallvec::SmallVec<[Term; 8]>> {
    values.into_iter().map(|&value| sides.read(run, place(side, value))).collect()
}

pub fn define<State>(run: &mut Run<State>, side: Side, values: &[Value], terms: &[Term]) {
    values.iter().zip(terms).for_each(|(&value, &term)| run.set(place(side, value), Some(term)));
}

/// Goes past the event that a side is at, which has these results.
pub fn resume<State>(run: &mut Run<State>, side: Side, event: &Instr, results: &[Term]) {
    define(run, side, event.results(), results);
    run.at[side as usize].index += 1;
}

struct Step<'s, M, State> {
    model: &'s mut M,
    run: &'s mut Run<State>,
    side: Side,
}

/// A region's memory, and an address in it.
struct Reached {
    cell: Place,
    memory: Term,
    address: Term,
    access: Access,
}

impl<'e, M: Model<'e>> Step<'_, M, M::State> {
    fn word(&mut self, value: Value) -> Judged<Term> {
        self.model.read(self.run, place(self.side, value))
    }

    fn need(&mut self, need: Need) {
        self.run.need(self.model.judge(), self.side, need);
    }

    fn reach(
        &mut self,
        region: Region,
        (base, offset): (Value, i64),
        shape: (u32, u32),
        writes: bool,
    ) -> Judged<Reached> {
        let base = self.word(base)?;
        let address = self.model.judge().terms.offset(base, offset);
        let (space, address) = self.model.locate(self.side, region, address)?;
        let cell = Place::Memory(self.side, self.model.cell(region).expect("a region that has been located"));
        let access = Access::new(&mut self.model.judge().terms, space, address, shape, writes);
        self.need(Need::Access(access));
        Ok(Reached { cell, memory: self.model.read(self.run, cell)?, address, access })
    }

    /// Runs an instruction, unless it is an event.
    fn execute(&mut self, instr: &Instr) -> Judged<Option<Event>> {
        let (cell, memory) = match *instr {
            Instr::Call(ref call) => return Ok(Some(Event::Call(call.callee))),
            Instr::DeviceStore(ref store) => return Ok(Some(Event::Write(store.width.bits()))),
            Instr::Let(ref node) => return self.compute(node),
            Instr::Store(Store { width, region, address, offset, value, .. }) => {
                let to = self.reach(region, (address, offset), (width.bytes(), width.bytes()), true)?;
                let (word, terms) = (self.word(value)?, &mut self.model.judge().terms);
                (to.cell, words::store(terms, to.memory, to.address, width, word))
            }
            Instr::Copy(Copy { size, align, to_region, to, from_region, from, .. }) => {
                let to = self.reach(to_region, (to, 0), (size, align), true)?;
                let from = self.reach(from_region, (from, 0), (size, align), false)?;
                let apart =
                    self.model.are_apart(self.run, [(to_region, to.access), (from_region, from.access)]);
                self.need(Need::Fact(apart));
                (to.cell, self.model.copied([to.memory, to.address], [from.memory, from.address], size))
            }
            Instr::Clear(Clear { size, align, region, address, .. }) => {
                let (to, terms) =
                    (self.reach(region, (address, 0), (size, align), true)?, &mut self.model.judge().terms);
                let zeros = [terms.zero(sysi_smt::Sort::Memory), terms.word(0)];
                (to.cell, self.model.copied([to.memory, to.address], zeros, size))
            }
        };
        self.run.set(cell, Some(memory));
        Ok(None)
    }

    fn compute(&mut self, node: &Let) -> Judged<Option<Event>> {
        let mut operands = [Term::FALSE; 2];
        let (result, range) = match node.op {
            Op::DeviceLoad(ref load) => return Ok(Some(Event::Read(load.width.bits()))),
            Op::Const(Const { value }) => (self.model.judge().terms.word(value as u64), &None),
            Op::SlotAddress(SlotAddress { name }) => (self.model.slot_address(name)?, &None),
            Op::DataAddress(DataAddress { name }) => (self.model.data_address(name), &None),
            Op::Sext(Sext { width, operand }) => {
                operands[0] = self.word(operand)?;
                (words::extend(&mut self.model.judge().terms, width, operands[0]), &None)
            }
            Op::Float(Float { op, operands: ref values }) => {
                let words = self::values(self.model, self.run, self.side, values)?;
                (words::float(&mut self.model.judge().terms, op, &words), &None)
            }
            Op::Binary(Binary { op, lhs, rhs, ref range }) => {
                operands = [self.word(lhs)?, self.word(rhs)?];
                let defined = words::is_defined(&mut self.model.judge().terms, op, operands[1]);
                self.need(Need::Fact(defined));
                (self.model.judge().binary(op, operands[0], operands[1]), range)
            }
            Op::Load(Load { width, region, address, offset, ref range }) => {
                let from = self.reach(region, (address, offset), (width.bytes(), width.bytes()), false)?;
                operands = [from.memory, from.address];
                (words::load(&mut self.model.judge().terms, from.memory, from.address, width), range)
            }
        };
        if let Some(Range { lo, hi }) = *range {
            self.need(Need::Range(result, (lo, hi).into()));
        }
        let result = self.model.computed(self.run, (self.side, node), operands, result)?;
        self.run.set(place(self.side, node.value), Some(result));
        Ok(None)
    }
}
