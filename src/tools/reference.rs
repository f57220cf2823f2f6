//! `sysi doc`: a reference in Markdown, from a file's comments and contracts. Bodies and private names are left out.

use sysi_sexp::{Kind, Node};

use crate::ir::reader::{self, Flavour};
use crate::ir::{Diagnostic, SourceFile};

const HEADING: [&str; 5] = ["requires", "ensures", "transparent", "opaque", "scrub"];

/// The errors, if the file cannot be read as s-expressions.
pub fn reference(file: &SourceFile) -> Result<String, Vec<Diagnostic>> {
    reader::read(file, Flavour::Source)?;
    let text = &*file.text;
    let nodes = sysi_sexp::read_tolerantly(text, crate::ir::limits::NESTING);
    let hidden = nodes.iter().filter(|node| node.head(text) == Some("private"));
    let hidden: Vec<_> =
        hidden.flat_map(|node| node.code().into_iter().skip(1)).filter_map(|it| it.word(text)).collect();
    let (mut page, mut comment, mut is_first) = (format!("# {}\n", escaped(&file.path)), Vec::new(), true);
    for (at, node) in nodes.iter().enumerate() {
        let is_followed = nodes
            .get(at + 1)
            .is_some_and(|next| text[node.range.end..next.range.start].matches('\n').count() < 2);
        if node.kind == Kind::Comment {
            let starts_line = text[..node.range.start]
                .trim_end_matches([' ', '\t'])
                .chars()
                .next_back()
                .is_none_or(|it| it == '\n');
            let line = text[node.range.clone()]
                .trim_start_matches("#|")
                .trim_end_matches("|#")
                .trim_start_matches(';');
            comment.extend(starts_line.then(|| escaped(line.trim())));
            if is_followed {
                continue;
            }
        }
        let (said, name) = (std::mem::take(&mut comment).join("\n"), name(node, text));
        match name {
            Some(name) if !hidden.contains(&name) => {
                let shown = declaration(node, text);
                let fence =
                    "`".repeat(shown.split(|it| it != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
                let said = if said.is_empty() { said } else { said + "\n\n" };
                page += &format!("\n## {}\n\n{said}{fence}sysp\n{shown}\n{fence}\n", escaped(name));
            }
            None if is_first && !said.is_empty() => page += &format!("\n{said}\n"),
            Some(_) | None => {}
        }
        is_first = false;
    }
    Ok(page)
}

fn name<'t>(node: &Node, text: &'t str) -> Option<&'t str> {
    let declares = !["import", "private", "export", "test", "interrupt"].contains(&node.head(text)?);
    let name = *node.code().get(1).filter(|_| declares)?;
    name.word(text).or_else(|| name.head(text))
}

/// As it is written, but for a body or a value that callers' proofs do not see, or that is long.
fn declaration(node: &Node, text: &str) -> String {
    let (items, whole) = (node.code(), &text[node.range.clone()]);
    let has = |word| items.iter().any(|item| item.head(text) == Some(word));
    let kept = match node.head(text) {
        Some("fn") if !has("transparent") => 4,
        Some("spec") if has("opaque") => 4,
        Some("lemma") => 3,
        Some("const" | "global" | "static") if whole.contains('\n') => 3,
        _ => return whole.into(),
    };
    let end = items[kept.min(items.len()) - 1].range.end;
    let clauses =
        items.iter().skip(kept).filter(|item| item.head(text).is_some_and(|head| HEADING.contains(&head)));
    clauses.fold(text[node.range.start..end].to_owned(), |all, clause| {
        all + "\n  " + &text[clause.range.clone()]
    }) + ")"
}

/// A comment is Markdown, but never HTML.
fn escaped(text: &str) -> String {
    let mut parts: Vec<_> = text.split('`').map(str::to_owned).collect();
    let is_balanced = parts.len() % 2 == 1 && !text.contains("``") && !text.contains("\\`");
    for part in parts.iter_mut().step_by(if is_balanced { 2 } else { 1 }) {
        *part = part.replace('<', "&lt;");
    }
    parts.join("`")
}
