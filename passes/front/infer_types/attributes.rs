//! Evaluates a declaration's attributes, and checks that they suit it and one another.
//!
//! Claim: no attribute is ignored. Each is recorded here, or becomes a clause, or is refused.

use sysi_ir::syntax::resolved::Attribute;
use sysi_ir::{Attributes, Code};

use super::Checked;
use super::tables::Tables;

#[derive(Clone, Copy, PartialEq)]
pub enum Bearer {
    Struct,
    Variable,
    /// `dma` memory or a region.
    Placed,
    Function,
    Spec,
}

impl<'a> Tables<'_, 'a> {
    pub fn attributes(&mut self, bearer: Bearer, written: &[Attribute<'a>]) -> Checked<Attributes> {
        let mut all = Attributes::default();
        for (at, &attribute) in written.iter().enumerate() {
            let (span, word) = (attribute.span(), word(attribute));
            let (suits, where_it_goes) = match attribute {
                Attribute::Align(node) => {
                    let bytes = Attributes::alignment(self.number(node.bytes)?);
                    all.align = Some(bytes.or_else(|why| self.fail(Code::Type, span, why))?);
                    (bearer != Bearer::Function, "a struct or a variable")
                }
                Attribute::Section(node) => {
                    let name = Attributes::section_name(node.name);
                    all.section = Some(name.or_else(|why| self.fail(Code::Syntax, span, why))?);
                    (bearer != Bearer::Struct, "a function or a variable")
                }
                Attribute::At(node) => {
                    let address = self.number(node.address)?;
                    all.at = Some(self.check_address(span, "memory", address, (1, 1))?);
                    (bearer == Bearer::Placed, "`dma` memory")
                }
                Attribute::Noinit(_) => {
                    all.noinit = true;
                    (matches!(bearer, Bearer::Variable | Bearer::Placed), "a variable")
                }
                Attribute::InRam(_) => {
                    all.in_ram = true;
                    (bearer == Bearer::Function, "a function")
                }
                Attribute::Inline(node) => {
                    all.inline = Some(node.how);
                    (bearer == Bearer::Function, "a function")
                }
                Attribute::Scrub(_) => {
                    (all.scrub, self.cx.secrets.borrow_mut().is_used) = (true, true);
                    (bearer == Bearer::Function, "a function")
                }
                // These two become clauses.
                Attribute::Transparent(_) => (bearer == Bearer::Function, "a function"),
                Attribute::Opaque(_) => (bearer == Bearer::Spec, "a `spec`"),
                Attribute::Local(_) => {
                    all.local = true;
                    (bearer != Bearer::Struct, "a function or a variable")
                }
            };
            if !suits || bearer == Bearer::Spec && !matches!(attribute, Attribute::Opaque(_)) {
                return self.fail(Code::Syntax, span, format!("`{word}` is only for {where_it_goes}"));
            } else if written[..at].iter().any(|&earlier| self::word(earlier) == word) {
                return self.fail(Code::Syntax, span, format!("there can be only one `{word}`"));
            }
        }
        Ok(all)
    }
}

fn word(attribute: Attribute) -> &'static str {
    match attribute {
        Attribute::Align(_) => "align",
        Attribute::Section(_) => "section",
        Attribute::At(_) => "at",
        Attribute::Noinit(_) => "noinit",
        Attribute::InRam(_) => "in-ram",
        Attribute::Inline(_) => "inline",
        Attribute::Transparent(_) => "transparent",
        Attribute::Opaque(_) => "opaque",
        Attribute::Scrub(_) => "scrub",
        Attribute::Local(_) => "local",
    }
}
