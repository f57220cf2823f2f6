//! Expressions, with the GNU assembler's operators and precedence.

use super::{Assembler, Failure, Outcome, numeric_label, text};
use crate::{Binding, Definition, Symbol};

const MAX_NESTING: usize = 200;

/// From the loosest binding to the tightest. An operator comes before its own prefixes.
const LEVELS: [&[&str]; 6] = [
    &["||"],
    &["&&"],
    &["==", "!=", "<>", "<=", ">=", "<", ">"],
    &["+", "-"],
    &["|", "&", "^"],
    &["*", "/", "%", "<<", ">>"],
];

/// `symbol - minus + offset`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Value {
    pub symbol: Option<usize>,
    pub minus: Option<usize>,
    pub offset: i64,
}

impl From<i64> for Value {
    fn from(offset: i64) -> Value {
        Value { offset, ..Value::default() }
    }
}

impl Assembler {
    pub(super) fn evaluate(&mut self, text: &str) -> Outcome<Value> {
        let mut parser = Parser { assembler: self, rest: text.trim(), nesting: 0 };
        let value = parser.binary(0)?;
        if parser.rest.is_empty() { Ok(value) } else { Err(format!("unexpected `{}`", parser.rest).into()) }
    }

    pub(super) fn constant(&mut self, text: &str) -> Outcome<i64> {
        let value = self.evaluate(text)?;
        self.number(value)
    }

    pub(super) fn number(&self, value: Value) -> Outcome<i64> {
        match value.symbol.or(value.minus).map(|symbol| &self.symbols[symbol]) {
            None => Ok(value.offset),
            Some(symbol) if symbol.is_temporary() => {
                Err("expected a number, not the address of a label".into())
            }
            Some(symbol) => {
                Err(format!("expected a number, but `{}` is not a constant of this file", symbol.name).into())
            }
        }
    }

    fn add(&self, a: Value, b: Value) -> Outcome<Value> {
        if a.symbol.and(b.symbol).or(a.minus.and(b.minus)).is_some() {
            return Err("two addresses cannot be added".into());
        }
        let sum = Value {
            symbol: a.symbol.or(b.symbol),
            minus: a.minus.or(b.minus),
            offset: a.offset.wrapping_add(b.offset),
        };
        let place = |symbol: Option<usize>| match self.symbols[symbol?].definition {
            Definition::At { section, offset } => Some((section, offset as i64)),
            _ => None,
        };
        Ok(match (place(sum.symbol), place(sum.minus)) {
            (Some((here, a)), Some((there, b))) if here == there => {
                sum.offset.wrapping_add(a.wrapping_sub(b)).into()
            }
            _ => sum,
        })
    }
}

fn negated(value: Value) -> Value {
    Value { symbol: value.minus, minus: value.symbol, offset: value.offset.wrapping_neg() }
}

struct Parser<'a, 't> {
    assembler: &'a mut Assembler,
    rest: &'t str,
    nesting: usize,
}

impl<'t> Parser<'_, 't> {
    fn take(&mut self, length: usize) -> &'t str {
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        token
    }

    /// The next operator and its level.
    fn operator(&self) -> Option<(usize, &'static str)> {
        let all = LEVELS
            .iter()
            .enumerate()
            .flat_map(|(level, operators)| operators.iter().map(move |&it| (level, it)));
        all.filter(|(_, operator)| self.rest.starts_with(operator)).max_by_key(|(_, operator)| operator.len())
    }

    fn binary(&mut self, loosest: usize) -> Outcome<Value> {
        let mut left = self.unary()?;
        while let Some((level, operator)) = self.operator().filter(|&(level, _)| level >= loosest) {
            self.take(operator.len());
            let right = self.binary(level + 1)?;
            left = match operator {
                "+" => self.assembler.add(left, right)?,
                "-" => self.assembler.add(left, negated(right))?,
                _ => {
                    arithmetic(operator, self.assembler.number(left)?, self.assembler.number(right)?)?.into()
                }
            };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Outcome<Value> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(Failure::Limit(format!("this expression nests more than {MAX_NESTING} deep")));
        }
        let word = self.rest.find(|character| !text::is_name_character(character)).unwrap_or(self.rest.len());
        let length = if word > 0 { Some(word) } else { text::token_length(self.rest) };
        let value = match self.take(length.ok_or("expected an expression")?) {
            "+" => self.unary()?,
            "-" => negated(self.unary()?),
            operator @ ("~" | "!") => {
                let operand = self.unary().and_then(|value| self.assembler.number(value))?;
                if operator == "~" { !operand } else { i64::from(operand == 0) }.into()
            }
            "(" => {
                let inner = self.binary(0)?;
                self.rest = self.rest.strip_prefix(')').ok_or("expected `)`")?.trim_start();
                inner
            }
            token => self.atom(token)?,
        };
        self.nesting -= 1;
        Ok(value)
    }

    fn atom(&mut self, token: &str) -> Outcome<Value> {
        let assembler = &mut *self.assembler;
        let numeric = |suffix| token.strip_suffix(suffix)?.parse::<u64>().ok();
        let symbol = if let Some(literal) = token.strip_prefix('\'') {
            let inner =
                literal.strip_suffix('\'').filter(|inner| !matches!(*inner, "" | "\\")).unwrap_or(literal);
            return match text::unescape(inner)?[..] {
                [byte] => Ok(i64::from(byte).into()),
                _ => Err(format!("{token} is not one byte").into()),
            };
        } else if let Some(number) = numeric('b').or(numeric('f')) {
            let count = assembler.round.numeric_labels.get(&number).copied().unwrap_or(0);
            if count == 0 && token.ends_with('b') {
                return Err(format!("no label `{number}:` comes before `{token}`").into());
            }
            assembler.symbol(&numeric_label(number, count + u32::from(token.ends_with('f'))))
        } else if token.starts_with(|first: char| first.is_ascii_digit()) {
            return Ok(literal(token)
                .ok_or_else(|| format!("`{token}` is not a number of up to 64 bits"))?
                .into());
        } else if token == "." {
            assembler.dot()
        } else if text::is_label(token) && token != "\\" {
            assembler.symbol(text::unquoted(token))
        } else {
            return Err(format!("expected an expression, not `{token}`").into());
        };
        let Symbol { definition, binding, .. } = assembler.symbols[symbol];
        // A place that other files can see is named by its own symbol, since one of them may replace it.
        let is_shared = binding != Binding::Local && matches!(definition, Definition::At { .. });
        Ok(match (assembler.equates.get(&symbol), definition) {
            (Some(&value), _) if !is_shared => value,
            (_, Definition::Absolute(value)) => (value as i64).into(),
            _ => Value { symbol: Some(symbol), ..Value::default() },
        })
    }
}

fn literal(token: &str) -> Option<i64> {
    let (radix, digits) = match token.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &token[2..]),
        [b'0', b'b' | b'B', ..] => (2, &token[2..]),
        [b'0', ..] => (8, token),
        _ => (10, token),
    };
    u64::from_str_radix(digits, radix).ok().map(|value| value as i64)
}

fn arithmetic(operator: &str, a: i64, b: i64) -> Outcome<i64> {
    let count = u32::try_from(b).unwrap_or(u32::MAX);
    // A comparison that holds is all ones.
    let truth = |holds: bool| -i64::from(holds);
    Ok(match operator {
        "/" | "%" if b == 0 => return Err("division by zero".into()),
        "*" => a.wrapping_mul(b),
        "/" => a.wrapping_div(b),
        "%" => a.wrapping_rem(b),
        "<<" => a.unbounded_shl(count),
        ">>" => (a as u64).unbounded_shr(count) as i64,
        "|" => a | b,
        "&" => a & b,
        "^" => a ^ b,
        "==" => truth(a == b),
        "!=" | "<>" => truth(a != b),
        "<" => truth(a < b),
        "<=" => truth(a <= b),
        ">" => truth(a > b),
        ">=" => truth(a >= b),
        "&&" => i64::from(a != 0 && b != 0),
        _ => i64::from(a != 0 || b != 0),
    })
}
