//! The machine and the platform that code is compiled for.
//!
//! Claim: a pass and its check mean the same machine, since each fact about it is worked out here.

use std::fmt;

use super::float::{Float, FloatOp};
use super::keyword::keywords;
use super::sexp::Sexp;
use super::text::Terminal;

/// An instruction set, and which registers its calls use. Passes and checks ask it for facts, and
/// never compare it with a particular one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub base: Base,
    pub extensions: Extensions,
    pub calls: Calls,
    /// Set only where calls use narrower floating-point registers than they could.
    pub narrower_calls: Option<Abi>,
}

keywords! {
    pub enum Base {
        Rv64i = "rv64i",
        Rv32i = "rv32i",
        /// Only the first sixteen registers.
        Rv32e = "rv32e",
    }
}

/// The width of a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Xlen {
    X32,
    X64,
}

/// The two integer calling conventions of the psABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Calls {
    Standard,
    /// ILP32E, which needs only RV32E's registers.
    Embedded,
}

keywords! {
    /// In the order in which an ISA string lists them. Every target has Zicsr and Zifencei.
    pub enum Extension {
        M = "m",
        A = "a",
        F = "f",
        D = "d",
        C = "c",
        Zicond = "zicond",
        Zmmul = "zmmul",
        Zba = "zba",
        Zbb = "zbb",
        Zbs = "zbs",
    }
}

impl Extension {
    /// The extension that comes with this one.
    pub const fn implies(self) -> Option<Extension> {
        use Extension::*;
        match self {
            M => Some(Zmmul),
            D => Some(F),
            A | F | C | Zicond | Zmmul | Zba | Zbb | Zbs => None,
        }
    }
}

/// A set of extensions, which holds all that its members imply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extensions(u32);

impl Extensions {
    pub const NONE: Extensions = Extensions(0);

    pub const fn with(self, extension: Extension) -> Extensions {
        let wider = Extensions(self.0 | 1 << extension as u32);
        if let Some(implied) = extension.implies() { wider.with(implied) } else { wider }
    }

    pub const fn without(self, extension: Extension) -> Extensions {
        Extensions(self.0 & !(1 << extension as u32))
    }

    pub const fn contains(self, extension: Extension) -> bool {
        self.0 >> extension as u32 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Extension> {
        Extension::ALL.iter().copied().filter(move |&extension| self.contains(extension))
    }
}

keywords! {
    /// A calling convention, and how a file is marked for the linker.
    pub enum Abi {
        Lp64 = "lp64",
        Lp64f = "lp64f",
        Lp64d = "lp64d",
        Ilp32 = "ilp32",
        Ilp32e = "ilp32e",
        Ilp32f = "ilp32f",
        Ilp32d = "ilp32d",
    }
}

impl Abi {
    /// The widest float that travels in a floating-point register.
    pub const fn floats(self) -> Option<Float> {
        match self {
            Abi::Lp64 | Abi::Ilp32 | Abi::Ilp32e => None,
            Abi::Lp64f | Abi::Ilp32f => Some(Float::F32),
            Abi::Lp64d | Abi::Ilp32d => Some(Float::F64),
        }
    }

    pub fn integers(self) -> (Xlen, Calls) {
        match self {
            Abi::Lp64 | Abi::Lp64f | Abi::Lp64d => (Xlen::X64, Calls::Standard),
            Abi::Ilp32 | Abi::Ilp32f | Abi::Ilp32d => (Xlen::X32, Calls::Standard),
            Abi::Ilp32e => (Xlen::X32, Calls::Embedded),
        }
    }
}

impl Target {
    pub const RV64IM: Target = Target::of(Base::Rv64i).with(Extension::M);
    pub const RV32IM: Target = Target::of(Base::Rv32i).with(Extension::M);

    /// With no extension.
    pub const fn of(base: Base) -> Target {
        let calls = match base {
            Base::Rv64i | Base::Rv32i => Calls::Standard,
            Base::Rv32e => Calls::Embedded,
        };
        Target { base, extensions: Extensions::NONE, calls, narrower_calls: None }
    }

    pub const fn with(self, extension: Extension) -> Target {
        Target { extensions: self.extensions.with(extension), ..self }
    }

    pub const fn without(self, extension: Extension) -> Target {
        Target { extensions: self.extensions.without(extension), ..self }
    }

    pub fn with_all(self, extensions: impl IntoIterator<Item = Extension>) -> Target {
        extensions.into_iter().fold(self, Target::with)
    }

    pub const fn has(self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    pub const fn xlen(self) -> Xlen {
        match self.base {
            Base::Rv64i => Xlen::X64,
            Base::Rv32i | Base::Rv32e => Xlen::X32,
        }
    }

    /// The size in bytes of a register, and of an address.
    pub const fn register_bytes(self) -> u32 {
        match self.xlen() {
            Xlen::X64 => 8,
            Xlen::X32 => 4,
        }
    }

    pub const fn register_bits(self) -> u32 {
        8 * self.register_bytes()
    }

    pub const fn register_count(self) -> usize {
        match self.base {
            Base::Rv64i | Base::Rv32i => 32,
            Base::Rv32e => 16,
        }
    }

    /// Whether a 64-bit word takes two registers.
    pub const fn splits_words(self) -> bool {
        self.register_bits() < 64
    }

    /// The low bits of `number` that a register holds, sign-extended.
    pub const fn wrap(self, number: i64) -> i64 {
        let unused = 64 - self.register_bits();
        number << unused >> unused
    }

    /// The greatest length of a buffer that can exist. On RV32 a longer one is never allocated.
    pub fn max_length(self) -> i64 {
        match self.xlen() {
            Xlen::X64 => super::types::MAX_LEN,
            Xlen::X32 => i32::MAX.into(),
        }
    }

    /// The size of the shortest instruction, to which all are aligned.
    pub const fn instruction_alignment(self) -> u64 {
        if self.has(Extension::C) { 2 } else { 4 }
    }

    pub const fn argument_registers(self) -> u8 {
        match self.calls {
            Calls::Standard => 8,
            Calls::Embedded => 6,
        }
    }

    pub const fn stack_alignment(self) -> u32 {
        match self.calls {
            Calls::Standard => 16,
            Calls::Embedded => 4,
        }
    }

    /// The width of the floating-point registers, as compiled code uses them. ILP32E's stack is not aligned for D.
    pub const fn floats(self) -> Option<Float> {
        match (self.has(Extension::F), self.has(Extension::D), self.calls) {
            (false, ..) => None,
            (true, true, Calls::Standard) => Some(Float::F64),
            (true, false, _) | (true, true, Calls::Embedded) => Some(Float::F32),
        }
    }

    /// Whether compiled code has an instruction for the operator. Otherwise it uses integers.
    pub fn computes(self, op: FloatOp) -> bool {
        let fits = |ty: super::Type| ty.scalar().is_none_or(|word| word.bits() <= self.register_bits());
        Some(op.widest()) <= self.floats() && fits(op.operand()) && fits(op.result())
    }

    /// The ABI of its calls. Unless another was asked for, that is GCC's choice: with the widest floating-point registers.
    pub const fn usual_abi(self) -> Abi {
        let [soft, single, double] = match (self.xlen(), self.calls) {
            (_, Calls::Embedded) => return Abi::Ilp32e,
            (Xlen::X32, Calls::Standard) => [Abi::Ilp32, Abi::Ilp32f, Abi::Ilp32d],
            (Xlen::X64, Calls::Standard) => [Abi::Lp64, Abi::Lp64f, Abi::Lp64d],
        };
        match (self.narrower_calls, self.floats()) {
            (Some(abi), _) => abi,
            (None, Some(Float::F64)) => double,
            (None, Some(Float::F32)) => single,
            (None, None) => soft,
        }
    }

    /// The same instructions with the calls of `abi`, if they can have those. They use no registers that the target lacks.
    pub fn with_abi(self, abi: Abi) -> Option<Target> {
        let (xlen, calls) = abi.integers();
        let has_registers = calls == Calls::Embedded || self.register_count() == 32;
        let widest = Target { calls, narrower_calls: None, ..self };
        let narrower_calls = (abi.floats() < widest.usual_abi().floats()).then_some(abi);
        (xlen == self.xlen() && has_registers).then_some(Target { narrower_calls, ..widest })
    }

    /// Reads an ISA string, as GCC's `-march` takes it. An error names what is wrong with it.
    pub fn parse(text: &str) -> Result<Target, String> {
        let mut parts = text.split('_');
        let first = parts.next().unwrap_or_default();
        let first = first.replacen("rv32g", "rv32imafd", 1).replacen("rv64g", "rv64imafd", 1);
        let split = |&base: &Base| Some((base, first.strip_prefix(base.as_str())?));
        let Some((base, rest)) = Base::ALL.iter().find_map(split) else {
            return Err(match text.starts_with("rv64e") {
                true => "the extension `e` is supported only on RV32".into(),
                false => "an ISA string starts with `rv32i`, `rv32e`, `rv32g`, `rv64i` or `rv64g`".into(),
            });
        };
        let mut target = Target::of(base);
        for name in std::iter::once(rest).chain(parts).flat_map(extension_names) {
            target = match (name, Extension::parse(name)) {
                (_, Some(extension)) => target.with(extension),
                ("zicsr" | "zifencei", None) => target,
                (_, None) => {
                    let known: Vec<_> = Extension::ALL.iter().map(|known| known.as_str()).collect();
                    let known = known.join(", ");
                    return Err(format!(
                        "the extension `{name}` is not supported; these are: {known}, zicsr, zifencei"
                    ));
                }
            };
        }
        Ok(target)
    }

    /// The shortest ISA string.
    pub fn isa(self) -> String {
        let is_implied = |extension| self.extensions.iter().any(|other| other.implies() == Some(extension));
        let mut text = self.base.to_string();
        for extension in self.extensions.iter() {
            match extension.as_str() {
                letter if letter.len() == 1 => text += letter,
                _ if is_implied(extension) => {}
                name => text.extend(["_", name]),
            }
        }
        text
    }
}

/// The extensions between two underscores: single letters and then perhaps one longer name, each
/// without its version, such as `2p1`.
fn extension_names(part: &str) -> Vec<&str> {
    let (letters, long) = part.split_at(part.find(['z', 's', 'x']).unwrap_or(part.len()));
    let is_digit = |c: char| c.is_ascii_digit();
    let is_version = |&(at, letter): &(usize, &str)| {
        letter.starts_with(is_digit) || letter == "p" && letters[..at].ends_with(is_digit)
    };
    let letters = letters.match_indices(|_| true).filter(|it| !is_version(it)).map(|(_, letter)| letter);
    let long = long.trim_end_matches(is_digit);
    let long = long.strip_suffix('p').filter(|rest| rest.ends_with(is_digit)).unwrap_or(long);
    letters.chain(Some(long.trim_end_matches(is_digit)).filter(|long| !long.is_empty())).collect()
}

impl Default for Target {
    fn default() -> Target {
        Target::RV64IM
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_usual = self.calls == Target::of(self.base).calls && self.narrower_calls.is_none();
        f.pad(&if is_usual { self.isa() } else { format!("{}/{}", self.isa(), self.usual_abi()) })
    }
}

impl Terminal for Target {
    const EXPECTED: &'static str = "an ISA string such as `rv64im` or `rv32imac`";

    fn write(&self) -> Sexp {
        Sexp::symbol(&self.to_string())
    }

    fn read(node: &Sexp) -> Option<Target> {
        match node.word()?.split_once('/') {
            Some((isa, abi)) => Target::parse(isa).ok()?.with_abi(Abi::parse(abi)?),
            None => Target::parse(node.word()?).ok(),
        }
    }
}

keywords! {
    #[derive(Default)]
    pub enum Platform {
        /// A static executable that needs only system calls.
        #[default]
        Linux = "linux",
        /// Bare metal, laid out as QEMU's `virt` board.
        Virt = "virt",
    }
}

keywords! {
    /// The mode that a function runs in.
    pub enum Privilege {
        Kernel = "kernel",
        User = "user",
    }
}
