//! Instructions executed and code size, against C compilers on the C versions in `programs/bench`.
//!
//! `./x bench code [rv32im] [NAME]...`. Both sides run on sysi's simulator, which is the counter.

#[path = "../suites/support.rs"]
mod support;

use std::path::Path;
use std::process::Command;

use object::{Object, ObjectSection, ObjectSymbol, SectionKind};
use support::{CROSS_GCC, Run, Scratch, Tool, files_in, project, sysi};

const CLANG: Tool = Tool::Program("clang");

#[derive(Clone, Copy)]
struct Figures {
    instructions: f64,
    bytes: f64,
}

fn main() {
    let words: Vec<String> = std::env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    let (targets, names): (Vec<_>, Vec<_>) = words.iter().partition(|word| word.starts_with("rv"));
    let target = targets.first().map_or("rv64im", |target| target.as_str());
    let peers: Vec<_> = [CROSS_GCC, CLANG].into_iter().filter(|tool| tool.is_installed()).collect();
    assert_eq!(peers.first(), Some(&CROSS_GCC), "`./x setup` installs the cross compiler");
    let peer_names = ["gcc -O2", "clang -O2"].into_iter().take(peers.len());
    let titles: String = peer_names.map(|peer| format!(" {peer} | ratio | bytes | ratio |")).collect();
    println!("| {target} | sysi | bytes |{titles}\n|{}", " --- |".repeat(3 + 4 * peers.len()));
    let mut ratios = vec![Vec::new(); peers.len()];
    for source in files_in("programs/bench", "sysp") {
        let name = source.file_stem().unwrap().to_str().unwrap();
        if !names.is_empty() && !names.iter().any(|wanted| *wanted == name) {
            continue;
        }
        let ours = with_sysi(&source, target);
        print!("| {name} | {} | {} |", ours.instructions, ours.bytes);
        for (&peer, ratios) in peers.iter().zip(&mut ratios) {
            let theirs = with_c(peer, &source, target);
            let ratio = [ours.instructions / theirs.instructions, ours.bytes / theirs.bytes];
            print!(" {} | {:.2} | {} | {:.2} |", theirs.instructions, ratio[0], theirs.bytes, ratio[1]);
            ratios.push(ratio);
        }
        println!();
    }
    let mean = |ratios: &[[f64; 2]], at: usize| {
        (ratios.iter().map(|it| it[at].ln()).sum::<f64>() / ratios.len() as f64).exp()
    };
    let means: String = ratios
        .iter()
        .map(|ratios| format!(" | {:.3} | | {:.3} |", mean(ratios, 0), mean(ratios, 1)))
        .collect();
    println!("| geometric mean | | |{means}");
}

/// With every check on. The size is that of all the module's functions, the library's too, and their jump tables.
fn with_sysi(source: &Path, target: &str) -> Figures {
    let scratch = Scratch::new();
    let program = scratch.path("program");
    let built =
        sysi().args(["build", "--stats", "--target", target]).arg(source).arg("-o").arg(&program).succeeds();
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);
    Figures { instructions: count(&program, source), bytes: figure(&built.stderr, "code_bytes") }
}

/// The size is that of the C version's own object, without the printing and allocating of `bench.c`.
fn with_c(compiler: Tool, source: &Path, target: &str) -> Figures {
    let scratch = Scratch::new();
    let [own, runtime, program] = ["own.o", "runtime.o", "program"].map(|name| scratch.path(name));
    let flags = |tool: Tool| -> Command {
        let (mut command, abi) = (tool.command(), if target == "rv32im" { "ilp32" } else { "lp64" });
        command.args(["-O2", "-fno-pie", &format!("-march={target}"), &format!("-mabi={abi}")]);
        command.args((tool == CLANG).then(|| format!("--target=riscv{}", &target[2..4])));
        command
    };
    flags(compiler).arg("-c").arg(source.with_extension("c")).arg("-o").arg(&own).succeeds();
    flags(CROSS_GCC)
        .args(["-ffreestanding", "-c"])
        .arg(project("programs/bench/bench.c"))
        .arg("-o")
        .arg(&runtime)
        .succeeds();
    let link = ["-no-pie", "-nostdlib", "-static", "-Wl,-z,separate-code", "-o"];
    flags(CROSS_GCC).args([&own, &runtime]).args(link).arg(&program).succeeds();
    Figures { instructions: count(&program, source), bytes: code_bytes(&own, &program) }
}

/// The object's functions at their size after the linker's relaxation, and its jump tables.
fn code_bytes(own: &Path, program: &Path) -> f64 {
    let [own, program] = [own, program].map(|path| std::fs::read(path).unwrap());
    let [own, program] = [&own, &program].map(|bytes| object::File::parse(&bytes[..]).unwrap());
    let functions =
        own.symbols().filter(|symbol| symbol.kind() == object::SymbolKind::Text && symbol.size() > 0);
    let code: u64 =
        functions.map(|symbol| program.symbol_by_name(symbol.name().unwrap()).unwrap().size()).sum();
    let constants = own.sections().filter(|section| section.kind() == SectionKind::ReadOnlyData);
    let entries: usize = constants.map(|section| section.relocations().count()).sum();
    (code + 4 * entries as u64) as f64
}

fn count(program: &Path, source: &Path) -> f64 {
    let outcome = sysi().args(["sim", "--stats"]).arg(program).succeeds();
    assert_eq!(outcome.stdout, std::fs::read(source.with_extension("out")).unwrap(), "{}", program.display());
    figure(&outcome.stderr, "instructions")
}

fn figure(stats: &str, name: &str) -> f64 {
    stats.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('=')?.parse().ok()).expect(name)
}
