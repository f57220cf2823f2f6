//! Dialects with their differences applied, and the Rust names of their parts.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Arity {
    One,
    Optional,
    List,
    /// A `bool`, written as the field's name when it is true.
    Flag,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub place: String,
    pub name: String,
    pub sort: String,
    pub arity: Arity,
    /// Written as `(name value...)`.
    pub labelled: bool,
    /// A list that lies in the arena of the record which holds a list of this field's record.
    pub pooled: bool,
    /// A terminal that is not written while it has its default value.
    pub defaulted: bool,
}

#[derive(Clone, Debug)]
pub struct Form {
    pub place: String,
    pub doc: String,
    pub keyword: String,
    /// The name of its Rust struct.
    pub rust: String,
    pub fields: Vec<Field>,
    /// Written without its keyword.
    pub bare: bool,
    /// Never printed on one line.
    pub tall: bool,
    /// Printed and parsed by hand-written code.
    pub custom: bool,
    /// A hand-written type that holds only some nodes of this other form, which it is in the superset and in text.
    pub refines: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Nonterminal {
    pub doc: String,
    pub name: String,
    pub prefix: String,
    pub spanned: bool,
    /// Has one form, and is that form's struct rather than an enum.
    pub record: bool,
    pub forms: Vec<Form>,
}

/// What a pass does with a form that its output dialect lacks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Removal {
    Rewrite,
    Splice,
    Drop,
}

#[derive(Clone, Debug, Default)]
pub struct Dialect {
    pub name: String,
    pub doc: String,
    pub spec: String,
    pub parent: Option<String>,
    pub visitor: bool,
    pub rewriter: bool,
    /// The first is the root.
    pub nonterminals: Vec<Nonterminal>,
    /// By the name of the form's struct.
    pub removed: Vec<(String, Removal)>,
    /// The nonterminals that differ from the parent's, directly or through their fields.
    pub changed: Vec<String>,
}

#[derive(Debug, Default)]
pub struct Family {
    pub name: String,
    /// Nodes are `Copy` and borrowed from an arena, rather than owned.
    pub arena: bool,
    pub terminals: Vec<String>,
    /// Each comes after its parent.
    pub dialects: Vec<Dialect>,
    /// The superset of all dialects.
    pub any: Dialect,
}

pub fn camel(name: &str) -> String {
    let capitalise = |word: &str| word[..1].to_uppercase() + &word[1..];
    name.split('-').filter(|word| !word.is_empty()).map(capitalise).collect()
}

pub fn snake(name: &str) -> String {
    let mut text = String::new();
    for letter in name.replace('-', "_").chars() {
        if letter.is_uppercase() && !text.is_empty() {
            text.push('_');
        }
        text.extend(letter.to_lowercase());
    }
    text
}

pub fn doc_comment(doc: &str) -> String {
    doc.lines().map(|line| format!("#[doc = {line:?}]\n")).collect()
}

impl Field {
    pub fn rust(&self) -> String {
        snake(&self.name)
    }

    /// The name of the arena that holds this field's nodes.
    pub fn pool_name(&self) -> String {
        snake(&self.sort) + "s"
    }
}

impl Form {
    pub fn variant(&self) -> String {
        camel(&self.keyword)
    }

    /// The form as its spec gives it.
    pub fn grammar(&self) -> String {
        if let Some(wider) = &self.refines {
            return format!("a `{wider}` that is {}", self.keyword);
        }
        let sort = |field: &Field| match field.arity {
            Arity::One => field.sort.clone(),
            Arity::Optional => format!("{}?", field.sort),
            Arity::List => format!("{}...", field.sort),
            Arity::Flag => format!("{}?", field.name),
        };
        let field = |field: &Field| match field.labelled {
            true => format!("({} {})", field.name, sort(field)),
            false if field.arity == Arity::Flag => sort(field),
            false if field.defaulted => format!("{}?", field.sort),
            false => format!("{}:{}", field.name, sort(field)),
        };
        let keyword = (!self.bare).then(|| self.keyword.clone());
        let parts: Vec<String> = keyword.into_iter().chain(self.fields.iter().map(field)).collect();
        if self.is_transparent() { parts.join(" ") } else { format!("({})", parts.join(" ")) }
    }

    /// Whether it is written as its only field.
    pub fn is_transparent(&self) -> bool {
        self.bare && self.fields.len() == 1 && self.fields[0].arity == Arity::One
    }
}

impl Dialect {
    pub fn module(&self) -> String {
        snake(&self.name)
    }

    pub fn root(&self) -> &Nonterminal {
        &self.nonterminals[0]
    }

    pub fn get(&self, name: &str) -> Option<&Nonterminal> {
        self.nonterminals.iter().find(|nonterminal| nonterminal.name == name)
    }

    pub fn forms(&self) -> impl Iterator<Item = &Form> {
        self.nonterminals.iter().flat_map(|nonterminal| &nonterminal.forms)
    }

    pub fn is_changed(&self, sort: &str) -> bool {
        self.changed.iter().any(|name| name == sort)
    }

    pub fn removal(&self, form: &Form) -> Option<Removal> {
        self.removed.iter().find(|(name, _)| *name == form.rust).map(|&(_, removal)| removal)
    }

    /// Whether one of the parent's nodes of this sort may become none or several.
    pub fn splices(&self, parent: &Nonterminal) -> bool {
        parent.forms.iter().any(|form| self.removal(form).is_some_and(|removal| removal != Removal::Rewrite))
    }
}

impl Family {
    pub fn parent_of(&self, dialect: &Dialect) -> Option<&Dialect> {
        self.dialects.iter().find(|other| Some(&other.name) == dialect.parent.as_ref())
    }

    pub fn is_nonterminal(&self, sort: &str) -> bool {
        self.any.get(sort).is_some()
    }

    /// If `form` owns an arena: its list of records, and the field of theirs that lies in the arena.
    pub fn pool_of<'f>(&'f self, form: &'f Form) -> Option<(&'f Field, &'f Field)> {
        form.fields.iter().find_map(|list| {
            let record = self.any.get(&list.sort).filter(|sort| sort.record && list.arity == Arity::List)?;
            Some((list, record.forms[0].fields.iter().find(|field| field.pooled)?))
        })
    }

    /// Before code that takes `form` apart: makes `node` its loose form, in which every list is a vector.
    pub fn loosen(&self, form: &Form, node: &str) -> String {
        self.pool_of(form).map_or(String::new(), |_| format!("let node = {node}.loosen(); "))
    }

    /// `<'a>` where nodes are borrowed.
    pub fn lifetime(&self) -> &'static str {
        if self.arena { "<'a>" } else { "" }
    }

    pub fn form_borrows(&self, form: &Form) -> bool {
        self.arena && form.fields.iter().any(|field| field.arity == Arity::List || self.borrows(&field.sort))
    }

    fn borrows(&self, sort: &str) -> bool {
        self.arena && self.any.get(sort).is_some_and(|node| !node.record || self.form_borrows(&node.forms[0]))
    }

    /// The Rust type of a sort, inside a dialect's module.
    pub fn sort_type(&self, sort: &str) -> String {
        format!("{sort}{}", if self.borrows(sort) { "<'a>" } else { "" })
    }

    pub fn form_type(&self, form: &Form) -> String {
        format!("{}{}", form.rust, if self.form_borrows(form) { "<'a>" } else { "" })
    }

    /// Stores a form where its nonterminal's variant wants it.
    pub fn boxed(&self, arena: &str, form: &str) -> String {
        if self.arena { format!("{arena}.alloc({form})") } else { form.into() }
    }
}

/// A struct expression for `form`, with the span of `node` and each field computed by `value`.
pub fn construct(
    family: &Family,
    path: &str,
    sort: &Nonterminal,
    form: &Form,
    value: impl Fn(&Field) -> String,
) -> String {
    let span = sort.spanned.then(|| "span: node.span".to_string());
    let fields = form.fields.iter().map(|field| format!("{}: {}", field.rust(), value(field)));
    let fields = span.into_iter().chain(fields).collect::<Vec<_>>().join(", ");
    match family.pool_of(form) {
        Some((_, pooled)) => {
            format!("{path}Loose{} {{ {fields}, {}: () }}.pool()", form.rust, pooled.pool_name())
        }
        None => format!("{path}{} {{ {fields} }}", form.rust),
    }
}
