//! The enums, invariants, generics and bytes of a small program. Some uses break a rule that only a proof can see.

use super::{Generator, Mode, Type};

impl Generator {
    pub(super) fn data_declarations(&mut self) -> String {
        let (number, code) = (self.number, self.pick(&[2, 3, 200]));
        let invariant = self.pick(&["(<= lo hi)", "(<= lo hi)", "(<= level hi)", "(or (= lo 0) (!= lo hi))"]);
        format!(
            "(import \"std/option.sysp\")\n(enum Kind (off 0) on (spare {code}))\n\
             (enum Shape empty (dot (at {number})) (line {code} (from {number}) (to {number})))\n\
             (type Level {number} (where (<= 0 self 40)))\n\
             (struct Span (lo {number}) (hi {number}) (level Level) (invariant {invariant}))\n\
             (fn (traded T) ((mut place T) (value T)) T\n (ensures (= place value)) (ensures (= result (old place)))\n (replace place value))\n\
             (fn (second T) ((a (Option T)) (b (Option T))) (Option T)\n (ensures (= result (if (is a some) b a)))\n (try a) (Option:some (try b)))\n"
        )
    }

    pub(super) fn made(&mut self, ty: Type) -> String {
        let (a, b) = (self.value(0), self.value(0));
        match (ty, self.random.u32(0..6)) {
            (Type::Shape, 0) => self.pick(&["Shape:empty", "(zero Shape)"]).into(),
            (Type::Shape, 1..=3) => format!("(Shape:dot {a})"),
            (Type::Shape, _) => format!("(Shape:line {a} {b})"),
            (Type::Span, 0) => format!("(new Span {a} {b} {})", self.made(Type::Level)),
            (Type::Span, 1) => "(zero Span)".into(),
            (Type::Span, _) => format!("(new Span (min {a} 8) (max {b} 9) 3)"),
            (_, 0) => a,
            _ => format!("(max 0 (min {a} 40))"),
        }
    }

    /// A `match` on a shape, which may lack an arm.
    fn arms(&mut self, mut body: impl FnMut(&mut Generator) -> String) -> String {
        let mut text = format!("(match {}", self.whole(Type::Shape));
        for (variant, fields) in [("dot", 1), ("line", 2), (self.pick(&["empty", "else"]), 0)] {
            let (outer, names) = (self.scope.len(), Vec::from_iter((0..fields).map(|_| self.name("m"))));
            if variant == "dot" || self.chance(90) {
                names.iter().for_each(|name| self.declare(name, Type::Number, Mode::Value));
                let pattern =
                    if fields == 0 { variant.into() } else { format!("({variant} {})", names.join(" ")) };
                text += &format!("\n ({pattern} {})", body(self));
                self.scope.truncate(outer);
            }
        }
        text + ")"
    }

    pub(super) fn data_value(&mut self) -> Option<String> {
        let (number, a) = (self.number, self.variable_number());
        Some(match self.random.u32(0..10) {
            0..=2 => self.arms(|this| this.value(0)),
            3 => self.readable(Type::Level)?,
            4 => {
                let first = format!("(if (> {a} 2) ((Option:some {number}) {a}) (zero (Option {number})))");
                format!("(match (second {first} (Option:some {})) ((some it) it) (none {a}))", self.value(0))
            }
            5 => format!(
                "(match {a} (0 {a}) ((range 1 3) 7) ((or 4 6) 1) ({} 2))",
                self.pick(&["else", "else", "5"])
            ),
            6 => format!("(as {number} (min (as u8 (as Kind (% {a} {}))) 9))", self.pick(&[2, 2, 4])),
            7 if number.is_word() => format!("(rotl {a} {})", self.pick(&["3", "3", &a])),
            7 => format!("(abs {a})"),
            8 => format!("(saturate {number} (- (wrap i16 {a}) {}))", self.pick(&[1, 200])),
            _ => {
                let (row, at) = (self.name("row"), self.pick(&[0, 1, 2, 2, 3]));
                format!(
                    "(do (let {row} (zero (array u8 4))) (store-le {row} {at} (wrap u16 {a})) (wrap {number} (load-be u16 {row} 1)))"
                )
            }
        })
    }

    pub(super) fn data_condition(&mut self) -> Option<String> {
        let ty = self.pick(&[Type::Shape, Type::Shape, Type::Span]);
        let place = self.readable(ty)?;
        Some(match ty == Type::Shape && self.chance(60) {
            true => format!("(is {place} {})", self.pick(&["empty", "dot", "line"])),
            false => format!("({} {place} {})", self.pick(&["=", "!="]), self.whole(ty)),
        })
    }

    pub(super) fn data_statement(&mut self, depth: u32) -> Option<String> {
        Some(match self.random.u32(0..10) {
            0..=2 if depth > 0 => self.arms(|this| this.block(depth - 1, 2)),
            0..=3 => {
                let (place, (variant, field)) =
                    (self.writable(&[Type::Shape])?.1, self.pick(&[("dot", "at"), ("line", "to")]));
                let tested = if self.chance(85) { variant } else { "dot" };
                format!("(when (is {place} {tested}) (set (. {place} {field}) {}))", self.value(1))
            }
            4 if self.chance(30) => {
                format!("(free ((Option:some (buf u8)) (buf-new u8 {})))", self.random.u32(0..3))
            }
            4 | 5 => {
                let (place, name) = (self.writable(&[Type::Span])?.1, self.name("named"));
                format!(
                    "(do (let (mut {name}) {place}) (set {name}.lo {}) (set {name}.hi (max {name}.lo 41)))",
                    self.pick(&[0, 7, 50])
                )
            }
            _ => {
                let (_, place, ty) = self.writable(&[Type::Number, Type::Shape, Type::Span, Type::Level])?;
                format!(
                    "(traded {place} {})",
                    if ty == Type::Number { self.value(0) } else { self.whole(ty) }
                )
            }
        })
    }
}
