//! `copies-explicit` -> `assigned`: the allocator that `--regalloc` names chooses which values are
//! in which registers at each point.
//!
//!     (add %3 %1 %2)  =>  (add (%3 t0) (%1 t0) (%2 t1))
//!
//! Callees go first, so that a call of a local function keeps the registers which that leaves alone.
//! Each allocator only fills in a `Plan`, once for each class of register. The code that moves values is `rewrite-spills`' job.

mod callees;
mod colour;
mod greedy;
mod linear;
mod next_use;
mod plan;
mod residence;

use smallvec::SmallVec;

use self::callees::Written;
use self::plan::{Plan, Problem};
use super::analysis::Point;
use sysi_framework::Context;
use sysi_framework::options::Allocator;
use sysi_ir::machine::assigned::*;
use sysi_ir::machine::{Code, Role, Var, copies_explicit as from};
use sysi_ir::{Diagnostic, Span};
use sysi_riscv::{Class, Inst, Op};

pub fn run(cx: &Context, module: from::Module) -> Result<Module, Diagnostic> {
    let (order, mut written) = (callees::first(&module), Written::default());
    let assign = |mut function: from::Function| {
        load_bounds(&mut function);
        written.tell_calls(&mut function, module.target);
        let floats = function.float_registers([]);
        let mut plan =
            allocate(cx, &Problem::new(&function, module.target, &cx.options, Class::Integer, &floats))?;
        if !floats.is_empty() {
            let other =
                allocate(cx, &Problem::new(&function, module.target, &cx.options, Class::Float, &floats))?;
            plan.stays.iter_mut().zip(other.stays).for_each(|(stays, more)| stays.extend(more));
        }
        let function = Annotate::new(plan).fold_function(function);
        if super::is_free_of_convention(cx) {
            written.note(&function, module.target);
        }
        Ok(function)
    };
    let mut functions: Vec<_> = order.into_iter().zip(module.functions.into_iter().enumerate()).collect();
    functions.sort_by_key(|&(turn, _)| turn);
    let (positions, functions): (Vec<_>, Vec<_>) = functions.into_iter().map(|(_, it)| it).unzip();
    let mut functions: Vec<_> = positions
        .into_iter()
        .zip(functions.into_iter().map(assign).collect::<Result<Vec<_>, Diagnostic>>()?)
        .collect();
    functions.sort_by_key(|&(position, _)| position);
    let functions = functions.into_iter().map(|(_, it)| it).collect();
    Ok(Module { target: module.target, data: module.data, functions })
}

fn allocate(cx: &Context, problem: &Problem) -> Result<Plan, Diagnostic> {
    let mut plan = match cx.options.allocator {
        Allocator::Split => colour::plan(problem, residence::choose(problem), cx.options.level.is_for_size()),
        Allocator::Linear => linear::plan(problem, linear::Victim::EndsLast),
        Allocator::LinearEvict => linear::plan(problem, linear::Victim::Active),
        Allocator::Greedy => greedy::plan(problem),
        Allocator::Stack => Plan::new(problem),
    };
    plan.complete(problem)?;
    let (name, peak) = (Some(problem.function.name), problem.pressure.iter().copied().max().unwrap_or(0));
    let [peak_name, excess_name] = if problem.class == Class::Integer {
        ["pressure_peak", "pressure_excess"]
    } else {
        ["float_pressure_peak", "float_pressure_excess"]
    };
    cx.figure(name, peak_name, peak.into());
    cx.figure(name, excess_name, peak.saturating_sub(problem.pool.len() as u32).into());
    Ok(plan)
}

/// `min` or `max` with an immediate may need a scratch register, so the immediate gets a virtual one.
fn load_bounds(function: &mut from::Function) {
    let bound = from::Register::from(Var(function.var_count() as u32));
    let has_bound = |instr: &from::Instr| matches!(instr, from::Instr::Basic(node) if (Op::MinImm..=Op::MaxuImm).contains(&node.op));
    for block in &mut function.blocks {
        if !function.instrs[block.body].iter().any(has_bound) {
            continue;
        }
        let mut body = Vec::new();
        for instr in function.instrs.take(block.body) {
            match (has_bound(&instr), instr) {
                (true, from::Instr::Basic(node)) => {
                    let op = Op::find(node.op.action(), true).expect("a form with two registers");
                    let code = [
                        Inst::constant(Op::Li, bound, node.imm),
                        Inst::registers(op, node.rd, node.rs1, bound),
                    ];
                    body.extend(code.map(|inst| from::Instr::from(from::Basic::new(node.span, inst))));
                }
                (_, other) => body.push(other),
            }
        }
        block.body = function.instrs.add(body);
    }
}

/// Writes a plan into the code.
struct Annotate {
    plan: Plan,
    /// Where the current instruction reads.
    point: Point,
    /// In reverse order: where each stay starts, and where each value leaves the registers.
    arrivals: Vec<(Point, Binding)>,
    departures: Vec<(Point, Var)>,
}

impl Annotate {
    fn new(plan: Plan) -> Annotate {
        let (mut arrivals, mut departures) = (Vec::new(), Vec::new());
        for (stays, var) in plan.stays.iter().zip((0..).map(Var)) {
            arrivals.extend(stays.iter().map(|stay| (stay.stretch.start, Binding { var, reg: stay.reg })));
            departures
                .extend(stays.iter().filter(|stay| stay.is_evicted).map(|stay| (stay.stretch.end, var)));
        }
        arrivals.sort_unstable_by_key(|(point, binding)| std::cmp::Reverse((*point, binding.var)));
        departures.sort_unstable_by(|a, b| b.cmp(a));
        Annotate { plan, point: 0, arrivals, departures }
    }

    /// The stays that start where the current instruction reads.
    fn arriving(&mut self) -> Vec<Binding> {
        let point = self.point;
        let due = std::iter::from_fn(|| self.arrivals.pop_if(|(start, _)| *start <= point));
        due.filter(|(start, _)| *start == point).map(|(_, binding)| binding).collect()
    }

    /// An operand brings its value along by itself, so `hold` is only needed for another value.
    fn hold(&mut self, span: Span, code: &impl Code, body: &mut Vec<Instr>) {
        let (bindings, mut used) = (self.arriving(), SmallVec::<[Var; 2]>::new());
        code.each(Role::Use, |var| used.push(var));
        if bindings.iter().any(|binding| !used.contains(&binding.var)) {
            body.push(Hold { span, bindings }.into());
        }
    }

    fn advance(&mut self, span: Span, body: &mut Vec<Instr>) {
        self.point += 2;
        let point = self.point;
        let due = std::iter::from_fn(|| self.departures.pop_if(|(end, _)| *end <= point));
        let vars: Vec<Var> = due.map(|(_, var)| var).collect();
        body.extend((!vars.is_empty()).then(|| Evict { span, vars }.into()));
    }

    fn bind(&self, register: from::Register, point: Point) -> Register {
        match register {
            from::Register::Fixed(fixed) => fixed.into(),
            from::Register::Virtual(from::Virtual { var }) => {
                Bound { var, reg: self.plan.register(var, point).expect("a complete plan") }.into()
            }
        }
    }
}

impl FromCopiesExplicit for Annotate {
    fn fold_block(&mut self, block: from::Block) -> Block {
        let (mut body, span) = (Vec::with_capacity(block.body.len() + 1), block.end.span());
        let bindings = self.arriving();
        body.extend((!bindings.is_empty()).then(|| Enter { span, bindings }.into()));
        self.advance(span, &mut body);
        for instr in block.body {
            let span = instr.span();
            self.hold(span, &instr, &mut body);
            body.push(self.fold_instr(instr));
            self.advance(span, &mut body);
        }
        self.hold(span, &block.end, &mut body);
        let end = self.fold_terminator(block.end);
        self.advance(span, &mut Vec::new());
        Block { label: block.label, body, end }
    }

    fn fold_virtual(&mut self, register: from::Virtual) -> Register {
        self.bind(register.into(), self.point)
    }

    fn fold_basic(&mut self, from::Basic { span, op, rd, rs1, rs2, rs3, imm }: from::Basic) -> Instr {
        let (rd, [rs1, rs2, rs3]) =
            (self.bind(rd, self.point + 1), [rs1, rs2, rs3].map(|it| self.bind(it, self.point)));
        Basic { span, op, rd, rs1, rs2, rs3, imm }.into()
    }

    fn fold_la(&mut self, from::La { span, rd, symbol }: from::La) -> Instr {
        La { span, rd: self.bind(rd, self.point + 1), symbol }.into()
    }

    fn fold_local(&mut self, node: from::Local) -> Instr {
        let register = self.bind(node.register, self.point + u32::from(!node.is_store()));
        Local { span: node.span, op: node.op, register, area: node.area, offset: node.offset }.into()
    }
}
