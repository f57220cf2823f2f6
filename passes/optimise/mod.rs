//! From sysi to better sysi. `validate` proves each step.

pipeline! { Optimise;
}
