//! Interned names: copying, comparing and hashing one costs a word.
//!
//! Claim: two names are equal just if their texts are, since each text is interned once.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use internment::Intern;

/// An interned string. Names order and hash by their text, so a cache key may hold one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Name(Intern<String>);

impl Name {
    pub fn new(text: &str) -> Name {
        Name(Intern::from_ref(text))
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        self.0.as_ref()
    }

    /// A name derived from this one. `#` is reserved in source, so it cannot be a user's.
    pub fn with_suffix(self, suffix: impl fmt::Display) -> Name {
        Name::new(&format!("{self}#{suffix}"))
    }

    /// The name as the user wrote it, without the suffixes that passes added.
    pub fn written(self) -> &'static str {
        self.as_str().split('#').next().unwrap_or_default()
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name::new(text)
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// An interned string of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bytes(&'static [u8]);

impl Bytes {
    pub fn new(bytes: impl AsRef<[u8]>) -> Bytes {
        Bytes(Intern::<[u8]>::from(bytes.as_ref()).as_ref())
    }

    pub fn as_slice(self) -> &'static [u8] {
        self.0
    }

    pub fn text(self) -> std::borrow::Cow<'static, str> {
        String::from_utf8_lossy(self.0)
    }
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
