//! The section, symbol, alignment and data directives.

use super::expression::Value;
use super::{Assembler, Outcome, Skip, text};
use crate::{Binding, RelocationKind, SectionKind, SymbolKind};
use sysi_base::Float;
use sysi_base::name::nearest;
use sysi_base::{Extension, Target};

/// They say nothing about the bytes that we make.
const IGNORED: [&str; 11] = [
    ".extern",
    ".func",
    ".endfunc",
    ".file",
    ".ident",
    ".loc",
    ".attribute",
    ".hidden",
    ".protected",
    ".internal",
    ".addrsig",
];
const COMMON: [&str; 16] = [
    ".text", ".data", ".section", ".globl", ".weak", ".type", ".size", ".align", ".balign", ".byte", ".half",
    ".word", ".dword", ".ascii", ".string", ".zero",
];
const NOP: [u8; 4] = [0x13, 0, 0, 0];
const SHORT_NOP: [u8; 2] = [1, 0];
const MAX_ALIGNMENT: i64 = 1 << 24;

impl Assembler {
    pub(super) fn directive(&mut self, name: &str, operands: &[&str]) -> Outcome {
        match (name, operands) {
            (".text" | ".data" | ".rodata" | ".bss", []) => self.open_section(name, &[])?,
            (".section", [section, attributes @ ..]) => self.open_section(section, attributes)?,
            (".pushsection", [section, attributes @ ..]) => {
                self.round.section_stack.push((self.round.section, self.round.previous_section));
                self.open_section(section, attributes)?;
            }
            (".popsection", []) => {
                (self.round.section, self.round.previous_section) =
                    self.round.section_stack.pop().ok_or("no section was pushed")?
            }
            (".previous", []) => std::mem::swap(&mut self.round.section, &mut self.round.previous_section),

            (".globl" | ".global", [_, ..]) => self.bind(operands, Binding::Global)?,
            (".weak", [_, ..]) => self.bind(operands, Binding::Weak)?,
            (".local", [_, ..]) => {
                self.bind(operands, Binding::Local)?;
                self.round.locals.extend(operands.iter().map(|&name| name.to_owned()));
            }
            (".type", [symbol, kind]) => {
                let number = self.named(symbol)?;
                self.symbols[number].kind = match text::unquoted(kind).trim_start_matches(['@', '%']) {
                    "function" | "STT_FUNC" => SymbolKind::Function,
                    "object" | "STT_OBJECT" => SymbolKind::Data,
                    "notype" => SymbolKind::Label,
                    _ => return Err(format!("expected `@function` or `@object`, not `{kind}`").into()),
                };
            }
            (".size", [symbol, size]) => {
                let number = self.named(symbol)?;
                self.symbols[number].size = self.count(size)?;
            }
            (".equ" | ".set" | ".equiv", [symbol, value]) => {
                self.named(symbol)?;
                self.set(symbol, value, name != ".equiv")?;
            }
            (".comm" | ".lcomm", [symbol, size, align @ ..]) if align.len() < 2 => {
                self.common(symbol, size, align.first().copied(), name == ".comm")?;
            }

            (".align" | ".p2align" | ".balign", [amount, rest @ ..]) if rest.len() < 3 => {
                let amount = self.constant(amount)?;
                self.align(if name == ".balign" { amount.max(1) } else { 1 << amount.clamp(0, 62) }, rest)?;
            }

            (".byte", _) => self.data(1, operands)?,
            (".half" | ".short" | ".hword" | ".2byte", _) => self.data(2, operands)?,
            (".word" | ".long" | ".int" | ".4byte", _) => self.data(4, operands)?,
            (".dword" | ".quad" | ".8byte", _) => self.data(8, operands)?,
            (".float" | ".single", _) => self.floats(Float::F32, operands)?,
            (".double", _) => self.floats(Float::F64, operands)?,
            (".uleb128" | ".sleb128", _) => {
                operands.iter().try_for_each(|operand| self.leb128(operand, name == ".sleb128"))?
            }
            (".ascii" | ".asciz" | ".string", _) => {
                for strings in operands {
                    self.emit(&text::joined_strings(strings)?, 1)?;
                    self.emit(&[0], u64::from(name != ".ascii"))?;
                }
            }
            (".zero" | ".space" | ".skip" | ".fill", [count]) => self.fill(count, "1", "0")?,
            (".space" | ".skip", [count, value]) => self.fill(count, "1", value)?,
            (".fill", [count, size]) => self.fill(count, size, "0")?,
            (".fill", [count, size, value]) => self.fill(count, size, value)?,
            (".org", [place]) => {
                let offset = self
                    .evaluate(place)
                    .map(|place| self.offset_in_section(place).unwrap_or(place.offset))?;
                let gap = u64::try_from(offset).ok().and_then(|offset| offset.checked_sub(self.offset()));
                self.emit(&[0], gap.ok_or("`.org` cannot move backwards")?)?;
            }

            (".option", [option, rest @ ..]) => self.option(option, rest)?,
            (".include", [name]) => self.include(name)?,
            (".incbin", [name, range @ ..]) if range.len() < 3 => self.include_bytes(name, range)?,
            (".insn", [_, ..]) => self.raw_instruction(operands)?,
            (".end", []) => self.round.skipping = Some(Skip::File),
            (".error", [message]) => return Err(text::unquoted(message).into()),
            _ if IGNORED.contains(&name) || name.starts_with(".cfi_") => {}
            _ => {
                let hint = nearest(name, COMMON).filter(|&near| near != name);
                let hint = hint.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
                return Err(format!(
                    "`{name}` with {} operands is not a supported directive{hint}",
                    operands.len()
                )
                .into());
            }
        }
        Ok(())
    }

    fn named(&mut self, name: &str) -> Outcome<usize> {
        if !text::is_label(name) || name.starts_with(|first: char| first.is_ascii_digit()) {
            return Err(format!("expected the name of a symbol, not `{name}`").into());
        }
        Ok(self.symbol(text::unquoted(name)))
    }

    pub(super) fn count(&mut self, text: &str) -> Outcome<u64> {
        Ok(u64::try_from(self.constant(text)?).map_err(|_| format!("`{text}` is negative"))?)
    }

    fn bind(&mut self, names: &[&str], binding: Binding) -> Outcome {
        for name in names {
            let number = self.named(name)?;
            if self.symbols[number].binding != Binding::Weak
                && self.symbols[number].binding != Binding::Common
            {
                self.symbols[number].binding = binding;
            }
        }
        Ok(())
    }

    fn open_section(&mut self, name: &str, attributes: &[&str]) -> Outcome {
        if !text::is_label(&name.replace('-', "_")) {
            return Err(format!("expected the name of a section, not `{name}`").into());
        }
        let name = text::unquoted(name);
        let flags = attributes.first().map(|flags| text::unquoted(flags));
        let family = name.split('.').nth(1).unwrap_or_default();
        let has = |flag| flags.is_some_and(|flags| flags.contains(flag));
        let kind = match family {
            _ if has('T') || matches!(family, "tdata" | "tbss") => {
                return Err("thread-local data is not supported".into());
            }
            "noinit" if !attributes.get(1).is_some_and(|kind| kind.ends_with("progbits")) => {
                SectionKind::NoInit
            }
            _ if attributes.get(1).is_some_and(|kind| kind.ends_with("nobits")) => SectionKind::Zero,
            "bss" | "sbss" => SectionKind::Zero,
            "ramfunc" => SectionKind::TextInRam,
            _ if has('x') => SectionKind::Text,
            _ if has('w') => SectionKind::Data,
            "text" | "init" => SectionKind::Text,
            "data" | "sdata" => SectionKind::Data,
            _ if family.starts_with("debug") || matches!(family, "note" | "comment") => SectionKind::Debug,
            _ if flags.is_none() && !matches!(family, "rodata" | "srodata") => {
                return Err(format!(
                    "section `{name}` needs flags, such as \"ax\" for code or \"aw\" for data"
                )
                .into());
            }
            _ => SectionKind::ReadOnly,
        };
        self.switch_section(name, kind);
        self.section().keep |= has('R');
        Ok(())
    }

    fn option(&mut self, option: &str, rest: &[&str]) -> Outcome {
        let round = &mut self.round;
        match option {
            "push" => round.option_stack.push(round.options),
            "pop" => round.options = round.option_stack.pop().ok_or("no options were pushed")?,
            "rvc" | "norvc" => round.options.compresses = option == "rvc",
            "arch" => {
                rest.iter().for_each(|change| round.options.target = changed(round.options.target, change))
            }
            "relax" | "norelax" | "pic" | "nopic" => {}
            _ => return Err(format!("`.option {option}` is not supported").into()),
        }
        Ok(())
    }

    /// A shared block gets a section of its own, which the linker drops if another file's is larger.
    fn common(&mut self, symbol: &str, size: &str, align: Option<&str>, is_comm: bool) -> Outcome {
        let (number, bytes) = (self.named(symbol)?, self.count(size)?);
        let is_shared = is_comm && !self.round.locals.contains(symbol);
        if self.symbols[number].binding == Binding::Common && self.is_defined(text::unquoted(symbol)) {
            return Ok(());
        }
        let natural = match (is_shared, is_comm) {
            (true, _) => bytes.min(16).next_power_of_two(),
            (false, true) => 1,
            (false, false) => 1 << bytes.clamp(1, 8).ilog2(),
        };
        let stated = align.map(|align| self.constant(align)).transpose()?.filter(|&align| align != 0);
        (self.symbols[number].kind, self.symbols[number].size) = (SymbolKind::Data, bytes);
        if is_shared {
            self.symbols[number].binding = Binding::Common;
        }
        let sections = (self.round.section, self.round.previous_section);
        let name = if is_shared { format!(".bss.common.{number}") } else { ".bss".into() };
        self.switch_section(&name, SectionKind::Zero);
        let aligned = self.align(stated.unwrap_or(natural as i64), &[]);
        let outcome = aligned.and_then(|()| self.label(symbol)).and_then(|()| self.emit(&[0], bytes));
        (self.round.section, self.round.previous_section) = sections;
        outcome
    }

    /// `rest` may give the byte to fill with, and the most bytes to skip, where 0 is no limit.
    fn align(&mut self, alignment: i64, rest: &[&str]) -> Outcome {
        if !(1..=MAX_ALIGNMENT).contains(&alignment) || alignment.count_ones() != 1 {
            return Err(format!("an alignment must be a power of two, at most {MAX_ALIGNMENT} bytes").into());
        }
        let gap = self.offset().next_multiple_of(alignment as u64) - self.offset();
        self.section().align = self.section().align.max(alignment as u64);
        match rest {
            [_, most] if (1..gap).contains(&self.count(most)?) => Ok(()),
            [fill, ..] if !fill.is_empty() => self.fill(&gap.to_string(), "1", fill),
            _ if self.section().kind.is_code() => {
                let short = u64::from(self.target().has(Extension::C) && gap % 4 >= 2);
                self.emit(&[0], gap % 4 - 2 * short)?;
                self.emit(&SHORT_NOP, short).and_then(|()| self.emit(&NOP, gap / 4))
            }
            _ => self.emit(&[0], gap),
        }
    }

    fn fill(&mut self, count: &str, size: &str, value: &str) -> Outcome {
        let (count, size, value) = (self.count(count)?, self.count(size)?, self.constant(value)?);
        // GNU takes only four bytes of the value, and fills the rest with zeros.
        self.emit(
            u64::from(value as u32)
                .to_le_bytes()
                .get(..size as usize)
                .ok_or("a value has at most 8 bytes")?,
            count,
        )
    }

    /// Seven bits a byte, lowest first; the top bit says that more follow.
    fn leb128(&mut self, operand: &str, is_signed: bool) -> Outcome {
        let value = self.constant(operand)?;
        let mut rest = if is_signed { i128::from(value) } else { i128::from(value as u64) };
        let last = if is_signed { -64..64 } else { 0..128 };
        while !last.contains(&rest) {
            self.emit(&[rest as u8 | 0x80], 1)?;
            rest >>= 7;
        }
        self.emit(&[rest as u8 & 0x7F], 1)
    }

    fn floats(&mut self, format: Float, operands: &[&str]) -> Outcome {
        operands.iter().try_for_each(|operand| {
            let bits = format
                .nearest(operand.trim())
                .ok_or_else(|| format!("expected a number such as `1.5`, not `{operand}`"))?;
            self.emit(&bits.to_le_bytes()[..format.bytes() as usize], 1)
        })
    }

    fn data(&mut self, size: u8, operands: &[&str]) -> Outcome {
        let bits = u32::from(size) * 8;
        for operand in operands {
            let value = self.evaluate(operand);
            let bytes = match value {
                Ok(Value { symbol: None, minus: None, offset }) => offset.to_le_bytes(),
                _ => [0; 8],
            };
            self.emit(&bytes[..size.into()], 1)?;
            match value? {
                Value { symbol: None, minus: None, offset }
                    if (-1..=0).contains(&(i128::from(offset) >> bits)) => {}
                Value { symbol: Some(symbol), minus: None, offset } if size >= 4 => {
                    self.relocate(size.into(), RelocationKind::Address(size), symbol, offset)?;
                }
                Value { symbol: Some(symbol), minus: Some(minus), offset } => {
                    self.relocate(size.into(), RelocationKind::Add(size), symbol, offset)?;
                    self.relocate(size.into(), RelocationKind::Subtract(size), minus, 0)?;
                }
                _ => return Err(format!("`{operand}` does not fit in {bits} bits").into()),
            }
        }
        Ok(())
    }
}

/// After one operand of `.option arch`. An extension that we lack is passed over, and its instructions refused.
fn changed(target: Target, change: &str) -> Target {
    let named = |sign| Extension::parse(change.strip_prefix(sign)?);
    match (named('+'), named('-'), Target::parse(change)) {
        (Some(extension), ..) => target.with(extension),
        (_, Some(extension), _) => target.without(extension),
        (.., Ok(whole)) => Target { extensions: whole.extensions, ..target },
        (None, None, Err(_)) => target,
    }
}
