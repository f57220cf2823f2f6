//! Reads the rules.
//!
//! Claim: what is built here says just what their text says, which is what the tests prove.

use std::sync::LazyLock;

use sysi_base::reader::{self, Flavour};
use sysi_base::sexp::{Kind, Sexp};
use sysi_base::{Sources, keywords};

use crate::form::Form;

pub const RULES: &str = include_str!("simplify.rules");

pub(super) static TABLE: LazyLock<Table> = LazyLock::new(Table::new);

/// A letter's place in the alphabet. Small letters name terms, and capitals numbers.
pub(super) type Letter = usize;

keywords! {
    pub enum Arithmetic {
        Plus = "+",
        Minus = "-",
        Min = "min",
        Max = "max",
        RoundDown = "round-down",
        ChunkAround = "chunk-around",
    }
}

keywords! {
    pub enum Measure {
        LowZeros = "low-zeros",
        UnsignedChunk = "unsigned-chunk",
        SignedChunk = "signed-chunk",
        Narrowest = "narrowest",
    }
}

keywords! {
    pub enum Test {
        Let = "let",
        Less = "<",
        AtMost = "<=",
        Equal = "=",
        Chunk = "chunk",
        Fits = "fits",
        SignedFits = "signed-fits",
        Natural = "natural",
        Zeros = "zeros",
        Disjoint = "disjoint",
        Excludes = "excludes",
        Below = "below",
        Same = "same",
        IsChoice = "is-choice",
        IsInParts = "is-in-parts",
        IsEvenSum = "is-even-sum",
        IsSimplified = "is-simplified",
    }
}

pub(super) enum Number {
    Literal(i32),
    Variable(Letter),
    Arithmetic(Arithmetic, Box<[Number; 2]>),
    /// Of the first and the last variable that it names.
    Measure(Measure, [Letter; 2]),
}

/// A pattern, or how to build a term.
pub(super) enum Expr {
    Variable(Letter),
    Truth(bool),
    Bits(Number, Number),
    Power(Number, Number),
    Int(Number),
    IntPower(Number),
    Form(Form, Operands),
    /// `(OP EXPR ...)`.
    Each(Form, Box<Expr>),
}

pub(super) struct Operands {
    pub numbers: Vec<Number>,
    pub terms: Vec<Expr>,
}

/// What a variable matches.
#[derive(Clone, Copy)]
pub(super) enum Class {
    Any,
    Bool,
    Int,
    Array,
    /// With the letter for its width.
    Bits(Letter),
}

pub(super) struct Rule {
    pub pattern: Operands,
    /// The outline that each operand must have, by which most rules are passed over at once.
    pub outlines: [u64; 4],
    pub guards: Vec<(Test, Operands)>,
    /// `None` for `keep`.
    pub result: Option<Expr>,
}

pub(super) struct Table {
    /// Each variable's class, and whether it matches only constants.
    pub variables: [Option<(Class, bool)>; 26],
    /// By the form that they apply to.
    pub rules: Vec<Vec<Rule>>,
}

/// A bit for each thing that is true of a term at a glance.
pub(super) fn outline(form: Option<Form>, is_constant: bool, is_bool: bool, is_bits: bool) -> u64 {
    form.map_or(0, |form| 8 << form as u32)
        | u64::from(is_constant) << 2
        | u64::from(is_bool) << 1
        | u64::from(is_bits)
}

/// The declarations and rules of a text, with each `for` written out.
pub fn read_rules(text: &str) -> Vec<Sexp> {
    let storage = Default::default();
    let forms =
        reader::read(Sources::new(&storage).add("rules", text), Flavour::Dump).expect("rules that read");
    let expand = |form: Sexp| match (form.head(), form.items()) {
        (Some("for"), [_, name, words, rules @ ..]) => {
            let with = |word| rules.iter().map(move |rule| replaced(rule, name, word));
            words.items().iter().flat_map(with).collect()
        }
        _ => vec![form],
    };
    forms.into_iter().flat_map(expand).collect()
}

fn replaced(form: &Sexp, name: &Sexp, word: &Sexp) -> Sexp {
    match form.is_list() {
        true => Sexp::list(form.items().iter().map(|item| replaced(item, name, word)).collect()),
        false => if form.same_as(name) { word } else { form }.clone(),
    }
}

fn letter(form: &Sexp, first: u8) -> Option<Letter> {
    let &[byte] = form.word()?.as_bytes() else { return None };
    byte.checked_sub(first).map(Letter::from).filter(|&at| at < 26)
}

fn number(form: &Sexp) -> Option<Number> {
    if let Kind::Int(value) = form.kind {
        return value.try_into().ok().map(Number::Literal);
    }
    let Some(head) = form.head() else { return letter(form, b'A').map(Number::Variable) };
    match (Arithmetic::parse(head), &form.items()[1..]) {
        (Some(op), [a, b]) => Some(Number::Arithmetic(op, Box::new([number(a)?, number(b)?]))),
        (_, all) => Some(Number::Measure(
            Measure::parse(head)?,
            [letter(all.first()?, b'a')?, letter(all.last()?, b'a')?],
        )),
    }
}

fn operands(form: &Sexp) -> Option<Operands> {
    let items = form.items().get(1..)?;
    let terms = items.iter().filter(|item| number(item).is_none()).map(expr).collect::<Option<_>>()?;
    Some(Operands { numbers: items.iter().filter_map(number).collect(), terms })
}

fn expr(form: &Sexp) -> Option<Expr> {
    let Some(head) = form.head() else {
        return form.word()?.parse().ok().map(Expr::Truth).or_else(|| letter(form, b'a').map(Expr::Variable));
    };
    Some(match (head, &form.items()[1..]) {
        ("bits", [width, value]) => Expr::Bits(number(width)?, number(value)?),
        ("power", [width, exponent]) => Expr::Power(number(width)?, number(exponent)?),
        ("int", [value]) => Expr::Int(number(value)?),
        ("int-power", [exponent]) => Expr::IntPower(number(exponent)?),
        (_, [each, dots]) if dots.word() == Some("...") => Expr::Each(Form::parse(head)?, expr(each)?.into()),
        _ => Expr::Form(Form::parse(head)?, operands(form)?),
    })
}

impl Table {
    fn new() -> Table {
        let mut table =
            Table { variables: [None; 26], rules: Form::ALL.iter().map(|_| Vec::new()).collect() };
        for form in read_rules(RULES) {
            table.add(&form).unwrap_or_else(|| panic!("`{form}` is no rule"));
        }
        table
    }

    fn outline(&self, pattern: &Expr) -> u64 {
        match pattern {
            Expr::Variable(letter) => self.variables[*letter].map_or(0, |(class, is_constant)| {
                outline(None, is_constant, matches!(class, Class::Bool), matches!(class, Class::Bits(_)))
            }),
            Expr::Form(form, _) | Expr::Each(form, _) => outline(Some(*form), false, false, false),
            Expr::Truth(_) | Expr::Bits(..) | Expr::Power(..) | Expr::Int(_) | Expr::IntPower(_) => {
                outline(None, true, false, false)
            }
        }
    }

    fn add(&mut self, form: &Sexp) -> Option<()> {
        match (form.head()?, &form.items()[1..]) {
            ("rule", [pattern, result, guards @ ..]) => {
                let guard = |guard: &Sexp| Some((Test::parse(guard.head()?)?, operands(guard)?));
                let guards = guards.iter().map(guard).collect::<Option<_>>()?;
                let result = if result.word() == Some("keep") { None } else { Some(expr(result)?) };
                let (form, pattern) = (Form::parse(pattern.head()?)?, operands(pattern)?);
                let outlines =
                    std::array::from_fn(|at| pattern.terms.get(at).map_or(0, |it| self.outline(it)));
                self.rules[form as usize].push(Rule { pattern, outlines, guards, result });
            }
            (kind @ ("variables" | "constants"), [class, names @ ..]) => {
                let class = match class.word().or(class.head())? {
                    "any" => Class::Any,
                    "bool" => Class::Bool,
                    "int" => Class::Int,
                    "array" => Class::Array,
                    "bits" => Class::Bits(letter(class.items().get(1)?, b'A')?),
                    _ => return None,
                };
                for name in names {
                    self.variables[letter(name, b'a')?] = Some((class, kind == "constants"));
                }
            }
            _ => return None,
        }
        Some(())
    }
}
