//! What wrote each virtual register, for those that one instruction alone writes.

use sysi_ir::machine::selected::{Function, Instr, Place, Register};
use sysi_ir::machine::{Code, Label, Operand, Recipe, Role};
use sysi_riscv::{Inst, Reg};

pub struct Origins {
    writes: Vec<u32>,
    reads: Vec<u32>,
    made: Vec<Option<(Inst<Register>, Label)>>,
    numbers: Vec<Option<i64>>,
}

impl Origins {
    pub fn new(function: &Function) -> Origins {
        let count = function.var_count();
        let (mut writes, mut reads, mut numbers) = (vec![0; count], vec![0; count], vec![None; count]);
        let mut note = |var: sysi_ir::machine::Var, role| {
            (if role == Role::Use { &mut reads } else { &mut writes })[var.index()] += 1;
        };
        function.blocks.iter().for_each(|block| block.end.registers(&mut note));
        for instr in function.code() {
            instr.registers(&mut note);
            if let Some((var, Recipe::Number(number))) = instr.recipe() {
                numbers[var.index()] = Some(number);
            }
        }
        // `validate` knows in another block only those numbers that the module has as constants.
        let hints =
            function.code().flat_map(|instr| if let Instr::At(at) = instr { &at.notes[..] } else { &[] });
        for note in hints.filter(|note| !note.constant) {
            if let Place::InVirtual(place) = &note.place {
                numbers[place.var.index()] = None;
            }
        }
        Origins { writes, reads, made: vec![None; count], numbers }
    }

    /// Whether it holds one value wherever its writer has run.
    fn is_steady(&self, register: Register) -> bool {
        let var = register.var();
        var == Reg::ZERO.into() || var.is_virtual() && self.writes.get(var.index()) == Some(&1)
    }

    /// Takes note of each instruction, in order.
    pub fn pass(&mut self, instr: &Instr, block: Label) {
        if let Instr::Basic(node) = instr
            && node.is_pure()
            && [node.rd, node.rs1, node.rs2].into_iter().all(|register| self.is_steady(register))
        {
            self.made[node.rd.var().index()] = Some((node.inst().unaliased(), block));
        }
    }

    pub fn number(&self, register: Register) -> Option<i64> {
        let known =
            self.numbers.get(register.var().index()).copied().flatten().filter(|_| self.is_steady(register));
        if register.var() == Reg::ZERO.into() { Some(0) } else { known }
    }

    /// The earlier instruction of this block that wrote it. Its operands still hold what they did.
    pub fn writer(&self, register: Register, block: Label) -> Option<Inst<Register>> {
        self.made[register.var().index()].filter(|&(_, home)| home == block).map(|(inst, _)| inst)
    }

    pub fn is_read_once(&self, register: Register) -> bool {
        self.reads[register.var().index()] == 1
    }
}
