//! Where each name of a program is defined and used. It follows the text's shape alone, so it
//! still works while that is half written.

use std::ops::Range;

use rustc_hash::FxHashMap;

use sysi_sexp::{Kind, Node};

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Function,
    Constant,
    Struct,
    /// Of a struct or a device.
    Field,
    Variable,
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
    types: Option<&'t FxHashMap<usize, String>>,
    scope: Vec<usize>,
    /// The type of `result` or `self`.
    implicit: String,
}

/// A name, or the name that a list starts with.
fn named(node: &Node) -> &Node {
    node.code().first().copied().unwrap_or(node)
}

impl Index {
    /// `types` are those of the first file.
    pub fn new(
        files: &[(&str, &[Node], FxHashMap<String, usize>)],
        types: &FxHashMap<usize, String>,
    ) -> Index {
        let mut index = Index::default();
        for is_declaring in [true, false] {
            for (file, (text, nodes, prefixes)) in files.iter().enumerate() {
                let types = (file == 0).then_some(types);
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

    pub fn fields(&self, ty: &str) -> impl Iterator<Item = usize> {
        let head = ty.trim_start_matches('(').split(' ').next().and_then(|name| name.rsplit(':').next());
        let owner = head.and_then(|name| self.declared.get(name)).copied();
        let after = owner.map_or(0..0, |owner| owner + 1..self.definitions.len());
        after.take_while(move |&id| self.definitions[id].owner == owner)
    }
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
            None => self.index.fields(before).find(|&id| self.index.definitions[id].name == last),
        }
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
            let field = self.define(
                parts.first().unwrap_or(member),
                Sort::Field,
                member.range.clone(),
                self.written(if head == "enum" && code.iter().any(|it| it.range == member.range) {
                    code.get(1)
                } else {
                    parts.get(1)
                }),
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
            "struct" | "device" | "mmio" => {
                let fields = self.index.fields(&self.implicit).filter(|_| head == "struct").collect();
                for member in code.iter().skip(2) {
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
                .flat_map(|it| it.code())
                .flat_map(|it| it.code().pop())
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
            let inferred = self.types.and_then(|types| types.get(&form.range.start)).cloned();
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
            (Some("."), [_, base, field]) => {
                let owner = self.expression(base);
                self.field(&owner, field.range.clone())
            }
            (Some("is"), [_, subject, variant]) => {
                let owner = self.expression(subject);
                self.field(&owner, variant.range.clone());
                "bool".into()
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
                    None if head == "get" => operand.split([' ', ')']).nth(1).unwrap_or_default().into(),
                    None if matches!(head, "new" | "zero" | "device-at") => self.written(operands.first()),
                    None if matches!(head, "old" | "slice" | "replace") => operand.into(),
                    None => String::new(),
                }
            }
            _ => self.sequence(&code, node).pop().unwrap_or_default(),
        }
    }

    fn case(&mut self, owner: &str, case: &Node) -> Option<String> {
        let (code, outer) = (case.code(), self.scope.len());
        let (pattern, body) = code.split_first()?;
        let word = named(pattern).word(self.text).unwrap_or_default();
        let variant = self.index.fields(owner).find(|&id| self.index.definitions[id].name == word);
        match variant {
            Some(id) => _ = self.used(named(pattern).range.clone(), id),
            None => _ = self.expression(pattern),
        }
        for (at, name) in
            pattern.code().into_iter().enumerate().skip(1).filter(|_| !matches!(word, "or" | "range"))
        {
            let ty = variant
                .and_then(|id| self.index.definitions.get(id + at))
                .map_or(String::new(), |field| field.ty.clone());
            self.bind(name, case.range.clone(), ty.clone(), format!("({} {ty})", self.written(Some(&name))));
        }
        let ty = self.sequence(body, case).pop();
        self.scope.truncate(outer);
        ty
    }

    /// A name, and any fields after it.
    fn path(&mut self, word: &str, mut start: usize) -> String {
        let mut ty = String::new();
        for (at, part) in word.split('.').enumerate() {
            let range = start..start + part.len();
            start = range.end + 1;
            let local = self.scope.iter().rev().find(|&&id| self.index.definitions[id].name == part);
            ty = match local.copied().or_else(|| self.lookup(part)) {
                _ if at > 0 => self.field(&ty, range),
                Some(id) => self.used(range, id),
                None if matches!(part, "result" | "self") => self.implicit.clone(),
                None => String::new(),
            };
        }
        ty
    }

    fn field(&mut self, owner: &str, range: Range<usize>) -> String {
        let found =
            self.index.fields(owner).find(|&id| self.index.definitions[id].name == self.text[range.clone()]);
        found.map_or(String::new(), |id| self.used(range, id))
    }

    fn used(&mut self, range: Range<usize>, id: usize) -> String {
        self.index.uses.push((self.file, range, id));
        self.index.definitions[id].ty.clone()
    }
}
