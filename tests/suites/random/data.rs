//! Random uses of enums, generics, types with invariants, `defer`, named borrows and the forms on bits.

use sysi::ir::Scalar;

use super::generate::{Generator, Type};

pub const DECLARATIONS: &str = "(import \"std/option.sysp\")
(enum Kind u16 (low 2) middle (high 300))
(type (Below N) u8 (where (< self N)))
(struct (Ring T N) (items (array T N)) (head (Below N)) (used u8) (invariant (<= used N)))
(fn (swap T) ((mut a T) (mut b T)) unit (set a (replace b a)))
(fn (either T) ((o (Option T)) (keep bool)) (Result T Kind)
 (match o ((some x) (if keep (Result:ok x) (Result:error Kind:high))) (none (Result:error Kind:low))))
(fn (wrapped T) ((r (Result T Kind))) (Result (Option T) Kind) (Result:ok (Option:some (try r))))
(fn squares () (array u16 8) (let all (zero (array u16 8))) (for-down (i (as u16 0) 8) (put all i (* i i))) all)
(const SQUARES (array u16 8) (squares))
(const WORDS (array (buf u8) 3) (new (array (buf u8) 3) \"one\" \"\" \"three\"))
(enum Parcel nothing (small (code u8)) (large (bytes (buf u8)) (more (Option (buf u16)))))
";

impl Generator {
    pub fn enumeration(&mut self) -> String {
        let (number, mut code, mut variants, mut text) = (self.enums.len(), 0, Vec::new(), String::new());
        for variant in 0..self.random.u32(1..6) {
            let fields: Vec<_> = (0..self.pick(&[0, 0, 1, 1, 2, 3])).map(|_| self.small_type()).collect();
            let written: String =
                fields.iter().enumerate().map(|(at, ty)| format!(" (v{variant}f{at} {ty})")).collect();
            text += &format!(" (v{variant} {code}{written})");
            code += self.pick(&[1, 1, 1, 2, 40]);
            variants.push(fields);
        }
        self.enums.push(variants);
        format!("(enum E{number} {}{text})\n", self.pick(&["u8", "u8", "u16", "u32", "u64"]))
    }

    fn small_type(&mut self) -> Type {
        let ty = self.any_type(1);
        if self.size(&ty) > 20 { self.small_type() } else { ty }
    }

    pub fn variant(
        &mut self,
        number: usize,
        mut part: impl FnMut(&mut Generator, &Type) -> String,
    ) -> String {
        let variant = self.random.usize(0..self.enums[number].len());
        let fields: String =
            self.enums[number][variant].clone().iter().map(|ty| format!(" {}", part(self, ty))).collect();
        if fields.is_empty() {
            format!("E{number}:v{variant}")
        } else {
            format!("(E{number}:v{variant}{fields})")
        }
    }

    /// An arm for each variant, though a careless one may be missing. `body` is given the fields.
    pub fn arms(
        &mut self,
        number: usize,
        mut body: impl FnMut(&mut Generator, &[(String, Type)]) -> String,
    ) -> String {
        let mut text = String::new();
        for (variant, fields) in self.enums[number].clone().into_iter().enumerate() {
            let fields: Vec<_> = fields.into_iter().map(|ty| (self.name("b"), ty)).collect();
            let names: String = fields.iter().map(|field| format!(" {}", field.0)).collect();
            let arm = format!("\n ((v{variant}{names}) {})", body(self, &fields));
            text += &if variant == 0 { arm } else { self.guarded(arm, "") };
        }
        text
    }

    pub fn matched(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let number = (!self.enums.is_empty()).then(|| self.random.usize(0..self.enums.len()))?;
        let subject = self.expression(&Type::Enum(number), depth);
        let arms = self.arms(number, |this, fields| {
            let outer = this.scope.len();
            fields.iter().for_each(|(name, ty)| _ = this.declare(name, ty, true));
            let value = this.expression(ty, depth.min(1));
            this.scope.truncate(outer);
            value
        });
        Some(format!("(match {subject}{arms})"))
    }

    pub fn matched_number(&mut self, ty: &Type, depth: u32) -> String {
        let (key, mut next, mut arms) = (self.number_type(), self.random.u32(0..3), String::new());
        for _ in 0..self.random.u32(1..7) {
            let pattern = match self.random.u32(0..8) {
                0 => format!("(or {next} 100)"),
                1 => format!("(range {} {next})", next.saturating_sub(2)),
                _ => next.to_string(),
            };
            arms += &format!(" ({pattern} {})", self.expression(ty, 0));
            next += 1;
        }
        let (subject, last) =
            (self.expression(&Type::Number(key), depth), format!(" (else {})", self.expression(ty, depth)));
        format!("(match (% {subject} 9){arms}{})", self.guarded(last, ""))
    }

    /// A value that goes through generic functions, `Option`, `Result` and `try`.
    pub fn relayed(&mut self, ty: &Type, depth: u32) -> String {
        let (value, keep, other) =
            (self.expression(ty, depth), self.expression(&Type::Bool, 0), self.expression(ty, 0));
        let (o, field) = (self.name("o"), self.guarded("(is {o} some)".into(), "(is {o} none)"));
        let test = field.replace("{o}", &o);
        format!(
            "(match (wrapped ((either {ty}) (Option:some {value}) {keep})) ((ok {o}) (if {test} {o}.value {other})) (error {other}))"
        )
    }

    pub fn on_bits(&mut self, ty: Scalar, depth: u32) -> String {
        let (a, b, count) = (
            self.expression(&Type::Number(ty), depth),
            self.expression(&Type::Number(ty), 0),
            self.random.u32(0..ty.bits()),
        );
        let other = Type::Number(self.number_type());
        match (self.random.u32(0..6), ty.is_word(), ty.is_signed()) {
            (0, ..) => format!("(saturate {ty} {})", self.expression(&other, depth)),
            (1, true, _) => format!("(mul-high {a} {b})"),
            (2, true, _) => format!("({} {a} (& {b} {}))", self.pick(&["rotl", "rotr"]), ty.bits() - 1),
            (_, true, _) => format!("({} {a})", self.pick(&["clz", "ctz", "popcount", "bswap"])),
            (1, ..) => format!("(>> {a} {count})"),
            (_, _, true) => format!("(abs {})", self.guarded(format!("(>> {a} 1)"), &a)),
            (2, ..) => format!("(<< {} {count})", self.guarded(format!("(>> {a} {count})"), &a)),
            (3, ..) => format!("(~ {a})"),
            _ => format!("({} {a} {b})", self.pick(&["&", "|", "^"])),
        }
    }

    pub fn data_statement(&mut self, depth: u32) -> Option<String> {
        let (name, ty, at) = (self.name("d"), self.modest_type(), self.small(0));
        Some(match self.random.u32(0..11) {
            0 => {
                let numbers: Vec<_> =
                    self.scope.iter().filter(|it| matches!(it.ty, Type::Number(_))).cloned().collect();
                format!(
                    "(defer (see (wrap w64 {})))",
                    (!numbers.is_empty()).then(|| self.pick(&numbers))?.name
                )
            }
            1 => {
                let (place, value, shown) =
                    (self.place(&ty, true, depth)?, self.expression(&ty, depth), self.show(&name, &ty));
                format!("(do (let {name}v {value}) (let (mut {name}) {place}) (set {name} {name}v){shown})")
            }
            2 => {
                let (_, place, Type::Enum(number)) = self.find(&|ty| matches!(ty, Type::Enum(_)), true, 0)?
                else {
                    return None;
                };
                let variant = self.random.usize(0..self.enums[number].len());
                let value = self.enums[number][variant].first().cloned().map(|ty| self.expression(&ty, 0))?;
                format!(
                    "(when {} (set (. {place} v{variant}f0) {value}))",
                    self.guarded(format!("(is {place} v{variant})"), "true")
                )
            }
            3 => {
                let (_, place, Type::Array(_, length @ 2..)) =
                    self.find(&|ty| matches!(ty, Type::Array(..)), true, 0)?
                else {
                    return None;
                };
                let other = self.guarded(format!("(+ {name} 1)"), &format!("(/ {name} 2)"));
                format!(
                    "(do (let {name} (% {at} {})) (swap (get {place} {name}) (get {place} {other})))",
                    length - 1
                )
            }
            4 => {
                let (element, turns) = (self.any_type(0), self.random.u32(1..6));
                let (value, room) = (self.expression(&element, 0), self.guarded("3".into(), "4"));
                let (shown, size) = (
                    self.show(&format!("(get {name}.items {name}.head)"), &element),
                    self.guarded("3".into(), "4"),
                );
                format!(
                    "(do (let {name} (zero (Ring {element} 3))) (for-down (turn (as u8 0) {turns}) (put {name}.items {name}.head {value})\n \
                     (set {name}.head (% (+ {name}.head turn) {size})) (when (< {name}.used {room}) (set {name}.used (+ {name}.used 1)))){shown})"
                )
            }
            5 => {
                let code = self.guarded(
                    format!("(match {at} (0 2) ((range 1 99) 3) (else 300))"),
                    &format!("(+ 2 (% {at} 3))"),
                );
                format!("(see (as w64 (as Kind {code})))")
            }
            6 => format!(
                "(print (get WORDS (% {at} {}))) (see (as w64 (get SQUARES (% {at} 8))))",
                self.guarded("3".into(), "4")
            ),
            7 => {
                let ([stored, loaded], [store, load]) =
                    ([(); 2].map(|()| self.number_type()), [(); 2].map(|()| self.pick(&["le", "be"])));
                let (value, room) =
                    (self.expression(&Type::Number(stored), 0), self.guarded("3".into(), "11"));
                format!(
                    "(do (let {name} (zero (array w8 12))) (let {name}v {stored} {value}) (store-{store} (slice {name} 1 11) (% {at} {room}) {name}v)\n \
                     (see (wrap w64 (load-{load} {loaded} {name} (wrap u8 (% {at} 5))))))"
                )
            }
            8 => {
                let (one, other, op) =
                    (self.expression(&ty, depth), self.expression(&ty, 0), self.pick(&["=", "!="]));
                format!(
                    "(do (let {name} {ty} {one}) (let {name}c {name}) (see (as w64 ({op} {name} {name}c))) (see (as w64 ({op} {name} {other}))))"
                )
            }
            _ => {
                let (first, second) = (self.parcel(), self.parcel());
                format!(
                    "(do (let {name} (zero (array Parcel 2))) (defer (free {name}))\n (free (replace (get {name} (% {at} 2)) {first}))\n \
                     (match (replace (get {name} 0) {second}) (nothing) ((small code) (see (as w64 code)))\n \
                     ((large bytes more) (see (as w64 (len bytes))) (free bytes) (free more))))"
                )
            }
        })
    }

    fn parcel(&mut self) -> &'static str {
        self.pick(&[
            "Parcel:nothing",
            "(Parcel:small 9)",
            "(Parcel:large (buf-new u8 2) Option:none)",
            "(Parcel:large (buf-new u8 1) (Option:some (buf-new u16 3)))",
        ])
    }
}
