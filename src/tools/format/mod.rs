//! `sysi fmt`. The writer's line breaks stay, and a line that is too long gets more. Indentation
//! and spacing are set, and closing brackets join the line before. Only white space ever changes.

use crate::ir::reader::{self, Flavour};
use crate::ir::{Diagnostic, SourceFile, Unit};
use sysi_sexp::{Kind, Node};

const WIDTH: usize = 100;

/// The errors, if the file cannot be read as s-expressions.
pub fn format(file: &SourceFile) -> Result<String, Vec<Diagnostic>> {
    reader::read(file, if Unit::is_dump(file) { Flavour::Dump } else { Flavour::Source })?;
    let mut formatter = Formatter { text: &file.text, out: String::new(), column: 0 };
    let mut end = 0;
    for node in &sysi_sexp::read_tolerantly(&file.text, crate::ir::limits::NESTING) {
        match formatter.breaks(end, node) {
            _ if formatter.out.is_empty() => {}
            0 if node.kind == Kind::Comment => formatter.gap(end, node),
            breaks => formatter.new_line(breaks, 0),
        }
        formatter.node(node, Role::Form);
        end = node.range.end;
    }
    Ok(if formatter.out.is_empty() { formatter.out } else { formatter.out + "\n" })
}

/// For a form with a body, how many operands come before it.
fn header_length(head: &str) -> Option<usize> {
    Some(match head {
        "do" | "defer" => 0,
        "enum" | "match" | "for-down" | "test" | "assert" | "sum" | "ghost-set" => 1,
        "type" => 2,
        "struct" | "when" | "while" | "for" | "atomic" | "forall" | "exists" => 1,
        "let" | "ghost" | "set" | "new" | "device" | "interrupt" => 1,
        "bits" => 0,
        "const" | "global" | "static" | "dma" | "region" | "mmio" | "lemma" | "put" => 2,
        "fn" | "extern" | "spec" => 3,
        _ => return None,
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Form,
    /// Of a `cond`.
    Arm,
    /// Of a `match`.
    Case,
}

struct Formatter<'t> {
    text: &'t str,
    out: String,
    column: usize,
}

impl Formatter<'_> {
    fn write(&mut self, text: &str) {
        self.out += text;
        self.column = text
            .rsplit_once('\n')
            .map_or(self.column + text.chars().count(), |(_, last)| last.chars().count());
    }

    /// At most one blank line is kept.
    fn new_line(&mut self, breaks: usize, indent: usize) {
        self.write(&format!("{}{:indent$}", "\n".repeat(breaks.clamp(1, 2)), ""));
    }

    fn breaks(&self, from: usize, next: &Node) -> usize {
        self.text[from..next.range.start].matches('\n').count()
    }

    /// As many spaces as were written, which keeps comments and tables in their columns.
    fn gap(&mut self, from: usize, next: &Node) {
        self.write(&" ".repeat(self.text[from..next.range.start].chars().count().max(1)));
    }

    fn is_line_comment(&self, node: &Node) -> bool {
        self.text[node.range.clone()].starts_with(';')
    }

    /// `None` if it is written on several lines.
    fn width(&self, node: &Node) -> Option<usize> {
        let written = &self.text[node.range.clone()];
        match node.items.last() {
            _ if node.kind != Kind::List => (!written.contains('\n')).then(|| written.chars().count()),
            None => Some(2),
            Some(last) if self.is_line_comment(last) => None,
            Some(_) if node.items.windows(2).any(|pair| self.breaks(pair[0].range.end, &pair[1]) > 0) => None,
            Some(_) => node.items.iter().try_fold(1, |width, item| Some(width + 1 + self.width(item)?)),
        }
    }

    fn node(&mut self, node: &Node, role: Role) {
        match node.kind {
            Kind::List => self.list(node, role),
            _ => self.write(self.text[node.range.clone()].trim_end()),
        }
    }

    fn list(&mut self, list: &Node, role: Role) {
        let (start, text) = (self.column, self.text);
        let head = list.items.first().and_then(|first| first.word(text)).filter(|_| role == Role::Form);
        let header = head.and_then(header_length);
        let first_break = 1 + header.unwrap_or(usize::from(head.is_some()));
        let is_too_long = self.width(list).is_some_and(|width| start + width > WIDTH);
        let is_stacked =
            is_too_long && list.items.iter().skip(first_break).any(|item| item.kind == Kind::List);
        let (mut indent, mut end, mut after_comment) =
            (start + if head.is_some() || role == Role::Case { 2 } else { 1 }, list.range.start + 1, false);
        self.write(&text[list.range.start..end]);
        for (at, item) in list.items.iter().enumerate() {
            let is_pushed = || {
                let overflows = |width| self.column + 1 + width > WIDTH && indent + width <= WIDTH;
                at >= first_break
                    && item.kind != Kind::Comment
                    && (is_stacked || self.width(item).is_some_and(overflows))
            };
            match self.breaks(end, item) {
                _ if at == 0 => {}
                0 if !is_pushed()
                    && (item.kind == Kind::Comment
                        || head == Some("new") && item.kind == Kind::Atom && at > 2) =>
                {
                    self.gap(end, item)
                }
                0 if !is_pushed() => {
                    self.write(" ");
                    if at == 1 && head.is_some() && header.is_none() {
                        indent = self.column;
                    }
                }
                breaks => self.new_line(breaks, indent),
            }
            match head {
                Some("match") if at > 1 && item.kind == Kind::List => self.list(item, Role::Case),
                _ => self.node(item, if head == Some("cond") { Role::Arm } else { Role::Form }),
            }
            (end, after_comment) = (item.range.end, self.is_line_comment(item));
        }
        if after_comment {
            self.new_line(1, indent);
        }
        self.write(&text[list.range.end - 1..list.range.end]);
    }
}
