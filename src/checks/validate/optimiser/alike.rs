//! Lets a call of one function stand for a call of another.
//!
//! Claim: if each function of a table has the shape of its replacement, once the calls of both have gone through the
//! table, then each does what its replacement does. That follows by induction on the depth of calls.

use rustc_hash::FxHashMap;
use sysi_ir::Name;
use sysi_ir::abi::Interfaces;
use sysi_ir::graph::sysi::{Function, Instr};

use super::Functions;

pub struct Alike(FxHashMap<Name, Name>);

impl Alike {
    pub fn proved(
        table: FxHashMap<Name, Name>,
        functions: &Functions,
        interfaces: &Interfaces,
    ) -> Option<Alike> {
        let alike = Alike(table);
        let shape =
            |name: &Name| functions.get(name)?.shape(interfaces.get(*name)?, |callee| alike.get(callee));
        let is_same = |(one, other)| shape(one).is_some_and(|one| Some(one) == shape(other));
        alike.0.iter().all(is_same).then_some(alike)
    }

    fn get(&self, name: Name) -> Name {
        self.0.get(&name).copied().unwrap_or(name)
    }

    pub fn redirect(&self, function: &Function) -> Function {
        let mut function = function.clone();
        for block in &function.blocks {
            for instr in &mut function.instrs[block.body] {
                if let Instr::Call(call) = instr {
                    call.callee = self.get(call.callee);
                }
            }
        }
        function
    }
}
