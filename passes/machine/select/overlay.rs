//! Lets slots that are never in use together share their bytes.

use sysi_ir::abi::Interfaces;
use sysi_ir::graph::{Clashes, sysi};
use sysi_ir::machine::selected::{Overlay, Slot};

/// The work grows with the square of their number, so only this many of the largest take part.
const MOST_SHARING: usize = 2048;

/// Unless `all` may share, only those of temporaries do, so that a debugger sees a variable throughout its scope.
pub fn slots(function: &sysi::Function, interfaces: &Interfaces, all: bool) -> Vec<Slot> {
    let apart = |&sysi::Slot { name, size, align }| Slot { name, size, align, overlay: None };
    let mut slots: Vec<_> = function.slots.iter().map(apart).collect();
    if slots.len() < 2 {
        return slots;
    }
    let mut order: Vec<_> =
        (0..slots.len()).filter(|&at| all || slots[at].name.as_str().starts_with("#slot")).collect();
    order.sort_by_key(|&at| std::cmp::Reverse(slots[at].size));
    order.truncate(MOST_SHARING);
    let sharing: Vec<_> = order.iter().map(|&at| &function.slots[at]).collect();
    let clashes = Clashes::among(&sharing, function, interfaces);
    let (mut depths, mut saves) = (Vec::<std::ops::Range<u64>>::new(), false);
    // Each goes as near to the top as it fits, which leaves the small ones where `sp` reaches them.
    for (at, slot) in sharing.iter().enumerate() {
        let mut taken: Vec<_> =
            (0..at).filter(|&other| clashes.between(at, other)).map(|other| &depths[other]).collect();
        taken.sort_unstable_by_key(|range| range.start);
        let below = |top: u64| {
            let bottom = (top + u64::from(slot.size)).next_multiple_of(slot.align.into());
            bottom - u64::from(slot.size)..bottom
        };
        let overlap = |a: &std::ops::Range<u64>, b: &std::ops::Range<u64>| a.start < b.end && b.start < a.end;
        let place = taken
            .iter()
            .fold(below(0), |place, other| if overlap(&place, other) { below(other.end) } else { place });
        saves |= depths.iter().any(|other| overlap(&place, other));
        depths.push(place);
    }
    for (&at, depth) in order.iter().zip(depths).filter(|_| saves) {
        slots[at].overlay = depth.end.try_into().ok().map(|depth| Overlay { depth });
    }
    slots
}
