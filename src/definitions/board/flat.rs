//! What is flashed: a row of bytes from one address, as a raw file or as Intel HEX.
//!
//! Claim: reading what was written gives the same bytes at the same address. The check of start-up reads the file back,
//! so it sees what is flashed.

use ihex::Record;
use sysi_base::keyword::keywords;

keywords! {
    pub enum Format {
        Raw = "bin",
        Hex = "hex",
    }
}

/// No image spans more.
pub const MOST_BYTES: u64 = 1 << 28;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flat {
    pub address: u64,
    pub bytes: Vec<u8>,
}

impl Format {
    /// Raw bytes that start with a colon and are all text would be no instructions of a program.
    pub fn of(file: &[u8]) -> Format {
        if file.starts_with(b":") && file.is_ascii() { Format::Hex } else { Format::Raw }
    }
}

impl Flat {
    /// Joins pieces, by their addresses, with zeros in the gaps. Of two that overlap the later counts.
    pub fn join(pieces: &[(u64, impl AsRef<[u8]>)]) -> Result<Flat, String> {
        let pieces =
            || pieces.iter().map(|(at, bytes)| (*at, bytes.as_ref())).filter(|piece| !piece.1.is_empty());
        let address = pieces().map(|piece| piece.0).min().ok_or("it is empty")?;
        let size = pieces().map(|(at, bytes)| at - address + bytes.len() as u64).max().unwrap_or(0);
        if size > MOST_BYTES {
            return Err(format!("it spans more than {} MiB", MOST_BYTES >> 20));
        }
        let mut joined = vec![0; size as usize];
        pieces()
            .for_each(|(at, bytes)| joined[(at - address) as usize..][..bytes.len()].copy_from_slice(bytes));
        Ok(Flat { address, bytes: joined })
    }

    /// A raw file does not say where it goes, so that is given.
    pub fn read(file: &[u8], format: Format, raw_address: u64) -> Result<Flat, String> {
        if format == Format::Raw {
            return Flat::join(&[(raw_address, file)]);
        }
        let (mut base, mut pieces) = (0, Vec::new());
        for (record, line) in ihex::Reader::new(&String::from_utf8_lossy(file)).zip(1..) {
            match record.map_err(|error| format!("record {line} is not Intel HEX: {error}"))? {
                Record::Data { offset, value } => pieces.push((base + u64::from(offset), value)),
                Record::ExtendedLinearAddress(upper) => base = u64::from(upper) << 16,
                Record::ExtendedSegmentAddress(segment) => base = u64::from(segment) << 4,
                Record::StartLinearAddress(_) | Record::StartSegmentAddress { .. } => {}
                Record::EndOfFile => return Flat::join(&pieces),
            }
        }
        Err("it has no record for its end".into())
    }

    pub fn write(&self, format: Format) -> Result<Vec<u8>, String> {
        const ROW: usize = 16;
        if format == Format::Raw {
            return Ok(self.bytes.clone());
        }
        if self.address + self.bytes.len() as u64 > 1 << 32 {
            return Err("Intel HEX has only 32-bit addresses".into());
        }
        let (mut records, mut done) = (Vec::new(), 0);
        while done < self.bytes.len() {
            // Rows end at multiples of their size, so none crosses into the next 64 KiB.
            let at = self.address as usize + done;
            let length = (ROW - at % ROW).min(self.bytes.len() - done);
            records.extend(
                (done == 0 || at as u16 == 0).then_some(Record::ExtendedLinearAddress((at >> 16) as u16)),
            );
            records.push(Record::Data { offset: at as u16, value: self.bytes[done..done + length].to_vec() });
            done += length;
        }
        records.extend([Record::StartLinearAddress(self.address as u32), Record::EndOfFile]);
        ihex::create_object_file_representation(&records)
            .map(String::into_bytes)
            .map_err(|error| error.to_string())
    }
}
