//! Generates the types: one generic struct a form, and for each dialect an enum a nonterminal.

use super::model::{Arity, Dialect, Family, Field, Form, Nonterminal, doc_comment};
use super::pools;

pub fn module(family: &Family, doc: &str, name: &str, body: &str) -> String {
    let terminals = family.terminals.iter().filter(|name| name.starts_with(char::is_uppercase));
    let imports: Vec<&str> = terminals.map(String::as_str).collect();
    format!(
        "{}#[allow(unused, noop_method_call, clippy::all, clippy::wildcard_enum_match_arm)]\npub mod {name} {{\nuse super::{{{}}};\nuse crate::ir::{{Span, form, pool}};\n\
         use bumpalo::Bump;\n{body}}}\n",
        doc_comment(doc),
        imports.join(", ")
    )
}

fn derives(family: &Family) -> &'static str {
    if family.arena {
        "#[derive(Clone, Copy, Debug)]"
    } else {
        "#[derive(Clone, Debug, PartialEq, Eq, Hash)]"
    }
}

/// The arguments of a form's struct: a lifetime if it has a borrowed list, and its nonterminals.
fn generics(family: &Family, form: &Form, spell: impl Fn(&str) -> String) -> String {
    let arguments = arguments(family, form, spell);
    if arguments.is_empty() { String::new() } else { format!("<{}>", arguments.join(", ")) }
}

/// The owner of an arena has one more, for that.
pub fn arguments(family: &Family, form: &Form, spell: impl Fn(&str) -> String) -> Vec<String> {
    let has_list = form.fields.iter().any(|field| field.arity == Arity::List);
    let mut arguments: Vec<String> = (family.arena && has_list).then(|| "'a".into()).into_iter().collect();
    for field in form.fields.iter().filter(|field| family.is_nonterminal(&field.sort)) {
        if !arguments.contains(&spell(&field.sort)) {
            arguments.push(spell(&field.sort));
        }
    }
    arguments.extend(family.pool_of(form).map(|_| spell(pools::ARENA)));
    arguments
}

pub fn list_type(family: &Family, element: &str) -> String {
    if family.arena { format!("&'a [{element}]") } else { format!("std::vec::Vec<{element}>") }
}

fn field_type(family: &Family, field: &Field) -> String {
    match field.arity {
        // The parameter stands for the whole list, which is a vector or a handle.
        Arity::List if field.pooled => field.sort.clone(),
        Arity::One | Arity::Flag => field.sort.clone(),
        Arity::Optional => format!("std::option::Option<{}>", field.sort),
        Arity::List => list_type(family, &field.sort),
    }
}

/// Where a form stands in its file is no part of its hash, so that moving it keeps its cached proofs.
fn hash_without_position(family: &Family, form: &Form, parameters: &str) -> String {
    let bounded = generics(family, form, |sort| format!("{sort}: std::hash::Hash"));
    let kept = form.fields.iter().map(Field::rust).filter(|field| !matches!(&field[..], "line" | "column"));
    let kept = kept.chain(family.pool_of(form).map(|(_, pooled)| pooled.pool_name()));
    let fields: String = kept.map(|field| format!("&self.{field}, ")).collect();
    format!(
        "impl{bounded} std::hash::Hash for {}{parameters} {{\n    fn hash<Out: std::hash::Hasher>(&self, state: &mut Out) {{\n        std::hash::Hash::hash(&({fields}), state);\n    }}\n}}\n",
        form.rust
    )
}

pub fn forms(family: &Family) -> String {
    let mut code = String::new();
    for sort in &family.any.nonterminals {
        for form in &sort.forms {
            let (generics, own_hash) =
                (generics(family, form, str::to_string), sort.spanned && !family.arena);
            code += &format!(
                "{}{}\npub struct {}{generics} {{\n",
                doc_comment(&form.doc),
                if own_hash { derives(family).replace(", Hash", "") } else { derives(family).into() },
                form.rust
            );
            code += if sort.spanned { "    pub span: Span,\n" } else { "" };
            for field in &form.fields {
                code += &format!("    pub {}: {},\n", field.rust(), field_type(family, field));
            }
            code += &pools::field(family, form);
            code += "}\n";
            code += &if own_hash { hash_without_position(family, form, &generics) } else { String::new() };
        }
    }
    code.extend(family.any.nonterminals.iter().filter_map(|sort| pools::conversions(family, sort)));
    module(family, "Every form of the family, generic over the dialect of its fields.", "forms", &code)
}

pub fn dialect(family: &Family, dialect: &Dialect) -> String {
    let mut code = String::new();
    for sort in &dialect.nonterminals {
        for form in &sort.forms {
            let arguments = generics(family, form, |sort| family.sort_type(sort));
            code += &match (&form.refines, pools::aliases(family, form)) {
                (Some(_), _) => format!("pub use super::{};\n", form.rust),
                (None, Some(aliases)) => aliases,
                (None, None) => {
                    format!("pub type {} = super::forms::{}{arguments};\n", family.form_type(form), form.rust)
                }
            };
        }
        match family.parent_of(dialect) {
            _ if sort.record => {}
            Some(parent) if !dialect.is_changed(&sort.name) => {
                code += &format!("pub use super::{}::{};\n", parent.module(), sort.name);
            }
            _ => code += &choice(family, sort),
        }
    }
    code
}

fn choice(family: &Family, sort: &Nonterminal) -> String {
    let (name, lifetime) = (family.sort_type(&sort.name), family.lifetime());
    let each = |line: &dyn Fn(&Form) -> String| sort.forms.iter().map(line).collect::<String>();
    let reference = if family.arena { "&'a " } else { "" };
    let variants = each(&|form| format!("    {}({reference}{}),\n", form.variant(), family.form_type(form)));
    let mut code =
        format!("{}{}\npub enum {name} {{\n{variants}}}\n", doc_comment(&sort.doc), derives(family));
    if sort.spanned {
        let arms = each(&|form| format!("Self::{}(node) => node.span, ", form.variant()));
        code += &format!(
            "impl{lifetime} {name} {{ #[inline] pub fn span(&self) -> Span {{ match self {{ {arms}}} }} }}\n"
        );
    }
    code + &each(&|form| {
        let (variant, form) = (form.variant(), family.form_type(form));
        match family.arena {
            true => format!(
                "impl<'a> form::Holds<'a, {form}> for {name} {{ #[inline] fn hold(node: &'a {form}) -> Self \
                 {{ Self::{variant}(node) }} }}\n"
            ),
            false => format!(
                "impl From<{form}> for {name} {{ #[inline] fn from(node: {form}) -> Self {{ Self::{variant}(node) }} }}\n"
            ),
        }
    })
}
