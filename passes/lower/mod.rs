//! From `checked` to the sysi IR. `refine` proves the result against the source.

pipeline! { Lower;
}
