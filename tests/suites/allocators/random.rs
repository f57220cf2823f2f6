//! Random programs in the `selected` dialect: any graph, irreducible ones too, with block
//! parameters, calls, jump tables, slots and fixed registers. Each prints a digest of what it computed.

use fastrand::Rng;
use sysi::ir::Target;

use crate::machine::interesting;

const BINARY: [&str; 16] = [
    "add", "sub", "xor", "or", "and", "mul", "sll", "srl", "sra", "slt", "sltu", "divu", "min", "max",
    "minu", "mulh",
];
const CONDITIONS: [&str; 6] = ["eq", "ne", "lt", "ge", "ltu", "geu"];

struct Function<'r> {
    random: &'r mut Rng,
    target: Target,
    number: usize,
    /// How many arguments each function takes. One calls only those after it.
    arities: &'r [usize],
    /// These are written in the entry, and so may be read anywhere.
    variables: Vec<String>,
    constants: Vec<String>,
    /// For each block.
    params: Vec<usize>,
    text: String,
}

pub fn program(random: &mut Rng, target: Target) -> String {
    let arities: Vec<usize> =
        (0..random.usize(1..4)).map(|number| if number == 0 { 0 } else { random.usize(..12) }).collect();
    let mut text = format!(
        "(dialect selected) (target {target}) (data (datum table (size 16) (align 8) \"0123456789abcdef\"))\n"
    );
    for number in 0..arities.len() {
        let mut variables: Vec<String> = (0..random.usize(2..36)).map(|index| format!("%x{index}")).collect();
        // A virtual register may be called anything, and `s1` and `s7` are fixed throughout.
        variables.extend(
            ["%a0", "%7", "%007", "s1", "s7"].into_iter().filter(|_| random.u8(..3) == 0).map(String::from),
        );
        let constants = (0..random.usize(1..5)).map(|index| format!("%k{index}")).collect();
        let params = (0..random.usize(2..9)).map(|_| random.usize(..4)).collect();
        text += &Function {
            random,
            target,
            number,
            arities: &arities,
            variables,
            constants,
            params,
            text: String::new(),
        }
        .finish();
    }
    text
}

impl Function<'_> {
    fn variable(&mut self) -> String {
        self.variables[self.random.usize(..self.variables.len())].clone()
    }

    fn source(&mut self) -> String {
        match self.random.u8(..12) {
            0 => "zero".into(),
            1 | 2 => self.constants[self.random.usize(..self.constants.len())].clone(),
            _ => self.variable(),
        }
    }

    fn sources(&mut self, count: usize) -> String {
        (0..count).map(|_| self.source() + " ").collect()
    }

    fn number(&mut self) -> i64 {
        let number = interesting(self.random);
        if self.target == Target::RV32IM { (number as i32).into() } else { number }
    }

    fn instr(&mut self) -> String {
        let (to, a, b) = (self.variable(), self.source(), self.source());
        let (op, offset) = (BINARY[self.random.usize(..BINARY.len())], 4 * self.random.usize(..2));
        match self.random.u8(..20) {
            0 | 1 => format!("(mv {to} {a})"),
            2 => format!("(li {to} {})", self.number()),
            3 => format!("(max {to} {a} {})", self.number()),
            4 => format!("(local sw {a} @small {offset})"),
            5 => format!("(local lw {to} @small {offset})"),
            6 => format!("(lhu {to} %table {offset})"),
            7 => format!("(sw {a} %pointer {offset}) (local lw {to} @large {offset})"),
            8 => {
                let fixed = ["t0", "t1", "a0", "a3"][self.random.usize(..4)];
                format!("(addi {fixed} {a} 3) ({op} {to} {b} {}) (xor {to} {to} {fixed})", self.source())
            }
            9 => format!("(andi %byte {a} 255) (invoke sysp_put_byte (args %byte))"),
            10 if self.number + 1 < self.arities.len() => {
                let callee = self.random.usize(self.number + 1..self.arities.len());
                format!(
                    "(invoke f{callee} (args {}) %result) (mv {to} %result)",
                    self.sources(self.arities[callee])
                )
            }
            _ => format!("({op} {to} {a} {b})"),
        }
    }

    /// An edge to any block but the entry. Each of those has a guard before it, which stops the function in time.
    fn edge(&mut self) -> String {
        let to = self.random.usize(1..self.params.len());
        format!("(b{} {})", 100 + to, self.sources(self.params[to]))
    }

    fn block(&mut self, label: usize, start: &str) {
        let mut body: String = (0..self.random.usize(..10)).map(|_| self.instr() + "\n").collect();
        let end = match self.random.u8(..8) {
            0 | 1 => format!("(jump {})", self.edge()),
            2 => {
                let table = format!("f{}.table{label}", self.number);
                body += &format!("(andi %at {} 12) (la %base {table}) (add %at %at %base)", self.source());
                format!(
                    "(switch %at {table} {} {} {} {})",
                    self.edge(),
                    self.edge(),
                    self.edge(),
                    self.edge()
                )
            }
            _ => format!(
                "(br {} {} {} {})",
                CONDITIONS[self.random.usize(..6)],
                self.sources(2),
                self.edge(),
                self.edge()
            ),
        };
        self.text += &format!("(block b{label} (body {start}\n{body}) {end})\n");
    }

    fn finish(mut self) -> String {
        let arguments: Vec<String> =
            (0..self.arities[self.number]).map(|index| format!("%in{index}")).collect();
        let mut start =
            format!("(receive {}) (li %fuel {})", arguments.join(" "), if self.number == 0 { 24 } else { 5 });
        start += "(la %table table) (local addi %pointer @large 0) (local sw zero @small 0) (local sw zero @small 4)";
        for (index, name) in [self.variables.clone(), self.constants.clone()].concat().iter().enumerate() {
            start += &arguments
                .get(index)
                .map_or(format!("(li {name} {})", self.number()), |given| format!("(mv {name} {given})"));
        }
        self.block(0, &start);
        for label in 1..self.params.len() {
            let mut virtuals: Vec<String> =
                self.variables.iter().filter(|name| name.starts_with('%')).cloned().collect();
            self.random.shuffle(&mut virtuals);
            virtuals.extend(["%p0".into(), "%p1".into()]);
            let params = virtuals[..self.params[label]].join(" ");
            let guard = format!("(params {params}) (addi %fuel %fuel -1)");
            self.text +=
                &format!("(block b{} (body {guard}) (br lt %fuel zero b99 b{label}))\n", 100 + label);
            self.block(label, "");
        }
        let mut end = String::from("(li %sum 1)");
        for name in self.variables.iter().filter(|_| self.random.u8(..4) > 0) {
            end += &format!("(slli %t %sum 5) (sub %sum %t %sum) (add %sum %sum {name})\n");
        }
        for shift in (0..8 * self.target.register_bytes()).step_by(8).filter(|_| self.number == 0) {
            end += &format!("(srli %t %sum {shift}) (andi %t %t 255) (invoke sysp_put_byte (args %t))\n");
        }
        let name = if self.number == 0 { "main exported".into() } else { format!("f{}", self.number) };
        let large = [8, 8, 8, 2000, 5000][self.random.usize(..5)];
        format!(
            "(fn {name} (slots (small 8 8) (large {large} 8))\n{}(block b99 (body {end}) (return %sum)))\n",
            self.text
        )
    }
}
