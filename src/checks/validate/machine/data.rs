//! Compares the file's constants and globals with the module's, and the rest of it with a file that sysi made.
//!
//! Claim: each datum of the module has its bytes, its alignment and its permissions in the file. Each is
//! compared byte by byte at the place that its symbol gives.

use super::error;
use super::image::{Image, Location};
use sysi_ir::graph::sysi::{Data, Module};
use sysi_ir::{Diagnostic, Span};

pub fn compare(module: &Module, image: &Image) -> Vec<Diagnostic> {
    let (mut errors, mut placed) = (Vec::new(), Vec::new());
    // One with an `at` is no part of the file, and code has its address as a number.
    for datum in module.data.iter().filter(|datum| datum.attributes.at.is_none()) {
        let outcome = match image.symbol(datum.name).map(|symbol| (symbol.location, symbol.is_global)) {
            Some((_, false)) if datum.is_exported() && image.is_object => Err("is not exported"),
            Some((_, true)) if datum.attributes.local => Err("is exported"),
            Some((Location::At(space, start), _)) => {
                placed.extend((datum.size > 0).then_some(((space, start), datum)));
                compare_datum(datum, image, (space, start))
            }
            // Code that names it is rejected.
            None if !(datum.is_exported() && image.is_object) => Ok(()),
            _ => Err("is missing from the file"),
        };
        errors.extend(outcome.err().map(|why| error(datum.span, format!("`{}` {why}", datum.name))));
    }
    placed.sort_by_key(|&(at, _)| at);
    for pair in placed.windows(2) {
        let [((space, start), first), (next, second)] = *pair else { continue };
        if next < (space, start.saturating_add(first.size.into())) && (first.writable || second.writable) {
            errors.push(error(first.span, format!("`{}` overlaps `{}`", first.name, second.name)));
        }
    }
    errors
}

fn compare_datum(datum: &Data, image: &Image, at: (usize, u64)) -> Result<(), &'static str> {
    if datum.size == 0 {
        return Ok(());
    }
    if datum.attributes.noinit && !image.is_object && image.contents(at, datum.size.into()).is_none() {
        // Its bytes may be any, so it needs only room of its own that nothing is loaded into.
        let end = at.1.saturating_add(datum.size.into());
        let is_reserved = image.reserved.iter().any(|room| room.start <= at.1 && end <= room.end);
        let is_apart = image.areas.values().all(|area| end <= area.start || area.start + area.size <= at.1);
        let is_aligned = at.1.is_multiple_of(datum.align.into());
        return if is_reserved && is_apart && is_aligned {
            Ok(())
        } else {
            Err("has no aligned room of its own")
        };
    }
    let (area, bytes) = image.contents(at, datum.size.into()).ok_or("does not lie in what the file loads")?;
    let significant = |bytes: &[u8]| bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let expected = datum.bytes.as_slice();
    if bytes[..significant(bytes)] != expected[..significant(expected)]
        || image.relocations_in(at, datum.size.into()).next().is_some()
    {
        Err("does not hold the module's bytes")
    } else if !at.1.is_multiple_of(datum.align.into()) || area.align < datum.align.into() {
        Err("is misaligned")
    } else if datum.writable != area.is_writable && (datum.writable || !image.is_foreign) {
        Err("lies in memory with the wrong permissions")
    } else {
        Ok(())
    }
}

impl Image<'_> {
    /// The run-time and assembly files are not proved, so a given file must have them exactly as
    /// `own` has, and so must differ from it only within the module's functions.
    pub fn compare_rest(&self, own: &Image, module: &Module) -> Result<(), Diagnostic> {
        let differs = |what: &str| {
            Err(error(
                Span::NONE,
                format!("the file differs from what these sources and options give in {what}"),
            ))
        };
        let shapes = |image: &Image| -> Vec<_> {
            image
                .areas
                .iter()
                .map(|(&at, area)| {
                    (
                        at,
                        area.source,
                        area.size,
                        area.bytes.len(),
                        area.align,
                        area.is_writable,
                        area.is_executable,
                    )
                })
                .collect()
        };
        if (self.is_object, self.entry, self.flags) != (own.is_object, own.entry, own.flags) {
            return differs("its kind, its ABI or its entry point");
        }
        if shapes(self) != shapes(own) || self.symbols != own.symbols || self.reserved != own.reserved {
            return differs("its layout or its symbols");
        }
        let extent = |name| match own.symbol(name).map(|symbol| (symbol.location, symbol.size))? {
            (Location::At(space, start), size) => Some((space, start)..(space, start + size)),
            _ => None,
        };
        let proved: Vec<_> = module.functions.iter().filter_map(|function| extent(function.name)).collect();
        let is_outside = |at: &(usize, u64)| !proved.iter().any(|extent| extent.contains(at));
        let bytes = self.areas.iter().zip(own.areas.values()).flat_map(|((&(space, start), given), own)| {
            (start..)
                .zip(given.bytes.iter().zip(own.bytes))
                .filter(|(_, (a, b))| a != b)
                .map(move |(at, _)| (space, at))
        });
        let relocated = self
            .relocations
            .keys()
            .chain(own.relocations.keys())
            .filter(|at| self.relocations.get(at) != own.relocations.get(at));
        match bytes.chain(relocated.copied()).find(is_outside) {
            Some((_, address)) => {
                differs(&format!("code or data outside the module's functions, at {address:#x}"))
            }
            None => Ok(()),
        }
    }
}
