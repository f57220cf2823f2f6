//! The static linker: drops the sections that nothing reaches, gives the rest addresses, and
//! applies the relocations.

use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use sysi_board::Board;

use super::elf::{self, Image};
use super::{Binding, Definition, Object, Relocation, RelocationKind, Section, SectionKind, Symbol, merge};
use sysi_base::{Abi, Code, Diagnostic, Name, Platform, Span, Target};
use sysi_riscv::{Inst, Op, Reg};

const ENTRY: &str = "_start";
pub(super) const PAGE: u64 = 0x1000;

/// Where and for what a program is linked.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout<'b> {
    pub target: Target,
    pub platform: Platform,
    /// On bare metal, if it is not `virt`.
    pub board: Option<&'b Board>,
    /// If not the target's usual one.
    pub abi: Option<Abi>,
    /// The address of the first instruction, if not the platform's usual one.
    pub load_address: Option<u64>,
}

impl Layout<'_> {
    fn board(&self) -> Option<&Board> {
        (self.platform != Platform::Linux).then(|| self.board.unwrap_or_else(|| Board::virt()))
    }

    fn start(&self) -> u64 {
        let usual = self.board().map_or(0x1_1000, |board| board.flash.unwrap_or(board.ram).address);
        self.load_address.unwrap_or(usual)
    }

    /// Which of the board's own sections this is, if any.
    fn own_memory(&self, section: &Section) -> Option<usize> {
        self.board()?.sections.iter().position(|(name, _)| *name == section.name)
    }

    /// Where the data starts, if not after the code.
    fn ram(&self) -> Option<u64> {
        self.board().and_then(|board| board.flash.and(Some(board.ram.address)))
    }
}

pub struct Executable {
    pub bytes: Vec<u8>,
    /// The address of each symbol of the linked objects that is not temporary.
    pub addresses: Vec<(Name, u64)>,
    /// Those that take memory, in order.
    pub sections: Vec<Placed>,
}

pub struct Placed {
    pub section: Section,
    pub address: u64,
    /// Where its bytes are loaded or flashed.
    pub source: u64,
    /// Which of the board's own sections it is, if any.
    pub own_memory: Option<usize>,
    /// Each is defined at its address, rather than at an offset.
    pub symbols: Vec<Symbol>,
}

impl Placed {
    pub fn end(&self) -> u64 {
        self.address + self.section.size()
    }
}

/// Links `objects` into a static executable that starts at `_start`.
pub fn link(
    objects: impl IntoIterator<Item = Object>,
    layout: &Layout,
) -> Result<Executable, Vec<Diagnostic>> {
    let error = |message: String| vec![Diagnostic::error(Code::Link, Span::NONE, message)];
    let mut object = merge(objects)?;
    let mut mark = Section::new(sysi_board::SECTION, SectionKind::Debug, 1);
    mark.bytes = layout.board().map_or(Vec::new(), |board| board.record().into_bytes());
    object.add_section(mark);
    let is_entry = |symbol: &Symbol| symbol.name == ENTRY && symbol.binding != Binding::Local;
    let entry = object.symbols.iter().position(|symbol| is_entry(symbol) && symbol.section().is_some());
    let entry = entry.ok_or_else(|| error(format!("no input defines `{ENTRY}`")))?;
    let first = first_section(&mut object, entry, layout.target);
    // The board has named these for others to find.
    object.sections.iter_mut().for_each(|section| section.keep |= layout.own_memory(section).is_some());

    let mut order = reachable(&object, first);
    order.sort_by_key(|&index| {
        let section = &object.sections[index];
        (index != first, section.kind == SectionKind::Debug, layout.own_memory(section), section.kind, index)
    });
    let (mut outputs, places) = place(&object, &order, layout);
    let loaded = outputs.iter().filter(|(_, section)| section.kind != SectionKind::Debug);
    let end = loaded.map(|(address, section)| address.saturating_add(section.size())).max().unwrap_or(0);
    let limit = 1 << layout.target.register_bits().min(62);
    if end > limit
        || !layout
            .start()
            .is_multiple_of(object.sections[first].align.max(layout.target.instruction_alignment()))
    {
        let start = layout.start();
        return Err(error(format!(
            "the program cannot be loaded at {start:#x}: it is misaligned or does not fit"
        )));
    }
    let (provided, sources) = bounds(&outputs, layout);
    for symbol in object.symbols.iter_mut().filter(|symbol| symbol.definition == Definition::Undefined) {
        if let Some(&(_, address)) = provided.iter().find(|(name, _)| symbol.name == name.as_str()) {
            symbol.definition = Definition::Absolute(address);
        }
    }

    let linker = Linker { object: &object, places: &places, target: layout.target };
    linker.relocate(&order, &mut outputs)?;
    let named = object.symbols.iter().filter(|symbol| !symbol.is_temporary());
    let placed: Vec<_> = named.filter_map(|symbol| Some((symbol, linker.address(symbol)?))).collect();
    let symbols =
        placed.iter().map(|&(symbol, offset)| match symbol.section().and_then(|index| places[index]) {
            Some(place) => Symbol { definition: Definition::At { section: place.output, offset }, ..*symbol },
            None => *symbol,
        });
    let symbols: Vec<_> = symbols.collect();
    let describe = |(index, (address, section)): (usize, &(u64, Section))| Placed {
        section: section.clone(),
        address: *address,
        source: sources[index],
        own_memory: layout.own_memory(section),
        symbols: symbols.iter().filter(|symbol| symbol.section() == Some(index)).copied().collect(),
    };
    let described = outputs
        .iter()
        .enumerate()
        .filter(|(_, (_, section))| section.kind != SectionKind::Debug)
        .map(describe)
        .collect();
    let (addresses, sections) = outputs.into_iter().unzip();
    let (entry, is_bare) = (linker.address(&object.symbols[entry]).unwrap_or(0), layout.board().is_some());
    let linked = Object { sections, symbols, extensions: object.extensions };
    let abi = layout.abi.unwrap_or(layout.target.usual_abi());
    let bytes = elf::write(linked, Some(&Image { entry, addresses, sources, is_bare }), layout.target, abi);
    let addresses = placed.iter().map(|&(symbol, address)| (symbol.name, address)).collect();
    Ok(Executable { bytes, addresses, sections: described })
}

/// The name of a bound of one of the board's own sections, which is like the symbol `usual` for the rest.
pub(super) fn bound_of(own_memory: usize, usual: &str) -> String {
    format!("{usual}{own_memory}")
}

/// The symbols that the linker defines, as a script would, and where each output's bytes are loaded or flashed.
/// What start-up copies lies in flash after the constants, one memory after another.
fn bounds(outputs: &[(u64, Section)], layout: &Layout) -> (Vec<(String, u64)>, Vec<u64>) {
    let within = |memory| {
        let all = outputs.iter().enumerate().map(|(at, (address, section))| (at, *address, section));
        all.filter(move |(_, _, it)| it.kind != SectionKind::Debug && layout.own_memory(it) == memory)
    };
    let end_of = |memory, kinds: RangeInclusive<SectionKind>| {
        within(memory)
            .filter(|(_, _, it)| kinds.contains(&it.kind))
            .map(|(_, address, it)| address + it.size())
            .max()
    };
    let (mut provided, mut sources) = (Vec::new(), Vec::from_iter(outputs.iter().map(|output| output.0)));
    let mut next_source = end_of(None, SectionKind::Text..=SectionKind::ReadOnly).unwrap_or(layout.start());
    let empty = layout.ram().unwrap_or(next_source);
    for memory in [None].into_iter().chain((0..layout.board().map_or(0, |it| it.sections.len())).map(Some)) {
        let end = end_of(memory, SectionKind::TextInRam..=SectionKind::Zero).unwrap_or(empty);
        let start_of = |first| within(memory).find(|(_, _, it)| it.kind >= first).map_or(end, |it| it.1);
        let (data, zeros) = (start_of(SectionKind::TextInRam), start_of(SectionKind::Zero));
        let data_end = end_of(memory, SectionKind::TextInRam..=SectionKind::Data).unwrap_or(data);
        let source = if layout.ram().is_some() { next_source } else { data };
        next_source += data_end - data;
        for (at, address, _) in within(memory).filter(|(_, _, it)| it.kind >= SectionKind::TextInRam) {
            sources[at] = source + (address - data);
        }
        let all = [
            ("__data_start", data),
            ("__data_source", source),
            ("_edata", data_end),
            ("__bss_start", zeros),
            ("__global_pointer$", zeros),
            ("_end", end),
        ];
        provided.extend(
            all.map(|(name, address)| (memory.map_or(name.into(), |at| bound_of(at, name)), address)),
        );
    }
    (provided, sources)
}

/// The section to load first. A board starts at the load address whatever the file says, so
/// unless the entry point opens a section of code, this is a new one that jumps there.
fn first_section(object: &mut Object, entry: usize, target: Target) -> usize {
    match object.symbols[entry].definition {
        Definition::At { section, offset: 0 } if object.sections[section].kind == SectionKind::Text => {
            section
        }
        _ => {
            let mut stub = Section::new(".text", SectionKind::Text, 4);
            let jump =
                [Inst::constant(Op::Auipc, Reg::T1, 0), Inst::immediate(Op::Jalr, Reg::ZERO, Reg::T1, 0)];
            stub.bytes =
                jump.iter().flat_map(|inst| inst.encode(target).expect("a jump").to_le_bytes()).collect();
            let (kind, span) = (RelocationKind::Call, Span::NONE);
            stub.relocations.push(Relocation { offset: 0, kind, symbol: entry, addend: 0, span });
            object.add_section(stub)
        }
    }
}

fn reachable(object: &Object, first: usize) -> Vec<usize> {
    let sections = &object.sections;
    let mut work: Vec<usize> = (0..sections.len()).filter(|&index| sections[index].keep).collect();
    // The simulator looks for `tohost`, and `validate` for `main`, though the start-up code might name neither.
    let sought = ["tohost", "main"].into_iter().filter_map(|name| object.global(name)?.section());
    work.extend(sought.chain([first]));
    let mut reached: Vec<bool> = sections.iter().map(|section| section.kind == SectionKind::Debug).collect();
    while let Some(index) = work.pop() {
        if !std::mem::replace(&mut reached[index], true) {
            let relocations = sections[index].relocations.iter();
            work.extend(relocations.filter_map(|relocation| object.symbols[relocation.symbol].section()));
        }
    }
    (0..sections.len()).filter(|&index| reached[index]).collect()
}

/// Where an input section went.
#[derive(Clone, Copy)]
struct Place {
    output: usize,
    address: u64,
}

/// Gathers the sections into output sections, each with its address.
fn place(object: &Object, order: &[usize], layout: &Layout) -> (Vec<(u64, Section)>, Vec<Option<Place>>) {
    let mut outputs: Vec<(u64, Section)> = Vec::new();
    let mut places = vec![None; object.sections.len()];
    let mut next = layout.start().min(1 << 62);
    for &index in order {
        let input = &object.sections[index];
        let own_memory = layout.own_memory(input).filter(|_| !outputs.is_empty());
        let name = match input.kind {
            _ if own_memory.is_some() => &input.name,
            SectionKind::Text => ".text",
            SectionKind::ReadOnly => ".rodata",
            SectionKind::TextInRam => ".ramfunc",
            SectionKind::Data => ".data",
            SectionKind::NoInit => ".noinit",
            SectionKind::Zero => ".bss",
            SectionKind::Debug => &input.name,
        };
        let output = outputs
            .iter()
            .position(|(_, section)| section.name == name && section.kind == input.kind)
            .unwrap_or_else(|| {
                let address = match (outputs.last(), input.kind) {
                    (None, _) => next,
                    (_, SectionKind::Debug) => 0,
                    (Some((_, last)), _) if own_memory.is_some() => {
                        let memory = own_memory.zip(layout.board()).filter(|_| last.name != name);
                        memory
                            .map_or(next, |(at, board)| board.sections[at].1.address)
                            .next_multiple_of(input.align)
                    }
                    _ if layout.platform == Platform::Linux => next.next_multiple_of(PAGE),
                    (Some((_, last)), kind) if layout.ram().is_some() => {
                        let enters_ram = last.kind < SectionKind::TextInRam && kind >= SectionKind::TextInRam;
                        layout.ram().filter(|_| enters_ram).unwrap_or(next).next_multiple_of(input.align)
                    }
                    _ => next.next_multiple_of(input.align.max(16)),
                };
                outputs.push((address, Section::new(name, input.kind, 1)));
                outputs.len() - 1
            });
        let (start, section) = &mut outputs[output];
        let address = (*start + section.size()).next_multiple_of(input.align);
        section.align = section.align.max(input.align.min(1 << start.trailing_zeros().min(30)));
        if !input.kind.has_contents() {
            section.zeros = address - *start + input.size();
        } else {
            section.bytes.resize((address - *start) as usize, 0);
            section.bytes.extend(&input.bytes);
        }
        places[index] = Some(Place { output, address });
        next = address + input.size();
    }
    (outputs, places)
}

struct Linker<'a> {
    object: &'a Object,
    places: &'a [Option<Place>],
    target: Target,
}

impl Linker<'_> {
    fn address(&self, symbol: &Symbol) -> Option<u64> {
        match symbol.definition {
            Definition::At { section, offset } => Some(self.places[section]?.address.wrapping_add(offset)),
            Definition::Absolute(value) => Some(value),
            Definition::Undefined => None,
        }
    }

    fn relocate(&self, order: &[usize], outputs: &mut [(u64, Section)]) -> Result<(), Vec<Diagnostic>> {
        let mut errors = Vec::new();
        let mut missing = FxHashSet::default();
        for &index in order {
            let (relocations, Some(place)) = (&self.object.sections[index].relocations, self.places[index])
            else {
                continue;
            };
            let value = |relocation: &Relocation| {
                // What describes dropped code gets an empty range. In a list of ranges, 0 would end the list.
                let nowhere = u64::from(
                    [".debug_ranges", ".debug_loc"].contains(&self.object.sections[index].name.as_str()),
                );
                let address = self.address(&self.object.symbols[relocation.symbol]).unwrap_or(nowhere);
                let origin =
                    if relocation.kind.is_relative() { place.address + relocation.offset } else { 0 };
                (address.wrapping_sub(origin) as i64).wrapping_add(relocation.addend)
            };
            let highs = relocations.iter().filter(|relocation| relocation.kind == RelocationKind::PcHigh);
            let highs: FxHashMap<i64, i64> =
                highs.map(|high| ((place.address + high.offset) as i64, value(high))).collect();
            let (start, output) = &mut outputs[place.output];
            for relocation in relocations {
                let symbol = &self.object.symbols[relocation.symbol];
                let error = |message: String| Diagnostic::error(Code::Link, relocation.span, message);
                if symbol.definition == Definition::Undefined && symbol.binding != Binding::Weak {
                    errors.extend(
                        missing.insert(symbol.name).then(|| self.undefined(symbol.name, relocation.span)),
                    );
                    continue;
                }
                let value = match matches!(relocation.kind, RelocationKind::PcLow(_)) {
                    true => highs.get(&value(relocation)).copied(),
                    false => Some(value(relocation)),
                };
                let bytes = &mut output.bytes[(place.address - *start + relocation.offset) as usize..];
                match value.map(|value| relocation.kind.apply(bytes, value, self.target)) {
                    Some(true) => {}
                    Some(false) => errors.push(
                        error(format!("`{}` is out of this instruction's or datum's reach", symbol.name))
                            .note(
                                "`call`, `tail` and `la` reach 2 GiB either way; `%hi` only the lowest 2 GiB",
                            ),
                    ),
                    None => errors.push(error("`%pcrel_lo` must name the label of a `%pcrel_hi`".into())),
                }
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn undefined(&self, name: Name, span: Span) -> Diagnostic {
        let defined =
            || self.object.symbols.iter().filter(|symbol| symbol.definition != Definition::Undefined);
        let error = Diagnostic::error(Code::Link, span, format!("no input defines `{name}`"));
        match defined().find(|symbol| symbol.name == name) {
            Some(local) => {
                error.label(local.span, "this one is local to its file; name it in `.globl` or `export`")
            }
            None if name == "sysp_put_byte" => error.note(
                "the board has no console; describe one in a board file, or define this in a `.s` file",
            ),
            None if name == "main" => {
                error.note("an executable needs a `main`; for a library use `--emit obj`")
            }
            None => error
                .suggest(name.as_str(), defined().map(|symbol| symbol.name.as_str()))
                .note("give the `.s` file that defines it, or use `--emit obj` and link with your C code"),
        }
    }
}
