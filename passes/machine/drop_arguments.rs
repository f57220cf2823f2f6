//! `copies-explicit` -> `copies-explicit`: a call of a local function does not set the argument registers that it never
//! reads. Those are its unused parameters, the ones that `fix-arguments` has made constants, and spare upper halves.
//!
//!     (li a0 1) (li a1 8) (call f (uses a0 a1))  =>  (li a0 1) (call f (uses a0))

use rustc_hash::FxHashMap;

use sysi_framework::Context;
use sysi_ir::Name;
use sysi_ir::machine::Label;
use sysi_ir::machine::copies_explicit::*;
use sysi_ir::machine::liveness::Liveness;
use sysi_riscv::RegSet;

pub fn run(cx: &Context, mut module: Module) -> Module {
    if !super::is_free_of_convention(cx) {
        return module;
    }
    let read = passed(&module);
    for function in &mut module.functions {
        let mut has_dropped = false;
        function.each_instr(|instr| {
            if let Instr::Call(call) = instr
                && let Some(read) = read.get(&call.callee)
            {
                has_dropped |= call.uses.extract_if(.., |reg| !read.contains(*reg)).count() > 0;
            }
        });
        if has_dropped {
            super::remove_dead_code::remove(function);
        }
    }
    module
}

/// For each local function, the registers that its callers must set.
pub fn passed(module: &Module) -> FxHashMap<Name, RegSet> {
    let on_entry = |function: &Function| -> RegSet {
        let liveness = Liveness::new(function, &function.cfg());
        liveness.live_in[Label::ENTRY.index()].iter().filter_map(|var| var.fixed()).collect()
    };
    module.functions.iter().filter(|it| !it.exported).map(|it| (it.name, on_entry(it))).collect()
}
