//! A rule that only moves bits, as one query. Widths and positions are unknown integers, and a
//! bit-vector is a function from a position to a truth.

use sysi::ir::sexp::Sexp;

use super::{GREATEST, Rule, literal};

/// The text of each bit has `#` where its position goes.
struct Wires {
    width: String,
    bit: String,
}

impl Wires {
    fn at(&self, position: &str) -> String {
        self.bit.replace('#', position)
    }

    /// That the bits from `low` up to `high` all equal another formula.
    fn all_are(&self, low: &str, high: &str, other: &str) -> String {
        format!("(forall ((j Int)) (=> (and (<= {low} j) (< j {high})) (= {} {other})))", self.at("j"))
    }

    fn extended(&self, width: String, kept: &str, is_signed: bool) -> Wires {
        let fill = if is_signed { self.at(&format!("(- {kept} 1)")) } else { "false".into() };
        Wires { width, bit: format!("(ite (< # {kept}) {} {fill})", self.bit) }
    }
}

struct Encoder<'r> {
    rule: &'r Rule,
    /// What must hold for the terms so far to be well formed.
    formed: Vec<String>,
}

fn number(form: &Sexp) -> Option<String> {
    let [op, a, b] = form.items() else {
        return form.word().map(String::from).or(literal(form).map(|it| it.to_string()));
    };
    let (a, b) = (number(a)?, number(b)?);
    match op.word()? {
        op @ ("+" | "-") => Some(format!("({op} {a} {b})")),
        "min" => Some(format!("(ite (< {a} {b}) {a} {b})")),
        _ => None,
    }
}

impl Encoder<'_> {
    fn wires(&mut self, form: &Sexp) -> Option<Wires> {
        if let Some(name) = form.word() {
            let width = self.rule.variables.get(name)?.items().get(1)?.to_string();
            self.formed.push(format!("(<= 1 {width})"));
            return Some(Wires { width, bit: format!("({name} #)") });
        }
        let wires = match (form.head()?, &form.items()[1..]) {
            ("bits", [width, value]) if literal(value) == Some(0) => {
                Wires { width: number(width)?, bit: "false".into() }
            }
            ("extract", [low, width, x]) => {
                let (low, width, x) = (number(low)?, number(width)?, self.wires(x)?);
                self.formed.push(format!("(<= 0 {low} (+ {low} {width}) {})", x.width));
                Wires { width, bit: x.at(&format!("(+ # {low})")) }
            }
            (op @ ("zext" | "sext"), [width, x]) => {
                let (width, x) = (number(width)?, self.wires(x)?);
                self.formed.push(format!("(<= {} {width})", x.width));
                x.extended(width, &x.width, op == "sext")
            }
            (op @ ("zext-low" | "sext-low"), [kept, x]) => {
                let (kept, x) = (number(kept)?, self.wires(x)?);
                self.formed.push(format!("(<= 1 {kept} {})", x.width));
                x.extended(x.width.clone(), &kept, op == "sext-low")
            }
            ("concat", [high, low]) => {
                let (high, low) = (self.wires(high)?, self.wires(low)?);
                let bit = format!(
                    "(ite (< # {}) {} {})",
                    low.width,
                    low.bit,
                    high.at(&format!("(- # {})", low.width))
                );
                Wires { width: format!("(+ {} {})", high.width, low.width), bit }
            }
            ("ite", [test, yes, no]) => {
                self.bitwise(&format!("ite {}", test.word()?), &[yes.clone(), no.clone()])?
            }
            (op @ ("and" | "or" | "xor"), operands) => self.bitwise(op, operands)?,
            (op @ ("shl" | "lshr" | "ashr"), [x, count]) if count.head() == Some("bits") => {
                let (x, count_width, count) =
                    (self.wires(x)?, number(&count.items()[1])?, number(&count.items()[2])?);
                self.formed.push(format!("(and (= {count_width} {}) (<= 0 {count}))", x.width));
                let fill = if op == "ashr" { x.at(&format!("(- {} 1)", x.width)) } else { "false".into() };
                let source = format!("({} # {count})", if op == "shl" { "-" } else { "+" });
                Wires {
                    bit: format!("(ite (< -1 {source} {}) {} {fill})", x.width, x.at(&source)),
                    width: x.width,
                }
            }
            _ => return None,
        };
        self.formed.push(format!("(<= 1 {} {GREATEST})", wires.width));
        Some(wires)
    }

    fn bitwise(&mut self, op: &str, operands: &[Sexp]) -> Option<Wires> {
        let operands = operands.iter().map(|operand| self.wires(operand)).collect::<Option<Vec<_>>>()?;
        let (widths, bits): (Vec<_>, Vec<_>) = operands.into_iter().map(|it| (it.width, it.bit)).unzip();
        self.formed.push(format!("(= {})", widths.join(" ")));
        Some(Wires { width: widths[0].clone(), bit: format!("({op} {})", bits.join(" ")) })
    }

    fn guard(&mut self, guard: &Sexp) -> Option<String> {
        Some(match (guard.head()?, &guard.items()[1..]) {
            (op @ ("<" | "<=" | "="), [a, b]) => format!("({op} {} {})", number(a)?, number(b)?),
            ("chunk", [size]) => format!("(or (= {0} 8) (= {0} 16) (= {0} 32) (= {0} 64))", number(size)?),
            ("zeros", [x, low, count]) => {
                let low = number(low)?;
                self.wires(x)?.all_are(&low, &format!("(+ {low} {})", number(count)?), "false")
            }
            (test @ ("fits" | "signed-fits"), [x, kept]) => {
                let (x, kept) = (self.wires(x)?, number(kept)?);
                x.all_are(&kept, &x.width, &x.extended(String::new(), &kept, test != "fits").at(&kept))
            }
            ("natural", [x]) => {
                self.wires(x).map(|x| format!("(not {})", x.at(&format!("(- {} 1)", x.width))))?
            }
            ("same", [a, b]) => {
                let (a, b) = (self.wires(a)?, self.wires(b)?);
                format!("(and (= {} {}) {})", a.width, b.width, a.all_are("0", &a.width, &b.at("j")))
            }
            _ => return None,
        })
    }

    fn take_formed(&mut self) -> String {
        format!("(and true {})", std::mem::take(&mut self.formed).join(" "))
    }
}

/// `None` if the rule does more than move bits.
pub fn query(rule: &Rule) -> Option<String> {
    let mut encoder = Encoder { rule, formed: Vec::new() };
    let before = encoder.wires(&rule.pattern)?;
    let matched = encoder.take_formed();
    let after = encoder.wires(&rule.result)?;
    let same_bit = format!(
        "(=> (< -1 position {}) (= {} {}))",
        before.width,
        before.at("position"),
        after.at("position")
    );
    let mut claim =
        format!("(and {} (= {} {}) {same_bit})", encoder.take_formed(), before.width, after.width);
    // A guard may build terms, which must be well formed given only the guards before it.
    for guard in rule.guards.iter().rev() {
        let meaning = encoder.guard(guard)?;
        claim = format!("(and {} (=> {meaning} {claim}))", encoder.take_formed());
    }
    let mut text = String::from("(declare-const position Int)\n");
    for name in &rule.numbers {
        text += &format!("(declare-const {name} Int) (assert (<= 0 {name} {GREATEST}))\n");
    }
    for (name, class) in &rule.variables {
        text += &format!("(declare-fun {name} ({}) Bool)\n", if class.is_list() { "Int" } else { "" });
    }
    Some(format!("{text}(assert {matched})\n(assert (not {claim}))\n(check-sat)"))
}
