//! Writes results, so that a failure never leaves half a file.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use sysi_ir::{Code, Diagnostic, Span};

fn unwritable(what: impl std::fmt::Display, error: io::Error) -> Diagnostic {
    Diagnostic::error(Code::Usage, Span::NONE, format!("cannot write {what}: {error}"))
}

/// Writes to standard output. A reader that has gone away is no error.
pub fn print(bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(unwritable("to standard output", error)),
        _ => Ok(()),
    }
}

/// Replaces the file in one step. `-` is standard output.
pub fn write(path: &Path, bytes: &[u8], executable: bool) -> Result<(), Diagnostic> {
    if path == Path::new("-") {
        return print(bytes);
    }
    // A link is followed, and a device such as /dev/null is written rather than replaced.
    let target = path.canonicalize().unwrap_or_else(|_| path.into());
    let written = match target.metadata() {
        Ok(existing) if !existing.is_file() => std::fs::write(&target, bytes),
        _ => replace(&target, bytes, executable),
    };
    written.map_err(|error| unwritable(format!("`{}`", path.display()), error))
}

pub fn write_into(directory: &Path, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
    std::fs::create_dir_all(directory)
        .map_err(|error| unwritable(format!("`{}`", directory.display()), error))?;
    write(&directory.join(name), bytes, false)
}

fn replace(path: &Path, bytes: &[u8], executable: bool) -> io::Result<()> {
    let directory = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    directory.metadata()?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if executable { 0o777 } else { 0o666 }));
    let mut file =
        builder.prefix(".sysi-").tempfile_in(directory).map_err(|error| io::Error::from(error.kind()))?;
    file.as_file_mut().write_all(bytes)?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Whether two paths lead to one existing file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}
