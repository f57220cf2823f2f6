//! An assembler for GNU syntax.
//!
//! It goes over the text until the symbols stop moving, so a forward reference simply reads the
//! value from the round before. Only the last round's errors count.

mod directives;
mod expression;
mod files;
mod instructions;
mod macros;
mod raw;
mod text;

use rustc_hash::{FxHashMap, FxHashSet};

use self::expression::Value;
use self::macros::Macro;
use self::text::Statement;
use super::{Binding, Definition, Object, Relocation, RelocationKind, Section, SectionKind, Symbol};
use sysi_base::{Code, Diagnostic, Extension, Extensions, Name, SourceFile, Sources, Span, Target};

const MAX_ROUNDS: usize = 30;
/// The most bytes of code and data in one file.
const MAX_BYTES: u64 = 1 << 28;
const MAX_ERRORS: usize = 100;

enum Failure {
    Invalid(String),
    /// Ends the assembly.
    Limit(String),
}

impl<T: Into<String>> From<T> for Failure {
    fn from(message: T) -> Failure {
        Failure::Invalid(message.into())
    }
}

/// What `.exitm` or `.end` leaves the rest of.
#[derive(Clone, Copy, PartialEq)]
enum Skip {
    Macro,
    File,
}

type Outcome<T = ()> = Result<T, Failure>;

/// For a text that names no other file.
pub fn assemble(file: &SourceFile, target: Target) -> Result<Object, Vec<Diagnostic>> {
    assemble_among(None, file, target)
}

/// The files that it includes are added to `sources`, among which it is.
pub fn assemble_among(
    sources: Option<&Sources>,
    file: &SourceFile,
    target: Target,
) -> Result<Object, Vec<Diagnostic>> {
    let statements = text::statements(file).map_err(|error| vec![error])?;
    let mut assembler = Assembler::default();
    for round in 0..MAX_ROUNDS {
        let before = assembler.progress();
        assembler.equates = std::mem::take(&mut assembler.round.first_equates);
        // Atomics have always been at hand, whatever the target.
        let options = Options { target: target.with(Extension::A), compresses: true };
        assembler.round = Round { is_first: round == 0, options, ..Round::default() };
        assembler.switch_section(".text", SectionKind::Text);
        assembler.assign("__riscv_xlen", Definition::Absolute(target.register_bits().into()));
        assembler.statements(&statements);
        if assembler.round.stopped
            || !assembler.files.load(sources) && round > 0 && before == assembler.progress()
        {
            return assembler.finish();
        }
    }
    let message = "the sizes of this file's sections depend on themselves, and do not settle";
    Err(vec![Diagnostic::error(Code::Asm, file.span(0, 0), message)])
}

#[derive(Default)]
struct Assembler {
    symbols: Vec<Symbol>,
    symbol_numbers: FxHashMap<String, usize>,
    /// The statements, by [`Round::count`], whose branch does not reach.
    long_branches: FxHashSet<usize>,
    /// Those whose branch or jump does not reach when it is compressed.
    full_branches: FxHashSet<usize>,
    /// What each symbol of a `.set` now stands for. Before its first `.set`, that is what that one gave.
    equates: FxHashMap<usize, Value>,
    files: files::Files,
    round: Round,
}

/// What `.option` changes.
#[derive(Clone, Copy, Default)]
struct Options {
    target: Target,
    compresses: bool,
}

/// What each round starts afresh.
#[derive(Default)]
struct Round {
    is_first: bool,
    sections: Vec<Section>,
    section_numbers: FxHashMap<String, usize>,
    section: usize,
    previous_section: usize,
    /// The present and the previous section at each `.pushsection`.
    section_stack: Vec<(usize, usize)>,
    options: Options,
    option_stack: Vec<Options>,
    /// Those of the instructions so far.
    extensions: Extensions,
    first_equates: FxHashMap<usize, Value>,
    /// The symbols that `.set` may change.
    variables: FxHashSet<usize>,
    bytes: u64,
    defined: FxHashSet<usize>,
    /// The names declared `.local`.
    locals: FxHashSet<String>,
    /// How often each numeric label has been defined.
    numeric_labels: FxHashMap<u64, u32>,
    macros: FxHashMap<String, std::rc::Rc<Macro>>,
    expansions: usize,
    expanded_bytes: usize,
    depth: usize,
    /// The statements so far, and the span of the present one.
    count: usize,
    span: Span,
    errors: Vec<Diagnostic>,
    stopped: bool,
    open_macros: usize,
    skipping: Option<Skip>,
}

impl Assembler {
    /// The rounds end when this stays the same.
    fn progress(&self) -> impl PartialEq + use<> {
        let lengthened = self.long_branches.len() + self.full_branches.len();
        (self.symbols.clone(), self.round.first_equates.clone(), lengthened)
    }

    fn target(&self) -> Target {
        self.round.options.target
    }

    fn statements(&mut self, mut rest: &[Statement]) {
        while let Some((statement, after)) = rest.split_first().filter(|_| !self.round.stopped) {
            if self.round.skipping.is_some() {
                return;
            }
            rest = after;
            self.round.count += 1;
            self.round.span = statement.span;
            let (code, message) = match self.statement(&statement.text, &mut rest) {
                Ok(()) => continue,
                Err(Failure::Invalid(message)) => (Code::Asm, message),
                Err(Failure::Limit(message)) => (Code::Limit, message),
            };
            if code == Code::Limit {
                self.round.stopped = true;
                self.round.errors.clear();
            }
            if self.round.errors.len() < MAX_ERRORS {
                self.round.errors.push(Diagnostic::error(code, statement.span, message));
            }
        }
    }

    /// A directive that opens a block takes its body from `rest`.
    fn statement(&mut self, text: &str, rest: &mut &[Statement]) -> Outcome {
        if let Some(label) = text.strip_suffix(':').filter(|label| text::is_label(label)) {
            return self.label(label);
        }
        let (head, tail) = text::split_head(text);
        if let Some(value) = tail.strip_prefix('=').filter(|_| text::is_label(head)) {
            return self.set(head, value, true);
        }
        if let Some(outcome) = self.macro_statement(head, tail, rest) {
            return outcome;
        }
        let (head, operands) = (head.to_ascii_lowercase(), text::operands(tail));
        if head.starts_with('.') {
            self.directive(&head, &operands)
        } else if let Some(name) = head.strip_prefix("c.") {
            self.compressed_instruction(name, &operands)
        } else {
            self.instruction(&head, &operands)
        }
    }

    fn symbol(&mut self, name: &str) -> usize {
        if let Some(&number) = self.symbol_numbers.get(name) {
            return number;
        }
        self.symbols.push(Symbol {
            binding: Binding::Local,
            span: self.round.span,
            ..Symbol::undefined(Name::new(name))
        });
        self.symbol_numbers.insert(name.to_owned(), self.symbols.len() - 1);
        self.symbols.len() - 1
    }

    fn assign(&mut self, name: &str, definition: Definition) -> usize {
        let number = self.symbol(name);
        self.symbols[number].definition = definition;
        self.symbols[number].span = self.round.span;
        self.round.defined.insert(number);
        number
    }

    fn is_defined(&self, name: &str) -> bool {
        self.symbol_numbers.get(name).is_some_and(|number| self.round.defined.contains(number))
    }

    fn label(&mut self, name: &str) -> Outcome {
        if let Ok(number) = name.parse() {
            let count = self.round.numeric_labels.entry(number).or_default();
            *count += 1;
            let name = numeric_label(number, *count);
            self.assign(&name, self.here());
        } else if self.is_defined(text::unquoted(name)) {
            return Err(format!("`{name}` is defined twice").into());
        } else {
            self.assign(text::unquoted(name), self.here());
        }
        Ok(())
    }

    fn set(&mut self, name: &str, expression: &str, may_change: bool) -> Outcome {
        let (name, value) = (text::unquoted(name), self.evaluate(expression)?);
        let number = self.symbol(name);
        if self.is_defined(name) && !(may_change && self.round.variables.contains(&number)) {
            return Err(format!("`{name}` is defined twice").into());
        }
        self.round.variables.extend(may_change.then_some(number));
        self.round.first_equates.entry(number).or_insert(value);
        self.equates.insert(number, value);
        let definition = match (value.symbol.map(|symbol| self.symbols[symbol].definition), value.minus) {
            (Some(Definition::At { section, offset }), None) => {
                Definition::At { section, offset: offset.wrapping_add_signed(value.offset) }
            }
            // What only the linker can work out serves in this file's expressions, but is no symbol.
            (Some(_), _) | (_, Some(_))
                if self.symbols[number].binding != Binding::Local || value.symbol == Some(number) =>
            {
                return Err(format!("`{name}` must be set to a number, or to a place in this file").into());
            }
            _ => Definition::Absolute(value.offset as u64),
        };
        self.assign(name, definition);
        Ok(())
    }

    /// The symbol for `.`, the start of the present statement or datum.
    fn dot(&mut self) -> usize {
        self.assign(&format!(".L{} {}", self.round.section, self.offset()), self.here())
    }

    fn section(&mut self) -> &mut Section {
        &mut self.round.sections[self.round.section]
    }

    fn offset(&self) -> u64 {
        self.round.sections[self.round.section].size()
    }

    fn here(&self) -> Definition {
        Definition::At { section: self.round.section, offset: self.offset() }
    }

    fn switch_section(&mut self, name: &str, kind: SectionKind) {
        let code_alignment = self.target().instruction_alignment();
        let Round { sections, section_numbers, .. } = &mut self.round;
        let number = *section_numbers.entry(name.to_owned()).or_insert_with(|| {
            sections.push(Section::new(name, kind, if kind.is_code() { code_alignment } else { 1 }));
            sections.len() - 1
        });
        self.round.previous_section = std::mem::replace(&mut self.round.section, number);
    }

    /// Adds `count` copies of `bytes` to the section.
    fn emit(&mut self, bytes: &[u8], count: u64) -> Outcome {
        let size = count.saturating_mul(bytes.len() as u64);
        let is_zero = !self.section().kind.has_contents();
        let (used, limit) = if is_zero { (self.offset(), 1 << 40) } else { (self.round.bytes, MAX_BYTES) };
        if size > limit - used {
            return Err(Failure::Limit(format!("this file would take more than {limit} bytes")));
        }
        if is_zero && bytes.iter().any(|&byte| byte != 0) {
            return Err(format!("section `{}` can hold only zeros", self.section().name).into());
        } else if is_zero {
            self.section().zeros += size;
        } else if size > 0 {
            self.round.bytes += size;
            self.section().bytes.extend(bytes.repeat(count as usize));
        }
        Ok(())
    }

    /// Relocates the bytes that start `back` bytes before the end of the section.
    fn relocate(&mut self, back: u64, kind: RelocationKind, symbol: usize, addend: i64) -> Outcome {
        if !self.section().kind.has_contents() {
            return Err(format!("section `{}` can hold only zeros", self.section().name).into());
        }
        let relocation =
            Relocation { offset: self.offset() - back, kind, symbol, addend, span: self.round.span };
        self.section().relocations.push(relocation);
        Ok(())
    }

    fn finish(mut self) -> Result<Object, Vec<Diagnostic>> {
        for symbol in &mut self.symbols {
            if symbol.definition == Definition::Undefined
                && symbol.is_temporary()
                && self.round.errors.is_empty()
            {
                let name = symbol.name.as_str();
                let name = name
                    .split_once('\u{2}')
                    .map_or(name.to_owned(), |(label, _)| format!("{}f", &label[2..]));
                self.round.errors.push(Diagnostic::error(
                    Code::Asm,
                    symbol.span,
                    format!("label `{name}` is not defined"),
                ));
            }
            match (symbol.definition, symbol.binding) {
                (Definition::Undefined, Binding::Local) => symbol.binding = Binding::Global,
                // A constant of this file is of no use to anyone else.
                (Definition::Absolute(_), Binding::Local) => {
                    symbol.name = Name::new(&format!(".L{}", symbol.name))
                }
                _ => {}
            }
        }
        let Round { sections, errors, extensions, .. } = self.round;
        if errors.is_empty() {
            Ok(Object { sections, symbols: self.symbols, extensions })
        } else {
            Err(errors)
        }
    }
}

/// The name of the `count`th definition of a numeric label. No text can spell it.
fn numeric_label(number: u64, count: u32) -> String {
    format!(".L{number}\u{2}{count}")
}
