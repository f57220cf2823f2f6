//! C text: a program or a module as C11, and a program's interface as a header. `source` writes a program.
//!
//! A module has neither types nor loops, so each of its functions becomes a `static` one on words. Where C code meets it, a small
//! function converts between those words and the true C types, so the C compiler's own calling convention applies on any host.
//!
//! Claim: where the module is defined, the C text is too, and does the same. That follows form by form, since the
//! IR's words wrap as C's unsigned ones do. No build proves it, and the tests run the text under sanitizers.

#![deny(clippy::wildcard_enum_match_arm)]

mod attributes;
mod body;
mod boundary;
mod enums;
mod expression;
mod hardware;
pub mod header;
mod macros;
mod names;
pub mod source;
mod types;

use std::fmt::Write;

use rustc_hash::FxHashSet;

use self::boundary::Boundary;
use self::names::{INCLUDES, SYMBOLS, comment, data_name, string_literal};
use self::types::Types;
use sysi_ir::abi::hardware::{Instruction, handler_cause};
use sysi_ir::abi::{Interfaces, Layouts};
use sysi_ir::graph::sysi::{Data, Instr, Let, Module, Op};
use sysi_ir::{Name, Type};

const PRELUDE: &str = include_str!("prelude.c");
const FLOAT_OPTIONS: &str = include_str!("float-options.c");
const FLOATS: &str = include_str!("floats.c");
const HOSTED: &str = include_str!("../../../programs/std/hosted.c");
/// C promises no longer string literal.
const LONGEST_LITERAL: usize = 4_000;

/// `roots` are the symbols that stay visible, if the module is a whole program. It must have been
/// through the C passes.
pub fn print(module: &Module, roots: Option<&FxHashSet<Name>>) -> String {
    let (layouts, interfaces) = (Layouts::of_module(module), Interfaces::of(module));
    let mut types = Types::new(&layouts);
    let boundary = Boundary { interfaces: &interfaces, is_whole: roots.is_some() };
    let is_visible = |data: &Data| data.is_exported() && roots.is_none_or(|roots| roots.contains(&data.name));
    let visible: FxHashSet<Name> =
        module.data.iter().filter(|data| is_visible(data)).map(|data| data.name).collect();
    let mut code: String = module
        .data
        .iter()
        .map(|it| hardware::placed(it).unwrap_or_else(|| data(it, visible.contains(&it.name))))
        .collect();
    for node in &module.externs {
        let text = match Instruction::of_symbol(node.name) {
            Some(instruction) => hardware::instruction(
                instruction,
                node.signature.params.iter().any(|it| it.ty.is_pair()),
                module.target,
            ),
            None => boundary.import(&mut types, node),
        };
        code += &format!("\n{text}");
    }
    code.push('\n');
    module.functions.iter().for_each(|function| {
        code += &format!(
            "{}{};\n",
            attributes::of_function(function.attributes),
            body::declarator(function, &interfaces)
        )
    });
    for function in &module.functions {
        let params = function
            .signature
            .params
            .iter()
            .map(|param| boundary::source_param(param.mode, param.name, param.ty));
        let source = format!(
            "(fn {} ({}) {})",
            function.source.name,
            params.collect::<Vec<_>>().join(" "),
            function.signature.result
        );
        code += &format!("\n{}\n{}", comment(&source), body::print(function, &interfaces, &visible));
        if function.name == "main" && roots.is_some() {
            code += &main(function.signature.result, &hardware::clear_placed(module));
        } else if handler_cause(function.name).is_some() {
            code += &hardware::handler(function.name);
        } else if function.exported {
            code += &format!(
                "\n{}{}",
                attributes::section(function.attributes),
                boundary.export(&mut types, function)
            );
        }
    }
    let code = attributes::macros(&code).to_owned() + &hardware::macros(&code) + &code;
    let title = format!("/* Written by sysi, with the data layout of {}. */", module.target);
    let runtime =
        if roots.is_some() { format!("\n#if __STDC_HOSTED__\n{HOSTED}#endif\n") } else { String::new() };
    let pointers = pointers_fit(module.target);
    let computes = |instr: &Instr| matches!(instr, Instr::Let(Let { op: Op::Float(_), .. }));
    let floats = if module.functions.iter().flat_map(|it| it.each_instr()).any(computes) {
        [FLOAT_OPTIONS, FLOATS].concat()
    } else {
        String::new()
    };
    format!(
        "{title}\n{INCLUDES}\n{pointers}\n\n{SYMBOLS}\n{PRELUDE}\n{floats}{}{code}{runtime}",
        types.definitions()
    )
}

/// Memory holds addresses of the target's size. A host's may be narrower, but never wider.
fn pointers_fit(target: sysi_ir::Target) -> String {
    let bytes = target.register_bytes();
    format!("_Static_assert(sizeof(void *) <= {bytes}, \"pointers do not fit the layout of {target}\");")
}

fn main(result: Type, first: &str) -> String {
    let body = if result.has_value() {
        "return (int)(sysi_fn_main() & 255);"
    } else {
        "sysi_fn_main();\n    return 0;"
    };
    format!("\nint main(void) {{\n    {first}{body}\n}}\n")
}

/// One byte longer than the data, for the end of a string literal and because C has no empty array.
fn data(data: &Data, is_visible: bool) -> String {
    let (bytes, name) = (data.bytes.as_slice(), data_name(data.name, is_visible));
    let class = match (is_visible, data.writable) {
        (true, _) => "",
        (_, true) => "static ",
        _ => "static const ",
    };
    let is_text =
        bytes.len() <= LONGEST_LITERAL && str::from_utf8(bytes).is_ok_and(|text| !text.contains('\0'));
    let mut value = String::from("{");
    for (at, byte) in bytes.iter().enumerate() {
        write!(value, "{}{byte},", if at % 24 == 0 { "\n    " } else { " " }).expect("writing to a string");
    }
    let value = if is_text { string_literal(bytes) } else { value + "\n}" };
    let label = if is_visible { names::label(data.name, &name) } else { String::new() };
    let value = if data.attributes.noinit { String::new() } else { format!(" = {value}") };
    format!(
        "{}{class}_Alignas({}) unsigned char {name}[{}]{label}{value};\n",
        attributes::section(data.attributes),
        data.align,
        u64::from(data.size) + 1
    )
}
