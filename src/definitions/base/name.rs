//! Interned names: copying, comparing and hashing one costs a word.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};

/// An interned string. Names order and hash by their text, so a cache key may hold one.
#[derive(Clone, Copy)]
pub struct Name(&'static &'static str);

static NAMES: LazyLock<Mutex<FxHashMap<&'static str, Name>>> = LazyLock::new(Mutex::default);

impl Name {
    pub fn new(text: &str) -> Name {
        let mut names = NAMES.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some(&name) = names.get(text) {
            return name;
        }
        let text: &'static str = Box::leak(text.into());
        let name = Name(Box::leak(Box::new(text)));
        names.insert(text, name);
        name
    }

    pub fn as_str(self) -> &'static str {
        self.0
    }

    /// A name derived from this one. `#` is reserved in source, so it cannot be a user's.
    pub fn with_suffix(self, suffix: impl fmt::Display) -> Name {
        Name::new(&format!("{self}#{suffix}"))
    }

    /// The name as the user wrote it, without the suffixes that passes added.
    pub fn written(self) -> &'static str {
        self.0.split('#').next().unwrap_or_default()
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name::new(text)
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.0 == other
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> Ordering {
        self.0.cmp(other.0)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}

/// An interned string of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bytes(&'static [u8]);

impl Bytes {
    pub fn new(bytes: impl AsRef<[u8]>) -> Bytes {
        static STRINGS: LazyLock<Mutex<FxHashSet<&'static [u8]>>> = LazyLock::new(Mutex::default);
        Bytes(intern(&STRINGS, bytes.as_ref(), |bytes| bytes.into()))
    }

    pub fn as_slice(self) -> &'static [u8] {
        self.0
    }

    pub fn text(self) -> std::borrow::Cow<'static, str> {
        String::from_utf8_lossy(self.0)
    }
}

pub(super) fn intern<T: Eq + Hash + ?Sized>(
    table: &Mutex<FxHashSet<&'static T>>,
    value: &T,
    copy: impl FnOnce(&T) -> Box<T>,
) -> &'static T {
    let mut table = table.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    table.get(value).copied().unwrap_or_else(|| {
        let kept = &*Box::leak(copy(value));
        table.insert(kept);
        kept
    })
}

/// The candidate that `wrong` most likely misspells.
pub fn nearest<'c>(wrong: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    let length = wrong.chars().count();
    let allowed = (length / 3).clamp(1, 4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.chars().count().abs_diff(length) <= allowed && length <= 100)
        .map(|candidate| (strsim::osa_distance(&wrong.to_lowercase(), &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= allowed && distance < length)
        .min()
        .map(|(_, candidate)| candidate)
}
