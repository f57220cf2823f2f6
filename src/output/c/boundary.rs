//! Where C code meets the module: conversions between true C types and words.

use super::body::result_type;
use super::names::{function_name, label, may_be_built_in, spelling};
use super::types::Types;
use sysi_ir::abi::{Interfaces, Passing, Word, platform};
use sysi_ir::graph::sysi::{Extern, Function, Signature};
use sysi_ir::{Mode, Name, Type, Width};

pub struct Boundary<'m> {
    pub interfaces: &'m Interfaces,
    /// The C library's headers are included too, and any extern might clash with them.
    pub is_whole: bool,
}

/// A parameter as source writes it.
pub fn source_param(mode: Mode, name: Name, ty: Type) -> String {
    if mode == Mode::Value { format!("({name} {ty})") } else { format!("({mode} {name} {ty})") }
}

impl Boundary<'_> {
    /// The declaration with true types, its C name, its declarator and its parameters' names.
    fn declare(
        &self,
        types: &mut Types,
        symbol: Name,
        signature: &Signature,
        clashes: bool,
    ) -> (String, String, String, Vec<String>) {
        let name =
            if clashes || may_be_built_in(symbol) { format!("sysi_c_{symbol}") } else { spelling(symbol) };
        let params: Vec<_> =
            signature.params.iter().map(|param| (param.mode, param.name, param.ty)).collect();
        let (mut declarator, names) = types.signature(&name, &params, signature.result, "p_");
        // What these save is a register, not an address.
        if platform::ALL[2..].iter().any(|function| symbol == function.symbol) {
            declarator = declarator.replace("void *", "uintptr_t ");
        }
        (format!("{declarator}{};\n", label(symbol, &name)), name, declarator, names)
    }

    /// A function that C calls.
    pub fn export(&self, types: &mut Types, function: &Function) -> String {
        let (signature, convention) = (&function.signature, &self.interfaces[function.name].convention);
        let (declaration, _, declarator, names) = self.declare(types, function.name, signature, false);
        let (mut lines, result) = (Vec::new(), types.of(signature.result));
        let mut args =
            Vec::from_iter((convention.result == Passing::Copy).then(|| "SYSI_ADDRESS(&result)".to_string()));
        for ((param, name), (passing, words)) in signature.params.iter().zip(&names).zip(&convention.params) {
            args.extend(to_words(name, param.ty, *passing, &convention.arguments[words.clone()]));
        }
        let call = format!("{}({})", function_name(function.name), args.join(", "));
        match (convention.result, &convention.results[..]) {
            (Passing::Nothing, _) => lines.push(format!("{call};")),
            (Passing::Copy, _) => lines.extend([format!("{result} result;"), format!("{call};")]),
            (passing, words) => {
                lines.push(format!("{} words = {call};", result_type(words.len())));
                let words = if words.len() == 1 { &["words"][..] } else { &["words.first", "words.second"] };
                lines.extend(from_words(
                    &result,
                    "result",
                    signature.result,
                    (passing, &convention.results),
                    words,
                ));
            }
        }
        lines.extend(signature.result.has_value().then(|| "return result;".into()));
        format!("{declaration}{}", definition(&declarator, &lines))
    }

    /// An extern, and the function on words that calls it.
    pub fn import(&self, types: &mut Types, node: &Extern) -> String {
        let (signature, convention) = (&node.signature, &self.interfaces[node.name].convention);
        let clashes = self.is_whole && !node.name.as_str().starts_with("sysp_");
        let (declaration, callee, declarator, names) = self.declare(types, node.name, signature, clashes);
        let is_register = declarator.contains("uintptr_t ")
            && signature.params.iter().all(|param| param.ty == Type::Address);
        let words: Vec<_> = (0..convention.arguments.len()).map(|at| format!("sysi_{at}")).collect();
        let (mut lines, texts) = (Vec::new(), words.iter().map(String::as_str).collect::<Vec<_>>());
        for ((param, name), (passing, range)) in signature.params.iter().zip(&names).zip(&convention.params) {
            let (c_type, ty) = if is_register {
                ("uintptr_t".into(), Type::U8)
            } else {
                (types.of_param(param.mode, param.ty), param.ty)
            };
            lines.extend(from_words(
                &c_type,
                name,
                ty,
                (*passing, &convention.arguments[range.clone()]),
                &texts[range.clone()],
            ));
        }
        let result = if is_register { "uintptr_t".into() } else { types.of(signature.result) };
        let kept =
            if signature.result.has_value() { format!("{result} sysi_result = ") } else { String::new() };
        lines.push(format!("{kept}{callee}({});", names.join(", ")));
        match (
            convention.result,
            &to_words("sysi_result", signature.result, convention.result, &convention.results)[..],
        ) {
            (Passing::Copy, [from]) => lines.push(format!("sysi_copy(sysi_0, {from}, sizeof sysi_result);")),
            (_, [word]) => lines.push(format!("return {word};")),
            (_, [first, second]) => lines.push(format!("return (sysi_pair){{{first}, {second}}};")),
            _ => {}
        }
        let params = if words.is_empty() {
            "void".into()
        } else {
            format!("sysi_word {}", words.join(", sysi_word "))
        };
        let declarator = format!(
            "static {} {}({params})",
            result_type(convention.results.len()),
            function_name(node.name)
        );
        let never = if signature.result == Type::Never && !clashes && node.name == "sysp_exit" {
            "_Noreturn "
        } else {
            ""
        };
        format!("{never}{declaration}{}", definition(&declarator, &lines))
    }
}

fn definition(declarator: &str, lines: &[String]) -> String {
    format!("{declarator} {{\n    {}\n}}\n", lines.join("\n    "))
}

/// The word whose bytes start at its offset in a C variable. A float of 32 bits is sign-extended.
fn field(name: &str, word: &Word, bits: u32) -> String {
    let bytes = format!("sysi_field(&{name}, sizeof {name}, {}, {})", word.offset, bits / 8);
    if bits == 32 && word.width.is_signed() { format!("sysi_sext({bytes}, 32)") } else { bytes }
}

/// The words of a C variable.
fn to_words(name: &str, ty: Type, passing: Passing, words: &[Word]) -> Vec<String> {
    match passing {
        Passing::Nothing => Vec::new(),
        Passing::Scalar if ty.float().is_some() => vec![field(name, &words[0], ty.bits().unwrap_or(64))],
        Passing::Packed if words.iter().any(|word| word.float().is_some()) => {
            words.iter().map(|word| field(name, word, word.width.bits())).collect()
        }
        Passing::Scalar if ty.is_address() => vec![format!("SYSI_ADDRESS({name})")],
        Passing::Scalar if words[0].width == Width::I32 => vec![format!("sysi_sext((sysi_word){name}, 32)")],
        Passing::Scalar => vec![format!("(sysi_word){name}")],
        Passing::Pair => vec![format!("SYSI_ADDRESS({name}.ptr)"), format!("(sysi_word){name}.len")],
        Passing::Packed => ["first", "second"][..words.len()]
            .iter()
            .map(|half| format!("sysi_pack(&{name}, sizeof {name}).{half}"))
            .collect(),
        Passing::Copy => vec![format!("SYSI_ADDRESS(&{name})")],
        Passing::Address => vec![format!("SYSI_ADDRESS({name})")],
    }
}

/// Declares a C variable, and gives it the value of these words.
fn from_words(
    c_type: &str,
    name: &str,
    ty: Type,
    (passing, shapes): (Passing, &[Word]),
    words: &[&str],
) -> Vec<String> {
    let (declared, first, second) =
        (format!("{c_type} {name}").replace("* ", "*"), words[0], words.get(1).unwrap_or(&"0"));
    match passing {
        // A later field overwrites what an earlier word has beyond its own.
        Passing::Scalar | Passing::Packed
            if ty.float().is_some() || shapes.iter().any(|it| it.float().is_some()) =>
        {
            let set = |(shape, word): (&Word, &&str)| {
                format!("sysi_set_field(&{name}, sizeof {name}, {}, {word});", shape.offset)
            };
            [format!("{declared};")].into_iter().chain(shapes.iter().zip(words).map(set)).collect()
        }
        Passing::Scalar if ty.scalar().is_some_and(|scalar| scalar.is_signed()) => {
            vec![format!("{declared} = ({c_type})sysi_signed({first});")]
        }
        Passing::Scalar if !ty.is_address() => vec![format!("{declared} = ({c_type}){first};")],
        Passing::Pair => vec![format!("{declared} = {{SYSI_POINTER({first}), (int64_t){second}}};")],
        Passing::Packed => {
            vec![format!("{declared};"), format!("sysi_unpack(&{name}, sizeof {name}, {first}, {second});")]
        }
        Passing::Copy => {
            vec![format!("{declared};"), format!("sysi_copy(SYSI_ADDRESS(&{name}), {first}, sizeof {name});")]
        }
        Passing::Nothing | Passing::Scalar | Passing::Address => {
            vec![format!("{declared} = SYSI_POINTER({first});")]
        }
    }
}
