//! Prints `relaxed` code as text for the GNU assembler, or for our own.

use std::fmt::Write;

use super::sections::{self, Sections};
use sysi_ir::machine::Exit;
use sysi_ir::machine::relaxed::*;
use sysi_ir::{Diagnostic, Extension, Name, Target};
use sysi_link::SectionKind;
use sysi_riscv::{Action, Inst, Linkage, Op};

struct Text {
    text: String,
    target: Target,
    sections: Sections,
    function: usize,
}

pub fn print(module: &Module) -> Result<String, Diagnostic> {
    let mut out =
        Text { text: String::new(), target: module.target, sections: sections::of(module)?, function: 0 };
    out.line(format_args!("# Made by sysi for {}.", module.target));
    out.line(".option push");
    out.line(if module.target.has(Extension::C) { ".option rvc" } else { ".option norvc" });
    for (index, function) in module.functions.iter().enumerate() {
        out.function = index;
        out.function(function);
    }
    module.data.iter().for_each(|data| out.data(data));
    out.text.push('\n');
    out.line(".option pop");
    out.line(".section .note.GNU-stack, \"\", @progbits");
    Ok(out.text)
}

impl Text {
    fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "    {line}").expect("writing to a string");
    }

    fn label(&mut self, label: impl std::fmt::Display) {
        writeln!(self.text, "{label}:").expect("writing to a string");
    }

    /// No symbol of a program starts with a dot.
    fn block(&self, to: &Edge) -> String {
        format!(".Lsysi{}_{}", self.function, to.label().0)
    }

    fn open(&mut self, name: Name, align: u32, is_global: bool, kind: &str) {
        self.text.push('\n');
        let (section, holds) = self.sections[&name].clone();
        let flags = match holds {
            SectionKind::Text | SectionKind::TextInRam => "\"ax\", @progbits",
            SectionKind::NoInit | SectionKind::Zero => "\"aw\", @nobits",
            SectionKind::Data => "\"aw\", @progbits",
            SectionKind::ReadOnly | SectionKind::Debug => "\"a\", @progbits",
        };
        self.line(format_args!(".section {section}, {flags}"));
        self.line(format_args!(".balign {align}"));
        if is_global {
            self.line(format_args!(".globl {name}"));
        }
        self.line(format_args!(".type {name}, @{kind}"));
        self.label(name);
    }

    fn function(&mut self, function: &Function) {
        let align = function.linkage().alignment(self.target) as u32;
        self.open(function.name, align, function.exported, "function");
        let mut is_named = vec![false; function.blocks.len()];
        for block in &function.blocks {
            let falls = matches!(block.end, Terminator::Fall(_) | Terminator::Br(_));
            block.end.targets().iter().rev().skip(falls.into()).for_each(|to| is_named[to.index()] = true);
        }
        for block in &function.blocks {
            if is_named[block.label.index()] {
                self.label(self.block(&block.label.into()));
            }
            let mut is_skipped = false;
            for instr in &function.instrs[block.body] {
                self.instr(instr);
                let skips = matches!(instr, Instr::Real(node) if matches!(node.inst().op.action(), Action::Branch(_)));
                if std::mem::replace(&mut is_skipped, skips) {
                    self.label(1);
                }
            }
            self.terminator(&block.end, function.linkage());
        }
        self.line(format_args!(".size {0}, . - {0}", function.name));
    }

    fn instr(&mut self, instr: &Instr) {
        match instr {
            Instr::Real(node) if matches!(node.inst().op.action(), Action::Branch(_)) => {
                self.line(node.inst().text_with(&"1f"))
            }
            Instr::Real(node) => self.line(node.inst().aliased()),
            Instr::AuipcAddi(node) => self.line(format_args!("lla {}, {}", node.rd, node.symbol)),
            Instr::AuipcJalr(AuipcJalr { callee, .. }) | Instr::Jal(Jal { callee, .. }) => {
                self.line(format_args!("call {callee}"))
            }
            Instr::At(_) | Instr::Narrowed(_) | Instr::Frame(_) | Instr::Mark(_) => {}
        }
    }

    fn terminator(&mut self, end: &Terminator, linkage: Linkage) {
        match end {
            Terminator::Fall(_) => {}
            Terminator::Jump(node) => self.line(format_args!("j {}", self.block(&node.to))),
            Terminator::FarJump(node) => {
                self.label(1);
                self.line(format_args!("auipc ra, %pcrel_hi({})", self.block(&node.to)));
                self.line("jalr zero, %pcrel_lo(1b)(ra)");
            }
            Terminator::Br(br) => {
                let branch = Inst::sources(Op::branch(br.condition), br.lhs.get(), br.rhs.get(), 0).aliased();
                self.line(branch.text_with(&self.block(&br.then)));
            }
            Terminator::Switch(switch) => {
                self.line(format_args!("jr {}", switch.address.get()));
                self.label(switch.table);
                let compresses = self.target.has(Extension::C);
                compresses.then(|| self.line(".option norvc"));
                switch.edges.iter().for_each(|to| self.line(format_args!("j {}", self.block(to))));
                compresses.then(|| self.line(".option rvc"));
            }
            Terminator::Ret(_) => self.line(linkage.return_op().mnemonic()),
            Terminator::Tail(tail) => self.line(format_args!("tail {}", tail.callee)),
            Terminator::Unreachable(_) => self.line("unimp"),
        }
    }

    fn data(&mut self, data: &Data) {
        if let Some(address) = data.attributes.at {
            if data.writable && !data.attributes.local {
                self.line(format_args!(".globl {}", data.name));
            }
            return self.line(format_args!(".equ {}, {address:#x}", data.name));
        }
        let bytes = if self.sections[&data.name].1.has_contents() { data.bytes.as_slice() } else { &[] };
        self.open(data.name, data.align, data.writable && !data.attributes.local, "object");
        for row in bytes.chunks(32) {
            let escape = |&byte: &u8| match byte {
                b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
                _ => format!("\\{byte:03o}"),
            };
            self.line(format_args!(".ascii \"{}\"", row.iter().map(escape).collect::<String>()));
        }
        if bytes.len() < data.size as usize {
            self.line(format_args!(".zero {}", data.size as usize - bytes.len()));
        }
        self.line(format_args!(".size {}, {}", data.name, data.size));
    }
}
