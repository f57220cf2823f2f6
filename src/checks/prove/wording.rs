//! Puts a failure into words.
//!
//! This is not trusted. It is given only an obligation that has failed, and the driver takes only its words.

use std::fmt;

use super::failure::{Claim, Conjunct, Example, Failure, Obstacle, Reason, Sample};
use super::partial::Undefined;
use sysi_ir::{Code, Diagnostic, Name, Sources, Span};

impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Sample::Bool(value) => write!(f, "{value}"),
            Sample::Number(value) => write!(f, "{value}"),
            Sample::Float(format, bits) => write!(f, "{}", format.source(*bits)),
            Sample::Word(value @ ..256) => write!(f, "{value}"),
            Sample::Word(value) => write!(f, "0x{value:X}"),
            Sample::Struct(name, variants, all) => {
                let mut each = sysi_ir::Variant::with_fields(variants);
                let (head, fields) = match each.find(|(it, _)| all[0].to_string() == it.code.to_string()) {
                    Some((variant, own)) if own.is_empty() => return write!(f, "{name}:{}", variant.name),
                    Some((variant, own)) => (format!("{name}:{}", variant.name), &all[own]),
                    None => (format!("new {name}"), &all[..]),
                };
                write!(f, "({head}")?;
                fields.iter().try_for_each(|field| write!(f, " {field}"))?;
                write!(f, ")")
            }
            Sample::Sequence(_, length, elements) => {
                let shown: Vec<_> = elements.iter().take(12).map(Sample::to_string).collect();
                let more = if *length > shown.len() as u64 {
                    format!(" ... {length} in all")
                } else {
                    String::new()
                };
                write!(f, "[{}{more}]", shown.join(" "))
            }
        }
    }
}

/// Source text on one line, cut short if it is long.
fn quote(sources: &Sources, span: Span) -> String {
    let text = sources.text(span).split_whitespace().take(40).collect::<Vec<_>>().join(" ");
    if text.chars().count() > 70 { text.chars().take(66).chain(" ...".chars()).collect() } else { text }
}

fn listed(values: &[(Name, Sample)]) -> String {
    let written = values.iter().filter(|(name, _)| !name.written().is_empty());
    written.map(|(name, value)| format!("{} = {value}", name.written())).collect::<Vec<_>>().join(", ")
}

impl Example {
    /// The inputs as `x = 1, y = 2`.
    pub fn inputs_text(&self) -> String {
        listed(&self.inputs)
    }
}

impl Failure {
    pub fn conjunct_text(&self, sources: &Sources) -> String {
        match (self.claim.conjunct, &self.claim.shown[..]) {
            (Some(Conjunct { comparison: Some(op), .. }), [(a, _), (b, _)]) => {
                format!("({op} {} {})", quote(sources, *a), quote(sources, *b))
            }
            (conjunct, _) => quote(sources, conjunct.map_or(self.claim.span, |conjunct| conjunct.span)),
        }
    }

    fn message(&self, sources: &Sources) -> String {
        let part = self.conjunct_text(sources);
        let doubt = match self.claim.reason {
            Reason::Fits(ty) => format!("the result may not fit in `{ty}`"),
            Reason::Quotient(ty) => format!("the quotient may not fit in `{ty}`"),
            Reason::Converts(ty) => format!("the value may not fit in `{ty}`"),
            Reason::Divisor => "the divisor may be zero".into(),
            Reason::Count(width) => format!("the shift count may not be between 0 and {}", width - 1),
            Reason::Index => "the index may be out of bounds".into(),
            Reason::Slice => "the ends of the slice may be out of bounds or out of order".into(),
            Reason::Length => "the length may not be between 0 and `max-len`".into(),
            Reason::Range => "the loop's upper end may be below its lower end".into(),
            Reason::Assert if self.claim.code == Code::Bounds => "this may reach out of bounds".into(),
            Reason::Assert if self.claim.code == Code::Overflow => {
                "the value may not fit in the bit field".into()
            }
            Reason::Requires(_) if self.claim.code == Code::Bounds => {
                "the two rows may differ in length, or a slice's ends may be out of bounds".into()
            }
            Reason::Assert
                if self.claim.code == Code::Conversion
                    && self.claim.conjunct.is_some_and(|it| it.format.is_some()) =>
            {
                "the float may be a NaN, or may not fit the integer type; `saturate` needs no proof".into()
            }
            Reason::Assert if self.claim.code == Code::Conversion => {
                "the value may be the code of no variant".into()
            }
            Reason::Assert if self.claim.code == Code::Alias => {
                "this may overlap a place that has another name".into()
            }
            Reason::Assert
                if self.claim.code == Code::Match
                    && self.claim.conjunct.is_some_and(|it| it.span != self.claim.span) =>
            {
                format!("the value may be `{part}`, which no arm fits")
            }
            Reason::Assert if self.claim.code == Code::Match => {
                "the value may be one that no arm fits".into()
            }
            Reason::Kept => format!("the type's invariant `{part}` may not hold"),
            Reason::Variant(name) => {
                format!("this is a field of `{name}`, and the value may be another variant")
            }
            Reason::Apart([a, b]) => {
                format!("the arguments `{}` and `{}` may overlap", quote(sources, a), quote(sources, b))
            }
            Reason::Assert => format!("the assertion `{part}` may not hold"),
            Reason::Requires(callee) => format!("`{callee}` requires `{part}`, which may not hold"),
            Reason::Ensures => format!("`{part}` may not hold when `{}` returns", self.function),
            Reason::OnEntry => format!("the invariant `{part}` may not hold on entry to the loop"),
            Reason::AfterTurn => format!("the invariant `{part}` may not hold after a turn of the loop"),
            Reason::Shared(owner) => format!("the shared invariant `{part}` of `{owner}` may not hold"),
            Reason::FallsInOrder => {
                "the measure may not fall in dictionary order, or the part that falls may be negative".into()
            }
            Reason::Falls(..) => "the measure may be negative, or may not decrease".into(),
        };
        if self.undecided { format!("{doubt}: this is undecided, not known to be false") } else { doubt }
    }

    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "a few cases are special, and the default holds for any other"
    )]
    fn operands_text(&self, sources: &Sources, example: &Example) -> String {
        let mut names: Vec<_> = self.claim.shown.iter().map(|&(span, _)| quote(sources, span)).collect();
        names.extend(self.claim.length.map(|(span, _)| format!("(len {})", quote(sources, span))));
        match self.claim.reason {
            Reason::Falls(..) => names = vec!["the old measure".into(), "the new one".into()],
            Reason::Range => names = vec!["the lower end".into(), "the upper end".into()],
            _ => {}
        }
        let is_literal =
            |name: &str| name.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit());
        let known =
            names.iter().zip(&example.operands).filter(|(name, _)| !is_literal(name) && !name.is_empty());
        known
            .filter_map(|(name, value)| Some(format!("{name} = {}", value.as_ref()?)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The error, without what a replay shows.
    pub fn diagnostic(&self, sources: &Sources) -> Diagnostic {
        let Claim { code, span, site, conjunct, .. } = self.claim;
        let mut error = Diagnostic::error(code, span, self.message(sources));
        if let Some(conjunct) =
            conjunct.filter(|conjunct| !span.contains(conjunct.span) && conjunct.span != Span::NONE)
        {
            error = error.label(conjunct.span, "this part is not proved");
            if let Some(used) = conjunct.within.filter(|&used| !span.contains(used)) {
                error = error.label(used, "as part of this");
            }
        }
        if site != Span::NONE {
            error = error.label(site, "it is needed here");
        }
        for &(at, what) in &self.undefined {
            let cause = match what {
                Undefined::Index => "the index may be out of range",
                Undefined::Slice => "the ends of the slice may be out of range",
                Undefined::Divisor => "the divisor may be zero",
                Undefined::Call => "an argument may not fit its type, or the `requires` may not hold",
                Undefined::Exponent => "the exponent may be negative",
            };
            error = error.note(format!("in `{}` {cause}, and then its value is unknown", quote(sources, at)));
            if !span.contains(at) {
                error = error.label(at, cause);
            }
        }
        for &Obstacle { span: at, is_product, is_sole } in &self.obstacles {
            let (what, text) = (if is_product { "product" } else { "quantifier" }, quote(sources, at));
            error = error.note(match is_sole {
                true => {
                    format!("the {what} `{text}` used up the budget: without it, the solver answers at once")
                }
                false => format!("the {what} `{text}` is among those that used up the budget"),
            });
            if !span.contains(at) {
                error = error.label(at, format!("the solver cannot get past this {what}"));
            }
        }
        if self.undecided {
            error = error.note(
                "the solver used up its budget of work or memory; an `assert` or a lemma that states a smaller step may help",
            );
        }
        let Some(example) = &self.example else { return error };
        let heading = if self.undecided { "possible counterexample" } else { "counterexample" };
        let lines = [
            (heading, example.inputs_text()),
            ("at the head of the loop", listed(&example.turn)),
            ("at this point", self.operands_text(sources, example)),
        ];
        let lines = lines.into_iter().filter(|(_, values)| !values.is_empty());
        lines.fold(error, |error, (heading, values)| error.note(format!("{heading}: {values}")))
    }
}
