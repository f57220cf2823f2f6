//! Moves values between words and memory.

use smallvec::smallvec;

use super::*;
use sysi_ir::Width;

/// A value to start a function with. What it does not give is zero.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    /// A `bool` is 0 or 1.
    Number(i128),
    Fields(Vec<Input>),
    /// An array, a buffer or cells, with some of its elements by index.
    Sequence {
        length: u64,
        known: Vec<(u64, Input)>,
    },
}

/// The number that a word stands for.
pub(super) fn number(word: i64, ty: Type) -> i128 {
    if let Type::Float(format) = ty {
        format.word().wrap(word.into())
    } else if ty.scalar().is_some_and(|ty| ty.is_signed()) {
        word.into()
    } else {
        (word as u64).into()
    }
}

impl<'a> Interpreter<'a, '_, '_> {
    pub(super) fn new_cell(&mut self, span: Span, ty: Type) -> Run<Cell> {
        Ok(Cell { ty, address: self.world.push(span, self.layouts.size(ty))? })
    }

    pub(super) fn load(&mut self, span: Span, address: i64, width: Width) -> Run<i64> {
        self.world.memory.load(address, width).ok_or_else(|| Halt::bad_access(span, address).into())
    }

    pub(super) fn store(&mut self, span: Span, address: i64, width: Width, word: i64) -> Run<()> {
        self.world.memory.store(address, width, word).ok_or_else(|| Halt::bad_access(span, address).into())
    }

    pub(super) fn bytes(&mut self, span: Span, address: i64, size: u32) -> Run<&mut [u8]> {
        self.world.memory.bytes(address, size as usize).ok_or_else(|| Halt::bad_access(span, address).into())
    }

    pub(super) fn read(&mut self, span: Span, Cell { ty, address }: Cell) -> Run {
        Ok(match ty {
            _ if ty.is_aggregate() => to_words(self.bytes(span, address, self.layouts.size(ty))?),
            _ if ty.is_pair() => {
                let length = self.load(span, address + i64::from(Layouts::LENGTH_OFFSET), Width::I64)?;
                smallvec![self.load(span, address, self.layouts.width(Type::Address))?, length]
            }
            _ => smallvec![self.load(span, address, self.layouts.width(ty))?],
        })
    }

    pub(super) fn write(&mut self, span: Span, Cell { ty, address }: Cell, words: &[i64]) -> Run<()> {
        if ty.is_aggregate() || ty.is_pair() {
            let target = self.bytes(span, address, self.layouts.size(ty))?;
            target
                .chunks_mut(8)
                .zip(words)
                .for_each(|(chunk, word)| chunk.copy_from_slice(&word.to_le_bytes()[..chunk.len()]));
            return Ok(());
        }
        self.store(span, address, self.layouts.width(ty), words[0])
    }

    pub(super) fn zero(&self, ty: Type) -> Words {
        smallvec![0; self.layouts.size(ty).div_ceil(8) as usize]
    }

    pub(super) fn construct(&mut self, node: &New<'a>) -> Run {
        let mut bytes = vec![0; self.layouts.size(node.ty) as usize];
        for ((offset, ty), &part) in
            self.layouts.parts(node.ty).collect::<Vec<_>>().into_iter().zip(node.parts)
        {
            if let Expr::Zero(_) = part {
                continue;
            }
            let part = self.expr(part)?.into_iter().flat_map(i64::to_le_bytes);
            bytes[offset as usize..][..self.layouts.size(ty) as usize]
                .iter_mut()
                .zip(part)
                .for_each(|(to, byte)| *to = byte);
        }
        Ok(to_words(&bytes))
    }

    /// A constant or a global, which is made when it is first named.
    pub(super) fn data(&mut self, span: Span, name: Name) -> Run<Cell> {
        if let Some(&cell) = self.data.get(&name) {
            return Ok(cell);
        }
        let (decl, ty) = (self.decls[&name], self.decls[&name].data_type().expect("valid data"));
        let cell = Cell { ty, address: self.world.data(span, self.layouts.size(ty), &[])? };
        self.data.insert(name, cell);
        match decl {
            Decl::Const(&Const { value, .. }) | Decl::Global(&Global { value, .. }) => {
                self.expr(value).and_then(|words| self.write(span, cell, &words))?
            }
            Decl::Data(node) => self.write_datum(span, cell, node.value)?,
            _ => {}
        }
        Ok(cell)
    }

    pub(super) fn text(&mut self, span: Span, bytes: Bytes) -> Run<[i64; 2]> {
        let length = bytes.as_slice().len();
        if !self.texts.contains_key(&bytes) {
            self.texts.insert(bytes, self.world.data(span, length as u32, bytes.as_slice())?);
        }
        Ok([self.texts[&bytes], length as i64])
    }

    /// The positions of the members that an enum has now, after its tag.
    fn present(&mut self, cell: Cell) -> Option<std::ops::Range<usize>> {
        let variants = Some(self.layouts.variants(cell.ty)).filter(|all| !all.is_empty())?;
        let (_, ty) = self.layouts.parts(cell.ty).next()?;
        let tag = self.world.memory.load(cell.address, self.layouts.width(ty))?;
        Some(
            sysi_ir::Variant::with_fields(variants)
                .find(|(it, _)| it.code == tag as u64)
                .map_or(0..0, |(_, own)| own),
        )
    }

    pub(super) fn has_field(&mut self, whole: Cell, name: Name) -> bool {
        let (Some(own), Type::Struct(owner)) = (self.present(whole), whole.ty) else { return true };
        name == sysi_ir::Variant::TAG
            || self.layouts.fields(owner)[own].iter().any(|field| field.name == name)
    }

    /// Of an enum, the tag and the fields of its variant.
    pub(super) fn parts(&mut self, cell: Cell) -> Vec<Cell> {
        let all = self.all_parts(cell);
        self.present(cell).map_or_else(|| all.clone(), |own| [&all[..1], &all[own]].concat())
    }

    pub(super) fn all_parts(&self, Cell { ty, address }: Cell) -> Vec<Cell> {
        self.layouts.parts(ty).map(|(offset, ty)| Cell { ty, address: address + i64::from(offset) }).collect()
    }

    fn write_datum(&mut self, span: Span, cell: Cell, datum: Datum) -> Run<()> {
        match datum {
            // The fields of an enum's other variants are zeros, and lie over those that it has.
            Datum::Zero(_) | Datum::Number(DatumNumber { value: 0 }) => Ok(()),
            Datum::Number(number) => self.write(span, cell, &[number.value as i64]),
            Datum::Text(text) => self.text(span, text.bytes).and_then(|pair| self.write(span, cell, &pair)),
            Datum::Same(node) => {
                let words = self.data(span, node.name).and_then(|constant| self.read(span, constant))?;
                self.write(span, cell, &words)
            }
            Datum::Parts(node) => self
                .all_parts(cell)
                .into_iter()
                .zip(node.parts)
                .try_for_each(|(part, &datum)| self.write_datum(span, part, datum)),
        }
    }

    pub(super) fn write_input(&mut self, span: Span, cell: Cell, input: &Input) -> Run<()> {
        match input {
            _ if self.meant(cell.ty) != cell.ty => {
                _ = self.set_ghost(cell, Some(self.meaning_from(input, self.meant(cell.ty))));
                Ok(())
            }
            Input::Number(number) => self.write(span, cell, &[*number as i64]),
            Input::Fields(fields) => {
                for (at, (part, input)) in self.all_parts(cell).into_iter().zip(fields).enumerate() {
                    if at == 0 || self.present(cell).is_none_or(|own| own.contains(&at)) {
                        self.write_input(span, part, input)?;
                    }
                }
                Ok(())
            }
            Input::Sequence { length, known } => {
                if cell.ty.is_pair() {
                    self.allocate(span, cell.ty, *length as i64)
                        .and_then(|pair| self.write(span, cell, &pair))?;
                }
                let all = self.elements(span, cell)?;
                known.iter().filter(|(at, _)| at < length).try_for_each(|(at, input)| {
                    self.write_input(span, self.element(cell.ty, all[0], *at as i64), input)
                })
            }
        }
    }

    /// The address of the first element of an array, buffer or cells, and their number.
    pub(super) fn elements(&mut self, span: Span, cell: Cell) -> Run<[i64; 2]> {
        match cell.ty {
            Type::Array(_, length) => Ok([cell.address, length.into()]),
            _ => self.read(span, cell).map(|pair| [pair[0], pair[1]]),
        }
    }

    pub(super) fn element(&self, container: Type, first: i64, index: i64) -> Cell {
        let ty = container.element().expect("a valid container");
        Cell { ty, address: first.wrapping_add(index.wrapping_mul(self.layouts.size(ty).into())) }
    }

    pub(super) fn allocate(&mut self, span: Span, ty: Type, length: i64) -> Run {
        if !(0..=sysi_ir::types::MAX_LEN).contains(&length) {
            return Err(broken(
                Code::Bounds,
                span,
                format!("the length {length} is not between 0 and `max-len`"),
            ));
        }
        Ok(smallvec![self.world.allocate(span, length, self.element(ty, 0, 1).address)?, length])
    }

    pub(super) fn free(&mut self, span: Span, cell: Cell) -> Run<()> {
        if !cell.ty.is_pair() {
            let owning = if self.layouts.is_owning(cell.ty) { self.parts(cell) } else { Vec::new() };
            return owning.into_iter().try_for_each(|part| self.free(span, part));
        }
        let [first, length] = self.elements(span, cell)?;
        if let Type::Cells(_) = cell.ty {
            (0..length).try_for_each(|index| self.free(span, self.element(cell.ty, first, index)))?;
        }
        Ok(self.world.release(span, first)?)
    }
}

fn to_words(bytes: &[u8]) -> Words {
    bytes.chunks(8).map(|chunk| chunk.iter().rfold(0, |word, &byte| word << 8 | i64::from(byte))).collect()
}
