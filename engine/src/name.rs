//! The names that authors give to things.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A name in a game. Everything refers to everything else by name, so the order of the source
/// matters to nothing that is saved. One name may be a verb, a state and an animation at once.
#[derive(Clone, Default, Eq, Serialize, Deserialize)]
pub struct Name(Arc<str>);

impl Name {
    /// The name nearest to a label from elsewhere: "Walk Left" and `walk_left` give `walk-left`.
    pub fn from_label(label: &str) -> Self {
        let words = label.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join("-").to_lowercase().as_str().into()
    }

    pub(crate) fn to_shared(&self) -> Arc<str> {
        self.0.clone()
    }

    /// The name as it is spelt.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Names are ordered by their bytes. Most differ in their first letters, so a plain loop is done
/// before a call to `memcmp` would be.
impl Ord for Name {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if Arc::ptr_eq(&self.0, &other.0) {
            Ordering::Equal
        } else {
            self.0.bytes().cmp(other.0.bytes())
        }
    }
}

/// Names of one length mostly differ at their ends, as `room1` and `room2` do.
impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.as_bytes().last() == other.0.as_bytes().last() && self.0 == other.0
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<Arc<str>> for Name {
    fn from(text: Arc<str>) -> Self {
        Self(text)
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
