//! The values of allocated code. A web is the writes and reads of one register that reach one another.

use crate::analysis::{Effects, Held};
use sysi_ir::Target;
use sysi_ir::machine::stack_explicit::*;
use sysi_ir::machine::{Code, Exit, Label};
use sysi_riscv::{Inst, Op, Reg, RegSet, Roles};

pub struct Web {
    pub reg: Reg,
    /// Empty if it must stay where it is.
    pub allowed: RegSet,
    /// The webs that are live where it is written, or the other way round.
    pub rivals: Vec<usize>,
    pub sites: Vec<usize>,
}

/// An instruction whose size may depend on its registers, and the webs of its `rd`, `rs1` and `rs2`.
pub struct Site(Inst, [Option<usize>; 3]);

impl Site {
    pub fn webs(&self) -> impl Iterator<Item = usize> + use<> {
        self.1.into_iter().flatten()
    }

    pub fn bytes(&self, colours: &[Reg], target: Target) -> u64 {
        let Site(inst, webs) = *self;
        let [rd, rs1, rs2] = [(0, inst.rd), (1, inst.rs1), (2, inst.rs2)]
            .map(|(at, reg)| webs[at].map_or(reg, |it| colours[it]));
        match (Inst { rd, rs1, rs2, ..inst }).expand(target, None) {
            _ if inst.op == Op::Mv && rd == rs1 => 0,
            Ok(code) => code.iter().map(|inst| inst.size(target)).sum(),
            Err(_) => u32::MAX.into(),
        }
    }
}

#[derive(Default)]
pub struct Webs {
    pub all: Vec<Web>,
    pub sites: Vec<Site>,
    /// The web of each register that `each_operand` visits.
    operands: Vec<Option<usize>>,
    leaders: Vec<usize>,
}

/// The web that each integer register holds.
type Contents = [Option<usize>; 32];

/// Visits the registers that may be changed, each with whether it is written. Those that are read come first.
fn each_operand(instr: &mut Instr, mut visit: impl FnMut(&mut Reg, bool)) {
    let mut visit_register =
        |Register::Fixed(fixed): &mut Register, is_written| visit(&mut fixed.reg, is_written);
    match instr {
        Instr::Basic(node) => {
            (!node.op.has_bits()).then(|| visit_register(&mut node.rs1, false));
            visit_register(&mut node.rs2, false);
            visit_register(&mut node.rd, true);
        }
        Instr::La(node) => visit_register(&mut node.rd, true),
        Instr::At(at) => {
            for note in &mut at.notes {
                if let Place::InRegister(place) = &mut note.place {
                    visit(&mut place.reg, false);
                }
            }
        }
        Instr::Call(_) | Instr::Narrowed(_) | Instr::Frame(_) | Instr::Mark(_) => {}
    }
}

fn tested(end: &mut Terminator) -> Vec<&mut Register> {
    match end {
        Terminator::Br(br) => vec![&mut br.lhs, &mut br.rhs],
        Terminator::Switch(switch) => vec![&mut switch.address],
        _ => Vec::new(),
    }
}

impl Webs {
    /// `None` if an instruction needs a scratch register, which a change might leave it without. A note of a register that
    /// holds nothing is dropped.
    pub fn new(function: &mut Function, target: Target) -> Option<Webs> {
        let needs_scratch =
            |it: &Instr| matches!(it, Instr::Basic(node) if node.physical().expand(target, None).is_err());
        (!function.code().any(needs_scratch)).then_some(())?;
        let (held, mut webs) = (Held::new(function, target), Webs::default());
        let written = function
            .code()
            .filter(|it| !it.is_call())
            .fold(RegSet::EMPTY, |all, it| all | held.instr(it).writes);
        let pool = written & Roles::of(target).allocatable() & RegSet::INTEGERS;
        let entries: Vec<Contents> = held.on_entry.iter().map(|&live| webs.open(live & pool, pool)).collect();
        entries[Label::ENTRY.index()]
            .into_iter()
            .flatten()
            .for_each(|web| webs.all[web].allowed = RegSet::EMPTY);
        for block in (0..function.blocks.len() as u32).map(Label) {
            let (live, mut contents) = (held.within(function, block), entries[block.index()]);
            let PooledBlock { body, end, .. } = &mut function.blocks[block.index()];
            for (instr, live) in function.instrs[*body].iter_mut().zip(&live[1..]) {
                webs.instr(instr, held.instr(instr), *live, pool, &mut contents);
            }
            let operands: Vec<_> = tested(end).into_iter().map(|it| contents[it.get().index()]).collect();
            if let Terminator::Br(br) = end {
                let branch = Inst::sources(Op::branch(br.condition), br.lhs.get(), br.rhs.get(), 0);
                webs.sites.push(Site(branch, [None, operands[0], operands[1]]));
            }
            operands.is_empty().then(|| webs.pin(held.end(end).reads, &contents));
            webs.operands.extend(operands);
            for to in end.targets() {
                contents
                    .into_iter()
                    .zip(entries[to.index()])
                    .filter_map(|(a, b)| a.zip(b))
                    .for_each(|(a, b)| webs.join(a, b));
            }
        }
        webs.gather();
        Some(webs)
    }

    fn add(&mut self, reg: Reg, allowed: RegSet) -> usize {
        self.leaders.push(self.all.len());
        self.all.push(Web { reg, allowed, rivals: Vec::new(), sites: Vec::new() });
        self.all.len() - 1
    }

    fn open(&mut self, live: RegSet, pool: RegSet) -> Contents {
        let mut contents = Contents::default();
        live.iter().for_each(|reg| contents[reg.index()] = Some(self.add(reg, pool)));
        contents
    }

    fn pin(&mut self, registers: RegSet, contents: &Contents) {
        let webs = (registers & RegSet::INTEGERS).iter().filter_map(|reg| contents[reg.index()]);
        webs.for_each(|web| self.all[web].allowed = RegSet::EMPTY);
    }

    fn instr(
        &mut self,
        instr: &mut Instr,
        effects: Effects,
        live: RegSet,
        pool: RegSet,
        contents: &mut Contents,
    ) {
        if let Instr::At(at) = instr {
            at.notes.retain(|it| !matches!(&it.place, Place::InRegister(it) if pool.contains(it.reg) && !live.contains(it.reg)));
        }
        let (before, is_fixed) = (*contents, matches!(instr, Instr::Call(_) | Instr::At(_)));
        let copied = instr.copy().and_then(|(_, from)| *before.get(from.index())?);
        (effects.writes & pool).iter().for_each(|reg| contents[reg.index()] = Some(self.add(reg, pool)));
        for web in (live & pool).iter().filter_map(|reg| contents[reg.index()]) {
            self.all[web].allowed = self.all[web].allowed - effects.clobbers;
            let written = (effects.writes & pool).iter().filter_map(|reg| contents[reg.index()]);
            self.all[web].rivals.extend(written.filter(|&it| it != web && copied != Some(web)));
        }
        if is_fixed {
            self.pin(effects.reads, &before);
            self.pin(effects.writes, contents);
        }
        let web =
            |reg: Reg, is_written: bool| *(if is_written { &*contents } else { &before }).get(reg.index())?;
        each_operand(instr, |reg, is_written| self.operands.push(web(*reg, is_written)));
        if let Instr::Basic(node) = instr
            && !node.op.has_bits()
        {
            let inst = node.physical();
            self.sites.push(Site(inst, [web(inst.rd, true), web(inst.rs1, false), web(inst.rs2, false)]));
        }
    }

    fn leader(&mut self, mut web: usize) -> usize {
        while self.leaders[web] != web {
            self.leaders[web] = self.leaders[self.leaders[web]];
            web = self.leaders[web];
        }
        web
    }

    fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.leaders[a.max(b)] = a.min(b);
    }

    /// Makes one web of the parts that were joined.
    fn gather(&mut self) {
        let (parts, mut numbers) = (std::mem::take(&mut self.all), Vec::<usize>::new());
        for (at, part) in parts.iter().enumerate() {
            let leader = self.leader(at);
            numbers.push(if leader == at { self.all.len() } else { numbers[leader] });
            self.all.extend((leader == at).then(|| Web { rivals: Vec::new(), sites: Vec::new(), ..*part }));
        }
        for (part, &web) in parts.iter().zip(&numbers) {
            self.all[web].allowed = self.all[web].allowed & part.allowed;
            for rival in part.rivals.iter().map(|&it| numbers[it]) {
                self.all[web].rivals.push(rival);
                self.all[rival].rivals.push(web);
            }
        }
        let mentions = self.sites.iter_mut().flat_map(|site| &mut site.1).chain(&mut self.operands);
        mentions.flatten().for_each(|web| *web = numbers[*web]);
        for (at, site) in self.sites.iter().enumerate() {
            site.webs().for_each(|web| self.all[web].sites.push(at));
        }
        for web in &mut self.all {
            web.rivals.sort_unstable();
            web.rivals.dedup();
        }
    }

    pub fn apply(&self, function: &mut Function, colours: &[Reg]) {
        let mut operands = self.operands.iter();
        let mut change =
            |reg: &mut Reg| *reg = operands.next().copied().flatten().map_or(*reg, |web| colours[web]);
        for block in &mut function.blocks {
            function.instrs[block.body]
                .iter_mut()
                .for_each(|instr| each_operand(instr, |reg, _| change(reg)));
            tested(&mut block.end).into_iter().for_each(|Register::Fixed(fixed)| change(&mut fixed.reg));
        }
    }
}
