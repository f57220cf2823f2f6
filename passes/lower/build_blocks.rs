//! `struct-packed` -> `blocks`: expression trees become instructions in basic blocks, and names
//! become symbols.
//!
//!     (if c a b)  =>  (br c b1 b2)   b1: ... (jump (b3 a))   b2: ... (jump (b3 b))   b3 (v): ...
//!
//! An arm that returned does not jump to the join. Variables are still read and set by name.

mod data;
mod function;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use sysi_framework::Context;
use sysi_ir::abi::{self, Convention, Layouts};
use sysi_ir::graph::FORMAT_VERSION;
use sysi_ir::graph::blocks::*;
use sysi_ir::tree::struct_packed as from;
use sysi_ir::{Name, Type};

/// What each function needs to know of the rest of the program.
struct Globals<'a> {
    layouts: Layouts,
    callees: FxHashMap<Name, Callee>,
    declared: FxHashMap<Name, &'a from::Data<'a>>,
    /// The globals, and the constants and strings that code names, by symbol.
    data: IndexMap<Name, Data>,
}

struct Callee {
    symbol: Name,
    /// `None` if it does not return.
    results: Option<usize>,
}

pub fn run<'a>(_: &Context<'a>, program: from::Program<'a>) -> Module {
    let (layouts, (callees, declared, data)) = (Layouts::of_module(&program), Default::default());
    let (mut globals, mut structs, mut externs) =
        (Globals { layouts, callees, declared, data }, Vec::new(), Vec::new());
    for &decl in program.decls {
        match decl {
            from::Decl::Struct(node) => {
                let members =
                    node.members.iter().map(|member| Member { name: member.name, ty: member.ty }).collect();
                structs.push(Struct {
                    span: node.span,
                    name: node.name,
                    attributes: node.attributes,
                    members,
                });
            }
            from::Decl::Data(node) => {
                globals.declared.insert(node.name, node);
                node.writable.then(|| globals.data_symbol(node.name));
            }
            from::Decl::Fn(node) => globals.declare(
                node.name,
                abi::function_symbol(node.name),
                &signature(node.params, node.result),
            ),
            from::Decl::Extern(node) => {
                let declared = Extern {
                    span: node.span,
                    name: abi::symbol(node.name),
                    signature: signature(node.params, node.result),
                };
                globals.declare(node.name, declared.name, &declared.signature);
                externs.push(declared);
            }
        }
    }
    let build = |decl: &from::Decl<'a>| {
        if let from::Decl::Fn(node) = decl { Some(function::build(&mut globals, node)) } else { None }
    };
    let functions = program.decls.iter().filter_map(build).collect();
    Module {
        version: FORMAT_VERSION,
        target: program.target,
        structs,
        data: globals.data.into_values().collect(),
        externs,
        functions,
    }
}

fn signature(params: &[from::Param], result: Type) -> Signature {
    Signature {
        params: params
            .iter()
            .map(|param| Param { mode: param.mode, name: param.name, ty: param.ty })
            .collect(),
        result,
    }
}

impl Globals<'_> {
    fn declare(&mut self, name: Name, symbol: Name, signature: &Signature) {
        let results =
            (signature.result != Type::Never).then(|| Convention::of(&self.layouts, signature).results.len());
        self.callees.insert(name, Callee { symbol, results });
    }
}
