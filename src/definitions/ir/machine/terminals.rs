//! The terminals of the machine family, and the text of an instruction.

use std::fmt;
use std::sync::Mutex;

use bumpalo::Bump;
use indexmap::IndexSet;

use super::any;
use super::hints::Fact;
use crate::ir::graph::Value;
use crate::ir::keyword::keywords;
use crate::ir::sexp::{Kind, Sexp};
use crate::ir::text::{Parse, Parsed, Print, Terminal};
use crate::ir::{Code, Diagnostic, Float, Name};
use crate::riscv::{Field, Imm, Inst, Op, Reg, parse_rounding, rounding_name};

/// A physical or a virtual register, numbered so that both index one table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub u32);

/// The names of hand-written virtual registers, which last until `normalise` numbers them.
static NAMES: Mutex<Option<IndexSet<Name>>> = Mutex::new(None);

fn with_names<T>(work: impl FnOnce(&mut IndexSet<Name>) -> T) -> T {
    work(NAMES.lock().expect("no panic while naming").get_or_insert_default())
}

impl Var {
    const FIRST_VIRTUAL: u32 = Reg::COUNT as u32;
    /// A larger number in a dump is read as a name, since tables are as long as the largest.
    const MOST_NUMBERED: u32 = 1 << 20;
    const FIRST_NAMED: u32 = 1 << 31;

    /// The virtual register `%number`.
    pub fn numbered(number: u32) -> Var {
        Var(Var::FIRST_VIRTUAL + number)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn fixed(self) -> Option<Reg> {
        (self.0 < Var::FIRST_VIRTUAL).then(|| Reg::of_index(self.index()))
    }

    pub fn is_virtual(self) -> bool {
        self.0 >= Var::FIRST_VIRTUAL
    }

    pub(super) fn is_named(self) -> bool {
        self.0 >= Var::FIRST_NAMED
    }
}

impl From<Reg> for Var {
    fn from(reg: Reg) -> Var {
        Var(reg.index() as u32)
    }
}

impl fmt::Display for Var {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fixed() {
            Some(reg) => write!(f, "{reg}"),
            None if self.is_named() => {
                write!(f, "%{}", with_names(|names| names[(self.0 - Var::FIRST_NAMED) as usize]))
            }
            None => write!(f, "%{}", self.0 - Var::FIRST_VIRTUAL),
        }
    }
}

impl fmt::Debug for Var {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}

impl Terminal for Var {
    const EXPECTED: &'static str = "a virtual register such as `%3` or `%sum`";

    fn write(&self) -> Sexp {
        Sexp::symbol(&self.to_string())
    }

    fn read(node: &Sexp) -> Option<Var> {
        let name = node.word()?.strip_prefix('%').filter(|name| !name.is_empty())?;
        let is_plain = |number: &u32| *number < Var::MOST_NUMBERED && number.to_string() == name;
        Some(match name.parse().ok().filter(is_plain) {
            Some(number) => Var::numbered(number),
            None => Var(Var::FIRST_NAMED + with_names(|names| names.insert_full(Name::new(name)).0) as u32),
        })
    }
}

/// A part of the stack whose place is not known until the frame is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Area {
    Slot(Name),
    /// The arguments that the caller left on the stack.
    Incoming,
    /// The arguments of this function's calls.
    Outgoing,
}

impl Terminal for Area {
    const EXPECTED: &'static str = "`incoming`, `outgoing` or `@SLOT`";

    fn write(&self) -> Sexp {
        match self {
            Area::Slot(name) => Sexp::symbol(&format!("@{name}")),
            Area::Incoming => Sexp::symbol("incoming"),
            Area::Outgoing => Sexp::symbol("outgoing"),
        }
    }

    fn read(node: &Sexp) -> Option<Area> {
        match node.word()? {
            "incoming" => Some(Area::Incoming),
            "outgoing" => Some(Area::Outgoing),
            other => other.strip_prefix('@').map(|name| Area::Slot(Name::new(name))),
        }
    }
}

keywords! {
    pub enum Traffic { Spill = "spill", Reload = "reload" }
}

/// What a note says of its place.
pub type About = Fact<()>;

impl Terminal for About {
    const EXPECTED: &'static str =
        "a value, `(high VALUE)`, `(f32 VALUE)`, `(f64 VALUE)`, `result` or `(table NAME)`";

    fn write(&self) -> Sexp {
        match self {
            Fact::Low(value, ()) => value.write(),
            Fact::High(value, ()) => Sexp::list(vec![Sexp::symbol("high"), value.write()]),
            Fact::Float(format, value, ()) => Sexp::list(vec![format.write(), value.write()]),
            Fact::Result(()) => Sexp::symbol("result"),
            Fact::Table(name, ()) => Sexp::list(vec![Sexp::symbol("table"), name.write()]),
        }
    }

    fn read(node: &Sexp) -> Option<About> {
        Some(match (node.head(), node.items()) {
            (Some("high"), [_, value]) => Fact::High(Value::read(value)?, ()),
            (Some("f32" | "f64"), [format, value]) => {
                Fact::Float(Float::read(format)?, Value::read(value)?, ())
            }
            _ if node.word() == Some("result") => Fact::Result(()),
            (Some("table"), [_, name]) => Fact::Table(name.name()?, ()),
            _ => Fact::Low(Value::read(node)?, ()),
        })
    }
}

/// The operands of a row as a dump writes them: `imm(rs1)` is the register and then the number.
fn written(op: Op) -> impl Iterator<Item = Field> {
    let parts = |&field: &Field| match field {
        Field::Memory(kind) => [Some(Field::Rs1), Some(Field::Imm(kind))],
        other @ (Field::Fd
        | Field::Fs1
        | Field::Fs2
        | Field::Fs3
        | Field::Rd
        | Field::Rs1
        | Field::Rs2
        | Field::Imm(_)
        | Field::AtomicMemory
        | Field::Label(_)
        | Field::Symbol
        | Field::Csr
        | Field::CsrBits
        | Field::FenceSets) => [Some(other), None],
    };
    op.row().fields.iter().flat_map(parts).flatten()
}

fn is_register(field: Field) -> bool {
    matches!(field, Field::Rd | Field::Rs1 | Field::Rs2 | Field::Fd | Field::Fs1 | Field::Fs2 | Field::Fs3)
}

/// A decimal number, or else an integer that gives the bits.
fn float_bits(format: Float, node: &Sexp) -> Parsed<i64> {
    let bits =
        if let Kind::Decimal(text) = node.kind { format.nearest(text.as_str()) } else { u64::read(node) };
    bits.map(|bits| bits as i64)
        .ok_or_else(|| Diagnostic::error(Code::Ir, node.span, "expected a number such as `1.5`, or its bits"))
}

impl Print for any::Basic {
    fn print(&self) -> Sexp {
        let operand = |field| match field {
            Field::Rd | Field::Fd => self.rd.print(),
            Field::Rs1 | Field::Fs1 => self.rs1.print(),
            Field::Rs2 | Field::Fs2 => self.rs2.print(),
            Field::Fs3 => self.rs3.print(),
            Field::Imm(Imm::Rounding) => Sexp::symbol(rounding_name(self.imm)),
            Field::Imm(Imm::Float(format)) => match format.literal(self.imm as u64) {
                Some(text) => Sexp::new(Kind::Decimal(Name::new(&text))),
                None => (self.imm as u64).print(),
            },
            Field::CsrBits => super::Operand::var(self.rs1).0.print(),
            Field::Imm(_)
            | Field::Memory(_)
            | Field::AtomicMemory
            | Field::Label(_)
            | Field::Symbol
            | Field::Csr
            | Field::FenceSets => self.imm.print(),
        };
        let is_implied = |field: &Field| {
            *field == Field::Imm(Imm::Rounding) && self.op.unwritten_rounding() == Some(self.imm)
        };
        let items = std::iter::once(self.op.print())
            .chain(written(self.op).filter(|it| !is_implied(it)).map(operand));
        Sexp::list(items.collect()).or_span(self.span)
    }
}

impl<'a> Parse<'a> for any::Basic {
    fn parse(arena: &'a Bump, node: &Sexp) -> Parsed<Self> {
        let (rows, operands) = (Op::named(node.head().unwrap_or_default()), &node.items()[1..]);
        let has_count = |op: &&Op| {
            let most = written(**op).count();
            most == operands.len() || op.unwritten_rounding().is_some() && most == operands.len() + 1
        };
        let has_kinds = |op: &&Op| {
            written(**op)
                .zip(operands)
                .all(|(field, operand)| is_register(field) == i64::read(operand).is_none())
        };
        let mut candidates = rows.iter().filter(has_count);
        let Some(&op) = candidates.clone().find(has_kinds).or(candidates.next()) else {
            let kinds = written(rows[0]).map(|field| {
                if is_register(field) {
                    " REGISTER"
                } else if field == Field::Imm(Imm::Rounding) {
                    " [ROUNDING]"
                } else {
                    " NUMBER"
                }
            });
            let message = format!("expected `({}{})`", rows[0].mnemonic(), kinds.collect::<String>());
            return Err(Diagnostic::error(Code::Ir, node.span, message));
        };
        let mut basic =
            any::Basic::new(node.span, Inst { imm: op.unwritten_rounding().unwrap_or(0), ..Inst::bare(op) });
        for (field, operand) in written(op).zip(operands) {
            match field {
                Field::Rd | Field::Fd => basic.rd = Parse::parse(arena, operand)?,
                Field::Rs1 | Field::Fs1 => basic.rs1 = Parse::parse(arena, operand)?,
                Field::Rs2 | Field::Fs2 => basic.rs2 = Parse::parse(arena, operand)?,
                Field::Fs3 => basic.rs3 = Parse::parse(arena, operand)?,
                Field::Imm(Imm::Float(format)) => basic.imm = float_bits(format, operand)?,
                Field::Imm(Imm::Rounding) => {
                    let error = || {
                        Diagnostic::error(
                            Code::Ir,
                            operand.span,
                            "expected `rne`, `rtz`, `rdn`, `rup`, `rmm` or `dyn`",
                        )
                    };
                    basic.imm = operand.word().and_then(parse_rounding).ok_or_else(error)?;
                }
                Field::Imm(_)
                | Field::Memory(_)
                | Field::AtomicMemory
                | Field::Label(_)
                | Field::Symbol
                | Field::Csr
                | Field::FenceSets => basic.imm = Parse::parse(arena, operand)?,
                Field::CsrBits => {
                    let bits = u32::read(operand).filter(|&bits| bits < 32);
                    let error = || Diagnostic::error(Code::Ir, operand.span, "expected a number below 32");
                    basic.rs1 = Reg::x(bits.ok_or_else(error)?).into();
                }
            }
        }
        Ok(basic)
    }

    fn recognises(node: &Sexp) -> bool {
        node.items().first().is_some_and(Op::recognises)
    }
}
