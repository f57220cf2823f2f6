//! Input that a board can look at without stopping for it.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Result};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use super::Patient;

/// Reads ahead on a thread of its own, once it is first read, and gives `WouldBlock` while nothing has come.
pub struct Live<S> {
    unread: Option<S>,
    chunks: Option<Receiver<Vec<u8>>>,
    ready: VecDeque<u8>,
    grace: Duration,
    is_dry: bool,
}

impl<S> Live<S> {
    /// Each time that the input runs dry it waits for `grace` first, so input that is all there gives the same run every time.
    pub fn new(stream: S, grace: Duration) -> Live<S> {
        Live { unread: Some(stream), chunks: None, ready: VecDeque::new(), grace, is_dry: false }
    }
}

impl<S: Read + Send + 'static> Read for Live<S> {
    fn read(&mut self, bytes: &mut [u8]) -> Result<usize> {
        if let Some(stream) = self.unread.take() {
            let (sender, receiver) = sync_channel(1);
            std::thread::Builder::new().spawn(move || {
                let (mut stream, mut chunk) = (Patient(stream), [0; 4096]);
                while let Ok(count @ 1..) = stream.read(&mut chunk)
                    && sender.send(chunk[..count].to_vec()).is_ok()
                {}
            })?;
            self.chunks = Some(receiver);
        }
        if let Some(chunks) = self.chunks.as_ref().filter(|_| self.ready.is_empty()) {
            let chunk = chunks.recv_timeout(if self.is_dry { Duration::ZERO } else { self.grace });
            self.is_dry = chunk == Err(RecvTimeoutError::Timeout);
            self.ready = chunk.unwrap_or_default().into();
        }
        if self.is_dry { Err(ErrorKind::WouldBlock.into()) } else { self.ready.read(bytes) }
    }
}
