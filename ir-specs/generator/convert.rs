//! Generates `widen`, from a dialect to its family's superset, and `narrow`, back again.

use super::model::{Arity, Dialect, Family, Field, Form, Nonterminal, camel, construct, snake};

pub fn code(family: &Family, dialect: &Dialect) -> String {
    let mut code = String::from("use super::any;\n");
    for sort in &dialect.nonterminals {
        let name = snake(&sort.name);
        match family.parent_of(dialect) {
            Some(parent) if !dialect.is_changed(&sort.name) => {
                code += &format!("pub use super::{}::{{narrow_{name}, widen_{name}}};\n", parent.module());
            }
            _ => code += &(widen(family, sort) + &narrow(family, dialect, sort)),
        }
    }
    code
}

fn widen(family: &Family, sort: &Nonterminal) -> String {
    let field = |field: &Field| {
        let (value, widen) = (format!("node.{}", field.rust()), format!("widen_{}", snake(&field.sort)));
        match field.arity {
            _ if !family.is_nonterminal(&field.sort) => format!("{value}.clone()"),
            Arity::List if family.arena => {
                format!("arena.alloc_slice_fill_iter({value}.iter().map(|item| {widen}(arena, item)))")
            }
            Arity::List => format!("{value}.iter().map(|item| {widen}(arena, item)).collect()"),
            Arity::Optional => format!("{value}.as_ref().map(|item| {widen}(arena, item))"),
            Arity::One | Arity::Flag => format!("{widen}(arena, &{value})"),
        }
    };
    let (name, ty) = (snake(&sort.name), family.sort_type(&sort.name));
    let body = rebuild(family, sort, ("", "any::"), |form| construct(family, "any::", sort, form, field), "");
    format!("pub fn widen_{name}<'a>(arena: &'a Bump, node: &{ty}) -> any::{ty} {{ {body} }}\n")
}

fn narrow(family: &Family, dialect: &Dialect, sort: &Nonterminal) -> String {
    let field = |field: &Field| {
        let (value, narrow) = (format!("node.{}", field.rust()), format!("narrow_{}", snake(&field.sort)));
        match field.arity {
            _ if !family.is_nonterminal(&field.sort) => format!("{value}.clone()"),
            Arity::List if family.arena => {
                format!("arena.alloc_slice_copy(&form::narrow_all(arena, {value}, {narrow})?)")
            }
            Arity::List => format!("form::narrow_all(arena, &{value}, {narrow})?"),
            Arity::Optional => format!("{value}.as_ref().map(|item| {narrow}(arena, item)).transpose()?"),
            Arity::One | Arity::Flag => format!("{narrow}(arena, &{value})?"),
        }
    };
    let (name, ty) = (snake(&sort.name), family.sort_type(&sort.name));
    let span = if sort.spanned { "other.span()" } else { "Span::NONE" };
    let foreign = format!(
        "    other => return Err(form::Foreign::new({span}, other.keyword(), {:?})),\n",
        dialect.name
    );
    let body =
        rebuild(family, sort, ("any::", ""), |form| construct(family, "", sort, form, field), &foreign);
    format!(
        "pub fn narrow_{name}<'a>(arena: &'a Bump, node: &any::{ty}) -> form::Narrowed<{ty}> {{ Ok({body}) }}\n"
    )
}

/// Rebuilds `node`, which is in the module `from`, in the module `to`.
fn rebuild(
    family: &Family,
    sort: &Nonterminal,
    (from, to): (&str, &str),
    build: impl Fn(&Form) -> String,
    rest: &str,
) -> String {
    if sort.record {
        return format!("{{ {}{} }}", family.loosen(&sort.forms[0], "node.clone()"), build(&sort.forms[0]));
    }
    let arm = |form: &Form| {
        let variant = format!("{}::{}", sort.name, form.variant());
        match form.refines.as_deref().map(|wider| format!("any::{}::{}", sort.name, camel(wider))) {
            Some(wider) if from.is_empty() => format!("    {variant}(node) => {wider}(node.widen()),\n"),
            Some(wider) => format!("    {wider}(node) => {variant}({}::narrow(node)?),\n", form.rust),
            None => format!(
                "    {from}{variant}(node) => {to}{variant}({}),\n",
                family.boxed("arena", &build(form))
            ),
        }
    };
    format!("match node {{\n{}{rest}}}", sort.forms.iter().map(arm).collect::<String>())
}
