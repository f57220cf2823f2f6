//! Applies each spec to its parent, and reports a mistake with its file and line.

use super::model::{Arity, Dialect, Family, Field, Form, Nonterminal, Removal, camel};
use super::reader::{Node, Result, read};

/// The families that these `(path, text)` specs declare.
pub fn families(specs: &[(String, String)]) -> Result<Vec<Family>> {
    let mut families = Vec::new();
    let mut waiting = Vec::new();
    for (path, text) in specs {
        for node in read(path, text)? {
            match node.split()? {
                ("family", [name, options @ ..]) => families.push(family(name, options)?),
                ("dialect", [_, _, ..]) => waiting.push((node.clone(), text)),
                _ => {
                    return node
                        .error("expected `(family NAME ...)` or `(dialect NAME (extends PARENT) ...)`");
                }
            }
        }
    }
    while !waiting.is_empty() {
        let ready = waiting.iter().enumerate().find_map(|(at, (node, _))| Some((at, home(&families, node)?)));
        let Some((at, home)) = ready else {
            return waiting[0].0.items[2]
                .error("expected `(extends DIALECT)` or `(starts FAMILY)` of a known one");
        };
        let (node, text) = waiting.remove(at);
        let name = node.items[1].name()?;
        if families.iter().flat_map(|family| &family.dialects).any(|dialect| dialect.name == name) {
            return node.error(format!("the dialect `{name}` is declared twice"));
        }
        add_dialect(&mut families[home], &node, text)?;
    }
    Ok(families)
}

/// The family that a dialect joins, once its parent is known.
fn home(families: &[Family], node: &Node) -> Option<usize> {
    let (link, [name]) = node.items[2].split().ok()? else { return None };
    let name = name.name().ok()?;
    families.iter().position(|family| match link {
        "starts" => family.name == name && family.dialects.is_empty(),
        "extends" => family.dialects.iter().any(|dialect| dialect.name == name),
        _ => false,
    })
}

fn family(name: &Node, options: &[Node]) -> Result<Family> {
    let doc = "The superset of this family's dialects, which is printed, parsed and validated.".into();
    let any = Dialect { name: "any".into(), doc, visitor: true, ..Dialect::default() };
    let mut family = Family { name: name.name()?.into(), any, ..Family::default() };
    for option in options {
        match option.split()? {
            ("storage", [how]) if matches!(how.name()?, "arena" | "owned") => {
                family.arena = how.name()? == "arena"
            }
            ("terminals", names) => {
                family.terminals = names.iter().map(|name| Ok(name.name()?.into())).collect::<Result<_>>()?;
            }
            _ => return option.error("expected `(storage arena)`, `(storage owned)` or `(terminals ...)`"),
        }
    }
    Ok(family)
}

fn add_dialect(family: &mut Family, node: &Node, spec: &str) -> Result<()> {
    let mut dialect = Dialect { name: node.items[1].name()?.into(), ..Dialect::default() };
    (dialect.doc, dialect.spec) = (node.doc.clone(), spec.into());
    dialect.parent = family.dialects.first().and(node.items[2].items[1].atom.clone());
    dialect.nonterminals =
        family.parent_of(&dialect).map(|parent| parent.nonterminals.clone()).unwrap_or_default();
    for item in &node.items[3..] {
        match item.split()? {
            ("visitor", []) => dialect.visitor = true,
            ("rewriter", []) => dialect.rewriter = true,
            (name, edits) if dialect.get(name).is_some() => edit_nonterminal(&mut dialect, name, edits)?,
            (name, parts) => {
                dialect.nonterminals.push(nonterminal(item, name, parts)?);
                dialect.changed.push(name.into());
            }
        }
    }
    if !dialect.nonterminals.first().is_some_and(|root| root.record) {
        return node.error("the first nonterminal is the root, and must be a record");
    }
    keep_reachable(family, &mut dialect)?;
    spread_changes(&mut dialect);
    if !dialect.is_changed(&dialect.root().name) {
        return node.error(format!("`{}` does not differ from its parent", dialect.name));
    }
    check_splices(family, &dialect)?;
    for nonterminal in &dialect.nonterminals {
        merge(&mut family.any, &family.terminals, nonterminal)?;
    }
    family.any.rewriter |= dialect.rewriter;
    family.dialects.push(dialect);
    Ok(())
}

fn nonterminal(node: &Node, name: &str, parts: &[Node]) -> Result<Nonterminal> {
    if !name.starts_with(char::is_uppercase) {
        return node.error(format!("the nonterminal `{name}` must start with a capital"));
    }
    let mut sort = Nonterminal { name: name.into(), doc: node.doc.clone(), ..Nonterminal::default() };
    for part in parts {
        match part.atom.as_deref() {
            Some("spanned") => sort.spanned = true,
            Some("record") => sort.record = true,
            Some("prefixed") => sort.prefix = name.into(),
            Some(other) => return part.error(format!("`{other}` is not `spanned`, `record` or `prefixed`")),
            None if matches!(part.split()?.0, "+" | "-" | "splice" | "drop") => {
                return part.error(format!("the parent has no nonterminal `{name}` to change"));
            }
            None => add_form(&mut sort, part)?,
        }
    }
    if sort.forms.is_empty() || (sort.record && sort.forms.len() > 1) {
        return node.error("a record has exactly one form, and any other nonterminal at least one");
    }
    Ok(sort)
}

fn edit_nonterminal(dialect: &mut Dialect, name: &str, edits: &[Node]) -> Result<()> {
    let sort = dialect.nonterminals.iter_mut().find(|sort| sort.name == name).expect("the caller found it");
    dialect.changed.push(name.into());
    for edit in edits {
        let (how, operands) = edit.split()?;
        let removal = match how {
            _ if sort.record => return edit.error(format!("the record `{name}` cannot change")),
            "+" => {
                operands.iter().try_for_each(|form| add_form(sort, form))?;
                continue;
            }
            "-" => Removal::Rewrite,
            "splice" => Removal::Splice,
            "drop" => Removal::Drop,
            _ => {
                return edit
                    .error("expected `(+ form...)`, `(- name...)`, `(splice name...)` or `(drop name...)`");
            }
        };
        for operand in operands {
            let keyword = operand.name()?;
            let Some(at) = sort.forms.iter().position(|form| form.keyword == keyword) else {
                return operand.error(format!("`{name}` has no form `{keyword}` to remove"));
            };
            dialect.removed.push((sort.forms.remove(at).rust, removal));
        }
    }
    Ok(())
}

fn add_form(sort: &mut Nonterminal, node: &Node) -> Result<()> {
    let (keyword, parts) = node.split()?;
    if !is_identifier(keyword) || sort.forms.iter().any(|form| form.keyword == keyword) {
        return node.error(format!("`{keyword}` must be a word that `{}` does not have yet", sort.name));
    }
    let rust = if sort.record { sort.name.clone() } else { sort.prefix.clone() + &camel(keyword) };
    let (place, doc) = (node.place.clone(), node.doc.clone());
    let mut form = Form {
        place,
        doc,
        keyword: keyword.into(),
        rust,
        fields: vec![],
        bare: false,
        tall: false,
        custom: false,
        refines: None,
    };
    for part in parts {
        match part.atom.as_deref() {
            Some("bare") => form.bare = true,
            Some("tall") => form.tall = true,
            Some("custom") => form.custom = true,
            Some(other) => {
                return part.error(format!("`{other}` is not `bare`, `tall`, `custom` or a `(field Sort)`"));
            }
            None if part.split()?.0 == "refines" && part.items.len() == 2 => {
                form.refines = Some(part.items[1].name()?.into())
            }
            None => form.fields.push(field(part, &form.fields)?),
        }
    }
    // Only the last field can be of any length without a label that says where it ends.
    for field in form.fields.iter_mut().rev().skip(1) {
        field.labelled |= matches!(field.arity, Arity::List | Arity::Optional);
    }
    if form.bare && form.fields.is_empty() {
        return node.error("a bare form needs a field");
    }
    sort.forms.push(form);
    Ok(())
}

const RESERVED: &str = "as async await box break const continue crate do dyn else enum extern false final fn for \
    gen if impl in let loop macro match mod move mut override pub ref return self span static struct super trait \
    true try type unsafe use virtual where while yield";

const SHAPES: &str =
    "expected `(field Sort)`, `(field Sort labelled)`, `(field Sort defaulted)` or `(field Sort* pooled)`";

fn field(node: &Node, earlier: &[Field]) -> Result<Field> {
    let (name, sort, option) = match node.split()? {
        (name, [sort]) => (name, sort.name()?, ""),
        (name, [sort, option]) => (name, sort.name()?, option.name()?),
        _ => return node.error(SHAPES),
    };
    let (labelled, pooled) = (option == "labelled", option == "pooled" && sort.ends_with('*'));
    let defaulted = option == "defaulted" && !sort.ends_with(['*', '?']);
    if !(option.is_empty() || labelled || pooled || defaulted) {
        return node.error(SHAPES);
    }
    let taken =
        RESERVED.split(' ').any(|word| word == name) || earlier.iter().any(|field| field.name == name);
    if taken || !is_identifier(name) {
        return node.error(format!("`{name}` cannot name this field"));
    }
    let (sort, arity) = match (sort.strip_suffix('*'), sort.strip_suffix('?')) {
        (Some(sort), _) => (sort, Arity::List),
        (_, Some(sort)) => (sort, Arity::Optional),
        _ if sort == "flag" => ("bool", Arity::Flag),
        _ => (sort, Arity::One),
    };
    Ok(Field {
        place: node.place.clone(),
        name: name.into(),
        sort: sort.into(),
        arity,
        labelled,
        pooled,
        defaulted,
    })
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

/// Forgets the nonterminals that the root no longer reaches.
fn keep_reachable(family: &Family, dialect: &mut Dialect) -> Result<()> {
    let mut reached = vec![dialect.root().name.clone()];
    let mut next = 0;
    while let Some(sort) = reached.get(next).and_then(|name| dialect.get(name)) {
        for field in
            sort.forms.iter().flat_map(|form| &form.fields).filter(|field| field.arity != Arity::Flag)
        {
            match dialect.get(&field.sort) {
                Some(_) if !reached.contains(&field.sort) => reached.push(field.sort.clone()),
                None if !family.terminals.contains(&field.sort) => {
                    return Err(format!("{}: `{}` is no nonterminal or terminal", field.place, field.sort));
                }
                _ => {}
            }
        }
        next += 1;
    }
    dialect.nonterminals.retain(|sort| reached.contains(&sort.name));
    Ok(())
}

fn spread_changes(dialect: &mut Dialect) {
    let is_stale = |dialect: &Dialect, sort: &Nonterminal| {
        let mut fields = sort.forms.iter().flat_map(|form| &form.fields);
        !dialect.is_changed(&sort.name) && fields.any(|field| dialect.is_changed(&field.sort))
    };
    while let Some(sort) = dialect.nonterminals.iter().find(|sort| is_stale(dialect, sort)) {
        dialect.changed.push(sort.name.clone());
    }
}

fn check_splices(family: &Family, dialect: &Dialect) -> Result<()> {
    let Some(parent) = family.parent_of(dialect) else { return Ok(()) };
    let surviving = parent.forms().filter(|form| dialect.removal(form).is_none());
    for field in surviving.flat_map(|form| &form.fields).filter(|field| field.arity != Arity::List) {
        if parent.get(&field.sort).is_some_and(|sort| dialect.splices(sort)) {
            let (place, sort, name) = (&field.place, &field.sort, &dialect.name);
            return Err(format!(
                "{place}: `{name}` splices or drops a `{sort}`, so this field must be a list"
            ));
        }
    }
    Ok(())
}

/// Adds a nonterminal's forms to the superset, where each keyword has one meaning.
fn merge(any: &mut Dialect, terminals: &[String], sort: &Nonterminal) -> Result<()> {
    if any.get(&sort.name).is_none() {
        any.nonterminals.push(Nonterminal { forms: Vec::new(), ..sort.clone() });
        any.changed.push(sort.name.clone());
    }
    for form in sort.forms.iter().filter(|form| form.refines.is_none()) {
        let clashes_with_sort =
            terminals.contains(&form.rust) || (!sort.record && any.get(&form.rust).is_some());
        let known = any.forms().find(|other| other.rust == form.rust).map(|other| other.place.clone());
        match known {
            Some(place) if place == form.place => continue,
            Some(place) => {
                return Err(format!("{}: `{}` is already declared at {place}", form.place, form.rust));
            }
            None if clashes_with_sort => return Err(format!("{}: `{}` names a sort", form.place, form.rust)),
            None => {}
        }
        let home = any.nonterminals.iter_mut().find(|other| other.name == sort.name).expect("added above");
        home.forms.push(form.clone());
    }
    Ok(())
}
