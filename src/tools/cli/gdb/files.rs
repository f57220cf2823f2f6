//! What gdb fetches: the description of the registers, and the executable, which is in no file of the host.

use gdbstub::common::Pid;
use gdbstub::target::TargetResult;
use gdbstub::target::ext::exec_file::ExecFile;
use gdbstub::target::ext::host_io::{self, HostIoErrno, HostIoError, HostIoResult};
use gdbstub::target::ext::target_description_xml_override::TargetDescriptionXmlOverride;

use super::{Stub, registers};

const EXECUTABLE: &[u8] = b"/program";

fn copy_part(whole: &[u8], offset: u64, most: usize, to: &mut [u8]) -> usize {
    let rest = usize::try_from(offset).ok().and_then(|offset| whole.get(offset..)).unwrap_or_default();
    let count = rest.len().min(most).min(to.len());
    to[..count].copy_from_slice(&rest[..count]);
    count
}

impl TargetDescriptionXmlOverride for Stub<'_, '_, '_> {
    fn target_description_xml(
        &self,
        _: &[u8],
        offset: u64,
        most: usize,
        to: &mut [u8],
    ) -> TargetResult<usize, Self> {
        Ok(copy_part(registers::description(self.program).as_bytes(), offset, most, to))
    }
}

impl ExecFile for Stub<'_, '_, '_> {
    fn get_exec_file(
        &self,
        _: Option<Pid>,
        offset: u64,
        most: usize,
        to: &mut [u8],
    ) -> TargetResult<usize, Self> {
        Ok(copy_part(EXECUTABLE, offset, most, to))
    }
}

impl host_io::HostIo for Stub<'_, '_, '_> {
    fn support_open(&mut self) -> Option<host_io::HostIoOpenOps<'_, Self>> {
        Some(self)
    }

    fn support_close(&mut self) -> Option<host_io::HostIoCloseOps<'_, Self>> {
        Some(self)
    }

    fn support_pread(&mut self) -> Option<host_io::HostIoPreadOps<'_, Self>> {
        Some(self)
    }
}

impl host_io::HostIoOpen for Stub<'_, '_, '_> {
    fn open(
        &mut self,
        name: &[u8],
        _: host_io::HostIoOpenFlags,
        _: host_io::HostIoOpenMode,
    ) -> HostIoResult<u32, Self> {
        if name == EXECUTABLE { Ok(1) } else { Err(HostIoError::Errno(HostIoErrno::ENOENT)) }
    }
}

impl host_io::HostIoClose for Stub<'_, '_, '_> {
    fn close(&mut self, _: u32) -> HostIoResult<(), Self> {
        Ok(())
    }
}

impl host_io::HostIoPread for Stub<'_, '_, '_> {
    fn pread(&mut self, _: u32, most: usize, offset: u64, to: &mut [u8]) -> HostIoResult<usize, Self> {
        Ok(copy_part(self.executable, offset, most, to))
    }
}
