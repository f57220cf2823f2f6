//! The places, expressions and statements of a small program.

use super::{Callee, Generator, Mode, Type, Variable};

/// What the hardware gives.
const INPUTS: [&str; 7] = [
    "(mmio-read device.status)",
    "(mmio-read device.status.high)",
    "(mmio-read (get device.rows (mmio-read device.status.low)))",
    "(bit-field Port.status.low (mmio-read device.status))",
    "(csr-read mscratch)",
    "(get slot 1)",
    "(load-be u16 slot 1)",
];

/// The parts of a place, one level down. Of a sequence, those at `indices`.
pub(super) fn parts(place: &str, ty: Type, indices: &[String]) -> Vec<(String, Type)> {
    let field = |name, ty| (format!("(. {place} {name})"), ty);
    let elements =
        |indices: &[String], ty| indices.iter().map(|at| (format!("(get {place} {at})"), ty)).collect();
    match ty {
        Type::Number | Type::Flag | Type::Counter | Type::Shape | Type::Level => Vec::new(),
        Type::Span => vec![field("lo", Type::Number), field("hi", Type::Number), field("level", Type::Level)],
        Type::Pair => vec![field("a", Type::Number), field("b", Type::Number)],
        Type::Nest => vec![field("pair", Type::Pair), field("row", Type::Row)],
        Type::Owner => vec![field("data", Type::Buffer), field("used", Type::Number)],
        Type::State => vec![field("x", Type::Number), field("y", Type::Number), field("inner", Type::Inner)],
        Type::Inner => vec![field("v", Type::Number)],
        Type::Row | Type::Buffer => elements(indices, Type::Number),
        Type::Pairs => elements(indices, Type::Pair),
        Type::Cells => elements(indices, Type::Buffer),
    }
}

impl Generator {
    pub(super) fn literal(&mut self) -> i128 {
        match self.random.u32(0..8) {
            0 | 1 => 0,
            2 if self.number.is_signed() => self.random.i128(-4..0),
            _ => self.random.i128(1..9),
        }
    }

    /// An index of a sequence: in range, but for a buffer that has been emptied.
    fn index(&mut self, place: &str, ty: Type) -> String {
        let scalars = self.scope.iter().filter(|it| matches!(it.ty, Type::Number | Type::Counter));
        let names: Vec<_> = scalars.filter(|it| it.mode != Mode::Ghost).cloned().collect();
        let variable = self.pick(&names);
        let last = if ty == Type::Row { 2 } else { 1 };
        match (ty, self.random.u32(0..3)) {
            (Type::Row | Type::Pairs, 0) => format!("(max 0 (min {} {last}))", variable.name),
            (Type::Row | Type::Pairs, _) => self.random.u32(0..=last).to_string(),
            (Type::Buffer, _) if variable.ty == Type::Counter => {
                format!("(max 0 (min {} (- (len {place}) 1)))", variable.name)
            }
            (Type::Buffer, 0) => format!("(- (len {place}) 1)"),
            _ => "0".into(),
        }
    }

    /// A place of a wanted type, with the variable that it lies in.
    pub(super) fn place(
        &mut self,
        wanted: &[Type],
        suits: &dyn Fn(&Variable) -> bool,
    ) -> Option<(String, String, Type)> {
        let mut found = Vec::new();
        for variable in self.scope.clone().into_iter().filter(|it| it.mode != Mode::Shared && suits(it)) {
            let mut pending = vec![(variable.name.clone(), variable.ty)];
            while let Some((place, ty)) = pending.pop() {
                let is_sequence = matches!(ty, Type::Row | Type::Pairs | Type::Buffer | Type::Cells);
                let index = if is_sequence { self.index(&place, ty) } else { String::new() };
                pending.extend(parts(&place, ty, &[index]));
                // An open place matters most while it is open.
                let weight = if variable.mode == Mode::Open { 2 } else { 1 };
                if wanted.contains(&ty) {
                    found.extend(vec![(variable.name.clone(), place, ty); weight]);
                }
            }
        }
        self.random.choice(found)
    }

    pub(super) fn readable(&mut self, ty: Type) -> Option<String> {
        self.place(&[ty], &|it| it.mode != Mode::Ghost).map(|found| found.1)
    }

    pub(super) fn writable(&mut self, wanted: &[Type]) -> Option<(String, String, Type)> {
        self.place(wanted, &|it| !matches!(it.mode, Mode::Ghost | Mode::Ref))
    }

    pub(super) fn variable_number(&mut self) -> String {
        self.readable(Type::Number).expect("the first parameter is a number")
    }

    pub(super) fn value(&mut self, depth: u32) -> String {
        let (number, a, step) = (self.number, self.variable_number(), self.random.u32(1..4));
        let inner = depth.saturating_sub(1);
        if self.features.data && depth > 0 && self.chance(30) {
            return self.data_value().unwrap_or(a);
        }
        let chosen = match self.random.u32(0..if depth == 0 { 8 } else { 22 }) {
            0..=2 => Some(format!("(as {number} {})", self.literal())),
            3 => self.readable(Type::Counter).map(|counter| format!("(wrap {number} {counter})")),
            8 | 9 => Some(format!("(+ (min {a} 60) {step})")),
            10 => Some(format!("(- (max {a} {}) {step})", if number.is_signed() { -60 } else { 3 })),
            11 => Some(format!("({} {a} {step})", self.pick(&["+", "+", "-", "*"]))),
            12 => Some(format!("({} {a} {})", self.pick(&["/", "%"]), step + 1)),
            13 if number.is_word() => {
                Some(format!("({} {a} {})", self.pick(&["&", "|", "^", "+", "-"]), self.value(inner)))
            }
            13 => Some(format!("({} (/ {a} 2) (% {} 5))", self.pick(&["+", "-"]), self.value(inner))),
            14 => Some(format!("({} {a} {})", self.pick(&["min", "max"]), self.value(inner))),
            15 => Some(format!("(if {} {a} {})", self.condition(0), self.value(inner))),
            16 => self
                .writable(&[Type::Number])
                .map(|found| format!("(replace {} {})", found.1, self.value(inner))),
            17 | 18 => self.call(true),
            19 if self.features.externs => Some(format!("(wrap {number} {})", self.pick(&INPUTS))),
            19 => self.readable(Type::Buffer).map(|buffer| format!("(wrap {number} (len {buffer}))")),
            20 => self.atomic(|this| this.value(inner)),
            21 if self.chance(30) => {
                Some(format!("(wrap {number} (wrap {} {a}))", self.pick(&["i8", "u8", "w8"])))
            }
            21 => Some(format!("(do{} {a})", self.block(0, 1))),
            _ => None,
        };
        chosen.unwrap_or(a)
    }

    fn condition(&mut self, depth: u32) -> String {
        let (a, op) = (self.variable_number(), self.pick(&["<", "<=", ">", ">=", ">=", "=", "!="]));
        if let Some(test) = (self.features.data && self.chance(20)).then(|| self.data_condition()).flatten() {
            return test;
        }
        self.tested = Some(a.clone());
        match self.random.u32(0..if depth == 0 { 7 } else { 9 }) {
            0 | 1 => format!(
                "({} {a} 0)",
                if self.number.is_signed() { self.pick(&["<", ">=", ">"]) } else { ">" }
            ),
            2 | 3 => format!("({op} {a} {})", self.literal()),
            4 => self.readable(Type::Flag).unwrap_or(format!("(= (% {a} 2) 0)")),
            5 | 6 => format!("({op} {a} {})", self.value(depth)),
            _ => format!("({} {} {})", self.pick(&["and", "or", "=>"]), self.condition(0), self.condition(1)),
        }
    }

    pub(super) fn binding(&mut self) -> String {
        let (name, aggregates) = (self.name("x"), self.aggregates.clone());
        let (ty, value) = match (self.random.u32(0..10), self.random.choice(aggregates)) {
            (0, _) => (Type::Flag, self.condition(0)),
            (
                1 | 2,
                Some(
                    ty @ (Type::Pair
                    | Type::Row
                    | Type::Pairs
                    | Type::Nest
                    | Type::Shape
                    | Type::Span
                    | Type::Level),
                ),
            ) => (ty, self.whole(ty)),
            (3, _) if self.features.sharing => (Type::Inner, "(zero Inner)".into()),
            (4..=6, _) => (Type::Number, self.literal().to_string()),
            _ => (Type::Number, self.value(1)),
        };
        self.declare(&name, ty, Mode::Value);
        format!("\n (let {name} {} {value})", self.written(ty))
    }

    /// A value of a copyable aggregate type.
    pub(super) fn whole(&mut self, ty: Type) -> String {
        let written = self.written(ty);
        let copied = self.chance(50).then(|| self.readable(ty)).flatten();
        copied.unwrap_or_else(|| match ty {
            Type::Pair => format!("(new Pair {} {})", self.value(0), self.value(0)),
            Type::Row => format!("(new {written} {} {} {})", self.value(0), self.value(0), self.value(0)),
            Type::Shape | Type::Span | Type::Level => self.made(ty),
            _ => format!("(zero {written})"),
        })
    }

    pub(super) fn statements(&mut self, depth: u32, most: u32) -> String {
        let mut text = String::new();
        for _ in 0..self.random.u32(1..=most) {
            text += &self.sometimes(25, Generator::hole);
            text += &(0..).find_map(|_| self.statement(depth)).unwrap();
        }
        text
    }

    pub(super) fn block(&mut self, depth: u32, most: u32) -> String {
        let start = self.scope.len();
        let (tested, mut text) = (self.tested.clone(), self.statements(depth, most));
        self.tested = tested;
        // What the last step of an arm leaves behind is what may leak into another.
        if self.features.specs && self.chance(40) {
            text += &format!("\n {}", self.lemma_call());
        }
        text += &self.sometimes(35, Generator::hole);
        self.scope.truncate(start);
        text
    }

    fn statement(&mut self, depth: u32) -> Option<String> {
        let (inner, features) = (depth.saturating_sub(1), self.features);
        let form = match self.random.u32(0..if depth == 0 { 20 } else { 32 }) {
            0..=9 if features.data && self.chance(35) => self.data_statement(depth)?,
            0..=3 => self.assignment()?,
            4 => return Some(self.binding()),
            5 if self.chance(35) => self.rows()?,
            5 => self.overwrite()?,
            6..=9 => self.call(false)?,
            10..=12 if features.specs => self.lemma_call(),
            13 => self.proof_step(),
            14 => self.exit()?,
            15..=17 => self.exchange()?,
            18 => self.atomic(|this| match this.chance(50) {
                true => this.assignment().unwrap_or_default(),
                false => this.block(inner, 2),
            })?,
            19 if features.externs && self.chance(30) => {
                let register = self.pick(&["device.status", "device.status.high"]);
                format!("(mmio-write {register} (& (wrap w8 {}) 7))", self.value(1))
            }
            20 | 21 => format!("(when {}{})", self.condition(1), self.block(inner, 2)),
            22 | 23 => format!(
                "(if {} (do{}) (do{}))",
                self.condition(1),
                self.block(inner, 2),
                self.block(inner, 1)
            ),
            24..=30 if features.loops && self.loops < 2 => return Some(self.repeat(inner)),
            31 if self.aggregates.contains(&Type::Buffer) => self.own(inner),
            _ => return None,
        };
        Some(format!("\n {form}"))
    }

    fn assignment(&mut self) -> Option<String> {
        let Some((_, place, _)) = self.writable(&[Type::Number]) else { return Some("(do)".into()) };
        let value = match self.random.u32(0..10) {
            0 | 1 => format!("(+ (min {place} 60) {})", self.random.u32(1..3)),
            2 if self.loops > 0 => format!("(+ {place} {})", self.random.u32(1..3)),
            3..=5 => self.value(0),
            _ => self.value(1),
        };
        Some(format!("(set {place} {value})"))
    }

    /// Passes one number into or out of shared state.
    pub(super) fn exchange(&mut self) -> Option<String> {
        let (own, value) = (self.writable(&[Type::Number])?.1, self.value(0));
        self.atomic(|this| {
            let Variable { name, ty, .. } = this.scope.last().unwrap().clone();
            let field = if ty == Type::Inner { "v" } else { this.pick(&["x", "x", "x", "y"]) };
            match this.chance(if this.loops > 0 { 75 } else { 40 }) {
                true => format!("(set {own} (. {name} {field}))"),
                false => format!("(set (. {name} {field}) {value})"),
            }
        })
    }

    /// Writes a whole aggregate, a flag, or a buffer that a struct or a cell owns.
    fn overwrite(&mut self) -> Option<String> {
        use Type::*;
        let (_, place, ty) =
            self.writable(&[Flag, Pair, Row, Pairs, Nest, Owner, Cells, Inner, Shape, Span, Level])?;
        let fresh = format!("(buf-new {} {})", self.number, self.random.u32(1..5));
        Some(match ty {
            Flag => format!("(set {place} {})", self.condition(0)),
            Owner => format!("(free (replace (. {place} data) {fresh}))"),
            Cells => format!("(free (cell-swap {place} 1 (cell-swap {place} 0 {fresh})))"),
            _ => format!("(set {place} {})", self.whole(ty)),
        })
    }

    /// Fills or copies a row, perhaps over itself or from `dma` memory.
    fn rows(&mut self) -> Option<String> {
        let (_, place, ty) = self.writable(&[Type::Row, Type::Buffer])?;
        let ends = self.pick(&[["0 2", "1 3"], ["1 3", "0 2"], ["2 3", "0 1"]]);
        Some(match (ty, self.random.u32(0..4)) {
            (Type::Row, 0) => format!("(copy (slice {place} {}) (slice {place} {}))", ends[0], ends[1]),
            (Type::Row, 1) if self.features.externs => {
                format!("(do (fill ring {}) (copy {place} ring))", self.value(0))
            }
            (Type::Row, 2) => format!("(copy {place} {})", self.readable(Type::Row)?),
            _ => format!("(fill (slice {place} 1 (len {place})) {})", self.value(0)),
        })
    }

    fn own(&mut self, depth: u32) -> String {
        let (name, stayed) = (self.name("b"), std::mem::replace(&mut self.must_stay, true));
        self.declare(&name, Type::Buffer, Mode::Value);
        let body = self.block(depth, 2);
        self.scope.pop();
        self.must_stay = stayed;
        format!("(do (let {name} (buf-new {} {})){body} (free {name}))", self.number, self.random.u32(1..4))
    }

    fn exit(&mut self) -> Option<String> {
        let test = (!self.must_stay).then(|| self.condition(0))?;
        let before = self.sometimes(50, |this| this.block(0, 1));
        Some(match self.loops > 0 && self.chance(80) {
            true => format!("(when {test}{before} ({}))", self.pick(&["break", "continue"])),
            false if self.has_result => format!("(when {test}{before} (return {}))", self.value(0)),
            false => format!("(when {test}{before} (return))"),
        })
    }

    fn repeat(&mut self, depth: u32) -> String {
        let (i, turns, start) = (self.name("i"), self.random.u32(1..5), self.scope.len());
        let (number, buffer) = (self.number, self.readable(Type::Buffer));
        let (head, first, ty) = match (self.random.u32(0..8), buffer) {
            (0 | 1, Some(buffer)) => (format!("(for ({i} 0 (len {buffer}))"), String::new(), Type::Counter),
            (2, _) => {
                let end = format!("(as i64 (max 0 (min {} 4)))", self.variable_number());
                (format!("(for ({i} 0 {end})"), String::new(), Type::Counter)
            }
            (3, _) => {
                let head = format!("(let {i} {number} 0) (while (and (< {i} {turns}) {})", self.condition(1));
                (head, format!(" (set {i} (+ {i} 1))"), Type::Number)
            }
            (4, _) => {
                let head =
                    format!("(let {i} {number} (min {} 4)) (while (> {i} 0) (decreases {i})", self.value(0));
                (head, format!(" (set {i} (- {i} 1))"), Type::Number)
            }
            (5, _) => {
                let first =
                    format!(" (when (>= {i} {turns}) (break)) (set {i} (+ {i} {}))", self.random.u32(1..3));
                (format!("(let {i} {number} 0) (while true"), first, Type::Number)
            }
            _ => (format!("(for ({i} 0 {turns})"), String::new(), Type::Counter),
        };
        self.declare(&i, ty, Mode::Ref);
        let invariant = self.sometimes(15, |this| format!("\n (invariant {})", this.promise()));
        self.loops += 1;
        let body = self.sometimes(40, |this| this.exchange().unwrap_or_default()) + &self.block(depth, 2);
        self.loops -= 1;
        self.scope.truncate(if ty == Type::Counter { start } else { start + 1 });
        format!("\n {head}{invariant}{first}{body})")
    }

    /// The places that can be opened, or passed on as shared.
    fn shared(&self, ty: Type) -> Vec<String> {
        let globals: &[&str] = if ty == Type::State { &["g", "g", "g", "h"] } else { &["lone"] };
        let params = self.scope.iter().filter(|it| it.mode == Mode::Shared && it.ty == ty);
        globals
            .iter()
            .map(|&name| name.into())
            .chain(params.flat_map(|it| vec![it.name.clone(); 3]))
            .collect()
    }

    fn atomic(&mut self, body: impl FnOnce(&mut Generator) -> String) -> Option<String> {
        let ty = self.pick(&[Type::State, Type::State, Type::State, Type::Inner]);
        if !self.features.sharing || self.open.contains(&ty) {
            return None;
        }
        let place = self.pick(&self.shared(ty));
        self.declare(&place, ty, Mode::Open);
        self.open.push(ty);
        self.opens.push(ty);
        let body = body(self);
        self.open.pop();
        self.scope.pop();
        Some(format!("(atomic {place} {body})"))
    }

    fn call(&mut self, needs_result: bool) -> Option<String> {
        let again =
            self.recursive.clone().filter(|_| self.open.is_empty() && self.loops == 0 && !needs_result);
        let suits = |callee: &&Callee| {
            (callee.has_result || !needs_result) && !callee.opens.iter().any(|ty| self.open.contains(ty))
        };
        let candidates: Vec<_> = self.callees.iter().filter(suits).cloned().chain(again.clone()).collect();
        let callee = self.random.choice(candidates)?;
        let (mut args, mut lent) = (Vec::new(), Vec::new());
        for &(mode, ty) in &callee.params {
            args.push(match mode {
                Mode::Value if ty == Type::Number => self.value(0),
                Mode::Value => self.whole(ty),
                _ => self.lend(mode, ty, &mut lent)?,
            });
        }
        self.opens.extend(&callee.opens);
        if again.is_some_and(|own| own.name == callee.name) {
            let measure = self.scope[0].name.clone();
            args[0] = format!("(- {measure} 1)");
            return Some(format!("(when (< 0 {measure} 4) ({} {}))", callee.name, args.join(" ")));
        }
        Some(format!("({} {})", callee.name, args.join(" ")))
    }

    fn lend(&mut self, mode: Mode, ty: Type, lent: &mut Vec<String>) -> Option<String> {
        let wanted: &[Type] = if ty == Type::Buffer { &[Type::Buffer, Type::Row] } else { &[ty] };
        let suits = |it: &Variable| {
            it.mode != Mode::Ghost && (mode == Mode::Ref || it.mode != Mode::Ref) && !lent.contains(&it.name)
        };
        let found = self.place(wanted, &suits);
        if mode == Mode::Shared && (found.is_none() || self.chance(40)) {
            // An open place of another type might hold this one.
            let is_apart = !self.open.contains(&ty) && !lent.iter().any(|name| self.is_open(name));
            return is_apart.then(|| self.pick(&self.shared(ty)));
        }
        let (root, place, found) = found?;
        lent.push(root);
        Some(match found {
            Type::Row if ty == Type::Buffer && self.chance(60) => {
                format!("(slice {place} {})", self.pick(&["0 2", "1 3", "1 2"]))
            }
            Type::Buffer if self.chance(40) => format!("(slice {place} (/ (len {place}) 2) (len {place}))"),
            _ => place,
        })
    }

    fn is_open(&self, name: &str) -> bool {
        self.scope.iter().any(|it| it.mode == Mode::Open && it.name == name)
    }
}
