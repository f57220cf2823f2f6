//! Generates what a `pooled` list needs. The record that owns the arena, such as a function, holds
//! `Pooled` records, such as blocks, whose lists are handles into it. Its `Loose` form holds plain
//! records with vectors: a fold is given those one at a time, and text is read as those.

use super::model::{Family, Field, Form, Nonterminal};
use super::types::arguments;

/// The type parameter of an owner's arena.
pub const ARENA: &str = "Arena";

pub fn field(family: &Family, form: &Form) -> String {
    family
        .pool_of(form)
        .map_or(String::new(), |(_, pooled)| format!("    pub {}: {ARENA},\n", pooled.pool_name()))
}

/// The arguments of `form`, with some of them spelt otherwise.
fn with(family: &Family, form: &Form, changes: &[(&str, &str)]) -> String {
    let spell =
        |sort: &str| changes.iter().find(|change| change.0 == sort).map_or(sort, |change| change.1).into();
    format!("{}<{}>", form.rust, arguments(family, form, spell).join(", "))
}

/// The loose and the pooled type of a record that has a pooled field.
fn holders(family: &Family, form: &Form, pooled: &Field) -> [String; 2] {
    let sort = &pooled.sort;
    [format!("std::vec::Vec<{sort}>"), format!("pool::Run<{sort}>")]
        .map(|list| with(family, form, &[(sort, &list)]))
}

/// The loose and the pooled type of an owner, given those of its records.
fn owners(
    family: &Family,
    form: &Form,
    (list, pooled): (&Field, &Field),
    records: [String; 2],
) -> [String; 2] {
    let arenas = ["()".into(), format!("pool::Pool<{}>", pooled.sort)];
    [0, 1].map(|at| with(family, form, &[(&list.sort, &records[at]), (ARENA, &arenas[at])]))
}

/// A dialect's names for the form, if it has two.
pub fn aliases(family: &Family, form: &Form) -> Option<String> {
    let name = &form.rust;
    let (names, types) = match family.pool_of(form) {
        Some((list, pooled)) => {
            let records = [list.sort.clone(), format!("Pooled{}", list.sort)];
            ([format!("Loose{name}"), name.clone()], owners(family, form, (list, pooled), records))
        }
        None => {
            let pooled = form.fields.iter().find(|field| field.pooled)?;
            ([name.clone(), format!("Pooled{name}")], holders(family, form, pooled))
        }
    };
    Some(
        names
            .iter()
            .zip(types)
            .map(|(name, ty)| format!("pub type {name} = super::forms::{ty};\n"))
            .collect(),
    )
}

/// `pool` and `loosen`, for the owner of an arena.
pub fn conversions(family: &Family, sort: &Nonterminal) -> Option<String> {
    let form = &sort.forms[0];
    let (list, pooled) = family.pool_of(form)?;
    let inner = family.any.get(&list.sort)?;
    let record = &inner.forms[0];
    let [loose, tight] = owners(family, form, (list, pooled), holders(family, record, pooled));
    let mut parameters = [form, record].map(|form| arguments(family, form, str::to_string)).concat();
    parameters.retain(|name| *name != list.sort && name != ARENA);
    parameters.sort();
    parameters.dedup();
    // Every field of `from` but one.
    let others = |sort: &Nonterminal, from: &str, except: &Field| -> String {
        let fields = sort.forms[0].fields.iter().filter(|field| field.name != except.name).map(Field::rust);
        fields
            .chain(sort.spanned.then(|| "span".into()))
            .map(|name| format!("{name}: {from}.{name}, "))
            .collect()
    };
    let (outer, each, items, body) =
        (others(sort, "self", list), others(inner, "item", pooled), list.rust(), pooled.rust());
    let (name, record, pool, node, parameters) =
        (&form.rust, &record.rust, pooled.pool_name(), &pooled.sort, parameters.join(", "));
    Some(format!(
        "impl<{parameters}> {loose} {{ pub fn pool(self) -> {tight} {{
            let mut {pool} = pool::Pool::with_capacity(self.{items}.iter().map(|item| item.{body}.len()).sum());
            let {items} = self.{items}.into_iter().map(|item| {record} {{ {each}{body}: {pool}.add(item.{body}) }}).collect();
            {name} {{ {outer}{items}, {pool} }}
        }} }}
        impl<{parameters}> {tight} {{ pub fn loosen(self) -> {loose} where {node}: Default {{
            let mut {pool} = self.{pool};
            let {items} = self.{items}.into_iter().map(|item| {record} {{ {each}{body}: {pool}.take(item.{body}) }}).collect();
            {name} {{ {outer}{items}, {pool}: () }}
        }} }}\n"
    ))
}
