//! Where each name of a program is defined and used. It follows the text's shape alone, so it
//! still works while that is half written.

use std::ops::Range;

use rustc_hash::FxHashMap;

use sysi_sexp::{Kind, Node};

use crate::ir::limits;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Function,
    Constant,
    Struct,
    /// Of a struct, a variant or a device.
    Field,
    Variant,
    Variable,
}

/// A file, as the index needs it.
pub struct Parsed {
    pub text: String,
    pub nodes: Vec<Node>,
    /// The file that each of its prefixes stands for.
    pub prefixes: FxHashMap<String, usize>,
    /// The inferred type of each `let`, by its offset.
    pub types: FxHashMap<usize, String>,
}

/// A place in the first file where a bare field or variant of a type belongs.
pub struct Slot {
    pub at: Range<usize>,
    pub owner: String,
    pub sort: Sort,
}

pub struct Definition {
    pub name: String,
    pub sort: Sort,
    pub file: usize,
    pub at: Range<usize>,
    /// The whole form; for a variable, where it is in scope.
    pub extent: Range<usize>,
    /// Its type as written, or for a function that of its result.
    pub ty: String,
    /// What a hover shows.
    pub heading: String,
    pub comment: String,
    pub owner: Option<usize>,
}

#[derive(Default)]
pub struct Index {
    pub definitions: Vec<Definition>,
    /// The file and the bytes of each use, and its definition.
    pub uses: Vec<(usize, Range<usize>, usize)>,
    pub declared: FxHashMap<String, usize>,
    pub slots: Vec<Slot>,
    /// By file, since files that have a prefix may declare the same names.
    own: FxHashMap<(usize, String), usize>,
}

struct Walk<'i, 't> {
    index: &'i mut Index,
    file: usize,
    /// The file that each of this one's prefixes stands for.
    prefixes: &'t FxHashMap<String, usize>,
    text: &'t str,
    /// The inferred type of each `let`, by its offset.
    types: &'t FxHashMap<usize, String>,
    scope: Vec<usize>,
    /// The type of `result` or `self`.
    implicit: String,
}

/// A name, or the name that a list starts with.
fn named(node: &Node) -> &Node {
    node.code().first().copied().unwrap_or(node)
}

impl Index {
    pub fn new(files: &[Parsed]) -> Index {
        let mut index = Index::default();
        for is_declaring in [true, false] {
            for (file, Parsed { text, nodes, prefixes, types }) in files.iter().enumerate() {
                let mut walk = Walk {
                    index: &mut index,
                    file,
                    prefixes,
                    text,
                    types,
                    scope: Vec::new(),
                    implicit: String::new(),
                };
                for (at, node) in nodes.iter().enumerate() {
                    _ = if is_declaring { walk.declare(node, &nodes[..at]) } else { walk.declaration(node) };
                }
            }
        }
        index
    }

    /// The definition of the name at an offset of the first file, and that name's bytes.
    pub fn find(&self, offset: usize) -> Option<(usize, Range<usize>)> {
        let own = self.definitions.iter().enumerate().map(|(id, it)| (it.file, it.at.clone(), id));
        let mut all = own.chain(self.uses.iter().cloned());
        all.find(|(file, range, _)| *file == 0 && (range.start..=range.end).contains(&offset))
            .map(|(_, range, id)| (id, range))
    }

    /// The fields and variants of a type, or of the type that it is another name for.
    pub fn fields(&self, ty: &str) -> impl Iterator<Item = usize> + use<'_> {
        let declaration = |ty: &str| {
            // The name may have a prefix before it, and an instance's parameters after it.
            let head = ty.trim_start_matches(['(', '[']).split_whitespace().next()?;
            let mut named = head.split(':').filter_map(|part| self.declared.get(part).copied());
            named.find(|&id| self.definitions[id].sort == Sort::Struct)
        };
        let aliases = std::iter::successors(declaration(ty), |&id| {
            declaration(&self.definitions[id].ty).filter(|&next| next != id)
        });
        aliases.take(limits::NESTING).last().into_iter().flat_map(|owner| self.members(owner))
    }

    /// The type of a field of `owner`, with the parameters of a generic filled in where `owner` shows them.
    fn field_type(&self, owner: &str, field: &Definition) -> String {
        let heading = field.owner.map_or("", |id| &self.definitions[id].heading);
        let formal = parts_of(heading).get(1).map_or(Vec::new(), |name| parts_of(name));
        let given = if owner.starts_with(['(', '[']) { parts_of(owner) } else { owner.split(':').collect() };
        let filled = |piece: &str| {
            let word = piece.trim_end_matches([' ', '(', ')']);
            let at =
                formal.iter().position(|it| *it == word).filter(|&at| at > 0 && given.len() == formal.len());
            at.map_or(piece.into(), |at| piece.replacen(word, given[at], 1))
        };
        field.ty.split_inclusive([' ', '(', ')']).map(filled).collect()
    }

    pub fn members(&self, owner: usize) -> impl Iterator<Item = usize> {
        (owner + 1..self.definitions.len()).take_while(move |&id| self.definitions[id].owner == Some(owner))
    }
}

/// The parts of a written type: `array`, `(Option u8)` and `4` of `(array (Option u8) 4)`.
fn parts_of(ty: &str) -> Vec<&str> {
    let nodes = sysi_sexp::read_tolerantly(ty, limits::NESTING);
    nodes.iter().take(1).flat_map(Node::code).map(|part| &ty[part.range.clone()]).collect()
}

impl<'t> Walk<'_, 't> {
    fn written(&self, node: Option<&&Node>) -> String {
        node.map_or(String::new(), |node| self.text[node.range.clone()].into())
    }

    /// What a name of a declaration or of a variant means here.
    fn lookup(&self, word: &str) -> Option<usize> {
        let within = |file: usize, name: &str| self.index.own.get(&(file, name.into())).copied();
        let Some((before, last)) = word.rsplit_once(':') else {
            return within(self.file, word).or(self.index.declared.get(word).copied());
        };
        match self.prefixes.get(before) {
            Some(&file) => within(file, last),
            None => self.member(before, last, Sort::Variant),
        }
    }

    fn member(&self, owner: &str, name: &str, sort: Sort) -> Option<usize> {
        let all = &self.index.definitions;
        self.index.fields(owner).find(|&id| all[id].name == name && all[id].sort == sort)
    }

    fn define(
        &mut self,
        name: &Node,
        sort: Sort,
        extent: Range<usize>,
        ty: String,
        heading: String,
    ) -> Option<usize> {
        let (at, name) = (name.range.clone(), name.word(self.text)?.into());
        self.index.definitions.push(Definition {
            name,
            sort,
            file: self.file,
            at,
            extent,
            ty,
            heading,
            comment: String::new(),
            owner: None,
        });
        Some(self.index.definitions.len() - 1)
    }

    /// Whether an `mmio` has a type and an address, and no registers of its own.
    fn names_device(&self, code: &[&Node]) -> bool {
        let is_word = |ty: &&Node| matches!(ty.word(self.text), Some("w8" | "w16" | "w32" | "w64" | "wsize"));
        matches!(code, [_, _, _, last] if !last.code().get(1).is_some_and(is_word))
    }

    fn declare<'n>(&mut self, node: &'n Node, before: &[Node]) -> Option<()> {
        let (head, code) = (node.head(self.text)?, node.code());
        let is_clause =
            |item: &&&Node| matches!(item.head(self.text), Some("requires" | "ensures" | "decreases"));
        let (sort, ty, end) = match head {
            "fn" | "extern" | "lemma" => {
                let last = code.iter().rfind(is_clause).or(code.get(if head == "lemma" { 2 } else { 3 }));
                (Sort::Function, self.written(code.get(3)), last?.range.end)
            }
            "spec" => (Sort::Function, self.written(code.get(3)), code.last()?.range.end),
            "const" | "global" | "static" | "dma" | "region" => (
                Sort::Constant,
                self.written(code.get(2)),
                code.get(3).filter(|it| it.range.len() < 200).or(code.get(2))?.range.end,
            ),
            "mmio" if self.names_device(&code) => {
                (Sort::Constant, self.written(code.get(2)), code.last()?.range.end)
            }
            "struct" | "enum" | "device" | "mmio" => {
                (Sort::Struct, self.written(code.get(1)), code.last()?.range.end)
            }
            "type" => (Sort::Struct, self.written(code.get(2)), code.last()?.range.end),
            _ => return None,
        };
        let name = named(code.get(1)?);
        let id = self.define(
            name,
            sort,
            node.range.clone(),
            ty,
            format!("{})", &self.text[node.range.start..end]),
        )?;
        let (mut next, mut lines) = (node.range.start, Vec::new());
        for comment in before.iter().rev().take_while(|it| it.kind == Kind::Comment) {
            if self.text[comment.range.end..std::mem::replace(&mut next, comment.range.start)] != *"\n" {
                break;
            }
            lines.insert(0, self.text[comment.range.clone()].trim_start_matches(';').trim());
        }
        self.index.definitions[id].comment = lines.join("\n");
        self.index.declared.entry(self.written(Some(&name))).or_insert(id);
        self.index.own.entry((self.file, self.written(Some(&name)))).or_insert(id);
        let members = code
            .iter()
            .skip(if head == "mmio" { 3 } else { 2 })
            .filter(|_| sort == Sort::Struct && head != "type");
        let is_variant = |it: &&&Node| it.word(self.text).and_then(sysi_ir::Scalar::parse).is_none();
        let with_fields = |&variant: &&'n Node| {
            [variant].into_iter().chain(variant.code().into_iter().filter(|it| it.kind == Kind::List))
        };
        let members: Vec<&Node> = if head == "enum" {
            members.filter(is_variant).flat_map(with_fields).collect()
        } else {
            members.copied().collect()
        };
        let is_field = |member: &&&Node| match (member.head(self.text), member.code().get(1)) {
            (Some("align"), Some(operand)) => {
                !self.text[operand.range.clone()].starts_with(|c: char| c.is_ascii_digit())
            }
            (head, _) => !matches!(head, Some("shared-invariant" | "invariant")),
        };
        for member in members.iter().filter(is_field).collect::<Vec<_>>() {
            let (mut parts, heading) = (member.code(), self.written(Some(member)));
            if head == "struct" && parts.len() == 3 {
                parts.remove(0);
            }
            let is_variant = head == "enum" && code.iter().any(|it| it.range == member.range);
            let field = self.define(
                parts.first().unwrap_or(member),
                if is_variant { Sort::Variant } else { Sort::Field },
                member.range.clone(),
                self.written(if is_variant { code.get(1) } else { parts.get(1) }),
                heading,
            )?;
            self.index.definitions[field].owner = Some(id);
        }
        Some(())
    }

    fn declaration(&mut self, node: &Node) -> Option<()> {
        let (head, code) = (node.head(self.text)?, node.code());
        self.scope.clear();
        self.implicit = self.written(code.get(if head == "struct" {
            1
        } else if head == "type" {
            2
        } else {
            3
        }));
        match head {
            "fn" | "extern" | "spec" | "lemma" => {
                for param in code.get(2)?.code() {
                    let [.., name, ty] = param.code()[..] else { continue };
                    self.expression(ty);
                    self.bind(name, node.range.clone(), self.written(Some(&ty)), self.written(Some(&param)));
                }
                self.sequence(&code[3..], node);
            }
            "mmio" if self.names_device(&code) => _ = self.sequence(&code[2..], node),
            "interrupt" => _ = self.sequence(&code[1..], node),
            "struct" | "device" | "mmio" => {
                let fields = self.index.fields(&self.implicit).filter(|_| head == "struct").collect();
                self.sequence(code.get(2..3).filter(|_| head == "mmio").unwrap_or_default(), node);
                for member in code.iter().skip(if head == "mmio" { 3 } else { 2 }) {
                    self.scope = if matches!(member.head(self.text), Some("shared-invariant" | "invariant")) {
                        Vec::clone(&fields)
                    } else {
                        Vec::new()
                    };
                    member.code().iter().skip(1).for_each(|part| _ = self.expression(part));
                }
            }
            "enum" => code
                .iter()
                .skip(2)
                .flat_map(|it| it.code().into_iter().skip(1))
                .map(|it| it.code().pop().unwrap_or(it))
                .for_each(|ty| _ = self.expression(ty)),
            "export" | "private" => _ = self.sequence(&code[1..], node),
            _ => _ = self.sequence(code.get(2..)?, node),
        }
        Some(())
    }

    fn bind(&mut self, name: &Node, extent: Range<usize>, ty: String, heading: String) {
        let id = self.define(name, Sort::Variable, extent, ty, heading);
        self.scope.extend(id);
    }

    /// Forms in order, in each of which the earlier `let`s are in scope. Gives their types.
    fn sequence(&mut self, forms: &[&Node], within: &Node) -> Vec<String> {
        let (outer, mut types) = (self.scope.len(), Vec::new());
        for form in forms {
            let code = form.code();
            let (Some(head @ ("let" | "ghost")), [_, name, rest @ ..]) = (form.head(self.text), &code[..])
            else {
                types.push(self.expression(form));
                continue;
            };
            let found = self.sequence(rest, form).pop().unwrap_or_default();
            let inferred = self.types.get(&form.range.start).cloned();
            let ty = if rest.len() == 2 { self.written(rest.first()) } else { inferred.unwrap_or(found) };
            let heading = format!("({head} {} {ty})", self.written(Some(name)));
            self.bind(name.code().last().unwrap_or(name), form.range.end..within.range.end, ty, heading);
        }
        self.scope.truncate(outer);
        types
    }

    /// Notes its uses, and gives its type where the text shows that.
    fn expression(&mut self, node: &Node) -> String {
        if let Some(word) = node.word(self.text) {
            return self.path(word, node.range.start);
        }
        let code = node.code();
        match (node.head(self.text), &code[..]) {
            (Some(head @ ("for" | "for-down" | "forall" | "exists" | "sum")), [_, bounds, body @ ..])
                if bounds.kind == Kind::List && !bounds.code().is_empty() && self.lookup(head).is_none() =>
            {
                let (ranges, outer, ty) = (
                    if bounds.code()[0].kind == Kind::List { bounds.code() } else { vec![*bounds] },
                    self.scope.len(),
                    if head.starts_with("for") && head != "forall" { "i64" } else { "int" },
                );
                for range in ranges {
                    let [index, ref ends @ ..] = range.code()[..] else { continue };
                    self.sequence(ends, range);
                    self.bind(
                        index,
                        range.range.end..node.range.end,
                        ty.into(),
                        format!("({} {ty})", self.written(Some(&index))),
                    );
                }
                self.sequence(body, node);
                self.scope.truncate(outer);
                String::new()
            }
            (Some(head @ ("." | "is")), [_, base, rest @ ..]) => {
                let (owner, sort) =
                    (self.expression(base), if head == "is" { Sort::Variant } else { Sort::Field });
                self.slot(base.range.end + 1..node.range.end - 1, &owner, sort);
                let ty = rest.first().map(|name| self.field(&owner, name.range.clone(), sort));
                if head == "is" { "bool".into() } else { ty.unwrap_or_default() }
            }
            (Some("match"), [_, subject, cases @ ..]) => {
                let owner = self.expression(subject);
                cases.iter().filter_map(|case| self.case(&owner, case)).last().unwrap_or_default()
            }
            (Some("cond"), [_, arms @ ..]) => {
                arms.iter().filter_map(|arm| self.sequence(&arm.code(), arm).pop()).last().unwrap_or_default()
            }
            (Some(head), [first, operands @ ..]) => {
                let types = self.sequence(operands, node);
                let operand = types.first().map_or("", String::as_str);
                match self.lookup(head) {
                    Some(id) => self.used(first.range.clone(), id),
                    None if head == "get" => parts_of(operand).get(1).copied().unwrap_or_default().into(),
                    None if head == "try" => parts_of(operand).get(1).copied().unwrap_or_default().into(),
                    None if matches!(head, "if" | "do") => types.last().cloned().unwrap_or_default(),
                    None if matches!(head, "new" | "zero" | "as" | "device-at") => {
                        self.written(operands.first())
                    }
                    None if matches!(head, "old" | "slice" | "replace") => operand.into(),
                    None => String::new(),
                }
            }
            _ => self.sequence(&code, node).pop().unwrap_or_default(),
        }
    }

    fn case(&mut self, owner: &str, case: &Node) -> Option<String> {
        let (code, outer) = (case.code(), self.scope.len());
        self.slot(code.first().map_or(case, |pattern| named(pattern)).range.clone(), owner, Sort::Variant);
        let (pattern, body) = code.split_first()?;
        let word = named(pattern).word(self.text).unwrap_or_default();
        let variant = self.pattern(owner, pattern);
        for (at, name) in
            pattern.code().into_iter().enumerate().skip(1).filter(|_| !matches!(word, "or" | "range"))
        {
            let ty = variant
                .and_then(|id| self.index.definitions.get(id + at))
                .map_or(String::new(), |field| self.index.field_type(owner, field));
            self.bind(name, case.range.clone(), ty.clone(), format!("({} {ty})", self.written(Some(&name))));
        }
        let ty = self.sequence(body, case).pop();
        self.scope.truncate(outer);
        ty
    }

    /// Gives the variant, if the pattern is one.
    fn pattern(&mut self, owner: &str, pattern: &Node) -> Option<usize> {
        let word = named(pattern).word(self.text).unwrap_or_default();
        let variant = self.member(owner, word, Sort::Variant);
        match variant {
            Some(id) => _ = self.used(named(pattern).range.clone(), id),
            None if word == "or" => pattern.code().iter().skip(1).for_each(|it| _ = self.pattern(owner, it)),
            None if word == "range" || pattern.kind != Kind::List => _ = self.expression(pattern),
            None => {}
        }
        variant
    }

    fn slot(&mut self, at: Range<usize>, owner: &str, sort: Sort) {
        self.index.slots.extend((self.file == 0).then(|| Slot { at, owner: owner.into(), sort }));
    }

    /// A name, and any fields after it.
    fn path(&mut self, word: &str, mut start: usize) -> String {
        let mut ty = String::new();
        for (at, part) in word.split('.').enumerate() {
            let range = start..start + part.len();
            start = range.end + 1;
            let local = self.scope.iter().rev().find(|&&id| self.index.definitions[id].name == part);
            ty = match local.copied().or_else(|| self.lookup(part)) {
                _ if at > 0 => self.field(&ty, range, Sort::Field),
                Some(id) => self.used(range, id),
                None if matches!(part, "result" | "self") => self.implicit.clone(),
                None => String::new(),
            };
        }
        ty
    }

    fn field(&mut self, owner: &str, range: Range<usize>, sort: Sort) -> String {
        let Some(id) = self.member(owner, &self.text[range.clone()], sort) else { return String::new() };
        self.used(range, id);
        self.index.field_type(owner, &self.index.definitions[id])
    }

    /// In `Enum:variant`, each of the two names is a use.
    fn used(&mut self, mut range: Range<usize>, id: usize) -> String {
        if let Some((before, _)) = self.text[range.clone()].rsplit_once(':') {
            if let Some(owner) = self.lookup(before).filter(|_| !self.prefixes.contains_key(before)) {
                self.used(range.start..range.start + before.len(), owner);
            }
            range.start += before.len() + 1;
        }
        self.index.uses.push((self.file, range, id));
        self.index.definitions[id].ty.clone()
    }
}
