//! An alias changes what is proved of a value, and never the value. So a program is validated and run without them.
//!
//! Claim: every value keeps its bytes, since an alias has the layout of its one member.

use bumpalo::Bump;

use super::any::rewrite::{self, Rewrite};
use super::any::*;
use crate::abi::Layouts;
use crate::form::Build;
use crate::ir::Type;

struct Plain<'a>(&'a Bump, Layouts);

impl<'a> Rewrite<'a> for Plain<'a> {
    fn arena(&self) -> &'a Bump {
        self.0
    }

    fn ty(&mut self, ty: Type) -> Type {
        self.1.plain(ty)
    }
}

/// The program with each alias replaced by what it stands for. Its structs must be valid.
pub fn without_aliases<'a>(arena: &'a Bump, program: Program<'a>) -> Program<'a> {
    let layouts = Layouts::of_module(&program);
    if !layouts.has_aliases() {
        return program;
    }
    let stays =
        |decl: &Decl| !matches!(decl, Decl::Struct(it) if layouts.base(Type::Struct(it.name)).is_some());
    let decls = arena.list(program.decls.iter().copied().filter(stays));
    rewrite::program(&mut Plain(arena, layouts), Program { decls, ..program })
}
