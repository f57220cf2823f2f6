//! Writes terms as SMT-LIB.
//!
//! Claim: any values that satisfy the assertions also satisfy the script, so if the solver finds it unsatisfiable, so
//! are they.
//!
//! Each term is written as the operator that gives it its meaning, or else as an unknown, which can only
//! add solutions. Names are numbered in order of use, so the text depends on the shape of the terms
//! alone, and no text of the user's reaches it.

use std::fmt::Write;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::simplify::pieces::Content;
use super::term::Args;
use super::{Int, Op, Sort, Term, Terms};

/// A term used once is written in place, unless its text is longer than this.
const LONGEST_INLINE: usize = 400;

/// How a script treats bit-vectors that meet integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Words {
    Exact,
    /// Conversions are uninterpreted functions, tied down by lemmas.
    Linked,
    /// There are no bit-vectors, only lemmas about their integer values.
    Integers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    pub words: Words,
    /// Otherwise a quantifier is an unknown truth, known only through its instances.
    pub quantifiers: bool,
    /// Otherwise a floating-point operator is an uninterpreted function, as it always is under a quantifier.
    pub floats: bool,
}

impl Encoding {
    /// Whether the script has only an unknown in place of this term.
    pub fn hides(self, terms: &Terms, term: Term) -> bool {
        let over_bits = terms.args(term).iter().any(|&arg| matches!(terms.sort(arg), Sort::Bits(_)));
        match (terms.op(term), self.words) {
            (Op::Forall, _) => !self.quantifiers,
            (Op::Patch | Op::Copy, _) => true,
            (_, words) => words == Words::Integers && over_bits,
        }
    }
}

/// Declarations and assertions that stand alone.
pub struct Script {
    pub text: String,
    names: FxHashMap<Term, String>,
    /// The terms whose values make a model, each after its parts.
    pub probes: Vec<Term>,
}

impl Script {
    /// The exact meaning of `assertions`, with a name for each of `observed` too.
    pub fn exact(terms: &mut Terms, assertions: &[Term], observed: &[Term]) -> Script {
        Script::new(
            terms,
            Encoding { words: Words::Exact, quantifiers: true, floats: true },
            assertions,
            observed,
        )
    }

    pub fn new(terms: &mut Terms, encoding: Encoding, assertions: &[Term], observed: &[Term]) -> Script {
        let script = Script { text: String::new(), names: FxHashMap::default(), probes: Vec::new() };
        let mut writer = Writer {
            terms,
            encoding,
            script,
            parts: FxHashMap::default(),
            bindings: IndexMap::new(),
            functions: IndexMap::new(),
            count: 0,
        };
        writer.write(assertions, observed);
        writer.script
    }

    pub fn name(&self, term: Term) -> &str {
        &self.names[&term]
    }
}

struct Writer<'a> {
    terms: &'a mut Terms,
    encoding: Encoding,
    script: Script,
    parts: FxHashMap<Term, Args>,
    /// The text of the shared terms that lie under a quantifier.
    bindings: IndexMap<Term, String>,
    functions: IndexMap<(Op, Vec<Sort>, Sort), String>,
    count: usize,
}

fn sort_text(sort: Sort) -> String {
    match sort {
        Sort::Bool => "Bool".into(),
        Sort::Int => "Int".into(),
        Sort::Bits(width) => format!("(_ BitVec {width})"),
        Sort::Memory => "(Array (_ BitVec 64) (_ BitVec 8))".into(),
        Sort::Array(..) => format!("(Array Int {})", sort_text(sort.element())),
    }
}

impl Writer<'_> {
    fn write(&mut self, assertions: &[Term], observed: &[Term]) {
        let (mut order, mut uses) = (Vec::new(), FxHashMap::<Term, u32>::default());
        let mut stack: Vec<_> = assertions.iter().chain(observed).rev().map(|&root| (root, false)).collect();
        while let Some((term, expanded)) = stack.pop() {
            if expanded {
                order.push(term);
                continue;
            }
            *uses.entry(term).or_default() += 1;
            if !self.parts.contains_key(&term) {
                let parts = self.parts_of(term);
                stack.push((term, true));
                stack.extend(parts.iter().rev().map(|&part| (part, false)));
                self.parts.insert(term, parts);
            }
        }
        for term in order {
            let name = self.declare(term, uses[&term] > 1);
            self.script.names.insert(term, name);
        }
        for assertion in assertions {
            _ = writeln!(self.script.text, "(assert {})", self.script.names[assertion]);
        }
    }

    /// The terms that a term's text is made of. Memory is written out byte by byte.
    fn parts_of(&mut self, term: Term) -> Args {
        let first = self.terms.args(term).first().map(|&arg| self.terms.sort(arg));
        match (self.terms.op(term), first) {
            _ if self.encoding.hides(self.terms, term) => Args::new(),
            (Op::Load, _) if self.terms.width(term) > 8 => self.terms.bytes_of(term),
            (Op::Load, _) => self
                .terms
                .byte_through(term)
                .map_or_else(|| self.terms.owned_args(term), |byte| Args::from_slice(&[byte])),
            (Op::Eq, Some(Sort::Memory)) => {
                // Memories are equal just if they agree at an address where they would differ if they could.
                let address = self.terms.fresh(Sort::WORD);
                self.terms
                    .owned_args(term)
                    .iter()
                    .map(|&memory| self.terms.load(memory, address, 1))
                    .collect()
            }
            _ => self.terms.owned_args(term),
        }
    }

    fn new_name(&mut self, prefix: char) -> String {
        self.count += 1;
        format!("{prefix}{}", self.count)
    }

    /// Gives the text by which later terms refer to this one.
    fn declare(&mut self, term: Term, shared: bool) -> String {
        let (op, sort, closed) = (self.terms.op(term), self.terms.sort(term), self.terms.is_closed(term));
        let hidden = self.encoding.hides(self.terms, term);
        let is_base_byte = op == Op::Load && self.terms.width(term) == 8 && self.parts[&term].len() == 2;
        let probe = closed
            && sort.is_scalar()
            && (is_base_byte || matches!(op, Op::Symbol(_) | Op::Select | Op::Apply(_)));
        self.script.probes.extend(probe.then_some(term));
        if hidden || matches!(op, Op::Symbol(_)) {
            let name = self.new_name('x');
            _ = writeln!(self.script.text, "(declare-const {name} {})", sort_text(sort));
            return name;
        }
        let text = self.text_of(term);
        if let Op::Float(op) = op
            && closed
            && self.encoding.floats
        {
            let name = self.new_name('t');
            let args: Vec<&str> =
                self.parts[&term].iter().map(|part| self.script.names[part].as_str()).collect();
            let definition = super::floats::definition(op, &args, &name);
            _ = writeln!(
                self.script.text,
                "(define-fun {name} () {} {text})\n(assert {definition})",
                sort_text(sort)
            );
            return name;
        }
        if self.parts[&term].is_empty() || !shared && text.len() <= LONGEST_INLINE {
            return text;
        }
        let name = self.new_name('t');
        if closed {
            _ = writeln!(self.script.text, "(define-fun {name} () {} {text})", sort_text(sort));
        } else {
            self.bindings.insert(term, text);
        }
        name
    }

    /// The name of an uninterpreted function, which is declared at its first use.
    fn function(&mut self, term: Term) -> String {
        let (op, result) = (self.terms.op(term), self.terms.sort(term));
        let key = (op, self.terms.args(term).iter().map(|&arg| self.terms.sort(arg)).collect(), result);
        if let Some(name) = self.functions.get(&key) {
            return name.clone();
        }
        let (name, sorts) =
            (self.new_name('f'), key.1.iter().map(|&sort| sort_text(sort)).collect::<Vec<_>>());
        let text = &mut self.script.text;
        _ = writeln!(text, "(declare-fun {name} ({}) {})", sorts.join(" "), sort_text(result));
        let meaning = match (op, self.encoding.quantifiers) {
            (Op::Shifted, true) => Some(("", "", "(select a (+ s i))")),
            (Op::Spliced, true) => Some((
                "(e Int) (b ARRAY) ",
                " e b",
                "(ite (and (<= s i) (< i e)) (select b (- i s)) (select a i))",
            )),
            _ => None,
        };
        if let Some((variables, arguments, element)) = meaning {
            let variables = format!("(a ARRAY) (s Int) {variables}(i Int)").replace("ARRAY", &sorts[0]);
            let read = format!("(select ({name} a s{arguments}) i)");
            _ = writeln!(text, "(assert (forall ({variables}) (! (= {read} {element}) :pattern ({read}))))");
        }
        self.functions.insert(key, name.clone());
        name
    }

    fn text_of(&mut self, term: Term) -> String {
        let (op, sort) = (self.terms.op(term), self.terms.sort(term));
        let converts =
            matches!(op, Op::ToSigned | Op::ToUnsigned | Op::FromInt) && self.encoding.words != Words::Exact;
        let function = (converts || matches!(op, Op::Apply(_) | Op::Float(_) | Op::Shifted | Op::Spliced))
            .then(|| self.function(term));
        let (terms, parts) = (&*self.terms, &self.parts[&term]);
        let args: Vec<&str> = parts.iter().map(|part| self.script.names[part].as_str()).collect();
        let by_sort = |on_bits, otherwise| if matches!(sort, Sort::Bits(_)) { on_bits } else { otherwise };
        let head: String = match op {
            _ if function.is_some() => function.unwrap_or_default(),
            Op::Const(_) => return constant_text(terms, term),
            Op::Bound(level) => return format!("b{level}"),
            Op::Forall => return self.quantifier_text(term),
            Op::Sum => {
                let is = |term: Term, value: u8| {
                    terms.as_bits(term) == Some(value.into())
                        || terms.as_small_int(term) == Some(value.into())
                };
                let product = |at: usize| match is(parts[at], 1) {
                    true => args[at + 1].to_owned(),
                    false => format!("({} {} {})", by_sort("bvmul", "*"), args[at], args[at + 1]),
                };
                let constant = (!is(parts[0], 0)).then(|| args[0].to_owned());
                let summands: Vec<_> = (1..args.len()).step_by(2).map(product).chain(constant).collect();
                return if summands.len() == 1 {
                    summands.concat()
                } else {
                    format!("({} {})", by_sort("bvadd", "+"), summands.join(" "))
                };
            }
            Op::Sdiv => {
                let (a, b, zero) = (args[0], args[1], format!("(_ bv0 {})", terms.width(term)));
                return format!("(ite (= {b} {zero}) (bvnot {zero}) (bvsdiv {a} {b}))");
            }
            Op::ToSigned => {
                let (width, a) = (terms.width(parts[0]), args[0]);
                let half = Int::ONE << (width as usize - 1);
                return format!("(- (bv2nat (bvadd {a} (_ bv{half} {width}))) {half})");
            }
            Op::Load if terms.width(term) == 8 && args.len() == 1 => return args[0].to_owned(),
            Op::Load if terms.width(term) == 8 => "select".into(),
            Op::Load | Op::Concat => "concat".into(),
            Op::Extract(low) => format!("(_ extract {} {low})", u32::from(low) + terms.width(term) - 1),
            Op::SignExtend => format!("(_ sign_extend {})", terms.width(term) - terms.width(parts[0])),
            Op::FromInt => format!("(_ int2bv {})", terms.width(term)),
            Op::Filled => format!("(as const {})", sort_text(sort)),
            Op::And => by_sort("bvand", "and").into(),
            Op::Product => by_sort("bvmul", "*").into(),
            Op::Div => by_sort("bvudiv", "div").into(),
            Op::Mod => by_sort("bvurem", "mod").into(),
            Op::Not => "not".into(),
            Op::Or => "bvor".into(),
            Op::Xor => "bvxor".into(),
            Op::Ite => "ite".into(),
            Op::Eq => "=".into(),
            Op::Le => "<=".into(),
            Op::Ult => "bvult".into(),
            Op::Slt => "bvslt".into(),
            Op::Srem => "bvsrem".into(),
            Op::Shl => "bvshl".into(),
            Op::Lshr => "bvlshr".into(),
            Op::Ashr => "bvashr".into(),
            Op::ToUnsigned => "bv2nat".into(),
            Op::Select => "select".into(),
            Op::Store => "store".into(),
            Op::Symbol(_)
            | Op::Apply(_)
            | Op::Float(_)
            | Op::Shifted
            | Op::Spliced
            | Op::Patch
            | Op::Piece
            | Op::Copy => {
                unreachable!("{op:?} is declared")
            }
        };
        if args.is_empty() { head } else { format!("({head} {})", args.join(" ")) }
    }

    fn quantifier_text(&self, term: Term) -> String {
        let (terms, names) = (&*self.terms, &self.script.names);
        let (variable, body, pattern) = (terms.arg(term, 0), terms.arg(term, 1), &terms.args(term)[2..]);
        // A shared term is bound just inside the innermost quantifier that it depends on.
        let level = terms.free_levels(variable);
        let (mut seen, mut stack, mut local) = (FxHashSet::default(), vec![body], Vec::new());
        while let Some(inner) = stack.pop() {
            if terms.free_levels(inner) & level != 0 && seen.insert(inner) {
                local.extend(
                    self.bindings.get_index_of(&inner).filter(|_| terms.free_levels(inner) >> 1 < level),
                );
                stack.extend_from_slice(&self.parts[&inner]);
            }
        }
        local.sort_unstable();
        let mut text = String::new();
        for (bound, definition) in local.iter().filter_map(|&index| self.bindings.get_index(index)) {
            _ = write!(text, "(let (({} {definition})) ", names[bound]);
        }
        text += &names[&body];
        text += &")".repeat(local.len());
        if !pattern.is_empty() {
            let written: Vec<_> =
                pattern.iter().map(|term| self.bindings.get(term).unwrap_or(&names[term]).as_str()).collect();
            text = format!("(! {text} :pattern ({}))", written.join(" "));
        }
        // Directly nested quantifiers are one, so that a pattern can name all their variables.
        let declaration = format!("({} {})", names[&variable], sort_text(terms.sort(variable)));
        let inner = self.bindings.get(&body).filter(|_| local.len() == 1).unwrap_or(&text);
        match inner.strip_prefix("(forall (").filter(|_| terms.op(body) == Op::Forall) {
            Some(rest) => format!("(forall ({declaration} {rest}"),
            None => format!("(forall ({declaration}) {text})"),
        }
    }
}

fn constant_text(terms: &Terms, term: Term) -> String {
    match (terms.as_bits(term), terms.as_int(term)) {
        (Some(value), _) => format!("(_ bv{value} {})", terms.width(term)),
        (_, Some(value)) if *value < Int::ZERO => format!("(- {})", -value),
        (_, Some(value)) => value.to_string(),
        _ => (term == Term::TRUE).to_string(),
    }
}

impl Terms {
    /// The bytes of a `Load`, the most significant first.
    pub fn bytes_of(&mut self, load: Term) -> Args {
        let [memory, address] = self.matches(load, Op::Load).expect("a load");
        let bytes = (0..self.width(load) / 8).rev().map(|byte| {
            let address = self.offset(address, byte.into());
            self.load(memory, address, 1)
        });
        bytes.collect()
    }

    /// A one-byte `Load` as a choice among the latest writes and the memory under them.
    pub fn byte_through(&mut self, load: Term) -> Option<Term> {
        let [memory, address] = self.matches(load, Op::Load)?;
        let copied =
            |terms: &mut Terms, start: Term, length: Term, source: Term, from: Term, otherwise: Term| {
                let distance = terms.sub(address, start);
                let (inside, at) = (terms.ult(distance, length), terms.add(from, distance));
                let byte = terms.load(source, at, 1);
                terms.ite(inside, byte, otherwise)
            };
        match (self.op(memory), &self.owned_args(memory)[..]) {
            (Op::Filled, &[byte]) => Some(byte),
            (Op::Ite, &[condition, yes, no]) => {
                let (yes, no) = (self.load(yes, address, 1), self.load(no, address, 1));
                Some(self.ite(condition, yes, no))
            }
            (Op::Copy, &[under, to, source, from, length]) => {
                let under = self.load(under, address, 1);
                Some(copied(self, to, length, source, from, under))
            }
            (Op::Patch, &[under, base, tree]) => {
                let mut byte = self.load(under, address, 1);
                for piece in self.all_pieces(tree) {
                    let (start, length) = (self.offset(base, piece.start), piece.end - piece.start);
                    byte = match piece.content {
                        Content::Bytes(source, from) => {
                            let length = self.word(length as u64);
                            copied(self, start, length, source, from, byte)
                        }
                        Content::Value(value) => (0..length).fold(byte, |otherwise, at| {
                            let (place, written) =
                                (self.offset(start, at), self.extract(value, 8 * at as u32, 8));
                            let here = self.eq(address, place);
                            self.ite(here, written, otherwise)
                        }),
                    };
                }
                Some(byte)
            }
            _ => None,
        }
    }
}
