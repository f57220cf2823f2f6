//! Makes a failing program smaller, by dropping forms and replacing them with their parts.

use std::fmt;
use std::time::{Duration, Instant};

#[derive(Clone)]
enum Node {
    Atom(String),
    List(Vec<Node>),
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Node::Atom(text) => f.write_str(text),
            Node::List(items) => {
                write!(f, "({})", items.iter().map(Node::to_string).collect::<Vec<_>>().join(" "))
            }
        }
    }
}

fn read(text: &mut &str) -> Vec<Node> {
    let mut items = Vec::new();
    loop {
        *text = text.trim_start();
        let length = match text.chars().next() {
            None => return items,
            Some('(' | ')') => 1,
            Some(quote @ ('"' | '\'')) => text[1..].find(quote).unwrap() + 2,
            _ => text.find([' ', '\n', '(', ')']).unwrap_or(text.len()),
        };
        let token;
        (token, *text) = text.split_at(length);
        match token {
            "(" => items.push(Node::List(read(text))),
            ")" => return items,
            _ => items.push(Node::Atom(token.into())),
        }
    }
}

fn list<'n>(forms: &'n mut Vec<Node>, path: &[usize]) -> Option<&'n mut Vec<Node>> {
    path.iter().try_fold(
        forms,
        |items, &at| if let Node::List(inner) = items.get_mut(at)? { Some(inner) } else { None },
    )
}

fn text(forms: &[Node]) -> String {
    forms.iter().map(|form| format!("{form}\n")).collect()
}

struct Shrinker<'f> {
    forms: Vec<Node>,
    fails: &'f dyn Fn(&str) -> bool,
    deadline: Instant,
    /// How many kinds of replacement are tried. The first ones gain most for their time.
    tries: usize,
}

impl Shrinker<'_> {
    /// Tries simpler things in the place of one item of the list at `path`.
    fn simplify(&mut self, path: &[usize], at: usize) -> bool {
        let Some(Node::List(parts)) = list(&mut self.forms, path).and_then(|items| items.get(at)).cloned()
        else {
            return false;
        };
        let atom = |text: &str| vec![Node::Atom(text.into())];
        let inner = parts.iter().skip(1).map(|part| vec![part.clone()]);
        let bodies = (1..parts.len().min(3)).map(|skipped| parts[skipped..].to_vec());
        let mut simpler = [vec![], atom("1"), atom("true"), atom("false")]
            .into_iter()
            .chain(inner)
            .chain(bodies)
            .take(self.tries);
        simpler.any(|replacement| {
            let mut forms = self.forms.clone();
            list(&mut forms, path).unwrap().splice(at..=at, replacement);
            let still_fails = Instant::now() < self.deadline && (self.fails)(&text(&forms));
            if still_fails {
                self.forms = forms;
            }
            still_fails
        })
    }

    fn visit(&mut self, path: &mut Vec<usize>) {
        let count = list(&mut self.forms, path).map_or(0, |items| items.len());
        for at in (0..count).rev() {
            while self.simplify(path, at) {}
        }
        for at in (0..list(&mut self.forms, path).map_or(0, |items| items.len())).rev() {
            path.push(at);
            self.visit(path);
            path.pop();
        }
    }
}

/// The smallest program found within `patience` of which `fails` still holds.
pub fn shrink(program: &str, patience: Duration, fails: &dyn Fn(&str) -> bool) -> String {
    let mut shrinker =
        Shrinker { forms: read(&mut &*program), fails, deadline: Instant::now() + patience, tries: 0 };
    for tries in [1, 2, usize::MAX] {
        let mut before = String::new();
        while before != text(&shrinker.forms) {
            (before, shrinker.tries) = (text(&shrinker.forms), tries);
            shrinker.visit(&mut Vec::new());
        }
    }
    text(&shrinker.forms)
}
