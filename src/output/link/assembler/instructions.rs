//! Reads an instruction's operands as its row describes them, and encodes it.

use super::expression::Value;
use super::{Assembler, Outcome};
use crate::{Binding, Definition, RelocationKind};
use sysi_base::Extension;
use sysi_base::name::nearest;
use sysi_riscv::{
    Action, FULL_SIZE, Field, Flow, Imm, Inst, NeedsScratch, Op, Reg, SKIP_ONE, compress, csr,
    parse_rounding, split_offset,
};

/// An instruction, and the address that it refers to, with the relocation that was asked for.
struct Parsed {
    inst: Inst,
    reference: Option<(Option<RelocationKind>, Value)>,
}

/// Where no floating-point register can stand, a name such as `f1` is a symbol.
fn integer_register(text: &str) -> Option<Reg> {
    Reg::parse(text).filter(|reg| !reg.is_float())
}

/// `offset(base)` as its two parts.
fn split_memory(text: &str) -> Option<(&str, Reg)> {
    let (offset, base) = text.strip_suffix(')')?.rsplit_once('(')?;
    Some((offset.trim(), integer_register(base.trim())?))
}

/// Whether the operands are registers and addresses just where `op` has them.
fn has_shape(op: Op, operands: &[&str]) -> bool {
    let fields = op.row().fields;
    if fields == [Field::FenceSets] {
        return operands.len() == 2;
    }
    let fits = |(field, text): (&Field, &&str)| match field {
        Field::Rd | Field::Rs1 | Field::Rs2 => integer_register(text).is_some(),
        Field::Fd | Field::Fs1 | Field::Fs2 | Field::Fs3 => Reg::parse(text).is_some_and(Reg::is_float),
        Field::Memory(_) | Field::AtomicMemory => split_memory(text).is_some(),
        Field::Label(_) | Field::Symbol => true,
        _ => integer_register(text).is_none() && split_memory(text).is_none(),
    };
    let lacks_rounding = op.unwritten_rounding().is_some() && fields.len() == operands.len() + 1;
    (fields.len() == operands.len() || lacks_rounding) && fields.iter().zip(operands).all(fits)
}

fn usage(op: Op) -> String {
    let fields = op.row().fields.iter().map(|field| match field {
        Field::Rd => "rd",
        Field::Rs1 => "rs1",
        Field::Rs2 => "rs2",
        Field::Fd => "fd",
        Field::Fs1 => "fs1",
        Field::Fs2 => "fs2",
        Field::Fs3 => "fs3",
        Field::Imm(Imm::Rounding) => "[rounding]",
        Field::Imm(_) | Field::CsrBits => "immediate",
        Field::Memory(_) => "offset(rs1)",
        Field::AtomicMemory => "(rs1)",
        Field::Label(_) => "label",
        Field::Symbol => "symbol",
        Field::Csr => "csr",
        Field::FenceSets => "iorw, iorw",
    });
    format!("`{}`", format!("{} {}", op.mnemonic(), fields.collect::<Vec<_>>().join(", ")).trim_end())
}

/// The row with an immediate for which GNU syntax lets this one's mnemonic stand: `add a0, a0, 1`.
fn with_immediate(op: Op) -> Option<Op> {
    match op.action() {
        Action::Compute(_) | Action::ComputeWord(_) if !op.is_pseudo() => Op::find(op.action(), false),
        Action::CsrWrite | Action::CsrSet | Action::CsrClear => {
            Op::named(&format!("{}i", op.mnemonic())).first().copied()
        }
        _ => None,
    }
}

impl Assembler {
    pub(super) fn instruction(&mut self, mnemonic: &str, operands: &[&str]) -> Outcome {
        if let Some(outcome) = self.other_spelling(mnemonic, operands) {
            return outcome;
        }
        let orderings = [(".aqrl", 3), (".aq", 2), (".rl", 1)].into_iter();
        let mut suffixed =
            orderings.filter_map(|(suffix, bits)| Some((mnemonic.strip_suffix(suffix)?, bits)));
        let is_atomic = |name| Op::named(name).iter().any(|op| op.immediate() == Some(Imm::Ordering));
        let (name, ordering) = suffixed.find(|&(name, _)| is_atomic(name)).unwrap_or((mnemonic, 0));
        let rows = Op::named(name);
        let candidates = rows.iter().copied().chain(rows.iter().filter_map(|&op| with_immediate(op)));
        let chosen = candidates.into_iter().find(|&op| has_shape(op, operands));
        match (chosen, rows) {
            (Some(op), _) => {
                let start = self.offset();
                let outcome = self.parse(op, operands, ordering).and_then(|parsed| self.encode(parsed));
                if outcome.is_err() && self.offset() == start {
                    // Keeping its room lets the labels settle sooner.
                    self.emit(&[0], FULL_SIZE)?;
                }
                outcome
            }
            (None, []) => {
                let hint = nearest(name, Op::ALL.iter().map(|op| op.mnemonic()));
                let hint = hint.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
                Err(format!("`{mnemonic}` is not an instruction that sysi knows{hint}").into())
            }
            (None, &[op, ..]) => self.symbol_access(op, operands).unwrap_or_else(|| {
                Err(format!("expected {}", rows.iter().map(|&op| usage(op)).collect::<Vec<_>>().join(" or "))
                    .into())
            }),
        }
    }

    /// What GNU syntax allows beside the table's rows, and the compiler never writes.
    fn other_spelling(&mut self, mnemonic: &str, operands: &[&str]) -> Option<Outcome> {
        const PAUSE: u32 = 0x0100_000F;
        let is_offset = |text| integer_register(text).is_none() && split_memory(text).is_none();
        Some(match (mnemonic, operands) {
            ("move", _) => self.instruction("mv", operands),
            ("scall", []) => self.instruction("ecall", operands),
            ("sbreak", []) => self.instruction("ebreak", operands),
            ("pause", []) => self.emit(&PAUSE.to_le_bytes(), 1),
            ("jr", &[base, offset]) => self.instruction("jalr", &["zero", base, offset]),
            ("jalr", &[base, offset]) if is_offset(offset) => self.instruction("jalr", &["ra", base, offset]),
            ("call", [link, symbol]) => self.far_jump(Reg::parse(link)?, Reg::T1, symbol),
            ("jump", [symbol, base]) => self.far_jump(Reg::ZERO, Reg::parse(base)?, symbol),
            _ => return None,
        })
    }

    fn far_jump(&mut self, link: Reg, base: Reg, symbol: &str) -> Outcome {
        self.code(&[Inst::constant(Op::Auipc, base, 0), Inst::immediate(Op::Jalr, link, base, 0)])?;
        let value = self.evaluate(symbol.trim_end_matches("@plt"))?;
        self.refer(2 * FULL_SIZE, RelocationKind::Call, value)
    }

    /// `lw rd, symbol` and `sw rs, symbol, temporary`.
    fn symbol_access(&mut self, op: Op, operands: &[&str]) -> Option<Outcome> {
        let (access, symbol) = match (op.action(), operands) {
            (Action::Load(_) | Action::LoadUnsigned(_), [rd, symbol]) => {
                (Inst::immediate(op, Reg::parse(rd)?, Reg::parse(rd)?, 0), symbol)
            }
            (Action::Load(_), [rd, symbol, base]) if op.float_width().is_some() => {
                (Inst::immediate(op, Reg::parse(rd)?, Reg::parse(base)?, 0), symbol)
            }
            (Action::Store(_), [value, symbol, base]) => {
                (Inst::sources(op, Reg::parse(base)?, Reg::parse(value)?, 0), symbol)
            }
            _ => return None,
        };
        let is_symbol = integer_register(symbol).is_none();
        let value =
            is_symbol.then(|| self.evaluate(symbol).ok()).flatten().filter(|value| value.symbol.is_some())?;
        Some(self.pc_relative(&[Inst::constant(Op::Auipc, access.rs1, 0), access], value))
    }

    fn parse(&mut self, op: Op, operands: &[&str], ordering: i64) -> Outcome<Parsed> {
        let mut parsed = Parsed {
            inst: Inst { imm: op.unwritten_rounding().unwrap_or(ordering), ..Inst::bare(op) },
            reference: None,
        };
        for (&field, &text) in op.row().fields.iter().zip(operands) {
            let (offset, reg) = split_memory(text).unwrap_or(("", Reg::parse(text).unwrap_or_default()));
            match field {
                Field::Rd | Field::Fd => parsed.inst.rd = reg,
                Field::Rs1 | Field::Fs1 => parsed.inst.rs1 = reg,
                Field::Rs2 | Field::Fs2 => parsed.inst.rs2 = reg,
                Field::Fs3 => parsed.inst.rs3 = reg,
                Field::Imm(Imm::Rounding) => {
                    parsed.inst.imm =
                        parse_rounding(text).ok_or_else(|| format!("`{text}` is not a rounding mode"))?
                }
                Field::Imm(Imm::Float(_)) => {
                    return Err(format!(
                        "`{}` is for machine IR; here, load a `.float` or a `.double`",
                        op.mnemonic()
                    )
                    .into());
                }
                Field::Imm(kind) => self.immediate(kind, text, &mut parsed)?,
                Field::Memory(kind) => {
                    parsed.inst.rs1 = reg;
                    self.immediate(kind, if offset.is_empty() { "0" } else { offset }, &mut parsed)?;
                }
                Field::AtomicMemory if offset.is_empty() || self.constant(offset)? == 0 => {
                    parsed.inst.rs1 = reg
                }
                Field::AtomicMemory => return Err("an atomic instruction takes no offset".into()),
                Field::Label(_) | Field::Symbol => {
                    parsed.reference = Some((None, self.evaluate(text.trim_end_matches("@plt"))?));
                }
                Field::Csr => {
                    let number = csr::parse(text).map(i64::from).or_else(|| self.constant(text).ok());
                    parsed.inst.imm = number.ok_or_else(|| format!("`{text}` is not a control register"))?;
                }
                Field::CsrBits => match self.constant(text)? {
                    bits @ 0..32 => parsed.inst.rs1 = Reg::x(bits as u32),
                    other => {
                        return Err(format!(
                            "`{}` takes an immediate from 0 to 31, not {other}",
                            op.mnemonic()
                        )
                        .into());
                    }
                },
                Field::FenceSets => parsed.inst.imm = fence_set(operands[0])? << 4 | fence_set(operands[1])?,
            }
        }
        Ok(parsed)
    }

    fn immediate(&mut self, kind: Imm, text: &str, parsed: &mut Parsed) -> Outcome {
        let Some((operator, _)) = text.strip_prefix('%').and_then(|text| text.split_once('(')) else {
            let value = self.constant(text)?;
            // On RV32, 0xFFFFFFFF is a way to write -1.
            let wraps = kind != Imm::Any && Imm::Any.fits(value, self.target());
            parsed.inst.imm = if wraps { self.target().wrap(value) } else { value };
            return Ok(());
        };
        let relocation = match (operator.trim(), kind) {
            ("hi", Imm::U) => RelocationKind::High,
            ("pcrel_hi", Imm::U) => RelocationKind::PcHigh,
            ("lo", Imm::I | Imm::S) => RelocationKind::Low(kind),
            ("pcrel_lo", Imm::I | Imm::S) => RelocationKind::PcLow(kind),
            _ => return Err(format!("`%{operator}` is not supported in this operand").into()),
        };
        match (self.evaluate(&text[operator.len() + 1..])?, relocation) {
            (Value { symbol: None, minus: None, offset }, RelocationKind::High) => {
                parsed.inst.imm = split_offset(offset).0
            }
            (Value { symbol: None, minus: None, offset }, RelocationKind::Low(_)) => {
                parsed.inst.imm = split_offset(offset).1
            }
            (value, _) => parsed.reference = Some((Some(relocation), value)),
        }
        Ok(())
    }

    fn encode(&mut self, Parsed { inst, reference }: Parsed) -> Outcome {
        inst.check(self.target())?;
        let code = inst.expand(self.target(), None).map_err(|NeedsScratch| {
            format!(
                "this `{}` would need a scratch register; give it a different destination",
                inst.op.mnemonic()
            )
        })?;
        match (reference, inst.op.action()) {
            // A branch within an expansion counts on the size of what it skips.
            (None, _) if code.iter().any(|inst| inst.op.flow() == Flow::Branch) => self.code(&code),
            (None, _) => code.iter().try_for_each(|&inst| self.shortest(inst)),
            (Some((Some(kind), value)), _) => {
                self.code(&code).and_then(|()| self.refer(FULL_SIZE, kind, value))
            }
            (Some((_, value)), Action::Branch(condition)) => {
                let branch = code[0];
                let reaches = self
                    .distance(value)
                    .map_or(self.round.is_first, |distance| distance.abs() < 4096 || distance == -4096);
                if reaches && !self.long_branches.contains(&self.round.count) {
                    return self.transfer(Inst { imm: self.distance(value).unwrap_or(0), ..branch });
                }
                self.long_branches.insert(self.round.count);
                self.code(&[Inst { op: Op::branch(condition.negated()), imm: SKIP_ONE, ..branch }])?;
                self.jump(Inst::bare(Op::Jal), value)
            }
            (Some((_, value)), Action::JumpAndLink) => self.jump(code[0], value),
            (Some((_, Value { symbol: None, minus: None, offset })), Action::Address) => {
                self.encode(Parsed { inst: Inst::constant(Op::Li, inst.rd, offset), reference: None })
            }
            (Some((_, value)), Action::Address) => self.pc_relative(&code, value),
            (Some((_, value)), _) => {
                self.code(&code).and_then(|()| self.refer(2 * FULL_SIZE, RelocationKind::Call, value))
            }
        }
    }

    fn jump(&mut self, jump: Inst, value: Value) -> Outcome {
        match self.distance(value) {
            Some(imm) => self.transfer(Inst { imm, ..jump }),
            // Taking a label that is yet to come as near lets all that can be short end up so.
            None if self.round.is_first => self.transfer(jump),
            None => self.code(&[jump]).and_then(|()| self.refer(FULL_SIZE, RelocationKind::Jump, value)),
        }
    }

    /// Emits an `auipc` and the instruction that completes the address.
    fn pc_relative(&mut self, pair: &[Inst], value: Value) -> Outcome {
        let label = self.dot();
        self.code(pair)?;
        self.refer(2 * FULL_SIZE, RelocationKind::PcHigh, value)?;
        self.relocate(FULL_SIZE, RelocationKind::PcLow(pair[1].op.immediate().unwrap_or(Imm::I)), label, 0)
    }

    fn refer(&mut self, back: u64, kind: RelocationKind, value: Value) -> Outcome {
        match value {
            Value { symbol: Some(symbol), minus: None, offset } => self.relocate(back, kind, symbol, offset),
            Value { symbol: None, minus: None, offset } => {
                let symbol = self.assign("zero ", Definition::Absolute(0));
                self.relocate(back, kind, symbol, offset)
            }
            _ => Err("expected an address".into()),
        }
    }

    /// Where in the present section `value` is, if it is there and no other file can replace it.
    pub(super) fn offset_in_section(&self, value: Value) -> Option<i64> {
        let symbol = &self.symbols[value.symbol.filter(|_| value.minus.is_none())?];
        let Definition::At { section, offset } = symbol.definition else { return None };
        (section == self.round.section && symbol.binding != Binding::Weak)
            .then(|| value.offset.wrapping_add(offset as i64))
    }

    fn distance(&self, value: Value) -> Option<i64> {
        Some(self.offset_in_section(value)?.saturating_sub(self.offset() as i64).max(-i64::MAX))
    }

    /// A branch or jump that once needed its full size keeps it, so that the rounds come to an end.
    fn transfer(&mut self, inst: Inst) -> Outcome {
        if self.compressed(inst).is_some() && !self.full_branches.contains(&self.round.count) {
            return self.shortest(inst);
        }
        self.full_branches.extend(self.target().has(Extension::C).then_some(self.round.count));
        self.code(&[inst])
    }

    fn compressed(&self, inst: Inst) -> Option<u16> {
        compress(inst, self.target()).filter(|_| self.round.options.compresses)
    }

    fn shortest(&mut self, inst: Inst) -> Outcome {
        match self.compressed(inst) {
            Some(half) => self.half(half),
            None => self.code(&[inst]),
        }
    }

    pub(super) fn half(&mut self, half: u16) -> Outcome {
        self.round.extensions = self.round.extensions.with(Extension::C);
        self.emit(&half.to_le_bytes(), 1)
    }

    /// At their full size.
    pub(super) fn code(&mut self, code: &[Inst]) -> Outcome {
        for inst in code {
            self.emit(&inst.encode(self.target())?.to_le_bytes(), 1)?;
            self.round.extensions =
                inst.op.row().extension.into_iter().fold(self.round.extensions, |all, it| all.with(it));
        }
        Ok(())
    }
}

fn fence_set(text: &str) -> Outcome<i64> {
    let bit = |letter| "wroi".find(letter).map(|index| 1 << index);
    let bits = text.chars().try_fold(0, |bits, letter| Some(bits | bit(letter)?)).filter(|&bits| bits != 0);
    Ok(bits.ok_or_else(|| format!("expected some of the letters `iorw`, not `{text}`"))?)
}
