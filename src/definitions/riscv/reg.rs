//! Registers, and sets of them.
//!
//! Claim: each register is one bit of a set, since there are 64 and no other number can be made.

use std::fmt;
use std::ops::{BitAnd, BitOr, Sub};

/// An integer register, or from number 32 up a floating-point one, as DWARF numbers them.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(u8);

const NAMES: [&str; Reg::COUNT] = [
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5", "a6",
    "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6", "ft0", "ft1",
    "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5", "fa6",
    "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10",
    "ft11",
];

sysi_base::keywords! {
    /// The two files of registers.
    pub enum Class { Integer = "integer", Float = "floating-point" }
}

impl Class {
    /// The register that the low five bits of `number` name.
    pub const fn register(self, number: u32) -> Reg {
        Reg(self as u8 * 32 + (number & 31) as u8)
    }

    pub const fn registers(self) -> RegSet {
        RegSet(0xFFFF_FFFF << (32 * self as u32))
    }
}

impl Reg {
    pub const COUNT: usize = 64;
    pub const ZERO: Reg = Reg(0);
    pub const RA: Reg = Reg(1);
    pub const SP: Reg = Reg(2);
    pub const GP: Reg = Reg(3);
    pub const T0: Reg = Reg(5);
    pub const T1: Reg = Reg(6);
    pub const A0: Reg = Reg(10);
    pub const A1: Reg = Reg(11);
    pub const A7: Reg = Reg(17);

    /// The register that the low five bits of `number` name.
    pub const fn x(number: u32) -> Reg {
        Reg((number & 31) as u8)
    }

    /// The `index`th of the eight argument registers.
    pub const fn argument(index: usize) -> Reg {
        assert!(index < 8);
        Reg(10 + index as u8)
    }

    pub const fn float_argument(index: usize) -> Reg {
        assert!(index < 8);
        Reg(42 + index as u8)
    }

    pub const fn of_index(index: usize) -> Reg {
        assert!(index < Reg::COUNT);
        Reg(index as u8)
    }

    pub const fn is_float(self) -> bool {
        self.0 >= 32
    }

    pub const fn class(self) -> Class {
        if self.is_float() { Class::Float } else { Class::Integer }
    }

    /// Within its class, as an instruction encodes it.
    pub const fn number(self) -> u32 {
        self.0 as u32 & 31
    }

    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    /// Reads an ABI name, `fp`, `x0` to `x31`, or `f0` to `f31`.
    pub fn parse(text: &str) -> Option<Reg> {
        for (letter, class) in [('x', Class::Integer), ('f', Class::Float)] {
            if let Some(digits) = text.strip_prefix(letter)
                && let Ok(number @ ..32) = digits.parse::<u32>()
            {
                return (number.to_string() == digits).then_some(class.register(number));
            }
        }
        let text = if text == "fp" { "s0" } else { text };
        NAMES.iter().position(|&name| name == text).map(|number| Reg(number as u8))
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct RegSet(u64);

impl RegSet {
    pub const EMPTY: RegSet = RegSet(0);
    pub const ALL: RegSet = RegSet(u64::MAX);
    pub const INTEGERS: RegSet = Class::Integer.registers();
    pub const FLOATS: RegSet = Class::Float.registers();
    /// `x8` to `x15`, which most compressed instructions need.
    pub const COMPRESSIBLE: RegSet = RegSet::range(8, 15);

    /// From `x{first}` to `x{last}`, both included.
    pub const fn range(first: u8, last: u8) -> RegSet {
        RegSet((2 << last) - (1 << first))
    }

    /// From `f{first}` to `f{last}`.
    pub const fn floats(first: u8, last: u8) -> RegSet {
        RegSet(RegSet::range(first, last).0 << 32)
    }

    pub const fn union(self, other: RegSet) -> RegSet {
        RegSet(self.0 | other.0)
    }

    pub const fn of(reg: Reg) -> RegSet {
        RegSet(1 << reg.0)
    }

    pub const fn with(self, reg: Reg) -> RegSet {
        RegSet(self.0 | 1 << reg.0)
    }

    pub const fn without(self, reg: Reg) -> RegSet {
        RegSet(self.0 & !(1 << reg.0))
    }

    pub const fn contains(self, reg: Reg) -> bool {
        self.0 >> reg.0 & 1 == 1
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(mut self) -> impl Iterator<Item = Reg> + Clone {
        std::iter::from_fn(move || {
            let lowest = (!self.is_empty()).then(|| Reg(self.0.trailing_zeros() as u8))?;
            self = self.without(lowest);
            Some(lowest)
        })
    }
}

impl FromIterator<Reg> for RegSet {
    fn from_iter<I: IntoIterator<Item = Reg>>(regs: I) -> RegSet {
        regs.into_iter().fold(RegSet::EMPTY, RegSet::with)
    }
}

impl BitOr for RegSet {
    type Output = RegSet;
    fn bitor(self, other: RegSet) -> RegSet {
        RegSet(self.0 | other.0)
    }
}

impl BitAnd for RegSet {
    type Output = RegSet;
    fn bitand(self, other: RegSet) -> RegSet {
        RegSet(self.0 & other.0)
    }
}

impl Sub for RegSet {
    type Output = RegSet;
    fn sub(self, other: RegSet) -> RegSet {
        RegSet(self.0 & !other.0)
    }
}
