//! The choices that change what the passes do.

use crate::ir::keyword::keywords;
use crate::ir::{Platform, Target};

keywords! {
    #[derive(Default)]
    pub enum Emit {
        #[default]
        Exe = "exe",
        Obj = "obj",
        Asm = "asm",
        C = "c",
        Header = "header",
    }
}

keywords! {
    #[derive(Default)]
    pub enum Level {
        None = "0",
        #[default]
        Full = "2",
    }
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub emit: Emit,
    pub target: Target,
    pub platform: Platform,
    pub level: Level,
    pub user_entries: Vec<String>,
    pub gates: Vec<String>,
}
