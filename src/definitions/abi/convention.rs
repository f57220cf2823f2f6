//! The RISC-V psABI's calling conventions: which words of the sysi IR a call passes, and
//! where in the machine each one travels.
//!
//! Claim: a caller and its callee agree, since both are given the same function of the signature. That it is the
//! psABI's is tested against GCC and Clang.

use super::Layouts;
use sysi_base::{Float, Mode, Name, Region, Target, Type, Width, Xlen};

/// How a parameter or result becomes words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    /// `unit` or `never`.
    Nothing,
    Scalar,
    /// An address and a length.
    Pair,
    /// The bytes of a small struct or array: eight to a word, or a field to a word where its floats travel in
    /// floating-point registers. Padding is unspecified.
    Packed,
    /// The address of a copy that the callee may overwrite; for a result, of where to put it.
    Copy,
    /// The address of the caller's place.
    Address,
}

/// A register's worth of an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    /// Counted from `a0`.
    Register(u8),
    /// The offset from `sp` at the call.
    Stack(u32),
    /// A whole float, in the register so far from `fa0`.
    Float(u8, Float),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location {
    /// On RV32, only the low half of the word travels.
    One(Part),
    /// The low and the high half, on RV32.
    Two(Part, Part),
    /// A buffer is too large for two registers of RV32. It lies in memory that the caller
    /// provides, and `pointer` has that address.
    Behind { pointer: Part, offset: u32 },
}

/// The memory that a word points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lent {
    /// What the callee calls the region.
    pub name: Name,
    /// `Value` for a copy or a result.
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    /// The word is the extension of this many low bits, but for the padding of a packed one.
    pub width: Width,
    /// The signed numbers that it can be.
    pub range: (i64, i64),
    pub lent: Option<Lent>,
    pub location: Location,
    /// Where in a packed value its bytes start.
    pub offset: u32,
}

impl Word {
    /// Its format, if it travels in a floating-point register.
    pub fn float(&self) -> Option<Float> {
        if let Location::One(Part::Float(_, format)) = self.location { Some(format) } else { None }
    }

    /// Which of a packed value's words has the scalar at `offset`, and from which bit.
    pub fn holding(words: &[Word], offset: u32) -> (usize, u32) {
        let index = words.iter().rposition(|word| word.offset <= offset).expect("a word for each scalar");
        (index, 8 * (offset - words[index].offset))
    }

    /// An `f32` in an integer register or a slot of RV64 has anything in its upper half.
    pub fn is_loose(&self, ty: Type) -> bool {
        ty == Type::Float(Float::F32) && self.width == Width::I64
    }

    /// The offset of a scalar on the stack that is narrower than its slot. Some callers store only
    /// its own bytes, so a callee reads no others.
    pub fn narrow_on_stack(&self, target: Target) -> Option<u32> {
        match self.location {
            Location::One(Part::Stack(offset)) if self.width.bytes() < target.register_bytes() => {
                Some(offset)
            }
            Location::One(_) | Location::Two(..) | Location::Behind { .. } => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Convention {
    /// How each parameter is passed, and its words among `arguments`.
    pub params: Vec<(Passing, std::ops::Range<usize>)>,
    pub result: Passing,
    /// If `result` is `Copy`, the first is its address.
    pub arguments: Vec<Word>,
    pub results: Vec<Word>,
    /// The bytes of arguments on the stack, before they are rounded up to its alignment.
    pub stack_bytes: u32,
}

impl Passing {
    /// An argument that is `Packed` only by floating-point registers is a `Copy` once those run out.
    pub fn of(layouts: &Layouts, mode: Mode, ty: Type) -> Passing {
        match (mode, ty) {
            (_, Type::Unit | Type::Never) => Passing::Nothing,
            (_, Type::Buf(_)) | (Mode::Value | Mode::Ref, Type::Cells(_)) => Passing::Pair,
            (Mode::Ref | Mode::Mut | Mode::Shared, _) => Passing::Address,
            _ if !ty.is_aggregate() => Passing::Scalar,
            _ if is_small(layouts, ty) || flattened(layouts, ty).is_some() => Passing::Packed,
            _ => Passing::Copy,
        }
    }
}

fn is_small(layouts: &Layouts, ty: Type) -> bool {
    layouts.size(ty) <= 2 * layouts.target.register_bytes()
}

/// The offset of each field, with its format unless it is an integer.
type Fields = Vec<(u32, Option<Float>)>;

/// The fields of a value that may use floating-point registers: a float, two floats, or a float and an integer.
fn flattened(layouts: &Layouts, ty: Type) -> Option<Fields> {
    #[expect(clippy::wildcard_enum_match_arm, reason = "the psABI lists what is flattened")]
    fn add(layouts: &Layouts, ty: Type, offset: u32, fields: &mut Fields) -> Option<()> {
        let target = layouts.target;
        match ty {
            Type::Float(format) if Some(format) <= target.usual_abi().floats() => {
                fields.push((offset, Some(format)))
            }
            Type::Scalar(scalar) if scalar.bits() <= target.register_bits() => fields.push((offset, None)),
            Type::Bool => fields.push((offset, None)),
            // In C an empty struct has a byte.
            Type::Struct(name) if layouts.fields(name).is_empty() => fields.push((offset, None)),
            // Neither a union nor a pointer is flattened.
            _ if ty.is_aggregate() && layouts.variants(ty).iter().all(|variant| variant.fields == 0) => {
                layouts.parts(ty).try_for_each(|(at, part)| add(layouts, part, offset + at, fields))?
            }
            _ => return None,
        }
        (fields.len() <= 2).then_some(())
    }
    let mut fields = Vec::new();
    add(layouts, ty, 0, &mut fields)?;
    fields.iter().any(|field| field.1.is_some()).then_some(fields)
}

impl Convention {
    pub fn new(
        layouts: &Layouts,
        params: impl IntoIterator<Item = (Mode, Name, Type)>,
        result_type: Type,
    ) -> Convention {
        Convention::assign(layouts, params, result_type, false)
    }

    /// For a function that only its own module calls. It has the same words, but on RV32 a buffer argument
    /// travels in two registers, and not in memory.
    pub fn local(layouts: &Layouts, signature: &impl Signed) -> Convention {
        Convention::assign(layouts, signature.params(), signature.result(), true)
    }

    fn assign(
        layouts: &Layouts,
        params: impl IntoIterator<Item = (Mode, Name, Type)>,
        result_type: Type,
        is_local: bool,
    ) -> Convention {
        let result = Passing::of(layouts, Mode::Value, result_type);
        let mut arguments =
            Assigner { layouts, is_local, words: Vec::new(), registers: 0, floats: 0, stack: 0 };
        let mut results =
            Assigner { layouts, is_local: false, words: Vec::new(), registers: 0, floats: 0, stack: 0 };
        match result {
            Passing::Copy => arguments.add(result, Mode::Value, Region::result_name(), result_type),
            Passing::Nothing | Passing::Scalar | Passing::Pair | Passing::Packed | Passing::Address => {
                results.add(result, Mode::Value, Region::result_name(), result_type)
            }
        };
        // A buffer's memory on RV32 is found through a hidden first argument.
        arguments.registers += u8::from(result == Passing::Pair && layouts.target.splits_words());
        let add = |(mode, name, ty)| {
            let first = arguments.words.len();
            (arguments.add(Passing::of(layouts, mode, ty), mode, name, ty), first..arguments.words.len())
        };
        let params = params.into_iter().map(add).collect();
        Convention {
            params,
            result,
            arguments: arguments.words,
            results: results.words,
            stack_bytes: arguments.stack,
        }
    }

    pub fn of(layouts: &Layouts, signature: &impl Signed) -> Convention {
        Convention::new(layouts, signature.params(), signature.result())
    }

    /// The regions that a call lends, in the order of its `lends`.
    pub fn lent(&self) -> impl Iterator<Item = Lent> {
        self.arguments.iter().filter_map(|word| word.lent)
    }
}

struct Assigner<'l> {
    layouts: &'l Layouts,
    is_local: bool,
    words: Vec<Word>,
    registers: u8,
    floats: u8,
    stack: u32,
}

impl Assigner<'_> {
    /// Gives how the value is passed in the end.
    fn add(&mut self, passing: Passing, mode: Mode, name: Name, ty: Type) -> Passing {
        if mode == Mode::Value && self.add_fields(ty) {
            return passing;
        }
        let passing =
            if passing == Passing::Packed && !is_small(self.layouts, ty) { Passing::Copy } else { passing };
        let (address, lent) = (self.layouts.width(Type::Address), Some(Lent { name, mode }));
        match passing {
            Passing::Nothing => {}
            Passing::Scalar if ty == Type::Bool => self.word(Width::U8, (0, 1), None, 1),
            Passing::Scalar if ty.float().is_some() && !self.layouts.target.splits_words() => {
                self.word(Width::I64, Width::I64.range(), None, 8)
            }
            Passing::Scalar => {
                let width = self.layouts.width(ty);
                let width = if width == Width::U32 && !ty.is_address() { Width::I32 } else { width };
                self.word(width, width.range(), None, width.bytes());
            }
            Passing::Pair => self.pair(lent.filter(|_| mode != Mode::Value && matches!(ty, Type::Buf(_)))),
            Passing::Packed => {
                let size = self.layouts.size(ty);
                let width = if size <= 4 { address } else { Width::I64 };
                for (offset, align) in (0..size).step_by(8).zip([self.layouts.align(ty), 1]) {
                    self.word(width, width.range(), None, align);
                    self.words.last_mut().expect("just added").offset = offset;
                }
            }
            Passing::Copy | Passing::Address => self.word(address, address.range(), lent, address.bytes()),
        }
        passing
    }

    /// Passes the value by the hard-float convention, if that takes it and has registers for all of it.
    fn add_fields(&mut self, ty: Type) -> bool {
        let Some(fields) = flattened(self.layouts, ty) else { return false };
        let floats = fields.iter().filter(|field| field.1.is_some()).count() as u8;
        if self.floats + floats > 8
            || self.registers + fields.len() as u8 - floats > self.layouts.target.argument_registers()
        {
            return false;
        }
        for (offset, format) in fields {
            let (width, part) = match format {
                Some(format) => (format.width(), Part::Float(self.floats, format)),
                None => (self.layouts.width(Type::Address), self.part(1)),
            };
            self.floats += u8::from(format.is_some());
            self.words.push(Word {
                width,
                range: width.range(),
                lent: None,
                location: Location::One(part),
                offset,
            });
        }
        true
    }

    fn pair(&mut self, lent: Option<Lent>) {
        let address = self.layouts.width(Type::Address);
        let (first, second) = match (self.layouts.target.xlen(), self.part(1)) {
            (Xlen::X64, first) => (Location::One(first), Location::One(self.part(1))),
            (Xlen::X32, first) if self.is_local => (Location::One(first), Location::One(self.part(1))),
            (Xlen::X32, pointer) => (
                Location::Behind { pointer, offset: 0 },
                Location::Behind { pointer, offset: Layouts::LENGTH_OFFSET },
            ),
        };
        self.words.push(Word { width: address, range: address.range(), lent, location: first, offset: 0 });
        self.words.push(Word {
            width: if self.is_local && self.layouts.target.splits_words() { Width::I32 } else { Width::I64 },
            range: (0, self.layouts.target.max_length()),
            lent: None,
            location: second,
            offset: 0,
        });
    }

    fn word(&mut self, width: Width, range: (i64, i64), lent: Option<Lent>, align: u32) {
        let first = self.part(align);
        let is_split = width.bytes() > self.layouts.target.register_bytes();
        let location = if is_split { Location::Two(first, self.part(1)) } else { Location::One(first) };
        self.words.push(Word { width, range, lent, location, offset: 0 });
    }

    fn part(&mut self, align: u32) -> Part {
        if self.registers < self.layouts.target.argument_registers() {
            self.registers += 1;
            return Part::Register(self.registers - 1);
        }
        let offset = self.stack.next_multiple_of(align.min(self.layouts.target.stack_alignment()));
        self.stack = offset + self.layouts.target.register_bytes();
        Part::Stack(offset)
    }
}

/// Whether an argument points at memory whose region the call names, before small structs are packed.
pub fn points_at_region(mode: Mode, ty: Type) -> bool {
    ty.is_aggregate() || !matches!((mode, ty), (Mode::Value, _) | (Mode::Ref, Type::Cells(_)))
}

/// The signature of a function, in any dialect.
pub trait Signed {
    fn params(&self) -> impl Iterator<Item = (Mode, Name, Type)>;
    fn result(&self) -> Type;
}
