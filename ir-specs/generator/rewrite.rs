//! Generates `rewrite::Rewrite`, which copies a tree within its dialect and changes its types, names or nodes.

use super::model::{Arity, Dialect, Family, Field, Form, construct, snake};

const HEAD: &str = "pub trait Rewrite<'a>: Sized {
    fn arena(&self) -> &'a Bump;
    fn ty(&mut self, ty: Type) -> Type { ty }
    fn name(&mut self, name: Name) -> Name { name }
";

pub fn code(family: &Family, dialect: &Dialect) -> String {
    let (mut methods, mut functions) = (String::new(), String::new());
    for sort in &dialect.nonterminals {
        let (name, ty) = (snake(&sort.name), family.sort_type(&sort.name));
        let rebuilt = |form: &Form| construct(family, "", sort, form, |field| rewritten(family, field));
        let arm = |form: &Form| {
            let variant = format!("{}::{}", sort.name, form.variant());
            format!("    {variant}(node) => {variant}({}),\n", family.boxed("with.arena()", &rebuilt(form)))
        };
        let body = match sort.record {
            true => rebuilt(&sort.forms[0]),
            false => format!("match node {{\n{}}}", sort.forms.iter().map(arm).collect::<String>()),
        };
        methods += &format!("    fn replace_{name}(&mut self, node: {ty}) -> Option<{ty}> {{ None }}\n");
        functions += &format!(
            "pub fn {name}<'a>(with: &mut impl Rewrite<'a>, node: {ty}) -> {ty} {{ \
             if let Some(other) = with.replace_{name}(node) {{ return other; }} {body} }}\n"
        );
    }
    format!("pub mod rewrite {{\nuse super::*;\n{HEAD}{methods}}}\n{functions}}}\n")
}

fn rewritten(family: &Family, field: &Field) -> String {
    let value = format!("node.{}", field.rust());
    let function = match field.sort.as_str() {
        "Type" => "Rewrite::ty".into(),
        "Name" => "Rewrite::name".into(),
        sort if family.is_nonterminal(sort) => format!("self::{}", snake(sort)),
        _ => return value,
    };
    match field.arity {
        Arity::List => {
            format!("with.arena().alloc_slice_fill_iter({value}.iter().map(|&item| {function}(with, item)))")
        }
        Arity::Optional => format!("{value}.map(|item| {function}(with, item))"),
        Arity::One | Arity::Flag => format!("{function}(with, {value})"),
    }
}
