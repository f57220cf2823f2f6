//! Makes a well-typed program from a seed: its types, its declarations and its calls.
//!
//! A plain program is safe and ends. A careless one leaves out guards and makes claims at random.

use std::fmt;

use fastrand::Rng;
use sysi::ir::{Float, Scalar};

/// About how many forms a call of one function may run.
const MOST_WORK: u64 = 3000;

const PROOFS: &str =
    "(spec double ((n int) (k int)) int (decreases k) (if (<= k 0) n (* 2 (double n (- k 1)))))
(lemma keeps-zero ((k int)) (ensures (= (double 0 k) 0)) (decreases k) (when (> k 0) (keeps-zero (- k 1))))
(mmio device 0x1000_0000 (r8 w8 0) (r16 w16 2) (r32 w32 4))
(device Lane (data w32 0 (bits (low 0 3) (high 29 3))) (rows (array w16 4) 8))
(device Port (lanes (array Lane 2) 0))
(mmio port Port 0x1000_0100)
(dma ring (array w32 4))
(static kept (array u8 12) (zero (array u8 12)))
";

#[derive(Clone, PartialEq)]
pub enum Type {
    Bool,
    Number(Scalar),
    Float(Float),
    Struct(usize),
    Enum(usize),
    Array(Box<Type>, u32),
    /// Never empty.
    Buf(Box<Type>),
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Bool => write!(f, "bool"),
            Type::Number(scalar) => write!(f, "{scalar}"),
            Type::Float(format) => write!(f, "{format}"),
            Type::Struct(number) => write!(f, "S{number}"),
            Type::Enum(number) => write!(f, "E{number}"),
            Type::Array(element, length) => write!(f, "(array {element} {length})"),
            Type::Buf(element) => write!(f, "(buf {element})"),
        }
    }
}

#[derive(Clone)]
pub struct Variable {
    /// A name, or a place such as `o1.data`.
    pub name: String,
    pub ty: Type,
    pub is_writable: bool,
    /// The form that frees it, if it is owned.
    pub release: Option<String>,
    /// It is the index of a loop over this place.
    pub indexes: Option<String>,
}

#[derive(Clone)]
pub struct Function {
    name: String,
    params: Vec<(&'static str, Type)>,
    pub result: Option<Type>,
    work: u64,
    opens_shared: bool,
    is_extern: bool,
}

#[derive(Default)]
pub struct Generator {
    pub random: Rng,
    /// Out of a thousand, how often a guard is left out.
    pub carelessness: u32,
    pub has_floats: bool,
    pub structs: Vec<Vec<Type>>,
    /// The fields of each variant of each.
    pub enums: Vec<Vec<Vec<Type>>>,
    /// The types of `Shared`'s field `kept`, and of the elements of `Owner`'s `data`.
    pub kept: Option<Type>,
    pub owned: Option<Type>,
    pub functions: Vec<Function>,
    pub scope: Vec<Variable>,
    /// Where the innermost scope starts.
    pub scope_start: usize,
    pub names: u32,
    /// The result type of the function being made.
    pub result: Option<Type>,
    /// The size of the scope at the start of the innermost loop's body.
    pub loop_start: Option<usize>,
    /// An owning operand is waiting, so control may not leave.
    pub must_stay: bool,
    /// The shared places, unless one is open.
    pub shared: Vec<String>,
    pub opens_shared: bool,
    /// Devices and the extern may be used, since only an adversary runs the form being made.
    pub may_reach_outside: bool,
    pub work: u64,
    /// How often the form being made may run in one call.
    pub turns: u64,
}

pub fn program(seed: u64, careless: bool) -> String {
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        carelessness: if careless { 60 } else { 0 },
        may_reach_outside: careless,
        has_floats: seed % 5 >= 3,
        ..Default::default()
    };
    let mut text = generator.declarations();
    if generator.chance(40) {
        text += &generator.outside();
    }
    for _ in 0..generator.random.u32(1..if careless { 3 } else { 5 }) {
        text += &generator.function();
    }
    text + &generator.main()
}

impl Generator {
    pub fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(0..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.usize(0..items.len())].clone()
    }

    pub fn name(&mut self, stem: &str) -> String {
        // A function called `f32` would hide the type.
        self.names += 1 + u32::from([31, 63].contains(&self.names));
        format!("{stem}{}", self.names)
    }

    pub fn guarded(&mut self, safe: String, careless: &str) -> String {
        if self.random.u32(0..1000) < self.carelessness { careless.into() } else { safe }
    }

    pub fn number_type(&mut self) -> Scalar {
        if self.chance(30) {
            self.pick(&[Scalar::I64, Scalar::W64, Scalar::W32])
        } else {
            self.pick(Scalar::FIXED)
        }
    }

    /// A copyable type.
    pub fn any_type(&mut self, depth: u32) -> Type {
        match self.random.u32(0..if depth == 0 { 7 } else { 12 }) {
            0 => Type::Bool,
            1 | 2 if self.has_floats => Type::Float(self.pick(Float::ALL)),
            7 | 8 if !self.structs.is_empty() => Type::Struct(self.random.usize(0..self.structs.len())),
            11 if !self.enums.is_empty() => Type::Enum(self.random.usize(0..self.enums.len())),
            9 | 10 => Type::Array(self.any_type(depth - 1).into(), self.pick(&[1, 2, 3, 3, 4, 5, 8, 19])),
            _ => Type::Number(self.number_type()),
        }
    }

    pub fn size(&self, ty: &Type) -> u32 {
        match ty {
            Type::Struct(number) => self.structs[*number].iter().map(|field| self.size(field)).sum(),
            Type::Enum(number) => {
                1 + self.enums[*number].iter().flatten().map(|field| self.size(field)).sum::<u32>()
            }
            Type::Array(element, length) => length * self.size(element),
            _ => 1,
        }
    }

    pub fn modest_type(&mut self) -> Type {
        let ty = self.any_type(2);
        if self.size(&ty) > 64 { self.modest_type() } else { ty }
    }

    pub fn declare(&mut self, name: &str, ty: &Type, is_writable: bool) -> &mut Variable {
        self.scope.push(Variable {
            name: name.into(),
            ty: ty.clone(),
            is_writable,
            release: None,
            indexes: None,
        });
        self.scope.last_mut().unwrap()
    }

    fn declarations(&mut self) -> String {
        let mut text = String::from(
            "(import \"std/io.sysp\")\n(fn see ((w w64)) unit (print-int (wrap i64 w)) (put-byte ' '))\n",
        );
        for number in 0..self.random.usize(1..4) {
            let fields: Vec<_> = (0..self.random.u32(1..5))
                .map(|_| match self.random.u32(0..10) {
                    // Such a row is copied in wider pieces.
                    0 => Type::Array(
                        Type::Number(self.pick(&[Scalar::U8, Scalar::W8, Scalar::I16])).into(),
                        self.random.u32(5..10),
                    ),
                    1..7 => self.any_type(0),
                    _ => self.modest_type(),
                })
                .collect();
            let written: Vec<_> = fields.iter().enumerate().map(|(at, ty)| format!("(f{at} {ty})")).collect();
            text += &format!("(struct S{number} {})\n", written.join(" "));
            self.structs.push(fields);
            if self.chance(50) {
                text += &self.enumeration();
            }
        }
        let (kept, table, element) = (self.modest_type(), self.modest_type(), self.any_type(0));
        text += &format!("(struct Shared (count i64) (kept {kept}) (shared-invariant (<= 0 count 100)))\n");
        text += &format!(
            "(global g Shared (new Shared 1 {}))\n(const TABLE {table} {})\n",
            self.constant(&kept),
            self.constant(&table)
        );
        text += &format!(
            "(struct Owner (tag u8) (data (buf {element})) (row (cells u8)))\n(fn relay ((o Owner)) Owner (ensures (= (len result.data) (len o.data))) o)\n"
        );
        text += PROOFS;
        text += super::data::DECLARATIONS;
        self.declare("TABLE", &table, false);
        self.declare("\"any text\"", &Type::Buf(Type::Number(Scalar::U8).into()), false);
        (self.kept, self.owned) = (Some(kept), Some(element));
        text
    }

    fn begin(&mut self, result: Option<Type>) {
        self.scope.truncate(2);
        (self.result, self.work, self.turns, self.opens_shared, self.shared) =
            (result, 1, 1, false, vec!["g".into()]);
    }

    fn function(&mut self) -> String {
        // The tests make a function of this name a user entry.
        let is_task = self.chance(15) && self.functions.iter().all(|function| function.name != "task");
        let name = if is_task { "task".into() } else { self.name("f") };
        let result = self.chance(80).then(|| self.modest_type());
        self.begin(result.clone());
        let (mut params, mut written, mut clauses) = (Vec::new(), Vec::new(), String::new());
        for _ in 0..if self.chance(15) { self.random.u32(7..13) } else { self.random.u32(0..5) } {
            let (param, mode) = (self.name("p"), self.pick(&["", "", "", "", "ref ", "mut "]));
            let ty = if self.chance(if mode.is_empty() { 5 } else { 35 }) {
                Type::Buf(self.any_type(1).into())
            } else {
                self.modest_type()
            };
            written.push(format!("({mode}{param} {ty})"));
            if let Type::Buf(_) = ty {
                clauses += &self.guarded(format!("\n (requires (< 0 (len {param})))"), "");
            }
            self.declare(&param, &ty, mode != "ref ").release =
                (mode.is_empty() && matches!(ty, Type::Buf(_))).then(|| format!("(free {param})"));
            params.push((mode, ty));
        }
        if self.chance(12) {
            written.push("(shared s Shared)".into());
            params.push(("shared ", Type::Bool));
            self.shared.push("s".into());
        }
        clauses += &self.claim("requires");
        if let Some(ty) = result.as_ref().filter(|_| self.carelessness > 0) {
            self.declare("result", ty, false);
            clauses += &self.claim("ensures");
            self.scope.pop();
        }
        let mut body = self.statements(3, if self.carelessness > 0 { 4 } else { 7 });
        body += &self.leave(3);
        let text = format!(
            "(fn {name} ({}) {}{clauses}{body})\n",
            written.join(" "),
            result.as_ref().map_or("unit".into(), Type::to_string)
        );
        self.functions.push(Function {
            name,
            params,
            result,
            work: self.work,
            opens_shared: self.opens_shared,
            is_extern: false,
        });
        text + &if self.chance(15) { self.recursive() } else { String::new() }
    }

    fn outside(&mut self) -> String {
        let params: Vec<_> = (0..self.random.u32(0..10))
            .map(|_| (self.pick(&["", "", "ref ", "mut "]), self.modest_type()))
            .collect();
        let written: Vec<_> =
            params.iter().enumerate().map(|(at, (mode, ty))| format!("({mode}p{at} {ty})")).collect();
        let result = self.modest_type();
        let promise = if let Type::Number(_) = result { " (ensures (!= result 1))" } else { "" };
        let text = format!("(extern outside ({}) {result}{promise})\n", written.join(" "));
        let (name, result) = ("outside".into(), Some(result));
        self.functions.push(Function { name, params, result, work: 1, opens_shared: false, is_extern: true });
        text
    }

    fn recursive(&mut self) -> String {
        let (name, ty) = (self.name("f"), Type::Number(self.number_type()));
        self.begin(Some(ty.clone()));
        self.turns = 3;
        self.declare("n", &Type::Number(Scalar::U8), false);
        self.declare("x", &ty, true);
        let (next, step) = (self.expression(&ty, 2), self.guarded("(- (min n 3) 1)".into(), "(min n 1)"));
        let again = if self.chance(50) {
            format!("({name} {step} {next})")
        } else {
            format!("(max ({name} {step} {next}) x)")
        };
        let params = vec![("", Type::Number(Scalar::U8)), ("", ty.clone())];
        self.functions.push(Function {
            name: name.clone(),
            params,
            result: Some(ty.clone()),
            work: self.work,
            opens_shared: self.opens_shared,
            is_extern: false,
        });
        format!("(fn {name} ((n u8) (x {ty})) {ty}\n (decreases n)\n (if (= n 0) x {again}))\n")
    }

    fn main(&mut self) -> String {
        self.begin(Some(Type::Number(Scalar::I64)));
        let mut body = self.statements(2, 4);
        let own: Vec<_> = self.functions.iter().filter(|function| !function.is_extern).cloned().collect();
        for function in [own.clone(), own].concat() {
            let (before, call) = self.call_with_fresh_places(&function);
            body += &before;
            let name = self.name("r");
            body += &function
                .result
                .as_ref()
                .map_or(format!("\n {call}"), |ty| format!("\n (let {name} {ty} {call})"));
            function.result.inspect(|ty| _ = self.declare(&name, ty, true));
        }
        for variable in self.scope.clone().into_iter().skip(2) {
            body += &self.show(&variable.name, &variable.ty);
        }
        let (at, value) = (self.random.u32(0..5), self.expression(&Type::Number(Scalar::W64), 1));
        body += &format!("\n (store-be kept {at} {value}) (see (load-le w64 kept 2))");
        format!("(fn main () i64{body}{})\n", self.leave(1))
    }

    /// Declares a variable for each `mut` parameter, so that the call can always be made.
    fn call_with_fresh_places(&mut self, function: &Function) -> (String, String) {
        let mut before = String::new();
        for (_, ty) in function.params.iter().filter(|(mode, _)| !mode.is_empty()) {
            let (name, ty) = (
                self.name("m"),
                if let Type::Buf(element) = ty { Type::Array(element.clone(), 3) } else { ty.clone() },
            );
            before += &format!("\n (let {name} {ty} {})", self.expression(&ty, 1));
            self.declare(&name, &ty, true);
        }
        let call = (0..20).find_map(|_| self.call_of(function, 1));
        (
            before,
            call.unwrap_or_else(|| function.result.as_ref().map_or("(do)".into(), |ty| self.constant(ty))),
        )
    }

    /// A call that gives this type, or any if `None`.
    pub fn call(&mut self, wanted: Option<&Type>, depth: u32) -> Option<String> {
        let suits = |function: &&Function| {
            let is_allowed = !self.shared.is_empty()
                || !function.opens_shared && function.params.iter().all(|param| param.0 != "shared ");
            is_allowed
                && (self.may_reach_outside || !function.is_extern)
                && self.work + self.turns * function.work < MOST_WORK
                && wanted.is_none_or(|ty| function.result.as_ref() == Some(ty))
        };
        let candidates: Vec<_> = self.functions.iter().filter(suits).cloned().collect();
        let function = (!candidates.is_empty()).then(|| self.pick(&candidates))?;
        self.call_of(&function, depth)
    }

    fn call_of(&mut self, function: &Function, depth: u32) -> Option<String> {
        let gives_buffer =
            function.params.iter().any(|(mode, ty)| mode.is_empty() && matches!(ty, Type::Buf(_)));
        let (stayed, mut lent) = (self.must_stay, Vec::new());
        self.must_stay |= gives_buffer;
        let argument = |(mode, ty): &(&str, Type)| match (*mode, ty) {
            ("shared ", _) => Some(self.pick(&self.shared.clone())),
            ("", Type::Buf(element)) => Some(self.allocation(element)),
            ("", _) => Some(self.expression(ty, depth.min(if function.params.len() > 5 { 1 } else { 2 }))),
            ("ref ", _) if !matches!(ty, Type::Buf(_)) && self.chance(25) => {
                Some(format!("(do {})", self.expression(ty, depth)))
            }
            _ => self.lend(ty, *mode == "mut ", depth, &mut lent),
        };
        let args: Option<Vec<_>> = function.params.iter().map(argument).collect();
        self.must_stay = stayed;
        self.work += self.turns * function.work;
        self.opens_shared |= function.opens_shared;
        Some(format!("({} {})", function.name, args?.join(" ")))
    }
}
