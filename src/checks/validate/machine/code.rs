//! Decodes one function from the file, and finds what each address in it refers to.
//!
//! Claim: the result is the same for an object and an executable, wherever the function lies.
//!
//! An object may let a linker shorten calls and addresses. A shortened one does the same but for
//! keeping its scratch register, which the check takes to be lost. Shortening moves the code after it,
//! so in such a function every distance to its own code must have a relocation to a label.

use object::elf;
use rustc_hash::FxHashMap;

use super::image::{Image, Location, Relocation};
use sysi_ir::graph::sysi::{self, Function, Instr, Let};
use sysi_ir::machine::hints::{Fact, FunctionHints};
use sysi_ir::{Name, Target};
use sysi_riscv::{FULL_SIZE, Flow, Inst, Op, Reg, Routine, decode_first, length_of, sign_extend};

/// With the [`Routine`]s, the functions that code may call although the module does not.
const HELPERS: [&str; 3] = ["memcpy", "memmove", "memset"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    /// This many bytes from the function's start.
    Own(u32),
    /// That of the first name that the function uses for it.
    Symbol(Name),
    /// One so low that another linker may have put it in an instruction as a number.
    Low(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Plain(Inst),
    /// `auipc` and `addi`, or what a linker has made of them.
    Address(Reg, Address),
    /// `jal`, or `auipc` through `scratch` and `jalr`.
    Jump {
        link: Reg,
        scratch: Option<Reg>,
        to: Address,
    },
    /// No instruction, or one that refers to something unknown.
    Invalid,
}

#[derive(Hash)]
pub struct Code {
    /// In order of address. A pair is one of them.
    pub instructions: Vec<Instruction>,
    /// Where each starts, and then where the last ends.
    pub offsets: Vec<u32>,
    /// Where those start that a linker may shorten.
    relaxable: Vec<u32>,
    /// Each symbol that the function may use and that the file has, in order.
    names: Vec<(Name, Address)>,
}

struct Reader<'r> {
    image: &'r Image<'r>,
    target: Target,
    space: usize,
    start: u64,
    bytes: &'r [u8],
    known: FxHashMap<Location, Name>,
    /// Those that no instruction has taken yet.
    relocations: FxHashMap<u64, Vec<Relocation>>,
    /// Whether a linker may move one part of the function against another.
    moves: bool,
    relaxable: Vec<u32>,
}

fn names_in(function: &Function, hints: &FunctionHints, target: Target) -> Vec<Name> {
    let named = function.each_instr().filter_map(|instr| match instr {
        Instr::Call(call) => Some(call.callee),
        Instr::Let(Let { op: sysi::Op::DataAddress(data), .. }) => Some(data.name),
        Instr::Let(Let { op: sysi::Op::Float(node), .. }) => {
            Routine::for_float(node.op, target).map(Routine::symbol)
        }
        Instr::Let(_) | Instr::Store(_) | Instr::Copy(_) | Instr::Clear(_) | Instr::DeviceStore(_) => None,
    });
    let tables = hints
        .blocks
        .iter()
        .flat_map(|block| &block.facts)
        .filter_map(|fact| if let Fact::Table(name, _) = fact { Some(*name) } else { None });
    let helpers = HELPERS
        .map(Name::new)
        .into_iter()
        .chain(Routine::all(target).chain(Routine::for_secrets(target)).map(Routine::symbol));
    let mut names: Vec<_> = named.chain(tables).chain(helpers).collect();
    names.sort_unstable();
    names.dedup();
    names
}

impl Code {
    /// An error completes a sentence about the function.
    pub fn read(
        image: &Image,
        function: &Function,
        hints: &FunctionHints,
        target: Target,
    ) -> Result<Code, String> {
        let symbol = image.symbol(function.name).ok_or("is missing from the file")?;
        let Location::At(space, start) = symbol.location else {
            return Err("is not defined in the file".into());
        };
        if (image.is_object || image.is_foreign) && function.exported && !symbol.is_global {
            return Err("is not exported".into());
        }
        let found = image.contents((space, start), symbol.size);
        let is_code = |(area, _): &(&super::image::Area, _)| {
            let align = target.instruction_alignment();
            area.is_executable
                && (!area.is_writable || image.is_foreign)
                && area.align >= align
                && start % align == 0
        };
        let (_, bytes) = found.filter(is_code).ok_or("does not lie in the file's code")?;
        let mut relocations = FxHashMap::<u64, Vec<Relocation>>::default();
        image
            .relocations_in((space, start), symbol.size)
            .for_each(|(at, it)| relocations.entry(at).or_default().push(it));
        let moves = relocations.values().flatten().any(|relocation| relocation.kind == elf::R_RISCV_RELAX);
        let (known, relaxable) = Default::default();
        let mut reader = Reader { image, target, space, start, bytes, known, relocations, moves, relaxable };
        let mut names = Vec::new();
        for name in names_in(function, hints, target) {
            let Some(symbol) = image.symbol(name) else { continue };
            reader.known.entry(symbol.location).or_insert(name);
            names.extend(reader.address(symbol.location).map(|address| (name, address)));
        }
        let (mut instructions, mut offsets, mut offset) = (Vec::new(), vec![0], 0);
        while let Some(&first) = bytes.get(offset as usize) {
            let instruction = reader.instruction(offset).unwrap_or(Instruction::Invalid);
            let is_pair = instruction != Instruction::Invalid
                && reader.decode(offset).is_some_and(|it| it.op == Op::Auipc);
            offset += if is_pair { 2 * FULL_SIZE } else { length_of(first) };
            instructions.push(instruction);
            offsets.push(u32::try_from(offset).map_err(|_| "is too long")?);
        }
        match reader.relocations.keys().min() {
            Some(at) => Err(format!(
                "has a relocation at {:+#x} that does not suit its instruction",
                at.wrapping_sub(start)
            )),
            None => Ok(Code { instructions, offsets, relaxable: reader.relaxable, names }),
        }
    }

    /// With a pair as two.
    pub fn instruction_count(&self) -> usize {
        self.offsets.windows(2).map(|span| u64::from(span[1] - span[0]).div_ceil(FULL_SIZE) as usize).sum()
    }

    /// Of the instruction of this index, or of the end.
    pub fn offset(&self, index: usize) -> u32 {
        self.offsets[index.min(self.instructions.len())]
    }

    /// The instruction that starts at this offset.
    pub fn index_at(&self, offset: i64) -> Option<usize> {
        self.offsets[..self.instructions.len()].binary_search(&offset.try_into().ok()?).ok()
    }

    /// Whether the distance between two offsets is the same however the function is linked.
    pub fn is_rigid(&self, a: u32, b: u32) -> bool {
        let before = |offset: u32| self.relaxable.partition_point(|&start| start < offset);
        before(a) == before(b)
    }

    pub fn address_of(&self, name: Name) -> Option<Address> {
        self.names.binary_search_by_key(&name, |&(name, _)| name).ok().map(|at| self.names[at].1)
    }
}

impl Reader<'_> {
    fn address(&self, location: Location) -> Option<Address> {
        match location {
            Location::At(space, at)
                if space == self.space && at.wrapping_sub(self.start) < self.bytes.len() as u64 =>
            {
                Some(Address::Own((at - self.start) as u32))
            }
            Location::At(_, at @ ..2048) if self.image.is_foreign => Some(Address::Low(at as u16)),
            Location::At(..) | Location::Undefined(_) => {
                self.known.get(&location).map(|&name| Address::Symbol(name))
            }
        }
    }

    fn wrapped(&self, address: u64) -> u64 {
        address & u64::MAX >> (64 - self.target.register_bits())
    }

    fn decode(&self, offset: u64) -> Option<Inst> {
        decode_first(self.bytes.get(offset as usize..)?, self.target)
            .filter(|inst| inst.op.float_width() <= self.target.floats())
    }

    fn size(&self, offset: u64) -> Option<u64> {
        self.bytes.get(offset as usize).map(|&first| length_of(first))
    }

    /// The instruction's relocation, if it has just one, of this kind, and whether that allows shortening.
    fn take(&mut self, offset: u64, kind: elf::RelocationType) -> Option<(Relocation, bool)> {
        let is_pair =
            matches!(kind, elf::R_RISCV_CALL_PLT | elf::R_RISCV_PCREL_HI20 | elf::R_RISCV_PCREL_LO12_I);
        let relax = Relocation { kind: elf::R_RISCV_RELAX, target: Location::nowhere(), has_addend: false };
        let found = match self.relocations.get(&(self.start + offset))?[..] {
            [only] if only.kind == kind => (only, false),
            [first, second] if is_pair && first.kind == kind && second == relax => (first, true),
            _ => return None,
        };
        self.relocations.remove(&(self.start + offset));
        Some(found)
    }

    /// What the instruction at `offset` refers to: by its relocation, or else by the distance in it.
    fn referent(
        &mut self,
        offset: u64,
        relocation: Option<(Relocation, bool)>,
        distance: i64,
    ) -> Option<Address> {
        let Some((relocation, is_relaxable)) = relocation else {
            let at = self.wrapped((self.start + offset).wrapping_add_signed(distance));
            let address = self.address(Location::At(self.space, at))?;
            // In an object, other code of the same section may be shortened too.
            let is_fixed = !self.image.is_object || !self.moves && matches!(address, Address::Own(_));
            return is_fixed.then_some(address);
        };
        self.relaxable.extend(is_relaxable.then_some(offset as u32));
        self.address(relocation.target).filter(|_| !relocation.has_addend)
    }

    fn instruction(&mut self, offset: u64) -> Option<Instruction> {
        let (first, is_full) = (self.decode(offset)?, self.size(offset)? == FULL_SIZE);
        if first.op == Op::Auipc {
            return self.pair(offset, first);
        }
        if first.op == Op::Addi && first.rs1 == Reg::GP && self.image.is_foreign {
            // Its start-up code is trusted to have set `gp`, which no proved code writes.
            let Location::At(_, base) = self.image.symbol(Name::new("__global_pointer$"))?.location else {
                return None;
            };
            let address = self.address(Location::At(0, self.wrapped(base.wrapping_add_signed(first.imm))))?;
            return Some(Instruction::Address(first.rd, address));
        }
        let kind = match (first.op == Op::Jal, first.op.flow() == Flow::Branch, is_full) {
            (true, _, true) => elf::R_RISCV_JAL,
            (true, _, false) => elf::R_RISCV_RVC_JUMP,
            (_, true, true) => elf::R_RISCV_BRANCH,
            (_, true, false) => elf::R_RISCV_RVC_BRANCH,
            (false, false, _) => return Some(Instruction::Plain(first)),
        };
        let relocation = self.take(offset, kind);
        match self.referent(offset, relocation, first.imm)? {
            to if first.op == Op::Jal => Some(Instruction::Jump { link: first.rd, scratch: None, to }),
            Address::Own(to) => {
                Some(Instruction::Plain(Inst { imm: i64::from(to) - offset as i64, ..first }))
            }
            Address::Symbol(_) | Address::Low(_) => None,
        }
    }

    fn pair(&mut self, offset: u64, first: Inst) -> Option<Instruction> {
        let next = offset + FULL_SIZE;
        let completes = |second: &Inst| second.rs1 == first.rd && first.rd != Reg::ZERO;
        let second = self.decode(next).filter(completes).filter(|_| self.size(next) == Some(FULL_SIZE))?;
        let distance = sign_extend((first.imm as u64) << 12, 32) + second.imm;
        if second.op == Op::Jalr {
            let relocation = self.take(offset, elf::R_RISCV_CALL_PLT);
            let to = self.referent(offset, relocation, distance)?;
            return Some(Instruction::Jump { link: second.rd, scratch: Some(first.rd), to });
        }
        let (high, low) =
            (self.take(offset, elf::R_RISCV_PCREL_HI20), self.take(next, elf::R_RISCV_PCREL_LO12_I));
        let here = Location::At(self.space, self.start + offset);
        let is_matched = match (high, low) {
            (Some((_, relaxes)), Some((low, also))) => {
                low.target == here && !low.has_addend && relaxes == also
            }
            (high, low) => high.is_none() && low.is_none(),
        };
        let is_address = is_matched && second.op == Op::Addi && second.rd == first.rd;
        Some(Instruction::Address(first.rd, self.referent(offset, high, distance).filter(|_| is_address)?))
    }
}
