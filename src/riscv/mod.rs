//! The instruction table, and the encoder and decoder that read it.
