//! Faults that were once found in the compiler. Each folder of `tests/faults` has an input, and a
//! script that says what is expected and checks it.

use std::process::Command;

use crate::support::{BARE_GCC, CROSS_GCC, HOST_CC, QEMU32, QEMU64, Run, SOLVER, Suite, Tool, project};

const TOOLS: [Tool; 7] =
    [BARE_GCC, CROSS_GCC, HOST_CC, QEMU32, QEMU64, Tool::Program("llvm-dwarfdump"), Tool::Program("cvc5")];

pub fn register(suite: &mut Suite) {
    let mut folders: Vec<_> =
        project("tests/faults").read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    folders.sort();
    for folder in folders {
        let (name, check) = (folder.file_name().unwrap().to_str().unwrap(), folder.join("check"));
        let script = std::fs::read_to_string(&check).unwrap();
        let is_named = |tool: &Tool| script.split([' ', '\n', '(']).any(|word| word == tool.name());
        let needs: Vec<_> = TOOLS.into_iter().filter(is_named).chain([SOLVER]).collect();
        suite.test(format!("faults::{name}"), &needs, move || {
            Command::new("bash").arg(check).env("SYSI", env!("CARGO_BIN_EXE_sysi")).succeeds();
        });
    }
}
