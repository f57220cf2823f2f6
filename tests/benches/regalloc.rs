//! The figures of every allocator on three programs. Each is run, and its output checked.

#[path = "../suites/allocators/measure.rs"]
mod measure;

use measure::{Measured, dense, read};
use sysi::ir::machine::Traffic;
use sysi::passes::Options;
use sysi::passes::options::Allocator;

fn main() {
    let source = |path: &str| (read(&format!("{path}.sysp")), read(&format!("{path}.out")).into_bytes());
    let programs = [
        ("gcd, 27 registers", source("tests/conformance/programs/gcd"), 27, false),
        ("dense, 5 registers, --no-remat", dense(), 5, true),
        ("dense, 5 registers", dense(), 5, false),
        ("conv-net, 19 registers", source("programs/bench/conv-net"), 19, false),
    ];
    for (title, (text, expected), registers, spill_constants) in programs {
        println!("\n{title}\n");
        println!(
            "| allocator | spill_slots | spill_stores | reloads | pressure_peak | pressure_excess | stores run | reloads run | instructions |"
        );
        println!("{}|", "| --- ".repeat(9));
        for &allocator in Allocator::ALL {
            let options =
                Options { allocator, register_limit: Some(registers), spill_constants, ..Options::default() };
            let measured = Measured::new(&text, options);
            assert_eq!(measured.output, expected, "{title}, {allocator}");
            let sums =
                ["spill_slots", "spill_stores", "reloads"].map(|name| measured.figure(name).sum::<u64>());
            let peaks = ["pressure_peak", "pressure_excess"].map(|name| measured.figure(name).max().unwrap());
            let runs =
                [Traffic::Spill, Traffic::Reload].map(|traffic| measured.executed(traffic).sum::<u64>());
            let cells = sums.into_iter().chain(peaks).chain(runs).chain([measured.instructions]);
            println!("| {allocator} |{}", cells.map(|cell| format!(" {cell} |")).collect::<String>());
        }
    }
}
