//! The bytes of constants, globals and strings.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Globals;
use sysi_ir::abi::{self, Layouts};
use sysi_ir::graph::blocks::Data;
use sysi_ir::tree::struct_packed::{self as from, Datum};
use sysi_ir::{Bytes, Name, Span, Type};

impl Globals<'_> {
    pub(super) fn data_symbol(&mut self, name: Name) -> Name {
        let (node, name, layouts) = (self.declared[&name], abi::symbol(name), &self.layouts);
        self.data.entry(name).or_insert_with(|| {
            let mut writer = Writer {
                layouts,
                declared: &self.declared,
                bytes: Vec::new(),
                written: FxHashMap::default(),
            };
            writer.write(0, node.ty, node.value);
            Data {
                span: node.span,
                name,
                writable: node.writable,
                attributes: sysi_ir::Attributes { align: None, ..node.attributes },
                size: layouts.size(node.ty),
                align: layouts.full_align(node.ty).max(node.attributes.align.unwrap_or(1)),
                bytes: Bytes::new(writer.bytes),
            }
        });
        name
    }

    pub(super) fn text_symbol(&mut self, span: Span, bytes: Bytes) -> Name {
        let name = abi::text_symbol(bytes);
        self.data.entry(name).or_insert(Data {
            span,
            name,
            writable: false,
            attributes: Default::default(),
            size: bytes.as_slice().len() as u32,
            align: 1,
            bytes,
        });
        name
    }
}

struct Writer<'w, 'a> {
    layouts: &'w Layouts,
    declared: &'w FxHashMap<Name, &'a from::Data<'a>>,
    bytes: Vec<u8>,
    /// Where each constant that is a part of this one was first written.
    written: FxHashMap<Name, Range<usize>>,
}

impl Writer<'_, '_> {
    /// Writes a value at `offset`, which is past what has been written. Zeros at the end are left out.
    fn write(&mut self, offset: u32, ty: Type, value: Datum) {
        let (layouts, start) = (self.layouts, offset as usize);
        match value {
            Datum::Number(number) if number.value != 0 => {
                self.bytes.resize(start, 0);
                self.bytes.extend(&number.value.to_le_bytes()[..layouts.size(ty) as usize]);
            }
            Datum::Parts(node) => layouts
                .parts(ty)
                .zip(node.parts)
                .for_each(|((at, ty), &part)| self.write(offset + at, ty, part)),
            Datum::Same(node) => match self.written.get(&node.name).cloned() {
                Some(first) if first.is_empty() => {}
                Some(first) => {
                    self.bytes.resize(start, 0);
                    self.bytes.extend_from_within(first);
                }
                None => {
                    self.write(offset, ty, self.declared[&node.name].value);
                    self.written.insert(node.name, start..self.bytes.len());
                }
            },
            Datum::Number(_) | Datum::Zero(_) | Datum::Text(_) => {}
        }
    }
}
