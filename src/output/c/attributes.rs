//! Sections and inlining, in the words of GCC and Clang. Another compiler goes without them.

use sysi_ir::{Attributes, Inline};

const MACROS: &str = "#if defined(__GNUC__) && defined(__ELF__)
#define SYSI_ATTRIBUTE(attribute) __attribute__((attribute))
#else
#define SYSI_ATTRIBUTE(attribute)
#endif
";

/// The definitions that `code` needs.
pub fn macros(code: &str) -> &'static str {
    if code.contains("SYSI_ATTRIBUTE(") { MACROS } else { "" }
}

pub fn section(attributes: Attributes) -> String {
    let usual = [(attributes.in_ram, ".ramfunc"), (attributes.noinit, ".noinit")].into_iter().find(|it| it.0);
    let name = attributes.section.map(|name| name.as_str()).or(usual.map(|it| it.1));
    name.map_or(String::new(), |name| format!("SYSI_ATTRIBUTE(section(\"{name}\")) "))
}

pub fn of_function(attributes: Attributes) -> String {
    let stays = attributes.inline == Some(Inline::Never) || attributes.may_lie_apart();
    section(attributes) + if stays { "SYSI_ATTRIBUTE(noinline) " } else { "" }
}
