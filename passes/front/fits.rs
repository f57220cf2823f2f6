//! Every pattern is some ranges of a number: an integer, a `bool`, or an enum's tag.
//!
//! Claim: `merged` holds just the numbers that its ranges did, with a gap between any two. So they cover a type just if
//! one alone does.

use sysi_ir::Type;
use sysi_ir::abi::Layouts;
pub use sysi_ir::tree::forms::Fit;

/// Every value of a subject. For an `int`, an end of this range stands for no end.
pub fn all(layouts: &Layouts, subject: Type) -> Fit {
    match layouts.as_enum(subject).map(|owner| owner.tag).or(subject.scalar()) {
        Some(ty) => Fit { lo: ty.least(), hi: ty.greatest() },
        None if subject == Type::Bool => Fit { lo: 0, hi: 1 },
        None => Fit { lo: -i128::MAX, hi: i128::MAX },
    }
}

pub fn covers(fits: &[Fit], code: u64) -> bool {
    fits.iter().any(|it| it.holds(code.into()))
}

/// Of ranges that are `merged`.
pub fn covers_all(fits: &[Fit], all: Fit) -> bool {
    matches!(fits, [only] if only.holds(all.lo) && only.holds(all.hi))
}

/// In order, with neighbours joined.
pub fn merged(fits: impl IntoIterator<Item = Fit>) -> Vec<Fit> {
    let mut fits = Vec::from_iter(fits);
    fits.sort_unstable_by_key(|it| it.lo);
    fits.dedup_by(|next, kept| {
        let touches = next.lo <= kept.hi.saturating_add(1);
        kept.hi = if touches { kept.hi.max(next.hi) } else { kept.hi };
        touches
    });
    fits
}
