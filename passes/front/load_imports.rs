//! `surface` -> `linked`: each import is replaced by the declarations of its file.
//!
//! A path is relative to the importing file, but for `std/...`, which is built in. A file is read
//! once however often it is imported, so cycles are fine.

use std::fs::File;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::parse;
use crate::ir::decode::read_limited;
use crate::ir::syntax::{linked, linked::FromSurface, surface};
use crate::ir::{Code, Diagnostic, Name, SourceFile};
use crate::passes::Context;

/// The standard library: each file's path and text.
pub const LIBRARY: [(&str, &str); 1] = [("std/io.sysp", include_str!("../../programs/std/io.sysp"))];

/// Rejected when a file is missing, since an unknown name may then be one of that file's.
pub const EVERYTHING_IMPORTED: &str = "#imports";

pub fn run<'a>(cx: &Context<'a>, program: surface::Program<'a>) -> linked::Program<'a> {
    let seen =
        cx.sources.files().iter().filter_map(|file| Path::new(&file.path).canonicalize().ok()).collect();
    LoadImports { cx, seen }.fold_program(program)
}

struct LoadImports<'c, 'a> {
    cx: &'c Context<'a>,
    seen: FxHashSet<PathBuf>,
}

impl<'a> FromSurface<'a> for LoadImports<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_import(&mut self, import: &'a surface::Import) -> Vec<linked::Decl<'a>> {
        let is_library = import.path.text().starts_with("std/");
        let decls = match if is_library { self.built_in(import) } else { self.read(import) } {
            Ok(None) => Some(Vec::new()),
            Ok(Some(file)) => parse::declarations(self.cx, file, is_library),
            Err(error) => {
                self.cx.report(error);
                None
            }
        };
        if decls.is_none() {
            self.cx.reject(Name::new(EVERYTHING_IMPORTED));
        }
        decls.into_iter().flatten().flat_map(|decl| self.fold_decl(decl)).collect()
    }
}

/// The file, unless it has been read before.
type Loaded<'a> = Result<Option<&'a SourceFile>, Diagnostic>;

impl<'a> LoadImports<'_, 'a> {
    fn built_in(&mut self, import: &surface::Import) -> Loaded<'a> {
        let wanted = import.path.text();
        let Some(&(path, text)) = LIBRARY.iter().find(|&&(path, _)| path == wanted) else {
            let error =
                Diagnostic::error(Code::Name, import.span, format!("the standard library has no `{wanted}`"));
            return Err(error.suggest(&wanted, LIBRARY.map(|(path, _)| path)));
        };
        Ok(self.seen.insert(path.into()).then(|| self.cx.sources.add(path, text)))
    }

    fn read(&mut self, import: &surface::Import) -> Loaded<'a> {
        let importer = self.cx.sources.file_of(import.span).map_or("", |file| &file.path);
        let path = Path::new(importer).parent().unwrap_or(Path::new("")).join(&*import.path.text());
        let unreadable = |why: &dyn std::fmt::Display| {
            Diagnostic::error(Code::Name, import.span, format!("cannot read `{}`: {why}", path.display()))
        };
        let identity = path.canonicalize().map_err(|error| unreadable(&error))?;
        if !identity.is_file() {
            return Err(unreadable(&"it is not a regular file"));
        }
        if !self.seen.insert(identity) {
            return Ok(None);
        }
        let bytes = File::open(&path).and_then(read_limited).map_err(|error| unreadable(&error))?;
        self.cx.sources.decode(&path.to_string_lossy(), &bytes).map(Some)
    }
}
