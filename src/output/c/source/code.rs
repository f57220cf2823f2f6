//! Expressions and statements of C, and their text.

use super::scope::Names;
use sysi_ir::Type;

/// How tightly the outermost operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Binding {
    Choice,
    Or,
    And,
    /// `&`, `|`, `^` and the shifts, which are never mixed with others without brackets.
    Bits(&'static str),
    Comparison,
    Sum,
    Product,
    Prefix,
    Atom,
}

/// An expression with just the value of its form.
#[derive(Clone)]
pub struct Code {
    pub text: String,
    pub binding: Binding,
    /// Its C type may be narrower than its form's, as a literal's is.
    pub is_narrow: bool,
    /// Nothing can change it.
    pub is_fixed: bool,
    /// The enum whose tag it is.
    pub tag_of: Option<Type>,
}

impl Code {
    pub fn new(binding: Binding, text: String) -> Code {
        Code { text, binding, is_narrow: false, is_fixed: false, tag_of: None }
    }

    pub fn atom(text: impl Into<String>) -> Code {
        Code::new(Binding::Atom, text.into())
    }

    pub fn fixed(self) -> Code {
        Code { is_fixed: true, ..self }
    }

    /// In brackets, unless it binds at least so tightly.
    pub fn at(&self, least: Binding) -> String {
        if self.binding >= least { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn prefixed(&self, prefix: &str) -> Code {
        if let Some(denied) =
            self.text.strip_prefix('!').filter(|_| prefix == "!" && self.binding == Binding::Prefix)
        {
            return Code::new(Binding::Prefix, denied.into());
        }
        // Two minus signs would be one token.
        let least = if prefix == "-" && self.text.starts_with('-') { Binding::Atom } else { Binding::Prefix };
        let operand = if least == Binding::Atom { format!("({})", self.text) } else { self.at(least) };
        Code::new(Binding::Prefix, format!("{prefix}{operand}"))
    }

    pub fn cast(&self, ty: &str) -> Code {
        Code { is_fixed: self.is_fixed, ..self.prefixed(&format!("({ty})")) }
    }

    pub fn call(function: &str, args: &[Code]) -> Code {
        Code::atom(format!("{function}({})", list(args)))
    }

    /// Brackets go where C needs them, and where a reader or a compiler would want them.
    pub fn infix(&self, symbol: &'static str, rhs: &Code) -> Code {
        use Binding::*;
        let (binding, left, right) = match symbol {
            "*" | "/" | "%" => (Product, Product, Prefix),
            "+" | "-" => (Sum, Sum, Product),
            "&&" => (And, Comparison, Comparison),
            "||" => (Or, Comparison, Comparison),
            "&" | "|" | "^" | "<<" | ">>" => (Bits(symbol), Prefix, Prefix),
            _ => (Comparison, Sum, Sum),
        };
        let is_negation = binding != And && binding != Or && self.text.starts_with('!');
        let lhs = if is_negation {
            format!("({})", self.text)
        } else if self.binding == binding && binding != Comparison {
            self.text.clone()
        } else {
            self.at(left)
        };
        Code::new(binding, format!("{lhs} {symbol} {}", rhs.at(right)))
    }
}

pub fn list(items: &[Code]) -> String {
    items.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(", ")
}

pub enum Statement {
    Line(String),
    /// Keeps a compiler from warning of a variable, if nothing reads it.
    Unread(usize),
    /// What stands before the braces, and what is within them.
    Block(String, Vec<Statement>),
    If(String, Vec<Statement>, Vec<Statement>),
    /// The subject, and each arm's labels.
    Switch(String, Vec<(String, Vec<Statement>)>),
}

/// Whether control never reaches the end.
pub fn leaves(block: &[Statement]) -> bool {
    match block.last() {
        Some(Statement::Line(line)) => {
            ["return;", "break;", "continue;"].contains(&line.as_str()) || line.starts_with("return ")
        }
        Some(Statement::If(_, then, otherwise)) => leaves(then) && leaves(otherwise),
        Some(Statement::Unread(_) | Statement::Block(..) | Statement::Switch(..)) | None => false,
    }
}

/// The body of a function.
pub fn render(block: &[Statement], names: &Names) -> String {
    let mut text = String::new();
    write(&mut text, block, 1, names);
    text
}

fn write(text: &mut String, block: &[Statement], depth: usize, names: &Names) {
    let indent = "    ".repeat(depth);
    for statement in block {
        match statement {
            Statement::Line(line) => *text += &format!("{indent}{line}\n"),
            Statement::Unread(id) => {
                text.extend(names.unread(*id).map(|name| format!("{indent}(void){name};\n")))
            }
            Statement::Block(head, body) => {
                *text += &format!("{indent}{head}{}{{\n", if head.is_empty() { "" } else { " " });
                write(text, body, depth + 1, names);
                *text += &format!("{indent}}}\n");
            }
            Statement::If(..) => {
                let (mut rest, mut start) = (std::slice::from_ref(statement), "");
                while let [Statement::If(test, then, otherwise)] = rest {
                    *text += &format!("{indent}{start}if ({test}) {{\n");
                    write(text, then, depth + 1, names);
                    (rest, start) = (otherwise, "} else ");
                }
                text.extend((!rest.is_empty()).then(|| format!("{indent}}} else {{\n")));
                write(text, rest, depth + 1, names);
                *text += &format!("{indent}}}\n");
            }
            Statement::Switch(subject, arms) => {
                *text += &format!("{indent}switch ({subject}) {{\n");
                for (labels, body) in arms {
                    // Each declaration is followed by one of these.
                    let declares = body.iter().any(|it| matches!(it, Statement::Unread(_)));
                    *text += &format!("{indent}{labels}{}\n", if declares { " {" } else { "" });
                    write(text, body, depth + 1, names);
                    text.extend((!leaves(body)).then(|| format!("{indent}    break;\n")));
                    text.extend(declares.then(|| format!("{indent}}}\n")));
                }
                *text += &format!("{indent}}}\n");
            }
        }
    }
}
