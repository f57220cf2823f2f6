//! Gives a definition and its uses a new name, or says why that might change the program.

use std::collections::HashMap;
use std::ops::Range;

use lsp_types::{DiagnosticSeverity, Position, TextEdit, WorkspaceEdit};
use rustc_hash::FxHashSet;
use sysi_sexp::Node;

use super::Setup;
use super::analysis::diagnostics;
use super::document::Document;
use super::index::{Index, Parsed, Sort};
use super::workspace::Workspace;
use crate::ir::limits;
use crate::ir::syntax::builtin_names;
use crate::passes::front::load_imports::LIBRARY;

fn is_name(name: &str) -> bool {
    !name.is_empty()
        && !name.contains(|c: char| c.is_whitespace() || c.is_control() || "()[]\"';.:#@,{}`".contains(c))
        && !name.strip_prefix(['-', '+']).unwrap_or(name).starts_with(|c: char| c.is_ascii_digit())
}

/// The text with `name` in each of these places, which are in order.
fn replaced(text: &str, places: &[Range<usize>], name: &str) -> String {
    let mut text = text.to_owned();
    places.iter().rev().for_each(|place| text.replace_range(place.clone(), name));
    text
}

impl Workspace {
    /// The range of the name at this position, if it is the user's to change.
    pub fn renamable(&self, position: Position) -> Result<lsp_types::Range, String> {
        self.subject(position).map(|(_, range)| self.files[0].range(&range))
    }

    fn subject(&self, position: Position) -> Result<(usize, Range<usize>), String> {
        let (id, range) = self.pointed(position).ok_or("there is no name of the program's own here")?;
        let it = &self.index.definitions[id];
        if LIBRARY.iter().any(|(_, text)| *text == self.files[it.file].text) {
            return Err(format!("`{}` belongs to the standard library", it.name));
        }
        if it.sort == Sort::Function && (it.name == "main" || it.heading.starts_with("(extern")) {
            return Err(format!("`{}` is linked by its name", it.name));
        }
        Ok((id, range))
    }

    pub fn rename(&self, position: Position, name: &str, setup: &Setup) -> Result<WorkspaceEdit, String> {
        let (id, _) = self.subject(position)?;
        let it = &self.index.definitions[id];
        if !is_name(name) {
            return Err(format!("`{name}` is not a name"));
        }
        if it.owner.is_none() && it.sort != Sort::Variable && builtin_names().any(|taken| taken == name) {
            return Err(format!("`{name}` is built in"));
        }
        if let Some(place) = self.doubtful_use(id) {
            return Err(format!("cannot tell whether the `{}` at {place} is this one", it.name));
        }
        let mut places = vec![Vec::new(); self.files.len()];
        places[it.file].push(it.at.clone());
        for (file, range, _) in self.index.uses.iter().filter(|used| used.2 == id) {
            places[*file].push(range.clone());
        }
        for places in &mut places {
            places.sort_by_key(|place| place.start);
            places.dedup();
        }
        if name != it.name && self.clashes(id, &places, name) {
            return Err(format!("`{name}` is already in use there"));
        }
        let changed = || self.files.iter().zip(&places).filter(|(_, places)| !places.is_empty());
        // The compiler reads imports as they are saved, so it can judge a change to one file alone.
        if let [(file, places)] = changed().collect::<Vec<_>>()[..] {
            let errors = |file: &Document| {
                diagnostics(file, setup, false)
                    .into_iter()
                    .filter(|it| it.severity == Some(DiagnosticSeverity::ERROR))
            };
            let after = Document::new(&file.uri, &replaced(&file.text, places, name), None);
            if let (None, Some(error)) = (errors(file).next(), errors(&after).next()) {
                return Err(format!("with that name, {}", error.message));
            }
        }
        let edits = changed().map(|(file, places)| {
            (file.uri.clone(), places.iter().map(|at| TextEdit::new(file.range(at), name.into())).collect())
        });
        Ok(WorkspaceEdit::new(edits.collect::<HashMap<_, _>>()))
    }

    /// A place that spells a definition's name and might mean it, but that the index could not resolve.
    fn doubtful_use(&self, id: usize) -> Option<String> {
        let it = &self.index.definitions[id];
        let defined = self.index.definitions.iter().map(|it| (it.file, it.at.start));
        let known: FxHashSet<_> =
            defined.chain(self.index.uses.iter().map(|it| (it.0, it.1.start))).collect();
        for (file, Parsed { text, nodes, .. }) in self.parsed.iter().enumerate() {
            if file != it.file && LIBRARY.iter().any(|(_, library)| library == text) {
                continue;
            }
            let mut pending: Vec<&Node> = nodes.iter().collect();
            while let Some(node) = pending.pop() {
                pending.extend(&node.items);
                let mut start = node.range.start;
                for part in node.word(text).into_iter().flat_map(|word| word.split(['.', ':'])) {
                    let could_mean = match it.sort {
                        Sort::Variable => {
                            file == it.file && it.extent.contains(&start) && start == node.range.start
                        }
                        Sort::Field | Sort::Variant => true,
                        _ => !text[..start].ends_with('.'),
                    };
                    if part == it.name && could_mean && !known.contains(&(file, start)) {
                        let line = self.files[file].range(&(start..start)).start.line + 1;
                        return Some(format!("{}:{line}", self.files[file].path().display()));
                    }
                    start += part.len() + 1;
                }
            }
        }
        None
    }

    /// Whether the name would be declared twice, or any use would come to mean something else.
    fn clashes(&self, id: usize, places: &[Vec<Range<usize>>], name: &str) -> bool {
        let (all, it) = (&self.index.definitions, &self.index.definitions[id]);
        let mut namesakes = all.iter().filter(|other| other.name == name && other.sort != Sort::Variable);
        if it.sort != Sort::Variable
            && namesakes.any(|other| other.owner == it.owner && (it.owner.is_none() || other.sort == it.sort))
        {
            return true;
        }
        let respelt = |(old, places): (&Parsed, &Vec<Range<usize>>)| {
            let text = replaced(&old.text, places, name);
            let moved = |(&offset, ty): (&usize, &String)| {
                let earlier = places.partition_point(|place| place.start < offset);
                let is_type = it.sort == Sort::Struct;
                let words = ty.split_inclusive([' ', '(', ')', ':']).map(|word| {
                    let is_it = is_type && word.trim_end_matches([' ', '(', ')', ':']) == it.name;
                    if is_it { word.replacen(&it.name, name, 1) } else { word.into() }
                });
                (offset + earlier * name.len() - earlier * it.name.len(), words.collect())
            };
            let (nodes, types) =
                (sysi_sexp::read_tolerantly(&text, limits::NESTING), old.types.iter().map(moved).collect());
            Parsed { text, nodes, prefixes: old.prefixes.clone(), types }
        };
        let after = Index::new(&self.parsed.iter().zip(places).map(respelt).collect::<Vec<_>>());
        !after.uses.iter().map(|used| used.2).eq(self.index.uses.iter().map(|used| used.2))
    }
}
