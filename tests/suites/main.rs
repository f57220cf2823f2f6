//! One binary for all suites, so that the library is linked once. Filter by name:
//! `cargo test --test suites -- conformance::`.

mod allocators;
mod assembler;
mod attributes;
mod back_end;
mod boards;
mod c;
mod debugging;
mod devices;
mod docs;
mod explore;
mod fallback;
mod faults;
mod files;
mod flash;
mod format;
mod halves;
mod handlers;
mod hardware;
mod instructions;
mod interop;
mod kernel;
mod lsp;
mod machine;
mod objects;
mod optimiser;
mod pipeline;
mod proofs;
mod prove;
mod random;
mod recheck;
mod refine;
mod report;
mod routines;
mod rules;
mod signatures;
mod simulator;
mod support;
mod svd;
mod targets;
mod terms;
mod validate;

fn main() -> std::process::ExitCode {
    let mut suite = support::Suite::default();
    // One line a suite, each with a `pub fn register(suite: &mut Suite)`.
    prove::register(&mut suite);
    refine::register(&mut suite);
    proofs::register(&mut suite);
    report::register(&mut suite);
    halves::register(&mut suite);
    random::register(&mut suite);
    validate::register(&mut suite);
    terms::register(&mut suite);
    rules::register(&mut suite);
    recheck::register(&mut suite);
    fallback::register(&mut suite);
    instructions::register(&mut suite);
    assembler::register(&mut suite);
    simulator::register(&mut suite);
    allocators::register(&mut suite);
    back_end::register(&mut suite);
    objects::register(&mut suite);
    debugging::register(&mut suite);
    boards::register(&mut suite);
    hardware::register(&mut suite);
    faults::register(&mut suite);
    interop::register(&mut suite);
    routines::register(&mut suite);
    targets::register(&mut suite);
    flash::register(&mut suite);
    attributes::register(&mut suite);
    devices::register(&mut suite);
    handlers::register(&mut suite);
    svd::register(&mut suite);
    kernel::register(&mut suite);
    signatures::register(&mut suite);
    c::register(&mut suite);
    optimiser::register(&mut suite);
    pipeline::register(&mut suite);
    files::register(&mut suite);
    docs::register(&mut suite);
    explore::register(&mut suite);
    format::register(&mut suite);
    lsp::register(&mut suite);
    suite.run()
}
