//! Random expressions and places. Each operand of a checked operator is first brought into range.

use sysi::ir::Scalar;

use super::generate::{Generator, Type, Variable};

const I64: Type = Type::Number(Scalar::I64);
const WORDS: [Scalar; 4] = [Scalar::W8, Scalar::W16, Scalar::W32, Scalar::W64];

impl Generator {
    /// Mostly small, or near an edge of the type or of an instruction's immediate.
    pub fn number(&mut self, ty: Scalar) -> i128 {
        let near = self.random.i128(-2..=2);
        ty.wrap(match self.random.u32(0..10) {
            0 => ty.least() + near,
            1 => (1 << self.random.u32(0..64)) + near,
            2 => self.pick(&[2047, -2048, 0x7FFF_F800, 0x8000_0000, 0xFFFF_FFFF, 0xFF, 0xFFFF]) + near / 2,
            3 | 4 => self.random.i128(..) >> self.random.u32(64..127),
            _ => self.random.i128(0..12),
        })
    }

    pub fn constant(&mut self, ty: &Type) -> String {
        match ty {
            Type::Bool => self.random.bool().to_string(),
            Type::Number(scalar) => format!("(as {ty} {})", self.number(*scalar)),
            Type::Float(format) => self.float_constant(*format),
            _ if self.size(ty) > 20 || self.chance(20) => format!("(zero {ty})"),
            _ => self.aggregate(ty, Generator::constant),
        }
    }

    fn aggregate(&mut self, ty: &Type, mut part: impl FnMut(&mut Generator, &Type) -> String) -> String {
        let parts = match ty {
            Type::Enum(number) => return self.variant(*number, part),
            Type::Struct(number) => self.structs[*number].clone(),
            Type::Array(element, length) => vec![(**element).clone(); *length as usize],
            _ => unreachable!("only structs and arrays have parts"),
        };
        format!("(new {ty} {})", parts.iter().map(|ty| part(self, ty)).collect::<Vec<_>>().join(" "))
    }

    pub fn expression(&mut self, ty: &Type, depth: u32) -> String {
        self.work += self.turns;
        let Some(inner) = depth.checked_sub(1).filter(|_| !self.chance(15)) else {
            return self
                .chance(80)
                .then(|| self.place(ty, false, 0))
                .flatten()
                .unwrap_or_else(|| self.constant(ty));
        };
        let general = match self.random.u32(0..36) {
            32 | 33 => self.matched(ty, inner),
            34 if self.chance(50) => Some(self.matched_number(ty, inner)),
            35 if self.chance(30) => Some(self.relayed(ty, inner)),
            0 | 1 => Some(format!(
                "(if {} {} {})",
                self.expression(&Type::Bool, inner),
                self.expression(ty, inner),
                self.expression(ty, inner)
            )),
            2 => Some(format!("(do{})", self.scoped(inner, 2, |this| this.finish_with(ty, inner)))),
            3..=5 => self.call(Some(ty), inner),
            6 => self
                .place(ty, true, inner)
                .map(|place| format!("(replace {place} {})", self.expression(ty, inner))),
            7 if self.chance(30) => self.atomic(|this| this.expression(ty, inner)),
            8..=11 => self.place(ty, false, inner),
            12 => self.part_of_value(ty, inner),
            13 | 14 if self.may_reach_outside && matches!(ty, Type::Number(_)) => {
                Some(format!("(wrap {ty} (mmio-read device.r{}))", self.pick(&[8, 16, 32])))
            }
            _ => None,
        };
        general.unwrap_or_else(|| match ty {
            Type::Bool => self.condition(inner),
            Type::Float(format) => self.on_floats(*format, inner),
            Type::Number(scalar) if self.has_floats && self.chance(15) => self.of_float(*scalar, inner),
            Type::Number(scalar) if self.chance(20) => self.conversion(*scalar, inner),
            Type::Number(scalar) if self.chance(10) => self.on_bits(*scalar, inner),
            Type::Number(scalar) if scalar.is_word() => self.on_words(*scalar, inner),
            Type::Number(scalar) => self.on_integers(*scalar, inner),
            _ if self.size(ty) > 24 => self.expression(ty, 0),
            _ => self
                .aggregate(ty, |this, part| this.expression(part, if this.size(ty) > 4 { 0 } else { inner })),
        })
    }

    fn part_of_value(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let whole = self.modest_type();
        let value = format!("(do {})", self.expression(&whole, depth));
        (whole != *ty)
            .then(|| self.descend(value, &whole, &|part| part == ty, depth))
            .flatten()
            .map(|found| found.0)
    }

    fn condition(&mut self, depth: u32) -> String {
        if self.has_floats && self.chance(25) {
            return self.float_test(depth);
        }
        if self.chance(6) {
            let ty = self.modest_type();
            return format!(
                "({} {} {})",
                self.pick(&["=", "!="]),
                self.expression(&ty, depth),
                self.expression(&ty, 0)
            );
        }
        let ty = if self.chance(35) { Type::Bool } else { Type::Number(self.number_type()) };
        let op = self.pick(if ty == Type::Bool {
            &["and", "or", "and", "or", "=>", "not", "=", "!="]
        } else {
            &["<", "<=", ">", ">=", "=", "!="][..]
        });
        let count =
            if op == "not" { 1 } else { 2 + u32::from(!matches!(op, "!=" | "=>") && self.chance(15)) };
        format!("({op} {})", (0..count).map(|_| self.expression(&ty, depth)).collect::<Vec<_>>().join(" "))
    }

    fn conversion(&mut self, to: Scalar, depth: u32) -> String {
        let from = self.number_type();
        if self.chance(15) {
            return format!("(as {to} {})", self.expression(&Type::Bool, depth));
        }
        let value = self.expression(&Type::Number(from), depth);
        if self.chance(60) {
            return format!("(wrap {to} {value})");
        }
        let above = if from.least() < to.least() {
            self.guarded(format!("(max {value} {})", to.least()), &value)
        } else {
            value
        };
        let within = if from.greatest() > to.greatest() {
            self.guarded(format!("(min {above} {})", to.greatest()), &above)
        } else {
            above
        };
        format!("(as {to} {within})")
    }

    fn divisor(&mut self, ty: Scalar, value: &str) -> String {
        match self.number(ty) {
            -1 | 0 => self.guarded(format!("(max {value} 1)"), value),
            _ if self.chance(25) => self.guarded(format!("(max {value} 1)"), value),
            number => number.to_string(),
        }
    }

    fn on_words(&mut self, ty: Scalar, depth: u32) -> String {
        let (a, b) = (self.expression(&Type::Number(ty), depth), self.expression(&Type::Number(ty), depth));
        match self.pick(&[
            "+", "+", "-", "*", "&", "|", "^", "^", "min", "max", "/", "%", "<<", ">>", "<<", ">>", "~",
            "neg",
        ]) {
            "~" => format!("(~ {a})"),
            "neg" => format!("(- {a})"),
            op @ ("/" | "%") => format!("({op} {a} {})", self.divisor(ty, &b)),
            op @ ("<<" | ">>") if self.chance(60) => format!("({op} {a} {})", self.random.u32(0..ty.bits())),
            op @ ("<<" | ">>") => format!(
                "({op} {a} {})",
                self.guarded(format!("(& {b} {})", ty.bits() - 1), &format!("(& {b} {})", 2 * ty.bits() - 1))
            ),
            op => format!("({op} {a} {b})"),
        }
    }

    fn on_integers(&mut self, ty: Scalar, depth: u32) -> String {
        let (a, b) = (self.expression(&Type::Number(ty), depth), self.expression(&Type::Number(ty), depth));
        let (t, step, root) = (self.name("t"), self.random.i128(1..60), 1i128 << ((ty.bits() - 1) / 2));
        let slip = self.guarded("0".into(), "1").parse::<i128>().unwrap();
        let (half_a, half_b) = (self.guarded(format!("(/ {a} 2)"), &a), format!("(/ {b} 2)"));
        match self.random.u32(0..12) {
            0 | 1 => format!("(+ {half_a} {half_b})"),
            2 if ty.is_signed() => format!("(- {half_a} {half_b})"),
            2 => format!("(- {} {a})", ty.greatest() - slip),
            3 if ty.is_signed() => format!("(- {half_a})"),
            3 | 4 => format!("(* {} (% {b} {root}))", self.guarded(format!("(% {a} {root})"), &a)),
            5 => format!(
                "(do (let {t} {ty} {a}) (if (<= {t} {}) (+ {t} {step}) {b}))",
                ty.greatest() - step + slip
            ),
            6 => format!("(- (max {a} {}) {step})", ty.least() + step - slip),
            7 | 8 => format!("({} {a} {})", self.pick(&["/", "%"]), self.divisor(ty, &b)),
            9 => match self.find(&|ty| matches!(ty, Type::Array(..) | Type::Buf(_)), false, 0) {
                Some((_, place, _)) => format!("(wrap {ty} (len {place}))"),
                None => a,
            },
            _ => format!("({} {a} {b})", self.pick(&["min", "max"])),
        }
    }

    /// An `i64` from 0 to 255.
    pub fn small(&mut self, depth: u32) -> String {
        format!("(as i64 (wrap u8 {}))", self.expression(&I64, depth))
    }

    fn index(&mut self, container: &str, ty: &Type, depth: u32) -> String {
        let counter = self
            .scope
            .iter()
            .rev()
            .find(|variable| variable.indexes.as_deref() == Some(container))
            .map(|it| it.name.clone());
        match (counter.filter(|_| self.chance(80)), ty) {
            (Some(counter), _) => self.guarded(counter.clone(), &format!("(+ {counter} 1)")),
            (_, Type::Array(_, length)) if depth == 0 || self.chance(40) => {
                self.random.u32(0..*length).to_string()
            }
            (_, Type::Array(_, length)) => {
                let word = Type::Number(self.pick(&WORDS));
                format!(
                    "(% {} {})",
                    self.expression(&word, depth - 1),
                    self.guarded(length.to_string(), &(length + 1).to_string())
                )
            }
            _ if depth == 0 => self.pick(&["0".into(), format!("(- (len {container}) 1)")]),
            _ => {
                let small = self.small(depth - 1);
                self.guarded(
                    format!("(% {small} (len {container}))"),
                    &format!("(min {small} (len {container}))"),
                )
            }
        }
    }

    fn holds(&self, ty: &Type, wanted: &dyn Fn(&Type) -> bool) -> bool {
        wanted(ty)
            || match ty {
                Type::Struct(number) => self.structs[*number].iter().any(|field| self.holds(field, wanted)),
                Type::Array(element, _) | Type::Buf(element) => self.holds(element, wanted),
                _ => false,
            }
    }

    fn descend(
        &mut self,
        place: String,
        ty: &Type,
        wanted: &dyn Fn(&Type) -> bool,
        depth: u32,
    ) -> Option<(String, Type)> {
        match ty {
            _ if !self.holds(ty, wanted) => None,
            _ if wanted(ty) => Some((place, ty.clone())),
            Type::Struct(number) => {
                let fields = self.structs[*number].iter().cloned().enumerate();
                let (at, field) =
                    self.pick(&fields.filter(|(_, field)| self.holds(field, wanted)).collect::<Vec<_>>());
                self.descend(format!("(. {place} f{at})"), &field, wanted, depth)
            }
            Type::Array(element, _) | Type::Buf(element) => {
                let index = self.index(&place, ty, depth);
                self.descend(format!("(get {place} {index})"), element, wanted, depth)
            }
            _ => None,
        }
    }

    /// A variable, a place within it, and that place's type.
    pub fn find(
        &mut self,
        wanted: &dyn Fn(&Type) -> bool,
        writable: bool,
        depth: u32,
    ) -> Option<(String, String, Type)> {
        let suits =
            |variable: &&Variable| (variable.is_writable || !writable) && self.holds(&variable.ty, wanted);
        let roots: Vec<_> = self.scope.iter().filter(suits).cloned().collect();
        let root = (!roots.is_empty()).then(|| self.pick(&roots))?;
        self.descend(root.name.clone(), &root.ty, wanted, depth).map(|(place, ty)| (root.name, place, ty))
    }

    pub fn place(&mut self, ty: &Type, writable: bool, depth: u32) -> Option<String> {
        self.find(&|found| found == ty, writable, depth).map(|found| found.1)
    }

    /// An argument for a `ref` or `mut` parameter, in a variable that is not among those `lent`.
    pub fn lend(&mut self, ty: &Type, writable: bool, depth: u32, lent: &mut Vec<String>) -> Option<String> {
        let suits = |found: &Type| {
            found == ty
                || matches!((found, ty), (Type::Array(given, _), Type::Buf(wanted)) if given == wanted)
        };
        let (root, place, found) = (0..8)
            .find_map(|_| self.find(&suits, writable, depth).filter(|found| !lent.contains(&found.0)))?;
        lent.push(root);
        Some(match (ty, found) {
            (Type::Buf(_), Type::Array(_, length)) if self.chance(50) => {
                format!("(slice {place} (% {} {length}) {length})", self.small(depth))
            }
            (Type::Buf(_), Type::Buf(_)) if self.chance(50) && !place.starts_with('"') => {
                format!("(slice {place} (/ (len {place}) 2) (len {place}))")
            }
            _ => place,
        })
    }

    pub fn allocation(&mut self, element: &Type) -> String {
        format!("(buf-new {element} (+ {} (% {} 6)))", self.guarded("1".into(), "0"), self.small(0))
    }
}
