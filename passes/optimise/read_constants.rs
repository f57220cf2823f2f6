//! `sysi` -> `sysi`: a load from a fixed place in a constant gives its number, if one instruction can make that. Unrolling
//! leaves many such loads of a table.
//!
//!     (datum STEPS ... "\x01\xff") (let v (load i8 const (data-address STEPS) 1))  =>  (let v (const -1))

use rustc_hash::FxHashMap;

use super::edit::each_function;
use sysi_framework::Context;
use sysi_ir::Region;
use sysi_ir::graph::sysi::*;

pub fn run(cx: &Context, module: Module) -> Module {
    // A key must stay where the check of constant time knows it, and one who places a table may mean to patch it.
    let is_plain =
        |data: &&Data| !data.writable && data.attributes.at.is_none() && data.attributes.section.is_none();
    let tables: FxHashMap<_, _> =
        module.data.iter().filter(is_plain).map(|it| (it.name, it.bytes.as_slice())).collect();
    if cx.secrets.borrow().is_used {
        return module;
    }
    each_function(cx, module, |edit| {
        edit.improve_each(|edit, _, op| {
            let &Op::Load(Load { region: Region::Const, address, offset, width, .. }) = op else {
                return None;
            };
            let Op::DataAddress(table) = edit.op(address)? else { return None };
            let bytes = tables
                .get(&table.name)?
                .get(usize::try_from(offset).ok()?..)?
                .get(..width.bytes() as usize)?;
            let value = width.extend(bytes.iter().rev().fold(0, |value, &byte| value << 8 | i64::from(byte)));
            let is_short = (-2048..2048).contains(&value);
            edit.hints.reads_constants |= is_short;
            is_short.then(|| Const { value }.into())
        })
    })
}
