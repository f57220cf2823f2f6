//! The stream of bytes to and from gdb.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;
use std::sync::mpsc::{Receiver, TryRecvError, sync_channel};

use gdbstub::conn::{Connection, ConnectionExt};

/// A thread reads, so that an interrupt can be looked for without waiting.
pub struct Link {
    incoming: Receiver<u8>,
    peeked: Option<u8>,
    outgoing: BufWriter<Box<dyn Write>>,
}

impl Link {
    fn new(input: impl Read + Send + 'static, output: impl Write + 'static) -> io::Result<Link> {
        let (sender, incoming) = sync_channel(1 << 16);
        let mut input = BufReader::new(input);
        std::thread::Builder::new().spawn(move || {
            while let Ok(bytes @ [_, ..]) = input.fill_buf()
                && bytes.iter().all(|&byte| sender.send(byte).is_ok())
            {
                let count = bytes.len();
                input.consume(count);
            }
        })?;
        Ok(Link { incoming, peeked: None, outgoing: BufWriter::new(Box::new(output)) })
    }

    pub fn standard() -> io::Result<Link> {
        Link::new(io::stdin(), io::stdout())
    }

    /// Makes the socket, waits for one connection, and removes it.
    #[cfg(unix)]
    pub fn accept(path: &Path, announce: impl FnOnce()) -> io::Result<Link> {
        let listener = std::os::unix::net::UnixListener::bind(path).map_err(|error| match error.kind() {
            io::ErrorKind::AddrInUse => io::Error::other("a file of that name is there already"),
            _ => error,
        })?;
        announce();
        let accepted = listener.accept();
        _ = std::fs::remove_file(path);
        let (stream, _) = accepted?;
        Link::new(stream.try_clone()?, stream)
    }

    #[cfg(not(unix))]
    pub fn accept(_: &Path, _: impl FnOnce()) -> io::Result<Link> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

impl Connection for Link {
    type Error = io::Error;

    fn write(&mut self, byte: u8) -> io::Result<()> {
        self.outgoing.write_all(&[byte])
    }

    fn flush(&mut self) -> io::Result<()> {
        self.outgoing.flush()
    }
}

impl ConnectionExt for Link {
    fn read(&mut self) -> io::Result<u8> {
        self.outgoing.flush()?;
        self.peeked.take().or_else(|| self.incoming.recv().ok()).ok_or(io::ErrorKind::UnexpectedEof.into())
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        self.outgoing.flush()?;
        if self.peeked.is_none() {
            self.peeked = match self.incoming.try_recv() {
                Err(TryRecvError::Disconnected) => return Err(io::ErrorKind::UnexpectedEof.into()),
                received => received.ok(),
            };
        }
        Ok(self.peeked)
    }
}
