//! The build script: turns the dialect specs in `ir-specs/*/*.spec` into Rust.
//! `docs/architecture.md` describes the spec language and the code that comes out.
//!
//! Claim: a generated walk reaches every field of every form, and a dump has them all. Each is written from the form's
//! own list of fields.

mod convert;
mod fold;
mod index;
mod model;
mod pools;
mod reader;
mod resolve;
mod rewrite;
mod syntax;
mod types;
mod visit;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use model::Family;

fn main() -> io::Result<ExitCode> {
    // Messages name a spec by its path in the project.
    env::set_current_dir("../../..")?;
    println!("cargo::rerun-if-changed=../../../ir-specs");
    let mut specs = Vec::new();
    for directory in entries(Path::new("ir-specs"))?.iter().filter(|path| path.is_dir()) {
        for path in entries(directory)?.iter().filter(|path| path.extension().is_some_and(|e| e == "spec")) {
            specs.push((path.display().to_string(), fs::read_to_string(path)?));
        }
    }
    let families = match resolve::families(&specs) {
        Ok(families) => families,
        Err(error) => {
            eprintln!("error: {error}");
            return Ok(ExitCode::FAILURE);
        }
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    for family in &families {
        fs::write(out.join(format!("{}.rs", family.name)), family_code(family))?;
    }
    fs::write(out.join("dialects.rs"), index::code(&families))?;
    Ok(ExitCode::SUCCESS)
}

fn entries(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn family_code(family: &Family) -> String {
    let mut code = types::forms(family);
    for dialect in family.dialects.iter().chain([&family.any]) {
        let mut body = types::dialect(family, dialect);
        if dialect.name == family.any.name {
            body += &syntax::code(family);
        } else {
            body += &convert::code(family, dialect);
            body += &fold::code(family, dialect);
        }
        if dialect.visitor && dialect.forms().all(|form| family.pool_of(form).is_none()) {
            body += &visit::code(family, dialect);
        }
        if dialect.rewriter {
            body += &rewrite::code(family, dialect);
        }
        code += &types::module(family, &dialect.doc, &dialect.module(), &body);
    }
    code
}
