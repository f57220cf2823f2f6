//! The symbols of declarations.
//!
//! Claim: a symbol has only letters, digits and `_`, and is no keyword of C, since every other byte is escaped. Two
//! names may share one, which the front end refuses.

use std::fmt::Write;

use sysi_base::{Bytes, Name};

/// Those of C11 and of C23.
pub const C_KEYWORDS: &[&str] = &[
    "_Alignas",
    "_Alignof",
    "_Atomic",
    "_BitInt",
    "_Bool",
    "_Complex",
    "_Decimal128",
    "_Decimal32",
    "_Decimal64",
    "_Generic",
    "_Imaginary",
    "_Noreturn",
    "_Static_assert",
    "_Thread_local",
    "alignas",
    "alignof",
    "asm",
    "auto",
    "bool",
    "break",
    "case",
    "char",
    "const",
    "constexpr",
    "continue",
    "default",
    "do",
    "double",
    "else",
    "enum",
    "extern",
    "false",
    "float",
    "for",
    "goto",
    "if",
    "inline",
    "int",
    "long",
    "nullptr",
    "register",
    "restrict",
    "return",
    "short",
    "signed",
    "sizeof",
    "static",
    "static_assert",
    "struct",
    "switch",
    "thread_local",
    "true",
    "typedef",
    "typeof",
    "typeof_unqual",
    "union",
    "unsigned",
    "void",
    "volatile",
    "while",
];

/// Compilers call these on their own.
pub const MEMORY_FUNCTIONS: [&str; 4] = ["memcpy", "memmove", "memset", "memcmp"];

/// The symbol of an extern, a constant or a global; also the C name of a struct or field.
pub fn symbol(name: Name) -> Name {
    let mut text = String::new();
    for byte in name.written().bytes() {
        match byte {
            b'-' | b'_' => text.push('_'),
            b':' => text.push_str("__"),
            _ if byte.is_ascii_alphanumeric() => text.push(byte as char),
            _ => write!(text, "_x{byte:02X}").expect("writing to a string"),
        }
    }
    if C_KEYWORDS.contains(&text.as_str()) {
        text.push('_');
    }
    Name::new(&text)
}

/// The symbol of a `fn`, which must not replace a function that compilers call on their own.
pub fn function_symbol(name: Name) -> Name {
    match symbol(name) {
        taken if MEMORY_FUNCTIONS.contains(&taken.as_str()) => Name::new(&format!("{taken}_")),
        free => free,
    }
}

/// The symbol of a string's bytes. It depends on nothing else, so editing one function leaves the
/// others' code and proofs as they were.
pub fn text_symbol(text: Bytes) -> Name {
    Name::new(&format!("sysi_text_{}", &blake3::hash(text.as_slice()).to_hex()[..16]))
}
