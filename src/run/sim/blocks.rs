//! The quick way to run: straight runs of decoded instructions, linked to each other.
//!
//! Only arithmetic, jumps, and aligned accesses to pages already known to allow them run here.
//! At anything else it stops, and `step` takes that instruction.

use rustc_hash::FxHashMap;

use super::Machine;
use super::memory::{Access, PAGE, shortcut};
use super::step::MAX_DECODED;
use sysi_base::Xlen;
use sysi_riscv::{Action, Inst, Op, Reg, sign_extend};

const MAX_BLOCK: usize = 64;
const UNLINKED: u32 = u32::MAX;
/// The register that takes what is written to `zero`.
const SINK: u8 = Reg::COUNT as u8;
const RECENT: usize = 1024;

#[derive(Clone, Copy)]
struct Decoded {
    op: Op,
    rd: u8,
    rs1: u8,
    rs2: u8,
    imm: i32,
    /// The index of the block that a direct jump goes to.
    link: u32,
}

/// Each block ends with an [`Op::Nop`], which is no instruction: it leads on to the next block.
#[derive(Default)]
pub struct Blocks {
    code: Vec<Decoded>,
    addresses: Vec<u64>,
    starts: FxHashMap<u64, u32>,
    /// The key and block of recent targets of indirect jumps.
    recent: Vec<(u64, u32)>,
    /// When profiling: how many more times each instruction ran than the one before it.
    changes: Vec<i64>,
}

enum Exit {
    /// The instruction at `pc` is for `step`.
    Step,
    /// A jump found no block for `pc`, or the budget nearly spent. Its index, if it is direct.
    Jump(Option<usize>),
}

impl Machine<'_> {
    /// Runs at most `budget` instructions.
    pub(super) fn run_blocks(&mut self, budget: u64) {
        let deadline = self.steps.saturating_add(budget).saturating_sub(MAX_BLOCK as u64);
        let mut from: Option<usize> = None;
        while self.steps < deadline && self.pc >> 62 == 0 {
            if self.blocks.code.len() > MAX_DECODED {
                self.drop_blocks();
                from = None;
            }
            let start = self.block();
            if let Some(jump) = from {
                self.blocks.code[jump].link = start;
            }
            let exit = match self.target.xlen() {
                Xlen::X64 => self.run_from::<64>(start as usize, deadline),
                Xlen::X32 => self.run_from::<32>(start as usize, deadline),
            };
            let Exit::Jump(jump) = exit else { return };
            from = jump;
        }
    }

    /// Forgets the blocks, after adding what they ran to the profile.
    pub(super) fn drop_blocks(&mut self) {
        let (blocks, mut count) = (std::mem::take(&mut self.blocks), 0);
        for (change, address) in blocks.changes.into_iter().zip(blocks.addresses) {
            count += change;
            self.count(address, count as u64);
        }
    }

    /// The block that starts at `pc`.
    fn block(&mut self) -> u32 {
        let key = self.key(self.pc);
        let start = self.blocks.starts.get(&key).copied().unwrap_or_else(|| self.decode_block());
        self.blocks.starts.insert(key, start);
        self.blocks.recent.resize(RECENT, (u64::MAX, 0));
        self.blocks.recent[(key >> 2) as usize % RECENT] = (key, start);
        start
    }

    fn decode_block(&mut self) -> u32 {
        let (start, mut address) = (self.blocks.code.len(), self.pc);
        for _ in 0..MAX_BLOCK {
            // `step` will find the fault again, if the program gets this far.
            let (inst, length) = self.decode_at(address).unwrap_or((Inst::bare(Op::Unimp), 0));
            self.blocks.push(inst, address);
            address += u64::from(length);
            if matches!(inst.op, Op::Jal | Op::Jalr | Op::Unimp) || inst.op.action() == Action::System {
                break;
            }
        }
        self.blocks.push(Inst::bare(Op::Nop), address);
        if self.config.profile {
            self.blocks.changes.resize(self.blocks.code.len(), 0);
        }
        start as u32
    }

    fn run_from<const BITS: u32>(&mut self, mut start: usize, deadline: u64) -> Exit {
        let Blocks { code, addresses, recent, changes, .. } = &mut self.blocks;
        let (addresses, recent, changes) = (&addresses[..], &recent[..], &mut changes[..]);
        let (code, x) = (&code[..], &mut self.registers);
        let (base, frames, shortcuts) =
            (self.memory.base, &mut self.memory.frames[..], &self.memory.shortcuts[..]);
        let [may_read, may_write] =
            [Access::Read, Access::Write].map(|it| shortcut(it, self.control.accesses_as_user()));
        let mask = u64::MAX >> (64 - BITS);
        let (mut at, mut steps) = (start, self.steps);

        let mut ran = |from: usize, to: usize| {
            if !changes.is_empty() {
                changes[from] += 1;
                changes[to] -= 1;
            }
            (to - from) as u64
        };
        let (pc, exit) = loop {
            let inst = &code[at];
            let (a, imm) = (x[usize::from(inst.rs1)], i64::from(inst.imm) as u64);
            // The bytes at the address, if the access needs no further check.
            macro_rules! plain_bytes {
                ($size:expr, $need:expr) => {{
                    let offset = (a.wrapping_add(imm) & mask).wrapping_sub(base);
                    let page = (offset / PAGE) as usize;
                    let is_allowed = shortcuts.get(page).is_some_and(|page| page & $need != 0);
                    match frames.get_mut(page) {
                        Some(Some(frame)) if is_allowed && offset.is_multiple_of($size.into()) => {
                            &mut frame[(offset & (PAGE - u64::from($size))) as usize..][..$size.into()]
                        }
                        _ => break (addresses[at], Exit::Step),
                    }
                }};
            }
            macro_rules! result {
                ($value:expr) => {{
                    x[usize::from(inst.rd)] = $value;
                    at += 1;
                }};
            }
            // Leaves the block, after `$done` more instructions, for the block `$link` at `$address`.
            macro_rules! jump {
                ($done:expr, $link:expr, $address:expr, $from:expr) => {{
                    steps += ran(start, at + $done);
                    start = at;
                    if $link == UNLINKED || steps >= deadline {
                        break ($address & mask, Exit::Jump($from));
                    }
                    start = $link as usize;
                    at = start;
                }};
            }
            // One arm for each instruction, so that its row is read when this is compiled.
            macro_rules! dispatch {
                ($($op:ident)*) => {
                    match inst.op {
                        $(Op::$op => {
                            let b = if const { Op::$op.has_rs2() } { x[usize::from(inst.rs2)] } else { imm };
                            match const { Op::$op.action() } {
                                Action::Compute(alu) => result!(alu.apply(a, b, BITS)),
                                Action::ComputeWord(alu) => result!(alu.apply(a, b, 32)),
                                Action::ComputeUnsignedWord(alu) => result!(alu.apply((a as u32).into(), b, BITS)),
                                action @ (Action::Load(size) | Action::LoadUnsigned(size)) => {
                                    let mut word = [0; 8];
                                    word[..size.into()].copy_from_slice(plain_bytes!(size, may_read));
                                    let bits = if matches!(action, Action::Load(_)) { u32::from(size) * 8 } else { 64 };
                                    result!(sign_extend(u64::from_le_bytes(word), bits) as u64)
                                }
                                Action::Store(size) => {
                                    plain_bytes!(size, may_write).copy_from_slice(&b.to_le_bytes()[..size.into()]);
                                    at += 1;
                                }
                                Action::Branch(condition) if condition.holds(a, b) => {
                                    jump!(1, inst.link, addresses[at].wrapping_add(imm), Some(at))
                                }
                                _ => at += 1,
                            }
                        })*
                        Op::Lui => result!(sign_extend(imm << 12, 32) as u64),
                        Op::Auipc => result!(sign_extend(addresses[at].wrapping_add(sign_extend(imm << 12, 32) as u64), BITS) as u64),
                        Op::Jal => {
                            x[usize::from(inst.rd)] = sign_extend(addresses[at + 1], BITS) as u64;
                            jump!(1, inst.link, addresses[at].wrapping_add(imm), Some(at))
                        }
                        Op::Jalr => {
                            let target = a.wrapping_add(imm) & mask & !1;
                            x[usize::from(inst.rd)] = sign_extend(addresses[at + 1], BITS) as u64;
                            let key = target << 1 | u64::from(self.control.is_user);
                            let (known, block) = recent[(key >> 2) as usize % RECENT];
                            let link = if known == key && target >> 62 == 0 { block } else { UNLINKED };
                            jump!(1, link, target, None)
                        }
                        Op::Nop => jump!(0, inst.link, addresses[at], Some(at)),
                        _ => break (addresses[at], Exit::Step),
                    }
                };
            }
            dispatch! {
                Add Sub Sll Slt Sltu Xor Srl Sra Or And Mul Mulh Mulhsu Mulhu Div Divu Rem Remu
                Addw Subw Sllw Srlw Sraw Mulw Divw Divuw Remw Remuw
                Addi Slti Sltiu Xori Ori Andi Slli Srli Srai Addiw Slliw Srliw Sraiw
                Lb Lh Lw Ld Lbu Lhu Lwu Sb Sh Sw Sd Beq Bne Blt Bge Bltu Bgeu
                Sh1add Sh2add Sh3add AddUw Sh2addUw Sh3addUw SlliUw Andn Rori Roriw RealMin RealMinu RealMax RealMaxu
            }
        };
        (self.pc, self.steps) = (pc, steps + ran(start, at));
        exit
    }
}

impl Blocks {
    fn push(&mut self, Inst { op, rd, rs1, rs2, imm, .. }: Inst, address: u64) {
        let rd = if rd == Reg::ZERO { SINK } else { rd.index() as u8 };
        self.code.push(Decoded {
            op,
            rd,
            rs1: rs1.index() as u8,
            rs2: rs2.index() as u8,
            imm: imm as i32,
            link: UNLINKED,
        });
        self.addresses.push(address);
    }
}
