//! What a declaration says of its place in memory and its symbol. Only an enum's variants change what code computes.
//!
//! Claim: a section's name is safe to write into assembly or C, since only letters, digits, `_` and `.` are taken.

use crate::keyword::keywords;
use crate::sexp::Sexp;
use crate::text::Terminal;
use crate::{Bytes, Name};

keywords! {
    pub enum Inline { Never = "never", Always = "always" }
}

/// A dump writes those that are set as `(with (align 16) (noinit))`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes {
    /// The least alignment of a struct or a datum.
    pub align: Option<u32>,
    pub section: Option<Name>,
    /// The address of a datum, which is then in no section.
    pub at: Option<u64>,
    /// Start-up leaves the datum as it finds it.
    pub noinit: bool,
    /// Start-up copies the function from flash.
    pub in_ram: bool,
    pub inline: Option<Inline>,
    /// The function clears its stack and the scratch registers as it returns.
    pub scrub: bool,
    /// The program has an `export`, which does not name it.
    pub local: bool,
    /// If there are any, the struct is an enum.
    pub variants: &'static [Variant],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub name: Name,
    pub code: u64,
    /// How many of the struct's members are its fields.
    pub fields: u32,
}

impl Variant {
    /// The name of an enum's first member.
    pub const TAG: &str = "#tag";

    pub fn interned(all: Vec<Variant>) -> &'static [Variant] {
        internment::Intern::new(all).as_ref()
    }

    /// Each variant, with the positions of its fields among the members.
    pub fn with_fields(all: &[Variant]) -> impl Iterator<Item = (Variant, std::ops::Range<usize>)> {
        all.iter().scan(1, |next, &variant| {
            Some((variant, std::mem::replace(next, *next + variant.fields as usize)..*next))
        })
    }

    /// The variant whose field a member is.
    pub fn of_member(all: &[Variant], member: usize) -> Option<Variant> {
        Variant::with_fields(all).find(|(_, fields)| fields.contains(&member)).map(|(variant, _)| variant)
    }
}

/// The sections that the tools themselves write, by the start of their names.
const RESERVED: [&str; 10] =
    [".debug", ".rel", ".note", ".riscv", ".sysi", ".comment", ".symtab", ".strtab", ".shstrtab", ".L"];

impl Attributes {
    pub const MOST_ALIGNED: u32 = 4096;

    pub fn alignment(bytes: i128) -> Result<u32, String> {
        let most = Attributes::MOST_ALIGNED;
        let valid = u32::try_from(bytes).ok().filter(|bytes| bytes.is_power_of_two() && *bytes <= most);
        valid.ok_or_else(|| format!("an alignment is a power of two up to {most}, and {bytes} is not"))
    }

    /// The name goes into assembly and C as it is, so it has only characters that mean nothing there.
    pub fn section_name(written: Bytes) -> Result<Name, String> {
        let (text, is_plain) = (written.text(), |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.');
        if text.is_empty() || text.len() > 200 || !text.chars().all(is_plain) {
            Err("a section's name is 1 to 200 letters, digits, `_` and `.`".into())
        } else if RESERVED.iter().any(|prefix| text.starts_with(prefix)) {
            Err(format!("the section `{text}` is reserved for the assembler and the linker"))
        } else {
            Ok(Name::new(&text))
        }
    }

    /// Says why a datum of a dump cannot have these, if it cannot.
    pub fn check_datum(self, is_writable: bool, bytes: Bytes) -> Result<(), String> {
        if (self.noinit || self.at.is_some()) && bytes.as_slice().iter().any(|&byte| byte != 0) {
            Err("a datum with `noinit` or `at` has no first value".into())
        } else if self.noinit && self.at.is_none() && !is_writable {
            Err("a datum with `noinit` is writable, or has an `at`".into())
        } else {
            Ok(())
        }
    }

    /// Whether a function may be far from the rest of the code.
    pub fn may_lie_apart(self) -> bool {
        self.in_ram || self.section.is_some()
    }

    /// Whether the code of a function with these attributes may be copied into `caller`.
    pub fn may_inline_into(self, caller: Attributes) -> bool {
        self.inline != Some(Inline::Never) && !self.scrub && (!self.in_ram || caller.in_ram)
    }
}

impl Terminal for Attributes {
    const EXPECTED: &'static str = "`(with attribute...)`";

    fn write(&self) -> Sexp {
        let Attributes { align, section, at, noinit, in_ram, inline, scrub, local, variants } = *self;
        let valued = |head, value: Option<Sexp>| Some(Sexp::list(vec![Sexp::symbol(head), value?]));
        let flag = |head, is_set: bool| is_set.then(|| Sexp::list(vec![Sexp::symbol(head)]));
        let items = [
            Some(Sexp::symbol("with")),
            valued("align", align.map(|bytes| bytes.write())),
            valued("section", section.map(|name| Bytes::new(name.as_str()).write())),
            valued("at", at.map(|address| address.write())),
            flag("noinit", noinit),
            flag("in-ram", in_ram),
            valued("inline", inline.map(|how| how.write())),
            flag("scrub", scrub),
            flag("local", local),
        ];
        let variant = |it: &Variant| {
            Sexp::list(vec![Sexp::symbol("variant"), it.name.write(), it.code.write(), it.fields.write()])
        };
        Sexp::list(items.into_iter().flatten().chain(variants.iter().map(variant)).collect())
    }

    fn read(node: &Sexp) -> Option<Attributes> {
        let (mut read, mut variants) = (Attributes::default(), Vec::new());
        for item in node.items().get(1..).filter(|_| node.head() == Some("with"))? {
            match (item.head()?, &item.items()[1..]) {
                ("align", [bytes]) => read.align = Some(Attributes::alignment(i128::read(bytes)?).ok()?),
                ("section", [name]) => {
                    read.section = Some(Attributes::section_name(Bytes::read(name)?).ok()?)
                }
                ("at", [address]) => read.at = Some(u64::read(address)?),
                ("noinit", []) => read.noinit = true,
                ("in-ram", []) => read.in_ram = true,
                ("inline", [how]) => read.inline = Some(Inline::read(how)?),
                ("variant", [name, code, fields]) => variants.push(Variant {
                    name: name.name()?,
                    code: u64::read(code)?,
                    fields: u32::read(fields)?,
                }),
                ("scrub", []) => read.scrub = true,
                ("local", []) => read.local = true,
                _ => return None,
            }
        }
        Some(Attributes { variants: Variant::interned(variants), ..read })
    }
}
