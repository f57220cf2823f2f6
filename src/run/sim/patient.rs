//! A stream that waits where the host's would not, because another process made it non-blocking.

use std::io::{ErrorKind, Read, Result, Write};
use std::time::Duration;

pub struct Patient<S>(pub S);

impl<S> Patient<S> {
    fn until_ready<T>(&mut self, mut attempt: impl FnMut(&mut S) -> Result<T>) -> Result<T> {
        loop {
            match attempt(&mut self.0) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    std::thread::sleep(Duration::from_millis(1))
                }
                outcome => return outcome,
            }
        }
    }
}

impl<S: Read> Read for Patient<S> {
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize> {
        self.until_ready(|stream| stream.read(bytes))
    }
}

impl<S: Write> Write for Patient<S> {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.until_ready(|stream| stream.write(bytes))
    }

    fn flush(&mut self) -> Result<()> {
        self.until_ready(Write::flush)
    }
}
