//! From source to `checked`: names, types, ownership and frames. These passes are trusted.
//!
//! Claim: if no error is reported, the source keeps the language's rules, and `checked` means what it does and has each
//! of its obligations. No check can show that, since the checks start from `checked`. So each pass makes one rewrite
//! that its header states, and the interpreter, which runs a program before and after each, tests it.
//!
//! A pass that finds an error in one declaration rejects it and goes on, so that one run reports
//! the errors of all declarations.

#![deny(clippy::wildcard_enum_match_arm)]
#![expect(clippy::duplicate_mod, reason = "`pieces` is compiled once for each dialect that is built with it")]

mod constant;
mod fits;
pub mod path;

pub mod parse;

sysi_framework::pipeline! { Front;
    pass load_imports: Surface -> Linked;
    pass resolve_names: Linked -> Resolved;
    pass infer_types: Resolved -> Typed;
    pass attach_invariants: Typed -> Guarded;
    pass expand_try: Guarded -> Untried;
    pass expand_match: Untried -> Switched;
    pass check_coverage: Switched -> Covered;
    pass expand_switch: Covered -> Unswitched;
    pass expand_enums: Unswitched -> Tagged;
    pass expand_numbers: Tagged -> Arithmetic;
    pass expand_equality: Arithmetic -> Partwise;
    pass expand_free: Partwise -> Emptied;
    pass expand_bytes: Emptied -> Bytewise;
    pass check_secrets: Bytewise -> Declassified;
    pass eval_consts: Declassified -> Evaluated;
    pass expand_defer: Evaluated -> Undeferred;
    pass expand_borrows: Undeferred -> Unborrowed;
    pass desugar_forms: Unborrowed -> Core;
    pass desugar_for: Core -> DesugaredFor;
    pass check_ownership: DesugaredFor -> MovesExplicit;
    pass infer_frames: MovesExplicit -> Checked;
}
