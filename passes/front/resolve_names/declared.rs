//! The one namespace of a program's declarations, and the symbols that they take.
//!
//! Claim: no two declarations have one name or one symbol, and none has a built-in name or a symbol that compiled code
//! relies on. Each is compared as it is entered.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use sysi_framework::Context;
use sysi_ir::abi::{self, platform};
use sysi_ir::syntax::linked::Decl;
use sysi_ir::syntax::{RoutineKind, builtin_names};
use sysi_ir::{Code, Diagnostic, Name, Storage};

pub type Declared<'a> = IndexMap<Name, Decl<'a>, FxBuildHasher>;

/// Of a generic, what each instance is.
pub fn inner(decl: Decl) -> Decl {
    if let Decl::Generic(generic) = decl { generic.decl() } else { decl }
}

pub fn kind_of(decl: Decl) -> &'static str {
    match decl {
        Decl::Export(_) | Decl::Private(_) | Decl::Scope(_) => "a list of names",
        Decl::Generic(_) => "generic",
        Decl::Enum(_) => "an enum",
        Decl::TypeAlias(_) => "a type",
        Decl::Const(_) => "a constant",
        Decl::Global(node) => match node.storage {
            Storage::Shared => "a global",
            Storage::Static => "a static",
            Storage::Dma => "`dma` memory",
            Storage::Region => "a region",
        },
        Decl::DeviceType(_) => "a type of device",
        Decl::Struct(_) => "a struct",
        Decl::Mmio(_) => "a device",
        Decl::Routine(_) => "a function",
    }
}

pub fn is_library(decl: Decl) -> bool {
    matches!(inner(decl), Decl::Routine(routine) if routine.library)
}

/// The declarations by name, without those whose name is taken.
pub fn collect<'a>(cx: &Context<'a>, decls: &[Decl<'a>]) -> Declared<'a> {
    let builtins: FxHashSet<&str> = builtin_names().collect();
    let mut declared = Declared::default();
    // The library goes first, so that a clash is reported in the user's file.
    let (library, own): (Vec<Decl>, Vec<Decl>) = decls.iter().partition(|&&decl| is_library(decl));
    for decl in library.into_iter().chain(own) {
        let Some(name) = decl.declares() else { continue };
        if builtins.contains(name.as_str()) {
            cx.error(Code::Name, decl.span(), format!("`{name}` is built in, and cannot be declared"));
        } else if let Some(first) = declared.get(&name) {
            let what = abi::hardware::handler_cause(name)
                .map_or(format!("`{name}`"), |cause| format!("the handler of interrupt {cause}"));
            let error = Diagnostic::error(Code::Name, decl.span(), format!("{what} is declared twice"));
            cx.report(error.label(first.span(), "first declared here"));
        } else {
            declared.insert(name, decl);
        }
    }
    check_symbols(cx, &declared);
    declared
}

fn check_symbols(cx: &Context, declared: &Declared) {
    let mut owners = FxHashMap::default();
    for (&name, &decl) in declared {
        let (symbol, is_fn) = match decl {
            Decl::Routine(_) if abi::hardware::handler_cause(name).is_some() => continue,
            Decl::Routine(routine) if routine.kind == RoutineKind::Fn => (abi::function_symbol(name), true),
            Decl::Routine(routine) if routine.kind == RoutineKind::Extern => (abi::symbol(name), false),
            Decl::Const(_) | Decl::Global(_) => (abi::symbol(name), false),
            Decl::Export(_)
            | Decl::Private(_)
            | Decl::Scope(_)
            | Decl::Generic(_)
            | Decl::Enum(_)
            | Decl::TypeAlias(_)
            | Decl::Struct(_)
            | Decl::DeviceType(_)
            | Decl::Mmio(_)
            | Decl::Routine(_) => {
                continue;
            }
        };
        let is_platform = abi::hardware::Instruction::of_symbol(symbol).is_some()
            || platform::ALL.iter().chain([&platform::CELLS_FREE]).any(|function| symbol == function.symbol);
        let prefixes: &[&str] = if is_fn {
            &["sysp_", "sysi_"]
        } else {
            &["sysp_kernel_", "sysp_gate_", "sysi_text_", "sysi_interrupt_", "sysi__"]
        };
        // Compiled code calls these, and would jump into the data.
        let hides_helper = matches!(decl, Decl::Const(_) | Decl::Global(_))
            && (abi::MEMORY_FUNCTIONS.contains(&symbol.as_str())
                || ["sysi_div", "sysi_rem", "sysi_op_", "sysi_high_product", "sysi_long_division"]
                    .iter()
                    .any(|helper| symbol.as_str().starts_with(helper)));
        if is_platform || hides_helper || prefixes.iter().any(|prefix| symbol.as_str().starts_with(prefix)) {
            cx.error(
                Code::Name,
                decl.span(),
                format!("the symbol `{symbol}` is reserved for the platform and the compiler"),
            );
        } else if let Some((other, span)) = owners.insert(symbol, (name, decl.span())) {
            let message = format!("`{name}` and `{other}` would both have the symbol `{symbol}`");
            cx.report(
                Diagnostic::error(Code::Name, decl.span(), message).label(span, "the other declaration"),
            );
        }
    }
}
