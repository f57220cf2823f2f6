//! `tohost`, through which the ISA test suites report.

use super::memory::{Access, Memory};
use super::{Machine, Stop};

impl Machine<'_> {
    /// After a store to `address`, does what the program has asked through `tohost`.
    pub(super) fn serve_host_interface(&mut self, address: u64) -> Result<(), Stop> {
        const PUT_CHARACTER: u64 = 0x0101;
        const WRITE: u64 = 64;
        let Some(tohost) = self.board.tohost.filter(|tohost| address.wrapping_sub(*tohost) < 8) else {
            return Ok(());
        };
        let word = |memory: &mut Memory, address| memory.number(address, 8, Access::Read).unwrap_or(0);
        let request = word(&mut self.memory, tohost);
        match request {
            0 => return Ok(()),
            _ if request >> 48 == PUT_CHARACTER => self.print(&[request as u8], false)?,
            _ if request & 1 == 1 => return Err(Stop::Exit((request >> 1).min(255) as u8)),
            _ => {
                let [call, _, buffer, size] =
                    [0, 8, 16, 24].map(|at| word(&mut self.memory, request.wrapping_add(at)));
                let bytes = self.memory.bytes(buffer, size).filter(|_| call == WRITE);
                self.print(bytes.as_deref().unwrap_or_default(), false)?;
                self.memory.initialise(request, &bytes.map_or(u64::MAX, |_| size).to_le_bytes());
            }
        }
        self.memory.initialise(tohost, &[0; 8]);
        if let Some(fromhost) = self.program.address_of("fromhost") {
            self.memory.initialise(fromhost, &1u64.to_le_bytes());
        }
        Ok(())
    }
}
