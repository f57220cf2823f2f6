//! The names of the control and status registers.
//!
//! Claim: each name has the number that the privileged manual gives it. A number is all that the checks see.

macro_rules! registers {
    ($($name:ident = $number:literal),* $(,)?) => {
        $(pub const $name: u16 = $number;)*
        const NAMED: &[(&str, u16)] = &[$((stringify!($name), $number)),*];
    };
}

registers! {
    SSTATUS = 0x100, SIE = 0x104, STVEC = 0x105, SCOUNTEREN = 0x106, SSCRATCH = 0x140,
    SEPC = 0x141, SCAUSE = 0x142, STVAL = 0x143, SIP = 0x144, SATP = 0x180,
    MSTATUS = 0x300, MISA = 0x301, MEDELEG = 0x302, MIDELEG = 0x303, MIE = 0x304,
    MTVEC = 0x305, MCOUNTEREN = 0x306, MENVCFG = 0x30A, MSTATUSH = 0x310, MENVCFGH = 0x31A,
    MCOUNTINHIBIT = 0x320, MSCRATCH = 0x340, MEPC = 0x341, MCAUSE = 0x342, MTVAL = 0x343,
    MIP = 0x344, TSELECT = 0x7A0, TDATA1 = 0x7A1, TDATA2 = 0x7A2, TDATA3 = 0x7A3,
    TCONTROL = 0x7A5, MCYCLE = 0xB00, MINSTRET = 0xB02, MCYCLEH = 0xB80, MINSTRETH = 0xB82,
    CYCLE = 0xC00, TIME = 0xC01, INSTRET = 0xC02, CYCLEH = 0xC80, TIMEH = 0xC81,
    INSTRETH = 0xC82, MVENDORID = 0xF11, MARCHID = 0xF12, MIMPID = 0xF13, MHARTID = 0xF14,
    MCONFIGPTR = 0xF15, FFLAGS = 0x001, FRM = 0x002, FCSR = 0x003, SENVCFG = 0x10A,
    STIMECMP = 0x14D, STIMECMPH = 0x15D, MTINST = 0x34A, MTVAL2 = 0x34B, MSECCFG = 0x747,
    MSECCFGH = 0x757, TINFO = 0x7A4, DCSR = 0x7B0, DPC = 0x7B1, DSCRATCH0 = 0x7B2, DSCRATCH1 = 0x7B3,
}

/// The field of `mstatus` that is zero while the floating-point unit is off.
pub const MSTATUS_FS: u64 = 3 << 13;

pub const PMPCFG0: u16 = 0x3A0;
pub const PMPADDR0: u16 = 0x3B0;

/// Registers that are a name and an index: the name, the number of index 0, and the indices.
const NUMBERED: [(&str, u16, std::ops::Range<u16>); 5] = [
    ("pmpcfg", PMPCFG0, 0..16),
    ("pmpaddr", PMPADDR0, 0..64),
    ("mhpmevent", MCOUNTINHIBIT, 3..32),
    ("mhpmcounter", MCYCLE, 3..32),
    ("hpmcounter", CYCLE, 3..32),
];

pub fn parse(text: &str) -> Option<u16> {
    let numbered = || {
        NUMBERED.into_iter().find_map(|(name, first, indices)| {
            let index = text.strip_prefix(name)?.parse().ok()?;
            indices.contains(&index).then(|| first + index)
        })
    };
    // On RV32, a counter's upper half.
    let upper = || {
        let lower =
            text.strip_suffix('h').filter(|lower| lower.contains("hpmcounter") && !lower.ends_with('h'))?;
        Some(parse(lower)? + (MCYCLEH - MCYCLE))
    };
    NAMED
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(text))
        .map(|&(_, number)| number)
        .or_else(numbered)
        .or_else(upper)
}

/// The register's name, or else its number.
pub fn name(number: u16) -> String {
    if let Some((name, _)) = NAMED.iter().find(|&&(_, named)| named == number) {
        return name.to_lowercase();
    }
    let numbered =
        NUMBERED.into_iter().find(|(_, first, indices)| indices.contains(&number.wrapping_sub(*first)));
    numbered.map_or_else(|| format!("{number:#x}"), |(name, first, _)| format!("{name}{}", number - first))
}
