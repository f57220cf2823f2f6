//! Makes a small program that is dense in what the prover reasons about: frames, shared state,
//! contracts, loops to infer, spec functions, lemmas, enums and the invariants of types. It need not
//! be safe, nor its claims true.
//!
//! Each program has one type of number and only some of the features, which makes the rare
//! meetings of those features common.

mod code;
mod data;
mod specs;

use fastrand::Rng;
use sysi::ir::Scalar;

#[derive(Clone, Copy, PartialEq)]
enum Type {
    Number,
    Flag,
    /// The index of a `for`.
    Counter,
    Pair,
    Row,
    Pairs,
    Nest,
    Buffer,
    Owner,
    Cells,
    /// An enum, a struct with an invariant, and a number with a `where`.
    Shape,
    Span,
    Level,
    /// The two shared structs. An `Inner` lies inside each `State`.
    State,
    Inner,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Value,
    Ref,
    Mut,
    Shared,
    Ghost,
    /// A shared place inside its `atomic`.
    Open,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    mode: Mode,
    is_param: bool,
}

#[derive(Clone)]
struct Callee {
    name: String,
    params: Vec<(Mode, Type)>,
    has_result: bool,
    opens: Vec<Type>,
}

/// A specification whose value is worth knowing at some point.
#[derive(Clone, PartialEq)]
pub struct Observable {
    pub text: String,
    pub is_bool: bool,
}

/// A program with holes, each written `@N@`, where a claim about some observables may go.
pub struct Sketch {
    pub text: String,
    pub holes: Vec<Vec<Observable>>,
}

#[derive(Clone, Copy)]
struct Features {
    loops: bool,
    sharing: bool,
    specs: bool,
    calls: bool,
    externs: bool,
    quantifiers: bool,
    data: bool,
}

struct Generator {
    random: Rng,
    number: Scalar,
    features: Features,
    /// The aggregate types that functions take.
    aggregates: Vec<Type>,
    scope: Vec<Variable>,
    callees: Vec<Callee>,
    /// The function being made, if it may call itself.
    recursive: Option<Callee>,
    has_result: bool,
    /// The shared structs that are open here, and that this function opens anywhere.
    open: Vec<Type>,
    opens: Vec<Type>,
    loops: u32,
    /// A buffer is waiting to be freed, so control may not leave.
    must_stay: bool,
    /// The uses of spec functions in this function, and the variables that each names.
    applications: Vec<(String, Vec<String>)>,
    /// The number that the innermost branch tests, of which more is known in each arm.
    tested: Option<String>,
    holes: Vec<Vec<Observable>>,
    names: u32,
}

pub fn sketch(seed: u64) -> Sketch {
    let mut random = Rng::with_seed(seed);
    let mut chance = |percent| random.u32(0..100) < percent;
    let features = Features {
        loops: chance(55),
        sharing: chance(35),
        specs: chance(40),
        calls: chance(35),
        externs: chance(30),
        quantifiers: chance(25),
        data: chance(30),
    };
    use Scalar::*;
    let number = random.choice([I32, I32, I32, I64, I64, I8, I16, U8, U32, U64, W8, W32]).unwrap();
    use Type::*;
    let mut aggregates: Vec<_> =
        (0..random.choice([0, 0, 1, 1, 1, 2]).unwrap().max(features.quantifiers.into()))
            .map(|_| random.choice([Pair, Row, Pairs, Nest, Buffer, Buffer, Owner, Cells]).unwrap())
            .collect();
    aggregates.extend(features.data.then(|| random.choice([Shape, Shape, Span, Span, Level]).unwrap()));
    let mut generator = Generator {
        random,
        number,
        features,
        aggregates,
        scope: Vec::new(),
        callees: Vec::new(),
        recursive: None,
        has_result: false,
        open: Vec::new(),
        opens: Vec::new(),
        loops: 0,
        must_stay: false,
        applications: Vec::new(),
        tested: None,
        holes: Vec::new(),
        names: 0,
    };
    let text = generator.program();
    Sketch { text, holes: generator.holes }
}

impl Generator {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(0..100) < percent
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.usize(..items.len())].clone()
    }

    fn sometimes(&mut self, percent: u32, make: impl FnOnce(&mut Generator) -> String) -> String {
        if self.chance(percent) { make(self) } else { String::new() }
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn declare(&mut self, name: &str, ty: Type, mode: Mode) {
        self.scope.push(Variable { name: name.into(), ty, mode, is_param: false });
    }

    fn written(&self, ty: Type) -> String {
        let number = self.number;
        match ty {
            Type::Number => number.to_string(),
            Type::Flag => "bool".into(),
            Type::Counter => "i64".into(),
            Type::Pair => "Pair".into(),
            Type::Row => format!("(array {number} 3)"),
            Type::Pairs => "(array Pair 2)".into(),
            Type::Nest => "Nest".into(),
            Type::Buffer => format!("(buf {number})"),
            Type::Owner => "Owner".into(),
            Type::Cells => format!("(cells {number})"),
            Type::Shape => "Shape".into(),
            Type::Span => "Span".into(),
            Type::Level => "Level".into(),
            Type::State => "State".into(),
            Type::Inner => "Inner".into(),
        }
    }

    fn program(&mut self) -> String {
        let number = self.number;
        let mut text = String::new();
        if !self.aggregates.is_empty() {
            text += &format!(
                "(struct Pair (a {number}) (b {number}))\n(struct Nest (pair Pair) (row (array {number} 3)))\n\
                 (struct Owner (data (buf {number})) (used {number}))\n"
            );
        }
        if self.features.data {
            text += &self.data_declarations();
        }
        if self.features.sharing {
            let invariant = self.pick(&[
                "true",
                "true",
                "(<= x y)",
                "(<= 0 x 40)",
                "(!= x 5)",
                "(<= inner.v y)",
                "(or (= x 0) (< 0 y))",
            ]);
            let inner = self.pick(&["true", "(<= v 20)"]);
            text += &format!(
                "(struct Inner (v {number}) (shared-invariant {inner}))\n\
                 (struct State (x {number}) (y {number}) (inner Inner) (shared-invariant {invariant}))\n\
                 (global g State (zero State))\n(global h State (zero State))\n(global lone Inner (zero Inner))\n"
            );
        }
        if self.features.specs {
            text += &self.spec_functions();
            text += &self.lemmas();
        }
        if self.features.externs {
            text += "(device Port (status w8 0 (bits (low 0 2) (high 5 3))) (rows (array w8 4) 4))\n";
            text += &format!(
                "(mmio device Port 0x1000_0000)\n(dma ring (array {number} 3))\n(region slot (array u8 4) 0x2000)\n"
            );
            text += &self.external();
        }
        if self.features.calls {
            text += &self.function("helper", 1, 2);
        }
        text + &self.function("f", 2, 4)
    }

    /// Starts a declaration, and gives its parameters and what they need.
    fn signature(&mut self, name: &str) -> (Callee, String) {
        (self.scope, self.opens, self.applications) = Default::default();
        let mut params = vec![(Mode::Value, Type::Number)];
        if self.chance(50) {
            params.push((self.pick(&[Mode::Value, Mode::Mut]), Type::Number));
        }
        for ty in self.aggregates.clone() {
            if name == "f" || self.chance(70) {
                let is_owning = matches!(ty, Type::Buffer | Type::Owner | Type::Cells);
                let other = if is_owning { Mode::Ref } else { Mode::Value };
                let mode = self.pick(&[Mode::Mut, Mode::Mut, Mode::Mut, other]);
                let part = match ty {
                    Type::Nest | Type::Pairs => Type::Pair,
                    Type::Row | Type::Owner if mode != Mode::Value => Type::Buffer,
                    _ => ty,
                };
                params.push((mode, if name != "f" && self.chance(50) { part } else { ty }));
            }
        }
        if self.features.sharing && self.chance(if name == "f" { 25 } else { 60 }) {
            params.push((Mode::Shared, self.pick(&[Type::State, Type::Inner])));
        }
        let (mut written, mut needs) = (Vec::new(), String::new());
        for &(mode, ty) in &params {
            let param = self.name("p");
            let keyword = match mode {
                Mode::Ref => "ref ",
                Mode::Mut => "mut ",
                Mode::Shared => "shared ",
                _ => "",
            };
            written.push(format!("({keyword}{param} {})", self.written(ty)));
            needs += &match ty {
                Type::Buffer => format!("\n (requires (< 0 (len {param})))"),
                Type::Owner => format!("\n (requires (< 0 (len {param}.data)))"),
                Type::Cells => format!("\n (requires (and (< 1 (len {param})) (< 0 (len (get {param} 0)))))"),
                _ => String::new(),
            };
            self.scope.push(Variable { name: param, ty, mode, is_param: true });
        }
        self.has_result = self.chance(60);
        let result = if self.has_result { self.number.to_string() } else { "unit".into() };
        let callee = Callee { name: name.into(), params, has_result: self.has_result, opens: Vec::new() };
        (callee, format!("{name} ({}) {result}{needs}", written.join(" ")))
    }

    fn ensures(&mut self, percent: u32) -> String {
        let start = self.scope.len();
        if self.has_result {
            self.declare("result", Type::Number, Mode::Ref);
        }
        let text = self.sometimes(percent, |this| format!("\n (ensures {})", this.promise()));
        self.scope.truncate(start);
        text
    }

    fn external(&mut self) -> String {
        let (mut callee, head) = self.signature("outside");
        callee.opens =
            callee.params.iter().filter(|param| param.0 == Mode::Shared).map(|param| param.1).collect();
        self.callees.push(callee);
        format!("(extern {head}{}{})\n", self.ensures(80), self.ensures(25))
    }

    fn function(&mut self, name: &str, depth: u32, most: u32) -> String {
        let (callee, mut head) = self.signature(name);
        let first = self.scope[0].name.clone();
        self.recursive = (name != "f" && self.chance(25)).then(|| callee.clone());
        if self.recursive.is_some() {
            self.scope[0].mode = Mode::Ref;
            head += &format!("\n (decreases {first})");
        } else if name == "f" {
            head += &self.sometimes(25, |this| format!("\n (requires {})", this.claim(1)));
        }
        head += &self.ensures(if name == "f" { 10 } else { 45 });
        let mut body = String::new();
        for _ in 0..self.random.u32(0..3) {
            body += &self.binding();
        }
        body += &self.sometimes(60, |this| this.exchange().unwrap_or_default());
        body += &self.statements(depth, most);
        body += &self.hole();
        if self.has_result {
            body += &format!("\n {}", self.value(1));
        }
        self.callees.push(Callee { opens: self.opens.clone(), ..callee });
        format!("(fn {head}{body})\n")
    }
}
