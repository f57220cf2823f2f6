//! `relaxed` -> an object: a section for each function and datum, and what tools need to know of the code.

mod draft;

use rustc_hash::FxHashMap;

use self::draft::{Draft, Reference};
use crate::sections::{self, Sections};
use sysi_ir::machine::Traffic;
use sysi_ir::machine::hints::FunctionHints;
use sysi_ir::machine::relaxed::*;
use sysi_ir::{Code, Diagnostic, Name, Span, Target};
use sysi_link::{Binding, Definition, Object, Relocation, RelocationKind, Section, Symbol, SymbolKind};
use sysi_riscv::{Action, FULL_SIZE, Imm, Inst, Op, RegSet, Roles, compress};

pub struct Encoding {
    pub object: Object,
    /// In the order of the module's functions, as are the listings and the object's first sections.
    pub hints: Vec<FunctionHints>,
    pub listings: Vec<Listing>,
}

/// The instructions of a function, in order.
#[derive(Clone, Debug)]
pub struct Listing {
    pub name: Name,
    pub span: Span,
    pub lines: Vec<Line>,
    /// The symbols that it calls.
    pub callees: Vec<Name>,
}

#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub span: Span,
    /// Before relocation.
    pub inst: Inst,
    /// In bytes, from the function's start.
    pub offset: u64,
    pub size: u64,
    pub traffic: Option<Traffic>,
}

impl Listing {
    /// In bytes.
    pub fn size(&self) -> u64 {
        self.lines.last().map_or(0, |last| last.offset + last.size)
    }

    /// The index of the line that starts at `offset`.
    pub fn line_at(&self, offset: u64) -> Option<usize> {
        self.lines.binary_search_by_key(&offset, |line| line.offset).ok()
    }
}

struct Encoder {
    target: Target,
    object: Object,
    symbols: FxHashMap<Name, usize>,
    sections: Sections,
    is_relaxable: bool,
}

/// If the object `is_relaxable`, another linker may shorten its calls and addresses. That moves the
/// code around them, so its branches have relocations too.
pub fn run(module: &Module, is_relaxable: bool) -> Result<Encoding, Diagnostic> {
    let (object, symbols) = Default::default();
    let mut encoder =
        Encoder { target: module.target, object, symbols, sections: sections::of(module)?, is_relaxable };
    let (mut hints, listings): (Vec<_>, _) =
        module.functions.iter().map(|function| encoder.function(function)).collect::<Result<_, _>>()?;
    module.data.iter().for_each(|data| encoder.data(data));
    let unset = unset_arguments(module);
    hints.iter_mut().for_each(|hints: &mut FunctionHints| {
        hints.unread = unset.get(&hints.name).copied().unwrap_or_default()
    });
    Ok(Encoding { object: encoder.object, hints, listings })
}

/// For each function that is called, the argument registers that its calls do not set.
fn unset_arguments(module: &Module) -> FxHashMap<Name, RegSet> {
    let unset = |instr: &Instr| match instr {
        Instr::AuipcJalr(AuipcJalr { callee, uses, .. }) | Instr::Jal(Jal { callee, uses, .. }) => {
            Some((*callee, Roles::of(module.target).arguments - uses.iter().copied().collect()))
        }
        _ => None,
    };
    module.functions.iter().flat_map(Function::code).filter_map(unset).collect()
}

impl Encoder {
    fn symbol(&mut self, name: Name) -> usize {
        *self.symbols.entry(name).or_insert_with(|| self.object.add_symbol(Symbol::undefined(name)))
    }

    /// Defines a symbol in the last section.
    fn define(
        &mut self,
        name: Name,
        span: Span,
        is_global: bool,
        kind: SymbolKind,
        range: std::ops::Range<u64>,
    ) {
        let (index, section) = (self.symbol(name), self.object.sections.len() - 1);
        let binding = if is_global { Binding::Global } else { Binding::Local };
        let definition = Definition::At { section, offset: range.start };
        self.object.symbols[index] =
            Symbol { name, binding, kind, definition, size: range.end - range.start, span };
    }

    fn data(&mut self, data: &Data) {
        if let Some(address) = data.attributes.at {
            let (definition, kind, size) =
                (Definition::Absolute(address), SymbolKind::Data, data.size.into());
            let binding =
                if data.writable && !data.attributes.local { Binding::Global } else { Binding::Local };
            let index = self.symbol(data.name);
            self.object.symbols[index] =
                Symbol { name: data.name, binding, kind, definition, size, span: data.span };
            return;
        }
        let (name, kind) = &self.sections[&data.name];
        let mut section = Section::new(name, *kind, data.align.into());
        if !kind.has_contents() {
            section.zeros = data.size.into();
        } else {
            section.bytes = data.bytes.as_slice().to_vec();
            section.bytes.resize(data.size as usize, 0);
        }
        self.object.add_section(section);
        self.define(
            data.name,
            data.span,
            data.writable && !data.attributes.local,
            SymbolKind::Data,
            0..data.size.into(),
        );
    }

    fn function(&mut self, function: &Function) -> Result<(FunctionHints, Listing), Diagnostic> {
        let (name, span, draft) = (function.name, function.span, Draft::new(function, self.target));
        let (section, kind) = &self.sections[&name];
        let mut section = Section::new(section, *kind, function.linkage().alignment(self.target));
        for line in &draft.lines {
            let word =
                line.inst.encode(self.target).map_err(|why| Diagnostic::error(Code::Ir, line.span, why))?;
            match compress(line.inst, self.target).filter(|_| line.size < FULL_SIZE) {
                Some(half) => section.bytes.extend(half.to_le_bytes()),
                None => section.bytes.extend(word.to_le_bytes()),
            }
        }
        let size = section.size();
        self.object.add_section(section);
        self.define(name, span, function.exported, SymbolKind::Function, 0..size);
        for &(table, span, line) in &draft.tables {
            self.define(table, span, false, SymbolKind::Label, draft.offset(line)..draft.offset(line));
        }
        self.relocate(&draft);
        let callees = draft.references.iter().filter_map(|(_, reference)| match *reference {
            Reference::Symbol(RelocationKind::Call | RelocationKind::Jump, callee) => Some(callee),
            Reference::Symbol(..) | Reference::Line(_) => None,
        });
        Ok((draft.hints, Listing { name, span, callees: callees.collect(), lines: draft.lines }))
    }

    /// Gives the last section the relocations of its references.
    fn relocate(&mut self, draft: &Draft) {
        let (section, mut labels) = (self.object.sections.len() - 1, FxHashMap::default());
        let may_shrink = |reference| {
            matches!(reference, Reference::Symbol(RelocationKind::Call | RelocationKind::PcHigh, _))
        };
        let moves = self.is_relaxable && draft.references.iter().any(|&(_, reference)| may_shrink(reference));
        let mut relocations = Vec::new();
        for &(line, reference) in &draft.references {
            let Line { span, inst, offset, size, .. } = draft.lines[line];
            let mut add = |offset, kind, symbol| {
                let relocation = Relocation { offset, kind, symbol, addend: 0, span };
                let relax = Relocation { kind: RelocationKind::Relax, ..relocation };
                relocations.extend(
                    std::iter::once(relocation).chain((moves && may_shrink(reference)).then_some(relax)),
                );
            };
            match reference {
                Reference::Symbol(kind, name) => {
                    add(offset, kind, self.symbol(name));
                    // The second instruction of an address names the first, as ELF requires.
                    if kind == RelocationKind::PcHigh {
                        add(
                            offset + size,
                            RelocationKind::PcLow(Imm::I),
                            *labels.entry(line).or_insert_with(|| self.object.add_label(section, offset)),
                        );
                    }
                }
                Reference::Line(to) if moves => {
                    let kind = match (matches!(inst.op.action(), Action::Branch(_)), size == FULL_SIZE) {
                        _ if inst.op == Op::Auipc => RelocationKind::Call,
                        (true, true) => RelocationKind::Branch,
                        (true, false) => RelocationKind::ShortBranch,
                        (false, true) => RelocationKind::Jump,
                        (false, false) => RelocationKind::ShortJump,
                    };
                    add(
                        offset,
                        kind,
                        *labels.entry(to).or_insert_with(|| self.object.add_label(section, draft.offset(to))),
                    );
                }
                Reference::Line(_) => {}
            }
        }
        self.object.sections[section].relocations = relocations;
    }
}
