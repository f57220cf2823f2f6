//! Joins objects into one, matching each name that one needs with another's definition.

use rustc_hash::FxHashMap;

use super::{Binding, Definition, Object, Symbol};
use crate::ir::{Code, Diagnostic, Name};

/// The result may still have undefined symbols. Of two weak definitions the earlier wins.
pub fn merge(objects: impl IntoIterator<Item = Object>) -> Result<Object, Vec<Diagnostic>> {
    let mut merged = Object::default();
    let mut globals = FxHashMap::<Name, usize>::default();
    let mut errors = Vec::new();
    for object in objects {
        let mut renumbered = Vec::with_capacity(object.symbols.len());
        for mut symbol in object.symbols {
            if let Definition::At { section, .. } = &mut symbol.definition {
                *section += merged.sections.len();
            }
            renumbered.push(match globals.get(&symbol.name) {
                _ if symbol.binding == Binding::Local => merged.add_symbol(symbol),
                Some(&known) => {
                    errors.extend(resolve(&mut merged.symbols[known], symbol).err());
                    known
                }
                None => *globals.entry(symbol.name).or_insert(merged.add_symbol(symbol)),
            });
        }
        for mut section in object.sections {
            section
                .relocations
                .iter_mut()
                .for_each(|relocation| relocation.symbol = renumbered[relocation.symbol]);
            merged.sections.push(section);
        }
    }
    if errors.is_empty() { Ok(merged) } else { Err(errors) }
}

fn resolve(known: &mut Symbol, new: Symbol) -> Result<(), Diagnostic> {
    let strength =
        |symbol: &Symbol| (symbol.definition != Definition::Undefined, symbol.binding == Binding::Global);
    if strength(known) == (true, true) && strength(&new) == (true, true) {
        let error = Diagnostic::error(Code::Link, new.span, format!("`{}` is defined twice", new.name));
        return Err(error.label(known.span, "first defined here"));
    }
    if strength(&new) > strength(known) {
        *known = new;
    }
    Ok(())
}
