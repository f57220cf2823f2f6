//! What a function is, apart from what it and its parts are called and where they were written.
//!
//! Claim: two functions of one shape do the same, if the callees that they have under one name do. A shape has every
//! instruction, and all that a caller may rely on. Only spans go, and values and regions are renamed one to one.

use rustc_hash::FxHashMap;

use super::sysi::*;
use super::{Interface, Label, Value};
use crate::ir::{Attributes, Mode, Name, Privilege, Region, Span, Type};

/// The bounds of a word of a call, and how it is lent.
type Passed = ((i64, i64), Option<Mode>);

#[derive(PartialEq, Hash)]
pub struct Shape {
    declared: (Privilege, Attributes, bool),
    words: [Vec<Passed>; 2],
    extents: (Vec<Option<(u32, u32)>>, Option<u32>),
    slots: Vec<(u32, u32)>,
    blocks: Vec<(Vec<Value>, Vec<Instr>, Terminator)>,
}

impl Eq for Shape {}

impl Function {
    /// `None` if it is not well formed.
    pub fn shape(&self, interface: &Interface, callee: impl Fn(Name) -> Name) -> Option<Shape> {
        let names = interface.convention.lent().map(|it| it.name).chain(self.slots.iter().map(|it| it.name));
        let (mut regions, mut values) = (FxHashMap::default(), FxHashMap::default());
        for (at, name) in names.enumerate() {
            regions.insert(name, Name::new(&at.to_string())).is_none().then_some(())?;
        }
        for (value, number) in self.each_value().zip(0..) {
            values.insert(value, Value(number)).is_none().then_some(())?;
        }
        let renumber = |value: &mut Value| values.get(value).map(|&number| *value = number);
        let rename = |name: &mut Name| regions.get(name).map(|&position| *name = position);
        let mut blocks = Vec::new();
        for at in 0..self.blocks.len() as u32 {
            let Block { mut params, mut body, mut end, .. } = self.copy_block(Label(at));
            params.iter_mut().chain(end.operands_mut()).try_for_each(renumber)?;
            let (Terminator::Jump(Jump { span, .. })
            | Terminator::Br(Br { span, .. })
            | Terminator::Switch(Switch { span, .. })
            | Terminator::Return(Return { span, .. })
            | Terminator::Unreachable(Unreachable { span })) = &mut end;
            *span = Span::NONE;
            for instr in &mut body {
                instr.operands_mut().into_iter().try_for_each(renumber)?;
                instr.results_mut().iter_mut().try_for_each(renumber)?;
                for region in instr.regions_mut() {
                    if let Region::Named(name) = region {
                        rename(name)?;
                    }
                }
                if let Instr::Let(Let { op: Op::SlotAddress(slot), .. }) = instr {
                    rename(&mut slot.name)?;
                } else if let Instr::Call(call) = instr {
                    call.callee = callee(call.callee);
                }
                let (Instr::Let(Let { span, .. })
                | Instr::Store(Store { span, .. })
                | Instr::Copy(Copy { span, .. })
                | Instr::Clear(Clear { span, .. })
                | Instr::DeviceStore(DeviceStore { span, .. })
                | Instr::Call(Call { span, .. })) = instr;
                *span = Span::NONE;
            }
            blocks.push((params, body, end));
        }
        let passed = |word: &crate::abi::Word| (word.range, word.lent.map(|lent| lent.mode));
        let words = [&interface.convention.arguments, &interface.convention.results];
        Some(Shape {
            declared: (self.mode, self.attributes, self.signature.result == Type::Never),
            words: words.map(|words| words.iter().map(passed).collect()),
            extents: (interface.extents.clone(), interface.result_size),
            slots: self.slots.iter().map(|slot| (slot.size, slot.align)).collect(),
            blocks,
        })
    }
}
