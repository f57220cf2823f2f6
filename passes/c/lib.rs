//! From sysi to the part of sysi that C says directly. These passes and `src/c` are trusted.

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
