//! Decodes one function from the file, and finds what each address in it refers to. The result is
//! the same for an object and an executable, wherever the function lies.

use object::elf;
use rustc_hash::FxHashMap;

use super::image::{Image, Location, Relocation};
use crate::ir::Name;
use crate::ir::graph::sysi::{self, Function, Instr, Let};
use crate::ir::machine::hints::{Fact, FunctionHints};
use crate::riscv::{Inst, Op, Reg, decode, sign_extend};

/// The functions that code may call although the module does not.
pub const HELPERS: [&str; 7] =
    ["memcpy", "memmove", "memset", "sysi_div", "sysi_divu", "sysi_rem", "sysi_remu"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    /// This many bytes from the function's start.
    Own(u32),
    /// That of the first name that the function uses for it.
    Symbol(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    Plain(Inst),
    /// `auipc` and `addi`.
    Address(Reg, Address),
    /// `jal`, or `auipc` through `scratch` and `jalr`.
    Jump {
        link: Reg,
        scratch: Option<Reg>,
        to: Address,
    },
    /// The second of a pair, no instruction, or one that refers to something unknown.
    Invalid,
}

#[derive(Hash)]
pub struct Code {
    /// One for every four bytes.
    pub instructions: Vec<Instruction>,
    /// Each symbol that the function may use and that the file has, in order.
    names: Vec<(Name, Address)>,
}

struct Reader<'r> {
    image: &'r Image<'r>,
    space: usize,
    start: u64,
    bytes: &'r [u8],
    known: FxHashMap<Location, Name>,
    /// Those that no instruction has taken yet.
    relocations: FxHashMap<u64, Relocation>,
}

fn names_in(function: &Function, hints: &FunctionHints) -> Vec<Name> {
    let named = function.blocks.iter().flat_map(|block| &block.body).filter_map(|instr| match instr {
        Instr::Call(call) => Some(call.callee),
        Instr::Let(Let { op: sysi::Op::DataAddress(data), .. }) => Some(data.name),
        _ => None,
    });
    let tables = hints
        .blocks
        .iter()
        .flat_map(|block| &block.facts)
        .filter_map(|fact| if let Fact::Table(name, _) = fact { Some(*name) } else { None });
    let mut names: Vec<_> = named.chain(tables).chain(HELPERS.map(Name::new)).collect();
    names.sort_unstable();
    names.dedup();
    names
}

impl Code {
    /// An error completes a sentence about the function.
    pub fn read(image: &Image, function: &Function, hints: &FunctionHints) -> Result<Code, String> {
        let symbol = image.symbol(function.name).ok_or("is missing from the file")?;
        let Location::At(space, start) = symbol.location else {
            return Err("is not defined in the file".into());
        };
        if image.is_object && function.exported && !symbol.is_global {
            return Err("is not exported".into());
        }
        let found = image.contents((space, start), symbol.size);
        let is_code = |(area, _): &(&super::image::Area, _)| {
            area.is_executable && !area.is_writable && area.align >= 4 && start % 4 == 0
        };
        let (_, bytes) = found.filter(is_code).ok_or("does not lie in the file's code")?;
        let relocations = image.relocations_in((space, start), symbol.size).collect();
        let mut reader = Reader { image, space, start, bytes, known: FxHashMap::default(), relocations };
        let mut names = Vec::new();
        for name in names_in(function, hints) {
            let Some(symbol) = image.symbol(name) else { continue };
            reader.known.entry(symbol.location).or_insert(name);
            names.extend(reader.address(symbol.location).map(|address| (name, address)));
        }
        let mut instructions = Vec::new();
        while instructions.len() < bytes.len() / 4 {
            let instruction = reader.instruction(instructions.len()).unwrap_or(Instruction::Invalid);
            instructions.extend(
                std::iter::once(instruction).chain(instruction.is_pair().then_some(Instruction::Invalid)),
            );
        }
        match reader.relocations.keys().min() {
            Some(at) => Err(format!(
                "has a relocation at {:+#x} that does not suit its instruction",
                at.wrapping_sub(start)
            )),
            None => Ok(Code { instructions, names }),
        }
    }

    pub fn address_of(&self, name: Name) -> Option<Address> {
        self.names.binary_search_by_key(&name, |&(name, _)| name).ok().map(|at| self.names[at].1)
    }
}

impl Instruction {
    pub fn is_pair(self) -> bool {
        matches!(self, Instruction::Address(..) | Instruction::Jump { scratch: Some(_), .. })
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
            _ => self.known.get(&location).map(|&name| Address::Symbol(name)),
        }
    }

    fn decode(&self, index: usize) -> Option<Inst> {
        decode(u32::from_le_bytes(*self.bytes.get(4 * index..)?.first_chunk()?), self.image.target)
    }

    /// The target of the relocation of this kind, if the instruction has one.
    fn take(&mut self, pc: u64, kind: elf::RelocationType) -> Option<Location> {
        self.relocations.get(&pc).filter(|relocation| relocation.kind == kind)?;
        self.relocations.remove(&pc).map(|relocation| relocation.target)
    }

    fn relative(&self, pc: u64, distance: i64) -> Location {
        let unused = 64 - 8 * self.image.target.register_bytes();
        Location::At(self.space, pc.wrapping_add_signed(distance) << unused >> unused)
    }

    fn instruction(&mut self, index: usize) -> Option<Instruction> {
        let (first, pc) = (self.decode(index)?, self.start + 4 * index as u64);
        if first.op == Op::Jal {
            let to = self.take(pc, elf::R_RISCV_JAL).unwrap_or(self.relative(pc, first.imm));
            return Some(Instruction::Jump { link: first.rd, scratch: None, to: self.address(to)? });
        }
        if first.op != Op::Auipc {
            return Some(Instruction::Plain(first));
        }
        let second =
            self.decode(index + 1).filter(|second| second.rs1 == first.rd && first.rd != Reg::ZERO)?;
        let unrelocated = self.relative(pc, sign_extend((first.imm as u64) << 12, 32) + second.imm);
        match second.op {
            Op::Jalr => {
                let relocated = self.take(pc, elf::R_RISCV_CALL_PLT);
                Some(Instruction::Jump {
                    link: second.rd,
                    scratch: Some(first.rd),
                    to: self.address(relocated.unwrap_or(unrelocated))?,
                })
            }
            Op::Addi if second.rd == first.rd => {
                let to = match (
                    self.take(pc, elf::R_RISCV_PCREL_HI20),
                    self.take(pc + 4, elf::R_RISCV_PCREL_LO12_I),
                ) {
                    (Some(to), Some(high)) if high == Location::At(self.space, pc) => to,
                    (None, None) => unrelocated,
                    _ => return None,
                };
                Some(Instruction::Address(first.rd, self.address(to)?))
            }
            _ => None,
        }
    }
}
