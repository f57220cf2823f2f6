//! Checks where the hints put the slots: each aligned and inside the frame, and two overlapping only
//! if they do not [clash](Clashes).
//!
//! Claim: putting the slots there changes nothing that the module reads, since no slot is written while
//! another that shares its bytes may yet be read.

use std::ops::Range;

use rustc_hash::FxHashMap;

use sysi_ir::Name;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::Clashes;
use sysi_ir::graph::sysi::{Function, Slot};

/// The stretches of the frame that slots take, in order and apart; or else what the hints do wrong.
pub fn extents(
    function: &Function,
    starts: &FxHashMap<Name, i64>,
    frame_size: u32,
    interfaces: &Interfaces,
) -> Result<Vec<Range<i64>>, String> {
    let mut placed: Vec<(Range<i64>, &Slot)> = Vec::new();
    for slot in &function.slots {
        let Some(&start) = starts.get(&slot.name) else { continue };
        if !(-i64::from(frame_size)..=-i64::from(slot.size)).contains(&start)
            || start % i64::from(slot.align) != 0
        {
            return Err(format!("misalign the slot `{}` or put it outside the frame", slot.name));
        }
        placed.push((start..start + i64::from(slot.size), slot));
    }
    placed.sort_by_key(|(extent, _)| (extent.start, extent.end));
    // Each stretch, with the positions of the slots that lie in it.
    let mut stretches: Vec<(Range<i64>, Range<usize>)> = Vec::new();
    for (at, (extent, _)) in placed.iter().enumerate() {
        match stretches.last_mut().filter(|(stretch, _)| extent.start < stretch.end) {
            Some((stretch, members)) => (stretch.end, members.end) = (stretch.end.max(extent.end), at + 1),
            None => stretches.push((extent.clone(), at..at + 1)),
        }
    }
    let crowded = stretches.iter().filter(|(_, members)| members.len() > 1);
    let sharing: Vec<_> = crowded.flat_map(|(_, members)| &placed[members.clone()]).collect();
    if !sharing.is_empty() {
        let clashes =
            Clashes::among(&sharing.iter().map(|it| it.1).collect::<Vec<_>>(), function, interfaces);
        for (a, (extent, first)) in sharing.iter().enumerate() {
            let mut overlapping = (a + 1..sharing.len()).take_while(|&b| sharing[b].0.start < extent.end);
            if let Some(b) = overlapping.find(|&b| clashes.between(a, b)) {
                return Err(format!(
                    "let the slots `{}` and `{}` overlap while both are in use",
                    first.name, sharing[b].1.name
                ));
            }
        }
    }
    Ok(stretches.into_iter().map(|(stretch, _)| stretch).collect())
}
