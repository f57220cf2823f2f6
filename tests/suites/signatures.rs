//! Layout and calls in both directions, against GCC and any Clang, on random structs and signatures. The C
//! declarations are written here, so they owe nothing to the compiler's own idea of the ABI.

use std::fmt::Write;

use fastrand::Rng;
use sysi::ir::{Platform, Target};
use sysi::link::runtime::Runtime;

use crate::machine::{gcc, interesting, qemu_file, qemu_for};
use crate::objects::unproved;
use crate::support::{CROSS_GCC, Run, Scratch, Suite, Tool, cases};

const SIGNATURES: usize = 30;
const CLANG: Tool = Tool::Program("clang");

pub fn register(suite: &mut Suite) {
    let conventions = [
        ("rv64im", "lp64"),
        ("rv32im", "ilp32"),
        ("rv64imfd", "lp64d"),
        ("rv64imfd", "lp64f"),
        ("rv64imf", "lp64f"),
        ("rv64imfd", "lp64"),
        ("rv32imfd", "ilp32d"),
        ("rv32imfd", "ilp32f"),
        ("rv32imf", "ilp32f"),
        ("rv32imfd", "ilp32"),
    ];
    for (at, (isa, abi)) in conventions.into_iter().enumerate() {
        let needs = [CROSS_GCC, qemu_for(Target::parse(isa).unwrap(), Platform::Linux)];
        let seeds = at as u64..at as u64 + cases("SIGNATURE_FILES", 1);
        suite.test(format!("signatures::as_c::{isa}_{abi}"), &needs, move || {
            seeds.for_each(|seed| agrees_with_c(isa, abi, seed))
        });
    }
}

#[derive(Clone)]
enum Type {
    /// `i`, `u`, `w`, `f` or `b`, and the bits.
    Scalar(char, u32),
    Array(Box<Type>, usize),
    Struct(usize, Vec<Type>),
}

/// A scalar inside a variable: its place in sysp, its place in C, and its value.
type Leaf = (String, String, i128);

impl Type {
    fn sysp(&self) -> String {
        match self {
            Type::Scalar('b', _) => "bool".into(),
            Type::Scalar(kind, bits) => format!("{kind}{bits}"),
            Type::Array(element, length) => format!("(array {} {length})", element.sysp()),
            Type::Struct(number, _) => format!("S{number}"),
        }
    }

    fn c(&self, name: &str) -> String {
        match self {
            Type::Scalar('b', _) => format!("_Bool {name}"),
            Type::Scalar('f', bits) => format!("{} {name}", if *bits == 32 { "float" } else { "double" }),
            Type::Scalar(kind, bits) => {
                format!("__{}INT{bits}_TYPE__ {name}", if *kind == 'i' { "" } else { "U" })
            }
            Type::Array(element, length) => element.c(&format!("{name}[{length}]")),
            Type::Struct(number, _) => format!("struct S{number} {name}"),
        }
    }

    /// A random value as a sysp expression. Its scalars are added to `leaves`.
    fn value(&self, random: &mut Rng, sysp: &str, c: &str, leaves: &mut Vec<Leaf>) -> String {
        let parts: Vec<String> = match self {
            &Type::Scalar(kind, bits) => {
                let top = (interesting(random) | i64::from(random.bool()) << (bits - 1)) << (64 - bits);
                let value = if kind == 'i' { i128::from(top) } else { i128::from(top as u64) } >> (64 - bits);
                if kind == 'f' {
                    leaves.push((format!("(to-bits {sysp})"), format!("*(bits{bits} *)&{c}"), value));
                    return format!("(from-bits f{bits} {value:#x})");
                }
                let is_flag = kind == 'b';
                leaves.push((
                    if is_flag { format!("(as w64 {sysp})") } else { sysp.into() },
                    c.into(),
                    value,
                ));
                return if is_flag {
                    (value == 1).to_string()
                } else {
                    format!("(as {} {value})", self.sysp())
                };
            }
            Type::Array(element, length) => (0..*length)
                .map(|at| element.value(random, &format!("(get {sysp} {at})"), &format!("{c}[{at}]"), leaves))
                .collect(),
            Type::Struct(_, fields) => {
                let field = |(at, field): (usize, &Type)| {
                    field.value(random, &format!("(. {sysp} f{at})"), &format!("{c}.f{at}"), leaves)
                };
                fields.iter().enumerate().map(field).collect()
            }
        };
        format!("(new {} {})", self.sysp(), parts.join(" "))
    }
}

/// A variable with a known value, in both languages.
struct Known {
    sysp: String,
    leaves: Vec<Leaf>,
}

impl Known {
    fn c_assignments(&self) -> String {
        self.leaves.iter().map(|(_, place, value)| format!("{place} = {:#x}ull; ", *value as u64)).collect()
    }

    fn c_checks(&self) -> String {
        self.leaves
            .iter()
            .map(|(_, place, value)| format!("expect({place}, {:#x}ull); ", *value as u64))
            .collect()
    }

    fn sysp_checks(&self) -> String {
        self.leaves
            .iter()
            .map(|(place, _, value)| format!("(expect (wrap w64 {place}) {:#x}) ", *value as u64))
            .collect()
    }
}

struct Generator {
    random: Rng,
    /// Out of ten scalars.
    float_odds: u8,
    structs: Vec<Type>,
    sysp: String,
    c: String,
}

impl Generator {
    fn scalar(&mut self) -> Type {
        if self.random.u8(..10) < self.float_odds {
            return Type::Scalar('f', 32 << self.random.u32(..2));
        }
        match self.random.choice(['i', 'i', 'i', 'u', 'u', 'w', 'w', 'b']).unwrap() {
            'b' => Type::Scalar('b', 1),
            kind => Type::Scalar(kind, 8 << self.random.u32(..4)),
        }
    }

    fn any(&mut self, struct_odds: u8) -> Type {
        let is_struct = self.random.u8(..10) < struct_odds;
        self.random.choice(&self.structs).filter(|_| is_struct).cloned().unwrap_or_else(|| self.scalar())
    }

    fn declare_struct(&mut self) {
        let (number, count) = (self.structs.len(), [1, 2, 2, 2, 3, 4][self.random.usize(..6)]);
        let field = |_| match self.random.u8(..6) {
            0 => Type::Array(Box::new(self.scalar()), [1, 1, 2, 2, 3, 4, 5][self.random.usize(..7)]),
            _ => self.any(1),
        };
        let fields: Vec<Type> = (0..count).map(field).collect();
        let each = |show: fn(usize, &Type) -> String| {
            fields.iter().enumerate().map(|(at, ty)| show(at, ty)).collect::<String>()
        };
        writeln!(self.sysp, "(struct S{number} {})", each(|at, ty| format!("(f{at} {})", ty.sysp())))
            .unwrap();
        writeln!(self.c, "struct S{number} {{ {} }};", each(|at, ty| ty.c(&format!("f{at}")) + "; "))
            .unwrap();
        self.structs.push(Type::Struct(number, fields));
    }

    fn known(&mut self, ty: &Type, sysp: &str, c: &str) -> Known {
        let mut leaves = Vec::new();
        Known { sysp: ty.value(&mut self.random, sysp, c, &mut leaves), leaves }
    }

    /// Adds a callee and a caller in each language. A callee checks its arguments and overwrites
    /// them; a caller fills padding with rubbish, and checks the result and what it passed.
    fn signature(&mut self, number: usize) {
        let (mut sysp, mut c) = (Sides::default(), Sides::default());
        // Either kind of register must sometimes run out.
        self.float_odds = [0, 3, 5, 10][number % 4];
        for index in 0..self.random.usize(..18) {
            let (name, ty, mode) = (format!("p{index}"), self.any(4), self.random.u8(..10));
            if mode == 0 {
                sysp.add(
                    format!("(ref {name} (buf u8))"),
                    format!("(expect (wrap w64 (len {name})) 3) (expect (as w64 (get {name} 2)) 99)"),
                    "",
                    "\"abc\"",
                    "",
                );
                c.add(
                    format!("struct Buffer {name}"),
                    format!("expect({name}.len, 3); expect({name}.ptr[2], 99);"),
                    "",
                    "(struct Buffer){\"abc\", 3}",
                    "",
                );
                continue;
            }
            let (is_ref, is_mut) = (mode == 1, mode == 2);
            let place = if is_ref || is_mut { format!("(*{name})") } else { name.clone() };
            let (old, new) = (self.known(&ty, &name, &place), self.known(&ty, &name, &place));
            let after = if is_mut { &new } else { &old };
            let (keyword, overwrite) = if is_ref {
                ("ref", String::new())
            } else {
                (if is_mut { "mut" } else { "" }, format!("(set {name} {})", new.sysp))
            };
            sysp.add(
                format!("({keyword} {name} {})", ty.sysp()),
                old.sysp_checks() + &overwrite,
                &format!("(let {name} {})", old.sysp),
                &name,
                &after.sysp_checks(),
            );
            let overwrite =
                if is_ref { String::new() } else { format!("{} keep(&{place});", new.c_assignments()) };
            let variable = ty.c(&if is_ref || is_mut { format!("{name}[1]") } else { name.clone() });
            let before = format!("{variable}; soil(&{place}, sizeof {place}); {}", old.c_assignments());
            c.add(
                ty.c(&place),
                old.c_checks() + &overwrite,
                &before,
                &name,
                &format!("keep(&{place}); {}", after.c_checks()),
            );
        }
        let ty = self.any(6);
        let (result, sysp_type, declared) = (self.known(&ty, "r", "r"), ty.sysp(), ty.c("r"));
        let Sides { params, callee, before, args, after } = sysp;
        let (params, args, checks) = (params.join(" "), args.join(" "), result.sysp_checks());
        writeln!(self.sysp, "(extern c-callee{number} ({params}) {sysp_type})").unwrap();
        writeln!(self.sysp, "(fn callee{number} ({params}) {sysp_type} {callee} {})", result.sysp).unwrap();
        writeln!(
            self.sysp,
            "(fn caller{number} () unit {before} (let r (c-callee{number} {args})) {checks} {after})"
        )
        .unwrap();
        let Sides { params, callee, before, args, after } = c;
        let (params, args) =
            (if params.is_empty() { "void".into() } else { params.join(", ") }, args.join(", "));
        let (ours, theirs) =
            (ty.c(&format!("callee{number}({params})")), ty.c(&format!("c_callee{number}({params})")));
        writeln!(self.c, "{ours}; void caller{number}(void);").unwrap();
        writeln!(
            self.c,
            "{theirs} {{ {callee} {declared}; soil(&r, sizeof r); {} return r; }}",
            result.c_assignments()
        )
        .unwrap();
        writeln!(
            self.c,
            "void c_caller{number}(void) {{ {before} {declared} = callee{number}({args}); {} {after} }}",
            result.c_checks()
        )
        .unwrap();
    }
}

/// The parts of a callee and of its caller, in one language.
#[derive(Default)]
struct Sides {
    params: Vec<String>,
    callee: String,
    before: String,
    args: Vec<String>,
    after: String,
}

impl Sides {
    fn add(&mut self, param: String, callee: String, before: &str, arg: &str, after: &str) {
        self.params.push(param);
        self.args.push(arg.into());
        self.callee += &callee;
        self.before += before;
        self.after += after;
    }
}

const C_PRELUDE: &str = "
struct Buffer { const char *ptr; long long len; };
typedef __attribute__((may_alias)) unsigned bits32;
typedef __attribute__((may_alias)) unsigned long long bits64;
static int stage;
void sysp_exit(long long);
__attribute__((weak)) void expect(unsigned long long found, unsigned long long wanted) { if (found != wanted) sysp_exit(stage); }
__attribute__((weak)) void keep(const void *p) {}
__attribute__((weak)) void soil(void *p, unsigned size) { while (size--) ((volatile char *)p)[size] = 0xA5; }
";

fn agrees_with_c(isa: &str, abi: &str, seed: u64) {
    let target = Target::parse(isa).unwrap();
    let sysp = "(extern expect ((found w64) (wanted w64)) unit)\n".into();
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        float_odds: 5,
        structs: Vec::new(),
        sysp,
        c: C_PRELUDE.into(),
    };
    (0..20).for_each(|_| generator.declare_struct());
    (0..SIGNATURES).for_each(|number| generator.signature(number));
    let calls: String =
        (0..SIGNATURES).map(|n| format!("stage++; c_caller{n}(); stage++; caller{n}();\n")).collect();
    let scratch = Scratch::new();
    let c = scratch.write("main.c", format!("{}int main(void) {{ {calls} return 200; }}", generator.c));
    let runtime = scratch
        .write("runtime.s", Runtime { target, main_returns_status: true, ..Runtime::default() }.text());
    let (source, object, program) =
        (scratch.write("library.sysp", &generator.sysp), scratch.path("library.o"), scratch.path("program"));
    let level = if seed.is_multiple_of(2) { "-O2" } else { "-O0" };
    // Not every one is validated, since that takes most of the time.
    let mut build = if seed.is_multiple_of(3) { crate::support::sysi() } else { unproved("build") };
    build.args(seed.is_multiple_of(3).then_some(["build", "--no-verify"]).into_iter().flatten());
    build
        .arg(source)
        .args([level, "--emit", "obj", "--target", isa, "--abi", abi, "-o"])
        .arg(&object)
        .succeeds();
    let link = || {
        let mut command = gcc(target, &isa[4..]);
        command.arg(format!("-mabi={abi}"));
        command
    };
    let mut clang = CLANG.command();
    clang
        .args([format!("--target=riscv{}", &isa[2..4]), format!("-march={isa}"), format!("-mabi={abi}")])
        .arg("-mno-relax");
    for mut compiler in [link()].into_iter().chain(CLANG.is_installed().then_some(clang)) {
        let theirs = scratch.path("main.o");
        compiler.args(["-O2", "-ffreestanding", "-w", "-c"]).arg(&c).arg("-o").arg(&theirs).succeeds();
        link().args([&theirs, &runtime, &object]).arg("-o").arg(&program).succeeds();
        let status = qemu_file(&program, target, Platform::Linux, b"").status;
        assert_eq!(
            status,
            Some(200),
            "seed {seed}, {compiler:?}: status 2N+1 is C calling signature N, and 2N+2 is sysp calling it"
        );
    }
}
