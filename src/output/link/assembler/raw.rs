//! Instructions whose encoding the text chooses: `.insn`, and the `c.` mnemonics.

use super::{Assembler, Outcome};
use sysi_base::Extension;
use sysi_riscv::{FULL_SIZE, length_of};

/// The major opcodes, in order. A dash stands for the start of a longer encoding, or a reserved one.
const OPCODES: &str = "LOAD LOAD_FP CUSTOM_0 MISC_MEM OP_IMM AUIPC OP_IMM_32 - STORE STORE_FP CUSTOM_1 AMO OP LUI OP_32 - \
    MADD MSUB NMSUB NMADD OP_FP OP_V CUSTOM_2 - BRANCH JALR - JAL SYSTEM - CUSTOM_3";

/// The lowest bit and the width of the opcode, `funct3` and `funct7`.
const FIELDS: [(u32, u32); 3] = [(0, 7), (12, 3), (25, 7)];

impl Assembler {
    /// Assembles an ordinary instruction of the same format, and then replaces its fixed fields.
    pub(super) fn raw_instruction(&mut self, operands: &[&str]) -> Outcome {
        let (format, opcode) = operands[0].split_once(' ').unwrap_or_default();
        let (like, count) = match (format, operands.len()) {
            ("r", 6) => ("add", 3),
            ("i", 5) => ("addi", 2),
            ("i", 4) => ("lw", 2),
            ("s", 4) => ("sw", 2),
            ("b" | "sb", 5) => ("beq", 2),
            ("u", 3) => ("lui", 1),
            ("j" | "uj", 3) => ("jal", 1),
            _ if format.is_empty() || !format.chars().all(char::is_alphanumeric) || operands.len() == 1 => {
                return self.raw_bits(operands);
            }
            _ => {
                return Err(
                    "`.insn` takes a number, or the format `r`, `i`, `s`, `b`, `u` or `j` and its operands"
                        .into(),
                );
            }
        };
        let named = OPCODES.split_whitespace().position(|name| name == opcode.trim() && name != "-");
        let mut values = vec![named.map_or_else(|| self.count(opcode), |at| Ok(4 * at as u64 + 3))?];
        for operand in &operands[1..count] {
            values.push(self.count(operand)?);
        }
        if values[0] & 3 != 3 || values.iter().zip(FIELDS).any(|(value, (_, width))| value >> width != 0) {
            return Err("an opcode has 7 bits and ends in binary 11; `funct3` has 3, and `funct7` 7".into());
        }
        self.of_size(FULL_SIZE, like, &operands[count..], "this `.insn` cannot reach its label")?;
        let word: &mut [u8; 4] = self.section().bytes.last_chunk_mut().expect("an instruction");
        for (value, (low, width)) in values.into_iter().zip(FIELDS) {
            *word = (u32::from_le_bytes(*word) & !(((1 << width) - 1) << low) | (value as u32) << low)
                .to_le_bytes();
        }
        Ok(())
    }

    /// `.insn VALUE`, or `.insn LENGTH, VALUE`.
    fn raw_bits(&mut self, operands: &[&str]) -> Outcome {
        let numbers = operands.iter().map(|operand| self.count(operand)).collect::<Outcome<Vec<_>>>()?;
        let (&value, stated) = numbers.split_last().expect("an operand");
        let length = length_of(value as u8);
        match value >> (8 * length) == 0 && (stated.is_empty() || stated == [length]) {
            true => self.emit(&value.to_le_bytes()[..length as usize], 1),
            false => {
                Err(format!("the low bits of {value:#x} make it an instruction of {length} bytes").into())
            }
        }
    }

    /// `name` follows the `c.`.
    pub(super) fn compressed_instruction(&mut self, name: &str, operands: &[&str]) -> Outcome {
        if !self.target().has(Extension::C) {
            return Err(format!("`c.{name}` needs the extension `c`, which the target lacks").into());
        }
        let (name, operands) = match (name, operands) {
            ("unimp", []) => return self.half(0),
            ("lwsp" | "swsp" | "ldsp" | "sdsp", _) => (&name[..2], operands.to_vec()),
            ("addi4spn", _) => ("addi", operands.to_vec()),
            ("addi16sp", &[sp, amount]) => ("addi", vec![sp, sp, amount]),
            (
                "addi" | "addiw" | "andi" | "slli" | "srli" | "srai" | "add" | "addw" | "sub" | "subw"
                | "and" | "or" | "xor",
                &[rd, other],
            ) => (name, vec![rd, rd, other]),
            _ => (name, operands.to_vec()),
        };
        self.of_size(2, name, &operands, "this has no compressed form")
    }

    fn of_size(&mut self, size: u64, mnemonic: &str, operands: &[&str], otherwise: &str) -> Outcome {
        let (start, options) = (self.offset(), self.round.options);
        self.round.options.compresses = size < FULL_SIZE;
        let outcome = self.instruction(mnemonic, operands);
        self.round.options = options;
        outcome.and_then(|()| if self.offset() == start + size { Ok(()) } else { Err(otherwise.into()) })
    }
}
