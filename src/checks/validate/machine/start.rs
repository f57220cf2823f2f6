//! Proves that a board which has been flashed with an image reaches `main` with its memory as the
//! image describes it, and with a stack that overlaps none of that. If the module has handlers, each interrupt
//! then leads to its own, and every other trap to the run-time's.
//!
//! Claim: the one run that is made stands for every real one. Start-up code takes no input, so it is simply run: from
//! the image's first byte, with only the flash known. RAM, the registers and the devices hold unknown values, and no
//! branch or address may depend on one.

use std::ops::Range;

use rustc_hash::FxHashMap;
use sysi_board::Memory;
use sysi_ir::abi::hardware::{handler_cause, handler_symbol};
use sysi_ir::graph::sysi::Module;

use super::image::{Image, Location};
use sysi_ir::{Name, Target};
use sysi_riscv::{Action, Inst, Op, Reg, csr, decode_first, length_of, sign_extend};

#[derive(Clone, Copy, Debug)]
pub struct Started {
    /// The bytes of RAM that it has copied or cleared.
    pub data: u64,
    /// The bytes of RAM below `sp` that nothing else has.
    pub stack: u64,
}

/// What the module needs of start-up that the image does not show.
#[derive(Default)]
pub struct Expected {
    /// The memory of each datum with an `at`, and whether it starts as zeros rather than as it is found.
    fixed: Vec<(Range<u64>, bool)>,
    in_ram: Vec<Name>,
    handlers: Vec<u32>,
    /// How many interrupts the processor has.
    causes: u32,
}

impl Expected {
    pub fn of(module: &Module, causes: u32) -> Expected {
        let fixed = module.data.iter().filter_map(|data| {
            let start = data.attributes.at?;
            Some((start..start.saturating_add(data.size.into()), data.writable && !data.attributes.noinit))
        });
        let functions = || module.functions.iter();
        Expected {
            fixed: fixed.collect(),
            in_ram: functions().filter(|it| it.attributes.in_ram).map(|it| it.name).collect(),
            handlers: functions().filter_map(|it| handler_cause(it.name)).collect(),
            causes,
        }
    }
}

/// Enough to copy a byte.
const STEPS_PER_BYTE: u64 = 16;
const OTHER_STEPS: u64 = 1 << 16;
const MOST_DATA: u64 = 1 << 28;
const BLOCK: u64 = 256;

struct Hart<'i> {
    image: &'i Image<'i>,
    target: Target,
    flash: Memory,
    /// RAM, and whatever else the image or the module has a part in.
    memories: Vec<Range<u64>>,
    /// `mtvec`, if it is known.
    vector: Option<u64>,
    /// Whether the floating-point unit has been turned on.
    has_floats: bool,
    registers: [Option<u64>; Reg::COUNT],
    /// For each byte of RAM that has been stored, its value if that is known.
    blocks: FxHashMap<u64, [Option<Option<u8>>; BLOCK as usize]>,
}

/// An error completes a sentence about the start-up code.
pub fn start_up(
    image: &Image,
    target: Target,
    flash: Memory,
    ram: Memory,
    expected: &Expected,
) -> Result<Started, String> {
    let mut flashed: Vec<Range<u64>> = Vec::new();
    for area in image.areas.values().filter(|area| !area.bytes.is_empty()) {
        let place = area.source..area.source.saturating_add(area.bytes.len() as u64);
        if !flash.holds(&place)
            || flashed.iter().any(|other| other.start < place.end && place.start < other.end)
        {
            return Err(format!(
                "is in an image whose part at {:#x} has no place of its own in flash",
                area.start
            ));
        }
        flashed.push(place);
    }
    let in_ram = || {
        image.areas.values().filter(|area| {
            area.source != area.start || area.bytes.len() as u64 != area.size || area.is_writable
        })
    };
    let fixed =
        |is_cleared| expected.fixed.iter().filter(move |it| it.1 == is_cleared).map(|it| it.0.clone());
    let data: u64 = in_ram().map(|area| area.size).chain(fixed(true).map(|it| it.end - it.start)).sum();
    let taken: Vec<_> = (image.reserved.iter().cloned())
        .chain(image.areas.values().map(|area| area.start..area.start + area.size))
        .chain(expected.fixed.iter().map(|it| it.0.clone()))
        .collect();
    let Some(Location::At(_, main)) = image.symbol(Name::new("main")).map(|symbol| symbol.location) else {
        return Err("has no `main` to call".into());
    };
    let (memories, registers) = ([&taken[..], &[ram.range()]].concat(), [None; Reg::COUNT]);
    let mut hart = Hart {
        image,
        target,
        flash,
        memories,
        vector: None,
        has_floats: false,
        registers,
        blocks: FxHashMap::default(),
    };
    hart.registers[Reg::ZERO.index()] = Some(0);
    let (mut pc, mut steps) = (flashed.iter().map(|place| place.start).min().unwrap_or(0), 0);
    while pc != main {
        steps += 1;
        let next = hart.step(pc).filter(|_| steps <= OTHER_STEPS + STEPS_PER_BYTE * data.min(MOST_DATA));
        pc = next.ok_or_else(|| format!("cannot be followed to `main`, at {pc:#x}"))?;
    }
    for area in in_ram() {
        let expected = |offset: u64| area.bytes.get(offset as usize).copied().unwrap_or(0);
        if let Some(offset) =
            (0..area.size).find(|&offset| hart.stored(area.start + offset) != Some(expected(offset)))
        {
            return Err(format!("does not give the byte at {:#x} its first value", area.start + offset));
        }
    }
    if let Some(address) = fixed(true).flatten().find(|&address| hart.stored(address) != Some(0)) {
        return Err(format!("does not clear the byte at {address:#x}"));
    }
    // What has room and is not loaded must survive a reset.
    let unloaded = image.reserved.iter().filter(|room| image.contents((0, room.start), 1).is_none());
    let kept: Vec<_> = unloaded.cloned().chain(fixed(false)).collect();
    if let Some(address) =
        hart.written().filter(|address| kept.iter().any(|room| room.contains(address))).min()
    {
        return Err(format!("writes the byte at {address:#x}, which is to survive a reset"));
    }
    if let Some(name) = expected
        .in_ram
        .iter()
        .find(|&&name| hart.address_of(name).is_some_and(|at| flash.range().contains(&at)))
    {
        return Err(format!("leaves `{name}` in flash"));
    }
    let is_top = |sp: &u64| {
        sp.is_multiple_of(target.stack_alignment().into()) && (ram.address..=ram.end()).contains(sp)
    };
    let sp = hart.registers[Reg::SP.index()]
        .map(|sp| hart.address(sp))
        .filter(is_top)
        .ok_or("does not put the stack in RAM")?;
    if !expected.handlers.is_empty() && hart.check_vector(expected).is_none() {
        return Err("does not lead each trap to its handler".into());
    }
    if target.floats().is_some() && !hart.has_floats {
        return Err("does not turn the floating-point unit on".into());
    }
    let floor =
        taken.iter().filter(|place| place.start < sp).map(|place| place.end).fold(ram.address, u64::max);
    Ok(Started { data, stack: sp.saturating_sub(floor) })
}

impl Hart<'_> {
    fn address(&self, register: u64) -> u64 {
        register & u64::MAX >> (64 - self.target.register_bits())
    }

    fn stored(&self, address: u64) -> Option<u8> {
        self.blocks.get(&(address / BLOCK))?[(address % BLOCK) as usize]?
    }

    fn written(&self) -> impl Iterator<Item = u64> {
        let bytes = self.blocks.iter().flat_map(|(&block, bytes)| (block * BLOCK..).zip(bytes));
        bytes.filter(|(_, byte)| byte.is_some()).map(|(address, _)| address)
    }

    fn address_of(&self, name: Name) -> Option<u64> {
        if let Location::At(_, address) = self.image.symbol(name)?.location { Some(address) } else { None }
    }

    /// In vectored mode an exception goes to the table's start, and interrupt N to 4N bytes on.
    fn check_vector(&mut self, expected: &Expected) -> Option<()> {
        let table = self.vector.filter(|vector| vector & 3 == 1)? - 1;
        let last = expected.handlers.iter().copied().fold(expected.causes.saturating_sub(1), u32::max);
        (0..=last).try_for_each(|cause| {
            let at = table + 4 * u64::from(cause);
            self.image.contents((0, at), 4).filter(|(area, _)| area.is_executable && !area.is_writable)?;
            if cause > 0 && expected.handlers.contains(&cause) {
                let jump = decode_first(&self.load(at, 4)?.to_le_bytes(), self.target)?;
                let to =
                    (jump.op == Op::Jal && jump.rd == Reg::ZERO).then(|| at.wrapping_add_signed(jump.imm))?;
                return (self.address(to) == self.address_of(handler_symbol(cause))?).then_some(());
            }
            // This one never returns, so the way there may change a register.
            let default = self.address_of("sysp_unhandled_trap".into())?;
            self.registers[1..].fill(None);
            std::iter::successors(Some(at), |&pc| self.step(pc)).take(4).any(|pc| pc == default).then_some(())
        })
    }

    fn byte(&self, address: u64) -> Option<u8> {
        let mut areas = self.image.areas.values();
        areas
            .find_map(|area| area.bytes.get(address.checked_sub(area.source)? as usize).copied())
            .or_else(|| self.stored(address))
    }

    fn load(&self, address: u64, size: u8) -> Option<u64> {
        (0..size.into())
            .rev()
            .try_fold(0, |value, at| Some(value << 8 | u64::from(self.byte(address.checked_add(at)?)?)))
    }

    /// What is in no memory is a device's.
    fn store(&mut self, address: u64, size: u8, value: Option<u64>) -> Option<()> {
        for (at, address) in (address..address.checked_add(size.into())?).enumerate() {
            if self.flash.range().contains(&address) {
                return None;
            } else if self.memories.iter().any(|memory| memory.contains(&address)) {
                let block = self.blocks.entry(address / BLOCK).or_insert([None; BLOCK as usize]);
                block[(address % BLOCK) as usize] = Some(value.map(|value| value.to_le_bytes()[at]));
            }
        }
        Some(())
    }

    /// Gives the address of the next instruction, if that is known.
    fn step(&mut self, pc: u64) -> Option<u64> {
        let length = length_of(self.byte(pc)?);
        let Inst { op, rd, rs1, rs2, imm, .. } =
            decode_first(&self.load(pc, length as u8)?.to_le_bytes(), self.target)
                .filter(|inst| inst.op.float_width().is_none())?;
        let (a, bits, upper) =
            (self.registers[rs1.index()], self.target.register_bits(), sign_extend((imm as u64) << 12, 32));
        let b = if op.has_rs2() { self.registers[rs2.index()] } else { Some(imm as u64) };
        let (address, mut next) = (a.map(|a| self.address(a.wrapping_add_signed(imm))), pc + length);
        let result = match op.action() {
            Action::Compute(alu) => a.zip(b).map(|(a, b)| alu.apply(a, b, bits)),
            Action::ComputeWord(alu) => a.zip(b).map(|(a, b)| alu.apply(a, b, 32)),
            Action::Upper => Some(upper as u64),
            Action::UpperPc => Some(pc.wrapping_add_signed(upper)),
            Action::Load(size) => {
                self.load(address?, size).map(|value| sign_extend(value, 8 * u32::from(size)) as u64)
            }
            Action::LoadUnsigned(size) => self.load(address?, size),
            Action::Store(size) => return self.store(address?, size, b).map(|()| next),
            Action::Branch(condition) => {
                return Some(if condition.holds(a?, b?) {
                    self.address(pc.wrapping_add_signed(imm))
                } else {
                    next
                });
            }
            Action::JumpAndLink => {
                Some(std::mem::replace(&mut next, self.address(pc.wrapping_add_signed(imm))))
            }
            Action::JumpAndLinkRegister => Some(std::mem::replace(&mut next, address? & !1)),
            // Only the first hart runs the program.
            Action::CsrSet if imm == csr::MHARTID.into() && rs1 == Reg::ZERO => Some(0),
            Action::CsrWrite if imm == csr::MTVEC.into() && op.has_rs1() => {
                self.vector = a.map(|a| self.address(a));
                None
            }
            Action::CsrSet if imm == csr::MSTATUS.into() && op.has_rs1() && a? & !csr::MSTATUS_FS == 0 => {
                self.has_floats |= a? != 0;
                None
            }
            Action::System if matches!(op, Op::Fence | Op::FenceI) => None,
            Action::ComputeUnsignedWord(_)
            | Action::Float(_)
            | Action::Constant
            | Action::Address
            | Action::Extend(_)
            | Action::ExtendUnsigned(_)
            | Action::Call
            | Action::TailCall
            | Action::LoadReserved(_)
            | Action::StoreConditional(_)
            | Action::Atomic(..)
            | Action::CsrWrite
            | Action::CsrSet
            | Action::CsrClear
            | Action::System => return None,
        };
        if rd != Reg::ZERO {
            self.registers[rd.index()] = result.map(|value| self.target.wrap(value as i64) as u64);
        }
        Some(next)
    }
}
