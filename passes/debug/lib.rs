//! `-g`: describes an encoded object in DWARF.
//!
//! No pass knows of this crate. It runs the passes a second time, on a program whose spans are tags, and each tag
//! names a *point*: a place in the source, with an expression for each variable in scope there. After each pass the
//! points are carried over, by comparing the function with what it was and by the hints that `validate` proves.
//! Whatever is not understood becomes unknown. A function is described only if the second run gave the very code of the first.

mod code;
mod dwarf;
mod follow;
mod point;
mod replay;
mod source;
mod tags;
mod unwind;
mod word;

use sysi_framework::{Context, Pass};
use sysi_ir::tree::{checked, declassified};
use sysi_machine::encode::Encoding;

/// What an object was made from, and how.
pub struct Build<'b, 'a> {
    pub cx: &'b Context<'a>,
    pub passes: &'b [Pass],
    /// Without it there are only lines and frames.
    pub source: Option<checked::Program<'a>>,
    /// A form that still has named borrows.
    pub declassified: Option<declassified::Program<'a>>,
    pub is_object: bool,
}

pub fn add(code: &mut Encoding, build: &Build) {
    dwarf::add(code, build, &replay::run(build).unwrap_or_default());
}
