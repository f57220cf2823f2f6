//! A user's names and text as C, where they must stay names and text.

use sysi_ir::Name;
use sysi_ir::abi;

pub const INCLUDES: &str = "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n";

/// For functions that have the name of one in the C library, or one that C cannot spell.
pub const SYMBOLS: &str = r#"#ifdef __GNUC__
#define SYSP_QUOTE(text) #text
#define SYSP_PREFIX(prefix) SYSP_QUOTE(prefix)
#define SYSP_SYMBOL(name) __asm__(SYSP_PREFIX(__USER_LABEL_PREFIX__) name)
#endif
"#;

/// What C++ reserves beyond C, and what compilers and the included headers define.
const RESERVED: &str = "and and_eq bitand bitor catch char8_t char16_t char32_t class co_await co_return co_yield \
    compl concept const_cast consteval constinit decltype delete dynamic_cast explicit export friend mutable \
    namespace new noexcept not not_eq operator or or_eq private protected public reinterpret_cast requires \
    static_cast std template this throw try typeid typename using virtual xor xor_eq NULL offsetof unreachable \
    linux unix i386 main defined";

/// Functions that compilers know without a header, and so would check or replace.
const BUILT_IN: &str = "abort abs alloca bcmp bcopy bzero calloc cbrt ceil conj exit fabs fdim ffs finite floor fma \
    fmax fmin fmod fork free frexp gamma gettext hypot imaxabs index j0 j1 jn labs ldexp lgamma llabs longjmp \
    malloc modf nan nearbyint nextafter realloc remainder remquo rindex rint round setjmp signbit significand \
    sqrt tgamma trunc vfork y0 y1 yn aligned_alloc posix_memalign va_start va_end va_copy _exit _Exit drem fwrite \
    fread fopen getcontext sigsetjmp savectx carg cabs cimag creal cproj copysign scalb scalbn scalbln roundeven";
const BUILT_IN_STARTS: &str = "str stp mem wcs wmem is to put fput exec fe sin cos tan asin acos atan exp log pow \
    erf ilogb lrint llrint lround llround cac cas cat cco cex clo cpo csi csq cta dget dcget nexttoward";

pub fn is_listed(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|word| word == name)
}

fn is_reserved(name: &str) -> bool {
    let is_limit = ["_MIN", "_MAX", "_C", "_WIDTH"].iter().any(|end| name.ends_with(end))
        && ["INT", "UINT", "SIZE_", "PTRDIFF_", "SIG_ATOMIC_", "WCHAR_", "WINT_"]
            .iter()
            .any(|start| name.starts_with(start));
    let is_type = name.ends_with("_t")
        && ["int", "uint", "size_", "ptrdiff_", "wchar_", "max_align_", "nullptr_"]
            .iter()
            .any(|start| name.starts_with(start));
    let is_compilers = name.starts_with("__")
        || name.strip_prefix('_').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_ours = ["sysi_", "SYSI_", "SYSP_"].iter().any(|start| name.starts_with(start));
    is_listed(RESERVED, name)
        || abi::C_KEYWORDS.contains(&name)
        || is_limit
        || is_type
        || is_compilers
        || is_ours
}

pub fn is_built_in(name: &str) -> bool {
    is_listed(BUILT_IN, name) || is_listed("sin cos tan exp log log2 log10 pow", name)
}

/// Whether a C compiler may know a function of this name. It errs towards yes.
pub fn may_be_built_in(symbol: Name) -> bool {
    let name = symbol.as_str();
    let is_family =
        BUILT_IN_STARTS.split_whitespace().any(|start| name.starts_with(start)) && !name.contains('_');
    let is_formatting = ["printf", "scanf", "_unlocked"].iter().any(|end| name.ends_with(end));
    is_built_in(name) || name.strip_suffix(['f', 'l']).is_some_and(is_built_in) || is_family || is_formatting
}

/// The C name of a symbol: itself, unless C or C++ has taken that.
pub fn spelling(symbol: Name) -> String {
    if is_reserved(symbol.as_str()) { format!("{symbol}_") } else { symbol.to_string() }
}

/// The C name of a struct, a field, a constant or a parameter.
pub fn identifier(name: Name) -> String {
    spelling(abi::symbol(name))
}

/// `identifier`s that differ from each other.
pub fn distinct(names: impl IntoIterator<Item = Name>) -> Vec<String> {
    let mut taken = indexmap::IndexSet::new();
    for name in names {
        let mut text = identifier(name);
        while taken.contains(&text) {
            text.push('_');
        }
        taken.insert(text);
    }
    taken.into_iter().collect()
}

/// What ties a declaration called `c_name` to its symbol, if the two differ.
pub fn label(symbol: Name, c_name: &str) -> String {
    if symbol == c_name { String::new() } else { firm_label(symbol) }
}

pub fn firm_label(symbol: Name) -> String {
    format!(" SYSP_SYMBOL(\"{symbol}\")")
}

pub fn function_name(symbol: Name) -> String {
    format!("sysi_fn_{symbol}")
}

pub fn data_name(symbol: Name, is_visible: bool) -> String {
    match symbol.as_str() {
        _ if is_visible && !may_be_built_in(symbol) => spelling(symbol),
        text if text.starts_with("sysi_text_") => text.into(),
        _ => format!("sysi_data_{symbol}"),
    }
}

/// Nothing in the text can end the comment, start another, or form a trigraph.
pub fn comment(text: &str) -> String {
    let is_unseen = |c: char| {
        c.is_control()
            || matches!(c, '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    let mut safe = String::new();
    for c in text.chars() {
        if matches!((safe.chars().next_back(), c), (Some('*'), '/') | (Some('/'), '*') | (Some('?'), '?')) {
            safe.push(' ');
        }
        match c {
            '\n' => safe += if safe.trim_end().ends_with('\\') { " .\n   " } else { "\n   " },
            _ => safe.push(if is_unseen(c) { ' ' } else { c }),
        }
    }
    format!("/* {safe} */")
}

pub fn string_literal(bytes: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b'"' | b'\\' | b'?' => format!("\\{}", byte as char),
        b'\n' => "\\n".into(),
        b' '..=b'~' => (byte as char).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", bytes.iter().map(escape).collect::<String>())
}
