//! The control and status registers of a hart with machine and user modes.

use super::Machine;
use super::pmp::Pmp;
use sysi_base::{Base, Extension, Platform, Target};
use sysi_riscv::csr::*;

// The fields of `mstatus`.
pub const MIE: u64 = 1 << 3;
pub const MPIE: u64 = 1 << 7;
pub const MPP: u64 = 3 << 11;
pub const MPRV: u64 = 1 << 17;
pub const TW: u64 = 1 << 21;

// The bits of `mie` and `mip`.
pub const SOFTWARE: u64 = 1 << 3;
pub const TIMER: u64 = 1 << 7;
pub const EXTERNAL: u64 = 1 << 11;

/// The low bits of `misa`: the base, user mode, and each extension of one letter that is simulated.
fn letters(target: Target) -> u64 {
    use Extension::*;
    let base = match target.base {
        Base::Rv64i | Base::Rv32i => b'i',
        Base::Rv32e => b'e',
    };
    let extensions = target.extensions.iter().filter_map(|extension| match extension {
        M | A | F | D | C => extension.as_str().bytes().next(),
        Zicond | Zmmul | Zba | Zbb | Zbs => None,
    });
    extensions.chain([base, b'u']).map(|letter| 1 << (letter - b'a')).sum()
}

#[derive(Default)]
pub struct Control {
    pub is_user: bool,
    pub status: u64,
    pub enabled: u64,
    pub vector: u64,
    pub exception_pc: u64,
    pub cause: u64,
    pub value: u64,
    pub pmp: Pmp,
    /// `fcsr`.
    pub float_status: u64,
    /// How many have been taken.
    pub exceptions: u64,
    pub interrupts: u64,
    scratch: u64,
    user_counters: u64,
    stopped_counters: u64,
    /// For `mcycle` and `minstret`, by counter number: the value if stopped, or else what to add to the count.
    counters: [u64; 3],
}

impl Control {
    pub fn new(platform: Platform) -> Control {
        let is_user = platform == Platform::Linux;
        let (user_counters, status) = if is_user { (7, MSTATUS_FS) } else { (0, 0) };
        Control { is_user, user_counters, status, ..Control::default() }
    }

    pub fn has_floats(&self) -> bool {
        self.status & MSTATUS_FS != 0
    }

    pub fn set_float_status(&mut self, value: u64) {
        (self.float_status, self.status) = (value & 0xFF, self.status | MSTATUS_FS);
    }

    pub fn accesses_as_user(&self) -> bool {
        self.is_user || self.status & (MPRV | MPP) == MPRV
    }
}

impl Machine<'_> {
    /// What counter `index` has counted before the present instruction; nothing if it is stopped.
    fn counted(&self, index: usize) -> u64 {
        let running = self.control.stopped_counters >> index & 1 == 0;
        if running { self.steps - 1 - if index == 2 { self.control.exceptions } else { 0 } } else { 0 }
    }

    fn counter(&self, index: usize) -> u64 {
        match index {
            0 | 2 => self.control.counters[index].wrapping_add(self.counted(index)),
            1 => self.time(),
            _ => 0,
        }
    }

    /// Makes `value` what the next instruction reads.
    fn set_counter(&mut self, index: usize, value: u64) {
        let running = self.control.stopped_counters >> index & 1 == 0;
        self.control.counters[index] = value.wrapping_sub(self.counted(index) + u64::from(running));
    }

    /// `None` if there is no such register, or the present mode may not read it.
    pub(super) fn read_control(&self, number: u16) -> Option<u64> {
        let (control, is_rv32) = (&self.control, self.bits() == 32);
        let index = usize::from(number & 31);
        if let FFLAGS..=FCSR = number {
            let fields = [control.float_status & 31, control.float_status >> 5, control.float_status];
            return control.has_floats().then_some(fields[usize::from(number - FFLAGS)]);
        }
        let is_dirty = u64::from(control.status & MSTATUS_FS == MSTATUS_FS);
        if control.is_user && (number & 0x300 != 0 || control.user_counters >> index & 1 == 0) {
            return None;
        }
        Some(match number {
            MSTATUS => control.status | is_dirty << (self.bits() - 1) | if is_rv32 { 0 } else { 2 << 32 },
            MISA => letters(self.target) | if is_rv32 { 1 << 30 } else { 2 << 62 },
            sysi_riscv::csr::MIE => control.enabled,
            MIP => self.raised_interrupts(),
            MTVEC => control.vector,
            MCOUNTEREN => control.user_counters,
            MCOUNTINHIBIT => control.stopped_counters,
            MSCRATCH => control.scratch,
            MEPC => control.exception_pc,
            MCAUSE => control.cause,
            MTVAL => control.value,
            0xB01 | 0xB81 => return None,
            MCYCLE..0xB20 | CYCLE..0xC20 => self.counter(index),
            MCYCLEH..0xBA0 | CYCLEH..0xCA0 if is_rv32 => self.counter(index) >> 32,
            PMPCFG0..PMPADDR0 if is_rv32 || number.is_multiple_of(2) => {
                let entries = self.pmp_entries(number).rev();
                entries.fold(0, |value, entry| value << 8 | u64::from(control.pmp.configuration(entry)))
            }
            PMPADDR0..0x3F0 => control.pmp.address(usize::from(number - PMPADDR0)),
            MSTATUSH | MENVCFGH if is_rv32 => 0,
            // There is nothing to delegate to or to translate, but start-up code often clears these.
            MEDELEG | MIDELEG | SATP => 0,
            MENVCFG | 0x323..0x340 | TSELECT..=TCONTROL | MVENDORID..=MCONFIGPTR => 0,
            _ => return None,
        })
    }

    fn pmp_entries(&self, number: u16) -> std::ops::Range<usize> {
        let first = usize::from(number - PMPCFG0) * 4;
        first..first + self.target.register_bytes() as usize
    }

    /// Writes a register that exists. `None` if it is read-only.
    pub(super) fn write_control(&mut self, number: u16, value: u64) -> Option<()> {
        let (value, index, pmp) = (self.unsigned(value), usize::from(number & 31), self.control.pmp.clone());
        let control = &mut self.control;
        match number {
            0xC00.. => return None,
            MSTATUS => {
                let mode = if value & MPP == MPP { MPP } else { 0 };
                control.status = value & (MIE | MPIE | MPRV | TW | MSTATUS_FS) | mode;
            }
            sysi_riscv::csr::MIE => {
                // No device raises the platform's own interrupts, from 16 up, but `--chaos` does.
                let own = !u64::MAX.unbounded_shl(self.board.file.interrupts) & !0xFFFF;
                control.enabled = value & (SOFTWARE | TIMER | EXTERNAL | own);
            }
            FFLAGS => control.set_float_status(control.float_status & !31 | value & 31),
            FRM => control.set_float_status(control.float_status & 31 | value << 5),
            FCSR => control.set_float_status(value),
            MTVEC => control.vector = value & !2,
            MCOUNTEREN => control.user_counters = value & 7,
            MSCRATCH => control.scratch = value,
            MEPC => control.exception_pc = value & !1,
            MCAUSE => control.cause = value,
            MTVAL => control.value = value,
            MCOUNTINHIBIT => {
                let counts = [0, 2].map(|index| (index, self.counter(index)));
                self.control.stopped_counters = value & 5;
                counts.into_iter().for_each(|(index, count)| self.set_counter(index, count));
            }
            MCYCLE | MINSTRET => {
                self.set_counter(index, self.counter(index) & !self.unsigned(u64::MAX) | value)
            }
            MCYCLEH | MINSTRETH => self.set_counter(index, self.unsigned(self.counter(index)) | value << 32),
            PMPCFG0..PMPADDR0 => {
                for (entry, byte) in self.pmp_entries(number).zip(value.to_le_bytes()) {
                    self.control.pmp.set_configuration(entry, byte);
                }
            }
            PMPADDR0..0x3F0 => control.pmp.set_address(usize::from(number - PMPADDR0), value),
            _ => {}
        }
        if pmp != self.control.pmp {
            self.forget();
        }
        Some(())
    }
}
