//! Generates the printer and the parser of a family's superset.

use super::model::{Arity, Family, Field, Form, Nonterminal};

pub fn code(family: &Family) -> String {
    let mut code = String::from("use crate::ir::text::{self, Parse, Print};\nuse crate::ir::sexp::Sexp;\n");
    for sort in &family.any.nonterminals {
        let ty = family.sort_type(&sort.name);
        for form in sort.forms.iter().filter(|form| !form.custom) {
            code += &(print_form(family, sort, form) + &parse_form(family, sort, form));
            code += &family.pool_of(form).map_or(String::new(), |_| through_loose(&form.rust));
        }
        if !sort.record {
            code += &choice(family, sort, &ty);
        }
    }
    code
}

/// Text has no arenas, so the owner of one is printed and parsed as its loose form.
fn written_type(family: &Family, form: &Form) -> String {
    family.pool_of(form).map_or("", |_| "Loose").to_owned() + &family.form_type(form)
}

fn through_loose(ty: &str) -> String {
    let parse = format!("<Loose{ty} as Parse>::parse(arena, node).map(Loose{ty}::pool)");
    format!("impl Print for {ty} {{ fn print(&self) -> Sexp {{ self.clone().loosen().print() }} }}\n")
        + &parse_impl(ty, &parse, &format!("<Loose{ty} as Parse>::recognises(node)"))
}

fn label(field: &Field) -> String {
    if field.labelled { format!("Some({:?})", field.name) } else { "None".into() }
}

fn print_form(family: &Family, sort: &Nonterminal, form: &Form) -> String {
    let span = if sort.spanned { "self.span" } else { "Span::NONE" };
    let field = |field: &Field| {
        let (value, label) = (format!("self.{}", field.rust()), label(field));
        match field.arity {
            _ if field.defaulted => {
                format!(".field(None, Some(&{value}).filter(|it| **it != Default::default()))")
            }
            Arity::One => format!(".field({label}, [&{value}])"),
            Arity::List | Arity::Optional => format!(".field({label}, {value}.iter())"),
            Arity::Flag => format!(".flag({:?}, {value})", field.name),
        }
    };
    let body = if form.is_transparent() {
        format!("self.{}.print().or_span({span})", form.fields[0].rust())
    } else {
        let keyword = (!form.bare).then_some(&form.keyword);
        let fields: String = form.fields.iter().map(field).collect();
        format!("text::Writer::new({keyword:?}){fields}.finish({span}, {})", form.tall)
    };
    format!("impl<'a> Print for {} {{ fn print(&self) -> Sexp {{ {body} }} }}\n", written_type(family, form))
}

fn parse_form(family: &Family, sort: &Nonterminal, form: &Form) -> String {
    let field = |field: &Field| {
        let label = label(field);
        let value = match field.arity {
            _ if form.is_transparent() => "Parse::parse(arena, node)?".into(),
            _ if field.defaulted => "fields.or_default()?".into(),
            Arity::One => format!("fields.one({label})?"),
            Arity::Optional => format!("fields.optional({label})?"),
            Arity::List if family.arena => format!("arena.alloc_slice_copy(&fields.list({label})?)"),
            Arity::List => format!("fields.list({label})?"),
            Arity::Flag => format!("fields.flag({:?})", field.name),
        };
        format!("{}: {value}, ", field.rust())
    };
    let span = if sort.spanned { "span: node.span, " } else { "" };
    let pool =
        family.pool_of(form).map_or(String::new(), |(_, pooled)| format!("{}: (), ", pooled.pool_name()));
    let value = format!("Self {{ {span}{pool}{}}}", form.fields.iter().map(field).collect::<String>());
    let keyword = (!form.bare).then_some(&form.keyword);
    let first = form.fields.first().map(|field| family.sort_type(&field.sort)).unwrap_or_default();
    let (body, recognises) = match keyword {
        _ if form.is_transparent() => {
            (format!("Ok({value})"), format!("<{first} as Parse>::recognises(node)"))
        }
        _ => (
            format!(
                "let mut fields = text::Fields::open(arena, node, {keyword:?}, {:?})?; let form = {value}; \
                 fields.close()?; Ok(form)",
                form.grammar()
            ),
            match keyword {
                Some(keyword) => format!("node.head() == Some({keyword:?})"),
                None => format!("node.items().first().is_some_and(<{first} as Parse>::recognises)"),
            },
        ),
    };
    parse_impl(&written_type(family, form), &body, &recognises)
}

fn parse_impl(ty: &str, body: &str, recognises: &str) -> String {
    format!(
        "impl<'a> Parse<'a> for {ty} {{\n    fn parse(arena: &'a Bump, node: &Sexp) -> text::Parsed<Self> {{ {body} }}\n    \
         fn recognises(node: &Sexp) -> bool {{ {recognises} }}\n}}\n"
    )
}

fn choice(family: &Family, sort: &Nonterminal, ty: &str) -> String {
    let each = |line: &dyn Fn(&Form) -> String| sort.forms.iter().map(line).collect::<String>();
    let prints = each(&|form| format!("Self::{}(node) => node.print(), ", form.variant()));
    let names = each(&|form| format!("Self::{}(_) => {:?}, ", form.variant(), form.keyword));
    // A keyword wins over a bare form that could also start with that word.
    let (bare, keyed): (Vec<&Form>, Vec<&Form>) = sort.forms.iter().partition(|form| form.bare);
    let test = |form: &&Form| format!("<{} as Parse>::recognises(node)", family.form_type(form));
    let attempt = |form: &&Form| {
        let parsed =
            family.boxed("arena", &format!("<{} as Parse>::parse(arena, node)?", family.form_type(form)));
        format!("\n        if {} {{ return Ok(Self::{}({parsed})); }}", test(form), form.variant())
    };
    let keywords: Vec<&String> = keyed.iter().map(|form| &form.keyword).collect();
    let attempts: String = keyed.iter().chain(&bare).map(attempt).collect();
    let body = format!("{attempts}\n        Err(text::unknown_form(node, {:?}, &{keywords:?}))", sort.name);
    let recognises = keyed.iter().chain(&bare).map(test).collect::<Vec<_>>().join(" || ");
    format!(
        "impl<'a> Print for {ty} {{ fn print(&self) -> Sexp {{ match self {{ {prints}}} }} }}\n\
         impl<'a> {ty} {{ pub fn keyword(&self) -> &'static str {{ match self {{ {names}}} }} }}\n{}",
        parse_impl(ty, &body, &recognises)
    )
}
