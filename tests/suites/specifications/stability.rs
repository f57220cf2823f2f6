//! No verdict changes when variables are renamed, independent forms change places, and the solver has
//! another seed. `STABILITY=N` tries N such changes of each program.

use std::collections::BTreeSet;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use fastrand::Rng;
use sysi::ir::syntax::{SpecialOp, builtin_names};
use sysi::smt::Solver;
use sysi_sexp::{Kind, Node};

use crate::prove::{errors, provable};
use crate::support::{SOLVER, Scratch, Suite, cases, files_in};

const BATCHES: usize = 6;

pub fn register(suite: &mut Suite) {
    for batch in 0..BATCHES {
        suite.test(format!("specifications::stability::{batch}"), &[SOLVER], move || {
            let others = ["programs/challenges", "tests/conformance/reject", "tests/prove"]
                .map(|it| files_in(it, "sysp"));
            for path in [provable(), others.concat()].concat().into_iter().skip(batch).step_by(BATCHES) {
                (1..=cases("STABILITY", 1)).for_each(|seed| keeps_its_verdict(&path, seed));
            }
        });
    }
}

fn keeps_its_verdict(path: &Path, seed: u64) {
    let (text, scratch) = (std::fs::read_to_string(path).unwrap(), Scratch::new());
    let (nodes, flaws) = sysi_sexp::read(&text, 1000);
    let marked: BTreeSet<_> =
        text.lines().filter_map(|line| Some(line.split_once("; reject: ")?.1.trim().to_owned())).collect();
    // These say nothing of proofs, and may depend on names or on order.
    if !flaws.is_empty() || marked.contains("syntax") || marked.contains("name") {
        return;
    }
    let mut mixer = Mixer {
        text: &text,
        variables: variables(&nodes, &text),
        random: Rng::with_seed(seed),
        directory: path.parent().unwrap(),
    };
    let mut declarations: Vec<_> =
        nodes.iter().filter(|it| it.kind == Kind::List).map(|it| mixer.written(it)).collect();
    mixer.random.shuffle(&mut declarations);
    let real = Solver::find(None).unwrap().path;
    let solver = scratch.write(
        "z3",
        format!(
            "#!/bin/sh\nexec '{}' smt.random_seed={seed} sat.random_seed={seed} \"$@\"\n",
            real.display()
        ),
    );
    std::fs::set_permissions(&solver, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mixed = scratch.write("a.sysp", declarations.join("\n"));
    let found: BTreeSet<_> = errors(&mixed, &["--no-cache", "--solver", solver.to_str().unwrap()])
        .into_iter()
        .map(|it| it.1)
        .collect();
    assert_eq!(found, marked, "{} with seed {seed}:\n{}", path.display(), declarations.join("\n"));
}

fn all(node: &Node) -> Vec<&Node> {
    [node].into_iter().chain(node.items.iter().flat_map(all)).collect()
}

/// The names of variables that are the name of nothing else.
fn variables<'t>(nodes: &[Node], text: &'t str) -> BTreeSet<&'t str> {
    let (mut bound, mut others) = (
        BTreeSet::new(),
        builtin_names().chain(SpecialOp::ALL.iter().map(|it| it.as_str())).collect::<BTreeSet<_>>(),
    );
    for declaration in nodes {
        if !matches!(declaration.head(text), Some("fn" | "lemma" | "spec")) {
            others.extend(all(declaration).into_iter().filter_map(|it| it.word(text)));
            continue;
        }
        others.extend(
            declaration.code().get(1).into_iter().flat_map(|it| all(it)).filter_map(|it| it.word(text)),
        );
        for node in all(declaration) {
            match (node.head(text), &node.code()[..]) {
                (Some("let" | "ghost"), [_, name, ..]) => bound.extend(name.word(text)),
                (Some("for" | "forall" | "exists"), [_, range, ..]) => bound.extend(range.head(text)),
                (Some("." | "is"), [.., last]) => others.extend(last.word(text)),
                (Some("match"), [_, _, cases @ ..]) => others.extend(
                    cases
                        .iter()
                        .flat_map(|it| it.code().first().copied())
                        .flat_map(all)
                        .filter_map(|it| it.word(text)),
                ),
                _ => {}
            }
        }
    }
    let is_called = |name: &str| {
        text.contains(&format!("({name})")) || ["result", "self", "sum", "print", "exit"].contains(&name)
    };
    bound.into_iter().filter(|name| !others.contains(name) && !is_called(name)).collect()
}

struct Mixer<'t> {
    text: &'t str,
    variables: BTreeSet<&'t str>,
    random: Rng,
    directory: &'t Path,
}

impl Mixer<'_> {
    fn words(&self, node: &Node) -> Vec<&str> {
        all(node).into_iter().filter_map(|it| it.word(self.text)?.split('.').next()).collect()
    }

    /// Two clauses of a kind, or two `let`s that only compute and that do not name each other.
    fn commute(&self, a: &Node, b: &Node) -> bool {
        let is_plain = |node: &Node| {
            let heads = [
                "let", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "as", "wrap", "get", "len", "min",
                "max",
            ];
            node.code().last().is_some_and(|it| {
                it.word(self.text).is_none_or(|word| word.starts_with(|c: char| c.is_ascii_digit()))
            }) && all(node).into_iter().all(|it| {
                it.kind != Kind::List || it.head(self.text).is_some_and(|head| heads.contains(&head))
            })
        };
        let names = |a: &Node, b: &Node| self.words(a).get(1).is_none_or(|name| self.words(b).contains(name));
        match (a.head(self.text), b.head(self.text)) {
            (Some("let"), Some("let")) => is_plain(a) && is_plain(b) && !names(a, b) && !names(b, a),
            (Some(kind @ ("requires" | "ensures" | "invariant")), Some(other)) => kind == other,
            _ => false,
        }
    }

    fn written(&mut self, node: &Node) -> String {
        let (written, mut items) = (&self.text[node.range.clone()], node.code());
        if node.kind != Kind::List {
            let (root, fields) = written.split_at(written.find('.').unwrap_or(written.len()));
            let is_variable = node.word(self.text).is_some() && self.variables.contains(root);
            return if is_variable {
                format!("v{}{fields}", root.chars().rev().collect::<String>() + "_")
            } else {
                written.to_owned()
            };
        } else if node.head(self.text) == Some("import") && !written.contains("\"std/") {
            return written.replacen('"', &format!("\"{}/", self.directory.display()), 1);
        }
        for at in 1..items.len() {
            if self.commute(items[at - 1], items[at]) && self.random.u32(0..3) > 0 {
                items.swap(at - 1, at);
            }
        }
        format!("({})", items.into_iter().map(|item| self.written(item)).collect::<Vec<_>>().join(" "))
    }
}
