//! The bytes of an interpreted program. Addresses fit 32 bits, so one memory serves both targets.

use rustc_hash::FxHashMap;

use sysi_ir::Width;

const HEAP: i64 = 0x1_0000;
const HEAP_BYTES: usize = 1 << 30;
const STACK: i64 = 0x6000_0000;
const STACK_BYTES: usize = 1 << 28;
const ALIGN: usize = 16;

#[derive(Default)]
pub struct Memory {
    heap: Vec<u8>,
    stack: Vec<u8>,
    /// The size of each live allocation, and the free ones of each size.
    live: FxHashMap<i64, usize>,
    free: FxHashMap<usize, Vec<i64>>,
}

impl Memory {
    /// Zeroed bytes; `None` if memory has run out.
    pub fn allocate(&mut self, bytes: u64) -> Option<i64> {
        let size =
            usize::try_from(bytes).ok().filter(|&size| size <= HEAP_BYTES)?.max(1).next_multiple_of(ALIGN);
        let address = match self.free.get_mut(&size).and_then(Vec::pop) {
            Some(address) => self.bytes(address, size).map(|reused| reused.fill(0)).map(|()| address)?,
            None => HEAP + grow(&mut self.heap, size, HEAP_BYTES)?,
        };
        self.live.insert(address, size);
        Some(address)
    }

    /// Says whether the address was that of a live allocation.
    pub fn release(&mut self, address: i64) -> bool {
        self.live.remove(&address).map(|size| self.free.entry(size).or_default().push(address)).is_some()
    }

    pub fn push(&mut self, bytes: u32) -> Option<i64> {
        Some(STACK + grow(&mut self.stack, (bytes as usize).next_multiple_of(8), STACK_BYTES)?)
    }

    pub fn stack_height(&self) -> usize {
        self.stack.len()
    }

    pub fn pop_to(&mut self, height: usize) {
        self.stack.truncate(height);
    }

    pub fn bytes(&mut self, address: i64, size: usize) -> Option<&mut [u8]> {
        let (area, start) = if address >= STACK { (&mut self.stack, STACK) } else { (&mut self.heap, HEAP) };
        match size {
            0 => Some(&mut []),
            _ => area.get_mut(usize::try_from(address.checked_sub(start)?).ok()?..)?.get_mut(..size),
        }
    }

    pub fn load(&mut self, address: i64, width: Width) -> Option<i64> {
        let word = match *self.aligned(address, width)? {
            [a] => a.into(),
            [a, b] => u16::from_le_bytes([a, b]).into(),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            ref whole => i64::from_le_bytes(whole.try_into().ok()?),
        };
        Some(width.extend(word))
    }

    pub fn store(&mut self, address: i64, width: Width, word: i64) -> Option<()> {
        self.aligned(address, width).map(|bytes| bytes.copy_from_slice(&word.to_le_bytes()[..bytes.len()]))
    }

    pub fn copy(&mut self, to: i64, from: i64, size: usize) -> Option<()> {
        let bytes = self.bytes(from, size)?.to_vec();
        self.bytes(to, size).map(|target| target.copy_from_slice(&bytes))
    }

    fn aligned(&mut self, address: i64, width: Width) -> Option<&mut [u8]> {
        self.bytes(address, width.bytes() as usize).filter(|bytes| address & (bytes.len() as i64 - 1) == 0)
    }
}

fn grow(area: &mut Vec<u8>, size: usize, limit: usize) -> Option<i64> {
    let start = area.len();
    (start + size <= limit && area.try_reserve(size).is_ok())
        .then(|| area.resize(start + size, 0))
        .map(|()| start as i64)
}
