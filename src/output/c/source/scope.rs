//! C's name for each declaration and variable. None hides another, so a name means the same wherever its text is put.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::Code;
use super::{Declared, is_visible};
use crate::macros::may_be_replaced;
use crate::names::{identifier, is_built_in, is_listed, may_be_built_in, spelling};
use crate::types::Types;
use sysi_ir::abi::hardware::handler_cause;
use sysi_ir::abi::platform::BUILT_IN_PREFIX;
use sysi_ir::abi::{self, Layouts, Passing};
use sysi_ir::tree::declassified::{Decl, Program};
use sysi_ir::{Mode, Name, Type};

/// What the headers of the hosted run-time and `<string.h>` declare, in ISO C, POSIX and glibc, but for names that end in `_t`.
const LIBRARY: &str = include_str!("library-names.txt");

/// How a C variable stands for a place.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// An array is then the `items` of a struct.
    Value,
    /// A plain array, or a pointer to its first element.
    Elements,
    Pointer,
}

impl Form {
    pub fn of_param(layouts: &Layouts, mode: Mode, ty: Type) -> Form {
        match Passing::of(layouts, mode, ty) {
            Passing::Address if matches!(ty, Type::Array(..)) => Form::Elements,
            Passing::Address => Form::Pointer,
            Passing::Nothing | Passing::Scalar | Passing::Pair | Passing::Packed | Passing::Copy => {
                Form::Value
            }
        }
    }
}

#[derive(Clone)]
pub struct Variable {
    pub id: usize,
    pub text: String,
    pub form: Form,
    pub ty: Type,
    pub mode: Mode,
    /// The variable or the memory that it is, or is a part of.
    pub root: Name,
    /// For one that the compiler made, the expression that stands in its place.
    pub alias: Option<Code>,
    pub tag_of: Option<Type>,
}

#[derive(Default)]
pub struct Names {
    globals: FxHashMap<Name, String>,
    pub codes: FxHashMap<(Name, u64), String>,
    taken: FxHashSet<String>,
    /// Those of the open blocks, in order.
    local: Vec<String>,
    pub variables: FxHashMap<Name, Variable>,
    /// Each variable's name, and whether it is read.
    declared: Vec<(String, bool)>,
}

/// The root of every global, and of what a `shared` parameter names.
pub fn shared() -> Name {
    Name::new("#shared")
}

impl Names {
    pub fn new(program: &Program, types: &mut Types, is_whole: bool) -> Names {
        let (mut names, library) = (Names::default(), LIBRARY.split_whitespace().collect::<FxHashSet<_>>());
        let is_library = |text: &str| {
            library.contains(text)
                || is_built_in(text)
                || text.ends_with("_t")
                || is_listed("NULL FILE", text)
        };
        let claim = |names: &mut Names, mut text: String, is_own: bool| {
            if is_own && (is_library(&text) || text.starts_with("sysp_") || is_float_macro(&text)) {
                text.push('_');
            }
            while !names.taken.insert(text.clone()) {
                text.push('_');
            }
            text
        };
        names.taken.insert("main".into());
        // Those that have a symbol come first, and keep their names if they can.
        let (visible, own): (Vec<Decl>, Vec<Decl>) =
            program.decls.iter().partition(|&&decl| is_visible(decl, is_whole));
        for decl in visible {
            let symbol = if let Decl::Fn(it) = decl {
                abi::function_symbol(it.name)
            } else {
                abi::symbol(decl.own_name())
            };
            let text = match spelling(symbol) {
                _ if handler_cause(symbol).is_some() => symbol.to_string(),
                text if text.starts_with("sysp_") => text,
                text if may_be_built_in(symbol)
                    || is_whole && (is_library(&text) || may_be_replaced(&text)) =>
                {
                    text + "_"
                }
                text => text,
            };
            let text = claim(&mut names, text, false);
            names.globals.insert(decl.own_name(), text);
        }
        for decl in
            own.into_iter().filter(|it| !matches!(it, Decl::Struct(_) | Decl::SpecFn(_) | Decl::Lemma(_)))
        {
            let text = match decl.own_name().as_str().strip_prefix(BUILT_IN_PREFIX) {
                Some(rest) => identifier(Name::new(&rest.replace(':', "_"))),
                None => identifier(decl.own_name()),
            };
            let text = claim(&mut names, text, true);
            names.globals.insert(decl.own_name(), text);
        }
        types.names_tags = true;
        let layouts = types.layouts;
        let mut tags = FxHashSet::default();
        for (name, layout) in layouts.structs() {
            // An enum with no fields has a `typedef`, and any other struct only a tag.
            let (ty, mut tag) = (Type::Struct(name), types.tag(Type::Struct(name)));
            if crate::enums::bare_tag(layouts, ty).is_some() {
                tag = claim(&mut names, tag, true);
            }
            while is_whole && is_library(&tag) || !tags.insert(tag.clone()) {
                tag = claim(&mut names, tag + "_", true);
            }
            for (text, code) in crate::enums::codes(&tag, layout.variants) {
                let text = claim(&mut names, text, true);
                names.codes.insert((name, code), text);
            }
            types.rename(name, tag);
        }
        names
    }

    pub fn global(&self, name: Name) -> String {
        self.globals[&name].clone()
    }

    pub fn open(&self) -> usize {
        self.local.len()
    }

    pub fn close(&mut self, mark: usize) {
        self.local.drain(mark..).for_each(|text| _ = self.taken.remove(&text));
    }

    /// A name that is free until the end of the block, and its number.
    pub fn fresh(&mut self, stem: &str) -> (usize, String) {
        let stem = if stem.starts_with("sysp_") || is_float_macro(stem) {
            format!("{stem}_")
        } else {
            stem.to_string()
        };
        let numbered = (2..).map(|count| format!("{stem}_{count}"));
        let text = std::iter::once(stem.clone())
            .chain(numbered)
            .find(|it| !self.taken.contains(it))
            .expect("endless");
        self.taken.insert(text.clone());
        self.local.push(text.clone());
        self.declared.push((text.clone(), false));
        (self.declared.len() - 1, text)
    }

    pub fn stem(name: Name) -> String {
        if name.written().is_empty() { "tmp".into() } else { identifier(name) }
    }

    pub fn declare(&mut self, name: Name, form: Form, ty: Type, mode: Mode) -> Variable {
        let (id, text) = self.fresh(&Names::stem(name));
        let root = if mode == Mode::Shared { shared() } else { name };
        let variable = Variable { id, text, form, ty, mode, root, alias: None, tag_of: None };
        self.variables.insert(name, variable.clone());
        variable
    }

    pub fn note_read(&mut self, id: usize) {
        self.set_read(id, true);
    }

    /// A literal that stands for a variable has no entry.
    pub fn set_read(&mut self, id: usize, is_read: bool) {
        self.declared.get_mut(id).into_iter().for_each(|it| it.1 = is_read);
    }

    pub fn unread(&self, id: usize) -> Option<&str> {
        self.declared.get(id).filter(|it| !it.1).map(|it| it.0.as_str())
    }
}

/// Of `<float.h>`, the only header with other names that comes before the program.
fn is_float_macro(text: &str) -> bool {
    ["FLT_", "DBL_", "LDBL_", "DECIMAL_DIG"].iter().any(|start| text.starts_with(start))
}
