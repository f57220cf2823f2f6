//! Joins objects into one, matching each name that one needs with another's definition.

use rustc_hash::FxHashMap;

use super::{Binding, Definition, Object, Symbol};
use sysi_base::{Code, Diagnostic, Extensions, Name};

/// The result may still have undefined symbols. Of two weak definitions the earlier wins.
pub fn merge(objects: impl IntoIterator<Item = Object>) -> Result<Object, Vec<Diagnostic>> {
    let mut merged = Object::default();
    let mut globals = FxHashMap::<Name, usize>::default();
    let (mut errors, mut commons) = (Vec::new(), Vec::new());
    for object in objects {
        merged.extensions = object.extensions.iter().fold(merged.extensions, Extensions::with);
        let mut renumbered = Vec::with_capacity(object.symbols.len());
        for mut symbol in object.symbols {
            if let Definition::At { section, .. } = &mut symbol.definition {
                *section += merged.sections.len();
            }
            renumbered.push(match globals.get(&symbol.name) {
                _ if symbol.binding == Binding::Local => merged.add_symbol(symbol),
                Some(&known) => {
                    let rival = merged.symbols[known];
                    if rival.binding == Binding::Common && symbol.binding == Binding::Common {
                        commons.extend(symbol.section().map(|section| (known, section)));
                        commons.extend(rival.section().map(|section| (known, section)));
                    }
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
    // The common block that is kept has the strictest alignment of those of its name.
    for (symbol, section) in commons {
        if let Some(kept) = merged.symbols[symbol].section() {
            merged.sections[kept].align = merged.sections[kept].align.max(merged.sections[section].align);
        }
    }
    if errors.is_empty() { Ok(merged) } else { Err(errors) }
}

fn resolve(known: &mut Symbol, new: Symbol) -> Result<(), Diagnostic> {
    let strength = |symbol: &Symbol| {
        let rank = match symbol.binding {
            Binding::Local | Binding::Weak => (0, 0),
            Binding::Common => (1, symbol.size),
            Binding::Global => (2, 0),
        };
        (symbol.definition != Definition::Undefined, rank)
    };
    let is_firm =
        |symbol: &Symbol| symbol.definition != Definition::Undefined && symbol.binding == Binding::Global;
    if is_firm(known) && is_firm(&new) {
        let error = Diagnostic::error(Code::Link, new.span, format!("`{}` is defined twice", new.name));
        return Err(error.label(known.span, "first defined here"));
    }
    if strength(&new) > strength(known) {
        *known = new;
    }
    Ok(())
}
