//! Layout and the calling convention.
