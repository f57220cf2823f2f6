//! `sysi layout`: where fields lie, and how arguments travel.

use std::ops::Range;
use std::path::PathBuf;

use crate::abi::{self, Convention, FieldLayout, Layouts, Location, Part, Passing, StructLayout, Word};
use crate::driver::{Session, Step};
use crate::ir::tree::checked::{Decl, Extern, Fn, Param, Program};
use crate::ir::{Mode, Name, Type, Variant};

pub fn run(session: &mut Session, files: &[PathBuf]) -> Step<()> {
    let unit = session.load(files)?;
    let unit = session.run_stage(crate::passes::Stage::Front, unit)?;
    session.stop_on_errors()?;
    let program: Program = session.expect(unit)?;
    let layouts = Layouts::of_module(&program);
    let structs = layouts.structs().map(|(name, layout)| structure(&layouts, name, layout));
    let functions = program.decls.iter().filter_map(|decl| match *decl {
        Decl::Fn(&Fn { name, params, result, library: false, .. }) => {
            Some(function(&layouts, format!("fn {name}"), abi::function_symbol(name), params, result))
        }
        Decl::Extern(&Extern { name, params, result, library: false, .. }) => {
            Some(function(&layouts, format!("extern {name}"), abi::symbol(name), params, result))
        }
        _ => None,
    });
    session.print(structs.chain(functions).collect::<Vec<_>>().join("\n"))
}

fn structure(layouts: &Layouts, name: Name, layout: &StructLayout) -> String {
    let kind = if layout.variants.is_empty() { "struct" } else { "enum" };
    let title = format!("{kind} {name}: size {}, alignment {}\n  offset  size\n", layout.size, layout.align);
    let Some(tag) = layout.fields.first().filter(|_| kind == "enum") else {
        return title + &rows(layouts, &layout.fields, 0..layout.size);
    };
    let start = layouts.size(tag.ty);
    let variant = |(it, own): (Variant, Range<usize>)| {
        let fields = if own.is_empty() {
            String::new()
        } else {
            rows(layouts, &layout.fields[own], start..layout.size)
        };
        format!("  {} = {}\n{fields}", it.name, it.code)
    };
    let tag = rows(layouts, &[FieldLayout { name: "tag".into(), ..*tag }], 0..start);
    title + &tag + &Variant::with_fields(layout.variants).map(variant).collect::<String>()
}

/// The fields that lie in some bytes, and the padding among them.
fn rows(layouts: &Layouts, fields: &[FieldLayout], bytes: Range<u32>) -> String {
    let row = |offset: u32, size: u32, what: &str| {
        if size == 0 { String::new() } else { format!("  {offset:>6}  {size:>4}  {what}\n") }
    };
    let (mut text, mut end) = (String::new(), bytes.start);
    for field in fields {
        text += &row(end, field.offset - end, "padding");
        text += &row(field.offset, layouts.size(field.ty), &format!("{} {}", field.name, field.ty));
        end = field.offset + layouts.size(field.ty);
    }
    text + &row(end, bytes.end - end, "padding")
}

fn function(layouts: &Layouts, title: String, symbol: Name, params: &[Param], result: Type) -> String {
    let convention =
        Convention::new(layouts, params.iter().map(|param| (param.mode, param.name, param.ty)), result);
    let mut rows = Vec::new();
    for (param, (passing, words)) in params.iter().zip(&convention.params) {
        let mode = if param.mode == Mode::Value { String::new() } else { format!("{} ", param.mode) };
        rows.push((
            format!("{mode}{} {}", param.name, param.ty),
            travel(*passing, &convention.arguments[words.clone()]),
        ));
    }
    let result_travel = match convention.result {
        Passing::Copy => format!("written at the address in {}", location(&convention.arguments[0])),
        passing => travel(passing, &convention.results),
    };
    rows.push((format!("result {result}"), result_travel));
    let width = rows.iter().map(|(what, _)| what.chars().count()).max().unwrap_or(0);
    rows.iter().fold(format!("{title}: symbol {symbol}\n"), |text, (what, how)| {
        text + &format!("  {what:width$}  {how}\n")
    })
}

fn travel(passing: Passing, words: &[Word]) -> String {
    let places = words.iter().map(location).collect::<Vec<_>>();
    match passing {
        Passing::Nothing => "nothing".into(),
        Passing::Scalar => places.join(", "),
        Passing::Pair => format!("address in {}, length in {}", places[0], places[1]),
        Passing::Packed => format!("packed in {}", places.join(", ")),
        Passing::Copy => format!("address of a copy in {}", places[0]),
        Passing::Address => format!("address in {}", places[0]),
    }
}

fn location(word: &Word) -> String {
    let part = |part| match part {
        Part::Register(number) => format!("a{number}"),
        Part::Float(number, _) => format!("fa{number}"),
        Part::Stack(offset) => format!("{offset}(sp)"),
    };
    match word.location {
        Location::One(only) => part(only),
        Location::Two(low, high) => format!("{}, {}", part(low), part(high)),
        Location::Behind { pointer, offset } => format!("{offset}({})", part(pointer)),
    }
}
