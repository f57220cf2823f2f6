//! Which bytes of each parameter, result and datum are secret, for the check of the instructions.
//!
//! Claim: every secret byte is listed. Where there are too many parts they are merged, which only calls more bytes
//! secret.

use rustc_hash::FxHashMap;
use sysi_ir::abi::hardware::Instruction;
use sysi_ir::abi::secrets::{Holding, Secrets, Signature};
use sysi_ir::abi::{self, Layouts};
use sysi_ir::tree::bytewise::*;
use sysi_ir::{Name, Type};

/// A holding with more parts than this is taken as one.
const MOST_PARTS: usize = 64;

pub fn note(secrets: &mut Secrets, layouts: &Layouts, program: Program) {
    let mut holdings = Holdings { layouts, structs: FxHashMap::default() };
    layouts.structs().for_each(|(name, _)| holdings.add(name));
    let signature = |params: &[Param], result| Signature {
        params: params.iter().map(|param| holdings.of(param.ty)).collect(),
        result: holdings.of(result),
    };
    secrets.is_used = true;
    for decl in program.decls {
        match *decl {
            Decl::Fn(node) => {
                _ = secrets
                    .routines
                    .insert(abi::function_symbol(node.name), signature(node.params, node.result))
            }
            Decl::Extern(node) if Instruction::of_symbol(node.name).is_none() => {
                secrets.routines.insert(abi::symbol(node.name), signature(node.params, node.result));
            }
            Decl::Const(&Const { name, ty, .. }) | Decl::Global(&Global { name, ty, .. }) => {
                secrets.data.insert(abi::symbol(name), holdings.of(ty));
            }
            Decl::Extern(_) | Decl::Struct(_) | Decl::SpecFn(_) | Decl::Lemma(_) => {}
        }
    }
}

struct Holdings<'t> {
    layouts: &'t Layouts,
    structs: FxHashMap<Name, Holding>,
}

impl Holdings<'_> {
    /// For each struct, after those that it holds.
    fn add(&mut self, name: Name) {
        let (mut all, size) = (Holding::default(), self.layouts.size(Type::Struct(name)));
        all.secret.extend(self.layouts.concealed(Type::Struct(name)).map(|_| 0..size));
        for field in self.layouts.fields(name) {
            let (own, moved) = (self.of(field.ty), |it: std::ops::Range<u32>| {
                it.start + field.offset..it.end + field.offset
            });
            all.secret.extend(own.secret.into_iter().map(moved));
            all.buffers.extend(own.buffers.into_iter().map(|(bytes, element)| (moved(bytes), element)));
        }
        self.structs.insert(
            name,
            if all.secret.len() + all.buffers.len() > MOST_PARTS { spread(all, size) } else { all },
        );
    }

    fn of(&self, ty: Type) -> Holding {
        match (ty, ty.element().filter(|&element| self.layouts.holds_secrets(element))) {
            (Type::Struct(name), _) => self.structs[&name].clone(),
            (Type::Array(..), Some(element)) => spread(self.of(element), self.layouts.size(ty)),
            (_, Some(element)) => {
                Holding { secret: Vec::new(), buffers: vec![(0..Layouts::LENGTH_OFFSET, self.of(element))] }
            }
            (_, None) => Holding::default(),
        }
    }
}

/// The same things, anywhere in so many bytes.
fn spread(holding: Holding, size: u32) -> Holding {
    let mut buffers = Vec::new();
    for (_, element) in holding.buffers {
        let part = (0..size, element);
        buffers.extend((!buffers.contains(&part)).then_some(part));
    }
    Holding { secret: Vec::from_iter(holding.secret.first().map(|_| 0..size)), buffers }
}
