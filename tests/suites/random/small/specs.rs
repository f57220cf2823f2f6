//! The spec functions, lemmas, claims and holes of a small program.

use super::code::parts;
use super::{Generator, Mode, Observable, Type, Variable};

const MOST_OBSERVED: usize = 12;

impl Generator {
    /// An `int` from some leaves. Division rounds toward zero, so signs matter.
    fn formula(&mut self, leaves: &[&str], depth: u32) -> String {
        let (leaf, small) = (self.pick(leaves), self.pick(&[2, 2, 3, -2]));
        let Some(inner) = depth.checked_sub(1) else { return leaf.into() };
        let a = self.formula(leaves, inner);
        match self.random.u32(0..11) {
            0..=2 => format!("({} {a} {small})", self.pick(&["/", "/", "%"])),
            3 | 4 => format!("({} {a} {leaf})", self.pick(&["+", "-", "min", "max"])),
            5 => format!("({} {a} {small})", self.pick(&["+", "*"])),
            6 => format!(
                "(if ({} {leaf} {}) {a} {small})",
                self.pick(&["<", ">=", "="]),
                self.random.i32(-1..3)
            ),
            7 if self.chance(30) => format!("(as int (wrap {} {a}))", self.pick(&["i8", "u8"])),
            _ => a,
        }
    }

    pub(super) fn spec_functions(&mut self) -> String {
        let (plain, base) = (self.formula(&["n", "n", "k"], 2), self.formula(&["n"], 2));
        let (next, is_mutual) = (self.formula(&["n", "n", "k"], 1), self.chance(20));
        let again = format!("({} {next} (- k 1))", if is_mutual { "other" } else { "again" });
        let step = format!("(+ {again} {})", self.pick(&["0", "0", "1", "k", "(plain n k)"]));
        let mut text = format!(
            "(spec plain ((n int) (k int)) int {plain})\n\
             (spec hidden ((n int) (k int)) int (opaque) {plain})\n\
             (fn seen ((n i8) (k i8)) i16 (transparent) (requires (>= k 0))\n \
             (when (< n k) (return (as i16 k))) (let wide (as i16 n)) (set wide (- wide (as i16 k))) wide)\n\
             (spec again ((n int) (k int)) int (decreases k) (if (<= k 0) {base} {step}))\n"
        );
        if is_mutual {
            let base = self.formula(&["n"], 1);
            text += &format!(
                "(spec other ((n int) (k int)) int (decreases k) (if (<= k 0) {base} (again n (- k 1))))\n"
            );
        }
        if !self.aggregates.is_empty() {
            let (op, number) = (self.pick(&["+", "+", "max"]), self.number);
            let rest = self.pick(&["xs", "xs", "(slice xs 0 (- k 1))"]);
            text += &format!(
                "(spec total ((xs (buf {number})) (k int)) int (decreases k)\n \
                 (if (<= k 0) 0 ({op} (total {rest} (- k 1)) (as int (get xs (- k 1))))))\n"
            );
        }
        text
    }

    /// One lemma that says nothing, and one that may say too much.
    pub(super) fn lemmas(&mut self) -> String {
        let param = |name: &str| Variable {
            name: name.into(),
            ty: Type::Counter,
            mode: Mode::Ghost,
            is_param: false,
        };
        self.scope = vec![param("n"), param("k")];
        let mut text = String::from("(lemma mention ((n int)))\n(lemma shown ((n int) (k int))");
        text += &self.sometimes(15, |this| format!("\n (requires {})", this.promise()));
        text += &self.sometimes(40, |this| format!("\n (ensures {})", this.promise()));
        if self.chance(30) {
            text += &format!("\n (decreases k) (when (< 0 k 4) (shown {} (- k 1)))", self.formula(&["n"], 1));
        }
        if self.chance(25) {
            text += &format!(
                "\n (if {} (do (mention {})) (do{}))",
                self.claim(0),
                self.application(),
                self.hole()
            );
        }
        text + ")\n"
    }

    /// The numbers, flags and sequences that a specification can name here.
    fn nameable(&self) -> Vec<(String, Type, &Variable)> {
        let mut found = Vec::new();
        for variable in self.scope.iter().filter(|it| it.mode != Mode::Shared) {
            let mut pending = vec![(variable.name.clone(), variable.ty)];
            while let Some((place, ty)) = pending.pop() {
                let indices = match ty {
                    Type::Row => vec!["0".into(), "1".into(), "2".into()],
                    Type::Buffer => vec!["0".into(), format!("(- (len {place}) 1)")],
                    Type::Pairs => vec!["0".into(), "1".into()],
                    _ => vec!["0".into()],
                };
                pending.extend(parts(&place, ty, &indices));
                found.push((place, ty, variable));
            }
        }
        found
    }

    fn as_int(&self, place: &str, ty: Type) -> Option<String> {
        match ty {
            Type::Number | Type::Level if self.number.is_word() => Some(format!("(as int {place})")),
            Type::Shape => Some(format!(
                "(match {place} (empty -1) ((dot m) (as int m)) ((line m n) (- (as int n) (as int m))))"
            )),
            Type::Number | Type::Level | Type::Counter => Some(place.into()),
            Type::Buffer | Type::Cells => Some(format!("(len {place})")),
            _ => None,
        }
    }

    /// An `int` that is read from a variable, and whether it has an old value.
    fn quantity(&mut self) -> (String, bool) {
        let read = |(place, ty, variable): (String, Type, &Variable)| {
            Some((self.as_int(&place, ty)?, variable.is_param))
        };
        let all: Vec<_> = self.nameable().into_iter().filter_map(read).collect();
        let tested = self.tested.as_ref().and_then(|place| self.as_int(place, Type::Number));
        let tested = all.iter().find(|it| Some(&it.0) == tested.as_ref()).cloned();
        tested.filter(|_| self.chance(60)).unwrap_or_else(|| self.pick(&all))
    }

    fn sequence(&mut self) -> Option<(String, bool)> {
        let sequences =
            self.nameable().into_iter().filter(|found| matches!(found.1, Type::Row | Type::Buffer));
        let all: Vec<_> = sequences.map(|(place, _, variable)| (place, variable.is_param)).collect();
        self.random.choice(all)
    }

    fn application(&mut self) -> String {
        let (n, depth) = (self.quantity().0, self.pick(&[0, 0, 1, 1, 2, 3]));
        let k = if self.chance(75) { depth.to_string() } else { format!("(min {} 3)", self.quantity().0) };
        let text = match (
            if self.chance(25) { self.random.u32(6..13) } else { self.random.u32(0..6) },
            self.sequence(),
        ) {
            (6, _) => format!("(hidden {n} {k})"),
            (7, _) => format!("(seen {n} {k})"),
            (8, _) => format!("(pow (min (max {n} -3) 3) {k})"),
            (9, Some((xs, _))) => format!("(count {xs} (get {xs} 0))"),
            (10, Some((xs, _))) => format!("(sum (at {k} (len {xs})) (as int (get {xs} at)))"),
            (11, Some((xs, _))) => format!(
                "(count (concat (slice {xs} 1 (len {xs})) (update {xs} {k} (get {xs} 0))) (get {xs} 0))"
            ),
            (12, Some((xs, true))) => format!("(as int (permutation {xs} (old {xs})))"),
            (0, _) => format!("(plain {n} {k})"),
            (1, Some((xs, _))) => format!("(total {xs} (len {xs}))"),
            (2, Some((xs, _))) => format!("(total (slice {xs} 1 (len {xs})) (min {k} (- (len {xs}) 1)))"),
            _ => format!("(again {n} {k})"),
        };
        let is_named = |name: &&String| text.split([' ', '(', ')']).any(|word| word == *name);
        let named = self.scope.iter().map(|it| &it.name).filter(is_named).cloned().collect();
        self.applications.push((text.clone(), named));
        text
    }

    fn term(&mut self) -> String {
        let (quantity, has_old) = self.quantity();
        match self.random.u32(0..10) {
            0..=2 if self.features.specs => self.application(),
            3 if has_old => format!("(old {quantity})"),
            4 => self.formula(&[&quantity], 1),
            5 | 6 => self.literal().to_string(),
            _ => quantity,
        }
    }

    fn quantified(&mut self) -> Option<String> {
        let ((xs, has_old), q) = (self.sequence().filter(|_| self.features.quantifiers)?, self.name("q"));
        let (element, op) = (format!("(as int (get {xs} {q}))"), self.pick(&["<=", ">=", "=", "!="]));
        let (low, other) = match self.random.u32(0..5) {
            0 if has_old => (0, format!("(as int (get (old {xs}) (min {q} (- (len (old {xs})) 1))))")),
            1 => (1, format!("(as int (get {xs} (- {q} 1)))")),
            2 if self.features.specs => (0, format!("(again {element} {})", self.random.u32(0..2))),
            _ => (self.random.u32(0..2), self.term()),
        };
        let high = if self.chance(70) {
            format!("(len {xs})")
        } else {
            format!("(min {} (len {xs}))", self.quantity().0)
        };
        Some(format!(
            "({} ({q} {low} {high}) ({op} {element} {other}))",
            self.pick(&["forall", "forall", "exists"])
        ))
    }

    /// A claim that is as likely to be false as true.
    pub(super) fn claim(&mut self, depth: u32) -> String {
        let quantified = self.chance(50).then(|| self.quantified()).flatten();
        quantified.unwrap_or_else(|| match depth > 0 && self.chance(25) {
            true => format!("({} {} {})", self.pick(&["and", "or", "=>"]), self.claim(0), self.claim(0)),
            false => {
                format!("({} {} {})", self.pick(&["<", "<=", ">=", "!="]), self.quantity().0, self.term())
            }
        })
    }

    /// A claim that most runs meet.
    pub(super) fn promise(&mut self) -> String {
        let (quantity, has_old) = self.quantity();
        let result = self.scope.iter().any(|it| it.name == "result").then_some("(as int result)");
        match (self.random.u32(0..8), result) {
            (0..=2, Some(result)) => {
                format!("({} {result} {})", self.pick(&["<=", ">=", "=", "!="]), self.term())
            }
            (0..=3, _) if has_old => {
                format!("({} {quantity} (old {quantity}))", self.pick(&["<=", ">=", "="]))
            }
            (4, _) => format!("(!= {} {})", self.term(), self.literal()),
            (5, _) => self.claim(1),
            _ => format!("(or {} {})", self.claim(0), self.claim(0)),
        }
    }

    pub(super) fn lemma_call(&mut self) -> String {
        match self.chance(60) {
            true => format!("(mention {})", self.application()),
            false => format!("(shown {} {})", self.term(), self.random.u32(0..3)),
        }
    }

    pub(super) fn proof_step(&mut self) -> String {
        let name = self.name("was");
        let whole = self.chance(40).then(|| self.sequence()).flatten();
        let ghosts = self.scope.iter().filter(|it| it.name.starts_with("was") && it.ty == Type::Counter);
        let ghost = self.random.choice(ghosts.map(|it| it.name.clone()).collect::<Vec<_>>());
        match (self.random.u32(0..9), whole) {
            (6, _) if self.features.specs => "(reveal hidden)".into(),
            (7, _) if self.features.specs => {
                format!("(assert {} (by (reveal hidden) {}))", self.promise(), self.lemma_call())
            }
            (6..=8, _) if let Some(ghost) = ghost => format!("(ghost-set {ghost} {})", self.term()),
            (0, _) => format!("(assume {})", self.promise()),
            (1, _) => format!("(assert {})", self.promise()),
            (_, Some((xs, _))) => {
                self.declare(&name, Type::Buffer, Mode::Ghost);
                format!("(ghost {name} {xs})")
            }
            _ => {
                let value = self.term();
                self.declare(&name, Type::Counter, Mode::Ghost);
                format!("(ghost {name} {value})")
            }
        }
    }

    /// A place for a claim. It observes what is in scope, old values, and the uses of spec functions
    /// that the prover has met on any path so far.
    pub(super) fn hole(&mut self) -> String {
        let number = |text| Observable { text, is_bool: false };
        let mut observed = Vec::new();
        for (place, ty, variable) in self.nameable() {
            let quantity = self.as_int(&place, ty);
            let old = quantity.as_ref().filter(|_| variable.is_param && variable.mode != Mode::Ref);
            observed.extend(old.map(|quantity| number(format!("(old {quantity})"))));
            observed.extend(quantity.map(number));
            let is_line = || Observable { text: format!("(is {place} line)"), is_bool: true };
            observed.extend((ty == Type::Shape).then(is_line));
            observed.extend((ty == Type::Flag).then_some(Observable { text: place, is_bool: true }));
        }
        self.random.shuffle(&mut observed);
        observed.truncate(MOST_OBSERVED);
        if self.features.specs && self.chance(40) {
            self.application();
        }
        let is_in_scope =
            |name: &String| self.scope.iter().any(|it| it.name == *name && it.mode != Mode::Shared);
        let applications = self.applications.iter().filter(|(_, named)| named.iter().all(is_in_scope));
        observed.extend(applications.rev().take(4).map(|(text, _)| number(text.clone())));
        observed.extend(self.quantified().map(|text| Observable { text, is_bool: true }));
        self.holes.push(observed);
        format!("@{}@", self.holes.len() - 1)
    }
}
