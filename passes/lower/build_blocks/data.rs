//! The bytes of constants, globals and strings.

use super::Globals;
use crate::abi::{self, Layouts};
use crate::ir::graph::blocks::Data;
use crate::ir::tree::struct_packed::Datum;
use crate::ir::{Bytes, Name, Span, Type};

impl Globals<'_> {
    pub(super) fn data_symbol(&mut self, name: Name) -> Name {
        let (node, name, layouts) = (self.declared[&name], abi::symbol(name), &self.layouts);
        self.data.entry(name).or_insert_with(|| {
            let mut bytes = Vec::new();
            write(layouts, &mut bytes, 0, node.ty, node.value);
            Data {
                span: node.span,
                name,
                writable: node.writable,
                size: layouts.size(node.ty),
                align: layouts.align(node.ty),
                bytes: Bytes::new(bytes),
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
            size: bytes.as_slice().len() as u32,
            align: 1,
            bytes,
        });
        name
    }
}

/// Writes a value at `offset`, which is past what has been written. Zeros at the end are left out.
fn write(layouts: &Layouts, bytes: &mut Vec<u8>, offset: u32, ty: Type, value: Datum) {
    match value {
        Datum::Number(number) if number.value != 0 => {
            bytes.resize(offset as usize, 0);
            bytes.extend(&number.value.to_le_bytes()[..layouts.size(ty) as usize]);
        }
        Datum::Parts(node) => layouts
            .parts(ty)
            .zip(node.parts)
            .for_each(|((at, ty), &part)| write(layouts, bytes, offset + at, ty, part)),
        _ => {}
    }
}
