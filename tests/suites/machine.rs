//! What the suites of the machine layer share: assembling, linking, and running on each machine.

use std::path::Path;
use std::process::Command;

use sysi::ir::{Diagnostic, Platform, Sources, Target, Xlen};
use sysi::link::runtime::Runtime;
use sysi::link::{self, Layout, Object};
use sysi::sim;

use crate::support::{CROSS_GCC, Outcome, QEMU_SYSTEM32, QEMU_SYSTEM64, QEMU32, QEMU64, Run, Scratch, Tool};

pub const TARGETS: [Target; 2] = [Target::RV64IM, Target::RV32IM];

/// A number that is often near a power of two, or has long runs of equal bits.
pub fn interesting(random: &mut fastrand::Rng) -> i64 {
    let (any, shift) = (random.i64(..), random.u32(..64));
    match random.u32(..6) {
        0 => random.i64(-3..4),
        1 => (1i64 << [7, 8, 11, 15, 16, 31, 32, 63][random.usize(..8)]).wrapping_add(random.i64(-2..3)),
        2 => any >> shift,
        3 => (any >> shift) << random.u32(..64),
        4 => (any as u64 >> shift) as i64,
        _ => any,
    }
}

/// The object, or each error as `LINE: message`.
pub fn assemble(text: &str, target: Target) -> Result<Object, String> {
    let storage = Default::default();
    let sources = Sources::new(&storage);
    let line =
        |error: &Diagnostic| format!("{}: {}\n", sources.locate(error.span).unwrap().line, error.message);
    link::assemble(sources.add("test.s", text), target).map_err(|errors| errors.iter().map(line).collect())
}

/// Links assembly with the run-time, for a `main` that returns its status.
pub fn executable(text: &str, target: Target, platform: Platform) -> Vec<u8> {
    let runtime = Runtime { target, platform, main_returns_status: true, ..Runtime::default() };
    let objects = [assemble(text, target).unwrap(), runtime.object()];
    link::link(objects, &Layout { target, platform, ..Layout::default() }).unwrap().bytes
}

/// GCC for `target` with these extensions, and no C library.
pub fn gcc(target: Target, extensions: &str) -> Command {
    let (bits, abi) = (target.register_bits(), target.usual_abi());
    let (letters, rest) = extensions.split_at(extensions.find('_').unwrap_or(extensions.len()));
    let mut command = CROSS_GCC.command();
    command.args([format!("-march=rv{bits}{letters}_zicsr_zifencei{rest}"), format!("-mabi={abi}")]);
    command.args(["-nostdlib", "-static", "-fno-pie", "-no-pie", "-Wl,--build-id=none"]);
    command
}

pub fn gnu_assemble(text: &str, target: Target, extensions: &str) -> Vec<u8> {
    let scratch = Scratch::new();
    let (source, object) = (scratch.write("test.s", text), scratch.path("test.o"));
    gcc(target, extensions).args(["-mno-relax", "-c"]).arg(source).arg("-o").arg(&object).succeeds();
    std::fs::read(object).unwrap()
}

pub fn qemu_for(target: Target, platform: Platform) -> Tool {
    match (target.xlen(), platform) {
        (Xlen::X64, Platform::Linux) => QEMU64,
        (Xlen::X32, Platform::Linux) => QEMU32,
        (Xlen::X64, Platform::Virt) => QEMU_SYSTEM64,
        (Xlen::X32, Platform::Virt) => QEMU_SYSTEM32,
    }
}

pub fn qemu_file(file: &Path, target: Target, platform: Platform, input: &[u8]) -> Outcome {
    let mut command = Command::new("timeout");
    command.args(["120", qemu_for(target, platform).name()]);
    if platform == Platform::Virt {
        command.args("-M virt -bios none -display none -monitor none -serial stdio -kernel".split(' '));
    }
    command.arg(file).feed(input)
}

pub fn qemu(elf: &[u8], target: Target, platform: Platform, input: &[u8]) -> Outcome {
    let scratch = Scratch::new();
    let file = scratch.write("program", elf);
    std::fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    qemu_file(&file, target, platform, input)
}

pub fn simulate_with(elf: &[u8], config: sim::Config, input: &[u8]) -> Outcome {
    let config = sim::Config { limit: config.limit.or(Some(2_000_000_000)), ..config };
    let (outcome, stdout) = sim::run_captured(&sim::Program::load(elf).unwrap(), &config, input);
    match outcome.status {
        Ok(status) => Outcome { status: Some(status.into()), stdout, stderr: String::new() },
        Err(fault) => Outcome { status: Some(fault.status.into()), stdout, stderr: fault.diagnostic.message },
    }
}

pub fn simulate(elf: &[u8], input: &[u8]) -> Outcome {
    simulate_with(elf, sim::Config::default(), input)
}
