//! A program as the C that one would write by hand: its own types, names, expressions and loops.
//!
//! Claim: where the program is safe, the C is defined and does the same. Each expression has the value of its form,
//! `effects` keeps the order of evaluation, and `operators` keeps clear of C's promotions.

mod calls;
mod code;
mod data;
mod effects;
mod floats;
mod helpers;
mod loops;
mod matches;
mod operators;
mod places;
mod records;
mod scope;
mod statements;
mod values;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use self::code::Statement;
use self::scope::{Form, Names};
use self::statements::{Cleanup, To};
use crate::names::{INCLUDES, SYMBOLS, comment};
use crate::types::Types;
use crate::{HOSTED, attributes};
use sysi_ir::abi::hardware::handler_cause;
use sysi_ir::abi::{self, Layouts};
use sysi_ir::tree::checked;
use sysi_ir::tree::declassified::*;
use sysi_ir::{Name, Sources, Type};

const PREAMBLE: &str = include_str!("source/preamble.c");

struct Printer<'p, 'a> {
    layouts: &'p Layouts,
    sources: &'p Sources<'a>,
    types: Types<'p>,
    decls: FxHashMap<Name, Decl<'a>>,
    /// The first value of each constant and global.
    data: FxHashMap<Name, &'a checked::Data<'a>>,
    /// The functions whose calls can be seen from outside, beyond what they are lent.
    eventful: FxHashSet<Name>,
    /// It has a `main`, so nothing else is visible, and the C library follows it.
    is_whole: bool,
    names: Names,
    /// What has been named so far, each with its text: helpers by their names, and data.
    helpers: IndexMap<String, String>,
    defined: IndexMap<Name, String>,
    used: indexmap::IndexSet<Name>,
    /// The function that is being written.
    result: Type,
    block: Vec<Statement>,
    cleanups: Vec<Cleanup<'a>>,
    loops: Vec<loops::Loop>,
    has_returned: bool,
}

/// `checked` is the same program, for the values of its data.
pub fn print<'a>(program: &Program<'a>, checked: &checked::Program<'a>, sources: &Sources<'a>) -> String {
    let layouts = Layouts::of_module(program);
    let is_whole = program.decls.iter().any(|decl| matches!(decl, Decl::Fn(it) if it.name == "main"));
    let datum = |decl: &checked::Decl<'a>| {
        if let checked::Decl::Data(it) = *decl { Some((it.name, it)) } else { None }
    };
    let mut types = Types::new(&layouts);
    let names = Names::new(program, &mut types, is_whole);
    let (helpers, defined, used, block, cleanups, loops) = Default::default();
    let mut printer = Printer {
        layouts: &layouts,
        sources,
        types,
        decls: program.decls.iter().map(|&decl| (decl.own_name(), decl)).collect(),
        data: checked.decls.iter().filter_map(datum).collect(),
        eventful: effects::eventful(program),
        is_whole,
        names,
        helpers,
        defined,
        used,
        result: Type::Unit,
        block,
        cleanups,
        loops,
        has_returned: false,
    };
    let code = printer.program(program);
    let (target, needed) =
        (program.target, |word: &str, text: &'static str| if code.contains(word) { text } else { "" });
    let runtime = if is_whole { format!("\n#if __STDC_HOSTED__\n{HOSTED}#endif\n") } else { String::new() };
    format!(
        "/* Written by sysi, with the data layout of {target}. */\n{INCLUDES}\n{}\n{PREAMBLE}\n{}{}{code}{runtime}",
        crate::pointers_fit(target),
        needed("SYSP_SYMBOL", SYMBOLS),
        attributes::macros(&code),
    )
}

trait Declared<'a> {
    fn own_name(self) -> Name;
    /// Its parameters and its result.
    fn callable(self) -> Option<(&'a [Param], Type)>;
}

impl<'a> Declared<'a> for Decl<'a> {
    fn own_name(self) -> Name {
        match self {
            Decl::Struct(&Struct { name, .. })
            | Decl::Const(&Const { name, .. })
            | Decl::Global(&Global { name, .. })
            | Decl::Fn(&Fn { name, .. })
            | Decl::Extern(&Extern { name, .. })
            | Decl::SpecFn(&SpecFn { name, .. })
            | Decl::Lemma(&Lemma { name, .. }) => name,
        }
    }

    fn callable(self) -> Option<(&'a [Param], Type)> {
        let (Decl::Fn(&Fn { params, result, .. }) | Decl::Extern(&Extern { params, result, .. })) = self
        else {
            return None;
        };
        Some((params, result))
    }
}

/// Whether C code outside the file may name it.
fn is_visible(decl: Decl, is_whole: bool) -> bool {
    match decl {
        Decl::Fn(it) => handler_cause(it.name).is_some() || !(is_whole || it.library || it.attributes.local),
        Decl::Global(it) => {
            !(is_whole
                || it.attributes.local
                || it.attributes.at.is_some()
                || it.storage == sysi_ir::Storage::Region)
        }
        Decl::Extern(_) => true,
        Decl::Struct(_) | Decl::Const(_) | Decl::SpecFn(_) | Decl::Lemma(_) => false,
    }
}

impl<'a> Printer<'_, 'a> {
    /// Only what the visible declarations reach is written, in the order of the source.
    fn program(&mut self, program: &Program<'a>) -> String {
        for &decl in program.decls {
            match decl {
                Decl::Fn(it) if it.name == "main" || is_visible(decl, self.is_whole) => {
                    _ = self.used.insert(it.name)
                }
                Decl::Global(it) if is_visible(decl, self.is_whole) => self.define_datum(it.name),
                Decl::Fn(_)
                | Decl::Global(_)
                | Decl::Extern(_)
                | Decl::Struct(_)
                | Decl::Const(_)
                | Decl::SpecFn(_)
                | Decl::Lemma(_) => {}
            }
        }
        let mut functions = FxHashMap::default();
        while let Some(&name) = self.used.get_index(functions.len()) {
            functions.insert(name, self.function(self.decls[&name]));
        }
        let main = if self.is_whole { self.main(program) } else { String::new() };
        let in_order = || program.decls.iter().map(|decl| decl.own_name());
        let data: String = in_order().filter_map(|name| self.defined.get(&name).cloned()).collect();
        let (prototypes, bodies): (String, String) =
            in_order().filter_map(|name| functions.remove(&name)).unzip();

        let types = if self.types.is_empty() { String::new() } else { self.types.definitions() };
        let parts = [types, self.codes(), self.helpers.values().cloned().collect(), data, prototypes];
        let parts: Vec<_> = parts.iter().map(|it| it.trim_end()).filter(|it| !it.is_empty()).collect();
        parts.join("\n\n") + "\n" + &bodies + &main
    }

    /// C's start-up knows nothing of placed data, so `main` clears it.
    fn main(&mut self, program: &Program<'a>) -> String {
        let name = self.names.global(Name::new("main"));
        let (_, mut body) = self.nested(|this| {
            for decl in program.decls {
                if let Some(&it) = this
                    .data
                    .get(&decl.own_name())
                    .filter(|it| it.writable && !it.attributes.noinit && it.attributes.at.is_some())
                {
                    this.define_datum(it.name);
                    let (clear, size) = (this.helper("sysi_zero_bytes"), this.layouts.size(it.ty));
                    this.line(format!("{clear}({}, {size});", this.names.global(it.name)));
                }
            }
        });
        let gives = matches!(self.decls[&Name::new("main")], Decl::Fn(it) if it.result.has_value());
        let lines = if gives {
            vec![format!("return (int)({name}() & 255);")]
        } else {
            vec![format!("{name}();"), "return 0;".into()]
        };
        body.extend(lines.into_iter().map(Statement::Line));
        format!("\nint main(void) {{\n{}}}\n", code::render(&body, &self.names))
    }

    /// Its prototype, and its definition.
    fn function(&mut self, decl: Decl<'a>) -> (String, String) {
        self.names.variables.clear();
        let (params, result) = decl.callable().expect("only what is called is used");
        let (name, is_visible) = (self.names.global(decl.own_name()), is_visible(decl, self.is_whole));
        let symbol = if let Decl::Fn(it) = decl {
            abi::function_symbol(it.name)
        } else {
            abi::symbol(decl.own_name())
        };
        let ((declarator, unread), mut body) = self.nested(|this| {
            let (mut list, mut unread) = (Vec::new(), Vec::new());
            for param in params {
                let ty = this.types.of_param(param.mode, param.ty);
                let variable = this.names.declare(
                    param.name,
                    Form::of_param(this.layouts, param.mode, param.ty),
                    param.ty,
                    param.mode,
                );
                list.push(crate::types::declare(&ty, &variable.text));
                unread.push(Statement::Unread(variable.id));
            }
            if let Decl::Fn(function) = decl {
                (this.result, this.has_returned) = (result, false);
                this.run(function.body, &if result.has_value() { To::Return } else { To::Nowhere });
                if result.has_value() && !this.has_returned {
                    let zero = this.zero(result);
                    this.line(format!("return {};", zero.text));
                }
            }
            let list = if list.is_empty() { "void".into() } else { list.join(", ") };
            (format!("{}({list})", crate::types::declare(&this.types.of(result), &name)), unread)
        });
        let label = if is_visible { crate::names::label(symbol, &name) } else { String::new() };
        let class = [(!is_visible, "static "), (result == Type::Never, "_Noreturn ")]
            .map(|it| if it.0 { it.1 } else { "" })
            .concat();
        let Decl::Fn(function) = decl else {
            return (format!("{class}{declarator}{label};\n"), String::new());
        };
        let handler = if handler_cause(function.name).is_some() {
            "__attribute__((interrupt, aligned(4))) "
        } else {
            ""
        };
        body.splice(..0, unread);
        let contract: Vec<_> =
            crate::header::contract_lines(function.clauses, self.sources).into_iter().collect();
        let contract = if contract.is_empty() { String::new() } else { comment(&contract.join("\n")) + "\n" };
        (
            format!("{handler}{}{class}{declarator}{label};\n", attributes::of_function(function.attributes)),
            format!("\n{contract}{class}{declarator} {{\n{}}}\n", code::render(&body, &self.names)),
        )
    }

    fn line(&mut self, line: String) {
        self.block.push(Statement::Line(line));
    }

    /// The statements that `write` adds, which stay in the present scope.
    fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (T, Vec<Statement>) {
        let outer = std::mem::take(&mut self.block);
        let result = write(self);
        (result, std::mem::replace(&mut self.block, outer))
    }

    /// The same, for a block of their own.
    fn nested<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (T, Vec<Statement>) {
        let mark = self.names.open();
        let written = self.apart(write);
        self.names.close(mark);
        written
    }
}
