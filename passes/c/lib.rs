//! From sysi to the part of sysi that C says directly. These passes and `src/output/c` are trusted.
//!
//! Claim: each keeps what the module does, since it replaces a form by others that mean the same. No build proves that.

#![deny(clippy::wildcard_enum_match_arm)]

use sysi_framework::options::Emit;

fn is_on(options: &Options) -> bool {
    options.emit == Emit::C
}

use sysi_framework::Options;

sysi_framework::pipeline! { C;
    pass expand_operators: Sysi -> Sysi, if is_on;
    pass prune_unused: Sysi -> Sysi, if is_on;
    pass order_arguments: Sysi -> Sysi, if is_on;
}
