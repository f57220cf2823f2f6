//! What every allocator is given, and what it gives back.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::analysis::{Frequency, Point, Ranges, Stretch, recipes};
use sysi_framework::Options;
use sysi_ir::graph::Cfg;
use sysi_ir::machine::copies_explicit::{Function, Instr};
use sysi_ir::machine::liveness::Liveness;
use sysi_ir::machine::{Code as _, Label, Recipe, Role, Var};
use sysi_ir::{Code, Diagnostic, Extension, Span, Target};
use sysi_riscv::{Class, Reg, RegSet, Roles};

const FEW_KEPT: usize = 3;

/// The virtual registers that an instruction or a terminator names.
#[derive(Clone, Default)]
pub struct Access {
    pub span: Span,
    pub uses: SmallVec<[Var; 2]>,
    pub def: Option<Var>,
    pub is_call: bool,
    /// A call that leaves hardly any register of the class alone but the callee-saved ones.
    pub is_costly: bool,
}

/// It has only the virtual registers of one class.
pub struct Problem<'f> {
    pub class: Class,
    pub function: &'f Function,
    pub target: Target,
    pub cfg: Cfg,
    pub liveness: Liveness,
    pub frequency: Frequency,
    pub ranges: Ranges,
    pub recipes: Vec<Option<Recipe>>,
    /// The registers to allocate from.
    pub pool: RegSet,
    /// At each point, the registers that the code itself names or a call overwrites.
    pub fixed: Vec<RegSet>,
    pub pressure: Vec<u32>,
    /// One for each pair of points.
    accesses: Vec<Access>,
}

impl<'f> Problem<'f> {
    /// The register of `choices` that costs least to use: one that needs no saving, that compressed
    /// instructions can name, and that calls are least likely to want.
    pub fn cheapest(&self, choices: RegSet) -> Option<Reg> {
        let roles = Roles::of(self.target);
        let compressible = if self.target.has(Extension::C) { RegSet::COMPRESSIBLE } else { RegSet::EMPTY };
        let last_argument = |among: RegSet| (choices & among & roles.arguments).iter().last();
        let temporary = (choices & roles.temporaries).iter().next();
        last_argument(compressible).or(temporary).or(last_argument(RegSet::ALL)).or(choices.iter().next())
    }

    pub fn new(
        function: &'f Function,
        target: Target,
        options: &Options,
        class: Class,
        floats: &FxHashSet<Var>,
    ) -> Problem<'f> {
        let (cfg, roles) = (function.cfg(), Roles::of(target));
        let (mut liveness, frequency) = (Liveness::new(function, &cfg), Frequency::new(function, &cfg));
        let mut ranges = Ranges::new(function, &cfg, &liveness);
        let is_other = |var: Var| var.is_virtual() && floats.contains(&var) != (class == Class::Float);
        if !floats.is_empty() {
            liveness.live_in.iter_mut().for_each(|live| live.retain(|&var| !is_other(var)));
            ranges.of.iter_mut().zip((0..).map(Var)).filter(|it| is_other(it.1)).for_each(|it| it.0.clear());
        }
        let registers = roles.allocatable() & class.registers();
        let mut fixed = vec![RegSet::EMPTY; ranges.point_count()];
        for reg in registers.iter() {
            let points = ranges.of[reg.index()].iter().flat_map(|stretch| stretch.points());
            points.for_each(|point| fixed[point] = fixed[point].with(reg));
        }
        let (mut accesses, mut named) = (Vec::with_capacity(fixed.len() / 2), roles.arguments);
        let mut note = |access: &mut Access, var: Var, role| match (var.fixed(), role) {
            (_, Role::Clobber) => {}
            _ if is_other(var) => {}
            (Some(reg), _) => named = named.with(reg),
            (None, Role::Def) => access.def = Some(var),
            (None, Role::Use) => access.uses.extend((!access.uses.contains(&var)).then_some(var)),
        };
        for block in &function.blocks {
            accesses.push(Access::default());
            for instr in &function.instrs[block.body] {
                let is_costly = matches!(instr, Instr::Call(call) if call.keeps.iter().filter(|it| it.class() == class).count() < FEW_KEPT);
                let mut access =
                    Access { span: instr.span(), is_call: instr.is_call(), is_costly, ..Access::default() };
                instr.registers(&mut |var, role| note(&mut access, var, role));
                accesses.push(access);
            }
            let mut access = Access { span: block.end.span(), ..Access::default() };
            block.end.registers(&mut |var, role| note(&mut access, var, role));
            accesses.push(access);
        }
        // A small pool has both kinds of register, and if it can, none that the code names.
        let mut order: Vec<Reg> = registers.iter().collect();
        order.sort_by_key(|&reg| (named.contains(reg), roles.arguments.contains(reg)));
        let pool = order.into_iter().take(options.register_limit.map_or(Reg::COUNT, usize::from)).collect();
        let (recipes, pressure) = (recipes(function, target, options.remake_budget()), ranges.pressure());
        Problem {
            class,
            function,
            target,
            cfg,
            liveness,
            frequency,
            ranges,
            recipes,
            pool,
            fixed,
            pressure,
            accesses,
        }
    }

    /// What the instruction that reads or writes at `point` does.
    pub fn access(&self, point: Point) -> &Access {
        &self.accesses[point as usize / 2]
    }

    /// The point at which each instruction of the block reads, and what it does.
    pub fn accesses(&self, block: Label) -> impl DoubleEndedIterator<Item = (Point, &Access)> {
        let whole = self.ranges.block(block);
        (whole.start / 2 + 1..whole.end / 2).map(|index| (2 * index, self.access(2 * index)))
    }

    pub fn available(&self, point: Point) -> RegSet {
        self.pool - self.fixed[point as usize]
    }

    pub fn live_in(&self, block: Label) -> &[Var] {
        let live = &self.liveness.live_in[block.index()];
        &live[live.partition_point(|var| !var.is_virtual())..]
    }

    pub fn is_live(&self, var: Var, point: Point) -> bool {
        let stretches = &self.ranges.of[var.index()];
        stretches.get(stretches.partition_point(|it| it.end <= point)).is_some_and(|it| it.start <= point)
    }
}

/// A time that a value spends in one register. It starts where an instruction or a block's entry
/// reads, or where the value is written, and lies within one block.
#[derive(Clone, Copy, Debug)]
pub struct Stay {
    pub stretch: Stretch,
    pub reg: Reg,
    /// Afterwards the value is only in memory.
    pub is_evicted: bool,
}

/// Wherever a live value has no stay, it is in memory.
pub struct Plan {
    /// For each virtual register; in order, once the plan is complete.
    pub stays: Vec<SmallVec<[Stay; 2]>>,
    /// At each point, the registers that are still free.
    pub free: Vec<RegSet>,
}

impl Plan {
    pub fn new(problem: &Problem) -> Plan {
        let free = problem.fixed.iter().map(|&fixed| problem.pool - fixed).collect();
        Plan { stays: vec![SmallVec::new(); problem.ranges.of.len()], free }
    }

    pub fn free_throughout(&self, stretch: Stretch) -> RegSet {
        self.free[stretch.points()].iter().fold(RegSet::ALL, |all, &free| all & free)
    }

    pub fn add(&mut self, var: Var, stretch: Stretch, reg: Reg) {
        self.free[stretch.points()].iter_mut().for_each(|free| *free = free.without(reg));
        self.stays[var.index()].push(Stay { stretch, reg, is_evicted: false });
    }

    pub fn register(&self, var: Var, point: Point) -> Option<Reg> {
        let stays = &self.stays[var.index()];
        let stay = stays.get(stays.partition_point(|stay| stay.stretch.end <= point))?;
        (stay.stretch.start <= point).then_some(stay.reg)
    }

    /// Gives each operand that has no register one for just that instruction.
    pub fn complete(&mut self, problem: &Problem) -> Result<(), Diagnostic> {
        for (stays, var) in self.stays.iter_mut().zip((0..).map(Var)) {
            stays.sort_unstable_by_key(|stay| stay.stretch);
            for index in 0..stays.len() {
                let end = stays[index].stretch.end;
                let goes_on = stays.get(index + 1).is_some_and(|next| next.stretch.start == end);
                stays[index].is_evicted = !goes_on && problem.is_live(var, end);
            }
        }
        let mut brief = Vec::new();
        for (read, access) in problem.function.blocks.iter().flat_map(|block| problem.accesses(block.label)) {
            let operands =
                access.uses.iter().map(|&var| (var, read)).chain(access.def.map(|var| (var, read + 1)));
            for (var, point) in operands {
                if self.register(var, point).is_none() {
                    let free = &mut self.free[point as usize];
                    let reg = problem.cheapest(*free).ok_or_else(|| too_few(problem, access.span))?;
                    *free = free.without(reg);
                    let stretch = Stretch { start: point, end: point + 1 };
                    let is_replaced = point == read && access.def == Some(var);
                    brief.push((
                        var,
                        Stay { stretch, reg, is_evicted: !is_replaced && problem.is_live(var, read + 2) },
                    ));
                }
            }
        }
        brief.into_iter().for_each(|(var, stay)| self.stays[var.index()].push(stay));
        self.stays.iter_mut().for_each(|stays| stays.sort_unstable_by_key(|stay| stay.stretch));
        Ok(())
    }
}

fn too_few(problem: &Problem, span: Span) -> Diagnostic {
    let message = format!(
        "in `{}`, the fixed registers leave none for this instruction's operands",
        problem.function.name
    );
    Diagnostic::error(Code::Limit, span, message)
}
