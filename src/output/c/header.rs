//! A program's structs, constants, globals and functions as a header for C and C++.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::boundary::source_param;
use super::enums;
use super::macros::{is_common_word, may_be_replaced, may_replace_function, renaming};
use super::names::{
    INCLUDES, SYMBOLS, comment, firm_label, identifier, label, may_be_built_in, spelling, string_literal,
};
use super::types::{self, Types};
use sysi_ir::abi::{self, Layouts};
use sysi_ir::tree::declassified::*;
use sysi_ir::tree::evaluated::Datum;
use sysi_ir::{Name, Sources, Type};

/// Marks a function that does not return.
const NEVER: &str =
    "#ifdef __cplusplus\n#define SYSP_NEVER [[noreturn]]\n#else\n#define SYSP_NEVER _Noreturn\n#endif\n";

/// Where the program has a function that compilers know under another type.
const OWN_NAMES: &str = r#"#if defined(__clang__)
#pragma clang diagnostic ignored "-Wincompatible-library-redeclaration"
#elif defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wbuiltin-declaration-mismatch"
#endif
"#;

pub fn print(program: &Program, constants: &[(Name, Type, Datum)], sources: &Sources) -> String {
    let layouts = Layouts::of_module(program);
    let (mut types, mut text) = (Types::new(&layouts), String::new());
    types.names_tags = true;
    let functions = program.decls.iter().filter_map(|decl| match *decl {
        Decl::Fn(&Fn { name, params, result, clauses, library: false, attributes, .. })
            if name != "main" && !attributes.local && abi::hardware::handler_cause(name).is_none() =>
        {
            Some(("fn", name, abi::function_symbol(name), params, result, clauses))
        }
        Decl::Extern(&Extern { name, params, result, clauses, library: false, .. }) => {
            Some(("extern", name, abi::symbol(name), params, result, clauses))
        }
        Decl::Struct(_)
        | Decl::Const(_)
        | Decl::Global(_)
        | Decl::Fn(_)
        | Decl::Extern(_)
        | Decl::SpecFn(_)
        | Decl::Lemma(_) => None,
    });
    let functions: Vec<_> = functions.collect();
    let contract = |title: String, clauses: &[Clause]| {
        let lines = contract_lines(clauses, sources).into_iter();
        comment(&lines.fold(title, |text, line| text + "\n  " + &line))
    };

    let symbols: FxHashSet<_> =
        functions.iter().map(|it| it.2).chain(constants.iter().map(|it| abi::symbol(it.0))).collect();
    for decl in program.decls {
        let Decl::Struct(node) = decl else { continue };
        let (ty, tag) = (types.of(Type::Struct(node.name)), types.tag(Type::Struct(node.name)));
        text.extend(
            (!node.clauses.is_empty())
                .then(|| contract(format!("struct {}", node.name), node.clauses) + "\n"),
        );
        text.extend(
            (ty != tag && !symbols.contains(&Name::new(&tag))).then(|| format!("typedef {ty} {tag};\n")),
        );
        text += &codes(&tag, node.attributes.variants, |name| symbols.contains(&Name::new(name)));
    }
    // A macro would also replace a field or a parameter of its name.
    let fields = layouts.structs().flat_map(|(_, layout)| &layout.fields).map(|field| field.name);
    let params = functions.iter().flat_map(|it| it.3).map(|param| param.name);
    let variants = layouts
        .structs()
        .flat_map(|(_, layout)| layout.variants)
        .filter(|it| it.fields > 0)
        .map(|it| it.name);
    let variants = variants.flat_map(|name| [name, "tag".into(), "as".into()]);
    let members = fields.filter(|&name| name != sysi_ir::Variant::TAG).chain(variants);
    let others =
        members.chain(params).map(identifier).chain(["ptr", "len", "items", "unused"].map(String::from));
    let taken: IndexSet<_> = others.collect();
    // The names at file scope, and the macros, which come last so that they replace nothing here.
    let mut declared: IndexSet<_> =
        layouts.structs().map(|(name, _)| types.tag(Type::Struct(name))).collect();
    let mut macros = String::new();
    text.extend((!constants.is_empty()).then_some("\n"));
    for &(name, ty, datum) in constants {
        let (name, value) = (identifier(name), initialiser(&layouts, ty, datum, true));
        if ty.is_aggregate() && enums::bare_tag(&layouts, ty).is_none()
            || taken.contains(&name)
            || is_common_word(&name)
        {
            text += &constant(&mut types, &name, ty, datum, &value);
            declared.insert(name);
        } else if may_be_replaced(&name) {
            macros +=
                &format!("#ifdef {name}\n#define {name}_ {value}\n#else\n#define {name} {value}\n#endif\n");
        } else {
            macros += &format!("#define {name} {value}\n");
        }
    }
    // A name that may be changed needs its symbol stated. Compilers without labels keep the name.
    let label = |symbol: Name, name: &str, may_change: bool| match may_change && symbol == name {
        true => format!("\n#ifdef SYSP_RENAMED_{name}\n   {}\n#endif\n", firm_label(symbol)),
        false => label(symbol, name),
    };
    for decl in program.decls {
        let Decl::Global(node @ Global { attributes: sysi_ir::Attributes { local: false, .. }, .. }) = decl
        else {
            continue;
        };
        let (symbol, note) = (
            abi::symbol(node.name),
            "/* Shared: touch it only with interrupts off, and keep its invariant. */",
        );
        text += &format!(
            "\n{note}\nextern {}{};\n",
            types.member(node.ty, &spelling(symbol)),
            label(symbol, &spelling(symbol), may_be_replaced(&spelling(symbol)))
        );
        declared.insert(spelling(symbol));
    }
    for &(kind, name, symbol, params, result, clauses) in &functions {
        let params: Vec<_> = params.iter().map(|param| (param.mode, param.name, param.ty)).collect();
        let written: Vec<_> = params.iter().map(|&(mode, name, ty)| source_param(mode, name, ty)).collect();
        let (c_name, never) = (spelling(symbol), if result == Type::Never { "SYSP_NEVER " } else { "" });
        let (declarator, _) = types.signature(&c_name, &params, result, "");
        let title = format!("{kind} {name} ({}) {result}", written.join(" "));
        let label = label(symbol, &c_name, may_replace_function(&c_name));
        text += &format!("\n{}\n{never}{declarator}{label};\n", contract(title, clauses));
    }

    let function_names: IndexSet<_> = functions.iter().map(|it| spelling(it.2)).collect();
    let at_risk = declared.iter().chain(&taken).filter(|name| may_be_replaced(name));
    let at_risk: IndexSet<_> =
        at_risk.chain(function_names.iter().filter(|name| may_replace_function(name))).cloned().collect();
    let only_members = |name: &str| !declared.contains(name) && !function_names.contains(name);
    let mut body = renaming(&Vec::from_iter(at_risk), only_members, &(types.definitions() + &text));
    body.extend((!macros.is_empty()).then(|| format!("\n{macros}")));
    if functions.iter().any(|it| may_be_built_in(it.2)) {
        body = format!("#pragma GCC diagnostic push\n{OWN_NAMES}\n{body}\n#pragma GCC diagnostic pop\n");
    }
    let guard = format!("SYSP_HEADER_{}", &blake3::hash(body.as_bytes()).to_hex()[..16]);
    let needed = |word: &str, text: &'static str| if body.contains(word) { text } else { "" };
    format!(
        "/* Written by sysi, with the data layout of {}. The contracts are proved of sysp's code;\n   \
         a C caller must keep each `requires`, and a C function each `ensures`. */\n\
         #ifndef {guard}\n#define {guard}\n\n{INCLUDES}\n{}{}#ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n{body}\n\
         #ifdef __cplusplus\n}}\n#endif\n\n#endif\n",
        program.target,
        needed("SYSP_SYMBOL", SYMBOLS),
        needed("SYSP_NEVER", NEVER),
    )
}

/// The clauses as they were written, each on one line.
pub(crate) fn contract_lines(clauses: &[Clause], sources: &Sources) -> IndexSet<String> {
    let line = |clause: &Clause| {
        let text = sources.text(clause.span()).split_whitespace().collect::<Vec<_>>().join(" ");
        match *clause {
            Clause::Requires(&Requires { claim: Spec::Kept(kept), .. }) => {
                format!("requires of `{}`: {text}", kept.root)
            }
            Clause::Ensures(&Ensures { claim: Spec::Kept(kept), .. }) => {
                format!("ensures of `{}`: {text}", kept.root)
            }
            Clause::Requires(_)
            | Clause::Ensures(_)
            | Clause::Invariant(_)
            | Clause::Decreases(_)
            | Clause::GhostField(_)
            | Clause::Opaque(_)
            | Clause::Transparent(_) => text,
        }
    };
    clauses.iter().map(line).collect()
}

/// The codes of an enum's variants, as constant expressions. Two headers may both have them.
fn codes(tag: &str, variants: &[sysi_ir::Variant], is_taken: impl std::ops::Fn(&str) -> bool) -> String {
    let named = enums::codes(tag, variants)
        .into_iter()
        .map(|(name, code)| (if is_taken(&name) { name + "_" } else { name }, code));
    let (small, large): (Vec<_>, Vec<_>) = named.partition(|&(_, code)| i32::try_from(code).is_ok());
    let list: String = small.iter().map(|(name, code)| format!("    {name} = {code},\n")).collect();
    let mut text = if list.is_empty() { list } else { format!("enum {{\n{list}}};\n") };
    text.extend(large.iter().map(|(name, code)| format!("#define {name} UINT64_C({code})\n")));
    if text.is_empty() {
        text
    } else {
        format!("#ifndef SYSP_CODES_{tag}\n#define SYSP_CODES_{tag}\n{text}#endif\n")
    }
}

/// Of an enum: its code, and the fields of its variant.
fn variant(layouts: &Layouts, ty: Type, value: Datum) -> String {
    let parts: Vec<_> = layouts.parts(ty).map(|part| part.1).collect();
    let part = |at: usize| if let Datum::Parts(node) = value { node.parts[at] } else { value };
    let (tag, code) = (
        initialiser(layouts, parts[0], part(0), true),
        if let Datum::Number(it) = part(0) { it.value } else { 0 },
    );
    let mut with_fields = enums::members(layouts.variants(ty)).filter(|it| it.0.fields > 0).peekable();
    let Some(first) = with_fields.peek().cloned() else { return tag };
    let (_, member, own) = with_fields.find(|it| i128::from(it.0.code) == code).unwrap_or(first.clone());
    let fields: Vec<_> = own.map(|at| initialiser(layouts, parts[at], part(at), true)).collect();
    let designator = if member == first.1 { String::new() } else { format!(".{member} = ") };
    format!("{{{tag}, {{{designator}{{{}}}}}}}", fields.join(", "))
}

/// A constant that is no macro. An integer is still a constant expression, if C's `enum` can hold it.
fn constant(types: &mut Types, name: &str, ty: Type, datum: Datum, value: &str) -> String {
    let fits_int = !matches!(datum, Datum::Number(number) if i32::try_from(number.value).is_err());
    match ty {
        Type::Buf(_) => format!("static const char {name}[] = {value};\n"),
        Type::Scalar(_) | Type::Bool if fits_int && is_common_word(name) => format!(
            "#ifdef __cplusplus\nstatic const {} = {value};\n#else\nenum {{ {name} = {value} }};\n#endif\n",
            types.member(ty, name)
        ),
        Type::Scalar(_)
        | Type::Float(_)
        | Type::Bool
        | Type::Unit
        | Type::Never
        | Type::Int
        | Type::Seq(_)
        | Type::Device(_)
        | Type::Address
        | Type::Struct(_)
        | Type::Array(..)
        | Type::Cells(_) => format!("static const {} = {value};\n", types.member(ty, name)),
    }
}

/// C has no literal for an infinity or a NaN, so those take GCC's and Clang's built-ins.
pub(crate) fn float(format: sysi_ir::Float, bits: u64) -> String {
    let (suffix, magnitude) = (["f", ""][format as usize], bits & !format.sign());
    let text = match format.literal(magnitude) {
        Some(literal) => literal + suffix,
        None if magnitude == format.infinity() => format!("__builtin_inf{suffix}()"),
        None => {
            let kind = if format.is_signalling(bits) { "nans" } else { "nan" };
            format!("__builtin_{kind}{suffix}(\"{:#x}\")", magnitude & !format.canonical_nan())
        }
    };
    if bits == magnitude { text } else { format!("(-{text})") }
}

/// `is_plain` for an array that is no struct's `items`.
fn initialiser(layouts: &Layouts, ty: Type, value: Datum, is_plain: bool) -> String {
    let parts: Vec<_> = match (ty, value) {
        (_, Datum::Text(text)) => return string_literal(text.bytes.as_slice()),
        _ if !layouts.variants(ty).is_empty() => return variant(layouts, ty, value),
        (Type::Buf(_), _) => return "\"\"".into(),
        (Type::Bool, _) => return matches!(value, Datum::Number(number) if number.value != 0).to_string(),
        (Type::Device(_), Datum::Number(address)) => {
            return format!("((volatile void *){:#X}u)", address.value);
        }
        (Type::Float(format), _) => {
            return float(format, if let Datum::Number(number) = value { number.value as u64 } else { 0 });
        }
        (Type::Scalar(scalar), _) => {
            let number = if let Datum::Number(number) = value { number.value } else { 0 };
            let literal = types::scalar(scalar).to_uppercase().replace("_T", "_C");
            return match number {
                _ if number == scalar.least() && number < 0 => literal.replace("_C", "_MIN"),
                ..0 => format!("(-{literal}({}))", -number),
                _ if scalar.is_word() => format!("{literal}({number:#X})"),
                _ => format!("{literal}({number})"),
            };
        }
        (_, Datum::Parts(node)) => {
            layouts.parts(ty).map(|part| part.1).zip(node.parts.iter().copied()).collect()
        }
        // C fills the rest of an array with zeros.
        (Type::Array(element, _), _) => vec![(*element, value)],
        _ => layouts.parts(ty).map(|part| (part.1, value)).collect(),
    };
    let parts: Vec<_> = parts
        .iter()
        .map(|&(part, value)| initialiser(layouts, part, value, matches!(ty, Type::Struct(_))))
        .collect();
    let rows: Vec<_> = parts.chunks(4).map(|row| row.join(", ")).collect();
    let list = format!("{{{}}}", if parts.is_empty() { "0".into() } else { rows.join(",\n    ") });
    if matches!(ty, Type::Array(..)) && !is_plain { format!("{{{list}}}") } else { list }
}
