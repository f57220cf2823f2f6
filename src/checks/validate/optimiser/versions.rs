//! Two versions of a function, as the sides of a simulation.
//!
//! Claim: both run by the meaning of the IR, from the same arguments and memory. Each region is a memory of
//! its own, which `refine` has proved of the first version. At a call, a device access or a return, the
//! two have the same operands and the same contents in each region that the outside can reach. So whatever
//! happens outside is the same for both, and each function stands alone.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use sysi_ir::abi::{Interface, Word};
use sysi_ir::graph::hints::Hints;
use sysi_ir::graph::sysi::*;
use sysi_ir::graph::{Label, Value};
use sysi_ir::relation::Place;
use sysi_ir::relation::Side::{self, After, Before};
use sysi_ir::{BinOp, Mode, Name, Region, Width};
use sysi_simulation::ir::{self, Model, Next};
use sysi_simulation::{Access, Judge, Judged, Sides, Stop, whole_word, words};
use sysi_smt::{Sort, Term};

use super::World;

type Run = sysi_simulation::Run<()>;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// The caller can see it.
    Outer,
    Slot(Term),
    /// A slot that only the old function has.
    Dropped(Term),
}

pub struct Versions<'c, 'e> {
    judge: &'c mut Judge<'e>,
    world: &'c World<'c>,
    own: &'c Interface,
    functions: [&'c Function; 2],
    /// They choose only among terms that are equal, and whether bounds are kept.
    hints: &'c Hints,
    /// A `shared` parameter's is not among them.
    regions: IndexMap<Region, Kind, FxBuildHasher>,
    data: FxHashMap<Name, Term>,
    /// The bytes at the address of each constant.
    constants: FxHashMap<Term, &'static [u8]>,
    /// The unknown that stands for each opaque value's term.
    stand_ins: FxHashMap<Term, Term>,
    /// The result that each old comparison last had, and what it compared.
    comparisons: FxHashMap<Value, (Term, BinOp, [Term; 2])>,
}

fn is_well_formed(function: &Function) -> bool {
    let fits = |edge: &&Edge| {
        let target = function.blocks.get(edge.label.index());
        edge.label != Label::ENTRY && target.is_some_and(|it| it.params.len() == edge.args.len())
    };
    let is_placed =
        |(at, block): (usize, &PooledBlock)| block.label.index() == at && block.end.edges().iter().all(fits);
    !function.blocks.is_empty() && function.blocks.iter().enumerate().all(is_placed)
}

impl<'c, 'e> Versions<'c, 'e> {
    pub fn new(
        judge: &'c mut Judge<'e>,
        world: &'c World,
        functions @ [old, new]: [&'c Function; 2],
        hints: &'c Hints,
    ) -> Judged<Self> {
        if !is_well_formed(new) || old.blocks[0].params.len() != new.blocks[0].params.len() {
            return Err(judge.failure("the new blocks are not well formed"));
        }
        judge.reads_past_writes = hints.reads_past_writes;
        let own = &world.interfaces[old.name];
        let lent = own.convention.lent().map(|lent| Region::Named(lent.name));
        let outer = [Region::Heap, Region::Shared, Region::Const]
            .into_iter()
            .chain(lent.filter(|&it| !own.is_shared(it)));
        let (regions, (data, constants, stand_ins, comparisons)) =
            (outer.map(|it| (it, Kind::Outer)).collect(), Default::default());
        let mut this = Versions {
            judge,
            world,
            own,
            functions,
            hints,
            regions,
            data,
            constants,
            stand_ins,
            comparisons,
        };
        let mut kept: FxHashMap<Name, &Slot> = new.slots.iter().map(|slot| (slot.name, slot)).collect();
        let mut is_sound = kept.len() == new.slots.len();
        for slot in &old.slots {
            let (region, base) = (Region::Named(slot.name), this.judge.unknown(slot.name, Sort::WORD));
            let now = kept.remove(&slot.name);
            is_sound &= this.cell(region).is_none();
            this.regions.insert(region, if now.is_some() { Kind::Slot(base) } else { Kind::Dropped(base) });
            if let Some(&Slot { size, align, .. }) = now {
                is_sound &= size == slot.size && align >= slot.align && matches!(align, 1 | 2 | 4 | 8 | 16);
                this.add_lasting(region, base, (size, align), true);
            }
        }
        if is_sound && kept.is_empty() {
            Ok(this)
        } else {
            Err(this.judge.failure("a slot is new, or has changed"))
        }
    }

    fn add_lasting(&mut self, region: Region, address: Term, shape: (u32, u32), writes: bool) {
        let space = self.cell(region).expect("a region of the function");
        let access = Access::new(&mut self.judge.terms, space, address, shape, writes);
        self.judge.lasting.entry(space).or_default().add(access);
    }

    fn usable(&self, side: Side, region: Region) -> Judged<usize> {
        let cell =
            self.cell(region).ok_or_else(|| self.judge.failure(format!("there is no region `{region}`")))?;
        if side == After && matches!(self.regions[cell], Kind::Dropped(_)) {
            return Err(self.judge.failure(format!("`{region}` is used, but its slot is gone")));
        }
        Ok(cell)
    }

    /// An unknown argument or result.
    fn fresh_word(&mut self, run: &mut Run, value: Value, word: &Word) -> Term {
        let bits = self.judge.unknown(value, Sort::Bits(word.width.bits() as u8));
        let term = words::extend(&mut self.judge.terms, word.width, bits);
        self.narrow(run, term, word.range.into());
        if word.range != word.width.range() {
            let fact = self.judge.in_range(term, word.range.into());
            run.path = self.judge.assume(run.path, fact);
        }
        term
    }

    fn narrow(&self, run: &mut Run, word: Term, bounds: sysi_ir::Bounds) {
        if self.hints.follows_bounds {
            run.narrow(&self.judge.terms, word, bounds);
        }
    }

    fn unknown_contents(&mut self, cell: usize) -> Term {
        self.judge.unknown(self.regions.get_index(cell).map(|(region, _)| region), Sort::Memory)
    }

    /// The same unknown contents on both sides.
    fn forget(&mut self, run: &mut Run, cell: usize) {
        let contents = self.unknown_contents(cell);
        run.memory.iter_mut().for_each(|memory| memory.set(cell, contents));
    }

    /// Proves that a region has the same contents on both sides, which then share one term for it.
    fn same_contents(&mut self, run: &mut Run, cell: usize) -> Judged {
        let (old, new) =
            (self.read(run, Place::Memory(Before, cell))?, self.read(run, Place::Memory(After, cell))?);
        if !old.is_spelt_like(new) {
            let (region, _) = self.regions.get_index(cell).expect("a region");
            let has_holes = self.hints.holes.iter().any(|hole| hole.region == *region);
            let pair =
                [old, new].map(|it| if has_holes { self.judge.terms.without_overwritten(it) } else { it });
            self.judge.same_unless_identical(run.path, pair, || format!("the memory of `{region}`"))?;
            run.set(Place::Memory(After, cell), Some(old));
        }
        Ok(())
    }

    /// What a load gives, from a memory in which each hole that it is shown to miss is cleared. Both sides then build one term.
    fn load_past_holes(
        &mut self,
        run: &mut Run,
        load: &Load,
        [mut memory, address]: [Term; 2],
    ) -> Judged<Term> {
        for hole in self.hints.holes.iter().filter(|hole| hole.region == load.region) {
            let (start, size) = (whole_word(self, run, &hole.address)?, u32::from(hole.size.clamp(1, 8)));
            if self.judge.are_apart(run.path, (start, size.into()), (address, load.width.bytes().into()))? {
                let zeros = self.judge.terms.bits(8 * size, 0);
                memory = self.judge.terms.store(memory, start, zeros);
            }
        }
        let memory = self.judge.terms.without_overwritten(memory);
        Ok(words::load(&mut self.judge.terms, memory, address, load.width))
    }

    /// What a load gives from a fixed place among the bytes of a constant.
    fn constant_at(&mut self, address: Term, width: Width) -> Option<Term> {
        let (base, offset) = self.judge.terms.split_constant(address);
        let (&start, &data) = self.constants.get_key_value(&base)?;
        let spelt = self.judge.terms.offset(start, offset as i64);
        self.judge.are_identical(spelt, address).then_some(())?;
        let bytes = data.get(usize::try_from(offset).ok()?..)?.get(..width.bytes() as usize)?;
        let bits = self
            .judge
            .terms
            .bits(width.bits(), bytes.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)));
        Some(words::extend(&mut self.judge.terms, width, bits))
    }

    fn same_operands(
        &mut self,
        run: &mut Run,
        [old, new]: [&[&Value]; 2],
        what: impl Fn(usize) -> String,
    ) -> Judged {
        if old.len() != new.len() {
            return Err(self.judge.failure("a call or a return has another number of words"));
        }
        for (at, (&&old, &&new)) in old.iter().zip(new).enumerate() {
            let pair = [self.read(run, ir::place(Before, old))?, self.read(run, ir::place(After, new))?];
            self.judge.same(run.path, pair, || what(at))?;
        }
        Ok(())
    }

    /// The unknown results of a call or a device access, and what it leaves in memory.
    fn outcome(&mut self, run: &mut Run, events: [&Instr; 2]) -> Judged<SmallVec<[Term; 2]>> {
        Ok(match events {
            [Instr::Call(old), Instr::Call(new)]
                if (&old.lends, old.results.len()) == (&new.lends, new.results.len()) =>
            {
                let callee = &self.world.interfaces[old.callee];
                for region in callee.changes(&old.lends) {
                    self.forget(run, self.usable(After, region)?);
                }
                old.results
                    .iter()
                    .zip(&callee.convention.results)
                    .map(|(&value, word)| self.fresh_word(run, value, word))
                    .collect()
            }
            [
                Instr::Let(Let { op: Op::DeviceLoad(old), .. }),
                Instr::Let(Let { op: Op::DeviceLoad(new), .. }),
            ] if old.width == new.width => {
                let term = words::fresh(&mut self.judge.terms, old.width);
                self.narrow(run, term, old.width.range().into());
                smallvec::smallvec![term]
            }
            [Instr::DeviceStore(old), Instr::DeviceStore(new)] if old.width == new.width => SmallVec::new(),
            _ => return Err(self.judge.failure("the next call or device access differs")),
        })
    }

    /// Learns bounds from the way that the old function takes at a branch.
    fn bound_test(&mut self, run: &mut Run, test: Value, holds: bool) -> Judged {
        let (word, zero) = (self.read(run, ir::place(Before, test))?, (0, 0).into());
        let terms = &self.judge.terms;
        run.narrow(terms, word, if holds { run.bounds_of(terms, word).without(zero) } else { zero });
        if let Some(&(_, op, [a, b])) = self.comparisons.get(&test).filter(|it| it.0 == word) {
            let (x, y) = run.bounds_of(terms, a).compared(op, run.bounds_of(terms, b), holds);
            run.narrow(terms, a, x);
            run.narrow(terms, b, y);
        }
        Ok(())
    }
}

impl<'e> Sides<'e> for Versions<'_, 'e> {
    type State = ();
    const HAS_TRUE_ADDRESSES: bool = true;

    fn judge(&mut self) -> &mut Judge<'e> {
        self.judge
    }

    fn start(&mut self) -> Judged<Run> {
        let (mut run, own) = (Run::default(), self.own);
        (0..self.regions.len()).for_each(|cell| run.memory[0].set(cell, self.unknown_contents(cell)));
        run.memory[1] = run.memory[0].clone();
        for (at, word) in own.convention.arguments.iter().enumerate() {
            let [old, new] = self.functions.map(|it| it.blocks[0].params[at]);
            let term = self.fresh_word(&mut run, old, word);
            if let Some((lent, shape)) = word.lent.zip(own.extents[at]) {
                self.add_lasting(Region::Named(lent.name), term, shape, lent.mode == Mode::Mut);
            }
            self.judge.inputs.push((old.to_string(), term));
            run.set(ir::place(Before, old), Some(term));
            run.set(ir::place(After, new), Some(term));
        }
        Ok(run)
    }

    fn step(&mut self, run: &mut Run, side: Side) -> Judged<Stop> {
        ir::step(self, run, side, self.functions[side as usize])
    }

    fn take(&mut self, run: &mut Run, side: Side, edge: usize) -> Judged {
        let function = self.functions[side as usize];
        if let Next::End(Terminator::Br(br)) = ir::next(function, run.at[side as usize])
            && side == Before
            && self.hints.follows_bounds
            && br.then != br.otherwise
        {
            self.bound_test(run, br.test, edge == 0)?;
        }
        ir::take(self, run, side, function, edge)
    }

    fn meet(&mut self, run: &mut Run) -> Judged<bool> {
        match [0, 1].map(|side| ir::next(self.functions[side], run.at[side])) {
            [Next::Instr(old), Next::Instr(new)] => {
                let what = |at| format!("operand {} of a call or device access", at + 1);
                self.same_operands(run, [&old.operands(), &new.operands()], what)?;
                for region in new.regions().into_iter().chain([Region::Heap, Region::Shared]) {
                    self.same_contents(run, self.usable(After, region)?)?;
                }
                let results = self.outcome(run, [old, new])?;
                ir::resume(run, Before, old, &results);
                ir::resume(run, After, new, &results);
                Ok(true)
            }
            [Next::End(old), Next::End(new)] => {
                self.same_operands(run, [&old.operands(), &new.operands()], |_| "the result".into())?;
                let outer = self.regions.values().take_while(|&&kind| kind == Kind::Outer).count();
                (0..outer).try_for_each(|cell| self.same_contents(run, cell)).map(|()| false)
            }
            _ => unreachable!("both sides are at one kind of event"),
        }
    }

    fn unknown(&mut self, _: &mut Run, place: Place) -> Option<Term> {
        Some(if let Place::Memory(_, cell) = place {
            self.unknown_contents(cell)
        } else {
            self.judge.unknown(place, Sort::WORD)
        })
    }

    fn load(&mut self, run: &Run, width: Width, region: Region, address: Term) -> Judged<Term> {
        let memory = run.get(Place::Memory(Before, self.usable(Before, region)?));
        let memory = memory.ok_or_else(|| self.judge.failure("a hint reads memory that is forgotten"))?;
        Ok(words::load(&mut self.judge.terms, memory, address, width))
    }
}

impl<'e> Model<'e> for Versions<'_, 'e> {
    fn cell(&self, region: Region) -> Option<usize> {
        let shared =
            || self.own.is_shared(region).then(|| self.regions.get_index_of(&Region::Shared)).flatten();
        self.regions.get_index_of(&region).or_else(shared)
    }

    fn locate(&mut self, side: Side, region: Region, address: Term) -> Judged<(usize, Term)> {
        Ok((self.usable(side, region)?, address))
    }

    fn slot_address(&mut self, name: Name) -> Judged<Term> {
        match self.regions.get(&Region::Named(name)) {
            Some(&(Kind::Slot(address) | Kind::Dropped(address))) => Ok(address),
            Some(Kind::Outer) | None => Err(self.judge.failure(format!("there is no slot `{name}`"))),
        }
    }

    fn data_address(&mut self, name: Name) -> Term {
        if let Some(&address) = self.data.get(&name) {
            return address;
        }
        let address = self.judge.unknown(name, Sort::WORD);
        self.data.insert(name, address);
        if let Some(data) = self.world.data.get(&name).filter(|data| !data.writable) {
            self.add_lasting(Region::Const, address, (data.size, data.align), false);
            self.constants.insert(address, data.bytes.as_slice());
        }
        address
    }

    fn copied(&mut self, [memory, to]: [Term; 2], [source, from]: [Term; 2], size: u32) -> Term {
        let size = self.judge.terms.word(size.into());
        self.judge.terms.copy(memory, to, source, from, size)
    }

    /// A slot lies apart from every other region. Else nothing is known of this fact, so only the same copy on the old side shows it.
    fn are_apart(&mut self, _: &Run, [(_, to), (_, from)]: [(Region, Access); 2]) -> Term {
        if to.space != from.space && self.regions[to.space] != Kind::Outer {
            return Term::TRUE;
        }
        let terms = &mut self.judge.terms;
        let operands = [
            terms.offset(to.base, to.offset),
            terms.offset(from.base, from.offset),
            terms.word(to.size.into()),
        ];
        terms.apply(0, &operands, Sort::Bool)
    }

    fn computed(
        &mut self,
        run: &mut Run,
        (side, node): (Side, &Let),
        operands: [Term; 2],
        mut result: Term,
    ) -> Judged<Term> {
        if let Op::Load(load) = &node.op
            && self.hints.holes.iter().any(|hole| hole.region == load.region)
        {
            result = self.load_past_holes(run, load, operands)?;
        }
        if let Op::Load(Load { region: Region::Const, width, .. }) = node.op
            && self.hints.reads_constants
        {
            result = self.constant_at(operands[1], width).unwrap_or(result);
        }
        let terms = &mut self.judge.terms;
        if self.hints.opaque.contains(&node.value) && !terms.is_const(result) {
            result = *self.stand_ins.entry(result).or_insert_with(|| terms.fresh(Sort::WORD));
        }
        if let Some(bits) = node.op.stated_bits().filter(|_| self.hints.narrows_by_facts) {
            result = terms.extend_low(result, bits, false);
        }
        if side == Before && self.hints.follows_bounds {
            run.narrow(terms, result, node.op.bounds(|at| run.bounds_of(terms, operands[at])));
            if let Op::Binary(Binary { op, .. }) = node.op
                && op.is_comparison()
            {
                self.comparisons.insert(node.value, (result, op, operands));
            }
        }
        Ok(result)
    }
}
