//! Runs each `tests/golden/PASS/NAME.in` through its pass, and compares all that is printed with
//! `NAME.out`. `BLESS=1 cargo test --test golden` writes the `.out` files instead.
//!
//! An input may start with `; options: FLAGS`. Those in `invalid/` go through the validator alone.

use std::path::Path;
use std::process::Command;

fn golden(path: &Path) -> datatest_stable::Result<()> {
    let directory = path.parent().ok_or("no directory")?;
    let pass = directory.file_name().ok_or("no pass")?.to_string_lossy();
    let input = std::fs::read_to_string(path)?;
    let options = input.lines().next().and_then(|line| line.strip_prefix("; options:")).unwrap_or_default();

    let mut command = Command::new(env!("CARGO_BIN_EXE_sysi"));
    match &*pass {
        "parse" => command.arg("--dump-after=parse"),
        "invalid" => command.arg("opt"),
        _ => command.args(["opt", "--pass", &pass]),
    };
    command.arg(path.file_name().ok_or("no file")?).args(options.split_whitespace());
    let output = command.args(["--message-format", "short", "--no-cache"]).current_dir(directory).output()?;
    let printed = String::from_utf8([output.stdout, output.stderr].concat())?;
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
