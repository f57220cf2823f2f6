//! From sysi to machine code. `validate` proves the bytes against the module.

pipeline! { Machine;
}
