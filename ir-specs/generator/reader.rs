//! Reads a spec's s-expressions, keeping lines for errors and `;;` comments for documentation.

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// `FILE:LINE`.
    pub place: String,
    pub doc: String,
    pub atom: Option<String>,
    pub items: Vec<Node>,
}

pub type Result<T> = std::result::Result<T, String>;

impl Node {
    pub fn error<T>(&self, message: impl std::fmt::Display) -> Result<T> {
        Err(format!("{}: {message}", self.place))
    }

    pub fn name(&self) -> Result<&str> {
        self.atom.as_deref().map_or_else(|| self.error("expected a name"), Ok)
    }

    /// The name that a list starts with, and the rest of the list.
    pub fn split(&self) -> Result<(&str, &[Node])> {
        match self.items.split_first() {
            Some((head, rest)) => Ok((head.name()?, rest)),
            None => self.error("expected a list that starts with a name"),
        }
    }
}

pub fn read(path: &str, text: &str) -> Result<Vec<Node>> {
    let mut open = vec![Node::default()];
    let mut doc = String::new();
    for (index, line) in text.lines().enumerate() {
        let place = format!("{path}:{}", index + 1);
        let (code, comment) = line.split_once(';').unwrap_or((line, ""));
        if let (Some(sentence), "") = (comment.strip_prefix(';'), code.trim()) {
            doc += sentence.strip_prefix(' ').unwrap_or(sentence);
            doc.push('\n');
        }
        for token in code.replace('(', " ( ").replace(')', " ) ").split_whitespace() {
            let node = Node { place: place.clone(), doc: std::mem::take(&mut doc), ..Node::default() };
            let finished = match token {
                "(" => {
                    open.push(node);
                    continue;
                }
                ")" if open.len() == 1 => return node.error("this bracket closes nothing"),
                ")" => open.pop().unwrap_or_default(),
                atom => Node { atom: Some(atom.into()), ..node },
            };
            open.last_mut().expect("the top level is never popped").items.push(finished);
        }
    }
    match open.pop() {
        Some(top) if open.is_empty() => Ok(top.items),
        unclosed => unclosed.unwrap_or_default().error("this bracket is never closed"),
    }
}
