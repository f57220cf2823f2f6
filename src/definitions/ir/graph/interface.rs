//! What a module's signatures say about its functions' words and the memory that they are lent.
//!
//! Claim: an extent is given only for an object that the caller keeps for the whole call, so not for a `shared` one. A
//! call may change all that it is lent but as `ref`, the heap and the globals.

use rustc_hash::FxHashMap;

use super::forms;
use crate::abi::{Convention, DeclaresStructs, Layouts, Passing, Signed};
use crate::ir::graph::sysi::{Module, Signature};
use crate::ir::{Mode, Name, Region, Target, Type};

#[derive(Clone, Debug, PartialEq, Hash)]
pub struct Interface {
    pub convention: Convention,
    /// For each argument word that points at one whole object, which stays readable until the
    /// function returns, its size and alignment.
    pub extents: Vec<Option<(u32, u32)>>,
    /// The size of a result that is written where the first argument points.
    pub result_size: Option<u32>,
}

/// The interface of every function and extern.
pub struct Interfaces(FxHashMap<Name, Interface>);

impl Interface {
    fn new(layouts: &Layouts, signature: &Signature, is_local: bool) -> Interface {
        let convention =
            if is_local { Convention::local(layouts, signature) } else { Convention::of(layouts, signature) };
        let mut extents = vec![None; convention.arguments.len()];
        for (param, (passing, words)) in signature.params.iter().zip(&convention.params) {
            if matches!(passing, Passing::Address | Passing::Copy) && param.mode != Mode::Shared {
                extents[words.start] = Some((layouts.size(param.ty), layouts.align(param.ty)));
            }
        }
        let result_size = (convention.result == Passing::Copy).then(|| layouts.size(signature.result));
        Interface { convention, extents, result_size }
    }

    /// Whether the region is part of the memory of the globals.
    pub fn is_shared(&self, region: Region) -> bool {
        region == Region::Shared
            || self
                .convention
                .lent()
                .any(|lent| lent.mode == Mode::Shared && region == Region::Named(lent.name))
    }

    /// The regions that a call may change, given those that it lends.
    pub fn changes<'a>(&'a self, lends: &'a [Region]) -> impl Iterator<Item = Region> + 'a {
        let lent = self.convention.lent().zip(lends).filter(|(lent, _)| lent.mode != Mode::Ref);
        lent.map(|(_, &region)| region).chain([Region::Heap, Region::Shared])
    }
}

impl Interfaces {
    pub fn of(module: &Module) -> Interfaces {
        let layouts = Layouts::of_module(module);
        let externs = module.externs.iter().map(|node| (node.name, &node.signature, false));
        let all =
            externs.chain(module.functions.iter().map(|node| (node.name, &node.signature, !node.exported)));
        Interfaces(
            all.map(|(name, signature, is_local)| (name, Interface::new(&layouts, signature, is_local)))
                .collect(),
        )
    }

    pub fn get(&self, name: Name) -> Option<&Interface> {
        self.0.get(&name)
    }
}

impl std::ops::Index<Name> for Interfaces {
    type Output = Interface;

    fn index(&self, name: Name) -> &Interface {
        &self.0[&name]
    }
}

impl<D, E, F> DeclaresStructs for forms::Module<forms::Struct<forms::Member>, D, E, F> {
    fn target(&self) -> Target {
        self.target
    }

    fn structs(
        &self,
    ) -> impl Iterator<Item = (Name, crate::ir::Attributes, impl Iterator<Item = (Name, Type)>)> {
        self.structs
            .iter()
            .map(|it| (it.name, it.attributes, it.members.iter().map(|member| (member.name, member.ty))))
    }
}

impl Signed for forms::Signature<forms::Param> {
    fn params(&self) -> impl Iterator<Item = (Mode, Name, Type)> {
        self.params.iter().map(|param| (param.mode, param.name, param.ty))
    }

    fn result(&self) -> Type {
        self.result
    }
}
