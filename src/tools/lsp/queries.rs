//! The answers to an editor's requests about one document.

use std::path::PathBuf;
use std::sync::Arc;

use lsp_types::{
    CompletionItem, CompletionItemKind, DocumentSymbol, Hover, HoverContents, Location, MarkupContent,
    MarkupKind, Position, SymbolKind, TextEdit, Uri,
};

use super::Documents;
use super::analysis::{Setup, inferred_types};
use super::document::{Document, uri_of};
use super::index::{Definition, Index, Sort};
use crate::format::format;
use crate::ir::Sources;
use crate::ir::decode::read_limited;
use crate::ir::syntax::builtin_names;
use crate::passes::front::load_imports::LIBRARY;

/// A document, what it imports, and the open documents that import it.
pub struct Workspace {
    files: Vec<Arc<Document>>,
    index: Index,
}

/// Where a file really is, so that two paths to it agree.
fn identity(document: &Document) -> PathBuf {
    document.path().canonicalize().unwrap_or_else(|_| document.path())
}

fn imported(
    open: &Documents,
    document: &Document,
    node: &sysi_sexp::Node,
    setup: &Setup,
) -> Option<Arc<Document>> {
    let written = node.code().get(1).filter(|_| node.head(&document.text) == Some("import"))?.range.clone();
    let written = document.text[written].trim_matches('"');
    if let Some(&(name, text)) = LIBRARY.iter().find(|(name, _)| *name == written) {
        return Some(Arc::new(Document::new(&uri_of(&library_copy(setup, name, text))?, text, None)));
    }
    let path = document.path().parent()?.join(written).canonicalize().ok().filter(|path| path.is_file())?;
    open.values().find(|other| identity(other) == path).cloned().or_else(|| {
        let (storage, bytes) = (Default::default(), std::fs::File::open(&path).and_then(read_limited).ok()?);
        Some(Arc::new(Document::new(
            &uri_of(&path)?,
            &Sources::new(&storage).decode("", &bytes).ok()?.text,
            None,
        )))
    })
}

fn imports(open: &Documents, document: &Document, setup: &Setup) -> Vec<Arc<Document>> {
    let nodes = sysi_sexp::read_tolerantly(&document.text, crate::ir::limits::NESTING);
    nodes.iter().filter_map(|node| imported(open, document, node, setup)).collect()
}

/// The library is built in, so an editor is shown a copy of it in the cache.
fn library_copy(setup: &Setup, name: &str, text: &str) -> PathBuf {
    let path = setup.checks.settings.cache.clone().unwrap_or_default().join(name);
    if let Some(directory) = path.parent().filter(|_| setup.checks.settings.cache.is_some())
        && std::fs::read_to_string(&path).ok().as_deref() != Some(text)
    {
        _ = std::fs::create_dir_all(directory)
            .map(|()| crate::driver::output::write(&path, text.as_bytes(), false));
    }
    path
}

fn with_imports(
    open: &Documents,
    first: &Arc<Document>,
    setup: &Setup,
) -> indexmap::IndexMap<PathBuf, Arc<Document>> {
    let (mut files, mut next) = (indexmap::IndexMap::from([(identity(first), Arc::clone(first))]), 0);
    while let Some((_, file)) = files.get_index(next) {
        imports(open, &Arc::clone(file), setup)
            .into_iter()
            .for_each(|import| _ = files.entry(identity(&import)).or_insert(import));
        next += 1;
    }
    files
}

impl Workspace {
    pub fn new(open: &Documents, uri: &Uri, setup: &Setup) -> Option<Workspace> {
        let document = open.get(uri)?;
        let mut files = with_imports(open, document, setup);
        let others =
            open.values().filter(|other| other.uri != *uri).map(|other| with_imports(open, other, setup));
        for (path, file) in others.filter(|theirs| theirs.contains_key(&identity(document))).flatten() {
            files.entry(path).or_insert(file);
        }
        let files: Vec<_> = files.into_values().collect();
        let trees: Vec<_> = files
            .iter()
            .map(|file| sysi_sexp::read_tolerantly(&file.text, crate::ir::limits::NESTING))
            .collect();
        let prefixes = |file: &Document, nodes: &[sysi_sexp::Node]| {
            let prefix = |node: &sysi_sexp::Node| {
                let imported = identity(&*imported(open, file, node, setup)?);
                Some((
                    node.code().get(3)?.word(&file.text)?.into(),
                    files.iter().position(|it| identity(it) == imported)?,
                ))
            };
            nodes.iter().filter(|node| node.code().len() == 4).filter_map(prefix).collect()
        };
        let parsed: Vec<_> = files
            .iter()
            .zip(&trees)
            .map(|(file, nodes)| (file.text.as_str(), nodes.as_slice(), prefixes(file, nodes)))
            .collect();
        let index = Index::new(&parsed, &inferred_types(document, setup));
        Some(Workspace { files, index })
    }

    fn pointed(&self, position: Position) -> Option<(usize, std::ops::Range<usize>)> {
        self.index.find(self.files[0].offset(position))
    }

    pub fn hover(&self, position: Position) -> Option<Hover> {
        let (id, range) = self.pointed(position)?;
        let Definition { heading, comment, .. } = &self.index.definitions[id];
        let value = format!("```sysp\n{heading}\n```\n{comment}").trim_end().into();
        let contents = HoverContents::Markup(MarkupContent { kind: MarkupKind::Markdown, value });
        Some(Hover { contents, range: Some(self.files[0].range(&range)) })
    }

    pub fn definition(&self, position: Position) -> Option<Location> {
        let definition = &self.index.definitions[self.pointed(position)?.0];
        Some(self.files[definition.file].location(&definition.at))
    }

    pub fn references(&self, position: Position, with_definition: bool) -> Option<Vec<Location>> {
        let (id, _) = self.pointed(position)?;
        let own = self.definition(position).filter(|_| with_definition);
        let uses = self.index.uses.iter().filter(|it| it.2 == id);
        Some(own.into_iter().chain(uses.map(|(file, range, _)| self.files[*file].location(range))).collect())
    }

    pub fn completion(&self, position: Position) -> Option<Vec<CompletionItem>> {
        let (document, all) = (&self.files[0], &self.index.definitions);
        let offset = document.offset(position);
        let word =
            document.text[..offset].rsplit(|c: char| c.is_whitespace() || "()[]".contains(c)).next()?;
        let typed = word.rsplit('.').next()?;
        // Editors end a word at `-`, so each item says what it replaces.
        let range = document.range(&(offset - typed.len()..offset));
        let item = |name: &str, kind, detail: &str| CompletionItem {
            label: name.into(),
            kind: Some(kind),
            detail: detail.lines().next().map(String::from),
            text_edit: Some(TextEdit::new(range, name.into()).into()),
            ..Default::default()
        };
        let defined = |it: &Definition| item(&it.name, kinds(it.sort).0, &it.heading);
        if typed.len() < word.len() {
            let (base, _) = self.index.find(offset - typed.len() - 1)?;
            return Some(self.index.fields(&all[base].ty).map(|field| defined(&all[field])).collect());
        }
        let is_visible = |it: &&Definition| match it.sort {
            Sort::Variable => it.file == 0 && (it.extent.start..=it.extent.end).contains(&offset),
            sort => sort != Sort::Field,
        };
        let mut seen = rustc_hash::FxHashSet::default();
        let visible = all.iter().rev().filter(is_visible).filter(|it| seen.insert(&it.name));
        Some(
            visible
                .map(defined)
                .chain(builtin_names().map(|name| item(name, CompletionItemKind::KEYWORD, "")))
                .collect(),
        )
    }

    pub fn outline(&self) -> Vec<DocumentSymbol> {
        let (document, all) = (&self.files[0], &self.index.definitions);
        #[expect(deprecated, reason = "the struct has no default, so its old field must be named")]
        let symbol = |it: &Definition, children| DocumentSymbol {
            name: it.name.clone(),
            detail: it.heading.lines().next().map(String::from),
            kind: kinds(it.sort).1,
            tags: None,
            deprecated: None,
            range: document.range(&it.extent),
            selection_range: document.range(&it.at),
            children: Some(children),
        };
        let with_fields = |it: &Definition| {
            symbol(it, self.index.fields(&it.name).map(|field| symbol(&all[field], Vec::new())).collect())
        };
        let is_declaration =
            |it: &&Definition| it.file == 0 && !matches!(it.sort, Sort::Variable | Sort::Field);
        all.iter().filter(is_declaration).map(with_fields).collect()
    }

    pub fn formatting(&self) -> Option<Vec<TextEdit>> {
        let (document, storage) = (&self.files[0], Default::default());
        let text = format(Sources::new(&storage).add("", &document.text)).ok()?;
        let whole = document.range(&(0..document.text.len()));
        Some((text != document.text).then(|| TextEdit::new(whole, text)).into_iter().collect())
    }
}

fn kinds(sort: Sort) -> (CompletionItemKind, SymbolKind) {
    match sort {
        Sort::Function => (CompletionItemKind::FUNCTION, SymbolKind::FUNCTION),
        Sort::Constant => (CompletionItemKind::CONSTANT, SymbolKind::CONSTANT),
        Sort::Struct => (CompletionItemKind::STRUCT, SymbolKind::STRUCT),
        Sort::Field => (CompletionItemKind::FIELD, SymbolKind::FIELD),
        Sort::Variable => (CompletionItemKind::VARIABLE, SymbolKind::VARIABLE),
    }
}
