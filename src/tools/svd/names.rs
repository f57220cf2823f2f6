//! The vendor's names and descriptions as sysp's. A type is `GpioPort`, a constant `GPIO-A`, and a
//! register or a field `data-out`. Every word of the language is in lower case, so no declaration hides one.

use rustc_hash::FxHashSet;

const LONGEST_NAME: usize = 100;
const LONGEST_COMMENT: usize = 90;

fn words(name: &str) -> Vec<String> {
    let name: String = name.replace("%s", "").chars().take(LONGEST_NAME).collect();
    name.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(String::from)
        .collect()
}

/// A name starts with a letter.
fn started(name: String, letter: char) -> String {
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("{letter}{name}") }
}

pub fn of_constant(name: &str) -> String {
    started(words(name).join("-").to_uppercase(), 'X')
}

pub fn of_member(name: &str) -> String {
    match started(words(name).join("-").to_lowercase(), 'x') {
        name if name == "true" || name == "false" => name + "-bit",
        name => name,
    }
}

pub fn of_type(name: &str) -> String {
    let capitalised = |word: &String| word[..1].to_uppercase() + &word[1..].to_lowercase();
    let name = started(words(name).iter().map(capitalised).collect(), 'X');
    // Without a small letter it would be spelt as its constant is.
    if name == name.to_uppercase() { name + "Block" } else { name }
}

/// The start of a description, as one line.
pub fn comment(description: &str) -> String {
    let plain = description.replace("\\n", " ");
    let mut line = String::new();
    for word in plain
        .split(|c: char| c.is_whitespace() || !c.is_ascii_graphic() && !c.is_alphanumeric())
        .filter(|it| !it.is_empty())
    {
        if line.len() + word.len() > LONGEST_COMMENT {
            return line + " ...";
        }
        line = line + " " + word;
    }
    line
}

#[derive(Default)]
pub struct Scope(FxHashSet<String>);

impl Scope {
    /// The name, or if that is taken the name and a number.
    pub fn claim(&mut self, name: String) -> String {
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        std::iter::once(name.clone())
            .chain(numbered)
            .find(|name| self.0.insert(name.clone()))
            .expect("an endless list")
    }
}
