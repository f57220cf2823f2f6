//! An object file in memory: what the encoder and the assembler make, and the linker takes.

use super::Relocation;
use sysi_base::{Extensions, Name, Span};

#[derive(Clone, Debug, Default)]
pub struct Object {
    pub sections: Vec<Section>,
    pub symbols: Vec<Symbol>,
    /// Those that its assembly text took for itself, whatever the target has.
    pub extensions: Extensions,
}

/// In the order in which an executable holds them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SectionKind {
    Text,
    ReadOnly,
    /// Code that start-up copies from flash to RAM, with the data.
    TextInRam,
    Data,
    /// Like `Zero`, but start-up code leaves it as a reset found it.
    NoInit,
    /// Zeros, which take no room in the file.
    Zero,
    /// Not loaded.
    Debug,
}

impl SectionKind {
    /// What a section of this name holds by convention.
    pub fn by_name(name: &str) -> Option<SectionKind> {
        match name.strip_prefix('.')?.split('.').next()? {
            "text" | "init" => Some(SectionKind::Text),
            "ramfunc" => Some(SectionKind::TextInRam),
            "rodata" | "srodata" => Some(SectionKind::ReadOnly),
            "data" | "sdata" => Some(SectionKind::Data),
            "noinit" => Some(SectionKind::NoInit),
            "bss" | "sbss" => Some(SectionKind::Zero),
            _ => None,
        }
    }

    pub fn is_code(self) -> bool {
        matches!(self, SectionKind::Text | SectionKind::TextInRam)
    }

    /// Whether the file holds its bytes.
    pub fn has_contents(self) -> bool {
        !matches!(self, SectionKind::NoInit | SectionKind::Zero)
    }
}

#[derive(Clone, Debug)]
pub struct Section {
    pub name: String,
    pub kind: SectionKind,
    pub align: u64,
    pub bytes: Vec<u8>,
    /// The size of a section that has no contents.
    pub zeros: u64,
    pub relocations: Vec<Relocation>,
    /// The linker keeps it even if nothing refers to it.
    pub keep: bool,
}

impl Section {
    pub fn new(name: impl Into<String>, kind: SectionKind, align: u64) -> Section {
        Section {
            name: name.into(),
            kind,
            align,
            bytes: Vec::new(),
            zeros: 0,
            relocations: Vec::new(),
            keep: false,
        }
    }

    pub fn size(&self) -> u64 {
        self.bytes.len() as u64 + self.zeros
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Local,
    Global,
    /// Yields to a global of the same name; undefined, it is 0.
    Weak,
    /// From `.comm`, with a section of its own. It yields to a global, and to a larger one of its kind.
    Common,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Label,
    Function,
    Data,
    /// Heads the local symbols of one input.
    File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Definition {
    Undefined,
    At { section: usize, offset: u64 },
    Absolute(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: Name,
    pub binding: Binding,
    pub kind: SymbolKind,
    pub definition: Definition,
    pub size: u64,
    pub span: Span,
}

impl Symbol {
    pub fn undefined(name: Name) -> Symbol {
        let (binding, kind) = (Binding::Global, SymbolKind::Label);
        Symbol { name, binding, kind, definition: Definition::Undefined, size: 0, span: Span::NONE }
    }

    /// Whether it only serves relocations, and so stays out of an executable.
    pub fn is_temporary(&self) -> bool {
        self.binding == Binding::Local && self.name.as_str().starts_with(".L")
    }

    pub fn section(&self) -> Option<usize> {
        match self.definition {
            Definition::At { section, .. } => Some(section),
            Definition::Undefined | Definition::Absolute(_) => None,
        }
    }
}

impl Object {
    pub fn add_section(&mut self, section: Section) -> usize {
        self.sections.push(section);
        self.sections.len() - 1
    }

    pub fn add_symbol(&mut self, symbol: Symbol) -> usize {
        self.symbols.push(symbol);
        self.symbols.len() - 1
    }

    /// A temporary symbol for a place in a section.
    pub fn add_label(&mut self, section: usize, offset: u64) -> usize {
        let definition = Definition::At { section, offset };
        self.add_symbol(Symbol {
            binding: Binding::Local,
            definition,
            ..Symbol::undefined(Name::new(".L0 "))
        })
    }

    /// The symbol of this name that other objects can see.
    pub fn global(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.binding != Binding::Local && symbol.name == name)
    }

    /// The names that this object needs from others.
    pub fn needs(&self) -> impl Iterator<Item = Name> {
        self.symbols
            .iter()
            .filter(|symbol| symbol.definition == Definition::Undefined)
            .map(|symbol| symbol.name)
    }

    /// The room that its code takes at most, with padding.
    pub fn code_size(&self) -> u64 {
        let code = self.sections.iter().filter(|section| section.kind.is_code());
        code.map(|section| section.size() + section.align).sum()
    }
}
