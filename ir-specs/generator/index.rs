//! Generates what spans all families: `Dialect`, `Unit` (a program in any dialect) and `Superset`.

use super::model::{Dialect, Family, camel, snake};

pub fn code(families: &[Family]) -> String {
    let dialects =
        || families.iter().flat_map(|family| family.dialects.iter().map(move |dialect| (family, dialect)));
    let each = |line: &dyn Fn(&Family, &Dialect, &str) -> String| -> String {
        dialects().map(|(family, dialect)| line(family, dialect, &camel(&dialect.name)) + "\n").collect()
    };
    let each_family = |line: &dyn Fn(&Family, &str) -> String| -> String {
        families.iter().map(|family| line(family, &camel(&family.name)) + "\n").collect()
    };
    let path = |family: &Family, dialect: &Dialect| format!("super::{}::{}", family.name, dialect.module());
    let root = |family: &Family, dialect: &Dialect| {
        format!("{}::{}", path(family, dialect), family.sort_type(&dialect.root().name))
    };
    let convert = |how: &str, family: &Family, dialect: &Dialect| {
        format!("{}::{how}_{}", path(family, dialect), snake(&dialect.root().name))
    };

    let names = each(&|_, dialect, variant| format!("{variant} = {:?},", dialect.name));
    let infos = each(&|family, dialect, variant| {
        let (doc, spec, parent) = (&dialect.doc, &dialect.spec, dialect.parent.as_deref().map(camel));
        let parent = parent.map_or("None".into(), |parent| format!("Some(Dialect::{parent})"));
        let fields = format!("doc: {doc:?}, spec: {spec:?}, grammar: {:?}", grammar(dialect));
        format!("Dialect::{variant} => Info {{ family: {:?}, parent: {parent}, {fields} }},", family.name)
    });
    let units = each(&|family, dialect, variant| format!("{variant}({}),", root(family, dialect)));
    let supersets = each_family(&|family, variant| format!("{variant}({}),", root(family, &family.any)));
    let prints = each_family(&|_, variant| format!("Superset::{variant}(root) => root.print(),"));
    let tags = each(&|_, _, variant| format!("Unit::{variant}(_) => Dialect::{variant},"));
    let widens = each(&|family, dialect, variant| {
        format!(
            "Unit::{variant}(root) => Superset::{}({}(arena, root)),",
            camel(&family.name),
            convert("widen", family, dialect)
        )
    });
    let parses = each(&|family, dialect, variant| {
        let parse = format!("text::parse_root(arena, {:?}, span, items)?", dialect.root().forms[0].keyword);
        format!(
            "Dialect::{variant} => Unit::{variant}({}(arena, &{parse})?),",
            convert("narrow", family, dialect)
        )
    });
    let roots = each(&|family, dialect, variant| {
        format!(
            "impl<'a> Root<'a> for {} {{ const DIALECT: Dialect = Dialect::{variant}; \
             fn into_unit(self) -> Unit<'a> {{ Unit::{variant}(self) }} \
             fn from_unit(unit: Unit<'a>) -> Option<Self> {{ if let Unit::{variant}(root) = unit {{ Some(root) }} else {{ None }} }} }}",
            root(family, dialect)
        )
    });
    format!(
        "keywords! {{ pub enum Dialect {{\n{names}}} }}
impl Dialect {{ pub fn info(self) -> Info {{ match self {{\n{infos}}} }} }}
/// A program in one of the dialects.
#[derive(Clone, Debug)]\npub enum Unit<'a> {{\n{units}}}
/// A program in the superset of its family.
#[derive(Clone, Debug)]\npub enum Superset<'a> {{\n{supersets}}}
impl Print for Superset<'_> {{ fn print(&self) -> Sexp {{ match self {{\n{prints}}} }} }}
impl<'a> Unit<'a> {{
pub fn dialect(&self) -> Dialect {{ match self {{\n{tags}}} }}
pub fn widen(&self, arena: &'a Bump) -> Superset<'a> {{ match self {{\n{widens}}} }}
fn from_items(arena: &'a Bump, dialect: Dialect, span: Span, items: Vec<Sexp>) -> text::Parsed<Unit<'a>> {{ Ok(match dialect {{\n{parses}}}) }}
}}
{roots}"
    )
}

/// The dialect's whole grammar, with the differences of all its ancestors applied.
fn grammar(dialect: &Dialect) -> String {
    let width = dialect.nonterminals.iter().map(|sort| sort.name.len()).max().unwrap_or(0);
    let mut text = String::new();
    for sort in &dialect.nonterminals {
        for (index, form) in sort.forms.iter().enumerate() {
            let (name, sign) = if index == 0 { (sort.name.as_str(), '=') } else { ("", '|') };
            text += &format!("{name:width$} {sign} {}\n", form.grammar());
        }
    }
    text
}
