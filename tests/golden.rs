//! Runs each `tests/golden/PASS/NAME.in` through its pass, and compares all that is printed with
//! `NAME.out`. `BLESS=1 cargo test --test golden` writes the `.out` files instead.
//!
//! An input may start with `; options: FLAGS`. Those in `invalid/` go through the validator alone.

use std::path::Path;
use std::process::Command;

use object::SectionKind::{Metadata, Note, Other, Text, Unknown};
use object::{Object, ObjectSection, ObjectSymbol};
use sysi::ir::Target;
use sysi::riscv::{decode_first, length_of};

/// An object's loaded sections: each instruction or byte, and the relocations at it.
fn listing(bytes: &[u8]) -> datatest_stable::Result<String> {
    let (file, mut text) = (object::File::parse(bytes)?, String::new());
    let target = Target::parse(if file.is_64() { "rv64gc" } else { "rv32gc" })?;
    for section in
        file.sections().filter(|section| !matches!(section.kind(), Metadata | Other | Note | Unknown))
    {
        text += &format!("{}: {} bytes, aligned to {}\n", section.name()?, section.size(), section.align());
        let (data, mut at) = (section.data()?, 0);
        while at < data.len() {
            let inst = decode_first(&data[at..], target).filter(|_| section.kind() == Text);
            let end = inst.map_or(data.len(), |_| at + length_of(data[at]) as usize);
            let hex: String = data[at..end].iter().map(|byte| format!("{byte:02x}")).collect();
            let mut line = format!(
                "{at:4x}  {hex:8}  {:24}",
                inst.map_or(String::new(), |inst| inst.aliased().to_string())
            );
            for (_, relocation) in section.relocations().filter(|&(offset, _)| offset == at as u64) {
                let object::RelocationFlags::Elf { r_type } = relocation.flags() else { continue };
                line += &format!(" relocation {}", r_type.0);
                if let object::RelocationTarget::Symbol(index) = relocation.target() {
                    let symbol = file.symbol_by_index(index)?;
                    line += &format!(" to {} at {:x};", symbol.name()?.trim(), symbol.address());
                }
            }
            (text, at) = (text + line.trim_end() + "\n", end);
        }
    }
    Ok(text)
}

fn golden(path: &Path) -> datatest_stable::Result<()> {
    let directory = path.parent().ok_or("no directory")?;
    let pass = directory.file_name().ok_or("no pass")?.to_string_lossy();
    let input = std::fs::read_to_string(path)?;
    let options = input.lines().next().and_then(|line| line.strip_prefix("; options:")).unwrap_or_default();

    let mut command = Command::new(env!("CARGO_BIN_EXE_sysi"));
    match &*pass {
        "parse" => command.arg("--dump-after=parse"),
        "encode" => command.args(["build", "--emit", "obj", "-o", "-"]),
        "invalid" => command.arg("opt"),
        _ => command.args(["opt", "--pass", &pass]),
    };
    command.arg(path.file_name().ok_or("no file")?).args(options.split_whitespace());
    let output = command.args(["--message-format", "short", "--no-cache"]).current_dir(directory).output()?;
    let stdout = if pass == "encode" { listing(&output.stdout)?.into_bytes() } else { output.stdout };
    let printed = String::from_utf8([stdout, output.stderr].concat())?;
    match (output.status.code(), pass == "invalid") {
        (Some(1), _) | (Some(0), false) => {}
        (status, _) => return Err(format!("the exit status is {status:?}:\n{printed}").into()),
    }

    let expected = path.with_extension("out");
    if std::env::var_os("BLESS").is_some() {
        return Ok(std::fs::write(expected, printed)?);
    }
    let wanted =
        std::fs::read_to_string(&expected).map_err(|error| format!("{}: {error}", expected.display()))?;
    if printed == wanted {
        return Ok(());
    }
    let difference = similar::TextDiff::from_lines(&wanted, &printed);
    Err(format!("the output changed; `BLESS=1` accepts it\n{}", difference.unified_diff()).into())
}

datatest_stable::harness! {
    { test = golden, root = "tests/golden", pattern = r"\.in$" },
}
