//! The section of each function and datum.

use rustc_hash::FxHashMap;
use sysi_ir::machine::relaxed::Module;
use sysi_ir::{Attributes, Code, Diagnostic, Name, Span};
use sysi_link::SectionKind;

/// By symbol, a section's name and what it holds.
pub type Sections = FxHashMap<Name, (String, SectionKind)>;

/// What a name starts with, if the program gives none, and what such a section holds.
fn usual(kind: SectionKind) -> (&'static str, &'static str) {
    match kind {
        SectionKind::Text => (".text", "code"),
        SectionKind::TextInRam => (".ramfunc", "`in-ram` code"),
        SectionKind::ReadOnly => (".rodata", "constants"),
        SectionKind::Data => (".data", "variables with a first value"),
        SectionKind::NoInit => (".noinit", "`noinit` variables"),
        SectionKind::Zero => (".bss", "variables that start as zeros"),
        SectionKind::Debug => (".debug", "debugging information"),
    }
}

/// A section that several share holds one kind of thing, but for zeros among other data. Linker
/// scripts go by names, so one with a usual name must hold what that says.
pub fn of(module: &Module) -> Result<Sections, Diagnostic> {
    let functions = module.functions.iter().map(|it| {
        (
            it.name,
            it.span,
            it.attributes,
            if it.attributes.in_ram { SectionKind::TextInRam } else { SectionKind::Text },
        )
    });
    let data = module.data.iter().filter(|it| it.attributes.at.is_none()).map(|it| {
        let kind = match it.bytes.as_slice().iter().all(|&byte| byte == 0) {
            _ if !it.writable => SectionKind::ReadOnly,
            true if it.attributes.noinit => SectionKind::NoInit,
            true => SectionKind::Zero,
            false => SectionKind::Data,
        };
        (it.name, it.span, it.attributes, kind)
    });
    let all: Vec<(Name, Span, Attributes, SectionKind)> = functions.chain(data).collect();
    let mut named = FxHashMap::<Name, SectionKind>::default();
    // Zeros go last, and join whatever data their section has.
    let (zeros, others): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.3 == SectionKind::Zero);
    for (name, span, attributes, kind) in others.into_iter().chain(zeros) {
        let Some(section) = attributes.section else { continue };
        let said = SectionKind::by_name(section.as_str());
        // Scripts for other linkers have no one place for code in RAM, and often copy it as data.
        let said = said.filter(|&said| (said, kind) != (SectionKind::Data, SectionKind::TextInRam));
        let held = *named.entry(section).or_insert(said.unwrap_or(kind));
        if held != kind && (held, kind) != (SectionKind::Data, SectionKind::Zero) {
            let message = format!(
                "the section `{section}` is for {}, and `{name}` goes with {}",
                usual(held).1,
                usual(kind).1
            );
            return Err(Diagnostic::error(Code::Link, span, message));
        }
    }
    let place = |(name, _, attributes, kind): (Name, Span, Attributes, SectionKind)| match attributes.section
    {
        Some(section) => (name, (section.to_string(), named[&section])),
        None => (name, (format!("{}.{name}", usual(kind).0), kind)),
    };
    Ok(all.into_iter().map(place).collect())
}
