//! `-g`: adds DWARF line tables, functions, globals and frame information to an encoded object.
//!
//! Every address is a label, never a distance from one. So it stays right when a linker shortens
//! the code, and a function that is dropped covers no addresses at all.

mod frames;
mod globals;
mod unwind;

use gimli::write::{
    self, Address, AttributeValue, DwarfUnit, EndianVec, FileId, LineProgram, LineString, Range, RangeList,
    RelocateWriter, RelocationTarget, Sections,
};
use gimli::{Format, LineEncoding, LittleEndian, SectionId};
use rustc_hash::FxHashMap;

use self::frames::Table;
use super::encode::{Encoding, Listing};
use sysi_ir::{Sources, Span, Target};
use sysi_link::{Object, Relocation, RelocationKind, Section, SectionKind};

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
    dwarf: DwarfUnit,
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
pub fn add(
    code: &mut Encoding,
    sources: &Sources,
    program: Option<&sysi_ir::tree::checked::Program>,
    target: Target,
    is_object: bool,
) {
    let encoding =
        gimli::Encoding { format: Format::Dwarf32, version: 4, address_size: target.register_bytes() as u8 };
    let first = sources.files().first().map_or("-".into(), |file| file.path.clone());
    let mut describer = Describer { sources, dwarf: DwarfUnit::new(encoding) };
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
    let unit = &mut describer.dwarf.unit;
    program.into_iter().for_each(|program| globals::describe(unit, program, &code.object));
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
    root.set(gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges));
    let mut sections = Sections::new(Output { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() });
    describer.dwarf.write(&mut sections).expect("well-formed DWARF");
    attach(&mut code.object, &sections);
}

impl Describer<'_, '_> {
    /// The file, line and column.
    fn locate(&mut self, span: Span) -> Option<(FileId, u64, u64)> {
        let (place, lines) = (self.sources.locate(span)?, &mut self.dwarf.unit.line_program);
        Some((
            lines.add_file(text(&place.file.path), lines.default_directory(), None),
            place.line as u64,
            place.column as u64,
        ))
    }

    fn function(&mut self, listing: &Listing, address: &mut impl FnMut(u64) -> Address) {
        let (start, end, declared) = (address(0), address(listing.size()), self.locate(listing.span));
        let unit = &mut self.dwarf.unit;
        let entry = unit.add(unit.root(), gimli::DW_TAG_subprogram);
        let entry = unit.get_mut(entry);
        entry.set(gimli::DW_AT_name, AttributeValue::String(listing.name.as_str().into()));
        entry.set(gimli::DW_AT_low_pc, AttributeValue::Address(start));
        entry.set(gimli::DW_AT_high_pc, AttributeValue::Address(end));
        if let Some((file, line, _)) = declared {
            entry.set(gimli::DW_AT_decl_file, AttributeValue::FileIndex(Some(file)));
            entry.set(gimli::DW_AT_decl_line, AttributeValue::Udata(line));
        }
        let mut previous = None;
        for line in &listing.lines {
            let Some(place) =
                self.locate(line.span).or(previous).or(declared).filter(|&place| previous != Some(place))
            else {
                continue;
            };
            let lines = &mut self.dwarf.unit.line_program;
            lines.set_address(address(line.offset));
            let row = lines.row();
            (row.file, row.line, row.column) = *previous.insert(place);
            lines.generate_row();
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
