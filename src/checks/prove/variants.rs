//! Enums. A value has a tag and the fields of every variant, side by side.
//!
//! Claim: no run can tell that from the union in memory. Code reaches a field only once its variant is proved, and a
//! variant is only ever set with all of its fields. So the fields of the other variants, which share their bytes with
//! it, are ghosts that no run can tell from anything else. Every tag that code can make is a variant's code.

use sysi_ir::tree::checked::SpecVariant;
use sysi_ir::{Code, Name, Span, Type, Variant};

use super::failure::{Claim, Reason};
use super::specs::Scope;
use super::state::Prover;
use super::value::Value;
use sysi_smt::Term;

impl<'a> Prover<'a, '_> {
    fn variants(&self, owner: Name) -> &'static [Variant] {
        self.index.structure(owner).attributes.variants
    }

    /// A struct's member. An unknown tag that is no variant's code is read as the first one's, so this needs no
    /// assumption, and holds under a quantifier too.
    pub fn member(&mut self, whole: &Value, at: usize) -> Value {
        let (Value::Struct(owner, _), part) = (whole, whole.field(at).clone()) else {
            unreachable!("a struct")
        };
        let Some(first) = self.variants(*owner).first().filter(|_| at == 0) else { return part };
        let mut codes: Vec<i128> = self.variants(*owner).iter().map(|variant| variant.code.into()).collect();
        codes.sort_unstable();
        let runs: Vec<Term> = codes
            .chunk_by(|a, b| a + 1 == *b)
            .map(|run| self.terms.between(run[0], part.term(), run[run.len() - 1]))
            .collect();
        let (is_code, first) = (self.terms.any(runs), self.terms.int(first.code));
        if self.plainly(is_code) { part } else { Value::Leaf(self.terms.ite(is_code, part.term(), first)) }
    }

    /// Proves that a member which is a variant's field is there.
    pub fn meet_variant(&mut self, whole: &Value, at: usize, span: Span) {
        let &Value::Struct(owner, _) = whole else { unreachable!("a struct") };
        let Some(variant) = Variant::of_member(self.variants(owner), at) else { return };
        let (tag, code) = (self.member(whole, 0).term(), self.terms.int(variant.code));
        let is_it = self.terms.eq(tag, code);
        self.oblige(is_it, || Claim::new(Code::Variant, span, Reason::Variant(variant.name), &[]));
    }

    pub fn spec_variant(&mut self, node: &SpecVariant<'a>, scope: &mut Scope) -> Value {
        let mut variants = Variant::with_fields(self.variants(node.owner));
        let (variant, own) = variants.find(|(variant, _)| variant.name == node.name).expect("a variant");
        let tag = Value::Leaf(self.terms.int(variant.code));
        let blank = Value::zero(self.terms, self.index, Type::Struct(node.owner)).with_field(0, tag);
        own.zip(node.fields).fold(blank, |whole, (at, &field)| whole.with_field(at, self.spec(field, scope)))
    }
}
