//! The functions that the lowering calls on its own, and the symbols of twins and gates.
//!
//! Claim: the lowering and `refine` mean the same functions, since both name them from here. No program can declare one
//! of these symbols.

use super::function_symbol;
use sysi_base::{Code, Name, Privilege, Type};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Function {
    pub symbol: &'static str,
    /// All are passed by value.
    pub params: &'static [(&'static str, Type)],
    pub result: Type,
}

/// `void *sysp_alloc(int64_t count, int64_t size)`: zeroed memory, or it does not return.
pub const ALLOC: Function = Function {
    symbol: "sysp_alloc",
    params: &[("count", Type::I64), ("size", Type::I64)],
    result: Type::Address,
};
pub const FREE: Function =
    Function { symbol: "sysp_free", params: &[("pointer", Type::Address)], result: Type::Unit };
pub const IRQ_SAVE: Function = Function { symbol: "sysp_irq_save", params: &[], result: Type::Address };
pub const IRQ_RESTORE: Function =
    Function { symbol: "sysp_irq_restore", params: &[("state", Type::Address)], result: Type::Unit };
pub const USER_ATOMIC_BEGIN: Function = Function { symbol: "sysp_user_atomic_begin", ..IRQ_SAVE };
pub const USER_ATOMIC_END: Function = Function { symbol: "sysp_user_atomic_end", ..IRQ_RESTORE };
pub const ALL: [Function; 6] = [ALLOC, FREE, IRQ_SAVE, IRQ_RESTORE, USER_ATOMIC_BEGIN, USER_ATOMIC_END];

/// The helper that the lowering adds: it frees each cell's buffer in order, and then the cells.
pub const CELLS_FREE: Function =
    Function { symbol: "sysi_cells_free", params: &[("cells", Type::Cells(&Type::U8))], result: Type::Unit };

/// The calls that enter and leave `atomic`.
pub fn atomic(privilege: Privilege) -> (Function, Function) {
    match privilege {
        Privilege::Kernel => (IRQ_SAVE, IRQ_RESTORE),
        Privilege::User => (USER_ATOMIC_BEGIN, USER_ATOMIC_END),
    }
}

pub fn twin_symbol(source: Name) -> Name {
    Name::new(&format!("sysp_kernel_{}", function_symbol(source)))
}

pub fn gate_symbol(gate: Name) -> Name {
    Name::new(&format!("sysp_gate_{}", function_symbol(gate)))
}

/// Starts the names of the functions that built-in forms such as `copy` stand for.
pub const BUILT_IN_PREFIX: &str = "sysi:";

/// The code for breaking a callee's `requires`.
pub fn requires_code(callee: Name) -> Code {
    if callee.as_str().starts_with(BUILT_IN_PREFIX) { Code::Bounds } else { Code::Requires }
}

/// The exit status of a compiled test whose first `expect` fails. The others count on from there.
pub const FIRST_EXPECTATION: usize = 140;

/// Whether the symbol is one of the run-time's. Those use no floating-point register, so a handler that calls one need save none.
pub fn is_integer_only(symbol: sysi_base::Name) -> bool {
    let symbol = symbol.as_str();
    ["sysp_", "sysi_"].iter().any(|prefix| symbol.starts_with(prefix))
        || ["memcpy", "memmove", "memset"].contains(&symbol)
}
