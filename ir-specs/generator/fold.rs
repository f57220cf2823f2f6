//! Generates the fold from a dialect's parent. A surviving form gets a default method, and a
//! removed one a required method, so a pass holds only the cases that it changes.

use super::model::{Arity, Dialect, Family, Field, Form, Nonterminal, Removal, camel, construct, snake};
use super::types::list_type;

struct Fold<'f> {
    family: &'f Family,
    dialect: &'f Dialect,
    parent: &'f Dialect,
    name: String,
    methods: String,
    walks: String,
}

pub fn code(family: &Family, dialect: &Dialect) -> String {
    let Some(parent) = family.parent_of(dialect) else { return String::new() };
    let name = format!("From{}{}", camel(&parent.name), family.lifetime());
    let mut fold = Fold { family, dialect, parent, name, methods: String::new(), walks: String::new() };
    if family.arena {
        fold.methods += "    fn arena(&self) -> &'a Bump;\n";
    }
    for sort in parent.nonterminals.iter().filter(|sort| fold_applies(dialect, sort)) {
        fold.nonterminal(sort);
    }
    let Fold { name, methods, walks, .. } = fold;
    format!("use super::{} as from;\npub trait {name}: Sized {{\n{methods}}}\n{walks}", parent.module())
}

fn fold_applies(dialect: &Dialect, sort: &Nonterminal) -> bool {
    dialect.get(&sort.name).is_some() && dialect.is_changed(&sort.name)
}

impl Fold<'_> {
    /// A method whose default is also a free function, since an override cannot call the default.
    fn method(&mut self, name: &str, input: &str, output: &str, body: &str) {
        let (lifetime, fold) = (self.family.lifetime(), &self.name);
        self.methods += &format!(
            "    fn fold_{name}(&mut self, node: {input}) -> {output} {{ walk_{name}(self, node) }}\n"
        );
        self.walks += &format!(
            "pub fn walk_{name}{lifetime}(fold: &mut impl {fold}, node: {input}) -> {output} {{ {body} }}\n"
        );
    }

    fn nonterminal(&mut self, sort: &Nonterminal) {
        let (name, ty) = (snake(&sort.name), self.family.sort_type(&sort.name));
        let splices = self.dialect.splices(sort);
        if sort.record {
            let form = &sort.forms[0];
            let body = self.family.loosen(form, "node")
                + &construct(self.family, "", sort, form, |field| self.field(field));
            self.method(&name, &format!("from::{ty}"), &ty, &body);
        } else {
            let arms: String = sort.forms.iter().map(|form| self.form(sort, form, splices)).collect();
            let output = if splices { format!("std::vec::Vec<{ty}>") } else { ty.clone() };
            self.method(&name, &format!("from::{ty}"), &output, &format!("match node {{\n{arms}}}"));
        }
        let map = if splices { "flat_map" } else { "map" };
        let body = match (self.family.arena, splices) {
            (true, false) => {
                format!("fold.arena().alloc_slice_fill_iter(node.iter().map(|&item| fold.fold_{name}(item)))")
            }
            (true, true) => format!(
                "let items: std::vec::Vec<_> = node.iter().flat_map(|&item| fold.fold_{name}(item)).collect(); \
                 fold.arena().alloc_slice_copy(&items)"
            ),
            (false, _) => format!("node.into_iter().{map}(|item| fold.fold_{name}(item)).collect()"),
        };
        let (input, output) = (list_type(self.family, &format!("from::{ty}")), list_type(self.family, &ty));
        self.method(&format!("{name}_list"), &input, &output, &body);
    }

    /// Adds the form's method, and gives its arm in the walk of its nonterminal.
    fn form(&mut self, sort: &Nonterminal, form: &Form, splices: bool) -> String {
        let (name, output) = (snake(&form.rust), self.family.sort_type(&sort.name));
        let input =
            format!("{}from::{}", if self.family.arena { "&'a " } else { "" }, self.family.form_type(form));
        let pattern = format!("from::{}::{}(node)", sort.name, form.variant());
        match self.dialect.removal(form) {
            Some(Removal::Drop) => return format!("    {pattern} => vec![],\n"),
            Some(Removal::Splice) => {
                self.methods +=
                    &format!("    fn fold_{name}(&mut self, node: {input}) -> std::vec::Vec<{output}>;\n");
                return format!("    {pattern} => fold.fold_{name}(node),\n");
            }
            Some(Removal::Rewrite) => {
                self.methods += &format!("    fn fold_{name}(&mut self, node: {input}) -> {output};\n")
            }
            None => {
                let rebuilt = match form.fields.iter().any(|field| self.dialect.is_changed(&field.sort)) {
                    true => self.family.boxed(
                        "fold.arena()",
                        &construct(self.family, "", sort, form, |field| self.field(field)),
                    ),
                    false => "node".into(),
                };
                self.method(&name, &input, &output, &format!("{}::{}({rebuilt})", sort.name, form.variant()));
            }
        }
        let call = format!("fold.fold_{name}(node)");
        if splices {
            format!("    {pattern} => vec![{call}],\n")
        } else {
            format!("    {pattern} => {call},\n")
        }
    }

    fn field(&self, field: &Field) -> String {
        let (value, sort) = (format!("node.{}", field.rust()), snake(&field.sort));
        match field.arity {
            _ if !self.parent.get(&field.sort).is_some_and(|sort| fold_applies(self.dialect, sort)) => value,
            Arity::List => format!("fold.fold_{sort}_list({value})"),
            Arity::Optional => format!("{value}.map(|item| fold.fold_{sort}(item))"),
            Arity::One | Arity::Flag => format!("fold.fold_{sort}({value})"),
        }
    }
}
