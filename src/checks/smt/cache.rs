//! Remembers proofs on disk, by a hash of all that they depend on.
//!
//! Claim: an entry is found only under the key that it was stored with, and only a success is stored.
//!
//! An entry is one file, renamed into place, so builds and machines can share the directory. It
//! starts with a hash of its key and contents, so a damaged or misplaced entry is ignored.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use super::{Engine, Settings};

/// Everything that a result depends on. It already holds the versions of sysi and of the solver.
#[derive(Clone)]
pub struct Key {
    check: &'static str,
    hasher: blake3::Hasher,
    /// Hashing many small writes is much slower than one large one.
    pending: Vec<u8>,
}

impl Key {
    /// `value` must hash alike in every run, as names and the forms of a module do.
    pub fn add(&mut self, value: impl Hash) -> &mut Key {
        value.hash(self);
        self
    }

    pub fn add_text(&mut self, text: impl std::fmt::Display) -> &mut Key {
        _ = write!(self.pending, "{text}");
        self.add(0xFFu8)
    }

    pub fn digest(&self) -> [u8; 32] {
        self.hasher.clone().update(&self.pending).finalize().into()
    }
}

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.pending.extend_from_slice(bytes);
        if self.pending.len() >= 1 << 16 {
            self.hasher.update(&self.pending);
            self.pending.clear();
        }
    }

    fn finish(&self) -> u64 {
        u64::from_le_bytes(*self.digest().first_chunk().expect("32 bytes"))
    }
}

impl Settings {
    /// `SYSI_CACHE_DIR`, or `sysi` in the user's cache directory.
    pub fn default_cache() -> Option<PathBuf> {
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let users = || variable("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
        variable("SYSI_CACHE_DIR").or_else(|| Some(users()?.join("sysi")))
    }
}

/// Hashes what tells a program from every other build, without running it.
fn identify(program: &Path, hasher: &mut blake3::Hasher) -> std::io::Result<()> {
    const BUILD_ID_NOTE: &[u8] = b"\x03\0\0\0GNU\0";
    let (mut file, mut head) = (File::open(program)?, Vec::new());
    (&mut file).take(4096).read_to_end(&mut head)?;
    hasher.update(&file.metadata()?.len().to_le_bytes()).update(&head);
    // The linker's build id is already a hash of the whole file.
    if !head.windows(BUILD_ID_NOTE.len()).any(|window| window == BUILD_ID_NOTE) {
        hasher.update_reader(file)?;
    }
    Ok(())
}

impl Engine {
    /// Whether results are looked up. `--recheck` and `--dump-smt` ask for the work itself.
    pub fn caches(&self) -> bool {
        self.settings.cache.is_some() && !self.settings.recheck && self.settings.dump.is_none()
    }

    /// The start of a key for a result of this check.
    pub fn key(&self, check: &'static str) -> Key {
        let versions = self.versions.get_or_init(|| {
            let mut hasher = blake3::Hasher::new_derive_key(env!("CARGO_PKG_VERSION"));
            let programs =
                [std::env::current_exe().ok(), self.solver().ok().map(|solver| solver.path.clone())];
            for program in programs.iter().flatten().filter(|_| self.caches()) {
                _ = identify(program, &mut hasher);
            }
            hasher
        });
        let mut key = Key { check, hasher: versions.clone(), pending: Vec::new() };
        key.add(check);
        key
    }

    fn entry(&self, digest: &[u8; 32]) -> Option<PathBuf> {
        let directory = self.settings.cache.as_ref().filter(|_| self.caches())?;
        let name = blake3::Hash::from_bytes(*digest).to_hex();
        Some(directory.join(&name[..1]).join(&name[1..40]))
    }

    /// What `remember` stored under this key.
    pub fn recall(&self, key: &Key) -> Option<Vec<u8>> {
        let digest = key.digest();
        let bytes = std::fs::read(self.entry(&digest)?).ok()?;
        let (seal, contents) = bytes.split_first_chunk::<32>()?;
        (blake3::keyed_hash(&digest, contents) == *seal).then(|| {
            self.count(key.check, |goals| goals.cached += 1);
            contents.to_vec()
        })
    }

    /// Stores a success. A cache that cannot be written only costs time, so that is no error.
    pub fn remember(&self, key: &Key, contents: &[u8]) {
        let digest = key.digest();
        let Some(path) = self.entry(&digest) else { return };
        let write = || -> std::io::Result<()> {
            let directory = path.parent().expect("an entry's directory");
            std::fs::create_dir_all(directory)?;
            // Unlike a private temporary file, an entry is for other users to read too.
            let mut file = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
            file.write_all(&[blake3::keyed_hash(&digest, contents).as_bytes(), contents].concat())?;
            file.persist(&path)?;
            Ok(())
        };
        _ = write();
    }
}
