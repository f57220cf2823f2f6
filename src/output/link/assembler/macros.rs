//! Macros, repetition and conditional assembly.

use std::rc::Rc;

use super::text::{self, Statement};
use super::{Assembler, Failure, Outcome, Skip};

const MAX_DEPTH: usize = 100;
/// The most text that a file's macros and repetitions may make.
const MAX_EXPANDED_BYTES: usize = 1 << 23;

pub struct Macro {
    /// Each name, and its default.
    parameters: Vec<(String, String)>,
    /// The last parameter is `:vararg`, and takes all the remaining arguments.
    is_variadic: bool,
    body: Vec<Statement>,
}

const CONDITIONALS: [&str; 13] = [
    ".if", ".ifdef", ".ifndef", ".ifeq", ".ifne", ".iflt", ".ifle", ".ifgt", ".ifge", ".ifb", ".ifnb",
    ".ifc", ".ifnc",
];
const REPETITIONS: [&str; 3] = [".rept", ".irp", ".irpc"];

/// Takes the statements up to the first of `ends` that is not nested, and that statement.
fn block<'s>(
    rest: &mut &'s [Statement],
    opens: &[&str],
    ends: &[&str],
) -> Outcome<(&'s [Statement], &'s Statement)> {
    let mut depth = 0;
    for (index, statement) in rest.iter().enumerate() {
        let (head, _) = text::split_head(&statement.text);
        if depth == 0 && ends.contains(&head) {
            let body = &rest[..index];
            *rest = &rest[index + 1..];
            return Ok((body, statement));
        }
        depth += i32::from(opens.contains(&head)) - i32::from(head == ends[0]);
    }
    *rest = &[];
    Err(format!("this has no `{}`", ends[0]).into())
}

impl Assembler {
    /// `None` if the statement has nothing to do with macros.
    pub(super) fn macro_statement(
        &mut self,
        head: &str,
        tail: &str,
        rest: &mut &[Statement],
    ) -> Option<Outcome> {
        Some(match head {
            ".macro" => self.define_macro(tail, rest),
            ".purgem" => self
                .round
                .macros
                .remove(tail)
                .map(drop)
                .ok_or_else(|| format!("there is no macro `{tail}`").into()),
            ".exitm" if self.round.open_macros > 0 => {
                self.round.skipping = Some(Skip::Macro);
                Ok(())
            }
            _ if REPETITIONS.contains(&head) => self.repeat(head, tail, rest),
            ".exitm" | ".endm" | ".endr" | ".endif" | ".else" | ".elseif" => {
                Err(format!("nothing is open for this `{head}`").into())
            }
            _ if CONDITIONALS.contains(&head) => self.conditional(head, tail, rest),
            _ => {
                let called = Rc::clone(self.round.macros.get(head)?);
                self.call_macro(head, &called, tail)
            }
        })
    }

    fn define_macro(&mut self, header: &str, rest: &mut &[Statement]) -> Outcome {
        let body = block(rest, &[".macro"], &[".endm"])?.0.to_vec();
        let mut words = header.split([' ', ',']).filter(|word| !word.is_empty());
        let name = words.next().ok_or("`.macro` needs a name")?;
        let parameters = words.map(|word| {
            word.split_once('=').unwrap_or((word.trim_end_matches(":req").trim_end_matches(":vararg"), ""))
        });
        let parameters = parameters.map(|(name, default)| (name.to_owned(), default.to_owned())).collect();
        self.round.macros.insert(
            name.to_owned(),
            Rc::new(Macro { parameters, is_variadic: header.ends_with(":vararg"), body }),
        );
        Ok(())
    }

    fn call_macro(&mut self, name: &str, called: &Macro, arguments: &str) -> Outcome {
        let mut arguments = text::operands(arguments);
        if arguments.len() == 1 && arguments[0].split_whitespace().all(text::is_label) {
            arguments = arguments[0].split_whitespace().collect();
        }
        let count = called.parameters.len();
        let remaining;
        if called.is_variadic && count > 0 && arguments.len() > count {
            remaining = arguments.split_off(count - 1).join(", ");
            arguments.push(&remaining);
        }
        if arguments.len() > count {
            return Err(format!("macro `{name}` takes at most {count} arguments").into());
        }
        let mut bindings: Vec<_> =
            called.parameters.iter().map(|(name, default)| (name.as_str(), default.as_str())).collect();
        for (position, argument) in arguments.into_iter().enumerate().filter(|(_, given)| !given.is_empty()) {
            let by_name = argument.split_once('=').filter(|(_, value)| !value.starts_with('=')).and_then(
                |(key, value)| {
                    Some((bindings.iter().position(|(name, _)| *name == key.trim())?, value.trim()))
                },
            );
            let (index, value) = by_name.unwrap_or((position, argument));
            bindings[index].1 = value;
        }
        self.round.open_macros += 1;
        let outcome = self.expand(&called.body, Some(&bindings));
        self.round.open_macros -= 1;
        self.round.skipping.take_if(|skip| *skip == Skip::Macro);
        outcome
    }

    fn repeat(&mut self, head: &str, tail: &str, rest: &mut &[Statement]) -> Outcome {
        let (body, _) = block(rest, &REPETITIONS, &[".endr"])?;
        if head == ".rept" {
            return (0..self.constant(tail)?).try_for_each(|_| self.expand(body, None));
        }
        let operands = text::operands(tail);
        let (&name, values) = operands.split_first().ok_or("`.irp` needs a name")?;
        if head == ".irpc" {
            let characters = values.iter().flat_map(|value| text::unquoted(value).chars());
            return characters
                .map(String::from)
                .try_for_each(|value| self.expand(body, Some(&[(name, &value)])));
        }
        values.iter().try_for_each(|&value| self.expand(body, Some(&[(name, value)])))
    }

    fn conditional<'t, 's: 't>(
        &mut self,
        mut head: &'t str,
        mut tail: &'t str,
        rest: &mut &'s [Statement],
    ) -> Outcome {
        let mut arms = Vec::new();
        while head != ".endif" {
            let (body, end) = block(rest, &CONDITIONALS, &[".endif", ".else", ".elseif"])?;
            arms.push((head, tail, body));
            (head, tail) = text::split_head(&end.text);
        }
        for (head, tail, body) in arms {
            let holds = match head {
                ".ifb" | ".ifnb" => tail.is_empty() == (head == ".ifb"),
                ".ifc" | ".ifnc" => {
                    let (left, right) = tail.split_once(',').ok_or("expected two texts to compare")?;
                    (left.trim() == right.trim()) == (head == ".ifc")
                }
                ".iflt" => self.constant(tail)? < 0,
                ".ifle" => self.constant(tail)? <= 0,
                ".ifgt" => self.constant(tail)? > 0,
                ".ifge" => self.constant(tail)? >= 0,
                ".else" => true,
                ".ifdef" => self.is_defined(tail),
                ".ifndef" => !self.is_defined(tail),
                ".ifeq" => self.constant(tail)? == 0,
                _ => self.constant(tail)? != 0,
            };
            if holds {
                return self.nested(body);
            }
        }
        Ok(())
    }

    fn expand(&mut self, body: &[Statement], bindings: Option<&[(&str, &str)]>) -> Outcome {
        let mut expanded = Vec::with_capacity(body.len());
        self.spend(1)?;
        for Statement { text, span } in body {
            let text =
                bindings.map_or_else(|| Ok(text.clone()), |bindings| self.substitute(text, bindings))?;
            self.spend(text.len())?;
            expanded.push(Statement { text, span: *span });
        }
        self.round.expansions += 1;
        self.nested(&expanded)
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Outcome {
        self.round.expanded_bytes += bytes;
        if self.round.expanded_bytes <= MAX_EXPANDED_BYTES {
            return Ok(());
        }
        Err(Failure::Limit(format!(
            "macros and repetitions make more than {MAX_EXPANDED_BYTES} bytes of text"
        )))
    }

    fn substitute(&mut self, text: &str, bindings: &[(&str, &str)]) -> Outcome<String> {
        let mut pieces = text.split('\\');
        let mut result = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let length = piece.find(|character| !text::is_name_character(character)).unwrap_or(piece.len());
            if let Some((_, value)) = bindings.iter().find(|(name, _)| *name == &piece[..length]) {
                self.spend(value.len())?;
                result.extend([value, &piece[length..]]);
            } else if let Some(after) = piece.strip_prefix('@') {
                result.extend([&self.round.expansions.to_string(), after]);
            } else {
                result.extend(piece.strip_prefix("()").map_or(["\\", piece], |after| ["", after]));
            }
        }
        Ok(result)
    }

    pub(super) fn nested(&mut self, body: &[Statement]) -> Outcome {
        if self.round.depth == MAX_DEPTH {
            return Err(Failure::Limit(format!(
                "macros, conditionals and included files nest more than {MAX_DEPTH} deep"
            )));
        }
        let span = self.round.span;
        self.round.depth += 1;
        self.statements(body);
        self.round.depth -= 1;
        self.round.span = span;
        Ok(())
    }
}
