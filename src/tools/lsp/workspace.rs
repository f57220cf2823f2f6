//! The files that a request is about, and their index.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Position, Uri};
use rustc_hash::FxHashMap;

use super::analysis::inferred_types;
use super::document::{Document, path_of, uri_of};
use super::index::{Index, Parsed, Sort};
use super::{Documents, Setup};
use crate::ir::Sources;
use crate::ir::decode::read_limited;
use crate::passes::front::load_imports::LIBRARY;

/// A document, which comes first, what it imports, and perhaps the files that share a name with it.
pub struct Workspace {
    pub files: Vec<Arc<Document>>,
    pub parsed: Vec<Parsed>,
    pub index: Index,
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
    open.values().find(|other| identity(other) == path).cloned().or_else(|| saved(&path))
}

fn saved(path: &Path) -> Option<Arc<Document>> {
    let (storage, bytes) = (Default::default(), std::fs::File::open(path).and_then(read_limited).ok()?);
    Some(Arc::new(Document::new(&uri_of(path)?, &Sources::new(&storage).decode("", &bytes).ok()?.text, None)))
}

/// The source files under these folders. Links and hidden folders are not followed.
fn sources_under(folders: &[PathBuf]) -> BTreeSet<PathBuf> {
    let (mut pending, mut found): (BTreeSet<_>, _) = (folders.iter().cloned().collect(), BTreeSet::new());
    while let Some(folder) = pending.pop_first() {
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            match (entry.file_type(), entry.path()) {
                _ if entry.file_name().as_encoded_bytes().starts_with(b".") => {}
                (Ok(kind), path) if kind.is_dir() => _ = pending.insert(path),
                (Ok(kind), path) if kind.is_file() && path.extension().is_some_and(|it| it == "sysp") => {
                    found.extend(path.canonicalize());
                }
                _ => {}
            }
        }
    }
    found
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
    /// A document that is not open is read from its file.
    pub fn new(open: &Documents, uri: &Uri, setup: &Setup) -> Option<Workspace> {
        let first = open.get(uri).cloned().or_else(|| saved(&path_of(uri).filter(|path| path.is_file())?))?;
        let files = with_imports(open, &first, setup).into_values().collect();
        Some(Workspace::of(files, open, setup, |file| file.uri == first.uri))
    }

    /// Adds the files that may use the name at this position: those that are open or in these
    /// folders, and that import its definition.
    pub fn with_users(
        self,
        position: Position,
        open: Documents,
        folders: &[PathBuf],
        setup: &Setup,
    ) -> Workspace {
        let definition = self.pointed(position).map(|(id, _)| &self.index.definitions[id]);
        let Some(definition) = definition.filter(|it| it.sort != Sort::Variable) else { return self };
        let (home, mentions) =
            (identity(&self.files[definition.file]), |file: &Document| file.text.contains(&definition.name));
        let mut files: indexmap::IndexMap<_, _> =
            self.files.iter().map(|file| (identity(file), Arc::clone(file))).collect();
        let on_disk = sources_under(folders).into_iter().filter_map(|path| saved(&path));
        for other in open.values().cloned().chain(on_disk).filter(|other| mentions(other)) {
            if !files.contains_key(&identity(&other)) {
                let theirs = with_imports(&open, &other, setup);
                if theirs.contains_key(&home) {
                    theirs.into_iter().for_each(|(path, file)| _ = files.entry(path).or_insert(file));
                }
            }
        }
        Workspace::of(files.into_values().collect(), &open, setup, mentions)
    }

    fn of(
        files: Vec<Arc<Document>>,
        open: &Documents,
        setup: &Setup,
        needs_types: impl Fn(&Document) -> bool,
    ) -> Workspace {
        let parse = |file: &Arc<Document>| {
            let nodes = sysi_sexp::read_tolerantly(&file.text, crate::ir::limits::NESTING);
            let prefix = |node: &sysi_sexp::Node| {
                let imported = identity(&*imported(open, file, node, setup)?);
                Some((
                    node.code().get(3)?.word(&file.text)?.into(),
                    files.iter().position(|it| identity(it) == imported)?,
                ))
            };
            let prefixes = nodes.iter().filter(|node| node.code().len() == 4).filter_map(prefix).collect();
            let types = if needs_types(file) { inferred_types(file, setup) } else { FxHashMap::default() };
            Parsed { text: file.text.clone(), nodes, prefixes, types }
        };
        let parsed: Vec<_> = files.iter().map(parse).collect();
        Workspace { index: Index::new(&parsed), files, parsed }
    }

    /// The definition of the name at this position, and that name's bytes.
    pub fn pointed(&self, position: Position) -> Option<(usize, Range<usize>)> {
        self.index.find(self.files[0].offset(position))
    }
}
