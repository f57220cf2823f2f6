//! The registers, as gdb is told of them and as they travel.

use gdbstub::arch::{Arch, Registers};

use crate::riscv::Reg;
use crate::sim::Debuggee;

/// Both RV32 and RV64: the description gives the widths.
pub enum RiscV {}

impl Arch for RiscV {
    type Usize = u64;
    type Registers = Packed;
    type BreakpointKind = usize;
    type RegId = ();
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packed {
    pc: u64,
    bytes: Vec<u8>,
}

impl Registers for Packed {
    type ProgramCounter = u64;

    fn pc(&self) -> u64 {
        self.pc
    }

    fn gdb_serialize(&self, write_byte: impl FnMut(Option<u8>)) {
        self.bytes.iter().copied().map(Some).for_each(write_byte);
    }

    fn gdb_deserialize(&mut self, bytes: &[u8]) -> Result<(), ()> {
        self.bytes = bytes.into();
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Place {
    Register(Reg),
    Pc,
    FloatStatus,
    Control(&'static str),
}

/// Each register in the order of a packet, with its bytes.
fn all(program: &Debuggee) -> Vec<(Place, Vec<u8>)> {
    let (width, mut all) = (program.register_bytes(), Vec::new());
    let mut add = |place, value: u64, width| all.push((place, value.to_le_bytes()[..width].to_vec()));
    (0..32).map(Reg::of_index).for_each(|reg| add(Place::Register(reg), program.register(reg), width));
    add(Place::Pc, program.pc(), width);
    (32..64).map(Reg::of_index).for_each(|reg| add(Place::Register(reg), program.register(reg), 8));
    add(Place::FloatStatus, program.float_status(), 4);
    program.trap_registers().into_iter().for_each(|(name, value)| add(Place::Control(name), value, width));
    all
}

pub fn read(program: &Debuggee) -> Packed {
    Packed { pc: program.pc(), bytes: all(program).into_iter().flat_map(|it| it.1).collect() }
}

/// Fails if the packet has the wrong length, or changes a control register.
pub fn write(program: &mut Debuggee, packed: &Packed) -> Option<()> {
    let mut rest = packed.bytes.as_slice();
    for (place, old) in all(program) {
        let new = rest.split_off(..old.len())?;
        let value = new.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        match place {
            _ if new == old => {}
            Place::Register(reg) => program.set_register(reg, value),
            Place::Pc => program.set_pc(value),
            Place::FloatStatus => program.set_float_status(value),
            Place::Control(_) => return None,
        }
    }
    rest.is_empty().then_some(())
}

pub fn description(program: &Debuggee) -> String {
    let [mut cpu, mut fpu, mut csr]: [String; 3] = Default::default();
    for (place, bytes) in all(program) {
        let (feature, name, kind) = match place {
            Place::Register(reg) if reg.is_float() => (&mut fpu, format!("f{}", reg.number()), "ieee_double"),
            Place::Register(reg) => (&mut cpu, format!("x{}", reg.number()), "int"),
            Place::Pc => (&mut cpu, "pc".into(), "code_ptr"),
            Place::FloatStatus => (&mut fpu, "fcsr".into(), "int"),
            Place::Control(name) => (&mut csr, name.into(), "int"),
        };
        *feature += &format!(r#"<reg name="{name}" bitsize="{}" type="{kind}"/>"#, 8 * bytes.len());
    }
    let features = [("cpu", cpu), ("fpu", fpu), ("csr", csr)].map(|(name, registers)| {
        format!(r#"<feature name="org.gnu.gdb.riscv.{name}">{registers}</feature>"#)
    });
    format!(
        r#"<target version="1.0"><architecture>riscv:rv{}</architecture><osabi>none</osabi>{}</target>"#,
        8 * program.register_bytes(),
        features.concat()
    )
}
