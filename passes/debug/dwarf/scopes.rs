//! The entries within a function: parameters, a block for each variable, and inlined calls.

use std::collections::BTreeMap;
use std::ops::Range;

use gimli::write::{self, Address, AttributeValue, LocationList, RangeList, UnitEntryId};

use super::types::{named, typed};
use super::{Describer, locations};
use crate::code::Described;
use crate::point::{Scope, ScopeId};
use sysi_ir::{Name, Span};
use sysi_machine::encode::Listing;

impl Describer<'_, '_> {
    pub(super) fn set_place(
        &mut self,
        entry: UnitEntryId,
        span: Span,
        [file, line, column]: [gimli::DwAt; 3],
    ) {
        let Some(place) = self.locate(span) else { return };
        let entry = self.dwarf.unit.get_mut(entry);
        entry.set(file, AttributeValue::FileIndex(Some(place.0)));
        entry.set(line, AttributeValue::Udata(place.1));
        entry.set(column, AttributeValue::Udata(place.2));
    }

    pub(super) fn set_declared(&mut self, entry: UnitEntryId, span: Span) {
        self.set_place(
            entry,
            span,
            [gimli::DW_AT_decl_file, gimli::DW_AT_decl_line, gimli::DW_AT_decl_column],
        );
    }

    /// A function's name, place and result.
    pub(super) fn subprogram(&mut self, name: Name, span: Span) -> UnitEntryId {
        let name_value = (gimli::DW_AT_name, AttributeValue::String(name.as_str().into()));
        let entry = self.types().add(None, gimli::DW_TAG_subprogram, [name_value]);
        self.set_declared(entry, span);
        let Some((_, signature)) = self.replay.declared.get(&name) else { return entry };
        let result = signature.result.has_value().then(|| typed(self.types().of(signature.result)));
        // A parameter is described as what it stands for, which is not how a debugger would pass it.
        let is_plain = signature.params.iter().all(|it| it.mode == sysi_ir::Mode::Value && !it.ty.is_pair());
        let calls = if is_plain {
            (gimli::DW_AT_prototyped, AttributeValue::FlagPresent)
        } else {
            (gimli::DW_AT_calling_convention, AttributeValue::CallingConvention(gimli::DW_CC_nocall))
        };
        result
            .into_iter()
            .chain([calls])
            .for_each(|(name, value)| self.dwarf.unit.get_mut(entry).set(name, value));
        entry
    }

    /// What the inlined calls of a function have in common.
    fn origin(&mut self, name: Name) -> UnitEntryId {
        if !self.origins.contains_key(&name) {
            let entry = self.subprogram(name, self.replay.declared.get(&name).map_or(Span::NONE, |it| it.0));
            self.dwarf
                .unit
                .get_mut(entry)
                .set(gimli::DW_AT_inline, AttributeValue::Inline(gimli::DW_INL_inlined));
            self.origins.insert(name, entry);
        }
        self.origins[&name]
    }

    pub(super) fn scopes(
        &mut self,
        function: UnitEntryId,
        listing: &Listing,
        described: &Described,
        address: &mut impl FnMut(u64) -> Address,
    ) {
        // A scope's number is above its parent's.
        let (scopes, mut extents) = (&self.replay.scopes, BTreeMap::<ScopeId, Vec<Range<u64>>>::new());
        for (line, row) in listing.lines.iter().zip(&described.rows) {
            for scope in scopes.chain(row.scope) {
                let extent = extents.entry(scope).or_default();
                match extent.last_mut() {
                    Some(last) if last.end == line.offset => last.end += line.size,
                    _ => extent.push(line.offset..line.offset + line.size),
                }
            }
        }
        let mut entries = BTreeMap::<ScopeId, UnitEntryId>::new();
        for (&id, extent) in &extents {
            let (parent, scope) = scopes.get(id);
            let outer = parent.map_or(function, |it| entries[&it]);
            let tag = match scope {
                Scope::Function(_, Some(_)) => Some(gimli::DW_TAG_inlined_subroutine),
                Scope::Variable { is_param: false, .. } => Some(gimli::DW_TAG_lexical_block),
                Scope::Function(_, None) | Scope::Variable { .. } => None,
            };
            let entry = tag.map_or(outer, |tag| {
                let ranges = extent
                    .iter()
                    .map(|it| write::Range::StartEnd { begin: address(it.start), end: address(it.end) });
                let ranges = self.dwarf.unit.ranges.add(RangeList(ranges.collect()));
                self.types().add(
                    Some(outer),
                    tag,
                    [(gimli::DW_AT_ranges, AttributeValue::RangeListRef(ranges))],
                )
            });
            entries.insert(id, entry);
            match scope {
                Scope::Function(_, None) => {}
                Scope::Function(name, Some(call)) => {
                    let origin = self.origin(name);
                    self.dwarf
                        .unit
                        .get_mut(entry)
                        .set(gimli::DW_AT_abstract_origin, AttributeValue::UnitRef(origin));
                    self.set_place(
                        entry,
                        call,
                        [gimli::DW_AT_call_file, gimli::DW_AT_call_line, gimli::DW_AT_call_column],
                    );
                }
                Scope::Variable { name, ty, span, is_param } => {
                    let known = described.locations.get(&id).into_iter().flatten();
                    let located = known
                        .filter_map(|(range, it)| Some((range, locations::expression(it, &self.symbols)?)));
                    let list: Vec<_> = located
                        .map(|(range, data)| write::Location::StartEnd {
                            begin: address(range.start),
                            end: address(range.end),
                            data,
                        })
                        .collect();
                    let location = (!list.is_empty()).then(|| {
                        (
                            gimli::DW_AT_location,
                            AttributeValue::LocationListRef(
                                self.dwarf.unit.locations.add(LocationList(list)),
                            ),
                        )
                    });
                    let tag = if is_param { gimli::DW_TAG_formal_parameter } else { gimli::DW_TAG_variable };
                    let attributes = [named(name), typed(self.types().of(ty))].into_iter().chain(location);
                    let variable = self.types().add(Some(entry), tag, attributes);
                    self.set_declared(variable, span);
                }
            }
        }
    }
}
