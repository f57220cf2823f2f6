//! `surface` -> `linked`: each import is replaced by the declarations of its file.
//!
//! A path is relative to the importing file, but for `std/...`, which is built in. A file is read
//! once however often it is imported, so cycles are fine. One that is only ever imported with a prefix has
//! its declarations named with that.
//!
//! Claim: the program has each declaration of each file that is reached, once. A file that cannot be read is an error.

mod modules;

use std::fs::File;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use self::modules::Module;
use super::parse;
use sysi_framework::Context;
use sysi_ir::decode::read_limited;
use sysi_ir::form::Build;
use sysi_ir::syntax::{linked, linked::FromSurface, surface};
use sysi_ir::{Code, Diagnostic, Name, SourceFile};

macro_rules! parts {
    ($($name:literal)*) => {
        [$((concat!("std/", $name, ".sysp"), include_str!(concat!("../../programs/std/", $name, ".sysp")))),*]
    };
}

/// The standard library: each file's path and text.
pub const LIBRARY: [(&str, &str); 34] = parts! {
    "io" "option"
    "arithmetic" "base64" "bit-set" "bytes" "chacha20" "chacha20-poly1305" "cobs"
    "crc" "decimal" "ed25519" "field25519" "gpio-sifive" "hash-map" "hex"
    "hmac" "leb128" "plic" "poly1305" "pool" "priority-queue" "ring"
    "secret-bytes" "sha256" "sha512" "sort" "timer" "uart-16550" "uart-sifive"
    "utf8" "vector" "virtio-block" "x25519"
};

/// What some built-in forms stand for. It cannot be imported.
pub const BUILT_IN: (&str, &str) = ("std/built-in.sysp", include_str!("../../programs/std/built-in.sysp"));

/// The part of `std/io.sysp` that prints floats. Only a program that names one of these has it to prove.
pub const FLOAT_PRINTING: (&str, &str) =
    ("std/io/floats.sysp", include_str!("../../programs/std/io/floats.sysp"));
const FLOAT_PRINTERS: [&str; 2] = ["print-f32", "print-f64"];

/// Rejected when a file is missing, since an unknown name may then be one of that file's.
pub const EVERYTHING_IMPORTED: &str = "#imports";

/// The words that are not reserved, and yet whose forms are not shaped like calls.
const OWN_SYNTAX: [&str; 3] = ["match", "defer", "for-down"];

pub fn run<'a>(cx: &Context<'a>, program: surface::Program<'a>) -> linked::Program<'a> {
    let linked = load(cx, program);
    let is_declared = |word: &&str| {
        linked
            .decls
            .iter()
            .any(|decl| decl.declares().is_some_and(|name| name.as_str().rsplit(':').next() == Some(word)))
    };
    let (hidden, files) =
        (OWN_SYNTAX.into_iter().filter(is_declared).collect::<Vec<_>>(), cx.parsed.borrow().clone());
    if hidden.is_empty() || files.is_empty() {
        return linked;
    }
    // Only now is it known that those forms were calls.
    cx.hidden_forms.replace(hidden);
    cx.forget_errors();
    parse::run(cx, &files).map_or(linked, |program| load(cx, program))
}

/// The declarations of [`BUILT_IN`], named with a prefix that no program can use.
pub fn built_in<'a>(cx: &Context<'a>) -> Vec<linked::Decl<'a>> {
    let mut loader = LoadImports::new(cx);
    loader.modules[0] =
        Module { is_common: false, prefix: Some(modules::BUILT_IN.into()), ..Module::default() };
    loader.add(0, &parse::declarations(cx, cx.sources.add(BUILT_IN.0, BUILT_IN.1), true).unwrap_or_default());
    modules::link(cx, &loader.modules, &loader.decls)
}

fn load<'a>(cx: &Context<'a>, program: surface::Program<'a>) -> linked::Program<'a> {
    let mut loader = LoadImports::new(cx);
    let path_of = |decl: &surface::Decl| cx.sources.file_of(decl.span()).map(|file| &file.path);
    let files: Vec<_> = program.decls.chunk_by(|a, b| path_of(a) == path_of(b)).collect();
    loader.modules = vec![Module { is_common: true, ..Module::default() }; files.len()];
    for (module, decls) in files.iter().enumerate() {
        loader.seen.extend(
            path_of(&decls[0])
                .and_then(|path| Path::new(path).canonicalize().ok())
                .map(|path| (path, module)),
        );
    }
    files.iter().enumerate().for_each(|(module, decls)| loader.add(module, decls));
    loader.add_float_printing();
    linked::Program { decls: cx.list(modules::link(cx, &loader.modules, &loader.decls)) }
}

struct LoadImports<'c, 'a> {
    cx: &'c Context<'a>,
    seen: FxHashMap<PathBuf, usize>,
    modules: Vec<Module>,
    /// Each with the number of its module.
    decls: Vec<(usize, linked::Decl<'a>)>,
    current: usize,
}

impl<'a> FromSurface<'a> for LoadImports<'_, 'a> {
    fn arena(&self) -> &'a bumpalo::Bump {
        self.cx.arena
    }

    fn fold_import(&mut self, import: &'a surface::Import) -> Vec<linked::Decl<'a>> {
        let (importer, is_library) = (self.current, import.path.text().starts_with("std/"));
        let loaded = if is_library { self.library(import) } else { self.read(import) };
        let Ok((module, file)) = loaded.map_err(|error| self.cx.report(error)) else {
            self.cx.reject(Name::new(EVERYTHING_IMPORTED));
            return Vec::new();
        };
        modules::import(self.cx, &mut self.modules, importer, module, import);
        match file.map(|file| parse::declarations(self.cx, file, is_library)) {
            Some(Some(decls)) => self.add(module, &decls),
            Some(None) => self.cx.reject(Name::new(EVERYTHING_IMPORTED)),
            None => {}
        }
        Vec::new()
    }

    fn fold_generic(&mut self, node: &'a surface::Generic<'a>) -> linked::Decl<'a> {
        match self.fold_decl_list(node.decls) {
            [] => self.cx.node(linked::Private { span: node.span, symbols: &[] }),
            decls => self.cx.node(linked::Generic { span: node.span, params: node.params, decls }),
        }
    }
}

/// The number of a module, and its file unless that has been read before.
type Loaded<'a> = Result<(usize, Option<&'a SourceFile>), Diagnostic>;

impl<'c, 'a> LoadImports<'c, 'a> {
    fn new(cx: &'c Context<'a>) -> Self {
        LoadImports {
            cx,
            seen: FxHashMap::default(),
            modules: vec![Module::default()],
            decls: Vec::new(),
            current: 0,
        }
    }

    fn add(&mut self, module: usize, decls: &[surface::Decl<'a>]) {
        for &decl in decls {
            self.current = module;
            let own = self.fold_decl(decl);
            self.decls.extend(own.into_iter().map(|decl| (module, decl)));
        }
    }

    /// A program's own function of one of those names stays what the name means.
    fn add_float_printing(&mut self) {
        let Some(&io) = self.seen.get(Path::new(LIBRARY[0].0)) else { return };
        let is_own = |name: &str| {
            self.decls.iter().any(|&(module, decl)| {
                self.modules[io].is_common
                    && self.modules[module].is_common
                    && decl.declares().is_some_and(|it| it == name)
            })
        };
        let is_named = |name: &str| {
            self.cx
                .sources
                .files()
                .iter()
                .any(|file| !file.path.starts_with("std/") && file.text.contains(name))
        };
        let unwanted: Vec<&str> =
            FLOAT_PRINTERS.into_iter().filter(|name| is_own(name) || !is_named(name)).collect();
        if unwanted.len() < FLOAT_PRINTERS.len() {
            let (file, before) = (self.cx.sources.add(FLOAT_PRINTING.0, FLOAT_PRINTING.1), self.decls.len());
            self.add(io, &parse::declarations(self.cx, file, true).unwrap_or_default());
            let added = self.decls.split_off(before).into_iter();
            self.decls.extend(
                added.filter(|(_, decl)| {
                    decl.declares().is_none_or(|name| !unwanted.contains(&name.as_str()))
                }),
            );
        }
    }

    fn once(
        &mut self,
        identity: PathBuf,
        read: impl FnOnce() -> Result<&'a SourceFile, Diagnostic>,
    ) -> Loaded<'a> {
        if let Some(&module) = self.seen.get(&identity) {
            return Ok((module, None));
        }
        self.seen.insert(identity, self.modules.len());
        self.modules.push(Module::default());
        Ok((self.modules.len() - 1, Some(read()?)))
    }

    fn library(&mut self, import: &surface::Import) -> Loaded<'a> {
        let wanted = import.path.text();
        let Some(&(path, text)) = LIBRARY.iter().find(|&&(path, _)| path == wanted) else {
            let error =
                Diagnostic::error(Code::Name, import.span, format!("the standard library has no `{wanted}`"));
            return Err(error.suggest(&wanted, LIBRARY.map(|(path, _)| path)));
        };
        let sources = &self.cx.sources;
        self.once(path.into(), || Ok(sources.add(path, text)))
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
        let (sources, overlay) = (&self.cx.sources, &self.cx.overlay);
        self.once(identity, || {
            if let Some((name, text)) = overlay.as_ref().filter(|(name, _)| *name == path.to_string_lossy()) {
                return Ok(sources.add(name, text));
            }
            let bytes = File::open(&path).and_then(read_limited).map_err(|error| unreadable(&error))?;
            sources.decode(&path.to_string_lossy(), &bytes)
        })
    }
}
