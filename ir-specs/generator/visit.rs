//! Generates `visit::Visit`, a read-only traversal, for the dialects that ask for one.

use super::model::{Arity, Dialect, Family, Field, Form, snake};

pub fn code(family: &Family, dialect: &Dialect) -> String {
    let (mut methods, mut walks) = (String::new(), String::new());
    for sort in &dialect.nonterminals {
        let (name, ty) = (snake(&sort.name), family.sort_type(&sort.name));
        let fields = |form: &Form| form.fields.iter().map(|field| visit(family, field)).collect::<String>();
        let arm =
            |form: &Form| format!("    {}::{}(node) => {{ {}}}\n", sort.name, form.variant(), fields(form));
        let body = match sort.record {
            true => fields(&sort.forms[0]),
            false => format!("match node {{\n{}}}", sort.forms.iter().map(arm).collect::<String>()),
        };
        let input = if family.arena { ty } else { format!("&'a {ty}") };
        methods += &format!("    fn visit_{name}(&mut self, node: {input}) {{ walk_{name}(self, node) }}\n");
        walks +=
            &format!("pub fn walk_{name}<'a>(visitor: &mut impl Visit<'a>, node: {input}) {{ {body} }}\n");
    }
    format!("pub mod visit {{\nuse super::*;\npub trait Visit<'a>: Sized {{\n{methods}}}\n{walks}}}\n")
}

fn visit(family: &Family, field: &Field) -> String {
    let (value, method) = (format!("node.{}", field.rust()), format!("visitor.visit_{}", snake(&field.sort)));
    let (pattern, borrow) = if family.arena { ("&item", "") } else { ("item", "&") };
    match field.arity {
        _ if !family.is_nonterminal(&field.sort) => String::new(),
        Arity::List | Arity::Optional => format!("for {pattern} in {value}.iter() {{ {method}(item); }} "),
        Arity::One | Arity::Flag => format!("{method}({borrow}{value}); "),
    }
}
