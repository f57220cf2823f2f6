//! From source to `checked`: names, types, ownership and frames. These passes are trusted.
//!
//! A pass that finds an error in one declaration rejects it and goes on, so that one run reports
//! the errors of all declarations.

#![deny(clippy::wildcard_enum_match_arm)]

pub mod constant;
mod habits;
pub mod path;

pub mod parse;

sysi_framework::pipeline! { Front;
    pass load_imports: Surface -> Linked;
    pass resolve_names: Linked -> Resolved;
    pass infer_types: Resolved -> Typed;
    pass eval_consts: Typed -> Evaluated;
    pass expand_defer: Evaluated -> Undeferred;
    pass expand_borrows: Undeferred -> Unborrowed;
    pass desugar_forms: Unborrowed -> Core;
    pass desugar_for: Core -> DesugaredFor;
    pass check_ownership: DesugaredFor -> MovesExplicit;
    pass infer_frames: MovesExplicit -> Checked;
}
