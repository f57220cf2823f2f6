//! Adds DWARF's sections to an encoded object.
//!
//! Every address is a label, never a distance from one. So it stays right when a linker shortens
//! the code, and a function that is dropped covers no addresses at all.

mod frames;
mod locations;
mod scopes;
mod types;

use gimli::write::{
    self, Address, AttributeValue, DwarfUnit, EndianVec, FileId, LineProgram, LineString, Range, RangeList,
    RelocateWriter, RelocationTarget, Sections,
};
use gimli::{Format, LineEncoding, LittleEndian, SectionId};
use rustc_hash::{FxHashMap, FxHashSet};

use self::frames::Table;
use self::types::Types;
use crate::replay::Replay;
use crate::{Build, unwind};
use sysi_ir::abi::Layouts;
use sysi_ir::{Name, Sources, Span, Type};
use sysi_link::{Object, Relocation, RelocationKind, Section, SectionKind};
use sysi_machine::encode::{Encoding, Listing};

#[derive(Clone)]
struct Output {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<write::Relocation>,
}

impl RelocateWriter for Output {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: write::Relocation) {
        self.relocations.push(relocation);
    }
}

struct Describer<'s, 'a> {
    sources: &'s Sources<'a>,
    replay: &'s Replay,
    dwarf: DwarfUnit,
    layouts: Layouts,
    types: FxHashMap<Type, write::UnitEntryId>,
    /// The entry of each function that has been inlined.
    origins: FxHashMap<Name, write::UnitEntryId>,
    symbols: locations::Symbols,
}

/// A symbol for each place in the code that is described.
struct Labels<'o> {
    object: &'o mut Object,
    known: FxHashMap<(usize, u64), usize>,
}

impl Labels<'_> {
    fn at(&mut self, section: usize, offset: u64) -> usize {
        *self.known.entry((section, offset)).or_insert_with(|| self.object.add_label(section, offset))
    }
}

fn text(text: &str) -> LineString {
    LineString::String(text.into())
}

/// Paths stay as they were given, so the output does not depend on the directory. An object also
/// gets the tables by which a C or C++ run-time unwinds.
pub fn add(code: &mut Encoding, build: &Build, replay: &Replay) {
    let (sources, target, is_object) = (&build.cx.sources, build.cx.options.target, build.is_object);
    let encoding =
        gimli::Encoding { format: Format::Dwarf32, version: 4, address_size: target.register_bytes() as u8 };
    let first = sources.files().first().map_or("-".into(), |file| file.path.clone());
    let layouts = build.source.as_ref().map_or(Layouts::new(target), Layouts::of_module);
    // The linker drops a datum that no code names, and its address would then be that of something else.
    let used: FxHashSet<_> =
        code.object.sections.iter().flat_map(|it| &it.relocations).map(|it| it.symbol).collect();
    let defined = code
        .object
        .symbols
        .iter()
        .enumerate()
        .filter(|it| it.1.definition != sysi_link::Definition::Undefined && used.contains(&it.0));
    let (symbols, (types, origins)) = (defined.map(|(at, it)| (it.name, at)).collect(), Default::default());
    let mut describer =
        Describer { sources, replay, dwarf: DwarfUnit::new(encoding), layouts, types, origins, symbols };
    describer.dwarf.unit.line_program =
        LineProgram::new(encoding, LineEncoding::default(), text("."), None, text(&first), None);
    let (mut labels, mut ranges) =
        (Labels { object: &mut code.object, known: FxHashMap::default() }, Vec::new());
    for (section, listing) in code.listings.iter().enumerate() {
        let mut address = |offset| Address::Symbol { symbol: labels.at(section, offset), addend: 0 };
        describer.function(listing, &mut address);
        ranges.push(Range::StartEnd { begin: address(0), end: address(listing.size()) });
    }
    let rules: Vec<_> =
        code.listings.iter().zip(&code.hints).map(|(it, hints)| unwind::rules(it, &hints.frame)).collect();
    for table in [Table::Debugger].into_iter().chain(is_object.then_some(Table::RunTime)) {
        frames::add(&mut labels, table, &rules, target);
    }
    build.source.iter().for_each(|program| types::globals(describer.types(), program, &code.object));
    let unit = &mut describer.dwarf.unit;
    let (ranges, root) = (unit.ranges.add(RangeList(ranges)), unit.root());
    let root = unit.get_mut(root);
    root.set(
        gimli::DW_AT_producer,
        AttributeValue::String(concat!("sysi ", env!("CARGO_PKG_VERSION")).into()),
    );
    // Debuggers do not know sysp, and its symbols and layout are C's.
    root.set(gimli::DW_AT_language, AttributeValue::Language(gimli::DW_LANG_C11));
    root.set(gimli::DW_AT_name, AttributeValue::String(first.into()));
    root.set(gimli::DW_AT_comp_dir, AttributeValue::String(".".into()));
    // Lists of ranges and of locations count from here.
    root.set(gimli::DW_AT_low_pc, AttributeValue::Address(Address::Constant(0)));
    root.set(gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
    let mut sections = Sections::new(Output { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() });
    describer.dwarf.write(&mut sections).expect("well-formed DWARF");
    attach(&mut code.object, &sections);
}

impl Describer<'_, '_> {
    fn types(&mut self) -> Types<'_> {
        Types { unit: &mut self.dwarf.unit, layouts: &self.layouts, known: &mut self.types }
    }

    /// The file, line and column.
    fn locate(&mut self, span: Span) -> Option<(FileId, u64, u64)> {
        let (place, lines) = (self.sources.locate(span)?, &mut self.dwarf.unit.line_program);
        Some((
            lines.add_file(text(&place.file.path), lines.default_directory(), None),
            place.line as u64,
            place.column as u64,
        ))
    }

    /// The inlined calls that this row is in and the one before it is not, from the outermost.
    fn calls_entered(&self, rows: &[crate::code::Row], at: usize) -> Vec<Span> {
        let scopes = &self.replay.scopes;
        let outer: Vec<_> = rows[..at].last().into_iter().flat_map(|row| scopes.chain(row.scope)).collect();
        let entered = scopes.chain(rows[at].scope).take_while(|it| !outer.contains(it));
        let call =
            |id| if let crate::point::Scope::Function(_, call) = scopes.get(id).1 { call } else { None };
        let mut calls: Vec<_> = entered.filter_map(call).collect();
        calls.reverse();
        calls
    }

    fn function(&mut self, listing: &Listing, address: &mut impl FnMut(u64) -> Address) {
        let (start, end, declared) = (address(0), address(listing.size()), self.locate(listing.span));
        let is_same = |it: &&crate::code::Described| {
            it.rows.iter().map(|row| row.inst).eq(listing.lines.iter().map(|line| line.inst))
        };
        let described = self.replay.functions.get(&listing.name).filter(is_same);
        let function = self.subprogram(listing.name, listing.span);
        let (entry, mut base) = (self.dwarf.unit.get_mut(function), write::Expression::new());
        base.op(gimli::DW_OP_call_frame_cfa);
        entry.set(gimli::DW_AT_low_pc, AttributeValue::Address(start));
        entry.set(gimli::DW_AT_high_pc, AttributeValue::Address(end));
        entry.set(gimli::DW_AT_frame_base, AttributeValue::Exprloc(base));
        described.into_iter().for_each(|described| self.scopes(function, listing, described, address));
        let (mut previous, body) = (
            None,
            described.and_then(|it| it.rows.iter().position(|row| !row.is_prologue && row.is_statement)),
        );
        let mut was_statement = true;
        for (at, line) in listing.lines.iter().enumerate() {
            let place =
                self.locate(described.map_or(line.span, |it| it.rows[at].span)).or(previous).or(declared);
            let is_statement = described.is_none_or(|it| it.rows[at].is_statement);
            let is_new =
                std::mem::replace(&mut was_statement, is_statement) != is_statement || body == Some(at);
            let Some(place) = place.filter(|&place| is_new || previous != Some(place)) else { continue };
            // A line that is only an inlined call may have no instruction of its own to stop at.
            let calls =
                described.filter(|_| is_statement).map_or(Vec::new(), |it| self.calls_entered(&it.rows, at));
            let mut places: Vec<_> = calls.into_iter().filter_map(|span| self.locate(span)).collect();
            places.push(*previous.insert(place));
            let lines = &mut self.dwarf.unit.line_program;
            lines.set_address(address(line.offset));
            for place in places {
                let row = lines.row();
                (row.file, row.line, row.column) = place;
                (row.is_statement, row.prologue_end) = (is_statement, body == Some(at));
                lines.generate_row();
            }
        }
        self.dwarf.unit.line_program.set_address(end);
        self.dwarf.unit.line_program.end_sequence(0);
    }
}

fn attach(object: &mut Object, sections: &Sections<Output>) {
    let mut outputs = Vec::<(SectionId, &Output)>::new();
    let listed = sections.for_each(|id, output| {
        outputs.extend((!output.bytes.slice().is_empty()).then_some((id, output)));
        Ok::<(), std::convert::Infallible>(())
    });
    let (Ok(()), first) = (listed, object.sections.len());
    let starts: FxHashMap<SectionId, usize> =
        outputs.iter().zip(first..).map(|((id, _), section)| (*id, object.add_label(section, 0))).collect();
    for (id, output) in outputs {
        let mut section = Section::new(id.name(), SectionKind::Debug, 1);
        section.bytes = output.bytes.slice().to_vec();
        section.relocations.extend(output.relocations.iter().map(|relocation| Relocation {
            offset: relocation.offset as u64,
            kind: RelocationKind::Address(relocation.size),
            symbol: match relocation.target {
                RelocationTarget::Symbol(symbol) => symbol,
                RelocationTarget::Section(id) => starts[&id],
            },
            addend: relocation.addend,
            span: Span::NONE,
        }));
        object.add_section(section);
    }
}
