//! The one reader of s-expressions: for source, dumps, editors, dialect specs and the solver's answers.
//! It finds only the structure. What an atom means is up to each of those.
//!
//! Claim: each character is white space, part of a comment, or part of just one token, and lists nest as their brackets
//! do. No check can show that, since every check starts from what was read.

mod outline;
mod tokens;

pub use outline::{Flaw, Kind, Node, read, read_tolerantly};
pub use tokens::{Token, block_comment_length, tokens};
