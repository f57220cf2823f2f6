//! Hash-consed terms, their simplifier, solver processes and the proof cache.
