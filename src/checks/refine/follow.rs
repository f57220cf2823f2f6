//! The module's side: it runs to the next point that the source must share, and proves on the way
//! that each instruction is defined.

use super::memory::{At, Space};
use super::state::{Checker, Cursor, Side};
use crate::ir::graph::sysi::*;
use crate::ir::graph::{Label, Value};
use crate::ir::{Diagnostic, Region, Width};
use crate::smt::{LinearSum, Sort, Term};
use crate::symbolic::{self, Judged};

#[derive(Clone, Copy)]
pub enum Point<'c> {
    /// A call or a device access. The cursor is past it.
    Event(&'c Instr),
    End(&'c Terminator),
    /// A loop head, or a block that other paths have yet to reach.
    Meeting(Label),
}

impl<'c> Checker<'c, '_> {
    pub fn catch_up(&mut self) -> Judged<Point<'c>> {
        let point = self.run_to_point()?;
        self.state.stretch = Default::default();
        Ok(point)
    }

    fn run_to_point(&mut self) -> Judged<Point<'c>> {
        loop {
            let (label, start) = match self.state.cursor {
                Cursor::Inside(label, start) => (label, start),
                Cursor::Before { label, arrivals, .. } => {
                    if arrivals < self.cfg.predecessors[label.index()].len()
                        || self.function.block(label).cut.is_some()
                    {
                        return Ok(Point::Meeting(label));
                    }
                    self.enter()?;
                    continue;
                }
            };
            let block = self.function.block(label);
            for (at, instr) in self.function.instrs[block.body].iter().enumerate().skip(start) {
                if !self.execute(instr)? {
                    self.state.cursor = Cursor::Inside(label, at + 1);
                    return Ok(Point::Event(instr));
                }
            }
            let Terminator::Jump(jump) = &block.end else { return Ok(Point::End(&block.end)) };
            self.state.cursor = self.along(&jump.to);
        }
    }

    pub fn along(&self, edge: &Edge) -> Cursor {
        Cursor::Before {
            label: edge.label,
            args: edge.args.iter().map(|&arg| self.word(arg)).collect(),
            arrivals: 1,
        }
    }

    /// Enters the block that the cursor is before.
    pub fn enter(&mut self) -> Judged {
        let Cursor::Before { label, ref args, .. } = self.state.cursor else {
            unreachable!("before a block")
        };
        if std::mem::replace(&mut self.entered[label.index()], true) {
            return Err(self
                .judge
                .failure(format!("the module comes back to {label}, and the source does not")));
        }
        self.function
            .block(label)
            .params
            .iter()
            .zip(args)
            .for_each(|(param, &arg)| self.words[param.index()] = arg);
        self.state.cursor = Cursor::Inside(label, 0);
        Ok(())
    }

    pub fn out_of_step(&self, source: &str, point: Point) -> Box<Diagnostic> {
        let module = match point {
            Point::Event(Instr::Call(call)) => format!("calls `{}`", call.callee),
            Point::Event(Instr::DeviceStore(store)) => {
                format!("writes {} bits to a device", store.width.bits())
            }
            Point::Event(Instr::Let(Let { op: Op::DeviceLoad(load), .. })) => {
                format!("reads {} bits from a device", load.width.bits())
            }
            Point::Event(_) => unreachable!("no other instruction is an event"),
            Point::End(Terminator::Return(_)) => "returns".into(),
            Point::End(Terminator::Unreachable(_)) => "reaches `unreachable`".into(),
            Point::End(Terminator::Switch(_)) => "has a `switch`".into(),
            Point::End(_) => "branches".into(),
            Point::Meeting(label) => format!("goes to {label}"),
        };
        self.judge.failure(format!("the source {source} where the module {module}"))
    }

    /// Gives `false` for an event, which is left to the source's side.
    fn execute(&mut self, instr: &Instr) -> Judged<bool> {
        match *instr {
            Instr::Call(_) | Instr::DeviceStore(_) | Instr::Let(Let { op: Op::DeviceLoad(_), .. }) => {
                return Ok(false);
            }
            Instr::Let(Let { value, ref op, .. }) => self.words[value.index()] = self.compute(value, op)?,
            Instr::Store(Store { width, region, address, offset, value, .. }) => {
                let at = self.access(region, address, offset, (width.bytes(), width.bytes()))?;
                let (memory, word) = (self.memory(Side::Module, region), self.word(value));
                let memory = symbolic::store(&mut self.judge.terms, memory, at, width, word);
                self.set_memory(Side::Module, region, memory);
            }
            Instr::Copy(Copy { size, align, to_region, to, from_region, from, .. }) => {
                let (to, from) = (
                    self.access(to_region, to, 0, (size, align))?,
                    self.access(from_region, from, 0, (size, align))?,
                );
                // Two places of one size are the same or disjoint.
                let are_places = self.source_reaches(to_region, to, (size, align))
                    && self.source_reaches(from_region, from, (size, align));
                if self.cell(to_region) == self.cell(from_region) && !are_places {
                    return Err(self
                        .judge
                        .failure(format!("a copy within `{to_region}` may overlap itself")));
                }
                let (memory, source) =
                    (self.memory(Side::Module, to_region), self.memory(Side::Module, from_region));
                let memory = self.judge.terms.copy_pieces([memory, to], [source, from], size);
                self.set_memory(Side::Module, to_region, memory);
            }
            Instr::Clear(Clear { size, align, region, address, .. }) => {
                let (to, memory) =
                    (self.access(region, address, 0, (size, align))?, self.memory(Side::Module, region));
                let zeros = [self.judge.terms.zero(Sort::Memory), self.constant(0)];
                let memory = self.judge.terms.copy_pieces([memory, to], zeros, size);
                self.set_memory(Side::Module, region, memory);
            }
        }
        Ok(true)
    }

    fn compute(&mut self, value: Value, op: &Op) -> Judged<Term> {
        let (word, range) = match *op {
            Op::Const(Const { value }) => return Ok(self.constant(value)),
            Op::SlotAddress(SlotAddress { name }) => return Ok(self.regions[&Region::Named(name)].base),
            Op::DataAddress(DataAddress { name }) => return Ok(self.data_address(name)),
            Op::Sext(Sext { width, operand }) => {
                let operand = self.word(operand);
                return Ok(symbolic::extend(&mut self.judge.terms, width, operand));
            }
            Op::Binary(Binary { op, lhs, rhs, ref range }) => {
                let (a, b) = (self.word(lhs), self.word(rhs));
                if op.is_division() {
                    let defined = symbolic::is_defined(&mut self.judge.terms, op, b);
                    self.judge.require(self.state.path, defined, || format!("{value} can divide by zero"))?;
                }
                (symbolic::binary(&mut self.judge.terms, op, a, b), range)
            }
            Op::Load(Load { width, region, address, offset, ref range }) => {
                (self.module_load(value, width, region, address, offset)?, range)
            }
            Op::DeviceLoad(_) => unreachable!("an event"),
        };
        if let &Some(Range { lo, hi }) = range {
            self.require_range(word, (lo, hi), || value.to_string())?;
        }
        Ok(word)
    }

    pub fn require_range(
        &mut self,
        word: Term,
        (lo, hi): (i64, i64),
        what: impl FnOnce() -> String,
    ) -> Judged {
        let is_assumed = self.state.stretch.ranges.contains(&(word, lo, hi));
        let goal =
            if is_assumed { Term::TRUE } else { symbolic::in_range(&mut self.judge.terms, word, lo, hi) };
        self.judge.require(self.state.path, goal, || format!("{} can leave the range {lo} to {hi}", what()))
    }

    fn module_load(
        &mut self,
        value: Value,
        width: Width,
        region: Region,
        address: Value,
        offset: i64,
    ) -> Judged<Term> {
        let (at, memory) = (
            self.access(region, address, offset, (width.bytes(), width.bytes()))?,
            self.memory(Side::Module, region),
        );
        let terms = &mut self.judge.terms;
        let bits = terms.load(memory, at, width.bytes());
        let is_written =
            self.state.stretch.reads.contains(&bits) || terms.is_const(at) && self.written.contains(&bits);
        if !is_written && terms.reachable(&[bits]).contains(&self.unwritten_byte) {
            return Err(self.judge.failure(format!(
                "{value} loads bytes of `{region}` that may differ from the source's, or be unwritten"
            )));
        }
        Ok(symbolic::extend(terms, width, bits))
    }

    /// An address as its region's memory knows it.
    pub fn offset_in(&mut self, region: Region, address: Term) -> Term {
        let mut sum: LinearSum = self.judge.terms.linear(address);
        sum.add(&self.judge.terms, &u128::MAX, self.regions[&region].base);
        self.judge.terms.sum(Sort::WORD, sum)
    }

    /// Whether the source's access at `at` shows the same offset of `region` to be accessible.
    fn vouches(&self, at: At, region: Region) -> bool {
        match (at.space, self.regions[&region].shape) {
            (Space::Region(own), _) => own == region,
            (Space::Temporary(_, size, align), Some(shape)) => size <= shape.0 && align <= shape.1,
            _ => false,
        }
    }

    fn source_reaches(&self, region: Region, offset: Term, (size, align): (u32, u32)) -> bool {
        let access = (At { space: Space::Region(region), offset }, size);
        self.state.stretch.accesses.get(&access).is_some_and(|&known| known >= align)
    }

    fn access(&mut self, region: Region, address: Value, offset: i64, shape: (u32, u32)) -> Judged<Term> {
        let address = self.judge.terms.offset(self.word(address), offset);
        let at = self.offset_in(region, address);
        self.require_inside(region, at, shape).map(|()| at)
    }

    /// Proves that an access is aligned and within a live object: it is at a fixed place in an
    /// object of known size, or the source makes it too.
    pub fn require_inside(&mut self, region: Region, offset: Term, (size, align): (u32, u32)) -> Judged {
        let fixed = self.judge.terms.as_bits(offset).zip(self.regions[&region].shape);
        let is_inside = fixed.is_some_and(|(at, whole)| {
            at + u128::from(size) <= whole.0.into() && at % u128::from(align) == 0 && align <= whole.1
        });
        let mut goal = Term::TRUE;
        if !is_inside && !self.source_reaches(region, offset, (size, align)) {
            let like = |&(&(at, bytes), &known): &(&(At, u32), &u32)| {
                bytes == size && known >= align && self.vouches(at, region)
            };
            let mut offsets: Vec<_> =
                self.state.stretch.accesses.iter().filter(like).map(|((at, _), _)| at.offset).collect();
            offsets.sort_unstable();
            if !offsets.contains(&offset) {
                let cases: Vec<_> = offsets.into_iter().map(|own| self.judge.terms.eq(own, offset)).collect();
                goal = self.judge.terms.any(cases);
            }
        }
        self.judge.require(self.state.path, goal, || {
            format!("the module reaches {size} bytes of `{region}` that the source does not")
        })
    }
}
