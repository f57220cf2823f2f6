//! Random statements: variables, branches, loops with early exits, ownership, `atomic` and claims.

use sysi::ir::Scalar;

use super::generate::{Generator, Type};

fn is_container(ty: &Type) -> bool {
    matches!(ty, Type::Array(..) | Type::Buf(_))
}

impl Generator {
    pub fn statements(&mut self, depth: u32, most: u32) -> String {
        (0..self.random.u32(1..=most)).map(|_| format!("\n {}", self.statement(depth))).collect()
    }

    /// Statements and then `end`, in a scope of their own.
    pub fn scoped(&mut self, depth: u32, most: u32, end: impl FnOnce(&mut Generator) -> String) -> String {
        let (outer, start) = (std::mem::replace(&mut self.scope_start, self.scope.len()), self.scope.len());
        let text = self.statements(depth, most) + &end(self);
        self.scope.truncate(start);
        self.scope_start = outer;
        text
    }

    fn body(&mut self, depth: u32) -> String {
        self.scoped(depth, 3, |this| this.releases(this.scope_start))
    }

    fn releases(&self, start: usize) -> String {
        self.scope[start..]
            .iter()
            .filter_map(|variable| variable.release.as_ref())
            .map(|form| format!(" {form}"))
            .collect()
    }

    fn value_then_releases(&mut self, ty: &Type, depth: u32, start: usize) -> String {
        let (value, releases, name) = (self.expression(ty, depth), self.releases(start), self.name("v"));
        if releases.is_empty() {
            format!("\n {value}")
        } else {
            format!("\n (let {name} {ty} {value}){releases} {name}")
        }
    }

    /// The value of the innermost scope.
    pub fn finish_with(&mut self, ty: &Type, depth: u32) -> String {
        self.value_then_releases(ty, depth, self.scope_start)
    }

    /// The function's result.
    pub fn leave(&mut self, depth: u32) -> String {
        self.result
            .clone()
            .map(|ty| self.value_then_releases(&ty, depth, 0))
            .unwrap_or_else(|| self.releases(0))
    }

    /// Prints some of a value.
    pub fn show(&mut self, place: &str, ty: &Type) -> String {
        self.work += 20 * self.turns;
        match ty {
            Type::Bool => format!("\n (see (as w64 {place}))"),
            Type::Number(_) => format!("\n (see (wrap w64 {place}))"),
            Type::Float(_) => format!("\n  (see (as w64 (to-bits {place})))"),
            Type::Struct(number) => {
                let fields = self.structs[*number].clone();
                fields
                    .iter()
                    .enumerate()
                    .map(|(at, field)| self.show(&format!("(. {place} f{at})"), field))
                    .collect()
            }
            Type::Enum(number) => {
                let arms = self.arms(*number, |this, fields| {
                    fields.iter().fold(format!("(see {})", fields.len()), |text, (name, ty)| {
                        text + &this.show(name, ty)
                    })
                });
                format!("\n (match {place}{arms})")
            }
            Type::Array(element, length) => {
                let at = self.random.u32(0..*length);
                self.show(&format!("(get {place} {at})"), element)
            }
            Type::Buf(element) => self.show(&format!("(get {place} (- (len {place}) 1))"), element),
        }
    }

    fn statement(&mut self, depth: u32) -> String {
        let inner = depth.saturating_sub(1);
        let chosen = match self.random.u32(0..if depth == 0 { 11 } else { 32 }) {
            0..=3 => {
                let ty = if self.chance(50) { self.modest_type() } else { self.pick(&self.scope.clone()).ty };
                let ty = if let Type::Buf(element) = ty { *element } else { ty };
                let place = self.place(&ty, true, depth);
                place.map(|place| format!("(set {place} {})", self.expression(&ty, depth.max(1))))
            }
            4 => {
                let ty = Type::Number(self.number_type());
                Some(format!("(see (wrap w64 {}))", self.expression(&ty, depth.max(1))))
            }
            5 => self.call(None, inner),
            6 => self.exit(inner),
            7 => Some(self.claim("assert")).filter(|claim| !claim.is_empty()),
            11 | 12 => Some(format!("(when {}{})", self.expression(&Type::Bool, 2), self.body(inner))),
            13 | 14 => Some(format!(
                "(if {} (do{}) (do{}))",
                self.expression(&Type::Bool, 2),
                self.body(inner),
                self.body(inner)
            )),
            15 => Some(self.dense_cond(inner)),
            16..=19 if self.turns < 40 => Some(self.repeat(inner)),
            20 => self.atomic(|this| this.body(inner)),
            21 | 22 => Some(self.own()),
            23 => Some(self.cells()),
            24 => Some(self.proof()),
            25 => Some(self.reach_outside(inner)),
            26 | 27 => self.rows(inner),
            28.. => self.data_statement(inner),
            _ => None,
        };
        chosen.unwrap_or_else(|| {
            let (name, ty) = (self.name("x"), self.modest_type());
            let text = format!("(let {name} {ty} {})", self.expression(&ty, depth.max(1)));
            self.declare(&name, &ty, true);
            text
        })
    }

    /// Fills an array, or copies a part of it over another, or goes through `dma` memory.
    fn rows(&mut self, depth: u32) -> Option<String> {
        let ty = self.pick(&self.scope.clone()).ty;
        let Type::Array(element, length) = &ty else {
            let (name, value) = (self.name("r"), self.expression(&Type::Number(Scalar::W32), 1));
            return Some(format!(
                "(do (let {name} (zero (array w32 3))) (fill ring 7) (mmio-write (get ring 2) {value}) \
                 (copy {name} (slice ring 1 4)) (see (as w64 (get {name} 1))))"
            ));
        };
        let (place, count) = (self.place(&ty, true, 0)?, self.random.u32(0..=*length));
        self.work += 8 * u64::from(*length) * self.turns;
        let [to, from] = [(); 2].map(|()| {
            let start = self.random.u32(0..=length - count);
            format!("(slice {place} {start} {})", start + count)
        });
        Some(if self.chance(50) {
            format!("(copy {to} {from})")
        } else {
            format!("(fill {to} {})", self.expression(element, depth))
        })
    }

    /// A ghost, and true claims about it.
    fn proof(&mut self) -> String {
        let (name, quantity) = (self.name("was"), self.quantity());
        format!(
            "(ghost {name} {quantity}) (keeps-zero 3)\n (assert (forall (q 0 2) (= (double {name} q) (* {name} (+ q 1)))))"
        )
    }

    /// Uses a device and the extern. A plain program has no input, so there this is only compiled.
    fn reach_outside(&mut self, depth: u32) -> String {
        let could = std::mem::replace(&mut self.may_reach_outside, true);
        let ty = self.pick(&[Scalar::W8, Scalar::W16, Scalar::W32]);
        let value = self.expression(&Type::Number(ty), 1);
        let (call, body) = (self.call(None, depth).unwrap_or_default(), self.body(depth));
        self.may_reach_outside = could;
        let (test, register) =
            (if could { "true" } else { "(= (get-byte) 0)" }, format!("device.r{}", ty.bits()));
        let lane = format!("(get port.lanes (& (mmio-read {register}) 1))");
        let field = format!(
            "(mmio-write (. (. {lane} data) high) (as w32 (& (mmio-read (get (. {lane} rows) 3)) 7)))"
        );
        format!(
            "(when {test} (mmio-write {register} (^ (mmio-read {register}) {value})) {field} {call}{body})"
        )
    }

    fn exit(&mut self, depth: u32) -> Option<String> {
        let test = (!self.must_stay).then(|| self.expression(&Type::Bool, depth.max(1)))?;
        let in_loop = self.loop_start;
        let leave = match in_loop {
            Some(start) if self.chance(80) => {
                format!("{} ({})", self.releases(start), self.pick(&["break", "continue"]))
            }
            _ if self.result.is_some() => format!(" (return (do{}))", self.leave(depth)),
            _ => format!("{} (return)", self.releases(0)),
        };
        Some(format!("(when {test}{leave})"))
    }

    fn dense_cond(&mut self, depth: u32) -> String {
        let (name, ty, first) = (self.name("k"), self.number_type(), self.random.u32(0..3));
        let key = format!("(% {} 9)", self.expression(&Type::Number(ty), 1));
        let arms: String = (first..first + self.random.u32(2..8))
            .map(|case| format!("\n ((= {name} {case}){})", self.body(depth.saturating_sub(1))))
            .collect();
        format!("(let {name} {key})\n (cond{arms}\n (else{}))", self.body(depth))
    }

    fn repeat(&mut self, depth: u32) -> String {
        let (i, count, start) = (self.name("i"), self.pick(&[1, 2, 3, 4, 4, 7, 12]), self.scope.len());
        let over = self.chance(50).then(|| self.find(&is_container, false, 0)).flatten().map(|found| found.1);
        let (bound, test) = (self.small(1), self.expression(&Type::Bool, 1));
        let (head, first) = match (&over, self.random.u32(0..6)) {
            (Some(place), _) => (format!("(for ({i} 0 (len {place}))"), String::new()),
            (_, 0) => (format!("(for ({i} 0 {count})"), String::new()),
            (_, 1) => {
                (format!("(for ({i} {} (% {bound} {count}))", self.guarded("-1".into(), "1")), String::new())
            }
            (_, 2) => {
                (format!("(let {i} 0) (while (and (< {i} {count}) {test})"), format!(" (set {i} (+ {i} 1))"))
            }
            (_, 3) => (
                format!("(let {i} (% {bound} {count})) (while (> {i} 0) (decreases {i})"),
                format!(" (set {i} (- {i} {}))", self.guarded("1".into(), "0")),
            ),
            _ => (
                format!("(let {i} 0) (while true"),
                format!(" (when (>= {i} {count}) (break)) (set {i} (+ {i} {}))", self.random.u32(1..3)),
            ),
        };
        self.declare(&i, &Type::Number(Scalar::I64), false).indexes = over;
        let (invariant, outer) = (self.claim("invariant"), (self.loop_start.replace(start), self.turns));
        self.turns *= count.max(5);
        let body = self.body(depth);
        (self.loop_start, self.turns) = outer;
        self.scope.truncate(start);
        format!("{head}{invariant}{first}{body})")
    }

    pub fn atomic(&mut self, body: impl FnOnce(&mut Generator) -> String) -> Option<String> {
        let place = (!self.shared.is_empty()).then(|| self.pick(&self.shared.clone()))?;
        let (closed, count) = (std::mem::take(&mut self.shared), self.guarded("101".into(), "103"));
        self.declare(&format!("{place}.kept"), &self.kept.clone().unwrap(), true);
        let (update, body) = (format!("(set {place}.count (% (+ {place}.count 50) {count}))"), body(self));
        self.scope.pop();
        (self.shared, self.opens_shared) = (closed, true);
        Some(format!("(atomic {place} {update} {body})"))
    }

    /// A new buffer or owning struct, which lives to the end of the scope.
    fn own(&mut self) -> String {
        let (name, is_struct) = (self.name("o"), self.chance(40));
        let element = if is_struct { self.owned.clone().unwrap() } else { self.any_type(1) };
        let (first, place) =
            (self.allocation(&element), if is_struct { format!("{name}.data") } else { name.clone() });
        let mut text = match is_struct {
            true => format!("(let {name} (new Owner 7 {first} (cells-new u8 {})))", self.random.u32(0..3)),
            false => format!("(let {name} {first})"),
        };
        text += &match self.random.u32(0..4) {
            0 => format!("\n (free (replace {place} {}))", self.allocation(&element)),
            1 if is_struct => {
                format!("\n (for (turn 0 2) (invariant (< 0 (len {place}))) (set {name} (relay {name})))")
            }
            1 => format!(
                "\n (when (= (len {name}) 2) (free {name}) (set {name} {}))",
                self.allocation(&element)
            ),
            _ => String::new(),
        };
        self.declare(&place, &Type::Buf(element.into()), true).release = Some(format!("(free {name})"));
        text
    }

    fn cells(&mut self) -> String {
        let (name, element) = (self.name("c"), self.any_type(0));
        let (at, other, buffer) = (self.small(0), self.small(0), self.allocation(&element));
        let swap = format!("(free (cell-swap {name} (% {at} {}) {buffer}))", self.guarded("3".into(), "4"));
        format!(
            "(let {name} (cells-new {element} 3))\n {swap}\n (see (as w64 (len (get {name} (% {other} 3)))))\n (cells-free {name})"
        )
    }

    fn quantity(&mut self) -> String {
        let is_number = |ty: &Type| matches!(ty, Type::Number(_));
        match self.chance(75).then(|| self.find(&is_number, false, 0)).flatten() {
            Some((_, place, _)) => format!("(as int {place})"),
            None => self.random.i32(-2..300).to_string(),
        }
    }

    /// In a careless program, sometimes a clause that may well be false.
    pub fn claim(&mut self, keyword: &str) -> String {
        if self.carelessness == 0 || !self.chance(if keyword == "assert" { 80 } else { 35 }) {
            return String::new();
        }
        let (a, b, op) = (self.quantity(), self.quantity(), self.pick(&["<=", ">=", "!=", "!=", "<", "="]));
        let of_numbers = |ty: &Type| matches!(ty, Type::Array(element, _) | Type::Buf(element) if matches!(**element, Type::Number(_)));
        let claim = match (self.random.u32(0..5), self.find(&of_numbers, false, 0)) {
            (0, Some((_, xs, _))) => format!(
                "({} (q 0 (len {xs})) ({op} (as int (get {xs} q)) {b}))",
                self.pick(&["forall", "exists"])
            ),
            (1, _) if keyword != "requires" && !a.contains("result") && !a.contains(".kept") => {
                format!("({op} {a} (old {a}))")
            }
            (2, _) => {
                format!("({op} ({} {a} {}) {b})", self.pick(&["+", "*", "/", "%"]), self.pick(&[-3, 2, 7]))
            }
            _ => format!("({op} {a} {b})"),
        };
        format!("\n ({keyword} {claim})")
    }
}
