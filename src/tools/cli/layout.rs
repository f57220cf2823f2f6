//! `sysi layout`: where fields lie, and how arguments travel.

use std::path::PathBuf;

use crate::abi::{self, Convention, Layouts, Location, Part, Passing, StructLayout, Word};
use crate::driver::{Session, Step};
use crate::ir::tree::checked::{Decl, Extern, Fn, Param, Program};
use crate::ir::{Mode, Name, Type};

pub fn run(session: &mut Session, files: &[PathBuf]) -> Step<()> {
    let unit = session.load(files)?;
    let unit = session.run_stage(crate::passes::Stage::Front, unit)?;
    session.stop_on_errors()?;
    let program: Program = session.expect(unit)?;
    let layouts = Layouts::of_tree(&program);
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
    let mut text =
        format!("struct {name}: size {}, alignment {}\n  offset  size\n", layout.size, layout.align);
    let row = |offset: u32, size: u32, what: &str| {
        if size == 0 { String::new() } else { format!("  {offset:>6}  {size:>4}  {what}\n") }
    };
    let mut end = 0;
    for field in &layout.fields {
        text += &row(end, field.offset - end, "padding");
        text += &row(field.offset, layouts.size(field.ty), &format!("{} {}", field.name, field.ty));
        end = field.offset + layouts.size(field.ty);
    }
    text + &row(end, layout.size - end, "padding")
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
        Part::Stack(offset) => format!("{offset}(sp)"),
    };
    match word.location {
        Location::One(only) => part(only),
        Location::Two(low, high) => format!("{}, {}", part(low), part(high)),
        Location::Behind { pointer, offset } => format!("{offset}({})", part(pointer)),
    }
}
