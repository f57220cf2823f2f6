//! Lines that might make a failed proof pass. Each is only text, which the driver then tries out.
//!
//! The failed obligation is written as a claim. That is tried as a `requires`, as an invariant of the loops
//! before or around it, and as an `ensures` of the callees whose results it speaks of.

use indexmap::IndexSet;
use sysi_ir::limits::NESTING;
use sysi_ir::tree::checked::{Decl, Program};
use sysi_ir::{Name, Scalar, Sources, Span, Type};
use sysi_prove::{Failure, Reason, Suspect, name_of};
use sysi_sexp::Node;

const LONGEST_LINE: usize = 100;

/// A clause, and the function or loop that would get it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Repair {
    pub clause: String,
    /// The declaration that it is in.
    pub owner: Name,
    /// The form before which it goes.
    pub before: Span,
}

/// A form of the source.
#[derive(Clone, Copy)]
struct Form<'t> {
    node: &'t Node,
    text: &'t str,
    /// Where the text starts.
    start: u32,
}

fn read(sources: &Sources, span: Span) -> Vec<Node> {
    sysi_sexp::read_tolerantly(sources.text(span), NESTING)
}

impl<'t> Form<'t> {
    fn of<'s: 't>(nodes: &'t [Node], sources: &Sources<'s>, span: Span) -> Option<Form<'t>> {
        Some(Form { node: nodes.first()?, text: sources.text(span), start: span.start })
    }

    fn span(self) -> Span {
        Span {
            start: self.start + self.node.range.start as u32,
            end: self.start + self.node.range.end as u32,
        }
    }

    fn items(self) -> Vec<Form<'t>> {
        self.node.code().into_iter().map(|node| Form { node, ..self }).collect()
    }

    fn item(self, at: usize) -> Option<Form<'t>> {
        self.items().get(at).copied()
    }

    fn head(self) -> &'t str {
        self.node.head(self.text).unwrap_or_default()
    }

    fn all(self) -> Vec<Form<'t>> {
        [self].into_iter().chain(self.items().into_iter().flat_map(Form::all)).collect()
    }

    fn written(self) -> String {
        self.written_with(&[])
    }

    /// On one line, with some parts replaced. A name is replaced before its fields too.
    fn written_with(self, pairs: &[(String, String)]) -> String {
        let text =
            match self.node.word(self.text).map(|word| word.split_at(word.find('.').unwrap_or(word.len()))) {
                Some((root, fields)) => {
                    return pairs.iter().find(|it| it.0 == root).map_or(root, |it| &it.1).to_owned() + fields;
                }
                None if self.node.items.is_empty() => return self.text[self.node.range.clone()].to_owned(),
                None => format!(
                    "({})",
                    self.items().iter().map(|it| it.written_with(pairs)).collect::<Vec<_>>().join(" ")
                ),
            };
        pairs.iter().find(|it| it.0 == text).map_or(text, |it| it.1.clone())
    }

    /// The first form after a function's or a loop's heading and clauses; of an extern, its last clause.
    fn body(self) -> Option<Form<'t>> {
        let heading = if matches!(self.head(), "while" | "for" | "for-down") {
            2
        } else {
            4 - usize::from(self.head() == "lemma")
        };
        self.items()
            .into_iter()
            .skip(heading)
            .find(|it| !matches!(it.head(), "requires" | "ensures" | "invariant"))
    }

    /// The names of a function's parameters, each with what a call gives it.
    fn arguments(self, call: Form) -> Vec<(String, String)> {
        let params = self.item(2).map_or(Vec::new(), Form::items).into_iter();
        let names = params.filter_map(|param| param.items().into_iter().rev().nth(1)).map(Form::written);
        names.zip(call.items().into_iter().skip(1).map(Form::written)).collect()
    }
}

fn replaced(claim: &str, pairs: &[(String, String)]) -> String {
    let nodes = sysi_sexp::read_tolerantly(claim, NESTING);
    nodes.first().map_or(String::new(), |node| Form { node, text: claim, start: 0 }.written_with(pairs))
}

fn within(subject: &str, ty: Scalar) -> Vec<String> {
    let (least, greatest) = (ty.least(), ty.greatest());
    vec![
        format!("(<= {subject} {greatest})"),
        format!("(>= {subject} {least})"),
        format!("(<= {least} {subject} {greatest})"),
    ]
}

/// Ways to state what was not proved, the simplest first.
fn claims(failure: &Failure, program: &Program, sources: &Sources, site: Form) -> Vec<String> {
    let text = |span| replaced(sources.text(span), &[]);
    let shown: Vec<_> = failure.claim.shown.iter().map(|it| text(it.0)).collect();
    let row = failure.claim.length.map(|it| text(it.0)).unwrap_or_default();
    let conjunct = || replaced(&failure.conjunct_text(sources), &[]);
    match (failure.claim.reason, &shown[..]) {
        (Reason::Index, [index]) => {
            let length = failure
                .example
                .as_ref()
                .and_then(|it| it.operands.last()?.as_ref()?.to_string().parse::<i128>().ok());
            let mut all = vec![
                format!("(< {index} (len {row}))"),
                format!("(>= {index} 0)"),
                format!("(and (<= 0 {index}) (< {index} (len {row})))"),
            ];
            all.push(format!("(< (as int {index}) (len {row}))"));
            all.extend(length.filter(|&it| it > 0).map(|length| format!("(<= 0 {index} {})", length - 1)));
            all
        }
        (Reason::Slice, [lo, hi]) => {
            vec![format!("(<= {hi} (len {row}))"), format!("(<= 0 {lo} {hi} (len {row}))")]
        }
        (Reason::Divisor, [divisor]) => vec![format!("(!= {divisor} 0)"), format!("(> {divisor} 0)")],
        (Reason::Quotient(_), [_, divisor]) => vec![format!("(> {divisor} 0)")],
        (Reason::Count(width), [count]) => {
            vec![format!("(< {count} {width})"), format!("(<= 0 {count} {})", width - 1)]
        }
        (Reason::Length, [length]) => vec![format!("(<= 0 {length} max-len)")],
        (Reason::Fits(ty), _) => within(&site.written(), ty),
        (Reason::Converts(ty), [value]) => within(value, ty),
        (Reason::Range, _) => Vec::from_iter(site.item(1).and_then(|range| {
            Some(format!("(<= {} {})", range.item(1)?.written(), range.item(2)?.written()))
        })),
        (Reason::Variant(name), _) => {
            Vec::from_iter(site.written().rsplit_once('.').map(|(whole, _)| format!("(is {whole} {name})")))
        }
        (Reason::Requires(callee), _) => {
            let span = declaration(program, callee).map_or(Span::NONE, |decl| decl.span());
            let nodes = read(sources, span);
            let Some(callee) = Form::of(&nodes, sources, span) else { return Vec::new() };
            let holds_it = |it: &Form| {
                failure
                    .claim
                    .conjunct
                    .is_some_and(|part| it.span().contains(part.within.unwrap_or(part.span)))
            };
            let clause = callee.items().into_iter().find(holds_it).and_then(|clause| clause.item(1));
            [conjunct()]
                .into_iter()
                .chain(clause.map(Form::written))
                .map(|it| replaced(&it, &callee.arguments(site)))
                .collect()
        }
        (Reason::Assert | Reason::Ensures | Reason::OnEntry | Reason::AfterTurn, _) => {
            [conjunct()].into_iter().chain(site.item(1).map(Form::written)).collect()
        }
        _ => Vec::new(),
    }
}

fn declaration<'a>(program: &Program<'a>, name: Name) -> Option<Decl<'a>> {
    program.decls.iter().copied().find(|&decl| name_of(decl) == name)
}

/// A claim with what a `let` gave for each name, and for every value of each `for` around it.
fn generalised(claim: &str, function: Form, site: Span) -> Vec<String> {
    let (mut claims, forms) = (vec![claim.to_owned()], function.all());
    for form in forms.iter().rev().filter(|it| it.span().start < site.start) {
        let (items, latest) = (form.items(), claims[claims.len() - 1].clone());
        let (name, value) = match (form.head(), &items[..]) {
            ("let", [_, name, .., value]) => (name.written(), value.written()),
            ("for" | "for-down", [_, range, ..]) if form.span().contains(site) => {
                let [index, _, hi] = range.items()[..] else { continue };
                if replaced(&latest, &[(index.written(), String::new())]) != latest {
                    let bound = latest.strip_prefix(&format!("(< {} ", index.written()));
                    claims.extend(bound.map(|rest| format!("(<= {} {rest}", hi.written())));
                    claims.push(format!("(forall {} {latest})", range.written()));
                }
                continue;
            }
            _ => continue,
        };
        claims.extend(Some(replaced(&latest, &[(name, value)])).filter(|it| *it != latest));
    }
    claims
}

/// In the order in which they are worth trying. Only a `requires` can rule out a real bug.
pub fn repairs(
    failure: &Failure,
    is_real: bool,
    program: &Program,
    sources: &Sources,
) -> Option<Vec<Repair>> {
    let (owner, site) = (failure.function, failure.claim.span);
    let span = declaration(program, owner).filter(|decl| !matches!(decl, Decl::Fn(it) if it.library))?.span();
    let (nodes, own) = (read(sources, span), read(sources, site));
    let (function, mut found) = (Form::of(&nodes, sources, span)?, IndexSet::new());
    let claims =
        claims(failure, program, sources, Form::of(&own, sources, site).filter(|_| span.contains(site))?);
    let mut offer = |kind: &str, claim: &str, owner: Name, form: Form| {
        found.extend(form.body().map(|body| Repair {
            clause: format!("({kind} {claim})"),
            owner,
            before: body.span(),
        }));
    };
    let forms = function.all();
    let form_at = |span: Span| forms.iter().copied().find(|it| it.span() == span);
    for suspect in failure.suspects.iter().filter(|_| !is_real) {
        match *suspect {
            Suspect::Loop(at) => {
                let result =
                    Vec::from_iter(function.items().last().map(|last| ("result".to_owned(), last.written())));
                let each = claims
                    .iter()
                    .map(|claim| replaced(claim, &result))
                    .flat_map(|claim| generalised(&claim, function, site).into_iter().take(2));
                each.for_each(|claim| {
                    form_at(at).into_iter().for_each(|form| offer("invariant", &claim, owner, form))
                });
            }
            Suspect::Call(at, callee) => {
                let Some((call, Decl::Fn(decl))) = form_at(at).zip(declaration(program, callee)) else {
                    continue;
                };
                let nodes = read(sources, decl.span);
                let Some(form) = Form::of(&nodes, sources, decl.span).filter(|_| !decl.library) else {
                    continue;
                };
                let holder = forms.iter().find(|it| {
                    it.head() == "let" && it.items().last().is_some_and(|value| value.span() == at)
                });
                let result = holder.and_then(|it| it.item(1)).unwrap_or(call).written();
                let named =
                    Vec::from_iter((decl.result != Type::Unit).then(|| (result, "result".to_owned())));
                let params: Vec<_> =
                    form.arguments(call).into_iter().map(|(param, arg)| (arg, param)).collect();
                claims.iter().for_each(|claim| {
                    offer("ensures", &replaced(&replaced(claim, &named), &params), callee, form)
                });
            }
            Suspect::Atomic(_) | Suspect::Device(_) => {}
        }
    }
    // To require what a function ensures would only hide that it does not do it.
    if !matches!(failure.claim.reason, Reason::Ensures) {
        let locals: Vec<_> = forms
            .iter()
            .filter_map(|it| match it.head() {
                "let" | "ghost" => it.item(1),
                _ => None,
            })
            .map(|name| (name.written(), String::new()))
            .collect();
        let each = claims.iter().flat_map(|claim| generalised(claim, function, site));
        each.filter(|claim| replaced(claim, &locals) == *claim)
            .for_each(|claim| offer("requires", &claim, owner, function));
    }
    Some(found.into_iter().filter(|it| it.clause.len() <= LONGEST_LINE).collect())
}
