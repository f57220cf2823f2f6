//! Constants, globals, strings and the codes of enums.

use super::code::{Binding, Code};
use super::operators::literal;
use super::places::Found;
use super::scope::Form;
use super::{Printer, is_visible};
use crate::names::{label, string_literal};
use crate::{LONGEST_LITERAL, attributes, enums};
use sysi_ir::tree::checked::{Data, Datum};
use sysi_ir::{Bytes, Name, Span, Type, Variant, abi};

const COLUMNS: usize = 100;

/// A list in braces, or in two pairs for the `items` of a struct.
pub fn braces(items: &[String], is_wrapped: bool) -> String {
    let [open, close] = if is_wrapped { ["{{", "}}"] } else { ["{", "}"] };
    format!("{open}{}{close}", items.join(", "))
}

/// The same, on several lines if it is long.
fn rows(items: &[String]) -> String {
    let mut lines = vec![String::new()];
    for item in items {
        lines.extend(
            lines
                .last()
                .is_some_and(|last| !last.is_empty() && last.len() + item.len() > COLUMNS)
                .then(String::new),
        );
        lines.last_mut().into_iter().for_each(|last| *last += &format!(" {item},"));
    }
    if lines.len() == 1 { braces(items, false) } else { format!("{{\n   {}\n}}", lines.join("\n   ")) }
}

impl<'a> Printer<'_, 'a> {
    pub(super) fn text_address(&mut self, bytes: Bytes) -> Code {
        if bytes.as_slice().len() <= LONGEST_LITERAL {
            return Code::new(
                Binding::Prefix,
                format!("(const uint8_t *){}", string_literal(bytes.as_slice())),
            )
            .fixed();
        }
        let (name, items) =
            (abi::text_symbol(bytes).to_string(), Vec::from_iter(bytes.as_slice().iter().map(u8::to_string)));
        self.helpers
            .entry(name.clone())
            .or_insert_with(|| format!("static const uint8_t {name}[] = {};\n", rows(&items)));
        Code::atom(name)
    }

    pub(super) fn datum(&mut self, name: Name) -> Found {
        let data = self.data[&name];
        if let Datum::Text(text) = data.value {
            return self.text(text.bytes);
        } else if data.ty.is_pair() && !data.writable {
            return self.text(Bytes::new(""));
        }
        self.define_datum(name);
        let form = if matches!(data.ty, Type::Array(..)) {
            Form::Elements
        } else if data.attributes.at.is_some() {
            Form::Pointer
        } else {
            Form::Value
        };
        Found::new(
            Code { is_fixed: !data.writable && form == Form::Value, ..Code::atom(self.names.global(name)) },
            form,
        )
    }

    pub(super) fn define_datum(&mut self, name: Name) {
        if self.defined.contains_key(&name) {
            return;
        }
        let (&Data { writable, attributes, ty, value, .. }, text) =
            (self.data[&name], self.names.global(name));
        let constant = if writable { "" } else { "const " };
        let definition = if let Some(address) = attributes.at {
            let pointee = format!(
                "{constant}{}",
                self.types.of(if let Type::Array(&element, _) = ty { element } else { ty })
            );
            format!("static {pointee} *const {text} = ({pointee} *)(uintptr_t){address:#X}u;\n")
        } else {
            let is_visible = is_visible(self.decls[&name], self.is_whole);
            let (class, label) =
                if is_visible { ("", label(abi::symbol(name), &text)) } else { ("static ", String::new()) };
            let align = attributes
                .align
                .filter(|&it| it > self.layouts.full_align(ty))
                .map_or(String::new(), |it| format!("_Alignas({it}) "));

            let value = self.first_value(ty, value, true, true).or_else(|| {
                (!attributes.noinit).then(|| {
                    if ty.is_aggregate() && enums::bare_tag(self.layouts, ty).is_none() || ty.is_pair() {
                        "{0}"
                    } else {
                        "0"
                    }
                    .into()
                })
            });
            let value = value.map_or(String::new(), |it| format!(" = {it}"));
            format!(
                "{}{class}{align}{constant}{}{label}{value};\n",
                attributes::section(attributes),
                self.types.member(ty, &text)
            )
        };
        self.defined.insert(name, definition);
    }

    /// `None` for a zero, which C supplies.
    fn first_value(
        &mut self,
        ty: Type,
        value: Datum<'a>,
        is_plain: bool,
        is_outermost: bool,
    ) -> Option<String> {
        let parts = match value {
            Datum::Zero(_) | Datum::Text(_) => return None,
            Datum::Same(other) => {
                return self.first_value(ty, self.data[&other.name].value, is_plain, is_outermost);
            }
            Datum::Number(number) => {
                return Some(match (ty.scalar(), ty.float()) {
                    (Some(scalar), _) => {
                        literal(scalar, number.value, scalar.is_word() && number.value > 9).text
                    }
                    (_, Some(format)) => self.float_literal(format, number.value as u64).text,
                    _ if ty == Type::Bool => (number.value != 0).to_string(),
                    _ => format!("({})(uintptr_t){:#X}u", self.types.of(ty), number.value),
                });
            }
            Datum::Parts(node) => node.parts,
        };
        let (mut items, mut is_complete, variants) = (Vec::new(), true, self.layouts.variants(ty));
        let code = if let Some(Datum::Number(tag)) = parts.first() { tag.value } else { 0 };
        for (at, (&part, (_, part_type))) in parts.iter().zip(self.layouts.parts(ty)).enumerate() {
            let Type::Struct(owner) = ty else {
                let text = self.first_value(part_type, part, false, false);
                is_complete &= text.is_some();
                items.extend(text.map(|text| if is_complete { text } else { format!("[{at}] = {text}") }));
                continue;
            };
            let text = match part_type.scalar().filter(|_| at == 0 && !variants.is_empty()) {
                Some(tag) => Some(self.number(tag, code, Some(ty), Span::NONE).text),
                None if Variant::of_member(variants, at).is_some_and(|it| i128::from(it.code) != code) => {
                    None
                }
                None => self.first_value(part_type, part, true, false),
            };
            let Some(path) = self.field(owner, self.layouts.fields(owner)[at].name).0 else { return text };
            items.extend(text.map(|text| format!(".{path} = {text}")));
        }
        (!items.is_empty()).then(|| {
            if is_outermost {
                rows(&items)
            } else {
                braces(&items, matches!(ty, Type::Array(..)) && !is_plain)
            }
        })
    }

    /// Of the enums that have been used. A code that an `int` cannot hold is written as a number.
    pub(super) fn codes(&self) -> String {
        let used = self.layouts.structs().filter(|it| self.types.is_defined(Type::Struct(it.0)));
        let of = |(name, layout): (Name, &abi::StructLayout)| {
            let small = layout.variants.iter().filter(|it| i32::try_from(it.code).is_ok());
            let items: Vec<_> =
                small.map(|it| format!("{} = {}", self.names.codes[&(name, it.code)], it.code)).collect();
            (!items.is_empty()).then(|| format!("enum {};\n", rows(&items)))
        };
        used.filter_map(of).collect()
    }
}
