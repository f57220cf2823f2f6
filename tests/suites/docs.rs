//! The examples of the manual are run, and its generated parts are up to date.
//!
//! A block marked `sysp` must be proved, or with `reject CODE` fail that way. A block whose mark has
//! a file's name is saved under it. In a `console` block each `$` line is run, and the lines after it
//! must appear in its output, in order. A block after `<!-- file: PATH -->` or
//! `<!-- output: COMMAND -->` is that file or that output, and `BLESS=1` rewrites it.

use std::path::Path;
use std::process::Command;

use sysi::ir::Code;
use sysi::passes::{self, Stage};

use crate::prove::stem;
use crate::support::{
    CROSS_GCC, HOST_CC, Outcome, QEMU_SYSTEM64, QEMU64, Run, SOLVER, Scratch, Suite, files_in, project, sysi,
};

pub fn register(suite: &mut Suite) {
    for page in files_in("docs", "md").into_iter().chain([project("README.md")]) {
        let needs = [SOLVER, HOST_CC, CROSS_GCC, QEMU64, QEMU_SYSTEM64];
        suite.test(format!("docs::page::{}", stem(&page)), &needs, move || run_page(&page));
    }
    suite.test("docs::trusted_lines", &[], trusted_lines);
    suite.test("docs::claims", &[], claims);
    suite.test("docs::passes", &[], passes_page);
    suite.test("docs::every_code_is_explained", &[], every_code_is_explained);
}

fn keep_current(page: &Path, wanted: &str) {
    if std::env::var_os("BLESS").is_some() {
        return std::fs::write(page, wanted).unwrap();
    }
    assert!(
        std::fs::read_to_string(page).unwrap() == wanted,
        "{page:?} is out of date; `./x bless` rewrites it"
    );
}

/// The table is the command's. So that a small edit need not change it, a figure may lag by a twentieth.
fn trusted_lines() {
    let (page, table) =
        (project("docs/trust.md"), Command::new(project("tests/trusted.sh")).succeeds().text());
    let text = std::fs::read_to_string(&page).unwrap();
    let start = text.find("| part | where | lines |").unwrap();
    let written = &text[start..=start + text[start..].find("\n\nAlso trusted").unwrap()];
    let is_near = |(old, new): (&str, &str)| match (old.trim().parse::<u32>(), new.trim().parse::<u32>()) {
        (Ok(old), Ok(new)) => old.abs_diff(new) <= 50.max(new / 20),
        _ => old == new,
    };
    let is_current = written.lines().count() == table.lines().count()
        && written.split('|').zip(table.split('|')).all(is_near);
    if !is_current || std::env::var_os("BLESS").is_some() {
        keep_current(&page, &text.replace(written, &table));
    }
}

/// Each trusted file of the definitions, the front end and the checks opens with what it establishes.
fn claims() {
    let files = Command::new(project("tests/trusted.sh")).arg("--files").succeeds().text();
    let reasons = |path: &&str| {
        path.ends_with(".rs")
            && ["src/definitions/", "passes/", "src/checks/"].iter().any(|it| path.starts_with(it))
    };
    let files = Vec::from_iter(files.lines().filter(reasons).filter(|path| !path.starts_with("passes/c/")));
    let has_claim =
        |path| passes::header(&std::fs::read_to_string(project(path)).unwrap()).contains("\nClaim: ");
    assert!(files.contains(&"src/checks/prove/lib.rs"));
    assert_eq!(Vec::from_iter(files.into_iter().filter(|&path| !has_claim(path))), [""; 0]);
}

fn shell(scratch: &Scratch, command: &str) -> Outcome {
    let beside = Path::new(env!("CARGO_BIN_EXE_sysi")).parent().unwrap().display();
    let mut shell = Command::new("sh");
    shell
        .args(["-c", command])
        .current_dir(scratch.path(""))
        .env("PATH", format!("{beside}:{}", std::env::var("PATH").unwrap()));
    shell.envs(sysi().get_envs().filter_map(|(name, value)| Some((name, value?)))).outcome()
}

fn run_page(page: &Path) {
    let (scratch, text) = (Scratch::new(), std::fs::read_to_string(page).unwrap());
    for directory in ["programs", "passes"] {
        std::os::unix::fs::symlink(project(directory), scratch.path(directory)).unwrap();
    }
    let mut parts: Vec<String> = text.split("\n```").map(String::from).collect();
    for at in (1..parts.len()).step_by(2) {
        let block = parts[at].clone();
        let (mark, body) = block.split_once('\n').unwrap_or((&block, ""));
        let comment =
            parts[at - 1].lines().last().and_then(|line| line.strip_prefix("<!-- ")?.strip_suffix(" -->"));
        match comment.and_then(|comment| comment.split_once(": ")) {
            Some(("file", path)) => {
                parts[at] = format!("{mark}\n{}", std::fs::read_to_string(project(path)).unwrap().trim_end())
            }
            Some(("output", command)) => {
                parts[at] = format!("{mark}\n{}", shell(&scratch, command).expect_status(0).text().trim_end())
            }
            _ => run_block(&scratch, &mark.split(' ').collect::<Vec<_>>(), body),
        }
    }
    keep_current(page, &parts.join("\n```"));
    for prose in parts.iter().step_by(2) {
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for link in links.filter(|link| !link.contains("://")) {
            assert!(page.parent().unwrap().join(link).exists(), "the link to `{link}` is broken");
        }
    }
}

fn run_block(scratch: &Scratch, mark: &[&str], body: &str) {
    mark.iter().find(|word| word.contains('.')).inspect(|name| _ = scratch.write(name, format!("{body}\n")));
    match mark {
        ["sysp", rest @ ..] => {
            let outcome = sysi().args(["check", "-"]).current_dir(scratch.path("")).feed(body.as_bytes());
            match rest {
                [.., "reject", code] => outcome.expect_status(1).expect_stderr(&format!("error[{code}]")),
                _ => outcome.expect_status(0),
            };
        }
        ["console"] => {
            for step in format!("\n{body}").split("\n$ ").skip(1) {
                let (command, expected) = step.split_once('\n').unwrap_or((step, ""));
                let outcome = shell(scratch, &format!("exec 2>&1; {command}"));
                let output = outcome.text();
                assert_eq!(
                    outcome.status == Some(0),
                    !expected.contains("error["),
                    "`{command}` gave:\n{output}"
                );
                let mut rest = output.as_str();
                for part in expected.lines().flat_map(|line| line.split("...")) {
                    rest = rest
                        .split_once(part.trim())
                        .unwrap_or_else(|| panic!("`{command}` does not print `{part}`:\n{output}"))
                        .1;
                }
            }
        }
        _ => {}
    }
}

fn passes_page() {
    let page = project("docs/passes.md");
    let mut text = std::fs::read_to_string(&page).unwrap().split("\n## ").next().unwrap().to_owned();
    let source = |path: &str| passes::header(&std::fs::read_to_string(project(path)).unwrap());
    let entry = |name: &str, description: String, dialect: Option<sysi::ir::Dialect>| {
        let paragraph = |text: &str| {
            if text.starts_with(' ') { format!("```text\n{text}\n```\n\n") } else { format!("{text}\n\n") }
        };
        let spec = dialect
            .map_or(String::new(), |dialect| format!("```lisp\n{}\n```\n\n", dialect.info().spec.trim_end()));
        format!("### {name}\n\n{}{spec}", description.split("\n\n").map(paragraph).collect::<String>())
    };
    let mut seen = std::collections::BTreeSet::new();
    for &stage in Stage::ALL {
        text += &format!("\n## {stage}\n\n{}\n\n", source(&format!("passes/{stage}/lib.rs")));
        if stage == Stage::Front {
            text += &entry("parse", source("passes/front/parse.rs"), Some(sysi::ir::Dialect::Surface));
        }
        for pass in passes::all().into_iter().filter(|pass| pass.stage == stage) {
            let dialect = (pass.input != pass.output && seen.insert(format!("the dialect {}", pass.output)))
                .then_some(pass.output);
            text.extend(
                seen.insert(pass.name.clone()).then(|| entry(&pass.name, pass.description(), dialect)),
            );
        }
        if stage == Stage::Machine {
            text += &entry("encode", source("passes/machine/encode.rs"), None);
        }
        text.pop();
    }
    keep_current(&page, &text);
}

fn every_code_is_explained() {
    let listed = sysi().arg("explain").succeeds().text();
    assert_eq!(listed.lines().count(), Code::ALL.len());
    for code in Code::ALL {
        let text = sysi().args(["explain", code.as_str()]).succeeds().text();
        let examples = text.split("\n\n").filter(|paragraph| paragraph.starts_with("    ")).count();
        assert!(text.starts_with(&format!("error[{code}]")) && examples >= 2, "{text}");
    }
    sysi().args(["explain", "overflw"]).outcome().expect_status(2).expect_stderr("did you mean `overflow`");
}
